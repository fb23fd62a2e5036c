// Values that a tie or an edge would copy are joined if their lives do not
// overlap, the most frequent copies first. Lives are sorted lists. A join costs
// the length of the span that they share, and the joins have a budget.

#include "Machine/RegAlloc/Coalescer.h"

#include <numeric>
#include <utility>

namespace dagsel::regalloc {

static constexpr int64_t StepsPerSlot = 32, StepsAlwaysAllowed = 32;
/// A folded access saves an instruction, though not the trip to memory.
static constexpr float FoldedCost = 0.6F;
/// A copy that becomes part of the instruction after it only adds to its size.
static constexpr float ConvertedCost = 0.25F;

void Coalescer::run() {
  MachineFunction &MF = *State.MF;
  Leaders.resize(State.Values.size());
  std::iota(Leaders.begin(), Leaders.end(), 0);
  Fingers.assign(State.Values.size(), None);
  findAffinities();

  std::ranges::sort(Groups, [](const Group &A, const Group &B) {
    return A.Frequency != B.Frequency ? A.Frequency > B.Frequency
                                      : A.First < B.First;
  });
  Budget = StepsPerSlot * State.getNumSlots();
  for (const Group &G : Groups)
    for (uint32_t I = G.First; I != G.End; ++I)
      join(Affinities[I].To, Affinities[I].From);

  State.Webs.clear();
  reserveAmply(State.Webs, State.Values.size());
  NumUses = 0;
  for (uint32_t B = 0; B != MF.Blocks.size(); ++B) {
    collectParamUses(B);
    uint32_t Slot = State.BlockStarts[B];
    float Cost = State.getBlockCost(B);
    for (const MachineInstr &MI : MF.instrs(MF.Blocks[B]))
      collectUses(MI, Slot += 2, Cost);
    collectArgUses(B);
  }
}

/// The value's segment, if the instruction at `Slot` is its last reader.
Segment *Coalescer::findDeath(uint32_t ValueId, uint32_t Slot) {
  const Value &V = State.Values[ValueId];
  if (V.Constant != None)
    return nullptr;
  Segment *Found = std::partition_point(
      &State.Segments[V.FirstSegment], &State.Segments[V.LastSegment],
      [&](const Segment &S) { return S.End < Slot; });
  return Found->End == Slot + 1 ? Found : nullptr;
}

bool Coalescer::shouldCommute(const Tie &T, uint32_t First, uint32_t Second) {
  if (State.Values[First].Constant != None || !findDeath(Second, T.Slot))
    return false;
  // Of two values that die, keep the one that goes round the innermost loop.
  return !findDeath(First, T.Slot) || Origins[Second] > Origins[First];
}

/// Chooses the tied operand, and makes a move in the gap its reader.
void Coalescer::settleTie(const Tie &T) {
  MachineFunction &MF = *State.MF;
  const MachineInstr &MI = MF.Instrs[T.Instr];
  const InstrDesc &Desc = MF.getDesc(MI);
  llvm::MutableArrayRef<MachineOperand> Ops = MF.operands(MI);
  if (Desc.isCommutable() && T.UseNo == Desc.NumDefs) {
    MachineOperand Other = Ops[T.UseNo + 1];
    if (Other.isVirtual() && !Other.FixedReg &&
        shouldCommute(T, Ops[T.UseNo].Value, Other.Value)) {
      State.TII->commute(MF, MI);
      State.Commuted.push_back(MI);
    }
  }

  uint32_t Def = Ops[T.DefNo].Value, Source = Ops[T.UseNo].Value;
  Segment *Death = findDeath(Source, T.Slot);
  if (!Death)
    return;
  // In `add d, a, a` the copy in d serves for both operands.
  for (unsigned No = Desc.NumDefs; No < Ops.size(); ++No) {
    MachineOperand &Op = Ops[No];
    if (!Op.isVirtual() || Op.Value != Source || Op.FixedReg ||
        getTiedDef(MF, MI, Desc, No) >= 0)
      continue;
    if (isEarlyClobber(MF, MI, Desc, T.DefNo) ||
        MF.VirtRegClasses[Def] != MF.VirtRegClasses[Source])
      return;
    Op.Value = Def;
    ++State.Values[Def].NumOperands;
  }
  if (State.Values[Source].LocalEnd == Death->End)
    State.Values[Source].LocalEnd = T.Slot;
  Death->End = T.Slot;
  Origins[Def] = Origins[Source];
  (Desc.isConvertibleToThreeAddress() ? WeakTies : Affinities)
      .push_back({Def, Source});
}

void Coalescer::closeGroup(float Frequency) {
  uint32_t First = Groups.empty() ? 0 : Groups.back().End;
  uint32_t End = Affinities.size();
  if (First != End)
    Groups.push_back({Frequency, First, End});
}

void Coalescer::findAffinities() {
  const MachineFunction &MF = *State.MF;
  const FlowGraph &Flow = *State.Flow;
  Affinities.clear();
  Groups.clear();
  Origins.assign(State.Values.size(), 0);
  auto NextTie = State.Ties.begin();
  for (uint32_t B = 0; B != MF.Blocks.size(); ++B) {
    const MachineBlock &Block = MF.Blocks[B];
    if (Flow.getLoop(Flow.getLoopOf(B)).Header == B)
      for (VirtReg Param : MF.params(Block))
        Origins[index(Param)] = B;
    for (; NextTie != State.Ties.end() &&
           NextTie->Slot < State.BlockStarts[B + 1];
         ++NextTie)
      settleTie(*NextTie);
    closeGroup(Flow.getFrequency(B));

    for (uint32_t I = 0; I != Block.NumEdges; ++I) {
      const MachineEdge &Edge = MF.edges(Block)[I];
      const VirtReg *Param = MF.params(MF.Blocks[Edge.Target]).data();
      for (VirtReg Arg : MF.args(Edge)) {
        uint32_t To = index(*Param++), From = index(Arg);
        if (State.Values[From].Constant != None ||
            State.Values[To].FirstSegment == None)
          continue;
        Affinities.push_back({To, From});
        Origins[To] = std::max(Origins[To], Origins[From]);
      }
      closeGroup(Flow.getFrequency(B) *
                 Flow.getProbability(Block.FirstEdge + I));
    }
    if (!WeakTies.empty()) {
      Affinities.insert(Affinities.end(), WeakTies.begin(), WeakTies.end());
      WeakTies.clear();
      closeGroup(Flow.getFrequency(B) * ConvertedCost);
    }
  }
}

uint32_t Coalescer::findLeader(uint32_t Id) {
  while (Leaders[Id] != Id)
    Id = Leaders[Id] = Leaders[Leaders[Id]];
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
  std::vector<Segment> &Segments = State.Segments;
  std::vector<RegClassId> &Classes = State.MF->VirtRegClasses;
  uint32_t EarlyId = findLeader(To), LateId = findLeader(From);
  if (EarlyId == LateId ||
      State.getClass(Classes[To]).Units != State.getClass(Classes[From]).Units)
    return;
  if (Segments[State.Values[LateId].FirstSegment].End <=
      Segments[State.Values[EarlyId].FirstSegment].Start)
    std::swap(EarlyId, LateId);
  Value &Early = State.Values[EarlyId], &Late = State.Values[LateId];
  if (Early.IsApproximate || Late.IsApproximate)
    return;

  uint32_t Pending = Late.FirstSegment, Cursor = Early.FirstSegment;
  for (uint32_t Shortcut : {Fingers[EarlyId], Early.LastSegment})
    if (Shortcut != None && Segments[Shortcut].End <= Segments[Pending].Start)
      Cursor = Shortcut;
  if (interfere(Cursor, Pending))
    return;

  // `Pending` is always the rest of the list that the cursor is not in.
  while (Pending != None) {
    uint32_t &Next = Segments[Cursor].Next;
    if (Next == None || Segments[Pending].End <= Segments[Next].Start)
      std::swap(Next, Pending);
    Fingers[EarlyId] = std::exchange(Cursor, Next);
  }
  if (Segments[Early.LastSegment].Next != None)
    Early.LastSegment = Late.LastSegment;
  Early.NumOperands += Late.NumOperands;
  Leaders[LateId] = EarlyId;
}

/// Webs are numbered in the order of their first use.
Web &Coalescer::getWeb(uint32_t ValueId) {
  Value &V = State.Values[ValueId];
  if (V.Web != None)
    return State.Webs[V.Web];
  Value &Leader = State.Values[findLeader(ValueId)];
  if (Leader.Web == None) {
    Leader.Web = State.Webs.size();
    Web &New = State.Webs.emplace_back();
    New.FirstSegment = Leader.FirstSegment;
    New.FirstUse = NumUses;
    New.Class = State.MF->VirtRegClasses[findLeader(ValueId)];
    New.IsApproximate = Leader.IsApproximate;
    if (V.Constant != None)
      New.Home = Location::constant(V.Constant);
    NumUses += Leader.NumOperands;
    State.makeRoomForUses(NumUses);
  }
  Web &W = State.Webs[V.Web = Leader.Web];
  if (&V != &Leader) {
    W.HasSeveralValues = true;
    RegClassId Class = State.MF->VirtRegClasses[ValueId];
    if (State.getClass(Class).Size > State.getClass(W.Class).Size)
      W.Class = Class;
  }
  return W;
}

void Coalescer::addUse(uint32_t ValueId, Use New) {
  Web &W = getWeb(ValueId);
  State.Uses[W.FirstUse + W.NumUses++] = New;
}

/// Whether the spill slot could stand for an operand. For a tied use, that
/// means updating the slot in place.
bool Coalescer::canFold(const MachineInstr &MI, unsigned OperandNo) {
  const MachineFunction &MF = *State.MF;
  const InstrDesc &Desc = MF.getDesc(MI);
  if (!Desc.MemoryForm || Desc.MemoryOperand != OperandNo || Desc.isReturn())
    return false;
  llvm::ArrayRef<MachineOperand> Ops = MF.operands(MI);
  int DefNo = getTiedDef(MF, MI, Desc, OperandNo);
  MachineOperand Op = Ops[DefNo < 0 ? OperandNo : DefNo];
  if (State.Values[Op.Value].Constant != None ||
      (DefNo >= 0 && findLeader(Op.Value) != findLeader(Ops[OperandNo].Value)))
    return false;
  unsigned Size = State.getClass(MF.VirtRegClasses[Op.Value]).Size;
  if (Op.IsDef ? Desc.MemorySize != Size : Desc.MemorySize > Size)
    return false;
  return std::ranges::count_if(Ops, [&](MachineOperand Other) {
           return Other.isVirtual() && Other.Value == Op.Value;
         }) == 1;
}

void Coalescer::collectUses(const MachineInstr &MI, uint32_t Slot, float Cost) {
  const MachineFunction &MF = *State.MF;
  const InstrDesc &Desc = MF.getDesc(MI);
  llvm::ArrayRef<MachineOperand> Ops = MF.operands(MI);
  // Within one web it does nothing, wherever that web is.
  if (MI.Opcode == TargetOpcode::KEEP) [[unlikely]] {
    if (State.Values[Ops[1].Value].Constant == None)
      getWeb(Ops[1].Value);
    if (State.Values[Ops[1].Value].Constant == None &&
        findLeader(Ops[0].Value) != findLeader(Ops[1].Value))
      addUse(Ops[1].Value, {Slot, Cost, 0, Use::InGap, false, 0, 0});
    getWeb(Ops[0].Value);
    return;
  }
  auto AddOperand = [&](unsigned No, unsigned FoldedNo, uint32_t From,
                        uint8_t Length) {
    bool Folds = FoldedNo == Desc.MemoryOperand && canFold(MI, FoldedNo);
    addUse(Ops[No].Value, {From, Folds ? Cost * FoldedCost : Cost, Length,
                           Folds ? Use::Foldable : Use::Required, Ops[No].IsDef,
                           getOperandClass(MF, MI, Desc, No), 0});
  };

  // The uses come first, to keep each web's list in the order of the slots.
  unsigned DefsEnd = 0;
  bool IsTiedInMemoryForm = false;
  for (unsigned No = 0; No != Ops.size(); ++No) {
    MachineOperand Op = Ops[No];
    if (!Op.isVirtual())
      continue;
    if (Op.IsDef) {
      DefsEnd = No + 1;
      continue;
    }
    bool IsTied = getTiedDef(MF, MI, Desc, No) >= 0;
    IsTiedInMemoryForm |= IsTied && No == Desc.MemoryOperand;
    if (!IsTied && !Op.FixedReg) {
      if (State.Values[Op.Value].ReadyGap != Slot + 2)
        AddOperand(No, No, Slot, 1);
    } else if (State.Values[Op.Value].Constant == None) {
      addUse(Op.Value, {Slot, Cost, 0, Use::InGap, false, 0, Op.FixedReg});
    }
  }
  for (unsigned No = 0; No != DefsEnd; ++No) {
    MachineOperand Op = Ops[No];
    if (!Op.isVirtual() || !Op.IsDef)
      continue;
    uint32_t Start = State.Values[Op.Value].Start;
    if (Op.FixedReg) {
      addUse(Op.Value, {Start, Cost, 0, Use::InGap, true, 0, Op.FixedReg});
      continue;
    }
    bool UpdatesInPlace =
        IsTiedInMemoryForm &&
        getTiedDef(MF, MI, Desc, Desc.MemoryOperand) == static_cast<int>(No);
    AddOperand(No, UpdatesInPlace ? Desc.MemoryOperand : No, Start,
               Slot + 2 - Start);
  }
}

void Coalescer::collectParamUses(uint32_t Block) {
  const MachineFunction &MF = *State.MF;
  const FlowGraph &Flow = *State.Flow;
  llvm::ArrayRef<VirtReg> Params = MF.params(MF.Blocks[Block]);
  for (size_t I = 0; I != Params.size(); ++I) {
    uint32_t Param = index(Params[I]);
    if (State.Values[Param].FirstSegment == None)
      continue;
    float Cost = 0;
    for (auto [Pred, Edge] : Flow.predecessors(Block))
      if (findLeader(index(MF.args(MF.Edges[Edge])[I])) != findLeader(Param))
        Cost +=
            State.getCost(Flow.getFrequency(Pred) * Flow.getProbability(Edge));
    addUse(Param, {State.BlockStarts[Block], Cost, 0, Use::OnEdge, true, 0, 0});
  }
}

void Coalescer::collectArgUses(uint32_t Id) {
  const MachineFunction &MF = *State.MF;
  const MachineBlock &Block = MF.Blocks[Id];
  for (uint32_t E = Block.FirstEdge; E != Block.FirstEdge + Block.NumEdges;
       ++E) {
    const MachineEdge &Edge = MF.Edges[E];
    const VirtReg *Param = MF.params(MF.Blocks[Edge.Target]).data();
    for (VirtReg Arg : MF.args(Edge)) {
      uint32_t To = index(*Param++), From = index(Arg);
      if (State.Values[From].Constant != None ||
          findLeader(To) == findLeader(From))
        continue;
      float Cost = State.getCost(State.Flow->getFrequency(Id) *
                                 State.Flow->getProbability(E));
      addUse(From, {State.BlockStarts[Id + 1] - 1, Cost, 0, Use::OnEdge, false,
                    0, 0});
    }
  }
}

} // namespace dagsel::regalloc
