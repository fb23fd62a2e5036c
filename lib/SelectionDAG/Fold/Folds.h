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

bool mayFoldOperation(const SelectionDAG &DAG, const NodeDesc &Desc);
/// False if foldNode would find nothing, as for most requests. It is far
/// cheaper.
[[gnu::always_inline]] inline bool mayFold(const SelectionDAG &DAG,
                                           const NodeDesc &Desc) {
  if (Desc.Ops.empty())
    return false;
  if (DAG.isUndef(Desc.Ops.back()))
    return true;
  return Desc.Opc >= ISD::LOAD && Desc.Opc <= ISD::TRUNCSTORE
             ? DAG.isUndef(Desc.Ops[0])
             : mayFoldOperation(DAG, Desc);
}
ValuePair foldNode(SelectionDAG &DAG, const NodeDesc &Desc);

/// For a request, on scalars or whole vectors, with an UNDEF operand.
ValuePair foldUndefOperands(SelectionDAG &DAG, const NodeDesc &Desc);
/// Extensions, truncations and assertions of a value in a register.
SDValue foldCast(SelectionDAG &DAG, const NodeDesc &Desc);
/// From one scalar to another.
SDValue foldBitcast(SelectionDAG &DAG, const NodeDesc &Desc);
SDValue foldSetCC(SelectionDAG &DAG, const NodeDesc &Desc);
/// The negation of a SETCC, as a SETCC.
SDValue invertSetCC(SelectionDAG &DAG, SDValue SetCC);

namespace fold_text {
#define DAGSEL_FOLD(Name, Opcodes, Operands, Text)                             \
  inline constexpr const char *Name = Text;
#include "SelectionDAG/Fold/NamedFolds.def"
} // namespace fold_text

#define DAGSEL_QUOTE(Text) #Text
#define DAGSEL_PLACE(Line) __FILE_NAME__ ":" DAGSEL_QUOTE(Line)
/// The FoldRule for an entry of NamedFolds.def, with this line as its location.
#define RULE(Name)                                                             \
  ([]() -> const FoldRule & {                                                  \
    static constexpr FoldRule Here{#Name, DAGSEL_PLACE(__LINE__),              \
                                   fold_text::Name};                           \
    return Here;                                                               \
  }())
/// What that entry has made of the request `Desc` in `DAG`, if anything.
#define FOLD(Name, ...) report(DAG, RULE(Name), Desc, __VA_ARGS__)

/// Passes on what a rule made of a request, and tells the observer if that is
/// anything.
inline ValuePair report(const SelectionDAG &DAG, const FoldRule &Rule,
                        const NodeDesc &Request, ValuePair Result) {
  if ((Result.First || Result.Second) && DAG.getObserver()) [[unlikely]]
    DAG.getObserver()->folded(DAG, Rule, Request,
                              Result.Second == DroppedEffect ? ValuePair()
                                                             : Result);
  return Result;
}
inline SDValue report(const SelectionDAG &DAG, const FoldRule &Rule,
                      const NodeDesc &Request, SDValue Result) {
  return report(DAG, Rule, Request, ValuePair{Result}).First;
}
/// The result of a fold that leaves an effect out.
inline ValuePair dropEffect(const SelectionDAG &DAG) {
  return {DAG.getChain(), DroppedEffect};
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
