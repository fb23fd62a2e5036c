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
  /// The node, or the lane of a constant splat.
  static const Node &peek(const SelectionDAG &DAG, SDValue V) {
    return DAG[DAG.getType(V).isVector() && getConstantOrSplat(DAG, V)
                   ? DAG.getOperand(V, 0)
                   : V];
  }
  static bool isSelect(ISD::NodeType Opc) {
    return Opc == ISD::SELECT || Opc == ISD::VSELECT;
  }
  static MVT lane(MVT VT) { return VT.getScalarType(); }
  /// What a type that a rule names stands for, where the root has `Shape`.
  static MVT like(MVT Shape, MVT Lane) { return Shape.changeElementType(Lane); }
  /// Rules know conditions only as an i1 for each lane.
  static bool isMaskOf(MVT Mask, MVT VT) { return Mask == like(VT, MVT::i1); }
};

inline bool isSmallInteger(MVT VT) {
  return VT.isInteger() && VT.getScalarSizeInBits() <= 64;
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
