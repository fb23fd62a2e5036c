// Runs a target's matcher table on one node. It only looks: a match is emitted
// afterwards, so a pattern that fails leaves nothing to undo.
#pragma once

#include "dagsel/ISel/TargetSelector.h"

#include <cstring>

namespace dagsel {

/// The values that one match has reached.
struct Match {
  /// Not SDValues, so that they need not be cleared.
  uint32_t Slots[MaxMatchSlots + SlotsPerNode];
  union {
    MachineOperand Complex[MaxComplexOperands];
  };
  /// The root is a setcc that is selected next to one of its users.
  bool IsCompare;

  explicit Match(bool IsCompare) : IsCompare(IsCompare) {}
  SDValue operator[](unsigned Slot) const { return {Slots[Slot]}; }
};

class Matcher : public MatchContext {
public:
  Matcher(const SelectionDAG &DAG, const TargetSelector &Target,
          const Schedule &Order)
      : MatchContext(DAG, Target, Order), Table(*Target.Matcher) {}

  /// Fills the first slots, and returns a position in `Table.Entries`.
  [[gnu::always_inline]] unsigned start(Match &M, SDValue Root) const {
    const Node &N = DAG[Root];
    M.Slots[0] = Root.Id;
    open(M, N, 1);
    if (N.HasPooledOps) [[unlikely]]
      fetchOperands(M, N, SlotsPerNode, 1);
    RootDispatch Dispatch = Table.Roots[M.IsCompare ? ISD::COMPARE : N.Opc];
    return Dispatch.Row + index(DAG.getType(M[Dispatch.KeySlot]).getSimple());
  }

  /// The step at which the fast tier begins, given what start() returned.
  unsigned getFastStep(const Match &M, unsigned Entry) const {
    return Table.FastEntries[Table.FastRows[Entry]][index(
        kindOf(DAG.getOpcode(M[1])))][index(kindOf(DAG.getOpcode(M[2])))];
  }

  /// The step that accepts the first match from `FirstStep` on, or null.
  [[gnu::always_inline]] const MatchStep *match(Match &M, unsigned FirstStep) {
    const MatchStep *Steps = Table.Steps.data(), *Step = Steps + FirstStep;
    while (Step->Op < MatchStep::Accept)
      Step = take(M, Steps, Step);
    return Step->Op == MatchStep::Accept ? Step : nullptr;
  }

  bool passes(Match &M, const MatchStep &Test) {
    MatchStep Alone = Test;
    Alone.Jump = 0;
    return take(M, &Alone, &Alone) != &Alone;
  }

  enum class Obstacle : uint8_t {
    None,
    Volatile,
    OtherBlock,
    SharedCompare,
    LaterEffect
  };
  /// What keeps a load from being made where the root is. In
  /// `a = load p; store p; add a, 1` a folded load would read the new value.
  Obstacle findLoadObstacle(const Match &M, SDValue Load) {
    const Node &N = DAG[Load];
    if (N.IsEffect)
      return Obstacle::Volatile;
    if (N.Block != Block)
      return Obstacle::OtherBlock;
    if (M.IsCompare && !hasOneUse(M[0]))
      return Obstacle::SharedCompare;
    return Load < getPreviousEffect() ? Obstacle::LaterEffect : Obstacle::None;
  }

  /// The last effect of the block before the root, or the EntryToken. The scan
  /// resumes where it stopped, so it passes each node once.
  SDValue getPreviousEffect() {
    Unscanned = std::min(Unscanned, Position);
    while (Unscanned != 0 && !DAG[BlockNodes[Unscanned - 1]].IsEffect)
      --Unscanned;
    return Unscanned == 0 ? SDValue() : BlockNodes[Unscanned - 1];
  }

  const MatcherTable &Table;

protected:
  void enterBlock(BlockId B) {
    Block = B;
    BlockNodes = Order.nodes(B);
    Position = Unscanned = BlockNodes.size();
  }

  llvm::ArrayRef<SDValue> BlockNodes;
  /// Of the node that is being selected. It only goes down.
  size_t Position = 0;

private:
  /// Returns the step after a test or a switch.
  [[gnu::always_inline]] const MatchStep *take(Match &M, const MatchStep *Steps,
                                               const MatchStep *Step) {
    SDValue V = M[Step->Slot];
    const Node &N = DAG[V];
    auto Next = [&](bool Holds) {
      return Holds ? Step + 1 : Steps + Step->Jump;
    };
    auto InSet = [&](unsigned Bit) {
      return (Table.TypeSets[Step->Arg] >> Bit & 1) != 0;
    };
    switch (Step->Op) {
    case MatchStep::Opcode:
      open(M, N, Step->Into);
      return Next(N.Opc == Step->Arg);
    case MatchStep::Operands:
      return Next(fetchOperands(M, N, Step->Arg, Step->Into));
    case MatchStep::Type:
      return Next(InSet(index(N.VT.getSimple())));
    case MatchStep::PayloadType:
      return Next(InSet(index(N.getPayloadType().getSimple())));
    case MatchStep::CondCode:
      return Next(InSet(N.getCondCode()));
    case MatchStep::Integer:
      return Next(N.getSExtValue() == Table.Integers[Step->Arg]);
    case MatchStep::Same:
      return Next(V == M[Step->Arg]);
    case MatchStep::OneUse:
      return Next(hasOneUse(V) && !isInRegister(V));
    case MatchStep::FoldableLoad:
      return Next(findLoadObstacle(M, V) == Obstacle::None);
    case MatchStep::Features: {
      FeatureTest Test = Table.FeatureTests[Step->Arg];
      return Next((Target.Features & (Test.Required | Test.Excluded)) ==
                  Test.Required);
    }
    case MatchStep::Predicate:
      return Next(Table.Predicates[Step->Arg](*this, V));
    case MatchStep::Complex:
      return Next(
          Table.ComplexPatterns[Step->Arg](*this, V, M.Complex + Step->Into));
    case MatchStep::SwitchOpcode:
      return Steps + switchOnOpcode(M, N, Step);
    default:
      llvm_unreachable("the match has ended");
    }
  }

  static void open(Match &M, const Node &N, unsigned Into) {
    std::memcpy(M.Slots + Into, N.Ops.data(), sizeof N.Ops);
  }

  /// Operands that the node lacks are the EntryToken, which matches nothing.
  bool fetchOperands(Match &M, const Node &N, unsigned Count,
                     unsigned Into) const {
    llvm::ArrayRef<SDValue> Ops = DAG.operands(N);
    for (unsigned I = 0; I != Count; ++I)
      M.Slots[Into + I] = I < Ops.size() ? Ops[I].Id : 0;
    return Count <= Ops.size();
  }

  [[gnu::always_inline]] static unsigned
  switchOnOpcode(Match &M, const Node &N, const MatchStep *Switch) {
    for (const MatchStep &Case : llvm::ArrayRef(Switch + 1, Switch->Arg))
      if (Case.Arg == N.Opc) {
        open(M, N, Case.Into);
        return Case.Jump;
      }
    return Switch->Jump;
  }

  size_t Unscanned = 0;
};

} // namespace dagsel
