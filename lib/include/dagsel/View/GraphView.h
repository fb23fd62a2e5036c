// The view of a SelectionDAG.
#pragma once

#include "dagsel/DAGText/TextWriter.h"
#include "dagsel/View/View.h"

namespace dagsel::view {

/// By SDValue: the item of its node, or None if it is dead or in no block.
using NodeItems = std::vector<uint32_t>;

/// Each item has one box, at the same position.
View makeGraphView(Kind Stage, const SelectionDAG &DAG,
                   const TextOptions &Options, NodeItems &ItemOf);

/// A node of `Source` that left none of its own in `Made` was merged into what
/// its users became. This adds it to the origins of those.
void adoptMergedNodes(const View &Source, View &Made);

} // namespace dagsel::view
