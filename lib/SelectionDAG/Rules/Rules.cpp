// The generated rules, and how they build their results.

#include "SelectionDAG/Rules/Rules.h"
#include "SelectionDAG/Combine/EarlyCombiner.h"
#include "SelectionDAG/Fold/Folds.h"
#include "SelectionDAG/Rules/Terms.h"

using namespace dagsel;

namespace {

SelectionDAG &getDAG(SelectionDAG &DAG) { return DAG; }
SelectionDAG &getDAG(auto &Builder) { return Builder.getDAG(); }

// A rule builds in the graph where it has matched, unless it combines early.
const SelectionDAG &getSource(auto &Builder) { return getDAG(Builder); }
const SelectionDAG &getSource(EarlyCombiner &Builder) { return Builder.Old; }
SDValue take(auto &, SDValue V) { return V; }
SDValue take(EarlyCombiner &Builder, SDValue V) { return Builder.take(V); }
// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): rules pass lvalues.
const NodeDesc &getRequest(auto &, const NodeDesc &N) { return N; }
const NodeDesc &getRequest(EarlyCombiner &Builder, const NodeDesc &) {
  return Builder.Desc;
}

template <typename BuilderT>
[[gnu::noinline]] SDValue make(BuilderT &Builder, ISD::NodeType Opc, MVT VT,
                               std::initializer_list<SDValue> Ops,
                               uint64_t Payload = 0) {
  if (Opc == ISD::SELECT && getDAG(Builder).getType(*Ops.begin()).isVector())
    Opc = ISD::VSELECT;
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
