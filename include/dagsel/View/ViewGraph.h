// Pictures of a graph, for a debugger or an embedder. The graph may be
// unfinished, or wrong.
#pragma once

#include <string>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace dagsel {

class SelectionDAG;

/// Writes the live nodes in Graphviz's DOT language.
void writeGraph(llvm::raw_ostream &OS, const SelectionDAG &DAG);

/// Draws the graph into a temporary file and opens it. Returns a line for the
/// debugger to show: the name of the file, or what went wrong.
std::string viewGraph(const SelectionDAG &DAG);

} // namespace dagsel
