// -gen-lowering: the tables that drive the legalizer.

#include "ConventionEmitter.h"
#include "IntrinsicEmitter.h"
#include "Output.h"
#include "dagsel/Patterns/Actions.h"

#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace dagsel;
using namespace dagsel::tblgen;

static void writeNamedRegister(const TargetModel &Target,
                               const RegisterModel &Reg, raw_ostream &OS) {
  std::vector<StringRef> Names;
  if (Reg.Def)
    for (const char *Field : {"AsmNames", "OtherNames"})
      append_range(Names, Reg.Def->getValueAsListOfStrings(Field));
  TypeSet Types = 0;
  for (const RegClassModel &Class : Target.RegClasses)
    if (Reg.Def && Class.Def->getValueAsBit("isAllocatable") &&
        is_contained(Class.Order, Target.numberOf(Reg.Def)))
      Types |= Class.Types;
  OS << "{" << quoted(join(Names, " ")) << ", " << hex(Types) << ", "
     << spellUnits(Reg.Units) << "}";
}

static void emitLowering(const RecordKeeper &Records, raw_ostream &OS) {
  TargetModel Target(Records);
  emitSourceFileHeader("Legalization tables", OS);
  OS << "#include \"dagsel/SelectionDAG/IntrinsicLowering.h\"\n\n";
  OS << "namespace dagsel::" << Target.Name << " {\n";
  writeArray(OS, "ActionRow", "Actions", readActions(Target),
             [&](const ActionModel &Action) {
               OS << "{" << hex(Action.Required) << ", " << hex(Action.Types)
                  << ", " << hex(Action.SecondTypes) << ", "
                  << Action.Node->getValueAsString("Opcode")
                  << ", LegalizeAction::"
                  << Action.Def->getValueAsString("Action") << ", "
                  << hex(Action.Excluded) << "}";
             });
  writeArray(OS, "CondCodeRow", "ExpandedCondCodes",
             definitionsOf(Records, "ExpandCondCodes"), [&](const Record *Def) {
               OS << "{"
                  << hex(Target.Types.get(Def->getValueAsListOfDefs("Types")))
                  << ", " << hex(conditionsOf(Def)) << "}";
             });
  auto WriteNode = [&](const Record *Node) {
    OS << quoted(
        (Target.Name + "ISD::" + Node->getValueAsString("Opcode")).str());
  };
  writeArray(OS, "const char *", "NodeNames", Target.PureNodes, WriteNode);
  writeArray(OS, "const char *", "EffectNodeNames", Target.EffectNodes,
             WriteNode);
  writeArray(OS, "const char *", "RegisterNames", Target.Registers,
             [&](const RegisterModel &Reg) {
               OS << quoted(Reg.Def ? Reg.Def->getName() : "noreg");
             });
  writeArray(
      OS, "NamedRegister", "NamedRegisters", Target.Registers,
      [&](const RegisterModel &Reg) { writeNamedRegister(Target, Reg, OS); });
  writeArray(
      OS, "uint8_t", "EffectNodeResults", Target.EffectNodes,
      [&](const Record *Node) {
        OS << Node->getValueAsDef("TypeProfile")->getValueAsInt("NumResults");
      });
  writeCallingConventions(Target, OS);
  writeIntrinsics(Target, OS);
  auto WriteTypes = [&](const TypesModel &Row) {
    OS << "{" << hex(Row.Required) << ", " << hex(Row.Excluded) << ", "
       << hex(Row.Types) << "}";
  };
  writeArray(OS, "TypeRow", "ClassTypes", Target.ClassTypes, WriteTypes);
  writeArray(OS, "TypeRow", "PointerTypes", Target.Modes,
             [&](const PointerMode &Mode) {
               WriteTypes({Mode.Required, Mode.Excluded, Mode.Types.Pointer});
             });
  OS << "constinit const LoweringTables Lowering{0, Actions, "
        "ExpandedCondCodes, NodeNames, EffectNodeNames, "
        "RegisterNames, NamedRegisters, ClassTypes, PointerTypes, Conventions, "
        "StackAlignment, EffectNodeResults, &IntrinsicRules};\n} // "
        "namespace dagsel::"
     << Target.Name << "\n";
}

static Generator<emitLowering>
    LoweringOption("gen-lowering", "Generate the legalizer's tables");
