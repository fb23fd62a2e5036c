// The operands of instructions, in the unified syntax.

#include "Thumb2Emitter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <cmath>

#include "Thumb2GenAsmPrinter.inc"

namespace dagsel {

using namespace Thumb2;

namespace {

constexpr const char *ConditionNames[] = {"eq", "ne", "hs", "lo", "mi",
                                          "pl", "vs", "vc", "hi", "ls",
                                          "ge", "lt", "gt", "le", ""};

// The generated code calls these by name, so some hide those of the base.
// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
class Printer : public OperandPrinter<RegisterAsmNames> {
public:
  using OperandPrinter::OperandPrinter;

  // Suffixes.

  void printCondition(unsigned Slot) { OS << ConditionNames[valueAt(Slot)]; }
  void printOppositeCondition(unsigned Slot) {
    OS << ConditionNames[valueAt(Slot) ^ 1];
  }
  void printZeroCondition(unsigned Slot) {
    OS << (valueAt(Slot) == COND_EQ ? "z" : "nz");
  }
  void printSetsFlags(unsigned Slot) {
    OS << (Operands[Slot].isPhysical() ? "s" : "");
  }
  /// A negative offset has no narrow form, and LLVM's assembler no ".w" for it.
  void printQualifier(unsigned Slot) {
    OS << (valueAt(Slot + 1) < 0 ? "" : ".w");
  }
  void printITMask(unsigned Slot) {
    int32_t Then = valueAt(Slot - 1) & 1;
    for (int32_t Mask = valueAt(Slot); (Mask & 7) != 0; Mask <<= 1)
      OS << ((Mask >> 3 & 1) == Then ? 't' : 'e');
  }

  // Registers.

  void printRegister(unsigned Slot) {
    OS << RegisterAsmNames[Operands[Slot].getPhysReg()][0];
  }
  void printShifted(unsigned Slot) {
    static constexpr const char *Kinds[] = {"lsl", "lsr", "asr", "ror"};
    printRegister(Slot);
    OS << ", " << Kinds[valueAt(Slot + 1) % 4] << " #" << valueAt(Slot + 1) / 4;
  }
  void printBitField(unsigned Slot) {
    printRegister(Slot);
    OS << ", #" << valueAt(Slot + 1) << ", #" << valueAt(Slot + 2);
  }
  void printRegisterList(unsigned Slot) {
    llvm::ListSeparator Comma;
    OS << '{';
    for (unsigned Number = 0; Number != 16; ++Number)
      if ((valueAt(Slot) >> Number & 1) != 0)
        OS << Comma << (Number == 15 ? "pc" : RegisterAsmNames[R0 + Number][0]);
    OS << '}';
  }
  void printSavedDoubles(unsigned Slot) {
    OS << "{d8";
    if (valueAt(Slot) > 1)
      OS << "-d" << 7 + valueAt(Slot);
    OS << '}';
  }

  // Immediates.

  void printNumber(unsigned Slot) { OS << valueAt(Slot); }
  void printImmediate(unsigned Slot) { OS << '#' << valueAt(Slot); }
  void printOneMore(unsigned Slot) { OS << '#' << valueAt(Slot) + 1; }
  void printModifiedImmediate(unsigned Slot) {
    OS << '#' << Operands[Slot].Value;
  }
  void printRotation(unsigned Slot) {
    if (valueAt(Slot) != 0)
      OS << ", ror #" << valueAt(Slot);
  }
  void printFloatImmediate(unsigned Slot) {
    int32_t Bits = valueAt(Slot);
    double Size = std::ldexp(16 + (Bits & 15), ((Bits >> 4 & 7) ^ 4) - 7);
    OS << llvm::format("#%e", (Bits & 0x80) != 0 ? -Size : Size);
  }

  // Addresses and symbols.

  void printAddress(unsigned Slot) {
    OS << '[';
    printRegister(Slot);
    if (valueAt(Slot + 1) != 0)
      OS << ", #" << valueAt(Slot + 1);
    OS << ']';
  }
  void printIndexedAddress(unsigned Slot) {
    printBaseAndIndex(Slot, valueAt(Slot + 2));
  }
  void printUnshiftedAddress(unsigned Slot) { printBaseAndIndex(Slot, 0); }

  void printSymbol(unsigned Slot) { Names.print(Operands[Slot]); }
  void printSymbolPlus(unsigned Slot) {
    static constexpr const char *Suffixes[] = {
        "", "", "(GOT_PREL)", "(TPOFF)", "(GOTTPOFF)", "(TLSGD)"};
    printSymbol(Slot);
    OS << Suffixes[Operands[Slot].TargetFlags];
    if (int32_t Offset = valueAt(Slot + 1))
      OS << (Offset > 0 ? "+" : "") << Offset;
  }
  /// With a suffix, the value is relative to the word itself already.
  void printRelativeSymbol(unsigned Slot) {
    printSymbolPlus(Slot);
    OS << (Operands[Slot].TargetFlags == MO_PCREL ? "-(" : "+(.-4-");
    printTarget(Slot + 2);
    OS << (Operands[Slot].TargetFlags == MO_PCREL ? "+4)" : ")");
  }

private:
  int32_t valueAt(unsigned Slot) const { return Operands[Slot].getImm(); }

  void printBaseAndIndex(unsigned Slot, int32_t Shift) {
    OS << '[';
    printRegister(Slot);
    OS << ", ";
    printRegister(Slot + 1);
    if (Shift != 0)
      OS << ", lsl #" << Shift;
    OS << ']';
  }
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

} // namespace

void Thumb2Emitter::print(const MachineFunction &MF, const MachineInstr &MI,
                          AsmNames &Names, llvm::raw_ostream &OS) const {
  Printer P(MF, MI, Names, OS);
  printInstruction(P, MI.Opcode, OS);
}

} // namespace dagsel
