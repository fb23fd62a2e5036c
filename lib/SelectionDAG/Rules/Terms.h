// What the tests of the generated rules are written in terms of.
#pragma once

#include "SelectionDAG/Rules/Filters.h"
#include "SelectionDAG/Rules/Rules.h"

#include "llvm/Support/MathExtras.h"

namespace dagsel {

struct AnyTypes {
  static bool equals(const SelectionDAG &DAG, SDValue V, int64_t Value) {
    return isConstantOrSplatOf(DAG, V, Value);
  }
};

inline bool isSmallInteger(MVT VT) {
  return VT.isInteger() && isSmallScalar(VT);
}

inline uint64_t findBitsThatMayBeSet(const SelectionDAG &DAG, SDValue V) {
  return ~computeKnownWord(DAG, V).Zero &
         lowBits(DAG.getType(V).getScalarSizeInBits());
}

/// In a result, an extension to a narrower type truncates.
inline ISD::NodeType chooseResize(ISD::NodeType Extend, MVT To, MVT From) {
  return To.getSizeInBits() < From.getSizeInBits() ? ISD::TRUNCATE : Extend;
}

} // namespace dagsel
