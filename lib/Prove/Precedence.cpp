// Only an earlier pattern that is sure to be tried and sure to match counts: it
// needs no feature but the width of pointers, asks nothing about uses, and
// covers a single node, since the fast tier leaves the others out.

#include "Prove/Precedence.h"

#include "dagsel/Patterns/Actions.h"

#include <set>

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {

static z3::expr surelyFits(Query &Q, Graph &Source, const PatternNode &Shape,
                           const NodeValue &Subject) {
  const PatternNode &Known = Subject.Node->Shape;
  z3::expr Never = Q.Z.bool_val(false), Fits = Q.Z.bool_val(true);
  if (Subject.Node->VT && !(Shape.Type.Set & typeBit(Subject.VT.getSimple())))
    return Never;
  bool IsInteger =
      Known.Role == PatternNode::Integer || Known.isOperator("imm");
  if (Shape.Role == PatternNode::Integer)
    Fits = Q.Z.bool_val(IsInteger) &&
           resizeBits(Subject.Bits, 64, true) == Q.Z.bv_val(Shape.Value, 64);
  else if (Shape.Role == PatternNode::Complex)
    Fits = Q.Z.bool_val(Shape.Def->getValueAsBit("AlwaysMatches"));
  else if (Shape.Role == PatternNode::Operator && Shape.Def != Known.Def &&
           !(Shape.isOperator("imm") && IsInteger))
    return Never;

  for (const Record *Fragment : Shape.Fragments) {
    if (Fragment->getValueAsBit("HasOneUse") ||
        !Fragment->isValueUnset("MemoryVT"))
      return Never;
    if (uint32_t Conditions = conditionsOf(Fragment))
      Fits = Fits && isAmong(Subject.Facts.at("payload").Bits, Conditions);
    Fits = Fits && Source.testPredicate(Subject, Fragment, false);
  }
  if (Shape.Children.size() > Subject.Operands.size())
    return Never;
  for (auto [Child, Operand] : zip(Shape.Children, Subject.Operands))
    Fits = Fits && surelyFits(Q, Source, Child, Operand);
  return Fits;
}

static bool isPlain(const PatternNode &Tree) {
  std::set<std::string> Names;
  bool IsPlain = Tree.Role != PatternNode::Complex;
  Tree.walk([&](const PatternNode &N) {
    IsPlain &= &N == &Tree || N.Role != PatternNode::Operator || N.isConstant();
    for (const std::string &Name : N.Names)
      IsPlain &= Names.insert(Name).second;
  });
  return IsPlain;
}

void assumeEarlierPatternsFail(Query &Q, Graph &Source, const NodeValue &Root,
                               unsigned Pattern) {
  const PatternSet &Set = *Q.Desc.Patterns;
  const PatternNode &Shape = Root.Node->Shape;
  if (Shape.Role != PatternNode::Operator)
    return;
  const RootRules &Rules = Set.Roots.at(Set.Target.opcodeOf(Shape.Def));
  MVT Key = Rules.KeySlot ? Root.Operands[0].VT : Root.Node->VT;
  auto Found = Rules.ByType.find(typeBit((Key ? Key : MVT::Other).getSimple()));
  if (Found == Rules.ByType.end())
    return;
  auto Own = std::ranges::find(Found->second, Pattern, &MatchRule::Source);
  for (const MatchRule &Earlier : make_range(Found->second.begin(), Own)) {
    const SourcePattern &Other = Set.Sources[Earlier.Source];
    if (Earlier.IsIgnoredByFastTier ||
        (Earlier.OnlyIn && Earlier.OnlyIn != Q.Desc.Mode) ||
        (Set.Target.featuresOf(Other.Def, "Required") &
         ~Q.Desc.Mode->Required) ||
        (Set.Target.featuresOf(Other.Def, "Excluded") &
         ~Q.Desc.Mode->Excluded) ||
        std::ranges::count(Own, Found->second.end(), Earlier.Source,
                           &MatchRule::Source) != 0)
      continue;
    for (PatternNode &Tree :
         parsePattern(Other.Source, Other.Def, *Q.Desc.Types))
      if (isPlain(Tree))
        Q.Assumptions.push_back(!surelyFits(Q, Source, Tree, Root));
  }
}

} // namespace dagsel::prove
