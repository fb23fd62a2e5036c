// A value is made once, so a copy of it from an earlier round of a loop cannot
// be taken for it: the path that enters the loop has no such copy.

#include "Machine/Debug/Holdings.h"

#include "dagsel/Machine/BlockEditor.h"

#include <numeric>

namespace dagsel {

static constexpr uint32_t Nothing = Placement::None;

static bool isSlot(uint32_t Where) { return Where >= Placement::FirstSlot; }

template <typename Predicate> void Holdings::forget(Predicate IsLost) {
  FilledUnits = 0;
  size_t NumKept = 0;
  for (Place Each : Filled) {
    if (IsLost(Each)) {
      uint32_t Value = std::exchange(Contents[Each.Where], Nothing);
      --NumPlaces[Value];
      Moved |= getBit(Value);
    } else {
      FilledUnits |= Each.Units;
      Filled[NumKept++] = Each;
    }
  }
  Filled.resize(NumKept);
}

void Holdings::set(uint32_t Where, uint32_t Value) {
  RegUnitMask Units = MF->getUnits(isSlot(Where) ? 0 : Where);
  if (Contents[Where] != Nothing || (Units & FilledUnits))
    forget([&](Place Each) {
      return Each.Where == Where || (Each.Units & Units);
    });
  if (Value == Nothing)
    return;
  if (Filled.size() == Agreement::MaxPairs)
    forget([Oldest = Filled.front().Where](Place Each) {
      return Each.Where == Oldest;
    });
  Contents[Where] = Value;
  ++NumPlaces[Value];
  Moved |= getBit(Value);
  Filled.push_back({Where, Units});
  FilledUnits |= Units;
}

uint32_t Holdings::find(uint32_t Value) const {
  if (NumPlaces[Value] == 0)
    return 0;
  uint32_t Best = 0;
  for (auto [Where, Units] : Filled) {
    if (Contents[Where] != Value)
      continue;
    if (isSlot(Where) || NumPlaces[Value] == 1)
      return Where;
    if (Best == 0 || (Units & MF->CalleeSavedUnits))
      Best = Where;
  }
  return Best;
}

/// Most values stay where the block before has left them.
void Holdings::enter(uint32_t Block) {
  for (auto [Where, Value] : Entries.at(Block))
    IsKept[Where] = holds(Where, Value);
  forget([&](Place Each) { return !std::exchange(IsKept[Each.Where], 0); });
  if (Filled.size() != Entries.at(Block).size())
    for (auto [Where, Value] : Entries.at(Block))
      if (!holds(Where, Value))
        set(Where, Value);
  for (uint32_t No = FirstStarts[Block]; No != FirstStarts[Block + 1]; ++No)
    set(Starts[No].Where, Starts[No].Value);
  Written = 0;
}

Holdings::Step Holdings::describe(const MachineInstr &MI) const {
  const InstrFacts &Facts = MF->getFacts(MI);
  Step Own{getRegAccess(*MF, MI).Writes, Facts.Placed};
  // After a second return, the slots are as later code has left them.
  Own.LosesSlots = MF->Info.CallsReturnsTwice && MF->getDesc(MI).isCall();
  if (Facts.NumEffects != 0 && Facts.FirstEffect >= MF->NumPrologueEffects) {
    // An epilogue's operands need not show the registers that it pops.
    Own.LosesSlots = true;
    if (Own.Writes == 0 && MF->getDesc(MI).mayLoad())
      Own.Writes = ~Own.Writes;
    for (const FrameEffect &Effect : MF->frameEffects(MI))
      Own.Writes |= MF->getUnits(Effect.Reg);
  }
  return Own;
}

void Holdings::forgetWritten(const Step &Next) {
  forget([&](Place Each) {
    return (Each.Units & Next.Writes) ||
           (Next.LosesSlots && isSlot(Each.Where));
  });
}

void Holdings::addPlaced(const Step &Next) {
  for (uint32_t At = Next.Placed; At != Nothing;
       At = MF->Debug->Placements[At].Next) {
    auto [Where, Value, Rest] = MF->Debug->Placements[At];
    if (isSlot(Where) || (MF->getUnits(Where) & Written))
      set(Where, Next.IsLast ? Value : Nothing);
  }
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
    place(MI);
  }

  Scratch.clear();
  for (Place Each : Filled)
    Scratch.emplace_back(Each.Where, Contents[Each.Where]);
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
  FirstStarts.assign(MF->Blocks.size() + 1, 0);
  for (const Start &Each : Starts)
    ++FirstStarts[Each.Block + 1];
  std::partial_sum(FirstStarts.begin(), FirstStarts.end(), FirstStarts.begin());
  Contents.assign(Placement::FirstSlot + MF->Frame.size(), Nothing);
  IsKept.assign(Contents.size(), 0);
  NumPlaces.assign(NumValues, 0);
  Filled.clear();
  IsTarget.assign(MF->Blocks.size(), false);
  Steps.resize(MF->Instrs.size());
  for (const MachineBlock &Block : MF->Blocks) {
    for (const MachineEdge &Edge : MF->edges(Block))
      IsTarget[Edge.Target] = true;
    uint32_t NextPlaced = Nothing;
    for (uint32_t At = Block.FirstInstr + Block.NumInstrs;
         At-- != Block.FirstInstr;) {
      Step &Own = Steps[At] = describe(MF->Instrs[At]);
      Own.IsLast = Own.Placed == Nothing || Own.Placed != NextPlaced;
      NextPlaced = Own.Placed;
    }
  }
  Entries.solve(MF->Blocks.size(), [&](uint32_t Block) { run(Block); });
}

} // namespace dagsel
