#include "AArch64Emitter.h"

#include "AArch64.h"
#include "AArch64Immediates.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/MathExtras.h"

#include "AArch64GenAsmPrinter.inc"
#include "AArch64GenEncoder.inc"

namespace dagsel {
namespace {

using namespace AArch64;

class Encoder : public WordEncoder {
public:
  using WordEncoder::WordEncoder;

  void arithmeticImmediate(Operand Op) {
    uint64_t Magnitude = std::abs(getValue(Op));
    Out.require(Magnitude < 0x1000 || llvm::isShiftedUInt<12, 12>(Magnitude));
    insert(getValue(Op) < 0, 30, 1);
    insert(Magnitude < 0x1000 ? Magnitude : 0x1000 | Magnitude >> 12, 10, 13);
  }
  void logicalImmediate(Operand Op, unsigned Bits) {
    auto Encoded = encodeLogicalImmediate(getValue(Op), Bits);
    Out.require(Encoded.has_value());
    insert(Encoded.value_or(0), 10, 13);
  }
  void fieldToBottom(Operand Op, unsigned Bits) {
    requireField(Op, Bits);
    insert(getValue(Op + 1), 16, 6);
    insert(getValue(Op + 1) + getValue(Op + 2) - 1, 10, 6);
  }
  void fieldFromBottom(Operand Op, unsigned Bits) {
    requireField(Op, Bits);
    insert(-getValue(Op + 1) & (Bits - 1), 16, 6);
    insert(getValue(Op + 2) - 1, 10, 6);
  }
  void negatedField(Operand Op, unsigned At, unsigned Width) {
    Out.require(getValue(Op) > 0 && getValue(Op) <= 1 << Width);
    insert(-getValue(Op), At, Width);
  }
  void offset(Operand Address, unsigned Log2) {
    int64_t Offset = getValue(Address + 1);
    bool IsUnscaled = Offset < 0 || Offset % (1 << Log2) != 0;
    Out.require(IsUnscaled ? llvm::isInt<9>(Offset) : Offset >> Log2 < 0x1000);
    if (IsUnscaled)
      return insert(Offset, 12, 9);
    insert(1, 24, 1);
    insert(Offset >> Log2, 10, 12);
  }
  /// The amount of the shift is not encoded: it is the size of the access.
  void indexing(Operand Address, unsigned Log2) {
    int64_t How = getValue(Address + 2);
    Out.require((How & 7) == (How & 8 ? Log2 : 0));
    insert(How >> 3, 12, 4);
  }

private:
  void requireField(Operand Op, unsigned Bits) {
    Out.require(getValue(Op + 1) >= 0 && getValue(Op + 2) > 0 &&
                getValue(Op + 2) <= Bits - getValue(Op + 1));
  }
};

class Printer : public OperandPrinter<RegisterAsmNames> {
public:
  using OperandPrinter::OperandPrinter;

  void printDouble(unsigned Slot) { printScalar('d', Slot); }
  void printSingle(unsigned Slot) { printScalar('s', Slot); }
  void printHalf(unsigned Slot) { printScalar('h', Slot); }
  void printByte(unsigned Slot) { printScalar('b', Slot); }

  void printCondition(unsigned Slot) { OS << Conditions[valueOf(Slot)]; }
  void printInverse(unsigned Slot) { OS << Conditions[valueOf(Slot) ^ 1]; }
  void printZeroTest(unsigned Slot) { OS << (valueOf(Slot) ? "nz" : "z"); }
  void printInverseZeroTest(unsigned Slot) {
    OS << (valueOf(Slot) ? "z" : "nz");
  }

  void printAcquire(unsigned Slot) { OS << (valueOf(Slot) & 2 ? "a" : ""); }
  void printRelease(unsigned Slot) { OS << (valueOf(Slot) & 1 ? "l" : ""); }

  void printAddOrSub(unsigned Slot) {
    OS << (valueOf(Slot) < 0 ? "sub" : "add");
  }
  void printCmpOrCmn(unsigned Slot) {
    OS << (valueOf(Slot) < 0 ? "cmn" : "cmp");
  }
  void printMagnitude(unsigned Slot) { OS << std::abs(valueOf(Slot)); }
  void printMask(unsigned Slot) {
    bool IsWide = Desc.OperandList[0].RegClass == GPR64RegClass;
    uint64_t Mask = valueOf(Slot);
    OS << '#'
       << llvm::format_hex(IsWide ? Mask : static_cast<uint32_t>(Mask), 0);
  }
  void printFloat(unsigned Slot) {
    OS << llvm::format("#%.7f", decodeFloatImmediate(valueOf(Slot) & 0xff));
  }

  void printShifted(unsigned Slot) {
    static constexpr std::array Shifts{"lsl", "lsr", "asr", "ror"};
    printRegister(Slot);
    if (int64_t Shift = valueOf(Slot + 1))
      OS << ", " << Shifts[Shift >> 6] << " #" << (Shift & 63);
  }
  void printExtended(unsigned Slot) {
    printRegister(Slot);
    printExtension(valueOf(Slot + 1) >> 3, valueOf(Slot + 1) & 7);
  }
  void printLeftShift(unsigned Slot) {
    printRegister(Slot);
    OS << ", #" << valueOf(Slot + 1);
  }
  void printField(unsigned Slot) {
    printLeftShift(Slot);
    OS << ", #" << valueOf(Slot + 2);
  }
  void printBaseAndOffset(unsigned Slot) {
    OS << '[' << nameOf(Slot, 0);
    if (int64_t Offset = valueOf(Slot + 1))
      OS << ", #" << Offset;
    OS << ']';
  }
  void printIndexed(unsigned Slot) {
    int64_t Kind = valueOf(Slot + 2) >> 4, Shift = valueOf(Slot + 2) & 7;
    OS << '[' << nameOf(Slot, 0) << ", "
       << nameOf(Slot + 1, Kind != NoExtension);
    if (Kind != NoExtension || Shift != 0)
      printExtension(Kind, Shift);
    OS << ']';
  }

  /// A whole MOVI, MVNI or FMOV.
  void printVectorMove(unsigned Slot) {
    int64_t Fields = valueOf(Slot + 1), Mode = Fields >> 8 & 15,
            Imm = Fields & 0xff;
    bool Op = Fields >> 12 != 0;
    OS << (Mode == 15         ? "fmov"
           : Op && Mode != 14 ? "mvni"
                              : "movi")
       << '\t' << nameOf(Slot, 0);
    if (Mode == 15) {
      OS << (Op ? ".2d, " : ".4s, ");
      printFloat(Slot + 1);
    } else if (Mode != 14) {
      OS << (Mode & 8 ? ".8h, #" : ".4s, #") << Imm << ", lsl #"
         << (Mode & 6) * 4;
    } else if (Op) {
      OS << ".2d, #0x";
      for (int Byte = 8; Byte-- != 0;)
        OS << (Imm >> Byte & 1 ? "ff" : "00");
    } else {
      OS << ".16b, #" << Imm;
    }
  }

private:
  static constexpr std::array Conditions{"eq", "ne", "hs", "lo", "mi",
                                         "pl", "vs", "vc", "hi", "ls",
                                         "ge", "lt", "gt", "le"};

  int64_t valueOf(unsigned Slot) const { return MF.getImm(Operands[Slot]); }
  const char *nameOf(unsigned Slot, unsigned NameIndex) const {
    return RegisterAsmNames[Operands[Slot].getPhysReg()][NameIndex];
  }
  void printScalar(char Size, unsigned Slot) {
    OS << Size << MF.Tables->Registers[Operands[Slot].getPhysReg()].Encoding;
  }
  void printExtension(int64_t Kind, int64_t Shift) {
    static constexpr std::array Extensions{"uxtb", "uxth", "uxtw", "lsl",
                                           "sxtb", "sxth", "sxtw"};
    OS << ", " << Extensions[Kind];
    if (Shift != 0)
      OS << " #" << Shift;
  }
};

} // namespace

void AArch64Emitter::encode(const MachineFunction &MF, const MachineInstr &MI,
                            CodeCursor &Out) const {
  Encoder E(MF, MI, Out);
  encodeInstruction(E, MI.Opcode);
}

void AArch64Emitter::print(const MachineFunction &MF, const MachineInstr &MI,
                           AsmNames &Names, llvm::raw_ostream &OS) const {
  Printer P(MF, MI, Names, OS);
  printInstruction(P, MI.Opcode, OS);
}

} // namespace dagsel
