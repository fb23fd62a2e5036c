// Turns a tape into a graph, with block parameters in place of its variables.
#pragma once

#include "Embed/Frontiers.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVector.h"

namespace dagsel::embed {

/// Keeps its memory from one function to the next.
class Player {
public:
  /// Checks each step before the graph sees it. A mistake is left in `Graph`.
  void play(const Tape &Recorded, SelectionDAG &Graph);

private:
  struct BlockFacts {
    BlockId Made = BlockId::None;
    /// The variables that are its parameters.
    llvm::SmallVector<uint32_t, 4> Params{};
    /// The position of the last edge that was made to it.
    uint32_t LastEdge = 0;
    bool IsCold = false;
  };
  /// Blocks are named by their position in `Order`.
  struct VariableUses {
    /// The blocks that read what another has written lie between these.
    uint32_t FirstRead = UINT32_MAX, LastRead = 0;
    /// The last block that writes it and strictly dominates all of those.
    uint32_t Root = 0;
    BlockId LastWriter = BlockId::None;
  };
  /// A variable's value before a block that is still open wrote it.
  struct Shadowed {
    BlockId Writer;
    uint32_t Variable;
    SDValue Old;
  };

  void orderBlocks();
  void findReads();
  void placeParams();
  void findColdBlocks();

  void beginNotes();
  void bind(uint32_t Variable, SDValue New);
  void playLocatedStep(StepId Id);

  void playBlock(BlockId B);
  void write(uint32_t Variable, SDValue New);
  SDValue read(uint32_t Variable);
  SDValue getValue(StepId Id) {
    return Source->Steps[Id].Block == Current ? Values[Id] : getOtherValue(Id);
  }
  /// One that is not of the current block.
  SDValue getOtherValue(StepId Id);
  SDValue getThreadLocal(StepId Id);
  void playStep(StepId Id);
  bool playIntegerBinary(StepId Id);
  void playNode(StepId Id);
  void playCall(StepId Id);
  void weighColdEdges(llvm::MutableArrayRef<Edge> Edges);
  void playBranch(const Step &S);
  void fail(const llvm::Twine &Mistake);

  // PlayRuntime.cpp
  /// For a function that has debug info or tags.
  void playWatchedStep(StepId Id);
  SDValue getOnce(ISD::NodeType Opc, SDValue Of);
  void playStackMap();
  void addExceptionTable();
  void playLanding(StepId Id);
  void playRuntimeStep(StepId Id);

  const Tape *Source = nullptr;
  SelectionDAG *DAG = nullptr;
  std::optional<Dominators> Tree;
  BlockId Current = BlockId::Entry;
  /// Those before the tape's are for parameters that have been lowered.
  uint32_t FirstObject = 0;
  /// The reachable blocks, in a preorder of the dominator tree.
  std::vector<BlockId> Order;
  std::vector<BlockFacts> Facts;
  std::vector<VariableUses> Uses;
  /// Each variable, with the position of each block that writes it.
  std::vector<std::pair<uint32_t, uint32_t>> Writes;
  Frontiers Joins;
  /// By step, and by variable.
  std::vector<SDValue> Values, Contents;
  std::vector<Shadowed> Undo;
  /// By a thread-local: the block that last computed its address, and that.
  llvm::DenseMap<uint64_t, std::pair<BlockId, SDValue>> ThreadLocals;
  /// With debug info, by variable: which of the source's it is.
  std::vector<uint32_t> Names;
  std::vector<SDValue> Operands;
  /// For the call at hand: the keep of each value, and the relocate of each
  /// keep.
  llvm::MapVector<uint32_t, SDValue> Kept, Moved;
};

} // namespace dagsel::embed
