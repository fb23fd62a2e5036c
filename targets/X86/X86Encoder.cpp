// The encoding steps that X86Formats.td names. An instruction is its legacy
// prefixes, REX or VEX, the opcode, ModRM, SIB, a displacement, an immediate.

#include "X86Emitter.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

#include <bit>

#include "X86GenEncoder.inc"

namespace dagsel {

using namespace X86;

namespace {

/// As X86Formats.td numbers them.
enum Prefix : uint32_t { RexW = 1, Size16 = 2, Lock = 4, Size8 = 8, VexL = 16 };

enum RexBit : uint8_t { RexB = 1, RexX = 2, RexR = 4, Wide = 8, Rex = 0x40 };

/// The position of an operand.
enum class Slot : unsigned {};

/// What goes in a three-bit field of an instruction, and in REX.
struct Field {
  unsigned Number = 0;
  /// Without REX, the byte registers 4 to 7 would be AH, CH, DH and BH.
  unsigned NeededRex = 0;

  unsigned low() const { return Number & 7; }
  unsigned rex(RexBit Extension) const {
    return NeededRex | (Number >> 3) * (Rex | Extension);
  }
};

/// RSP's number stands for a SIB byte, and in that for no index. RBP's, with
/// no displacement, stands for RIP, and in a SIB byte for no base.
constexpr unsigned UsesSIB = 4, NoIndexField = 4, NoBase = 5;
/// The square of a mode is the size of its displacement.
enum Mode : uint8_t { NoDisplacement, Displacement8, Displacement32 };

unsigned numberOf(PhysReg Reg) { return Machine.Registers[Reg].Encoding; }

uint8_t packFields(unsigned High, unsigned Middle, unsigned Low) {
  return High << 6 | (Middle & 7) << 3 | (Low & 7);
}

unsigned countBytes(uint32_t Opcode) {
  return (std::bit_width(Opcode | 1) + 7) / 8;
}

/// Removes the mandatory prefix from `Opcode` and returns it, or zero.
uint8_t takeMandatoryPrefix(uint32_t &Opcode) {
  unsigned Shift = (countBytes(Opcode) - 1) * 8;
  uint8_t First = Opcode >> Shift;
  if (Shift == 0 || (First != 0x66 && First != 0xF2 && First != 0xF3))
    return 0;
  Opcode -= uint32_t{First} << Shift;
  return First;
}

class Encoder {
public:
  Encoder(const MachineFunction &MF, const MachineInstr &MI, CodeCursor &Out)
      : MF(MF), Operands(MF.operands(MI).data()), Desc(MF.getDesc(MI)),
        Descs(Desc.OperandList), Out(Out) {}

  static Slot operand(unsigned Position) { return static_cast<Slot>(Position); }

  void rawBytes(uint32_t Count, uint32_t Value) {
    while (Count-- != 0)
      put(Value >> Count * 8);
  }
  void bytes(uint32_t Prefixes, uint32_t Opcode) {
    putOpcode(Prefixes, Opcode, 0);
  }
  template <typename RegOrDigit>
  [[gnu::always_inline]] void modRM(uint32_t Prefixes, uint32_t Opcode,
                                    RegOrDigit Reg, Slot RM) {
    if (isAddress(RM))
      putWithAddress(Prefixes, Opcode, fieldOf(Reg), RM);
    else
      putWithRegister(Prefixes, Opcode, fieldOf(Reg), RM);
  }
  template <typename RegOrDigit, typename Condition>
  void modRMWithCondition(uint32_t Prefixes, uint32_t Opcode, RegOrDigit Reg,
                          Slot RM, Condition CC) {
    modRM(Prefixes, Opcode + valueOf(CC), Reg, RM);
  }
  void bytesWithCondition(uint32_t Opcode, Slot CC) {
    bytes(0, Opcode + valueOf(CC));
  }
  void plusRegister(uint32_t Prefixes, uint32_t Opcode, Slot Reg) {
    Field F = fieldOf(Reg);
    putOpcode(Prefixes, Opcode + F.low(), F.rex(RexB));
  }
  template <typename RegOrDigit, typename Second>
  void vex(uint32_t Prefixes, uint32_t Opcode, RegOrDigit Reg, Second VVVV,
           Slot RM) {
    putWithVEX(Prefixes, Opcode, fieldOf(Reg), fieldOf(VVVV), RM);
  }
  void fourthRegister(Slot Reg) { putImmediate(1, fieldOf(Reg).Number << 4); }
  void vexWithIndices(uint32_t Prefixes, uint32_t Opcode, Slot Reg, Slot VVVV,
                      Slot Base, Slot Indices, Slot Scale);

  void immediate(uint32_t Bytes, uint32_t Value) { putImmediate(Bytes, Value); }
  void immediate(uint32_t Bytes, Slot Imm);
  void arithmeticImmediate(uint32_t Prefixes, uint32_t Digit, Slot RM,
                           Slot Imm);
  void shiftImmediate(uint32_t Prefixes, uint32_t Digit, Slot RM, Slot Imm);
  void testImmediate(uint32_t Prefixes, Slot RM, Slot Imm);
  void multiplyImmediate(uint32_t Prefixes, Slot Reg, Slot RM, Slot Imm);

  template <typename Condition>
  void branch(uint32_t Opcode, uint32_t Bytes, Condition CC) {
    putLastTwoBytes(Opcode + valueOf(CC));
    // A branch is written in its final place, with no room to spare.
    int64_t Distance = Out.BranchDistance - (Out.Next + Bytes - Out.Start);
    if (Bytes == 1)
      return put(Distance);
    llvm::support::endian::write32le(Out.Next, Distance);
    Out.Next += 4;
  }
  void relative(Slot Target);
  void moveUnless(Slot CC, uint32_t IsVEX, uint32_t Prefixes, Slot To,
                  Slot From);

private:
  const MachineOperand &get(Slot S) const { return Operands[index(S)]; }
  bool isAddress(Slot S) const {
    return (Descs[index(S)].Flags & OperandDesc::InAddress) != 0;
  }
  [[gnu::always_inline]] Address getAddress(Slot S) {
    const MachineOperand *Parts = &get(S);
    Out.require(Parts[2].Role != MachineOperand::WideImmediate);
    return Address(Parts);
  }
  bool isAccumulator(Slot S) const {
    return !isAddress(S) && get(S).getPhysReg() == RAX;
  }
  bool isNumber(Slot S) const {
    return get(S).Role == MachineOperand::Immediate ||
           get(S).Role == MachineOperand::WideImmediate;
  }
  /// An operation on 64 bits extends the sign of four bytes.
  void requireFit(Slot Imm, unsigned Bytes, bool IsSigned) {
    Out.require(llvm::isIntN(8 * Bytes, valueOf(Imm)) ||
                (!IsSigned && llvm::isUIntN(8 * Bytes, valueOf(Imm))));
  }
  void putSignedByte(uint32_t Prefixes, Slot Imm) {
    requireFit(Imm, getImmediateSize(Prefixes), HasRexW);
    putImmediate(1, valueOf(Imm));
  }
  bool fitsSignedByte(uint32_t Prefixes, Slot Imm) const {
    return isNumber(Imm) && llvm::isInt<8>(llvm::SignExtend64(
                                valueOf(Imm), getImmediateSize(Prefixes) * 8));
  }
  static unsigned getImmediateSize(uint32_t Prefixes) {
    return (Prefixes & Size8) != 0 ? 1 : (Prefixes & Size16) != 0 ? 2 : 4;
  }
  /// The low bit of most opcodes.
  static unsigned getWideBit(uint32_t Prefixes) {
    return (Prefixes & Size8) == 0;
  }
  static int64_t valueOf(uint32_t Number) { return Number; }
  int64_t valueOf(Slot S) const { return MF.getImm(get(S)); }
  static Field fieldOf(uint32_t Digit) { return {Digit}; }
  [[gnu::always_inline]] Field fieldOf(Slot S) const {
    unsigned Number = numberOf(get(S).getPhysReg());
    RegClassId Class = Descs[index(S)].RegClass;
    unsigned IsByte = (Class == GR8RegClass) | (Class == GR1RegClass);
    return {Number, (IsByte & Number >> 2) * Rex};
  }

  /// Unlike a uint8_t, a char8_t cannot alias what the encoder has read.
  void put(uint8_t Byte) { *reinterpret_cast<char8_t *>(Out.Next++) = Byte; }
  /// A byte is written in any case, to spare a branch.
  void putIf(bool IsWanted, uint8_t Byte) {
    *reinterpret_cast<char8_t *>(Out.Next) = Byte;
    Out.Next += IsWanted;
  }
  void putLastTwoBytes(uint32_t Opcode) {
    putIf(Opcode > 0xFF, Opcode >> 8);
    put(Opcode);
  }
  void putImmediate(unsigned Bytes, int64_t Value);
  void putFixup(MachineOperand Target, FixupKind Kind, int64_t Addend,
                unsigned Bytes = 4);
  void putPrefixes(uint32_t Prefixes, uint32_t Opcode, unsigned RexByte);
  void putOpcode(uint32_t Prefixes, uint32_t Opcode, unsigned RexByte);
  unsigned startAddress(const Address &A);
  void putModRMAndSIB(unsigned How, unsigned Reg, unsigned Base, bool NeedsSIB,
                      const Address &A);
  void putLongAddress(Slot RM, unsigned Reg, uint32_t Opcode);
  void putAddress(const Address &A, Slot RM, unsigned Reg, uint32_t Opcode);
  void putWithAddress(uint32_t Prefixes, uint32_t Opcode, Field Reg, Slot RM);
  void putWithRegister(uint32_t Prefixes, uint32_t Opcode, Field Reg, Slot RM);
  void putVEX(uint32_t Prefixes, uint32_t Opcode, uint8_t Extensions,
              Field VVVV);
  void shortenVEX(uint32_t &Opcode, Field &Reg, Field &VVVV, Field &RM) const;
  void putWithVEX(uint32_t Prefixes, uint32_t Opcode, Field Reg, Field VVVV,
                  Slot RM);

  const MachineFunction &MF;
  const MachineOperand *Operands;
  const InstrDesc &Desc;
  const OperandDesc *Descs;
  CodeCursor &Out;
  /// The last fixup counts from the end of an instruction that may still grow.
  bool EndsRelativeFixup = false;
  bool HasRexW = false;
};

} // namespace

[[gnu::always_inline]] inline void Encoder::putImmediate(unsigned Bytes,
                                                         int64_t Value) {
  // What follows overwrites the excess.
  llvm::support::endian::write64le(Out.Next, Value);
  Out.Next += Bytes;
  if (EndsRelativeFixup)
    Out.Fixups->back().Addend -= Bytes;
}

void Encoder::putFixup(MachineOperand Target, FixupKind Kind, int64_t Addend,
                       unsigned Bytes) {
  auto Offset = static_cast<uint32_t>(Out.Next - Out.Start);
  putImmediate(Bytes, 0);
  EndsRelativeFixup = false;
  Out.Fixups->push_back({Target, Addend, Offset, Kind});
}

/// Writes all that comes before the last byte of the opcode.
void Encoder::putPrefixes(uint32_t Prefixes, uint32_t Opcode,
                          unsigned RexByte) {
  putIf((Prefixes & Size16) != 0, 0x66);
  putIf((Prefixes & Lock) != 0, 0xF0);
  uint8_t Mandatory = takeMandatoryPrefix(Opcode);
  putIf(Mandatory != 0, Mandatory);
  putIf(RexByte != 0, RexByte);
  rawBytes(countBytes(Opcode) - 1, Opcode >> 8);
}

[[gnu::always_inline]] inline void
Encoder::putOpcode(uint32_t Prefixes, uint32_t Opcode, unsigned RexByte) {
  constexpr uint32_t LastShortOpcode = 0x0FFF;
  EndsRelativeFixup = false;
  HasRexW = (Prefixes & RexW) != 0;
  RexByte |= (Prefixes & RexW) * (Rex | Wide);
  if ((Prefixes & (Size16 | Lock)) != 0 || Opcode > LastShortOpcode) {
    putPrefixes(Prefixes, Opcode, RexByte);
    return put(Opcode);
  }
  putIf(RexByte != 0, RexByte);
  putLastTwoBytes(Opcode);
}

/// Writes its segment, and returns what it needs of REX.
[[gnu::always_inline]] inline unsigned Encoder::startAddress(const Address &A) {
  if (A.Seg != NoSegment) [[unlikely]]
    put(A.Seg == SegmentFS ? 0x64 : 0x65);
  return Field{numberOf(A.Base)}.rex(RexB) | Field{numberOf(A.Index)}.rex(RexX);
}

static FixupKind getRelativeKind(MachineOperand Target, FixupKind GOTKind) {
  // By SymbolFlag.
  const FixupKind Kinds[] = {FixupRelative32,  FixupCall,
                             GOTKind,          FixupRelative32,
                             FixupInitialExec, FixupGeneralDynamic};
  return Kinds[Target.TargetFlags];
}

/// The shapes of addresses are hard to predict, so this has no branch.
[[gnu::always_inline]] inline void
Encoder::putModRMAndSIB(unsigned How, unsigned Reg, unsigned Base,
                        bool NeedsSIB, const Address &A) {
  unsigned HasIndex = A.Index != NoRegister;
  unsigned HasSIB = NeedsSIB | HasIndex | (Base == UsesSIB);
  put(packFields(How, Reg, Base ^ ((Base ^ UsesSIB) & -HasSIB)));
  putIf(HasSIB,
        packFields(A.Log2Scale & -HasIndex,
                   numberOf(A.Index) | (NoIndexField & (HasIndex - 1)), Base));
}

/// For an address that has a symbol, or has no base. `Opcode` is zero with VEX.
void Encoder::putLongAddress(Slot RM, unsigned Reg, uint32_t Opcode) {
  Address A(&get(RM));
  if (A.isRIPRelative()) {
    FixupKind GOTKind = FixupGOT;
    if (Opcode == 0x8B && HasRexW)
      GOTKind = FixupGOTLoad;
    else if (Opcode == 0xFF && (Reg == 2 || Reg == 4))
      GOTKind = FixupGOTJump;
    put(packFields(NoDisplacement, Reg, NoBase));
    putFixup(*A.Symbol, getRelativeKind(*A.Symbol, GOTKind),
             int64_t{A.Displacement} - 4);
    EndsRelativeFixup = true;
    return;
  }
  if (A.Base == NoRegister)
    putModRMAndSIB(NoDisplacement, Reg, NoBase, /*NeedsSIB=*/true, A);
  else
    putModRMAndSIB(Displacement32, Reg, numberOf(A.Base) & 7,
                   /*NeedsSIB=*/false, A);
  if (A.Symbol != nullptr)
    putFixup(*A.Symbol,
             A.Symbol->TargetFlags == MO_TPOFF ? FixupLocalExec : FixupSigned32,
             A.Displacement);
  else
    putImmediate(4, A.Displacement);
}

[[gnu::always_inline]] inline void
Encoder::putAddress(const Address &A, Slot RM, unsigned Reg, uint32_t Opcode) {
  if (A.Symbol != nullptr || A.Base == NoRegister)
    return putLongAddress(RM, Reg, Opcode);
  unsigned Base = numberOf(A.Base) & 7;
  unsigned IsShort = static_cast<int8_t>(A.Displacement) == A.Displacement;
  unsigned IsAbsent = (A.Displacement == 0) & (Base != NoBase);
  unsigned How = Displacement32 - IsShort - IsAbsent;
  putModRMAndSIB(How, Reg, Base, /*NeedsSIB=*/false, A);
  putImmediate(How * How, A.Displacement);
}

void Encoder::putWithAddress(uint32_t Prefixes, uint32_t Opcode, Field Reg,
                             Slot RM) {
  Address A = getAddress(RM);
  putOpcode(Prefixes, Opcode, Reg.rex(RexR) | startAddress(A));
  putAddress(A, RM, Reg.Number, Opcode);
}

void Encoder::putWithRegister(uint32_t Prefixes, uint32_t Opcode, Field Reg,
                              Slot RM) {
  Field Other = fieldOf(RM);
  putOpcode(Prefixes, Opcode, Reg.rex(RexR) | Other.rex(RexB));
  put(packFields(3, Reg.Number, Other.Number));
}

void Encoder::putVEX(uint32_t Prefixes, uint32_t Opcode, uint8_t Extensions,
                     Field VVVV) {
  EndsRelativeFixup = false;
  uint8_t Mandatory = takeMandatoryPrefix(Opcode);
  unsigned Implied = Mandatory == 0x66   ? 1
                     : Mandatory == 0xF3 ? 2
                     : Mandatory == 0xF2 ? 3
                                         : 0;
  unsigned Map = Opcode >> 8 == 0x0F38 ? 2 : Opcode >> 8 == 0x0F3A ? 3 : 1;
  // VEX holds the register bits inverted.
  uint8_t Inverted = ~Extensions << 5;
  uint8_t Last =
      (~VVVV.Number & 15) << 3 | ((Prefixes & VexL) != 0 ? 4 : 0) | Implied;
  if (Map == 1 && (Prefixes & RexW) == 0 && (Extensions & (RexX | RexB)) == 0) {
    put(0xC5);
    put((Inverted & 0x80) | Last);
  } else {
    put(0xC4);
    put(Inverted | Map);
    put(((Prefixes & RexW) != 0 ? 0x80 : 0) | Last);
  }
  put(Opcode);
}

/// The prefix is a byte shorter if its r/m register is one of the first eight.
/// Assemblers exchange operands to have that, and the bytes must be theirs.
void Encoder::shortenVEX(uint32_t &Opcode, Field &Reg, Field &VVVV,
                         Field &RM) const {
  constexpr uint32_t MOVAPS = 0x0F28, MOVQ = 0xF30F7E, CMPPS = 0x0FC2,
                     CMPPD = 0x660FC2;
  if ((Opcode == MOVAPS || Opcode == MOVQ) && Reg.Number < 8) {
    Opcode = Opcode == MOVAPS ? 0x0F29 : 0x660FD6;
    return std::swap(Reg, RM);
  }
  bool Commutes = Desc.isCommutable() && !Desc.isSelect();
  if (Opcode == CMPPS || Opcode == CMPPD)
    Commutes = (valueOf(operand(Desc.NumOperands - 1)) & 3) % 3 == 0;
  if (Commutes && (Opcode & 0xFF00) == 0x0F00 && VVVV.Number < 8)
    std::swap(VVVV, RM);
}

void Encoder::putWithVEX(uint32_t Prefixes, uint32_t Opcode, Field Reg,
                         Field VVVV, Slot RM) {
  if (isAddress(RM)) {
    Address A = getAddress(RM);
    putVEX(Prefixes, Opcode, Reg.rex(RexR) | startAddress(A), VVVV);
    return putAddress(A, RM, Reg.Number, 0);
  }
  Field Other = fieldOf(RM);
  if (Other.Number >= 8)
    shortenVEX(Opcode, Reg, VVVV, Other);
  putVEX(Prefixes, Opcode, Reg.rex(RexR) | Other.rex(RexB), VVVV);
  put(packFields(3, Reg.Number, Other.Number));
}

void Encoder::vexWithIndices(uint32_t Prefixes, uint32_t Opcode, Slot Reg,
                             Slot VVVV, Slot Base, Slot Indices, Slot Scale) {
  Field To = fieldOf(Reg), From = fieldOf(Base), Index = fieldOf(Indices);
  auto Factor = static_cast<uint32_t>(valueOf(Scale));
  Out.require(std::has_single_bit(Factor));
  putVEX(Prefixes, Opcode, To.rex(RexR) | Index.rex(RexX) | From.rex(RexB),
         fieldOf(VVVV));
  unsigned Size = From.low() == NoBase ? Displacement8 : NoDisplacement;
  put(packFields(Size, To.Number, UsesSIB));
  put(packFields(std::countr_zero(Factor), Index.Number, From.Number));
  putImmediate(Size, 0);
}

void Encoder::immediate(uint32_t Bytes, Slot Imm) {
  if (isNumber(Imm)) {
    requireFit(Imm, Bytes, Bytes == 4 && HasRexW);
    putImmediate(Bytes, valueOf(Imm));
    return;
  }
  FixupKind Kind = Bytes == 8 ? FixupAbsolute64 : FixupAbsolute32;
  if (get(Imm).TargetFlags == MO_TPOFF)
    Kind = FixupLocalExec;
  else if (Bytes != 8 && HasRexW)
    Kind = FixupSigned32;
  putFixup(get(Imm), Kind, 0, Bytes);
}

void Encoder::arithmeticImmediate(uint32_t Prefixes, uint32_t Digit, Slot RM,
                                  Slot Imm) {
  unsigned WideBit = getWideBit(Prefixes);
  if (WideBit != 0 && fitsSignedByte(Prefixes, Imm)) {
    modRM(Prefixes, 0x83, Digit, RM);
    putSignedByte(Prefixes, Imm);
    return;
  }
  if (isAccumulator(RM))
    bytes(Prefixes, Digit << 3 | 4 | WideBit);
  else
    modRM(Prefixes, 0x80 | WideBit, Digit, RM);
  immediate(getImmediateSize(Prefixes), Imm);
}

void Encoder::shiftImmediate(uint32_t Prefixes, uint32_t Digit, Slot RM,
                             Slot Imm) {
  bool IsByOne = valueOf(Imm) == 1;
  modRM(Prefixes, (IsByOne ? 0xD0 : 0xC0) | getWideBit(Prefixes), Digit, RM);
  if (!IsByOne)
    immediate(1, Imm);
}

void Encoder::testImmediate(uint32_t Prefixes, Slot RM, Slot Imm) {
  if (isAccumulator(RM))
    bytes(Prefixes, 0xA8 | getWideBit(Prefixes));
  else
    modRM(Prefixes, 0xF6 | getWideBit(Prefixes), 0U, RM);
  immediate(getImmediateSize(Prefixes), Imm);
}

void Encoder::multiplyImmediate(uint32_t Prefixes, Slot Reg, Slot RM,
                                Slot Imm) {
  bool IsShort = fitsSignedByte(Prefixes, Imm);
  modRM(Prefixes, IsShort ? 0x6B : 0x69, Reg, RM);
  if (IsShort)
    putSignedByte(Prefixes, Imm);
  else
    immediate(getImmediateSize(Prefixes), Imm);
}

/// The linker uses the PLT only if the callee turns out to be elsewhere.
void Encoder::relative(Slot Target) {
  MachineOperand Op = get(Target);
  putFixup(Op,
           Op.TargetFlags == MO_NO_FLAG ? FixupCall
                                        : getRelativeKind(Op, FixupGOTJump),
           -4);
}

void Encoder::moveUnless(Slot CC, uint32_t IsVEX, uint32_t Prefixes, Slot To,
                         Slot From) {
  put(0x70 + valueOf(CC));
  uint8_t *Distance = Out.Next++;
  if (IsVEX)
    vex(Prefixes, 0x0F28, To, 0U, From);
  else
    modRM(Prefixes, 0x0F28, To, From);
  *Distance = Out.Next - (Distance + 1);
}

const ObjectFormat &X86Emitter::getFormat() const {
  static constexpr ObjectFormat Format{
      .Log2FunctionAlign = 4,
      .Fixups = Fixups,
      .Elf = {.Machine = llvm::ELF::EM_X86_64,
              .LargeFlag = llvm::ELF::SHF_X86_64_LARGE},
      .ThreadLocalOffsetFixup = FixupThreadLocalOffset,
      .ThreadLocalOffsetSuffix = "@dtpoff"};
  return Format;
}

void X86Emitter::encode(const MachineFunction &MF, const MachineInstr &MI,
                        CodeCursor &Out) const {
  Encoder Steps(MF, MI, Out);
  encodeInstruction(Steps, MI.Opcode);
}

bool X86Emitter::isBranchInRange(uint16_t Opcode, int64_t Distance) const {
  unsigned Size = Machine.Instrs[Opcode].Size;
  return llvm::isIntN(Size == 2 ? 8 : 32, Distance - Size);
}

void X86Emitter::writeNops(llvm::MutableArrayRef<uint8_t> Bytes) const {
  // Longer ones need more prefixes than some processors decode quickly.
  constexpr size_t MaxLength = 10;
  static constexpr uint8_t Nops[MaxLength][MaxLength] = {
      {0x90},
      {0x66, 0x90},
      {0x0F, 0x1F},
      {0x0F, 0x1F, 0x40},
      {0x0F, 0x1F, 0x44},
      {0x66, 0x0F, 0x1F, 0x44},
      {0x0F, 0x1F, 0x80},
      {0x0F, 0x1F, 0x84},
      {0x66, 0x0F, 0x1F, 0x84},
      {0x66, 0x2E, 0x0F, 0x1F, 0x84},
  };
  while (!Bytes.empty()) {
    size_t Length = std::min(Bytes.size(), MaxLength);
    std::copy_n(Nops[Length - 1], Length, Bytes.begin());
    Bytes = Bytes.drop_front(Length);
  }
}

} // namespace dagsel
