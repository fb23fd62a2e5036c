// Finds where values are live, from their references.
#pragma once

#include "Machine/RegAlloc/Allocation.h"

namespace dagsel::regalloc {

class Liveness {
public:
  explicit Liveness(Allocation &State) : State(State) {}
  void run();

private:
  /// A bit for each value of the batch.
  using ValueSet = uint64_t;
  static constexpr size_t BatchSize = 64;
  struct BlockSets {
    ValueSet Used = 0, Defined = 0, LiveOut = 0;
  };

  void addLocalSegments();
  void prependSegment(uint32_t ValueId, uint32_t Start, uint32_t End);

  ValueSet findStarting(uint32_t Block);
  void markBatch();
  bool propagate();
  uint32_t findEndOfUses(unsigned Member, uint32_t Block);
  void addBatchSegments();
  void approximateBatch();
  template <typename Visitor> void takeTouchedBlocks(Visitor Visit);

  Allocation &State;
  /// The values that leave their block, in the order of their defs.
  FlatList<uint32_t> Globals;
  llvm::ArrayRef<uint32_t> Batch;
  /// Its constants, and those of them that are not for the loop `KnownLoop`.
  ValueSet Constants = 0, ForeignConstants = 0;
  uint32_t KnownLoop = None;
  /// By member: the last use that is still of interest.
  std::array<uint32_t, BatchSize> LastUses{};

  /// By block. These three are all zeros between batches.
  std::vector<BlockSets> Sets;
  /// A bit for each block that has been reached, or whose sets have grown.
  std::vector<uint64_t> Touched, Pending;
  /// The blocks that have been reached lie between these two.
  uint32_t Lowest = 0, Highest = 0;
  int64_t Budget = 0;
};

} // namespace dagsel::regalloc
