// Which register units are taken at each slot of a function.
#pragma once

#include "dagsel/Machine/InstrDesc.h"
#include "dagsel/Support/Growth.h"

#include <array>
#include <vector>

namespace dagsel {

/// A mask for each slot, under a pyramid whose every mask is the union of 16
/// below it. One query answers for all registers at once, in time logarithmic
/// in the length of the range. Ranges are half open.
class Occupancy {
public:
  void reset(uint32_t NumSlots) {
    for (std::vector<RegUnitMask> &Level : Levels) {
      NumSlots = (NumSlots >> Log2FanOut) + 1;
      refill(Level, NumSlots << Log2FanOut, 0);
    }
  }
  void copy(const Occupancy &Other) {
    for (unsigned No = 0; No != NumLevels; ++No) {
      Levels[No].clear();
      reserveAmply(Levels[No], Other.Levels[No].size());
      Levels[No] = Other.Levels[No];
    }
  }

  RegUnitMask at(uint32_t Slot) const { return Levels[0][Slot]; }

  RegUnitMask query(uint32_t From, uint32_t To) const {
    RegUnitMask Units = 0;
    const std::vector<RegUnitMask> *Level = Levels.data();
    for (; To - From > FanOut && Level != &Levels.back(); ++Level) {
      for (; From % FanOut != 0; ++From)
        Units |= (*Level)[From];
      for (; To % FanOut != 0; --To)
        Units |= (*Level)[To - 1];
      From >>= Log2FanOut;
      To >>= Log2FanOut;
    }
    if (From == To)
      return Units;
    // Most ranges are short, and reading a mask twice is quicker than a branch.
    const RegUnitMask *Masks = Level->data();
    uint32_t Last = To - 1;
    for (; From <= Last; From += 4)
      Units |= Masks[From] | Masks[std::min(From + 1, Last)] |
               Masks[std::min(From + 2, Last)] |
               Masks[std::min(From + 3, Last)];
    return Units;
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
    uint32_t Last = To - 1;
    for (std::vector<RegUnitMask> &Level : Levels) {
      RegUnitMask *Masks = Level.data();
      // Then the levels above have them too.
      if (From == Last && !(Units & ~Masks[Last]))
        return;
      // The compiler takes each pair as one vector.
      for (uint32_t I = From; I < Last; I += 2) {
        RegUnitMask *Pair = Masks + I;
        Pair[0] |= Units;
        Pair[1] |= Units;
      }
      Masks[Last] |= Units;
      From >>= Log2FanOut;
      Last >>= Log2FanOut;
    }
  }

  void remove(RegUnitMask Units, uint32_t From, uint32_t To) {
    uint32_t Last = To - 1;
    for (uint32_t I = From; I <= Last; ++I)
      Levels[0][I] &= ~Units;
    for (unsigned Up = 1; Up != NumLevels; ++Up) {
      From >>= Log2FanOut;
      Last >>= Log2FanOut;
      for (uint32_t I = From; I <= Last; ++I) {
        RegUnitMask Union = 0;
        for (uint32_t Child = 0; Child != FanOut; ++Child)
          Union |= Levels[Up - 1][I * FanOut + Child];
        Levels[Up][I] = Union;
      }
    }
  }

private:
  static constexpr unsigned Log2FanOut = 4, FanOut = 1 << Log2FanOut;
  static constexpr unsigned NumLevels = 4;
  std::array<std::vector<RegUnitMask>, NumLevels> Levels;
};

} // namespace dagsel
