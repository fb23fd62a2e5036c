// Quick tests of whether any rule could apply to a small scalar: the generated
// hasShapeOfFold and hasShapeOfCombine.
#pragma once

#include "dagsel/SelectionDAG/Analysis.h"

namespace dagsel {

struct SmallScalars {
  /// `Value` is 0, 1 or -1.
  [[gnu::always_inline]] static bool equals(const SelectionDAG &DAG, SDValue V,
                                            int64_t Value) {
    const Node &N = DAG[V];
    return N.Opc == ISD::Constant &&
           N.Payload ==
               (Value < 0 ? lowBits(N.VT.getScalarSizeInBits()) : Value);
  }
  // AnyTypes, in Terms.h, tells what the rest are for.
  static const Node &peek(const SelectionDAG &DAG, SDValue V) { return DAG[V]; }
  static bool isSelect(ISD::NodeType Opc) { return Opc == ISD::SELECT; }
  static MVT lane(MVT VT) { return VT; }
  static MVT like(MVT, MVT Lane) { return Lane; }
  static bool isMaskOf(MVT, MVT) { return true; }
};

constexpr bool hasType(MVT VT, uint32_t Types) {
  return (Types >> index(VT.getSimple()) & 1) != 0;
}

#define DAGSEL_RULE_FILTERS
#include "Rules.inc"

} // namespace dagsel
