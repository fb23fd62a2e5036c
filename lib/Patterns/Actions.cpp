#include "dagsel/Patterns/Actions.h"

#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;

namespace dagsel::tblgen {

std::vector<ActionModel> readActions(const TargetModel &Target) {
  std::vector<ActionModel> Actions;
  for (const Record *Def : definitionsOf(Target.Records, "OperationAction")) {
    if (Target.featuresOf(Def, "Excluded"))
      PrintFatalError(Def, "an action cannot exclude a feature; override it by "
                           "a later one that requires the feature");
    TypeSet From = Target.Types.get(Def->getValueAsListOfDefs("From"));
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
      Actions.push_back({Def, Node, Opc, Target.featuresOf(Def, "Required"),
                         Target.Types.get(Def->getValueAsListOfDefs("Types")),
                         From ? From : typeBit(SimpleType::None)});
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
