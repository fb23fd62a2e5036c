// One pass over the code settles every value that stays in its block. For each
// other value, a walk goes back from its uses to its def. That is quadratic
// where many values cross many blocks, so the walks share a budget; once it is
// spent, a value that needs a long walk is taken to live to the function's end.
//
// A constant has no def. Equal constants become one value for each block, or
// for each loop, whose life then starts on the edges into the loop. Loading it
// there, or nearer its uses if registers are short, is ordinary spill code.

#include "Machine/RegAlloc/Liveness.h"

#include <bit>
#include <utility>

namespace dagsel::regalloc {

static constexpr int64_t WalkStepsPerSlot = 48, WalkStepsAlwaysAllowed = 64;
static constexpr unsigned MaxHoistedLevels = 3;

/// Only its operands keep a value to a subclass; elsewhere it may be in any
/// register of the class around that.
void Liveness::widenClasses() {
  MachineFunction &MF = *State.MF;
  if (std::exchange(KnownTables, MF.Tables) != MF.Tables) {
    llvm::ArrayRef<RegClassDesc> Classes = MF.Tables->RegClasses;
    WidestClasses.resize(Classes.size());
    HasSubclasses = false;
    for (size_t Id = 0; Id != Classes.size(); ++Id) {
      size_t Widest = Id;
      for (size_t Other = 0; Other != Classes.size(); ++Other)
        if (Classes[Other].IsAllocatable &&
            Classes[Other].Size == Classes[Id].Size &&
            Classes[Other].Units != Classes[Widest].Units &&
            !(Classes[Widest].Units & ~Classes[Other].Units))
          Widest = Other;
      WidestClasses[Id] = Widest;
      HasSubclasses |= Widest != Id;
    }
  }
  if (HasSubclasses)
    for (RegClassId &Class : MF.VirtRegClasses)
      Class = WidestClasses[Class];
}

void Liveness::run() {
  MachineFunction &MF = *State.MF;
  widenClasses();
  uint32_t NumBlocks = MF.Blocks.size();
  uint32_t MaxPositions = MF.Instrs.size() + 2 * NumBlocks + 1;
  refill(State.Values, MF.VirtRegClasses.size());
  State.BlockStarts.resize(NumBlocks + 1);
  State.BlockExits.resize(NumBlocks);
  State.BlockOfInstr.resize(MaxPositions);
  State.Fixed.reset(2 * MaxPositions);
  State.Segments.clear();
  reserveAmply(State.Segments, State.Values.size());
  State.Constants.clear();
  State.Ties.clear();
  ForeignUses.clear();
  Defined.clear();
  ConstantsInLoops.clear();
  Sharings.clear();
  ConstantTable.assign(std::bit_ceil(MF.Instrs.size() + 1), None);

  uint32_t Slot = 0;
  for (uint32_t Block = 0; Block != NumBlocks; ++Block)
    scanBlock(Block, Slot);
  State.BlockStarts[NumBlocks] = Slot;
  State.BlockOfInstr[Slot / 2] = NumBlocks;

  if (LiveEnds.size() < NumBlocks) {
    LiveEnds.resize(NumBlocks);
    LiveBlocks.resize(NumBlocks + 1);
    LiveBits.resize(NumBlocks / 64 + 1);
  }
  Budget = WalkStepsPerSlot * Slot;
  for (uint32_t Id : Defined) {
    const Value &V = State.Values[Id];
    if (V.ForeignUses != None)
      addGlobalSegments(Id, None);
    else if (V.LocalEnd != 0)
      addSegment(Id, V.Start, V.LocalEnd);
  }
  for (auto [Id, Loop] : ConstantsInLoops)
    addGlobalSegments(Id, Loop);
}

void Liveness::scanBlock(uint32_t Id, uint32_t &Slot) {
  MachineFunction &MF = *State.MF;
  MachineBlock &Block = MF.Blocks[Id];
  CurrentBlock = Id;
  BlockStart = State.BlockStarts[Id] = Slot;
  Slot += 2;
  // A parameter without uses has no life, and its arguments go nowhere.
  for (VirtReg Param : MF.params(Block)) {
    addDef(index(Param), BlockStart, Slot);
    State.Values[index(Param)].LocalEnd = 0;
  }

  uint32_t Exit = None, Kept = Block.FirstInstr;
  for (MachineInstr MI : MF.instrs(Block)) {
    const InstrDesc &Desc = MF.getDesc(MI);
    if (makesConstant(MF, MI, Desc)) {
      takeConstant(MI);
      continue;
    }
    if (Desc.isTerminator() && Exit == None)
      Exit = Slot;
    MF.Instrs[Kept] = MI;
    scanInstr(Kept++, Desc, Slot);
    Slot += 2;
  }
  Block.NumInstrs = Kept - Block.FirstInstr;
  if (Exit == None) {
    Exit = Slot;
    Slot += 2;
  }
  State.BlockExits[Id] = Exit;
  std::fill(&State.BlockOfInstr[BlockStart / 2], &State.BlockOfInstr[Slot / 2],
            Id);

  for (const MachineEdge &Edge : MF.edges(Block))
    for (VirtReg Arg : MF.args(Edge))
      if (State.Values[index(Arg)].Constant == None)
        addUse(index(Arg), Slot);
}

void Liveness::scanInstr(uint32_t Index, const InstrDesc &Desc, uint32_t Slot) {
  MachineFunction &MF = *State.MF;
  const MachineInstr MI = MF.Instrs[Index];
  llvm::MutableArrayRef<MachineOperand> Ops = MF.operands(MI);
  RegUnitMask Read = 0, Written = Desc.isVariadic() ? MF.getImplicitDefs(MI)
                                                    : Desc.ImplicitDefs;
  for (unsigned No = 0; No != Ops.size(); ++No) {
    MachineOperand &Op = Ops[No];
    if (!Op.isVirtual())
      continue;
    if (Op.IsDef) {
      bool IsEarly = isEarlyClobber(MF, MI, Desc, No);
      addDef(Op.Value, Op.FixedReg ? Slot + 2 : Slot + !IsEarly, Slot + 2);
      if (Op.FixedReg) {
        State.Values[Op.Value].FixedReg = Op.FixedReg;
        Written |= State.getUnits(Op.FixedReg);
        Read |= IsEarly ? State.getUnits(Op.FixedReg) : 0;
      }
      continue;
    }

    int DefNo = getTiedDef(MF, MI, Desc, No);
    if (DefNo >= 0 && Ops[DefNo].FixedReg)
      Op.FixedReg = Ops[DefNo].FixedReg;
    if (Op.FixedReg) {
      Read |= State.getUnits(Op.FixedReg);
    } else if (DefNo >= 0) {
      State.Values[Ops[DefNo].Value].Start = Slot;
      State.Ties.push_back(
          {Index, Slot, static_cast<uint8_t>(DefNo), static_cast<uint8_t>(No)});
    }
    if (State.Values[Op.Value].Constant != None) {
      // A move can make the constant right where it is wanted.
      if (Op.FixedReg || DefNo >= 0)
        continue;
      Op.Value = shareConstant(Op.Value, Slot);
    }
    addUse(Op.Value, Slot + !Op.FixedReg);
  }
  State.UntouchedUnits &= ~(Read | Written);
  // The epilogue comes before a tail call, and restores the saved registers.
  if (Desc.isReturn())
    Read |= State.MF->CalleeSavedUnits;
  if (Read)
    State.Fixed.add(Read, Slot, Slot + 1);
  // A stack map names only slots, so that no collector need look for registers
  // in the frames of callees.
  if (Written && MI.HasFacts) [[unlikely]]
    if (const MachineSite *Site = MF.findSite(MI); Site && Site->NumValues != 0)
      Written = ~RegUnitMask{0};
  // Many write only the flags, which no value wants.
  if (Written & State.AllocatableUnits)
    State.Fixed.add(Written, Slot + 1, Slot + 2);
}

void Liveness::addDef(uint32_t ValueId, uint32_t Start, uint32_t ReadyGap) {
  Value &V = State.Values[ValueId];
  V.Start = Start;
  V.ReadyGap = V.LocalEnd = ReadyGap;
  ++V.NumOperands;
  Defined.push_back(ValueId);
}

void Liveness::addUse(uint32_t ValueId, uint32_t End) {
  Value &V = State.Values[ValueId];
  ++V.NumOperands;
  if (V.Start != None && V.Start >= BlockStart) {
    V.LocalEnd = std::max(V.LocalEnd, End);
  } else if (V.ForeignUses != None &&
             ForeignUses[V.ForeignUses].End > BlockStart) {
    uint32_t &Last = ForeignUses[V.ForeignUses].End;
    Last = std::max(Last, End);
  } else {
    ForeignUses.push_back({End, V.ForeignUses});
    V.ForeignUses = ForeignUses.size() - 1;
  }
}

static uint64_t getContents(const MachineFunction &MF, MachineOperand Op) {
  return Op.Role == MachineOperand::WideImmediate ? MF.getImm(Op) : Op.Value;
}

static bool makeSameValue(const MachineFunction &MF, const MachineInstr &A,
                          const MachineInstr &B) {
  return A.Opcode == B.Opcode &&
         std::ranges::equal(MF.operands(A).drop_front(),
                            MF.operands(B).drop_front(),
                            [&](MachineOperand X, MachineOperand Y) {
                              return X.Role == Y.Role &&
                                     X.TargetFlags == Y.TargetFlags &&
                                     getContents(MF, X) == getContents(MF, Y);
                            });
}

void Liveness::takeConstant(const MachineInstr &MI) {
  const MachineFunction &MF = *State.MF;
  llvm::ArrayRef<MachineOperand> Ops = MF.operands(MI);
  constexpr uint64_t Multiplier = 0x9E3779B97F4A7C15;
  uint64_t Hash = MI.Opcode * Multiplier;
  for (MachineOperand Op : Ops.drop_front())
    Hash = (std::rotl(Hash, 29) + getContents(MF, Op) + Op.Role) * Multiplier;

  // Giving up after a few probes costs only some sharing.
  constexpr unsigned MaxProbes = 8;
  RegClassId Class = MF.VirtRegClasses[Ops[0].Value];
  uint32_t &Found = State.Values[Ops[0].Value].Constant;
  uint32_t *Entry = nullptr;
  for (unsigned Probe = 0; Probe != MaxProbes; ++Probe) {
    Entry = &ConstantTable[((Hash >> 40) + Probe) & (ConstantTable.size() - 1)];
    if (*Entry == None)
      break;
    if (Sharings[*Entry].Class == Class &&
        makeSameValue(MF, MI, State.Constants[*Entry])) {
      Found = *Entry;
      return;
    }
  }
  Found = *Entry = State.Constants.size();
  State.Constants.push_back(MI);
  Sharings.push_back({Class});
}

/// The outermost nearby loop that is entered less often than `Block` runs.
uint32_t Liveness::findHoistingLoop(uint32_t Block) const {
  const FlowGraph &Flow = *State.Flow;
  uint32_t Best = None, Loop = Flow.getLoopOf(Block);
  float ToBeat = Flow.getFrequency(Block) / 2;
  for (unsigned Level = 0; Loop != 0 && Level != MaxHoistedLevels; ++Level) {
    if (Flow.getEntryFrequency(Loop) < ToBeat) {
      Best = Loop;
      ToBeat = Flow.getEntryFrequency(Loop) / 2;
    }
    Loop = Flow.getLoop(Loop).Parent;
  }
  return Best;
}

/// The value that an instruction at `Slot` should read for a constant.
uint32_t Liveness::shareConstant(uint32_t ValueId, uint32_t Slot) {
  MachineFunction &MF = *State.MF;
  uint32_t Constant = State.Values[ValueId].Constant;
  Sharing &Shared = Sharings[Constant];
  bool IsUndefined =
      State.Constants[Constant].Opcode == TargetOpcode::IMPLICIT_DEF;
  uint32_t Loop = IsUndefined ? None : findHoistingLoop(CurrentBlock);
  if (Loop == None ? Shared.Block == CurrentBlock && !IsUndefined
                   : Shared.Loop == Loop)
    return Loop == None ? Shared.BlockValue : Shared.LoopValue;

  if (State.Values[ValueId].NumOperands != 0) {
    ValueId = index(MF.createVirtReg(Shared.Class));
    State.Values.push_back({.Constant = Constant});
  }
  if (Loop == None) {
    Shared.Block = CurrentBlock;
    Shared.BlockValue = ValueId;
    addDef(ValueId, Slot, Slot);
  } else {
    Shared.Loop = Loop;
    Shared.LoopValue = ValueId;
    ConstantsInLoops.emplace_back(ValueId, Loop);
  }
  return ValueId;
}

void Liveness::addSegment(uint32_t ValueId, uint32_t Start, uint32_t End) {
  Value &V = State.Values[ValueId];
  uint32_t New = State.Segments.size();
  (V.FirstSegment == None ? V.FirstSegment : State.Segments.back().Next) = New;
  V.LastSegment = New;
  State.Segments.push_back({Start, End, ValueId, None});
}

/// Marks the blocks where the value is live, back to its def or, for a
/// constant, to the blocks just outside `Loop`. Fails if that takes too long.
bool Liveness::walkFromUses(uint32_t ValueId, uint32_t Loop) {
  const Value &V = State.Values[ValueId];
  uint32_t Home = Loop == None ? State.getBlock(V.Start) : None;
  int64_t Steps = std::max(Budget, WalkStepsAlwaysAllowed), Taken = 0;
  uint32_t *Ends = LiveEnds.data(), *End = LiveBlocks.data();
  // Whether a block has been met before is hard to predict.
  auto Mark = [&](uint32_t Id, uint32_t Slot) {
    *End = Id;
    End += std::exchange(Ends[Id], Slot) == 0;
  };
  for (uint32_t U = V.ForeignUses; U != None; U = ForeignUses[U].Next)
    Mark(State.getBlock(ForeignUses[U].End - 1), ForeignUses[U].End);
  for (const uint32_t *Next = LiveBlocks.data(); Next != End; ++Next) {
    uint32_t Id = *Next;
    if (Loop == None ? Id == Home : !State.Flow->contains(Loop, Id))
      continue;
    llvm::ArrayRef<FlowGraph::Predecessor> Preds = State.Flow->predecessors(Id);
    Taken += Preds.size();
    if (Taken > Steps)
      break;
    for (FlowGraph::Predecessor Pred : Preds)
      Mark(Pred.Block, State.BlockStarts[Pred.Block + 1]);
  }
  NumLiveBlocks = End - LiveBlocks.data();
  Budget -= std::min(Taken, Steps);
  return Taken <= Steps;
}

void Liveness::addGlobalSegments(uint32_t ValueId, uint32_t Loop) {
  Value &V = State.Values[ValueId];
  bool IsExact = walkFromUses(ValueId, Loop);
  llvm::MutableArrayRef<uint32_t> Blocks(LiveBlocks.data(), NumLiveBlocks);
  if (!IsExact) {
    for (uint32_t Id : Blocks)
      LiveEnds[Id] = 0;
    // A def dominates its uses, so in reverse postorder they all follow it.
    V.IsApproximate = true;
    addSegment(ValueId, Loop == None ? V.Start : State.BlockExits[0],
               State.getNumSlots());
    return;
  }

  uint32_t Home = Loop == None ? State.getBlock(V.Start) : None;
  // Most blocks only go on where the one before has ended.
  Range Open{None, None};
  auto AddBlock = [&](uint32_t Id) {
    uint32_t Start = Id == Home ? V.Start : State.BlockStarts[Id];
    if (Loop != None && !State.Flow->contains(Loop, Id))
      Start = State.BlockExits[Id];
    if (Start != Open.End) {
      if (Open.Start != None)
        addSegment(ValueId, Open.Start, Open.End);
      Open.Start = Start;
    }
    Open.End = std::exchange(LiveEnds[Id], 0);
  };
  uint32_t Lowest = None, Highest = 0;
  for (uint32_t Id : Blocks) {
    Lowest = std::min(Lowest, Id);
    Highest = std::max(Highest, Id);
  }
  if ((Highest - Lowest) / 64 > Blocks.size()) {
    std::ranges::sort(Blocks);
    std::ranges::for_each(Blocks, AddBlock);
  } else {
    for (uint32_t Id : Blocks)
      LiveBits[Id / 64] |= uint64_t{1} << Id % 64;
    for (uint32_t Word = Lowest / 64; Word <= Highest / 64; ++Word)
      for (uint64_t Bits = std::exchange(LiveBits[Word], 0); Bits;
           Bits &= Bits - 1)
        AddBlock(Word * 64 + std::countr_zero(Bits));
  }
  addSegment(ValueId, Open.Start, Open.End);
}

} // namespace dagsel::regalloc
