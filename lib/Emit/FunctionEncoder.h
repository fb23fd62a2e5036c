// Turns one function into bytes, giving each branch its shortest form.
#pragma once

#include "dagsel/Emit/TargetEmitter.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

namespace dagsel {

/// What a stack map has made of a call, so that others can patch it.
struct PatchArea {
  bool HasCall = true;
  /// They follow the call.
  llvm::SmallVector<uint8_t, 16> Nops;
};
/// Nothing for an instruction that is just itself.
std::optional<PatchArea> findPatchArea(const MachineFunction &MF,
                                       const MachineInstr &MI,
                                       const TargetEmitter &Target);

/// Keeps its memory from one function to the next.
class FunctionEncoder {
public:
  /// Decides where everything goes. Offsets count from the function's start.
  /// With `OnlyMeasure`, inline assembly counts as the most that it may take,
  /// and nothing may be written.
  llvm::Error layOut(const MachineFunction &MF, const TargetEmitter &Target,
                     bool OnlyMeasure = false);

  uint32_t getSize() const { return getFixedOffset() + Gaps.back().Shift; }
  uint32_t getBlockOffset(uint32_t Block) const {
    return getOffset(Blocks[Block]);
  }
  /// Of one of the function's UnwindMarks.
  uint32_t getMarkOffset(uint32_t Mark) const { return getOffset(Marks[Mark]); }

  /// With debug info or sites: the offsets by debug::Point.
  std::vector<uint32_t> getPointOffsets() const;

  /// Puts the forms that the branches took into a copy of the instructions.
  void applyRelaxation(llvm::MutableArrayRef<MachineInstr> Instrs) const;

  /// Writes getSize() bytes, and returns the fields that the linker fills in.
  llvm::ArrayRef<OperandFixup> write(uint8_t *Out);

private:
  /// A place among the fixed bytes for a branch, or for padding.
  struct Gap {
    /// INVALID for padding.
    MachineInstr Branch;
    uint32_t FixedOffset = 0;
    /// The sizes of all the gaps before it.
    uint32_t Shift = 0;
    /// The block to reach, or for padding, the alignment.
    uint32_t Goal = 0;
    /// Of the branch, in the function's instructions, or the block's
    /// MaxPadding.
    uint32_t Position = 0;

    uint32_t getPadding(uint32_t Offset) const {
      uint32_t Bytes = -Offset & (Goal - 1);
      return Bytes <= Position || Position == UINT8_MAX ? Bytes : 0;
    }
  };
  struct Place {
    uint32_t FixedOffset = 0, NextGap = 0;
  };

  uint32_t getOffset(Place At) const {
    return At.FixedOffset + Gaps[At.NextGap].Shift;
  }
  /// Places the marks that have this position, and returns the next one's.
  uint32_t placeMarks(uint32_t Position, uint32_t FixedOffset);
  uint32_t getFixedOffset() const { return Cursor.Next - FixedBytes.data(); }
  void makeRoom(size_t Count);
  void encode(const MachineInstr &MI);
  bool encodePatchArea(const MachineInstr &Call);
  llvm::Error checkOddity(const MachineInstr &MI);
  llvm::Error encodeFixedBytes();
  void measureGaps();
  llvm::Error relaxBranches();
  int64_t getDistance(const Gap &G) const {
    return int64_t{getBlockOffset(G.Goal)} - (G.FixedOffset + G.Shift);
  }

  const MachineFunction *MF = nullptr;
  const TargetEmitter *Target = nullptr;
  /// The instructions that do not depend on where any block is.
  FlatList<uint8_t> FixedBytes;
  /// Where they end, and the last place that has room for another.
  CodeCursor Cursor;
  const uint8_t *Limit = nullptr;
  bool OnlyMeasures = false;
  /// An empty one follows the last byte.
  FlatList<Gap> Gaps;
  FlatList<Place> Blocks, Marks;
  /// With debug info or sites: by instruction, and one more.
  std::vector<Place> Starts;
  std::vector<OperandFixup> Fixups;
};

/// Blocks are aligned relative to the function, so it is aligned as they are.
uint8_t getLog2FunctionAlign(const MachineFunction &MF,
                             const ObjectFormat &Format);

/// For a pseudo that the target should have expanded.
llvm::Error makeUnexpandedError(const InstrDesc &Desc);
llvm::Error makeNoAssemblerError();

} // namespace dagsel
