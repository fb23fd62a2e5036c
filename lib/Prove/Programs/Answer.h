// One answer of the C++ that has a contract, as a claim for the solver.
#pragma once

#include "Prove/Programs/Nodes.h"

namespace dagsel::prove {

struct CodeAnswer {
  const llvm::Record *Contract;
  const SelectionDAG &DAG;
  SDValue Subject;
  /// What a ComplexPattern has yielded, or a transform returned.
  llvm::ArrayRef<MachineOperand> Operands{};
  std::optional<int64_t> Number{};
  /// A predicate has refused, so its exact contract must not hold.
  bool IsRefusal = false;
};

/// Claims that the contract is kept for all values of the nodes that are more
/// than `Depth` below the subject.
void claimAnswer(Query &Q, const NodeRecords &Nodes, const CodeAnswer &Given,
                 unsigned Depth);

} // namespace dagsel::prove
