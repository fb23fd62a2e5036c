// Evaluates one scalar operation whose operands are all known.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel {

/// `Desc` has scalar types, and each operand is a Constant, a ConstantFP or an
/// UNDEF. So is each result: no other node is made, and nothing is legalized.
/// There is no value if the operation must be left to run time.
ValuePair foldScalarConstants(SelectionDAG &DAG, const NodeDesc &Desc);

/// An operation on scalars or whole vectors, of which at least one operand is
/// UNDEF. The result is a constant, an UNDEF, an operand, or no value.
ValuePair foldUndefOperands(SelectionDAG &DAG, const NodeDesc &Desc);

} // namespace dagsel
