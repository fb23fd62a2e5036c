// The backward pre-pass of every walk over a graph: which nodes are live, in
// what order they run, and how often each value is used.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include <vector>

namespace dagsel {

class SelectionDAG;

/// Keeps its memory from one function to the next.
class Schedule {
public:
  /// `Roots` count as used once more than the graph shows.
  void compute(const SelectionDAG &DAG, llvm::ArrayRef<SDValue> Roots = {});

  /// Puts off each value until a store needs it, where memory allows. The order
  /// is then no longer that of the ids.
  void sinkValues(const SelectionDAG &DAG);

  /// The reachable blocks, in reverse postorder.
  llvm::ArrayRef<BlockId> blocks() const { return BlockOrder; }
  /// The live nodes of a block as they run, the terminator last. Parameters,
  /// RESULT slots and nodes that belong to no block are left out.
  llvm::ArrayRef<SDValue> nodes(BlockId B) const {
    return llvm::ArrayRef(NodeOrder).slice(Ranges[index(B)].First,
                                           Ranges[index(B)].Count);
  }
  /// Those of all the reachable blocks, one block after another.
  llvm::ArrayRef<SDValue> nodes() const { return {NodeOrder.data(), NumNodes}; }
  /// Uses of this one result as an operand of a live node, or as the argument
  /// for a live parameter. Chains do not count.
  uint32_t getNumUses(SDValue V) const { return Uses[V.Id]; }
  /// An argument for a dead parameter is no use, and may be dead itself.
  bool isLiveParam(SDValue Param) const { return Uses[Param.Id] != 0; }
  /// Whether each edge gives the parameter the same argument, or itself.
  bool hasOneValue(const SelectionDAG &DAG, SDValue Param) const;
  /// Whether exactly one edge leads to the block.
  bool hasOnePredecessor(BlockId B) const {
    uint32_t Last = LastIncoming[index(B)];
    return Last != NoEdge && Incoming[Last].Previous == NoEdge;
  }
  bool hasTwoPredecessors(BlockId B) const {
    return LastIncoming[index(B)] != NoEdge && !hasOnePredecessor(B) &&
           Incoming[Incoming[LastIncoming[index(B)]].Previous].Previous ==
               NoEdge;
  }

private:
  struct Range {
    uint32_t First = 0, Count = 0;
  };
  /// One link in the list of the edges that lead to a block.
  struct IncomingEdge {
    const SDValue *Args;
    uint32_t NumArgs, Previous;
  };
  static constexpr uint32_t NoEdge = ~0U;
  enum class State : uint8_t { Dead, Live, Scheduled };

  void orderBlocks(const SelectionDAG &DAG);
  void markLiveNodes(const SelectionDAG &DAG, llvm::ArrayRef<SDValue> Roots);

  std::vector<BlockId> BlockOrder;
  std::vector<SDValue> NodeOrder;
  std::vector<Range> Ranges;
  std::vector<uint32_t> Uses;
  uint32_t NumNodes = 0;

  // Working memory.
  std::vector<std::pair<BlockId, uint32_t>> Path;
  std::vector<IncomingEdge> Incoming;
  std::vector<uint32_t> LastIncoming;
  std::vector<State> States;
  std::vector<SDValue> Late, Scheduled;
};

} // namespace dagsel
