// Gives the moves of an edge a block of their own.
#pragma once

#include "Machine/RegAlloc/Allocation.h"

#include <utility>

namespace dagsel::regalloc {

class EdgeSplitter {
public:
  explicit EdgeSplitter(Allocation &State) : State(State) {}

  /// Call it for each function.
  void reset() { HasTable.clear(); }

  /// The new block has the function's instructions from `First` on. The
  /// block that the edge leaves must have its own in their new place.
  void split(FlowGraph::Predecessor From, uint32_t First) {
    MachineFunction &MF = *State.MF;
    MachineBlock New;
    New.FirstInstr = First;
    New.NumInstrs = MF.Instrs.size() - First;
    New.FirstEdge = MF.Edges.size();
    New.NumEdges = 1;
    uint32_t Target =
        std::exchange(MF.Edges[From.Edge].Target, MF.Blocks.size());
    MF.Edges.push_back({.Target = Target});
    if (MF.Blocks[Target].Label != SymbolId::None && isComputed(From.Block))
      New.Label = std::exchange(MF.Blocks[Target].Label, SymbolId::None);
    MF.Blocks.push_back(New);
    State.Flow->addBlockOnEdge(From.Block, From.Edge, Target);
  }

private:
  /// Whether the block jumps to the address of a label.
  bool isComputed(uint32_t Id) {
    const MachineFunction &MF = *State.MF;
    if (HasTable.empty()) {
      HasTable.resize(MF.Blocks.size());
      for (const MachineJumpTable &Table : MF.JumpTables)
        HasTable[Table.Block] = true;
    }
    return MF.getDesc(MF.instrs(MF.Blocks[Id]).back()).isIndirectBranch() &&
           !HasTable[Id];
  }

  Allocation &State;
  /// By block, once it has been needed.
  std::vector<bool> HasTable;
};

} // namespace dagsel::regalloc
