// What the generated rules are written in terms of.

#include "SelectionDAG/Rules/Rules.h"
#include "SelectionDAG/Combine/Combiner.h"
#include "SelectionDAG/Fold/Folds.h"
#include "SelectionDAG/Rules/Filters.h"

#include "llvm/Support/MathExtras.h"

using namespace dagsel;

namespace {

struct AnyTypes {
  static bool equals(const SelectionDAG &DAG, SDValue V, int64_t Value) {
    return isConstantOrSplatOf(DAG, V, Value);
  }
};

SelectionDAG &getDAG(SelectionDAG &DAG) { return DAG; }
SelectionDAG &getDAG(Combiner &Builder) { return Builder.getDAG(); }

bool isSmallInteger(MVT VT) { return VT.isInteger() && isSmallScalar(VT); }

uint64_t findBitsThatMayBeSet(const SelectionDAG &DAG, SDValue V) {
  return ~computeKnownWord(DAG, V).Zero &
         lowBits(DAG.getType(V).getScalarSizeInBits());
}

template <typename BuilderT>
[[gnu::noinline]] SDValue make(BuilderT &Builder, ISD::NodeType Opc, MVT VT,
                               std::initializer_list<SDValue> Ops,
                               uint64_t Payload = 0) {
  return Builder.getNode(NodeDesc{Opc, VT, Ops, Payload}).First;
}

/// In a result, an extension to a narrower type truncates.
ISD::NodeType chooseResize(ISD::NodeType Extend, MVT To, MVT From) {
  return To.getSizeInBits() < From.getSizeInBits() ? ISD::TRUNCATE : Extend;
}

bool canResize(const SelectionDAG &DAG, ISD::NodeType Opc, MVT To, MVT From) {
  return To == From || canCreate(DAG, chooseResize(Opc, To, From), To, From);
}

template <typename BuilderT>
SDValue resize(BuilderT &Builder, ISD::NodeType Opc, MVT To, SDValue V) {
  MVT From = getDAG(Builder).getType(V);
  return To == From ? V : make(Builder, chooseResize(Opc, To, From), To, {V});
}

} // namespace

#include "Rules.inc"

llvm::ArrayRef<FoldRule> dagsel::getFoldRules() { return Rules; }
