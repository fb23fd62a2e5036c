// What all parts of the RISC-V target share.
#pragma once

#include "dagsel/LoadStore/Tables.h"
#include "dagsel/SelectionDAG/Opcodes.h"
#include "dagsel/Support/CallConv.h"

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

inline bool isInterruptHandler(CallConv Convention) {
  return Convention == CallConv::MachineInterrupt ||
         Convention == CallConv::SupervisorInterrupt;
}

/// The bits of the widest float that the ABI keeps in a float register.
inline unsigned getFloatBitsOfABI(FeatureMask Features) {
  if (Features & FeatureDoubleABI)
    return 64;
  return Features & FeatureSingleABI ? 32 : 0;
}

inline const char *getABIName(FeatureMask Features) {
  constexpr const char *Names[2][3] = {{"ilp32", "ilp32f", "ilp32d"},
                                       {"lp64", "lp64f", "lp64d"}};
  return Names[(Features & FeatureIs64Bit) != 0]
              [getFloatBitsOfABI(Features) / 32];
}

} // namespace dagsel::RISCV
