// Minimizes the time to allocate: a survey of the uses, then one pass in the
// order of the code, with no liveness and nothing undone. Within that, it saves
// loads by keeping copies in registers for as long as it is sure of them.
//
// A strand is code that is entered only at its top and makes no call. A value
// that outlives its strand gets a home, a callee-saved register if one is free
// and a slot otherwise, and is put there as soon as it is made. The other
// registers are scratch, and hold nothing where paths join. So edges need moves
// only for their arguments.
//
// A parameter shares the home of one of its arguments where it can, and so does
// a result with an operand that dies.

#include "Machine/RegAlloc/OnePassAllocator.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <utility>

namespace dagsel::regalloc {

/// More moves than this cost the other path more than a jump costs their own.
static constexpr size_t MaxEarlyMoves = 3;
/// Of a parameter's arguments, this many are asked for their homes.
static constexpr size_t MaxDonors = 6;

[[gnu::always_inline]] inline void
OnePassAllocator::moveIn(uint32_t Id, Homes::StayId Stay) {
  Value &V = Values[Id];
  V.Stay = Stay;
  V.Home = Stays.getHome(Stay);
  V.HomeReg = pick(V.Home.isReg(), V.Home.getReg(), 0);
  V.Reg |= V.HomeReg;
  V.LeavesHome = Stays.endsAtLastUse(Stay);
}

void OnePassAllocator::giveHome(uint32_t Id, uint32_t Start, uint32_t Block) {
  moveIn(Id, Stays.book(getClassOf(Id), Start, Values[Id].LastUse,
                        State.Flow->getLoopOf(Block) != 0));
}

/// The donor must not have been released.
[[gnu::always_inline]] inline bool
OnePassAllocator::inheritHome(uint32_t Id, uint32_t Start, uint32_t Donor) {
  if (anyHolds(Values[Donor].Stay == 0, getClassOf(Id) != getClassOf(Donor)))
    return false;
  Homes::StayId Stay =
      Stays.bookAfter(Values[Donor].Stay, Start, Values[Id].LastUse);
  if (Stay != 0)
    moveIn(Id, Stay);
  return Stay != 0;
}

[[gnu::always_inline]] inline void
OnePassAllocator::releaseIfDead(uint32_t Id) {
  Value &V = Values[Id];
  bool IsDead = V.LastUse <= Position;
  Occupied &= ~State.getUnits(pick(IsDead, V.Reg, 0));
  V.Reg = pick(IsDead, V.HomeReg, V.Reg);
  if (allHold(IsDead, V.LeavesHome)) {
    V.LeavesHome = false;
    Stays.release(V.Stay);
  }
}

[[gnu::always_inline]] inline void
OnePassAllocator::move(Location To, uint32_t Id, Move::Reason Why) {
  Pending.emitAlone({To, locate(Id), getClassOf(Id), Why, Id});
}

[[gnu::always_inline]] inline void OnePassAllocator::hold(uint32_t Id,
                                                          PhysReg Reg) {
  Values[Id].Reg = Reg;
  Occupied |= State.getUnits(Reg);
  for (RegUnitMask Left = State.getUnits(Reg); Left; Left &= Left - 1)
    Holders[findFirstUnit(Left)] = Id;
}

[[gnu::always_inline]] inline void OnePassAllocator::drop(uint32_t Id) {
  Value &V = Values[Id];
  Occupied &= ~State.getUnits(std::exchange(V.Reg, V.HomeReg));
}

/// Gives a home to the values in `Units` that have none and are used later.
void OnePassAllocator::save(RegUnitMask Units, uint32_t IfUsedAfter) {
  for (Units &= Occupied; Units; Units &= Units - 1) {
    uint32_t Id = Holders[findFirstUnit(Units)];
    Value &V = Values[Id];
    if (allHold(V.Home == Location(), V.LastUse > IfUsedAfter)) {
      moveIn(Id, Stays.bookSlot(getClassOf(Id), Position, V.LastUse));
      move(V.Home, Id, Move::Evicted);
    }
  }
}

[[gnu::always_inline]] inline void OnePassAllocator::forget(RegUnitMask Units) {
  for (RegUnitMask Left = Units & Occupied; Left; Left &= Left - 1)
    drop(Holders[findFirstUnit(Left)]);
}

/// Takes the register of a value that has a home, or else of the one that lives
/// longest.
PhysReg OnePassAllocator::evict(RegClassId Class, RegUnitMask Blocked) {
  PhysReg Best = 0;
  uint64_t BestScore = 0;
  for (PhysReg Reg : State.getOrder(Class)) {
    if (State.getUnits(Reg) & Blocked)
      continue;
    const Value &V =
        Values[Holders[findFirstUnit(State.getUnits(Reg) & Occupied)]];
    uint64_t Score = uint64_t{V.Home != Location()} << 32 | V.LastUse;
    Best = pick(Score >= BestScore, Reg, Best);
    BestScore = std::max(BestScore, Score);
  }
  HasFailed |= Best == 0;
  save(State.getUnits(Best), Position - 1);
  forget(State.getUnits(Best));
  return Best;
}

[[gnu::always_inline]] inline bool
OnePassAllocator::accepts(RegClassId Class, PhysReg Reg,
                          RegUnitMask Blocked) const {
  RegUnitMask Allowed = State.getClass(Class).Units & ~Blocked;
  return allHold(Reg, !(State.getUnits(Reg) & ~Allowed));
}

[[gnu::always_inline]] inline PhysReg
OnePassAllocator::takeScratch(RegClassId Class, RegUnitMask Blocked,
                              PhysReg Hint) {
  Blocked |= NotScratch;
  PhysReg Free = State.findRegister(Class, Blocked | Occupied);
  if (Free == 0)
    return evict(Class, Blocked);
  return pick(accepts(Class, Hint, Blocked | Occupied), Hint, Free);
}

Location OnePassAllocator::placeUse(const MachineInstr &MI, unsigned No,
                                    RegClassId Class) {
  const MachineFunction &MF = *State.MF;
  const InstrDesc &Desc = MF.getDesc(MI);
  llvm::ArrayRef<MachineOperand> Ops = MF.operands(MI);
  uint32_t Id = Ops[No].Value;
  const Value &V = Values[Id];
  // In `test a, a` the slot would be read in vain.
  if (allHold(!V.Reg, V.Home.isSlot(), mayFold(Desc, No)) &&
      Desc.MemorySize <= MF.Frame[V.Home.getIndex()].Size &&
      (No + 1 == Ops.size() || Ops[No + 1] != Ops[No]))
    return V.Home;
  // The epilogue comes before a tail call, and restores the saved registers.
  RegUnitMask Blocked = Claimed.FixedUses;
  if (Desc.isReturn())
    Blocked |= NotScratch | MF.CalleeSavedUnits;
  if (!accepts(Class, V.Reg, Blocked)) {
    PhysReg Reg = takeScratch(Class, Blocked | Claimed.Uses, 0);
    move(Location::reg(Reg), Id, Move::PlainUse);
    drop(Id);
    hold(Id, Reg);
  }
  Claimed.Uses |= State.getUnits(V.Reg);
  return Location::reg(V.Reg);
}

/// `Source` is the value that is tied to the def, or None.
[[gnu::always_inline]] inline PhysReg
OnePassAllocator::placeDef(uint32_t Id, OperandDesc Rule, uint32_t Source) {
  const Value &V = Values[Id];
  RegUnitMask Blocked = Claimed.Clobbered | Claimed.Defs;
  if (Rule.isEarlyClobber())
    Blocked |= Claimed.Uses;
  if (Rule.isEarlyClobber() || Source != None)
    Blocked |= Claimed.FixedUses;

  PhysReg Reg = 0;
  if (accepts(Rule.RegClass, V.HomeReg, Blocked))
    Reg = V.HomeReg;
  else if (Source == None)
    Reg = takeScratch(Rule.RegClass, Blocked, V.Hint);
  else if (allHold(Values[Source].LastUse == Position,
                   accepts(Rule.RegClass, Values[Source].Reg,
                           Blocked | NotScratch)))
    Reg = Values[Source].Reg;
  else
    Reg = takeScratch(Rule.RegClass, Blocked | Claimed.Uses, V.Hint);
  if (Source != None)
    move(Location::reg(Reg), Source, Move::TiedUse);
  Claimed.Defs |= State.getUnits(Reg);
  return Reg;
}

[[gnu::always_inline]] inline void OnePassAllocator::keepResult(uint32_t Id,
                                                                PhysReg Reg) {
  const Value &V = Values[Id];
  if (V.LastUse == 0 || V.HomeReg == Reg)
    return;
  hold(Id, Reg);
  if (V.Stay != 0)
    move(V.Home, Id, Move::ToHome);
}

/// `Donor` is an operand, or None.
[[gnu::noinline]] void OnePassAllocator::givePlainHome(uint32_t Def,
                                                       uint32_t Donor) {
  if (Donor == None || Values[Donor].LastUse != Position ||
      !inheritHome(Def, Position + 1, Donor))
    giveHome(Def, Position, CurrentBlock);
}

[[gnu::noinline]] PhysReg OnePassAllocator::placeTiedDef(const MachineInstr &MI,
                                                         unsigned TiedNo) {
  MachineFunction &MF = *State.MF;
  uint32_t Def = MF.operands(MI)[0].Value,
           Source = MF.operands(MI)[TiedNo].Value;
  if (needsHome(Def))
    givePlainHome(Def, Source);
  PhysReg Reg = placeDef(Def, MF.getDesc(MI).OperandList[0], Source);
  setLocation(MF.operands(MI)[TiedNo], Location::reg(Reg));
  releaseIfDead(Source);
  return Reg;
}

/// Does what allocateInstr does, with a mask in the place of its lists. Any
/// move that is emitted may reallocate the operands.
[[gnu::always_inline]] inline void
OnePassAllocator::allocatePlain(const MachineInstr &MI, unsigned Uses) {
  MachineFunction &MF = *State.MF;
  const OperandDesc *Rules = MF.getDesc(MI).OperandList;
  Claimed = {};
  // The values that leave their homes here.
  std::array<uint32_t, MaxPlainOperands + 1> Leaving;
  unsigned NumLeaving = 0, TiedNo = 0;
  RegUnitMask Freed = 0;
  for (; Uses; Uses &= Uses - 1) {
    unsigned No = std::countr_zero(Uses);
    if (Rules[No].isTied()) {
      TiedNo = No;
      continue;
    }
    uint32_t Id = MF.operands(MI)[No].Value;
    const Value &V = Values[Id];
    Location Place = Location::reg(V.Reg);
    if (!accepts(Rules[No].RegClass, V.Reg))
      Place = placeUse(MI, No, Rules[No].RegClass);
    RegUnitMask Units = State.getUnits(V.Reg);
    bool Dies = V.LastUse == Position;
    Claimed.Uses |= Units;
    Freed |= State.getUnits(pick(Dies, V.Reg, 0));
    Leaving[NumLeaving] = Id;
    NumLeaving += allHold(Dies, V.LeavesHome);
    setLocation(MF.operands(MI)[No], Place);
  }
  Occupied &= ~Freed;

  // The uses are no longer virtual.
  MachineOperand Def = MF.operands(MI)[0];
  PhysReg Reg = 0;
  if (TiedNo != 0) {
    Reg = placeTiedDef(MI, TiedNo);
  } else if (Def.isVirtual()) {
    if (needsHome(Def.Value))
      givePlainHome(Def.Value, NumLeaving ? Leaving[0] : None);
    Reg =
        placeDef(Def.Value, {Rules[0].Role, 0, Rules[0].RegClass, 0, -1}, None);
  }
  for (unsigned I = 0; I != NumLeaving; ++I)
    releaseIfDead(Leaving[I]);
  MF.Instrs.push_back(MI);
  if (Def.isVirtual()) {
    setLocation(MF.operands(MI)[0], Location::reg(Reg));
    keepResult(Def.Value, Reg);
  }
}

/// Lists the virtual operands, and claims the registers that are fixed.
void OnePassAllocator::listOperands(const MachineInstr &MI) {
  MachineFunction &MF = *State.MF;
  const InstrDesc &Desc = MF.getDesc(MI);
  llvm::MutableArrayRef<MachineOperand> Ops = MF.operands(MI);
  UseList.clear();
  DefList.clear();
  DyingList.clear();
  for (uint16_t No = 0; No != Ops.size(); ++No) {
    MachineOperand &Op = Ops[No];
    if (!Op.isVirtual())
      continue;
    if (Op.IsDef) {
      DefList.push_back({Op.Value, None, Op.FixedReg, No});
      Claimed.Clobbered |= State.getUnits(Op.FixedReg);
      if (getConstraint(MF, MI, Desc, No).isEarlyClobber())
        Claimed.FixedUses |= State.getUnits(Op.FixedReg);
      continue;
    }
    if (!Op.FixedReg)
      if (int DefNo = getConstraint(MF, MI, Desc, No).TiedTo; DefNo >= 0)
        Op.FixedReg = Ops[DefNo].FixedReg;
    UseList.push_back(No);
    Claimed.FixedUses |= State.getUnits(Op.FixedReg);
    DyingList.push_back(Op.Value);
    DyingList.pop_back_n(Values[Op.Value].LastUse != Position);
  }
}

void OnePassAllocator::placeFixedUses(const MachineInstr &MI) {
  MachineFunction &MF = *State.MF;
  RegUnitMask Overwritten = Claimed.FixedUses | Claimed.Clobbered;
  save(Overwritten, Position);
  for (unsigned No : UseList) {
    MachineOperand &Op = MF.operands(MI)[No];
    if (!Op.FixedReg)
      continue;
    Location Place = Location::reg(Op.FixedReg);
    Pending.add({Place, locate(Op.Value), getClassOf(Op.Value), Move::FixedUse,
                 Op.Value});
    setLocation(Op, Place);
  }
  if (!Pending.moves().empty())
    Pending.emit(Occupied | NotScratch | Claimed.FixedUses | Claimed.Uses |
                 Claimed.Defs);
  forget(Overwritten);
}

[[gnu::noinline]] void OnePassAllocator::allocateInstr(MachineInstr MI) {
  MachineFunction &MF = *State.MF;
  const InstrDesc &Desc = MF.getDesc(MI);
  auto OperandAt = [&](unsigned No) -> MachineOperand & {
    return MF.Operands[MI.FirstOperand + No];
  };
  StrandEnd += Desc.isCall();
  Claimed = {.Clobbered = MF.getImplicitDefs(MI)};
  listOperands(MI);
  for (uint16_t No : UseList) {
    if (OperandAt(No).FixedReg)
      continue;
    OperandDesc Rule = getConstraint(MF, MI, Desc, No);
    if (Rule.isTied()) {
      Result &Def = *std::ranges::find(DefList, Rule.TiedTo, &Result::No);
      Def.Tied = OperandAt(No).Value;
      Def.TiedNo = No;
    } else {
      Location Place = placeUse(MI, No, Rule.RegClass);
      setLocation(OperandAt(No), Place);
    }
  }

  auto PlaceDefs = [&](bool OnlyEarly) {
    for (Result &Def : DefList) {
      if (Def.Reg != 0)
        continue;
      OperandDesc Rule = getConstraint(MF, MI, Desc, Def.No);
      if (OnlyEarly && Def.TiedNo == 0 && !Rule.isEarlyClobber())
        continue;
      Def.Reg = placeDef(Def.Id, Rule, Def.Tied);
      if (Def.TiedNo != 0)
        setLocation(OperandAt(Def.TiedNo), Location::reg(Def.Reg));
    }
  };
  for (const Result &Def : DefList)
    if (needsHome(Def.Id))
      giveHome(Def.Id, Position, CurrentBlock);
  // Some defs are written while the uses are still needed.
  PlaceDefs(/*OnlyEarly=*/true);
  if (Claimed.FixedUses | (Claimed.Clobbered & Occupied))
    placeFixedUses(MI);
  // The others may take the registers of the uses that die here.
  for (uint32_t Id : DyingList)
    drop(Id);
  PlaceDefs(/*OnlyEarly=*/false);
  for (uint32_t Id : DyingList)
    releaseIfDead(Id);

  if (MI.Opcode != TargetOpcode::COPY)
    MF.Instrs.push_back(MI);
  for (const Result &Def : DefList) {
    setLocation(OperandAt(Def.No), Location::reg(Def.Reg));
    keepResult(Def.Id, Def.Reg);
  }
  // A target may overwrite the registers that it reserves without saying so.
  if (Occupied & State.ReservedUnits) [[unlikely]] {
    RegUnitMask Unsafe = State.ReservedUnits & ~MF.ReservedByUser;
    save(Unsafe, Position);
    forget(Unsafe);
  }
}

/// Its def is always in a slot: if it can be, that of its use.
[[gnu::cold, gnu::noinline]] void
OnePassAllocator::allocateKeep(MachineInstr MI) {
  MachineFunction &MF = *State.MF;
  uint32_t New = MF.operands(MI)[0].Value, Old = MF.operands(MI)[1].Value;
  if (!Values[Old].Home.isSlot() || !inheritHome(New, Position + 1, Old)) {
    moveIn(New, Stays.bookSlot(getClassOf(New), Position, Values[New].LastUse));
    Pending.add(
        {Values[New].Home, locate(Old), getClassOf(Old), Move::TiedUse, Old});
    Pending.emit(Occupied | NotScratch);
  }
  for (MachineOperand &Op : MF.operands(MI))
    setLocation(Op, Values[New].Home);
  MF.Instrs.push_back(MI);
  releaseIfDead(Old);
  releaseIfDead(New);
}

/// This is done on the first edge to the block, so no argument has died yet.
void OnePassAllocator::giveParamHome(uint32_t Block, uint32_t No) {
  const MachineFunction &MF = *State.MF;
  uint32_t Param = index(MF.params(MF.Blocks[Block])[No]);
  for (FlowGraph::Predecessor From :
       State.Flow->predecessors(Block).take_front(MaxDonors))
    if (inheritHome(Param, Blocks[Block].Start,
                    index(MF.EdgeArgs[MF.Edges[From.Edge].FirstArg + No])))
      return;
  giveHome(Param, Blocks[Block].Start, Block);
}

/// Returns whether the homes that they write hold nothing else by now.
bool OnePassAllocator::addEdgeMoves(const MachineEdge &Edge) {
  const MachineFunction &MF = *State.MF;
  llvm::ArrayRef<VirtReg> Params = MF.params(MF.Blocks[Edge.Target]);
  const VirtReg *Args = MF.args(Edge).data();
  bool AreVacant = true;
  for (uint32_t No = 0; No != Params.size(); ++No) {
    uint32_t Param = index(Params[No]), Arg = index(Args[No]);
    const Value &To = Values[Param];
    if (To.LastUse == 0)
      continue;
    if (To.Stay == 0)
      giveParamHome(Edge.Target, No);
    if (To.Home == Values[Arg].Home)
      continue;
    Pending.add(State.getEdgeMove(To.Home, Param, locate(Arg), Arg));
    AreVacant &= Stays.isVacant(To.Stay, Position);
  }
  return AreVacant;
}

/// Whether the moves of a forward edge can come before the block's branch, and
/// so need no block of their own. The parameters that they set are dead on the
/// other path, unless it leads to the same block.
bool OnePassAllocator::allowsEarlyMoves(const MachineBlock &Old) const {
  const MachineFunction &MF = *State.MF;
  if (Old.NumEdges != 2 || Old.NumInstrs < 2 ||
      MF.Edges[Old.FirstEdge].Target == MF.Edges[Old.FirstEdge + 1].Target)
    return false;
  uint32_t Last = Old.FirstInstr + Old.NumInstrs - 1;
  return UseMasks[Position - 1] == 0 &&
         MF.getDesc(MF.OldInstrs[Last]).NumDefs == 0 &&
         MF.getDesc(MF.OldInstrs[Last]).isConditionalBranch() &&
         !MF.getDesc(MF.OldInstrs[Last - 1]).isTerminator();
}

void OnePassAllocator::allocateEdges(uint32_t Id, const MachineBlock &Old,
                                     std::vector<RegUnitMask> &LiveOuts) {
  MachineFunction &MF = *State.MF;
  uint32_t End = MF.Instrs.size();
  bool HasTerminator = MF.Blocks[Id].NumInstrs != 0 &&
                       MF.getDesc(MF.Instrs.back()).isTerminator();
  DyingList.clear();
  for (uint32_t E = Old.FirstEdge; E != Old.FirstEdge + Old.NumEdges; ++E) {
    for (VirtReg Arg : MF.args(MF.Edges[E])) {
      DyingList.push_back(index(Arg));
      DyingList.pop_back_n(Values[index(Arg)].LastUse != Position);
    }
    bool AreVacant = addEdgeMoves(MF.Edges[E]);
    if (Pending.moves().empty())
      continue;
    uint32_t FirstMove = MF.Instrs.size();
    bool IsEarly = allHold(HasTerminator, AreVacant, FirstMove == End,
                           MF.Edges[E].Target > Id,
                           Pending.moves().size() <= MaxEarlyMoves) &&
                   allowsEarlyMoves(Old);
    Pending.emit(Occupied | NotScratch);
    if (HasTerminator && !IsEarly) {
      Edges.split({Id, E}, FirstMove);
      LiveOuts.push_back(NotScratch);
      continue;
    }
    // The branch goes after the moves.
    if (IsEarly)
      std::rotate(&MF.Instrs[End - 1], &MF.Instrs[End], MF.Instrs.end());
    End = MF.Instrs.size();
    MF.Blocks[Id].NumInstrs = End - MF.Blocks[Id].FirstInstr;
  }
  for (uint32_t Arg : DyingList)
    releaseIfDead(Arg);
}

void OnePassAllocator::allocateBlock(uint32_t Id,
                                     std::vector<RegUnitMask> &LiveOuts) {
  MachineFunction &MF = *State.MF;
  CurrentBlock = Id;
  if (Blocks[Id].StartsStrand) {
    forget(Occupied);
    ++StrandEnd;
  }
  const MachineBlock Old = MF.Blocks[Id];
  uint32_t First = MF.Instrs.size();
  for (const MachineInstr &MI :
       llvm::ArrayRef(MF.OldInstrs.data() + Old.FirstInstr, Old.NumInstrs)) {
    if (unsigned Mask = UseMasks[++Position]; Mask != NotPlain)
      allocatePlain(MI, Mask);
    else if (MI.Opcode == TargetOpcode::KEEP)
      allocateKeep(MI);
    else
      allocateInstr(MI);
  }
  MF.Blocks[Id].FirstInstr = First;
  MF.Blocks[Id].NumInstrs = MF.Instrs.size() - First;
  LiveOuts[Id] = Occupied | NotScratch;
  ++Position;
  if (Blocks[Id].PassesArgs)
    allocateEdges(Id, Old, LiveOuts);
  Stays.leaveBlock(Id);
}

bool OnePassAllocator::run(std::vector<RegUnitMask> &LiveOuts) {
  MachineFunction &MF = *State.MF;
  uint32_t NumBlocks = MF.Blocks.size();
  survey();
  LiveOuts.resize(NumBlocks);
  Pending.reset();
  Edges.reset();
  Occupied = Position = 0;
  StrandEnd = StrandEnds.data();
  HasFailed = false;
  MF.restartInstrs();
  for (uint32_t Id = 0; Id != NumBlocks; ++Id)
    allocateBlock(Id, LiveOuts);
  for (MachineBlock &Block : MF.Blocks)
    Block.NumParams = 0;
  return !HasFailed;
}

} // namespace dagsel::regalloc
