// The frames of Thumb2Frame.cpp, made with 16-bit instructions. A push can name
// only low registers and LR, and a pop only low registers and the PC. So a
// frame that saves anything saves R4 and LR, and R4 is then the scratch
// register. The high registers, which only inline assembly writes, pass through
// it one by one.

#include "Thumb1InstrInfo.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace dagsel {

using namespace Thumb2;

namespace {

constexpr PhysReg FrameScratch = R4;
/// Beyond this, a literal and an addition are shorter than steps.
constexpr int64_t MaxSteppedFrame = 3 * MaxStackStep;

/// What the prologue pushes, in order.
struct ShortPushes {
  explicit ShortPushes(const FrameLayout &Frame) {
    auto IsSaved = [&](PhysReg Reg) {
      return (Frame.SavedUnits & unitsOf(Reg)) != 0;
    };
    for (PhysReg Reg : {R4, R5, R6, R7, LR})
      First |= IsSaved(Reg) ? getListBit(Reg) : 0;
    for (PhysReg Reg : {R11, R10, R9, R8})
      if (IsSaved(Reg))
        High.push_back(Reg);
    if (First != 0 || !High.empty())
      First |= getListBit(FrameScratch) | getListBit(LR);
  }

  int64_t getSize() const {
    return getListSize(First) + WordSize * std::ssize(High);
  }

  uint32_t First = 0;
  llvm::SmallVector<PhysReg, 4> High;
};

/// A jump of over 2 KiB is a BL, and that of a table goes through LR.
bool mayJumpThroughLR(const MachineFunction &MF) {
  // No instruction grows past this, with its literal and its share of a pool.
  constexpr size_t MaxGrownSize = 32, JumpReach = 2048;
  return !MF.JumpTables.empty() ||
         (MF.Blocks.size() > 1 &&
          (MF.Info.Statements ||
           (MF.Instrs.size() + MF.Blocks.size()) * MaxGrownSize > JumpReach));
}

void stepStackPointer(MachineFunction &MF, int64_t Amount) {
  while (Amount != 0) {
    int64_t Part = emitStackStep(MF, Amount);
    MF.noteEffect(FrameEffect::MoveStack, 0, Part);
    Amount -= Part;
  }
}

/// A large amount needs the scratch register to have been saved.
void moveOverLocals(MachineFunction &MF, int64_t Amount) {
  if (std::abs(Amount) <= MaxSteppedFrame)
    return stepStackPointer(MF, Amount);
  MF.append(CONST, {defOf(FrameScratch), immediate(Amount)});
  emit(MF, tADDany, {defOf(SP), useOf(SP), useOf(FrameScratch)});
  MF.noteEffect(FrameEffect::MoveStack, 0, Amount);
}

} // namespace

RegUnitMask Thumb1InstrInfo::getReservedUnits(const MachineFunction &MF) const {
  return Thumb2InstrInfo::getReservedUnits(MF) |
         Machine.RegClasses[HighGPRRegClass].Units;
}

void Thumb1InstrInfo::planFrame(const MachineFunction &MF,
                                FrameLayout &Frame) const {
  // Both areas may be padded to the alignment.
  uint64_t MaxAdjustment = Frame.LocalSize + Frame.OutgoingSize +
                           2 * std::max<uint64_t>(1ULL << Frame.Log2LocalAlign,
                                                  Convention.StackAlignment);
  if (MF.HasCalls || MaxAdjustment > MaxSteppedFrame ||
      (!MF.Info.IsNaked && mayJumpThroughLR(MF)))
    Frame.SavedUnits |= unitsOf(LR);
  placeAreas(MF, Frame, ShortPushes(Frame).getSize());
}

void Thumb1InstrInfo::emitPrologue(MachineFunction &MF,
                                   const FrameLayout &Frame) const {
  ShortPushes Saved(Frame);
  // The profiler pops the return address, and keeps the arguments.
  if (MF.Info.EntryHook != SymbolId::None) {
    emit(MF, tPUSH, immediate(getListBit(LR)));
    MF.append(BL, {MachineOperand::symbol(MF.Info.EntryHook)});
  }
  stepStackPointer(MF, -getHomeSize(Frame, Saved.getSize()));
  transferList(MF, tPUSH, Saved.First);
  if (PhysReg FP = Convention.FramePointer; Frame.HasFramePointer) {
    int64_t Offset = getOffsetInList(Saved.First, FP);
    emit(MF, tADDrsp, {defOf(FP), useOf(SP), immediate(Offset)});
    MF.noteEffect(FrameEffect::Anchor, FP, Offset);
  }
  for (PhysReg Reg : Saved.High) {
    emitMove(MF, FrameScratch, Reg);
    emit(MF, tPUSH, immediate(getListBit(FrameScratch)));
    MF.noteEffect(FrameEffect::MoveStack, 0, -int64_t{WordSize});
    MF.noteEffect(FrameEffect::Save, Reg, 0);
  }
  moveOverLocals(MF, -static_cast<int64_t>(Frame.Adjustment));
  if (Frame.IsRealigned) {
    emitMove(MF, FrameScratch, SP);
    for (uint16_t Shift : {tLSRi, tLSLi})
      emitSettingFlags(MF, Shift,
                       {defOf(FrameScratch), useOf(FrameScratch),
                        immediate(Frame.Log2LocalAlign)});
    emitMove(MF, SP, FrameScratch);
  }
  if (Frame.HasBasePointer)
    emitMove(MF, Convention.BasePointer, SP);
}

void Thumb1InstrInfo::emitEpilogue(MachineFunction &MF,
                                   const FrameLayout &Frame,
                                   MachineInstr Return) const {
  ShortPushes Saved(Frame);
  if (PhysReg FP = Convention.FramePointer;
      MF.NeedsFramePointer || Frame.IsRealigned) {
    // SP moves in one step, or a handler could overwrite the saves.
    int64_t Offset = FrameRecordSize - Saved.getSize();
    emitAddImmediate(MF, FrameScratch, FP, Offset);
    emitMove(MF, SP, FrameScratch);
    MF.noteEffect(FrameEffect::StackFromAnchor, FP, Offset);
  } else {
    moveOverLocals(MF, Frame.Adjustment);
  }
  for (PhysReg Reg : llvm::reverse(Saved.High)) {
    emit(MF, tPOP, immediate(getListBit(FrameScratch)));
    MF.noteEffect(FrameEffect::MoveStack, 0, WordSize);
    emitMove(MF, Reg, FrameScratch);
    MF.noteEffect(FrameEffect::Restore, Reg);
  }

  int64_t Rest =
      getHomeSize(Frame, Saved.getSize()) + MF.getFacts(Return).Popped;
  uint32_t Low = Saved.First & ~getListBit(LR);
  if (Low != 0 && Return.Opcode == RET && Rest == 0) {
    llvm::SmallVector<MachineOperand, 8> Results(MF.operands(Return));
    return emit(MF, tPOPRET, immediate(Low | PCBit), COND_AL, Results);
  }
  if (Low != 0) {
    emit(MF, tLDRsp,
         {defOf(FrameScratch), useOf(SP), immediate(getListSize(Low))});
    emitMove(MF, LR, FrameScratch);
    MF.noteEffect(FrameEffect::Restore, LR);
    transferList(MF, tPOP, Low);
    Rest += WordSize;
  }
  stepStackPointer(MF, Rest);
  MF.Instrs.push_back(Return);
}

} // namespace dagsel
