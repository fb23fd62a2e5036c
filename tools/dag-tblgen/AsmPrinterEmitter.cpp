// -gen-asm-printer: a function template that spells an instruction, calling on
// the target's printer for each operand.

#include "Output.h"
#include "dagsel/Patterns/PatternSet.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace dagsel;
using namespace dagsel::tblgen;

/// Each operand becomes three bytes: a 1, then its slot and its method, each
/// plus one so that the string does not end there.
static std::string compileAsmString(const InstrModel &Instr,
                                    Interner<std::string> &Methods) {
  std::string Compiled;
  StringRef Text = Instr.Def->getValueAsString("AsmString");
  while (!Text.empty()) {
    if (Text.consume_front("$$")) {
      Compiled += '$';
    } else if (Text.consume_front("$")) {
      StringRef Name, Method;
      if (Text.consume_front("{")) {
        std::tie(Name, Method) = Text.split('}').first.split(':');
        Text = Text.split('}').second;
      } else {
        Name = Text.take_while([](char C) { return isAlnum(C) || C == '_'; });
        Text = Text.drop_front(Name.size());
      }
      const NamedOperand &Operand = Instr.getOperand(Name);
      if (Method.empty())
        Method = Operand.Def->getValueAsString("PrintMethod");
      Compiled += {1, static_cast<char>(Operand.FirstSlot + 1),
                   static_cast<char>(Methods.intern(Method.str()) + 1)};
    } else {
      Compiled += Text.front();
      Text = Text.drop_front();
    }
  }
  return Compiled;
}

static void emitAsmPrinter(const RecordKeeper &Records, raw_ostream &OS) {
  TargetModel Target(Records);
  emitSourceFileHeader("Assembly printer", OS);
  OS << "namespace dagsel::" << Target.Name << " {\n";
  size_t NumNames = 1;
  for (const RegClassModel &Class : Target.RegClasses)
    NumNames =
        std::max<size_t>(NumNames, Class.Def->getValueAsInt("NameIndex") + 1);
  for (const RegisterModel &Reg : drop_begin(Target.Registers))
    NumNames =
        std::max(NumNames, Reg.Def->getValueAsListOfStrings("AsmNames").size());
  OS << "/// By register and NameIndex. A register's last name serves for the "
        "rest.\n";
  writeArray(
      OS, "std::array<const char *, " + std::to_string(NumNames) + ">",
      "RegisterAsmNames", Target.Registers, [&](const RegisterModel &Reg) {
        std::vector<StringRef> Names =
            Reg.Def ? Reg.Def->getValueAsListOfStrings("AsmNames")
                    : std::vector<StringRef>{""};
        if (Names.empty())
          PrintFatalError(Reg.Def, "a register needs a name");
        Names.resize(NumNames, Names.back());
        OS << "{"
           << join(
                  map_range(Names, [](StringRef Name) { return quoted(Name); }),
                  ", ")
           << "}";
      });
  Interner<std::string> Methods;
  writeArray(OS, "const char *", "AsmStrings", Target.Instrs,
             [&](const InstrModel &Instr) {
               OS << quoted(compileAsmString(Instr, Methods));
             });
  OS << "template <typename Printer> void printInstruction([[maybe_unused]] "
        "Printer &P, unsigned Opcode, llvm::raw_ostream &OS) {\n"
        "  for (const char *Text = AsmStrings[Opcode]; *Text; ++Text) {\n"
        "    if (*Text != 1) {\n      OS << *Text;\n      continue;\n    }\n"
        "    Text += 2;\n    switch (*Text - 1) {\n";
  for (auto [Number, Method] : enumerate(Methods.values()))
    OS << "    case " << Number << ": P." << Method
       << "(Text[-1] - 1); break;\n";
  OS << "    }\n  }\n}\n} // namespace dagsel::" << Target.Name << "\n";
}

static Generator<emitAsmPrinter>
    AsmPrinterOption("gen-asm-printer", "Generate the assembly printer");
