// The folds of nodes that make or take vectors.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"
#include "dagsel/Support/SmallList.h"

namespace dagsel {

using LaneList = SmallList<SDValue, 16>;
using ShuffleMask = SmallList<int, 16>;

/// A simpler value for a request that has a vector result or operand, or no
/// value. It knows the nodes that move lanes, BITCAST, VSELECT, reductions,
/// masked accesses, and any lane-wise operation on constants. Identities that
/// hold for scalars too, such as (add X, 0), are left to the scalar folds.
ValuePair foldVectorNode(SelectionDAG &DAG, const NodeDesc &Desc);

/// The part of foldVectorNode that brings VECTOR_SHUFFLE to its canonical form.
SDValue foldVectorShuffle(SelectionDAG &DAG, const NodeDesc &Desc);

/// Appends the lanes of a BUILD_VECTOR, SCALAR_TO_VECTOR or UNDEF. Returns
/// false for any other node.
bool appendKnownLanes(SelectionDAG &DAG, SDValue V, LaneList &Lanes);

constexpr bool isReduction(ISD::NodeType Opc) {
  return Opc >= ISD::VECREDUCE_ADD && Opc <= ISD::VECREDUCE_SEQ_FMUL;
}

/// The operation with which a reduction joins two lanes.
ISD::NodeType getReductionStep(ISD::NodeType Opc);

} // namespace dagsel
