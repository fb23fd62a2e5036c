// A block's dominator is the common ancestor of its predecessors. One pass in
// reverse postorder finds them all, unless a cycle has several entries. The
// climbs take as many steps as the dominance frontiers have members, so one
// budget bounds both this and the making of SSA form.

#include "Optimize/Flow.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel::opt {

void Flow::findEdges(const Body &Code) {
  Facts.assign(Code.Blocks.size(), {});
  Forward.clear();
  Path.emplace_back(0, Code.Blocks[0].Exits.Count);
  while (!Path.empty()) {
    auto &[B, NumLeft] = Path.back();
    if (NumLeft == 0) {
      Forward.push_back(B);
      Path.pop_back();
    } else if (uint32_t Next = Code.exits(B)[--NumLeft].Target;
               Facts[Next].In.Count++ == 0) {
      Path.emplace_back(Next, Code.Blocks[Next].Exits.Count);
    }
  }
  std::ranges::reverse(Forward);

  uint32_t Number = 0, Total = 0;
  for (uint32_t B : Forward) {
    Facts[B].Number = Number++;
    Facts[B].In.First = Total;
    Total += std::exchange(Facts[B].In.Count, 0);
  }
  Edges.resize(Total);
  Retreats.clear();
  for (uint32_t B : Forward)
    for (auto [At, Left] = Code.Blocks[B].Exits; Left != 0; ++At, --Left) {
      BlockFacts &Target = Facts[Code.Exits[At].Target];
      Edges[Target.In.First + Target.In.Count++] = {B, At};
      if (Target.Number <= Facts[B].Number)
        Retreats.emplace_back(Code.Exits[At].Target, B);
    }
}

/// Returns whether any has changed.
bool Flow::findDominators(uint64_t &Budget, bool WithCycles) {
  bool HasChanged = false;
  for (uint32_t B : llvm::drop_begin(Forward)) {
    // The edges are in the order of their sources.
    uint32_t Common = incoming(B).front().From;
    for (auto [From, Exit] : incoming(B).drop_front()) {
      if (!WithCycles && Facts[From].Number >= Facts[B].Number)
        break;
      // An earlier climb has led from a marked block to the common one.
      for (; From != Common && Facts[From].Mark != B; --Budget) {
        if (Budget == 0)
          return false;
        uint32_t &Lower =
            Facts[From].Number > Facts[Common].Number ? From : Common;
        Facts[Lower].Mark = B;
        Lower = Facts[Lower].Dominator;
      }
    }
    HasChanged |= std::exchange(Facts[B].Dominator, Common) != Common;
  }
  return HasChanged;
}

void Flow::numberTree() {
  for (uint32_t B : llvm::reverse(llvm::drop_begin(Forward)))
    Facts[Facts[B].Dominator].NumDominated += ++Facts[B].NumDominated;
  ++Facts[0].NumDominated;
  Order.resize(Forward.size());
  // The mark is the position of a block's next child.
  for (uint32_t B : Forward) {
    BlockFacts &Own = Facts[B];
    Own.Position = 0;
    if (B != 0) {
      Own.Position = Facts[Own.Dominator].Mark;
      Facts[Own.Dominator].Mark += Own.NumDominated;
    }
    Own.Mark = Own.Position + 1;
    Order[Own.Position] = B;
  }
}

/// Walks backwards from the blocks in `Work`, and steps over each inner loop.
void Flow::fillLoop(uint32_t L) {
  Facts[Loops[L].Header].Loop = L;
  while (!Work.empty()) {
    uint32_t B = Work.back();
    Work.pop_back();
    if (uint32_t Inner = Facts[B].Loop; Inner == None) {
      Facts[B].Loop = L;
    } else {
      while (Outermost[Inner] != Inner)
        Inner = Outermost[Inner] = Outermost[Outermost[Inner]];
      if (Inner == L)
        continue;
      Loops[Inner].Parent = Outermost[Inner] = L;
      Loops[L].HasInner = true;
      B = Loops[Inner].Header;
    }
    for (Incoming Each : incoming(B))
      Work.push_back(Each.From);
  }
}

void Flow::findLoops() {
  Loops.clear();
  Outermost.clear();
  std::ranges::sort(Retreats, std::greater(),
                    [&](auto Edge) { return Facts[Edge.first].Number; });
  for (auto [Header, From] : Retreats) {
    if (!dominates(Header, From)) {
      Facts[Header].IsTangled = true;
      continue;
    }
    if (Loops.empty() || Loops.back().Header != Header) {
      Outermost.push_back(Loops.size());
      Loops.push_back({.Header = Header, .Latch = From});
    }
    Loops.back().Latch = getCommonDominator(Loops.back().Latch, From);
    Work.push_back(From);
    fillLoop(Loops.size() - 1);
  }
  for (Loop &Each : llvm::reverse(Loops))
    Each.Depth = Each.Parent == None ? 1 : Loops[Each.Parent].Depth + 1;
}

bool Flow::compute(const Body &Code, bool MayGiveUp) {
  constexpr uint64_t StepsPerEdge = 32, FreeSteps = 20000;
  constexpr uint32_t MaxLoopDepth = 48;
  findEdges(Code);
  uint64_t Budget =
      MayGiveUp ? StepsPerEdge * Edges.size() + FreeSteps : UINT64_MAX;
  findDominators(Budget, /*WithCycles=*/false);
  if (Budget == 0)
    return false;
  numberTree();

  HasTangles = llvm::any_of(
      Retreats, [&](auto Edge) { return !dominates(Edge.first, Edge.second); });
  if (HasTangles) {
    do {
      for (BlockFacts &Each : Facts) {
        Each.Mark = None;
        Each.NumDominated = 0;
      }
      Budget -= std::min<uint64_t>(Budget, Facts.size());
    } while (findDominators(Budget, /*WithCycles=*/true));
    if (Budget == 0)
      return false;
    numberTree();
  }
  findLoops();
  return !MayGiveUp || llvm::all_of(Loops, [](const Loop &Each) {
    return Each.Depth <= MaxLoopDepth;
  });
}

} // namespace dagsel::opt
