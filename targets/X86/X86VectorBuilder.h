// Builds the nodes of X86Vector.td. The lowerings of SSE and AVX vectors share
// it.
#pragma once

#include "X86.h"

#include "dagsel/SelectionDAG/VectorLowering.h"

namespace dagsel::X86 {

inline constexpr int LongBytes = 2 * RegisterBytes;
using LongMask = FixedList<int, LongBytes>;
using LongValues = FixedList<SDValue, LongBytes>;

constexpr bool isLong(MVT VT) { return VT.getSizeInBits() > 128; }

/// Works on vectors of 128 bits, or if `IsLong` on those of 256.
class VectorBuilder : public VectorNodeBuilder {
public:
  VectorBuilder(const TargetLowering &TLI, SelectionDAG &DAG, bool IsLong)
      : VectorNodeBuilder(TLI, DAG), IsLong(IsLong) {}

  MVT fill(MVT Lane) const {
    return MVT::getVector(Lane, (IsLong ? 256 : 128) / Lane.getSizeInBits());
  }
  MVT ints(unsigned Bits) const { return fill(MVT::getInteger(Bits)); }
  /// AVX itself has long instructions only for floats.
  bool hasIntegers() const { return !IsLong || has(FeatureAVX2); }
  VectorBuilder forHalves() const { return {TLI, DAG, false}; }

  // X86VectorParts.cpp

  /// The part of `V` at `Offset`, read from memory again, or no value.
  SDValue reload(MVT VT, SDValue V, int Offset) const;
  SDValue getHalf(SDValue V, int Half) const;
  SDValue join(MVT VT, SDValue Low, SDValue High) const;
  /// A long vector that starts with the short one.
  SDValue widen(SDValue V) const;
  /// The short constant in each half.
  SDValue repeat(SDValue Constant) const;
  /// These read `V`, of either length, from the byte at `Offset` on.
  SDValue broadcast(SDValue V, int Offset, int Width) const;
  SDValue extend(MVT VT, SDValue V, int Offset, unsigned FromBits,
                 bool IsSigned) const;
  /// If the bytes of `V` that the mask names are a zero extension, makes it.
  SDValue matchExtension(SDValue V, llvm::ArrayRef<int> Bytes) const;

  // The length of a mask gives the width of its lanes, and the result has the
  // type `VT` whatever that width is. `B` may be left out.

  /// The mask is for 128 bits, and applies to each half of a long vector.
  SDValue shuffle(MVT VT, SDValue A, SDValue B, llvm::ArrayRef<int> Mask) const;
  SDValue shuffleLong(MVT VT, SDValue A, SDValue B,
                      llvm::ArrayRef<int> Mask) const;

  // Each of these gives no value to ask for the generic expansion.

  SDValue lowerParts(const NodeDesc &Desc) const;
  SDValue lowerLanes(const NodeDesc &Desc) const;
  SDValue lowerIntegers(const NodeDesc &Desc) const;
  SDValue lowerBitCount(const NodeDesc &Desc) const;
  SDValue lowerShift(const NodeDesc &Desc) const;
  SDValue lowerConversion(const NodeDesc &Desc) const;

  bool IsLong;
  MVT I8 = ints(8), I16 = ints(16), I32 = ints(32), I64 = ints(64);
  MVT F32 = fill(MVT::f32), F64 = fill(MVT::f64);
};

} // namespace dagsel::X86
