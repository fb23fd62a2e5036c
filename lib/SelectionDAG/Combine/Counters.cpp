// The product of a counter and an invariant becomes a counter of its own. In an
// unrolled loop, `i * k` and `(i + 1) * k` share one, which is stepped between
// them. A counter that only decides when to stop goes, if another keeps pace
// with it, or else counts down to zero. All of this is arithmetic modulo the
// width, so overflow cannot spoil it. The loop's nodes are read once more than
// otherwise.

#include "SelectionDAG/Combine/Counters.h"

#include "SelectionDAG/Fold/Folds.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/STLExtras.h"

using namespace dagsel;

namespace {
/// Each needs a register throughout the loop, and so may each of its steps.
constexpr unsigned MaxNewCounters = 3, MaxProducts = 16;
constexpr unsigned MaxOffsetSums = 64;
} // namespace

bool LoopCounters::isSimpleLoop(const SelectionDAG &Old, const Schedule &Order,
                                BlockId B) {
  llvm::ArrayRef<Edge> Edges = Old.edges(B);
  return Edges.size() == 2 &&
         (Edges[0].Target == B) != (Edges[1].Target == B) &&
         Old.getOpcode(Old.getTerminator(B)) == ISD::BRCOND &&
         Order.hasTwoPredecessors(B);
}

std::optional<uint64_t> LoopCounters::findStep(SDValue Param) const {
  const Node &N = (*Old)[Param];
  if (N.Opc != ISD::BlockParam || N.Block != Loop ||
      !Order->isLiveParam(Param) || !N.VT.isScalarInteger() ||
      !New->getTarget()->isTypeLegal(N.VT))
    return std::nullopt;
  const Node &Next = (*Old)[getNext(Param)];
  if (Next.Opc != ISD::ADD || Next.Ops[0] != Param)
    return std::nullopt;
  return Old->getConstantValue(Next.Ops[1]);
}

std::optional<LoopCounters::Count> LoopCounters::findCount(SDValue V) const {
  Count Found{V};
  if (const Node &N = (*Old)[V]; N.Opc == ISD::ADD)
    if (std::optional<uint64_t> Offset = Old->getConstantValue(N.Ops[1]))
      Found = {N.Ops[0], *Offset};
  return findStep(Found.Counter) ? std::optional(Found) : std::nullopt;
}

void LoopCounters::planProduct(SDValue V, Mapper Map) {
  const Node &N = (*Old)[V];
  bool IsSwapped = isInvariant(N.Ops[0]);
  SDValue Factor = N.Ops[!IsSwapped];
  std::optional<Count> Own = findCount(N.Ops[IsSwapped]);
  if (!Own || !isInvariant(Factor) || New->isUndef(Map(Factor)))
    return;
  Multiple *Shared = llvm::find_if(Multiples, [&](const Multiple &M) {
    return M.Last.Counter == Own->Counter && M.Factor == Factor;
  });
  if (Shared == Multiples.end()) {
    if (Multiples.size() == MaxNewCounters)
      return;
    SDValue Start = Map(Initial[(*Old)[Own->Counter].Payload]);
    Start = New->getNodeWithImm(ISD::ADD, Start, Own->Offset);
    Values.push_back(New->getNode(ISD::MUL, N.VT, Start, Map(Factor)));
    Shared = &Multiples.emplace_back(Multiple{*Own, Factor, Own->Offset});
  }
  uint64_t Gap = Own->Offset - std::exchange(Shared->Last.Offset, Own->Offset);
  Products.push_back({V, New->getNodeWithImm(ISD::MUL, Map(Factor), Gap),
                      static_cast<uint32_t>(Shared - Multiples.begin())});
}

/// `a + c == n` is `b + step == n + (b - a) + step - c`, and `b - a` is fixed.
void LoopCounters::planTest(Mapper Map) {
  SDValue Cond = Old->getOperand(Old->getTerminator(Loop), 0);
  const Node &Test = (*Old)[Cond];
  if (Test.Opc != ISD::SETCC || Order->getNumUses(Cond) != 1 ||
      (Test.getCondCode() != ISD::SETEQ && Test.getCondCode() != ISD::SETNE) ||
      !isInvariant(Test.Ops[1]))
    return;
  std::optional<Count> Idle = findCount(Test.Ops[0]);
  // Its step, its edge and the test must be all that use it.
  if (!Idle ||
      Order->getNumUses(Idle->Counter) +
              Order->getNumUses(getNext(Idle->Counter)) !=
          3 ||
      (Test.Ops[0] != Idle->Counter && Test.Ops[0] != getNext(Idle->Counter)))
    return;
  MVT VT = Old->getType(Idle->Counter);
  uint64_t Step = findStep(Idle->Counter).value_or(0);
  for (unsigned I = 0; I != Initial.size(); ++I) {
    SDValue Other = Old->getParam(Loop, I);
    // The branch must not come to depend on a value that may be undefined.
    if (Other == Idle->Counter || Old->getType(Other) != VT ||
        findStep(Other) != Step || !Old->getConstantValue(Initial[I]))
      continue;
    SDValue Lead = New->getNode(ISD::SUB, VT, Map(Initial[I]),
                                Map(Initial[(*Old)[Idle->Counter].Payload]));
    Bound = New->getNodeWithImm(
        ISD::ADD, New->getNode(ISD::ADD, VT, Map(Test.Ops[1]), Lead),
        Step - Idle->Offset);
    Tested = getNext(Other);
    return;
  }
  if (Idle->Offset == Step && Old->getConstantValue(Test.Ops[1]) == 0U)
    return;
  // It is also `left - step == 0`, where `left` is `n + step - c - a`.
  Values.push_back(New->getNodeWithImm(
      ISD::ADD,
      New->getNode(ISD::SUB, VT, Map(Test.Ops[1]),
                   Map(Initial[(*Old)[Idle->Counter].Payload])),
      Step - Idle->Offset));
  Countdown = -Step;
}

bool LoopCounters::plan(const Edge &Entry, Mapper Map) {
  Loop = Entry.Target;
  Initial = Entry.Args;
  Repeated = Old->edges(Loop)[Old->edges(Loop)[0].Target != Loop].Args;
  llvm::SmallVector<SDValue, MaxProducts> Found;
  for (SDValue V : Order->nodes(Loop)) {
    // A call would cost more than this saves, and take the registers.
    if (Old->getOpcode(V) == ISD::CALL)
      return false;
    if (Old->getOpcode(V) == ISD::MUL && Found.size() != MaxProducts)
      Found.push_back(V);
  }
  for (SDValue V : Found)
    planProduct(V, Map);
  for (Multiple &M : Multiples)
    M.LastStep = New->getNodeWithImm(ISD::MUL, Map(M.Factor),
                                     findStep(M.Last.Counter).value_or(0) +
                                         M.FirstOffset - M.Last.Offset);
  planTest(Map);
  return !Values.empty() || Tested;
}

void LoopCounters::enter() {
  BlockId Block = New->getInsertBlock();
  for (auto [I, Value] : llvm::enumerate(Values))
    Value = New->getParam(Block, New->getNumParams(Block) - Values.size() + I);
}

/// (add X, (add Y, C)) -> (add (add X, Y), C), so that the copies of an
/// unrolled loop share a sum, and an address takes in the constant.
SDValue LoopCounters::moveOffsetOut(SDValue Sum, Mapper Map) {
  const Node &N = (*Old)[Sum];
  for (unsigned I : {0, 1}) {
    if (!llvm::is_contained(OffsetSums, N.Ops[I]))
      continue;
    const Node &Inner = (*New)[Map(N.Ops[I])];
    return New->getNode(ISD::ADD, N.VT,
                        New->getNode(ISD::ADD, N.VT,
                                     I == 0 ? Inner.Ops[0] : Map(N.Ops[0]),
                                     I == 0 ? Map(N.Ops[1]) : Inner.Ops[0]),
                        Inner.Ops[1]);
  }
  return {};
}

SDValue LoopCounters::replace(SDValue V, Mapper Map) {
  SDValue Result;
  if (NumReplaced != Products.size() && Products[NumReplaced].Node == V) {
    const Product &Next = Products[NumReplaced++];
    SDValue &Value = Values[Next.Multiple];
    Result = Value = New->getNode(ISD::ADD, Old->getType(V), Value, Next.Step);
  } else if (Old->getOpcode(V) == ISD::ADD) {
    Result = moveOffsetOut(V, Map);
  }
  if (!Result)
    return {};
  if (const Node &N = (*New)[Result]; N.Opc == ISD::ADD &&
                                      New->getConstantValue(N.Ops[1]) &&
                                      OffsetSums.size() != MaxOffsetSums)
    OffsetSums.push_back(V);
  if (!New->getObserver())
    return Result;
  const Node &N = (*Old)[V];
  std::array Ops{Map(N.Ops[0]), Map(N.Ops[1])};
  return report(*New, RULE(CountProduct), {N.Opc, N.VT, Ops}, Result);
}

SDValue LoopCounters::finish(Mapper Map) {
  for (auto [M, Value] : llvm::zip(Multiples, Values))
    Value = New->getNode(ISD::ADD, New->getType(Value), Value, M.LastStep);
  SDValue Cond = Old->getOperand(Old->getTerminator(Loop), 0);
  if (Countdown) {
    SDValue &Left = Values.back();
    Left = New->getNodeWithImm(ISD::ADD, Left, *Countdown);
    return report(*New, RULE(CountDown), New->describe(Map(Cond)),
                  New->getSetCC(Left, New->getConstant(0, New->getType(Left)),
                                (*Old)[Cond].getCondCode()));
  }
  if (!Tested)
    return {};
  return report(*New, RULE(ShareCounter), New->describe(Map(Cond)),
                New->getSetCC(Map(Tested), Bound, (*Old)[Cond].getCondCode()));
}
