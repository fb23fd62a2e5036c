#include "AArch64InstrInfo.h"

#include "AArch64.h"
#include "AArch64Immediates.h"

#include "llvm/Support/MathExtras.h"

using namespace dagsel;
using namespace AArch64;

/// A call keeps only the low halves of the callee-saved vector registers.
RegUnitMask
AArch64InstrInfo::getReservedUnits(const MachineFunction &MF) const {
  RegUnitMask Reserved = LoadStoreInstrInfo::getReservedUnits(MF);
  if (MF.HasCalls && llvm::any_of(MF.VirtRegClasses, [](RegClassId Class) {
        return Class == VPRRegClass || Class == VPRLowRegClass ||
               Class == FPR128RegClass;
      }))
    for (PhysReg Reg : Convention.getSaves(CallConv::C).Floats)
      Reserved |= unitsOf(Reg);
  return Reserved;
}

/// If the lowest save is at the stack pointer, it can move that too. A register
/// that fills the gap is saved for free, as half of a pair.
void AArch64InstrInfo::planFrame(const MachineFunction &MF,
                                 FrameLayout &Frame) const {
  // A callee keeps only the low halves of these.
  if (MF.Convention == CallConv::PreserveAll && MF.HasCalls)
    for (PhysReg Reg : Convention.getSaves(CallConv::C).Floats)
      Frame.SavedUnits |= unitsOf(Reg);
  LoadStoreInstrInfo::planFrame(MF, Frame);
  if (countUnits(Frame.SavedUnits) % 2 == 0 || !MF.IsOptimized)
    return;
  for (PhysReg Reg : Convention.getSaves(MF.Convention).Integers.drop_back())
    if (!((Frame.SavedUnits | MF.ReservedByUser) & unitsOf(Reg))) {
      Frame.SavedUnits |= unitsOf(Reg);
      return LoadStoreInstrInfo::planFrame(MF, Frame);
    }
}

bool AArch64InstrInfo::isSigned(const MachineFunction &MF,
                                const FrameLayout &Frame) const {
  return Frame.SavedUnits & unitsOf(X30) ? MF.Info.SignsReturnAddress
                                         : MF.Info.SignsInLeaf;
}

void AArch64InstrInfo::emitPrologue(MachineFunction &MF,
                                    const FrameLayout &Frame) const {
  // Even a direct call is indirect if the linker adds a veneer. It may also
  // land on the instruction that signs.
  if ((MF.Info.MarksEntry || MF.Info.MarksJumpTargets) && !Frame.IsLate &&
      (!isSigned(MF, Frame) || MF.Info.NumEntryNops != 0))
    MF.append(BTI_C, {});
  for (unsigned I = 0; I != MF.Info.NumEntryNops; ++I)
    MF.append(NOP, {});
  if (isSigned(MF, Frame)) {
    MF.append(MF.Info.SignsWithKeyB ? PACIBSP : PACIASP, {});
    MF.noteEffect(FrameEffect::ToggleSignature);
  }
  if (MF.Convention == CallConv::Win64)
    MF.append(FROM_X18, {def(X16)});
  LoadStoreInstrInfo::emitPrologue(MF, Frame);
}

void AArch64InstrInfo::emitLastSteps(MachineFunction &MF,
                                     const FrameLayout &Frame,
                                     MachineInstr Return) const {
  if (MF.Convention == CallConv::Win64)
    MF.append(TO_X18, {use(X16)});
  if (isSigned(MF, Frame)) {
    MF.append(MF.Info.SignsWithKeyB ? AUTIBSP : AUTIASP, {});
    MF.noteEffect(FrameEffect::ToggleSignature);
  }
  // The marker of a function lets in a jump only through X16 or X17.
  if (Return.Opcode == TAILR && MF.Info.MarksJumpTargets) {
    emitCopy(MF, X16, X9, GPR64RegClass);
    llvm::SmallVector<MachineOperand, 8> Passed(
        MF.operands(Return).drop_front());
    Return = MF.remakeInstr(Return, TAILR_X16, Passed);
  }
  LoadStoreInstrInfo::emitLastSteps(MF, Frame, Return);
}

void AArch64InstrInfo::emitJumpTargetMarker(MachineFunction &MF) const {
  MF.append(BTI_J, {});
}

uint16_t AArch64InstrInfo::getProbeLoop() const { return PROBE_LOOP; }

void AArch64InstrInfo::expandPseudo(MachineFunction &MF,
                                    MachineInstr MI) const {
  if (!MF.getDesc(MI).isMoveImm())
    return LoadStoreInstrInfo::expandPseudo(MF, MI);
  PhysReg To = MF.operands(MI)[0].getPhysReg();
  unsigned Bits =
      MF.getDesc(MI).OperandList[0].RegClass == GPR64RegClass ? 64 : 32;
  for (auto [Opcode, Shift, Value] :
       buildConstant(MF.getImm(MF.operands(MI)[1]), Bits)) {
    MachineOperand Imm = MF.makeImm(Value),
                   Position = MachineOperand::imm(Shift);
    if (Opcode == ORRWri || Opcode == ORRXri)
      MF.append(Opcode, {def(To), use(ZR), Imm});
    else if (Opcode == MOVKW || Opcode == MOVKX)
      MF.append(Opcode, {def(To), use(To), Imm, Position});
    else
      MF.append(Opcode, {def(To), Imm, Position});
  }
}

void AArch64InstrInfo::emitAddImmediate(MachineFunction &MF, PhysReg To,
                                        PhysReg From, int64_t Amount) const {
  // An unwinder must see the stack pointer move in one step.
  if (int64_t High = Amount / 4096 * 4096; High != 0 &&
                                           isArithmeticImmediate(High) &&
                                           (To != SP || High == Amount)) {
    MF.append(ADDXri, {def(To), use(From), MF.makeImm(High)});
    From = To;
    Amount -= High;
  }
  LoadStoreInstrInfo::emitAddImmediate(MF, To, From, Amount);
}

/// A logical instruction can write the stack pointer, but not read it.
void AArch64InstrInfo::emitAlignDown(MachineFunction &MF, PhysReg Reg,
                                     uint64_t Align) const {
  emitAddImmediate(MF, Convention.Scratch, Reg, 0);
  MF.append(ANDXri, {def(Reg), use(Convention.Scratch),
                     MF.makeImm(-static_cast<int64_t>(Align))});
}

/// Besides its Reach, every access has an unscaled form.
StackAddress AArch64InstrInfo::bringInReach(MachineFunction &MF,
                                            uint16_t Opcode,
                                            StackAddress Address) const {
  if (llvm::isInt<9>(Address.Offset) ||
      Tables.ReachOf[Opcode].contains(Address.Offset))
    return Address;
  int64_t Low = Address.Offset & 0xfff;
  if (!Tables.ReachOf[Opcode].contains(Low))
    Low = 0;
  emitAddImmediate(MF, Convention.Scratch, Address.Base, Address.Offset - Low);
  return {Convention.Scratch, Low};
}
