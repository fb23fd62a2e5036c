// Which blocks lie on every path to which others.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace dagsel {

class SelectionDAG;

class Dominators {
public:
  using EdgeGetter = llvm::function_ref<llvm::ArrayRef<Edge>(BlockId)>;

  /// Every edge of a reachable block must lead to a block that exists.
  explicit Dominators(const SelectionDAG &DAG);
  Dominators(uint32_t NumBlocks, EdgeGetter EdgesOf);

  uint32_t getNumReachable() const { return Subtrees.front().Size; }
  /// The position of a reachable block in a preorder of the dominator tree.
  uint32_t getPreorderNumber(BlockId B) const {
    return Subtrees[index(B)].First;
  }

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
