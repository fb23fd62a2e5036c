// The picture of selection: the combined graph, cut up into patterns.
#pragma once

#include "dagsel/View/CodeViews.h"
#include "dagsel/View/GraphView.h"

namespace dagsel {
struct SelectionTrace;
} // namespace dagsel

namespace dagsel::view {

struct Selection {
  const SelectionDAG &DAG;
  View &Graph;
  const NodeItems &ItemOfNode;
  const MachineFunction &MF;
  const MachineItems &Items;
  const SelectionTrace &Trace;
};

/// Gives `Made`, the view of `S.MF`, its groups, its boxes and its origins. A
/// node that several patterns cover has a box in each of their groups.
void addPatternGroups(const Selection &S, View &Made);

} // namespace dagsel::view
