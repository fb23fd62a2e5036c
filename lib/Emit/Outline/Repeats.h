// Chooses which repeated sequences of instructions become functions. It sees
// each instruction only as a letter.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace dagsel::outline {

struct Letter {
  enum Kind : uint8_t {
    /// It stays where it is. One ends each block.
    Fixed,
    Plain,
    /// It needs the frame or the return address of its function, so it moves
    /// only with the return that follows it.
    OnlyInTail,
    /// Each of these two ends a sequence.
    Call,
    Return,
  };
  /// Equal for instructions that one may stand for. Zero if it is Fixed.
  uint32_t Id = 0;
  Kind Role = Fixed;
  uint8_t Size = 0;
  /// In bytes: what reaches a new function, what returns from it, and what it
  /// takes besides its code.
  uint8_t CallSize = 0, ReturnSize = 0, Overhead = 0;
  /// Whether a jump may come before it, and whether a call may.
  bool MayFollowJump = false, MayFollowCall = false;
  /// It must come straight after the one before it.
  bool IsBound = false;
};

struct Repeat {
  uint32_t Length;
  /// In order. No two sequences overlap, of this repeat or of any.
  std::vector<uint32_t> Starts;
};

/// Those that save most come first.
std::vector<Repeat> findRepeats(llvm::ArrayRef<Letter> Text);

} // namespace dagsel::outline
