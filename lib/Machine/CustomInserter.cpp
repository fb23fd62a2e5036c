#include "dagsel/Machine/CustomInserter.h"

#include "dagsel/Machine/TargetInstrInfo.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel {

static constexpr uint32_t NeverBegun = UINT32_MAX;

CustomInserter::Label
CustomInserter::createBlock(llvm::ArrayRef<VirtReg> Params) {
  Known.push_back({.FirstParam = static_cast<uint32_t>(MF.Params.size()),
                   .NumParams = static_cast<uint32_t>(Params.size())});
  llvm::append_range(MF.Params, Params);
  Positions.push_back(NeverBegun);
  return static_cast<Label>(Known.size() - 1);
}

void CustomInserter::beginBlock(uint32_t Id) {
  Positions[Id] = MF.Blocks.size();
  MF.Blocks.push_back(Known[Id]);
  MF.Blocks.back().FirstInstr = MF.Instrs.size();
}

void CustomInserter::endBlock(llvm::ArrayRef<Edge> Edges, Label Next) {
  MachineBlock &Block = MF.Blocks.back();
  Block.NumInstrs = MF.Instrs.size() - Block.FirstInstr;
  Block.FirstEdge = MF.Edges.size();
  Block.NumEdges = Edges.size();
  Block.Guess = 0;
  for (const Edge &Each : Edges) {
    assert(Each.Args.size() == Known[index(Each.Target)].NumParams &&
           "an edge needs an argument for each parameter");
    MF.Edges.push_back(
        {index(Each.Target), static_cast<uint32_t>(MF.EdgeArgs.size())});
    llvm::append_range(MF.EdgeArgs, Each.Args);
  }
  beginBlock(index(Next));
}

static llvm::Error makeHookError(const InstrDesc &Desc, const char *Flag,
                                 const char *Hook) {
  return llvm::createStringError(llvm::Twine(Desc.Name) + " sets " + Flag +
                                 ", but the target's " + Hook +
                                 " does not handle it");
}

llvm::Error CustomInserter::rewriteBlock(uint32_t Id,
                                         const TargetInstrInfo &TII) {
  const MachineBlock Old = Known[Id];
  beginBlock(Id);
  size_t BlocksAtLastCall = MF.Blocks.size();
  for (uint32_t At = Old.FirstInstr; At != Old.FirstInstr + Old.NumInstrs;
       ++At) {
    MachineInstr MI = MF.OldInstrs[At];
    if (MF.getDesc(MI).hasPostISelHook() && !TII.adjustAfterSelection(MF, MI))
      return makeHookError(MF.getDesc(MF.OldInstrs[At]), "hasPostISelHook",
                           "adjustAfterSelection");
    const InstrDesc &Desc = MF.getDesc(MI);
    if (!Desc.usesCustomInserter())
      MF.Instrs.push_back(MI);
    else if (TII.insertCustom(*this, MI))
      MF.passOnSource(MI, InstrOrigins.size());
    else
      return makeHookError(Desc, "usesCustomInserter", "insertCustom");
    InstrOrigins.resize(MF.Instrs.size(), At);
    if (Desc.isCall())
      BlocksAtLastCall = MF.Blocks.size();
    if (MI.Opcode == TargetOpcode::UNWIND_EDGE &&
        BlocksAtLastCall != MF.Blocks.size())
      return llvm::createStringError("a custom inserter has made a block "
                                     "between a call and its landing pad");
  }
  MachineBlock &Last = MF.Blocks.back();
  Last.NumInstrs = MF.Instrs.size() - Last.FirstInstr;
  Last.FirstEdge = Old.FirstEdge;
  Last.NumEdges = Old.NumEdges;
  Last.Guess = Old.Guess;
  BlockOrigins.resize(MF.Blocks.size(), Id);
  return llvm::Error::success();
}

llvm::Error CustomInserter::run(const TargetInstrInfo &TII) {
  Known = std::exchange(MF.Blocks, {});
  Positions.assign(Known.size(), NeverBegun);
  MF.restartInstrs();
  for (uint32_t Id = 0, End = Known.size(); Id != End; ++Id)
    if (llvm::Error Failure = rewriteBlock(Id, TII))
      return Failure;
  if (llvm::is_contained(Positions, NeverBegun))
    return llvm::createStringError(
        "a custom inserter has created a block that it never began");
  for (MachineInstr MI : MF.Instrs) {
    const InstrDesc &Desc = MF.getDesc(MI);
    MF.HasCalls |= Desc.isCall() && !Desc.isReturn();
    MF.NeedsFramePointer |= Desc.needsFramePointer();
  }
  for (MachineEdge &Each : MF.Edges)
    Each.Target = Positions[Each.Target];
  // The jump of a table is in the last piece of its block.
  for (MachineJumpTable &Table : MF.JumpTables)
    Table.Block = std::ranges::upper_bound(BlockOrigins, Table.Block) -
                  BlockOrigins.begin() - 1;
  return llvm::Error::success();
}

} // namespace dagsel
