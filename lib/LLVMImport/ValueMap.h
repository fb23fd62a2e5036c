// The value in the graph for each IR value of one function.
//
// Instructions that follow each other mostly do so in memory too, so the first
// probe keeps the order of addresses and the table is read almost in sequence.
// Later probes scatter, or two runs that overlapped would make one long
// cluster. Entries carry the number of their function, so nothing is cleared.
#pragma once

#include "dagsel/SelectionDAG/Node.h"
#include "dagsel/Support/Growth.h"

#include <vector>

namespace llvm {
class Value;
} // namespace llvm

namespace dagsel {

class ValueMap {
public:
  /// Forgets all values. The table starts small, to stay in the cache.
  void beginFunction(size_t ExpectedSize) {
    Count = 0;
    startGeneration(std::bit_ceil(2 * ExpectedSize + 256));
  }

  /// Returns no value if `Key` has none.
  [[gnu::always_inline]] SDValue lookUp(const llvm::Value *Key) {
    const Entry &First = Table[getFirstProbe(Key) & Mask];
    if (First.Key == Key && First.Generation == Generation) [[likely]]
      return First.Mapped;
    const Entry &Found = find(Key);
    return Found.Generation == Generation ? Found.Mapped : SDValue();
  }

  /// For a key that is about to be set.
  void prefetch(const llvm::Value *Key) const {
    __builtin_prefetch(&Table[getFirstProbe(Key) & Mask]);
  }

  void set(const llvm::Value *Key, SDValue Mapped) {
    Entry &First = Table[getFirstProbe(Key) & Mask];
    Entry &Own = First.Generation != Generation ? First : find(Key);
    Own = {Key, Mapped, Generation};
    if (++Count > Mask / 2) [[unlikely]]
      grow();
  }

private:
  struct Entry {
    const llvm::Value *Key = nullptr;
    SDValue Mapped;
    uint32_t Generation = 0;
  };

  static uint64_t getFirstProbe(const llvm::Value *Key) {
    return reinterpret_cast<uintptr_t>(Key) / 64;
  }

  [[gnu::noinline]] Entry &find(const llvm::Value *Key) {
    uint64_t Address = reinterpret_cast<uintptr_t>(Key);
    for (uint64_t Probe = getFirstProbe(Key);;
         Probe += (Address * 0x9E3779B97F4A7C15) >> 32 | 1) {
      Entry &Candidate = Table[Probe & Mask];
      if (Candidate.Key == Key || Candidate.Generation != Generation) [[likely]]
        return Candidate;
    }
  }

  void startGeneration(size_t Size) {
    if (Table.capacity() < Size)
      refill(Table, Size);
    else if (Table.size() < Size)
      Table.resize(Size);
    Mask = Size - 1;
    ++Generation;
  }

  [[gnu::noinline]] void grow() {
    Moving.clear();
    for (size_t I = 0; I <= Mask; ++I)
      if (Table[I].Generation == Generation)
        Moving.push_back(Table[I]);
    startGeneration(2 * (Mask + 1));
    for (const Entry &Old : Moving)
      find(Old.Key) = {Old.Key, Old.Mapped, Generation};
  }

  std::vector<Entry> Table, Moving;
  size_t Mask = 0, Count = 0;
  uint32_t Generation = 0;
};

} // namespace dagsel
