// Moves scalars into and out of lanes.
#include "X86VectorBuilder.h"

#include <algorithm>

namespace dagsel::X86 {

using llvm::ArrayRef;

static SDValue intoFirstLane(SelectionDAG &DAG, MVT VT, SDValue Scalar) {
  return DAG.getNode(ISD::SCALAR_TO_VECTOR, VT, Scalar);
}

static bool canInsert(const VectorBuilder &B, MVT VT) {
  return VT == MVT::v8i16 || (VT.isInteger() && B.has(FeatureSSE41));
}

static SDValue insertLane(const VectorBuilder &B, SDValue V, SDValue Scalar,
                          int Lane) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = DAG.getType(V);
  if (DAG.isUndef(V) && Lane == 0)
    return intoFirstLane(DAG, VT, Scalar);
  if (canInsert(B, VT)) {
    std::array Ops{V, Scalar, DAG.getConstant(Lane, MVT::i32)};
    return DAG.getRawNode({ISD::INSERT_VECTOR_ELT, VT, Ops}).First;
  }
  int NumLanes = static_cast<int>(VT.getNumLanes());
  LaneMask Lanes;
  for (int I = 0; I != NumLanes; ++I)
    Lanes.push_back(I == Lane ? NumLanes : I);
  return B.shuffle(VT, V, intoFirstLane(DAG, VT, Scalar), Lanes);
}

/// SSE2 inserts no bytes, so they are paired up first.
static SDValue buildFromWords(const VectorBuilder &B, ArrayRef<SDValue> Bytes) {
  SelectionDAG &DAG = B.DAG;
  LaneValues Words;
  for (; !Bytes.empty(); Bytes = Bytes.drop_front(2)) {
    if (DAG.isUndef(Bytes[1])) {
      Words.push_back(DAG.getAnyExtOrTrunc(Bytes[0], MVT::i16));
      continue;
    }
    SDValue Low = DAG.getZExtOrTrunc(Bytes[0], MVT::i16);
    SDValue High = DAG.getAnyExtOrTrunc(Bytes[1], MVT::i16);
    Words.push_back(DAG.getNode(ISD::OR, MVT::i16, Low,
                                DAG.getNodeWithImm(ISD::SHL, High, 8)));
  }
  return B.as(MVT::v16i8, DAG.getBuildVector(MVT::v8i16, Words));
}

/// Joins the two halves of some lanes, which go to the start of the vector.
static SDValue buildByHalves(const VectorBuilder &B, MVT VT,
                             ArrayRef<SDValue> Lanes) {
  SelectionDAG &DAG = B.DAG;
  if (std::ranges::all_of(Lanes,
                          [&](SDValue V) { return DAG[V].isLiteral(); })) {
    LaneValues Padded(Lanes.begin(), Lanes.end());
    Padded.resize(VT.getNumLanes(), DAG.getUNDEF(VT.getScalarType()));
    return DAG.getBuildVector(VT, Padded);
  }
  if (Lanes.size() == 1)
    return intoFirstLane(DAG, VT, Lanes[0]);
  int Half = static_cast<int>(Lanes.size() / 2);
  SDValue Low = buildByHalves(B, VT, Lanes.take_front(Half));
  SDValue High = buildByHalves(B, VT, Lanes.drop_front(Half));
  LaneMask Joined(VT.getNumLanes(), AnyLane);
  for (int I = 0; I != Half; ++I) {
    Joined[I] = I;
    Joined[Half + I] = static_cast<int>(Joined.size()) + I;
  }
  return B.shuffle(VT, Low, High, Joined);
}

static SDValue buildVector(const VectorBuilder &B, MVT VT,
                           ArrayRef<SDValue> Lanes) {
  SelectionDAG &DAG = B.DAG;
  LaneValues Constants, Distinct;
  LaneMask Picks;
  int NumComputed = 0;
  for (SDValue Lane : Lanes) {
    bool IsLiteral = DAG[Lane].isLiteral();
    Constants.push_back(IsLiteral ? Lane : DAG.getUNDEF(VT.getScalarType()));
    NumComputed += !IsLiteral;
    if (!IsLiteral && std::ranges::count(Distinct, Lane) == 0)
      Distinct.push_back(Lane);
    Picks.push_back(static_cast<int>(
        DAG.isUndef(Lane) ? AnyLane
        : IsLiteral ? std::ssize(Lanes) + std::ssize(Picks)
                    : std::ranges::find(Distinct, Lane) - Distinct.begin()));
  }
  SDValue Result = DAG.getBuildVector(VT, Constants);

  // Filling every lane lets a shift see that its amounts are equal.
  if (NumComputed > 1 && Distinct.size() == 1 && DAG.isUndef(Result))
    std::ranges::fill(Picks, 0);

  // A scalar that fills several lanes enters the vector once.
  bool IsWide = VT.getScalarSizeInBits() >= 32;
  if (2 * std::ssize(Distinct) <= NumComputed || (IsWide && NumComputed == 1)) {
    Distinct.resize(Lanes.size(), DAG.getUNDEF(VT.getScalarType()));
    SDValue Gathered = DAG.isUndef(Distinct[1])
                           ? intoFirstLane(DAG, VT, Distinct[0])
                           : buildVector(B, VT, Distinct);
    return B.shuffle(VT, Gathered, Result, Picks);
  }
  if (!canInsert(B, VT))
    return IsWide ? buildByHalves(B, VT, Lanes) : buildFromWords(B, Lanes);
  for (int I = 0; I != std::ssize(Lanes); ++I)
    if (!DAG[Lanes[I]].isLiteral())
      Result = insertLane(B, Result, Lanes[I], I);
  return Result;
}

static SDValue extractLane(const VectorBuilder &B, SDValue V, unsigned Lane) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = DAG.getType(V).getScalarType();
  unsigned Bits = VT.getSizeInBits();
  if (Bits >= 32) {
    std::array Ops{V, DAG.getConstant(Lane, MVT::i32)};
    return DAG.getRawNode({ISD::EXTRACT_VECTOR_ELT, VT, Ops}).First;
  }
  SDValue Word;
  if (Lane == 0)
    Word = DAG.getExtractVectorElt(B.as(MVT::v4i32, V), 0);
  else if (Bits == 8 && B.has(FeatureSSE41))
    Word = B.unary(X86ISD::PEXTRB, MVT::i32, V, Lane);
  else
    Word = DAG.getNodeWithImm(
        ISD::SRL, B.unary(X86ISD::PEXTRW, MVT::i32, V, Lane * Bits / 16),
        Lane * Bits % 16);
  return DAG.getNode(ISD::TRUNCATE, VT, Word);
}

SDValue VectorBuilder::lowerLanes(const NodeDesc &Desc) const {
  SDValue V = Desc.Ops[0];
  auto GetLane = [&] {
    return DAG[Desc.Ops.back()].getZExtValue() % DAG.getType(V).getNumLanes();
  };
  switch (Desc.Opc) {
  case ISD::BUILD_VECTOR:
    return buildVector(*this, Desc.VT, Desc.Ops);
  case ISD::INSERT_VECTOR_ELT:
    return insertLane(*this, V, Desc.Ops[1], static_cast<int>(GetLane()));
  case ISD::EXTRACT_VECTOR_ELT:
    return extractLane(*this, V, GetLane());
  case ISD::VECTOR_SHUFFLE:
    return shuffle(Desc.VT, V, Desc.Ops[1], DAG.getShuffleMask(Desc.Payload));
  default:
    // The signs of words survive a saturating pack.
    return DAG.getNode(
        ISD::SIGN_MASK, Desc.VT,
        binary(X86ISD::PACKSS, MVT::v16i8, V, DAG.getConstant(0, MVT::v8i16)));
  }
}

} // namespace dagsel::X86
