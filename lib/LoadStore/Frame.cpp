// A small frame is made in one step. A large one takes two, so that the saved
// registers are within reach of the stack pointer in between.

#include "dagsel/LoadStore/InstrInfo.h"

#include "LoadStore/VariadicArea.h"

using namespace dagsel;

int64_t
LoadStoreInstrInfo::getFramePointerDepth(const MachineFunction &MF) const {
  return getVariadicAreaSize(MF.Frame, Convention.StackAlignment) +
         2 * Tables.PointerSize - Convention.FramePointerBias;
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
  const SavedRegisters &Saves = Convention.getSaves(MF.Convention);
  Save({Convention.ReturnAddress, Convention.FramePointer},
       Convention.PointerClass);
  Save(Saves.Integers, Convention.PointerClass);
  Save(Saves.Floats, Saves.FloatsSavedAs);
  return Depth;
}

static int64_t getOutgoingRoom(const FrameLayout &Frame) {
  return llvm::alignTo(Frame.OutgoingSize, uint64_t{1} << Frame.Log2LocalAlign);
}

int64_t LoadStoreInstrInfo::measureFrame(const MachineFunction &MF,
                                         const FrameLayout &Frame) const {
  return llvm::alignTo(forEachSave(MF, Frame, nullptr) + Frame.LocalSize +
                           getOutgoingRoom(Frame),
                       Convention.StackAlignment);
}

void LoadStoreInstrInfo::planFrame(const MachineFunction &MF,
                                   FrameLayout &Frame) const {
  if (MF.HasCalls || Frame.HasFramePointer)
    Frame.SavedUnits |= unitsOf(Convention.ReturnAddress);
  Frame.SavedUnits |= Convention.getSaves(MF.Convention).Unallocated;
  int64_t Outgoing = getOutgoingRoom(Frame), Size = measureFrame(MF, Frame);
  Frame.Adjustment = Size;

  PhysReg SP = Convention.StackPointer, FP = Convention.FramePointer;
  Frame.IncomingArguments = Frame.IsRealigned || MF.NeedsFramePointer
                                ? StackAddress{FP, getFramePointerDepth(MF)}
                                : StackAddress{SP, Size};
  if (Frame.HasBasePointer)
    Frame.Locals = {Convention.BasePointer, Outgoing};
  else if (MF.NeedsFramePointer)
    Frame.Locals = {FP, getFramePointerDepth(MF) - Size + Outgoing};
  else
    Frame.Locals = {SP, Outgoing};
}

int64_t LoadStoreInstrInfo::getFirstAdjustment(const MachineFunction &MF,
                                               const FrameLayout &Frame) const {
  int64_t Size = Frame.Adjustment;
  bool IsSmall = Frame.Adjustment <= getSmallFrameSize() &&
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
    emitSpill(MF, {SP, 0}, Convention.ReturnAddress, Convention.PointerClass);
  }
}

void LoadStoreInstrInfo::emitPrologue(MachineFunction &MF,
                                      const FrameLayout &Frame) const {
  PhysReg SP = Convention.StackPointer, FP = Convention.FramePointer;
  int64_t First = getFirstAdjustment(MF, Frame);
  emitStackMove(MF, -First);
  forEachSave(MF, Frame, [&](PhysReg Reg, RegClassId Class, int64_t Depth) {
    emitSpill(MF, {SP, First - Depth}, Reg, Class);
    MF.noteEffect(FrameEffect::Save, Reg, First - Depth);
  });
  if (Frame.HasFramePointer) {
    int64_t Offset = First - getFramePointerDepth(MF);
    emitAddImmediate(MF, FP, SP, Offset);
    MF.noteEffect(FrameEffect::Anchor, FP, Offset);
  }
  // The probes also cover what aligning the frame may skip.
  int64_t Align = int64_t{1} << Frame.Log2LocalAlign;
  int64_t Slack = Frame.IsRealigned && MF.Info.ProbesStack ? Align : 0;
  emitStackGrowth(MF, static_cast<int64_t>(Frame.Adjustment) - First + Slack);
  emitStackMove(MF, Slack);
  if (Frame.IsRealigned)
    emitAlignDown(MF, SP, Align);
  if (Frame.HasBasePointer)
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
  // The arguments of a tail call must never lie below the stack pointer.
  int64_t Popped = MF.getFacts(Return).Popped;
  if (Popped < 0 && First + Popped != 0) {
    emitAddImmediate(MF, SP, SP, First + Popped);
    MF.noteEffect(FrameEffect::MoveStack, 0, First);
  } else if (Popped >= 0) {
    emitStackMove(MF, First);
  }
  emitLastSteps(MF, Frame, Return);
}

void LoadStoreInstrInfo::emitLastSteps(MachineFunction &MF, const FrameLayout &,
                                       MachineInstr Return) const {
  if (int64_t Popped = MF.getFacts(Return).Popped; Popped > 0)
    emitAddImmediate(MF, Convention.StackPointer, Convention.StackPointer,
                     Popped);
  MF.Instrs.push_back(Return);
}
