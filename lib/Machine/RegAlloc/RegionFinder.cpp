// Chooses the borders R at which a web is in one given register, to minimize
// the loads and stores that it needs, weighted by frequency. A stretch costs
// something for each of the four choices at its two borders. Up to a constant,
// the sum over all stretches is
//
//   - (sum of Bias over the borders in R)
//   + (sum of Weight over the links with just one end in R)
//
// so the best R is a minimum cut. A few sweeps approximate it in linear time:
// first with real values, which carry a bias through long chains and round
// loops, then with signs.

#include "Machine/RegAlloc/RegionFinder.h"

#include <cmath>
#include <numeric>
#include <ranges>

namespace dagsel::regalloc {

/// One round carries a bias along the blocks in both directions, and a second
/// carries it on past the back edges of loops.
static constexpr unsigned NumSmoothRounds = 2;
/// Keeps a border with neither bias nor links from dividing by zero.
static constexpr float Epsilon = 1e-9F;

uint32_t RegionFinder::findBorder(uint32_t Side) {
  while (Borders[Side] != Side) {
    Borders[Side] = Borders[Borders[Side]]; // Halves the path.
    Side = Borders[Side];
  }
  return Side;
}

void RegionFinder::findBorders() {
  const MachineFunction &MF = *State.MF;
  Borders.resize(2 * MF.Blocks.size());
  NodeOfBorder.assign(Borders.size(), 0);
  FirstNode = 1;
  NumNodes = 0;
  std::iota(Borders.begin(), Borders.end(), 0);
  for (uint32_t B = 0; B != MF.Blocks.size(); ++B)
    for (const MachineEdge &Edge : MF.edges(MF.Blocks[B])) {
      uint32_t Border = findBorder(getExitSide(B));
      Borders[findBorder(getEntrySide(Edge.Target))] = Border;
    }
  for (uint32_t Side = 0; Side != Borders.size(); ++Side)
    Borders[Side] = findBorder(Side);
}

[[gnu::always_inline]] inline uint32_t RegionFinder::getNode(uint32_t Side) {
  size_t &Known = NodeOfBorder[Borders[Side]];
  bool IsNew = Known < FirstNode;
  uint32_t Id = pick(IsNew, NumNodes, Known - FirstNode);
  Known = FirstNode + Id;
  NumNodes += IsNew;
  return Id;
}

void RegionFinder::startWeb(llvm::MutableArrayRef<Stretch> Stretches) {
  if (Borders.empty())
    findBorders();
  FirstNode += std::exchange(NumNodes, 0);
  for (Stretch &S : Stretches) {
    if (S.Start == State.BlockStarts[S.Block])
      S.In = getNode(getEntrySide(S.Block));
    if (S.End == State.BlockStarts[S.Block + 1])
      S.Out = getNode(getExitSide(S.Block));
  }
}

/// For a stretch in which the register is taken somewhere: finds the uses that
/// it can still serve from each border, and the borders where it cannot be.
void RegionFinder::findReach(Stretch &S, RegUnitMask Units) {
  const Occupancy &Busy = State.Busy;
  S.PrefixEnd = S.FirstUse;
  S.SuffixBegin = S.EndUse;
  if (S.In != None) {
    // The web must at least reach the first gap, to be stored there.
    uint32_t FirstGap = S.Start + LabelSlots;
    uint32_t Limit =
        Busy.findFirst(Units, S.Start, S.hasUses() ? S.End : FirstGap);
    Nodes[S.In].IsBlocked |= Limit < FirstGap;
    while (S.PrefixEnd != S.EndUse && State.Uses[S.PrefixEnd].getEnd() <= Limit)
      ++S.PrefixEnd;
  }
  if (S.Out != None) {
    uint32_t Reached = State.BlockExits[S.Block];
    Nodes[S.Out].IsBlocked |= (Busy.query(Reached, S.End) & Units) != 0;
    for (; S.SuffixBegin != S.PrefixEnd; --S.SuffixBegin) {
      uint32_t From = std::min(State.Uses[S.SuffixBegin - 1].From, Reached);
      if (Busy.query(From, Reached) & Units)
        break;
      Reached = From;
    }
  }
}

[[gnu::always_inline]] inline void
RegionFinder::addLink(uint32_t From, uint32_t To, float Weight) {
  Links.push_back({To, Nodes[From].FirstLink, Weight});
  Nodes[From].FirstLink = Links.size() - 1;
  Nodes[From].TotalLinks += Weight;
}

[[gnu::always_inline]] inline void
RegionFinder::addStretch(const Stretch &S, bool IsFree, StoreCosts Stores) {
  float Load = State.getBlockCost(S.Block);
  float InBias = 0, OutBias = 0, FirstRead = 0;
  bool PrefixWrites = false, SuffixWrites = false, SuffixIsUsed = false;
  for (uint32_t I = S.FirstUse; I != S.EndUse; ++I) {
    const Use &U = State.Uses[I];
    if (U.Role == Use::OnEdge) {
      // A parameter is written at the entry, and an argument read at the exit.
      float &Bias = U.IsDef ? InBias : OutBias;
      Bias += U.Cost;
      continue;
    }
    if (I < S.PrefixEnd) {
      // One load would serve them all.
      FirstRead = std::min(Load, FirstRead + U.Cost);
      PrefixWrites |= U.IsDef;
    }
    if (I >= S.SuffixBegin) {
      SuffixIsUsed = true;
      SuffixWrites |= U.IsDef;
    }
  }

  float Store = Load * Stores.AfterDef, Leave = Load * Stores.OnLeaving;
  if (IsFree && S.In != None && S.Out != None) {
    // With the register at both borders it costs nothing. These are its costs
    // with the register only at the exit, only at the entry, and at neither.
    float Entering = Load;
    float Leaving = PrefixWrites ? Store : Leave;
    float Outside = FirstRead + (PrefixWrites ? Store : 0);
    // They solve Entering = InBias + Weight, Leaving = OutBias + Weight and
    // Outside = InBias + OutBias.
    InBias += (Entering + Outside - Leaving) / 2;
    OutBias += (Leaving + Outside - Entering) / 2;
    float Weight = (Entering + Leaving - Outside) / 2;
    if (Weight > 0 && S.In != S.Out) {
      addLink(S.In, S.Out, Weight);
      addLink(S.Out, S.In, Weight);
    }
  } else {
    // The borders are independent. The register at the entry saves a load, but
    // may have to be given up.
    InBias += FirstRead - (IsFree || PrefixWrites ? 0 : Leave);
    // At the exit it saves a store, or else costs a load that no use has made.
    if (SuffixWrites)
      OutBias += Store;
    else if (!SuffixIsUsed)
      OutBias -= Load;
  }
  if (S.In != None)
    Nodes[S.In].Bias += InBias;
  if (S.Out != None)
    Nodes[S.Out].Bias += OutBias;
}

/// Positive if the border is better in the register, given its neighbours.
float RegionFinder::getPull(const Node &N) const {
  float Pull = N.Bias;
  for (uint32_t L = N.FirstLink; L != None; L = Links[L].Next)
    Pull += Links[L].Weight * Nodes[Links[L].Other].Leaning;
  return Pull;
}

void RegionFinder::relax() {
  auto Sweep = [&](auto Update) {
    for (Node &N : Nodes | std::views::reverse)
      if (!N.IsBlocked)
        N.Leaning = Update(N);
    for (Node &N : Nodes)
      if (!N.IsBlocked)
        N.Leaning = Update(N);
  };
  for (Node &N : Nodes)
    N.Leaning = N.IsBlocked ? -1 : 0;
  for (unsigned Round = 0; Round != NumSmoothRounds; ++Round)
    Sweep([&](const Node &N) {
      return getPull(N) / (std::abs(N.Bias) + N.TotalLinks + Epsilon);
    });
  for (Node &N : Nodes)
    N.Leaning = N.Leaning > 0 ? 1 : -1;
  Sweep([&](const Node &N) { return getPull(N) > 0 ? 1.0F : -1.0F; });
}

float RegionFinder::getGain() const {
  float Gain = 0;
  for (const Node &N : Nodes) {
    if (N.Leaning <= 0)
      continue;
    Gain += N.Bias;
    for (uint32_t L = N.FirstLink; L != None; L = Links[L].Next)
      Gain -= isInRegister(Links[L].Other) ? 0 : Links[L].Weight;
  }
  return Gain;
}

RegionFinder::StoreCosts RegionFinder::getStoreCosts(const Web &W) {
  // A constant is never stored.
  if (W.Home.isConstant())
    return {.AfterDef = 0, .OnLeaving = 0};
  // Each def needs its own store. The value that leaves may or may not be in
  // the slot already, which is taken as an even chance.
  if (W.HasSeveralValues)
    return {.AfterDef = 1, .OnLeaving = 0.5F};
  // A lone value is stored once, wherever that is cheapest, so the register at
  // its def only may save that. Leaving is all but free: it just breaks ties.
  return {.AfterDef = 0.3F, .OnLeaving = 0.05F};
}

float RegionFinder::solve(const Web &W,
                          llvm::MutableArrayRef<Stretch> Stretches,
                          RegUnitMask Units) {
  Links.clear();
  std::fill_n(Nodes.restart(NumNodes), NumNodes, Node());
  StoreCosts Stores = getStoreCosts(W);
  for (Stretch &S : Stretches) {
    if (!S.reachesBorder())
      continue;
    // After a terminator there is no gap in which to fill the register.
    if (S.Out != None && S.Start > State.BlockExits[S.Block])
      Nodes[S.Out].IsBlocked = true;
    bool IsFree = !(S.Blocked & Units);
    if (IsFree) {
      S.PrefixEnd = S.EndUse;
      S.SuffixBegin = S.FirstUse;
    } else {
      findReach(S, Units);
    }
    addStretch(S, IsFree, Stores);
  }
  // Links only take away from what the borders gain by themselves.
  if (std::ranges::none_of(
          Nodes, [](const Node &N) { return N.Bias > 0 && !N.IsBlocked; }))
    return 0;
  relax();
  return getGain();
}

} // namespace dagsel::regalloc
