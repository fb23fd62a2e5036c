// What the instructions of prologues and epilogues mean to an unwinder.

#include "X86InstrInfo.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel {

using namespace X86;

const UnwindConvention *X86InstrInfo::getUnwindConvention() const {
  static constexpr UnwindConvention SystemV{.StackPointer = RSP,
                                            .ReturnAddressColumn = 16,
                                            .PushedByCall = 8,
                                            .ExceptionRegister = RAX,
                                            .SelectorRegister = RDX,
                                            .PointerClass = GR64RegClass};
  return &SystemV;
}

void X86InstrInfo::findFrameEffects(const MachineFunction &MF,
                                    llvm::ArrayRef<MachineInstr> Block,
                                    std::vector<FrameEffect> &Effects) const {
  using enum FrameEffect::Kind;
  constexpr int64_t SlotSize = 8;
  auto IsCalleeSaved = [](MachineOperand Op) {
    return llvm::is_contained(CalleeSavedRegs, Op.getPhysReg());
  };
  for (uint32_t At = 0; At != Block.size(); ++At) {
    const MachineOperand *Ops = MF.operands(Block[At]).data();
    switch (Block[At].Opcode) {
    case PUSH64r:
      Effects.push_back({At, MoveStack, 0, -SlotSize});
      if (IsCalleeSaved(Ops[0]))
        Effects.push_back({At, Save, Ops[0].getPhysReg()});
      break;
    case POP64r:
      Effects.push_back({At, MoveStack, 0, SlotSize});
      if (IsCalleeSaved(Ops[0]))
        Effects.push_back({At, Restore, Ops[0].getPhysReg()});
      break;
    case ADD64ri:
      if (Ops[0] == defOf(RSP))
        Effects.push_back({At, MoveStack, 0, Ops[2].getImm()});
      break;
    case SUB64ri:
      if (Ops[0] == defOf(RSP))
        Effects.push_back({At, MoveStack, 0, -int64_t{Ops[2].getImm()}});
      break;
    case MOV64rr:
      // Unless it is reserved, RBP may hold the address of a local.
      if (Ops[0] == defOf(RSP))
        Effects.push_back({At, StackFromAnchor, Ops[1].getPhysReg()});
      else if (Ops[1] == useOf(RSP) && Ops[0] == defOf(RBP) &&
               (getReservedUnits(MF) & MF.Tables->Registers[RBP].Units))
        Effects.push_back({At, Anchor, RBP});
      break;
    case LEA64r:
      if (Ops[0] == defOf(RSP)) {
        Effects.push_back({At, StackFromAnchor, RBP, Ops[3].getImm()});
      } else if (At + 1 != Block.size() && Block[At + 1].Opcode == PROBESTACK) {
        // While that loop moves the stack pointer, its goal stands still.
        Effects.push_back({At, Anchor, R11, Ops[3].getImm()});
        Effects.push_back({At + 1, MoveStack, 0, Ops[3].getImm()});
        Effects.push_back({At + 1, Restore, R11});
      }
      break;
    default:
      break;
    }
  }
}

} // namespace dagsel
