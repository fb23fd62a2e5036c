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
    Word = extractLane(B, B.as(MVT::v4i32, V), 0);
  else if (Bits == 8 && B.has(FeatureSSE41))
    Word = B.unary(X86ISD::PEXTRB, MVT::i32, V, Lane);
  else
    Word = DAG.getNodeWithImm(
        ISD::SRL, B.unary(X86ISD::PEXTRW, MVT::i32, V, Lane * Bits / 16),
        Lane * Bits % 16);
  return DAG.getNode(ISD::TRUNCATE, VT, Word);
}

static SDValue buildLongVector(const VectorBuilder &B, MVT VT,
                               ArrayRef<SDValue> Lanes) {
  SelectionDAG &DAG = B.DAG;
  MVT HalfVT = B.forHalves().fill(VT.getScalarType());
  size_t Half = HalfVT.getNumLanes();
  LongValues Distinct;
  LongMask Picks;
  for (SDValue Lane : Lanes) {
    if (!DAG.isUndef(Lane) && std::ranges::count(Distinct, Lane) == 0)
      Distinct.push_back(Lane);
    Picks.push_back(DAG.isUndef(Lane)
                        ? AnyLane
                        : static_cast<int>(std::ranges::find(Distinct, Lane) -
                                           Distinct.begin()));
  }
  // A scalar that fills several lanes enters the vector once.
  if (2 * Distinct.size() <= Half &&
      std::ranges::max(ArrayRef<int>(Picks).drop_front(Half)) >= 0) {
    Distinct.resize(Half, DAG.getUNDEF(VT.getScalarType()));
    return B.shuffleLong(VT, B.widen(DAG.getBuildVector(HalfVT, Distinct)), {},
                         Picks);
  }
  SDValue Low = DAG.getBuildVector(HalfVT, Lanes.take_front(Half));
  return B.join(VT, Low, DAG.getBuildVector(HalfVT, Lanes.drop_front(Half)));
}

/// Most work is done in one half.
static SDValue lowerLongLanes(const VectorBuilder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  SDValue V = Desc.Ops[0];
  MVT VT = Desc.VT, Element = DAG.getType(V).getScalarType();
  MVT HalfVT = B.forHalves().fill(Element);
  unsigned Count = HalfVT.getNumLanes();
  auto GetHalf = [&](unsigned Half) {
    return B.as(HalfVT, B.getHalf(V, static_cast<int>(Half)));
  };
  auto GetLane = [&] {
    return DAG[Desc.Ops.back()].getZExtValue() % (uint64_t{2} * Count);
  };
  switch (Desc.Opc) {
  case ISD::BUILD_VECTOR:
    return buildLongVector(B, VT, Desc.Ops);
  case ISD::SCALAR_TO_VECTOR:
    return B.as(VT, B.widen(intoFirstLane(DAG, HalfVT, V)));
  case ISD::VECTOR_SHUFFLE:
    return B.shuffleLong(VT, V, Desc.Ops[1], DAG.getShuffleMask(Desc.Payload));
  case ISD::EXTRACT_VECTOR_ELT: {
    unsigned Lane = GetLane();
    if (SDValue Loaded =
            B.reload(VT, V, static_cast<int>(Lane * VT.getStoreSize())))
      return Loaded;
    // A request for the lane of a half would be folded into this one again.
    return extractLane(B.forHalves(), GetHalf(Lane / Count), Lane % Count);
  }
  case ISD::INSERT_VECTOR_ELT: {
    unsigned Lane = GetLane();
    SDValue Scalar = Desc.Ops[1];
    LongMask Blend;
    for (unsigned I = 0; I != 2 * Count; ++I)
      Blend.push_back(static_cast<int>(I == Lane ? 2 * Count + I : I));
    if (Count <= 4 && B.hasIntegers() &&
        (Lane >= Count || DAG[Scalar].isLiteral()))
      return B.shuffleLong(VT, V, DAG.getSplat(VT, Scalar), Blend);
    if (Count <= 4 && Lane == 0)
      return B.shuffleLong(VT, V, intoFirstLane(DAG, VT, Scalar), Blend);
    std::array Halves{GetHalf(0), GetHalf(1)};
    SDValue &Half = Halves[Lane / Count];
    Half =
        insertLane(B.forHalves(), Half, Scalar, static_cast<int>(Lane % Count));
    return B.join(VT, Halves[0], Halves[1]);
  }
  default: {
    SDValue Low = GetHalf(0), High = GetHalf(1);
    if (Element == MVT::i16)
      return DAG.getNode(Desc.Opc, VT,
                         B.binary(X86ISD::PACKSS, MVT::v16i8, Low, High));
    Low = DAG.getNode(Desc.Opc, VT, Low);
    High = DAG.getNodeWithImm(ISD::SHL, DAG.getNode(Desc.Opc, VT, High), Count);
    return DAG.getNode(ISD::OR, VT, Low, High);
  }
  }
}

SDValue VectorBuilder::lowerLanes(const NodeDesc &Desc) const {
  if (IsLong)
    return lowerLongLanes(*this, Desc);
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
