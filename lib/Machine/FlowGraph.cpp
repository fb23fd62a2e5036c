// Loops are found from the last header to the first, by walking back from the
// latches. Union-find collapses the loops already found, so each edge is
// followed once. Frequencies come from a few passes in reverse postorder: each
// makes the trip counts of one more level of nesting exact.

#include "Machine/FlowGraph.h"

#include <algorithm>
#include <numeric>

namespace dagsel {

/// Weights of edges that have none, against 1 for an ordinary edge.
static constexpr float LoopExitWeight = 1.0F / 15;
static constexpr float GuessedWeight = 5.0F / 3;
static constexpr float NoReturnWeight = 1.0F / 4096;

static constexpr float MaxTripCount = 256;
static constexpr float MinFrequency = 1e-9F, MaxFrequency = 1e12F;
static constexpr unsigned MaxExactDepth = 6;
/// Leaves room for the blocks that later passes add.
static constexpr uint32_t RankStride = 2 + FlowGraph::MaxSharedTails;

void FlowGraph::analyze(const MachineFunction &MF) {
  Ranks.resize(MF.Blocks.size());
  for (uint32_t B = 0; B != Ranks.size(); ++B)
    Ranks[B] = RankStride * B;
  findPredecessors(MF);
  findLoops(MF.Blocks.size());
  numberLoops();
  Frequencies.assign(MF.Blocks.size(), 1);
  if (!MF.IsOptimized)
    return Probabilities.assign(MF.Edges.size(), 1);
  estimateProbabilities(MF);
  for (unsigned Pass = 0; Pass <= std::min(MaxDepth, MaxExactDepth); ++Pass)
    propagateFrequencies();
}

void FlowGraph::addBlockOnEdge(uint32_t From, uint32_t Edge, uint32_t To) {
  Frequencies.push_back(Frequencies[From] * Probabilities[Edge]);
  Probabilities.push_back(1);
  Ranks.push_back(Ranks[From] + 1);
  uint32_t Id = LoopOf[To];
  LoopOf.push_back(contains(Id, From) ? Id : Loops[Id].Parent);
}

void FlowGraph::addEdgeToTail(uint32_t From, uint32_t Tail, unsigned Level) {
  if (Tail == Ranks.size()) {
    Frequencies.push_back(0);
    Ranks.push_back(0);
    LoopOf.push_back(LoopOf[From]);
  }
  Probabilities.push_back(1);
  Frequencies[Tail] += Frequencies[From];
  Ranks[Tail] = std::max(Ranks[Tail], Ranks[From] + MaxSharedTails - Level);
}

void FlowGraph::addEdgeToTwin(uint32_t From, uint32_t Twin) {
  Probabilities.push_back(1);
  Frequencies[Twin] += Frequencies[From];
  Ranks[Twin] = std::max(Ranks[Twin], Ranks[From]);
}

void FlowGraph::addBlockBetween(uint32_t Earlier, uint32_t To,
                                float Frequency) {
  Frequencies.push_back(std::max(Frequency, MinFrequency));
  Probabilities.push_back(1);
  Ranks.push_back(Ranks[Earlier] + 1);
  Ranks[To] = std::max(Ranks[To], Ranks.back() + 1);
  LoopOf.push_back(0);
}

void FlowGraph::addCopy(uint32_t Id, const MachineBlock &Original,
                        float Frequency) {
  Frequencies.push_back(Frequency);
  // A header's frequency is also that of its loop.
  if (Loops[LoopOf[Id]].Header != Id)
    Frequencies[Id] = std::max(Frequencies[Id] - Frequency, MinFrequency);
  for (uint32_t I = 0; I != Original.NumEdges; ++I)
    Probabilities.push_back(Probabilities[Original.FirstEdge + I]);
  Ranks.push_back(Ranks[Id]);
  LoopOf.push_back(LoopOf[Id]);
}

void FlowGraph::findPredecessors(const MachineFunction &MF) {
  FirstPredecessor.assign(MF.Blocks.size() + 2, 0);
  for (const MachineBlock &Block : MF.Blocks)
    for (const MachineEdge &Edge : MF.edges(Block))
      ++FirstPredecessor[Edge.Target + 2];
  std::partial_sum(FirstPredecessor.begin(), FirstPredecessor.end(),
                   FirstPredecessor.begin());
  Predecessors.resize(FirstPredecessor.back());
  for (uint32_t B = 0; B != MF.Blocks.size(); ++B) {
    const MachineBlock &Block = MF.Blocks[B];
    for (uint32_t E = Block.FirstEdge; E != Block.FirstEdge + Block.NumEdges;
         ++E)
      Predecessors[FirstPredecessor[MF.Edges[E].Target + 1]++] = {B, E};
  }
}

uint32_t FlowGraph::findOutermostHeader(uint32_t Block) {
  while (Enclosing[Block] != Block)
    Block = Enclosing[Block] = Enclosing[Enclosing[Block]];
  return Block;
}

void FlowGraph::findLoops(uint32_t NumBlocks) {
  Loops.assign(1, {});
  LoopOf.assign(NumBlocks, 0);
  Enclosing.resize(NumBlocks);
  std::iota(Enclosing.begin(), Enclosing.end(), 0);
  for (uint32_t Header = NumBlocks; Header-- != 0;) {
    // Predecessors are sorted, so the last one shows if there is a latch.
    llvm::ArrayRef<Predecessor> Entries = predecessors(Header);
    if (Entries.empty() || Entries.back().Block < Header)
      continue;
    uint32_t Id = Loops.size();
    Loops.push_back({.Header = Header});
    LoopOf[Header] = Id;
    Worklist.assign(1, Header);
    while (!Worklist.empty()) {
      uint32_t Block = Worklist.back();
      Worklist.pop_back();
      for (Predecessor Pred : predecessors(Block)) {
        uint32_t Member = findOutermostHeader(Pred.Block);
        if (Member <= Header)
          continue;
        Enclosing[Member] = Header;
        (LoopOf[Member] ? Loops[LoopOf[Member]].Parent : LoopOf[Member]) = Id;
        Worklist.push_back(Member);
      }
    }
  }
}

void FlowGraph::numberLoops() {
  // Until its parent has a number, Preorder is relative to the parent's.
  for (uint32_t Id = 1; Id != Loops.size(); ++Id) {
    Loop &Parent = Loops[Loops[Id].Parent];
    Loops[Id].Preorder = Parent.NumNested;
    Parent.NumNested += Loops[Id].NumNested;
  }
  MaxDepth = 0;
  for (uint32_t Id = Loops.size(); --Id != 0;) {
    const Loop &Parent = Loops[Loops[Id].Parent];
    Loops[Id].Preorder += Parent.Preorder;
    Loops[Id].Depth = Parent.Depth + 1;
    MaxDepth = std::max(MaxDepth, Loops[Id].Depth);
  }
}

static bool returns(const MachineFunction &MF, const MachineBlock &Block) {
  return Block.NumInstrs != 0 && MF.getDesc(MF.instrs(Block).back()).isReturn();
}

void FlowGraph::estimateProbabilities(const MachineFunction &MF) {
  Probabilities.resize(MF.Edges.size());
  NeverReturns.assign(MF.Blocks.size(), false);
  for (uint32_t B = MF.Blocks.size(); B-- != 0;) {
    const MachineBlock &Block = MF.Blocks[B];
    llvm::ArrayRef<MachineEdge> Edges = MF.edges(Block);
    bool IsKnown = false, IsDeadEnd = !Edges.empty() || !returns(MF, Block);
    for (const MachineEdge &Edge : Edges) {
      IsKnown |= Edge.Weight != 0;
      IsDeadEnd &= NeverReturns[Edge.Target] != 0;
    }
    NeverReturns[B] = IsDeadEnd;

    float *Shares = Probabilities.data() + Block.FirstEdge, Total = 0;
    for (size_t I = 0; I != Edges.size(); ++I) {
      uint32_t Target = Edges[I].Target;
      Shares[I] = IsKnown ? static_cast<float>(Edges[I].Weight) + 1e-3F : 1;
      if (!IsKnown && I == 0 && Block.Guess != 0)
        Shares[I] = Block.Guess > 0 ? GuessedWeight : 1 / GuessedWeight;
      if (NeverReturns[Target])
        Shares[I] *= NoReturnWeight;
      else if (!IsKnown && !contains(LoopOf[B], Target))
        Shares[I] *= LoopExitWeight;
      Total += Shares[I];
    }
    for (size_t I = 0; I != Edges.size(); ++I)
      Shares[I] /= Total;
  }
}

void FlowGraph::propagateFrequencies() {
  for (uint32_t B = 1; B < Frequencies.size(); ++B) {
    float Entering = 0, Repeating = 0;
    for (Predecessor Pred : predecessors(B))
      (Pred.Block < B ? Entering : Repeating) +=
          Frequencies[Pred.Block] * Probabilities[Pred.Edge];
    if (Loop &Headed = Loops[LoopOf[B]]; Headed.Header == B) {
      // The latches and the header still have the last pass's frequencies.
      float Leaving = 1 - Repeating / Frequencies[B];
      Headed.TripCount = 1 / std::max(Leaving, 1 / MaxTripCount);
      Entering *= Headed.TripCount;
    }
    Frequencies[B] = std::clamp(Entering, MinFrequency, MaxFrequency);
  }
}

} // namespace dagsel
