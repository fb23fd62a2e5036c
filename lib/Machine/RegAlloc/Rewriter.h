// Writes the allocated function.
#pragma once

#include "Machine/RegAlloc/EdgeSplitter.h"
#include "Machine/RegAlloc/ParallelMove.h"
#include "Machine/RegAlloc/SpillCode.h"

namespace dagsel::regalloc {

class Rewriter {
public:
  explicit Rewriter(Allocation &State)
      : State(State), Spills(State), Pending(State), Edges(State) {}
  /// Sets `LiveOuts` to the units that may be live after each block.
  void run(std::vector<RegUnitMask> &LiveOuts);

private:
  void placeOperands();
  void addGapMoves();
  void findLiveOuts(std::vector<RegUnitMask> &LiveOuts) const;
  void rewriteBlock(uint32_t Id);
  void emitGap(uint32_t Slot);

  void addEdgeMoves(FlowGraph::Predecessor Edge);
  void emitEdge(FlowGraph::Predecessor Edge);
  bool tryEmitBeforeBranch(FlowGraph::Predecessor Edge, RegUnitMask &Taken);
  uint32_t findEqualMove(uint32_t Id, uint32_t At) const;
  void dropRepeatedMoves(uint32_t Id, std::vector<RegUnitMask> &LiveOuts);
  void emitExits(uint32_t Id, bool HasTerminator);

  Allocation &State;
  SpillCode Spills;
  ParallelMove Pending;
  EdgeSplitter Edges;
  std::vector<FlowGraph::Predecessor> EdgesToSplit;
  /// By block: some edge that leaves it needs moves.
  std::vector<uint8_t> HasEdgeMoves;
  /// What moves before branches have written since paths last joined.
  RegUnitMask EarlyUnits = 0;
  /// Where such moves begin in the block at hand, if they write any of it
  /// again.
  uint32_t FirstEarlyMove = None;
};

} // namespace dagsel::regalloc
