// What is known of a function apart from its code. It travels unchanged from
// the graph to the machine code.
#pragma once

#include "dagsel/Support/Ids.h"

namespace dagsel {

struct FunctionInfo {
  SymbolId Symbol = SymbolId::None;
  bool OptimizeForSize = false;
  bool KeepFramePointer = false;
  bool NoRedZone = false;
  /// It calls setjmp or the like, so no two values may share a stack slot.
  bool CallsReturnsTwice = false;
};

/// A piece of the stack frame, named by its position in the function's list.
struct FrameObject {
  enum Kind : uint8_t {
    Local,
    Spill,
    /// Lies `Offset` bytes after the first argument passed on the stack.
    IncomingArgument,
    /// The arguments of the next call: at the stack pointer, at most one.
    OutgoingArguments,
  };
  uint64_t Size = 0;
  int64_t Offset = 0;
  /// Locals with the same non-zero number are never live together, and share
  /// their storage.
  uint32_t SharedSlot = 0;
  uint8_t Log2Align = 0;
  Kind Role = Local;
};

} // namespace dagsel
