#include "Machine/Statements.h"

namespace dagsel {

static const char *findName(const MachineFunction &MF, RegUnitMask Units) {
  return std::ranges::find_if(
             MF.Tables->Registers,
             [&](const RegisterDesc &Reg) { return bool(Reg.Units & Units); })
      ->Name;
}

llvm::Error checkReservedRegisters(const MachineFunction &MF,
                                   const TargetInstrInfo &TII) {
  RegUnitMask Needed = FrameShape(MF, TII.Convention).PointerUnits;
  for (const MachineInstr &MI : MF.Instrs)
    if (MI.Opcode >= TargetOpcode::FirstTargetOpcode)
      for (MachineOperand Op : MF.operands(MI))
        Needed |= MF.getUnits(Op.FixedReg);
  if (!(Needed & MF.ReservedByUser))
    return llvm::Error::success();
  return llvm::createStringError(llvm::Twine("it needs ") +
                                 findName(MF, Needed & MF.ReservedByUser) +
                                 ", which is reserved");
}

llvm::Error prepareStatements(MachineFunction &MF, const TargetInstrInfo &TII) {
  MF.IsOptimized |= MF.HasTightStatement;
  if (MF.Info.IsNaked) {
    MF.HasCalls = MF.Info.KeepFramePointer = false;
    MF.CalleeSavedUnits = 0;
    return llvm::Error::success();
  }
  RegUnitMask OfFrame =
      TII.TargetInstrInfo::getReservedUnits(MF) & ~MF.ReservedByUser;
  if (!(MF.NamedUnits & OfFrame))
    return llvm::Error::success();
  return llvm::createStringError(llvm::Twine("inline assembly changes ") +
                                 findName(MF, MF.NamedUnits & OfFrame) +
                                 ", a register that the frame needs");
}

llvm::Error finishStatements(MachineFunction &MF, EdgeFiller Edges) {
  for (uint32_t Id = 0; Id != Edges.NumOldBlocks; ++Id) {
    if (!Edges.endsWith(Id, TargetOpcode::ASM_GOTO))
      continue;
    std::optional<EdgeFiller::Code> Tail =
        Edges.cutTail(Id, MachineFunction::isStatement);
    if (!Tail)
      return llvm::createStringError("a br_asm follows no inline assembly");
    const MachineBlock Block = MF.Blocks[Id];
    MachineInstr &Statement = MF.Instrs[Block.FirstInstr + Block.NumInstrs - 2];
    llvm::SmallVector<MachineOperand, 16> Ops(MF.operands(Statement));
    for (uint32_t No = 0; No + 1 != Block.NumEdges; ++No)
      Ops.push_back(MachineOperand::indexed(MachineOperand::Successor, No));
    Statement = MF.remakeInstr(Statement, TargetOpcode::ASM_GOTO, Ops);
    --MF.Blocks[Id].NumInstrs;

    for (uint32_t No = 0; No != Block.NumEdges && !Tail->empty(); ++No) {
      EdgeFiller::Code Copies;
      for (MachineInstr MI : *Tail)
        Copies.push_back(Edges.copy(MI));
      Edges.putOnEdge(Id, Block.FirstEdge + No, Copies);
    }
  }
  return llvm::Error::success();
}

} // namespace dagsel
