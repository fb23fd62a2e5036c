// Which blocks lie on every path to which others.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include <vector>

namespace dagsel {

class SelectionDAG;

class Dominators {
public:
  /// Every edge of a reachable block must lead to a block that exists.
  explicit Dominators(const SelectionDAG &DAG);

  /// A block dominates itself. `B` must be reachable.
  bool dominates(BlockId A, BlockId B) const {
    const Subtree &Above = Subtrees[index(A)];
    return Subtrees[index(B)].First - Above.First < Above.Size;
  }

private:
  /// A range of a preorder of the dominator tree; empty if unreachable.
  struct Subtree {
    uint32_t First = 0, Size = 0;
  };
  std::vector<Subtree> Subtrees;
};

} // namespace dagsel
