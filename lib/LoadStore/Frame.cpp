// A small frame is made in one step. A large one takes two, so that the saved
// registers are within reach of the stack pointer in between.

#include "dagsel/LoadStore/InstrInfo.h"

#include "LoadStore/VariadicArea.h"

using namespace dagsel;

FrameShape LoadStoreInstrInfo::getShape(const MachineFunction &MF) const {
  return {MF, llvm::Log2_32(Convention.StackAlignment)};
}

int64_t
LoadStoreInstrInfo::getFramePointerDepth(const MachineFunction &MF) const {
  return getVariadicAreaSize(MF.Frame, Convention.StackAlignment) +
         2 * Tables.PointerSize - Convention.FramePointerBias;
}

RegUnitMask
LoadStoreInstrInfo::getReservedUnits(const MachineFunction &MF) const {
  FrameShape Is = getShape(MF);
  return (Is.ReservesFramePointer ? unitsOf(Convention.FramePointer) : 0) |
         (Is.HasBasePointer ? unitsOf(Convention.BasePointer) : 0);
}

uint64_t LoadStoreInstrInfo::getMaxFrameSize() const {
  // The rest of a 32-bit immediate is for offsets into an object.
  return (uint64_t{1} << 31) - (uint64_t{1} << 25);
}

int64_t LoadStoreInstrInfo::getOutgoingSize(const MachineFunction &MF) const {
  for (const FrameObject &Object : MF.Frame)
    if (Object.Role == FrameObject::OutgoingArguments)
      return llvm::alignTo(Object.Size, Convention.StackAlignment);
  return 0;
}

int64_t LoadStoreInstrInfo::forEachSave(
    const MachineFunction &MF, const FrameLayout &Frame,
    llvm::function_ref<void(PhysReg, RegClassId, int64_t)> Visit) const {
  int64_t Depth = getVariadicAreaSize(MF.Frame, Convention.StackAlignment);
  RegUnitMask Unsaved = Frame.SavedUnits;
  auto Save = [&](llvm::ArrayRef<PhysReg> Registers, RegClassId Class) {
    for (PhysReg Reg : Registers) {
      if (!(std::exchange(Unsaved, Unsaved & ~unitsOf(Reg)) & unitsOf(Reg)))
        continue;
      unsigned Size = Tables.Machine->RegClasses[Class].Size;
      Depth = llvm::alignTo(Depth + Size, Size);
      if (Visit)
        Visit(Reg, Class, Depth);
    }
  };
  Save({Convention.ReturnAddress, Convention.FramePointer}, Convention.SavedAs);
  Save(Convention.CalleeSaved, Convention.SavedAs);
  Save(Convention.CalleeSavedFloats, Convention.FloatsSavedAs);
  return Depth;
}

void LoadStoreInstrInfo::planFrame(const MachineFunction &MF,
                                   FrameLayout &Frame) const {
  FrameShape Is = getShape(MF);
  Frame.SavedUnits |=
      (Is.HasFramePointer ? unitsOf(Convention.FramePointer) : 0) |
      (Is.HasBasePointer ? unitsOf(Convention.BasePointer) : 0);
  if (MF.HasCalls || Is.HasFramePointer)
    Frame.SavedUnits |= unitsOf(Convention.ReturnAddress);
  uint64_t StackAlign = Convention.StackAlignment;
  if (Is.IsRealigned)
    Frame.Log2LocalAlign =
        std::max<uint8_t>(Frame.Log2LocalAlign, llvm::Log2_64(StackAlign) + 1);
  int64_t Outgoing =
      llvm::alignTo(getOutgoingSize(MF), uint64_t{1} << Frame.Log2LocalAlign);
  int64_t Size = llvm::alignTo(
      forEachSave(MF, Frame, nullptr) + Frame.LocalSize + Outgoing, StackAlign);
  Frame.Adjustment = Size;

  PhysReg SP = Convention.StackPointer, FP = Convention.FramePointer;
  Frame.OutgoingArguments = {SP, 0};
  Frame.IncomingArguments = Is.IsRealigned || MF.NeedsFramePointer
                                ? StackAddress{FP, getFramePointerDepth(MF)}
                                : StackAddress{SP, Size};
  if (Is.HasBasePointer)
    Frame.Locals = {Convention.BasePointer, Outgoing};
  else if (MF.NeedsFramePointer)
    Frame.Locals = {FP, getFramePointerDepth(MF) - Size + Outgoing};
  else
    Frame.Locals = {SP, Outgoing};
}

int64_t LoadStoreInstrInfo::getFirstAdjustment(const MachineFunction &MF,
                                               const FrameLayout &Frame) const {
  // Nearer than this, short and paired forms of a store usually reach.
  constexpr uint64_t SmallFrame = 496;
  int64_t Size = Frame.Adjustment;
  bool IsSmall = Frame.Adjustment <= SmallFrame &&
                 Tables.ReachOf[Tables.Frame.AddImmediate].contains(Size);
  return IsSmall ? Size
                 : llvm::alignTo(forEachSave(MF, Frame, nullptr),
                                 Convention.StackAlignment);
}

void LoadStoreInstrInfo::emitStackMove(MachineFunction &MF,
                                       int64_t Amount) const {
  if (Amount == 0)
    return;
  emitAddImmediate(MF, Convention.StackPointer, Convention.StackPointer,
                   Amount);
  MF.noteEffect(FrameEffect::MoveStack, 0, Amount);
}

/// A probe is a store of any register, to a page that nothing else uses yet.
void LoadStoreInstrInfo::emitStackGrowth(MachineFunction &MF,
                                         int64_t Size) const {
  if (!MF.Info.ProbesStack)
    return emitStackMove(MF, -Size);
  constexpr int64_t MaxUnrolledProbes = 4;
  PhysReg SP = Convention.StackPointer;
  if (uint16_t Loop = getProbeLoop();
      Loop && Size > MaxUnrolledProbes * ProbeInterval) {
    // While the loop moves the stack pointer, its goal stands still.
    int64_t Whole = Size - Size % ProbeInterval;
    emitAddImmediate(MF, Convention.Scratch, SP, -Whole);
    MF.noteEffect(FrameEffect::Anchor, Convention.Scratch, -Whole);
    MF.append(Loop, {});
    MF.noteEffect(FrameEffect::MoveStack, 0, -Whole);
    MF.noteEffect(FrameEffect::Restore, Convention.Scratch);
    Size -= Whole;
  }
  for (; Size > 0; Size -= ProbeInterval) {
    emitStackMove(MF, -std::min(Size, ProbeInterval));
    emitSpill(MF, {SP, 0}, Convention.ReturnAddress, Convention.SavedAs);
  }
}

void LoadStoreInstrInfo::emitPrologue(MachineFunction &MF,
                                      const FrameLayout &Frame) const {
  FrameShape Is = getShape(MF);
  PhysReg SP = Convention.StackPointer, FP = Convention.FramePointer;
  int64_t First = getFirstAdjustment(MF, Frame);
  emitStackMove(MF, -First);
  forEachSave(MF, Frame, [&](PhysReg Reg, RegClassId Class, int64_t Depth) {
    emitSpill(MF, {SP, First - Depth}, Reg, Class);
    MF.noteEffect(FrameEffect::Save, Reg, First - Depth);
  });
  if (Is.HasFramePointer) {
    int64_t Offset = First - getFramePointerDepth(MF);
    emitAddImmediate(MF, FP, SP, Offset);
    MF.noteEffect(FrameEffect::Anchor, FP, Offset);
  }
  // The probes also cover what aligning the frame may skip.
  int64_t Align = int64_t{1} << Frame.Log2LocalAlign;
  int64_t Slack = Is.IsRealigned && MF.Info.ProbesStack ? Align : 0;
  emitStackGrowth(MF, static_cast<int64_t>(Frame.Adjustment) - First + Slack);
  emitStackMove(MF, Slack);
  if (Is.IsRealigned)
    emitAlignDown(MF, SP, Align);
  if (Is.HasBasePointer)
    emitAddImmediate(MF, Convention.BasePointer, SP, 0);
}

void LoadStoreInstrInfo::emitEpilogue(MachineFunction &MF,
                                      const FrameLayout &Frame,
                                      MachineInstr Return) const {
  PhysReg SP = Convention.StackPointer;
  int64_t First = getFirstAdjustment(MF, Frame);
  auto [Base, Top] = Frame.IncomingArguments;
  if (Base == SP) {
    emitStackMove(MF, Top - First);
  } else {
    emitAddImmediate(MF, SP, Base, Top - First);
    MF.noteEffect(FrameEffect::StackFromAnchor, Base, Top - First);
  }
  forEachSave(MF, Frame, [&](PhysReg Reg, RegClassId Class, int64_t Depth) {
    emitReload(MF, Reg, {SP, First - Depth}, Class);
    MF.noteEffect(FrameEffect::Restore, Reg);
  });
  emitStackMove(MF, First);
  MF.Instrs.push_back(Return);
}
