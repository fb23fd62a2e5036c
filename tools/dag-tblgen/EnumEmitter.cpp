// -gen-enums: the names of a target's features, registers, classes,
// instructions, fixups and nodes, and declarations of its tables.

#include "Output.h"
#include "dagsel/Patterns/TargetModel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace dagsel;
using namespace dagsel::tblgen;

/// The rows are those of data, those of the target's kinds, and then those of
/// bare numbers that need a symbol.
static void emitFixups(const RecordKeeper &Records, raw_ostream &OS) {
  std::vector<const Record *> Data = definitionsOf(Records, "DataRelocations");
  if (Data.size() > 1)
    PrintFatalError(Data[1], "the relocations for data are given twice");
  auto GetList = [&](StringRef Name) {
    return Data.empty() ? std::vector<int64_t>(4)
                        : Data[0]->getValueAsListOfInts(Name);
  };
  std::vector<int64_t> OfSymbols = GetList("SymbolRelocations");
  std::vector<std::tuple<int64_t, bool, StringRef>> Rows;
  for (StringRef List : {"AbsoluteRelocations", "RelativeRelocations"}) {
    if (GetList(List).size() != 4)
      PrintFatalError(Data[0], List + " needs four numbers");
    for (int64_t Type : GetList(List))
      Rows.emplace_back(Type, is_contained(OfSymbols, Type), "Symbol");
  }
  for (const Record *Kind : definitionsOf(Records, "FixupKind")) {
    OS << "inline constexpr FixupKind " << Kind->getName() << " = "
       << hex(getFixupKind(Kind)) << ";\n";
    int64_t Type = Kind->getValueAsInt("ElfType");
    Rows.emplace_back(Type,
                      Kind->getValueAsBit("NeedsSymbol") ||
                          is_contained(OfSymbols, Type),
                      Kind->getValueAsString("Goal"));
  }
  for (int64_t Type : OfSymbols)
    Rows.emplace_back(Type, true, "Symbol");
  OS << "inline ";
  writeArray(OS, "FixupDesc", "Fixups", Rows, [&](const auto &Row) {
    auto [Type, NeedsSymbol, Goal] = Row;
    OS << "{" << Type << ", " << toStringRef(NeedsSymbol)
       << ", FixupGoal::" << Goal << "}";
  });
}

static void emitEnums(const RecordKeeper &Records, raw_ostream &OS) {
  TargetModel Target(Records);
  emitSourceFileHeader("Enumerations", OS);
  OS << "#include \"dagsel/Object/FixupKind.h\"\n\n";
  OS << "namespace dagsel {\nstruct LoweringTables;\nstruct "
        "MachineTables;\nstruct MatcherTable;\n\n";
  OS << "namespace " << Target.Name << " {\n";
  OS << "extern const LoweringTables Lowering;\nextern const MachineTables "
        "Machine;\nextern const MatcherTable Matcher;\n\n";

  for (auto [Bit, Feature] : enumerate(Target.Features))
    OS << "inline constexpr FeatureMask Feature" << Feature->getName() << " = "
       << hex(FeatureMask{1} << Bit) << ";\n";
  OS << "/// By bit.\ninline ";
  writeArray(OS, "const char *", "FeatureNames", Target.Features,
             [&](const Record *Feature) {
               OS << quoted(Feature->getValueAsString("Name"));
             });

  OS << "enum : PhysReg {\n  NoRegister,\n";
  for (const RegisterModel &Reg : drop_begin(Target.Registers))
    OS << "  " << Reg.Def->getName() << ",\n";
  OS << "};\n\nenum : RegClassId {\n";
  for (const RegClassModel &Class : Target.RegClasses)
    OS << "  " << Class.Def->getName() << "RegClass,\n";
  OS << "  NumRegClasses\n};\n\nenum : uint16_t {\n";
  for (const InstrModel &Instr : Target.Instrs)
    OS << "  " << Instr.Def->getName() << ",\n";
  OS << "  NumOpcodes\n};\n\n";
  emitFixups(Records, OS);
  OS << "} // namespace " << Target.Name << "\n\n";

  OS << "namespace " << Target.Name << "ISD {\n";
  for (const Record *Node :
       concat<const Record *const>(Target.PureNodes, Target.EffectNodes))
    OS << "inline constexpr auto " << Node->getValueAsString("Opcode")
       << " = static_cast<ISD::NodeType>(" << Target.numberOf(Node) << ");\n";
  OS << "} // namespace " << Target.Name << "ISD\n} // namespace dagsel\n";
}

static Generator<emitEnums> EnumOption("gen-enums",
                                       "Generate a target's enumerations");
