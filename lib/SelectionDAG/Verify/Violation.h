// The verifier's finding before it is put into words, for a caller that knows
// where each node came from.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include <optional>
#include <string>

namespace dagsel {

class SelectionDAG;
class TargetLowering;

struct Violation {
  SDValue Where;       ///< No value if it is not about one node.
  std::string Problem; ///< With a node, a predicate: "needs a chain".
};

std::optional<Violation> findViolation(const SelectionDAG &DAG,
                                       const TargetLowering *LegalFor);

} // namespace dagsel
