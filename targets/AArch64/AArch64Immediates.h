// Which constants an instruction can hold, and how the others are built.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include <boost/container/static_vector.hpp>

#include <optional>

namespace dagsel {
class SelectionDAG;
} // namespace dagsel

namespace dagsel::AArch64 {

/// Twelve bits, maybe shifted left by twelve, of either sign.
constexpr bool isArithmeticImmediate(int64_t Value) {
  return (Value > -0x1000 && Value < 0x1000) ||
         (Value > -0x1000000 && Value < 0x1000000 && Value % 0x1000 == 0);
}

/// The fields N, immr and imms, for the low `Bits` bits of the value.
std::optional<uint32_t> encodeLogicalImmediate(uint64_t Value, unsigned Bits);

/// The eight bits of FMOV.
std::optional<uint32_t> encodeFloatImmediate(uint64_t Value, unsigned Bits);
inline std::optional<uint32_t> encodeFloatImmediate(const Node &N) {
  return encodeFloatImmediate(N.Payload, N.VT.getSizeInBits());
}
double decodeFloatImmediate(uint32_t Encoded);

/// The fields op, cmode and imm8 of MOVI, MVNI or FMOV, for a constant vector.
std::optional<uint32_t> encodeVectorImmediate(const SelectionDAG &DAG,
                                              SDValue V);

struct ConstantStep {
  uint16_t Opcode;
  /// A move has sixteen bits and their position, and an ORR its whole mask.
  uint8_t Shift;
  int64_t Imm;
};
using ConstantSteps = boost::container::static_vector<ConstantStep, 4>;

/// The instructions that put the low `Bits` bits of the value in a register.
ConstantSteps buildConstant(uint64_t Value, unsigned Bits);

} // namespace dagsel::AArch64
