// The constraints and the operands of inline assembly. dagsel keeps no vector
// in a register here, so one of 128 bits is carried there through memory.

#include "Thumb2Emitter.h"
#include "Thumb2Lowering.h"
#include "dagsel/SelectionDAG/AsmLowering.h"
#include "dagsel/Support/AllowList.h"

namespace dagsel {

using namespace Thumb2;
using llvm::StringRef;

/// Until the statement is complete, it stands for any of q8 to q15.
static constexpr StringRef AnyQuad = "q?";

static AsmPlace findConstantPlace(char Letter, const AsmValue &V) {
  auto Bits = static_cast<uint32_t>(V.Signed);
  bool Fits = llvm::isInt<32>(V.Signed);
  switch (Letter) {
  case 'I':
  case 'K':
  case 'L':
    Bits = Letter == 'K' ? ~Bits : Letter == 'L' ? -Bits : Bits;
    return AsmPlace::number(V, Fits && isModifiedImmediate(Bits), V.Signed);
  case 'J':
    return AsmPlace::signedIn(V, -4095, 4095);
  case 'M':
    return AsmPlace::number(
        V, Fits && (Bits <= 32 || std::has_single_bit(Bits)), V.Signed);
  case 'j':
    return AsmPlace::signedIn(V, 0, UINT16_MAX);
  default:
    return {};
  }
}

/// For the baseline, the letters stand for the fields of 16-bit instructions.
static AsmPlace findShortConstantPlace(char Letter, const AsmValue &V) {
  auto InSteps = [&](int64_t Least, int64_t Most, int64_t Step = 1) {
    return AsmPlace::number(
        V, V.Signed >= Least && V.Signed <= Most && V.Signed % Step == 0,
        V.Signed);
  };
  auto Bits = static_cast<uint32_t>(V.Signed);
  switch (Letter) {
  case 'I':
    return InSteps(0, 255);
  case 'J':
    return InSteps(-255, -1);
  case 'K':
    return AsmPlace::number(V,
                            llvm::isInt<32>(V.Signed) && Bits != 0 &&
                                Bits >> std::countr_zero(Bits) <= 0xFF,
                            V.Signed);
  case 'L':
    return InSteps(-7, 7);
  case 'M':
    return InSteps(0, 1020, 4);
  case 'N':
    return InSteps(0, 31);
  case 'O':
    return InSteps(-508, 508, 4);
  default:
    return findConstantPlace(Letter, V);
  }
}

/// R7 and R6 may be needed for the frame, so they come last. A pair is even.
static std::vector<PhysReg> listIntegers(StringRef Code, bool IsPair) {
  if (IsPair)
    return {R0, R1, R2, R3, R4, R5, R8, R9, R10, R11, R6, R7};
  if (Code == "Te")
    return {R0, R2, R12, R4, LR, R8, R10, R6};
  if (Code == "To")
    return {R1, R3, R5, R9, R11, R7};
  if (Code == "h")
    return {R12, LR, R8, R9, R10, R11};
  return Code == "l" ? listRegisters(R0, R7) : std::vector<PhysReg>();
}

AsmPlace Thumb2Lowering::findAsmPlace(StringRef Code, const AsmValue &V) const {
  unsigned Bits = V.VT ? V.VT.getSizeInBits() : 0;
  StringRef Name = getNamedRegister(Code);
  if (containsWord("r l h Te To", Code))
    return placeInIntegers(*this, V, listIntegers(Code, Bits == 64));
  if (std::vector<PhysReg> Found = findRegisters(*this, Name);
      Bits == 64 && Found.size() == 1 && Found[0] < R12)
    return placeInIntegers(*this, V, listRegisters(Found[0], Found[0] + 1));
  unsigned Number = 0;
  bool IsNumbered =
      !Name.empty() && llvm::to_integer(Name.drop_front(), Number, 10);
  if ((Bits == 128 && (Code == "w" || (IsNumbered && Name[0] == 'q'))) ||
      (Bits == 64 && IsNumbered && Name[0] == 'd' && Number >= 16))
    return AsmPlace::named(Name.empty() ? AnyQuad : Name);
  bool IsFloat = V.VT && (V.VT.isVector() || V.VT.isFloatingPoint());
  if (Code == "w" || Code == "t" || (Code == "X" && IsFloat))
    return placeInRegisterLike(*this, Bits <= 32 ? S0 : D0, V);
  if (Code == "x")
    return Bits <= 32
               ? placeInRegisterLike(*this, S0, V, listRegisters(S0, S15))
               : placeInRegisterLike(*this, D0, V, listRegisters(D0, D7));
  if (containsWord("Q Um Un Uq Us Ut Uv Uy", Code))
    return TargetLowering::findAsmPlace("m", V);
  auto FindConstant =
      hasFeatures(FeatureBaseline) ? findShortConstantPlace : findConstantPlace;
  if (AsmPlace Place = Code.size() == 1 ? FindConstant(Code[0], V) : AsmPlace())
    return Place;
  return TargetLowering::findAsmPlace(Code, V);
}

void Thumb2Lowering::carryAsmOperands(
    AsmStatement &Statement, llvm::ArrayRef<std::string> Clobbers) const {
  auto IsTaken = [&](char Kind, unsigned Number) {
    std::string Name = Kind + std::to_string(Number);
    return llvm::is_contained(Clobbers, Name) ||
           llvm::any_of(Statement.Operands, [&](const AsmOperand &Each) {
             return Each.Name == Name;
           });
  };
  for (auto [No, Each] : llvm::enumerate(Statement.Operands)) {
    if (Each.Role != AsmOperand::Named)
      continue;
    if (Each.TiedTo >= 0)
      Each.Name = Statement.Operands[Each.TiedTo].Name;
    for (unsigned N = 8; N != 16 && Each.Name == AnyQuad; ++N)
      if (!IsTaken('q', N) && !IsTaken('d', 2 * N) && !IsTaken('d', 2 * N + 1))
        Each.Name = 'q' + std::to_string(N);
    if (Each.Name[0] == 'q')
      carryOperand(Statement, No, "vld1.8 {{0:e}, {0:f}}, {1}",
                   "vst1.8 {{0:e}, {0:f}}, {1}");
    else if (Each.Name[0] == 'd')
      carryOperand(Statement, No, "vld1.8 {{0}}, {1}", "vst1.8 {{0}}, {1}");
    else
      carryOperand(Statement, No, "mov {0}, {1}", "mov {1}, {0}");
  }
}

static bool printAsmConstant(const AsmMention &Mention) {
  int64_t Value = Mention.Operand.Value;
  bool IsNumber = Mention.Operand.Symbol == SymbolId::None;
  if (IsNumber && (Mention.Modifier == 'B' || Mention.Modifier == 'L')) {
    Mention.OS << (Mention.Modifier == 'B' ? ~Value : Value & UINT16_MAX);
    return true;
  }
  Mention.OS << (IsNumber && Mention.Modifier != 'a' ? "#" : "");
  Mention.printConstant();
  return Mention.Modifier == 0 || StringRef("aPq").contains(Mention.Modifier);
}

bool Thumb2Emitter::printAsmOperand(const MachineFunction &MF,
                                    const AsmMention &Mention) const {
  const AsmOperand &Operand = Mention.Operand;
  char Modifier = Mention.Modifier;
  llvm::raw_ostream &OS = Mention.OS;
  bool IsPlain = Modifier == 0 || Modifier == 'P' || Modifier == 'q';
  if (Operand.Role == AsmOperand::Constant)
    return printAsmConstant(Mention);
  if (Operand.Role == AsmOperand::Named) {
    // The low or the high half of a quad.
    unsigned Number = 0;
    if (StringRef Name = Operand.Name; (Modifier == 'e' || Modifier == 'f') &&
                                       Name.consume_front("q") &&
                                       llvm::to_integer(Name, Number, 10)) {
      OS << 'd' << 2 * Number + (Modifier == 'f');
      return true;
    }
    OS << Operand.Name;
    return IsPlain;
  }
  auto NameOf = [&](MachineOperand Part) {
    return StringRef(MF.Tables->Registers[Part.Value].Name).lower();
  };
  MachineOperand First = Mention.Parts.front();
  if ((Operand.Role == AsmOperand::Memory && IsPlain) || Modifier == 'a') {
    OS << '[' << NameOf(First) << ']';
  } else if (IsPlain || Modifier == 'm' || Modifier == 'Q') {
    OS << NameOf(First);
  } else if ((Modifier == 'H' || Modifier == 'R') &&
             Mention.Parts.size() == 2) {
    OS << NameOf(Mention.Parts[1]);
  } else if (Modifier == 'M') {
    OS << '{' << llvm::join(llvm::map_range(Mention.Parts, NameOf), ", ")
       << '}';
  } else if (Modifier == 'y' && First.Value >= S0 && First.Value < D0) {
    OS << 'd' << (First.Value - S0) / 2 << '[' << (First.Value - S0) % 2 << ']';
  } else {
    return false;
  }
  return true;
}

void Thumb2Emitter::printAsmText(StringRef Text, bool,
                                 llvm::raw_ostream &OS) const {
  OS << Text;
  if (Text.contains(".arm") || Text.contains(".code"))
    OS << "\t.thumb\n";
  if (Text.contains(".syntax"))
    OS << "\t.syntax\tunified\n";
}

} // namespace dagsel
