// What the printer, the verifier and the viewers need to know of a graph that
// may be unfinished or wrong. Unlike a Schedule, it trusts nothing.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include <vector>

namespace dagsel {

class SelectionDAG;

class Reachability {
public:
  /// With `KeepDead`, every node and block counts as live.
  explicit Reachability(const SelectionDAG &DAG, bool KeepDead = false);

  /// In reverse postorder. Those that no edge reaches come last, if at all.
  llvm::ArrayRef<BlockId> blocks() const { return Order; }
  /// The live nodes of a block, without parameters and RESULT slots.
  llvm::ArrayRef<SDValue> nodes(BlockId B) const { return Nodes[index(B)]; }
  /// Every argument on an edge is live, even if its parameter has no use.
  bool isLive(SDValue V) const { return Live[V.Id]; }

private:
  void orderBlocks(const SelectionDAG &DAG, bool KeepDead);
  void markNodes(const SelectionDAG &DAG, bool KeepDead);

  std::vector<BlockId> Order;
  std::vector<std::vector<SDValue>> Nodes;
  std::vector<bool> Live;
};

/// The node that has `V` among its results.
SDValue getDefiningNode(const SelectionDAG &DAG, SDValue V);

} // namespace dagsel
