#include "dagsel/Machine/DebugNotes.h"

#include "dagsel/Machine/BlockEditor.h"

namespace dagsel {

void DebugNotes::renumber(MachineFunction &MF) {
  std::vector<uint32_t> Locations(MF.Instrs.size() + MF.Blocks.size());
  // One that the client has made goes with the one before it.
  std::vector<uint32_t> Sources(MF.Instrs.size());
  for (const MachineBlock &Block : MF.Blocks) {
    uint32_t Last = 0;
    for (uint32_t At = Block.FirstInstr;
         At != Block.FirstInstr + Block.NumInstrs; ++At) {
      if (uint32_t Own = MF.getFacts(MF.Instrs[At]).Source;
          Own != InstrFacts::None) {
        Locations[At] = Selected.Locations[Own];
        Last = std::max(Last, Own);
      }
      Sources[At] = Last;
    }
  }
  if (NumBlocks != MF.Blocks.size())
    Selected.Bindings.clear();
  for (debug::Binding &Each : Selected.Bindings) {
    const MachineBlock &Block = MF.Blocks[Each.Block];
    auto Own = llvm::ArrayRef(Sources).slice(Block.FirstInstr, Block.NumInstrs);
    Each.Position =
        std::ranges::lower_bound(Own, Each.Position) - Sources.data();
  }
  Selected.Locations = std::move(Locations);
  CallArguments.clear();
  EdgeArguments.clear();
  MF.trackSources();
}

void DebugNotes::movePlacements(MachineFunction &MF, MachineInstr &MI,
                                llvm::function_ref<uint32_t(uint32_t)> Rename) {
  if (MF.getFacts(MI).Placed == Placement::None)
    return;
  InstrFacts &Facts = MF.editFacts(MI);
  uint32_t At = std::exchange(Facts.Placed, Placement::None);
  for (; At != Placement::None; At = Placements[At].Next) {
    Placement Old = Placements[At];
    addPlacement(Facts, Rename(Old.Where), Old.Value);
  }
}

void DebugNotes::noteJoined(MachineFunction &MF, MachineInstr &Both,
                            MachineInstr Late) {
  const InstrFacts OfLate = MF.getFacts(Late);
  RegUnitMask Overwritten = getRegAccess(MF, Late).Writes;
  InstrFacts &Facts = MF.editFacts(Both);
  if (Facts.Source == InstrFacts::None)
    Facts.Source = OfLate.Source;
  uint32_t At = std::exchange(Facts.Placed, OfLate.Placed);
  for (; At != Placement::None; At = Placements[At].Next)
    if (Placement Early = Placements[At];
        Early.Where >= Placement::FirstSlot ||
        !(MF.getUnits(Early.Where) & Overwritten))
      addPlacement(Facts, Early.Where, Early.Value);
}

void DebugNotes::noteShared(const MachineFunction &MF, MachineInstr Kept,
                            MachineInstr Gone) {
  const InstrFacts &Own = MF.getFacts(Kept), &Other = MF.getFacts(Gone);
  if (Own.Source != Other.Source && Own.Source != InstrFacts::None)
    Merged.emplace_back(Own.Source, Other.Source);
  uint32_t Twin = Other.Placed;
  for (uint32_t At = Own.Placed; At != Placement::None;
       At = Placements[At].Next) {
    if (Twin == Placement::None ||
        Placements[Twin].Value != Placements[At].Value ||
        Placements[Twin].Where != Placements[At].Where)
      Placements[At].Value = Placement::None;
    Twin = Twin == Placement::None ? Twin : Placements[Twin].Next;
  }
}

} // namespace dagsel
