// Finds at build time what would otherwise surface as a pattern that silently
// never fires, or as a failure to select.

#include "dagsel/Patterns/Actions.h"
#include "dagsel/Patterns/PatternSet.h"

#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

#include <set>

using namespace llvm;

namespace dagsel::tblgen {

/// Whether whatever passes `Strong` passes `Weak` too.
static bool implies(const StepOperands &Operands, const MatchStep &Strong,
                    const MatchStep &Weak) {
  if (Strong.Op != Weak.Op || Strong.Slot != Weak.Slot)
    return false;
  if (is_contained(
          {MatchStep::Type, MatchStep::PayloadType, MatchStep::CondCode},
          Weak.Op))
    return isSubset(Operands.TypeSets[Strong.Arg], Operands.TypeSets[Weak.Arg]);
  if (Weak.Op == MatchStep::Features) {
    FeatureTest S = Operands.FeatureTests[Strong.Arg],
                W = Operands.FeatureTests[Weak.Arg];
    return isSubset(W.Required, S.Required) && isSubset(W.Excluded, S.Excluded);
  }
  return Strong.Arg == Weak.Arg;
}

static bool shadows(const StepOperands &Operands, const MatchRule &Earlier,
                    const MatchRule &Later) {
  return all_of(Earlier.Tests, [&](const Test &Weak) {
    return Weak.AlwaysHolds || any_of(Later.Tests, [&](const Test &Strong) {
             return implies(Operands, Strong.Step, Weak.Step);
           });
  });
}

/// A pattern for many types is in order as long as it can fire at one.
static void checkShadowing(const PatternSet &Set) {
  std::vector<bool> CanFire(Set.Sources.size());
  std::map<unsigned, unsigned> ShadowedBy;
  for (const RootRules &Root : make_second_range(Set.Roots))
    for (ArrayRef<MatchRule> Rules : make_second_range(Root.ByType))
      for (const MatchRule &Rule : Rules) {
        const MatchRule *First =
            std::find_if(Rules.begin(), &Rule, [&](const MatchRule &Earlier) {
              return shadows(Set.Operands, Earlier, Rule);
            });
        if (First == &Rule)
          CanFire[Rule.Source] = true;
        else
          ShadowedBy.emplace(Rule.Source, First->Source);
      }
  for (auto [Loser, Winner] : ShadowedBy) {
    const SourcePattern &Lost = Set.Sources[Loser], &Won = Set.Sources[Winner];
    // A target may replace the patterns that Target.td gives every target.
    if (CanFire[Loser] ||
        StringRef(locationOf(Lost.Def)).starts_with("Target.td:"))
      continue;
    PrintError(Lost.Def,
               "this pattern can never fire: the one for " + Set.getName(Won) +
                   " at " + locationOf(Won.Def) +
                   " is tried first, and matches whatever this one does");
  }
}

namespace {

/// Asks whether one operation can always be selected on one subtarget.
class Coverage {
public:
  explicit Coverage(const PatternSet &Set) : Set(Set), Target(Set.Target) {}

  void check() {
    std::vector<ActionModel> Actions = readActions(Target);
    std::set<FeatureMask> Subtargets{0, Target.maskOf(Target.Features)};
    for (const Record *Feature : Target.Features)
      Subtargets.insert(Target.maskOf(Feature));
    for (const ActionModel &Action : Actions)
      Subtargets.insert(withImplied(Action.Required));
    for (const TypesModel &Row : Target.ClassTypes)
      Subtargets.insert(withImplied(Row.Required));
    for (FeatureMask Features : Subtargets) {
      auto Applies = [&](const auto &Row) {
        return isSubset(Row.Required, Features) && !(Row.Excluded & Features);
      };
      TypeSet Absent = Target.LegalTypes;
      for (const TypesModel &Row :
           make_filter_range(Target.ClassTypes, Applies))
        Absent &= ~Row.Types;
      std::map<std::tuple<ISD::NodeType, TypeSet, TypeSet>, const ActionModel *>
          Winners;
      for (const ActionModel &Action : make_filter_range(Actions, Applies))
        for (TypeSet Type : members(Action.Types & ~Absent))
          for (TypeSet Second :
               members(Action.SecondTypes &
                       ~(convertsOperand(Action.Opc) ? Absent : 0)))
            Winners[{Action.Opc, Type, Second}] = &Action;
      for (auto [Key, Action] : Winners)
        if (Action->Def->isSubClassOf("Legal"))
          checkLegal(*Action, std::get<1>(Key), std::get<2>(Key), Features);
    }
  }

private:
  FeatureMask withImplied(FeatureMask Mask) const {
    for (auto [Bit, Feature] : enumerate(Target.Features))
      if (Mask >> Bit & 1)
        Mask |= Target.maskOf(Feature);
    return Mask;
  }

  /// A record lists types on both sides, and not every pair makes sense.
  bool canOccur(const ActionModel &Action, TypeSet Type, TypeSet Second) const {
    if (Second == typeBit(SimpleType::None))
      return true;
    if (!convertsOperand(Action.Opc)) {
      bool MayBeEqual =
          Action.Opc == ISD::INDEXED_LOAD || Action.Opc == ISD::INDEXED_STORE;
      return Target.Types.filter(Type, [&](MVT Wide) {
        return Target.Types.filter(Second, [&](MVT Narrow) {
          return Narrow.getScalarSizeInBits() <
                     Wide.getScalarSizeInBits() + MayBeEqual &&
                 (Narrow.getNumLanes() == Wide.getNumLanes() ||
                  Action.Opc == ISD::SIGN_EXTEND_INREG);
        }) != 0;
      }) != 0;
    }
    PatternNode Tree;
    Tree.Role = PatternNode::Operator;
    Tree.Def = Action.Node;
    Tree.Type.Set = Type;
    Tree.Children.emplace_back().Type.Set = Second;
    return Type != Second &&
           inferTypes(Tree, Target.Types, Target.Types.all()).empty();
  }

  /// The conditions for which some rule always matches: all bits or none,
  /// unless the node is a comparison.
  uint32_t covered(ISD::NodeType Opc, TypeSet Type, TypeSet Second,
                   FeatureMask Features) const {
    auto Root = Set.Roots.find(Opc);
    if (Root == Set.Roots.end())
      return 0;
    uint32_t Covered = 0;
    for (const auto &[Key, Rules] : Root->second.ByType) {
      if (Key != Type && Key != typeBit(SimpleType::Other) &&
          Type != typeBit(SimpleType::Other))
        continue;
      for (const MatchRule &Rule : Rules) {
        uint32_t Conditions = ~0U;
        for (const Test &T : Rule.Tests)
          Conditions &= passes(T, Opc, Second, Features);
        Covered |= Conditions;
      }
    }
    return Covered;
  }

  uint32_t passes(const Test &T, ISD::NodeType Opc, TypeSet Second,
                  FeatureMask Features) const {
    const StepOperands &Operands = Set.Operands;
    bool Holds = T.AlwaysHolds;
    if (T.Step.Op == MatchStep::CondCode)
      return Operands.TypeSets[T.Step.Arg];
    if (T.Step.Op == MatchStep::Features) {
      FeatureTest Wanted = Operands.FeatureTests[T.Step.Arg];
      Holds =
          isSubset(Wanted.Required, Features) && !(Wanted.Excluded & Features);
    } else if (T.Step.Op == MatchStep::Type && !convertsOperand(Opc)) {
      // The legalizer picks the other types, such as that of a vector's mask.
      Holds = true;
    } else if (T.Step.Op == MatchStep::Type ||
               T.Step.Op == MatchStep::PayloadType) {
      Holds = isSubset(Second, Operands.TypeSets[T.Step.Arg]);
    }
    return Holds ? ~0U : 0;
  }

  uint32_t legalConditions(TypeSet Type) const {
    constexpr uint32_t Float = (1U << ISD::SETTRUE) - (1U << ISD::SETOEQ);
    constexpr uint32_t Integer = ((2U << ISD::SETULE) - (1U << ISD::SETUGT)) |
                                 ((2U << ISD::SETNE) - (1U << ISD::SETEQ));
    uint32_t Legal =
        Target.Types.filter(Type, [](MVT VT) { return VT.isInteger(); })
            ? Integer
            : Float;
    for (const Record *Def : definitionsOf(Target.Records, "ExpandCondCodes"))
      if (Target.Types.get(Def->getValueAsListOfDefs("Types")) & Type)
        Legal &= ~conditionsOf(Def);
    return Legal;
  }

  void checkLegal(const ActionModel &Action, TypeSet Type, TypeSet Second,
                  FeatureMask Features) {
    if (Reported.contains({Action.Def, Action.Opc, Type, Second}))
      return;
    uint32_t Wanted = Action.Opc == ISD::SETCC ? legalConditions(Type) : 1;
    uint32_t Missing = Wanted & ~covered(Action.Opc, Type, Second, Features);
    StringRef Root = Action.Node->getName();
    bool IsScalar =
        Target.Types.filter(Type, [](MVT VT) { return !VT.isVector(); });
    if (!Missing && Action.Opc == ISD::SETCC && IsScalar &&
        Set.Roots.contains(ISD::COMPARE)) {
      Missing = Wanted & ~covered(ISD::COMPARE, Type, Second, Features);
      Root = "compare";
    }
    if (!Missing || !canOccur(Action, Type, Second))
      return;
    Reported.insert({Action.Def, Action.Opc, Type, Second});
    std::string What = "'" + Action.Node->getName().str() + "' is legal";
    if (Type != typeBit(SimpleType::Other))
      What += " for " + Target.Types.describe(Type);
    if (Second != typeBit(SimpleType::None))
      What += " with " + Target.Types.describe(Second);
    if (Action.Opc == ISD::SETCC)
      for (const Record *CC : definitionsOf(Target.Records, "CondCode"))
        if (CC->getValueAsInt("Value") == std::countr_zero(Missing))
          What += " with " + CC->getName().str();
    PrintError(Action.Def,
               What + ", but no pattern for '" + Root + "' always matches it");
  }

  const PatternSet &Set;
  const TargetModel &Target;
  std::set<std::tuple<const Record *, ISD::NodeType, TypeSet, TypeSet>>
      Reported;
};

} // namespace

void checkPatterns(const PatternSet &Set) {
  checkShadowing(Set);
  Coverage(Set).check();
}

} // namespace dagsel::tblgen
