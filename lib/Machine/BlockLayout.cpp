// The order grows one block at a time. A block is followed by its likeliest
// successor whose other forward predecessors are all placed, or that it nearly
// always goes to; failing that, by the block that became ready last. A loop is
// finished before anything outside it is placed, and is then rotated to end in
// a conditional branch. Cold blocks come last. The time is linear. Code that is
// not optimized stays in reverse postorder.

#include "Machine/BlockLayout.h"

#include "Machine/Relays.h"
#include "dagsel/Support/Growth.h"

#include <algorithm>
#include <utility>

namespace dagsel {

/// A block is cold if it runs this much less often than its loop's header.
static constexpr float ColdRatio = 1.0F / 500;
static constexpr float DominantProbability = 0.8F;
static constexpr float MinAlignedFrequency = 4;
static constexpr uint32_t MaxTightInstrs = 10, UsualInstrSize = 4;
static constexpr float MinRotationGain = 0.3F;
static constexpr uint32_t MaxRotatedBlocks = 64, MaxDispatchInstrs = 10;

void BlockLayout::threadEmptyBlocks() {
  uint32_t NumBlocks = MF->Blocks.size(), NumEmpty = 0;
  BlockState *All = States.restart(NumBlocks);
  uint32_t *Empty = EmptyBlocks.restart(NumBlocks);
  All[0] = {.Destination = 0};
  for (uint32_t Id = 1; Id != NumBlocks; ++Id) {
    const MachineBlock &Block = MF->Blocks[Id];
    uint32_t IsEmpty = (Block.NumInstrs == 0) & (Block.NumEdges == 1) &
                       (Block.Label == SymbolId::None);
    All[Id] = {.Destination = Id | -IsEmpty};
    Empty[NumEmpty] = Id;
    NumEmpty += IsEmpty;
  }
  if (NumEmpty == 0)
    return;
  for (uint32_t Id : llvm::ArrayRef(Empty, NumEmpty)) {
    // Each block on the path is its own destination for now, which also ends
    // a cycle of empty blocks.
    Order.clear();
    for (; All[Id].Destination == None;
         Id = MF->edges(MF->Blocks[Id]).front().Target) {
      All[Id].Destination = Id;
      Order.push_back(Id);
    }
    for (uint32_t Skipped : Order)
      All[Skipped].Destination = All[Id].Destination;
  }
  for (MachineEdge &Edge : MF->Edges)
    Edge.Target = All[Edge.Target].Destination;
}

bool BlockLayout::isAwaited(uint32_t From, uint32_t To) const {
  bool IsForward = Flow->getRank(From) < Flow->getRank(To);
  return IsForward & (States[From].IsCold <= States[To].IsCold);
}

/// Only the blocks that passes have added are out of order.
void BlockLayout::sortByRank() {
  Order.resize(States.size());
  size_t Count = 0;
  for (uint32_t Id = 0; Id != Order.size(); ++Id) {
    Order[Count] = Id;
    Count += States[Id].Destination == Id;
  }
  Order.resize(Count);
  auto GetKey = [&](uint32_t Id) {
    return uint64_t{Flow->getRank(Id)} << 32 | Id;
  };
  auto Added = std::ranges::is_sorted_until(Order, {}, GetKey);
  if (!std::ranges::is_sorted(Added, Order.end(), {}, GetKey))
    std::ranges::sort(Added, Order.end(), {}, GetKey);
  ByRank.resize(Order.size());
  std::ranges::merge(Order.begin(), Added, Added, Order.end(), ByRank.begin(),
                     {}, GetKey, GetKey);
}

void BlockLayout::countWaitingEdges() {
  // The edges are listed once, since their number for a block is hard to
  // predict.
  Links.clear();
  for (uint32_t Id : ByRank) {
    for (const MachineEdge &Edge : MF->edges(MF->Blocks[Id]))
      Links.push_back({Id, Edge.Target});
    States[Id].EnclosingLoop = findEnclosingLoop(Id);
  }
  // A block stays cold unless one that is not leads to it. For the least size
  // none does, since moving it away would lengthen its branches.
  States[0].IsCold = false;
  float Ratio = MF->Info.MinimizeSize ? 0 : ColdRatio;
  for (auto [From, To] : Links) {
    uint32_t Header = Flow->getLoop(States[To].EnclosingLoop).Header;
    bool IsRare = Flow->getFrequency(To) < Flow->getFrequency(Header) * Ratio;
    States[To].IsCold &= States[From].IsCold | IsRare;
  }
  for (auto [From, To] : Links)
    States[To].NumWaiting += isAwaited(From, To);
}

uint32_t BlockLayout::findEnclosingLoop(uint32_t Block) const {
  uint32_t Id = Flow->getLoopOf(Block);
  const FlowGraph::Loop &Loop = Flow->getLoop(Id);
  return States[Loop.Header].Destination == Block ? Loop.Parent : Id;
}

void BlockLayout::place(uint32_t Block) {
  uint32_t Loop = Flow->getLoopOf(Block);
  if (OpenLoops.empty() || OpenLoops.back().Id != Loop)
    OpenLoops.push_back({Loop, static_cast<uint32_t>(Order.size())});
  States[Block].IsPlaced = true;
  Order.push_back(Block);
  // In reverse, so that the cases of a switch come off the stack in order.
  llvm::ArrayRef<MachineEdge> Edges = MF->edges(MF->Blocks[Block]);
  for (size_t I = Edges.size(); I-- != 0;) {
    uint32_t Target = Edges[I].Target;
    BlockState &Next = States[Target];
    if (isAwaited(Block, Target) && --Next.NumWaiting == 0 &&
        Next.IsCold == States[Block].IsCold)
      Next.NextReady = std::exchange(FirstReady[Next.EnclosingLoop], Target);
  }
}

uint32_t BlockLayout::findFallthrough(uint32_t Id, uint32_t Loop) const {
  const MachineBlock &Block = MF->Blocks[Id];
  if (Block.NumEdges > 2)
    return None;
  uint32_t Best = None;
  float BestProbability = 0;
  for (uint32_t E = Block.FirstEdge; E != Block.FirstEdge + Block.NumEdges;
       ++E) {
    uint32_t Target = MF->Edges[E].Target;
    const BlockState &Next = States[Target];
    if (Next.IsPlaced || Next.IsCold != States[Id].IsCold ||
        Next.EnclosingLoop != Loop)
      continue;
    float Probability = Flow->getProbability(E);
    uint32_t Entered = Flow->getLoopOf(Target);
    float Arrivals = Entered == Loop ? Flow->getFrequency(Target)
                                     : Flow->getEntryFrequency(Entered);
    bool IsDominant =
        Probability >= DominantProbability &&
        Flow->getFrequency(Id) * Probability >= Arrivals * DominantProbability;
    if (Next.NumWaiting != 0 && !IsDominant)
      continue;
    if (Probability > BestProbability ||
        (Probability == BestProbability &&
         Flow->getRank(Target) < Flow->getRank(Best))) {
      Best = Target;
      BestProbability = Probability;
    }
  }
  return Best;
}

uint32_t BlockLayout::findNext() {
  for (; !OpenLoops.empty(); OpenLoops.pop_back()) {
    uint32_t Loop = OpenLoops.back().Id;
    if (uint32_t Next = findFallthrough(Order.back(), Loop); Next != None)
      return Next;
    while (FirstReady[Loop] != None) {
      uint32_t Next = FirstReady[Loop];
      FirstReady[Loop] = States[Next].NextReady;
      if (!States[Next].IsPlaced)
        return Next;
    }
    closeLoop(OpenLoops.back());
  }
  return None;
}

/// How often `From` goes straight to `To`.
float BlockLayout::getTraffic(uint32_t From, uint32_t To) const {
  const MachineBlock &Block = MF->Blocks[From];
  float Share = 0;
  for (uint32_t E = Block.FirstEdge; E != Block.FirstEdge + Block.NumEdges; ++E)
    Share += MF->Edges[E].Target == To ? Flow->getProbability(E) : 0;
  return Flow->getFrequency(From) * Share;
}

/// The position of the block that the loop should be rotated to end with.
size_t BlockLayout::findBottom(const OpenLoop &Loop) const {
  size_t Bottom = Order.size() - 1;
  uint32_t Top = Order[Loop.First], Latch = Order.back();
  float Entries = Flow->getEntryFrequency(Loop.Id);
  float Repeats = getTraffic(Latch, Top);
  if (Repeats == 0 || Bottom == Loop.First)
    return Bottom;
  // A latch that is mostly jumped to is better on top, where it falls through.
  if (uint32_t NumEdges = MF->Blocks[Latch].NumEdges; NumEdges != 1) {
    float Saved = Repeats - getTraffic(Order[Bottom - 1], Latch) - 2 * Entries;
    return Bottom - (NumEdges == 2 && !MF->Info.OptimizeForSize &&
                     Saved > Flow->getFrequency(Top) * MinRotationGain);
  }
  // In place of a jump to the top, the busiest exit can be at the bottom.
  float Best = Entries / 4;
  for (size_t I = Loop.First; I + 1 < Order.size(); ++I) {
    const MachineBlock &Block = MF->Blocks[Order[I]];
    if (Block.NumEdges != 2 || Flow->getLoopOf(Order[I]) != Loop.Id)
      continue;
    for (uint32_t E : {Block.FirstEdge, Block.FirstEdge + 1}) {
      float Exits = Flow->getFrequency(Order[I]) * Flow->getProbability(E);
      if (!Flow->contains(Loop.Id, MF->Edges[E].Target) && Exits >= Best) {
        Best = Exits;
        Bottom = I;
      }
    }
  }
  return Bottom;
}

void BlockLayout::closeLoop(const OpenLoop &Loop) {
  uint32_t Top = Order[Loop.First];
  if (Loop.Id == 0 || States[Flow->getLoop(Loop.Id).Header].Destination != Top)
    return;
  if (Loop.First != 0 && Order.size() - Loop.First <= MaxRotatedBlocks)
    std::rotate(Order.begin() + Loop.First,
                Order.begin() + findBottom(Loop) + 1, Order.end());
  if (Flow->getLoop(Loop.Id).NumNested == 1 && !States[Top].IsCold &&
      Flow->getLoop(Loop.Id).TripCount >= MinAlignedFrequency)
    LoopTops.push_back({Order[Loop.First], countIfTight(Loop),
                        Flow->getFrequency(Top) >= MinAlignedFrequency});
}

/// The instructions of a loop that may take only a cycle or two for a trip, or
/// those of an interpreter's dispatch. Zero for any other loop.
uint32_t BlockLayout::countIfTight(const OpenLoop &Loop) const {
  uint32_t Count = 0;
  for (uint32_t Id : llvm::ArrayRef(Order).drop_front(Loop.First)) {
    const MachineBlock &Block = MF->Blocks[Id];
    Count += Block.NumInstrs;
    if (Count > MaxTightInstrs ||
        std::ranges::any_of(MF->instrs(Block), [&](const MachineInstr &MI) {
          return MF->getDesc(MI).isCall();
        }))
      return 0;
    if (Block.NumEdges > 2)
      break;
  }
  return Count;
}

/// A tight loop is padded only if it might otherwise cross into another line.
void BlockLayout::alignLoops(const TargetInstrInfo &TII) {
  for (auto [Id, NumTightInstrs, IsFrequent] : LoopTops) {
    MachineBlock &Top = MF->Blocks[Id];
    if (NumTightInstrs != 0 && TII.getLog2FetchSize() != 0) {
      Top.Log2Align = TII.getLog2FetchSize();
      Top.MaxPadding = UsualInstrSize * NumTightInstrs - 1;
    } else if (IsFrequent) {
      Top.Log2Align = TII.getLog2LoopAlign();
    }
  }
}

void BlockLayout::chooseOrder(const TargetInstrInfo &TII) {
  FirstReady.assign(Flow->getNumLoops(), None);
  countWaitingEdges();
  Order.clear();
  LoopTops.clear();
  for (uint32_t Seed : ByRank)
    if (!States[Seed].IsPlaced)
      for (uint32_t Id = Seed; Id != None; Id = findNext())
        place(Id);
  if (!MF->Info.OptimizeForSize)
    alignLoops(TII);
}

/// Whether a jump to the block should become a copy of it. Each copy of an
/// interpreter's computed goto is also predicted by itself.
bool BlockLayout::isWorthRepeating(uint32_t Id) const {
  const MachineBlock &Block = OldBlocks[Id];
  if (Block.NumInstrs == 1 &&
      MF->getDesc(MF->OldInstrs[Block.FirstInstr]).isReturn())
    return true;
  return MF->IsOptimized && !MF->Info.OptimizeForSize &&
         isShortDispatch(Id, MaxDispatchInstrs);
}

/// Whether a computed goto comes within `Room` instructions, with no branch on
/// the way. An optimizer may have given the end of some handlers its own block.
bool BlockLayout::isShortDispatch(uint32_t Id, uint32_t Room) const {
  const MachineBlock &Block = OldBlocks[Id];
  if (Block.NumInstrs == 0 || Block.NumInstrs > Room)
    return false;
  llvm::ArrayRef<MachineInstr> Instrs(&MF->OldInstrs[Block.FirstInstr],
                                      Block.NumInstrs);
  const InstrDesc &Last = MF->getDesc(Instrs.back());
  bool Dispatches =
      Last.isTerminator()
          ? Last.isIndirectBranch() && !States[Id].HasJumpTable
          : Block.NumEdges == 1 &&
                isShortDispatch(Order[MF->Edges[Block.FirstEdge].Target],
                                Room - Block.NumInstrs);
  return Dispatches &&
         std::ranges::none_of(Instrs, [&](const MachineInstr &MI) {
           const InstrDesc &Desc = MF->getDesc(MI);
           return Desc.isNotDuplicable() || Desc.isCall() ||
                  !MF->frameEffects(MI).empty();
         });
}

/// Copies the block, and those that it goes straight on to.
void BlockLayout::repeat(uint32_t Id) {
  const MachineBlock &Block = OldBlocks[Id];
  for (uint32_t I = 0; I != Block.NumInstrs; ++I) {
    MachineInstr MI = MF->OldInstrs[Block.FirstInstr + I];
    llvm::SmallVector<MachineOperand, 8> Ops(MF->operands(MI));
    MF->Instrs.push_back(MF->remakeInstr(MI, MI.Opcode, Ops));
  }
  if (Block.NumEdges == 1 && !MF->getDesc(MF->Instrs.back()).isTerminator())
    repeat(Order[MF->Edges[Block.FirstEdge].Target]);
}

/// The block is the last in `MF->Instrs`, and its edges lead to positions.
void BlockLayout::finishBranches(const TargetInstrInfo &TII, uint32_t Id) {
  const MachineBlock &Block = OldBlocks[Id];
  if (Block.NumEdges == 0)
    return;
  MachineEdge *Edges = &MF->Edges[Block.FirstEdge];
  uint32_t Next = States[Id].Position + 1;
  size_t End = MF->Instrs.size(), First = End;
  while (End - First < Block.NumInstrs &&
         MF->getDesc(MF->Instrs[First - 1]).isTerminator())
    --First;
  bool FallsThrough =
      First == End || !MF->getDesc(MF->Instrs.back()).isBarrier();

  bool IsInverted = false;
  if (FallsThrough && Block.NumEdges == 2 && End != First &&
      Edges[1].Target != Next) {
    bool IsBetterInverted = Edges[0].Target == Next ||
                            Flow->getProbability(Block.FirstEdge) <
                                Flow->getProbability(Block.FirstEdge + 1);
    IsInverted = IsBetterInverted && TII.invertBranch(*MF, MF->Instrs.back());
    if (IsInverted)
      std::swap(Edges[0], Edges[1]);
  }
  for (size_t I = First; I != End; ++I)
    for (MachineOperand &Op : MF->operands(MF->Instrs[I]))
      if (Op.Role == MachineOperand::Successor) {
        Op.Role = MachineOperand::Block;
        // Earlier branches keep their targets.
        Op.Value = Edges[Op.Value ^ (IsInverted && I + 1 != End)].Target;
      }
  uint32_t Target = Edges[Block.NumEdges - 1].Target;
  if (!FallsThrough || Target == Next)
    return;
  if (!isWorthRepeating(Order[Target]))
    return TII.emitJump(*MF,
                        MachineOperand::indexed(MachineOperand::Block, Target));
  repeat(Order[Target]);
}

void BlockLayout::copyBlocks(const TargetInstrInfo &TII) {
  // Copying too much is quicker than a branch on the size of each block.
  constexpr size_t Step = 8;
  std::swap(OldBlocks, MF->Blocks);
  MF->Instrs.append(Step, {});
  MF->restartInstrs();
  MF->Blocks.clear();
  reserveAmply(MF->Blocks, Order.size());
  for (uint32_t Id : Order) {
    const MachineBlock &Old = OldBlocks[Id];
    uint32_t First = MF->Instrs.size();
    const MachineInstr *From = MF->OldInstrs.data() + Old.FirstInstr;
    MachineInstr *To = MF->Instrs.extend(Old.NumInstrs + Step);
    for (size_t I = 0; I < Old.NumInstrs; I += Step)
      std::memcpy(To + I, From + I, Step * sizeof(MachineInstr));
    MF->Instrs.pop_back_n(Step);
    finishBranches(TII, Id);
    MachineBlock &Block = MF->Blocks.emplace_back(Old);
    Block.FirstInstr = First;
    Block.NumInstrs = MF->Instrs.size() - First;
  }
}

void BlockLayout::run(MachineFunction &Function, const TargetInstrInfo &TII,
                      FlowGraph &Graph) {
  MF = &Function;
  Flow = &Graph;
  Tests.Repeats.clear();
  if (MF->Blocks.size() == 1 && MF->Blocks.front().NumEdges == 0)
    return;
  threadEmptyBlocks();
  if (MF->IsOptimized && !MF->Info.KeepsCallsApart &&
      Tails.run(Function, TII, Graph))
    threadEmptyBlocks();
  sortByRank();
  if (MF->IsOptimized)
    chooseOrder(TII);
  else
    std::swap(Order, ByRank);
  if (MF->Info.OptimizeForSize && MF->IsOptimized) [[unlikely]] {
    addRelays(*MF, TII, *Flow, Order);
  } else if (MF->IsOptimized) {
    Tests.run(Function, Graph, Order);
  }
  States.resize(MF->Blocks.size());

  for (uint32_t Position = 0; Position != Order.size(); ++Position)
    States[Order[Position]].Position = Position;
  for (MachineEdge &Edge : MF->Edges)
    Edge.Target = States[Edge.Target].Position;
  for (MachineJumpTable &Table : MF->JumpTables) {
    llvm::ArrayRef<MachineEdge> Edges = MF->edges(MF->Blocks[Table.Block]);
    for (uint32_t I = 0; I != Table.NumEntries; ++I) {
      uint32_t &Entry = MF->JumpTableEntries[Table.FirstEntry + I];
      Entry = Edges[Entry].Target;
    }
    States[Table.Block].HasJumpTable = true;
    Table.Block = States[Table.Block].Position;
  }

  copyBlocks(TII);
}

} // namespace dagsel
