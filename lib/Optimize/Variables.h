// Brings a body back into SSA form. A pass that copies a value, or takes a
// place out of memory, only marks the nodes as those of one variable.
#pragma once

#include "Optimize/Flow.h"

namespace dagsel::opt {

/// Keeps its memory from one function to the next.
class Variables {
public:
  enum Kind : uint8_t {
    /// A use of any of its values gets the one that was made last.
    Copies,
    /// Its loads and stores go away, unless that would take too long.
    Slot,
    /// Its loads go away. It has a value before any of them.
    Cached,
  };

  /// It bounds the work for the slots of one function, in all its rebuilds.
  void setBudget(const Body &Function);
  bool isEmpty() const { return All.empty(); }
  uint32_t create(MVT VT, Kind Role) {
    All.push_back({.VT = VT, .Role = Role});
    return All.size() - 1;
  }
  /// The variable that takes the value `V`, or None.
  uint32_t &ofValue(SDValue V) { return getMarks(V).OfValue; }
  /// The variable that a load or a store stands for, or None.
  uint32_t &ofAccess(SDValue V) { return getMarks(V).OfAccess; }
  void copyAccess(SDValue Old, SDValue New) {
    if (Old.Id < Marks.size() && Marks[Old.Id].OfAccess != None) {
      uint32_t Id = Marks[Old.Id].OfAccess;
      ofAccess(New) = Id;
    }
  }

  /// Does what the marks ask for, and forgets them. Prune the body afterwards.
  void rebuild(Body &Function, const Flow &Shape);

private:
  struct Mark {
    uint32_t OfValue = None, OfAccess = None;
  };
  struct Variable {
    MVT VT;
    Kind Role;
    /// The last block that writes it, and the start of the list of them all.
    uint32_t LastWriter = None, Writers = None;
    /// The positions of the blocks that read what another has written.
    uint32_t FirstReader = None, LastReader = 0;
    SDValue Current{};
    bool IsGivenUp = false;
  };
  /// A link of a list in `Items`.
  struct Item {
    uint32_t Value, Next;
  };
  struct BlockState {
    /// The starts of two lists: its frontier, and the variables that it takes.
    uint32_t Frontier = None, Taken = None;
    uint32_t LastTaken = None;
  };
  struct Change {
    uint32_t Block, Id;
    SDValue Old;
  };

  Mark &getMarks(SDValue V) {
    if (V.Id >= Marks.size())
      Marks.resize(V.Id + V.Id / 2 + 1);
    return Marks[V.Id];
  }
  void push(uint32_t &List, uint32_t Value) {
    Items.push_back({Value, List});
    List = Items.size() - 1;
  }
  void survey(uint32_t B);
  void findFrontiers();
  uint32_t findRoot(const Variable &Of) const;
  void placeParams(uint32_t Id);
  SDValue read(uint32_t Id);
  void write(uint32_t Id, SDValue New, uint32_t B);
  void renameUse(SDValue &Use);
  void renameAccess(SDValue V, uint32_t Id, uint32_t B);
  void rename(uint32_t B);

  Body *Code = nullptr;
  const Flow *Graph = nullptr;
  std::vector<Mark> Marks;
  std::vector<Variable> All;
  std::vector<BlockState> States;
  std::vector<Item> Items;
  std::vector<Change> Undo;
  std::vector<uint32_t> Open;
  std::vector<SDValue> Values, Loaded;
  int64_t Budget = 0;
};

} // namespace dagsel::opt
