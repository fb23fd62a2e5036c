// Gives a block one name at every stage: the one that it has in the input.
#pragma once

#include "dagsel/Machine/BlockNamer.h"
#include "dagsel/View/GraphView.h"

#include <map>

namespace dagsel {
struct IRListing;
class Rewriter;
} // namespace dagsel

namespace dagsel::view {

/// For one function. The lists for graphs go by BlockId.
class BlockNames {
public:
  explicit BlockNames(BlockNamer &Namer) : Namer(Namer) {}

  /// What a `.dag` file cannot have in a name becomes `_`.
  std::vector<std::string> nameIR(const IRListing &Listing);
  /// `Makers` has the item of `IRView` for each node.
  std::vector<std::string> nameBuilt(const SelectionDAG &DAG,
                                     const IRListing &Listing,
                                     const View &IRView,
                                     const NodeItems &Makers);
  /// The same for a graph whose input has named its blocks.
  std::vector<std::string> nameBuilt(llvm::ArrayRef<std::string> Given);
  std::vector<std::string> nameSwept(const SelectionDAG &DAG,
                                     const Rewriter &Sweep,
                                     const View &BuiltView,
                                     const NodeItems &BuiltItems);

private:
  BlockNamer &Namer;
  std::vector<std::string> OfBuilt;
  /// By item of the built graph: the blocks that sweeps have made for it. The
  /// legalized and the combined graph share them.
  std::map<uint32_t, std::vector<std::string>> Parts;
};

} // namespace dagsel::view
