// Writes and reads the lines that list a function's inline assembly.

#include "DAGText/FunctionParser.h"
#include "DAGText/Keywords.h"
#include "dagsel/Support/InlineAssembly.h"

#include "llvm/ADT/StringExtras.h"

namespace dagsel {

namespace {
template <typename Record, typename Type> struct Field {
  const char *Keyword;
  Type Record::*Member;
};
} // namespace

static constexpr Field<AsmStatement, std::string> StatementTexts[] = {
    {"before", &AsmStatement::Before},
    {"after", &AsmStatement::After},
    {"at", &AsmStatement::Location}};
static constexpr Field<AsmStatement, bool> StatementFlags[] = {
    {"second_syntax", &AsmStatement::UsesSecondSyntax},
    {"calls", &AsmStatement::MakesCalls},
    {"unwinds", &AsmStatement::MayUnwind},
    {"pure", &AsmStatement::IsPure}};

void TextWriter::writeAsmOperand(const AsmOperand &Operand) {
  OS << keywords::AsmRoles[Operand.Role] << (Operand.IsOutput ? " out" : "")
     << (Operand.IsEarly ? " early" : "");
  if (Operand.Bits != 0)
    OS << " bits " << Operand.Bits;
  if (Operand.NumParts != 1)
    OS << " parts " << unsigned{Operand.NumParts};
  if (Operand.TiedTo >= 0)
    OS << " tied " << int{Operand.TiedTo};
  if (Operand.Value != 0)
    OS << " value " << Operand.Value;
  if (Operand.Symbol != SymbolId::None)
    writeSymbol(OS << " from ", DAG.getModule(), Operand.Symbol,
                Options.SymbolNumbers);
  if (!Operand.Name.empty())
    writeQuoted(OS << " name ", Operand.Name);
}

void TextWriter::writeStatements() {
  for (auto [No, Statement] : llvm::enumerate(*DAG.Info.Statements)) {
    writeQuoted(OS << "  assembly " << No << ' ', Statement.Text);
    OS << " (";
    llvm::interleaveComma(Statement.Operands, OS, [&](const AsmOperand &Each) {
      writeAsmOperand(Each);
    });
    OS << ") clobbers ";
    writeRegisters(Statement.Clobbers);
    for (auto [Keyword, Member] : StatementTexts)
      if (!(Statement.*Member).empty())
        writeQuoted(OS << ' ' << Keyword << ' ', Statement.*Member);
    for (auto [Keyword, Member] : StatementFlags)
      if (Statement.*Member)
        OS << ' ' << Keyword;
    OS << '\n';
  }
}

AsmOperand FunctionParser::readAsmOperand() {
  AsmOperand Operand;
  if (!Tokens.acceptOneOf(keywords::AsmRoles, Operand.Role))
    Tokens.failExpected("register, memory, constant, label or named");
  Operand.IsOutput = Tokens.accept("out");
  Operand.IsEarly = Tokens.accept("early");
  if (Tokens.accept("bits"))
    Operand.Bits = Tokens.readUnsigned(UINT16_MAX);
  if (Tokens.accept("parts"))
    Operand.NumParts =
        std::max<uint64_t>(Tokens.readUnsigned(AsmStatement::MaxParts), 1);
  if (Tokens.accept("tied"))
    Operand.TiedTo =
        static_cast<int8_t>(Tokens.readUnsigned(AsmStatement::MaxParts));
  if (Tokens.accept("value"))
    Operand.Value = Tokens.readSigned();
  if (Tokens.accept("from"))
    Operand.Symbol = Symbols.read();
  if (Tokens.accept("name"))
    Operand.Name = Tokens.readString();
  return Operand;
}

void FunctionParser::readStatement() {
  if (!DAG->Info.Statements)
    DAG->Info.Statements = Statements =
        std::make_shared<std::vector<AsmStatement>>();
  Tokens.expect(llvm::utostr(Statements->size()));
  AsmStatement &Statement = Statements->emplace_back();
  Statement.Text = Tokens.readString();
  Tokens.expect("(");
  Tokens.readList(")", [&] { Statement.Operands.push_back(readAsmOperand()); });
  Tokens.expect("clobbers");
  Statement.Clobbers = readRegisters();
  for (auto [Keyword, Member] : StatementTexts)
    if (Tokens.accept(Keyword))
      Statement.*Member = Tokens.readString();
  for (auto [Keyword, Member] : StatementFlags)
    Statement.*Member = Tokens.accept(Keyword);
}

} // namespace dagsel
