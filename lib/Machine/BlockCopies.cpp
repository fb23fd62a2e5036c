#include "Machine/BlockCopies.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel {

static constexpr uint32_t MaxTestInstrs = 4;
/// Costs are in taken branches. A jump is one, and an instruction besides.
static constexpr float JumpCost = 1.4F;
/// What a copy must save in an average trip of its loop.
static constexpr float MinSavedBranches = 0.2F;

uint32_t copyBlock(MachineFunction &MF, FlowGraph &Flow, uint32_t Original,
                   float Frequency) {
  const MachineBlock Old = MF.Blocks[Original];
  MachineBlock New;
  New.FirstInstr = MF.Instrs.size();
  New.NumInstrs = Old.NumInstrs;
  New.FirstEdge = MF.Edges.size();
  New.NumEdges = Old.NumEdges;
  New.IsSharedTail = Old.IsSharedTail;
  for (uint32_t I = 0; I != Old.NumInstrs; ++I) {
    MachineInstr MI = MF.Instrs[Old.FirstInstr + I];
    llvm::SmallVector<MachineOperand, 8> Ops(MF.operands(MI));
    MF.Instrs.push_back(MF.remakeInstr(MI, MI.Opcode, Ops));
  }
  for (uint32_t I = 0; I != Old.NumEdges; ++I)
    MF.Edges.push_back({.Target = MF.Edges[Old.FirstEdge + I].Target});
  MF.Blocks.push_back(New);
  Flow.addCopy(Original, Old, Frequency);
  return MF.Blocks.size() - 1;
}

static bool isShortTest(const MachineFunction &MF, const MachineBlock &Block) {
  return Block.NumEdges == 2 && Block.NumInstrs <= MaxTestInstrs &&
         MF.getDesc(MF.instrs(Block).back()).isConditionalBranch() &&
         llvm::none_of(MF.instrs(Block), [&](const MachineInstr &MI) {
           const InstrDesc &Desc = MF.getDesc(MI);
           return MI.Opcode < TargetOpcode::FirstTargetOpcode ||
                  Desc.isCall() || Desc.isNotDuplicable() || MF.findSite(MI);
         });
}

/// How likely the test is to go straight on, if `Next` comes after it.
static float getFallthroughShare(const MachineFunction &MF,
                                 const FlowGraph &Flow,
                                 const MachineBlock &Test, uint32_t Next) {
  for (uint32_t E : {Test.FirstEdge, Test.FirstEdge + 1})
    if (MF.Edges[E].Target == Next)
      return Flow.getProbability(E);
  return 0;
}

void TestRepeater::run(MachineFunction &MF, FlowGraph &Flow,
                       std::vector<uint32_t> &Order) {
  constexpr uint32_t NoBlock = UINT32_MAX;
  if (Flow.getNumLoops() == 1)
    return;
  // Few functions have a candidate, so the tables are filled for the first.
  NumEntries.clear();
  auto FillTables = [&] {
    NumEntries.assign(MF.Blocks.size(), 0);
    Followers.assign(MF.Blocks.size(), NoBlock);
    for (auto [At, Id] : llvm::enumerate(Order)) {
      for (const MachineEdge &Edge : MF.edges(MF.Blocks[Id]))
        ++NumEntries[Edge.Target];
      if (At != 0)
        Followers[Order[At - 1]] = Id;
    }
  };

  size_t NumOldBlocks = MF.Blocks.size();
  for (size_t At = 0; At != Order.size(); ++At) {
    uint32_t Id = Order[At], Loop = Flow.getLoopOf(Id);
    if (Loop == 0 || MF.Blocks[Id].NumEdges != 1)
      continue;
    uint32_t Edge = MF.Blocks[Id].FirstEdge, Target = MF.Edges[Edge].Target;
    uint32_t Next = At + 1 == Order.size() ? NoBlock : Order[At + 1];
    float Least =
        MinSavedBranches * Flow.getFrequency(Flow.getLoop(Loop).Header);
    const MachineBlock &Test = MF.Blocks[Target];
    if (Target == Next || Flow.getFrequency(Id) < Least ||
        !isShortTest(MF, Test) ||
        (MF.Blocks[Id].NumInstrs != 0 &&
         MF.getDesc(MF.instrs(MF.Blocks[Id]).back()).isTerminator()))
      continue;
    if (NumEntries.empty())
      FillTables();
    float Saved = JumpCost + getFallthroughShare(MF, Flow, Test, Next) -
                  getFallthroughShare(MF, Flow, Test, Followers[Target]);
    if (Flow.getFrequency(Id) * Saved < Least || NumEntries[Target] == 1)
      continue;
    --NumEntries[Target];
    uint32_t Copy = copyBlock(MF, Flow, Target, Flow.getFrequency(Id));
    MF.Edges[Edge].Target = Copy;
    Repeats.push_back({Target, Copy});
  }

  // Each copy follows the one block that leads to it.
  size_t From = Order.size(), To = From + Repeats.size();
  Order.resize(To);
  while (From != To) {
    uint32_t Id = Order[--From];
    if (llvm::ArrayRef<MachineEdge> Edges = MF.edges(MF.Blocks[Id]);
        Edges.size() == 1 && Edges[0].Target >= NumOldBlocks)
      Order[--To] = Edges[0].Target;
    Order[--To] = Id;
  }
}

} // namespace dagsel
