#include "dagsel/Patterns/Actions.h"

#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;

namespace dagsel::tblgen {

std::vector<ActionModel> readActions(const TargetModel &Target) {
  std::vector<ActionModel> Actions;
  for (const Record *Def : definitionsOf(Target.Records, "OperationAction")) {
    auto Read = [&](const TypeTable &Types, StringRef Field) {
      return Types.get(Def->getValueAsListOfDefs(Field));
    };
    TypeSet From = Read(Target.Types, "From");
    for (const Record *Node : Def->getValueAsListOfDefs("Nodes")) {
      ISD::NodeType Opc = Target.opcodeOf(Node);
      if (ISD::isTargetOpcode(Opc))
        PrintFatalError(Def,
                        "'" + Node->getName() +
                            "' is the target's own node, and so always legal");
      bool NeedsFrom =
          ISD::hasTrait(Opc, ISD::Converts) || Opc == ISD::SIGN_EXTEND_INREG;
      if (NeedsFrom != (From != 0))
        PrintFatalError(Def, "'" + Node->getName() +
                                 (NeedsFrom ? "' needs a" : "' takes no") +
                                 " second list of types");
      for (const PointerMode &Mode : Target.Modes)
        Actions.push_back(
            {Def, Node, Opc, Target.featuresOf(Def, "Required") | Mode.Required,
             Target.featuresOf(Def, "Excluded") | Mode.Excluded,
             Read(Mode.Types, "Types"),
             From ? Read(Mode.Types, "From") : typeBit(SimpleType::None)});
    }
  }
  return Actions;
}

uint32_t conditionsOf(const Record *Def) {
  uint32_t Conditions = 0;
  for (const Record *CC : Def->getValueAsListOfDefs("CondCodes"))
    Conditions |= 1U << CC->getValueAsInt("Value");
  return Conditions;
}

} // namespace dagsel::tblgen
