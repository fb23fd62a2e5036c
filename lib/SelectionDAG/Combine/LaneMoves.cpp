// Nodes that move lanes: those that nothing reads are left out, and a chain of
// moves becomes one shuffle.

#include "SelectionDAG/Analysis/LaneSources.h"
#include "SelectionDAG/Combine/EarlyCombiner.h"
#include "SelectionDAG/Fold/VectorFolds.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/VectorLowering.h"

#include "llvm/ADT/STLExtras.h"

using namespace dagsel;

SDValue EarlyCombiner::dropUnreadLanes() {
  uint64_t Unread = Late.Users.getUnreadLanes(Old, *Late.Order, Root);
  if (Unread == 0 || Desc.Opc < ISD::BUILD_VECTOR)
    return {};
  if (Desc.Opc == ISD::INSERT_VECTOR_ELT) {
    uint64_t Lane = DAG.getConstantValue(Desc.Ops[2]).value_or(MaxTrackedLanes);
    return Lane < MaxTrackedLanes && Unread >> Lane & 1 ? Desc.Ops[0]
                                                        : SDValue();
  }
  if (Desc.Opc == ISD::VECTOR_SHUFFLE) {
    llvm::ArrayRef<int> Whole = DAG.getShuffleMask(Desc.Payload);
    ShuffleMask Mask;
    for (auto [I, Lane] : llvm::enumerate(Whole))
      Mask.push_back(Unread >> I & 1 ? AnyLane : Lane);
    return std::ranges::equal(Mask, Whole)
               ? SDValue()
               : DAG.getVectorShuffle(Desc.Ops[0], Desc.Ops[1], Mask);
  }
  MVT PieceVT = DAG.getType(Desc.Ops[0]);
  unsigned Each = PieceVT.getNumLanes();
  LaneList Pieces;
  for (auto [I, Piece] : llvm::enumerate(Desc.Ops))
    Pieces.push_back(
        ~Unread >> I * Each & lowBits(Each) ? Piece : DAG.getUNDEF(PieceVT));
  // A splat is as cheap whole.
  return std::ranges::equal(Pieces, Desc.Ops) || llvm::all_equal(Desc.Ops)
             ? SDValue()
             : DAG.getNode(Desc.Opc, Desc.VT, Pieces);
}

/// Follows a lane of the root up through the nodes that only the root needs.
/// Lanes are counted at the root's width, also in vectors of wider ones.
class EarlyCombiner::LaneTracer {
public:
  /// With no vector, `Lane` is AnyLane or ZeroLane.
  struct Source {
    SDValue Vector;
    int Lane;
  };

  explicit LaneTracer(const EarlyCombiner &Early)
      : Early(Early), Old(Early.Old),
        Width(Early.Desc.VT.getScalarSizeInBits()) {}

  Source traceRoot(int Lane) {
    StepsLeft = MaxSteps;
    return trace(Early.Root, Lane);
  }

  /// The nodes that some lane has come through, other than bitcasts.
  SmallList<SDValue, 8> Passed;

private:
  /// Enough for an insert into each byte of a register.
  static constexpr unsigned MaxSteps = 24;

  Source trace(SDValue V, int Lane) {
    const Node &N = Old[V];
    int Own = Lane / (N.VT.getScalarSizeInBits() / Width);
    if (N.isLiteralOrVector()) {
      SDValue Scalar = N.Opc == ISD::UNDEF ? V : Old.getOperand(V, Own);
      if (Old.isUndef(Scalar))
        return {{}, AnyLane};
      return Old.getConstantBits(Scalar).isZero() ? Source{{}, ZeroLane}
                                                  : Source{V, Lane};
    }
    if (StepsLeft == 0 || (V != Early.Root && !Early.hasOneUse(V)))
      return {V, Lane};
    --StepsLeft;
    size_t NumPassed = Passed.size();
    std::optional<Source> Found = step(N, Lane, Own);
    if (!Found)
      Passed.resize(NumPassed);
    else if (N.Opc != ISD::BITCAST && !llvm::is_contained(Passed, V))
      Passed.push_back(V);
    return Found.value_or(Source{V, Lane});
  }

  /// `Own` is the lane of `N` itself that has `Lane` in it.
  std::optional<Source> step(const Node &N, int Lane, int Own) {
    int Ratio = N.VT.getScalarSizeInBits() / Width, Count = N.VT.getNumLanes();
    switch (N.Opc) {
    case ISD::BITCAST:
      if (MVT From = Old.getType(N.Ops[0]);
          !From.isVector() || From.getScalarSizeInBits() % Width != 0)
        return std::nullopt;
      return trace(N.Ops[0], Lane);
    case ISD::VECTOR_SHUFFLE:
      if (int M = Old.getShuffleMask(N.Payload)[Own]; M >= 0)
        return trace(N.Ops[M / Count], M % Count * Ratio + Lane % Ratio);
      return Source{{}, AnyLane};
    case ISD::AND: {
      if (Old.getOpcode(N.Ops[1]) != ISD::BUILD_VECTOR)
        return std::nullopt;
      SDValue Mask = Old.getOperand(N.Ops[1], Own);
      if (isAllOnesConstant(Old, Mask))
        return trace(N.Ops[0], Lane);
      return isNullConstant(Old, Mask) ? std::optional(Source{{}, ZeroLane})
                                       : std::nullopt;
    }
    case ISD::OR: {
      Source A = trace(N.Ops[0], Lane), B = trace(N.Ops[1], Lane);
      if (A.Lane != ZeroLane && B.Lane != ZeroLane)
        return std::nullopt;
      return A.Lane == ZeroLane ? B : A;
    }
    case ISD::INSERT_VECTOR_ELT: {
      std::optional<int> Index = getIndex(N.Ops[2], Count);
      if (Index && Index != Own)
        return trace(N.Ops[0], Lane);
      if (Index && isNullConstant(Old, N.Ops[1]))
        return Source{{}, ZeroLane};
      const Node &Scalar = Old[N.Ops[1]];
      if (!Index || Scalar.Opc != ISD::EXTRACT_VECTOR_ELT ||
          Old.getType(Scalar.Ops[0]) != N.VT)
        return std::nullopt;
      if (std::optional<int> From = getIndex(Scalar.Ops[1], Count))
        return Source{Scalar.Ops[0], *From * Ratio + Lane % Ratio};
      return std::nullopt;
    }
    default:
      return std::nullopt;
    }
  }

  std::optional<int> getIndex(SDValue V, unsigned Count) const {
    uint64_t Index = Old.getConstantValue(V).value_or(Count);
    return Index < Count ? std::optional<int>(Index) : std::nullopt;
  }

  const EarlyCombiner &Early;
  const SelectionDAG &Old;
  unsigned Width, StepsLeft = 0;
};

SDValue EarlyCombiner::mergeShuffleChain() {
  MVT VT = Desc.VT, Register = getRegister(VT);
  auto MovesLanes = [&](SDValue V) {
    return llvm::is_contained(
        {ISD::VECTOR_SHUFFLE, ISD::INSERT_VECTOR_ELT, ISD::AND, ISD::OR},
        Old.getOpcode(peekThroughBitcasts(Old, V)));
  };
  if (VT.getSizeInBits() > Register.getSizeInBits() ||
      VT.getScalarSizeInBits() % 8 != 0 || VT.getNumLanes() > MaxTrackedLanes ||
      llvm::none_of(Old.operands(Root), MovesLanes))
    return {};

  uint64_t Unread = Late.Users.getUnreadLanes(Old, *Late.Order, Root);
  int Count = VT.getNumLanes();
  LaneTracer Tracer(*this);
  // No value stands for a vector of zeros.
  SmallList<SDValue, 3> Inputs;
  ShuffleMask Mask(Count, AnyLane);
  bool IsInPlace = true;
  for (int I = 0; I != Count; ++I) {
    if (Unread >> I & 1)
      continue;
    auto [Vector, Lane] = Tracer.traceRoot(I);
    if (Lane == AnyLane)
      continue;
    if (!llvm::is_contained(Inputs, Vector))
      Inputs.push_back(Vector);
    if (Inputs.size() > 2 || Vector == Root)
      return {};
    IsInPlace &= !Vector || Lane == I;
    Mask[I] = (Vector == Inputs[0] ? 0 : Count) + (Vector ? Lane : I);
  }
  auto Stays = [&](SDValue V) { return llvm::is_contained(Tracer.Passed, V); };
  if (Inputs.empty() || Tracer.Passed.size() < 2 || llvm::any_of(Inputs, Stays))
    return {};
  // Two regular moves of narrow lanes can make one that no instruction does.
  bool HasOneSource =
      Inputs.size() == 1 || llvm::is_contained(Inputs, SDValue());
  if (TLI && VT.getScalarSizeInBits() < 32 && !IsInPlace &&
      (!HasOneSource || Tracer.Passed.size() <= TLI->getCostOfAnyShuffle(VT)))
    return {};
  for (SDValue &Input : Inputs)
    Input = Input ? take(Input).bitcast(VT)
                  : DAG.getConstantFromBits(llvm::APInt(1, 0), VT);
  Inputs.push_back(DAG.getUNDEF(VT));
  return DAG.getVectorShuffle(Inputs[0], Inputs[1], Mask);
}
