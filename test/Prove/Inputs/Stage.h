// What the programs stage-*.s read, run and write back, once for each trial.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace dagsel::prove {

struct Stage {
  /// A register is at its encoding times its size.
  std::array<uint8_t, 256> Integers;
  std::array<uint8_t, 512> Floats;
  uint64_t Flags;
  uint64_t Entry;
  /// Zero if the code fell through, and one if it went to TakenAddress.
  uint64_t Exit;
  std::array<uint8_t, 72> Before;
  std::array<uint64_t, 4> Memory;
  std::array<uint8_t, 128> After;
  /// The instruction ends where this does.
  std::array<uint8_t, 64> Code;

  uint8_t *bytes() { return reinterpret_cast<uint8_t *>(this); }
};
static_assert(offsetof(Stage, Code) == 0x400 && sizeof(Stage) == 0x440);

/// The code starts a page, so that QEMU sees no write to it from the others.
inline constexpr uint64_t StageAddress = 0x10000C00;
inline constexpr uint64_t MemoryAddress =
    StageAddress + offsetof(Stage, Memory);
inline constexpr uint64_t NextAddress = StageAddress + sizeof(Stage);
inline constexpr uint64_t TakenAddress = NextAddress + 16;

} // namespace dagsel::prove
