// The folds of nodes that make or take vectors.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel {

/// A simpler value for a request that has a vector result or operand, or no
/// value. It knows the nodes that move lanes, BITCAST, VSELECT, reductions,
/// masked accesses, and any lane-wise operation on constants. Identities that
/// hold for scalars too, such as (add X, 0), are left to the scalar folds.
/// An effect that does nothing folds to the current chain.
std::optional<ValuePair> foldVectorNode(SelectionDAG &DAG,
                                        const NodeDesc &Desc);

} // namespace dagsel
