// Most passes need not know of the trace. What one has added is what has no
// Source after it, and what it has removed is the Sources that are missing.

#include "Machine/Tracing.h"

#include "dagsel/Machine/TargetInstrInfo.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel {

void addCause(MachineFunction &MF, llvm::MutableArrayRef<MachineInstr> Instrs,
              Cause Added) {
  uint32_t Source = MF.Trace->WhyRemoved.size() + MF.Trace->Causes.size();
  bool IsUsed = false;
  for (MachineInstr &MI : Instrs)
    if (MF.getFacts(MI).Source == InstrFacts::None) {
      MF.setSource(MI, Source);
      IsUsed = true;
    }
  if (IsUsed)
    MF.Trace->Causes.push_back(std::move(Added));
}

static llvm::MutableArrayRef<MachineInstr>
editInstrs(MachineFunction &MF, const MachineBlock &Block) {
  return {MF.Instrs.data() + Block.FirstInstr, Block.NumInstrs};
}

static void traceRemovals(const MachineFunction &MF, const char *Why) {
  MachineTrace &Trace = *MF.Trace;
  std::vector<bool> IsLeft(Trace.WhyRemoved.size());
  for (const MachineBlock &Block : MF.Blocks)
    for (const MachineInstr &MI : MF.instrs(Block)) {
      uint32_t Source = MF.getFacts(MI).Source;
      if (const Cause *Added = Trace.findCause(Source))
        Source = Added->Source;
      if (Source != InstrFacts::None)
        IsLeft[Source] = true;
    }
  for (auto [Source, Known] : llvm::enumerate(Trace.WhyRemoved))
    if (!Known && !IsLeft[Source])
      Known = Why;
}

void traceAllocation(const MachineFunction &MF) {
  traceRemovals(MF, "the allocator has this value in a register already, or "
                    "does not need it");
  for (const MachineInstr &MI : MF.Instrs)
    if (uint32_t Source = MF.getFacts(MI).Source;
        MI.Opcode < TargetOpcode::FirstTargetOpcode &&
        MI.Opcode != TargetOpcode::UNWIND_EDGE &&
        MI.Opcode != TargetOpcode::PINNED_COPY &&
        Source < MF.Trace->WhyRemoved.size())
      MF.Trace->WhyRemoved[Source] = "it only guides the passes";
}

void traceLandingPads(MachineFunction &MF) {
  for (const MachineBlock &Block : MF.Blocks)
    addCause(MF, editInstrs(MF, Block),
             {"landing pad", "it keeps what the unwinder has passed"});
}

void traceFrameLayout(const MachineFunction &MF) {
  traceRemovals(MF, "a peephole has found that another instruction can do its "
                    "work");
}

/// A block without a name is a part of one that leads to it, or failing that,
/// of the one before it.
static void renameBlocks(const MachineFunction &MF,
                         std::vector<std::string> Names) {
  std::vector<uint32_t> Wholes(Names.size(), InstrFacts::None);
  for (auto [Id, Block] : llvm::enumerate(MF.Blocks))
    for (const MachineEdge &Edge : MF.edges(Block))
      if (!Names[Id].empty() && Wholes[Edge.Target] == InstrFacts::None)
        Wholes[Edge.Target] = Id;
  for (auto [Id, Name] : llvm::enumerate(Names))
    if (Name.empty())
      Name = MF.Trace->Namer.addPartOf(
          Names[Wholes[Id] == InstrFacts::None ? Id - 1 : Wholes[Id]]);
  MF.Trace->BlockNames = std::move(Names);
}

void traceBlockLayout(MachineFunction &MF, llvm::ArrayRef<uint32_t> Order) {
  traceRemovals(MF, "tail merging has kept another copy of it");
  const std::vector<std::string> &Selected = MF.Trace->BlockNames;
  std::vector<std::string> Names(MF.Blocks.size());
  for (auto [Id, Block] : llvm::enumerate(MF.Blocks)) {
    // The entry stays first, and alone it is not laid out at all.
    uint32_t Before = Id == 0 ? 0 : Order[Id];
    Cause Jump{"jump", "the block that it goes on to does not come next"};
    if (Before < Selected.size()) {
      Names[Id] = Selected[Before];
      Jump.Block = Before;
    }
    llvm::MutableArrayRef<MachineInstr> Instrs = editInstrs(MF, Block);
    if (!Instrs.empty() && MF.getDesc(Instrs.back()).isBranch())
      addCause(MF, Instrs.back(), std::move(Jump));
    if (MF.Info.MarksJumpTargets)
      addCause(MF, Instrs, {"marker", "an indirect jump may land here"});
  }
  renameBlocks(MF, std::move(Names));
}

void finishAndTrace(MachineFunction &MF, const TargetInstrInfo &TII) {
  // The edges stay where they are, and so tell where each block has gone.
  std::vector<std::pair<uint32_t, uint32_t>> Targets;
  for (const MachineBlock &Block : MF.Blocks)
    for (uint32_t I = 0; I != Block.NumEdges; ++I)
      Targets.emplace_back(Block.FirstEdge + I, MF.edges(Block)[I].Target);
  size_t FirstNewOperand = MF.Operands.size();
  TII.finishFunction(MF);
  std::vector<std::string> &Before = MF.Trace->BlockNames;
  if (Before.size() != MF.Blocks.size()) {
    std::vector<std::string> Names(MF.Blocks.size());
    Names[0] = Before[0];
    for (auto [Edge, Target] : Targets)
      Names[MF.Edges[Edge].Target] = Before[Target];
    renameBlocks(MF, std::move(Names));
  }

  for (const MachineBlock &Block : MF.Blocks)
    for (MachineInstr &MI : editInstrs(MF, Block)) {
      if (MI.FirstOperand < FirstNewOperand)
        continue;
      if (Block.HoldsData)
        addCause(MF, MI, {"data", "the code near it reads these bytes"});
      else if (MF.getDesc(MI).isBranch())
        addCause(MF, MI, {"jump", "it leads round data, or on from a table"});
      else
        addCause(MF, MI,
                 {"finishing", "the target's last pass needs it for the "
                               "instructions next to it"});
    }
}

} // namespace dagsel
