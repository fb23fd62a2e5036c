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

/// Gives `Made`, the view of `DAG`, the reasons why the named fold does not
/// apply to its items. `Combines` says whether the compiler does.
void addObstacles(View &Made, const SelectionDAG &DAG,
                  const TextOptions &Options, const NodeItems &ItemOf,
                  llvm::StringRef FoldName, bool Combines);

} // namespace dagsel::view
