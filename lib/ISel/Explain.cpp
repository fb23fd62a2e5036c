// The table shares tests between patterns, so it cannot tell which pattern a
// test failed for. These functions replay the same tests from the table's
// unfactored list instead, which costs the matcher itself nothing.

#include "ISel/Explain.h"

#include "dagsel/DAGText/Printer.h"
#include "dagsel/Module/Module.h"

using namespace llvm;

namespace dagsel {

std::string PatternAttempt::str() const {
  return Pattern.Name.str() + " (" + Pattern.Location.str() +
         "): " + (Failure.empty() ? "matches" : Failure);
}

PatternText getPatternText(const MatcherTable &Table, unsigned Info) {
  const PatternInfo &Text = Table.Infos[Info];
  return {Table.Strings + Text.Name, Table.Strings + Text.Location,
          Table.Strings + Text.Source, Table.Strings + Text.Result};
}

static std::string nameOf(const SelectionDAG &DAG, SDValue V) {
  const Node &N = DAG[V];
  if (DAG.getConstantValue(V))
    return std::to_string(N.getSExtValue());
  if (N.Opc == ISD::GlobalAddress)
    return "@" + DAG.getModule()[N.getSymbol()].Name.str();
  if (ISD::hasTrait(N.Opc, ISD::Leaf))
    return std::string("the ") + ISD::getOpcodeName(N.Opc);
  return "t" + std::to_string(V.Id);
}

static std::string describeObstacle(Matcher &TheMatcher, const Match &M,
                                    SDValue Load) {
  const SelectionDAG &DAG = TheMatcher.DAG;
  std::string Subject = "the load " + nameOf(DAG, Load);
  switch (TheMatcher.findLoadObstacle(M, Load)) {
  case Matcher::Obstacle::Volatile:
    return Subject + " is volatile";
  case Matcher::Obstacle::OtherBlock:
    return Subject + " is in another block";
  case Matcher::Obstacle::SharedCompare:
    return Subject + " would be made again for each user of " +
           nameOf(DAG, M[0]);
  default:
    return Subject + " cannot move past " +
           nameOf(DAG, TheMatcher.getPreviousEffect());
  }
}

static std::string describeFailedTest(Matcher &TheMatcher, const Match &M,
                                      const CandidateTest &Test) {
  const SelectionDAG &DAG = TheMatcher.DAG;
  SDValue V = M[Test.Step.Slot];
  const Node &N = DAG[V];
  std::string Name = nameOf(DAG, V),
              Wanted = TheMatcher.Table.Strings + Test.Wanted;
  switch (Test.Step.Op) {
  case MatchStep::Operands:
    return Name + " has fewer than " + std::to_string(Test.Step.Arg) +
           " operands";
  case MatchStep::Type:
    return Name + " has type " + N.VT.getName() + ", not " + Wanted;
  case MatchStep::PayloadType:
    return Name + " is for " + N.getPayloadType().getName() + ", so is not " +
           Wanted;
  case MatchStep::CondCode:
    return Name + " tests " + ISD::getCondCodeName(N.getCondCode()) +
           ", so is not " + Wanted;
  case MatchStep::Same:
    return Wanted + " is both " + nameOf(DAG, M[Test.Step.Arg]) + " and " +
           Name;
  case MatchStep::OneUse:
    return TheMatcher.hasOneUse(V)
               ? Name + " is needed in a register anyway"
               : Name + " has " +
                     std::to_string(TheMatcher.Order.getNumUses(V)) +
                     " uses, not one";
  case MatchStep::FoldableLoad:
    return describeObstacle(TheMatcher, M, V);
  case MatchStep::Features:
    return "needs -mattr=" + Wanted;
  default:
    return Name + " is not " + Wanted;
  }
}

std::vector<PatternAttempt> tryEachPattern(Matcher &TheMatcher, SDValue Root,
                                           bool IsCompare) {
  const MatcherTable &Table = TheMatcher.Table;
  std::vector<PatternAttempt> Attempts;
  Match M(IsCompare);
  for (const Candidate &Each : std::ranges::equal_range(
           Table.Candidates, unsigned{Table.Entries[TheMatcher.start(M, Root)]},
           {}, [](const Candidate &C) { return unsigned{C.Entry}; })) {
    PatternAttempt &Attempt = Attempts.emplace_back();
    Attempt.Pattern = getPatternText(Table, Table.Patterns[Each.Pattern].Info);
    for (const CandidateTest &Test :
         Table.CandidateTests.slice(Each.FirstTest, Each.NumTests))
      if (!TheMatcher.passes(M, Test.Step)) {
        Attempt.Failure = describeFailedTest(TheMatcher, M, Test);
        break;
      }
    if (Attempt.Failure.empty())
      break;
  }
  return Attempts;
}

std::vector<SDValue> findCoveredNodes(const SelectionDAG &DAG, SDValue Root,
                                      ArrayRef<SDValue> Inputs) {
  std::vector<SDValue> Covered{Root};
  // A pattern may ignore an operand, and then no input ends the search.
  for (size_t I = 0; I != Covered.size() && I != MaxMatchSlots; ++I)
    for (SDValue Op : DAG.operands(Covered[I]))
      if (DAG[Op].Block != BlockId::None &&
          DAG.getOpcode(Op) != ISD::BlockParam &&
          DAG.getOpcode(Op) != ISD::RESULT && !is_contained(Inputs, Op) &&
          !is_contained(Covered, Op))
        Covered.push_back(Op);
  return Covered;
}

std::string describeFailure(Matcher &TheMatcher, SDValue Root, bool IsCompare) {
  const SelectionDAG &DAG = TheMatcher.DAG;
  std::string Message =
      "in function '" + DAG.getModule()[DAG.Info.Symbol].Name.str() +
      "': cannot select " + (IsCompare ? "the flags of " : "") +
      formatNode(DAG, Root);
  std::vector<PatternAttempt> Attempts =
      tryEachPattern(TheMatcher, Root, IsCompare);
  if (Attempts.empty())
    Message += "\n  the target has no pattern for this operation at this type";
  for (const PatternAttempt &Attempt : Attempts)
    Message += "\n  " + Attempt.str();
  return Message;
}

} // namespace dagsel
