// Builds the nodes of X86Vector.td. The lowerings of SSE vectors share it.
#pragma once

#include "X86.h"

#include "dagsel/SelectionDAG/VectorLowering.h"

namespace dagsel::X86 {

class VectorBuilder : public VectorNodeBuilder {
public:
  using VectorNodeBuilder::VectorNodeBuilder;

  /// The length of the mask gives the width of its lanes, and the
  /// result has the type `VT` whatever that width is. `B` may be left out.
  SDValue shuffle(MVT VT, SDValue A, SDValue B, llvm::ArrayRef<int> Mask) const;

  // Each of these gives no value to ask for the generic expansion.

  SDValue lowerLanes(const NodeDesc &Desc) const;
  SDValue lowerIntegers(const NodeDesc &Desc) const;
  SDValue lowerShift(const NodeDesc &Desc) const;
  SDValue lowerFloats(const NodeDesc &Desc) const;
};

/// The predicates of CMPPS and CMPPD.
enum FloatPredicate : uint8_t {
  CMP_EQ,
  CMP_LT,
  CMP_LE,
  CMP_UNORD,
  CMP_NEQ,
  CMP_NLT,
  CMP_NLE,
  CMP_ORD,
};

} // namespace dagsel::X86
