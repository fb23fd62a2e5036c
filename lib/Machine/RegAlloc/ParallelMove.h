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
    if (isNeeded(M))
      Moves.push_back(M);
  }
  /// Appends one move at once. One of its ends must be a register.
  void emitAlone(const Move &M) {
    if (isNeeded(M))
      emitDirect(M);
  }
  llvm::ArrayRef<Move> moves() const { return Moves; }
  void clear() { Moves.clear(); }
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
  template <typename Visitor> void forEachCell(Location Place, Visitor Visit);
  bool isReady(const Move &M);
  void release(Location Source);
  void breakCycle(Move &M);
  Location takeTemporarySlot();
  void emitMove(const Move &M);
  void emitDirect(const Move &M);
  void borrow(PhysReg Reg);
  void restoreBorrowed();

  Allocation &State;
  llvm::SmallVector<Move, 0> Moves;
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
