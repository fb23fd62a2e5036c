// Finishes a block once its registers are known. It expands pseudos, except
// those that need a literal; brings far offsets into range; and then saves what
// it can of comparisons and of neighbouring accesses. The flags are never live
// between blocks, and each look ahead is short.

#include "Thumb2InstrInfo.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel {

using namespace Thumb2;
using llvm::ArrayRef;

namespace {

constexpr size_t MaxLookAhead = 16;

CondCode getOpposite(CondCode CC) { return static_cast<CondCode>(CC ^ 1); }

/// Live flags keep instructions from their narrow forms, which set them. So a
/// comparison moves down to its user, and stands in only for a near repeat.
void improveComparisons(BlockEditor &&Block) {
  for (MachineInstr *MI = Block.End; MI != Block.Begin;) {
    if (!Block.MF.getDesc(*--MI).isCompare())
      continue;
    RegUnitMask Needed = Block.getAccess(*MI).all();
    MachineInstr *At = MI;
    for (; At + 1 != Block.End && At != MI + MaxLookAhead; ++At) {
      RegAccess Passed = Block.getAccess(At[1]);
      if (hasFlags(Passed.Reads) || (Passed.Writes & Needed) != 0)
        break;
      std::swap(At[0], At[1]);
    }
    constexpr unsigned MaxKeptAcross = 4;
    for (MachineInstr *Later = At + 1;
         Later != Block.End && Later <= At + MaxKeptAcross; ++Later)
      if (Later->Opcode == At->Opcode)
        Block.eraseRepeatedCompare(*Later, MaxKeptAcross);
  }
}

class BlockFinisher {
public:
  BlockFinisher(MachineFunction &MF, uint32_t First, RegUnitMask LiveOut,
                bool HasLiterals)
      : MF(MF), First(First), LiveOut(LiveOut), HasLiterals(HasLiterals),
        Input(MF.Instrs.begin() + First, MF.Instrs.end()) {
    MF.Instrs.resize(First);
  }

  void run() {
    for (Next = 0; Next != Input.size();) {
      MachineInstr MI = Input[Next++];
      int FarBase = findFarBase(MI);
      if (FarBase < 0 && !MF.getDesc(MI).isPseudo() && !mayShorten(MI)) {
        MF.Instrs.push_back(MI);
        continue;
      }
      Ops.assign(MF.operands(MI).begin(), MF.operands(MI).end());
      size_t Before = MF.Instrs.size();
      bool IsDone = expand(MI.Opcode) || (mayShorten(MI) && shorten(MI));
      if (!IsDone && FarBase >= 0)
        emitFarAccess(MI, FarBase);
      else if (!IsDone)
        MF.Instrs.push_back(MI);
      MF.passOnSource(MI, Before);
    }
  }

private:
  PhysReg reg(unsigned No) const { return Ops[No].getPhysReg(); }
  CondCode condition() const { return static_cast<CondCode>(Ops.back().Value); }
  MachineInstr *getPrevious() {
    return MF.Instrs.size() == First ? nullptr : &MF.Instrs.back();
  }
  ArrayRef<MachineInstr> lookAhead(size_t From) const {
    return ArrayRef(Input).drop_front(From).take_front(MaxLookAhead);
  }

  // Comparisons.

  /// Whether the coming users of the flags read only N and Z.
  bool isOnlySignOrZeroRead() const {
    for (const MachineInstr &MI : ArrayRef(Input).drop_front(Next)) {
      RegAccess Access = getRegAccess(MF, MI);
      if (hasFlags(Access.Reads)) {
        if (!MF.getDesc(MI).isSelect() && MI.Opcode != tBcc)
          return false;
        uint32_t CC = MF.operands(MI).back().Value & ~1U;
        if (CC != COND_EQ && CC != COND_MI)
          return false;
      }
      if (hasFlags(Access.Writes))
        break;
    }
    return true;
  }

  /// Has the previous instruction set the flags, if it made this register.
  bool takeFlagsFromResult(PhysReg Reg) {
    MachineInstr *Previous = getPrevious();
    if (!MF.IsOptimized || Previous == nullptr ||
        !MF.getDesc(*Previous).hasOptionalDef() ||
        MF.operands(*Previous)[0].Value != Reg || isPredicated(MF, *Previous))
      return false;
    MF.operands(*Previous).back() = defOf(CPSR);
    return true;
  }

  void emitBranchOnZero() {
    if (!takeFlagsFromResult(reg(2))) {
      if (isLowRegister(reg(2)))
        return emit(MF, CBZ, Ops);
      emit(MF, CMPri, {Ops[2], immediate(0)});
    }
    emit(MF, tBcc, {Ops[0], Ops[1]});
  }

  // Loads and stores.

  static bool accepts(uint16_t Opcode, unsigned Slot, int64_t Value) {
    return Machine.Ranges[Machine.Instrs[Opcode].OperandList[Slot].Range]
        .contains(Value);
  }

  /// Joins the access with the one before it, if they are to adjacent words.
  bool pair(MachineInstr MI) {
    // LDRD and STRD fault at an address that is not a multiple of four.
    auto MayJoin = [](MachineInstr Half) {
      return !Half.IsOrdered && Half.Log2Align >= 2;
    };
    MachineInstr *Previous = getPrevious();
    if (!MayJoin(MI) || !MayJoin(*Previous))
      return false;
    ArrayRef<MachineOperand> Low = MF.operands(*Previous), High = Ops;
    bool IsLoad = MI.Opcode == LDRi;
    if (Low[1] != High[1] ||
        (IsLoad && (Low[0].Value == reg(0) || Low[0].Value == reg(1))))
      return false;
    if (Low[2].getImm() > High[2].getImm())
      std::swap(Low, High);
    uint16_t Both = IsLoad ? LDRD : STRD;
    if (int64_t{High[2].getImm()} - Low[2].getImm() != 4 ||
        !accepts(Both, 3, Low[2].getImm()))
      return false;
    *Previous =
        MF.mergeInstrs(*Previous, MI, Both,
                       {Low[0], High[0], Low[1], Low[2], immediate(COND_AL)});
    return true;
  }

  /// A register that needs no saving and whose value nothing will read.
  PhysReg findFreeRegister(RegUnitMask Taken) const {
    RegUnitMask Free = 0;
    for (const MachineInstr &MI : lookAhead(Next)) {
      RegAccess Access = getRegAccess(MF, MI);
      Taken |= Access.Reads & ~Free;
      Free |= Access.Writes & ~Taken;
    }
    if (Input.size() - Next <= MaxLookAhead)
      Free |= ~(Taken | LiveOut);
    for (PhysReg Reg : {R0, R1, R2, R3, R12})
      if ((Free & unitsOf(Reg)) != 0)
        return Reg;
    return NoRegister;
  }

  /// `Slot` is that of the base.
  void emitFarAccess(MachineInstr MI, unsigned Slot) {
    PhysReg Base = reg(Slot);
    int64_t Offset = Ops[Slot + 1].getImm();
    RegUnitMask Taken = getRegAccess(MF, MI).Reads;
    PhysReg Scratch =
        Ops[0].IsDef && reg(0) < S0 ? reg(0) : findFreeRegister(Taken);
    bool IsBorrowed = Scratch == NoRegister;
    if (IsBorrowed) {
      for (Scratch = R0; (Taken & unitsOf(Scratch)) != 0;)
        ++Scratch;
      emit(MF, STRpre, {defOf(SP), useOf(Scratch), useOf(SP), immediate(-8)});
      Offset += Base == SP ? 8 : 0;
    }
    int64_t Near = Offset & (accepts(MI.Opcode, Slot + 1, 4095) ? 4095 : 1020);
    emitAddition(MF, Scratch, Base, Offset - Near);
    Ops[Slot] = useOf(Scratch);
    Ops[Slot + 1] = immediate(Near);
    MF.Instrs.push_back(MF.remakeInstr(MI, MI.Opcode, Ops));
    if (IsBorrowed)
      emit(MF, LDRpost, {defOf(Scratch), defOf(SP), useOf(SP), immediate(8)});
  }

  /// The base of an address whose offset is out of reach, or -1.
  int findFarBase(MachineInstr MI) const {
    const InstrDesc &Desc = MF.getDesc(MI);
    for (uint32_t Left = Desc.RangedOperands & ~1U; Left; Left &= Left - 1)
      if (int No = std::countr_zero(Left);
          (Desc.OperandList[No].Flags & OperandDesc::InAddress) != 0 &&
          !accepts(MI.Opcode, No, MF.operands(MI)[No].getImm()))
        return No - 1;
    return -1;
  }

  bool mayShorten(MachineInstr MI) {
    if (MI.Opcode == CMPri)
      return MF.IsOptimized && MF.operands(MI)[1].Value == 0;
    return (MI.Opcode == LDRi || MI.Opcode == STRi) && MF.IsOptimized &&
           getPrevious() && getPrevious()->Opcode == MI.Opcode;
  }

  bool shorten(MachineInstr MI) {
    return MI.Opcode == CMPri
               ? isOnlySignOrZeroRead() && takeFlagsFromResult(reg(0))
               : pair(MI);
  }

  // Pseudos.

  void emitConstant(uint32_t Value, CondCode Predicate) {
    if (isModifiedImmediate(Value))
      return emit(MF, MOVi, {Ops[0], immediate(Value)}, Predicate);
    if (isModifiedImmediate(~Value))
      return emit(MF, MVNi, {Ops[0], immediate(~Value)}, Predicate);
    emit(MF, MOVW, {Ops[0], immediate(Value & 0xFFFF)}, Predicate);
    if (Value > 0xFFFF)
      emit(MF, MOVT, {Ops[0], useOf(reg(0)), immediate(Value >> 16)},
           Predicate);
  }

  /// A constant that the select may overwrite joins its IT block, where its
  /// move can be narrow although the flags are live.
  void predicateDefault() {
    MachineInstr *Previous = getPrevious();
    if (Previous == nullptr || Previous->Opcode != MOVi || Ops[2] == Ops[1])
      return;
    llvm::MutableArrayRef<MachineOperand> Move = MF.operands(*Previous);
    if (Move[0] == Ops[0] && Move[2].Value == COND_AL && !Move[3].isPhysical())
      Move[2].Value = getOpposite(condition());
  }

  bool expand(uint16_t Opcode) {
    switch (Opcode) {
    case CONST:
      // A 16-bit load and its literal are shorter than two wide moves.
      if (HasLiterals && !isMovableImmediate(Ops[1].Value) &&
          isLowRegister(reg(0)))
        return false;
      emitConstant(Ops[1].Value, COND_AL);
      return true;
    case ADDRESS:
      if (HasLiterals)
        return false;
      emitAddition(MF, reg(0), reg(0),
                   emitAddressInHalves(MF, reg(0), Ops[1], Ops[2].getImm()));
      return true;
    case LEA:
      emitAddition(MF, reg(0), reg(1), Ops[2].getImm());
      return true;
    case SELECTGPR:
    case SELECTSPR:
    case SELECTDPR:
      predicateDefault();
      emitMove(MF, reg(0), reg(2), condition());
      return true;
    case SELECTi:
      predicateDefault();
      emitConstant(Ops[2].Value, condition());
      return true;
    case SELECTii:
      emitConstant(Ops[2].Value, condition());
      emitConstant(Ops[1].Value, getOpposite(condition()));
      return true;
    case ADDIF:
    case SUBIF:
      emit(MF, Opcode == ADDIF ? ADDri : SUBri, {Ops[0], Ops[1], Ops[2]},
           condition());
      return true;
    case NEGIF:
      emit(MF, RSBri, {Ops[0], Ops[1], immediate(0)}, condition());
      return true;
    case NOTIF:
      emit(MF, MVNr, {Ops[0], Ops[1]}, condition());
      return true;
    case BRZ:
      emitBranchOnZero();
      return true;
    case READFP:
      emitMove(MF, reg(0), Machine.Frames->FramePointer);
      return true;
    default:
      return false;
    }
  }

  MachineFunction &MF;
  uint32_t First;
  RegUnitMask LiveOut;
  bool HasLiterals;
  llvm::SmallVector<MachineInstr, 256> Input;
  size_t Next = 0;
  /// A copy of the operands at hand, since making instructions moves them.
  llvm::SmallVector<MachineOperand, 32> Ops;
};

} // namespace

void Thumb2InstrInfo::finishBlock(MachineFunction &MF, uint32_t First,
                                  RegUnitMask LiveOut) const {
  if (MF.IsOptimized)
    improveComparisons({MF, First});
  BlockFinisher(MF, First, LiveOut, (Features & FeatureExecuteOnly) == 0).run();
}

} // namespace dagsel
