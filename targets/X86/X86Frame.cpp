// From high addresses to low, a frame holds the incoming arguments, the return
// address, any room for the further arguments of a tail call, the pushed
// registers, the saved XMM registers, the locals, any dynamic allocations, and
// the outgoing arguments. Locals are addressed from RSP unless it moves; then
// from RBP, or from RBX if the frame is also aligned beyond what the ABI gives.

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

namespace {

/// The top of a frame.
struct Saves {
  Saves(const MachineFunction &MF, const FrameLayout &Frame,
        const X86InstrInfo &Target)
      : Lists(Target.Convention.getSaves(MF.Convention)) {
    if (Target.HasAVX) {
      bool IsWhole = savesWholeVectors(MF);
      VectorSize = IsWhole ? 32 : 16;
      Store = IsWhole ? VMOVUPSYmr : VMOVUPSmr;
      Load = IsWhole ? VMOVUPSYrm : VMOVUPSrm;
    }
    for (PhysReg Reg : Lists.Floats)
      FloatBytes += (Frame.SavedUnits & MF.getUnits(Reg)) != 0 ? VectorSize : 0;
    PushedBytes =
        SlotSize * (countUnits(Frame.SavedUnits) - FloatBytes / VectorSize);
    if (MF.Convention == CallConv::Tail)
      for (const FrameObject &Object : MF.Frame)
        if (Object.Role == FrameObject::IncomingArgument)
          Gap = std::max(Gap, -Object.Offset - int64_t{SlotSize});
  }

  const SavedRegisters &Lists;
  int64_t Gap = 0, PushedBytes = 0, FloatBytes = 0;
  int64_t VectorSize = 16;
  uint16_t Store = MOVUPSmr, Load = MOVUPSrm;
};

} // namespace

void X86InstrInfo::planFrame(const MachineFunction &MF,
                             FrameLayout &Frame) const {
  uint64_t StackAlign = Convention.StackAlignment;
  if (MF.Convention != CallConv::C) {
    // Probes write R11. The base pointer is not every convention's to save.
    if (MF.Info.ProbesStack)
      Frame.SavedUnits |= MF.getUnits(R11);
    Frame.SavedUnits &= Convention.getSaves(MF.Convention).Units;
    if (!HasSSE2)
      for (PhysReg Reg : Convention.getSaves(MF.Convention).Floats)
        Frame.SavedUnits &= ~MF.getUnits(Reg);
  }
  Saves Top(MF, Frame, *this);
  // The stack was aligned just before the return address was pushed.
  uint64_t Pushed = SlotSize + Top.Gap + Top.PushedBytes + Top.FloatBytes;
  int64_t AboveFramePointer = 2 * SlotSize + Top.Gap;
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
    Frame.Locals = {RBP, AboveFramePointer - static_cast<int64_t>(Depth)};
  } else {
    Frame.Adjustment =
        llvm::alignTo(Pushed + Needed, MF.HasCalls ? StackAlign : Align) -
        Pushed;
    if (!MF.HasCalls && !MF.Info.NoRedZone && Frame.OutgoingSize == 0 &&
        Frame.Adjustment <= RedZoneSize && MF.Convention != CallConv::Win64)
      Frame.Locals.Offset =
          -static_cast<int64_t>(std::exchange(Frame.Adjustment, 0));
  }
  if (Frame.HasFramePointer)
    Frame.IncomingArguments = {RBP, AboveFramePointer};
  else
    Frame.IncomingArguments = {RSP,
                               static_cast<int64_t>(Pushed + Frame.Adjustment)};
  // No return address lies below these.
  if (MF.Convention == CallConv::X86Interrupt)
    Frame.IncomingArguments.Offset -= SlotSize;
}

static void emitPush(MachineFunction &MF, PhysReg Reg) {
  MF.append(PUSH64r, {useOf(Reg)});
  MF.noteEffect(MoveStack, 0, -int64_t{SlotSize});
}

static void emitPop(MachineFunction &MF, PhysReg Reg) {
  MF.append(POP64r, {defOf(Reg)});
  MF.noteEffect(MoveStack, 0, SlotSize);
}

/// An unwinder is told of `Noted` bytes.
static void emitStackMove(MachineFunction &MF, int64_t Amount, int64_t Noted) {
  if (Amount == 0)
    return;
  MF.append(Amount < 0 ? SUB64ri : ADD64ri,
            {defOf(RSP), useOf(RSP), immediate(std::abs(Amount))});
  MF.noteEffect(MoveStack, 0, Noted);
}

/// `Role` is Save or Restore.
static void transferFloats(MachineFunction &MF, const FrameLayout &Frame,
                           const Saves &Top, FrameEffect::Kind Role) {
  if (Role == Save)
    emitStackMove(MF, -Top.FloatBytes, -Top.FloatBytes);
  int64_t Offset = 0;
  for (PhysReg Reg : Top.Lists.Floats) {
    if ((Frame.SavedUnits & MF.getUnits(Reg)) == 0)
      continue;
    if (Role == Save)
      MF.append(Top.Store, {useOf(RSP), {}, immediate(Offset), useOf(Reg)});
    else
      MF.append(Top.Load, {defOf(Reg), useOf(RSP), {}, immediate(Offset)});
    MF.noteEffect(Role, Reg, Role == Save ? Offset : 0);
    Offset += Top.VectorSize;
  }
  if (Role == Restore)
    emitStackMove(MF, Top.FloatBytes, Top.FloatBytes);
}

static void emitStackGrowth(MachineFunction &MF, const FrameLayout &Frame) {
  int64_t Align = int64_t{1} << Frame.Log2LocalAlign, Size = Frame.Adjustment;
  // The first probe of a dynamic allocation comes a whole interval further
  // down.
  int64_t Untouched = Size + Align + (MF.NeedsFramePointer ? ProbeInterval : 0);
  bool IsProbed = MF.Info.ProbesStack && Untouched >= PageSize;
  PhysReg Top = IsProbed ? R11 : RSP;
  // R11 may have an argument then, but R10 has none.
  bool BorrowsTop = IsProbed && MF.Convention == CallConv::PreserveNone;
  if (BorrowsTop)
    MF.append(MOV64rr, {defOf(R10), useOf(R11)});
  if (IsProbed) {
    // While the probes move the stack pointer, their goal stands still.
    MF.append(LEA64r, {defOf(R11), useOf(RSP), {}, immediate(-Size)});
    MF.noteEffect(Anchor, R11, -Size);
  } else if (Size == SlotSize) {
    emitPush(MF, RAX);
  } else {
    emitStackMove(MF, -Size, -Size);
  }
  if (Frame.IsRealigned)
    MF.append(AND64ri, {defOf(Top), useOf(Top), immediate(-Align)});
  if (IsProbed) {
    MF.append(PROBESTACK, {useOf(R11)});
    MF.noteEffect(MoveStack, 0, -Size);
    MF.noteEffect(Restore, R11);
  }
  if (BorrowsTop)
    MF.append(MOV64rr, {defOf(R11), useOf(R10)});
}

void X86InstrInfo::emitPrologue(MachineFunction &MF,
                                const FrameLayout &Frame) const {
  if (MF.Info.MarksEntry && !Frame.IsLate)
    emitJumpTargetMarker(MF);
  for (unsigned I = 0; I != MF.Info.NumEntryNops; ++I)
    MF.append(NOOP, {});
  if (MF.Info.EntryHook != SymbolId::None)
    MF.append(CALL64pcrel32,
              {MachineOperand::symbol(MF.Info.EntryHook, MO_PLT)});
  Saves Top(MF, Frame, *this);
  emitStackMove(MF, -Top.Gap, -Top.Gap);
  // Whoever follows frame pointers looks for the return address next to each.
  // The copy also serves as a probe.
  if (Top.Gap != 0 && (Frame.HasFramePointer || MF.Info.ProbesStack)) {
    emitReload(MF, R11, {RSP, Top.Gap}, Convention.PointerClass);
    emitSpill(MF, {RSP, 0}, R11, Convention.PointerClass);
  }
  for (PhysReg Reg : Top.Lists.Integers) {
    if (!(Frame.SavedUnits & MF.getUnits(Reg)))
      continue;
    emitPush(MF, Reg);
    MF.noteEffect(Save, Reg);
    if (Reg == RBP && Frame.HasFramePointer) {
      MF.append(MOV64rr, {defOf(RBP), useOf(RSP)});
      MF.noteEffect(Anchor, RBP);
    }
  }
  if (Top.FloatBytes != 0)
    transferFloats(MF, Frame, Top, Save);
  emitStackGrowth(MF, Frame);
  if (Frame.Locals.Base == RBX)
    MF.append(MOV64rr, {defOf(RBX), useOf(RSP)});
  if (MF.Convention == CallConv::X86Interrupt)
    MF.append(CLD, {});
}

void X86InstrInfo::emitEpilogue(MachineFunction &MF, const FrameLayout &Frame,
                                MachineInstr Return) const {
  Saves Top(MF, Frame, *this);
  if (MF.NeedsFramePointer || Frame.IsRealigned) {
    int64_t BelowFramePointer = Top.PushedBytes + Top.FloatBytes - SlotSize;
    emitAddImmediate(MF, RSP, RBP, -BelowFramePointer);
    MF.noteEffect(StackFromAnchor, RBP, -BelowFramePointer);
  } else if (Frame.Adjustment == SlotSize &&
             !(MF.CalleeSavedUnits & ~Frame.SavedUnits & MF.getUnits(RCX)) &&
             !llvm::is_contained(MF.operands(Return), useOf(RCX))) {
    emitPop(MF, RCX);
  } else {
    emitStackMove(MF, Frame.Adjustment, Frame.Adjustment);
  }
  if (Top.FloatBytes != 0)
    transferFloats(MF, Frame, Top, Restore);
  for (PhysReg Reg : llvm::reverse(Top.Lists.Integers))
    if (Frame.SavedUnits & MF.getUnits(Reg)) {
      emitPop(MF, Reg);
      MF.noteEffect(Restore, Reg);
    }
  // A tail call has already moved the return address to where this leaves RSP.
  int64_t Popped = MF.getFacts(Return).Popped;
  emitStackMove(MF, Top.Gap + (Return.Opcode == RET ? 0 : Popped), Top.Gap);
  if (Popped != 0 && Return.Opcode == RET) {
    llvm::SmallVector<MachineOperand, 8> Ops{immediate(Popped)};
    llvm::append_range(Ops, MF.operands(Return));
    Return = MF.remakeInstr(Return, RET16i, Ops);
  }
  if (MF.Convention == CallConv::X86Interrupt) {
    emitStackMove(MF, MF.Info.HasErrorCode ? SlotSize : 0, 0);
    Return.Opcode = IRET;
  }
  MF.Instrs.push_back(Return);
}

} // namespace dagsel
