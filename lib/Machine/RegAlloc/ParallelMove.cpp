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
  Unavailable = Live | State.ReservedUnits | State.UntouchedUnits | ReadUnits |
                WrittenUnits;
  NumTemporariesInUse = 0;
  BorrowingSlot.reset();
  if (IsTangled)
    emitTangled();
  else
    for (const Move &M : Moves)
      emitMove(M);
  restoreBorrowed();
  clear();
}

void ParallelMove::emitTangled() {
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
}

[[gnu::always_inline]] inline void ParallelMove::restoreBorrowed() {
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

[[gnu::always_inline]] inline void ParallelMove::emitMove(const Move &M) {
  if (allHold(!M.To.isReg(), !M.From.isReg()))
    return emitThroughRegister(M);
  restoreBorrowed();
  emitDirect(M);
}

void ParallelMove::emitThroughRegister(const Move &M) {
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
    return MachineOperand{getRole(Place), allHold(IsDef, Place.isReg()), 0, 0,
                          Place.getIndex()};
  };
  if (M.From.isConstant()) {
    MachineInstr Original = State.Constants[M.From.getIndex()];
    MF.Instrs.push_back(
        {.Opcode = Original.Opcode,
         .NumOperands = Original.NumOperands,
         .FirstOperand = static_cast<uint32_t>(MF.Operands.size())});
    MachineOperand *Ops = MF.Operands.extend(Original.NumOperands);
    MakeOperand(M.To, true).writeTo(Ops);
    for (unsigned No = 1; No != Original.NumOperands; ++No)
      Ops[No] = MF.Operands[Original.FirstOperand + No];
  } else {
    MF.append(TargetOpcode::COPY,
              {MakeOperand(M.To, true), MakeOperand(M.From, false),
               MachineOperand::imm(M.Class)});
  }
  if (MF.TracksSources) [[unlikely]]
    traceMove(State, M);
}

} // namespace dagsel::regalloc
