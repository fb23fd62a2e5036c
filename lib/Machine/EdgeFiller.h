// For instructions that leave their block by themselves: a call that throws,
// and assembly that jumps. Up to allocation each is followed by a branch that
// stands for that, so the allocator may put moves between the two. Those would
// be skipped, and go to the start of the edges instead.
#pragma once

#include "Machine/FlowGraph.h"
#include "Machine/FrameLowering.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel {

struct EdgeFiller {
  using Code = llvm::SmallVector<MachineInstr, 8>;
  static constexpr RegUnitMask AllUnits = ~RegUnitMask{0};

  MachineFunction &MF;
  FlowGraph &Flow;
  RegisterUsage &Usage;
  /// As many as allocation began with.
  uint32_t NumOldBlocks;

  bool endsWith(uint32_t Block, uint16_t Opcode) const {
    llvm::ArrayRef<MachineInstr> Instrs = MF.instrs(MF.Blocks[Block]);
    return !Instrs.empty() && Instrs.back().Opcode == Opcode;
  }

  /// Takes out what lies between the block's branch and the last instruction
  /// that `Leaves`. Nothing if there is no such instruction.
  template <typename Predicate>
  std::optional<Code> cutTail(uint32_t Id, Predicate Leaves) {
    MachineBlock &Block = MF.Blocks[Id];
    MachineInstr *First = &MF.Instrs[Block.FirstInstr];
    MachineInstr *Branch = First + Block.NumInstrs - 1, *Start = Branch;
    while (Start != First && !Leaves(Start[-1]))
      --Start;
    if (Start == First)
      return std::nullopt;
    Code Tail(Start, Branch);
    *Start = *Branch;
    Block.NumInstrs -= Tail.size();
    Usage.LiveOuts[Id] = AllUnits;
    return Tail;
  }

  /// A copy with operands of its own, which later passes may change.
  MachineInstr copy(MachineInstr MI) {
    llvm::SmallVector<MachineOperand, 8> Ops(MF.operands(MI));
    return MF.remakeInstr(MI, MI.Opcode, Ops);
  }

  bool hasOneEntry(uint32_t Block) const {
    return Block >= NumOldBlocks || (Flow.predecessors(Block).size() == 1 &&
                                     MF.Blocks[Block].Label == SymbolId::None);
  }

  void putOnEdge(uint32_t From, uint32_t Edge, const Code &Instrs) {
    uint32_t Target = MF.Edges[Edge].Target;
    if (!hasOneEntry(Target)) {
      MachineBlock New;
      New.FirstEdge = MF.Edges.size();
      New.NumEdges = 1;
      MF.Edges.push_back({.Target = Target});
      Flow.addBlockOnEdge(From, Edge, Target);
      Target = MF.Edges[Edge].Target = MF.Blocks.size();
      MF.Blocks.push_back(New);
      Usage.LiveOuts.push_back(AllUnits);
    }
    MachineBlock &Block = MF.Blocks[Target];
    uint32_t OldFirst = std::exchange(Block.FirstInstr, MF.Instrs.size());
    llvm::append_range(MF.Instrs, Instrs);
    for (uint32_t I = 0; I != Block.NumInstrs; ++I)
      MF.Instrs.push_back(MF.Instrs[OldFirst + I]);
    Block.NumInstrs += Instrs.size();
  }
};

} // namespace dagsel
