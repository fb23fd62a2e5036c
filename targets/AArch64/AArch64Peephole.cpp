// Improves a block after allocation: drops repeated comparisons, pairs loads
// and stores, and lets saves and restores move the stack pointer. Each search
// looks a fixed number of instructions ahead.

#include "AArch64.h"
#include "AArch64Accesses.h"
#include "AArch64InstrInfo.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel {

using namespace AArch64;

namespace {

constexpr size_t MaxDistance = 12;

class Peephole {
public:
  Peephole(MachineFunction &MF, uint32_t First)
      : MF(MF), Block(llvm::MutableArrayRef(MF.Instrs).drop_front(First)) {}

  void run() {
    for (size_t I = 0; I != Block.size(); ++I) {
      if (MF.getDesc(Block[I]).isCompare())
        dropRepeats(I);
      else if (const AccessForms *Forms = getSingleAccess(I);
               Forms && Forms->Pair)
        findPair(I, *Forms);
    }
    for (size_t I = 0; I != Block.size(); ++I)
      if (Block[I].Opcode == ADDXri && operand(I, 0).getPhysReg() == SP &&
          operand(I, 1).getPhysReg() == SP)
        foldStackMove(I);
    MachineInstr *End =
        std::remove_if(Block.begin(), Block.end(), [](MachineInstr MI) {
          return MI.Opcode == TargetOpcode::INVALID;
        });
    MF.Instrs.resize(MF.Instrs.size() - (Block.end() - End));
  }

private:
  MachineOperand operand(size_t I, unsigned No) const {
    return MF.operands(Block[I])[No];
  }
  llvm::ArrayRef<MachineOperand> operands(size_t I) const {
    return MF.operands(Block[I]);
  }
  int64_t offsetOf(size_t I) const { return MF.getImm(operands(I).back()); }
  MachineOperand baseOf(size_t I) const { return operands(I).end()[-2]; }

  /// One instruction at `Stays` takes the place of two.
  void merge(size_t Stays, size_t Goes, uint16_t Opcode,
             llvm::ArrayRef<MachineOperand> Ops) {
    Block[Stays] = MF.mergeInstrs(Block[std::min(Stays, Goes)],
                                  Block[std::max(Stays, Goes)], Opcode, Ops);
    Block[Goes] = {};
  }
  RegUnitMask unitsOf(MachineOperand Op) const {
    return Op.isPhysical() ? MF.Tables->Registers[Op.getPhysReg()].Units : 0;
  }
  RegUnitMask getUnits(size_t I, bool Defs) const {
    const InstrDesc &Desc = MF.getDesc(Block[I]);
    RegUnitMask Units = Defs ? Desc.ImplicitDefs : Desc.ImplicitUses;
    for (MachineOperand Op : MF.operands(Block[I]))
      Units |= Op.IsDef == Defs ? unitsOf(Op) : 0;
    return Units;
  }
  size_t searchEnd(size_t I) const {
    return std::min(Block.size(), I + 1 + MaxDistance);
  }

  /// Of an access at a base and an offset that is not volatile.
  const AccessForms *getSingleAccess(size_t I) const {
    const AccessForms *Forms = findAccessForms(MF, Block[I]);
    return Forms && Forms->Single == Block[I].Opcode &&
                   !operand(I, 2).TargetFlags
               ? Forms
               : nullptr;
  }

  /// A comparison is selected again for each of its users.
  void dropRepeats(size_t I) {
    RegUnitMask Flags = MF.getDesc(Block[I]).ImplicitDefs,
                Read = getUnits(I, false);
    for (size_t J = I + 1; J != searchEnd(I) && !(Read & Flags); ++J) {
      if (Block[J].Opcode == Block[I].Opcode &&
          MF.operands(Block[J]) == MF.operands(Block[I]))
        Block[J] = {};
      else if (getUnits(J, true) & (Read | Flags))
        return;
    }
  }

  /// Whether the access at `Moved` may change places with the instruction
  /// `Other`.
  bool canPass(size_t Moved, int64_t Size, size_t Other) const {
    bool Loads = MF.getDesc(Block[Moved]).mayLoad();
    const InstrDesc &Desc = MF.getDesc(Block[Other]);
    if (unitsOf(operand(Moved, 0)) &
        (getUnits(Other, true) | (Loads ? getUnits(Other, false) : 0)))
      return false;
    if (!Desc.mayStore() && (Loads || !Desc.mayLoad()))
      return true;
    const AccessForms *Forms = getSingleAccess(Other);
    return Forms && baseOf(Other) == baseOf(Moved) &&
           (offsetOf(Other) >= offsetOf(Moved) + Size ||
            offsetOf(Other) + Forms->Size <= offsetOf(Moved));
  }

  void findPair(size_t I, const AccessForms &Forms) {
    RegUnitMask Base = unitsOf(baseOf(I));
    for (size_t J = I + 1; J != searchEnd(I); ++J) {
      const InstrDesc &Previous = MF.getDesc(Block[J - 1]);
      // Plain accesses have side effects too, since they serve relaxed atomics.
      if (Previous.isCall() ||
          (Previous.hasSideEffects() && !findAccessForms(MF, Block[J - 1])) ||
          (getUnits(J - 1, true) & Base))
        return;
      if (getSingleAccess(J) != &Forms || baseOf(J) != baseOf(I) ||
          std::abs(offsetOf(J) - offsetOf(I)) != Forms.Size ||
          (operand(I, 0).IsDef && operand(I, 0) == operand(J, 0)))
        continue;
      auto [Low, High] =
          offsetOf(I) < offsetOf(J) ? std::pair{I, J} : std::pair{J, I};
      if (offsetOf(Low) % Forms.Size != 0 ||
          !llvm::isInt<7>(offsetOf(Low) / Forms.Size))
        continue;
      for (auto [Moved, Stays] : {std::pair{J, I}, {I, J}}) {
        size_t Between = I + 1;
        while (Between != J && canPass(Moved, Forms.Size, Between))
          ++Between;
        if (Between != J)
          continue;
        return merge(Stays, Moved, Forms.Pair,
                     {operand(Low, 0), operand(High, 0), operand(Low, 1),
                      operand(Low, 2)});
      }
    }
  }

  /// The access to the top of the stack among the stores after the move, or the
  /// load just before it.
  void foldStackMove(size_t Move) {
    int64_t Step = offsetOf(Move);
    bool Loads = Step > 0;
    for (size_t I = Move; Loads ? I-- != 0 : ++I != Block.size();) {
      if (Block[I].Opcode == TargetOpcode::INVALID)
        continue;
      const AccessForms *Forms = findAccessForms(MF, Block[I]);
      if (!Forms || !Forms->PairMoving ||
          Block[I].Opcode == Forms->SingleMoving ||
          Block[I].Opcode == Forms->PairMoving ||
          MF.getDesc(Block[I]).mayLoad() != Loads ||
          baseOf(I).getPhysReg() != SP)
        return;
      bool IsPair = Block[I].Opcode == Forms->Pair;
      // The stores that it passes lie above it.
      if (!Loads && offsetOf(I) >= 16)
        continue;
      if (offsetOf(I) != 0 ||
          !(IsPair ? llvm::isInt<7>(Step / Forms->Size) : llvm::isInt<9>(Step)))
        return;
      llvm::SmallVector<MachineOperand, 8> Ops(operands(I));
      Ops.back() = MF.makeImm(Step);
      Ops.insert(Loads ? Ops.end() - 2 : Ops.begin(), operand(Move, 0));
      return merge(Move, I, IsPair ? Forms->PairMoving : Forms->SingleMoving,
                   Ops);
    }
  }

  MachineFunction &MF;
  llvm::MutableArrayRef<MachineInstr> Block;
};

} // namespace

void AArch64InstrInfo::finishBlock(MachineFunction &MF, uint32_t First,
                                   RegUnitMask LiveOut) const {
  LoadStoreInstrInfo::finishBlock(MF, First, LiveOut);
  if (MF.IsOptimized)
    Peephole(MF, First).run();
}

} // namespace dagsel
