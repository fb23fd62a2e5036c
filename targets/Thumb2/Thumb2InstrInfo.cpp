#include "Thumb2InstrInfo.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel {

using namespace Thumb2;

CondCode Thumb2::getPredicate(const MachineFunction &MF,
                              const MachineInstr &MI) {
  const InstrDesc &Desc = MF.getDesc(MI);
  if (!Desc.isPredicable())
    return COND_AL;
  unsigned Slot = Desc.NumOperands - (Desc.hasOptionalDef() ? 2 : 1);
  return static_cast<CondCode>(MF.operands(MI)[Slot].Value);
}

void Thumb2::emit(MachineFunction &MF, uint16_t Opcode,
                  llvm::ArrayRef<MachineOperand> Ops, CondCode Predicate,
                  llvm::ArrayRef<MachineOperand> Passed) {
  const InstrDesc &Desc = Machine.Instrs[Opcode];
  MF.append(Opcode, Ops);
  if (Desc.isPredicable())
    MF.Operands.push_back(immediate(Predicate));
  if (Desc.hasOptionalDef())
    MF.Operands.emplace_back();
  llvm::append_range(MF.Operands, Passed);
  MF.Instrs.back().NumOperands = Desc.NumOperands + Passed.size();
}

void Thumb2::emitMove(MachineFunction &MF, PhysReg To, PhysReg From,
                      CondCode Predicate) {
  if (To != From)
    emit(MF,
         To >= D0   ? VMOVD
         : To >= S0 ? VMOVS
                    : MOVr,
         {defOf(To), useOf(From)}, Predicate);
}

int64_t Thumb2::emitPartOfAddition(MachineFunction &MF, PhysReg To,
                                   PhysReg From, int64_t Amount) {
  auto Part = static_cast<uint32_t>(std::abs(Amount));
  uint16_t Opcode = Amount < 0 ? SUBri : ADDri;
  // ADDW has twelve plain bits. Of more, the top eight are a modified
  // immediate.
  if (Part > 4095)
    Part &= 0xFF000000 >> std::countl_zero(Part);
  else if (!isModifiedImmediate(Part))
    Opcode = Amount < 0 ? SUBW : ADDW;
  emit(MF, Opcode, {defOf(To), useOf(From), immediate(Part)});
  return Amount < 0 ? -int64_t{Part} : Part;
}

void Thumb2::emitAddition(MachineFunction &MF, PhysReg To, PhysReg From,
                          int64_t Amount) {
  if (Amount == 0)
    emitMove(MF, To, From);
  for (; Amount != 0; From = To)
    Amount -= emitPartOfAddition(MF, To, From, Amount);
}

RegUnitMask Thumb2InstrInfo::getCompactUnits() const {
  return ~Machine.RegClasses[HighGPRRegClass].Units;
}

void Thumb2InstrInfo::emitCopy(MachineFunction &MF, PhysReg To, PhysReg From,
                               RegClassId) const {
  emitMove(MF, To, From);
}

/// finishBlock deals with an offset that is out of range.
static void emitSlotAccess(MachineFunction &MF, MachineOperand Reg,
                           StackAddress Slot) {
  uint16_t Opcode = Reg.IsDef ? LDRi : STRi;
  if (Reg.getPhysReg() >= D0)
    Opcode = Reg.IsDef ? VLDRD : VSTRD;
  else if (Reg.getPhysReg() >= S0)
    Opcode = Reg.IsDef ? VLDRS : VSTRS;
  emit(MF, Opcode, {Reg, useOf(Slot.Base), immediate(Slot.Offset)});
  MF.Instrs.back().Log2Align = 2;
}

void Thumb2InstrInfo::emitReload(MachineFunction &MF, PhysReg To,
                                 StackAddress From, RegClassId) const {
  emitSlotAccess(MF, defOf(To), From);
}

void Thumb2InstrInfo::emitSpill(MachineFunction &MF, StackAddress To,
                                PhysReg From, RegClassId) const {
  emitSlotAccess(MF, useOf(From), To);
}

void Thumb2InstrInfo::emitFrameAccess(MachineFunction &MF, MachineInstr MI,
                                      unsigned OperandNo,
                                      StackAddress Object) const {
  llvm::MutableArrayRef<MachineOperand> Ops = MF.operands(MI);
  Ops[OperandNo] = useOf(Object.Base);
  Ops[OperandNo + 1].Value += Object.Offset;
  MF.Instrs.push_back(MI);
}

/// Flags that cross into a block would keep the whole function from narrowing.
bool Thumb2InstrInfo::canSplitBlock(const MachineFunction &MF,
                                    llvm::ArrayRef<MachineInstr> Block,
                                    size_t At) const {
  for (const MachineInstr &MI : Block.drop_front(At))
    if (RegAccess Access = getRegAccess(MF, MI); hasFlags(Access.all()))
      return !hasFlags(Access.Reads);
  return true;
}

bool Thumb2InstrInfo::invertBranch(MachineFunction &MF,
                                   MachineInstr &MI) const {
  if (MI.Opcode != tBcc && MI.Opcode != CBZ)
    return false;
  MF.operands(MI)[1].Value ^= 1;
  return true;
}

void Thumb2InstrInfo::emitJump(MachineFunction &MF,
                               MachineOperand Target) const {
  MF.append(tB, Target);
}

} // namespace dagsel
