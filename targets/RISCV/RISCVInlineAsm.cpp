// The constraints and the operands of inline assembly.

#include "RISCV.h"
#include "RISCVEmitter.h"
#include "RISCVLowering.h"
#include "dagsel/SelectionDAG/AsmLowering.h"

namespace dagsel {

using namespace RISCV;
using llvm::StringRef;

AsmPlace RISCVLowering::findAsmPlace(StringRef Code, const AsmValue &V) const {
  if (Code == "I")
    return AsmPlace::signedIn(V, -2048, 2047);
  if (Code == "J" || Code == "K")
    return AsmPlace::unsignedUpTo(V, Code == "J" ? 0 : 31);
  if (Code == "A" || Code == "S")
    return TargetLowering::findAsmPlace(Code == "A" ? "m" : "s", V);
  // A narrower value would have to be boxed.
  bool IsFloat =
      V.VT && ((V.VT.getSizeInBits() == 32 && hasFeatures(FeatureF)) ||
               (V.VT.getSizeInBits() == 64 && hasFeatures(FeatureD)));
  if (IsFloat && (Code == "f" || (Code == "X" && V.VT.isFloatingPoint())))
    return placeInRegisterLike(*this, FA0, V);
  if (IsFloat && Code == "cf")
    return placeInRegisterLike(*this, FA0, V, listRegisters(FA0, FA5));
  AsmPlace Place = Code == "cr" || Code == "cR"
                       ? placeInIntegers(*this, V, listRegisters(A0, A5))
                   : Code == "R"
                       ? placeInIntegers(*this, V, listRegisters(A0, A7))
                       : TargetLowering::findAsmPlace(Code, V);
  // As every 32-bit value of the ABI is.
  Place.ExtendsSign = V.VT == MVT::i32 && WordVT == MVT::i64;
  return Place;
}

void RISCVLowering::carryAsmOperands(AsmStatement &Statement,
                                     llvm::ArrayRef<std::string>) const {
  for (auto [No, Each] : llvm::enumerate(Statement.Operands))
    if (Each.Role == AsmOperand::Named)
      carryOperand(Statement, No, "mv {0}, {1}", "mv {1}, {0}");
}

bool RISCVEmitter::printAsmOperand(const MachineFunction &MF,
                                   const AsmMention &Mention) const {
  const AsmOperand &Operand = Mention.Operand;
  char Modifier = Mention.Modifier;
  llvm::raw_ostream &OS = Mention.OS;
  bool IsConstant = Operand.Role == AsmOperand::Constant;
  if (Modifier == 'i') {
    OS << (IsConstant ? "i" : "");
    return true;
  }
  if (IsConstant && Modifier == 'z' && Operand.Symbol == SymbolId::None &&
      Operand.Value == 0) {
    OS << "zero";
  } else if (IsConstant) {
    Mention.printConstant();
  } else if (Operand.Role == AsmOperand::Named) {
    OS << Operand.Name;
  } else {
    const RegisterDesc &Reg = MF.Tables->Registers[Mention.Parts[0].Value];
    std::string Name = StringRef(Reg.Name).lower();
    if (Operand.Role == AsmOperand::Memory || Modifier == 'a')
      OS << "0(" << Name << ')';
    else
      OS << (Modifier == 'N' ? std::to_string(Reg.Encoding) : Name);
    return Modifier == 0 || StringRef("aNz").contains(Modifier);
  }
  return Modifier == 0 || Modifier == 'z';
}

} // namespace dagsel
