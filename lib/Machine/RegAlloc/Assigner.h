// Gives each web a register, or cuts it into pieces that get one each.
#pragma once

#include "Machine/RegAlloc/RegionFinder.h"
#include "Machine/RegAlloc/Tenants.h"

#include <string>

namespace dagsel::regalloc {

class Assigner {
public:
  explicit Assigner(Allocation &State) : State(State), Regions(State) {}
  /// Fails if one instruction needs more registers than there are.
  bool run();

private:
  /// A part of a web's life that gets one register or none.
  struct Piece {
    uint32_t Web = 0;
    uint32_t FirstRange = 0, NumRanges = 0;
    uint32_t FirstUse = 0, NumUses = 0;
    /// What a register saves in all, and what it saves for each slot it takes.
    float Benefit = 0, Weight = 0;
    /// The units that its operands do not accept.
    RegUnitMask Excluded = 0;
    PhysReg Reg = 0;
    /// How many cuts have led to it, and how often it has lost its register.
    uint8_t Generation = 0, Evictions = 0;
    bool HasHints = false;
    /// It only joins uses within a block.
    bool IsRun = false;
  };

  llvm::ArrayRef<Range> ranges(const Piece &P) const {
    return {Ranges.data() + P.FirstRange, P.NumRanges};
  }
  llvm::ArrayRef<Use> uses(const Piece &P) const {
    return {State.Uses.data() + P.FirstUse, P.NumUses};
  }
  /// The piece must be the one that has the last ranges.
  [[gnu::always_inline]] void addRange(Piece &P, Range Slots) {
    if (P.NumRanges != 0 && Ranges.back().End == Slots.Start) {
      Ranges.back().End = Slots.End;
    } else if (Slots.Start != Slots.End) {
      Ranges.push_back(Slots);
      ++P.NumRanges;
    }
  }

  // Assigner.cpp
  void addWholePiece(uint32_t WebId);
  void weigh(Piece &P) const;
  RegUnitMask findTooCostly(const Piece &P) const;
  RegUnitMask findBlocked(const Piece &P, const Occupancy &Taken) const;
  PhysReg findHint(const Piece &P, RegUnitMask Blocked) const;
  PhysReg choose(const Piece &P, RegUnitMask Blocked) const;
  void assign(uint32_t Id, PhysReg Reg);
  void noteOwner(uint32_t Id);
  void findOwners();
  void enqueue(uint32_t Id);
  bool findVictims(const Piece &P, PhysReg Reg, float &Cost);
  bool evictFor(uint32_t Id);
  bool isTooLong(Range Slots) const;
  bool isTooLong(const Piece &P) const {
    return isTooLong(Range{ranges(P).front().Start, ranges(P).back().End});
  }
  bool place(uint32_t Id);
  void recordResidences();

  // Splitter.cpp
  Piece startPiece(const Piece &Parent) const;
  void extendPiece(Piece &P, Range Slots, uint32_t FirstUse, uint32_t EndUse);
  uint32_t finishPiece(Piece &P);
  void cutIntoStretches(const Piece &P, bool SkipsUnused);
  bool mayFormRegions(const Piece &P);
  PhysReg chooseForRegion(const Piece &P);
  void takeFromStretch(Piece &Region, Stretch &S, bool IsFree);
  bool splitOffRegion(const Piece &P);
  void splitOffRegions(const Piece &P);
  bool splitIntoRuns(const Piece &P, const Stretch &S);
  bool split(uint32_t Id);

  // Compactor.cpp
  friend class Compactor;
  void compact();

  // Explain.cpp
  std::string findCrossedCall(const Piece &P) const;
  std::string listRivals(const Piece &P, RegUnitMask Blocked) const;
  [[gnu::cold]] void traceSplit(const Piece &P) const;

  Allocation &State;
  RegionFinder Regions;
  /// The first ones are the whole webs, in order.
  FlatList<Piece> Pieces;
  FlatList<Range> Ranges;
  /// A heap of weights, each over a piece's number.
  FlatList<uint64_t> Queue;
  Tenants Owners;
  /// They are filled in only once some piece has found no free register.
  bool KnowsOwners = false;
  std::vector<uint32_t> Victims, BestVictims;
  FlatList<Stretch> Stretches;
  /// The pieces that are only a part of their web, or are a constant.
  FlatList<uint32_t> Residents;
  /// How many more blocks regions may be looked for in.
  int64_t RegionBudget = 0;
  uint64_t NumEvictedSlots = 0;
};

} // namespace dagsel::regalloc
