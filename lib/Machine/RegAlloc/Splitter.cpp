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
  P.FirstUse = NumUses;
  P.Generation = Parent.Generation + 1;
  return P;
}

void Assigner::extendPiece(Piece &P, Range Slots, uint32_t FirstUse,
                           uint32_t EndUse) {
  addRange(P, Slots);
  std::vector<Use> &Uses = State.Uses;
  uint32_t Count = EndUse - FirstUse;
  State.makeRoomForUses(NumUses + Count);
  std::copy_n(Uses.begin() + FirstUse, Count, Uses.begin() + NumUses);
  NumUses += Count;
  P.NumUses += Count;
}

uint32_t Assigner::finishPiece(Piece &P) {
  weigh(P);
  Pieces.push_back(P);
  return Pieces.size() - 1;
}

void Assigner::cutIntoStretches(const Piece &P) {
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
      // Skip the blocks without uses, if no region will be looked for.
      if (!canFormRegions(P))
        R.Start = Next == Last ? R.End : std::max(End, State.Uses[Next].From);
    }
  }
}

bool Assigner::canFormRegions(const Piece &P) const {
  return P.Generation < LastGeneration && !P.IsRun &&
         !State.Webs[P.Web].IsApproximate;
}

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
  std::array<float, MaxRegUnits> Penalties{};
  for (Stretch &S : Stretches) {
    if (!S.reachesBorder())
      continue;
    if (!std::exchange(S.KnowsBlocked, true))
      S.Blocked = State.Busy.query(S.Start, S.End);
    float Cost = std::min(State.getBlockCost(S.Block), Ceiling);
    auto Charge = [&](RegUnitMask Units, float Amount) {
      // Only differences count, and a web is split where few units are free. So
      // those are credited instead.
      if (Units & Candidates)
        for (RegUnitMask Free = Candidates & ~Units; Free; Free &= Free - 1)
          Penalties[findFirstUnit(Free)] -= Amount;
    };
    Charge(S.Blocked, Cost);
    if (!S.hasUses())
      continue;
    if (S.In != None) {
      uint32_t End =
          std::max(S.Start + LabelSlots, State.Uses[S.FirstUse].getEnd());
      RegUnitMask Blocked = State.Busy.query(S.Start, End);
      Useful |= ~Blocked;
      Charge(Blocked, StoreAndLoad * Cost);
    }
    if (S.Out != None) {
      const Use &Last = State.Uses[S.EndUse - 1];
      RegUnitMask Blocked = State.Busy.query(Last.From, S.End);
      if (Last.IsDef)
        Useful |= ~Blocked;
      Charge(Blocked, Cost);
    }
  }

  RegUnitMask Hinted = 0;
  if (P.HasHints)
    for (const Use &U : uses(P))
      Hinted |= State.getUnits(U.Hint);
  PhysReg Best = 0;
  float Least = INFINITY;
  for (PhysReg Reg : State.getClass(State.Webs[P.Web].Class).Order) {
    RegUnitMask Units = State.getUnits(Reg);
    if (Units & ~(Candidates & Useful))
      continue;
    // A hint saves a move somewhere, which is worth at least its size.
    float Penalty = (Units & Hinted) ? -State.getCost(0) : 0;
    for (; Units; Units &= Units - 1)
      Penalty += Penalties[findFirstUnit(Units)];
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

/// Covers the uses of a stretch with the longest runs that have a free
/// register. A use that is left alone and needs a register takes one by force.
bool Assigner::splitIntoRuns(const Piece &P, const Stretch &S) {
  const Web &W = State.Webs[P.Web];
  auto FindBlocked = [&](const Use &U, uint32_t From) {
    RegUnitMask Units = State.Busy.query(From, std::max(From, U.getEnd()));
    return U.Length == 0 ? Units : Units | ~State.getClass(U.Class).Units;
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
  cutIntoStretches(P);
  if (canFormRegions(P) && !isTooLong(P)) {
    Regions.startWeb();
    for (Stretch &S : Stretches) {
      if (S.Start == State.BlockStarts[S.Block])
        S.In = Regions.getEntryNode(S.Block);
      if (S.End == State.BlockStarts[S.Block + 1])
        S.Out = Regions.getExitNode(S.Block);
    }
    for (unsigned I = 0; I != MaxRegionsPerSplit; ++I)
      if (!splitOffRegion(P))
        break;
  }
  return std::ranges::all_of(
      Stretches, [&](const Stretch &S) { return splitIntoRuns(P, S); });
}

} // namespace dagsel::regalloc
