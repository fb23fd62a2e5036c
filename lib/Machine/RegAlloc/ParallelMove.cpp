// Most lists can be made in the order that they have. In the others, a move is
// ready when no other still reads its target. When none is ready, the
// rest are cycles, and copying one source aside opens one. The time is linear
// in the number of moves.

#include "Machine/RegAlloc/ParallelMove.h"

#include "Machine/RegAlloc/Explain.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <utility>

namespace dagsel::regalloc {

template <typename Visitor>
void ParallelMove::forEachCell(Location Place, Visitor Visit) {
  if (Place.isSlot())
    Visit(Cells[MaxRegUnits + Place.getIndex()]);
  else if (Place.isReg())
    for (RegUnitMask Left = State.getUnits(Place.getReg()); Left;
         Left &= Left - 1)
      Visit(Cells[findFirstUnit(Left)]);
}

bool ParallelMove::isReady(const Move &M) {
  bool IsRead = false;
  forEachCell(M.To, [&](const Cell &C) { IsRead |= C.NumReaders != 0; });
  return !IsRead;
}

void ParallelMove::release(Location Source) {
  forEachCell(Source, [&](Cell &C) {
    if (--C.NumReaders == 0 && C.Writer != None && isReady(Moves[C.Writer]))
      Ready.push_back(C.Writer);
  });
}

Location ParallelMove::takeTemporarySlot() {
  if (NumTemporariesInUse == TemporarySlots.size()) {
    MachineFunction &MF = *State.MF;
    // A wider one might need a realigned frame, for which it is too late.
    if (TemporarySlots.empty())
      for (RegClassId Class : MF.VirtRegClasses)
        WidestValue =
            std::max<unsigned>(WidestValue, State.getClass(Class).Size);
    TemporarySlots.push_back(addSpillSlot(MF, llvm::Log2_32_Ceil(WidestValue)));
    Cells.resize(std::max(Cells.size(), MaxRegUnits + MF.Frame.size()));
  }
  return Location::slot(TemporarySlots[NumTemporariesInUse++]);
}

void ParallelMove::breakCycle(Move &M) {
  PhysReg Free = State.findRegister(M.Class, Unavailable);
  Location Aside = Free ? Location::reg(Free) : takeTemporarySlot();
  Unavailable |= State.getUnits(Free);
  emitMove({Aside, M.From, M.Class, Move::Cycle, M.Value});
  forEachCell(Aside, [](Cell &C) { ++C.NumReaders; });
  release(std::exchange(M.From, Aside));
}

void ParallelMove::emit(RegUnitMask Live) {
  Unavailable = Live | State.ReservedUnits | State.UntouchedUnits;
  NumTemporariesInUse = 0;
  BorrowingSlot.reset();
  // Slots are told apart by their low bits alone, which errs on the safe side.
  RegUnitMask ReadUnits = 0, WrittenUnits = 0;
  uint64_t WrittenSlots = 0;
  auto UnitsOf = [&](Location Place) {
    return State.getUnits(Place.isReg() ? Place.getReg() : 0);
  };
  auto SlotBitOf = [](Location Place) {
    return uint64_t{Place.isSlot()} << Place.getIndex() % 64;
  };
  bool ReadsWhatWasWritten = false;
  for (const Move &M : Moves) {
    ReadsWhatWasWritten |= ((UnitsOf(M.From) & WrittenUnits) |
                            (SlotBitOf(M.From) & WrittenSlots)) != 0;
    ReadUnits |= UnitsOf(M.From);
    WrittenUnits |= UnitsOf(M.To);
    WrittenSlots |= SlotBitOf(M.To);
  }
  Unavailable |= ReadUnits | WrittenUnits;
  if (!ReadsWhatWasWritten) {
    for (const Move &M : Moves)
      emitMove(M);
    restoreBorrowed();
    return Moves.clear();
  }

  Cells.resize(std::max(Cells.size(), MaxRegUnits + State.MF->Frame.size()));
  for (uint32_t I = 0; I != Moves.size(); ++I) {
    forEachCell(Moves[I].From, [](Cell &C) { ++C.NumReaders; });
    forEachCell(Moves[I].To, [&](Cell &C) { C.Writer = I; });
  }
  Ready.clear();
  for (uint32_t I = 0; I != Moves.size(); ++I)
    if (isReady(Moves[I]))
      Ready.push_back(I);

  // A move that is done has its source for a target.
  size_t NextReady = 0;
  for (size_t Next = 0; Next != Moves.size(); ++Next) {
    for (int Attempt = 0; Attempt != 2; ++Attempt) {
      for (; NextReady != Ready.size(); ++NextReady) {
        Move &M = Moves[Ready[NextReady]];
        emitMove(M);
        forEachCell(M.To, [](Cell &C) { C.Writer = None; });
        M.To = M.From;
        release(M.From);
      }
      if (Move &M = Moves[Next];
          Attempt == 0 && M.To != M.From && !M.From.isConstant())
        breakCycle(M);
    }
  }
  restoreBorrowed();
  Moves.clear();
}

void ParallelMove::restoreBorrowed() {
  if (Borrowed)
    emitDirect(*std::exchange(Borrowed, std::nullopt));
}

void ParallelMove::borrow(PhysReg Reg) {
  RegUnitMask Units = State.getUnits(Reg);
  if (Borrowed && !(Units & ~State.getUnits(Borrowed->To.getReg())))
    return;
  restoreBorrowed();
  if (!BorrowingSlot)
    BorrowingSlot = takeTemporarySlot();
  // Whatever overlaps the register must survive, whichever class it has.
  llvm::ArrayRef<RegClassDesc> Classes = State.MF->Tables->RegClasses;
  for (size_t Id = 0; Id != Classes.size(); ++Id)
    for (PhysReg Whole : Classes[Id].Order)
      if (Classes[Id].IsAllocatable && Classes[Id].Size <= WidestValue &&
          !(Units & ~State.getUnits(Whole)) &&
          (!Borrowed || Classes[Id].Size > Classes[Borrowed->Class].Size))
        Borrowed = {Location::reg(Whole), *BorrowingSlot,
                    static_cast<RegClassId>(Id), Move::Borrowing};
  emitDirect({Borrowed->From, Borrowed->To, Borrowed->Class, Move::Borrowing});
}

void ParallelMove::emitMove(const Move &M) {
  if (M.To.isReg() || M.From.isReg()) {
    restoreBorrowed();
    return emitDirect(M);
  }
  PhysReg Through = State.findRegister(M.Class, Unavailable);
  if (!Through) {
    Through =
        State.findRegister(M.Class, State.ReservedUnits | State.UntouchedUnits);
    borrow(Through);
  }
  emitDirect({Location::reg(Through), M.From, M.Class, M.Why, M.Value});
  emitDirect({M.To, Location::reg(Through), M.Class, M.Why, M.Value});
}

void ParallelMove::emitDirect(const Move &M) {
  MachineFunction &MF = *State.MF;
  auto MakeOperand = [](Location Place, bool IsDef) {
    return Place.isReg() ? MachineOperand::physical(Place.getReg(), IsDef)
                         : MachineOperand::indexed(MachineOperand::FrameIndex,
                                                   Place.getIndex());
  };
  if (M.From.isConstant()) {
    MachineInstr Original = State.Constants[M.From.getIndex()];
    MF.append(Original.Opcode, {MakeOperand(M.To, true)});
    for (unsigned No = 1; No != Original.NumOperands; ++No)
      MF.Operands.push_back(MF.Operands[Original.FirstOperand + No]);
    MF.Instrs.back().NumOperands = Original.NumOperands;
  } else {
    MF.append(TargetOpcode::COPY,
              {MakeOperand(M.To, true), MakeOperand(M.From, false),
               MachineOperand::imm(M.Class)});
  }
  if (MF.TracksSources) [[unlikely]]
    traceMove(State, M);
}

} // namespace dagsel::regalloc
