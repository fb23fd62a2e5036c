// Where AArch64 departs from the frames and moves of other load-store targets.
#pragma once

#include "dagsel/LoadStore/InstrInfo.h"

namespace dagsel {

class AArch64InstrInfo final : public LoadStoreInstrInfo {
public:
  using LoadStoreInstrInfo::LoadStoreInstrInfo;

  RegUnitMask getReservedUnits(const MachineFunction &MF) const override;
  void planFrame(const MachineFunction &MF, FrameLayout &Frame) const override;
  bool canShrinkWrap() const override { return true; }
  void emitPrologue(MachineFunction &MF,
                    const FrameLayout &Frame) const override;
  void emitLastSteps(MachineFunction &MF, const FrameLayout &Frame,
                     MachineInstr Return) const override;
  void emitJumpTargetMarker(MachineFunction &MF) const override;
  /// In AArch64Peephole.cpp.
  void finishBlock(MachineFunction &MF, uint32_t First,
                   RegUnitMask LiveOut) const override;

private:
  void expandPseudo(MachineFunction &MF, MachineInstr MI) const override;
  void emitAddImmediate(MachineFunction &MF, PhysReg To, PhysReg From,
                        int64_t Amount) const override;
  void emitAlignDown(MachineFunction &MF, PhysReg Reg,
                     uint64_t Align) const override;
  StackAddress bringInReach(MachineFunction &MF, uint16_t Opcode,
                            StackAddress Address) const override;
  uint16_t getProbeLoop() const override;
  bool isSigned(const MachineFunction &MF, const FrameLayout &Frame) const;
};

} // namespace dagsel
