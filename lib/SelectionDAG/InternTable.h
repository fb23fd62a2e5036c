// The hash table behind CSE and the interning of masks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace dagsel {

/// Folds one more word into a hash, whose top 32 bits are the good ones.
constexpr uint64_t mixHash(uint64_t Hash, uint64_t Word) {
  return ((Hash >> 29 | Hash << 35) ^ Word) * 0x9e3779b97f4a7c15;
}

/// An open-addressed set of non-zero ids, whose keys are kept elsewhere. A slot
/// has the hash beside the id, so a miss reads no key and growing reads none.
/// Each use starts on a short prefix of the memory: a small function neither
/// clears nor spreads itself over the table that a large one left.
class InternTable {
public:
  /// Empties the table, and makes room for `Expected` entries.
  void reset(uint32_t Expected) {
    size_t Size = MinSize;
    while (Size < size_t{Expected} * SlotsPerEntry)
      Size *= 2;
    resize(Size);
    Count = 0;
  }

  /// The id with this hash that `Equals` accepts, or else the one from `Make`,
  /// which must not use the table.
  template <typename EqualsFn, typename MakeFn>
  [[gnu::always_inline]] uint32_t intern(uint64_t FullHash, EqualsFn Equals,
                                         MakeFn Make) {
    uint32_t Hash = FullHash >> 32;
    uint32_t Position = home(Hash);
    for (; Slots[Position].Id != 0; Position = (Position + 1) & Mask)
      if (Slots[Position].Hash == Hash && Equals(Slots[Position].Id))
        return Slots[Position].Id;
    uint32_t Id = Make();
    Slots[Position] = {Hash, Id};
    if (++Count > Mask / SlotsPerEntry) [[unlikely]]
      grow();
    return Id;
  }

private:
  struct Slot {
    uint32_t Hash, Id;
  };
  /// A collision costs a mispredicted branch, so the table stays sparse.
  static constexpr uint32_t SlotsPerEntry = 3, MinSize = 64;

  uint32_t home(uint32_t Hash) const {
    return uint64_t{Hash} * (Mask + 1) >> 32;
  }

  void resize(size_t Size) {
    if (Slots.size() < Size)
      Slots.resize(Size);
    std::fill_n(reinterpret_cast<char *>(Slots.data()), Size * sizeof(Slot), 0);
    Mask = Size - 1;
  }

  [[gnu::noinline]] void grow() {
    if (Moving.size() <= Count)
      Moving.resize(Count + 1);
    uint32_t Found = 0;
    for (uint32_t I = 0; I <= Mask; ++I) {
      Moving[Found] = Slots[I];
      Found += Slots[I].Id != 0;
    }
    resize((size_t{Mask} + 1) * 4);
    for (uint32_t I = 0; I != Found; ++I) {
      uint32_t Position = home(Moving[I].Hash);
      while (Slots[Position].Id != 0)
        Position = (Position + 1) & Mask;
      Slots[Position] = Moving[I];
    }
  }

  std::vector<Slot> Slots, Moving;
  uint32_t Mask = 0, Count = 0;
};

} // namespace dagsel
