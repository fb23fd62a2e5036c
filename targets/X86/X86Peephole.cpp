// Improves allocated code, one block at a time. A walk from the end knows which
// registers and which flags are still to be read, and so where a shorter form
// with another effect on the flags may stand. Each rewrite looks back over a
// few instructions at most. No flag is live between blocks.

#include "X86InstrInfo.h"
#include "dagsel/Machine/BlockEditor.h"

#include "llvm/ADT/STLExtras.h"

#include <boost/container/static_vector.hpp>

#include <bit>
#include <optional>

namespace dagsel {

using namespace X86;

namespace {

using FlagSet = uint8_t;
constexpr FlagSet Carry = 1, Parity = 2, Zero = 4, Sign = 8, Overflow = 16;
constexpr FlagSet AllFlags = Carry | Parity | Zero | Sign | Overflow;
/// By half a condition code.
constexpr std::array<FlagSet, 8> FlagsOfCondition{Overflow,
                                                  Carry,
                                                  Zero,
                                                  Carry | Zero,
                                                  Sign,
                                                  Parity,
                                                  Sign | Overflow,
                                                  Zero | Sign | Overflow};

constexpr unsigned MaxDistance = 8;

/// How an instruction's flags compare with those of a TEST of its result.
struct ResultFlags {
  uint8_t Bytes = 0;
  FlagSet Agreeing = 0;
};

class Peephole : BlockEditor {
public:
  Peephole(MachineFunction &MF, uint32_t First, RegUnitMask LiveOut)
      : BlockEditor(MF, First), Live(LiveOut), FlagsUnit(MF.getUnits(EFLAGS)) {}
  void run();

private:
  MachineInstr *findWriter(MachineInstr &MI, RegUnitMask Units,
                           RegAccess &Between) const {
    return BlockEditor::findWriter(MI, Units, MaxDistance, Between);
  }

  std::optional<MachineOperand> absorbCopy(MachineInstr &MI);
  void improveAdd(MachineInstr &MI, bool IsWide);
  void improveShift(MachineInstr &MI, bool IsWide);
  void improveLEA(MachineInstr &MI, bool IsWide);
  void removeTest(MachineInstr &MI, unsigned Bytes);
  void branchOnFlags(MachineInstr &MI);
  void narrowTest(MachineInstr &MI);
  MachineInstr *getPrevious(MachineInstr &MI) const;
  bool updateInPlace(MachineInstr &Store, unsigned Bytes);
  void clearBeforeCompare(MachineInstr &MI);
  void improveZero(MachineInstr &MI);
  void removeCopyBack(MachineInstr &MI);
  void improve(MachineInstr &MI);
  void stepOver(const MachineInstr &MI);

  /// What is read after the instruction at hand.
  RegUnitMask Live;
  FlagSet LiveFlags = 0;
  /// Where the conditions that read those flags are in MF.Operands.
  boost::container::static_vector<uint32_t, 8> Conditions;
  RegUnitMask FlagsUnit;
};

} // namespace

static ResultFlags getResultFlags(uint16_t Opcode) {
  constexpr FlagSet OfResult = Zero | Sign | Parity;
  switch (Opcode) {
    // clang-format off
  case AND32rr: case AND32ri: case AND32rm: case OR32rr: case OR32ri:
  case OR32rm: case XOR32rr: case XOR32ri: case XOR32rm:
    return {4, AllFlags};
  case AND64rr: case AND64ri: case AND64rm: case OR64rr: case OR64ri:
  case OR64rm: case XOR64rr: case XOR64ri: case XOR64rm:
    return {8, AllFlags};
  case ADD32rr: case ADD32ri: case ADD32rm: case SUB32rr: case SUB32ri:
  case SUB32rm: case NEG32r: case SHL32ri: case SHR32ri: case SAR32ri:
    return {4, OfResult};
  case ADD64rr: case ADD64ri: case ADD64rm: case SUB64rr: case SUB64ri:
  case SUB64rm: case NEG64r: case SHL64ri: case SHR64ri: case SAR64ri:
    return {8, OfResult};
    // clang-format on
  default:
    return {};
  }
}

/// Erases the copy that feeds the tied operand of `MI`, and returns its source.
std::optional<MachineOperand> Peephole::absorbCopy(MachineInstr &MI) {
  RegUnitMask Units = getUnits(operand(MI, 0));
  RegAccess Between;
  MachineInstr *Copy = findWriter(MI, Units, Between);
  // A 32-bit copy clears the upper half, which a 64-bit operation would see.
  bool IsWide = MF.getDesc(MI).OperandList[0].RegClass == GR64RegClass;
  if (!Copy || (Copy->Opcode != MOV64rr && (IsWide || Copy->Opcode != MOV32rr)))
    return std::nullopt;
  MachineOperand Source = operand(*Copy, 1);
  if ((Between.Reads & Units) || (Between.Writes & getUnits(Source)) ||
      Source.Value == RSP || operand(MI, 0).Value == RSP)
    return std::nullopt;
  erase(*Copy);
  return Source;
}

void Peephole::improveAdd(MachineInstr &MI, bool IsWide) {
  MachineOperand To = operand(MI, 0), Left = operand(MI, 1);
  MachineOperand Right = operand(MI, 2);
  if (!LiveFlags && Right != useOf(RSP)) {
    if (std::optional<MachineOperand> Source = absorbCopy(MI)) {
      uint16_t LEA = IsWide ? LEA64r : LEA32r;
      if (!Right.isPhysical())
        return replace(MI, LEA, {To, *Source, {}, Right});
      return replace(MI, LEA,
                     {To, *Source, Right == Left ? *Source : Right,
                      MachineOperand::imm(0)});
    }
  }
  if (Right.Role != MachineOperand::Immediate || (LiveFlags & Carry))
    return;
  if (Right.getImm() == 1)
    replace(MI, IsWide ? INC64r : INC32r, {To, Left});
  else if (Right.getImm() == -1)
    replace(MI, IsWide ? DEC64r : DEC32r, {To, Left});
  else if (Right.getImm() == -INT8_MIN)
    replace(MI, IsWide ? SUB64ri : SUB32ri,
            {To, Left, MachineOperand::imm(INT8_MIN)});
}

void Peephole::improveShift(MachineInstr &MI, bool IsWide) {
  constexpr uint32_t MaxLog2Scale = 3;
  uint32_t Count = operand(MI, 2).Value;
  if (LiveFlags || Count > MaxLog2Scale || MF.Info.OptimizeForSize)
    return;
  if (std::optional<MachineOperand> Index = absorbCopy(MI)) {
    Index->TargetFlags = Count;
    replace(MI, IsWide ? LEA64r : LEA32r,
            {operand(MI, 0), {}, *Index, MachineOperand::imm(0)});
  }
}

void Peephole::improveLEA(MachineInstr &MI, bool IsWide) {
  MachineOperand To = operand(MI, 0), Base = operand(MI, 1);
  MachineOperand Index = operand(MI, 2), Offset = operand(MI, 3);
  MachineOperand Same = useOf(To.getPhysReg());
  bool HasOffset = Offset != MachineOperand::imm(0);
  if (!Base.isPhysical() || Offset.Role != MachineOperand::Immediate)
    return;
  if (Index.Role == MachineOperand::None) {
    if (!HasOffset)
      return replace(MI, IsWide ? MOV64rr : MOVZX64rr32, {To, Base});
    if (Base == Same && !LiveFlags) {
      replace(MI, IsWide ? ADD64ri : ADD32ri, {To, Same, Offset});
      improveAdd(MI, IsWide);
    }
  } else if (!HasOffset && !LiveFlags && Index.TargetFlags == 0 &&
             (Base == Same || Index == Same)) {
    replace(MI, IsWide ? ADD64rr : ADD32rr,
            {To, Same, Base == Same ? Index : Base});
  }
}

/// `and eax, ecx; test eax, eax` needs no test.
void Peephole::removeTest(MachineInstr &MI, unsigned Bytes) {
  MachineOperand Tested = operand(MI, 0);
  if (Tested != operand(MI, 1))
    return;
  RegAccess Between;
  MachineInstr *Writer = findWriter(MI, getUnits(Tested) | FlagsUnit, Between);
  if (!Writer)
    return;
  ResultFlags Flags = getResultFlags(Writer->Opcode);
  if (Flags.Bytes == 0 || Flags.Bytes > Bytes ||
      operand(*Writer, 0).Value != Tested.Value)
    return;
  // A shift by zero leaves the flags alone.
  if (MF.operands(*Writer).back() == MachineOperand::imm(0) &&
      Writer->NumOperands == 3)
    return;
  if (Flags.Bytes < Bytes)
    Flags.Agreeing &= ~Sign;
  if (!(LiveFlags & ~Flags.Agreeing))
    return erase(MI);

  // A test clears the overflow flag, so after it "less" is just the sign.
  auto IsLess = [&](uint32_t At) {
    return (MF.Operands[At].Value & ~1U) == COND_L;
  };
  if (LiveFlags == (Sign | Overflow) && (Flags.Agreeing & Sign) &&
      llvm::all_of(Conditions, IsLess)) {
    for (uint32_t At : Conditions)
      MF.Operands[At].Value += COND_S - COND_L;
    LiveFlags = Sign;
    erase(MI);
  }
}

/// `setb al; test al, al; jne` becomes `setb al; jb`.
void Peephole::branchOnFlags(MachineInstr &MI) {
  MachineOperand Tested = operand(MI, 0);
  RegAccess Between;
  MachineInstr *Set = findWriter(MI, getUnits(Tested) | FlagsUnit, Between);
  if (LiveFlags != Zero || Tested != operand(MI, 1) || !Set ||
      Set->Opcode != SETCCr)
    return;
  uint32_t Condition = operand(*Set, 1).Value;
  for (uint32_t At : Conditions)
    MF.Operands[At].Value = Condition ^ (MF.Operands[At].Value == COND_E);
  LiveFlags = FlagsOfCondition[Condition / 2];
  erase(MI);
}

/// Tests only the byte of memory that the mask has bits in.
void Peephole::narrowTest(MachineInstr &MI) {
  MachineOperand &Mask = operand(MI, NumAddrOperands);
  MachineOperand &Offset = operand(MI, AddrDisplacement);
  unsigned Byte = std::countr_zero(Mask.Value) / 8;
  if (LiveFlags != Zero || Mask.getImm() <= 0 ||
      Mask.Value >> 8 * Byte > UINT8_MAX || Offset.getImm() > INT32_MAX - 3)
    return;
  MI.Opcode = TEST8mi;
  Offset.Value += Byte;
  Mask = MachineOperand::imm(static_cast<int8_t>(Mask.Value >> 8 * Byte));
}

MachineInstr *Peephole::getPrevious(MachineInstr &MI) const {
  return &MI == Begin ? nullptr : &MI - 1;
}

/// `mov eax, [p]; dec eax; mov [p], eax` becomes `dec [p]`. Selection cannot do
/// that if a test of the result, which is gone now, also used it.
bool Peephole::updateInPlace(MachineInstr &Store, unsigned Bytes) {
  MachineInstr *Update = getPrevious(Store);
  MachineInstr *Load = Update ? getPrevious(*Update) : nullptr;
  MachineOperand Value = operand(Store, NumAddrOperands);
  if (!Load || Load->Opcode != (Bytes == 8 ? MOV64rm : MOV32rm) ||
      (getUnits(Value) & (Live | getAccess(*Load).Reads)))
    return false;
  const InstrDesc &Desc = MF.getDesc(*Update);
  llvm::ArrayRef<MachineOperand> Address =
      MF.operands(Store).take_front(NumAddrOperands);
  if (!Desc.MemoryForm || Desc.MemorySize != Bytes || Desc.NumOperands != 3 ||
      !Desc.OperandList[Desc.MemoryOperand].isTied() ||
      operand(*Update, 2).Role != MachineOperand::Immediate ||
      operand(*Update, 1) != Value || operand(*Load, 0).Value != Value.Value ||
      MF.operands(*Load).drop_front() != Address)
    return false;
  merge(Store, *Update, Desc.MemoryForm,
        {Address[0], Address[1], Address[2], operand(*Update, 2)});
  erase(*Load);
  return true;
}

/// `cmp; set al; movzx ecx, al` becomes `xor ecx, ecx; cmp; set cl`, which is
/// shorter and does not wait for the old contents of the register.
void Peephole::clearBeforeCompare(MachineInstr &MI) {
  if (&MI - Begin < 2)
    return;
  MachineInstr &Set = (&MI)[-1], &Compare = (&MI)[-2];
  MachineOperand To = operand(MI, 0), From = operand(MI, 1);
  if (Set.Opcode != SETCCr || operand(Set, 0).Value != From.Value ||
      !MF.getDesc(Compare).isCompare() ||
      (getUnits(From) & Live & ~getUnits(To)))
    return;
  if (getAccess(Compare).all() & getUnits(To))
    return;
  replace(MI, SETCCr, {To, operand(Set, 1)});
  Set = Compare;
  MachineOperand Same = useOf(To.getPhysReg());
  replace(Compare, XOR32rr, {To, Same, Same});
}

/// After `mov rbx, rdi`, a copy either way does nothing.
void Peephole::removeCopyBack(MachineInstr &MI) {
  RegUnitMask Both = getUnits(operand(MI, 0)) | getUnits(operand(MI, 1));
  RegAccess Between;
  MachineInstr *Copy = findWriter(MI, Both, Between);
  if (Copy && Copy->Opcode == MI.Opcode &&
      (getUnits(operand(*Copy, 0)) | getUnits(operand(*Copy, 1))) == Both)
    erase(MI);
}

/// XOR is the short way to make zero. If the flags are live, it can still go
/// before the instruction that sets them.
void Peephole::improveZero(MachineInstr &MI) {
  MachineOperand To = operand(MI, 0), Same = useOf(To.getPhysReg());
  if (operand(MI, 1) != MachineOperand::imm(0))
    return;
  if (!LiveFlags)
    return replace(MI, XOR32rr, {To, Same, Same});
  RegAccess Between;
  MachineInstr *Compare = findWriter(MI, FlagsUnit | getUnits(To), Between);
  if (!Compare || !MF.getDesc(*Compare).isCompare() ||
      ((Between.Reads | getAccess(*Compare).Reads) & getUnits(To)))
    return;
  replace(MI, XOR32rr, {To, Same, Same});
  std::rotate(Compare, &MI, &MI + 1);
  improve(MI);
}

void Peephole::improve(MachineInstr &MI) {
  switch (MI.Opcode) {
  case MOV32ri:
    return improveZero(MI);
  case ADD32rr:
  case ADD32ri:
    return improveAdd(MI, false);
  case ADD64rr:
  case ADD64ri:
    return improveAdd(MI, true);
  case ADD32mi:
  case ADD64mi:
    if (int32_t Step = operand(MI, 3).getImm();
        !(LiveFlags & Carry) && (Step == 1 || Step == -1)) {
      bool IsWide = MI.Opcode == ADD64mi;
      MI.Opcode =
          Step == 1 ? (IsWide ? INC64m : INC32m) : (IsWide ? DEC64m : DEC32m);
      --MI.NumOperands;
    }
    return;
  case SHL32ri:
  case SHL64ri:
    return improveShift(MI, MI.Opcode == SHL64ri);
  case LEA32r:
  case LEA64r:
    return improveLEA(MI, MI.Opcode == LEA64r);
  case MOVZX32rr8:
    return clearBeforeCompare(MI);
  case MOV32rr:
  case MOV64rr:
  case MOVAPSrr:
    return removeCopyBack(MI);
  case MOV32mr:
  case MOV64mr:
    if (updateInPlace(MI, MI.Opcode == MOV64mr ? 8 : 4))
      improve(MI);
    return;
  case SETCCr:
    if (!(getUnits(operand(MI, 0)) & Live))
      erase(MI);
    return;
  case TEST16mi:
  case TEST32mi:
  case TEST64mi:
    return narrowTest(MI);
  case TEST8rr:
    branchOnFlags(MI);
    break;
  case TEST32rr:
  case TEST64rr:
    removeTest(MI, MI.Opcode == TEST64rr ? 8 : 4);
    break;
  default:
    break;
  }
  if (MF.getDesc(MI).isCompare())
    eraseRepeatedCompare(MI, MaxDistance);
}

void Peephole::stepOver(const MachineInstr &MI) {
  RegAccess Here = getAccess(MI);
  Live = (Live & ~Here.Writes) | Here.Reads;
  if (Here.Writes & FlagsUnit) {
    LiveFlags = 0;
    Conditions.clear();
  }
  if (!(Here.Reads & FlagsUnit))
    return;
  const InstrDesc &Desc = MF.getDesc(MI);
  bool HasCondition =
      Desc.isSelect() || Desc.isConditionalBranch() || MI.Opcode == SETCCr;
  if (!HasCondition || Conditions.size() == Conditions.capacity()) {
    LiveFlags = AllFlags;
    return;
  }
  Conditions.push_back(MI.FirstOperand + MI.NumOperands - 1);
  LiveFlags |= FlagsOfCondition[MF.Operands[Conditions.back()].Value / 2];
}

void Peephole::run() {
  for (MachineInstr *MI = End; MI != Begin;) {
    improve(*--MI);
    stepOver(*MI);
  }
}

void X86InstrInfo::finishBlock(MachineFunction &MF, uint32_t First,
                               RegUnitMask LiveOut) const {
  if (MF.IsOptimized)
    Peephole(MF, First, LiveOut).run();
}

} // namespace dagsel
