// Builds vectors and takes them apart. Half a register is done as a whole one.

#include "AArch64VectorLowering.h"

#include <algorithm>

namespace dagsel::AArch64 {

using llvm::ArrayRef;
using Builder = VectorNodeBuilder;

SDValue getHalf(const Builder &B, SDValue V, bool IsHigh) {
  SelectionDAG &DAG = B.DAG;
  if (DAG.getType(V).getNumLanes() == 2)
    V = B.as(MVT::v4i32, V);
  MVT VT = getHalfType(DAG.getType(V));
  const Node &N = DAG[B.peek(V)];
  if (N.Opc == ISD::CONCAT_VECTORS)
    return B.as(VT, N.Ops[IsHigh]);
  if (N.Opc == ISD::INSERT_SUBVECTOR)
    return IsHigh ? DAG.getUNDEF(VT) : B.as(VT, N.Ops[1]);
  NodeDesc Half{ISD::EXTRACT_SUBVECTOR, VT, V, IsHigh ? VT.getNumLanes() : 0};
  return DAG[V].isLiteralOrVector() ? DAG.getNode(Half).First
                                    : DAG.getRawNode(Half).First;
}

SDValue getWhole(const Builder &B, SDValue V) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = getWholeType(DAG.getType(V));
  const Node &N = DAG[B.peek(V)];
  if (DAG.getType(V) == VT)
    return V;
  if (N.Opc == ISD::EXTRACT_SUBVECTOR && N.Payload == 0)
    return B.as(VT, N.Ops[0]);
  if (DAG[V].isLiteralOrVector())
    return DAG.getNode(ISD::CONCAT_VECTORS, VT, V, V);
  return DAG.getRawNode({ISD::INSERT_SUBVECTOR, VT, {DAG.getUNDEF(VT), V}})
      .First;
}

/// An integer as wide as a register, for a lane.
static SDValue inRegister(SelectionDAG &DAG, SDValue Scalar) {
  return DAG.getType(Scalar) == MVT::i64
             ? Scalar
             : DAG.getAnyExtOrTrunc(Scalar, MVT::i32);
}

static SDValue intoFirstLane(const Builder &B, MVT VT, SDValue Scalar) {
  bool IsNarrow = VT.getScalarSizeInBits() < 32;
  if (IsNarrow)
    Scalar = inRegister(B.DAG, Scalar);
  NodeDesc Move{ISD::SCALAR_TO_VECTOR, IsNarrow ? MVT::v4i32 : VT, Scalar};
  return B.as(VT, B.DAG.getRawNode(Move).First);
}

static SDValue insertLane(const Builder &B, SDValue V, SDValue Scalar,
                          unsigned Lane) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = DAG.getType(V);
  if (DAG.isUndef(V) && Lane == 0)
    return intoFirstLane(B, VT, Scalar);
  if (VT.isInteger())
    return DAG.getNode(AArch64ISD::INS, VT,
                       std::array{B.peek(V), inRegister(DAG, Scalar)}, Lane);
  return B.as(VT,
              B.binary(AArch64ISD::INSLANE, VT.changeTypeToInteger(), V,
                       DAG.getNode(ISD::SCALAR_TO_VECTOR, VT, Scalar), Lane));
}

static SDValue extractLane(const Builder &B, SDValue V, unsigned Lane) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = DAG.getType(V).getScalarType();
  if (VT.getSizeInBits() < 32)
    return DAG.getNode(
        ISD::TRUNCATE, VT,
        DAG.getNode(AArch64ISD::UMOV, MVT::i32, ArrayRef(V), Lane));
  std::array Ops{V, DAG.getConstant(Lane, MVT::i32)};
  return DAG.getRawNode({ISD::EXTRACT_VECTOR_ELT, VT, Ops}).First;
}

static SDValue splat(const Builder &B, MVT VT, SDValue Scalar) {
  SelectionDAG &DAG = B.DAG;
  if (VT.isInteger())
    return DAG.getNode(AArch64ISD::DUP, VT, inRegister(DAG, Scalar));
  return B.unary(AArch64ISD::DUPLANE, VT,
                 DAG.getNode(ISD::SCALAR_TO_VECTOR, getWholeType(VT), Scalar));
}

static SDValue buildVector(const Builder &B, MVT VT, ArrayRef<SDValue> Lanes);

/// Lanes that come round four times or more are built once, and then copied.
static SDValue buildRepeating(const Builder &B, MVT VT,
                              ArrayRef<SDValue> Lanes) {
  for (size_t Period = 2; 4 * Period <= Lanes.size(); Period *= 2) {
    if (Lanes.drop_front(Period) != Lanes.drop_back(Period))
      continue;
    MVT Groups =
        MVT::getVector(MVT::getInteger(Period * VT.getScalarSizeInBits()),
                       Lanes.size() / Period);
    SDValue Once = buildVector(B, getWholeType(VT), Lanes.take_front(Period));
    return B.as(VT, B.unary(AArch64ISD::DUPLANE, Groups, Once));
  }
  return {};
}

/// Starts from the constants or from a splat of the commonest scalar, whichever
/// leaves fewer lanes to insert. Lanes that are not given are undefined.
static SDValue buildVector(const Builder &B, MVT VT, ArrayRef<SDValue> Lanes) {
  SelectionDAG &DAG = B.DAG;
  SDValue Undefined = DAG.getUNDEF(VT.getScalarType()), Commonest;
  LaneValues Known;
  std::ptrdiff_t Most = 0, NumConstants = 0;
  for (SDValue Lane : Lanes) {
    bool IsLiteral = DAG[Lane].isLiteral();
    Known.push_back(IsLiteral ? Lane : Undefined);
    NumConstants += IsLiteral && Lane != Undefined;
    if (std::ptrdiff_t Count = std::ranges::count(Lanes, Lane);
        !IsLiteral && Count > Most)
      std::tie(Most, Commonest) = std::pair{Count, Lane};
  }
  if (Most > 1 &&
      Most + std::ranges::count(Lanes, Undefined) == std::ssize(Lanes))
    return splat(B, VT, Commonest);
  if (Lanes.size() == VT.getNumLanes())
    if (SDValue Repeated = buildRepeating(B, VT, Lanes))
      return Repeated;

  MVT Whole = getWholeType(VT);
  SDValue Result;
  if (Most <= std::max<std::ptrdiff_t>(NumConstants, 1)) {
    Known.resize(Whole.getNumLanes(), Undefined);
    Result = DAG.getBuildVector(Whole, Known);
  } else {
    Known.assign(Lanes.size(), Commonest);
    Result = splat(B, Whole, Commonest);
  }
  for (unsigned I = 0; I != Lanes.size(); ++I)
    if (Lanes[I] != Known[I] && Lanes[I] != Undefined)
      Result = insertLane(B, Result, Lanes[I], I);
  return VT == Whole ? Result : getHalf(B, Result);
}

/// Lane I of the result is lane `LaneAt(I)` of the two inputs. Each of the
/// three may be half a register.
static SDValue permute(const Builder &B, MVT VT, SDValue First, SDValue Second,
                       llvm::function_ref<int(int)> LaneAt) {
  int Count = getWholeType(VT).getNumLanes();
  int InputLanes = B.DAG.getType(First).getNumLanes();
  std::array Inputs{First, Second};
  std::array Starts{0, Count};
  for (auto [Input, Start] : llvm::zip(Inputs, Starts))
    if (const Node &N = B.DAG[Input]; N.Opc == ISD::EXTRACT_SUBVECTOR) {
      Start += N.Payload;
      Input = N.Ops[0];
    }
  LaneMask Mask(Count, AnyLane);
  for (int I = 0, End = VT.getNumLanes(); I != End; ++I)
    if (int M = LaneAt(I); M >= 0)
      Mask[I] = M < InputLanes ? Starts[0] + M : Starts[1] + M - InputLanes;
  First = getWhole(B, Inputs[0]);
  return lowerShuffle(B, VT, First, getWhole(B, Inputs[1]), Mask);
}

static SDValue concatenate(const Builder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  SDValue Low = Desc.Ops[0], High = Desc.Ops[1];
  if (DAG.isUndef(High))
    return getWhole(B, Low);
  auto IsPart = [&](SDValue V) {
    return DAG.getOpcode(V) == ISD::EXTRACT_SUBVECTOR;
  };
  if (IsPart(Low) || IsPart(High) || Low == High || DAG.isUndef(Low))
    return permute(B, Desc.VT, Low, High, [](int I) { return I; });
  return DAG.getRawNode(Desc).First;
}

SDValue lowerLaneMove(const Builder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = Desc.VT;
  SDValue V = Desc.Ops[0];
  int First = Desc.Payload, Count = VT.getNumLanes();
  auto GetLane = [&] {
    return DAG[Desc.Ops.back()].getZExtValue() % DAG.getType(V).getNumLanes();
  };
  auto Fit = [&](SDValue Whole) {
    return isHalf(VT) ? getHalf(B, Whole) : Whole;
  };
  switch (Desc.Opc) {
  case ISD::BUILD_VECTOR:
    return buildVector(B, VT, Desc.Ops);
  case ISD::SCALAR_TO_VECTOR:
    return Fit(intoFirstLane(B, getWholeType(VT), V));
  case ISD::INSERT_VECTOR_ELT:
    return Fit(insertLane(B, getWhole(B, V), Desc.Ops[1], GetLane()));
  case ISD::EXTRACT_VECTOR_ELT:
    return extractLane(B, getWhole(B, V), GetLane());
  case ISD::CONCAT_VECTORS:
    return concatenate(B, Desc);
  case ISD::EXTRACT_SUBVECTOR:
    if (DAG.getType(V) == VT)
      return V;
    if (First % Count == 0 && !DAG[V].isLiteralOrVector())
      return getHalf(B, V, First != 0);
    return permute(B, VT, V, V, [&](int I) { return First + I; });
  case ISD::INSERT_SUBVECTOR: {
    int Length = DAG.getType(Desc.Ops[1]).getNumLanes();
    return permute(B, VT, V, Desc.Ops[1], [&](int I) {
      return I >= First && I < First + Length ? Count + I - First : I;
    });
  }
  default:
    ArrayRef<int> Mask = DAG.getShuffleMask(Desc.Payload);
    return permute(B, VT, V, Desc.Ops[1], [&](int I) { return Mask[I]; });
  }
}

} // namespace dagsel::AArch64
