// What the one-pass allocator learns beforehand: where each value is last used,
// and where the strands and the loops end. Each instruction has a position, and
// so have the edges of each block.

#include "Machine/RegAlloc/OnePassAllocator.h"

namespace dagsel::regalloc {

/// If the arguments take all the scratch registers, a saved one must serve for
/// the address of the callee.
void OnePassAllocator::ensureScratch(const MachineInstr &Call,
                                     RegClassId Class) {
  RegUnitMask Taken = State.ReservedUnits;
  for (MachineOperand Op : State.MF->operands(Call))
    Taken |= State.getUnits(Op.FixedReg);
  if (!State.findRegister(Class, Taken | State.UntouchedUnits))
    State.UntouchedUnits &= ~State.getUnits(State.findRegister(Class, Taken));
}

[[gnu::noinline]] void OnePassAllocator::surveyFixed(const MachineInstr &MI,
                                                     const InstrDesc &Desc) {
  const MachineFunction &MF = *State.MF;
  FixedUnits |= MF.getImplicitDefs(MI);
  for (MachineOperand Op : MF.operands(MI)) {
    if (Op.FixedReg && Op.isVirtual()) {
      FixedUnits |= State.getUnits(Op.FixedReg);
      Values[Op.Value].Hint = Op.FixedReg;
    } else if (Op.isVirtual() && Desc.isCall()) [[unlikely]] {
      ensureScratch(MI, getClassOf(Op.Value));
    }
  }
  // The results of a call belong to the strand after it.
  if (Desc.isCall())
    StrandEnds.push_back(Position);
}

/// Most instructions are plain: short, with no fixed register or clobber, and
/// with at most one def, which is not early.
[[gnu::always_inline]] inline void
OnePassAllocator::surveyInstr(const MachineInstr &MI, const InstrDesc &Desc) {
  constexpr uint64_t UnplainFlags =
      maskFlags(InstrFlag::Variadic, InstrFlag::Call, InstrFlag::Return);
  const MachineOperand *Ops = State.MF->operands(MI).data();
  unsigned Own = maskOperands(MI.NumOperands);
  unsigned Uses = matchOperands(Ops, VirtualUses) & Own;
  unsigned Fixed = ~matchOperands(Ops, UnfixedOperands) & Own;
  Value *All = Values.data();
  uint32_t Here = ++Position;
  forEachUsedValue(Ops, MI.NumOperands, Values.size() - 1,
                   [&](uint32_t Id) { All[Id].LastUse = Here; });
  Stays.notePosition(Here);
  if (Fixed || (Desc.Flags & UnplainFlags) ||
      (Desc.ImplicitDefs & State.AllocatableUnits) ||
      MI.Opcode < TargetOpcode::FirstTargetOpcode || Desc.NumDefs > 1 ||
      MI.NumOperands - 1U >= MaxPlainOperands ||
      Desc.OperandList[0].isEarlyClobber()) {
    UseMasks[Here] = NotPlain;
    return surveyFixed(MI, Desc);
  }
  UseMasks[Here] = Uses;
}

[[gnu::noinline]] void OnePassAllocator::surveyBlock(uint32_t Id) {
  MachineFunction &MF = *State.MF;
  MachineBlock &Block = MF.Blocks[Id];
  llvm::ArrayRef<FlowGraph::Predecessor> Preds = State.Flow->predecessors(Id);
  uint32_t LastPred = Preds.empty() ? None : Preds.back().Block;
  if (LastPred >= Id && LastPred != None)
    Stays.openLoop(Position + 1, LastPred);
  bool Continues =
      allHold(Preds.size() == 1, LastPred + 1 == Id, Block.NumParams == 0);
  StrandEnds.push_back(Position);
  StrandEnds.pop_back_n(Continues);
  Blocks[Id] = {Position + 1, !Continues, false};
  const InstrDesc *Descs = MF.Tables->Instrs.data();
  MachineInstr *First = MF.Instrs.data() + Block.FirstInstr, *Kept = First;
  for (const MachineInstr &MI : MF.instrs(Block)) {
    const InstrDesc &Desc = Descs[MI.Opcode];
    if (makesConstant(MF, MI, Desc)) {
      Values[MF.operands(MI)[0].Value].Home =
          Location::constant(State.Constants.size());
      State.Constants.push_back(MI);
      continue;
    }
    *Kept++ = MI;
    surveyInstr(MI, Desc);
  }
  Block.NumInstrs = Kept - First;

  Stays.notePosition(++Position);
  bool PassesArgs = false;
  for (const MachineEdge &Edge : MF.edges(Block))
    for (VirtReg Arg : MF.args(Edge)) {
      Values[index(Arg)].LastUse = Position;
      PassesArgs = true;
    }
  Stays.closeBlock(Id, Position);
  Blocks[Id].PassesArgs = PassesArgs;
}

void OnePassAllocator::survey() {
  MachineFunction &MF = *State.MF;
  size_t NumPositions = MF.Instrs.size() + MF.Blocks.size() + 1;
  size_t NumValues = MF.VirtRegClasses.size() + 1;
  std::fill_n(Values.restart(NumValues), NumValues, Value());
  Blocks.restart(MF.Blocks.size());
  prepareSearches(MF);
  UseMasks.restart(NumPositions);
  StrandEnds.clear();
  Stays.reset(NumPositions);
  State.Constants.clear();
  FixedUnits = Position = 0;
  for (uint32_t Id = 0; Id != Blocks.size(); ++Id)
    surveyBlock(Id);
  StrandEnds.push_back(Position);
  // A convention that saves more than C's may leave too few for scratch. Those
  // further ones serve all the same, and so the prologue saves them.
  if (MF.Convention != CallConv::C)
    State.UntouchedUnits &= State.TII->Convention.getSaves(CallConv::C).Units;
  NotScratch = State.UntouchedUnits | State.ReservedUnits;
  State.UntouchedUnits &= ~FixedUnits;
  Stays.FreeUnits = State.UntouchedUnits & ~State.ReservedUnits;
}

} // namespace dagsel::regalloc
