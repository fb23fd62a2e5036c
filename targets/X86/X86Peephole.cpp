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
/// The only SchedClass, which X86Float.td defines.
constexpr uint16_t FromInteger = 1;

/// How an instruction's flags compare with those of a TEST of its result.
struct ResultFlags {
  uint8_t Bytes = 0;
  FlagSet Agreeing = 0;
};

/// The forms of an operation of the ADD group at one width.
struct BinaryForms {
  uint8_t Bytes;
  bool IsLogic;
  uint16_t RR, RI, RM, MR, MI;
  /// What does the same to the low bits at 32 bits.
  uint16_t WideRR, WideRI;
};
#define DAGSEL_FORMS_AT(OP, BITS, IS_LOGIC)                                    \
  BinaryForms{(BITS) / 8,   IS_LOGIC,     OP##BITS##rr,                        \
              OP##BITS##ri, OP##BITS##rm, OP##BITS##mr,                        \
              OP##BITS##mi, OP##32rr,     OP##32ri}
#define DAGSEL_FORMS(OP, IS_LOGIC)                                             \
  DAGSEL_FORMS_AT(OP, 8, IS_LOGIC), DAGSEL_FORMS_AT(OP, 16, IS_LOGIC),         \
      DAGSEL_FORMS_AT(OP, 32, IS_LOGIC), DAGSEL_FORMS_AT(OP, 64, IS_LOGIC)
constexpr std::array AllForms{DAGSEL_FORMS(ADD, false),
                              DAGSEL_FORMS(SUB, false), DAGSEL_FORMS(AND, true),
                              DAGSEL_FORMS(OR, true), DAGSEL_FORMS(XOR, true)};
#undef DAGSEL_FORMS
#undef DAGSEL_FORMS_AT

/// Null unless the opcode is one of the three forms that write a register.
const BinaryForms *findForms(uint16_t Opcode) {
  static constexpr auto Rows = [] {
    std::array<uint8_t, NumOpcodes> ByOpcode{};
    for (size_t I = 0; I != AllForms.size(); ++I)
      for (uint16_t Form : {AllForms[I].RR, AllForms[I].RI, AllForms[I].RM})
        ByOpcode[Form] = I + 1;
    return ByOpcode;
  }();
  return Rows[Opcode] == 0 ? nullptr : &AllForms[Rows[Opcode] - 1];
}

enum class Rewrite : uint8_t {
  None,
  ClearByXor,
  Add,
  StepMemory,
  Widen,
  Shift,
  LEA,
  Extend,
  Copy,
  Store,
  Set,
  TestMemory,
  Test,
  Compare,
};

/// By opcode. A switch on the opcode itself would take several branches.
constexpr auto Rewrites = [] {
  std::array<Rewrite, NumOpcodes> ByOpcode{};
  auto List = [&](Rewrite Kind, std::initializer_list<uint16_t> Opcodes) {
    for (uint16_t Opcode : Opcodes)
      ByOpcode[Opcode] = Kind;
  };
  List(Rewrite::ClearByXor, {MOV32ri});
  List(Rewrite::Add, {ADD32rr, ADD32ri, ADD64rr, ADD64ri});
  List(Rewrite::StepMemory, {ADD8mi, ADD16mi, ADD32mi, ADD64mi});
  for (const BinaryForms &Forms : AllForms)
    if (Forms.Bytes < 4)
      List(Rewrite::Widen, {Forms.RR, Forms.RI});
  List(Rewrite::Shift, {SHL32ri, SHL64ri});
  List(Rewrite::LEA, {LEA32r, LEA64r});
  List(Rewrite::Extend, {MOVZX32rr8});
  List(Rewrite::Copy, {MOV32rr, MOV64rr, MOVAPSrr, VMOVAPSrr, VMOVAPSYrr});
  List(Rewrite::Store, {MOV8mr, MOV16mr, MOV32mr, MOV64mr});
  List(Rewrite::Set, {SETCCr});
  List(Rewrite::TestMemory, {TEST16mi, TEST32mi, TEST64mi});
  List(Rewrite::Test, {TEST8rr, TEST16rr, TEST32rr, TEST64rr});
  List(Rewrite::Compare, {CMP32ri, CMP64ri});
  return ByOpcode;
}();

/// The bytes of the opcode's width, given the opcodes for 8, 16 and 32 bits.
unsigned getBytes(uint16_t Opcode, uint16_t Byte, uint16_t Word,
                  uint16_t Long) {
  return 8 - 7 * (Opcode == Byte) - 6 * (Opcode == Word) - 4 * (Opcode == Long);
}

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
  bool isLiveAfter(const MachineInstr &MI, RegUnitMask Units);

  std::optional<MachineOperand> absorbCopy(MachineInstr &MI);
  void improveAdd(MachineInstr &MI, bool IsWide);
  void improveShift(MachineInstr &MI, bool IsWide);
  void improveLEA(MachineInstr &MI, bool IsWide);
  void removeTest(MachineInstr &MI, unsigned Bytes);
  void branchOnFlags(MachineInstr &MI);
  void narrowTest(MachineInstr &MI);
  MachineInstr *getPrevious(MachineInstr &MI) const;
  bool updateInPlace(MachineInstr &Store, unsigned Bytes);
  bool compareByLockedUpdate(MachineInstr &MI, bool IsWide);
  bool keepCarry(MachineInstr &MI);
  void removeFirstClear(MachineInstr &MI);
  void clearBeforeCompare(MachineInstr &MI);
  void stepMemory(MachineInstr &MI);
  void improveZero(MachineInstr &MI);
  void removeCopyBack(MachineInstr &MI);
  void improve(MachineInstr &MI);
  void stepOver(const MachineInstr &MI);

  /// What is read from `LiveFrom` on. Few rewrites ask, so it lags behind.
  RegUnitMask Live;
  const MachineInstr *LiveFrom = End;
  /// The flags that are read after the instruction at hand.
  FlagSet LiveFlags = 0;
  /// Where the conditions that read those flags are in MF.Operands.
  boost::container::static_vector<uint32_t, 8> Conditions;
  RegUnitMask FlagsUnit;
};

} // namespace

static ResultFlags getResultFlags(uint16_t Opcode) {
  constexpr FlagSet OfResult = Zero | Sign | Parity;
  if (const BinaryForms *Forms = findForms(Opcode))
    return {Forms->Bytes, Forms->IsLogic ? AllFlags : OfResult};
  switch (Opcode) {
    // clang-format off
  case NEG32r: case SHL32ri: case SHR32ri: case SAR32ri:
    return {4, OfResult};
  case NEG64r: case SHL64ri: case SHR64ri: case SAR64ri:
    return {8, OfResult};
  case ANDN32rr: case BLSI32rr: case BLSR32rr: case BZHI32rr: case POPCNT32rr:
    return {4, Zero | Sign | Overflow};
  case ANDN64rr: case BLSI64rr: case BLSR64rr: case BZHI64rr: case POPCNT64rr:
    return {8, Zero | Sign | Overflow};
    // clang-format on
  default:
    return {};
  }
}

bool Peephole::isLiveAfter(const MachineInstr &MI, RegUnitMask Units) {
  while (LiveFrom != &MI + 1) {
    RegAccess Here = getAccess(*--LiveFrom);
    Live = (Live & ~Here.Writes) | Here.Reads;
  }
  return (Live & Units) != 0;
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
  // Only a write of 32 bits clears what is above.
  if ((Flags.Bytes != Bytes && (Flags.Bytes != 4 || Bytes != 8)) ||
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
  if (LiveFlags != Zero || Tested != operand(MI, 1))
    return;
  RegAccess Between;
  MachineInstr *Set = findWriter(MI, getUnits(Tested) | FlagsUnit, Between);
  if (!Set || Set->Opcode != SETCCr)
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
  const BinaryForms *Forms = Update ? findForms(Update->Opcode) : nullptr;
  MachineOperand Value = operand(Store, NumAddrOperands);
  if (!Forms || Forms->Bytes != Bytes || operand(*Update, 1) != Value)
    return false;
  llvm::ArrayRef<MachineOperand> Address =
      MF.operands(Store).take_front(NumAddrOperands);
  MachineInstr *Load =
      Update->Opcode == Forms->RM ? Update : getPrevious(*Update);
  if (!Load || Load->IsOrdered || Store.IsOrdered ||
      MF.operands(*Load).take_back(NumAddrOperands) != Address ||
      (getUnits(Value) & (getUnits(Address[0]) | getUnits(Address[1]))) ||
      isLiveAfter(Store, getUnits(Value)))
    return false;
  constexpr std::array Loads{MOVZX32rm8, MOVZX32rm16, MOV32rm, MOV64rm};
  MachineOperand Other = Load == Update ? Value : operand(*Update, 2);
  if (Load == Update
          ? !MF.Tables->Instrs[Forms->RR].isCommutable()
          : Load->Opcode != Loads[std::countr_zero(Bytes)] ||
                operand(*Load, 0).Value != Value.Value || Other == Value)
    return false;
  merge(Store, *Update, Other.isPhysical() ? Forms->MR : Forms->MI,
        {Address[0], Address[1], Address[2], Other});
  erase(*Load);
  return true;
}

/// `mov eax, -1; lock xadd [p], eax; cmp eax, 1` becomes `lock sub [p], 1`.
bool Peephole::compareByLockedUpdate(MachineInstr &MI, bool IsWide) {
  if (&MI - Begin < 2)
    return false;
  MachineInstr &Update = (&MI)[-1], &Move = (&MI)[-2];
  MachineOperand Old = operand(MI, 0), Step = operand(MI, 1);
  if (Update.Opcode != (IsWide ? LXADD64rm : LXADD32rm) ||
      Move.Opcode != (IsWide ? MOV64ri32 : MOV32ri) ||
      operand(Update, 1) != Old || operand(Move, 0).Value != Old.Value ||
      Step.Role != MachineOperand::Immediate ||
      operand(Move, 1) !=
          MachineOperand::imm(static_cast<int32_t>(-Step.Value)) ||
      Step.getImm() == INT32_MIN ||
      (getUnits(Old) &
       (getUnits(operand(Update, 2)) | getUnits(operand(Update, 3)))) ||
      isLiveAfter(MI, getUnits(Old)))
    return false;
  merge(MI, Update, IsWide ? LOCKSUB64mi : LOCKSUB32mi,
        {operand(Update, 2), operand(Update, 3), operand(Update, 4), Step});
  erase(Move);
  return true;
}

/// `setb al; add al, -1` gives back the carry that there was.
bool Peephole::keepCarry(MachineInstr &MI) {
  MachineOperand Flag = operand(MI, 1);
  if (LiveFlags != Carry || operand(MI, 2) != MachineOperand::imm(-1) ||
      isLiveAfter(MI, getUnits(Flag)))
    return false;
  RegAccess Between;
  MachineInstr *Set = findWriter(MI, getUnits(Flag) | FlagsUnit, Between);
  if (!Set || Set->Opcode != SETCCr || operand(*Set, 1).Value != COND_B)
    return false;
  erase(MI);
  return true;
}

/// A conversion has nothing to wait for in a register that the function has not
/// written yet.
void Peephole::removeFirstClear(MachineInstr &MI) {
  if (MF.Blocks.size() != 1 || &MI - Begin > MaxDistance)
    return;
  RegUnitMask Units = getUnits(operand(MI, 0));
  RegAccess Between;
  MachineInstr *Clear = findWriter(MI, getUnits(operand(MI, 1)), Between);
  if (Clear && getUnits(operand(*Clear, 0)) == Units &&
      !(Between.Reads & Units) &&
      llvm::is_contained({ZEROSS, ZEROSD, VZEROSS, VZEROSD}, Clear->Opcode) &&
      !findWriter(*Clear, Units, Between))
    erase(*Clear);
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
      isLiveAfter(MI, getUnits(From) & ~getUnits(To)))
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
  if (!followsItsLike(MI, MaxDistance))
    return;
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

void Peephole::stepMemory(MachineInstr &MI) {
  constexpr std::array Ups{INC8m, INC16m, INC32m, INC64m};
  constexpr std::array Downs{DEC8m, DEC16m, DEC32m, DEC64m};
  int32_t Step = operand(MI, NumAddrOperands).getImm();
  if ((LiveFlags & Carry) || (Step != 1 && Step != -1))
    return;
  unsigned Bytes = getBytes(MI.Opcode, ADD8mi, ADD16mi, ADD32mi);
  MI.Opcode = (Step == 1 ? Ups : Downs)[std::countr_zero(Bytes)];
  --MI.NumOperands;
}

void Peephole::improve(MachineInstr &MI) {
  uint16_t Opcode = MI.Opcode;
  switch (Rewrites[Opcode]) {
  case Rewrite::ClearByXor:
    return improveZero(MI);
  case Rewrite::Add:
    return improveAdd(MI, Opcode == ADD64rr || Opcode == ADD64ri);
  case Rewrite::StepMemory:
    return stepMemory(MI);
  case Rewrite::Widen:
    if (Opcode == ADD8ri && keepCarry(MI))
      return;
    if (const BinaryForms *Forms = findForms(Opcode); !LiveFlags) {
      MI.Opcode = Opcode == Forms->RR ? Forms->WideRR : Forms->WideRI;
      improve(MI);
    }
    return;
  case Rewrite::Shift:
    return improveShift(MI, Opcode == SHL64ri);
  case Rewrite::LEA:
    return improveLEA(MI, Opcode == LEA64r);
  case Rewrite::Extend:
    return clearBeforeCompare(MI);
  case Rewrite::Copy:
    return removeCopyBack(MI);
  case Rewrite::Store:
    if (updateInPlace(MI, getBytes(Opcode, MOV8mr, MOV16mr, MOV32mr)))
      improve(MI);
    return;
  case Rewrite::Set:
    if (!isLiveAfter(MI, getUnits(operand(MI, 0))))
      erase(MI);
    return;
  case Rewrite::TestMemory:
    return narrowTest(MI);
  case Rewrite::Test:
    if (Opcode == TEST8rr)
      branchOnFlags(MI);
    if (!isErased(MI))
      removeTest(MI, getBytes(Opcode, TEST8rr, TEST16rr, TEST32rr));
    break;
  case Rewrite::Compare:
    if (compareByLockedUpdate(MI, Opcode == CMP64ri))
      return;
    break;
  case Rewrite::None:
    break;
  }
  if (MF.getDesc(MI).SchedClass == FromInteger)
    removeFirstClear(MI);
  else if (MF.getDesc(MI).isCompare())
    eraseRepeatedCompare(MI, MaxDistance);
}

void Peephole::stepOver(const MachineInstr &MI) {
  const InstrDesc &Desc = MF.getDesc(MI);
  // No instruction of the target has the flags for an operand.
  RegAccess Here = MF.isStatement(MI)
                       ? getAccess(MI)
                       : RegAccess{Desc.ImplicitUses, MF.getImplicitDefs(MI)};
  if (LiveFlags && (Here.Writes & FlagsUnit)) {
    LiveFlags = 0;
    Conditions.clear();
  }
  if (!(Here.Reads & FlagsUnit))
    return;
  bool HasCondition =
      Desc.isSelect() || Desc.isConditionalBranch() || MI.Opcode == SETCCr;
  if (llvm::is_contained({ADC32rr, ADC64rr, SBB32rr, SBB64rr}, MI.Opcode)) {
    LiveFlags = Carry;
    return;
  }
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
