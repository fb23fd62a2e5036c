// Leaving out a rule that covers several nodes is always safe: each of them has
// rules of its own. Predicates on the root and its operands all stay, since the
// rule after a failed one may count on that failure.

#include "Patterns/FastRules.h"

using namespace llvm;

namespace dagsel::tblgen {

static bool looksDeeper(ISD::NodeType Opc, const MatchRule &Rule) {
  auto TestLooksDeeper = [&](const Test &T) {
    const MatchStep &Step = T.Step;
    if (Step.Op == MatchStep::Opcode)
      return Step.Slot > SlotsPerNode ||
             !(Step.Arg == ISD::SETCC ||
               ISD::hasTrait(static_cast<ISD::NodeType>(Step.Arg), ISD::Leaf));
    if (Step.Op == MatchStep::Complex && Step.Slot == 0)
      return !ISD::hasTrait(Opc, ISD::Leaf) && Opc != ISD::BUILD_VECTOR &&
             Opc != ISD::TLS_ADDRESS;
    return Step.Slot > SlotsPerNode ||
           (Step.Op == MatchStep::Same && Step.Arg > SlotsPerNode);
  };
  auto ReadsDeeper = [](const EmitStep &Step) {
    return Step.Slot > SlotsPerNode &&
           !is_contained({EmitStep::Instruction, EmitStep::DefTemporary,
                          EmitStep::UseTemporary, EmitStep::Complex},
                         Step.Op);
  };
  return any_of(Rule.Tests, TestLooksDeeper) || any_of(Rule.Emit, ReadsDeeper);
}

std::vector<MatchRule> selectFastRules(ISD::NodeType Opc,
                                       ArrayRef<MatchRule> Rules,
                                       std::array<OperandKind, 2> Kinds) {
  std::vector<MatchRule> Fast;
  for (MatchRule Rule : Rules) {
    if (Rule.IsIgnoredByFastTier || looksDeeper(Opc, Rule))
      continue;
    bool Suits = true;
    erase_if(Rule.Tests, [&](const Test &T) {
      if (T.Step.Op != MatchStep::Opcode || T.Step.Slot > Kinds.size())
        return false;
      OperandKind Wanted = kindOf(static_cast<ISD::NodeType>(T.Step.Arg));
      Suits &= Wanted == Kinds[T.Step.Slot - 1];
      return Wanted != OperandKind::Register;
    });
    if (Suits)
      Fast.push_back(std::move(Rule));
  }
  return Fast;
}

} // namespace dagsel::tblgen
