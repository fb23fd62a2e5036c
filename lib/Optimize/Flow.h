// The predecessors, dominators and loops of a body.
#pragma once

#include "Optimize/Body.h"

namespace dagsel::opt {

/// Keeps its memory from one function to the next.
class Flow {
public:
  struct Incoming {
    /// A block, and a position in Body::Exits.
    uint32_t From, Exit;
  };
  /// A loop has a smaller number than those around it.
  struct Loop {
    uint32_t Header = 0, Parent = None, Depth = 0;
    /// The last block that every iteration runs before it goes round.
    uint32_t Latch = None;
    bool HasInner = false;
  };

  /// With `MayGiveUp`, returns false for a shape on which this or a pass would
  /// take more than linear time.
  bool compute(const Body &Code, bool MayGiveUp = false);

  /// The reachable blocks in a preorder of the dominator tree, in which only
  /// the edges that close a cycle lead backwards.
  llvm::ArrayRef<uint32_t> order() const { return Order; }
  uint32_t getPosition(uint32_t B) const { return Facts[B].Position; }
  llvm::ArrayRef<Incoming> incoming(uint32_t B) const {
    return {Edges.data() + Facts[B].In.First, Facts[B].In.Count};
  }
  uint32_t getDominator(uint32_t B) const { return Facts[B].Dominator; }
  bool dominates(uint32_t A, uint32_t B) const {
    return Facts[B].Position - Facts[A].Position < Facts[A].NumDominated;
  }
  uint32_t getCommonDominator(uint32_t A, uint32_t B) const {
    while (!dominates(A, B))
      A = Facts[A].Dominator;
    return A;
  }

  llvm::ArrayRef<Loop> loops() const { return Loops; }
  /// The innermost one, or None.
  uint32_t getLoop(uint32_t B) const { return Facts[B].Loop; }
  bool isHeader(uint32_t B) const {
    return getLoop(B) != None && Loops[getLoop(B)].Header == B;
  }
  /// A block that is newer than the analysis is in no loop.
  bool contains(uint32_t L, uint32_t B) const {
    uint32_t Inner = B < Facts.size() ? getLoop(B) : None;
    while (Inner < L)
      Inner = Loops[Inner].Parent;
    return Inner == L;
  }
  /// Whether it is one of several entries of a cycle, which is then no loop.
  bool isTangled(uint32_t B) const { return Facts[B].IsTangled; }
  bool hasTangles() const { return HasTangles; }

private:
  struct BlockFacts {
    /// In reverse postorder.
    uint32_t Number = None;
    uint32_t Dominator = None, Position = None, NumDominated = 0;
    uint32_t Loop = None;
    Range In;
    /// Working memory.
    uint32_t Mark = None;
    bool IsTangled = false;
  };

  void findEdges(const Body &Code);
  bool findDominators(uint64_t &Budget, bool WithCycles);
  void numberTree();
  void findLoops();
  void fillLoop(uint32_t L);

  std::vector<BlockFacts> Facts;
  std::vector<uint32_t> Forward, Order, Work, Outermost;
  std::vector<std::pair<uint32_t, uint32_t>> Path;
  std::vector<Incoming> Edges;
  std::vector<Loop> Loops;
  /// The edges that lead backwards: their targets and their sources.
  std::vector<std::pair<uint32_t, uint32_t>> Retreats;
  bool HasTangles = false;
};

} // namespace dagsel::opt
