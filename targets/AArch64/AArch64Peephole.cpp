// Improves a block after allocation: drops comparisons whose answer is in the
// flags already, pairs loads and stores, and lets accesses step their base.
// Each search looks a fixed number of instructions away.

#include "AArch64.h"
#include "AArch64Accesses.h"
#include "AArch64InstrInfo.h"
#include "dagsel/Machine/BlockEditor.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel {

using namespace AArch64;

namespace {

constexpr ptrdiff_t MaxDistance = 12;

class Peephole : BlockEditor {
public:
  Peephole(MachineFunction &MF, uint32_t First, RegUnitMask LiveOut)
      : BlockEditor(MF, First), LiveOut(LiveOut) {}

  void run() {
    for (MachineInstr *MI = Begin; MI != End; ++MI) {
      if (MF.getDesc(*MI).isCompare()) {
        if (!eraseRepeatedCompare(*MI, MaxDistance))
          reuseFlags(MI);
      } else if (MI->Opcode == TBZW) {
        reuseCondition(MI);
      } else if (const AccessForms *Forms = getSingleAccess(*MI);
                 Forms && Forms->Pair) {
        findPair(MI, *Forms);
      }
    }
    for (MachineInstr *MI = Begin; MI != End; ++MI)
      if (MI->Opcode == ADDXri &&
          operand(*MI, 0).getPhysReg() == operand(*MI, 1).getPhysReg())
        operand(*MI, 0).getPhysReg() == SP ? foldStackMove(MI) : foldStep(MI);
  }

private:
  bool isDeadAfter(const MachineInstr *MI, RegUnitMask Units) const {
    if (End - MI > 4 * MaxDistance)
      return false;
    while (++MI != End)
      if (RegAccess Access = getAccess(*MI); Access.all() & Units)
        return !(Access.Reads & Units);
    return !(LiveOut & Units);
  }

  /// The one instruction that reads the flags of `Compare`, or null.
  MachineInstr *findOnlyReader(MachineInstr *Compare) const {
    MachineInstr *Reader = nullptr;
    RegUnitMask Flags = MF.getUnits(NZCV);
    for (MachineInstr *MI = Compare + 1; MI != End; ++MI) {
      RegAccess Access = getAccess(*MI);
      if (MI - Compare > 4 * MaxDistance ||
          ((Access.Reads & Flags) && std::exchange(Reader, MI)))
        return nullptr;
      if (Access.Writes & Flags)
        break;
    }
    return Reader;
  }

  /// `Test` looks at a bit that a CSET has taken from flags that still hold, as
  /// it has after an overflow check or a compare-and-swap.
  void reuseCondition(MachineInstr *Test) {
    bool Branches = Test->Opcode == TBZW;
    if (MF.getImm(operand(*Test, Branches + 1)) != !Branches)
      return;
    RegUnitMask Bit = getUnits(operand(*Test, Branches));
    RegAccess Between;
    MachineInstr *Set =
        findWriter(*Test, Bit | MF.getUnits(NZCV), MaxDistance, Between);
    if (!Set || Set->Opcode != CSET)
      return;
    MachineInstr *Reader = Branches ? Test : findOnlyReader(Test);
    if (!Reader)
      return;
    MachineOperand &Asked = operand(*Reader, Reader->NumOperands - 1);
    if (Asked.Role != MachineOperand::Immediate || Asked.getImm() > COND_NE)
      return;
    Asked = MachineOperand::imm(operand(*Set, 1).getImm() ^
                                (Asked.getImm() == COND_EQ));
    if (Branches)
      replace(*Test, BCC, {operand(*Test, 0), Asked});
    else
      erase(*Test);
    if (!(Between.Reads & Bit) && isDeadAfter(Test, Bit))
      erase(*Set);
  }

  void reuseFlags(MachineInstr *Compare) {
    if (Compare->Opcode == TSTWri)
      reuseCondition(Compare);
    else if (Compare->Opcode == CMPWri || Compare->Opcode == CMPXri)
      joinCountdown(Compare);
    else
      reuseDifference(*Compare);
  }

  /// A subtraction of the same number right after it can set the flags.
  void joinCountdown(MachineInstr *Compare) {
    bool IsWide = Compare->Opcode == CMPXri;
    MachineInstr *Next = Compare + 1;
    if (Next == End || Next->Opcode != (IsWide ? ADDXri : ADDWri) ||
        operand(*Next, 1) != operand(*Compare, 0) || offsetOf(Compare) == 0 ||
        offsetOf(Next) != -offsetOf(Compare) ||
        operand(*Next, 0).getPhysReg() == SP)
      return;
    merge(*Compare, *Next, IsWide ? ADDSXri : ADDSWri,
          {operand(*Next, 0), operand(*Next, 1), operand(*Next, 2)});
  }

  /// An earlier subtraction of the same registers can set the flags.
  void reuseDifference(MachineInstr &Compare) {
    bool IsWide = Compare.Opcode == CMPXrs;
    if ((!IsWide && Compare.Opcode != CMPWrs) ||
        operand(Compare, 2).getImm() != 0)
      return;
    uint16_t Plain = IsWide ? SUBXrs : SUBWrs;
    uint16_t Setting = IsWide ? SUBXflags : SUBWflags;
    RegAccess Own = getAccess(Compare);
    for (MachineInstr *MI = &Compare;
         MI != Begin && &Compare - MI != MaxDistance;) {
      RegAccess Here = getAccess(*--MI);
      if (Here.Writes & Own.Reads)
        return;
      llvm::ArrayRef<MachineOperand> Ops = MF.operands(*MI);
      if (llvm::is_contained({Plain, Setting}, MI->Opcode) &&
          Ops.slice(1, 2) == MF.operands(Compare).take_front(2) &&
          (MI->Opcode == Setting || Ops[3].getImm() == 0)) {
        // The readers of the flags look for the comparison.
        if (MI->Opcode == Plain)
          *MI = MF.mergeInstrs(Compare, *MI, Setting, {Ops[0], Ops[1], Ops[2]});
        return erase(Compare);
      }
      if (Here.all() & Own.Writes)
        return;
    }
  }

  int64_t offsetOf(const MachineInstr *MI) const {
    return MF.getImm(MF.operands(*MI).back());
  }
  MachineOperand baseOf(const MachineInstr *MI) const {
    return operand(*MI, MI->NumOperands - 2);
  }

  /// Of an access at a base and an offset that may move.
  const AccessForms *getSingleAccess(const MachineInstr &MI) const {
    const AccessForms *Forms = findAccessForms(MF, MI);
    return Forms && Forms->Single == MI.Opcode && !MI.IsOrdered ? Forms
                                                                : nullptr;
  }

  /// Whether the access `Moved` may change places with `Other`.
  bool canPass(const MachineInstr *Moved, int64_t Size,
               const MachineInstr *Other) const {
    bool Loads = MF.getDesc(*Moved).mayLoad();
    const InstrDesc &Desc = MF.getDesc(*Other);
    RegAccess Passed = getAccess(*Other);
    if (getUnits(operand(*Moved, 0)) & (Loads ? Passed.all() : Passed.Writes))
      return false;
    if (!Desc.mayStore() && (Loads || !Desc.mayLoad()))
      return true;
    const AccessForms *Forms = getSingleAccess(*Other);
    return Forms && baseOf(Other) == baseOf(Moved) &&
           (offsetOf(Other) >= offsetOf(Moved) + Size ||
            offsetOf(Other) + Forms->Size <= offsetOf(Moved));
  }

  /// Whether no access at `Base` may be joined with one beyond `MI`.
  bool parts(const MachineInstr &MI, MachineOperand Base) const {
    const InstrDesc &Desc = MF.getDesc(MI);
    // Plain accesses have side effects too, since they serve relaxed atomics.
    return Desc.isCall() ||
           (Desc.hasSideEffects() && !findAccessForms(MF, MI)) ||
           (getAccess(MI).Writes & getUnits(Base));
  }

  /// The registers that need no saving, and that the block has no use for.
  RegUnitMask getSpareUnits() {
    if (!SpareUnits) {
      RegUnitMask Taken = LiveOut | MF.CalleeSavedUnits;
      for (const MachineInstr *MI = Begin; MI != End; ++MI)
        for (MachineOperand Op : MF.operands(*MI))
          Taken |= getUnits(Op);
      SpareUnits = ~Taken;
    }
    return *SpareUnits;
  }

  bool canTakeAnyRegister(const MachineInstr &MI) const {
    const InstrDesc &Desc = MF.getDesc(MI);
    return !Desc.isVariadic() && !Desc.isCall() && !Desc.hasRegisterList() &&
           llvm::none_of(Desc.operands(), [](OperandDesc Op) {
             return Op.isTied() || Op.FixedReg || Op.RegClass == VPRLowRegClass;
           });
  }

  /// The instruction that ends the life of what `Maker` has put in `Own`, or
  /// End. Null unless that comes soon, and its readers can take any register.
  MachineInstr *findEndOfLife(MachineInstr *Maker, RegUnitMask Own) const {
    for (MachineInstr *MI = Maker + 1; MI != End; ++MI) {
      RegAccess Access = getAccess(*MI);
      if (MI - Maker > MaxDistance ||
          ((Access.Reads & Own) && !canTakeAnyRegister(*MI)))
        return nullptr;
      if (Access.Writes & Own)
        return MI;
    }
    return LiveOut & Own ? nullptr : End;
  }

  /// The allocator soon uses a register again, which keeps two accesses apart.
  /// This gives the value of the second a spare one, if it is made after
  /// `First` and does not live long.
  bool moveToSpare(MachineInstr *First, MachineInstr *Second) {
    MachineOperand Value = operand(*Second, 0);
    RegUnitMask Own = getUnits(Value);
    RegAccess Between;
    MachineInstr *Maker =
        Value.IsDef ? Second
                    : findWriter(*Second, Own, Second - First, Between);
    // What an epilogue restores is read by the caller.
    if (!Maker || (Own & (getSpareUnits() | MF.ReservedByUser)) ||
        !MF.frameEffects(*Maker).empty() || MF.getDesc(*Maker).NumDefs != 1 ||
        getUnits(operand(*Maker, 0)) != Own || !canTakeAnyRegister(*Maker))
      return false;
    MachineInstr *Last = findEndOfLife(Maker, Own);
    if (!Last)
      return false;
    // Even after its ends have moved into pairs, a spare's life is this short.
    RegUnitMask Busy = 0;
    for (MachineInstr *MI = First; MI != End && MI - First <= 4 * MaxDistance;
         ++MI)
      Busy |= MI < Last ? getAccess(*MI).all() : getAccess(*MI).Reads;
    RegClassId Class = Own & Machine.RegClasses[VPRRegClass].Units
                           ? VPRRegClass
                           : GPR64RegClass;
    for (PhysReg Reg : Machine.RegClasses[Class].Order) {
      if (!(MF.getUnits(Reg) & getSpareUnits() & ~Busy))
        continue;
      renameResult(*Maker, Reg);
      for (MachineInstr *MI = Maker + 1; MI != End && MI <= Last; ++MI)
        for (MachineOperand &Op : MF.operands(*MI))
          if (!Op.IsDef && getUnits(Op) == Own)
            Op.Value = Reg;
      return true;
    }
    return false;
  }

  void findPair(MachineInstr *I, const AccessForms &Forms) {
    for (MachineInstr *J = I + 1; J != End && J - I <= MaxDistance; ++J) {
      if (J->Opcode != I->Opcode || J->IsOrdered || baseOf(J) != baseOf(I) ||
          std::abs(offsetOf(J) - offsetOf(I)) != Forms.Size)
        continue;
      if (std::any_of(I, J,
                      [&](MachineInstr MI) { return parts(MI, baseOf(I)); }))
        return;
      auto [Low, High] =
          offsetOf(I) < offsetOf(J) ? std::pair{I, J} : std::pair{J, I};
      if (offsetOf(Low) % Forms.Size != 0 ||
          !llvm::isInt<7>(offsetOf(Low) / Forms.Size))
        continue;
      bool LoadsTwice =
          operand(*I, 0).IsDef && operand(*I, 0) == operand(*J, 0);
      for (auto [Moved, Stays] : {std::pair{J, I}, {I, J}}) {
        MachineInstr *Between = I + 1;
        while (Between != J && canPass(Moved, Forms.Size, Between))
          ++Between;
        if (Between == J && !LoadsTwice)
          return merge(*Stays, *Moved, Forms.Pair,
                       {operand(*Low, 0), operand(*High, 0), operand(*Low, 1),
                        operand(*Low, 2)});
      }
      if (moveToSpare(I, J))
        return findPair(I, Forms);
    }
  }

  /// The last access at a pointer can also do the step that follows it.
  void foldStep(MachineInstr *Step) {
    MachineOperand Base = operand(*Step, 1);
    MachineInstr *MI = Step;
    do {
      if (MI == Begin || Step - MI == 2 * MaxDistance)
        return;
    } while (!(getAccess(*--MI).all() & getUnits(Base)));
    const InstrDesc &Plain = MF.getDesc(*MI);
    if (!Plain.mayLoad() && !Plain.mayStore())
      return;
    const InstrDesc &Stepping = Machine.Instrs[MI->Opcode + 1];
    if (!llvm::StringRef(Stepping.Name).ends_with("_post") ||
        !Machine.Ranges[Stepping.operands().back().Range].contains(
            offsetOf(Step)))
      return;
    llvm::SmallVector<MachineOperand, 8> Ops(MF.operands(*MI));
    if (Ops.back().isPhysical())
      Ops.emplace_back();
    else if (offsetOf(MI) != 0)
      return;
    auto IsBase = [&](MachineOperand Op) {
      return getUnits(Op) == getUnits(Base);
    };
    if (!IsBase(Ops.end()[-2]) || llvm::count_if(Ops, IsBase) != 1)
      return;
    Ops.back() = operand(*Step, 2);
    Ops.insert(Ops.begin() + Plain.NumDefs, operand(*Step, 0));
    merge(*MI, *Step, MI->Opcode + 1, Ops);
  }

  /// The access to the top of the stack among the stores after the move, or the
  /// load just before it.
  void foldStackMove(MachineInstr *Move) {
    int64_t Step = offsetOf(Move);
    bool Loads = Step > 0;
    for (MachineInstr *MI = Move; Loads ? MI-- != Begin : ++MI != End;) {
      if (isErased(*MI))
        continue;
      const AccessForms *Forms = findAccessForms(MF, *MI);
      if (!Forms || !Forms->PairMoving || MI->Opcode == Forms->SingleMoving ||
          MI->Opcode == Forms->PairMoving ||
          MF.getDesc(*MI).mayLoad() != Loads || baseOf(MI).getPhysReg() != SP)
        return;
      bool IsPair = MI->Opcode == Forms->Pair;
      // The stores that it passes lie above it.
      if (!Loads && offsetOf(MI) >= 16)
        continue;
      if (offsetOf(MI) != 0 ||
          !(IsPair ? llvm::isInt<7>(Step / Forms->Size) : llvm::isInt<9>(Step)))
        return;
      llvm::SmallVector<MachineOperand, 8> Ops(MF.operands(*MI));
      Ops.back() = MF.makeImm(Step);
      Ops.insert(Loads ? Ops.end() - 2 : Ops.begin(), operand(*Move, 0));
      return merge(*Move, *MI, IsPair ? Forms->PairMoving : Forms->SingleMoving,
                   Ops);
    }
  }

  RegUnitMask LiveOut;
  std::optional<RegUnitMask> SpareUnits;
};

} // namespace

void AArch64InstrInfo::finishBlock(MachineFunction &MF, uint32_t First,
                                   RegUnitMask LiveOut) const {
  LoadStoreInstrInfo::finishBlock(MF, First, LiveOut);
  if (MF.IsOptimized)
    Peephole(MF, First, LiveOut).run();
}

} // namespace dagsel
