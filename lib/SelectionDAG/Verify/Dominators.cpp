// Lengauer and Tarjan's algorithm with path compression, O(E log V). The
// simpler iterative one is quadratic when many blocks branch to one exit.
// Blocks are named here by their number in a depth-first preorder.
#include "dagsel/SelectionDAG/Dominators.h"

#include "dagsel/SelectionDAG/SelectionDAG.h"
#include "dagsel/Support/SmallList.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace dagsel {
namespace {

constexpr uint32_t NoVertex = ~0U;

struct Vertex {
  BlockId Block;
  uint32_t Parent, Semidominator, Best;
  uint32_t Ancestor = NoVertex, Dominator = 0;
  SmallList<uint32_t, 2> Predecessors{}, Waiting{};
};

/// A small function needs no trip to the heap for these.
template <typename T> using ByVertex = llvm::SmallVector<T, 16>;

std::vector<Vertex> numberBlocks(uint32_t NumBlocks,
                                 Dominators::EdgeGetter EdgesOf) {
  std::vector<Vertex> Vertices;
  Vertices.reserve(NumBlocks);
  ByVertex<uint32_t> Numbers(NumBlocks, NoVertex);
  ByVertex<std::pair<uint32_t, BlockId>> Pending{{0, BlockId::Entry}};
  while (!Pending.empty()) {
    auto [From, B] = Pending.back();
    Pending.pop_back();
    uint32_t &Number = Numbers[index(B)];
    if (Number == NoVertex) {
      Number = Vertices.size();
      Vertices.push_back({B, From, Number, Number});
      for (const Edge &E : EdgesOf(B))
        Pending.emplace_back(Number, E.Target);
    }
    Vertices[Number].Predecessors.push_back(From);
  }
  return Vertices;
}

void findImmediateDominators(std::vector<Vertex> &Vertices) {
  ByVertex<uint32_t> Path;
  // The vertex with the least semidominator on the linked path above V.
  auto FindBest = [&](uint32_t V) {
    for (uint32_t U = V; Vertices[U].Ancestor != NoVertex &&
                         Vertices[Vertices[U].Ancestor].Ancestor != NoVertex;
         U = Vertices[U].Ancestor)
      Path.push_back(U);
    for (uint32_t U : llvm::reverse(Path)) {
      Vertex &Lower = Vertices[U], &Upper = Vertices[Lower.Ancestor];
      if (Vertices[Upper.Best].Semidominator <
          Vertices[Lower.Best].Semidominator)
        Lower.Best = Upper.Best;
      Lower.Ancestor = Upper.Ancestor;
    }
    Path.clear();
    return Vertices[V].Best;
  };

  for (uint32_t V = Vertices.size(); V-- > 1;) {
    Vertex &Current = Vertices[V];
    for (uint32_t From : Current.Predecessors)
      Current.Semidominator = std::min(Current.Semidominator,
                                       Vertices[FindBest(From)].Semidominator);
    Vertices[Current.Semidominator].Waiting.push_back(V);
    Current.Ancestor = Current.Parent;
    for (uint32_t U : Vertices[Current.Parent].Waiting) {
      uint32_t Best = FindBest(U);
      bool IsHigher = Vertices[Best].Semidominator < Vertices[U].Semidominator;
      Vertices[U].Dominator = IsHigher ? Best : Current.Parent;
    }
    Vertices[Current.Parent].Waiting.clear();
  }
  for (Vertex &V : llvm::drop_begin(Vertices))
    if (V.Dominator != V.Semidominator)
      V.Dominator = Vertices[V.Dominator].Dominator;
}

} // namespace

Dominators::Dominators(const SelectionDAG &DAG)
    : Dominators(DAG.getNumBlocks(), [&](BlockId B) { return DAG.edges(B); }) {}

Dominators::Dominators(uint32_t NumBlocks, EdgeGetter EdgesOf)
    : Subtrees(NumBlocks) {
  std::vector<Vertex> Vertices = numberBlocks(NumBlocks, EdgesOf);
  findImmediateDominators(Vertices);

  // A dominator has a smaller number than the blocks below it.
  ByVertex<uint32_t> Sizes(Vertices.size(), 1), Next(Vertices.size(), 1);
  for (uint32_t V = Vertices.size(); V-- > 1;)
    Sizes[Vertices[V].Dominator] += Sizes[V];
  Subtrees[0] = {0, Sizes[0]};
  for (uint32_t V = 1; V != Vertices.size(); ++V) {
    uint32_t &Free = Next[Vertices[V].Dominator];
    Subtrees[index(Vertices[V].Block)] = {Free, Sizes[V]};
    Next[V] = Free + 1;
    Free += Sizes[V];
  }
}

} // namespace dagsel
