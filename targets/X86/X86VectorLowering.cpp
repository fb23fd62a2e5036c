#include "X86VectorLowering.h"

namespace dagsel {

std::optional<ValuePair>
lowerX86VectorOperation(const X86Lowering &, SelectionDAG &, const NodeDesc &) {
  return std::nullopt;
}

SDValue combineX86VectorNode(const X86Lowering &, SelectionDAG &,
                             const NodeDesc &) {
  return {};
}

void computeKnownBitsForX86VectorNode(const SelectionDAG &, SDValue,
                                      llvm::KnownBits &, unsigned) {}

unsigned computeNumSignBitsForX86VectorNode(const SelectionDAG &, SDValue,
                                            unsigned) {
  return 1;
}

std::optional<SDValue> buildX86VectorIntrinsic(const X86Lowering &,
                                               SelectionDAG &, llvm::StringRef,
                                               MVT, llvm::ArrayRef<SDValue>) {
  return std::nullopt;
}

} // namespace dagsel
