// Runs the instructions in the result of a pattern.
#pragma once

#include "Prove/Graph.h"

namespace dagsel::prove {

/// Returns the registers that hold the results of the matched node `Root`.
std::vector<z3::expr> runResult(Query &Q, Graph &Source, const NodeValue &Root,
                                State &Machine,
                                const tblgen::SourcePattern &Pattern);

/// Whether the flags say of the comparison what FlagsAfterCompare promises.
z3::expr flagsTellOf(Query &Q, State &Machine, const NodeValue &Comparison);

} // namespace dagsel::prove
