// Sets of register units. Two registers overlap if they share a unit.
//
// These are the allocator's hottest data, so the build says how many units a
// set has room for, and one word is the default.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#ifndef DAGSEL_REGISTER_UNITS
#define DAGSEL_REGISTER_UNITS 64
#endif

namespace dagsel {

inline constexpr unsigned MaxRegUnits = DAGSEL_REGISTER_UNITS;
static_assert(MaxRegUnits % 64 == 0);

#if DAGSEL_REGISTER_UNITS == 64
using RegUnitMask = uint64_t;

constexpr uint64_t getWord(RegUnitMask Units, unsigned /*No*/) { return Units; }
#else
/// Acts as an unsigned integer of several words, the lowest first.
struct RegUnitMask {
  std::array<uint64_t, MaxRegUnits / 64> Words{};

  template <typename... Higher>
  constexpr RegUnitMask(uint64_t Lowest = 0, Higher... Rest)
      : Words{Lowest, static_cast<uint64_t>(Rest)...} {}
  constexpr explicit operator bool() const { return *this != 0; }
  constexpr bool operator==(const RegUnitMask &) const = default;

  constexpr RegUnitMask &operator&=(RegUnitMask B) { return *this = *this & B; }
  constexpr RegUnitMask &operator|=(RegUnitMask B) { return *this = *this | B; }
  friend constexpr RegUnitMask operator~(RegUnitMask A) {
    for (uint64_t &Word : A.Words)
      Word = ~Word;
    return A;
  }
  friend constexpr RegUnitMask operator&(RegUnitMask A, RegUnitMask B) {
    for (unsigned No = 0; No != A.Words.size(); ++No)
      A.Words[No] &= B.Words[No];
    return A;
  }
  friend constexpr RegUnitMask operator|(RegUnitMask A, RegUnitMask B) {
    return ~(~A & ~B);
  }
  friend constexpr RegUnitMask operator-(RegUnitMask A, uint64_t Borrow) {
    for (uint64_t &Word : A.Words)
      Borrow = __builtin_sub_overflow(Word, Borrow, &Word);
    return A;
  }
};

constexpr uint64_t getWord(RegUnitMask Units, unsigned No) {
  return Units.Words[No];
}
#endif

constexpr RegUnitMask makeUnit(unsigned No) {
#if DAGSEL_REGISTER_UNITS == 64
  return RegUnitMask{1} << No;
#else
  RegUnitMask Unit;
  Unit.Words[No / 64] = uint64_t{1} << No % 64;
  return Unit;
#endif
}

/// The number of the lowest unit. The set must have one.
constexpr unsigned findFirstUnit(RegUnitMask Units) {
  unsigned No = 0;
  while (No + 1 != MaxRegUnits / 64 && getWord(Units, No) == 0)
    ++No;
  return 64 * No + std::countr_zero(getWord(Units, No));
}

constexpr int countUnits(RegUnitMask Units) {
  int Count = 0;
  for (unsigned No = 0; No != MaxRegUnits / 64; ++No)
    Count += std::popcount(getWord(Units, No));
  return Count;
}

} // namespace dagsel
