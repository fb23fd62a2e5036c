// An entry is of use while its block dominates the current one. Blocks come in
// a preorder of the dominator tree, so one that is not may be overwritten.
//
// The states of memory form a graph of writes and joins, in which a loop's
// header writes all that the loop may. A load walks back through that graph,
// for a bounded number of steps, to the state in which its value was known.

#include "Optimize/Available.h"

namespace dagsel::opt {

/// Its low bits depend on all of those of the arguments.
static uint32_t hashPair(uint64_t A, uint64_t B) {
  constexpr uint64_t Golden = 0x9E3779B97F4A7C15;
  uint64_t Mixed = A * Golden;
  return ((Mixed ^ Mixed >> 32) + B) * Golden >> 32;
}

void Available::reset(const SelectionDAG &Result, const Flow &Shape,
                      const Memory &Analysis, size_t NumNodes) {
  constexpr size_t LeastSize = 64;
  DAG = &Result;
  Graph = &Shape;
  Heap = &Analysis;
  size_t Size = std::bit_ceil(std::max(NumNodes, LeastSize));
  Operations.assign(2 * Size, {});
  Contents.assign(Size / 2, {});
  Steps.assign(1, {});
  Joined.clear();
  NumVisits = 0;
}

SDValue Available::number(SDValue V, uint32_t B) {
  constexpr unsigned NumProbes = 4;
  const Node &N = (*DAG)[V];
  if (N.NumInlineOps == 0 || N.NumResults != 1)
    return V;
  size_t At = hashPair(uint64_t{N.Ops[0].Id + N.Ops[1].Id} << 32 |
                           (N.Ops[0].Id ^ N.Ops[1].Id),
                       N.Opc + N.Payload + N.Ops[2].Id);
  Operation *Entry = nullptr;
  for (unsigned Probe = 0; Probe != NumProbes; ++Probe) {
    Entry = &Operations[(At + Probe) & (Operations.size() - 1)];
    if (!Entry->Value)
      break;
    const Node &Old = (*DAG)[Entry->Value];
    if (Old.Opc != N.Opc || Old.VT != N.VT || Old.Payload != N.Payload ||
        (Old.Ops != N.Ops &&
         !(Old.Ops[0] == N.Ops[1] && Old.Ops[1] == N.Ops[0] &&
           ISD::hasTrait(N.Opc, ISD::Commutative))))
      continue;
    if (Graph->dominates(Entry->Block, B))
      return Entry->Value;
    break;
  }
  *Entry = {V, B};
  return V;
}

Available::State Available::write(State Before, const Place &Where) {
  if (Where.isEmpty())
    return Before;
  Steps.push_back({Where, {Before, 0}});
  return Steps.size() - 1;
}

Available::State Available::join(llvm::ArrayRef<State> Incoming) {
  if (llvm::all_equal(Incoming))
    return Incoming.front();
  Steps.push_back({{},
                   {static_cast<uint32_t>(Joined.size()),
                    static_cast<uint32_t>(Incoming.size())}});
  llvm::append_range(Joined, Incoming);
  return Steps.size() - 1;
}

Available::Content &Available::getContent(const Place &Where) {
  constexpr unsigned NumProbes = 4;
  size_t At = hashPair(uint64_t{Where.Base} << 2 | Where.Of, Where.Offset);
  for (unsigned Probe = 1;; ++Probe, ++At) {
    Content &Entry = Contents[At & (Contents.size() - 1)];
    if (!Entry.Value || Entry.startsAt(Where) || Probe == NumProbes)
      return Entry;
  }
}

void Available::remember(const Place &Where, SDValue V, State Now, uint32_t B,
                         bool IsReadOnly) {
  if (Where.Of != Place::Unknown)
    getContent(Where) = {Where.Offset, Where.Base, Where.Size, B, V,
                         Now,          Where.Of,   IsReadOnly};
}

/// Every way back from `Now` leads to `Since`.
bool Available::isUnchanged(const Place &Where, State Since, State Now) {
  constexpr size_t MaxSteps = 48;
  size_t NumSteps = 0;
  ++NumVisits;
  for (Open.assign(1, Now); !Open.empty();) {
    State At = Open.back();
    Open.pop_back();
    Step &Own = Steps[At];
    if (At == Since || std::exchange(Own.Visit, NumVisits) == NumVisits)
      continue;
    NumSteps += 1 + Own.Earlier.Count;
    if (At < Since || NumSteps > MaxSteps ||
        Heap->mayOverlap(Where, Own.Written))
      return false;
    if (Own.Earlier.Count == 0)
      Open.push_back(Own.Earlier.First);
    for (uint32_t I = 0; I != Own.Earlier.Count; ++I)
      Open.push_back(Joined[Own.Earlier.First + I]);
  }
  return true;
}

SDValue Available::recall(const Place &Where, State Now, uint32_t B,
                          bool IsReadOnly) {
  const Content &Entry = getContent(Where);
  if (!Entry.Value || !Entry.startsAt(Where) || Entry.Size < Where.Size ||
      !Graph->dominates(Entry.Block, B))
    return {};
  return (IsReadOnly && Entry.IsReadOnly) || Entry.Since == Now ||
                 isUnchanged(Where, Entry.Since, Now)
             ? Entry.Value
             : SDValue();
}

} // namespace dagsel::opt
