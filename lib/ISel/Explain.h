// Says why the matcher chose what it did.
#pragma once

#include "ISel/Matcher.h"
#include "dagsel/ISel/SelectionTrace.h"

namespace dagsel {

PatternText getPatternText(const MatcherTable &Table, unsigned Info);

/// Tries the patterns for `Root` one by one, up to the first that matches.
std::vector<PatternAttempt> tryEachPattern(Matcher &TheMatcher, SDValue Root,
                                           bool IsCompare);

/// `Root`, and the nodes between it and the values that its instructions read.
std::vector<SDValue> findCoveredNodes(const SelectionDAG &DAG, SDValue Root,
                                      llvm::ArrayRef<SDValue> Inputs);

/// The message for a node that no pattern matches.
std::string describeFailure(Matcher &TheMatcher, SDValue Root, bool IsCompare);

} // namespace dagsel
