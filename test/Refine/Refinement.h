// Decides whether one function `void f(buffer)` may take the place of another.
#pragma once

#include "Behavior.h"

namespace dagsel::refine {

/// There is a goal for each lane that the source stores, for each stretch of
/// the buffer between those, and for undefined behavior.
struct Outcome {
  enum Kind : uint8_t { Proved, Undecided, NotExpressible, Refuted };
  Kind Status = Proved;
  /// Of the goals for bytes that either function changes.
  unsigned NumProved = 0, NumUndecided = 0;
  /// What is wrong, or why it is not proved.
  std::string Detail{};
  /// The contents of the buffer that show the fault.
  std::vector<uint8_t> Counterexample{};
};

struct Problem {
  const prove::Description &Desc;
  const SelectionDAG &Source, &Result;
  Role ResultRole;
  unsigned BufferSize;
  /// Z3's resource limit for each query.
  unsigned Limit;
  /// Contents of the buffer for which the source may well be defined.
  std::vector<std::vector<uint8_t>> Samples{};
};

Outcome proveRefinement(const Problem &Claim);

} // namespace dagsel::refine
