// Links the items of each stage to those that they came of, and gives a reason
// to each item at which the trail would end.
#pragma once

#include "dagsel/View/CodeViews.h"
#include "dagsel/View/GraphView.h"

namespace dagsel {
class Rewriter;
} // namespace dagsel

namespace dagsel::view {

/// A graph, and its view.
struct ViewedGraph {
  const SelectionDAG &DAG;
  const TextOptions &Options;
  const NodeItems &ItemOf;
  View &Made;
};

/// By node of the built graph: the value of the IR that it was made for.
NodeItems findMakers(const IRListing &Listing, const SelectionDAG &DAG);

// These two come after `To.Made` has its folds.

void linkToIR(const IRListing &Listing, const NodeItems &Makers, View &Source,
              const ViewedGraph &To);
/// Without a sweep, the two graphs are one.
void linkToBuilt(const Rewriter *Sweep, const NodeItems &BuiltItems,
                 View &Source, const ViewedGraph &To);

/// `Before` are the items of `Source`, and `After` those of `Made`, the view of
/// the allocated `MF`.
void linkToSelected(const MachineFunction &MF, const MachineItems &Before,
                    View &Source, const MachineItems &After, View &Made);

/// An item of `Source` that nothing in `Made` came of is dead, or has gone into
/// what its users became. This adds it to the origins of those, and says which
/// of the two it is, unless it has a fate already.
void adoptOrphans(View &Source, View &Made);

} // namespace dagsel::view
