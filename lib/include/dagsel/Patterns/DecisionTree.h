// Factors lists of rules into the steps of the matcher table.
#pragma once

#include "dagsel/Patterns/PatternSet.h"

namespace dagsel::tblgen {

struct DecisionTree {
  explicit DecisionTree(const PatternSet &Set);

  std::vector<RootDispatch> Roots;
  std::vector<uint16_t> Entries;
  std::vector<uint16_t> FastRows;
  Interner<FastEntry> FastEntries;
  std::vector<MatchStep> Steps;
  /// The source pattern and the emit steps that an Accept step names.
  Interner<std::pair<unsigned, std::vector<EmitStep>>> Variants;
  /// The rules behind each entry step, and the variant of each.
  std::map<uint16_t, llvm::ArrayRef<MatchRule>> RulesAt;
};

} // namespace dagsel::tblgen
