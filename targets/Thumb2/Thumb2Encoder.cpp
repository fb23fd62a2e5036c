// The encoding steps that the .td files name. A 32-bit instruction is two
// little-endian halves, the upper one first. The PC reads as the address of the
// instruction plus four.

#include "Thumb2Emitter.h"
#include "dagsel/LoadStore/Emitter.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

#include <bit>

#include "Thumb2GenEncoder.inc"

namespace dagsel {

using namespace llvm::support::endian;
using namespace Thumb2;

namespace {

constexpr int64_t PCBias = 4;

/// `Count` bits of `Value`, from bit `From` on, at position `To`.
uint32_t moveBits(int64_t Value, unsigned From, unsigned Count, unsigned To) {
  return (Value >> From & ((1U << Count) - 1)) << To;
}

void addBits32(uint8_t *Instr, uint32_t Bits) {
  write16le(Instr, read16le(Instr) | Bits >> 16);
  write16le(Instr + 2, read16le(Instr + 2) | Bits);
}

/// For B.W and BL. The two bits below the sign are stored as whether they
/// equal it.
uint32_t spreadLongDistance(int64_t Distance) {
  int64_t SameAsSign = Distance < 0 ? Distance : ~Distance;
  return moveBits(Distance, 24, 1, 26) | moveBits(SameAsSign, 23, 1, 13) |
         moveBits(SameAsSign, 22, 1, 11) | moveBits(Distance, 12, 10, 16) |
         moveBits(Distance, 1, 11, 0);
}

uint32_t spreadImmediate16(uint32_t Value) {
  return moveBits(Value, 12, 4, 16) | moveBits(Value, 11, 1, 26) |
         moveBits(Value, 8, 3, 12) | moveBits(Value, 0, 8, 0);
}

class Encoder : public WordEncoder {
public:
  using WordEncoder::WordEncoder;

  void start16(uint32_t Opcode) { start(2, Opcode); }
  void start32(uint32_t Opcode) { start(4, Opcode); }

  // Registers.

  void reg(uint32_t Position, Operand Op) { add(registerAt(Op) << Position); }
  void anyRegister(Operand Op) {
    add(moveBits(registerAt(Op), 0, 3, 0) | moveBits(registerAt(Op), 3, 1, 7));
  }
  /// The fifth bit is a single register's lowest, and a double's highest.
  void floatRegister(uint32_t Position, uint32_t FifthBit, Operand Op) {
    unsigned Number = registerAt(Op) * (Op->getPhysReg() >= D0 ? 2 : 1);
    add(moveBits(Number, 1, 4, Position) | moveBits(Number, 0, 1, FifthBit));
  }
  void setsFlags(Operand Op) { add(Op->isPhysical() ? 1 << 20 : 0); }
  void shiftedRegister(Operand Op) {
    add(registerAt(Op) | moveBits(valueAt(Op, 1), 0, 2, 4));
    addImmediate5(valueAt(Op, 1) >> 2);
  }
  void shortRegisterList(Operand Op) {
    add((valueAt(Op) & 0xFF) | (valueAt(Op) > 0xFF ? 0x100 : 0));
  }

  // Immediates.

  void number(uint32_t Position, uint32_t Log2Unit, Operand Op) {
    add(valueAt(Op) >> Log2Unit << Position);
  }
  void modifiedImmediate(Operand Op) {
    auto Encoded = encodeModifiedImmediate(valueAt(Op));
    Out.require(Encoded && Op->Role == MachineOperand::Immediate);
    addImmediate16(Encoded.value_or(0));
  }
  void immediate16(Operand Op) { addImmediate16(valueAt(Op)); }
  void immediate5(Operand Op) { addImmediate5(valueAt(Op)); }
  void floatImmediate(Operand Op) {
    add(moveBits(valueAt(Op), 4, 4, 16) | moveBits(valueAt(Op), 0, 4, 0));
  }
  void bitField(uint32_t WantsLastBit, Operand Op) {
    Out.require(valueAt(Op, 1) >= 0 && valueAt(Op, 2) > 0 &&
                valueAt(Op, 2) <= 32 - valueAt(Op, 1));
    addImmediate5(valueAt(Op, 1));
    add((WantsLastBit != 0 ? valueAt(Op, 1) : 0) + valueAt(Op, 2) - 1);
  }

  // Addresses.

  void offset(uint32_t Position, uint32_t Log2Unit, Operand Op) {
    add(valueAt(Op, 1) >> Log2Unit << Position);
  }
  void byteOffset(Operand Op) {
    int32_t Offset = valueAt(Op, 1);
    add(Offset >= 0 ? 1 << 23 | Offset : 0xC00 | -Offset);
  }
  void wordOffset(Operand Op) {
    int32_t Offset = valueAt(Op, 1);
    add(Offset >= 0 ? 1 << 23 | Offset / 4 : -Offset / 4);
  }
  void stride(Operand Op) {
    int32_t Step = valueAt(Op);
    add(Step >= 0 ? 1 << 9 | Step : -Step);
  }
  void indexRegister(uint32_t Position, Operand Op) {
    add(registerAt(Op, 1) << Position);
  }
  void indexShift(Operand Op) { add(valueAt(Op, 2) << 4); }
  void halfOfAddress(uint32_t IsUpper, Operand Op) {
    addFixup(*Op, IsUpper != 0 ? FixupUpperHalf : FixupLowerHalf,
             valueAt(Op, 1));
  }
  /// The PC is rounded down to a multiple of four, as the literal's address is.
  void literal(uint32_t Log2Unit) {
    add(((getDistance() + 3) & ~3) >> Log2Unit);
  }

  // Branches.

  void shortBranch(uint32_t Bits) { add(moveBits(getDistance(), 1, Bits, 0)); }
  void compareAndBranch() {
    add(moveBits(getDistance(), 1, 5, 3) | moveBits(getDistance(), 6, 1, 9));
  }
  void conditionalBranch() {
    int64_t Distance = getDistance();
    add(moveBits(Distance, 20, 1, 26) | moveBits(Distance, 19, 1, 11) |
        moveBits(Distance, 18, 1, 13) | moveBits(Distance, 12, 6, 16) |
        moveBits(Distance, 1, 11, 0));
  }
  void longBranch() { add(spreadLongDistance(getDistance())); }
  void skipUnless(Operand CC) { start16(0xD001 | (valueAt(CC) ^ 1) << 8); }
  void skipShortUnless(Operand CC) { start16(0xD000 | (valueAt(CC) ^ 1) << 8); }
  void relocatedBranch(uint32_t IsCall, Operand Op) {
    addFixup(*Op, IsCall != 0 ? FixupCall : FixupJump, -PCBias);
  }

  // Data.

  void data(Operand Op) {
    start(4, 0);
    write32le(Word, valueAt(Op));
  }
  void symbolicWord(Operand Op) {
    static constexpr FixupKind Kinds[] = {
        FixupAbsolute32, FixupRelative32,  FixupGOT,
        FixupLocalExec,  FixupInitialExec, FixupGeneralDynamic};
    uint8_t Flag = Op->TargetFlags;
    bool IsRelative = Flag != MO_ABSOLUTE && Flag != MO_TPOFF;
    start(4, 0);
    addFixup(*Op, Kinds[Flag],
             valueAt(Op, 1) - (IsRelative ? Out.BranchDistance + PCBias : 0));
  }
  void tableEntry(uint32_t Bytes, Operand Position) {
    int64_t Half =
        (Out.BranchDistance + int64_t{valueAt(Position)} * Bytes) / 2;
    for (unsigned I = 0; I != Bytes; ++I)
      *Out.Next++ = Half >> I * 8;
  }

private:
  static int32_t valueAt(Operand Op, unsigned Part = 0) {
    return Op[Part].getImm();
  }
  static unsigned registerAt(Operand Op, unsigned Part = 0) {
    return numberOf(Op[Part].getPhysReg());
  }
  /// From the PC of the current instruction.
  int64_t getDistance() const {
    return Out.BranchDistance - getPosition() - PCBias;
  }

  void start(unsigned Size, uint32_t Opcode) {
    Word = Out.Next;
    Out.Next = std::fill_n(Word, Size, 0);
    add(Opcode);
  }
  void add(uint32_t Bits) {
    if (Out.Next - Word == 4)
      addBits32(Word, Bits);
    else
      write16le(Word, read16le(Word) | Bits);
  }
  void addImmediate16(uint32_t Value) { add(spreadImmediate16(Value)); }
  void addImmediate5(uint32_t Value) {
    add(moveBits(Value, 2, 3, 12) | moveBits(Value, 0, 2, 6));
  }
  void addFixup(MachineOperand Target, FixupKind Kind, int64_t Addend) {
    Out.Fixups->push_back({Target, Addend, getPosition(), Kind});
  }
};

} // namespace

void Thumb2Emitter::encode(const MachineFunction &MF, const MachineInstr &MI,
                           CodeCursor &Out) const {
  Encoder Steps(MF, MI, Out);
  encodeInstruction(Steps, MI.Opcode);
}

bool Thumb2Emitter::isBranchInRange(uint16_t Opcode, int64_t Distance) const {
  if (Machine.Instrs[Opcode].isBranch())
    return ReachOf[Opcode].contains(Distance);
  switch (Opcode) {
  case WORDrel:
    return true;
  case ENTRY1:
  case ENTRY2:
    return llvm::isUIntN(Opcode == ENTRY1 ? 9 : 17, Distance);
  default:
    // The load of a literal.
    return Distance > 0 && Distance <= 1020 + PCBias;
  }
}

void Thumb2Emitter::writeNops(llvm::MutableArrayRef<uint8_t> Bytes) const {
  for (size_t I = 0; I != Bytes.size(); ++I)
    Bytes[I] = (Bytes.size() - I) % 2 == 1 && I != 0 ? 0xBF : 0;
}

bool Thumb2::writeAddend(FixupKind Kind, int64_t Addend, uint8_t *Field) {
  // Both halves hold the whole addend.
  if (Kind == FixupLowerHalf || Kind == FixupUpperHalf) {
    addBits32(Field, spreadImmediate16(Addend));
    return llvm::isInt<16>(Addend);
  }
  bool IsBranch = Kind == FixupCall || Kind == FixupJump;
  // A word of data has its lower half first.
  addBits32(Field, IsBranch ? spreadLongDistance(Addend)
                            : std::rotl<uint32_t>(Addend, 16));
  return !IsBranch || llvm::isInt<25>(Addend);
}

} // namespace dagsel
