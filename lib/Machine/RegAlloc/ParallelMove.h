// Turns moves that happen at once into instructions.
#pragma once

#include "Machine/RegAlloc/Allocation.h"

#include <optional>

namespace dagsel::regalloc {

class ParallelMove {
public:
  explicit ParallelMove(Allocation &State) : State(State) {}
  /// Call it for each function.
  void reset() {
    TemporarySlots.clear();
    WidestValue = 0;
  }

  /// No two moves may write the same place.
  [[gnu::always_inline]] void add(const Move &M) {
    if (!isNeeded(M))
      return;
    Moves.push_back(M);
    IsTangled |= anyHolds(getUnits(M.From) & WrittenUnits,
                          getSlotBit(M.From) & WrittenSlots);
    ReadUnits |= getUnits(M.From);
    WrittenUnits |= getUnits(M.To);
    WrittenSlots |= getSlotBit(M.To);
  }
  /// Appends one move at once. One of its ends must be a register.
  void emitAlone(const Move &M) {
    if (isNeeded(M))
      emitDirect(M);
  }
  llvm::ArrayRef<Move> moves() const { return Moves; }
  void clear() {
    Moves.clear();
    ReadUnits = WrittenUnits = WrittenSlots = 0;
    IsTangled = false;
  }
  /// Appends the moves to the function and forgets them. Beyond their targets,
  /// they change no unit that is `Live` before or after them.
  void emit(RegUnitMask Live);

private:
  /// A register unit or a spill slot.
  struct Cell {
    uint32_t NumReaders = 0, Writer = None;
  };

  bool isNeeded(const Move &M) const {
    return M.From.isConstant() ? State.Constants[M.From.getIndex()].Opcode !=
                                     TargetOpcode::IMPLICIT_DEF
                               : M.To != M.From;
  }
  RegUnitMask getUnits(Location Place) const {
    return State.getUnits(pick(Place.isReg(), Place.getReg(), 0));
  }
  /// Slots are told apart by their low bits alone, which errs on the safe side.
  static uint64_t getSlotBit(Location Place) {
    return uint64_t{Place.isSlot()} << Place.getIndex() % 64;
  }
  void emitTangled();
  template <typename Visitor> void forEachCell(Location Place, Visitor Visit);
  bool isReady(const Move &M);
  void release(Location Source);
  void breakCycle(Move &M);
  Location takeTemporarySlot();
  void emitMove(const Move &M);
  void emitThroughRegister(const Move &M);
  void emitDirect(const Move &M);
  void borrow(PhysReg Reg);
  void restoreBorrowed();

  Allocation &State;
  FlatList<Move> Moves;
  RegUnitMask ReadUnits = 0, WrittenUnits = 0;
  uint64_t WrittenSlots = 0;
  /// Some move may read what an earlier one writes.
  bool IsTangled = false;
  /// The units, then the frame objects. All are idle between calls.
  std::vector<Cell> Cells;
  std::vector<uint32_t> Ready;
  std::vector<uint32_t> TemporarySlots;
  /// In bytes. It is known once there is such a slot.
  unsigned WidestValue = 0;
  unsigned NumTemporariesInUse = 0;
  RegUnitMask Unavailable = 0;
  /// How to give back a live register that moves between slots go through.
  std::optional<Move> Borrowed;
  std::optional<Location> BorrowingSlot;
};

} // namespace dagsel::regalloc
