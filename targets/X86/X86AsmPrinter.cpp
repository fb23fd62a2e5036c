// The operands of instructions, in AT&T syntax, and those of inline assembly.

#include "X86Emitter.h"
#include "dagsel/Support/InlineAssembly.h"

#include "llvm/ADT/StringExtras.h"

#include "X86GenAsmPrinter.inc"

namespace dagsel {

using namespace X86;
using llvm::StringRef;

static void printSymbolic(MachineOperand Op, AsmNames &Names,
                          llvm::raw_ostream &OS) {
  static constexpr const char *Suffixes[] = {
      "", "@PLT", "@GOTPCREL", "@TPOFF", "@GOTTPOFF", "@TLSGD", ""};
  Names.print(Op);
  OS << Suffixes[Op.TargetFlags];
}

static void printDisplacement(const Address &A, AsmNames &Names,
                              llvm::raw_ostream &OS) {
  bool HasRegister = A.Base != NoRegister || A.Index != NoRegister;
  if (A.Symbol != nullptr) {
    printSymbolic(*A.Symbol, Names, OS);
    OS << (A.Displacement > 0 ? "+" : "");
  }
  if (A.Displacement != 0 || (A.Symbol == nullptr && !HasRegister))
    OS << A.Displacement;
}

static void printAddress(const Address &A, AsmNames &Names,
                         llvm::raw_ostream &OS) {
  if (A.Seg != NoSegment)
    OS << (A.Seg == SegmentFS ? "%fs:" : "%gs:");
  printDisplacement(A, Names, OS);
  if (A.isRIPRelative())
    OS << "(%rip)";
  if (A.Base == NoRegister && A.Index == NoRegister)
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

static void printIntelAddress(const Address &A, AsmNames &Names,
                              llvm::raw_ostream &OS) {
  if (A.Seg != NoSegment)
    OS << (A.Seg == SegmentFS ? "fs:" : "gs:");
  llvm::ListSeparator Plus(" + ");
  OS << '[';
  if (A.isRIPRelative())
    OS << Plus << "rip";
  if (A.Base != NoRegister)
    OS << Plus << RegisterAsmNames[A.Base][0];
  if (A.Index != NoRegister)
    OS << Plus << RegisterAsmNames[A.Index][0] << '*' << (1 << A.Log2Scale);
  if (A.Symbol != nullptr)
    printSymbolic(*A.Symbol, Names, OS << Plus);
  OS << Plus << A.Displacement << ']';
}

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

  void printScale(unsigned Slot) { OS << Operands[Slot].getImm(); }

  void printCondition(unsigned Slot) {
    static constexpr const char *Suffixes[] = {
        "o", "no", "b", "ae", "e", "ne", "be", "a",
        "s", "ns", "p", "np", "l", "ge", "le", "g"};
    OS << Suffixes[Operands[Slot].getImm()];
  }

  void printSymbol(unsigned Slot) { printSymbolic(Operands[Slot]); }

  void printAddress(unsigned Slot) {
    dagsel::printAddress(Address(&Operands[Slot]), Names, OS);
  }

private:
  void printSymbolic(MachineOperand Op) {
    dagsel::printSymbolic(Op, Names, OS);
  }
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

} // namespace

void X86Emitter::print(const MachineFunction &MF, const MachineInstr &MI,
                       AsmNames &Names, llvm::raw_ostream &OS) const {
  Printer P(MF, MI, Names, OS);
  printInstruction(P, MI.Opcode, OS);
}

// Inline assembly.

/// These choose the size of a register, and do nothing to other operands.
static bool isSizeOrNone(char Modifier) {
  return Modifier == 0 || StringRef("bhwkqxtg").contains(Modifier);
}

static bool printAsmRegister(PhysReg Reg, const AsmMention &Mention) {
  char Modifier = Mention.Modifier;
  llvm::raw_ostream &OS = Mention.OS;
  StringRef Mark = Mention.InSecondSyntax || Modifier == 'V' ? "" : "%";
  if (Modifier == 'a') {
    OS << (Mention.InSecondSyntax ? "[" : "(%") << RegisterAsmNames[Reg][0]
       << (Mention.InSecondSyntax ? ']' : ')');
    return true;
  }
  if (!isSizeOrNone(Modifier) && !StringRef("AVPc").contains(Modifier))
    return false;
  OS << (Modifier == 'A' ? "*" : "") << Mark;
  if (Reg >= XMM0) {
    bool IsLong =
        Modifier == 't' || (Modifier != 'x' && Mention.Operand.Bits > 128);
    OS << (Modifier == 'g' ? 'z' : IsLong ? 'y' : 'x') << "mm" << Reg - XMM0;
    return !StringRef("bhwkq").contains(Modifier);
  }
  if (Modifier == 'h') {
    OS << RegisterAsmNames[Reg][3][0] << 'h';
    return Reg <= RBX;
  }
  unsigned Bits = Mention.Operand.Bits;
  size_t NameIndex = StringRef("qkwb").find(Modifier == 'V' ? 'q' : Modifier);
  if (NameIndex == StringRef::npos)
    NameIndex = (Bits <= 32) + (Bits <= 16) + (Bits <= 8);
  OS << RegisterAsmNames[Reg][NameIndex];
  return !StringRef("xtg").contains(Modifier);
}

static bool printAsmMemory(const AsmMention &Mention) {
  Address A(Mention.Parts.data());
  char Modifier = Mention.Modifier;
  // The upper half of sixteen bytes.
  A.Displacement += Modifier == 'H' ? 8 : 0;
  if ((Modifier == 'P' || Modifier == 'p') && A.Symbol != nullptr)
    printDisplacement(A, Mention.Names, Mention.OS);
  else if (Mention.InSecondSyntax)
    printIntelAddress(A, Mention.Names, Mention.OS);
  else
    printAddress(A, Mention.Names, Mention.OS);
  return isSizeOrNone(Modifier) || StringRef("aHPp").contains(Modifier);
}

static bool printAsmConstant(const AsmMention &Mention) {
  char Modifier = Mention.Modifier;
  bool IsSymbol = Mention.Operand.Symbol != SymbolId::None;
  bool IsIntel = Mention.InSecondSyntax,
       IsAddress = Modifier == 'a' && IsSymbol;
  if (isSizeOrNone(Modifier))
    Mention.OS << (!IsIntel ? "$" : IsSymbol ? "offset " : "");
  Mention.OS << (Modifier == 'n' ? "-" : IsAddress && IsIntel ? "[rip + " : "");
  Mention.printConstant();
  if (IsAddress)
    Mention.OS << (IsIntel ? "]" : "(%rip)");
  return isSizeOrNone(Modifier) || StringRef("anPp").contains(Modifier);
}

bool X86Emitter::printAsmOperand(const MachineFunction &,
                                 const AsmMention &Mention) const {
  const AsmOperand &Operand = Mention.Operand;
  if (Operand.Role == AsmOperand::Register)
    return printAsmRegister(Mention.Parts.front().getPhysReg(), Mention);
  if (Operand.Role == AsmOperand::Memory)
    return printAsmMemory(Mention);
  if (Operand.Role == AsmOperand::Constant)
    return printAsmConstant(Mention);
  if (Operand.Name == "rsp")
    return printAsmRegister(RSP, Mention);
  Mention.OS << (Mention.InSecondSyntax ? "" : "%") << Operand.Name;
  return !Operand.Name.starts_with('@') && isSizeOrNone(Mention.Modifier);
}

void X86Emitter::printAsmText(StringRef Text, bool InSecondSyntax,
                              llvm::raw_ostream &OS) const {
  OS << (InSecondSyntax ? "\t.intel_syntax noprefix\n" : "") << Text;
  if (InSecondSyntax || Text.contains(".intel_syntax"))
    OS << "\t.att_syntax\n";
  if (Text.contains(".code"))
    OS << "\t.code64\n";
}

} // namespace dagsel
