// A branch on the AND or OR of two conditions becomes two branches. That spares
// turning flags into values, and the second condition is only computed, in a
// block of its own, if the first has not settled the matter.

#include "SelectionDAG/Combine/Combiner.h"
#include "SelectionDAG/Fold/Folds.h"
#include "dagsel/SelectionDAG/Analysis.h"

using namespace dagsel;

namespace {
constexpr unsigned MaxSplitDepth = 8;
} // namespace

/// Makes `V` again in the insert block, with whatever only it uses. `From` has
/// just ended with the chain `Epoch`, and nothing has touched memory since.
SDValue Combiner::sink(SDValue V, BlockId From, SDValue Epoch, unsigned Level) {
  const Node &N = (*DAG)[V];
  bool IsShared = V.Id < Uses.size() && Uses[V.Id] > 1;
  if (N.Block != From || IsShared || Level == MaxSinkDepth || N.IsEffect ||
      N.NumResults != 1 || N.NumInlineOps == 0 || N.Opc == ISD::RESULT ||
      N.Opc == ISD::FREEZE || (N.HasChain && N.getChain() != Epoch))
    return V;
  std::array<SDValue, 3> Ops;
  for (unsigned I = 0; I != N.NumInlineOps; ++I)
    Ops[I] = sink(N.Ops[I], From, Epoch, Level + 1);
  NodeDesc Copy{N.Opc, N.VT, {Ops.data(), N.NumInlineOps}, N.Payload};
  SDValue Sunk = DAG->getRawNode(Copy).First;
  noteHeir({V, Sunk, Succession::Moved});
  return Sunk;
}

void Combiner::splitBranch(SDValue Cond, Edge IfTrue, Edge IfFalse,
                           unsigned Level) {
  const Node &N = (*DAG)[Cond];
  bool IsNot = N.Opc == ISD::XOR && isOneConstant(*DAG, N.Ops[1]);
  if (Level == MaxSplitDepth || !hasOneUse(Cond))
    return DAG->createBrCond(Cond, IfTrue, IfFalse);
  if (IsNot)
    return splitBranch(N.Ops[0], IfFalse, IfTrue, Level + 1);
  // A branch on an undefined value goes one way or the other, too.
  if (N.Opc == ISD::FREEZE)
    return splitBranch(N.Ops[0], IfTrue, IfFalse, Level + 1);
  if (N.Opc != ISD::AND && N.Opc != ISD::OR)
    return branch(Cond, IfTrue, IfFalse);

  // Each test is taken to decide half of the cases that either could.
  BlockId From = DAG->getInsertBlock();
  SDValue Epoch = DAG->getChain();
  bool IsAnd = N.Opc == ISD::AND;
  Edge &Early = IsAnd ? IfFalse : IfTrue;
  Early.Weight -= Early.Weight / 2;
  Edge Undecided{DAG->createBlock()};
  Undecided.Weight =
      std::min<uint64_t>(uint64_t{IfTrue.Weight} + IfFalse.Weight, UINT32_MAX);
  splitBranch(N.Ops[0], IsAnd ? Undecided : IfTrue, IsAnd ? IfFalse : Undecided,
              Level + 1);
  DAG->setInsertBlock(Undecided.Target);
  splitBranch(sink(N.Ops[1], From, Epoch, 0), IfTrue, IfFalse, Level + 1);
  report(*DAG, RULE(SplitBranch), DAG->describe(Cond),
         DAG->getTerminator(From));
}
