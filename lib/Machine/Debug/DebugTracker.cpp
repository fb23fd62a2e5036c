#include "Machine/Debug/DebugTracker.h"

#include "Machine/Debug/Places.h"
#include "Machine/ShrinkWrapper.h"

namespace dagsel {

using debug::Term;

/// Afterwards each leaf is a Value, with a number of its own.
void DebugTracker::numberValues(MachineFunction &MF) {
  DebugNotes &Notes = *MF.Debug;
  Notes.Tracked.assign(MF.VirtRegClasses.size(), Placement::None);
  EntryRegisters.clear();
  auto Number = [&](uint32_t &Known, PhysReg Entry) {
    if (Known == Placement::None) {
      Known = EntryRegisters.size();
      EntryRegisters.push_back(Entry);
    }
    return Known;
  };
  std::vector<uint32_t> ByRegister(MF.Tables->Registers.size(),
                                   Placement::None);
  for (MachineOperand Op : MF.operands(MF.Instrs[MF.Blocks[0].FirstInstr]))
    Notes.Tracked[Op.Value] = Number(ByRegister[Op.FixedReg], Op.FixedReg);
  for (Term &Each : Notes.Selected.Terms)
    if (Each.isValue())
      Each = {Term::Value, Each.Bits,
              Each.Op == Term::Value ? Number(Notes.Tracked[Each.Id], 0)
                                     : Number(ByRegister[Each.Id], Each.Id)};
}

void DebugTracker::afterSelection(MachineFunction &MF) {
  NumSelected = MF.Instrs.size();
  NumSelectedBlocks = MF.Blocks.size();
  numberValues(MF);
  Assigned.analyze(MF);
  Defs.clear();
  Params.clear();
  if (Assigned.IsSettled)
    return;

  const std::vector<uint32_t> &Tracked = MF.Debug->Tracked;
  reserveAmply(Defs, EntryRegisters.size());
  MF.Debug->Placements.reserve(2 * EntryRegisters.size());
  for (uint32_t Source = 0; Source != NumSelected; ++Source) {
    const MachineInstr &MI = MF.Instrs[Source];
    const InstrDesc &Desc = MF.getDesc(MI);
    uint32_t End =
        MI.NumOperands == Desc.NumOperands ? Desc.NumDefs : MI.NumOperands;
    for (uint32_t No = 0; No != End; ++No)
      if (MachineOperand Op = MF.operands(MI)[No];
          Op.isVirtual() && Op.IsDef && Tracked[Op.Value] != Placement::None)
        Defs.push_back({Source, No, Tracked[Op.Value]});
  }

  // With only one edge, the moves for a parameter come within its block.
  std::vector<uint32_t> NumEntries(NumSelectedBlocks);
  for (const MachineBlock &Block : MF.Blocks)
    for (const MachineEdge &Edge : MF.edges(Block))
      ++NumEntries[Edge.Target];
  for (uint32_t Id = 0; Id != NumSelectedBlocks; ++Id)
    for (VirtReg Param : MF.params(MF.Blocks[Id]))
      if (NumEntries[Id] > 1 && Tracked[index(Param)] != Placement::None)
        Params.push_back({Id, index(Param), Tracked[index(Param)]});
}

void DebugTracker::afterAllocation(
    MachineFunction &MF,
    llvm::function_ref<uint32_t(uint32_t, VirtReg)> FindParam) {
  for (Holdings::Start &Each : Params)
    Each.Where = FindParam(Each.Block, VirtReg{Each.Where});
  if (Defs.empty())
    return;
  std::vector<uint32_t> FirstDefs(NumSelected, Defs.size());
  for (size_t No = Defs.size(); No-- != 0;)
    FirstDefs[Defs[No].Source] = No;
  for (const MachineInstr &MI : MF.Instrs) {
    uint32_t Source = MF.getFacts(MI).Source;
    if (Source == InstrFacts::None)
      continue;
    // Nothing else has these facts yet.
    InstrFacts &Facts = MF.Facts[&MF.getFacts(MI) - MF.Facts.data()];
    for (size_t No = FirstDefs[Source];
         No != Defs.size() && Defs[No].Source == Source; ++No)
      if (MachineOperand Op = MF.operands(MI)[Defs[No].OperandNo];
          Op.isPhysical())
        MF.Debug->addPlacement(Facts, Op.getPhysReg(), Defs[No].Value);
  }
}

void DebugTracker::copyParams(uint32_t Original, uint32_t Copy) {
  auto Own =
      std::ranges::equal_range(Params, Original, {}, &Holdings::Start::Block);
  for (Holdings::Start Each : std::vector(Own.begin(), Own.end()))
    Params.push_back({Copy, Each.Where, Each.Value});
}

void DebugTracker::afterShrinkWrapping(const ShrinkWrapper &Wrapper) {
  for (const ShrinkWrapper::Member &M : Wrapper.members()) {
    if (M.Id != M.Original)
      copyParams(M.Original, M.Id);
    for (Holdings::Start &Each :
         std::ranges::equal_range(Params, M.Id, {}, &Holdings::Start::Block))
      if (Each.Where < Placement::FirstSlot)
        Each.Where = Wrapper.rename(Each.Where);
  }
}

void DebugTracker::afterBlockLayout(MachineFunction &MF,
                                    llvm::ArrayRef<uint32_t> Order) {
  // A target's last pass renumbers the blocks, but leaves the edges in place.
  std::vector<uint32_t> EdgeTo(Params.empty() ? 0 : Params.back().Block + 1,
                               Placement::None);
  for (auto [Id, Block] : llvm::enumerate(MF.Blocks)) {
    for (uint32_t No = Block.FirstEdge; No != Block.FirstEdge + Block.NumEdges;
         ++No)
      if (uint32_t Before = Order[MF.Edges[No].Target]; Before < EdgeTo.size())
        EdgeTo[Before] = No;
    // A jump that layout has added stands for the end of its block. In
    // optimized code, tail merging may have cut that off.
    if (Block.NumEdges != 1 || Block.NumInstrs == 0 ||
        Order[Id] >= NumSelectedBlocks || MF.IsOptimized)
      continue;
    MachineInstr &Last = MF.Instrs[Block.FirstInstr + Block.NumInstrs - 1];
    if (!MF.getDesc(Last).isTerminator())
      MF.Debug->LostJumps[Block.FirstEdge] = NumSelected + Order[Id];
    else if (!Last.HasFacts)
      MF.setSource(Last, NumSelected + Order[Id]);
  }
  for (Holdings::Start &Each : Params)
    Each.Block = EdgeTo[Each.Block];
}

/// The rows have the locations of the code by now, so only those of inlined
/// calls need to be kept until the file is written.
static std::shared_ptr<const debug::Function>
dropLocations(const debug::Function &Whole) {
  auto Kept = std::make_shared<debug::Function>(
      debug::Function{.Scopes = Whole.Scopes,
                      .Variables = Whole.Variables,
                      .DescribesCalls = Whole.DescribesCalls});
  Kept->Locations.reserve(Kept->Locations.size() + Whole.Scopes.size());
  Kept->Locations[debug::Function::Opening] =
      Whole.Locations[debug::Function::Opening];
  for (debug::Scope &Each : Kept->Scopes)
    if (Each.Call != 0)
      Kept->Locations.push_back(
          Whole.Locations[std::exchange(Each.Call, Kept->Locations.size())]);
  return Kept;
}

void DebugTracker::finish(const MachineFunction &MF,
                          const FrameLowering &Frames) {
  auto Out = std::make_shared<debug::Code>();
  Out->Source = dropLocations(*MF.Info.Debug);
  for (const MachineBlock &Block : MF.Blocks)
    Out->End += 2 * Block.NumInstrs;
  findLines(MF, Points, *Out);

  std::vector<Holdings::Start> Starts;
  for (auto [Value, Reg] : llvm::enumerate(EntryRegisters))
    if (Reg != 0)
      Starts.push_back({0, Reg, static_cast<uint32_t>(Value)});
  for (auto [Edge, Where, Value] : Params)
    if (Edge != Placement::None && Where != 0)
      Starts.push_back({MF.Edges[Edge].Target, Where, Value});
  if (!Assigned.IsSettled)
    Held.analyze(MF, EntryRegisters.size(), std::move(Starts));
  // Only a caller that describes its calls can tell what it has passed.
  if (!MF.Info.Debug->DescribesCalls)
    std::ranges::fill(EntryRegisters, 0);
  Out->Terms.reserve(MF.Debug->Selected.Terms.size());
  TermResolver Resolver(MF, Frames, Held, EntryRegisters, *Out);
  findPlaces(MF, Points, Assigned, Held, Resolver, *Out);
  *MF.Debug = DebugNotes();
  MF.Debug->Finished = std::move(Out);
}

} // namespace dagsel
