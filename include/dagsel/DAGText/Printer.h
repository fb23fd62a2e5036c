// Graphs as text, in the `.dag` format of docs/dag-format.md.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include "llvm/Support/Error.h"

namespace dagsel {

class SelectionDAG;
class TargetLowering;

/// Prints the live nodes. The graph may be unfinished, or wrong. Registers and
/// a target's own nodes get their names from DAG.getTarget().
void printFunction(llvm::raw_ostream &OS, const SelectionDAG &DAG);

/// One line without its end, such as `t5: i32 = add t3, Constant:i32<1>`.
void printNode(llvm::raw_ostream &OS, const SelectionDAG &DAG, SDValue V);

/// The same as a string, for messages.
std::string formatNode(const SelectionDAG &DAG, SDValue V);

/// What findViolation finds, as an error that names the function and shows the
/// node.
llvm::Error verifyFunction(const SelectionDAG &DAG,
                           const TargetLowering *LegalFor = nullptr);

} // namespace dagsel
