// A pattern is right if, whatever its inputs and the bits above them, its
// instructions leave registers, memory and control as its source says.

#include "Prove/PatternResult.h"
#include "Prove/Precedence.h"
#include "dagsel/Prove/Rule.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {

static void requireResult(Query &Q, Graph &Source, const NodeValue &Wanted,
                          const z3::expr &Register, const char *Subject) {
  z3::expr Expected = Source.represent(Wanted.VT, Wanted.Bits);
  // Poison is by the lane.
  unsigned Lanes = toTruth(Wanted.Poison.simplify()).is_false()
                       ? 1
                       : Wanted.VT.getNumLanes();
  unsigned Width = widthOf(Expected) / Lanes;
  for (unsigned I = 0; I != Lanes; ++I)
    Q.Goals.push_back(
        {Lanes == 1 ? Subject : "lane " + std::to_string(I) + " of " + Subject,
         !toTruth(getLane(Wanted.Poison, I, 1)), getLane(Expected, I, Width),
         getLane(Register, I, Width)});
}

static void requireGuarantees(Query &Q, Graph &Source, NodeValue Root,
                              const z3::expr &Register) {
  const PatternNode &Shape = Root.Node->Shape;
  std::vector<const Record *> Nodes{Shape.Def};
  if (Shape.Role == PatternNode::Complex)
    Nodes = toRecords(Shape.Def->getValueAsListOfDefs("RootNodes"));
  Root.Facts.insert_or_assign("register", Value{Register});
  for (const Record *Def : Q.Desc.Records.getAllDerivedDefinitions("Guarantee"))
    if ((Q.Desc.Types->get(Def->getValueAsDef("Type")) &
         typeBit(Root.VT.getSimple())) != 0 &&
        any_of(Def->getValueAsListOfDefs("Nodes"),
               [&](const Record *Node) { return is_contained(Nodes, Node); }))
      Q.require(Side::Result,
                toTruth(Source.ask(Root, Def->getValueAsDag("Body"), Def).Bits),
                "that the guarantee at " + locationOf(Def) + " holds");
}

static void claimPattern(Query &Q, const TypedNode &Tree,
                         const SourcePattern &Pattern) {
  Graph Source(Q, Side::Source, /*InputsMayBePoison=*/false);
  NodeValue Root = Source.match(Tree);
  if (!Q.Obstacle.empty())
    return;
  if (Q.Way.KnowsOrder)
    for (auto [Position, Each] : enumerate(Q.Desc.Patterns->Sources))
      if (&Each == &Pattern)
        assumeEarlierPatternsFail(Q, Source, Root, Position);
  State Machine(Q);
  std::vector<z3::expr> Results = runResult(Q, Source, Root, Machine, Pattern);
  if (!Q.Obstacle.empty())
    return;

  if (Tree.VT) {
    Q.Outcome = Results[0];
    requireResult(Q, Source, Root, Results[0], "the result");
    requireGuarantees(Q, Source, Root, Results[0]);
  }
  if (Tree.SecondVT)
    requireResult(Q, Source, {Tree.SecondVT, *Root.Second, Root.Poison},
                  Results[1], "the second result");
  z3::expr IsDefined = !toTruth(Root.Poison);
  if (Tree.Shape.isOperator("compare"))
    Q.require(Side::Result,
              z3::implies(IsDefined, flagsTellOf(Q, Machine, Root)),
              "that the flags tell of the comparison");
  // A constant may be made between a comparison and the reader of its flags.
  if (Tree.VT && Tree.Children.empty())
    for (const Record *Flag : Q.Desc.Flags)
      Q.Goals.push_back({"the flag " + Flag->getName().str(), IsDefined,
                         Source.Machine.getRegister(Flag),
                         Machine.getRegister(Flag)});
  Machine.mustMatch(Source.Machine, IsDefined);
}

Rule makePatternRule(const Description &Desc, const SourcePattern &Pattern) {
  auto Instantiate = [&Desc, &Pattern] {
    std::vector<Instance> Instances;
    for (const PatternNode &Shape :
         parsePattern(Pattern.Source, Pattern.Def, *Desc.Types))
      for (const TypedNode &Tree :
           assignTypes(Desc, Shape, Desc.Mode->LegalTypes))
        Instances.push_back({describeTypes(Tree), [Tree, &Pattern](Query &Q) {
                               claimPattern(Q, Tree, Pattern);
                             }});
    return Instances;
  };
  return {Pattern.Def,
          spell(Pattern.Source) + " -> " + Desc.Patterns->getName(Pattern),
          Instantiate};
}

/// Whether it is only for the other type of pointers.
static bool isForOtherMode(const Description &Desc,
                           const SourcePattern &Pattern) {
  if (Desc.Target->Modes.size() == 1)
    return false;
  return !Desc.Target->appliesIn(Pattern.Def, *Desc.Mode) ||
         all_of(
             parsePattern(Pattern.Source, Pattern.Def, *Desc.Types),
             [&](const PatternNode &Shape) {
               return assignTypes(Desc, Shape, Desc.Mode->LegalTypes).empty();
             });
}

std::vector<Rule> listPatterns(const Description &Desc) {
  std::vector<Rule> Rules;
  if (Desc.Patterns)
    for (const SourcePattern &Pattern : Desc.Patterns->Sources)
      if (!isForOtherMode(Desc, Pattern))
        Rules.push_back(makePatternRule(Desc, Pattern));
  return Rules;
}

} // namespace dagsel::prove
