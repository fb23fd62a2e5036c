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
// A home is free again after its value's last use in the order of the code,
// unless a loop that began after the def may come back to that use. Then it is
// released at the loop's last latch.

#include "Machine/RegAlloc/OnePassAllocator.h"

#include "dagsel/Support/Growth.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <utility>

namespace dagsel::regalloc {

/// Homes go to whichever values come first, and those before a loop would take
/// them all. This many are kept for a loop's counter and its pointer.
static constexpr int HomesKeptForLoops = 2;
/// Each enclosing loop may put off a release again, which is quadratic in a
/// deep nest. A home that this many loops have kept is never released.
static constexpr unsigned MaxDeferrals = 8;
/// More moves than this cost the other path more than a jump costs their own.
static constexpr size_t MaxEarlyMoves = 3;

Location OnePassAllocator::takeSlot(uint32_t Id) {
  MachineFunction &MF = *State.MF;
  uint8_t Log2Size =
      llvm::Log2_32_Ceil(State.getClass(MF.VirtRegClasses[Id]).Size);
  if (std::vector<uint32_t> &Free = FreeSlots[Log2Size]; !Free.empty()) {
    uint32_t Object = Free.back();
    Free.pop_back();
    return Location::slot(Object);
  }
  return Location::slot(addSpillSlot(MF, Log2Size));
}

void OnePassAllocator::giveHome(uint32_t Id, bool IsInLoop) {
  RegClassId Class = State.MF->VirtRegClasses[Id];
  RegUnitMask Free = FreeHomes & State.getClass(Class).Units;
  PhysReg Reg = 0;
  // The function itself counts as a loop.
  bool HasLoops = State.Flow->getNumLoops() > 1;
  if (IsInLoop || !HasLoops || countUnits(Free) > HomesKeptForLoops)
    Reg = State.findRegister(Class, ~Free);
  FreeHomes &= ~State.getUnits(Reg);
  State.UntouchedUnits &= ~State.getUnits(Reg);
  Values[Id].Home = Reg ? Location::reg(Reg) : takeSlot(Id);
}

/// For a value that no later code uses, though a loop may still come back.
void OnePassAllocator::releaseHome(uint32_t Id) {
  Value &V = Values[Id];
  if (isKeptByLoop(V)) {
    if (V.NumDeferrals++ == MaxDeferrals)
      return;
    BlockState &Latch = Blocks[Blocks[Headers.back()].LastLatch];
    V.Link = Latch.FirstDeferred;
    Latch.FirstDeferred = Id;
  } else if (V.Home.isReg()) {
    FreeHomes |= State.getUnits(V.Home.getReg());
  } else if (State.sharesSlots()) {
    uint32_t Object = V.Home.getIndex();
    FreeSlots[State.MF->Frame[Object].Log2Align].push_back(Object);
  }
}

[[gnu::always_inline]] inline void
OnePassAllocator::releaseIfDead(uint32_t Id) {
  Value &V = Values[Id];
  if (V.LastUse > Position)
    return;
  drop(Id);
  V.LastUse = None;
  if (V.Home != Location() && !V.Home.isConstant() && !V.HasHeir)
    releaseHome(Id);
}

void OnePassAllocator::move(Location To, uint32_t Id, Move::Reason Why) {
  Pending.emitAlone({To, locate(Id), State.MF->VirtRegClasses[Id], Why, Id});
}

void OnePassAllocator::hold(uint32_t Id, PhysReg Reg) {
  Values[Id].Reg = Reg;
  Occupied |= State.getUnits(Reg);
  for (RegUnitMask Left = State.getUnits(Reg); Left; Left &= Left - 1)
    Holders[findFirstUnit(Left)] = Id;
}

void OnePassAllocator::drop(uint32_t Id) {
  Occupied &= ~State.getUnits(std::exchange(Values[Id].Reg, 0));
}

/// Gives a home to the values in `Units` that have none and are used later.
void OnePassAllocator::save(RegUnitMask Units, uint32_t IfUsedAfter) {
  for (Units &= Occupied; Units; Units &= Units - 1) {
    uint32_t Id = Holders[findFirstUnit(Units)];
    Value &V = Values[Id];
    if (V.Home == Location() && V.LastUse > IfUsedAfter) {
      V.Home = takeSlot(Id);
      move(V.Home, Id, Move::Evicted);
    }
  }
}

void OnePassAllocator::forget(RegUnitMask Units) {
  while (Units & Occupied)
    drop(Holders[findFirstUnit(Units & Occupied)]);
}

/// Evicts a value that has a home, or else the one that lives longest.
PhysReg OnePassAllocator::takeScratch(RegClassId Class, RegUnitMask Blocked,
                                      PhysReg Hint) {
  Blocked |= NotScratch;
  if (Hint && accepts(Class, Location::reg(Hint), Blocked | Occupied))
    return Hint;
  if (PhysReg Free = State.findRegister(Class, Blocked | Occupied))
    return Free;
  PhysReg Best = 0;
  std::pair<bool, uint32_t> BestScore{};
  for (PhysReg Reg : State.getClass(Class).Order) {
    if (State.getUnits(Reg) & Blocked)
      continue;
    const Value &V =
        Values[Holders[findFirstUnit(State.getUnits(Reg) & Occupied)]];
    std::pair Score(V.Home != Location(), V.LastUse);
    if (Score >= BestScore) {
      Best = Reg;
      BestScore = Score;
    }
  }
  HasFailed |= Best == 0;
  save(State.getUnits(Best), Position - 1);
  forget(State.getUnits(Best));
  return Best;
}

bool OnePassAllocator::accepts(RegClassId Class, Location Place,
                               RegUnitMask Blocked) const {
  RegUnitMask Allowed = State.getClass(Class).Units & ~Blocked;
  return Place.isReg() && !(State.getUnits(Place.getReg()) & ~Allowed);
}

Location OnePassAllocator::placeUse(const MachineInstr &MI, unsigned No) {
  const MachineFunction &MF = *State.MF;
  const InstrDesc &Desc = MF.getDesc(MI);
  uint32_t Id = MF.operands(MI)[No].Value;
  RegClassId Class = getOperandClass(MF, MI, Desc, No);
  Location Place = locate(Id);
  if (Place.isSlot() && Desc.MemoryForm && Desc.MemoryOperand == No &&
      !Desc.isReturn() && Desc.MemorySize <= MF.Frame[Place.getIndex()].Size)
    return Place;
  // The epilogue comes before a tail call, and restores the saved registers.
  RegUnitMask Blocked = Claimed.FixedUses;
  if (Desc.isReturn())
    Blocked |= NotScratch | MF.CalleeSavedUnits;
  if (!accepts(Class, Place, Blocked)) {
    PhysReg Reg = takeScratch(Class, Blocked | Claimed.Uses, 0);
    Place = Location::reg(Reg);
    move(Place, Id, Move::PlainUse);
    drop(Id);
    hold(Id, Reg);
  }
  Claimed.Uses |= State.getUnits(Place.getReg());
  return Place;
}

/// `Source` is the value that is tied to the def, or None.
Location OnePassAllocator::placeDef(const MachineInstr &MI, unsigned No,
                                    uint32_t Source) {
  const MachineFunction &MF = *State.MF;
  const InstrDesc &Desc = MF.getDesc(MI);
  const Value &V = Values[MF.operands(MI)[No].Value];
  RegClassId Class = getOperandClass(MF, MI, Desc, No);
  RegUnitMask Blocked = Claimed.Clobbered | Claimed.Defs;
  if (isEarlyClobber(MF, MI, Desc, No))
    Blocked |= Claimed.Uses;
  if (isEarlyClobber(MF, MI, Desc, No) || Source != None)
    Blocked |= Claimed.FixedUses;

  PhysReg Reg = 0;
  if (V.Home != Location() && accepts(Class, V.Home, Blocked))
    Reg = V.Home.getReg();
  else if (Source != None && Values[Source].LastUse == Position &&
           accepts(Class, locate(Source), Blocked | NotScratch))
    Reg = Values[Source].Reg;
  else
    Reg = takeScratch(Class, Blocked | (Source != None ? Claimed.Uses : 0),
                      V.Hint);
  if (Source != None)
    move(Location::reg(Reg), Source, Move::TiedUse);
  Claimed.Defs |= State.getUnits(Reg);
  return Location::reg(Reg);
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
    Pending.add({Place, locate(Op.Value), MF.VirtRegClasses[Op.Value],
                 Move::FixedUse, Op.Value});
    setLocation(Op, Place);
  }
  if (!Pending.moves().empty())
    Pending.emit(Occupied | NotScratch | Claimed.FixedUses | Claimed.Uses |
                 Claimed.Defs);
  forget(Overwritten);
}

/// Lists the virtual operands, and claims the registers that are fixed.
void OnePassAllocator::listOperands(const MachineInstr &MI) {
  MachineFunction &MF = *State.MF;
  const InstrDesc &Desc = MF.getDesc(MI);
  llvm::MutableArrayRef<MachineOperand> Ops = MF.operands(MI);
  UseList.clear();
  DefList.clear();
  if (DyingList.size() < Ops.size())
    DyingList.resize(Ops.size());
  for (uint16_t No = 0; No != Ops.size(); ++No) {
    MachineOperand &Op = Ops[No];
    if (!Op.isVirtual())
      continue;
    if (Op.IsDef) {
      DefList.push_back({Op.Value, None, Location::reg(Op.FixedReg), No});
      Claimed.Clobbered |= State.getUnits(Op.FixedReg);
      if (isEarlyClobber(MF, MI, Desc, No))
        Claimed.FixedUses |= State.getUnits(Op.FixedReg);
      continue;
    }
    if (int DefNo = getTiedDef(MF, MI, Desc, No);
        DefNo >= 0 && Ops[DefNo].FixedReg)
      Op.FixedReg = Ops[DefNo].FixedReg;
    UseList.push_back(No);
    Claimed.FixedUses |= State.getUnits(Op.FixedReg);
  }
}

[[gnu::always_inline]] inline void
OnePassAllocator::keepResult(uint32_t Id, Location Place) {
  const Value &V = Values[Id];
  if (V.LastUse == 0 || V.Home == Place)
    return;
  hold(Id, Place.getReg());
  if (V.NeedsHome)
    move(V.Home, Id, Move::ToHome);
}

/// For most instructions, the survey's mask saves making any list.
struct OnePassAllocator::PlainOperands {
  static constexpr bool IsPlain = true;
  bool HasDef;
  unsigned UseMask;
  Result Def;

  PlainOperands(OnePassAllocator &Owner, MachineInstr MI, unsigned Mask) {
    MachineOperand First = Owner.State.MF->Operands[MI.FirstOperand];
    HasDef = Mask & First.IsDef; // The low bit is that of the first operand.
    UseMask = Mask - HasDef;
    Def.Id = First.Value;
  }
  template <typename Visitor> void forEachUse(Visitor Visit) const {
    for (unsigned Left = UseMask; Left; Left &= Left - 1)
      Visit(std::countr_zero(Left));
  }
  template <typename Visitor> void forEachDef(Visitor Visit) {
    if (HasDef)
      Visit(Def);
  }
  Result &getDef(unsigned /*No*/) { return Def; }
};

struct OnePassAllocator::ListedOperands {
  static constexpr bool IsPlain = false;
  llvm::ArrayRef<uint16_t> Uses;
  llvm::MutableArrayRef<Result> Defs;

  ListedOperands(OnePassAllocator &Owner, MachineInstr MI, unsigned /*Mask*/) {
    Owner.listOperands(MI);
    Uses = Owner.UseList;
    Defs = Owner.DefList;
  }
  template <typename Visitor> void forEachUse(Visitor Visit) const {
    for (unsigned No : Uses)
      Visit(No);
  }
  template <typename Visitor> void forEachDef(Visitor Visit) {
    for (Result &Def : Defs)
      Visit(Def);
  }
  Result &getDef(unsigned No) {
    return *std::ranges::find(Defs, No, &Result::No);
  }
};

template <typename Operands>
[[gnu::always_inline]] inline void
OnePassAllocator::allocateInstr(MachineInstr MI, unsigned Mask) {
  constexpr bool IsPlain = Operands::IsPlain;
  MachineFunction &MF = *State.MF;
  const InstrDesc &Desc = MF.getDesc(MI);
  // Any move that is emitted may reallocate the operands.
  auto OperandAt = [&](unsigned No) -> MachineOperand & {
    return MF.Operands[MI.FirstOperand + No];
  };
  Claimed = {.Clobbered = IsPlain ? Desc.ImplicitDefs : MF.getImplicitDefs(MI)};
  Operands Ops(*this, MI, Mask);

  std::array<uint32_t, MaxPlainOperands> Few;
  uint32_t *Dying = IsPlain ? Few.data() : DyingList.data();
  unsigned NumDying = 0;
  Ops.forEachUse([&](unsigned No) {
    uint32_t Id = OperandAt(No).Value;
    // A branch on this would be hard to predict.
    Dying[NumDying] = Id;
    NumDying += Values[Id].LastUse == Position;
    if (!IsPlain && OperandAt(No).FixedReg)
      return;
    int DefNo =
        IsPlain ? Desc.OperandList[No].TiedTo : getTiedDef(MF, MI, Desc, No);
    if (DefNo >= 0) {
      Result &Def = Ops.getDef(DefNo);
      Def.Tied = Id;
      Def.TiedNo = No;
    } else {
      Location Place = placeUse(MI, No);
      setLocation(OperandAt(No), Place);
    }
  });

  // Some defs are written while the uses are still needed.
  Ops.forEachDef([&](Result &Def) {
    if (Values[Def.Id].NeedsHome)
      giveHome(Def.Id, State.Flow->getLoopOf(CurrentBlock) != 0);
    if (Def.TiedNo != 0) {
      Def.Place = placeDef(MI, Def.No, Def.Tied);
      setLocation(OperandAt(Def.TiedNo), Def.Place);
    } else if (!IsPlain && Def.Place == Location() &&
               isEarlyClobber(MF, MI, Desc, Def.No)) {
      Def.Place = placeDef(MI, Def.No, None);
    }
  });
  if (!IsPlain && (Claimed.FixedUses | (Claimed.Clobbered & Occupied)))
    placeFixedUses(MI);

  // The others may take the registers of the uses that die here.
  for (unsigned I = 0; I != NumDying; ++I)
    drop(Dying[I]);
  Ops.forEachDef([&](Result &Def) {
    if (Def.TiedNo == 0 && (IsPlain || Def.Place == Location()))
      Def.Place = placeDef(MI, Def.No, None);
  });
  for (unsigned I = 0; I != NumDying; ++I)
    releaseIfDead(Dying[I]);

  if (IsPlain || MI.Opcode != TargetOpcode::COPY)
    MF.Instrs.push_back(MI);
  Ops.forEachDef([&](const Result &Def) {
    setLocation(OperandAt(Def.No), Def.Place);
    keepResult(Def.Id, Def.Place);
  });
  // A target may overwrite the registers that it reserves without saying so.
  if (!IsPlain && (Occupied & State.ReservedUnits)) [[unlikely]] {
    RegUnitMask Unsafe = State.ReservedUnits & ~MF.ReservedByUser;
    save(Unsafe, Position);
    forget(Unsafe);
  }
}

bool OnePassAllocator::inheritHome(uint32_t Param, uint32_t Arg) {
  const MachineFunction &MF = *State.MF;
  Value &V = Values[Arg];
  if (V.LastUse != Position || V.Home == Location() || V.Home.isConstant() ||
      V.HasHeir || isKeptByLoop(V) ||
      MF.VirtRegClasses[Param] != MF.VirtRegClasses[Arg])
    return false;
  Values[Param].Home = V.Home;
  V.HasHeir = true;
  return true;
}

/// Its def is always in a slot: if it can be, that of its use.
[[gnu::cold, gnu::noinline]] void
OnePassAllocator::allocateKeep(MachineInstr MI) {
  MachineFunction &MF = *State.MF;
  uint32_t New = MF.operands(MI)[0].Value, Old = MF.operands(MI)[1].Value;
  if (!Values[Old].Home.isSlot() || !inheritHome(New, Old)) {
    Values[New].Home = takeSlot(New);
    Pending.add({Values[New].Home, locate(Old), MF.VirtRegClasses[Old],
                 Move::TiedUse, Old});
    Pending.emit(Occupied | NotScratch);
  }
  for (MachineOperand &Op : MF.operands(MI))
    setLocation(Op, Values[New].Home);
  MF.Instrs.push_back(MI);
  releaseIfDead(Old);
  releaseIfDead(New);
}

void OnePassAllocator::addEdgeMoves(const MachineEdge &Edge) {
  const MachineFunction &MF = *State.MF;
  const VirtReg *NextParam = MF.params(MF.Blocks[Edge.Target]).data();
  for (VirtReg Arg : MF.args(Edge)) {
    uint32_t Param = index(*NextParam++);
    if (Values[Param].LastUse == 0)
      continue;
    if (Values[Param].Home == Location() && !inheritHome(Param, index(Arg)))
      giveHome(Param, State.Flow->getLoopOf(Edge.Target) != 0);
    if (Values[Param].Home != Values[index(Arg)].Home)
      Pending.add(State.getEdgeMove(Values[Param].Home, Param,
                                    locate(index(Arg)), index(Arg)));
  }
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
  return VirtualMasks[Last] == 0 &&
         MF.getDesc(MF.OldInstrs[Last]).isConditionalBranch() &&
         !MF.getDesc(MF.OldInstrs[Last - 1]).isTerminator();
}

void OnePassAllocator::allocateBlock(uint32_t Id,
                                     std::vector<RegUnitMask> &LiveOuts) {
  MachineFunction &MF = *State.MF;
  CurrentBlock = Id;
  if (Blocks[Id].LastLatch != 0)
    Headers.push_back(Id);
  if (!continuesPrevious(Id))
    forget(Occupied);
  const MachineBlock Old = MF.Blocks[Id];
  uint32_t First = MF.Instrs.size();
  for (uint32_t I = 0; I != Old.NumInstrs; ++I) {
    ++Position;
    MachineInstr MI = MF.OldInstrs[Old.FirstInstr + I];
    if (unsigned Mask = VirtualMasks[Old.FirstInstr + I];
        Mask != NotPlain &&
        !(MF.getDesc(MI).ImplicitDefs & State.AllocatableUnits))
      allocateInstr<PlainOperands>(MI, Mask);
    else if (MI.Opcode == TargetOpcode::KEEP)
      allocateKeep(MI);
    else
      allocateInstr<ListedOperands>(MI, Mask);
  }
  bool HasTerminator =
      MF.Instrs.size() != First && MF.getDesc(MF.Instrs.back()).isTerminator();
  uint32_t End = MF.Instrs.size();
  LiveOuts[Id] = Occupied | NotScratch;

  ++Position;
  Released.clear();
  for (uint32_t E = Old.FirstEdge; E != Old.FirstEdge + Old.NumEdges; ++E) {
    llvm::append_range(Released, MF.args(MF.Edges[E]));
    addEdgeMoves(MF.Edges[E]);
    if (Pending.moves().empty())
      continue;
    uint32_t FirstMove = MF.Instrs.size();
    bool IsEarly = FirstMove == End && MF.Edges[E].Target > Id &&
                   Pending.moves().size() <= MaxEarlyMoves &&
                   allowsEarlyMoves(Old);
    Pending.emit(Occupied | NotScratch);
    if (IsEarly) {
      // The branch goes after the moves.
      std::rotate(&MF.Instrs[End - 1], &MF.Instrs[End], &MF.Instrs.back() + 1);
      End = MF.Instrs.size();
    } else if (HasTerminator) {
      Edges.split({Id, E}, FirstMove);
      LiveOuts.push_back(NotScratch);
    }
  }
  MF.Blocks[Id].FirstInstr = First;
  MF.Blocks[Id].NumInstrs = (HasTerminator ? End : MF.Instrs.size()) - First;

  while (!Headers.empty() && Blocks[Headers.back()].LastLatch <= Id)
    Headers.pop_back();
  for (VirtReg Arg : Released)
    releaseIfDead(index(Arg));
  for (uint32_t Next = Blocks[Id].FirstDeferred; Next != None;) {
    // Releasing it may put it on another list.
    uint32_t Deferred = Next;
    Next = Values[Deferred].Link;
    releaseHome(Deferred);
  }
}

bool OnePassAllocator::run(std::vector<RegUnitMask> &LiveOuts) {
  MachineFunction &MF = *State.MF;
  uint32_t NumBlocks = MF.Blocks.size();
  refill(Values, MF.VirtRegClasses.size());
  Blocks.assign(NumBlocks, {});
  LiveOuts.assign(NumBlocks, 0);
  State.Constants.clear();
  for (std::vector<uint32_t> &Free : FreeSlots)
    Free.clear();
  Pending.reset();
  Edges.reset();
  Occupied = Position = 0;
  HasFailed = false;
  survey();

  Position = 0;
  MF.restartInstrs();
  for (uint32_t Id = 0; Id != NumBlocks; ++Id)
    allocateBlock(Id, LiveOuts);
  for (MachineBlock &Block : MF.Blocks)
    Block.NumParams = 0;
  return !HasFailed;
}

} // namespace dagsel::regalloc
