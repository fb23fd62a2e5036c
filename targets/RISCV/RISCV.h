// What all parts of the RISC-V target share.
#pragma once

#include "dagsel/LoadStore/Tables.h"
#include "dagsel/SelectionDAG/Opcodes.h"

#include "RISCVGenEnums.inc"

namespace dagsel::RISCV {

/// The funct3 of the branch that tests it.
enum CondCode : uint8_t {
  COND_EQ,
  COND_NE,
  COND_LT = 4,
  COND_GE,
  COND_LTU,
  COND_GEU
};

} // namespace dagsel::RISCV
