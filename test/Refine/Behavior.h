// What a function `void f(buffer)` does, for every content of the buffer.
#pragma once

#include "Terms.h"

#include "dagsel/SelectionDAG/SelectionDAG.h"

#include <set>

namespace dagsel::refine {

struct Behavior {
  OpenBits Open;
  /// It has undefined behavior.
  z3::expr IsUndefined;
  /// A float operation meets a signalling NaN, if all open bits are zeros.
  z3::expr Signals;
  /// The buffer at the end.
  Terms Bytes{};
  /// The offsets in the buffer where a lane that is stored starts or ends.
  std::set<uint64_t> Boundaries{};
  /// It has an operation that an abstract encoding hides.
  bool IsHard = false;
};

/// The byte at this offset when the function starts.
z3::expr getInitialByte(unsigned Offset);

/// With `IsAbstract`, products, quotients and float arithmetic are functions of
/// which nothing is known. An error says why the graph cannot be expressed.
llvm::Expected<Behavior> translate(const prove::Description &Desc,
                                   const SelectionDAG &DAG, unsigned BufferSize,
                                   Role Part, bool IsAbstract);

} // namespace dagsel::refine
