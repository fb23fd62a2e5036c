// Graphs as text, in the `.dag` format of docs/dag-format.md.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

#include <string>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace dagsel {

class SelectionDAG;

/// Prints the live nodes. The graph may be unfinished, or wrong. Registers and
/// a target's own nodes get their names from DAG.getTarget().
void printFunction(llvm::raw_ostream &OS, const SelectionDAG &DAG);

/// One line without its end, such as `t5: i32 = add t3, Constant:i32<1>`.
void printNode(llvm::raw_ostream &OS, const SelectionDAG &DAG, SDValue V);

/// The same as a string, for messages.
std::string formatNode(const SelectionDAG &DAG, SDValue V);

} // namespace dagsel
