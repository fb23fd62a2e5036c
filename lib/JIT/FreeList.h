// Hands out pieces of a range of addresses.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace dagsel::jit {

/// It takes the smallest gap that fits, and joins gaps that touch.
class FreeList {
public:
  FreeList(uintptr_t Start, size_t Size);

  std::optional<uintptr_t> take(size_t Size, size_t Align);
  /// Whole pages go back to the system once a gap has gathered enough of them.
  /// Doing so sooner would cost a page fault for each module that is loaded.
  void give(uintptr_t Start, size_t Size);

private:
  struct Gap {
    size_t Size = 0;
    /// How much of it has been used since its pages were last returned.
    size_t Dirty = 0;
  };
  using GapMap = std::map<uintptr_t, Gap>;
  void insert(uintptr_t Start, Gap Added);
  Gap erase(GapMap::iterator Where);

  GapMap ByStart;
  std::set<std::pair<size_t, uintptr_t>> BySize;
  /// The nodes of the last gap that was erased, for the next that is added.
  GapMap::node_type Spare;
  decltype(BySize)::node_type SpareBySize;
};

/// Makes a range of writable memory zero, and touches few pages of a large one.
void clearMemory(uint8_t *Start, size_t Size);
size_t getPageSize();

} // namespace dagsel::jit
