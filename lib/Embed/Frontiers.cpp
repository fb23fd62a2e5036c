// A block J is in the frontier of B if an edge leads to J from a block that B
// dominates, and J's own dominator comes before B. The edges from those blocks
// are a range. Each edge has as its key the source of the last edge to J before
// it, or J's dominator if there is none, so in B's range exactly one edge to
// each such J has a key below B. A tree of minima finds each in O(log E), and
// hides it from the variable that has taken it.

#include "Embed/Frontiers.h"

#include <bit>

namespace dagsel::embed {

void Frontiers::reset(const Tape &Source, const Dominators &Tree,
                      llvm::ArrayRef<BlockId> Order) {
  uint32_t NumBlocks = Order.size();
  Blocks.assign(NumBlocks + 1, {.End = NumBlocks});
  for (uint32_t B = 1; B != NumBlocks; ++B) {
    uint32_t Above = B - 1;
    for (; !Tree.dominates(Order[Above], Order[B]);
         Above = Blocks[Above].Dominator)
      Blocks[Above].End = B;
    Blocks[B].Dominator = Blocks[B].LastSource = Above;
  }

  uint32_t NumLeaves = std::bit_ceil(Source.Edges.size());
  Spans.assign(2 * NumLeaves, {});
  Targets.clear();
  for (uint32_t B = 0; B != NumBlocks; ++B) {
    for (const Edge &E : Source.edges(Order[B])) {
      uint32_t Target = Tree.getPreorderNumber(E.Target);
      BlockRange &Join = Blocks[Target];
      if (Join.LastSource == B)
        continue;
      Spans[NumLeaves + Targets.size()] = {std::exchange(Join.LastSource, B),
                                           Join.Dominator};
      Targets.push_back(Target);
    }
    Blocks[B + 1].FirstEdge = Targets.size();
  }
  for (uint32_t At = NumLeaves; --At != 0;) {
    const Span &Left = Spans[2 * At], &Right = Spans[2 * At + 1];
    Spans[At] = {std::min(Left.Key, Right.Key),
                 std::max(Left.Dominator, Right.Dominator)};
  }
}

struct Frontiers::Query {
  uint32_t Variable, Block, Root, FirstEdge, EndEdge;
  llvm::SmallVectorImpl<uint32_t> &Found;
};

void Frontiers::search(const Query &Q, uint32_t At, uint32_t First,
                       uint32_t Count) {
  Span &Own = Spans[At];
  if (First >= Q.EndEdge || First + Count <= Q.FirstEdge ||
      Own.getKey(Q.Variable) >= Q.Block || Own.Dominator < Q.Root)
    return;
  Own.Variable = Q.Variable;
  if (Count == 1) {
    Own.KeyLeft = UINT32_MAX;
    return Q.Found.push_back(Targets[First]);
  }
  search(Q, 2 * At, First, Count / 2);
  search(Q, 2 * At + 1, First + Count / 2, Count / 2);
  Own.KeyLeft = std::min(Spans[2 * At].getKey(Q.Variable),
                         Spans[2 * At + 1].getKey(Q.Variable));
}

void Frontiers::take(uint32_t Variable, uint32_t Block, uint32_t Root,
                     llvm::SmallVectorImpl<uint32_t> &Found) {
  search({Variable, Block, Root, Blocks[Block].FirstEdge,
          Blocks[Blocks[Block].End].FirstEdge, Found},
         1, 0, Spans.size() / 2);
}

} // namespace dagsel::embed
