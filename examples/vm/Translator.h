// Turns functions into calls of dagsel's builder. Every tier uses it.
#pragma once

#include "Heap.h"
#include "Reader.h"
#include "dagsel/Embed/Builder.h"

namespace vm {

/// What happens at a tagged instruction.
enum class Event : uint8_t {
  Call,
  NotANumber,
  NotAnArray,
  Nil,
  OutOfBounds,
  WrongSize,
  DivisionByZero,
};

/// A tag has a line of the source above its event.
inline uint64_t makeTag(uint32_t Line, Event What) {
  return uint64_t{Line} << 8 | static_cast<uint8_t>(What);
}
inline uint32_t getLine(uint64_t Tag) { return Tag >> 8; }
inline Event getEvent(uint64_t Tag) { return static_cast<Event>(Tag & 0xFF); }

/// The C++ exception that carries a value to its `try`.
struct Thrown {
  Word Value;
};

struct Plan {
  /// After so many calls, a function asks for the next tier. Zero is never.
  int64_t HotAfter = 0;
  /// Whether functions that call none are copied for the optimizer to inline.
  bool CopiesLeaves = false;
  bool CollectsAtEachCall = false;
};

/// Calls go through a redirectable function of this name, whatever the tier.
inline std::string getCallName(const Function &F) {
  return "call " + F.Head.Word;
}

/// Builds all functions, their redirectables, and `run(FreeSpace *)`.
void translateProgram(dagsel::embed::Builder &B, const Program &Whole,
                      Plan How);
/// Builds one function again, under a new name.
void translateAgain(dagsel::embed::Builder &B, const Program &Whole, Plan How,
                    const Function &F, const std::string &Name);

} // namespace vm
