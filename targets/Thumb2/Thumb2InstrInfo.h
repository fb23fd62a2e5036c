// What the machine passes need of Thumb-2: moves, branches, frames, peepholes.
#pragma once

#include "Thumb2.h"
#include "dagsel/LoadStore/InstrInfo.h"
#include "dagsel/Machine/BlockEditor.h"

namespace dagsel {

class Thumb2InstrInfo : public LoadStoreInstrInfo {
public:
  using LoadStoreInstrInfo::LoadStoreInstrInfo;

  RegUnitMask getCompactUnits() const override;
  void emitCopy(MachineFunction &MF, PhysReg To, PhysReg From,
                RegClassId Class) const override;
  void emitReload(MachineFunction &MF, PhysReg To, StackAddress From,
                  RegClassId Class) const override;
  void emitSpill(MachineFunction &MF, StackAddress To, PhysReg From,
                 RegClassId Class) const override;
  void emitAddImmediate(MachineFunction &MF, PhysReg To, PhysReg From,
                        int64_t Amount) const override;
  bool canSplitBlock(const MachineFunction &MF,
                     llvm::ArrayRef<MachineInstr> Block,
                     size_t At) const override;
  bool invertBranch(MachineFunction &MF, MachineInstr &MI) const override;
  OutliningRules getOutliningRules() const override;

  // Thumb2Frame.cpp
  void planFrame(const MachineFunction &MF, FrameLayout &Frame) const override;
  bool canShrinkWrap() const override { return true; }
  void emitPrologue(MachineFunction &MF,
                    const FrameLayout &Frame) const override;
  void emitEpilogue(MachineFunction &MF, const FrameLayout &Frame,
                    MachineInstr Return) const override;

  // Thumb2Peephole.cpp
  void finishBlock(MachineFunction &MF, uint32_t First,
                   RegUnitMask LiveOut) const override;

  // Thumb2Islands.cpp
  void finishFunction(MachineFunction &MF) const override;

protected:
  // Thumb2Frame.cpp. `SavedSize` has the bytes of the registers that are
  // pushed.
  void placeAreas(const MachineFunction &MF, FrameLayout &Frame,
                  int64_t SavedSize) const;
  static int64_t getHomeSize(const FrameLayout &Frame, int64_t SavedSize);

private:
  /// That is left to finishBlock, which knows what registers are free.
  StackAddress bringInReach(MachineFunction &, uint16_t,
                            StackAddress Address) const override {
    return Address;
  }
};

namespace Thumb2 {

inline RegUnitMask unitsOf(PhysReg Reg) { return Machine.Registers[Reg].Units; }
inline MachineOperand useOf(PhysReg Reg) {
  return MachineOperand::physical(Reg);
}
inline MachineOperand defOf(PhysReg Reg) {
  return MachineOperand::physical(Reg, true);
}
inline MachineOperand immediate(int64_t Value) {
  return MachineOperand::imm(static_cast<int32_t>(Value));
}

/// The saved frame pointer and LR.
inline constexpr int64_t FrameRecordSize = int64_t{2} * WordSize;

/// The list of a push or a pop has a bit for each register, by its number. The
/// lowest number goes at the lowest address.
inline uint32_t getListBit(PhysReg Reg) { return 1U << numberOf(Reg); }
inline constexpr uint32_t PCBit = 1 << 15;
inline int64_t getListSize(uint32_t List) {
  return int64_t{WordSize} * std::popcount(List);
}
inline int64_t getOffsetInList(uint32_t List, PhysReg Reg) {
  return getListSize(List & (getListBit(Reg) - 1));
}

inline bool hasFlags(RegUnitMask Units) { return (Units & unitsOf(CPSR)) != 0; }

[[gnu::always_inline]] inline CondCode getPredicate(const MachineFunction &MF,
                                                    const MachineInstr &MI) {
  const InstrDesc &Desc = MF.getDesc(MI);
  if (!Desc.isPredicable())
    return COND_AL;
  unsigned Slot = Desc.NumOperands - (Desc.hasOptionalDef() ? 2 : 1);
  return static_cast<CondCode>(MF.operands(MI)[Slot].Value);
}

/// Appends an instruction, completing `Ops` with the predicate and the S bit if
/// it has those. `Passed` are the variable operands of a return.
void emit(MachineFunction &MF, uint16_t Opcode,
          llvm::ArrayRef<MachineOperand> Ops, CondCode Predicate = COND_AL,
          llvm::ArrayRef<MachineOperand> Passed = {});
/// One instruction that adds as much of `Amount` as it can. Returns that part.
int64_t emitPartOfAddition(MachineFunction &MF, PhysReg To, PhysReg From,
                           int64_t Amount);
/// Needs no other register, whatever the amount. `To` is SP only if `From` is.
void emitAddition(MachineFunction &MF, PhysReg To, PhysReg From,
                  int64_t Amount);
void emitMove(MachineFunction &MF, PhysReg To, PhysReg From,
              CondCode Predicate = COND_AL);
/// With MOVW and MOVT. Returns the part of `Offset` that is still to be added.
int64_t emitAddressInHalves(MachineFunction &MF, PhysReg To,
                            MachineOperand Symbol, int64_t Offset);
/// A push or a pop, with its effects on the frame. `Padding` has registers that
/// are not being saved.
void transferList(MachineFunction &MF, uint16_t Opcode, uint32_t List,
                  uint32_t Padding = 0);

} // namespace Thumb2
} // namespace dagsel
