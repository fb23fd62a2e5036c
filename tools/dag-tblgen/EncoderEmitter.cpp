// -gen-encoder: a function template that calls the steps of an instruction's
// Encoding on the target's encoder. Instructions that differ only in their
// numbers share one piece of code, and read those numbers from a table.

#include "Output.h"
#include "dagsel/Patterns/PatternSet.h"

#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace dagsel;
using namespace dagsel::tblgen;

/// Returns the code of an instruction's steps, and appends their numbers.
static std::string compileEncoding(const InstrModel &Instr,
                                   std::vector<uint32_t> &Numbers) {
  const Record *Def = Instr.Def;
  const DagInit *Steps = Def->getValueAsDag("Encoding");
  if (Steps->arg_empty() && !Def->getValueAsBit("isPseudo"))
    PrintError(Def, "'" + Def->getName() + "' needs an Encoding, or isPseudo");
  std::string Code;
  raw_string_ostream OS(Code);
  size_t First = Numbers.size();
  for (const Init *Value : Steps->getArgs()) {
    const auto *Step = dyn_cast<DagInit>(Value);
    const Record *Head = Step ? Step->getOperatorAsDef(Def->getLoc()) : nullptr;
    if (!Head || !Head->isSubClassOf("EncodingStep"))
      PrintFatalError(Def, "'" + Value->getAsString() +
                               "' is not an EncodingStep with its arguments");
    OS << "    E." << Head->getValueAsString("Method") << "(";
    for (unsigned I = 0; I != Step->getNumArgs(); ++I) {
      OS << (I ? ", " : "");
      if (Step->getArgName(I)) {
        OS << "E.operand(" << Instr.getOperand(Step->getArgNameStr(I)).FirstSlot
           << ")";
        continue;
      }
      const auto *Number =
          dyn_cast_or_null<IntInit>(Step->getArg(I)->convertInitializerTo(
              IntRecTy::get(Def->getRecords())));
      const auto *Kind = dyn_cast<DefInit>(Step->getArg(I));
      if (!Number && !(Kind && Kind->getDef()->isSubClassOf("FixupKind")))
        PrintFatalError(Def, "an argument of '" + Head->getName() +
                                 "' is neither a number nor an operand");
      OS << "Numbers[" << Numbers.size() - First << "]";
      Numbers.push_back(Number ? Number->getValue()
                               : getFixupKind(Kind->getDef()));
    }
    OS << ");\n";
  }
  return Code;
}

static void emitEncoder(const RecordKeeper &Records, raw_ostream &OS) {
  TargetModel Target(Records);
  emitSourceFileHeader("Instruction encodings", OS);
  OS << "namespace dagsel::" << Target.Name
     << " {\nstruct EncodingRow { uint16_t Shape, FirstNumber; };\n";
  Interner<std::string> Shapes;
  std::vector<uint32_t> Numbers;
  writeArray(OS, "EncodingRow", "EncodingRows", Target.Instrs,
             [&](const InstrModel &Instr) {
               size_t First = Numbers.size();
               OS << "{" << Shapes.intern(compileEncoding(Instr, Numbers))
                  << ", " << First << "}";
             });
  writeArray(OS, "uint32_t", "EncodingNumbers", Numbers,
             [&](uint32_t Number) { OS << hex(Number); });
  OS << "template <typename Encoder> inline void "
        "encodeInstruction([[maybe_unused]] "
        "Encoder &E, unsigned Opcode) {\n";
  if (hasTargetBit(Records, "HasBigEndianCode"))
    OS << "  static_assert(Encoder::IsBigEndian, \"the target needs a "
          "BigEndianWordEncoder\");\n";
  OS << "  [[maybe_unused]] const uint32_t *Numbers = EncodingNumbers.data() + "
        "EncodingRows[Opcode].FirstNumber;\n"
        "  switch (EncodingRows[Opcode].Shape) {\n";
  for (auto [Shape, Code] : enumerate(Shapes.values()))
    OS << "  case " << Shape << ":\n" << Code << "    break;\n";
  OS << "  }\n}\n} // namespace dagsel::" << Target.Name << "\n";
}

static Generator<emitEncoder> EncoderOption("gen-encoder",
                                            "Generate the instruction encoder");
