// The operands of instructions, in AT&T syntax.

#include "X86Emitter.h"

#include "X86GenAsmPrinter.inc"

namespace dagsel {

using namespace X86;

namespace {

// The generated code calls these by name, so some hide those of the base.
// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method)
class Printer : public OperandPrinter<RegisterAsmNames> {
public:
  using OperandPrinter::OperandPrinter;

  void printRegister(unsigned Slot) {
    OS << '%';
    OperandPrinter::printRegister(Slot);
  }

  void printImmediate(unsigned Slot) {
    MachineOperand Op = Operands[Slot];
    OS << '$';
    if (Op.Role == MachineOperand::Immediate ||
        Op.Role == MachineOperand::WideImmediate)
      OS << MF.getImm(Op);
    else
      printSymbolic(Op);
  }

  void printUnsignedByte(unsigned Slot) {
    OS << '$' << (Operands[Slot].getImm() & 0xFF);
  }

  void printCondition(unsigned Slot) {
    static constexpr const char *Suffixes[] = {
        "o", "no", "b", "ae", "e", "ne", "be", "a",
        "s", "ns", "p", "np", "l", "ge", "le", "g"};
    OS << Suffixes[Operands[Slot].getImm()];
  }

  void printSymbol(unsigned Slot) { printSymbolic(Operands[Slot]); }

  void printAddress(unsigned Slot) {
    Address A(&Operands[Slot]);
    bool HasRegister = A.Base != NoRegister || A.Index != NoRegister;
    if (A.Seg != NoSegment)
      OS << (A.Seg == SegmentFS ? "%fs:" : "%gs:");
    if (A.Symbol != nullptr) {
      printSymbolic(*A.Symbol);
      OS << (A.Displacement > 0 ? "+" : "");
    }
    if (A.Displacement != 0 || (A.Symbol == nullptr && !HasRegister))
      OS << A.Displacement;
    if (A.isRIPRelative())
      OS << "(%rip)";
    if (!HasRegister)
      return;
    OS << '(';
    if (A.Base != NoRegister)
      OS << '%' << RegisterAsmNames[A.Base][0];
    if (A.Index != NoRegister) {
      OS << ",%" << RegisterAsmNames[A.Index][0];
      if (A.Log2Scale != 0)
        OS << ',' << (1 << A.Log2Scale);
    }
    OS << ')';
  }

private:
  void printSymbolic(MachineOperand Op) {
    static constexpr const char *Suffixes[] = {
        "", "@PLT", "@GOTPCREL", "@TPOFF", "@GOTTPOFF", "@TLSGD"};
    Names.print(Op);
    OS << Suffixes[Op.TargetFlags];
  }
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

} // namespace

void X86Emitter::print(const MachineFunction &MF, const MachineInstr &MI,
                       AsmNames &Names, llvm::raw_ostream &OS) const {
  Printer P(MF, MI, Names, OS);
  printInstruction(P, MI.Opcode, OS);
}

} // namespace dagsel
