// Picks the rules of the fast tier from those of the full matcher.
#pragma once

#include "dagsel/Patterns/PatternSet.h"

namespace dagsel::tblgen {

/// The rules among `Rules` that look no further than the root's own operands
/// and suit these kinds of the first two, in order, and without the tests that
/// the kinds have settled.
std::vector<MatchRule> selectFastRules(ISD::NodeType Opc,
                                       llvm::ArrayRef<MatchRule> Rules,
                                       std::array<OperandKind, 2> Kinds);

} // namespace dagsel::tblgen
