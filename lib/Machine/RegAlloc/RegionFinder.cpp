// Each stretch has a cost for each choice of register or memory at its two
// borders. That is a bias on each border and a link between them, and the best
// choice is a minimum cut. A few sweeps approximate it: first with real values,
// which carry a bias through long chains and round loops, then with signs.

#include "Machine/RegAlloc/RegionFinder.h"

#include <cmath>
#include <numeric>
#include <ranges>

namespace dagsel::regalloc {

static constexpr unsigned NumSmoothRounds = 2;

uint32_t RegionFinder::findBorder(uint32_t Side) {
  while (Borders[Side] != Side)
    Side = Borders[Side] = Borders[Borders[Side]];
  return Side;
}

void RegionFinder::findBorders() {
  const MachineFunction &MF = *State.MF;
  Borders.resize(2 * MF.Blocks.size());
  NodeOfBorder.resize(Borders.size());
  std::iota(Borders.begin(), Borders.end(), 0);
  for (uint32_t B = 0; B != MF.Blocks.size(); ++B)
    for (const MachineEdge &Edge : MF.edges(MF.Blocks[B]))
      Borders[findBorder(2 * Edge.Target)] = findBorder(2 * B + 1);
}

void RegionFinder::startWeb() {
  if (Borders.empty())
    findBorders();
  Nodes.clear();
}

uint32_t RegionFinder::getNode(uint32_t Side) {
  uint32_t Border = findBorder(Side), &Id = NodeOfBorder[Border];
  if (Id >= Nodes.size() || Nodes[Id].Border != Border) {
    Id = Nodes.size();
    Nodes.push_back({Border});
  }
  return Id;
}

/// For a stretch in which the register is taken somewhere.
void RegionFinder::findReach(Stretch &S, RegUnitMask Units) {
  const Occupancy &Busy = State.Busy;
  S.PrefixEnd = S.FirstUse;
  S.SuffixBegin = S.EndUse;
  if (S.In != None) {
    uint32_t Limit = S.FirstUse == S.EndUse ? S.Start + 2 : S.End;
    Limit = Busy.findFirst(Units, S.Start, Limit);
    Nodes[S.In].IsBlocked |= Limit < S.Start + 2;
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

void RegionFinder::addLink(uint32_t From, uint32_t To, float Weight) {
  Links.push_back({To, Nodes[From].FirstLink, Weight});
  Nodes[From].FirstLink = Links.size() - 1;
  Nodes[From].TotalLinks += Weight;
}

void RegionFinder::addStretch(const Stretch &S, bool IsFree,
                              StoreCosts Stores) {
  float Load = State.getBlockCost(S.Block);
  float InBias = 0, OutBias = 0, FirstRead = 0;
  bool PrefixWrites = false, SuffixWrites = false, SuffixIsUsed = false;
  for (uint32_t I = S.FirstUse; I != S.EndUse; ++I) {
    const Use &U = State.Uses[I];
    if (U.Role == Use::OnEdge) {
      (U.IsDef ? InBias : OutBias) += U.Cost;
      continue;
    }
    if (I < S.PrefixEnd) {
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
    float Entering = Load, Leaving = PrefixWrites ? Store : Leave;
    float Outside = FirstRead + (PrefixWrites ? Store : 0);
    InBias += (Entering + Outside - Leaving) / 2;
    OutBias += (Leaving + Outside - Entering) / 2;
    if (float Weight = (Entering + Leaving - Outside) / 2;
        Weight > 0 && S.In != S.Out) {
      addLink(S.In, S.Out, Weight);
      addLink(S.Out, S.In, Weight);
    }
  } else {
    InBias += FirstRead - (IsFree || PrefixWrites ? 0 : Leave);
    OutBias += SuffixWrites ? Store : SuffixIsUsed ? 0 : -Load;
  }
  if (S.In != None)
    Nodes[S.In].Bias += InBias;
  if (S.Out != None)
    Nodes[S.Out].Bias += OutBias;
}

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
      return getPull(N) / (std::abs(N.Bias) + N.TotalLinks + 1e-9F);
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

float RegionFinder::solve(const Web &W,
                          llvm::MutableArrayRef<Stretch> Stretches,
                          RegUnitMask Units) {
  Links.clear();
  for (Node &N : Nodes)
    N = {N.Border};
  // A lone value is stored once, however often it leaves the register.
  StoreCosts Stores = W.Home.isConstant()  ? StoreCosts{0, 0}
                      : W.HasSeveralValues ? StoreCosts{1, 0.5F}
                                           : StoreCosts{0.3F, 0.05F};
  for (Stretch &S : Stretches) {
    if (S.In == None && S.Out == None)
      continue;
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
  relax();
  return getGain();
}

} // namespace dagsel::regalloc
