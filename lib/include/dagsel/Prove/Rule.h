// What there is to prove of a description.
#pragma once

#include "dagsel/Prove/Query.h"

namespace dagsel::prove {

/// Fills in a query. It is called again for each way of encoding it.
using Claim = std::function<void(Query &)>;

/// One alternative of a rule, with one type for each node.
struct Instance {
  std::string Label;
  Claim Make;
};

struct Rule {
  const llvm::Record *Def;
  /// It has no line or number in it, so that it outlasts edits elsewhere.
  std::string Text;
  std::function<std::vector<Instance>()> Instantiate;
};

/// For a pattern that need not be one of the description's.
Rule makePatternRule(const Description &Desc,
                     const tblgen::SourcePattern &Pattern);

std::vector<Rule> listPatterns(const Description &Desc);
std::vector<Rule> listNarrowings(const Description &Desc);
std::vector<Rule> listFolds(const Description &Desc);

} // namespace dagsel::prove
