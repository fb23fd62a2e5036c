// A loop that needs its counter's old value at the branch, after it has made
// the next, keeps both and copies one on each trip. Either the branch tests the
// next value instead, or the step moves behind the branch.

#include "SelectionDAG/Combine/Combiner.h"
#include "SelectionDAG/Fold/Folds.h"

#include "llvm/ADT/STLExtras.h"

using namespace dagsel;

namespace {
constexpr unsigned MaxLatchArgs = 16;
} // namespace

/// The parameter that argument `I` is for, if it is that plus a constant.
static SDValue findSteppedParam(const SelectionDAG &DAG, const Edge &Back,
                                unsigned I) {
  const Node &Next = DAG[Back.Args[I]];
  if (Next.Opc != ISD::ADD || DAG.getOpcode(Next.Ops[1]) != ISD::Constant)
    return {};
  const Node &Param = DAG[Next.Ops[0]];
  return Param.Opc == ISD::BlockParam && Param.Block == Back.Target &&
                 DAG.getParam(Back.Target, I) == Next.Ops[0]
             ? Next.Ops[0]
             : SDValue();
}

/// Returns false, and does nothing, unless `Back` steps such a counter.
[[gnu::noinline]] bool Combiner::branchAtLatch(SDValue Cond, const Edge &Back,
                                               const Edge &Other,
                                               bool RepeatsIfTrue) {
  const Node &Test = (*DAG)[Cond];
  bool IsCompare = Test.Opc == ISD::SETCC;
  auto Branch = [&](SDValue On, const Edge &Repeat) {
    DAG->createBrCond(On, RepeatsIfTrue ? Repeat : Other,
                      RepeatsIfTrue ? Other : Repeat);
  };
  llvm::SmallVector<unsigned, 4> Late;
  for (unsigned I = 0; I != Back.Args.size() && I != MaxLatchArgs; ++I) {
    SDValue Param = findSteppedParam(*DAG, Back, I), Next = Back.Args[I];
    if (!Param)
      continue;
    bool IsPassedOut =
        llvm::is_contained(Other.Args.take_front(MaxLatchArgs), Param);
    bool IsTested = IsCompare && (Test.Ops[0] == Param || Test.Ops[1] == Param);
    // (seteq I, C) -> (seteq (add I, Step), C + Step)
    if (IsTested && !IsPassedOut && hasOneUse(Cond) &&
        DAG->getOpcode(Test.Ops[1]) == ISD::Constant &&
        (Test.getCondCode() == ISD::SETEQ ||
         Test.getCondCode() == ISD::SETNE)) {
      SDValue Bound = DAG->getNode(ISD::ADD, DAG->getType(Next), Test.Ops[1],
                                   DAG->getOperand(Next, 1));
      SDValue OnNext = DAG->getSetCC(Next, Bound, Test.getCondCode(), Test.VT);
      noteHeir({Cond, OnNext, Succession::Moved});
      Branch(report(*DAG, RULE(TestNextCount), DAG->describe(Cond), OnNext),
             Back);
      return true;
    }
    // In `i > 4` and `i - 4`, the step can set the flags of the test.
    bool StepIsTest =
        IsTested && DAG->getOpcode(Test.Ops[1]) == ISD::Constant &&
        (*DAG)[Test.Ops[1]].getSExtValue() +
                uint64_t((*DAG)[DAG->getOperand(Next, 1)].getSExtValue()) ==
            0;
    if ((IsPassedOut || (IsTested && !StepIsTest)) && hasOneUse(Next))
      Late.push_back(I);
  }
  if (Late.empty())
    return false;

  BlockId From = DAG->getInsertBlock(), Stepping = DAG->createBlock();
  Branch(Cond, {Stepping, {}, Back.Weight});
  DAG->setInsertBlock(Stepping);
  llvm::SmallVector<SDValue, MaxLatchArgs> Args(Back.Args);
  for (unsigned I : Late)
    Args[I] = report(*DAG, RULE(StepLate), DAG->describe(Args[I]),
                     sink(Args[I], From, {}, MaxSinkDepth - 1));
  DAG->createBr({Back.Target, Args});
  return true;
}

void Combiner::branch(SDValue Cond, const Edge &IfTrue, const Edge &IfFalse) {
  // The header of a loop is made, and ended, before its other blocks.
  auto MayRepeat = [&](const Edge &E) {
    return !E.Args.empty() && E.Target <= DAG->getInsertBlock() &&
           (E.Target == DAG->getInsertBlock() ||
            DAG->getTerminator(E.Target)) &&
           DAG->isLegalizing() && !DAG->Info.OptimizeForSize;
  };
  if (!(MayRepeat(IfTrue) && branchAtLatch(Cond, IfTrue, IfFalse, true)) &&
      !(MayRepeat(IfFalse) && branchAtLatch(Cond, IfFalse, IfTrue, false)))
    DAG->createBrCond(Cond, IfTrue, IfFalse);
}
