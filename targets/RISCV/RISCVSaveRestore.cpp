// With +save-restore, a prologue calls __riscv_save_N and an epilogue jumps to
// __riscv_restore_N. Those keep RA and the first N of S0 to S11, in that order
// from the top of the frame. What lies below is a frame like any other.

#include "RISCV.h"
#include "RISCVInstrInfo.h"
#include "dagsel/Module/Module.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel {

using namespace RISCV;

/// The routines restore more registers than they are asked to, which would undo
/// a write to one that the program keeps for itself.
static bool mayCallRoutines(const MachineFunction &MF,
                            const FrameLayout &Frame) {
  auto IsVariadicArea = [](const FrameObject &Object) {
    return Object.Role == FrameObject::IncomingArgument && Object.Offset < 0;
  };
  return (MF.Convention == CallConv::C || MF.Convention == CallConv::Fast) &&
         !Frame.HasFramePointer && !MF.ReservedByUser &&
         MF.Info.PinnedRegister == 0 && !MF.Info.IsNaked &&
         llvm::none_of(MF.Frame, IsVariadicArea);
}

static MachineOperand getRoutine(MachineFunction &MF, llvm::StringRef Stem,
                                 size_t NumRegisters) {
  return MachineOperand::symbol(MF.Symbols->getOrDeclareFunction(
      (Stem + llvm::Twine(NumRegisters - 1)).str()));
}

RISCVInstrInfo::SharedSaves
RISCVInstrInfo::findSharedSaves(const MachineFunction &MF,
                                const FrameLayout &Frame) const {
  if (!mayCallRoutines(MF, Frame))
    return {};
  SharedSaves Top{{RA}};
  llvm::append_range(Top.Registers, Convention.getSaves(CallConv::C).Integers);
  while (!Top.Registers.empty() &&
         !(Frame.SavedUnits & unitsOf(Top.Registers.back())))
    Top.Registers.pop_back();
  Top.Size = llvm::alignTo(Top.Registers.size() * Tables.PointerSize,
                           Convention.StackAlignment);
  return Top;
}

FrameLayout RISCVInstrInfo::getRest(FrameLayout Frame,
                                    const SharedSaves &Top) const {
  for (PhysReg Reg : Top.Registers)
    Frame.SavedUnits &= ~unitsOf(Reg);
  Frame.Adjustment -= Top.Size;
  Frame.IncomingArguments.Offset -= Top.Size;
  return Frame;
}

void RISCVInstrInfo::planWithRoutines(const MachineFunction &MF,
                                      FrameLayout &Frame) const {
  SharedSaves Top = findSharedSaves(MF, Frame);
  if (Top.Size == 0)
    return;
  Frame.Adjustment = Top.Size + measureFrame(MF, getRest(Frame, Top));
  Frame.IncomingArguments.Offset = Frame.Adjustment;
}

void RISCVInstrInfo::emitPrologueWithRoutine(MachineFunction &MF,
                                             const FrameLayout &Frame) const {
  SharedSaves Top = findSharedSaves(MF, Frame);
  if (Top.Size != 0) {
    MF.append(CALL_SAVE, {getRoutine(MF, "__riscv_save_", Top.Registers.size()),
                          MachineOperand::imm(0)});
    MF.noteEffect(FrameEffect::MoveStack, 0, -Top.Size);
    int64_t Offset = Top.Size;
    for (PhysReg Reg : Top.Registers)
      MF.noteEffect(FrameEffect::Save, Reg, Offset -= Tables.PointerSize);
  }
  LoadStoreInstrInfo::emitPrologue(MF, getRest(Frame, Top));
}

void RISCVInstrInfo::emitEpilogueWithRoutine(MachineFunction &MF,
                                             const FrameLayout &Frame,
                                             MachineInstr Return) const {
  SharedSaves Top = findSharedSaves(MF, Frame);
  LoadStoreInstrInfo::emitEpilogue(MF, getRest(Frame, Top), Return);
  if (Top.Size == 0)
    return;
  MF.Instrs.pop_back();
  if (!MF.getDesc(Return).isCall()) {
    llvm::SmallVector<MachineOperand, 4> Ops{
        getRoutine(MF, "__riscv_restore_", Top.Registers.size()),
        MachineOperand::imm(0)};
    llvm::append_range(Ops, MF.operands(Return));
    return MF.Instrs.push_back(MF.remakeInstr(Return, TAIL_RESTORE, Ops));
  }
  // The routine would return, so a tail call does its work.
  int64_t Offset = Top.Size;
  for (PhysReg Reg : Top.Registers) {
    Offset -= Tables.PointerSize;
    // Once it is saved, a call of outlined code may overwrite RA.
    if (Reg == RA || (Frame.SavedUnits & unitsOf(Reg)))
      emitReload(MF, Reg, {SP, Offset}, GPRRegClass);
  }
  emitStackMove(MF, Top.Size);
  for (PhysReg Reg : Top.Registers)
    MF.noteEffect(FrameEffect::Restore, Reg);
  MF.Instrs.push_back(Return);
}

} // namespace dagsel
