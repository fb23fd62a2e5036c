// What the machine passes need of ARMv6-M and of ARMv8-M's baseline. Values
// live in R0 to R7 alone, since few instructions can name any other register.
#pragma once

#include "Thumb2InstrInfo.h"

namespace dagsel {

class Thumb1InstrInfo final : public Thumb2InstrInfo {
public:
  using Thumb2InstrInfo::Thumb2InstrInfo;

  // Thumb1Frame.cpp
  RegUnitMask getReservedUnits(const MachineFunction &MF) const override;
  bool canProbeStack() const override { return false; }
  /// A long branch writes LR.
  bool canShrinkWrap() const override { return false; }
  void planFrame(const MachineFunction &MF, FrameLayout &Frame) const override;
  void emitPrologue(MachineFunction &MF,
                    const FrameLayout &Frame) const override;
  void emitEpilogue(MachineFunction &MF, const FrameLayout &Frame,
                    MachineInstr Return) const override;

  // Thumb1Peephole.cpp
  void emitAddImmediate(MachineFunction &MF, PhysReg To, PhysReg From,
                        int64_t Amount) const override;
  void finishBlock(MachineFunction &MF, uint32_t First,
                   RegUnitMask LiveOut) const override;
};

namespace Thumb2 {

/// What one instruction can add to SP or take from it.
inline constexpr int64_t MaxStackStep = 508;

/// As emit, for a 16-bit instruction that has to write the flags.
inline void emitSettingFlags(MachineFunction &MF, uint16_t Opcode,
                             llvm::ArrayRef<MachineOperand> Ops) {
  emit(MF, Opcode, Ops);
  MF.Operands.back() = defOf(CPSR);
}

/// One instruction that adds as much of `Amount` to SP as it can. Returns that.
inline int64_t emitStackStep(MachineFunction &MF, int64_t Amount) {
  int64_t Part = std::clamp(Amount, -MaxStackStep, MaxStackStep);
  emit(MF, Part < 0 ? tSUBsp : tADDsp,
       {defOf(SP), useOf(SP), immediate(std::abs(Part))});
  return Part;
}

} // namespace Thumb2
} // namespace dagsel
