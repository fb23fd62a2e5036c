// Whole blocks are merged first, last to first, so that equal regions collapse.
// Then blocks with the same successors are sorted by their last instruction,
// those that agree by the one before, and so on. Where a group's common tail is
// worth it, the tail becomes a block that they all go to. The time is O(n log
// n).

#include "Machine/TailMerger.h"

#include "dagsel/Machine/DebugNotes.h"
#include "dagsel/Machine/MachineTrace.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace dagsel {

/// A tail that ends in a jump is shared for no more jumps. Any other must be
/// long enough to pay for them.
static constexpr uint32_t MinBeforeJump = 2, MinOtherwise = 3;
/// In a loop, a block that runs in this share of the trips takes no detours.
static constexpr float HotShare = 0.1F;

static uint64_t mix(uint64_t Hash, uint64_t Value) {
  return (std::rotl(Hash, 29) + Value) * 0x9E3779B97F4A7C15;
}

static bool endsInIndirectBranch(const MachineFunction &MF, uint32_t Id) {
  llvm::ArrayRef<MachineInstr> Instrs = MF.instrs(MF.Blocks[Id]);
  return !Instrs.empty() && MF.getDesc(Instrs.back()).isIndirectBranch();
}

/// Of the indirect branches, only that leads to labels.
static bool isComputedGoto(const MachineFunction &MF,
                           const MachineBlock &Block) {
  return Block.NumEdges != 0 &&
         MF.Blocks[MF.edges(Block).front().Target].Label != SymbolId::None;
}

/// Each handler of an interpreter looks rare, but one runs on every trip. So
/// only a long tail is worth a detour on the way to the check of a jump table,
/// and none is worth sharing a computed goto, which is predicted by its place.
static uint32_t getMinBeforeDispatch(const MachineFunction &MF,
                                     const MachineBlock &Block) {
  constexpr uint32_t MinBeforeTable = 7, Never = UINT32_MAX;
  if (Block.NumEdges != 1)
    return 0;
  uint32_t Next = MF.edges(Block).front().Target;
  if (endsInIndirectBranch(MF, Next))
    return isComputedGoto(MF, MF.Blocks[Next]) ? Never : MinBeforeTable;
  for (const MachineEdge &Edge : MF.edges(MF.Blocks[Next]).take_front(2))
    if (endsInIndirectBranch(MF, Edge.Target))
      return MinBeforeTable;
  return 0;
}

bool TailMerger::isCandidate(uint32_t Id) const {
  const MachineBlock &Block = MF->Blocks[Id];
  if (Id == 0 || Block.NumInstrs == 0)
    return false;
  // Tables outside the code describe these ways out by their block.
  const MachineInstr &Last = MF->instrs(Block).back();
  if (MF->getDesc(Last).isIndirectBranch() ||
      Last.Opcode < TargetOpcode::FirstTargetOpcode)
    return false;
  uint32_t Loop = Flow->getLoopOf(Id);
  return Loop == 0 || MF->Info.OptimizeForSize ||
         Flow->getFrequency(Id) <
             HotShare * Flow->getFrequency(Flow->getLoop(Loop).Header);
}

const MachineInstr *TailMerger::getFromEnd(uint32_t Id, uint32_t Depth) const {
  llvm::ArrayRef<MachineInstr> Instrs = MF->instrs(MF->Blocks[Id]);
  return Depth < Instrs.size() ? Instrs.end() - 1 - Depth : nullptr;
}

bool TailMerger::leaveAlike(uint32_t A, uint32_t B) const {
  return Flow->getLoopOf(A) == Flow->getLoopOf(B) &&
         std::ranges::equal(MF->edges(MF->Blocks[A]), MF->edges(MF->Blocks[B]),
                            {}, &MachineEdge::Target, &MachineEdge::Target);
}

bool TailMerger::agreeAt(uint32_t A, uint32_t B, uint32_t Depth) const {
  const MachineInstr *X = getFromEnd(A, Depth), *Y = getFromEnd(B, Depth);
  return X && Y && X->Opcode == Y->Opcode &&
         (!(X->HasFacts || Y->HasFacts) ||
          (MF->frameEffects(*X) == MF->frameEffects(*Y) &&
           MF->getFacts(*X).Site == MF->getFacts(*Y).Site)) &&
         std::ranges::equal(MF->operands(*X), MF->operands(*Y),
                            [&](MachineOperand P, MachineOperand Q) {
                              return P.Role == MachineOperand::WideImmediate &&
                                             Q.Role == P.Role
                                         ? MF->getImm(P) == MF->getImm(Q)
                                         : P == Q;
                            });
}

uint64_t TailMerger::hash(const MachineInstr &MI) const {
  uint64_t Hash = MI.Opcode;
  for (MachineOperand Op : MF->operands(MI))
    Hash = mix(Hash, Op.Role == MachineOperand::WideImmediate
                         ? MF->getImm(Op)
                         : std::bit_cast<uint64_t>(Op));
  return Hash;
}

bool TailMerger::areTwins(uint32_t A, uint32_t B) const {
  uint32_t Size = MF->Blocks[A].NumInstrs;
  for (uint32_t Depth = 0; Depth != Size; ++Depth)
    if (!agreeAt(A, B, Depth))
      return false;
  return Size == MF->Blocks[B].NumInstrs && leaveAlike(A, B);
}

TailMerger::Entry &TailMerger::findEntry(uint64_t Hash) {
  uint32_t Key = Hash >> 32;
  size_t At = Key & (Table.size() - 1);
  while (Table[At].Block != 0 && Table[At].Key != Key)
    At = (At + 1) & (Table.size() - 1);
  Table[At].Key = Key;
  return Table[At];
}

/// The last block that may be its twin, or zero. Few blocks have the `Shape` of
/// another, their size and their successors, and only those are read.
uint32_t &TailMerger::findTwin(uint32_t Id, uint64_t Shape) {
  constexpr uint32_t Several = UINT32_MAX;
  auto FindByCode = [&](uint32_t Block) -> uint32_t & {
    uint64_t Hash = Shape;
    for (const MachineInstr &MI : MF->instrs(MF->Blocks[Block]))
      Hash = mix(Hash, hash(MI));
    // The low bit of a key tells the two kinds apart.
    return findEntry(Hash | uint64_t{1} << 32).Block;
  };
  uint32_t &First = findEntry(Shape & ~(uint64_t{1} << 32)).Block;
  if (First == 0)
    return First;
  if (uint32_t Alone = std::exchange(First, Several); Alone != Several)
    FindByCode(Alone) = Alone;
  return FindByCode(Id);
}

bool TailMerger::mergeTwins() {
  uint32_t NumBlocks = MF->Blocks.size();
  Twins.resize(NumBlocks);
  std::iota(Twins.begin(), Twins.end(), 0);
  Table.assign(std::bit_ceil(2 * NumBlocks), {});
  NumEntries.assign(NumBlocks, 0);
  Candidates.clear();
  bool HasMerged = false;
  for (uint32_t Id = NumBlocks; Id-- != 0;) {
    MachineBlock &Block = MF->Blocks[Id];
    uint64_t Shape = mix(Flow->getLoopOf(Id), Block.NumInstrs);
    for (uint32_t I = 0; I != Block.NumEdges; ++I) {
      uint32_t &Target = MF->Edges[Block.FirstEdge + I].Target;
      Target = Twins[Target];
      ++NumEntries[Target];
      Shape = mix(Shape, Target);
    }
    if (!isCandidate(Id))
      continue;
    uint32_t &Twin = findTwin(Id, Shape);
    if (Twin == 0 || !areTwins(Id, Twin)) {
      Twin = Id;
      Candidates.push_back(Id);
      continue;
    }
    Twins[Id] = Twin;
    redirect(Id, Twin, Block.NumInstrs);
    Flow->addEdgeToTwin(Id, Twin);
    HasMerged = true;
  }
  return HasMerged;
}

/// Replaces the last `Depth` instructions of a block by an edge.
void TailMerger::redirect(uint32_t From, uint32_t To, uint32_t Depth) {
  if (MF->Trace) [[unlikely]]
    for (uint32_t I = 0; I != Depth; ++I)
      MF->Trace->Merged.emplace_back(MF->getFacts(*getFromEnd(From, I)).Source,
                                     MF->getFacts(*getFromEnd(To, I)).Source);
  if (MF->Debug) [[unlikely]]
    for (uint32_t I = 0; I != Depth; ++I)
      MF->Debug->noteShared(*MF, *getFromEnd(To, I), *getFromEnd(From, I));
  MachineBlock &Head = MF->Blocks[From];
  Head.NumInstrs -= Depth;
  Head.FirstEdge = MF->Edges.size();
  Head.NumEdges = 1;
  MF->Edges.push_back({.Target = To});
}

/// Sorts the members by their keys, and queues each run of equal ones.
template <typename Predicate>
void TailMerger::addRuns(Group Whole, Predicate AreEqual) {
  std::sort(Members.begin() + Whole.First, Members.begin() + Whole.End);
  for (uint32_t First = Whole.First, End = 0; First != Whole.End; First = End) {
    for (End = First + 1; End != Whole.End &&
                          Members[End].Key == Members[First].Key &&
                          AreEqual(Members[First].Block, Members[End].Block);)
      ++End;
    if (End - First > 1)
      Worklist.push_back({First, End, Whole.Depth, Whole.Level});
  }
}

bool TailMerger::share(const Group &G) {
  uint32_t Model = Members[G.First].Block;
  MachineBlock Tail = MF->Blocks[Model];
  bool IsWhole =
      std::any_of(&Members[G.First], &Members[G.End - 1] + 1, [&](Member M) {
        return MF->Blocks[M.Block].NumInstrs == G.Depth;
      });
  uint32_t Least = Tail.NumEdges == 1 ? MinBeforeJump : MinOtherwise;
  if (MF->Info.OptimizeForSize && !IsWhole)
    --Least;
  if (!MF->Info.OptimizeForSize && Flow->getLoopOf(Model) != 0)
    Least = std::max(Least, getMinBeforeDispatch(*MF, Tail));
  if (G.Depth < Least - IsWhole || G.Level == FlowGraph::MaxSharedTails)
    return false;
  for (uint32_t I = G.First; I != G.End; ++I) {
    llvm::ArrayRef<MachineInstr> Instrs =
        MF->instrs(MF->Blocks[Members[I].Block]);
    if (!TII->canSplitBlock(*MF, Instrs, Instrs.size() - G.Depth))
      return false;
  }

  uint32_t TailId = MF->Blocks.size();
  Tail.FirstInstr += Tail.NumInstrs - G.Depth;
  Tail.NumInstrs = G.Depth;
  Tail.Label = SymbolId::None;
  Tail.IsSharedTail = true;
  MF->Blocks.push_back(Tail);
  for (uint32_t I = G.First; I != G.End; ++I) {
    redirect(Members[I].Block, TailId, G.Depth);
    Flow->addEdgeToTail(Members[I].Block, TailId, G.Level);
  }
  return true;
}

void TailMerger::refine(Group G) {
  Member *First = &Members[G.First], *End = First + (G.End - G.First);
  while (std::all_of(First + 1, End, [&](Member M) {
    return agreeAt(First->Block, M.Block, G.Depth);
  }))
    ++G.Depth;
  if (share(G)) {
    G.Depth = 0;
    ++G.Level;
  }
  if (End - First == 2)
    return;
  for (Member *M = First; M != End; ++M) {
    const MachineInstr *MI = getFromEnd(M->Block, G.Depth);
    M->Key = MI ? hash(*MI) : 0;
  }
  uint32_t Depth = G.Depth++;
  addRuns(G, [&](uint32_t A, uint32_t B) { return agreeAt(A, B, Depth); });
}

bool TailMerger::run(MachineFunction &Function, const TargetInstrInfo &Target,
                     FlowGraph &Graph) {
  MF = &Function;
  TII = &Target;
  Flow = &Graph;
  uint32_t NumBlocks = MF->Blocks.size();
  bool HasMerged = mergeTwins();
  Members.clear();
  for (uint32_t Id : Candidates) {
    uint64_t Key = mix(Flow->getLoopOf(Id), getFromEnd(Id, 0)->Opcode);
    bool LeavesAlone = false;
    for (const MachineEdge &Edge : MF->edges(MF->Blocks[Id])) {
      Key = mix(Key, Edge.Target);
      LeavesAlone |= NumEntries[Edge.Target] == 1;
    }
    // A twin has become more frequent.
    if (!LeavesAlone && (!HasMerged || isCandidate(Id)))
      Members.push_back({Key, Id});
  }
  addRuns({0, static_cast<uint32_t>(Members.size()), 0, 0},
          [&](uint32_t A, uint32_t B) { return leaveAlike(A, B); });
  while (!Worklist.empty()) {
    Group G = Worklist.back();
    Worklist.pop_back();
    refine(G);
  }
  return HasMerged || MF->Blocks.size() != NumBlocks;
}

} // namespace dagsel
