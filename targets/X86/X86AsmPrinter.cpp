// The operands of instructions, in AT&T syntax.

#include "X86Emitter.h"

#include "llvm/Support/raw_ostream.h"

#include "X86GenAsmPrinter.inc"

namespace dagsel {

using namespace X86;

namespace {

/// Each PrintMethod takes the position of its first operand.
class OperandPrinter {
public:
  OperandPrinter(const MachineFunction &MF, const MachineInstr &MI,
                 AsmNames &Names, llvm::raw_ostream &OS)
      : MF(MF), Desc(MF.getDesc(MI)), Operands(MF.operands(MI)), Names(Names),
        OS(OS) {}

  void printRegister(unsigned Slot) {
    RegClassId Class = Desc.OperandList[Slot].RegClass;
    OS << '%'
       << RegisterAsmNames[Operands[Slot].getPhysReg()]
                          [Machine.RegClasses[Class].NameIndex];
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

  void printTarget(unsigned Slot) { Names.print(Operands[Slot]); }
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

  const MachineFunction &MF;
  const InstrDesc &Desc;
  llvm::ArrayRef<MachineOperand> Operands;
  AsmNames &Names;
  llvm::raw_ostream &OS;
};

} // namespace

void X86Emitter::print(const MachineFunction &MF, const MachineInstr &MI,
                       AsmNames &Names, llvm::raw_ostream &OS) const {
  OperandPrinter Printer(MF, MI, Names, OS);
  printInstruction(Printer, MI.Opcode, OS);
}

} // namespace dagsel
