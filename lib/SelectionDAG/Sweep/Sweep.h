// One copy of a graph into another.
#pragma once

#include "SelectionDAG/Combine/Combiner.h"
#include "SelectionDAG/Combine/Counters.h"
#include "SelectionDAG/Legalize/Legalizer.h"
#include "dagsel/SelectionDAG/FoldObserver.h"
#include "dagsel/SelectionDAG/Rewriter.h"
#include "dagsel/SelectionDAG/Schedule.h"

namespace dagsel {

class EditedGraph;
struct Edits;

/// Keeps its memory from one function to the next.
class Sweep {
public:
  void run(const SelectionDAG &Source, SelectionDAG &Result,
           SweepOptions Options, const Edits *Pending = nullptr);

  /// By old id: what each value became.
  std::vector<SDValue> Map;
  /// By new id, if origins are recorded: the node that was being copied.
  std::vector<SDValue> Origins;
  /// By old block, if origins are recorded: the block that starts as it did.
  std::vector<BlockId> BlockMap;

  /// A function with debug info or sites has them recorded anyway.
  void setRecordOrigins(bool Enabled) { WantsOrigins = Enabled; }

  /// Whether the last run split integers, whose parts may combine further.
  bool hasExpanded() const { return L.getNumExpansions() != 0; }
  bool hasScalarized() const { return L.hasScalarized(); }

private:
  enum class BlockState : uint8_t { Unreached, Passed, Reached, Copied };
  struct BlockCopy {
    BlockId New = BlockId::None;
    /// The range of `KeptParams` that says which arguments its edges carry.
    uint32_t FirstKept = 0, NumKept = 0;
    /// If its counters change: one more than its place in `Loops`.
    uint32_t Loop = 0;
    BlockState State = BlockState::Unreached;
  };

  /// No node comes after the position that ends a list.
  struct BindingLink {
    uint32_t Number = 0, Position = UINT32_MAX;
  };

  // Sweep.cpp: values.
  SDValue map(SDValue Old) {
    SDValue New = Map[Old.Id];
    return New && !Edited ? New : mapSlowly(Old);
  }
  SDValue mapSlowly(SDValue Old);
  SDValue mapUnusualValue(SDValue Old);
  SDValue copyLeaf(SDValue Old);
  SDValue copyEarly(SDValue Old);
  void define(SDValue Old, SDValue New) {
    Map[Old.Id] = New;
    if (IsCombining)
      Combines.addUses(New, Order.getNumUses(Old));
    // A new constant may leave its users with something to fold.
    else if ((*To)[New].isLiteral())
      IsQuick = false;
  }
  llvm::ArrayRef<SDValue> mapOperands(SDValue Old);
  NodeDesc describeCopy(SDValue Old, llvm::ArrayRef<SDValue> Ops);
  void copyNodes(llvm::ArrayRef<SDValue> Nodes);
  void copyNodesWithOrigins(llvm::ArrayRef<SDValue> Nodes);
  void copyNode(SDValue Old);
  void copyUnusualNode(SDValue Old);
  void copyCall(SDValue Old);
  void copyLoweredNode(SDValue Old);

  // Origins.cpp
  void noteOrigin(SDValue Old) {
    if (RecordsOrigins) [[unlikely]]
      recordOrigin(Old);
  }
  void recordOrigin(SDValue Old);
  void recordParam(SDValue Old, SDValue New);
  void mapToHeirs();
  void settleOrigins();

  // Notes.cpp
  void beginNotes();
  /// Places the bindings of `B` that come before the node `Next`.
  void placeBindings(BlockId B, SDValue Next) {
    while (FirstBindings[index(B)].Position <= Next.Id)
      placeFirstBinding(B);
  }
  void placeFirstBinding(BlockId B);
  void finishNotes();

  // Blocks.cpp: control flow.
  void copyEntryParams();
  void copyBlocks();
  void enterBlock(BlockId B);
  BlockId copyBody(BlockId B);
  bool returnsResultsOf(SDValue Call, BlockId B) const;
  bool isTailCall(SDValue Last, BlockId B) const;
  BlockId copyTerminator(BlockId B);
  BlockId copyJump(const Edge &Old);
  BlockId copySwitch(SDValue Switch, llvm::ArrayRef<Edge> Old);
  void reachBlock(const Edge &First);
  void planCounters(const Edge &Entry);
  void copyLoopNodes(BlockId B, LoopCounters &Counters);
  llvm::ArrayRef<Edge> copyEdges(llvm::ArrayRef<Edge> Old);

  const SelectionDAG *From = nullptr;
  SelectionDAG *To = nullptr;
  const EditedGraph *Edited = nullptr;
  /// The node whose operands are being mapped.
  SDValue User;
  decltype(SweepOptions::Custom) Custom;
  bool IsCombining = false, IsQuick = false;
  bool WantsOrigins = false, RecordsOrigins = false;
  std::vector<Succession> Successions;
  Schedule Order;
  Legalizer L;
  Combiner Combines;

  std::vector<BlockCopy> Blocks;
  std::vector<uint32_t> KeptParams;
  std::vector<BlockId> LateBlocks;
  std::vector<LoopCounters> Loops;

  /// With debug info, by old block and by old binding: the next to be placed.
  std::vector<BindingLink> FirstBindings, NextBindings;

  // Working memory.
  std::vector<SDValue> Operands;
  std::vector<MVT> Types;
  std::vector<Edge> NewEdges;
  std::vector<SwitchCase> Cases;
  PartList Arguments;
};

} // namespace dagsel
