#include "dagsel/SelectionDAG/AsmLowering.h"

#include "dagsel/Support/AllowList.h"

#include <numeric>

namespace dagsel {

using llvm::StringRef;

std::vector<PhysReg> listRegisters(PhysReg First, PhysReg Last) {
  std::vector<PhysReg> List(Last - First + 1);
  std::iota(List.begin(), List.end(), First);
  return List;
}

StringRef getNamedRegister(StringRef Code) {
  return Code.consume_front("{") && Code.consume_back("}") ? Code : "";
}

std::vector<PhysReg> findRegisters(const TargetLowering &Target,
                                   StringRef Name) {
  std::vector<PhysReg> Found;
  for (auto [Reg, Each] : llvm::enumerate(Target.getTables().NamedRegisters))
    if (!Name.empty() && containsWord(Each.Spellings, Name))
      Found.push_back(Reg);
  return Found;
}

/// An integer fills its register, since a target may promise something of the
/// bits above a narrower one.
AsmPlace placeInIntegers(const TargetLowering &Target, const AsmValue &V,
                         std::vector<PhysReg> Among) {
  if (!V.VT)
    return {};
  MVT Word = Target.getDataLayout().PointerVT;
  unsigned NumParts =
      llvm::divideCeil(V.VT.getSizeInBits(), Word.getSizeInBits());
  if (NumParts > AsmStatement::MaxParts ||
      (!Among.empty() && Among.size() < NumParts))
    return {};
  return {AsmOperand::Register, Word, NumParts, std::move(Among)};
}

AsmPlace placeInRegisterLike(const TargetLowering &Target, PhysReg Model,
                             const AsmValue &V, std::vector<PhysReg> Among) {
  MVT Best;
  for (unsigned I = 0; V.VT && I != NumSimpleTypes; ++I) {
    MVT Each = MVT::get(static_cast<SimpleType>(I));
    if ((Target.getTables().NamedRegisters[Model].Types >> I & 1) &&
        Target.isTypeLegal(Each) &&
        Each.getSizeInBits() >= V.VT.getSizeInBits() &&
        (!Best || Each == V.VT || Each.getSizeInBits() < Best.getSizeInBits()))
      Best = Each;
  }
  if (!Best)
    return {};
  return {AsmOperand::Register, Best, 1, std::move(Among)};
}

static AsmPlace placeInNamed(const TargetLowering &Target, StringRef Name,
                             const AsmValue &V) {
  std::vector<PhysReg> Found = findRegisters(Target, Name);
  if (Found.size() != 1 || !V.VT)
    return {};
  MVT Word = Target.getDataLayout().PointerVT;
  const NamedRegister &Reg = Target.getTables().NamedRegisters[Found[0]];
  if (Reg.Types == 0 || (Reg.Units & Target.getReservedByUser()))
    return V.VT.getSizeInBits() <= Word.getSizeInBits()
               ? AsmPlace::named(StringRef(Reg.Spellings).split(' ').first,
                                 Word)
               : AsmPlace();
  if (Reg.Types >> index(Word.getSimple()) & 1)
    return placeInIntegers(Target, V, Found);
  return placeInRegisterLike(Target, Found[0], V, Found);
}

AsmPlace TargetLowering::findAsmPlace(StringRef Code, const AsmValue &V) const {
  if (StringRef Name = getNamedRegister(Code); !Name.empty())
    return placeInNamed(*this, Name, V);
  if (Code == "r")
    return placeInIntegers(*this, V);
  if (Code == "m" || Code == "o" || Code == "V" || Code == "p")
    return {.Role = AsmOperand::Memory, .IsAddress = Code == "p"};
  if (Code == "n")
    return AsmPlace::number(V, true, V.Signed);
  if (V.IsConstant && (Code == "i" || (Code == "s" && !V.isNumber())))
    return {.Role = AsmOperand::Constant, .Value = V.Signed};
  return {};
}

void carryOperand(AsmStatement &Statement, size_t No, StringRef In,
                  StringRef Out) {
  const AsmOperand &Operand = Statement.Operands[No];
  if (Operand.Value == AsmOperand::NotCarried)
    return;
  std::string &Text = Operand.IsOutput ? Statement.After : Statement.Before;
  Text += '\t';
  for (StringRef Rest = Operand.IsOutput ? Out : In; !Rest.empty();)
    if (Rest.consume_front("{0"))
      Text += "${" + std::to_string(No);
    else if (Rest.consume_front("{1"))
      Text += "${" + std::to_string(Operand.Value);
    else
      Text += std::exchange(Rest, Rest.drop_front()).front();
  Text += '\n';
}

} // namespace dagsel
