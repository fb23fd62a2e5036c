// A small frame is made in one step. A large one takes two, so that the saved
// registers are within reach of the stack pointer in between.

#include "dagsel/LoadStore/InstrInfo.h"

#include "LoadStore/VariadicArea.h"

using namespace dagsel;

/// Settled before allocation, since it decides which registers are reserved.
struct LoadStoreInstrInfo::Shape {
  bool IsRealigned, HasFramePointer, HasBasePointer;
  /// From the incoming arguments to the frame pointer.
  int64_t FramePointerDepth;
};

LoadStoreInstrInfo::Shape
LoadStoreInstrInfo::getShape(const MachineFunction &MF) const {
  bool IsRealigned = llvm::any_of(MF.Frame, [&](const FrameObject &Object) {
    return Object.Log2Align > llvm::Log2_32(Convention.StackAlignment) &&
           Object.Role != FrameObject::IncomingArgument;
  });
  return {IsRealigned,
          IsRealigned || MF.NeedsFramePointer || MF.Info.KeepFramePointer,
          IsRealigned && MF.NeedsFramePointer,
          getVariadicAreaSize(MF.Frame, Convention.StackAlignment) +
              2 * Tables.PointerSize - Convention.FramePointerBias};
}

RegUnitMask
LoadStoreInstrInfo::getReservedUnits(const MachineFunction &MF) const {
  Shape Is = getShape(MF);
  return (Is.HasFramePointer ? unitsOf(Convention.FramePointer) : 0) |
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
  Shape Is = getShape(MF);
  Frame.SavedUnits |= getReservedUnits(MF);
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
                                ? StackAddress{FP, Is.FramePointerDepth}
                                : StackAddress{SP, Size};
  if (Is.HasBasePointer)
    Frame.Locals = {Convention.BasePointer, Outgoing};
  else if (MF.NeedsFramePointer)
    Frame.Locals = {FP, Is.FramePointerDepth - Size + Outgoing};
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

void LoadStoreInstrInfo::emitPrologue(MachineFunction &MF,
                                      const FrameLayout &Frame) const {
  Shape Is = getShape(MF);
  PhysReg SP = Convention.StackPointer;
  int64_t First = getFirstAdjustment(MF, Frame);
  emitAddImmediate(MF, SP, SP, -First);
  forEachSave(MF, Frame, [&](PhysReg Reg, RegClassId Class, int64_t Depth) {
    emitSpill(MF, {SP, First - Depth}, Reg, Class);
  });
  if (Is.HasFramePointer)
    emitAddImmediate(MF, Convention.FramePointer, SP,
                     First - Is.FramePointerDepth);
  emitAddImmediate(MF, SP, SP, First - static_cast<int64_t>(Frame.Adjustment));
  if (Is.IsRealigned)
    emitAlignDown(MF, SP, uint64_t{1} << Frame.Log2LocalAlign);
  if (Is.HasBasePointer)
    emitAddImmediate(MF, Convention.BasePointer, SP, 0);
}

void LoadStoreInstrInfo::emitEpilogue(MachineFunction &MF,
                                      const FrameLayout &Frame,
                                      MachineInstr Return) const {
  PhysReg SP = Convention.StackPointer;
  int64_t First = getFirstAdjustment(MF, Frame);
  StackAddress Top = Frame.IncomingArguments;
  emitAddImmediate(MF, SP, Top.Base, Top.Offset - First);
  forEachSave(MF, Frame, [&](PhysReg Reg, RegClassId Class, int64_t Depth) {
    emitReload(MF, Reg, {SP, First - Depth}, Class);
  });
  emitAddImmediate(MF, SP, SP, First);
  MF.Instrs.push_back(Return);
}
