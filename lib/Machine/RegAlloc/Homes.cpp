// A stay lasts from a value's def to its last use in the order of the code,
// unless a loop that began after the def may come back to that use. Then it
// lasts to the end of the loop. A home is free again after its last stay.

#include "Machine/RegAlloc/Homes.h"

#include "llvm/Support/MathExtras.h"

namespace dagsel::regalloc {

/// Homes go to whichever values come first, and those before a loop would take
/// them all. This many are kept for a loop's counter and its pointer.
static constexpr int HomesKeptForLoops = 2;
/// These keep the time linear. A stay that more loops prolong never ends.
static constexpr unsigned MaxProlongingLoops = 8, MaxStaysPassed = 8;

void Homes::reset(size_t NumPositions) {
  *Stays.restart(1) = {};
  *Loops.restart(1) = {};
  LoopAt.restart(NumPositions)[0] = OpenLoop = 0;
  refill(FirstEnding, State.MF->Blocks.size());
  for (FlatList<uint32_t> &Free : FreeSlots)
    Free.clear();
}

void Homes::openLoop(uint32_t Start, uint32_t LastLatch) {
  Loops.push_back({.Start = Start, .LastBlock = LastLatch, .Parent = OpenLoop});
  OpenLoop = Loops.size() - 1;
}

[[gnu::always_inline]] inline Homes::Stay
Homes::makeStay(uint32_t Start, uint32_t LastUse) const {
  Stay New{.Start = Start, .End = std::max(Start, LastUse)};
  unsigned NumLoops = 0;
  for (const Loop *Around = &Loops[LoopAt[LastUse]]; Around->Start > Start;
       Around = &Loops[Around->Parent]) {
    New.IsProlonged = true;
    if (NumLoops++ == MaxProlongingLoops) {
      New.End = New.LastBlock = None;
      break;
    }
    New.End = Around->End;
    New.LastBlock = Around->LastBlock;
  }
  return New;
}

[[gnu::always_inline]] inline Homes::StayId Homes::add(Stay New,
                                                       Location Home) {
  New.Home = Home;
  if (New.LastBlock != None)
    New.NextEnding = std::exchange(FirstEnding[New.LastBlock], Stays.size());
  Stays.push_back(New);
  return Stays.size() - 1;
}

Homes::StayId Homes::bookSlot(RegClassId Class, uint32_t Start,
                              uint32_t LastUse) {
  uint8_t Log2Size = llvm::Log2_32_Ceil(State.getClass(Class).Size);
  FlatList<uint32_t> &Free = FreeSlots[Log2Size];
  uint32_t Object =
      Free.empty() ? addSpillSlot(*State.MF, Log2Size) : Free.pop_back_val();
  return add(makeStay(Start, LastUse), Location::slot(Object));
}

Homes::StayId Homes::book(RegClassId Class, uint32_t Start, uint32_t LastUse,
                          bool IsInLoop) {
  RegUnitMask Free = FreeUnits & State.getClass(Class).Units, Spare = Free;
  if (!IsInLoop && Loops.size() > 1)
    for (int I = 0; I != HomesKeptForLoops; ++I)
      Spare &= Spare - 1;
  PhysReg Reg = Spare ? State.findRegister(Class, ~Free) : 0;
  if (Reg == 0)
    return bookSlot(Class, Start, LastUse);
  FreeUnits &= ~State.getUnits(Reg);
  State.UntouchedUnits &= ~State.getUnits(Reg);
  return add(makeStay(Start, LastUse), Location::reg(Reg));
}

Homes::StayId Homes::bookAfter(StayId Earlier, uint32_t Start,
                               uint32_t LastUse) {
  StayId Later = Stays[Earlier].Heir;
  for (unsigned Step = 0; Later != 0 && Stays[Later].Start <= Start; ++Step) {
    if (Step == MaxStaysPassed)
      return 0;
    Earlier = std::exchange(Later, Stays[Later].Heir);
  }
  if (Stays[Earlier].End >= Start)
    return 0;
  Stay New = makeStay(Start, LastUse);
  if (Later != 0 && New.End >= Stays[Later].Start)
    return 0;
  New.VacantFrom = Stays[Earlier].End + 1;
  New.Heir = Later;
  if (Later != 0)
    Stays[Later].VacantFrom = New.End + 1;
  StayId Id = add(New, Stays[Earlier].Home);
  return Stays[Earlier].Heir = Id;
}

void Homes::release(StayId Id) {
  const Stay &Over = Stays[Id];
  if (Over.Heir != 0)
    return;
  if (Over.Home.isReg()) {
    FreeUnits |= State.getUnits(Over.Home.getReg());
  } else if (State.sharesSlots()) {
    uint32_t Object = Over.Home.getIndex();
    FreeSlots[getLog2SlotSize(*State.MF, Object)].push_back(Object);
  }
}

} // namespace dagsel::regalloc
