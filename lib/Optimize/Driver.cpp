#include "Optimize/Driver.h"

namespace dagsel::opt {

bool Driver::read(const SelectionDAG &DAG, Records &Shared, Body &Into) {
  // After a longjmp, control arrives along an edge that the graph lacks.
  if (DAG.hasEntryRegisters() || DAG.Info.IsNaked || DAG.Info.CallsReturnsTwice)
    return false;
  Into.readHeader(DAG, Shared);
  return Into.readCode(DAG, Shared);
}

/// Leaves the body pruned.
Gain Driver::reshape() {
  prune(W);
  promoteSlots(W);
  bool HasPromoted = !W.Pending.isEmpty(), IsFlatter = flatten(W);
  if (IsFlatter)
    W.Graph.compute(W.Code);
  Gain OfCopies = duplicateBlocks(W);
  if (OfCopies != Gain::Nothing)
    W.Graph.compute(W.Code);
  if (!W.Pending.isEmpty())
    W.Pending.rebuild(W.Code, W.Graph);
  if (IsFlatter || HasPromoted || OfCopies != Gain::Nothing)
    prune(W);
  return HasPromoted ? Gain::Values : OfCopies;
}

uint64_t Driver::findWrites() {
  constexpr uint64_t Anything = ~uint64_t{0};
  W.Heap.findObjects(W.Code, W.Graph);
  uint64_t Writes = 0;
  for (uint32_t B : W.Graph.order())
    for (SDValue V : W.Code.nodes(B)) {
      SDValue Address;
      if (W.Code[V].IsEffect)
        Writes |= W.Heap.describeWrite(V, Address).Classes;
      if (Writes == Anything)
        return Anything;
    }
  return Writes;
}

Prepared Driver::prepare(const Body &Raw, Library &Known,
                         SelectionDAG &Scratch) {
  constexpr unsigned MaxReplays = 3;
  /// No call of a larger body is likely to be inlined.
  constexpr size_t SmallBody = 160;
  if (!W.Graph.compute(Raw, /*MayGiveUp=*/true))
    return {};
  W.Code = Raw;
  if (inlineCalls(W, Known.Shared))
    W.Graph.compute(W.Code);

  W.Pending.setBudget(W.Code);
  reshape();
  const FunctionInfo &Info = W.Code.Info;
  Library::Entry &Own = Known.getEntry(Info.Symbol);
  bool MayBeInlined = !Info.IsNeverInlined && !Own.IsNeverCalled;
  bool IsSmall = W.Code.Nodes.size() <= SmallBody;
  Gain Expected = Gain::Values;
  for (unsigned Round = 0; Round != MaxReplays; ++Round) {
    // The last replay folds too. An earlier one is for the passes that follow
    // it, or so that callers copy less.
    bool FeedsPasses = Expected == Gain::Values &&
                       (!W.Graph.loops().empty() || W.Heap.hasObjects());
    bool FeedsCallers =
        Round == 0 && IsSmall && MayBeInlined && !Own.IsCalledOnce;
    if (!FeedsPasses && !FeedsCallers)
      break;
    Replay.run(W.Code, Scratch, {});
    W.Code.readCode(Scratch, Known.Shared, Replay.getSignatures());
    W.Graph.compute(W.Code);
    Expected = reshape();
  }
  Prepared Made{.Code = {}, .IsSimplified = Expected == Gain::Nothing};
  Made.HasLoops = !W.Graph.loops().empty();
  Made.Code = std::make_shared<Body>(W.Code);

  if (!MayBeInlined)
    return Made;
  bool IsFinal = Known.M[Info.Symbol].Link != Linkage::Weak;
  if (IsFinal)
    Own.Writes = findWrites();
  if (IsFinal || Info.HasEqualRivals)
    Own.Inlined = makeTemplate(W);
  if (Own.Inlined)
    Own.Inlined->Code = Made.Code;
  return Made;
}

void Driver::finish(const Prepared &Function, SelectionDAG &DAG) {
  const Body *Code = Function.Code.get();
  ReplayOptions How{.Simplifies = !Function.IsSimplified, .IsLast = true};
  W.Graph.compute(*Code);
  if (Function.HasLoops) {
    Code = &(W.Code = *Code);
    Gain Expected = hoistInvariants(W);
    if (W.Code.Blocks.size() != Function.Code->Blocks.size())
      W.Graph.compute(W.Code);
    if (!W.Pending.isEmpty())
      W.Pending.rebuild(W.Code, W.Graph);
    if (Expected != Gain::Nothing) {
      prune(W);
      How.Simplifies = true;
    }
  }
  Replay.run(*Code, DAG, How);
}

} // namespace dagsel::opt
