// Checks that a graph keeps the rules that every later stage relies on.
// verifyFunction, in DAGText/Printer.h, puts a finding into words.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include <optional>
#include <string>

namespace dagsel {

class SelectionDAG;
class TargetLowering;

/// What is wrong with the request, such as "needs 2 operands, not 3", or an
/// empty string. Its operands must exist. Signatures, registers and edges are
/// not looked at.
std::string findBrokenRule(const SelectionDAG &DAG, const NodeDesc &Desc);

struct Violation {
  SDValue Where;       ///< No value if it is not about one node.
  std::string Problem; ///< With a node, a predicate: "needs a chain".
};

/// Checks the operands, types and chains of the live nodes, that each value
/// dominates its uses, and the edges. Given `LegalFor`, it also checks that
/// only legal types and operations are live.
std::optional<Violation> findViolation(const SelectionDAG &DAG,
                                       const TargetLowering *LegalFor);

} // namespace dagsel
