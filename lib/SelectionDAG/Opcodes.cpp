#include "dagsel/SelectionDAG/Opcodes.h"

using namespace dagsel;

const char *ISD::getOpcodeName(NodeType Opc) {
  static constexpr std::array<const char *, NumGenericOpcodes> Names{
#define DAGSEL_NODE(Enumerator, Name, Traits) Name,
#include "dagsel/SelectionDAG/Opcodes.def"
  };
  return Opc < Names.size() ? Names[Opc] : "target node";
}

const char *ISD::getCondCodeName(CondCode CC) {
  static constexpr std::array<const char *, NumCondCodes> Names{
      "setfalse", "setoeq", "setogt", "setoge",  "setolt",  "setole",
      "setone",   "seto",   "setuo",  "setueq",  "setugt",  "setuge",
      "setult",   "setule", "setune", "settrue", "invalid", "seteq",
      "setgt",    "setge",  "setlt",  "setle",   "setne"};
  return CC < Names.size() ? Names[CC] : "invalid";
}
