// For the loops over all nodes or instructions. There a mispredicted branch
// takes as long as a hundred instructions, so it pays to do some work in vain.
#pragma once

#include <cstdint>

namespace dagsel {

/// `Holds ? A : B`, which a compiler might turn into a branch.
[[gnu::always_inline]] constexpr uint32_t pick(bool Holds, uint32_t A,
                                               uint32_t B) {
  return B ^ ((A ^ B) & -uint32_t{Holds});
}

/// Like && and ||, but all conditions are evaluated.
[[gnu::always_inline]] constexpr bool allHold(auto... Conditions) {
  return (static_cast<unsigned>(static_cast<bool>(Conditions)) & ...);
}
[[gnu::always_inline]] constexpr bool anyHolds(auto... Conditions) {
  return (static_cast<unsigned>(static_cast<bool>(Conditions)) | ...);
}

/// For a test of several flags at once. Each is the number of a bit.
constexpr uint64_t maskFlags(auto... Flags) {
  return ((uint64_t{1} << static_cast<unsigned>(Flags)) | ...);
}

} // namespace dagsel
