// A value that stays in its block lives from its def to its last use. The
// others are taken 64 at a time, in the order of their defs, and flow as one
// word from their uses back to their defs. Only the blocks where one of them is
// live are visited.
//
// That is quadratic where many values cross many blocks, so it has a budget.
// Once that is spent, values go one at a time, and one that needs a long walk
// is taken to live to the function's end.

#include "Machine/RegAlloc/Liveness.h"

#include <bit>
#include <utility>

namespace dagsel::regalloc {

static constexpr int64_t WalkStepsPerSlot = 32, WalkStepsAlwaysAllowed = 64;

template <typename Visitor>
[[gnu::always_inline]] static inline void forEachBit(uint64_t Bits,
                                                     Visitor Visit) {
  for (; Bits; Bits &= Bits - 1)
    Visit(std::countr_zero(Bits));
}

static unsigned takeHighestBit(uint64_t &Bits) {
  unsigned Highest = std::bit_width(Bits) - 1;
  Bits ^= uint64_t{1} << Highest;
  return Highest;
}

void Liveness::run() {
  addLocalSegments();
  if (size_t NumBlocks = State.MF->Blocks.size(); Sets.size() < NumBlocks) {
    refill(Sets, NumBlocks);
    Touched.resize(NumBlocks / 64 + 1);
    Pending.resize(NumBlocks / 64 + 1);
  }
  Budget = WalkStepsPerSlot * State.getNumSlots();
  for (llvm::ArrayRef<uint32_t> Rest = Globals; !Rest.empty();
       Rest = Rest.drop_front(Batch.size())) {
    Batch = Rest.take_front(Budget > 0 ? BatchSize : 1);
    markBatch();
    if (propagate())
      addBatchSegments();
    else
      approximateBatch();
  }
}

/// Also lists the values that this does not settle.
void Liveness::addLocalSegments() {
  Segment *Segments = State.Segments.restart(State.Defined.size());
  uint32_t *Others = Globals.restart(State.Defined.size());
  uint32_t NumSegments = 0, NumOthers = 0;
  for (uint32_t Id : State.Defined) {
    Value &V = State.Values[Id];
    bool IsGlobal = V.End > State.BlockStarts[State.getBlock(V.Start) + 1];
    // A parameter without uses has no life, and its arguments go nowhere.
    bool IsLocal = allHold(!IsGlobal, V.End != 0);
    V.FirstSegment = V.LastSegment = pick(IsLocal, NumSegments, None);
    Segments[NumSegments] = {V.Start, V.End, Id, None};
    NumSegments += IsLocal;
    Others[NumOthers] = Id;
    NumOthers += IsGlobal;
  }
  State.Segments.truncate(NumSegments);
  Globals.truncate(NumOthers);
}

[[gnu::always_inline]] inline void
Liveness::prependSegment(uint32_t ValueId, uint32_t Start, uint32_t End) {
  Value &V = State.Values[ValueId];
  uint32_t New = State.Segments.size();
  V.LastSegment = std::min(V.LastSegment, New);
  State.Segments.push_back(
      {Start, End, ValueId, std::exchange(V.FirstSegment, New)});
}

/// The members whose lives go no further back than the block. That of a
/// constant starts in each block that leads into its loop.
[[gnu::always_inline]] inline Liveness::ValueSet
Liveness::findStarting(uint32_t Block) {
  if (Constants && KnownLoop != State.Flow->getLoopOf(Block)) {
    KnownLoop = State.Flow->getLoopOf(Block);
    ForeignConstants = 0;
    forEachBit(Constants, [&](unsigned No) {
      uint32_t Loop = State.Values[Batch[No]].Loop;
      ForeignConstants |= ValueSet{!State.Flow->contains(Loop, Block)} << No;
    });
  }
  return Sets[Block].Defined | ForeignConstants;
}

void Liveness::markBatch() {
  Constants = ForeignConstants = 0;
  KnownLoop = Lowest = None;
  Highest = 0;
  for (unsigned No = 0; No != Batch.size(); ++No) {
    const Value &V = State.Values[Batch[No]];
    ValueSet Own = ValueSet{1} << No;
    if (V.Loop != 0) {
      Constants |= Own;
    } else {
      uint32_t Home = State.getBlock(V.Start);
      Sets[Home].Defined |= Own;
      Touched[Home / 64] |= uint64_t{1} << Home % 64;
      Lowest = std::min(Lowest, Home);
    }
    Highest = std::max(Highest, State.getBlock(V.End - 1));
    LastUses[No] = V.LastUse;
    for (uint32_t At = V.LastUse; At != None;
         At = State.References[At].Previous) {
      uint32_t Block = State.getBlock(State.References[At].What.From);
      Sets[Block].Used |= Own;
      Pending[Block / 64] |= uint64_t{1} << Block % 64;
      Lowest = std::min(Lowest, Block);
    }
  }
}

/// Always takes the last block that is pending. Fails if it takes too long.
bool Liveness::propagate() {
  int64_t Steps = std::max(Budget, WalkStepsAlwaysAllowed), Taken = 0;
  for (uint32_t Word = Highest / 64; Taken <= Steps; ++Taken) {
    if (Pending[Word] == 0) {
      if (Word-- == Lowest / 64)
        break;
      continue;
    }
    unsigned Bit = takeHighestBit(Pending[Word]);
    Touched[Word] |= uint64_t{1} << Bit;
    uint32_t Block = 64 * Word + Bit;
    ValueSet LiveIn =
        (Sets[Block].Used | Sets[Block].LiveOut) & ~findStarting(Block);
    if (!LiveIn)
      continue;
    llvm::ArrayRef<FlowGraph::Predecessor> Preds =
        State.Flow->predecessors(Block);
    Taken += Preds.size();
    for (FlowGraph::Predecessor Pred : Preds) {
      ValueSet &LiveOut = Sets[Pred.Block].LiveOut;
      bool Grows = (LiveIn & ~LiveOut) != 0;
      LiveOut |= LiveIn;
      Pending[Pred.Block / 64] |= uint64_t{Grows} << Pred.Block % 64;
      Word = std::max(Word, pick(Grows, Pred.Block / 64, 0));
      Lowest = std::min(Lowest, Pred.Block);
      Highest = std::max(Highest, Pred.Block);
    }
  }
  Budget -= Taken;
  return Taken <= Steps;
}

/// Goes from the last to the first, and clears their sets.
template <typename Visitor> void Liveness::takeTouchedBlocks(Visitor Visit) {
  for (uint32_t Word = Highest / 64 + 1; Word-- != Lowest / 64;)
    for (uint64_t Bits =
             std::exchange(Touched[Word], 0) | std::exchange(Pending[Word], 0);
         Bits;) {
      uint32_t Block = 64 * Word + takeHighestBit(Bits);
      Visit(Block);
      Sets[Block] = {};
    }
}

/// The blocks must come from the last to the first.
uint32_t Liveness::findEndOfUses(unsigned Member, uint32_t Block) {
  const Reference *All = State.References.data();
  uint32_t At = LastUses[Member];
  while (All[At].What.From >= State.BlockStarts[Block + 1])
    At = All[At].Previous;
  // A move for a fixed operand reads before the instruction does.
  uint32_t End = All[At].What.From;
  for (; At != None && All[At].What.From == End; At = All[At].Previous)
    End += All[At].What.Hint == 0;
  LastUses[Member] = At;
  return End;
}

void Liveness::addBatchSegments() {
  size_t NumEarlier = State.Segments.size();
  // The members that are live at the start of block `Later`, and where their
  // segments end.
  ValueSet Open = 0;
  uint32_t Later = 0;
  std::array<uint32_t, BatchSize> Ends;
  auto CloseAtLater = [&](unsigned No) {
    prependSegment(Batch[No], State.BlockStarts[Later], Ends[No]);
  };
  takeTouchedBlocks([&](uint32_t Block) {
    ValueSet LiveOut = Sets[Block].LiveOut, Live = LiveOut | Sets[Block].Used;
    ValueSet Through = Open & LiveOut & -ValueSet{Block + 1 == Later};
    forEachBit(Open & ~Through, CloseAtLater);
    forEachBit(LiveOut & ~Through,
               [&](unsigned No) { Ends[No] = State.BlockStarts[Block + 1]; });
    forEachBit(Live & ~LiveOut,
               [&](unsigned No) { Ends[No] = findEndOfUses(No, Block); });
    ValueSet Starting = Live & findStarting(Block);
    forEachBit(Starting, [&](unsigned No) {
      const Value &V = State.Values[Batch[No]];
      prependSegment(Batch[No], V.Loop ? State.BlockExits[Block] : V.Start,
                     Ends[No]);
    });
    Open = Live & ~Starting;
    Later = Block;
  });
  forEachBit(Open, CloseAtLater);
  Budget -= std::ssize(State.Segments) - static_cast<int64_t>(NumEarlier);
}

/// A def dominates its uses, so in reverse postorder they all follow it.
void Liveness::approximateBatch() {
  takeTouchedBlocks([](uint32_t) {});
  for (uint32_t Id : Batch) {
    Value &V = State.Values[Id];
    V.IsApproximate = true;
    prependSegment(Id, V.Loop ? State.BlockExits[0] : V.Start,
                   State.getNumSlots());
  }
}

} // namespace dagsel::regalloc
