// Dominance frontiers, found on demand: in a nest of N loops, their lists would
// have N * N / 2 entries. Blocks are named by their position in a preorder of
// the dominator tree.
#pragma once

#include "Embed/Tape.h"
#include "dagsel/SelectionDAG/Dominators.h"

#include "llvm/ADT/SmallVector.h"

namespace dagsel::embed {

class Frontiers {
public:
  void reset(const Tape &Source, const Dominators &Tree,
             llvm::ArrayRef<BlockId> Order);
  /// Appends the blocks in the frontier of `Block` that `Root` strictly
  /// dominates. It may leave out those that it has already given for
  /// `Variable`. The calls for one variable must come together.
  void take(uint32_t Variable, uint32_t Block, uint32_t Root,
            llvm::SmallVectorImpl<uint32_t> &Found);

private:
  struct BlockRange {
    uint32_t Dominator = 0;
    /// The first block after those that it dominates.
    uint32_t End = 0;
    uint32_t FirstEdge = 0;
    /// The last block so far with an edge to it, or else its dominator.
    uint32_t LastSource = 0;
  };
  /// A run of edges, in a complete binary tree with the root at 1.
  struct Span {
    /// The least key, and the greatest dominator of a target.
    uint32_t Key = UINT32_MAX, Dominator = 0;
    /// The least key that `Variable` has not taken.
    uint32_t KeyLeft = 0, Variable = UINT32_MAX;

    uint32_t getKey(uint32_t For) const {
      return For == Variable ? KeyLeft : Key;
    }
  };
  struct Query;
  void search(const Query &Q, uint32_t At, uint32_t First, uint32_t Count);

  std::vector<BlockRange> Blocks;
  /// By edge, in the order of their sources.
  std::vector<uint32_t> Targets;
  std::vector<Span> Spans;
};

} // namespace dagsel::embed
