// Finds the loads, stores and copies that connect the pieces of each web.
#pragma once

#include "Machine/RegAlloc/Allocation.h"

namespace dagsel::regalloc {

class SpillCode {
public:
  explicit SpillCode(Allocation &State) : State(State) {}
  /// Also gives spill slots to the webs that need them.
  void run();

  /// It comes before the others in the gap. Does nothing for one that stays.
  [[gnu::always_inline]] void addMove(uint32_t Gap, Location To, Location From,
                                      uint32_t ValueId,
                                      Move::Reason Why = Move::Split) {
    uint32_t &First = FirstMoves[Gap / 2];
    Moves.push_back(
        {{To, From, State.MF->VirtRegClasses[ValueId], Why, ValueId}, First});
    First = pick(To != From, Moves.size() - 1, First);
    Moves.pop_back_n(To == From);
  }
  bool hasMoves(uint32_t Gap) const { return FirstMoves[Gap / 2] != None; }
  template <typename Visitor>
  void forEachMove(uint32_t Gap, Visitor Visit) const {
    for (uint32_t I = FirstMoves[Gap / 2]; I != None; I = Moves[I].Next)
      Visit(Moves[I].What);
  }

private:
  struct ListedMove {
    Move What;
    uint32_t Next;
  };
  /// A gap where a value leaves the registers.
  struct Departure {
    uint32_t Value, Gap;
  };
  struct SpilledWeb {
    Range Life;
    uint32_t Id;
  };

  void assignSlots();
  void connect(const Web &W);
  void addStores(const Web &W, llvm::ArrayRef<Departure> OfOneValue);

  Allocation &State;
  /// By half a slot: a list of moves.
  std::vector<uint32_t> FirstMoves;
  FlatList<ListedMove> Moves;
  std::vector<Departure> Departures;
  std::vector<SpilledWeb> Spilled;
  /// By log2 of the size: a heap of slots, each under the end of its last use.
  std::array<std::vector<uint64_t>, 8> Slots;
};

} // namespace dagsel::regalloc
