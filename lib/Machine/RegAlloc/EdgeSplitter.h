// Gives the moves of an edge a block of their own.
#pragma once

#include "Machine/RegAlloc/Allocation.h"

#include <utility>

namespace dagsel::regalloc {

class EdgeSplitter {
public:
  explicit EdgeSplitter(Allocation &State) : State(State) {}

  /// Call it for each function.
  void reset() {
    IsComputed.assign(State.MF->Blocks.size(), false);
    for (size_t Id = 0; Id != IsComputed.size(); ++Id)
      if (const MachineBlock &Block = State.MF->Blocks[Id];
          Block.NumInstrs != 0)
        IsComputed[Id] = State.MF->getDesc(State.MF->instrs(Block).back())
                             .isIndirectBranch();
    for (const MachineJumpTable &Table : State.MF->JumpTables)
      IsComputed[Table.Block] = false;
  }

  /// The new block has the function's instructions from `First` on.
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
    if (IsComputed[From.Block])
      New.Label = std::exchange(MF.Blocks[Target].Label, SymbolId::None);
    MF.Blocks.push_back(New);
    State.Flow->addBlockOnEdge(From.Block, From.Edge, Target);
  }

private:
  Allocation &State;
  /// By block: it jumps to the address of a label.
  std::vector<uint8_t> IsComputed;
};

} // namespace dagsel::regalloc
