// Decides rules.
#pragma once

#include "dagsel/Prove/Rule.h"

namespace dagsel::prove {

struct Verdict {
  /// A rule gets the last of these that any of its instances has.
  enum Kind : uint8_t { Vacuous, Proved, NotExpressible, TimedOut, Refuted };
  Kind Status = Vacuous;
  /// The reason, or the lines of a counterexample.
  std::string Detail{};
  /// Those that a proof takes for granted.
  ContractSet Contracts{};
};

struct Answer {
  /// Holding it keeps its id from being used again.
  z3::expr Formula;
  /// Absent if it cannot be satisfied.
  std::optional<z3::model> Model;
};
/// By the id of the formula. Many rules and types give the same ones.
using Answers = std::map<unsigned, Answer>;

/// `Limit` is in Z3's resource units, for each query, so that the verdict does
/// not depend on the speed of the machine.
Verdict decide(const Description &Desc, const Rule &Subject, unsigned Limit,
               Answers &Known);

} // namespace dagsel::prove
