// Splits a piece that can have no register throughout, to minimize its loads
// and stores, weighted by frequency, without evicting anything.
//
// Its life is cut into stretches, each within one block. The most promising
// register takes the region of blocks where it pays, as RegionFinder chooses
// it, and then perhaps others take theirs. The uses left over are joined into
// runs within their stretches. Everywhere else the web is in memory. The cost
// is linear in the blocks and the uses of the piece.

#include "Machine/RegAlloc/Assigner.h"

#include <bit>
#include <cmath>

namespace dagsel::regalloc {

/// Each region takes another pass over all the stretches, and gets only what
/// the better ones have left.
static constexpr unsigned MaxRegionsPerSplit = 3;
/// What a register must be able to save, for each block that is searched. A web
/// with few and cold uses seldom has a region, and hardly ever a second one.
static constexpr float MinBenefitForFirst = 0.005F, MinBenefitForLater = 0.05F;
/// From this generation on, pieces are cut small, so that a long one is not
/// copied anew for each instruction that evicts it.
static constexpr unsigned LastGeneration = 5;
/// A register that is taken before a stretch's first use may cost both a store
/// at the entry and a load at the use.
static constexpr float StoreAndLoad = 2;
/// A gain below this share of the cheapest instruction is only rounding.
static constexpr float LeastGain = 0.25F;

Assigner::Piece Assigner::startPiece(const Piece &Parent) const {
  Piece P;
  P.Web = Parent.Web;
  P.FirstRange = Ranges.size();
  P.FirstUse = State.Uses.size();
  P.Generation = Parent.Generation + 1;
  return P;
}

void Assigner::extendPiece(Piece &P, Range Slots, uint32_t FirstUse,
                           uint32_t EndUse) {
  addRange(P, Slots);
  for (uint32_t At = FirstUse; At != EndUse; ++At)
    State.Uses.push_back(State.Uses[At]);
  P.NumUses += EndUse - FirstUse;
}

uint32_t Assigner::finishPiece(Piece &P) {
  weigh(P);
  Pieces.push_back(P);
  return Pieces.size() - 1;
}

void Assigner::cutIntoStretches(const Piece &P, bool SkipsUnused) {
  Stretches.clear();
  uint32_t Next = P.FirstUse, Last = P.FirstUse + P.NumUses;
  auto AddStretch = [&](uint32_t Block, uint32_t Start, uint32_t End) {
    // A value that lives only within a gap has uses but no range.
    while (Next != Last && State.Uses[Next].From < Start)
      ++Next;
    uint32_t First = Next;
    while (Next != Last && State.Uses[Next].getEnd() <= End &&
           State.Uses[Next].From < State.BlockStarts[Block + 1])
      ++Next;
    Stretches.push_back({Block, Start, End, First, Next});
  };
  for (Range R : ranges(P)) {
    while (R.Start < R.End) {
      uint32_t Block = State.getBlock(R.Start);
      uint32_t End = std::min(R.End, State.BlockStarts[Block + 1]);
      AddStretch(Block, R.Start, End);
      R.Start = End;
      if (SkipsUnused)
        R.Start = Next == Last ? R.End : std::max(End, State.Uses[Next].From);
    }
  }
}

bool Assigner::mayFormRegions(const Piece &P) {
  if (P.Generation >= LastGeneration || P.IsRun || isTooLong(P) ||
      State.Webs[P.Web].IsApproximate)
    return false;
  uint32_t NumBlocks = 0;
  for (Range R : ranges(P))
    NumBlocks += State.getBlock(R.End - 1) - State.getBlock(R.Start) + 1;
  if (NumBlocks > RegionBudget ||
      P.Benefit < MinBenefitForFirst * static_cast<float>(NumBlocks))
    return false;
  RegionBudget -= NumBlocks;
  return true;
}

namespace {

/// Sums up amounts for each unit. One is added for four units at a time, since
/// a loop over the units would be mispredicted.
class UnitTally {
public:
  explicit UnitTally(RegUnitMask Units) {
    for (unsigned No = 0; No != MaxRegUnits / 16; ++No)
      if (getSixteen(Units, No) != 0) {
        First = std::min(First, No);
        End = No + 1;
      }
    for (unsigned No = First; No < End; ++No)
      Sums[No] = {};
  }
  [[gnu::always_inline]] void add(RegUnitMask Units, float Amount) {
    for (unsigned No = First; No < End; ++No) {
      unsigned Bits = getSixteen(Units, No);
#pragma GCC unroll 4
      for (unsigned Four = 0; Four != 4; ++Four)
        Sums[No][Four][Bits >> 4 * Four & 15] += Amount;
    }
  }
  /// Only for the units that it was made for.
  float get(unsigned Unit) const {
    float Sum = 0;
    unsigned Own = 1 << Unit % 4, Subset = 0;
#pragma GCC unroll 8
    for (unsigned I = 0; I != 8; ++I, ++Subset)
      Sum += Sums[Unit / 16][Unit / 4 % 4][Subset |= Own];
    return Sum;
  }

private:
  static unsigned getSixteen(RegUnitMask Units, unsigned No) {
    return static_cast<uint16_t>(getWord(Units, No / 4) >> No % 4 * 16);
  }

  unsigned First = MaxRegUnits, End = 0;
  /// By the subset of each four units.
  std::array<std::array<std::array<float, 16>, 4>, MaxRegUnits / 16> Sums;
};

} // namespace

/// Solving for every register would be too slow, so this guesses: the one with
/// the least cost of the stretches where it is taken, counted again if it is
/// taken between a border and the nearest use. Zero if none can serve a use.
PhysReg Assigner::chooseForRegion(const Piece &P) {
  // However hot a block without uses is, going round it costs one reload.
  float Ceiling = 0;
  for (const Use &U : uses(P))
    Ceiling = std::max(Ceiling, U.Cost);

  RegUnitMask Candidates = ~(P.Excluded | findTooCostly(P));
  // The units that can bring the web to some use, or take it from some def.
  RegUnitMask Useful = 0;
  UnitTally Penalties(Candidates);
  for (Stretch &S : Stretches) {
    if (!S.reachesBorder())
      continue;
    if (!std::exchange(S.KnowsBlocked, true))
      S.Blocked = State.Busy.query(S.Start, S.End);
    float Cost = std::min(State.getBlockCost(S.Block), Ceiling);
    Penalties.add(S.Blocked, Cost);
    if (!S.hasUses())
      continue;
    if (S.In != None) {
      uint32_t End =
          std::max(S.Start + LabelSlots, State.Uses[S.FirstUse].getEnd());
      RegUnitMask Blocked = State.Busy.query(S.Start, End);
      Useful |= ~Blocked;
      Penalties.add(Blocked, StoreAndLoad * Cost);
    }
    if (S.Out != None) {
      const Use &Last = State.Uses[S.EndUse - 1];
      RegUnitMask Blocked = State.Busy.query(Last.From, S.End);
      if (Last.IsDef)
        Useful |= ~Blocked;
      Penalties.add(Blocked, Cost);
    }
  }

  RegUnitMask Hinted = 0;
  if (P.HasHints)
    for (const Use &U : uses(P))
      Hinted |= State.getUnits(U.Hint);
  PhysReg Best = 0;
  float Least = INFINITY;
  for (PhysReg Reg : State.getOrder(State.Webs[P.Web].Class)) {
    RegUnitMask Units = State.getUnits(Reg);
    if (Units & ~(Candidates & Useful))
      continue;
    // A hint saves a move somewhere, which is worth at least its size.
    float Penalty = (Units & Hinted) ? -State.getCost(0) : 0;
    for (; Units; Units &= Units - 1)
      Penalty += Penalties.get(findFirstUnit(Units));
    if (Penalty < Least) {
      Least = Penalty;
      Best = Reg;
    }
  }
  return Best;
}

/// Moves into `Region` what its borders reach of the stretch.
void Assigner::takeFromStretch(Piece &Region, Stretch &S, bool IsFree) {
  bool Enters = Regions.isInRegister(S.In);
  bool Leaves = Regions.isInRegister(S.Out);
  S.KnowsBlocked &= !Enters && !Leaves;
  if (Enters && Leaves && IsFree) {
    extendPiece(Region, {S.Start, S.End}, S.FirstUse, S.EndUse);
    S.In = S.Out = None;
    S.EndUse = S.FirstUse;
    return;
  }
  if (Enters) {
    uint32_t End = S.Start + LabelSlots, Last = S.FirstUse;
    for (; Last != S.PrefixEnd; ++Last) {
      const Use &U = State.Uses[Last];
      // An argument goes with the exit.
      if (U.Role == Use::OnEdge && !U.IsDef)
        break;
      End = std::max(End, U.getEnd());
    }
    extendPiece(Region, {S.Start, End}, S.FirstUse, Last);
    S.In = None;
    S.Start = End;
    S.FirstUse = Last;
  }
  if (Leaves) {
    // A parameter goes with the entry.
    uint32_t First = S.SuffixBegin;
    while (First != S.EndUse && State.Uses[First].Role == Use::OnEdge &&
           State.Uses[First].IsDef)
      ++First;
    uint32_t Start = State.BlockExits[S.Block];
    if (First != S.EndUse)
      Start = std::min(Start, State.Uses[First].From);
    extendPiece(Region, {Start, S.End}, First, S.EndUse);
    S.Out = None;
    S.End = Start;
    S.EndUse = First;
  }
}

bool Assigner::splitOffRegion(const Piece &P) {
  PhysReg Reg = chooseForRegion(P);
  if (!Reg)
    return false;
  RegUnitMask Units = State.getUnits(Reg);
  float Gain = Regions.solve(State.Webs[P.Web], Stretches, Units);
  if (Gain <= LeastGain * State.getCost(0))
    return false;
  Piece Region = startPiece(P);
  for (Stretch &S : Stretches)
    takeFromStretch(Region, S, !(S.Blocked & Units));
  assign(finishPiece(Region), Reg);
  return true;
}

void Assigner::splitOffRegions(const Piece &P) {
  Regions.startWeb(Stretches);
  float Benefit = P.Benefit;
  for (unsigned I = 0; I != MaxRegionsPerSplit && splitOffRegion(P); ++I) {
    Benefit -= Pieces.back().Benefit;
    float NumLeft = std::ranges::count_if(Stretches, &Stretch::reachesBorder);
    if (NumLeft == 0 || Benefit < MinBenefitForLater * NumLeft)
      break;
  }
}

/// Covers the uses of a stretch with the longest runs that have a free
/// register. A use that is left alone and needs a register takes one by force.
bool Assigner::splitIntoRuns(const Piece &P, const Stretch &S) {
  const Web &W = State.Webs[P.Web];
  auto FindBlocked = [&](const Use &U, uint32_t From) {
    return State.Busy.query(From, std::max(From, U.getEnd())) |
           ~State.getClass(U.Class).Units;
  };
  for (uint32_t First = S.FirstUse, Last = 0; First != S.EndUse; First = Last) {
    Last = First + 1;
    Use Head = State.Uses[First];
    // A move can as well read from memory.
    if (Head.Role == Use::OnEdge || (Head.Role == Use::InGap && !Head.IsDef))
      continue;
    uint32_t End = Head.getEnd();
    RegUnitMask Blocked = ~State.getClass(W.Class).Units | State.ReservedUnits |
                          State.UntouchedUnits | FindBlocked(Head, Head.From);
    for (; Last != S.EndUse; ++Last) {
      const Use &U = State.Uses[Last];
      if (U.Role == Use::OnEdge)
        break;
      RegUnitMask Longer = Blocked | FindBlocked(U, End);
      bool IsSameInstr = End != Head.From && U.getEnd() <= End;
      auto CanGrow = [&] {
        return P.Generation < LastGeneration &&
               !isTooLong(Range{Head.From, U.getEnd()}) &&
               State.findRegister(W.Class, Longer);
      };
      if (!IsSameInstr && !CanGrow())
        break;
      Blocked = Longer;
      End = std::max(End, U.getEnd());
    }

    bool IsAlone = End == Head.getEnd();
    if (IsAlone && Head.Role != Use::Required)
      continue;
    Piece Run = startPiece(P);
    Run.IsRun = true;
    extendPiece(Run, {Head.From, End}, First, Last);
    uint32_t Id = finishPiece(Run);
    if (IsAlone)
      Pieces[Id].Weight = INFINITY;
    if (!place(Id))
      return false;
  }
  return true;
}

bool Assigner::split(uint32_t Id) {
  // A copy, since the list of pieces is about to grow.
  Piece P = Pieces[Id];
  if (State.MF->Trace) [[unlikely]]
    traceSplit(P);
  bool FormsRegions = mayFormRegions(P);
  cutIntoStretches(P, !FormsRegions);
  if (FormsRegions)
    splitOffRegions(P);
  return std::ranges::all_of(Stretches, [&](const Stretch &S) {
    return !S.hasUses() || splitIntoRuns(P, S);
  });
}

} // namespace dagsel::regalloc
