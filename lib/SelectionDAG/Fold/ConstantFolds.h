// Evaluates one scalar operation whose operands are all known.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel {

/// `Desc` has scalar types, and each operand is a Constant or a ConstantFP.
/// Each result is one too, or an UNDEF. There is no value if the operation must
/// be left to run time.
ValuePair foldScalarConstants(SelectionDAG &DAG, const NodeDesc &Desc);

/// The part of the above that has a float operand or result.
SDValue foldFloatConstants(SelectionDAG &DAG, const NodeDesc &Desc);

} // namespace dagsel
