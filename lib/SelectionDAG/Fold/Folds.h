// What getNode tries before it makes a node. A fold knows nothing of how a
// value is used, so it must be an improvement for every user. Each function
// here gives no value if it finds nothing better.
#pragma once

#include "dagsel/SelectionDAG/FoldObserver.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

namespace dagsel {

/// The second value of a fold that leaves an effect out. The first is then the
/// current chain, which at the start of a block looks like no value.
inline constexpr SDValue DroppedEffect{~0U};

/// False if foldNode would find nothing, as for most requests. It is far
/// cheaper.
bool mayFold(const SelectionDAG &DAG, const NodeDesc &Desc);
ValuePair foldNode(SelectionDAG &DAG, const NodeDesc &Desc);

/// For a request, on scalars or whole vectors, with an UNDEF operand.
ValuePair foldUndefOperands(SelectionDAG &DAG, const NodeDesc &Desc);
/// Extensions, truncations, bitcasts and assertions of a value in a register.
SDValue foldCast(SelectionDAG &DAG, const NodeDesc &Desc);
SDValue foldSetCC(SelectionDAG &DAG, const NodeDesc &Desc);
/// The negation of a SETCC, as a SETCC.
SDValue invertSetCC(SelectionDAG &DAG, SDValue SetCC);

/// Passes on what a rule made of a request, and tells the observer if that is
/// anything.
inline ValuePair report(const SelectionDAG &DAG, const FoldRule &Rule,
                        const NodeDesc &Request, ValuePair Result) {
  if ((Result.First || Result.Second) && DAG.getObserver()) [[unlikely]]
    DAG.getObserver()->folded(DAG, Rule, Request,
                              {Result.First, Result.Second == DroppedEffect
                                                 ? SDValue()
                                                 : Result.Second});
  return Result;
}
inline SDValue report(const SelectionDAG &DAG, const FoldRule &Rule,
                      const NodeDesc &Request, SDValue Result) {
  return report(DAG, Rule, Request, ValuePair{Result}).First;
}
inline void reportEffect(const SelectionDAG &DAG, const FoldRule &Rule,
                         const NodeDesc &Request) {
  report(DAG, Rule, Request, ValuePair{DAG.getChain(), DroppedEffect});
}

inline bool areLiterals(const SelectionDAG &DAG, llvm::ArrayRef<SDValue> Ops) {
  return std::ranges::all_of(Ops,
                             [&](SDValue V) { return DAG[V].isLiteral(); });
}

/// The result of a comparison. True lanes of a vector are all ones.
inline SDValue getBoolean(SelectionDAG &DAG, bool Value, MVT VT) {
  return DAG.getSignedConstant(VT.isVector() ? -int64_t{Value} : Value, VT);
}

/// Whether a fold may bring in this operation. While legalizing it must be a
/// legal one, or the fold could undo the very expansion that it is part of.
inline bool canCreate(const SelectionDAG &DAG, ISD::NodeType Opc, MVT VT,
                      MVT SecondVT = {}) {
  return !DAG.isLegalizing() ||
         DAG.getTarget()->isOperationLegal(Opc, VT, SecondVT);
}

/// The same for a comparison of two values of type `VT`.
inline bool canCompare(const SelectionDAG &DAG, ISD::CondCode CC, MVT VT) {
  return !DAG.isLegalizing() ||
         (!VT.isVector() && canCreate(DAG, ISD::SETCC, VT) &&
          DAG.getTarget()->isCondCodeLegal(CC, VT));
}

} // namespace dagsel
