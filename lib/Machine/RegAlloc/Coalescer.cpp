// Values that a tie or an edge would copy are joined if their lives do not
// overlap, the most frequent copies first. Lives are sorted lists. A join costs
// the length of the span that they share, and the joins have a budget.

#include "Machine/RegAlloc/Coalescer.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <utility>

namespace dagsel::regalloc {

static constexpr int64_t StepsPerSlot = 32, StepsAlwaysAllowed = 32;
/// A folded access saves an instruction, though not the trip to memory.
static constexpr float FoldedCost = 0.6F;
/// A copy that becomes part of the instruction after it only adds to its size.
static constexpr float ConvertedCost = 0.25F;

void Coalescer::run() {
  Member *All = Members.restart(State.Values.size());
  for (uint32_t Id = 0; Id != Members.size(); ++Id)
    All[Id] = {Id, State.Values[Id].FirstSegment, 0};
  findAffinities();
  sortAffinities();
  Joined.clear();
  Budget = StepsPerSlot * State.getNumSlots();
  for (uint64_t Run : Runs) {
    const Affinity *First = &Affinities[static_cast<uint32_t>(Run)];
    for (const Affinity *Next = First;
         Next != Affinities.end() && Next->Frequency == First->Frequency;
         ++Next)
      join(Next->To, Next->From);
  }
  makeWebs();
  findFolds();
  for (const Tie &T : State.Ties)
    reviewTie(T);
  reviewEdgeCopies();
  collectUses();
}

/// The value's segment, if the instruction at `Slot` is its last reader. The
/// slots must come in order.
[[gnu::always_inline]] inline Segment *Coalescer::findDeath(uint32_t ValueId,
                                                            uint32_t Slot) {
  if (State.Values[ValueId].Constant != None)
    return nullptr;
  uint32_t &Finger = Members[ValueId].Finger;
  while (State.Segments[Finger].End < Slot)
    Finger = State.Segments[Finger].Next;
  Segment &Found = State.Segments[Finger];
  return Found.End == Slot + 1 ? &Found : nullptr;
}

bool Coalescer::shouldCommute(const Tie &T, uint32_t First, uint32_t Second) {
  if (State.Values[First].Constant != None || !findDeath(Second, T.Slot))
    return false;
  // Of two values that die, keep the one that goes round the innermost loop.
  return !findDeath(First, T.Slot) ||
         Members[Second].Origin > Members[First].Origin;
}

void Coalescer::commute(const Tie &T) {
  MachineFunction &MF = *State.MF;
  const MachineInstr &MI = MF.Instrs[T.Instr];
  State.TII->commute(MF, MI);
  State.Commuted.push_back(MI);
  std::swap(State.References[T.Use].Value, State.References[T.Use + 1].Value);
}

/// Chooses the tied operand, and makes a move in the gap its reader.
void Coalescer::settleTie(Tie &T) {
  MachineFunction &MF = *State.MF;
  const MachineInstr &MI = MF.Instrs[T.Instr];
  const InstrDesc &Desc = MF.getDesc(MI);
  llvm::MutableArrayRef<MachineOperand> Ops = MF.operands(MI);
  if (Desc.isCommutable() && T.UseNo == Desc.NumDefs) {
    MachineOperand Other = Ops[T.UseNo + 1];
    if (Other.isVirtual() && !Other.FixedReg &&
        shouldCommute(T, Ops[T.UseNo].Value, Other.Value))
      commute(T);
  }

  uint32_t Def = T.Def, Source = T.Source = Ops[T.UseNo].Value;
  Segment *Death = findDeath(Source, T.Slot);
  if (!Death)
    return;
  // In `add d, a, a` the copy in d serves for both operands.
  for (Reference *Other = &State.References[State.Values[Def].Def];
       Other != State.References.begin() && Other[-1].What.From >= T.Slot;) {
    --Other;
    if (anyHolds(Other->Value != Source, Other->What.Length == 0))
      continue;
    if (getConstraint(MF, MI, Desc, T.DefNo).isEarlyClobber() ||
        MF.VirtRegClasses[Def] != MF.VirtRegClasses[Source])
      return;
    MF.Operands[Other->Operand].Value = Other->Value = Def;
    Other->What.Role = Use::Moot;
    ++State.Values[Def].NumReferences;
  }
  if (State.Values[Source].End == Death->End)
    State.Values[Source].End = T.Slot;
  Death->End = T.Slot;
  Members[Def].Origin = Members[Source].Origin;
  float Frequency = State.Flow->getFrequency(State.getBlock(T.Slot));
  Affinities.push_back(
      {Def, Source,
       Frequency * (Desc.isConvertibleToThreeAddress() ? ConvertedCost : 1)});
}

void Coalescer::findAffinities() {
  const MachineFunction &MF = *State.MF;
  const FlowGraph &Flow = *State.Flow;
  for (uint32_t Loop = 1; Loop != Flow.getNumLoops(); ++Loop)
    for (VirtReg Param : MF.params(MF.Blocks[Flow.getLoop(Loop).Header]))
      Members[index(Param)].Origin = Flow.getLoop(Loop).Header;

  Affinities.clear();
  Tie *NextTie = State.Ties.begin();
  auto SettleTiesBefore = [&](uint32_t Slot) {
    for (; NextTie != State.Ties.end() && NextTie->Slot < Slot; ++NextTie)
      settleTie(*NextTie);
  };
  for (const EdgeCopy &Copy : State.EdgeCopies) {
    SettleTiesBefore(State.BlockStarts[Copy.Block + 1]);
    uint32_t &Origin = Members[Copy.Param].Origin;
    Origin = std::max(Origin, Members[Copy.Arg].Origin);
    Affinities.push_back({Copy.Param, Copy.Arg, Copy.Frequency});
    Affinities.pop_back_n(anyHolds(
        Copy.Use == None, State.Values[Copy.Param].FirstSegment == None));
  }
  SettleTiesBefore(None);
}

/// The most frequent come first, and otherwise the earliest.
void Coalescer::sortAffinities() {
  uint64_t *Keys = Runs.restart(Affinities.size());
  size_t NumRuns = 0;
  float Previous = -1;
  for (uint32_t At = 0; At != Affinities.size(); ++At) {
    // Positive floats are ordered as their bits are.
    float Frequency = Affinities[At].Frequency;
    Keys[NumRuns] = uint64_t{~std::bit_cast<uint32_t>(Frequency)} << 32 | At;
    NumRuns += std::exchange(Previous, Frequency) != Frequency;
  }
  Runs.truncate(NumRuns);
  std::ranges::sort(Runs);
}

[[gnu::always_inline]] inline uint32_t Coalescer::findLeader(uint32_t Id) {
  // Most paths have one step at most, and this one needs no branch.
  Id = Members[Id].Leader;
  while (Members[Id].Leader != Id)
    Id = Members[Id].Leader = Members[Members[Id].Leader].Leader;
  return Id;
}

/// Compares two lists of segments. Running out of budget counts as yes.
bool Coalescer::interfere(uint32_t A, uint32_t B) {
  int64_t Steps = std::max(Budget, StepsAlwaysAllowed);
  for (; A != None && B != None; --Budget) {
    const Segment &X = State.Segments[A], &Y = State.Segments[B];
    if (--Steps < 0)
      return true;
    if (X.End <= Y.Start)
      A = X.Next;
    else if (Y.End <= X.Start)
      B = Y.Next;
    else
      return true;
  }
  return false;
}

void Coalescer::join(uint32_t To, uint32_t From) {
  Segment *Segments = State.Segments.data();
  std::vector<RegClassId> &Classes = State.MF->VirtRegClasses;
  uint32_t EarlyId = findLeader(To), LateId = findLeader(From);
  if (EarlyId == LateId ||
      State.getClass(Classes[To]).Units != State.getClass(Classes[From]).Units)
    return;
  uint32_t Both = EarlyId ^ LateId;
  EarlyId = pick(Segments[State.Values[LateId].FirstSegment].End <=
                     Segments[State.Values[EarlyId].FirstSegment].Start,
                 LateId, EarlyId);
  LateId = Both ^ EarlyId;
  Value &Early = State.Values[EarlyId], &Late = State.Values[LateId];
  if (Early.IsApproximate || Late.IsApproximate)
    return;

  uint32_t Pending = Late.FirstSegment, Cursor = Early.FirstSegment;
  for (uint32_t Shortcut : {Members[EarlyId].Finger, Early.LastSegment})
    Cursor = pick(Segments[Shortcut].End <= Segments[Pending].Start, Shortcut,
                  Cursor);
  if (interfere(Cursor, Pending))
    return;

  // `Pending` is always the rest of the list that the cursor is not in.
  while (Pending != None) {
    uint32_t &Next = Segments[Cursor].Next;
    if (Next == None || Segments[Pending].End <= Segments[Next].Start)
      std::swap(Next, Pending);
    Members[EarlyId].Finger = std::exchange(Cursor, Next);
  }
  if (Segments[Early.LastSegment].Next != None)
    Early.LastSegment = Late.LastSegment;
  Early.NumReferences += Late.NumReferences;
  Members[LateId].Leader = EarlyId;
  Joined.push_back(LateId);
}

/// Webs are numbered in the order in which their lives start.
void Coalescer::makeWebs() {
  const std::vector<RegClassId> &Classes = State.MF->VirtRegClasses;
  uint32_t *Found = Leaders.restart(State.Defined.size()), NumWebs = 0;
  for (uint32_t Id : State.Defined) {
    Found[NumWebs] = Id;
    NumWebs += allHold(Members[Id].Leader == Id,
                       State.Values[Id].FirstSegment != None);
  }

  Web *Webs = State.Webs.restart(NumWebs);
  uint32_t NumUses = 0;
  for (uint32_t No = 0; No != NumWebs; ++No) {
    Value &V = State.Values[Found[No]];
    V.Web = No;
    Webs[No] = {.FirstSegment = V.FirstSegment,
                .FirstUse = NumUses,
                .Home = V.Constant == None ? Location()
                                           : Location::constant(V.Constant),
                .Class = Classes[Found[No]],
                .IsApproximate = V.IsApproximate};
    NumUses += V.NumReferences;
  }
  State.Uses.restart(NumUses);

  // A value's leader was joined later, if at all.
  for (uint32_t Id : llvm::reverse(Joined)) {
    Web &W = Webs[State.Values[Id].Web = State.Values[Members[Id].Leader].Web];
    W.HasSeveralValues = true;
    if (State.getClass(Classes[Id]).Size > State.getClass(W.Class).Size)
      W.Class = Classes[Id];
  }
}

/// Whether the value's slot could stand for the instruction's MemoryOperand.
[[gnu::always_inline]] inline bool
Coalescer::canFold(const MachineInstr &MI, uint32_t ValueId, bool IsDef) const {
  const MachineFunction &MF = *State.MF;
  const InstrDesc &Desc = MF.getDesc(MI);
  unsigned Size = State.getClass(MF.VirtRegClasses[ValueId]).Size;
  unsigned NumUses = 0;
  forEachUsedValue(MF.operands(MI).data(), MI.NumOperands, None,
                   [&](uint32_t Id) { NumUses += Id == ValueId; });
  return allHold(!Desc.isReturn(), State.Values[ValueId].Constant == None,
                 NumUses + IsDef == 1, Desc.MemorySize <= Size,
                 anyHolds(!IsDef, Desc.MemorySize == Size));
}

[[gnu::always_inline]] static inline void markFoldable(Use &What, bool Folds) {
  constexpr std::array Factors{1.0F, FoldedCost};
  What.Cost *= Factors[Folds];
  What.Role = static_cast<Use::Kind>(pick(Folds, Use::Foldable, What.Role));
}

void Coalescer::findFolds() {
  for (auto [Instr, At] : State.Folds) {
    Reference &Each = State.References[At];
    markFoldable(Each.What, allHold(Each.What.Role != Use::Moot,
                                    canFold(State.MF->Instrs[Instr], Each.Value,
                                            Each.What.IsDef)));
  }
}

/// Finds what the joins have changed for the operands of the tie.
void Coalescer::reviewTie(const Tie &T) {
  const MachineInstr &MI = State.MF->Instrs[T.Instr];
  Use &Def = State.References[State.Values[T.Def].Def].What;
  bool IsJoined = State.Values[T.Def].Web == State.Values[T.Source].Web;
  // Within one web it does nothing, wherever that web is.
  if (MI.Opcode == TargetOpcode::KEEP) [[unlikely]] {
    Def.Role = Use::Moot;
    if (IsJoined)
      State.References[T.Use].What.Role = Use::Moot;
    return;
  }
  // The memory form updates the slot in place.
  if (allHold(IsJoined, mayFold(State.MF->getDesc(MI), T.UseNo)))
    markFoldable(Def, canFold(MI, T.Def, /*IsDef=*/true));
}

/// Keeps only those that need a move, and charges their parameters for them.
void Coalescer::reviewEdgeCopies() {
  EdgeCopy *Kept = State.EdgeCopies.begin();
  for (EdgeCopy Copy : State.EdgeCopies) {
    const Value &Param = State.Values[Copy.Param];
    if (Copy.Use != None && Param.Web == State.Values[Copy.Arg].Web) {
      State.References[Copy.Use].What.Role = Use::Moot;
      continue;
    }
    State.References[Param.Def].What.Cost += State.getCost(Copy.Frequency);
    *Kept++ = Copy;
  }
  State.EdgeCopies.truncate(Kept - State.EdgeCopies.begin());
}

void Coalescer::collectUses() {
  const Value *Values = State.Values.data();
  Web *Webs = State.Webs.data();
  Use *Uses = State.Uses.data();
  for (const Reference &Each : State.References) {
    if (Values[Each.Value].Web == None) [[unlikely]]
      continue;
    Web &W = Webs[Values[Each.Value].Web];
    Uses[W.FirstUse + W.NumUses] = Each.What;
    W.NumUses += Each.What.Role != Use::Moot;
  }
}

} // namespace dagsel::regalloc
