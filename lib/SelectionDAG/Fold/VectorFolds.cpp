// Folds of the nodes that build, join, split and reinterpret vectors.
//
// Lowerings build BUILD_VECTOR from inserts and shuffles, and shuffles from
// extracts and BUILD_VECTOR. The folds that go the other way are therefore off
// while the graph is being legalized.
#include "SelectionDAG/Fold/VectorFolds.h"

#include "SelectionDAG/Fold/ConstantFolds.h"
#include "SelectionDAG/Fold/Folds.h"
#include "dagsel/SelectionDAG/VectorQueries.h"

#include <algorithm>

namespace dagsel {

using llvm::ArrayRef;

/// How many nodes a fold looks through to find where some lanes come from.
static constexpr unsigned MaxLaneSearch = 16;
/// Each insert into a BUILD_VECTOR copies it, so longer ones are left alone.
static constexpr unsigned MaxLanesToRebuild = 64;

ISD::NodeType getReductionStep(ISD::NodeType Opc) {
  using namespace ISD;
  static constexpr std::array Steps{ADD,     MUL,      AND,      OR,   XOR,
                                    SMIN,    SMAX,     UMIN,     UMAX, FMINNUM,
                                    FMAXNUM, FMINIMUM, FMAXIMUM, FADD, FMUL};
  static_assert(Steps.size() == VECREDUCE_SEQ_FMUL - VECREDUCE_ADD + 1);
  return Steps[Opc - VECREDUCE_ADD];
}

bool appendKnownLanes(SelectionDAG &DAG, SDValue V, LaneList &Lanes) {
  const Node &N = DAG[V];
  if (N.Opc != ISD::BUILD_VECTOR && N.Opc != ISD::SCALAR_TO_VECTOR &&
      N.Opc != ISD::UNDEF)
    return false;
  ArrayRef<SDValue> Ops = DAG.operands(N);
  Lanes.insert(Lanes.end(), Ops.begin(), Ops.end());
  if (size_t Missing = N.VT.getNumLanes() - Ops.size())
    Lanes.insert(Lanes.end(), Missing, DAG.getUNDEF(N.VT.getScalarType()));
  return true;
}

static bool isConstantOrUndef(const SelectionDAG &DAG, SDValue V) {
  ISD::NodeType Opc = DAG.getOpcode(V);
  return Opc == ISD::Constant || Opc == ISD::ConstantFP || Opc == ISD::UNDEF ||
         isBuildVectorOfConstants(DAG, V);
}

/// Appends the lanes of `V` if they may go into a new BUILD_VECTOR. One from
/// another block stays there, since that may be outside a loop.
static bool appendLanesToRebuild(SelectionDAG &DAG, SDValue V,
                                 LaneList &Lanes) {
  bool IsLocal = !DAG.isLegalizing() && DAG[V].Block == DAG.getInsertBlock();
  return (IsLocal || isConstantOrUndef(DAG, V)) &&
         appendKnownLanes(DAG, V, Lanes);
}

static SDValue getSubvector(SelectionDAG &DAG, MVT VT, SDValue V,
                            unsigned First) {
  return DAG.getNode(ISD::EXTRACT_SUBVECTOR, VT, ArrayRef(V), First);
}

/// The lane that a constant index names. An undefined or too large index gives
/// the number of lanes.
static std::optional<unsigned> getLaneIndex(const SelectionDAG &DAG,
                                            SDValue Index, MVT VT) {
  if (DAG.isUndef(Index))
    return VT.getNumLanes();
  if (DAG.getOpcode(Index) != ISD::Constant)
    return std::nullopt;
  return DAG.getConstantBits(Index).getLimitedValue(VT.getNumLanes());
}

namespace {
/// Adjacent lanes of a vector. With no vector, they are undefined.
struct LaneRange {
  SDValue Vector;
  unsigned First = 0;
};
} // namespace

/// The lane that an EXTRACT_VECTOR_ELT with a constant index reads.
static LaneRange matchExtract(const SelectionDAG &DAG, SDValue V) {
  if (DAG.getOpcode(V) != ISD::EXTRACT_VECTOR_ELT)
    return {};
  SDValue Vector = DAG.getOperand(V, 0);
  MVT VT = DAG.getType(Vector);
  std::optional<unsigned> Lane = getLaneIndex(DAG, DAG.getOperand(V, 1), VT);
  return Lane && *Lane < VT.getNumLanes() ? LaneRange{Vector, *Lane}
                                          : LaneRange{};
}

/// Where a node has `Count` lanes from, if it only passes them on.
static std::optional<LaneRange> getSourceOfLanes(const SelectionDAG &DAG,
                                                 LaneRange At, unsigned Count) {
  const Node &N = DAG[At.Vector];
  ArrayRef<SDValue> Ops = DAG.operands(N);
  unsigned First = At.First, End = First + Count;
  switch (N.Opc) {
  case ISD::UNDEF:
    return LaneRange{};
  case ISD::EXTRACT_SUBVECTOR:
    return LaneRange{Ops[0], First + static_cast<unsigned>(N.Payload)};
  case ISD::CONCAT_VECTORS: {
    unsigned Piece = DAG.getType(Ops[0]).getNumLanes();
    if (First % Piece + Count > Piece)
      return std::nullopt;
    return LaneRange{Ops[First / Piece], First % Piece};
  }
  case ISD::INSERT_SUBVECTOR: {
    unsigned Low = N.Payload, High = Low + DAG.getType(Ops[1]).getNumLanes();
    if (First >= Low && End <= High)
      return LaneRange{Ops[1], First - Low};
    if (End <= Low || First >= High)
      return LaneRange{Ops[0], First};
    return std::nullopt;
  }
  case ISD::INSERT_VECTOR_ELT: {
    std::optional<unsigned> Lane = getLaneIndex(DAG, Ops[2], N.VT);
    if (!Lane || (*Lane >= First && *Lane < End))
      return std::nullopt;
    return LaneRange{Ops[0], First};
  }
  case ISD::VECTOR_SHUFFLE: {
    if (Count != 1)
      return std::nullopt;
    int M = DAG.getShuffleMask(N.Payload)[First];
    unsigned Lanes = N.VT.getNumLanes();
    return M < 0 ? LaneRange{} : LaneRange{Ops[M / Lanes], M % Lanes};
  }
  default:
    return std::nullopt;
  }
}

/// Follows lanes back to the node that makes them. If that is too far, they
/// stay where they are: a fold that went part of the way would fold again.
static LaneRange traceLanes(const SelectionDAG &DAG, LaneRange Start,
                            unsigned Count) {
  LaneRange At = Start;
  for (unsigned Step = 0; Step != MaxLaneSearch; ++Step) {
    std::optional<LaneRange> Source = getSourceOfLanes(DAG, At, Count);
    if (!Source || !Source->Vector)
      return Source.value_or(At);
    At = *Source;
  }
  return Start;
}

static SDValue getConstantOfType(SelectionDAG &DAG, MVT VT,
                                 const ConstantBits &Bits) {
  MVT LaneVT = VT.getScalarType();
  unsigned Width = LaneVT.getSizeInBits(), NumLanes = VT.getNumLanes();
  LaneList Lanes;
  for (unsigned I = 0; I != NumLanes; ++I) {
    unsigned Low =
        Width * (DAG.getDataLayout().IsBigEndian ? NumLanes - 1 - I : I);
    Lanes.push_back(Bits.Undefined.extractBits(Width, Low).isAllOnes()
                        ? DAG.getUNDEF(LaneVT)
                        : DAG.getConstantFromBits(
                              Bits.Value.extractBits(Width, Low), LaneVT));
  }
  return VT.isVector() ? DAG.getBuildVector(VT, Lanes) : Lanes[0];
}

static SDValue foldVectorBitcast(SelectionDAG &DAG, const NodeDesc &Desc) {
  SDValue V = Desc.Ops[0];
  const Node &N = DAG[V];
  if (N.VT == Desc.VT)
    return FOLD(BitcastToOwnType, V);
  if (N.Opc == ISD::UNDEF)
    return FOLD(BitcastOfUndef, DAG.getUNDEF(Desc.VT));
  if (N.Opc == ISD::BITCAST)
    return FOLD(BitcastOfBitcast, DAG.getBitcast(Desc.VT, N.Ops[0]));
  if (N.Opc == ISD::BUILD_VECTOR && N.VT.getNumLanes() == 1)
    return FOLD(BitcastOfOneLane, DAG.getBitcast(Desc.VT, N.Ops[0]));
  if (std::optional<ConstantBits> Bits = getBitsOfConstant(DAG, V))
    return FOLD(BitcastOfConstant, getConstantOfType(DAG, Desc.VT, *Bits));
  return {};
}

/// Lanes that are all taken from at most two vectors of one type are a shuffle.
static SDValue foldBuildVector(SelectionDAG &DAG, const NodeDesc &Desc) {
  if (std::ranges::all_of(Desc.Ops, [&](SDValue V) { return DAG.isUndef(V); }))
    return FOLD(BuildVectorOfUndefs, DAG.getUNDEF(Desc.VT));
  if (DAG.isLegalizing())
    return {};
  SDValue A, B;
  ShuffleMask Mask;
  for (SDValue Op : Desc.Ops) {
    auto [Vector, Lane] = matchExtract(DAG, Op);
    if (!Vector)
      return {};
    SDValue &Input = !A || A == Vector ? A : B;
    if (Input && Input != Vector)
      return {};
    Input = Vector;
    MVT VT = DAG.getType(Vector);
    // A shuffle of known lanes may fold to the BUILD_VECTOR that is asked for.
    if (VT != DAG.getType(A) || DAG.getOpcode(Vector) == ISD::BUILD_VECTOR)
      return {};
    Mask.push_back(Vector == A ? Lane : Lane + VT.getNumLanes());
  }
  if (!B)
    B = DAG.getUNDEF(DAG.getType(A));
  return FOLD(BuildVectorOfExtracts, DAG.getVectorShuffle(A, B, Mask));
}

static SDValue foldScalarToVector(SelectionDAG &DAG, const NodeDesc &Desc) {
  SDValue Scalar = Desc.Ops[0];
  MVT VT = Desc.VT;
  if (isConstantOrUndef(DAG, Scalar)) {
    LaneList Lanes(VT.getNumLanes(), DAG.getUNDEF(VT.getScalarType()));
    Lanes[0] = Scalar;
    return FOLD(ScalarToVectorOfConstant, DAG.getBuildVector(VT, Lanes));
  }
  auto [Vector, Lane] = matchExtract(DAG, Scalar);
  if (Vector && Lane == 0 && DAG.getType(Vector) == VT)
    return FOLD(ScalarToVectorOfLane, Vector);
  return {};
}

/// (concat (extract X, I), (extract X, I + N), ...) -> (extract X, I)
static SDValue foldConcatOfExtracts(SelectionDAG &DAG, const NodeDesc &Desc) {
  SDValue Source;
  int64_t Start = 0, Piece = DAG.getType(Desc.Ops[0]).getNumLanes();
  for (int64_t I = 0; I != std::ssize(Desc.Ops); ++I) {
    const Node &N = DAG[Desc.Ops[I]];
    if (N.Opc == ISD::UNDEF)
      continue;
    int64_t Implied = static_cast<int64_t>(N.Payload) - I * Piece;
    if (N.Opc != ISD::EXTRACT_SUBVECTOR ||
        (Source && (Source != N.Ops[0] || Start != Implied)))
      return {};
    Source = N.Ops[0];
    Start = Implied;
  }
  if (Start < 0 ||
      Start + Desc.VT.getNumLanes() > DAG.getType(Source).getNumLanes())
    return {};
  return getSubvector(DAG, Desc.VT, Source, Start);
}

static SDValue foldConcat(SelectionDAG &DAG, const NodeDesc &Desc) {
  if (Desc.Ops.size() == 1)
    return FOLD(ConcatOfOne, Desc.Ops[0]);
  LaneList Lanes;
  if (std::ranges::all_of(Desc.Ops, [&](SDValue Op) {
        return appendLanesToRebuild(DAG, Op, Lanes);
      }))
    return FOLD(ConcatOfKnownLanes, DAG.getBuildVector(Desc.VT, Lanes));
  return FOLD(ConcatOfExtracts, foldConcatOfExtracts(DAG, Desc));
}

static SDValue foldExtractSubvector(SelectionDAG &DAG, const NodeDesc &Desc) {
  SDValue V = Desc.Ops[0];
  MVT VT = Desc.VT;
  if (DAG.getType(V) == VT)
    return FOLD(SubvectorIsWhole, V);
  unsigned First = Desc.Payload, Count = VT.getNumLanes();
  auto [Source, Start] = traceLanes(DAG, {V, First}, Count);
  if (!Source)
    return FOLD(SubvectorIsUndef, DAG.getUNDEF(VT));
  if (Source != V)
    return FOLD(SubvectorFromSource, getSubvector(DAG, VT, Source, Start));
  if (LaneList Lanes; appendLanesToRebuild(DAG, V, Lanes)) {
    ArrayRef<SDValue> Kept = ArrayRef<SDValue>(Lanes).slice(First, Count);
    return FOLD(SubvectorOfKnownLanes, DAG.getBuildVector(VT, Kept));
  }
  if (DAG.getOpcode(V) != ISD::CONCAT_VECTORS)
    return {};
  unsigned Piece = DAG.getType(DAG.getOperand(V, 0)).getNumLanes();
  if (First % Piece != 0 || Count % Piece != 0)
    return {};
  ArrayRef<SDValue> Kept = DAG.operands(V).slice(First / Piece, Count / Piece);
  return FOLD(SubvectorOfConcat, DAG.getNode(ISD::CONCAT_VECTORS, VT, Kept));
}

static SDValue foldInsertSubvector(SelectionDAG &DAG, const NodeDesc &Desc) {
  SDValue Whole = Desc.Ops[0], Part = Desc.Ops[1];
  const Node &W = DAG[Whole], &P = DAG[Part];
  unsigned First = Desc.Payload, Count = P.VT.getNumLanes();
  if (P.VT == Desc.VT)
    return FOLD(InsertWhole, Part);
  if (P.Opc == ISD::UNDEF)
    return FOLD(InsertUndefPart, Whole);
  if (P.Opc == ISD::EXTRACT_SUBVECTOR && P.Payload == First &&
      DAG.getType(P.Ops[0]) == Desc.VT &&
      (P.Ops[0] == Whole || W.Opc == ISD::UNDEF))
    return FOLD(InsertPartBack, P.Ops[0]);
  if (W.Opc == ISD::INSERT_SUBVECTOR && W.Payload == First &&
      DAG.getType(W.Ops[1]) == P.VT) {
    std::array Ops{W.Ops[0], Part};
    return FOLD(InsertOverPart, DAG.getNode(Desc.Opc, Desc.VT, Ops, First));
  }
  if (W.Opc == ISD::CONCAT_VECTORS && First % Count == 0 &&
      DAG.getType(DAG.getOperand(Whole, 0)) == P.VT) {
    LaneList Pieces(DAG.operands(W).begin(), DAG.operands(W).end());
    Pieces[First / Count] = Part;
    return FOLD(InsertIntoConcat, DAG.getNode(W.Opc, Desc.VT, Pieces));
  }
  LaneList Lanes, Inserted;
  if (!appendLanesToRebuild(DAG, Part, Inserted) ||
      !appendLanesToRebuild(DAG, Whole, Lanes))
    return {};
  std::ranges::copy(Inserted, Lanes.begin() + First);
  return FOLD(InsertKnownLanes, DAG.getBuildVector(Desc.VT, Lanes));
}

/// A lane of (bitcast X), where X is a scalar or has known lanes of that width.
static SDValue foldLaneOfBitcast(SelectionDAG &DAG, MVT LaneVT, SDValue X,
                                 unsigned Lane) {
  MVT VT = DAG.getType(X);
  unsigned Width = LaneVT.getSizeInBits();
  if (DAG.getOpcode(X) == ISD::BUILD_VECTOR &&
      VT.getScalarSizeInBits() == Width)
    return DAG.getBitcast(LaneVT, DAG.getOperand(X, Lane));
  if (!VT.isScalarInteger() || DAG.isLegalizing())
    return {};
  unsigned Low = DAG.getDataLayout().IsBigEndian
                     ? VT.getSizeInBits() - (Lane + 1) * Width
                     : Lane * Width;
  SDValue Bits = DAG.getNodeWithImm(ISD::SRL, X, Low);
  return DAG.getBitcast(
      LaneVT, DAG.getAnyExtOrTrunc(Bits, LaneVT.changeTypeToInteger()));
}

static SDValue foldExtractElt(SelectionDAG &DAG, const NodeDesc &Desc) {
  SDValue V = Desc.Ops[0], Index = Desc.Ops[1];
  MVT VT = Desc.VT, VectorVT = DAG.getType(V);
  std::optional<unsigned> Lane = getLaneIndex(DAG, Index, VectorVT);
  if (DAG.isUndef(V) || Lane == VectorVT.getNumLanes())
    return FOLD(LaneIsUndef, DAG.getUNDEF(VT));
  if (!Lane) {
    if (DAG.getOpcode(V) == ISD::INSERT_VECTOR_ELT &&
        DAG.getOperand(V, 2) == Index)
      return FOLD(LaneJustInserted, DAG.getOperand(V, 1));
    if (VectorVT.getNumLanes() == 1)
      return FOLD(LaneOfOneLane, DAG.getExtractVectorElt(V, 0));
    return FOLD(LaneOfSplat, getSplatValue(DAG, V));
  }

  auto [Source, Start] = traceLanes(DAG, {V, *Lane}, 1);
  if (!Source)
    return FOLD(LaneIsUndef, DAG.getUNDEF(VT));
  if (Source != V)
    return FOLD(LaneFromSource, DAG.getExtractVectorElt(Source, Start));
  ArrayRef<SDValue> Ops = DAG.operands(V);
  switch (DAG.getOpcode(V)) {
  case ISD::BUILD_VECTOR:
  case ISD::SCALAR_TO_VECTOR:
    if (*Lane >= Ops.size())
      return FOLD(LaneIsUndef, DAG.getUNDEF(VT));
    return FOLD(LaneOfBuildVector, Ops[*Lane]);
  case ISD::INSERT_VECTOR_ELT:
    if (getLaneIndex(DAG, Ops[2], VectorVT) != Lane)
      return {};
    return FOLD(LaneJustInserted, Ops[1]);
  case ISD::BITCAST:
    return FOLD(LaneOfBitcast, foldLaneOfBitcast(DAG, VT, Ops[0], *Lane));
  default:
    return {};
  }
}

static SDValue foldInsertElt(SelectionDAG &DAG, const NodeDesc &Desc) {
  SDValue V = Desc.Ops[0], Scalar = Desc.Ops[1], Index = Desc.Ops[2];
  unsigned NumLanes = Desc.VT.getNumLanes();
  std::optional<unsigned> Lane = getLaneIndex(DAG, Index, Desc.VT);
  if (Lane == NumLanes)
    return FOLD(InsertPastEnd, DAG.getUNDEF(Desc.VT));
  if (DAG.isUndef(Scalar))
    return FOLD(InsertUndefLane, V);
  if (NumLanes == 1)
    return FOLD(InsertOnlyLane, DAG.getBuildVector(Desc.VT, Scalar));
  if (DAG.getOpcode(V) == ISD::INSERT_VECTOR_ELT &&
      DAG.getOperand(V, 2) == Index) {
    std::array Ops{DAG.getOperand(V, 0), Scalar, Index};
    return FOLD(InsertOverLane, DAG.getNode(Desc.Opc, Desc.VT, Ops));
  }
  if (!Lane)
    return {};
  LaneRange From = matchExtract(DAG, Scalar);
  if (From.Vector == V && From.First == *Lane)
    return FOLD(InsertLaneBack, V);
  if (DAG.isLegalizing() && !isConstantOrUndef(DAG, Scalar))
    return {};

  if (LaneList Lanes;
      NumLanes <= MaxLanesToRebuild && appendLanesToRebuild(DAG, V, Lanes)) {
    // A vector that already has a computed lane there has other users.
    if (!isConstantOrUndef(DAG, Lanes[*Lane]))
      return {};
    Lanes[*Lane] = Scalar;
    return FOLD(InsertIntoBuildVector, DAG.getBuildVector(Desc.VT, Lanes));
  }
  // A wide lane moves between vectors without becoming a scalar.
  if (!From.Vector || DAG.getType(From.Vector) != Desc.VT ||
      Desc.VT.getScalarSizeInBits() < 32 || NumLanes > MaxLanesToRebuild)
    return {};
  ShuffleMask Mask;
  for (unsigned I = 0; I != NumLanes; ++I)
    Mask.push_back(I == *Lane ? NumLanes + From.First : I);
  return FOLD(InsertAsShuffle, DAG.getVectorShuffle(V, From.Vector, Mask));
}

static SDValue foldVSelect(SelectionDAG &DAG, const NodeDesc &Desc) {
  SDValue Cond = Desc.Ops[0], IfTrue = Desc.Ops[1], IfFalse = Desc.Ops[2];
  if (IfTrue == IfFalse || DAG.isUndef(IfFalse) || DAG.isUndef(Cond) ||
      isBuildVectorAllOnes(DAG, Cond))
    return FOLD(VSelectOneArm, IfTrue);
  if (DAG.isUndef(IfTrue) || isBuildVectorAllZeros(DAG, Cond))
    return FOLD(VSelectOneArm, IfFalse);
  if (isBuildVectorOfConstants(DAG, Cond)) {
    // An undefined condition still chooses one of the two lanes.
    ShuffleMask Mask;
    for (SDValue Lane : DAG.operands(Cond)) {
      bool IsFalse = DAG.isUndef(Lane) || DAG.getConstantBits(Lane).isZero();
      Mask.push_back(Mask.size() + (IsFalse ? Desc.VT.getNumLanes() : 0));
    }
    return FOLD(VSelectAsShuffle, DAG.getVectorShuffle(IfTrue, IfFalse, Mask));
  }
  if (SDValue Scalar = getSplatValue(DAG, Cond);
      Scalar && DAG.getType(Scalar) == MVT::i1)
    return FOLD(VSelectOnSplat, DAG.getSelect(Scalar, IfTrue, IfFalse));
  if (const Node &Not = DAG[Cond];
      Not.Opc == ISD::XOR && isBuildVectorAllOnes(DAG, Not.Ops[1]))
    return FOLD(VSelectOnNot, DAG.getSelect(Not.Ops[0], IfFalse, IfTrue));
  if (Desc.VT.isInteger() && isBuildVectorAllOnes(DAG, IfTrue) &&
      isBuildVectorAllZeros(DAG, IfFalse))
    return FOLD(VSelectIsMask, DAG.getSExtOrTrunc(Cond, Desc.VT));
  return {};
}

static SDValue foldReduction(SelectionDAG &DAG, const NodeDesc &Desc) {
  SDValue V = Desc.Ops[0];
  SDValue Total = Desc.Ops.size() == 2 ? Desc.Ops[1] : SDValue();
  unsigned NumLanes = DAG.getType(V).getNumLanes();
  if (NumLanes != 1 && !isConstantOrUndef(DAG, V))
    return {};
  for (unsigned I = 0; I != NumLanes; ++I) {
    SDValue Lane = DAG.getExtractVectorElt(V, I);
    Total = Total
                ? DAG.getNode(getReductionStep(Desc.Opc), Desc.VT, Total, Lane)
                : Lane;
  }
  return Total;
}

static SDValue foldSignMask(SelectionDAG &DAG, MVT VT, SDValue V) {
  if (!isConstantOrUndef(DAG, V))
    return {};
  uint64_t Mask = 0, Bit = 1;
  for (SDValue Lane : DAG.operands(V)) {
    if (!DAG.isUndef(Lane) && DAG.getConstantBits(Lane).isNegative())
      Mask |= Bit;
    Bit <<= 1;
  }
  return DAG.getConstant(Mask, VT);
}

static ValuePair foldMaskedAccess(SelectionDAG &DAG, const NodeDesc &Desc) {
  bool Stores = ISD::hasTrait(Desc.Opc, ISD::Effect);
  SDValue Mask = Desc.Ops[Stores ? 2 : 1];
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  if (DAG.isUndef(Mask) || isBuildVectorAllZeros(DAG, Mask))
    return FOLD(MaskedAllOff,
                Stores ? dropEffect(DAG) : ValuePair{Desc.Ops[2]});
  if (!isBuildVectorAllOnes(DAG, Mask))
    return {};
  if (Desc.Opc == ISD::MLOAD)
    return {FOLD(MaskedAllOn, DAG.getLoad(Desc.VT, Desc.Ops[0], Mem))};
  if (Desc.Opc != ISD::MSTORE)
    return {};
  SDValue Before = DAG.getChain();
  DAG.getStore(Desc.Ops[0], Desc.Ops[1], Mem);
  return FOLD(MaskedAllOn, DAG.getChain() == Before
                               ? dropEffect(DAG)
                               : ValuePair{DAG.getChain()});
}

static ValuePair foldConstantLane(SelectionDAG &DAG, const NodeDesc &Desc,
                                  ArrayRef<SDValue> Ops) {
  MVT VT = Desc.VT.getScalarType();
  if (Desc.Opc == ISD::FREEZE && !DAG.isUndef(Ops[0]))
    return {Ops[0]};
  if (Desc.Opc == ISD::FREEZE)
    return {
        DAG.getConstantFromBits(llvm::APInt::getZero(VT.getSizeInBits()), VT)};
  bool IsWideMask = Desc.Opc == ISD::SETCC && VT != MVT::i1;
  NodeDesc Lane{Desc.Opc, IsWideMask ? MVT::i1 : VT, Ops, Desc.Payload,
                Desc.SecondVT.getScalarType()};
  ValuePair Result =
      std::ranges::any_of(Ops, [&](SDValue Op) { return DAG.isUndef(Op); })
          ? foldUndefOperands(DAG, Lane)
          : foldScalarConstants(DAG, Lane);
  if (!Result.First || !DAG[Result.First].isLiteral())
    return {};
  if (IsWideMask)
    return {DAG.getSExtOrTrunc(Result.First, VT)};
  return Result;
}

static ValuePair foldConstantLanes(SelectionDAG &DAG, const NodeDesc &Desc) {
  if (!std::ranges::all_of(Desc.Ops, [&](SDValue Op) {
        return DAG.getType(Op).isVector() && isConstantOrUndef(DAG, Op);
      }))
    return {};
  LaneList First, Second, Ops(Desc.Ops.size());
  ValuePair Result;
  for (unsigned Lane = 0; Lane != Desc.VT.getNumLanes(); ++Lane) {
    bool RepeatsLast = true;
    for (size_t I = 0; I != Ops.size(); ++I) {
      SDValue Op = Desc.Ops[I];
      Op = DAG.isUndef(Op) ? DAG.getUNDEF(DAG.getType(Op).getScalarType())
                           : DAG.getOperand(Op, Lane);
      RepeatsLast &= std::exchange(Ops[I], Op) == Op;
    }
    if (!RepeatsLast)
      Result = foldConstantLane(DAG, Desc, Ops);
    if (!Result.First)
      return {};
    First.push_back(Result.First);
    Second.push_back(Result.Second);
  }
  return {DAG.getBuildVector(Desc.VT, First),
          Desc.SecondVT ? DAG.getBuildVector(Desc.SecondVT, Second)
                        : SDValue()};
}

/// What `V` is extended from by `Extend`, if that has the type `VT`.
static SDValue getUnextended(SelectionDAG &DAG, SDValue V, ISD::NodeType Extend,
                             MVT VT) {
  if (DAG.getOpcode(V) == Extend && DAG.getType(DAG.getOperand(V, 0)) == VT)
    return DAG.getOperand(V, 0);
  if (!isBuildVectorOfConstants(DAG, V))
    return {};
  SDValue Narrow = DAG.getNode(ISD::TRUNCATE, VT, V);
  return DAG.getNode(Extend, DAG.getType(V), Narrow) == V ? Narrow : SDValue();
}

/// (truncate (srl (mul (zext A), (zext B)), Width)) -> (mulhu A, B), and the
/// same when signed. Once wide lanes are split into parts, it is too late to
/// see this.
static SDValue foldHighProduct(SelectionDAG &DAG, MVT VT, SDValue V) {
  const Node &Shift = DAG[V];
  unsigned Width = VT.getScalarSizeInBits();
  if (DAG.isLegalizing() || (Shift.Opc != ISD::SRL && Shift.Opc != ISD::SRA) ||
      Shift.VT.getScalarSizeInBits() < 2 * Width ||
      getConstantOrSplatValue(DAG, Shift.Ops[1]) != Width)
    return {};
  const Node &Product = DAG[Shift.Ops[0]];
  if (Product.Opc != ISD::MUL)
    return {};
  for (auto [Extend, High] : {std::pair{ISD::ZERO_EXTEND, ISD::MULHU},
                              {ISD::SIGN_EXTEND, ISD::MULHS}})
    if (SDValue A = getUnextended(DAG, Product.Ops[0], Extend, VT))
      if (SDValue B = getUnextended(DAG, Product.Ops[1], Extend, VT))
        return DAG.getNode(High, VT, A, B);
  return {};
}

static SDValue foldToOneValue(SelectionDAG &DAG, const NodeDesc &Desc) {
  switch (Desc.Opc) {
  case ISD::BITCAST:
    return foldVectorBitcast(DAG, Desc);
  case ISD::BUILD_VECTOR:
    return foldBuildVector(DAG, Desc);
  case ISD::SCALAR_TO_VECTOR:
    return foldScalarToVector(DAG, Desc);
  case ISD::CONCAT_VECTORS:
    return foldConcat(DAG, Desc);
  case ISD::EXTRACT_SUBVECTOR:
    return foldExtractSubvector(DAG, Desc);
  case ISD::INSERT_SUBVECTOR:
    return foldInsertSubvector(DAG, Desc);
  case ISD::EXTRACT_VECTOR_ELT:
    return foldExtractElt(DAG, Desc);
  case ISD::INSERT_VECTOR_ELT:
    return foldInsertElt(DAG, Desc);
  case ISD::VECTOR_SHUFFLE:
    return foldVectorShuffle(DAG, Desc);
  case ISD::TRUNCATE:
    return FOLD(HighProduct, foldHighProduct(DAG, Desc.VT, Desc.Ops[0]));
  case ISD::VSELECT:
    return foldVSelect(DAG, Desc);
  case ISD::SIGN_MASK:
    return FOLD(SignMaskOfConstant, foldSignMask(DAG, Desc.VT, Desc.Ops[0]));
  default:
    if (isReduction(Desc.Opc))
      return FOLD(ReduceKnownLanes, foldReduction(DAG, Desc));
    return {};
  }
}

ValuePair foldVectorNode(SelectionDAG &DAG, const NodeDesc &Desc) {
  if (Desc.Opc >= ISD::MLOAD && Desc.Opc <= ISD::MSCATTER)
    return foldMaskedAccess(DAG, Desc);
  if (isLaneWise(Desc.Opc) && Desc.Opc != ISD::VSELECT)
    if (ValuePair Constant = foldConstantLanes(DAG, Desc); Constant.First)
      return FOLD(ConstantLanes, Constant);
  return {foldToOneValue(DAG, Desc)};
}

} // namespace dagsel
