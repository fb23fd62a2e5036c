// Numbers the slots, takes the constants out, and finds where values are live.
#pragma once

#include "Machine/RegAlloc/Allocation.h"

namespace dagsel::regalloc {

class Liveness {
public:
  explicit Liveness(Allocation &State) : State(State) {}
  void run();

private:
  struct ForeignUse {
    uint32_t End, Next;
  };
  /// The values that stand for a constant in the block and the loop that used
  /// it last.
  struct Sharing {
    RegClassId Class;
    uint32_t Block = None, BlockValue = None;
    uint32_t Loop = None, LoopValue = None;
  };

  void widenClasses();
  void scanBlock(uint32_t Block, uint32_t &Slot);
  void scanInstr(uint32_t Index, const InstrDesc &Desc, uint32_t Slot);
  void addUse(uint32_t ValueId, uint32_t End);
  void addDef(uint32_t ValueId, uint32_t Start, uint32_t ReadyGap);

  void takeConstant(const MachineInstr &MI);
  uint32_t shareConstant(uint32_t ValueId, uint32_t Slot);
  uint32_t findHoistingLoop(uint32_t Block) const;

  void addSegment(uint32_t ValueId, uint32_t Start, uint32_t End);
  bool walkFromUses(uint32_t ValueId, uint32_t Loop);
  void addGlobalSegments(uint32_t ValueId, uint32_t Loop);

  Allocation &State;
  /// By class, for the target that these tables describe.
  const MachineTables *KnownTables = nullptr;
  std::vector<RegClassId> WidestClasses;
  bool HasSubclasses = false;

  /// The block that is being scanned.
  uint32_t CurrentBlock = 0, BlockStart = 0;
  std::vector<ForeignUse> ForeignUses;
  std::vector<uint32_t> Defined;
  std::vector<std::pair<uint32_t, uint32_t>> ConstantsInLoops;
  std::vector<Sharing> Sharings;
  /// Open-addressed, with positions in State.Constants.
  std::vector<uint32_t> ConstantTable;

  /// For the value at hand: where it ends in each block, and those blocks as a
  /// list and as a bit set. All are empty between values.
  std::vector<uint32_t> LiveEnds, LiveBlocks;
  size_t NumLiveBlocks = 0;
  std::vector<uint64_t> LiveBits;
  int64_t Budget = 0;
};

} // namespace dagsel::regalloc
