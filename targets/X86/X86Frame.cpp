// From high addresses to low, a frame holds the incoming arguments, the return
// address, the saved registers, the locals, any dynamic allocations, and the
// outgoing arguments. Locals are addressed from RSP unless it moves; then from
// RBP, or from RBX if the frame is also aligned beyond what the ABI gives.

#include "X86InstrInfo.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <bit>

namespace dagsel {

using namespace X86;
using enum FrameEffect::Kind;

static constexpr uint64_t SlotSize = 8, RedZoneSize = 128;
static constexpr int64_t PageSize = 4096;

static MachineOperand immediate(int64_t Value) {
  return MachineOperand::imm(static_cast<int32_t>(Value));
}

void X86InstrInfo::planFrame(const MachineFunction &MF,
                             FrameLayout &Frame) const {
  uint64_t StackAlign = Convention.StackAlignment;
  // The stack was aligned just before the return address was pushed.
  uint64_t Pushed = SlotSize * (1 + countUnits(Frame.SavedUnits));
  uint64_t Align = std::max(SlotSize, uint64_t{1} << Frame.Log2LocalAlign);
  uint64_t Outgoing = llvm::alignTo(Frame.OutgoingSize, Align);
  uint64_t Needed = Outgoing + Frame.LocalSize;
  Frame.Locals = {Frame.HasBasePointer ? RBX : RSP,
                  static_cast<int64_t>(Outgoing)};

  if (Frame.IsRealigned) {
    Frame.Adjustment = Needed;
  } else if (MF.NeedsFramePointer) {
    uint64_t Depth = llvm::alignTo(Pushed + Frame.LocalSize, StackAlign);
    Frame.Adjustment = Depth + Outgoing - Pushed;
    Frame.Locals = {RBP, static_cast<int64_t>(2 * SlotSize - Depth)};
  } else {
    Frame.Adjustment =
        llvm::alignTo(Pushed + Needed, MF.HasCalls ? StackAlign : Align) -
        Pushed;
    if (!MF.HasCalls && !MF.Info.NoRedZone && Frame.OutgoingSize == 0 &&
        Frame.Adjustment <= RedZoneSize)
      Frame.Locals.Offset =
          -static_cast<int64_t>(std::exchange(Frame.Adjustment, 0));
  }
  if (Frame.HasFramePointer)
    Frame.IncomingArguments = {RBP, 2 * SlotSize};
  else
    Frame.IncomingArguments = {RSP,
                               static_cast<int64_t>(Pushed + Frame.Adjustment)};
}

static void emitPush(MachineFunction &MF, PhysReg Reg) {
  MF.append(PUSH64r, {useOf(Reg)});
  MF.noteEffect(MoveStack, 0, -int64_t{SlotSize});
}

static void emitPop(MachineFunction &MF, PhysReg Reg) {
  MF.append(POP64r, {defOf(Reg)});
  MF.noteEffect(MoveStack, 0, SlotSize);
}

static void emitStackGrowth(MachineFunction &MF, const FrameLayout &Frame) {
  int64_t Align = int64_t{1} << Frame.Log2LocalAlign, Size = Frame.Adjustment;
  // The first probe of a dynamic allocation comes a whole interval further
  // down.
  int64_t Untouched = Size + Align + (MF.NeedsFramePointer ? ProbeInterval : 0);
  bool IsProbed = MF.Info.ProbesStack && Untouched >= PageSize;
  PhysReg Top = IsProbed ? R11 : RSP;
  if (IsProbed) {
    // While the probes move the stack pointer, their goal stands still.
    MF.append(LEA64r, {defOf(R11), useOf(RSP), {}, immediate(-Size)});
    MF.noteEffect(Anchor, R11, -Size);
  } else if (Size == SlotSize) {
    emitPush(MF, RAX);
  } else if (Size != 0) {
    MF.append(SUB64ri, {defOf(RSP), useOf(RSP), immediate(Size)});
    MF.noteEffect(MoveStack, 0, -Size);
  }
  if (Frame.IsRealigned)
    MF.append(AND64ri, {defOf(Top), useOf(Top), immediate(-Align)});
  if (IsProbed) {
    MF.append(PROBESTACK, {useOf(R11)});
    MF.noteEffect(MoveStack, 0, -Size);
    MF.noteEffect(Restore, R11);
  }
}

void X86InstrInfo::emitPrologue(MachineFunction &MF,
                                const FrameLayout &Frame) const {
  if (MF.Info.MarksEntry)
    emitJumpTargetMarker(MF);
  for (PhysReg Reg : Convention.getSaves(MF.Convention).Integers) {
    if (!(Frame.SavedUnits & MF.getUnits(Reg)))
      continue;
    emitPush(MF, Reg);
    MF.noteEffect(Save, Reg);
    if (Reg == RBP && Frame.HasFramePointer) {
      MF.append(MOV64rr, {defOf(RBP), useOf(RSP)});
      MF.noteEffect(Anchor, RBP);
    }
  }
  emitStackGrowth(MF, Frame);
  if (Frame.Locals.Base == RBX)
    MF.append(MOV64rr, {defOf(RBX), useOf(RSP)});
}

void X86InstrInfo::emitEpilogue(MachineFunction &MF, const FrameLayout &Frame,
                                MachineInstr Return) const {
  if (MF.NeedsFramePointer || Frame.IsRealigned) {
    int64_t BelowFramePointer = SlotSize * (countUnits(Frame.SavedUnits) - 1);
    emitAddImmediate(MF, RSP, RBP, -BelowFramePointer);
    MF.noteEffect(StackFromAnchor, RBP, -BelowFramePointer);
  } else if (Frame.Adjustment == SlotSize &&
             !(MF.CalleeSavedUnits & ~Frame.SavedUnits & MF.getUnits(RCX)) &&
             !llvm::is_contained(MF.operands(Return), useOf(RCX))) {
    emitPop(MF, RCX);
  } else if (Frame.Adjustment != 0) {
    MF.append(ADD64ri, {defOf(RSP), useOf(RSP), immediate(Frame.Adjustment)});
    MF.noteEffect(MoveStack, 0, Frame.Adjustment);
  }
  for (PhysReg Reg : llvm::reverse(Convention.getSaves(MF.Convention).Integers))
    if (Frame.SavedUnits & MF.getUnits(Reg)) {
      emitPop(MF, Reg);
      MF.noteEffect(Restore, Reg);
    }
  MF.Instrs.push_back(Return);
}

} // namespace dagsel
