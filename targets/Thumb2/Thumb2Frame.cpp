// From high addresses to low, a frame holds the incoming arguments, room for
// those that came in registers but must lie next to them, the saved core and
// VFP registers, the locals, any dynamic allocations, and the outgoing
// arguments.
//
// Offsets are short only upwards, so locals are addressed from SP, or from a
// copy of it in R6 if it moves. A frame pointer, R7, points at its saved self
// with LR above it; R8 to R11 then take a push of their own.

#include "Thumb2InstrInfo.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel {

using namespace Thumb2;

static constexpr int64_t RecordSize = 8;
static constexpr unsigned Log2StackAlign = 3;
/// In the list of a push or a pop.
static constexpr uint32_t LRBit = 1 << 14, PCBit = 1 << 15, HighBits = 0xF00;

/// Two frames in a row that are not probed must not span a page, and nor must
/// one and the first step of a dynamic allocation.
static bool needsProbes(const MachineFunction &MF, const FrameLayout &Frame) {
  constexpr uint64_t MaxUnprobed = 1024;
  uint64_t Size = Frame.LocalSize + Frame.OutgoingSize;
  return MF.Info.ProbesStack &&
         (MF.NeedsFramePointer ||
          Size + (uint64_t{2} << Frame.Log2LocalAlign) > MaxUnprobed);
}

namespace {

/// What the prologue pushes, in order.
struct SavedRegisters {
  explicit SavedRegisters(const FrameLayout &Frame)
      : HasFramePointer(Frame.IncomingArguments.Base == FramePointer) {
    for (PhysReg Reg = R4; Reg <= R11; ++Reg)
      if ((Frame.SavedUnits & unitsOf(Reg)) != 0)
        First |= 1U << numberOf(Reg);
    if (HasFramePointer) {
      Second = First & HighBits;
      First -= Second;
    }
    // A list needs two registers, and popping LR into the PC saves a return.
    if (First != 0 || (Frame.SavedUnits & unitsOf(LR)) != 0)
      First = (First != 0 ? First : 1U << numberOf(R4)) | LRBit;
    if (std::has_single_bit(Second))
      Second |= Second == 1U << numberOf(R8) ? Second << 1 : Second >> 1;
    for (PhysReg Reg = D8; Reg <= D15; ++Reg)
      if ((Frame.SavedUnits & unitsOf(Reg)) != 0)
        NumDoubles = Reg - D8 + 1;
  }

  int64_t getSize() const {
    return int64_t{WordSize} * (std::popcount(First | Second) + 2 * NumDoubles);
  }

  /// The argument registers whose push would move SP by `Bytes` more, or none.
  uint32_t getPadding(uint64_t Bytes) const {
    if (First == 0 || Second != 0 || NumDoubles != 0 || Bytes > 4 * WordSize)
      return 0;
    // The highest of R0 to R3, which hold no result unless all of them do.
    uint32_t NumWords = Bytes / WordSize;
    return llvm::maskTrailingOnes<uint32_t>(NumWords) << (4 - NumWords);
  }

  /// The room above the pushes.
  int64_t getHomeSize(const FrameLayout &Frame) const {
    return Frame.IncomingArguments.Offset -
           (HasFramePointer
                ? RecordSize
                : getSize() + static_cast<int64_t>(Frame.Adjustment));
  }

  bool HasFramePointer;
  uint32_t First = 0, Second = 0;
  unsigned NumDoubles = 0;
};

} // namespace

RegUnitMask Thumb2InstrInfo::getReservedUnits(const MachineFunction &MF) const {
  return (FrameShape(MF, Log2StackAlign).ReservesFramePointer
              ? unitsOf(FramePointer)
              : 0) |
         (MF.NeedsFramePointer ? unitsOf(BasePointer) : 0);
}

void Thumb2InstrInfo::planFrame(const MachineFunction &MF,
                                FrameLayout &Frame) const {
  RegUnitMask Reserved =
      FrameShape(MF, Log2StackAlign).HasFramePointer ? getReservedUnits(MF) : 0;
  Frame.SavedUnits |=
      Reserved | (MF.HasCalls || needsProbes(MF, Frame) ? unitsOf(LR) : 0);
  Frame.IncomingArguments.Base = Reserved != 0 ? FramePointer : PhysReg{SP};
  int64_t HomeSize = 0;
  for (const FrameObject &Object : MF.Frame)
    if (Object.Role == FrameObject::IncomingArgument)
      HomeSize = std::max(HomeSize, -Object.Offset);

  uint64_t Align =
      uint64_t{1} << std::max<unsigned>(
          Frame.Log2LocalAlign,
          MF.HasCalls || MF.NeedsFramePointer ? Log2StackAlign : 2);
  uint64_t Outgoing = llvm::alignTo(Frame.OutgoingSize, Align);
  uint64_t Pushed = HomeSize + SavedRegisters(Frame).getSize();
  Frame.Adjustment =
      llvm::alignTo(Pushed + Outgoing + Frame.LocalSize,
                    std::min<uint64_t>(Align, 1 << Log2StackAlign)) -
      Pushed;
  Frame.Locals = {MF.NeedsFramePointer ? BasePointer : PhysReg{SP},
                  static_cast<int64_t>(Outgoing)};
  Frame.OutgoingArguments = {SP, 0};
  Frame.IncomingArguments.Offset =
      Reserved != 0 ? RecordSize + HomeSize : Pushed + Frame.Adjustment;
}

/// How far the frame pointer is above the registers of `List`.
static int64_t getDepthBelowRecord(uint32_t List) {
  return int64_t{WordSize} *
         std::popcount(List & ((1U << numberOf(FramePointer)) - 1));
}

static void emitStackGrowth(MachineFunction &MF, int64_t Size) {
  if (Size == 0)
    return;
  emitAddition(MF, SP, SP, -Size);
  MF.noteEffect(FrameEffect::MoveStack, 0, -Size);
}

static void emitPush(MachineFunction &MF, uint32_t List) {
  if (List == 0)
    return;
  emit(MF, PUSH, immediate(List));
  MF.noteEffect(FrameEffect::MoveStack, 0,
                -int64_t{WordSize} * std::popcount(List));
  // Any registers below R4 are only padding.
  for (PhysReg Reg = R4; Reg <= LR; ++Reg)
    if (uint32_t Bit = 1U << numberOf(Reg); List & Bit)
      MF.noteEffect(FrameEffect::Save, Reg,
                    int64_t{WordSize} * std::popcount(List & (Bit - 1)));
}

static void emitPushOfDoubles(MachineFunction &MF, unsigned Count) {
  constexpr int64_t DoubleSize = 8;
  if (Count == 0)
    return;
  emit(MF, VPUSH, immediate(Count));
  MF.noteEffect(FrameEffect::MoveStack, 0, -DoubleSize * Count);
  for (unsigned I = 0; I != Count; ++I)
    MF.noteEffect(FrameEffect::Save, D8 + I, DoubleSize * I);
}

void Thumb2InstrInfo::emitPrologue(MachineFunction &MF,
                                   const FrameLayout &Frame) const {
  SavedRegisters Saved(Frame);
  int64_t Size = Frame.Adjustment;
  uint32_t Padding =
      needsProbes(MF, Frame) ? 0 : Saved.getPadding(Frame.Adjustment);
  emitStackGrowth(MF, Saved.getHomeSize(Frame));
  emitPush(MF, Saved.First | Padding);
  if (Saved.HasFramePointer) {
    int64_t Depth = getDepthBelowRecord(Saved.First | Padding);
    emitAddition(MF, FramePointer, SP, Depth);
    MF.noteEffect(FrameEffect::Anchor, FramePointer, Depth);
  }
  emitPush(MF, Saved.Second);
  emitPushOfDoubles(MF, Saved.NumDoubles);
  if (needsProbes(MF, Frame)) {
    // That also covers what aligning the frame may skip.
    int64_t Slack = int64_t{1}
                    << std::max<unsigned>(Frame.Log2LocalAlign, Log2StackAlign);
    MF.append(CONST, {defOf(LR), immediate(Size + Slack)});
    MF.append(PROBE, {defOf(LR), useOf(LR)});
    emitAddition(MF, SP, SP, Slack);
    MF.noteEffect(FrameEffect::MoveStack, 0, -Size);
  } else if (Padding == 0) {
    emitStackGrowth(MF, Size);
  }
  if (Frame.Log2LocalAlign > Log2StackAlign) {
    // Few instructions may write SP, and LR is saved by now.
    emitMove(MF, LR, SP);
    emit(MF, BFC,
         {defOf(LR), useOf(LR), immediate(0), immediate(Frame.Log2LocalAlign)});
    emitMove(MF, SP, LR);
  }
  if (Frame.Locals.Base == BasePointer)
    emitMove(MF, BasePointer, SP);
}

void Thumb2InstrInfo::emitEpilogue(MachineFunction &MF,
                                   const FrameLayout &Frame,
                                   MachineInstr Return) const {
  SavedRegisters Saved(Frame);
  uint32_t Padding = Saved.getPadding(Frame.Adjustment);
  for (const MachineOperand &Op : MF.operands(Return))
    if (Op.isPhysical() && isLowRegister(Op.getPhysReg()) &&
        (Padding >> numberOf(Op.getPhysReg()) & 1) != 0)
      Padding = 0;
  if (MF.NeedsFramePointer || Frame.Log2LocalAlign > Log2StackAlign) {
    Padding = 0;
    emitAddition(MF, LR, FramePointer, RecordSize - Saved.getSize());
    emitMove(MF, SP, LR);
  } else if (Padding == 0) {
    emitAddition(MF, SP, SP, Frame.Adjustment);
  }
  if (Saved.NumDoubles != 0)
    emit(MF, VPOP, immediate(Saved.NumDoubles));
  if (Saved.Second != 0)
    emit(MF, POP, immediate(Saved.Second));

  int64_t HomeSize = Saved.getHomeSize(Frame);
  if (Saved.First != 0 && Return.Opcode == RET && HomeSize == 0) {
    llvm::SmallVector<MachineOperand, 8> Results(MF.operands(Return));
    emit(MF, POPRET, immediate((Saved.First - LRBit) | Padding | PCBit),
         COND_AL, Results);
    return;
  }
  if (Saved.First != 0)
    emit(MF, POP, immediate(Saved.First | Padding));
  emitAddition(MF, SP, SP, HomeSize);
  MF.Instrs.push_back(Return);
}

} // namespace dagsel
