// What the machine passes need of x86-64: moves, branches, frames, peepholes.
#pragma once

#include "X86.h"
#include "dagsel/Machine/TargetInstrInfo.h"

namespace dagsel {

inline bool savesWholeVectors(const MachineFunction &MF) {
  return MF.Convention == CallConv::PreserveAll ||
         MF.Convention == CallConv::X86Interrupt;
}

class X86InstrInfo final : public TargetInstrInfo {
public:
  explicit X86InstrInfo(FeatureMask Features)
      : TargetInstrInfo(*X86::Machine.Frames),
        HasSSE2((Features & X86::FeatureSSE2) != 0),
        HasAVX((Features & X86::FeatureAVX) != 0),
        ClearsUpper((Features & X86::FeatureClearsUpper) != 0) {}

  void emitCopy(MachineFunction &MF, PhysReg To, PhysReg From,
                RegClassId Class) const override;
  void emitReload(MachineFunction &MF, PhysReg To, StackAddress From,
                  RegClassId Class) const override;
  void emitSpill(MachineFunction &MF, StackAddress To, PhysReg From,
                 RegClassId Class) const override;
  void emitAddImmediate(MachineFunction &MF, PhysReg To, PhysReg From,
                        int64_t Amount) const override;
  void emitMemoryForm(MachineFunction &MF, MachineInstr MI,
                      StackAddress Slot) const override;
  void emitFrameAccess(MachineFunction &MF, MachineInstr MI, unsigned OperandNo,
                       StackAddress Object) const override;
  bool invertBranch(MachineFunction &MF, MachineInstr &MI) const override;
  void emitJump(MachineFunction &MF, MachineOperand Target) const override;
  uint8_t getLog2LoopAlign() const override { return 4; }
  uint8_t getLog2FetchSize() const override { return 6; }
  void emitJumpTargetMarker(MachineFunction &MF) const override;
  bool exemptTableJump(MachineInstr &Jump) const override;

  // X86Frame.cpp
  bool canProbeStack() const override { return true; }
  bool canShrinkWrap() const override { return true; }
  void planFrame(const MachineFunction &MF, FrameLayout &Frame) const override;
  void emitPrologue(MachineFunction &MF,
                    const FrameLayout &Frame) const override;
  void emitEpilogue(MachineFunction &MF, const FrameLayout &Frame,
                    MachineInstr Return) const override;

  // X86Peephole.cpp
  void finishBlock(MachineFunction &MF, uint32_t First,
                   RegUnitMask LiveOut) const override;

  // X86Finishing.cpp
  void finishFunction(MachineFunction &MF) const override;

  const bool HasSSE2, HasAVX, ClearsUpper;
};

namespace X86 {
inline MachineOperand useOf(PhysReg Reg) {
  return MachineOperand::physical(Reg);
}
inline MachineOperand defOf(PhysReg Reg) {
  return MachineOperand::physical(Reg, true);
}
} // namespace X86

} // namespace dagsel
