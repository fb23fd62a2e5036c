// The instructions that put a constant in a register.
#pragma once

#include <boost/container/static_vector.hpp>

#include <cstdint>

namespace dagsel::RISCV {

/// The first is an LUI, or reads the zero register. Each later one reads what
/// the one before has made.
struct ConstantStep {
  uint16_t Opcode;
  int32_t Imm;
};
using ConstantSteps = boost::container::static_vector<ConstantStep, 9>;

/// As RV64 has them. On RV32, an ADDI does for an ADDIW.
ConstantSteps buildConstant(int64_t Value);

/// A load from the pool is two instructions.
inline bool isBetterLoaded(int64_t Value) {
  return buildConstant(Value).size() > 4;
}

} // namespace dagsel::RISCV
