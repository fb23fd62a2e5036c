// Finishes a block of baseline code once its registers are known. Constants,
// sums with an offset, and accesses with one become 16-bit instructions. Any of
// them may stand between a comparison and its user, so the forms that write the
// flags are taken only where those are dead. A literal never writes them.

#include "Thumb1InstrInfo.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel {

using namespace Thumb2;

namespace {

/// An access with an offset, and its 16-bit form.
struct ShortAccess {
  uint16_t Wide, Short;
  int64_t Size;

  int64_t getReach() const { return 31 * Size; }
};
constexpr ShortAccess ShortAccesses[] = {
    {LDRi, tLDRi, 4},   {STRi, tSTRi, 4},   {LDRHi, tLDRHi, 2},
    {STRHi, tSTRHi, 2}, {LDRBi, tLDRBi, 1}, {STRBi, tSTRBi, 1}};

bool isMultipleUpTo(int64_t Offset, int64_t Step, int64_t Most) {
  return Offset >= 0 && Offset <= Most && Offset % Step == 0;
}
bool isNearStackPointer(int64_t Offset) {
  return isMultipleUpTo(Offset, WordSize, 1020);
}

class ShortBlockFinisher {
public:
  ShortBlockFinisher(MachineFunction &MF, uint32_t First, FeatureMask Features)
      : MF(MF), Input(MF.Instrs.begin() + First, MF.Instrs.end()),
        HasMOVW((Features & FeatureV8M) != 0),
        HasLiterals((Features & FeatureExecuteOnly) == 0) {
    MF.Instrs.resize(First);
  }

  void run(RegUnitMask LiveOut) {
    raiseConstants();
    llvm::SmallVector<RegUnitMask, 256> BusyAt(Input.size());
    for (size_t I = Input.size(); I-- != 0;) {
      RegAccess Access = getRegAccess(MF, Input[I]);
      BusyAt[I] = LiveOut | Access.all();
      LiveOut = (LiveOut & ~Access.Writes) | Access.Reads;
    }
    for (auto [I, MI] : llvm::enumerate(Input)) {
      Busy = BusyAt[I];
      size_t Before = MF.Instrs.size();
      finish(MI);
      MF.passOnSource(MI, Before);
    }
  }

private:
  /// Before a comparison, a constant can do without a literal.
  void raiseConstants() {
    for (size_t I = 1; I < Input.size(); ++I)
      if (Input[I].Opcode == CONST && MF.getDesc(Input[I - 1]).isCompare() &&
          (getRegAccess(MF, Input[I]).Writes &
           getRegAccess(MF, Input[I - 1]).Reads) == 0)
        std::swap(Input[I - 1], Input[I]);
  }

  /// Calls `Use` with a low register, and the bytes that were pushed to free
  /// it. `Taken` has those that must keep their values meanwhile.
  void withScratch(RegUnitMask Taken,
                   llvm::function_ref<void(PhysReg, int64_t)> Use) {
    for (PhysReg Reg : {R0, R1, R2, R3})
      if (((Busy | Taken) & unitsOf(Reg)) == 0)
        return Use(Reg, 0);
    PhysReg Borrowed = R0;
    while ((Taken & unitsOf(Borrowed)) != 0)
      ++Borrowed;
    emit(MF, tPUSH, immediate(getListBit(Borrowed)));
    Use(Borrowed, WordSize);
    emit(MF, tPOP, immediate(getListBit(Borrowed)));
  }

  // The registers that these write are low.

  void emitConstant(PhysReg To, uint32_t Value) {
    auto Move = [&](uint32_t Byte) {
      emitSettingFlags(MF, tMOVi, {defOf(To), immediate(Byte)});
    };
    bool MaySetFlags = !hasFlags(Busy);
    int Zeros = std::countr_zero(Value);
    if (MaySetFlags && Value <= 0xFF) {
      Move(Value);
    } else if (MaySetFlags && ~Value <= 0xFF) {
      Move(~Value);
      emitSettingFlags(MF, tMVN, {defOf(To), useOf(To)});
    } else if (HasMOVW && (Value <= 0xFFFF || !HasLiterals)) {
      emit(MF, MOVW, {defOf(To), immediate(Value & 0xFFFF)});
      if (Value > 0xFFFF)
        emit(MF, MOVT, {defOf(To), useOf(To), immediate(Value >> 16)});
    } else if (MaySetFlags && Value >> Zeros <= 0xFF) {
      Move(Value >> Zeros);
      emitSettingFlags(MF, tLSLi, {defOf(To), useOf(To), immediate(Zeros)});
    } else {
      MF.append(CONST, {defOf(To), immediate(Value)});
    }
  }

  void emitSum(PhysReg To, PhysReg From, int64_t Amount) {
    auto Add = [&](PhysReg Other) {
      emit(MF, tADDany, {defOf(To), useOf(To), useOf(Other)});
    };
    int64_t Size = std::abs(Amount);
    if (Amount == 0) {
      emitMove(MF, To, From);
    } else if (From == SP && isNearStackPointer(Amount)) {
      emit(MF, tADDrsp, {defOf(To), useOf(SP), immediate(Amount)});
    } else if (isLowRegister(From) && Size <= 7 && !hasFlags(Busy)) {
      emitSettingFlags(MF, Amount < 0 ? tSUBi3 : tADDi3,
                       {defOf(To), useOf(From), immediate(Size)});
    } else if (Size <= 0xFF && !hasFlags(Busy)) {
      emitMove(MF, To, From);
      emitSettingFlags(MF, Amount < 0 ? tSUBi8 : tADDi8,
                       {defOf(To), useOf(To), immediate(Size)});
    } else if (To != From) {
      emitConstant(To, Amount);
      Add(From);
    } else {
      withScratch(unitsOf(To), [&](PhysReg Scratch, int64_t) {
        emitConstant(Scratch, Amount);
        Add(Scratch);
      });
    }
  }

  void emitAddress(PhysReg To, MachineOperand Symbol, int64_t Offset) {
    if (HasLiterals)
      return MF.append(ADDRESS, {defOf(To), Symbol, immediate(Offset)});
    emitSum(To, To, emitAddressInHalves(MF, To, Symbol, Offset));
  }

  /// `Spare` is a low register that may be overwritten first, if there is one.
  void emitAccess(MachineInstr MI, const ShortAccess &Form,
                  MachineOperand Value, PhysReg Base, int64_t Offset,
                  PhysReg Spare) {
    auto Access = [&](uint16_t Opcode, PhysReg From, int64_t Near) {
      MF.Instrs.push_back(MF.remakeInstr(
          MI, Opcode,
          {Value, useOf(From), immediate(Near), immediate(COND_AL)}));
    };
    if (Base == SP && Form.Size == WordSize && isNearStackPointer(Offset))
      return Access(Value.IsDef ? tLDRsp : tSTRsp, SP, Offset);
    if (isLowRegister(Base) &&
        isMultipleUpTo(Offset, Form.Size, Form.getReach()))
      return Access(Form.Short, Base, Offset);
    // The access keeps the low bits, which leaves a rounder number to add.
    auto AccessThrough = [&](PhysReg Scratch, int64_t Pushed) {
      int64_t Whole = Offset + (Base == SP ? Pushed : 0);
      int64_t Near = Whole & Form.getReach();
      emitSum(Scratch, Base, Whole - Near);
      Access(Form.Short, Scratch, Near);
    };
    if (Spare != NoRegister && Spare != Base)
      return AccessThrough(Spare, 0);
    withScratch(unitsOf(Value.getPhysReg()) | unitsOf(Base), AccessThrough);
  }

  /// Emits `MI` with the low register `Low` as its first operand.
  void emitWithLow(MachineInstr MI, PhysReg Low, int64_t Pushed) {
    if (MI.Opcode == CONST)
      return emitConstant(Low, Ops[1].Value);
    if (MI.Opcode == ADDRESS)
      return emitAddress(Low, Ops[1], Ops[2].getImm());
    PhysReg Base = Ops[1].getPhysReg();
    int64_t Offset = Ops[2].getImm() + (Base == SP ? Pushed : 0);
    if (MI.Opcode == LEA)
      return emitSum(Low, Base, Offset);
    bool IsLoad = Ops[0].IsDef;
    emitAccess(MI, *findAccess(MI.Opcode), IsLoad ? defOf(Low) : useOf(Low),
               Base, Offset, IsLoad ? Low : PhysReg{NoRegister});
  }

  static const ShortAccess *findAccess(uint16_t Opcode) {
    const auto *Found =
        std::ranges::find(ShortAccesses, Opcode, &ShortAccess::Wide);
    return Found == std::end(ShortAccesses) ? nullptr : Found;
  }

  void finish(MachineInstr MI) {
    if (MI.Opcode == READFP)
      return emitMove(MF, MF.operands(MI)[0].getPhysReg(),
                      Machine.Frames->FramePointer);
    if (MI.Opcode != CONST && MI.Opcode != ADDRESS && MI.Opcode != LEA &&
        !findAccess(MI.Opcode))
      return MF.Instrs.push_back(MI);
    Ops.assign(MF.operands(MI).begin(), MF.operands(MI).end());
    PhysReg Reg = Ops[0].getPhysReg();
    if (isLowRegister(Reg))
      return emitWithLow(MI, Reg, 0);
    // Inline assembly may ask for a value in a high register.
    withScratch(getRegAccess(MF, MI).all(), [&](PhysReg Low, int64_t Pushed) {
      if (!Ops[0].IsDef)
        emitMove(MF, Low, Reg);
      emitWithLow(MI, Low, Pushed);
      if (Ops[0].IsDef)
        emitMove(MF, Reg, Low);
    });
  }

  MachineFunction &MF;
  llvm::SmallVector<MachineInstr, 256> Input;
  bool HasMOVW, HasLiterals;
  /// What the instruction at hand names, and what is live after it.
  RegUnitMask Busy = 0;
  /// A copy of its operands, since making instructions moves them.
  llvm::SmallVector<MachineOperand, 4> Ops;
};

} // namespace

void Thumb1InstrInfo::emitAddImmediate(MachineFunction &MF, PhysReg To,
                                       PhysReg From, int64_t Amount) const {
  if (To != SP)
    return MF.append(LEA, {defOf(To), useOf(From), immediate(Amount)});
  emitMove(MF, SP, From);
  while (Amount != 0)
    Amount -= emitStackStep(MF, Amount);
}

void Thumb1InstrInfo::finishBlock(MachineFunction &MF, uint32_t First,
                                  RegUnitMask LiveOut) const {
  ShortBlockFinisher(MF, First, Features).run(LiveOut & ~unitsOf(CPSR));
}

} // namespace dagsel
