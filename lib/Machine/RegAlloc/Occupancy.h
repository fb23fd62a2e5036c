// Which register units are taken at each slot of a function.
#pragma once

#include "dagsel/Machine/InstrDesc.h"
#include "dagsel/Support/FlatList.h"

#include <array>

namespace dagsel {

/// A mask for each slot, under a pyramid whose every mask is the union of eight
/// below it. One query answers for all registers at once, in time logarithmic
/// in the length of the range. Ranges are half open. Their lengths are hard to
/// predict, so eight masks are always read or written together.
class Occupancy {
public:
  void reset(uint32_t NumSlots) {
    layOut(NumSlots);
    std::ranges::fill(Storage, 0);
  }
  /// After reset, the slots may be set one by one, and then summarized.
  void set(uint32_t Slot, RegUnitMask Units) { Levels[0][Slot] = Units; }
  void summarize() {
    uint32_t Last = Size;
    for (unsigned Up = 1; Up != NumLevels; ++Up)
      summarize(Up, 0, Last /= FanOut);
  }
  void copy(const Occupancy &Other) {
    layOut(Other.Size);
    std::ranges::copy(Other.Storage, Storage.begin());
  }

  RegUnitMask at(uint32_t Slot) const { return Levels[0][Slot]; }

  [[gnu::always_inline]] RegUnitMask query(uint32_t From, uint32_t To) const {
    if (To - From > FanOut)
      return queryLong(From, To);
    return unite(Levels[0] + From, To - From);
  }

  /// The first slot where one of `Units` is taken, or `To`.
  uint32_t findFirst(RegUnitMask Units, uint32_t From, uint32_t To) const {
    while (From < To && !(Levels[0][From] & Units)) {
      unsigned Shift = 0;
      for (unsigned Up = 1;
           Up != NumLevels && !(Levels[Up][From >> (Up * Log2FanOut)] & Units);
           ++Up)
        Shift += Log2FanOut;
      From = ((From >> Shift) + 1) << Shift;
    }
    return std::min(From, To);
  }

  /// The range must not be empty.
  void add(RegUnitMask Units, uint32_t From, uint32_t To) {
    addToLevel(Levels[0] + From, To - From, Units);
    uint32_t Last = To - 1;
#pragma GCC unroll 4
    for (unsigned Up = 1; Up != NumLevels; ++Up) {
      From /= FanOut;
      Last /= FanOut;
      Levels[Up][From] |= Units;
      Levels[Up][Last] |= Units;
      if (Last - From > 1)
        addToLevel(Levels[Up] + From, Last - From, Units);
    }
  }

  void remove(RegUnitMask Units, uint32_t From, uint32_t To) {
    uint32_t Last = To - 1;
    for (uint32_t I = From; I <= Last; ++I)
      Levels[0][I] &= ~Units;
    for (unsigned Up = 1; Up != NumLevels; ++Up)
      summarize(Up, From /= FanOut, Last /= FanOut);
  }

private:
  static constexpr unsigned Log2FanOut = 3, FanOut = 1 << Log2FanOut;
  static constexpr unsigned NumLevels = 5;

  /// Full masks, and then as many empty ones.
  static constexpr auto Windows = [] {
    std::array<RegUnitMask, 2 * FanOut> Masks{};
    std::fill_n(Masks.begin(), FanOut, ~RegUnitMask{0});
    return Masks;
  }();

  [[gnu::always_inline]] static RegUnitMask unite(const RegUnitMask *Masks,
                                                  uint32_t Count = FanOut) {
    const RegUnitMask *Window = &Windows[FanOut - Count];
    RegUnitMask Units = 0;
#pragma GCC unroll 8
    for (unsigned I = 0; I != FanOut; ++I)
      Units |= Masks[I] & Window[I];
    return Units;
  }

  RegUnitMask queryLong(uint32_t From, uint32_t To) const {
    RegUnitMask Units = 0;
    unsigned Up = 0;
    for (; To - From > FanOut && Up + 1 != NumLevels; ++Up) {
      Units |= unite(Levels[Up] + From) | unite(Levels[Up] + To - FanOut);
      From = (From + FanOut - 1) / FanOut;
      To /= FanOut;
    }
    for (; To - From > FanOut; From += FanOut)
      Units |= unite(Levels[Up] + From);
    return Units | unite(Levels[Up] + From, To - From);
  }

  static void addToLevel(RegUnitMask *Masks, uint32_t Count,
                         RegUnitMask Units) {
    for (; Count > FanOut; Count -= FanOut, Masks += FanOut)
#pragma GCC unroll 8
      for (unsigned I = 0; I != FanOut; ++I)
        Masks[I] |= Units;
    const RegUnitMask *Window = &Windows[FanOut - Count];
#pragma GCC unroll 8
    for (unsigned I = 0; I != FanOut; ++I)
      Masks[I] |= Units & Window[I];
  }

  void summarize(unsigned Up, uint32_t First, uint32_t Last) {
    for (uint32_t I = First; I <= Last; ++I)
      Levels[Up][I] = unite(Levels[Up - 1] + size_t{I} * FanOut);
  }

  void layOut(uint32_t NumSlots) {
    Size = NumSlots;
    std::array<size_t, NumLevels + 1> Starts{};
    for (unsigned Up = 0; Up != NumLevels; ++Up, NumSlots /= FanOut)
      Starts[Up + 1] = Starts[Up] + NumSlots + 1 + FanOut;
    Storage.restart(Starts.back());
    for (unsigned Up = 0; Up != NumLevels; ++Up)
      Levels[Up] = &Storage[Starts[Up]];
  }

  uint32_t Size = 0;
  FlatList<RegUnitMask> Storage;
  std::array<RegUnitMask *, NumLevels> Levels{};
};

} // namespace dagsel
