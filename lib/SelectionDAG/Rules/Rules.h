// The code that dag-tblgen makes of the rules in this folder. Each function
// gives no value if no rule applies.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

namespace dagsel {

class Combiner;
class EarlyCombiner;
class SelectionDAG;

/// The type for which every rule is written: a scalar of up to 64 bits.
constexpr bool isSmallScalar(MVT VT) {
  return !VT.isVector() && VT.getScalarSizeInBits() <= 64;
}

SDValue foldSmallScalar(SelectionDAG &Builder, const NodeDesc &N);
SDValue combineSmallScalar(Combiner &Builder, const NodeDesc &N);
/// For vectors, and with the few folds that hold at any width, wide integers.
SDValue foldAnyType(SelectionDAG &Builder, const NodeDesc &N);
/// `N` is a node of the old graph, a small scalar or a vector of them.
SDValue combineAnyType(EarlyCombiner &Builder, const NodeDesc &N);

} // namespace dagsel
