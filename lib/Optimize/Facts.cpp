#include "Optimize/Facts.h"

#include "dagsel/SelectionDAG/Analysis.h"

namespace dagsel::opt {

// A condition code is a set of outcomes.
constexpr unsigned IfLess = 4, AnyOutcome = 7;

Interval Interval::of(ISD::CondCode CC, const Node &Constant) {
  uint64_t Mask = lowBits(Constant.VT.getSizeInBits());
  uint64_t Bound = Constant.Payload;
  if (ISD::isEqualitySetCC(CC))
    return CC == ISD::SETEQ ? Interval{Bound, 0, Mask}
                            : Interval{Bound + 1, Mask - 1, Mask};
  uint64_t Least = ISD::isSignedIntSetCC(CC) ? Mask / 2 + 1 : 0;
  uint64_t NumBelow = (Bound - Least) & Mask;
  uint64_t Strict = ISD::isTrueWhenEqual(CC) ? 0 : 1;
  uint64_t NumBeyond = CC & IfLess ? NumBelow : Mask - NumBelow;
  return {CC & IfLess ? Least : Bound + Strict, NumBeyond - Strict, Mask,
          NumBeyond < Strict};
}

void Facts::reset(const SelectionDAG &Result, const Flow &Shape) {
  DAG = &Result;
  Graph = &Shape;
  Latest.clear();
  All.clear();
}

void Facts::add(SDValue Left, ISD::CondCode CC, SDValue Right, uint32_t B) {
  if (Left.Id >= Latest.size())
    Latest.resize(2 * size_t{Left.Id}, None);
  uint32_t &First = Latest[Left.Id];
  while (First != None && !Graph->dominates(All[First].Block, B))
    First = All[First].Next;
  All.push_back({Right, CC, B, First});
  First = All.size() - 1;
}

void Facts::assume(SDValue Cond, bool Value, uint32_t B, unsigned Depth) {
  constexpr unsigned MaxDepth = 3;
  const Node &N = (*DAG)[Cond];
  if (isComparison(N))
    return add(N.Ops[0],
               Value ? N.getCondCode()
                     : ISD::getSetCCInverse(N.getCondCode(), true),
               N.Ops[1], B);
  add(Cond, Value ? ISD::SETNE : ISD::SETEQ, {}, B);
  if (N.Opc == (Value ? ISD::AND : ISD::OR) && Depth != MaxDepth)
    for (SDValue Each : DAG->operands(N))
      assume(Each, Value, B, Depth + 1);
}

bool Facts::implies(const Fact &Known, ISD::CondCode CC, SDValue Right) const {
  if (Known.Right == Right)
    return (Known.CC & ~CC & AnyOutcome) == 0 &&
           (ISD::isEqualitySetCC(CC) || ISD::isEqualitySetCC(Known.CC) ||
            ISD::isSignedIntSetCC(CC) == ISD::isSignedIntSetCC(Known.CC));
  return DAG->getConstantValue(Right) && DAG->getConstantValue(Known.Right) &&
         Interval::of(CC, (*DAG)[Right])
             .contains(Interval::of(Known.CC, (*DAG)[Known.Right]));
}

std::optional<bool> Facts::decide(SDValue Left, ISD::CondCode CC, SDValue Right,
                                  uint32_t B) {
  constexpr unsigned MaxFacts = 6;
  if (Left.Id >= Latest.size())
    return std::nullopt;
  // A fact that no longer holds will not hold again.
  uint32_t &First = Latest[Left.Id];
  while (First != None && !Graph->dominates(All[First].Block, B))
    First = All[First].Next;
  for (uint32_t At = First, Count = 0; At != None && Count != MaxFacts;
       At = All[At].Next, ++Count) {
    if (implies(All[At], CC, Right))
      return true;
    if (implies(All[At], ISD::getSetCCInverse(CC, true), Right))
      return false;
  }
  return std::nullopt;
}

std::optional<bool> Facts::decide(SDValue Cond, uint32_t B) {
  const Node &N = (*DAG)[Cond];
  if (N.isLiteral())
    return N.Payload != 0;
  if (!isComparison(N))
    return decide(Cond, ISD::SETNE, {}, B);
  if (auto Known = decide(N.Ops[0], N.getCondCode(), N.Ops[1], B))
    return Known;
  return decide(N.Ops[1], ISD::getSetCCSwappedOperands(N.getCondCode()),
                N.Ops[0], B);
}

} // namespace dagsel::opt
