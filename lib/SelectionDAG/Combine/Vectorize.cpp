// Work moves between vectors and scalars, so that lanes need not: one lane of a
// vector is computed alone, and a vector of like scalars is computed at once.

#include "SelectionDAG/Combine/EarlyCombiner.h"
#include "SelectionDAG/Fold/VectorFolds.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/SelectionDAG/VectorQueries.h"

#include "llvm/ADT/STLExtras.h"

using namespace dagsel;

/// How many operations deep either combine looks.
static constexpr unsigned MaxLaneWork = 3;

/// It cannot trap, and is cheap for a scalar and for a vector.
static bool isPlainLaneWork(ISD::NodeType Opc) {
  using namespace ISD;
  return (Opc >= ADD && Opc <= MUL) || (Opc >= AND && Opc <= SRA) ||
         (Opc >= SMIN && Opc <= ABS) || (Opc >= FADD && Opc <= FDIV) ||
         Opc == FNEG || Opc == FABS || Opc == FSQRT || Opc == ZERO_EXTEND ||
         Opc == SIGN_EXTEND;
}

bool EarlyCombiner::canScalarize(SDValue V, unsigned Level) const {
  const Node &N = Old[V];
  if (N.Opc == ISD::BUILD_VECTOR)
    return Old.getConstantValue(Old[Root].Ops[1]) || getSplatValue(Old, V);
  if (!hasOneUse(V))
    return false;
  if (N.Opc == ISD::BITCAST)
    return hasOneUse(N.Ops[0]) && canReload(N.Ops[0]) &&
           N.VT.getScalarSizeInBits() >= 8 &&
           std::has_single_bit(N.VT.getScalarSizeInBits());
  if (!isPlainLaneWork(N.Opc))
    return canReload(V);
  return Level != MaxLaneWork && llvm::all_of(Old.operands(N), [&](SDValue Op) {
           return canScalarize(Op, Level + 1);
         });
}

/// `Index` is a new value of pointer width, and is within the vector.
SDValue EarlyCombiner::scalarize(SDValue V, SDValue Index) {
  const Node &N = Old[V];
  MVT VT = N.VT.getScalarType();
  std::optional<uint64_t> Lane = DAG.getConstantValue(Index);
  if (N.Opc == ISD::BUILD_VECTOR) {
    SDValue Scalar = Lane ? Old.getOperand(V, *Lane) : getSplatValue(Old, V);
    return take(Scalar);
  }
  if (isPlainLaneWork(N.Opc)) {
    LaneList Ops;
    for (SDValue Op : Old.operands(N))
      Ops.push_back(scalarize(Op, Index));
    return getNode({N.Opc, VT, Ops}).First;
  }
  const Node &Load = N.Opc == ISD::BITCAST ? Old[N.Ops[0]] : N;
  unsigned Bytes = VT.getStoreSize();
  Term Offset = Term(DAG, Index) << std::countr_zero(Bytes);
  // The constant part goes last, where an address can absorb it.
  PointerInfo At = inferPointerInfo(DAG, take(Load.Ops[0]));
  Term Address = At.Base ? Offset.with(At.Base) + Offset + At.Offset
                         : take(Load.Ops[0]) + Offset;
  return DAG.getLoad(VT, Address,
                     Load.getMemOperand().atOffset(Lane.value_or(1) * Bytes));
}

SDValue EarlyCombiner::scalarizeLane() {
  SDValue Vector = Old[Root].Ops[0];
  unsigned Count = Old.getType(Vector).getNumLanes();
  Term Index(DAG, Desc.Ops[1]);
  if (DAG.getConstantValue(Index).value_or(0) >= Count ||
      !canScalarize(Vector, 0))
    return {};
  // An index past the end gives poison, but must not reach other memory.
  MVT Pointer = DAG.getPointerType();
  bool IsMasked = std::has_single_bit(Count);
  Index = IsMasked && Count <= lowBits(Index.bits()) ? Index.resize(Pointer)
                                                     : Index.zext(Pointer);
  Index = Index.apply(ISD::FREEZE)
              .apply(IsMasked ? ISD::AND : ISD::UMIN, Count - 1);
  return scalarize(Vector, Index);
}

/// If they are loads of adjacent places, in any order: that of the lowest.
SDValue EarlyCombiner::findFirstLoad(Values Lanes) const {
  if (!llvm::all_of(Lanes, [&](SDValue V) { return canReload(V); }))
    return {};
  auto GetOffset = [&](SDValue V) {
    return inferPointerInfo(Old, Old[V].Ops[0]).Offset;
  };
  LaneList Sorted(Lanes.begin(), Lanes.end());
  std::ranges::sort(Sorted, {}, GetOffset);
  MVT VT = MVT::getVector(Old.getType(Lanes[0]), Lanes.size());
  for (auto [I, Load] : llvm::enumerate(Sorted))
    if (!isConsecutiveLoad(Old, Load, Sorted[0], VT.getScalarSizeInBits() / 8,
                           I))
      return {};
  bool IsAligned =
      Old[Sorted[0]].getMemOperand().getAlign() >= VT.getStoreSize();
  return IsAligned || !TLI || TLI->allowsMisalignedAccess(VT) ? Sorted[0]
                                                              : SDValue();
}

static LaneList getColumn(const SelectionDAG &DAG,
                          llvm::ArrayRef<SDValue> Lanes, unsigned Operand) {
  LaneList Column;
  for (SDValue Lane : Lanes)
    Column.push_back(DAG.getOperand(Lane, Operand));
  return Column;
}

/// How a vector of these scalars is had without inserting each.
EarlyCombiner::Column EarlyCombiner::classify(Values Lanes,
                                              unsigned Level) const {
  const Node &First = Old[Lanes[0]];
  auto All = [&](auto Holds) {
    return llvm::all_of(Lanes, [&](SDValue V) { return Holds(Old[V], V); });
  };
  if (llvm::all_equal(Lanes) ||
      All([](const Node &N, SDValue) { return N.isLiteral(); }))
    return Column::Uniform;
  if (!All([&](const Node &N, SDValue) {
        return N.Opc == First.Opc && N.NumInlineOps != 0 &&
               Old.getType(N.Ops[0]) == Old.getType(First.Ops[0]);
      }))
    return Column::Mixed;
  if (First.Opc == ISD::LOAD)
    return findFirstLoad(Lanes) ? Column::Loads : Column::Mixed;
  if (First.Opc == ISD::EXTRACT_VECTOR_ELT) {
    unsigned Count = Old.getType(First.Ops[0]).getNumLanes();
    return All([&](const Node &N, SDValue) {
      return N.Ops[0] == First.Ops[0] &&
             Old.getConstantValue(N.Ops[1]).value_or(Count) < Count;
    })
               ? Column::Extracts
               : Column::Mixed;
  }

  MVT Register = getRegister(MVT::getVector(First.VT, Lanes.size()));
  bool Shifts = First.Opc >= ISD::SHL && First.Opc <= ISD::SRA;
  bool IsCheap = Shifts ? llvm::all_equal(getColumn(Old, Lanes, 1))
                        : !TLI || ISD::convertsOperand(First.Opc) ||
                              TLI->isOperationLegal(First.Opc, Register);
  if (Level == MaxLaneWork || !isPlainLaneWork(First.Opc) || !IsCheap ||
      !All([&](const Node &, SDValue V) { return hasOneUse(V); }))
    return Column::Mixed;
  for (unsigned I = 0; I != First.NumInlineOps; ++I)
    if (classify(getColumn(Old, Lanes, I), Level + 1) == Column::Mixed)
      return Column::Mixed;
  return Column::Operations;
}

SDValue EarlyCombiner::vectorize(Values Lanes, unsigned Level) {
  const Node &First = Old[Lanes[0]];
  MVT VT = MVT::getVector(First.VT, Lanes.size());
  LaneList Ops;
  ShuffleMask Mask;
  switch (classify(Lanes, Level)) {
  case Column::Loads: {
    const Node &Lowest = Old[findFirstLoad(Lanes)];
    int64_t Start = inferPointerInfo(Old, Lowest.Ops[0]).Offset;
    for (SDValue Load : Lanes)
      Mask.push_back((inferPointerInfo(Old, Old[Load].Ops[0]).Offset - Start) /
                     First.VT.getStoreSize());
    SDValue Whole =
        DAG.getLoad(VT, take(Lowest.Ops[0]), Lowest.getMemOperand());
    return DAG.getVectorShuffle(Whole, DAG.getUNDEF(VT), Mask);
  }
  case Column::Extracts:
    for (SDValue Index : getColumn(Old, Lanes, 1))
      Mask.push_back(Old[Index].Payload);
    return DAG.getVectorShuffle(take(First.Ops[0]),
                                DAG.getUNDEF(Old.getType(First.Ops[0])), Mask);
  case Column::Operations:
    for (unsigned I = 0; I != First.NumInlineOps; ++I)
      Ops.push_back(vectorize(getColumn(Old, Lanes, I), Level + 1));
    return getNode({First.Opc, VT, Ops}).First;
  default:
    for (SDValue Lane : Lanes)
      Ops.push_back(take(Lane));
    return DAG.getBuildVector(VT, Ops);
  }
}

SDValue EarlyCombiner::vectorizeLanes() {
  Values Lanes = Old.operands(Root);
  if (!getRegister(Desc.VT))
    return {};
  Column Kind = classify(Lanes, 0);
  return Kind == Column::Loads || Kind == Column::Operations
             ? vectorize(Lanes, 0)
             : SDValue();
}
