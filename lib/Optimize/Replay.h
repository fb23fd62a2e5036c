// Builds the graph of a body again, and so folds it.
#pragma once

#include "Optimize/Available.h"
#include "Optimize/Facts.h"
#include "Optimize/Passes.h"

namespace dagsel::opt {

struct ReplayOptions {
  /// Whether it also removes redundant values, loads and branches.
  bool Simplifies = true;
  /// The graph is for the rest of the pipeline, not to be read again.
  bool IsLast = false;
};

/// Keeps its memory from one function to the next.
class Replayer {
public:
  explicit Replayer(Workspace &W)
      : Graph(W.Graph), Heap(W.Heap), Known(W.Known) {}

  /// Replaces the contents of `Result`. `Function` must be pruned, and be the
  /// body that the workspace's Flow is of.
  void run(const Body &Function, SelectionDAG &Result, ReplayOptions Options);
  /// The records of the calls that it has made, for Body::readCode.
  llvm::ArrayRef<uint32_t> getSignatures() const { return Signatures; }

private:
  struct BlockCopy {
    /// None if no edge to it is taken.
    BlockId New = BlockId::None;
    /// The position in Body::Exits of the only exit that it takes, or None.
    uint32_t OnlyExit = None;
    /// The range of `KeptParams` that says which arguments its edges carry.
    Range Kept{};
    Available::State Memory = 0;
    /// Its successor goes on in the same new block.
    bool IsContinued = false;
  };

  // Replay.cpp: nodes.
  SDValue map(SDValue Old) {
    SDValue New = Map[Old.Id];
    return New ? New : copyLeaf(Old);
  }
  SDValue copyLeaf(SDValue Old);
  llvm::ArrayRef<SDValue> mapOperands(SDValue Old);
  void noteLocation(SDValue Old) {
    if (Code->Debug) [[unlikely]]
      DAG->getNotes().Locations.resize(DAG->size(), Code->getLocation(Old));
  }
  uint64_t getPayload(const Node &N);
  void copyNode(SDValue Old);
  void copyWatchedNode(SDValue Old);
  void copyUnusualNode(SDValue Old);
  SDValue readConstant(const Place &Where, MVT VT);
  SDValue convert(SDValue Held, MVT VT);
  SDValue load(SDValue Old, SDValue Address, MVT VT, MemOperand Mem);
  void store(SDValue Old, SDValue Value, SDValue Address, MemOperand Mem);
  bool copyAccess(SDValue Old);
  void noteWrite(SDValue Old);
  void beginNotes();

  // ReplayBlocks.cpp
  bool isTaken(Flow::Incoming Edge) const;
  SDValue findOnlyValue(uint32_t B, unsigned Position);
  void enterMemory(uint32_t B);
  void enterFacts(uint32_t B, Flow::Incoming Edge);
  bool enterBlock(uint32_t B);
  void chooseExit(uint32_t B);
  llvm::ArrayRef<Edge> copyEdges(llvm::ArrayRef<Exit> Old);
  void endBlock(uint32_t B);

  const Flow &Graph;
  Memory &Heap;
  const Library &Known;
  const Body *Code = nullptr;
  SelectionDAG *DAG = nullptr;
  ReplayOptions How;

  /// By value of the body.
  std::vector<SDValue> Map;
  std::vector<BlockCopy> Blocks;
  std::vector<uint32_t> KeptParams, Signatures;
  Available Values;
  Facts Branches;
  uint32_t Current = 0;
  Available::State Now = 0;

  // Working memory.
  std::vector<Flow::Incoming> Taken;
  std::vector<Available::State> States;
  std::vector<SDValue> Operands;
  std::vector<MVT> Types;
  std::vector<Edge> Edges;
  std::vector<SwitchCase> Cases;
};

} // namespace dagsel::opt
