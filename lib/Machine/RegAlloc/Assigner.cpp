// Registers are handed out in three rounds.
//
// 1. A web with a fixed operand gets that register, if it is free throughout.
// 2. Webs within one block get the first free caller-saved register, in the
//    order of the code. That packs them tightly and leaves the rest whole.
// 3. All others are queued by weight. Each takes a free register, or evicts
//    lighter pieces, or is split.
//
// A piece can lose its register only a few times before it is split, and a
// piece that covers a single instruction cannot lose it, so this ends.

#include "Machine/RegAlloc/Assigner.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>
#include <cmath>
#include <utility>

namespace dagsel::regalloc {

/// Added to a piece's length, so that short ones are ranked by their benefit.
static constexpr uint32_t LengthBias = 40;
/// Spilling a piece this short would free no register.
static constexpr uint32_t TinyLength = 3;
static constexpr float TinyWeight = 1e30F;
static constexpr unsigned MaxVictims = 12, MaxEvictions = 3;
/// An eviction takes time for the victim's whole length, and makes room for the
/// next long victim. Once this many times the function has been evicted, only
/// short pieces get registers, which keeps the time linear.
static constexpr uint64_t MaxTurnover = 16;
static constexpr uint32_t ShortLength = 512;
static constexpr int64_t RegionBlocksPerSlot = 32;

bool Assigner::run() {
  State.Busy.copy(State.Fixed);
  Pieces.clear();
  reserveAmply(Pieces, State.Webs.size());
  Ranges.clear();
  Queue.clear();
  RegionBudget = RegionBlocksPerSlot * State.getNumSlots();
  NumEvictedSlots = 0;
  KnowsOwners = false;

  uint32_t NumWebs = State.Webs.size();
  for (uint32_t Id = 0; Id != NumWebs; ++Id) {
    addWholePiece(Id);
    const Piece &P = Pieces.back();
    if (P.HasHints && P.NumRanges != 0)
      if (PhysReg Reg = findHint(P, findBlocked(P, State.Busy)))
        assign(Id, Reg);
  }

  RegUnitMask NotForLocals = State.MF->CalleeSavedUnits | ~State.CompactUnits;
  for (uint32_t Id = 0; Id != NumWebs; ++Id) {
    const Piece &P = Pieces[Id];
    if (P.Reg || P.NumRanges == 0)
      continue;
    PhysReg Reg = 0;
    if (State.getBlock(ranges(P).front().Start) ==
        State.getBlock(ranges(P).back().End - 1))
      Reg = State.findRegister(State.Webs[Id].Class,
                               findBlocked(P, State.Busy) | NotForLocals);
    if (Reg)
      assign(Id, Reg);
    else
      enqueue(Id);
  }

  Regions.reset();
  while (!Queue.empty()) {
    std::ranges::pop_heap(Queue);
    uint32_t Id = ~static_cast<uint32_t>(Queue.back());
    Queue.pop_back();
    if ((isTooLong(Pieces[Id]) || !place(Id)) && !split(Id))
      return false;
  }
  if (State.MF->Info.OptimizeForSize && !State.MF->RanOutOfEvictions &&
      !State.MF->Tables->Narrowing.Rows.empty()) [[unlikely]]
    compact();
  recordResidences();
  return true;
}

void Assigner::addWholePiece(uint32_t WebId) {
  const Web &W = State.Webs[WebId];
  Piece &P =
      *Pieces.extend(1) = {.Web = WebId,
                           .FirstRange = static_cast<uint32_t>(Ranges.size()),
                           .FirstUse = W.FirstUse,
                           .NumUses = W.NumUses};
  for (uint32_t I = W.FirstSegment; I != None; I = State.Segments[I].Next)
    addRange(P, {State.Segments[I].Start, State.Segments[I].End});
  weigh(P);
}

void Assigner::weigh(Piece &P) const {
  const Web &W = State.Webs[P.Web];
  RegUnitMask Accepted = State.getClass(W.Class).Units;
  float Benefit = 0;
  unsigned Hints = 0, Roles = Use::Required;
  for (const Use &U : uses(P)) {
    Benefit += U.Cost;
    Hints |= U.Hint;
    Roles |= U.Role;
    Accepted &= State.getClass(U.Class).Units;
  }
  P.HasHints = Hints != 0;
  uint32_t Length = 0;
  for (Range R : ranges(P))
    Length += R.End - R.Start;
  P.Excluded = ~Accepted | State.ReservedUnits;
  P.Benefit = W.Home.isConstant() ? Benefit / 2 : Benefit;
  std::array Weights{P.Benefit / static_cast<float>(Length + LengthBias),
                     TinyWeight};
  P.Weight = Weights[allHold(Length <= TinyLength, Roles == Use::Required,
                             P.NumUses != 0)];
}

RegUnitMask Assigner::findBlocked(const Piece &P,
                                  const Occupancy &Taken) const {
  RegUnitMask Blocked = P.Excluded;
  for (Range R : ranges(P)) {
    Blocked |= Taken.query(R.Start, R.End);
    if (!~Blocked)
      break;
  }
  return Blocked;
}

/// Of equal hints the last wins: a move before a two-address instruction can
/// often be merged into it, and one after it cannot.
PhysReg Assigner::findHint(const Piece &P, RegUnitMask Blocked) const {
  PhysReg Best = 0;
  uint32_t BestCost = 0;
  for (const Use &U : uses(P)) {
    // Positive floats are ordered as their bits are.
    auto Cost = std::bit_cast<uint32_t>(U.Cost);
    bool IsBetter =
        allHold(U.Hint, Cost >= BestCost, !(State.getUnits(U.Hint) & Blocked));
    Best = pick(IsBetter, U.Hint, Best);
    BestCost = pick(IsBetter, Cost, BestCost);
  }
  return Best;
}

/// The units that are not worth saving in the prologue for this piece.
RegUnitMask Assigner::findTooCostly(const Piece &P) const {
  bool IsWorthSaving = !State.Webs[P.Web].Home.isConstant() ||
                       P.Weight >= TinyWeight ||
                       P.Benefit > 2 * State.getBlockCost(0);
  return IsWorthSaving ? 0 : State.UntouchedUnits;
}

PhysReg Assigner::choose(const Piece &P, RegUnitMask Blocked) const {
  RegClassId Class = State.Webs[P.Web].Class;
  if (PhysReg Reg = P.HasHints ? findHint(P, Blocked) : 0)
    return Reg;
  if (RegUnitMask Bulky = ~State.CompactUnits)
    for (RegUnitMask Unsaved : {State.UntouchedUnits, findTooCostly(P)})
      if (PhysReg Reg = State.findRegister(Class, Blocked | Bulky | Unsaved))
        return Reg;
  if (PhysReg Reg = State.findRegister(Class, Blocked | State.UntouchedUnits))
    return Reg;
  return State.findRegister(Class, Blocked | findTooCostly(P));
}

void Assigner::assign(uint32_t Id, PhysReg Reg) {
  Piece &P = Pieces[Id];
  P.Reg = Reg;
  RegUnitMask Units = State.getUnits(Reg);
  State.UntouchedUnits &= ~Units;
  for (Range R : ranges(P))
    State.Busy.add(Units, R.Start, R.End);
  if (KnowsOwners)
    noteOwner(Id);
}

void Assigner::noteOwner(uint32_t Id) {
  const Piece &P = Pieces[Id];
  for (RegUnitMask Left = State.getUnits(P.Reg); Left; Left &= Left - 1)
    for (Range R : ranges(P))
      Owners.add(findFirstUnit(Left), R, Id);
}

void Assigner::findOwners() {
  if (std::exchange(KnowsOwners, true))
    return;
  Owners.reset(State.getNumSlots());
  for (uint32_t Id = 0; Id != Pieces.size(); ++Id)
    noteOwner(Id);
}

void Assigner::enqueue(uint32_t Id) {
  // Positive floats are ordered as their bits are.
  uint64_t Weight = std::bit_cast<uint32_t>(Pieces[Id].Weight);
  Queue.push_back(Weight << 32 | ~Id);
  std::ranges::push_heap(Queue);
}

/// Lists what `Reg` holds in the way of `P`. Fails if that is too much to evict
/// or costs `Cost` or more; otherwise lowers `Cost`.
bool Assigner::findVictims(const Piece &P, PhysReg Reg, float &Cost) {
  Victims.clear();
  float Total = 0;
  for (RegUnitMask Left = State.getUnits(Reg); Left; Left &= Left - 1) {
    RegUnitMask Unit = Left & ~(Left - 1);
    for (Range R : ranges(P)) {
      uint32_t Slot = R.Start;
      while ((Slot = State.Busy.findFirst(Unit, Slot, R.End)) < R.End) {
        const Tenants::Lease &Held = Owners.find(findFirstUnit(Left), Slot);
        const Piece &Victim = Pieces[Held.Piece];
        if (!llvm::is_contained(Victims, Held.Piece)) {
          Total += Victim.Weight;
          if (Victim.Weight >= P.Weight || Total >= Cost ||
              Victims.size() == MaxVictims)
            return false;
          Victims.push_back(Held.Piece);
        }
        Slot = Held.Slots.End;
      }
    }
  }
  Cost = Total;
  return true;
}

bool Assigner::evictFor(uint32_t Id) {
  findOwners();
  const Piece &P = Pieces[Id];
  RegUnitMask Blocked = findBlocked(P, State.Fixed) | findTooCostly(P);
  PhysReg Best = 0;
  float Cost = INFINITY;
  for (PhysReg Reg : State.getOrder(State.Webs[P.Web].Class)) {
    if (!(State.getUnits(Reg) & Blocked) && findVictims(P, Reg, Cost)) {
      Best = Reg;
      std::swap(Victims, BestVictims);
    }
  }
  if (!Best)
    return false;
  for (uint32_t VictimId : BestVictims) {
    Piece &Victim = Pieces[VictimId];
    for (Range R : ranges(Victim)) {
      State.Busy.remove(State.getUnits(Victim.Reg), R.Start, R.End);
      NumEvictedSlots += R.End - R.Start;
    }
    Victim.Reg = 0;
    ++Victim.Evictions;
    enqueue(VictimId);
  }
  State.MF->RanOutOfEvictions =
      NumEvictedSlots > MaxTurnover * State.getNumSlots();
  assign(Id, Best);
  return true;
}

bool Assigner::isTooLong(Range Slots) const {
  return State.MF->RanOutOfEvictions && Slots.End > Slots.Start + ShortLength;
}

bool Assigner::place(uint32_t Id) {
  const Piece &P = Pieces[Id];
  if (P.Evictions > MaxEvictions)
    return false;
  if (PhysReg Reg = choose(P, findBlocked(P, State.Busy))) {
    assign(Id, Reg);
    return true;
  }
  return evictFor(Id);
}

void Assigner::recordResidences() {
  uint32_t *Found = Residents.restart(Pieces.size()), NumFound = 0;
  for (uint32_t Id = 0; Id != Pieces.size(); ++Id) {
    const Piece &P = Pieces[Id];
    Web &W = State.Webs[P.Web];
    bool IsWhole = Id == P.Web;
    if (IsWhole)
      W.Reg = P.Reg;
    bool IsHome = allHold(IsWhole, !W.Home.isConstant());
    W.Home = IsHome ? Location::reg(P.Reg) : W.Home;
    Found[NumFound] = Id;
    NumFound += allHold(P.Reg, !IsHome);
  }
  Residents.truncate(NumFound);

  for (uint32_t Id : Residents)
    State.Webs[Pieces[Id].Web].NumResidences += Pieces[Id].NumRanges;
  uint32_t Total = 0;
  for (Web &W : State.Webs) {
    W.FirstResidence = Total;
    Total += std::exchange(W.NumResidences, 0);
  }
  Residence *All = State.Residences.restart(Total);
  for (uint32_t Id : Residents) {
    const Piece &P = Pieces[Id];
    Web &W = State.Webs[P.Web];
    for (Range R : ranges(P))
      All[W.FirstResidence + W.NumResidences++] = {R.Start, R.End, P.Reg};
  }
  for (const Web &W : State.Webs)
    if (W.NumResidences > 1 && !W.Reg)
      std::ranges::sort(
          llvm::MutableArrayRef(All + W.FirstResidence, W.NumResidences), {},
          &Residence::Start);
}

} // namespace dagsel::regalloc
