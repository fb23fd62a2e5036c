#include "dagsel/Machine/MachineFunction.h"

#include "dagsel/Support/Growth.h"

#include <utility>

namespace dagsel {

void MachineFunction::restartInstrs() {
  std::swap(OldInstrs, Instrs);
  Instrs.clear();
  reserveAmply(Instrs, 2 * OldInstrs.size());
}

InstrFacts &MachineFunction::startFacts(MachineInstr &MI) {
  Operands.push_back(
      MachineOperand::indexed(MachineOperand::None, Facts.size()));
  uint32_t Old = std::exchange(MI.FirstOperand, Operands.size());
  for (unsigned No = 0; No != MI.NumOperands; ++No)
    Operands.push_back(Operands[Old + No]);
  if (Lineage) [[unlikely]]
    Lineage->emplace_back(Old, MI.FirstOperand);
  MI.HasFacts = true;
  return Facts.emplace_back(
      InstrFacts{.FirstEffect = static_cast<uint32_t>(FrameEffects.size())});
}

void MachineFunction::noteEffect(FrameEffect::Kind Role, PhysReg Reg,
                                 int64_t Offset) {
  MachineInstr &MI = Instrs.back();
  InstrFacts &Own = MI.HasFacts ? Facts.back() : startFacts(MI);
  assert(&Own == &Facts[Operands[MI.FirstOperand - 1].Value] &&
         "the instruction must be the last that got an effect");
  FrameEffects.push_back({Role, Reg, static_cast<int32_t>(Offset)});
  ++Own.NumEffects;
}

MachineInstr MachineFunction::mergeInstrs(MachineInstr Early, MachineInstr Late,
                                          uint16_t Opcode,
                                          llvm::ArrayRef<MachineOperand> Ops) {
  MachineInstr MI = remakeInstr(Early, Opcode, Ops);
  if (!Late.HasFacts)
    return MI;
  llvm::SmallVector<FrameEffect, 8> Both(frameEffects(Early));
  Both.append(frameEffects(Late).begin(), frameEffects(Late).end());
  startFacts(MI).NumEffects = Both.size();
  FrameEffects.insert(FrameEffects.end(), Both.begin(), Both.end());
  return MI;
}

void MachineFunction::clear() {
  Info = {};
  HasCalls = NeedsFramePointer = RanOutOfEvictions = false;
  NamedInputs = 0;
  Blocks.clear();
  Instrs.clear();
  Operands.clear();
  Edges.clear();
  EdgeArgs.clear();
  Params.clear();
  VirtRegClasses.clear();
  WideImmediates.clear();
  Frame.clear();
  Constants.clear();
  JumpTables.clear();
  JumpTableEntries.clear();
  Facts.clear();
  FrameEffects.clear();
  Unwinding = nullptr;
  UnwindMarks.clear();
}

} // namespace dagsel
