// The constraints of inline assembly. The flags, the MMX registers and the
// stack of x87 hold no values of dagsel's, so operands are carried there and
// back.

#include "X86.h"
#include "X86Lowering.h"
#include "dagsel/SelectionDAG/AsmLowering.h"
#include "dagsel/Support/AllowList.h"

namespace dagsel {

using namespace X86;
using llvm::StringRef;

/// Until the statement is complete, these stand for any register of their kind.
static constexpr StringRef AnyOfStack = "st(?)", AnyOfMMX = "mm?";

static AsmPlace findConstantPlace(char Letter, const AsmValue &V) {
  switch (Letter) {
  case 'I':
    return AsmPlace::unsignedUpTo(V, 31);
  case 'J':
    return AsmPlace::unsignedUpTo(V, 63);
  case 'K':
    return AsmPlace::signedIn(V, INT8_MIN, INT8_MAX);
  case 'L':
    return AsmPlace::number(V,
                            V.Unsigned == UINT8_MAX ||
                                V.Unsigned == UINT16_MAX ||
                                V.Unsigned == UINT32_MAX,
                            static_cast<int64_t>(V.Unsigned));
  case 'M':
    return AsmPlace::unsignedUpTo(V, 3);
  case 'N':
    return AsmPlace::unsignedUpTo(V, UINT8_MAX);
  case 'O':
    return AsmPlace::unsignedUpTo(V, INT8_MAX);
  case 'e':
    return AsmPlace::signedIn(V, INT32_MIN, INT32_MAX);
  case 'Z':
    return AsmPlace::unsignedUpTo(V, UINT32_MAX);
  default:
    return {};
  }
}

static AsmPlace findUnallocatedPlace(StringRef Name, const AsmValue &V) {
  if (Name.starts_with("@cc") && V.IsOutput && V.VT.isScalarInteger())
    return AsmPlace::named(Name, MVT::i8);
  if (Name.starts_with("st") &&
      llvm::is_contained({MVT::f32, MVT::f64, MVT::f80}, V.VT))
    return AsmPlace::named(Name == "st" ? "st(0)" : Name);
  if (Name.starts_with("mm") && V.VT && V.VT.getSizeInBits() <= 64)
    return AsmPlace::named(Name, MVT::i64);
  return {};
}

AsmPlace X86Lowering::findAsmPlace(StringRef Code, const AsmValue &V) const {
  StringRef Name = getNamedRegister(Code);
  if (AsmPlace Place = findUnallocatedPlace(Code == "f"   ? AnyOfStack
                                            : Code == "t" ? "st(0)"
                                            : Code == "u" ? "st(1)"
                                            : Code == "y" ? AnyOfMMX
                                                          : Name,
                                            V))
    return Place;
  if (containsWord("ah bh ch dh", Name))
    return {};
  bool IsFloat = V.VT && (V.VT.isVector() || V.VT.isFloatingPoint());
  if (containsWord("x v Yi Yt Y2", Code) || (Code == "X" && IsFloat))
    return placeInRegisterLike(*this, XMM0, V);
  if (Code == "Yz")
    return placeInRegisterLike(*this, XMM0, V, {XMM0});
  if (containsWord("q l jr jR", Code))
    return placeInIntegers(*this, V);
  if (Code == "Q")
    return placeInIntegers(*this, V, {RAX, RCX, RDX, RBX});
  if (Code == "R")
    return placeInIntegers(*this, V, {RAX, RCX, RDX, RSI, RDI, RBX, RBP});
  if (Code == "A")
    return placeInIntegers(*this, V, {RAX, RDX});
  if (Code == "Ws")
    return TargetLowering::findAsmPlace("s", V);
  constexpr std::array Singles{RAX, RBX, RCX, RDX, RSI, RDI};
  if (size_t No = StringRef("abcdSD").find(Code);
      Code.size() == 1 && No < Singles.size())
    return placeInIntegers(*this, V, {Singles[No]});
  if (AsmPlace Place =
          Code.size() == 1 ? findConstantPlace(Code[0], V) : AsmPlace())
    return Place;
  return TargetLowering::findAsmPlace(Code, V);
}

/// Gives each of the inputs or outputs that is named `Any` the first name that
/// is free.
static void chooseNames(AsmStatement &Statement, StringRef Any,
                        llvm::ArrayRef<std::string> Clobbers) {
  constexpr char NumRegisters = 8;
  bool IsStack = Any == AnyOfStack;
  for (AsmOperand &Each : Statement.Operands) {
    if (Each.Name == Any && Each.TiedTo >= 0)
      Each.Name = Statement.Operands[Each.TiedTo].Name;
    for (char No = 0; No != NumRegisters && Each.Name == Any; ++No) {
      std::string Name = Any.str();
      Name[Name.find('?')] = static_cast<char>('0' + No);
      // The stack has the inputs at the start, and the outputs at the end.
      auto HasName = [&](const AsmOperand &Other) {
        return Other.Name == Name &&
               (!IsStack || Other.IsOutput == Each.IsOutput);
      };
      if (llvm::none_of(Statement.Operands, HasName) &&
          (IsStack || !llvm::is_contained(Clobbers, Name)))
        Each.Name = Name;
    }
  }
}

/// The text pops the inputs that are tied or clobbered, and pushes the outputs.
static void carryOnStack(AsmStatement &Statement,
                         llvm::ArrayRef<std::string> Clobbers) {
  llvm::SmallVector<size_t, 8> Inputs, Outputs;
  for (auto [No, Each] : llvm::enumerate(Statement.Operands))
    if (Each.Role == AsmOperand::Named && Each.Name.starts_with("st("))
      (Each.IsOutput ? Outputs : Inputs).push_back(No);
  auto NameOf = [&](size_t No) { return Statement.Operands[No].Name; };
  auto Carry = [&](size_t No) {
    unsigned Bits = Statement.Operands[No].Bits;
    std::string Size = Bits == 32 ? "s" : Bits == 64 ? "l" : "t";
    carryOperand(Statement, No, "fld" + Size + " {1}", "fstp" + Size + " {1}");
  };
  std::ranges::sort(Inputs, std::greater(), NameOf);
  std::ranges::sort(Outputs, std::less(), NameOf);
  std::ranges::for_each(Inputs, Carry);
  std::ranges::for_each(Outputs, Carry);
  for (size_t No : Inputs) {
    std::string Name = NameOf(No);
    bool IsPopped = llvm::is_contained(Clobbers, Name) ||
                    (Name == "st(0)" && llvm::is_contained(Clobbers, "st")) ||
                    Statement.Operands[No].TiedTo >= 0;
    if (!IsPopped)
      Statement.After += "\tfstp %st(0)\n";
  }
}

void X86Lowering::carryAsmOperands(AsmStatement &Statement,
                                   llvm::ArrayRef<std::string> Clobbers) const {
  chooseNames(Statement, AnyOfStack, Clobbers);
  chooseNames(Statement, AnyOfMMX, Clobbers);
  for (auto [No, Each] : llvm::enumerate(Statement.Operands)) {
    StringRef Name = Each.Name;
    if (Each.Role != AsmOperand::Named || Name.starts_with("st("))
      continue;
    if (Name.consume_front("@cc"))
      carryOperand(Statement, No, "", ("set" + Name + " {1}").str());
    else
      carryOperand(Statement, No, "movq {1}, {0:q}", "movq {0:q}, {1}");
  }
  carryOnStack(Statement, Clobbers);
}

} // namespace dagsel
