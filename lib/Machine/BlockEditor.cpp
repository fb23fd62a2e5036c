#include "dagsel/Machine/BlockEditor.h"

#include "dagsel/Machine/DebugNotes.h"

namespace dagsel {

void BlockEditor::renameResult(MachineInstr &MI, PhysReg Reg) {
  uint32_t Old = std::exchange(operand(MI, 0).Value, Reg);
  if (MF.Debug)
    MF.Debug->movePlacements(
        MF, MI, [&](uint32_t Where) { return Where == Old ? Reg : Where; });
}

MachineInstr *BlockEditor::findWriter(MachineInstr &MI, RegUnitMask Units,
                                      unsigned Reach,
                                      RegAccess &Between) const {
  for (MachineInstr *I = &MI; I != Begin && &MI - I != Reach;) {
    RegAccess Here = getAccess(*--I);
    if (Here.Writes & Units)
      return I;
    Between.Reads |= Here.Reads;
    Between.Writes |= Here.Writes;
  }
  return nullptr;
}

bool BlockEditor::eraseRepeatedCompare(MachineInstr &MI, unsigned Reach) {
  // Few have a twin at all, and that is quicker to see than what lies between.
  auto IsTwin = [&](const MachineInstr &Other) {
    return Other.Opcode == MI.Opcode && MF.operands(Other) == MF.operands(MI);
  };
  if (!followsItsLike(MI, Reach) ||
      std::none_of(&MI - std::min<ptrdiff_t>(Reach, &MI - Begin), &MI, IsTwin))
    return false;
  RegAccess Own = getAccess(MI), Between;
  if (MF.getDesc(MI).mayLoad() || (Own.Reads & Own.Writes))
    return false;
  MachineInstr *Writer = findWriter(MI, Own.all(), Reach, Between);
  if (!Writer || !IsTwin(*Writer))
    return false;
  erase(MI);
  return true;
}

} // namespace dagsel
