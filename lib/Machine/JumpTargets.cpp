// An indirect jump reaches a block through its label, through a table, or from
// the unwinder. And longjmp jumps to the place after a call.

#include "Machine/JumpTargets.h"

#include "llvm/ADT/BitVector.h"

#include <utility>

namespace dagsel {

static llvm::BitVector findJumpTargets(MachineFunction &MF,
                                       const TargetInstrInfo &TII) {
  llvm::BitVector IsTarget(MF.Blocks.size());
  for (const MachineJumpTable &Table : MF.JumpTables) {
    const MachineBlock &From = MF.Blocks[Table.Block];
    if (!TII.exemptTableJump(MF.Instrs[From.FirstInstr + From.NumInstrs - 1]))
      for (uint32_t I = 0; I != Table.NumEntries; ++I)
        IsTarget.set(MF.JumpTableEntries[Table.FirstEntry + I]);
  }
  for (uint32_t Id = 0; Id != MF.Blocks.size(); ++Id) {
    if (MF.Blocks[Id].Label != SymbolId::None)
      IsTarget.set(Id);
    if (MF.Info.Exceptions)
      for (const MachineInstr &MI : MF.instrs(MF.Blocks[Id]))
        if (MI.Opcode == TargetOpcode::UNWIND_EDGE)
          IsTarget.set(MF.operands(MI).front().Value);
  }
  return IsTarget;
}

void markJumpTargets(MachineFunction &MF, const TargetInstrInfo &TII) {
  llvm::BitVector IsTarget = findJumpTargets(MF, TII);
  if (IsTarget.none() && !MF.Info.CallsReturnsTwice)
    return;
  MF.restartInstrs();
  for (uint32_t Id = 0; Id != MF.Blocks.size(); ++Id) {
    MachineBlock &Block = MF.Blocks[Id];
    llvm::ArrayRef<MachineInstr> Old(
        MF.OldInstrs.data() + std::exchange(Block.FirstInstr, MF.Instrs.size()),
        Block.NumInstrs);
    if (IsTarget[Id])
      TII.emitJumpTargetMarker(MF);
    for (size_t I = 0; I != Old.size(); ++I) {
      MF.Instrs.push_back(Old[I]);
      // An instruction does not say whether it is the call that returns twice.
      const InstrDesc &Desc = MF.getDesc(Old[I]);
      if (!MF.Info.CallsReturnsTwice || !Desc.isCall() || Desc.isReturn())
        continue;
      if (I + 1 != Old.size() && Old[I + 1].Opcode == TargetOpcode::UNWIND_EDGE)
        MF.Instrs.push_back(Old[++I]);
      TII.emitJumpTargetMarker(MF);
    }
    Block.NumInstrs = MF.Instrs.size() - Block.FirstInstr;
  }
}

} // namespace dagsel
