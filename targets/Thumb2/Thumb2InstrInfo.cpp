#include "Thumb2InstrInfo.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel {

using namespace Thumb2;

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

int64_t Thumb2::emitAddressInHalves(MachineFunction &MF, PhysReg To,
                                    MachineOperand Symbol, int64_t Offset) {
  // The relocations have room for an offset of 16 bits.
  int64_t Near = llvm::isInt<16>(Offset) ? Offset : 0;
  emit(MF, MOVWsym, {defOf(To), Symbol, immediate(Near)});
  emit(MF, MOVTsym, {defOf(To), useOf(To), Symbol, immediate(Near)});
  return Offset - Near;
}

RegUnitMask Thumb2InstrInfo::getCompactUnits() const {
  return ~Machine.RegClasses[HighGPRRegClass].Units;
}

void Thumb2InstrInfo::emitCopy(MachineFunction &MF, PhysReg To, PhysReg From,
                               RegClassId Class) const {
  emit(MF, Tables.MovesOf[Class].Copy, {def(To), use(From)});
}

static void emitSlotAccess(MachineFunction &MF, uint16_t Opcode,
                           MachineOperand Reg, StackAddress Slot) {
  emit(MF, Opcode, {Reg, useOf(Slot.Base), immediate(Slot.Offset)});
  MF.Instrs.back().Log2Align = 2;
}

void Thumb2InstrInfo::emitReload(MachineFunction &MF, PhysReg To,
                                 StackAddress From, RegClassId Class) const {
  emitSlotAccess(MF, Tables.MovesOf[Class].Load, def(To), From);
}

void Thumb2InstrInfo::emitSpill(MachineFunction &MF, StackAddress To,
                                PhysReg From, RegClassId Class) const {
  emitSlotAccess(MF, Tables.MovesOf[Class].Store, use(From), To);
}

void Thumb2InstrInfo::emitAddImmediate(MachineFunction &MF, PhysReg To,
                                       PhysReg From, int64_t Amount) const {
  // Of another register, only a move can write SP.
  if (To == SP)
    emitMove(MF, SP, std::exchange(From, SP));
  emitAddition(MF, To, From, Amount);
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
  if (MI.Opcode != tBcc && MI.Opcode != CBZ && MI.Opcode != BRZ)
    return false;
  MF.operands(MI)[1].Value ^= 1;
  return true;
}

/// The AAPCS lets a linker's veneer change R12 and the flags.
OutliningRules Thumb2InstrInfo::getOutliningRules() const {
  if (Features & FeatureLongCalls)
    return {};
  OutliningRules Rules{BL, TAILB, RET, 4, unitsOf(R12) | unitsOf(CPSR)};
  if (Features & FeatureBaseline)
    Rules.TailCall = TargetOpcode::INVALID;
  return Rules;
}

} // namespace dagsel
