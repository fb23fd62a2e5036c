// The operands, types and payload that each opcode allows.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include <string>

namespace dagsel {

class SelectionDAG;

/// What is wrong with the request, such as "needs 2 operands, not 3", or an
/// empty string. Its operands must exist. Signatures, registers and edges are
/// not looked at.
std::string findBrokenRule(const SelectionDAG &DAG, const NodeDesc &Desc);

} // namespace dagsel
