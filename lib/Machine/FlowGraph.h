// Predecessors, loops and estimated frequencies of a function's blocks.
#pragma once

#include "dagsel/Machine/MachineFunction.h"

namespace dagsel {

class FlowGraph {
public:
  struct Predecessor {
    uint32_t Block, Edge;
  };
  /// Loop 0 is the function. Any other loop comes before its parent. An
  /// irreducible one has its earliest block for a header.
  struct Loop {
    uint32_t Header = 0, Parent = 0, Depth = 0;
    /// The loops within it, itself included, are a range in preorder.
    uint32_t Preorder = 0, NumNested = 1;
    /// How often the header runs for each entry.
    float TripCount = 1;
  };

  /// The blocks must be in reverse postorder. Unless the function is optimized,
  /// all frequencies and probabilities are 1.
  void analyze(const MachineFunction &MF);
  /// Accounts for a new last block, whose one edge is the new last edge. It
  /// lies on `Edge`, which went from `From` to `To`. Predecessors go stale.
  void addBlockOnEdge(uint32_t From, uint32_t Edge, uint32_t To);
  /// Accounts for a new last edge, which is all that leaves `From`. It leads to
  /// the last block, which `Level` such blocks follow.
  void addEdgeToTail(uint32_t From, uint32_t Tail, unsigned Level);
  /// The same, where it leads to a block that had the same code as `From`.
  void addEdgeToTwin(uint32_t From, uint32_t Twin);
  static constexpr unsigned MaxSharedTails = 4;
  /// Accounts for a new last block outside loops, whose one edge leads to `To`.
  /// `Earlier` is the last of the blocks that lead to it.
  void addBlockBetween(uint32_t Earlier, uint32_t To, float Frequency);
  /// Accounts for a new last block with edges like those of `Original`.
  void addCopy(uint32_t Id, const MachineBlock &Original, float Frequency);

  llvm::ArrayRef<Predecessor> predecessors(uint32_t Block) const {
    return {Predecessors.data() + FirstPredecessor[Block],
            Predecessors.data() + FirstPredecessor[Block + 1]};
  }
  llvm::ArrayRef<Predecessor> allPredecessors() const { return Predecessors; }
  /// This stays true while blocks are added on edges.
  uint32_t countPredecessors(uint32_t Block) const {
    return Block + 2 < FirstPredecessor.size() ? predecessors(Block).size() : 1;
  }
  /// Runs for each call of the function.
  float getFrequency(uint32_t Block) const { return Frequencies[Block]; }
  float getProbability(uint32_t Edge) const { return Probabilities[Edge]; }
  /// A position in reverse postorder. An edge to the same rank or a lower one
  /// is a back edge.
  uint32_t getRank(uint32_t Block) const { return Ranks[Block]; }

  uint32_t getNumLoops() const { return Loops.size(); }
  const Loop &getLoop(uint32_t Id) const { return Loops[Id]; }
  /// The innermost one.
  uint32_t getLoopOf(uint32_t Block) const { return LoopOf[Block]; }
  bool contains(uint32_t LoopId, uint32_t Block) const {
    const Loop &Outer = Loops[LoopId];
    return Loops[LoopOf[Block]].Preorder - Outer.Preorder < Outer.NumNested;
  }
  float getEntryFrequency(uint32_t LoopId) const {
    return Frequencies[Loops[LoopId].Header] / Loops[LoopId].TripCount;
  }

private:
  void findPredecessors(const MachineFunction &MF);
  void findLoops(uint32_t NumBlocks);
  uint32_t findOutermostHeader(uint32_t Block);
  void numberLoops();
  void estimateProbabilities(const MachineFunction &MF);
  void propagateFrequencies();

  std::vector<uint32_t> FirstPredecessor, LoopOf, Ranks;
  std::vector<Predecessor> Predecessors;
  std::vector<Loop> Loops;
  std::vector<float> Frequencies, Probabilities;
  uint32_t MaxDepth = 0;

  std::vector<uint32_t> Enclosing, Worklist;
  std::vector<uint8_t> NeverReturns;
};

} // namespace dagsel
