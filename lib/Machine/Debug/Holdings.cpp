// A value is made once, so a copy of it from an earlier round of a loop cannot
// be taken for it: the path that enters the loop has no such copy.

#include "Machine/Debug/Holdings.h"

#include "dagsel/Machine/BlockEditor.h"

namespace dagsel {

static constexpr uint32_t Nothing = Placement::None;

static bool isSlot(uint32_t Where) { return Where >= Placement::FirstSlot; }

template <typename Predicate> bool Holdings::forget(Predicate IsLost) {
  size_t Before = Filled.size();
  FilledUnits = 0;
  std::erase_if(Filled, [&](uint32_t Where) {
    if (!IsLost(Where)) {
      FilledUnits |= MF->getUnits(isSlot(Where) ? 0 : Where);
      return false;
    }
    --NumPlaces[std::exchange(Contents[Where], Nothing)];
    return true;
  });
  return Filled.size() != Before;
}

void Holdings::set(uint32_t Where, uint32_t Value) {
  RegUnitMask Units = MF->getUnits(isSlot(Where) ? 0 : Where);
  if (Contents[Where] != Nothing || (Units & FilledUnits))
    forget([&](uint32_t Each) {
      return Each == Where || (!isSlot(Each) && (MF->getUnits(Each) & Units));
    });
  if (Value == Nothing)
    return;
  if (Filled.size() == Agreement::MaxPairs)
    forget([Oldest = Filled.front()](uint32_t Each) { return Each == Oldest; });
  Contents[Where] = Value;
  ++NumPlaces[Value];
  Filled.push_back(Where);
  FilledUnits |= Units;
}

uint32_t Holdings::find(uint32_t Value) const {
  if (NumPlaces[Value] == 0)
    return 0;
  uint32_t Best = 0;
  for (uint32_t Where : Filled) {
    if (Contents[Where] != Value)
      continue;
    if (isSlot(Where) || NumPlaces[Value] == 1)
      return Where;
    if (Best == 0 || (MF->getUnits(Where) & MF->CalleeSavedUnits))
      Best = Where;
  }
  return Best;
}

void Holdings::enter(uint32_t Block) {
  forget([](uint32_t) { return true; });
  for (auto [Where, Value] : Entries.at(Block))
    set(Where, Value);
  for (const Start &Each :
       std::ranges::equal_range(Starts, Block, {}, &Start::Block))
    set(Each.Where, Each.Value);
  Written = 0;
}

bool Holdings::overwrite(const MachineInstr &MI) {
  RegUnitMask Units = getRegAccess(*MF, MI).Writes;
  // After a second return, the slots are as later code has left them.
  bool LosesSlots = MF->Info.CallsReturnsTwice && MF->getDesc(MI).isCall();
  if (const InstrFacts &Facts = MF->getFacts(MI);
      Facts.NumEffects != 0 && Facts.FirstEffect >= MF->NumPrologueEffects) {
    // An epilogue's operands need not show the registers that it pops.
    LosesSlots = true;
    if (Units == 0 && MF->getDesc(MI).mayLoad())
      Units = ~Units;
    for (const FrameEffect &Effect : MF->frameEffects(MI))
      Units |= MF->getUnits(Effect.Reg);
  }
  Written |= Units;
  if (!LosesSlots && !(Units & FilledUnits))
    return false;
  return forget([&](uint32_t Where) {
    return isSlot(Where) ? LosesSlots : bool(MF->getUnits(Where) & Units);
  });
}

bool Holdings::place(const MachineInstr &MI, const MachineInstr *Next) {
  uint32_t First = MF->getFacts(MI).Placed;
  // Of several that were emitted for one, only the last has its result.
  bool IsLast =
      First == Nothing || !Next || MF->getFacts(*Next).Placed != First;
  for (uint32_t At = First; At != Nothing;
       At = MF->Debug->Placements[At].Next) {
    auto [Where, Value, Rest] = MF->Debug->Placements[At];
    if (isSlot(Where) || (MF->getUnits(Where) & Written))
      set(Where, IsLast ? Value : Nothing);
  }
  if (IsLast)
    Written = 0;
  return First != Nothing;
}

void Holdings::run(uint32_t Id) {
  enter(Id);
  const MachineBlock &Block = MF->Blocks[Id];
  bool HasBranched = false;
  for (const MachineInstr &MI : MF->instrs(Block)) {
    // What follows a branch is a copy of the block that it would go on to.
    bool IsTerminator = MF->getDesc(MI).isTerminator();
    if (HasBranched && !IsTerminator)
      break;
    HasBranched = IsTerminator;
    overwrite(MI);
    place(MI, &MI == &MF->instrs(Block).back() ? nullptr : &MI + 1);
  }

  Scratch.clear();
  for (uint32_t Where : Filled)
    Scratch.emplace_back(Where, Contents[Where]);
  llvm::sort(Scratch);
  for (const MachineEdge &Edge : MF->edges(Block))
    Entries.arrive(Edge.Target, Scratch);
  // A target's last pass may have cut a block in two.
  if (Block.NumEdges == 0 && Id + 1 != MF->Blocks.size() && !IsTarget[Id + 1])
    Entries.arrive(Id + 1, Scratch);
}

void Holdings::analyze(const MachineFunction &Function, uint32_t NumValues,
                       std::vector<Start> NewStarts) {
  MF = &Function;
  Starts = std::move(NewStarts);
  llvm::sort(Starts);
  Contents.assign(Placement::FirstSlot + MF->Frame.size(), Nothing);
  NumPlaces.assign(NumValues, 0);
  Filled.clear();
  IsTarget.assign(MF->Blocks.size(), false);
  for (const MachineBlock &Block : MF->Blocks)
    for (const MachineEdge &Edge : MF->edges(Block))
      IsTarget[Edge.Target] = true;
  Entries.solve(MF->Blocks.size(), [&](uint32_t Block) { run(Block); });
}

} // namespace dagsel
