// Custom lowering of NEON vectors.
#pragma once

#include "AArch64.h"
#include "dagsel/SelectionDAG/VectorLowering.h"

namespace dagsel::AArch64 {

/// For a `Custom` request with a vector result or operand. No value asks for
/// the generic expansion.
SDValue lowerVectorOperation(const VectorNodeBuilder &B, const NodeDesc &Desc);

/// The same for the nodes that only move lanes.
SDValue lowerLaneMove(const VectorNodeBuilder &B, const NodeDesc &Desc);

/// The length of the mask gives the width of its lanes, which fill a whole
/// register. The result has the type `VT` whatever that width is, and may be
/// the low half. `Second` may be left out.
SDValue lowerShuffle(const VectorNodeBuilder &B, MVT VT, SDValue First,
                     SDValue Second, llvm::ArrayRef<int> Mask);

constexpr bool isHalf(MVT VT) { return VT.getSizeInBits() == 64; }
constexpr MVT getHalfType(MVT VT) {
  return MVT::getVector(VT.getScalarType(), 64 / VT.getScalarSizeInBits());
}
constexpr MVT getWholeType(MVT VT) {
  return MVT::getVector(VT.getScalarType(), 128 / VT.getScalarSizeInBits());
}

/// The low or the high half of a whole register. A lone lane is cut in two.
SDValue getHalf(const VectorNodeBuilder &B, SDValue V, bool IsHigh = false);
/// A whole register that has `V`, or has it in its low half.
SDValue getWhole(const VectorNodeBuilder &B, SDValue V);

/// Applies a node that joins neighbouring lanes until one is left.
SDValue reduceByPairs(SelectionDAG &DAG, ISD::NodeType Opc, SDValue V);

constexpr ISD::NodeType getListOpcode(size_t Count) {
  return std::array{AArch64ISD::LIST2, AArch64ISD::LIST3,
                    AArch64ISD::LIST4}[Count - 2];
}

} // namespace dagsel::AArch64
