// The steps with which the EHABI's unwinder undoes a prologue. They move a
// virtual stack pointer up through the frame, and pop registers from it.

#include "Thumb2Emitter.h"
#include "Thumb2InstrInfo.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ARMEHABI.h"
#include "llvm/Support/LEB128.h"

namespace dagsel {

using namespace Thumb2;
using namespace llvm::ARM::EHABI;

namespace {

using StepList = llvm::SmallVectorImpl<uint8_t>;

/// Its offset is from the stack pointer on entry.
struct SavedSlot {
  int64_t Offset;
  PhysReg Reg;

  bool isDouble() const { return Reg >= D0; }
  int64_t getEnd() const { return Offset + (isDouble() ? 8 : WordSize); }
};

void appendStackMove(StepList &Steps, int64_t Amount) {
  // A short step covers 4 to 256 bytes, and the long one starts at 516.
  constexpr int64_t MaxShort = 0x100, MinLong = 0x204;
  if (Amount >= MinLong) {
    std::array<uint8_t, 10> Bytes{};
    unsigned Size =
        llvm::encodeULEB128((Amount - MinLong) / WordSize, Bytes.data());
    Steps.push_back(UNWIND_OPCODE_INC_VSP_ULEB128);
    Steps.append(Bytes.begin(), Bytes.begin() + Size);
    return;
  }
  uint8_t Step = Amount < 0 ? UNWIND_OPCODE_DEC_VSP : UNWIND_OPCODE_INC_VSP;
  for (int64_t Rest = std::abs(Amount); Rest > 0; Rest -= MaxShort)
    Steps.push_back(Step | (std::min(Rest, MaxShort) / WordSize - 1));
}

/// The registers are those of one push: all from R4 up, or all from D8 up.
void appendPop(StepList &Steps, llvm::ArrayRef<SavedSlot> Run) {
  if (Run.front().isDouble())
    return Steps.push_back(UNWIND_OPCODE_POP_VFP_REG_RANGE_FSTMFDD_D8 |
                           (Run.size() - 1));
  bool HasLR = Run.back().Reg == LR;
  size_t NumOthers = Run.size() - HasLR;
  if (NumOthers != 0 && Run[NumOthers - 1].Reg == R4 + NumOthers - 1)
    return Steps.push_back((HasLR ? UNWIND_OPCODE_POP_REG_RANGE_R4_R14
                                  : UNWIND_OPCODE_POP_REG_RANGE_R4) |
                           (NumOthers - 1));
  unsigned Step = UNWIND_OPCODE_POP_REG_MASK_R4;
  for (const SavedSlot &Slot : Run)
    Step |= 1U << (numberOf(Slot.Reg) - numberOf(R4));
  Steps.append({static_cast<uint8_t>(Step >> 8), static_cast<uint8_t>(Step)});
}

} // namespace

void Thumb2::encodeUnwindSteps(const MachineFunction &MF, StepList &Steps) {
  int64_t Top = 0;
  std::optional<int64_t> Anchor;
  llvm::SmallVector<SavedSlot, 24> Slots;
  for (const FrameEffect &Effect :
       llvm::ArrayRef(MF.FrameEffects).take_front(MF.NumPrologueEffects))
    if (Effect.Role == FrameEffect::MoveStack)
      Top += Effect.Offset;
    else if (Effect.Role == FrameEffect::Save)
      Slots.push_back({Top + Effect.Offset, Effect.Reg});
    else if (Effect.Role == FrameEffect::Anchor)
      Anchor = Top + Effect.Offset;
  std::ranges::sort(Slots, {}, &SavedSlot::Offset);

  if (Anchor)
    Steps.push_back(UNWIND_OPCODE_SET_VSP |
                    numberOf(Machine.Frames->FramePointer));
  int64_t Reached = Anchor.value_or(Top);
  for (llvm::ArrayRef Rest = Slots; !Rest.empty();) {
    size_t Count = 1;
    while (Count != Rest.size() &&
           Rest[Count].Offset == Rest[Count - 1].getEnd() &&
           Rest[Count].Reg > Rest[Count - 1].Reg)
      ++Count;
    appendStackMove(Steps, Rest.front().Offset - Reached);
    appendPop(Steps, Rest.take_front(Count));
    Reached = Rest[Count - 1].getEnd();
    Rest = Rest.drop_front(Count);
  }
  appendStackMove(Steps, -Reached);
}

} // namespace dagsel
