// Builds the nodes of X86Vector.td. The lowerings of SSE vectors share it.
#pragma once

#include "X86.h"

#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/SelectionDAG/VectorQueries.h"

namespace dagsel::X86 {

/// What a lane of a shuffle may be, besides a lane of an input.
inline constexpr int AnyLane = -1, ZeroLane = -2;

/// The vector of integers of `Bits` bits that fills a register.
constexpr MVT lanesOf(unsigned Bits) {
  return MVT::getVector(MVT::getInteger(Bits), 128 / Bits);
}

class VectorBuilder {
public:
  VectorBuilder(const TargetLowering &TLI, SelectionDAG &DAG)
      : TLI(TLI), DAG(DAG) {}

  bool has(FeatureMask Features) const { return TLI.hasFeatures(Features); }

  /// The same bits, at the vector type that they were made at.
  SDValue peek(SDValue V) const {
    SDValue Source = peekThroughBitcasts(DAG, V);
    MVT VT = DAG.getType(Source);
    return VT.isVector() && TLI.isTypeLegal(VT) ? Source : V;
  }
  SDValue as(MVT VT, SDValue V) const { return DAG.getBitcast(VT, V); }

  /// A target node, whose operands may be of any vector type.
  SDValue unary(ISD::NodeType Opc, MVT VT, SDValue A, unsigned Imm = 0) const {
    return DAG.getNode(Opc, VT, std::array{peek(A)}, Imm);
  }
  SDValue binary(ISD::NodeType Opc, MVT VT, SDValue A, SDValue B,
                 unsigned Imm = 0) const {
    return DAG.getNode(Opc, VT, std::array{peek(A), peek(B)}, Imm);
  }
  /// A generic operation, on operands that are first cast to its type.
  SDValue apply(ISD::NodeType Opc, MVT VT, SDValue A, SDValue B) const {
    SDValue First = as(VT, A);
    return DAG.getNode(Opc, VT, First, as(VT, B));
  }
  SDValue apply(ISD::NodeType Opc, MVT VT, SDValue A, int64_t Imm) const {
    return DAG.getNodeWithImm(Opc, as(VT, A), Imm);
  }

  /// The length of the mask gives the width of its lanes, and the
  /// result has the type `VT` whatever that width is. `B` may be left out.
  SDValue shuffle(MVT VT, SDValue A, SDValue B, llvm::ArrayRef<int> Mask) const;

  // Each of these gives no value to ask for the generic expansion.

  SDValue lowerLanes(const NodeDesc &Desc) const;
  SDValue lowerIntegers(const NodeDesc &Desc) const;
  SDValue lowerShift(const NodeDesc &Desc) const;
  SDValue lowerFloats(const NodeDesc &Desc) const;

  const TargetLowering &TLI;
  SelectionDAG &DAG;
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
