// The cases are sorted into runs. One pass with a stack merges neighbouring
// runs for as long as they stay dense, and each group becomes bit tests, a jump
// table or single comparisons. A search tree that halves the weight, not the
// number, of what is left leads to them. All this takes O(n log n) time, and a
// table has at most ten entries for each case.

#include "SelectionDAG/Legalize/Switches.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/Support/MathExtras.h"

#include <boost/container/static_vector.hpp>

using namespace dagsel;
using llvm::ArrayRef;

namespace {
constexpr unsigned MinRunsInTable = 4, MaxClustersInLeaf = 3;
constexpr unsigned MaxBitTests = 3;
/// The most entries that a table may have for each case.
constexpr uint64_t MaxSparseness = 10, MaxSparsenessForSize = 3;
/// The weight of each case when nothing is known. It leaves room for halving.
constexpr uint64_t UnitWeight = 16;
} // namespace

Edge SwitchLowering::weigh(Edge To, uint64_t Weight) const {
  To.Weight = std::max<uint64_t>(Weight >> WeightShift, 1);
  return To;
}

void SwitchLowering::compareOneByOne(ArrayRef<SwitchCase> Cases) {
  for (const SwitchCase &Case : Cases) {
    BlockId Next = DAG->createBlock();
    const Edge &To = Edges[Case.EdgeIndex];
    DAG->createBrCond(value().is(ISD::SETEQ, Case.Value), {To.Target, To.Args},
                      {Next});
    DAG->setInsertBlock(Next);
  }
  DAG->createBr(Edges[0]);
}

/// Widens the value to 32 or 64 bits, and says what it can then be.
SwitchLowering::Interval SwitchLowering::normalizeValue() {
  unsigned Bits = value().bits();
  Value = Bits <= 32 ? value().zext(MVT::i32) : value().sext(MVT::i64);
  unsigned Width = value().bits();
  uint64_t Largest = ~computeKnownWord(*DAG, Value).Zero & lowBits(Width);
  if (Bits < 32)
    Largest &= lowBits(Bits);
  if (Largest >> (Width - 1) == 0)
    return {0, static_cast<int64_t>(Largest)};
  return {llvm::minIntN(Width), llvm::maxIntN(Width)};
}

void SwitchLowering::findRuns(ArrayRef<SwitchCase> Cases, bool AreSigned,
                              Interval Bounds) {
  PerEdge.assign(Edges.size(), 0);
  PerEdge[0] = 1;
  for (const SwitchCase &Case : Cases)
    ++PerEdge[Case.EdgeIndex];
  Runs.clear();
  for (const SwitchCase &Case : Cases) {
    const Node &N = (*DAG)[Case.Value];
    int64_t Key = AreSigned ? N.getSExtValue() : N.Payload;
    uint32_t To = Case.EdgeIndex;
    if (Key < Bounds.Low || Key > Bounds.High || (To == 0 && HasDefault))
      continue;
    uint64_t Weight =
        HasWeights ? Edges[To].Weight * UnitWeight / PerEdge[To] : UnitWeight;
    Runs.push_back({{Key, Key}, std::max<uint64_t>(Weight, 1), To});
  }
  std::ranges::sort(Runs, {}, &Run::Low);

  size_t NumRuns = 0;
  for (Run Next : Runs) {
    if (Run *Last = NumRuns ? &Runs[NumRuns - 1] : nullptr;
        Last && Last->EdgeIndex == Next.EdgeIndex && Last->High < Next.Low &&
        Last->High + 1 == Next.Low) {
      Last->High = Next.High;
      Last->Weight += Next.Weight;
    } else {
      Runs[NumRuns++] = Next;
    }
  }
  Runs.resize(NumRuns);
}

bool SwitchLowering::isDense(const Cluster &C) const {
  return !DAG->Info.NoJumpTables &&
         C.span() < DAG->getTarget()->getMaxJumpTableEntries() &&
         C.span() < C.NumValues * (DAG->Info.OptimizeForSize
                                       ? MaxSparsenessForSize
                                       : MaxSparseness);
}

bool SwitchLowering::suitsBitTests(const Cluster &C) const {
  if (C.span() >= DAG->getPointerType().getSizeInBits())
    return false;
  boost::container::static_vector<uint32_t, MaxBitTests> Targets;
  unsigned NumCompares = 0;
  for (const Run &R : runsOf(C)) {
    NumCompares += R.Low == R.High ? 1 : 2;
    if (std::ranges::find(Targets, R.EdgeIndex) != Targets.end())
      continue;
    if (Targets.size() == MaxBitTests)
      return false;
    Targets.push_back(R.EdgeIndex);
  }
  // The range check and each test must save a comparison between them.
  return C.NumRuns > Targets.size() && NumCompares > 2 * Targets.size();
}

void SwitchLowering::findClusters() {
  auto Single = [&](uint32_t I) {
    return Cluster{Runs[I], I, 1, Runs[I].span() + 1, Runs[I].Weight};
  };
  Groups.clear();
  for (uint32_t I = 0; I != Runs.size(); ++I) {
    Cluster Top = Single(I);
    for (; !Groups.empty(); Groups.pop_back()) {
      Cluster Merged = Groups.back();
      Merged.High = Top.High;
      Merged.NumRuns += Top.NumRuns;
      Merged.NumValues += Top.NumValues;
      Merged.Weight += Top.Weight;
      if (!isDense(Merged) &&
          Merged.span() >= DAG->getPointerType().getSizeInBits())
        break;
      Top = Merged;
    }
    Groups.push_back(Top);
  }

  bool HasTables =
      DAG->getTarget()->isOperationLegalOrCustom(ISD::BR_JT, MVT::Other);
  Clusters.clear();
  for (Cluster C : Groups) {
    if (suitsBitTests(C))
      C.Role = Cluster::BitTests;
    else if (HasTables && C.NumRuns >= MinRunsInTable && isDense(C))
      C.Role = Cluster::JumpTable;
    if (C.Role != Cluster::SingleRun)
      Clusters.push_back(C);
    else
      for (uint32_t I = 0; I != C.NumRuns; ++I)
        Clusters.push_back(Single(C.FirstRun + I));
  }
}

/// An edge that several branches take passes its arguments in a block of its
/// own. Copying them to each could take quadratic space.
void SwitchLowering::shareEdgeArguments() {
  constexpr uint32_t Shared = ~0U;
  PerEdge.assign(Edges.size(), 0);
  if (Clusters.size() != 1 || Clusters[0].Role != Cluster::SingleRun)
    PerEdge[0] = Clusters.size() == 1 || Clusters.size() > MaxClustersInLeaf
                     ? Shared
                     : 0;
  for (uint32_t I = 0; I != Clusters.size(); ++I)
    for (const Run &R : runsOf(Clusters[I])) {
      uint32_t &User = PerEdge[R.EdgeIndex];
      User = User == 0 || User == I + 1 ? I + 1 : Shared;
    }
  BlockId Start = DAG->getInsertBlock();
  for (size_t I = 0; I != Edges.size(); ++I) {
    if (PerEdge[I] != Shared || Edges[I].Args.empty())
      continue;
    BlockId Passer = DAG->createBlock();
    DAG->setInsertBlock(Passer);
    DAG->createBr(Edges[I]);
    Edges[I] = {Passer, {}, Edges[I].Weight};
  }
  DAG->setInsertBlock(Start);
  PerEdge.assign(Edges.size(), 0);
}

SDValue SwitchLowering::isWithin(Interval Range, Interval Bounds) const {
  if (Range.Low == Range.High)
    return value().is(ISD::SETEQ, Range.Low);
  if (Range.Low == Bounds.Low)
    return value().is(Bounds.Low < 0 ? ISD::SETLE : ISD::SETULE, Range.High);
  if (Range.High == Bounds.High)
    return value().is(ISD::SETGE, Range.Low);
  return (value() - Range.Low).is(ISD::SETULE, Range.span());
}

void SwitchLowering::emitBitTests(const Cluster &C, int64_t Base, Term Offset) {
  struct Test {
    uint32_t EdgeIndex;
    uint64_t Mask = 0, Weight = 0;
  };
  llvm::SmallVector<Test, MaxBitTests> Tests;
  for (const Run &R : runsOf(C)) {
    auto Found = std::ranges::find(Tests, R.EdgeIndex, &Test::EdgeIndex);
    if (Found == Tests.end())
      Found = Tests.insert(Found, {R.EdgeIndex});
    Found->Mask |= lowBits(R.span() + 1) << (R.Low - Base);
    Found->Weight += R.Weight;
  }
  std::ranges::sort(Tests, {}, [](const Test &T) {
    return std::pair(~T.Weight, std::countr_zero(T.Mask));
  });

  MVT VT = C.High - Base < 32 ? MVT::i32 : MVT::i64;
  Term Position = Offset.zext(VT);
  bool HasHoles = HasDefault && C.NumValues <= Interval{Base, C.High}.span();
  uint64_t Rest = C.Weight + (HasHoles ? UnitWeight : 0);
  for (const Test &T : Tests) {
    bool IsLast = &T == &Tests.back();
    if (IsLast && !HasHoles)
      return DAG->createBr(Edges[T.EdgeIndex]);
    Edge Next = IsLast ? Edges[0] : Edge{DAG->createBlock()};
    Rest -= T.Weight;
    Term Bit = Position.constant(T.Mask) >> Position & 1;
    DAG->createBrCond(Bit.is(ISD::SETNE, 0),
                      weigh(Edges[T.EdgeIndex], T.Weight), weigh(Next, Rest));
    if (!IsLast)
      DAG->setInsertBlock(Next.Target);
  }
}

void SwitchLowering::emitJumpTable(const Cluster &C, Interval Range,
                                   Term Offset) {
  TableEdges.clear();
  auto Use = [&](uint32_t EdgeIndex, uint64_t Weight) {
    uint32_t &Count = PerEdge[EdgeIndex];
    if (Count == 0) {
      TableEdges.push_back({Edges[EdgeIndex].Target, Edges[EdgeIndex].Args});
      Count = TableEdges.size();
    }
    TableEdges[Count - 1].Weight += weigh({}, Weight).Weight;
    return Count - 1;
  };
  bool HasHoles = HasDefault && C.NumValues <= Range.span();
  Table.assign(Range.span() + 1, HasHoles ? Use(0, UnitWeight) : 0);
  for (const Run &R : runsOf(C))
    std::fill_n(&Table[R.Low - Range.Low], R.span() + 1,
                Use(R.EdgeIndex, R.Weight));
  PerEdge[0] = 0;
  for (const Run &R : runsOf(C))
    PerEdge[R.EdgeIndex] = 0;
  DAG->createJumpTable(Offset.zext(DAG->getPointerType()), Table, TableEdges);
}

void SwitchLowering::emitLeaf(const Subtree &Tree) {
  std::span Leaf(&Clusters[Tree.FirstCluster], Tree.NumClusters);
  uint64_t Rest = Tree.DefaultWeight;
  for (const Cluster &C : Leaf)
    Rest += C.Weight;
  if (HasWeights)
    std::ranges::sort(
        Leaf, {}, [](const Cluster &C) { return std::pair(~C.Weight, C.Low); });

  Interval Bounds = Tree.Bounds;
  for (const Cluster &C : Leaf) {
    Interval Range = C;
    bool IsSingle = C.Role == Cluster::SingleRun;
    // Starting at zero saves a subtraction, and covering the bounds the check.
    if (C.Role == Cluster::BitTests && Leaf.size() == 1 && Range.Low > 0 &&
        Range.High < DAG->getPointerType().getSizeInBits())
      Range.Low = 0;
    if (C.Role == Cluster::JumpTable && Leaf.size() == 1) {
      Cluster Whole = C;
      static_cast<Interval &>(Whole) = Bounds;
      if (HasDefault && isDense(Whole) && Bounds.span() <= 2 * C.span())
        Range = Bounds;
      else if (Range.Low > 0 && Range.Low <= 2)
        Range.Low = 0;
    }

    bool IsLast = &C == &Leaf.back();
    bool IsCertain = (IsLast && !HasDefault) ||
                     (Range.Low <= Bounds.Low && Range.High >= Bounds.High);
    Edge Inside = Edges[Runs[C.FirstRun].EdgeIndex], Outside = Edges[0];
    if (IsCertain && IsSingle)
      return DAG->createBr(Inside);
    // Made in this block, so that the range check can share it.
    Term Offset = IsSingle ? value() : value() - Range.Low;
    if (!IsCertain) {
      if (!IsSingle)
        Inside = {DAG->createBlock()};
      if (!IsLast)
        Outside = {DAG->createBlock()};
      Rest -= C.Weight;
      // Without weights, block layout has better guesses for one comparison.
      if (HasWeights || !IsSingle) {
        Inside = weigh(Inside, C.Weight);
        Outside = weigh(Outside, Rest);
      }
      DAG->createBrCond(isWithin(Range, Bounds), Inside, Outside);
      if (!IsSingle)
        DAG->setInsertBlock(Inside.Target);
    }
    if (C.Role == Cluster::BitTests)
      emitBitTests(C, Range.Low, Offset);
    else if (C.Role == Cluster::JumpTable)
      emitJumpTable(C, Range, Offset);
    if (IsCertain || IsLast)
      return;
    DAG->setInsertBlock(Outside.Target);
    if (Range.Low == Bounds.Low)
      Bounds.Low = Range.High + 1;
    else if (Range.High == Bounds.High)
      Bounds.High = Range.Low - 1;
  }
}

void SwitchLowering::splitSubtree(const Subtree &Tree) {
  uint32_t First = Tree.FirstCluster, End = First + Tree.NumClusters;
  uint64_t Half = WeightBefore[First] / 2 + WeightBefore[End] / 2;
  uint32_t Pivot =
      std::lower_bound(&WeightBefore[First + 1], &WeightBefore[End - 1], Half) -
      WeightBefore.data();
  int64_t Key = Clusters[Pivot].Low;
  uint64_t DefaultWeight = Tree.DefaultWeight / 2;
  auto Descend = [&](uint32_t From, uint32_t To, Interval Bounds) {
    BlockId Block = DAG->createBlock();
    Pending.push_back({Block, From, To - From, Bounds, DefaultWeight});
    return weigh({Block},
                 WeightBefore[To] - WeightBefore[From] + DefaultWeight);
  };
  Edge Above = Descend(Pivot, End, {Key, Tree.Bounds.High});
  Edge Below = Descend(First, Pivot, {Tree.Bounds.Low, Key - 1});
  DAG->createBrCond(value().is(ISD::SETLT, Key), Below, Above);
}

void SwitchLowering::lower(SelectionDAG &Graph, SDValue Selector,
                           ArrayRef<SwitchCase> Cases, ArrayRef<Edge> To,
                           bool DefaultIsUnreachable) {
  DAG = &Graph;
  Value = Selector;
  HasDefault = !DefaultIsUnreachable;
  Edges.assign(To.begin(), To.end());
  unsigned Bits = value().bits();
  if (Bits > 64)
    return compareOneByOne(Cases);

  HasWeights = std::ranges::any_of(To, &Edge::Weight);
  Interval Bounds = normalizeValue();
  findRuns(Cases, /*AreSigned=*/Bits >= 32, Bounds);
  if (Runs.empty())
    return DAG->createBr(Edges[0]);
  findClusters();
  shareEdgeArguments();

  WeightBefore.assign(1, 0);
  for (const Cluster &C : Clusters)
    WeightBefore.push_back(WeightBefore.back() + C.Weight);
  uint64_t DefaultWeight = HasWeights ? To[0].Weight * UnitWeight : UnitWeight;
  WeightShift = std::bit_width((WeightBefore.back() + DefaultWeight) >> 30);

  Pending.assign(1, {DAG->getInsertBlock(), 0,
                     static_cast<uint32_t>(Clusters.size()), Bounds,
                     HasDefault ? DefaultWeight : 0});
  while (!Pending.empty()) {
    Subtree Tree = Pending.back();
    Pending.pop_back();
    DAG->setInsertBlock(Tree.Block);
    if (Tree.NumClusters <= MaxClustersInLeaf)
      emitLeaf(Tree);
    else
      splitSubtree(Tree);
  }
}
