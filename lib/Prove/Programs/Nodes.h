// The records that stand for the nodes of a real graph.
#pragma once

#include "Prove/Graph.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel::prove {

class NodeRecords {
public:
  explicit NodeRecords(const Description &Desc);

  /// Null if the description has none.
  const llvm::Record *find(ISD::NodeType Opc) const {
    return Records.lookup(Opc);
  }
  /// Whether the node's semantics can be applied to its operands.
  bool hasMeaning(const SelectionDAG &DAG, SDValue V) const;
  /// Only the types are filled in.
  TypedNode getTypes(const Node &N) const;

private:
  const Description &Desc;
  llvm::DenseMap<unsigned, const llvm::Record *> Records;
};

/// Whether the description knows the type, and it has registers.
bool hasRegisters(const Description &Desc, MVT VT);

} // namespace dagsel::prove
