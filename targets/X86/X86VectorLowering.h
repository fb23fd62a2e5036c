// Custom lowering and combines of SSE vectors.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace llvm {
struct KnownBits;
} // namespace llvm

namespace dagsel {

class TargetLowering;

/// For a `Custom` request with a vector result or operand.
std::optional<ValuePair> lowerX86VectorOperation(const TargetLowering &TLI,
                                                 SelectionDAG &DAG,
                                                 const NodeDesc &Desc);

SDValue combineX86VectorNode(const TargetLowering &TLI, SelectionDAG &DAG,
                             const NodeDesc &Desc);

/// The TargetLowering hooks of the same names, for the nodes of X86Vector.td.
/// They know nothing of any other node.
void computeKnownBitsForX86VectorNode(const SelectionDAG &DAG, SDValue V,
                                      llvm::KnownBits &Known, unsigned Depth);
unsigned computeNumSignBitsForX86VectorNode(const SelectionDAG &DAG, SDValue V,
                                            unsigned Depth);

/// The TargetLowering hook `buildIntrinsic`.
std::optional<SDValue> buildX86VectorIntrinsic(SelectionDAG &DAG,
                                               llvm::StringRef Name, MVT VT,
                                               llvm::ArrayRef<SDValue> Args);

} // namespace dagsel
