// The generated rules, and how they build their results.

#include "SelectionDAG/Rules/Rules.h"
#include "SelectionDAG/Combine/Combiner.h"
#include "SelectionDAG/Fold/Folds.h"
#include "SelectionDAG/Rules/Terms.h"

using namespace dagsel;

namespace {

SelectionDAG &getDAG(SelectionDAG &DAG) { return DAG; }
SelectionDAG &getDAG(Combiner &Builder) { return Builder.getDAG(); }

template <typename BuilderT>
[[gnu::noinline]] SDValue make(BuilderT &Builder, ISD::NodeType Opc, MVT VT,
                               std::initializer_list<SDValue> Ops,
                               uint64_t Payload = 0) {
  return Builder.getNode(NodeDesc{Opc, VT, Ops, Payload}).First;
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
