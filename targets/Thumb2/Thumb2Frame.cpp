// Lays out a frame so that its prologue and epilogues are short: at best one
// 16-bit push, and one pop that also returns. From high addresses to low:
//
//   incoming arguments
//   home             arguments that came in registers, but must lie next to
//                    those: variadic ones, and the start of a byval. Or room
//                    for the further arguments of a tail call.
//   first push       LR and the saved core registers. A frame pointer points at
//                    its saved self, just below LR, so that a profiler can
//                    follow the chain. Registers numbered above it then take a
//   second push      of their own.
//   saved doubles    from D8 up to the last that is written, as VPUSH needs
//   locals           addressed from SP, or from the base pointer if SP moves.
//                    Offsets reach 4095 bytes up, but only 255 down.
//   dynamic allocations
//   outgoing arguments
//
// LR is saved by the first push, and is then the scratch register.

#include "Thumb2InstrInfo.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel {

using namespace Thumb2;
using enum FrameEffect::Kind;

static constexpr int64_t DoubleSize = 8;

static bool needsProbes(const MachineFunction &MF, const FrameLayout &Frame) {
  // Two frames in a row that are not probed must not span a page, with what
  // they push. Aligning may skip up to the alignment, and so may the padding
  // between the locals and the outgoing arguments.
  constexpr uint64_t MaxUnprobed = 1024;
  uint64_t Size = Frame.LocalSize + Frame.OutgoingSize;
  // A dynamic allocation starts from a stack pointer that has been touched.
  return MF.Info.ProbesStack &&
         (MF.NeedsFramePointer ||
          Size + (uint64_t{2} << Frame.Log2LocalAlign) > MaxUnprobed);
}

namespace {

/// What the prologue pushes, in order.
struct Pushes {
  Pushes(const MachineFunction &MF, const FrameLayout &Frame,
         const FrameConvention &ABI) {
    const SavedRegisters &Saves = ABI.getSaves(MF.Convention);
    for (PhysReg Reg : Saves.Integers)
      if ((Frame.SavedUnits & unitsOf(Reg)) != 0)
        (Frame.HasFramePointer && Reg > ABI.FramePointer ? Second : First) |=
            getListBit(Reg);
    // A list needs two registers, and popping LR into the PC saves a return.
    // Restoring a reserved register would undo what was written to it.
    auto Pad = [&](uint32_t List, std::initializer_list<PhysReg> Choices) {
      return List | getListBit(*llvm::find_if(Choices, [&](PhysReg Reg) {
               return List != getListBit(Reg) &&
                      !(MF.ReservedByUser & unitsOf(Reg));
             }));
    };
    if (First != 0 || (Frame.SavedUnits & unitsOf(LR)) != 0)
      First = (First != 0 ? First : Pad(0, {R4, R5})) | getListBit(LR);
    if (Second == getListBit(R11))
      Second = Pad(Second, {R10, R9, R8});
    else if (std::has_single_bit(Second))
      Second = Pad(Second, {R9, R8, R10, R11});
    for (PhysReg Reg : Saves.Floats)
      if ((Frame.SavedUnits & unitsOf(Reg)) != 0)
        NumDoubles = Reg - D8 + 1;
  }

  int64_t getSize() const {
    return getListSize(First | Second) + DoubleSize * NumDoubles;
  }

  /// A few bytes of locals cost no instruction if the first push makes room for
  /// them with registers that it need not save. Returns those, or none.
  uint32_t getPadding(uint64_t Bytes) const {
    // R0 to R3. The highest come first, since they hold a result least often.
    constexpr uint64_t NumSpare = 4;
    uint64_t NumWords = Bytes / WordSize;
    if (First == 0 || Second != 0 || NumDoubles != 0 || NumWords > NumSpare)
      return 0;
    return llvm::maskTrailingOnes<uint32_t>(NumWords) << (NumSpare - NumWords);
  }

  uint32_t First = 0, Second = 0;
  unsigned NumDoubles = 0;
};

} // namespace

void Thumb2InstrInfo::planFrame(const MachineFunction &MF,
                                FrameLayout &Frame) const {
  if (MF.HasCalls || needsProbes(MF, Frame))
    Frame.SavedUnits |= unitsOf(LR);
  placeAreas(MF, Frame, Pushes(MF, Frame, Convention).getSize());
}

int64_t Thumb2InstrInfo::getHomeSize(const FrameLayout &Frame,
                                     int64_t SavedSize) {
  return Frame.IncomingArguments.Offset -
         (Frame.HasFramePointer
              ? FrameRecordSize
              : SavedSize + static_cast<int64_t>(Frame.Adjustment));
}

void Thumb2InstrInfo::placeAreas(const MachineFunction &MF, FrameLayout &Frame,
                                 int64_t SavedSize) const {
  int64_t HomeSize = 0;
  for (const FrameObject &Object : MF.Frame)
    if (Object.Role == FrameObject::IncomingArgument)
      HomeSize = std::max(HomeSize, -Object.Offset);

  // Only at a call does the AAPCS want the stack aligned to more than a word.
  uint64_t StackAlign = Convention.StackAlignment;
  uint64_t Align =
      std::max(uint64_t{1} << Frame.Log2LocalAlign,
               MF.HasCalls || MF.NeedsFramePointer ? StackAlign : WordSize);
  uint64_t Outgoing = llvm::alignTo(Frame.OutgoingSize, Align);
  uint64_t Pushed = HomeSize + SavedSize;
  uint64_t Size = llvm::alignTo(Pushed + Outgoing + Frame.LocalSize,
                                std::min(Align, StackAlign));
  Frame.Adjustment = Size - Pushed;
  Frame.Locals = {Frame.HasBasePointer ? Convention.BasePointer : PhysReg{SP},
                  static_cast<int64_t>(Outgoing)};
  Frame.IncomingArguments =
      Frame.HasFramePointer
          ? StackAddress{Convention.FramePointer, FrameRecordSize + HomeSize}
          : StackAddress{SP, static_cast<int64_t>(Size)};
}

static void moveStackPointer(MachineFunction &MF, int64_t Amount) {
  while (Amount != 0) {
    int64_t Part = emitPartOfAddition(MF, SP, SP, Amount);
    MF.noteEffect(MoveStack, 0, Part);
    Amount -= Part;
  }
}

void Thumb2::transferList(MachineFunction &MF, uint16_t Opcode, uint32_t List,
                          uint32_t Padding) {
  if (List == 0)
    return;
  bool IsPush = Opcode == PUSH || Opcode == tPUSH;
  uint32_t All = List | Padding;
  emit(MF, Opcode, immediate(All));
  MF.noteEffect(MoveStack, 0, IsPush ? -getListSize(All) : getListSize(All));
  for (; List != 0; List &= List - 1) {
    PhysReg Reg = R0 + std::countr_zero(List);
    MF.noteEffect(IsPush ? Save : Restore, Reg,
                  IsPush ? getOffsetInList(All, Reg) : 0);
  }
}

/// `Opcode` is VPUSH or VPOP.
static void transferDoubles(MachineFunction &MF, uint16_t Opcode,
                            unsigned Count) {
  if (Count == 0)
    return;
  bool IsPush = Opcode == VPUSH;
  emit(MF, Opcode, immediate(Count));
  MF.noteEffect(MoveStack, 0, (IsPush ? -DoubleSize : DoubleSize) * Count);
  for (unsigned I = 0; I != Count; ++I)
    MF.noteEffect(IsPush ? Save : Restore, D8 + I, IsPush ? DoubleSize * I : 0);
}

void Thumb2InstrInfo::emitPrologue(MachineFunction &MF,
                                   const FrameLayout &Frame) const {
  Pushes Saved(MF, Frame, Convention);
  int64_t Size = Frame.Adjustment;
  bool IsProbed = needsProbes(MF, Frame);
  uint32_t Padding = IsProbed ? 0 : Saved.getPadding(Size);
  // The profiler pops the return address, and keeps the arguments.
  if (MF.Info.EntryHook != SymbolId::None) {
    emit(MF, STRpre,
         {defOf(SP), useOf(LR), useOf(SP), immediate(-int64_t{WordSize})});
    MF.append(BL, {MachineOperand::symbol(MF.Info.EntryHook)});
  }
  moveStackPointer(MF, -getHomeSize(Frame, Saved.getSize()));
  transferList(MF, PUSH, Saved.First, Padding);
  if (PhysReg FP = Convention.FramePointer; Frame.HasFramePointer) {
    int64_t Offset = getOffsetInList(Saved.First | Padding, FP);
    emitAddition(MF, FP, SP, Offset);
    MF.noteEffect(Anchor, FP, Offset);
  }
  transferList(MF, PUSH, Saved.Second);
  transferDoubles(MF, VPUSH, Saved.NumDoubles);
  if (IsProbed) {
    // The probes also cover what aligning the frame may skip.
    int64_t Slack = std::max<int64_t>(int64_t{1} << Frame.Log2LocalAlign,
                                      Convention.StackAlignment);
    MF.append(CONST, {defOf(LR), immediate(Size + Slack)});
    MF.append(PROBE, {defOf(LR), useOf(LR)});
    MF.noteEffect(MoveStack, 0, -Size - Slack);
    moveStackPointer(MF, Slack);
  } else if (Padding == 0) {
    moveStackPointer(MF, -Size);
  }
  if (Frame.IsRealigned) {
    // BFC cannot name SP.
    emitMove(MF, LR, SP);
    emit(MF, BFC,
         {defOf(LR), useOf(LR), immediate(0), immediate(Frame.Log2LocalAlign)});
    emitMove(MF, SP, LR);
  }
  if (Frame.HasBasePointer)
    emitMove(MF, Convention.BasePointer, SP);
}

void Thumb2InstrInfo::emitEpilogue(MachineFunction &MF,
                                   const FrameLayout &Frame,
                                   MachineInstr Return) const {
  Pushes Saved(MF, Frame, Convention);
  uint32_t Padding = Saved.getPadding(Frame.Adjustment);
  for (const MachineOperand &Op : MF.operands(Return))
    if (Op.isPhysical() && isLowRegister(Op.getPhysReg()) &&
        (Padding & getListBit(Op.getPhysReg())) != 0)
      Padding = 0;
  if (MF.NeedsFramePointer || Frame.IsRealigned) {
    // SP moves in one step, or a signal handler could overwrite the saves.
    int64_t Offset = FrameRecordSize - Saved.getSize();
    Padding = 0;
    emitAddition(MF, LR, Convention.FramePointer, Offset);
    emitMove(MF, SP, LR);
    MF.noteEffect(StackFromAnchor, Convention.FramePointer, Offset);
  } else if (Padding == 0) {
    moveStackPointer(MF, Frame.Adjustment);
  }
  transferDoubles(MF, VPOP, Saved.NumDoubles);
  transferList(MF, POP, Saved.Second);

  int64_t Rest =
      getHomeSize(Frame, Saved.getSize()) + MF.getFacts(Return).Popped;
  if (Saved.First != 0 && Return.Opcode == RET && Rest == 0) {
    // Nothing runs after it, so there is no effect to note.
    uint32_t List = (Saved.First & ~getListBit(LR)) | Padding | PCBit;
    llvm::SmallVector<MachineOperand, 8> Results(MF.operands(Return));
    return emit(MF, POPRET, immediate(List), COND_AL, Results);
  }
  transferList(MF, POP, Saved.First, Padding);
  moveStackPointer(MF, Rest);
  MF.Instrs.push_back(Return);
}

} // namespace dagsel
