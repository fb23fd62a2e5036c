// An instruction of a prologue or an epilogue carries its meaning with it, as
// extra operands after those of its descriptor. So the meaning survives being
// narrowed or moved, and nothing has to recognize the instruction later.

#include "dagsel/LoadStore/InstrInfo.h"

using namespace dagsel;

void LoadStoreInstrInfo::noteEffect(MachineFunction &MF, FrameEffect::Kind Role,
                                    PhysReg Reg, int64_t Offset) {
  assert(MF.operands(MF.Instrs.back()).end() ==
             MF.Operands.data() + MF.Operands.size() &&
         "the instruction must be the last that was made");
  MF.Operands.push_back({MachineOperand::Immediate, false, Reg, Role,
                         static_cast<uint32_t>(Offset)});
  ++MF.Instrs.back().NumOperands;
}

void LoadStoreInstrInfo::findFrameEffects(
    const MachineFunction &MF, llvm::ArrayRef<MachineInstr> Block,
    std::vector<FrameEffect> &Effects) const {
  for (uint32_t At = 0; At != Block.size(); ++At)
    for (MachineOperand Note :
         MF.operands(Block[At]).drop_front(MF.getDesc(Block[At]).NumOperands))
      if (Note.Role == MachineOperand::Immediate)
        Effects.push_back({At, static_cast<FrameEffect::Kind>(Note.TargetFlags),
                           Note.FixedReg, Note.getImm()});
}
