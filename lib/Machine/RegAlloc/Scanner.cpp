// Makes flat lists of the instructions' operands, so that the later stages need
// not go through all the instructions again.
//
// A constant has no def. Equal constants become one value for each block, or
// for each loop, whose life then starts on the edges into the loop. Loading it
// there, or nearer its uses if registers are short, is ordinary spill code.

#include "Machine/RegAlloc/Scanner.h"

#include <bit>
#include <utility>

namespace dagsel::regalloc {

static constexpr unsigned MaxHoistedLevels = 3;

/// Only its operands keep a value to a subclass; elsewhere it may be in any
/// register of the class around that.
void Scanner::widenClasses() {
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

void Scanner::run() {
  MachineFunction &MF = *State.MF;
  widenClasses();
  uint32_t NumBlocks = MF.Blocks.size();
  uint32_t MaxPositions = MF.Instrs.size() + 2 * NumBlocks + 1;
  State.SpareOperand = MF.Operands.size();
  MF.Operands.push_back({});
  prepareSearches(MF);
  std::fill_n(State.Values.restart(MF.VirtRegClasses.size()),
              MF.VirtRegClasses.size(), Value());
  State.BlockStarts.restart(NumBlocks + 1);
  State.BlockExits.restart(NumBlocks);
  State.BlockOfInstr.restart(MaxPositions);
  State.Fixed.reset(2 * MaxPositions);
  size_t MaxReferences = MF.Operands.size() + MF.Params.size();
  NextDefined = State.Defined.restart(MaxReferences);
  for (const MachineEdge &Edge : MF.Edges)
    MaxReferences += MF.args(Edge).size();
  State.References.restart(MaxReferences);
  NextFold = State.Folds.restart(MF.Instrs.size() + 1);
  State.Constants.clear();
  State.Ties.clear();
  State.FixedUses.clear();
  State.FixedDefs.clear();
  State.EdgeCopies.clear();
  Sharings.clear();
  ConstantTable.assign(std::bit_ceil(MF.Instrs.size() + 1), None);

  Slot = NumReferences = 0;
  for (uint32_t Block = 0; Block != NumBlocks; ++Block)
    scanBlock(Block);
  State.BlockStarts[NumBlocks] = Slot;
  State.BlockOfInstr[Slot / 2] = NumBlocks;
  State.Fixed.summarize();
  State.References.truncate(NumReferences);
  State.Defined.truncate(NextDefined - State.Defined.data());
  State.Folds.truncate(NextFold - State.Folds.data());
}

[[gnu::always_inline]] inline void Scanner::addUse(uint32_t ValueId,
                                                   uint32_t Operand, Use What) {
  Value &V = State.Values[ValueId];
  uint32_t At = NumReferences++;
  V.End = std::max(V.End, What.From + (What.Hint == 0));
  ++V.NumReferences;
  State.References[At] = {What, ValueId, Operand, std::exchange(V.LastUse, At)};
}

[[gnu::always_inline]] inline void Scanner::addDef(uint32_t ValueId,
                                                   uint32_t Operand, Use What) {
  Value &V = State.Values[ValueId];
  V.Start = What.From;
  V.ReadyGap = Slot + 2;
  V.Def = NumReferences++;
  ++V.NumReferences;
  *NextDefined++ = ValueId;
  State.References[V.Def] = {What, ValueId, Operand, None};
}

/// For a use that is fixed, or else is tied to `DefNo`.
[[gnu::noinline]] void Scanner::scanMovedUse(const MachineInstr &MI,
                                             unsigned No, int DefNo) {
  MachineFunction &MF = *State.MF;
  const MachineOperand *Ops = MF.operands(MI).data();
  uint32_t Id = Ops[No].Value, Operand = MI.FirstOperand + No, At = None;
  PhysReg Fixed = Ops[DefNo < 0 ? No : DefNo].FixedReg;
  // A move can make a constant right where it is wanted.
  if (State.Values[Id].Constant == None) {
    At = NumReferences;
    addUse(Id, Operand,
           {Slot, Cost, 0, Use::InGap, false, MF.VirtRegClasses[Id], Fixed});
  }
  if (Fixed) {
    MF.Operands[Operand].FixedReg = Fixed;
    Read |= State.getUnits(Fixed);
    return State.FixedUses.push_back({Operand, Id, Slot, Fixed});
  }
  uint32_t Def = Ops[DefNo].Value;
  State.Values[Def].Start = Slot;
  State.Ties.push_back({static_cast<uint32_t>(&MI - MF.Instrs.data()), Slot,
                        Def, Id, At, static_cast<uint8_t>(DefNo),
                        static_cast<uint8_t>(No)});
}

[[gnu::always_inline]] inline void
Scanner::scanUse(const MachineInstr &MI, const InstrDesc &Desc, unsigned No) {
  MachineFunction &MF = *State.MF;
  uint32_t Operand = MI.FirstOperand + No;
  MachineOperand &Op = MF.Operands[Operand];
  if (Op.FixedReg)
    return scanMovedUse(MI, No, -1);
  OperandDesc Rule = getConstraint(MF, MI, Desc, No);
  if (Rule.isTied())
    return scanMovedUse(MI, No, Rule.TiedTo);
  if (State.Values[Op.Value].Constant != None)
    Op.Value = shareConstant(Op.Value);
  NextFold->Reference =
      pick(No == Desc.MemoryOperand, NumReferences, NextFold->Reference);
  addUse(Op.Value, Operand,
         {Slot, Cost, 1, Use::Required, false, Rule.RegClass, 0});
}

[[gnu::noinline]] void Scanner::scanFixedDef(const MachineInstr &MI,
                                             unsigned No) {
  const MachineFunction &MF = *State.MF;
  uint32_t Operand = MI.FirstOperand + No, Id = MF.Operands[Operand].Value;
  PhysReg Fixed = MF.Operands[Operand].FixedReg;
  State.Values[Id].FixedReg = Fixed;
  State.Values[Id].End = Slot + 2;
  Written |= State.getUnits(Fixed);
  if (const OperandDesc *Rule = MF.findConstraint(MI, MF.getDesc(MI), No);
      Rule && Rule->isEarlyClobber())
    Read |= State.getUnits(Fixed);
  State.FixedDefs.push_back({Operand, Id, Slot + 2, Fixed});
  addDef(Id, Operand,
         {Slot + 2, Cost, 0, Use::InGap, true, MF.VirtRegClasses[Id], Fixed});
}

[[gnu::always_inline]] inline void
Scanner::scanDef(const MachineInstr &MI, const InstrDesc &Desc, unsigned No) {
  const MachineFunction &MF = *State.MF;
  uint32_t Operand = MI.FirstOperand + No, Id = MF.Operands[Operand].Value;
  if (MF.Operands[Operand].FixedReg)
    return scanFixedDef(MI, No);
  OperandDesc Rule = getConstraint(MF, MI, Desc, No);
  Value &V = State.Values[Id];
  V.End = Slot + 2;
  // A tie has set the start already.
  uint32_t Start = std::min(V.Start, Slot + !Rule.isEarlyClobber());
  NextFold->Reference =
      pick(No == Desc.MemoryOperand, NumReferences, NextFold->Reference);
  addDef(Id, Operand,
         {Start, Cost, static_cast<uint8_t>(Slot + 2 - Start), Use::Required,
          true, Rule.RegClass, 0});
}

[[gnu::noinline]] void Scanner::finishRareInstr(const MachineInstr &MI,
                                                const InstrDesc &Desc) {
  const MachineFunction &MF = *State.MF;
  // The epilogue comes before a tail call, and restores the saved registers.
  if (Desc.isReturn())
    Read |= MF.CalleeSavedUnits;
  // A stack map names only slots, so that no collector need look for registers
  // in the frames of callees.
  if (const MachineSite *Site = MF.findSite(MI);
      Written && Site && Site->NumValues != 0)
    Written = ~RegUnitMask{0};
}

[[gnu::always_inline]] inline void Scanner::scanInstr(const MachineInstr &MI,
                                                      const InstrDesc &Desc) {
  MachineFunction &MF = *State.MF;
  const MachineOperand *Ops = MF.operands(MI).data();
  Read = 0;
  Written = Desc.ImplicitDefs;
  if (MI.HasFacts && Desc.isVariadic()) [[unlikely]]
    Written = MF.getImplicitDefs(MI);
  *NextFold = {static_cast<uint32_t>(&MI - MF.Instrs.data()), None};
  // The uses come first, to keep the references in the order of the slots.
  forEachOperand(Ops, MI.NumOperands, VirtualUses,
                 [&](unsigned No)
                     __attribute__((always_inline)) { scanUse(MI, Desc, No); });
  forEachOperand(Ops, MI.NumOperands, VirtualDefs,
                 [&](unsigned No)
                     __attribute__((always_inline)) { scanDef(MI, Desc, No); });
  NextFold += allHold(Desc.MemoryForm, NextFold->Reference != None);

  State.UntouchedUnits &= ~(Read | Written);
  if (Desc.isReturn() || (MI.HasFacts && !MF.Sites.empty())) [[unlikely]]
    finishRareInstr(MI, Desc);
  State.Fixed.set(Slot, Read);
  State.Fixed.set(Slot + 1, Written);
}

void Scanner::scanBlock(uint32_t Id) {
  MachineFunction &MF = *State.MF;
  MachineBlock &Block = MF.Blocks[Id];
  CurrentBlock = Id;
  Cost = State.getBlockCost(Id);
  State.BlockStarts[Id] = Slot;
  for (VirtReg Param : MF.params(Block))
    addDef(index(Param), State.SpareOperand,
           {Slot, 0, 0, Use::OnEdge, true, MF.VirtRegClasses[index(Param)], 0});
  auto Advance = [&] {
    State.BlockOfInstr[Slot / 2] = Id;
    Slot += 2;
  };
  Advance();

  const InstrDesc *Descs = MF.Tables->Instrs.data();
  MachineInstr *First = MF.Instrs.data() + Block.FirstInstr, *Kept = First;
  uint32_t Exit = None;
  for (const MachineInstr &MI : MF.instrs(Block)) {
    const InstrDesc &Desc = Descs[MI.Opcode];
    if (makesConstant(MF, MI, Desc)) {
      takeConstant(MI);
      continue;
    }
    Exit = std::min(Exit, pick(Desc.isTerminator(), Slot, None));
    scanInstr(*Kept++ = MI, Desc);
    Advance();
  }
  Block.NumInstrs = Kept - First;
  State.BlockExits[Id] = std::min(Exit, Slot);
  State.BlockOfInstr[Slot / 2] = Id;
  Slot += pick(Exit == None, 2, 0);
  scanEdges(Block);
}

void Scanner::scanEdges(const MachineBlock &Block) {
  const MachineFunction &MF = *State.MF;
  for (uint32_t E = Block.FirstEdge; E != Block.FirstEdge + Block.NumEdges;
       ++E) {
    const MachineEdge &Edge = MF.Edges[E];
    const VirtReg *Param = MF.params(MF.Blocks[Edge.Target]).data();
    float Frequency =
        State.Flow->getFrequency(CurrentBlock) * State.Flow->getProbability(E);
    for (VirtReg Arg : MF.args(Edge)) {
      uint32_t Id = index(Arg), At = None;
      if (State.Values[Id].Constant == None) {
        At = NumReferences;
        addUse(Id, State.SpareOperand,
               {Slot - 1, State.getCost(Frequency), 0, Use::OnEdge, false,
                MF.VirtRegClasses[Id], 0});
      }
      State.EdgeCopies.push_back(
          {index(*Param++), Id, At, CurrentBlock, Frequency});
    }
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

void Scanner::takeConstant(const MachineInstr &MI) {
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
uint32_t Scanner::findHoistingLoop(uint32_t Block) const {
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

/// The value that the instruction at hand should read for a constant.
uint32_t Scanner::shareConstant(uint32_t ValueId) {
  MachineFunction &MF = *State.MF;
  uint32_t Constant = State.Values[ValueId].Constant;
  Sharing &Shared = Sharings[Constant];
  bool IsUndefined =
      State.Constants[Constant].Opcode == TargetOpcode::IMPLICIT_DEF;
  uint32_t Loop = IsUndefined ? None : findHoistingLoop(CurrentBlock);
  if (Loop == None ? Shared.Block == CurrentBlock && !IsUndefined
                   : Shared.Loop == Loop)
    return Loop == None ? Shared.BlockValue : Shared.LoopValue;

  if (State.Values[ValueId].NumReferences != 0) {
    ValueId = index(MF.createVirtReg(Shared.Class));
    State.Values.push_back({.Constant = Constant});
  }
  Value &V = State.Values[ValueId];
  *NextDefined++ = ValueId;
  if (Loop == None) {
    Shared.Block = CurrentBlock;
    Shared.BlockValue = ValueId;
    V.Start = V.ReadyGap = Slot;
  } else {
    Shared.Loop = V.Loop = Loop;
    Shared.LoopValue = ValueId;
    V.Start = 0;
  }
  return ValueId;
}

} // namespace dagsel::regalloc
