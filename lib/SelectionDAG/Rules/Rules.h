// The code that dag-tblgen makes of the rules in this folder. Each function
// gives no value if no rule applies.
#pragma once

#include "dagsel/SelectionDAG/Node.h"

namespace dagsel {

class Combiner;
class SelectionDAG;

/// The type for which every rule is written: a scalar of up to 64 bits.
constexpr bool isSmallScalar(MVT VT) {
  return !VT.isVector() && VT.getScalarSizeInBits() <= 64;
}

SDValue foldSmallScalar(SelectionDAG &Builder, const NodeDesc &N);
SDValue combineSmallScalar(Combiner &Builder, const NodeDesc &N);
/// Only the folds that hold at any width, and for each lane of a vector.
SDValue foldAnyType(SelectionDAG &Builder, const NodeDesc &N);

} // namespace dagsel
