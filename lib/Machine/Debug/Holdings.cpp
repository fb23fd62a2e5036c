// A value is made once, so a copy of it from an earlier round of a loop cannot
// be taken for it: the path that enters the loop has no such copy.

#include "Machine/Debug/Holdings.h"

#include <numeric>

namespace dagsel {

static constexpr uint32_t Nothing = Placement::None;

static bool isSlot(uint32_t Where) { return Where >= Placement::FirstSlot; }

void Holdings::forget(uint32_t Where) {
  uint32_t Value = std::exchange(Contents[Where], Nothing);
  uint32_t *Link = &FirstPlaces[Value];
  while (*Link != Where)
    Link = &NextPlaces[*Link];
  *Link = std::exchange(NextPlaces[Where], 0);
  Moved.push_back(Value);
  --NumFilled;
  if (isSlot(Where)) {
    FilledSlots.erase(std::ranges::lower_bound(FilledSlots, Where));
    return;
  }
  FilledRegisters[Where / 64] &= ~(uint64_t{1} << Where % 64);
  FilledUnits &= ~MF->getUnits(Where);
}

void Holdings::set(uint32_t Where, uint32_t Value) {
  RegUnitMask Units = MF->getUnits(isSlot(Where) ? 0 : Where);
  forgetUnits(Units);
  if (Contents[Where] != Nothing)
    forget(Where);
  if (Value == Nothing)
    return;
  if (NumFilled >= Agreement::MaxPairs && !FilledSlots.empty())
    forget(FilledSlots.front());

  Contents[Where] = Value;
  uint32_t *Link = &FirstPlaces[Value];
  while (*Link != 0)
    Link = &NextPlaces[*Link];
  *Link = Where;
  Moved.push_back(Value);
  ++NumFilled;
  if (isSlot(Where)) {
    FilledSlots.insert(std::ranges::lower_bound(FilledSlots, Where), Where);
    return;
  }
  FilledRegisters[Where / 64] |= uint64_t{1} << Where % 64;
  FilledUnits |= Units;
  for (; Units; Units &= Units - 1)
    RegisterOfUnit[findFirstUnit(Units)] = Where;
}

uint32_t Holdings::find(uint32_t Value) const {
  uint32_t Best = 0;
  for (uint32_t Where = FirstPlaces[Value]; Where != 0;
       Where = NextPlaces[Where]) {
    if (isSlot(Where))
      return Where;
    if (Best == 0 || (MF->getUnits(Where) & MF->CalleeSavedUnits))
      Best = Where;
  }
  return Best;
}

void Holdings::listContents() {
  Scratch.resize(NumFilled);
  Agreement::Pair *Next = Scratch.data();
  for (uint32_t Word = 0; Word != FilledRegisters.size(); ++Word)
    for (uint64_t Bits = FilledRegisters[Word]; Bits; Bits &= Bits - 1) {
      uint32_t Where = 64 * Word + std::countr_zero(Bits);
      *Next++ = {Where, Contents[Where]};
    }
  for (uint32_t Where : FilledSlots)
    *Next++ = {Where, Contents[Where]};
}

/// Most values stay where the block before has left them.
void Holdings::enter(uint32_t Block) {
  llvm::ArrayRef<Agreement::Pair> Wanted = Entries.at(Block);
  size_t NumKept = 0;
  for (auto [Where, Value] : Wanted)
    NumKept += holds(Where, Value);
  if (NumKept != NumFilled) {
    listContents();
    llvm::ArrayRef<Agreement::Pair> Rest = Wanted;
    for (Agreement::Pair Each : Scratch) {
      while (!Rest.empty() && Rest.front().first < Each.first)
        Rest = Rest.drop_front();
      if (Rest.empty() || Rest.front() != Each)
        forget(Each.first);
    }
  }
  if (NumKept != Wanted.size())
    for (auto [Where, Value] : Wanted)
      if (!holds(Where, Value))
        set(Where, Value);
  for (uint32_t No = FirstStarts[Block]; No != FirstStarts[Block + 1]; ++No)
    set(Starts[No].Where, Starts[No].Value);
  Written = 0;
}

inline Holdings::Step Holdings::describe(const MachineInstr &MI) const {
  const InstrFacts &Facts = MF->getFacts(MI);
  Step Own{MF->getImplicitDefs(MI), Facts.Placed};
  // A branch on the kind of operand would be mispredicted.
  for (MachineOperand Op : MF->operands(MI))
    Own.Writes |= MF->getUnits(Op.Value * (Op.IsDef & Op.isPhysical()));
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

  Moved.clear();
  listContents();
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
  NextPlaces.assign(Contents.size(), 0);
  FirstPlaces.assign(NumValues, 0);
  FilledRegisters = {};
  FilledSlots.clear();
  NumFilled = 0;
  FilledUnits = 0;
  IsTarget.assign(MF->Blocks.size(), false);
  refill(Steps, MF->Instrs.size());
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
