// The escapes are those of LLVM's IR: $N and ${N:m} for an operand, $$ for a
// dollar sign, $(a$|b$) for a choice by syntax, and ${:name} for three
// specials.

#include "dagsel/Emit/Statements.h"

#include "dagsel/Support/InlineAssembly.h"

#include "llvm/ADT/StringExtras.h"

namespace dagsel {

using llvm::ArrayRef;
using llvm::StringRef;

namespace {

class StatementFiller {
public:
  StatementFiller(const MachineFunction &MF, const MachineInstr &MI,
                  const TargetEmitter &Target, unsigned Serial, AsmNames &Names,
                  llvm::raw_string_ostream &OS)
      : Statement(MF.getStatement(MI)), MF(MF), Target(Target), Serial(Serial),
        Names(Names), OS(OS) {
    ArrayRef<MachineOperand> Ops = MF.operands(MI);
    Labels = Ops.drop_until(
        [](MachineOperand Op) { return Op.Role == MachineOperand::Block; });
    unsigned Next = 1;
    for (const AsmOperand &Each : Statement.Operands) {
      unsigned First = Next;
      if (Each.Role == AsmOperand::Register)
        Next += Each.NumParts;
      // An address is one register, or else ends with an immediate.
      for (bool IsOpen = Each.Role == AsmOperand::Memory; IsOpen; ++Next) {
        const OperandDesc *Slot = MF.findConstraint(MI, MF.getDesc(MI), Next);
        IsOpen = (Slot->Flags & OperandDesc::InAddress) &&
                 Slot->Role != OperandDesc::Immediate;
      }
      Parts.push_back(Ops.slice(First, Next - First));
    }
  }

  std::string fill(StringRef Text, bool IsSecondSyntax) {
    InSecondSyntax = IsSecondSyntax;
    expand(Text);
    if (!OS.str().empty() && OS.str().back() != '\n')
      OS << '\n';
    return std::exchange(OS.str(), {});
  }

  const AsmStatement &Statement;
  /// The first escape that is wrong.
  std::optional<StringRef> Fault;

private:
  bool printOperand(size_t No, char Modifier) {
    if (No >= Parts.size())
      return false;
    const AsmOperand &Operand = Statement.Operands[No];
    AsmMention Mention{Operand, Parts[No], Modifier, InSecondSyntax, Names, OS};
    bool IsNumber = Operand.Role == AsmOperand::Constant &&
                    Operand.Symbol == SymbolId::None;
    if (Operand.Role == AsmOperand::Label && !Operand.Name.empty())
      OS << Operand.Name << Serial;
    else if (Operand.Role == AsmOperand::Label)
      return printLabel(Operand.Value);
    else if (Operand.Role == AsmOperand::Constant &&
             (Modifier == 'c' || Modifier == 'l'))
      Mention.printConstant();
    else if (IsNumber && Modifier == 'n')
      OS << static_cast<int64_t>(-static_cast<uint64_t>(Operand.Value));
    else
      return Target.printAsmOperand(MF, Mention);
    return true;
  }

  bool printLabel(uint64_t No) {
    if (No < Labels.size())
      Names.print(Labels[No]);
    return No < Labels.size();
  }

  /// `Escape` is what follows the dollar sign, without any braces.
  bool printEscape(StringRef Escape) {
    auto [Number, Modifier] = Escape.split(':');
    if (size_t No = 0; !Number.getAsInteger(10, No))
      return Modifier.size() <= 1 &&
             printOperand(No, Modifier.empty() ? '\0' : Modifier[0]);
    if (Escape == ":uid")
      OS << Serial;
    else if (Escape == ":comment")
      OS << Target.getFormat().CommentMark;
    else if (Escape == ":private")
      OS << ".L";
    else
      return false;
    return true;
  }

  void expand(StringRef Rest) {
    // Within a choice: how many of its variants have ended.
    std::optional<unsigned> Variant;
    while (!Rest.empty()) {
      bool IsShown = !Variant || *Variant == unsigned{InSecondSyntax};
      StringRef Start = Rest;
      if (!Rest.consume_front("$")) {
        StringRef Plain = Rest.take_front(Rest.find('$'));
        OS << (IsShown ? Plain : "");
        Rest = Rest.drop_front(Plain.size());
      } else if (Rest.consume_front("$")) {
        // The second syntax marks no immediates.
        OS << (IsShown && !InSecondSyntax ? "$" : "");
      } else if (Rest.consume_front("(")) {
        Variant = 0;
      } else if (Rest.consume_front("|")) {
        OS << (Variant ? "" : "|");
        Variant = Variant ? std::optional(*Variant + 1) : std::nullopt;
      } else if (Rest.consume_front(")")) {
        OS << (std::exchange(Variant, std::nullopt) ? "" : "}");
      } else {
        bool HasBraces = Rest.consume_front("{");
        StringRef Escape = HasBraces ? Rest.take_front(Rest.find('}'))
                                     : Rest.take_while(llvm::isDigit);
        Rest = Rest.drop_front(Escape.size());
        bool IsClosed = !HasBraces || Rest.consume_front("}");
        if ((!IsClosed || (IsShown && !printEscape(Escape))) && !Fault)
          Fault = Start.drop_back(Rest.size());
      }
    }
  }

  const MachineFunction &MF;
  const TargetEmitter &Target;
  unsigned Serial;
  AsmNames &Names;
  llvm::raw_string_ostream &OS;
  /// By operand of the statement.
  llvm::SmallVector<ArrayRef<MachineOperand>, 8> Parts;
  ArrayRef<MachineOperand> Labels;
  bool InSecondSyntax = false;
};

} // namespace

llvm::Expected<FilledStatement>
fillStatement(const MachineFunction &MF, const MachineInstr &MI,
              const TargetEmitter &Target, unsigned Serial, AsmNames &Names,
              llvm::raw_string_ostream &Scratch) {
  StatementFiller Filler(MF, MI, Target, Serial, Names, Scratch);
  const AsmStatement &Statement = Filler.Statement;
  FilledStatement Filled{
      Filler.fill(Statement.Before, false),
      Filler.fill(Statement.Text, Statement.UsesSecondSyntax),
      Filler.fill(Statement.After, false)};
  if (!Filler.Fault)
    return Filled;
  return llvm::createStringError(
      Statement.Location + (Statement.Location.empty() ? "" : ": ") + "'" +
      Filler.Fault->take_front(32) +
      "' in inline assembly is no operand, or no form of one");
}

} // namespace dagsel
