// Turns a pattern's tree into a list of tests: first its shape from the root
// down, then what is left to check of its types, and last the calls to C++,
// which may rely on all the rest.

#include "dagsel/Patterns/Actions.h"
#include "dagsel/Patterns/Expression.h"
#include "dagsel/Patterns/PatternSet.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;

namespace dagsel::tblgen {
namespace {

class TestLowering {
public:
  TestLowering(PatternSet &Set, const TypeTable &Types, const Record *Owner,
               Interner<unsigned> &OpenedSlots, Bindings &Names)
      : Target(Set.Target), Types(Types), Operands(Set.Operands), Owner(Owner),
        OpenedSlots(OpenedSlots), Names(Names) {}

  std::vector<Test> run(const PatternNode &Tree, uint8_t KeySlot) {
    addFeatures();
    visit(Tree, 0);
    addTypes(Tree, KeySlot);
    append_range(Tests, Late);
    append_range(Tests, ComplexTests);
    return std::move(Tests);
  }

private:
  static Test &add(std::vector<Test> &List, MatchStep::Kind Op, uint8_t Slot,
                   unsigned Arg, const Twine &Wanted, uint8_t Into = 0) {
    MatchStep Step{Op, Slot, Into, static_cast<uint16_t>(Arg), 0};
    for (Test &T : List)
      if (T.Step == Step)
        return T;
    return List.emplace_back(Test{Step, Wanted.str()});
  }

  void addFeatures() {
    FeatureTest Wanted{Target.featuresOf(Owner, "Required"),
                       Target.featuresOf(Owner, "Excluded")};
    std::vector<std::string> Words;
    for (auto [Bit, Feature] : enumerate(Target.Features))
      if ((Wanted.Required | Wanted.Excluded) >> Bit & 1)
        Words.push_back((Wanted.Required >> Bit & 1 ? "+" : "-") +
                        Feature->getValueAsString("Name").str());
    bool IsFirst = any_of(Owner->getValueAsListOfDefs("Predicates"),
                          [](const Record *Predicate) {
                            return Predicate->getValueAsBit("IsTestedFirst");
                          });
    if (!Words.empty())
      add(IsFirst ? Tests : Late, MatchStep::Features, 0,
          Operands.FeatureTests.intern(Wanted), join(Words, ","));
  }

  uint8_t operandSlotsOf(uint8_t Slot) {
    OpenedSlots.intern(0);
    unsigned First = 1 + SlotsPerNode * OpenedSlots.intern(Slot);
    if (First + SlotsPerNode > MaxMatchSlots)
      PrintFatalError(
          Owner,
          "the patterns with this root look at too many different operands");
    return First;
  }

  /// Returns whether the tree folds a load.
  bool visit(const PatternNode &N, uint8_t Slot) {
    Slots.push_back(Slot);
    bool IsRepeat = bind(N, Slot);
    bool FoldsLoad = false;
    if (N.Role == PatternNode::Complex && !IsRepeat)
      addComplex(N, Slot);
    if (N.Role == PatternNode::Integer || N.Role == PatternNode::Operator)
      FoldsLoad = open(N, Slot);
    for (const Record *Fragment : N.Fragments)
      addPredicates(Fragment, Slot);
    for (auto [I, Child] : enumerate(N.Children))
      FoldsLoad |= visit(Child, operandSlotsOf(Slot) + I);
    // With another user on the way, the load would be made twice.
    if (FoldsLoad && Slot)
      add(Late, MatchStep::OneUse, Slot, 0, "");
    return FoldsLoad;
  }

  bool bind(const PatternNode &N, uint8_t Slot) {
    bool IsRepeat = false;
    for (const std::string &Name : N.Names) {
      auto [Found, IsNew] =
          Names.emplace(Name, Binding{&N, Slot, NumComplexOperands});
      if (IsNew || Found->second.Slot == Slot)
        continue;
      Found->second.IsRepeated = true;
      IsRepeat = Found->second.Node->Def == N.Def;
      add(Tests, MatchStep::Same, Slot, Found->second.Slot, "$" + Name);
    }
    return IsRepeat;
  }

  bool open(const PatternNode &N, uint8_t Slot) {
    bool IsInteger = N.Role == PatternNode::Integer;
    if (N.Children.size() > SlotsPerNode)
      PrintFatalError(Owner, "a pattern can look at no more than " +
                                 Twine(SlotsPerNode) + " operands of a node");
    ISD::NodeType Opc = IsInteger ? ISD::Constant : Target.opcodeOf(N.Def);
    // Leaves have no operands to keep, so they all spill into the last slots.
    uint8_t Into = N.Children.empty() ? MaxMatchSlots : operandSlotsOf(Slot);
    if (Slot)
      add(Tests, MatchStep::Opcode, Slot, Opc,
          Opc == ISD::Constant ? "a constant" : N.Def->getName(), Into);
    if (IsInteger) {
      add(Tests, MatchStep::Integer, Slot, Operands.Integers.intern(N.Value),
          Twine(N.Value));
      return false;
    }
    bool HasChain = ISD::hasTrait(Opc, ISD::Reads | ISD::Effect);
    bool IsVariadic =
        N.Def->getValueAsDef("TypeProfile")->getValueAsInt("NumOperands") < 0;
    if (N.Children.size() > (IsVariadic ? 0 : HasChain ? 2 : 3))
      add(Tests, MatchStep::Operands, Slot, N.Children.size(), "", Into)
          .AlwaysHolds = true;
    if (!Slot || !HasChain)
      return false;
    if (ISD::hasTrait(Opc, ISD::Effect))
      PrintFatalError(
          Owner, "'" + N.Def->getName() +
                     "' is an effect, so it can only be the root of a pattern");
    add(Late, MatchStep::FoldableLoad, Slot, 0, "");
    return true;
  }

  void addComplex(const PatternNode &N, uint8_t Slot) {
    unsigned Function = Operands.ComplexPatterns.intern(
        N.Def->getValueAsString("SelectFunc").str());
    add(ComplexTests, MatchStep::Complex, Slot, Function, N.Def->getName(),
        NumComplexOperands)
        .AlwaysHolds = N.Def->getValueAsBit("AlwaysMatches");
    NumComplexOperands += N.Def->getValueAsInt("NumOperands");
    if (NumComplexOperands > MaxComplexOperands)
      PrintFatalError(Owner, "the complex patterns yield more than " +
                                 Twine(MaxComplexOperands) + " operands");
  }

  void addPredicates(const Record *Fragment, uint8_t Slot) {
    StringRef Name = Fragment->isAnonymous() ? "what the fragment asks for"
                                             : Fragment->getName();
    if (Fragment->getValueAsBit("HasOneUse"))
      add(Late, MatchStep::OneUse, Slot, 0, "");
    if (!Fragment->isValueUnset("MemoryVT"))
      add(Tests, MatchStep::PayloadType, Slot,
          Operands.TypeSets.intern(
              Types.get(Fragment->getValueAsDef("MemoryVT"))),
          Name);
    if (uint32_t Conditions = conditionsOf(Fragment))
      add(Tests, MatchStep::CondCode, Slot,
          Operands.TypeSets.intern(Conditions), Name);
    if (std::string Body = predicateBody(Fragment); !Body.empty())
      add(Late, MatchStep::Predicate, Slot, Operands.Predicates.intern(Body),
          Name);
  }

  /// A well-formed graph already obeys the profiles of its nodes. So infer what
  /// they imply alone, and test only the types that the pattern narrows
  /// further.
  void addTypes(const PatternNode &Tree, uint8_t KeySlot) {
    PatternNode Implied = Tree;
    std::vector<PatternNode *> ImpliedNodes;
    Implied.walk([&](PatternNode &N) {
      N.Type = N.SecondType = {};
      ImpliedNodes.push_back(&N);
    });
    std::vector<const PatternNode *> Nodes;
    Tree.walk([&](const PatternNode &N) { Nodes.push_back(&N); });
    auto Assume = [&](unsigned I) {
      ImpliedNodes[I]->Type = Nodes[I]->Type;
      inferTypes(Implied, Types, Target.LegalTypes);
    };
    Assume(KeySlot);
    for (unsigned I = 0; I != Nodes.size(); ++I) {
      TypeSet Wanted = Nodes[I]->Type.Set;
      if (Nodes[I]->getNumResults() == 0 ||
          isSubset(ImpliedNodes[I]->Type.Set, Wanted))
        continue;
      add(Tests, MatchStep::Type, Slots[I], Operands.TypeSets.intern(Wanted),
          Types.describe(Wanted));
      Assume(I);
    }
  }

  const TargetModel &Target;
  const TypeTable &Types;
  StepOperands &Operands;
  const Record *Owner;
  Interner<unsigned> &OpenedSlots;
  Bindings &Names;
  std::vector<Test> Tests, Late, ComplexTests;
  /// Of each node, in the order of PatternNode::walk.
  std::vector<uint8_t> Slots;
  uint8_t NumComplexOperands = 0;
};

} // namespace

std::vector<Test> lowerToTests(PatternSet &Set, const TypeTable &Types,
                               const PatternNode &Tree, uint8_t KeySlot,
                               const Record *Owner,
                               Interner<unsigned> &OpenedSlots,
                               Bindings &Names) {
  return TestLowering(Set, Types, Owner, OpenedSlots, Names).run(Tree, KeySlot);
}

} // namespace dagsel::tblgen
