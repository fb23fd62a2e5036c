// What the landing pads of one function catch, in the terms of the Itanium ABI.
#pragma once

#include "dagsel/Support/Ids.h"

#include <vector>

namespace dagsel {

struct ExceptionTable {
  /// The function that the unwinder asks about this frame.
  SymbolId Personality = SymbolId::None;
  /// A type's number is its position plus one. SymbolId::None is any type.
  std::vector<SymbolId> Types;
  /// Lists of the numbers of the types that may pass.
  std::vector<std::vector<uint32_t>> Filters;
  /// The clauses of each action, in the order in which they are tried: the
  /// number of a type to catch, zero for a cleanup, or -1 - N for filter N.
  /// An action's number is its position plus one; action zero only cleans up.
  std::vector<std::vector<int32_t>> Actions;
  /// Frame objects as wide as a pointer. A landing pad reads the exception from
  /// the first and, unless its action is zero, the selector from the second.
  uint32_t ExceptionObject = 0, SelectorObject = 0;
};

} // namespace dagsel
