// The constraints and the operands of inline assembly.

#include "AArch64.h"
#include "AArch64Emitter.h"
#include "AArch64Immediates.h"
#include "AArch64Lowering.h"
#include "dagsel/SelectionDAG/AsmLowering.h"
#include "dagsel/Support/AllowList.h"

namespace dagsel {

using namespace AArch64;
using llvm::StringRef;

static AsmPlace findConstantPlace(char Letter, const AsmValue &V) {
  auto Unsigned = static_cast<int64_t>(V.Unsigned);
  unsigned Bits = Letter == 'K' || Letter == 'M' ? 32 : 64;
  bool Fits = llvm::isUIntN(Bits, V.Unsigned);
  switch (Letter) {
  case 'I':
    return AsmPlace::number(V, Unsigned >= 0 && isArithmeticImmediate(Unsigned),
                            Unsigned);
  case 'J':
    return AsmPlace::number(V, V.Signed <= 0 && isArithmeticImmediate(V.Signed),
                            V.Signed);
  case 'K':
  case 'L':
    return AsmPlace::number(V, Fits && encodeLogicalImmediate(V.Unsigned, Bits),
                            Unsigned);
  case 'M':
  case 'N':
    return AsmPlace::number(
        V, Fits && buildConstant(V.Unsigned, Bits).size() == 1, Unsigned);
  case 'z':
  case 'Z':
    if (V.isNumber() && V.Unsigned == 0)
      return {.Role = AsmOperand::Constant, .Name = "xzr"};
    return {};
  default:
    return {};
  }
}

AsmPlace AArch64Lowering::findAsmPlace(StringRef Code,
                                       const AsmValue &V) const {
  StringRef Name = getNamedRegister(Code);
  if (Name.starts_with("@cc") && V.IsOutput && V.VT.isScalarInteger())
    return AsmPlace::named(Name, MVT::i64);
  if (containsWord("x17 w17 x18 w18", Name) && V.VT &&
      V.VT.getSizeInBits() <= 64)
    return AsmPlace::named(("x" + Name.drop_front()).str(), MVT::i64);
  bool IsFloat = V.VT && (V.VT.isVector() || V.VT.isFloatingPoint());
  if (Code == "w" || (Code == "X" && IsFloat))
    return placeInRegisterLike(*this, V0, V);
  if (Code == "x" || Code == "y")
    return placeInRegisterLike(*this, V0, V,
                               listRegisters(V0, Code == "x" ? V15 : V7));
  if (Code == "Uci" || Code == "Ucj")
    return placeInIntegers(*this, V,
                           Code == "Uci" ? listRegisters(X8, X11)
                                         : listRegisters(X12, X15));
  // A pair starts at an even register.
  if (Code == "r" && V.VT && V.VT.getSizeInBits() == 128)
    return placeInIntegers(*this, V, listRegisters(X0, X15));
  if (Code == "Q" || Code == "S")
    return TargetLowering::findAsmPlace(Code == "Q" ? "m" : "s", V);
  if (AsmPlace Place =
          Code.size() == 1 ? findConstantPlace(Code[0], V) : AsmPlace())
    return Place;
  return TargetLowering::findAsmPlace(Code, V);
}

void AArch64Lowering::carryAsmOperands(AsmStatement &Statement,
                                       llvm::ArrayRef<std::string>) const {
  for (auto [No, Each] : llvm::enumerate(Statement.Operands))
    if (StringRef Name = Each.Name; Name.consume_front("@cc"))
      carryOperand(Statement, No, "", ("cset {1}, " + Name).str());
    else if (Each.Role == AsmOperand::Named)
      carryOperand(Statement, No, "mov {0}, {1}", "mov {1}, {0}");
}

bool AArch64Emitter::printAsmOperand(const MachineFunction &MF,
                                     const AsmMention &Mention) const {
  const AsmOperand &Operand = Mention.Operand;
  char Modifier = Mention.Modifier;
  bool IsOfInteger = Modifier == 'w' || Modifier == 'x';
  llvm::raw_ostream &OS = Mention.OS;
  if (Operand.Role == AsmOperand::Constant) {
    bool IsZero = Operand.Symbol == SymbolId::None && Operand.Value == 0;
    if (IsZero && (IsOfInteger || !Operand.Name.empty()))
      OS << (Modifier == 'w' ? "wzr" : "xzr");
    else
      Mention.printConstant();
    return true;
  }
  if (StringRef Name = Operand.Name; Operand.Role == AsmOperand::Named) {
    OS << (Modifier == 'w' ? "w" + Name.ltrim('x').str() : Name.str());
    return (Modifier == 0 || IsOfInteger) && !Name.starts_with('@');
  }
  // The second of a pair.
  if (Modifier == 'H' && Mention.Parts.size() != 2)
    return false;
  PhysReg Reg = Mention.Parts[Modifier == 'H'].getPhysReg();
  unsigned Number = MF.Tables->Registers[Reg].Encoding;
  if (Operand.Role == AsmOperand::Memory || Modifier == 'a') {
    OS << "[x" << Number << ']';
    return (Modifier == 0 || Modifier == 'a') && Reg < V0;
  }
  char Usual = Reg >= V0 ? 'v' : 'x';
  OS << (Modifier == 0 || Modifier == 'H' ? Usual : Modifier) << Number;
  return Modifier == 0 ||
         StringRef(Reg >= V0 ? "bhsdqz" : "wxH").contains(Modifier);
}

} // namespace dagsel
