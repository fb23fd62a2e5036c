// Compiled code for a client that has memory of its own.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace dagsel::embed {

/// The functions and the constants of a module, as one piece. It runs at any
/// address that is a multiple of `Align`, once its relocations are filled in.
struct PlaceableCode {
  /// The eight bytes at `Offset` are to hold the address of `Symbol`, or
  /// without one that of the piece itself, plus `Addend`. They need not be
  /// aligned.
  struct Relocation {
    uint64_t Offset = 0;
    std::string Symbol{};
    int64_t Addend = 0;
  };
  struct Range {
    std::string Name{};
    uint64_t Offset = 0, Size = 0;
  };

  std::string Bytes{};
  uint64_t Align = 1;
  std::vector<Relocation> Relocations{};
  /// Those that are not local.
  std::vector<Range> Symbols{};
  /// `.eh_frame` is among them, in the form that __register_frame takes.
  std::vector<Range> Sections{};
};

} // namespace dagsel::embed
