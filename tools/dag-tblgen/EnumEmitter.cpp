// -gen-enums: the names of a target's features, registers, classes,
// instructions, fixups and nodes, and declarations of its tables.

#include "Output.h"
#include "dagsel/Patterns/TargetModel.h"

#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace dagsel;
using namespace dagsel::tblgen;

static void emitEnums(const RecordKeeper &Records, raw_ostream &OS) {
  TargetModel Target(Records);
  emitSourceFileHeader("Enumerations", OS);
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
  for (const Record *Kind :
       Records.getAllDerivedDefinitionsIfDefined("FixupKind"))
    if (!Kind->isAnonymous())
      OS << "inline constexpr uint32_t " << Kind->getName() << " = "
         << hex(getFixupKind(Kind)) << ";\n";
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
