// Where the one-pass allocator keeps the values that outlive their strand.
#pragma once

#include "Machine/RegAlloc/Allocation.h"

namespace dagsel::regalloc {

/// A home is a callee-saved register or a slot. A value has one for a stay,
/// which is a closed range of positions in the order of the code. Several stays
/// that do not overlap may be booked in one home in advance, which is what
/// spares an edge its moves.
class Homes {
public:
  /// Zero stands for none.
  using StayId = uint32_t;

  explicit Homes(Allocation &State) : State(State) {}

  // The survey calls these, in the order of the code.
  void reset(size_t NumPositions);
  void openLoop(uint32_t Start, uint32_t LastLatch);
  void notePosition(uint32_t Position) { LoopAt[Position] = OpenLoop; }
  /// `End` is the position of its edges.
  void closeBlock(uint32_t Block, uint32_t End) {
    for (; Loops[OpenLoop].LastBlock <= Block;
         OpenLoop = Loops[OpenLoop].Parent) {
      Loops[OpenLoop].LastBlock = Block;
      Loops[OpenLoop].End = End;
    }
  }

  /// The registers that may still become homes.
  RegUnitMask FreeUnits = 0;

  StayId bookSlot(RegClassId Class, uint32_t Start, uint32_t LastUse);
  /// Gives a register if one can be spared.
  StayId book(RegClassId Class, uint32_t Start, uint32_t LastUse,
              bool IsInLoop);
  /// In the home of a stay that is not over yet, if there is room after it.
  StayId bookAfter(StayId Earlier, uint32_t Start, uint32_t LastUse);

  Location getHome(StayId Id) const { return Stays[Id].Home; }
  /// If so, the caller must release it there.
  bool endsAtLastUse(StayId Id) const { return !Stays[Id].IsProlonged; }
  /// Whether no other stay in its home is going on, or comes before it.
  bool isVacant(StayId Id, uint32_t Position) const {
    return Stays[Id].VacantFrom <= Position;
  }
  void release(StayId Id);
  /// Releases the stays that the loops which end here have prolonged.
  void leaveBlock(uint32_t Block) {
    for (StayId Id = FirstEnding[Block]; Id != 0; Id = Stays[Id].NextEnding)
      release(Id);
  }

private:
  struct Stay {
    Location Home{};
    uint32_t Start = 0, End = 0;
    /// After the end of the stay before it in that home.
    uint32_t VacantFrom = 0;
    /// The next in that home, and another that ends with the same block.
    StayId Heir = 0, NextEnding = 0;
    /// A loop may come back to its last use. This is that loop's last block.
    uint32_t LastBlock = None;
    bool IsProlonged = false;
  };
  /// The code from a header to its last latch, and to the end of any loop that
  /// starts in between. The first is the function.
  struct Loop {
    uint32_t Start = 0, End = 0, LastBlock = None, Parent = 0;
  };

  Stay makeStay(uint32_t Start, uint32_t LastUse) const;
  StayId add(Stay New, Location Home);

  Allocation &State;
  FlatList<Stay> Stays;
  FlatList<Loop> Loops;
  /// By position: the innermost loop.
  FlatList<uint32_t> LoopAt;
  uint32_t OpenLoop = 0;
  /// By block.
  std::vector<StayId> FirstEnding;
  /// By log2 of the size.
  std::array<FlatList<uint32_t>, 8> FreeSlots;
};

} // namespace dagsel::regalloc
