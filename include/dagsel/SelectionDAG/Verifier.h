// Checks that a graph keeps the rules that every later stage relies on.
#pragma once

#include "llvm/Support/Error.h"

namespace dagsel {

class SelectionDAG;
class TargetLowering;

/// Checks the operands, types and chains of the live nodes, that each value
/// dominates its uses, and the edges. Given `LegalFor`, it also checks that
/// only legal types and operations are live. The error names the function and
/// shows the node.
llvm::Error verifyFunction(const SelectionDAG &DAG,
                           const TargetLowering *LegalFor = nullptr);

} // namespace dagsel
