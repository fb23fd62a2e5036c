// The best rule's next test is made once for every rule that shares it. A rule
// may join that group ahead of a better one only if no node can match both, so
// the table always picks what trying the rules one by one would have picked.

#include "dagsel/Patterns/DecisionTree.h"

#include "Patterns/FastRules.h"

#include "llvm/TableGen/Error.h"

#include <set>

using namespace llvm;

namespace dagsel::tblgen {
namespace {

/// A rule and the tests that it has yet to pass.
struct Pending {
  unsigned Variant;
  std::vector<MatchStep> Tests;
  auto operator<=>(const Pending &) const = default;
};
using PendingList = std::vector<Pending>;

class Builder {
public:
  Builder(const StepOperands &Operands, std::vector<MatchStep> &Steps)
      : Operands(Operands), Steps(Steps) {}

  /// Appends steps that try `Rules`, and notes in `Failures` those whose jump
  /// must lead to whatever is tried next.
  void build(PendingList Rules, std::vector<unsigned> &Failures) {
    std::vector<Group> Groups;
    while (!Rules.empty() && !Rules[0].Tests.empty())
      Groups.push_back(takeGroup(Rules));

    std::vector<unsigned> ToNext;
    auto Arrive = [&] {
      for (unsigned Step : std::exchange(ToNext, {}))
        Steps[Step].Jump = Steps.size();
    };
    for (MutableArrayRef<Group> Rest = Groups; !Rest.empty();) {
      size_t Count = std::max<size_t>(1, Rest.take_while(asksForOpcode).size());
      Arrive();
      std::optional<unsigned> ToEnd = addShortcut(Rest.take_front(Count));
      for (Group &Each : Rest.take_front(Count)) {
        Arrive();
        buildGroup(Each, ToNext);
      }
      if (ToEnd)
        ToNext.push_back(*ToEnd);
      Rest = Rest.drop_front(Count);
    }
    if (Rules.empty())
      return append_range(Failures, ToNext);
    Arrive();
    Steps.push_back(
        {MatchStep::Accept, 0, 0, static_cast<uint16_t>(Rules[0].Variant), 0});
  }

private:
  /// Rules by their next test. If there are several, each asks for an opcode in
  /// one slot.
  using Group = std::map<MatchStep, PendingList>;

  static bool asksForOpcode(const Group &Cases) {
    return Cases.begin()->first.Op == MatchStep::Opcode;
  }

  bool exclusive(const MatchStep &A, const MatchStep &B) const {
    if (A.Op != B.Op || A.Slot != B.Slot)
      return false;
    if (is_contained(
            {MatchStep::Type, MatchStep::PayloadType, MatchStep::CondCode},
            A.Op))
      return !(Operands.TypeSets[A.Arg] & Operands.TypeSets[B.Arg]);
    return (A.Op == MatchStep::Opcode || A.Op == MatchStep::Integer) &&
           A.Arg != B.Arg;
  }

  bool exclusive(const Pending &A, const Pending &B) const {
    return any_of(A.Tests, [&](const MatchStep &X) {
      return any_of(B.Tests,
                    [&](const MatchStep &Y) { return exclusive(X, Y); });
    });
  }

  /// Takes from `Rules` those that share the first test, or for an opcode, that
  /// ask for any opcode in the same slot.
  Group takeGroup(PendingList &Rules) const {
    MatchStep First = Rules[0].Tests[0];
    Group Cases;
    PendingList Left;
    for (Pending &Rule : Rules) {
      auto Shared = find_if(Rule.Tests, [&](const MatchStep &T) {
        return T == First || (T.Op == MatchStep::Opcode && exclusive(T, First));
      });
      if (Shared == Rule.Tests.end() ||
          !all_of(Left, [&](const Pending &Better) {
            return exclusive(Better, Rule);
          })) {
        Left.push_back(std::move(Rule));
        continue;
      }
      PendingList &Case = Cases[*Shared];
      Rule.Tests.erase(Shared);
      Case.push_back(std::move(Rule));
    }
    Rules = std::move(Left);
    return Cases;
  }

  /// The two orders of a commutative rule ask for one opcode in two slots by
  /// turns, and cannot be grouped. So each slot is first tested once for all
  /// that `Groups` want there. Returns the step that fails if none has any.
  std::optional<unsigned> addShortcut(ArrayRef<Group> Groups) {
    std::map<uint8_t, std::set<uint16_t>> Wanted;
    for (const Group &Each : Groups)
      for (const MatchStep &Case : make_first_range(Each))
        Wanted[Case.Slot].insert(Case.Arg);
    if (Groups.size() <= 2 * Wanted.size())
      return std::nullopt;
    auto End = static_cast<uint16_t>(Steps.size());
    for (const auto &Opcodes : make_second_range(Wanted))
      End += 1 + Opcodes.size();
    unsigned Switch = 0;
    for (const auto &[Slot, Opcodes] : Wanted) {
      Switch = Steps.size();
      Steps.push_back({MatchStep::SwitchOpcode, Slot, 0,
                       static_cast<uint16_t>(Opcodes.size()), 0});
      for (uint16_t Opc : Opcodes)
        Steps.push_back({MatchStep::Opcode, Slot, MaxMatchSlots, Opc, End});
      Steps[Switch].Jump = Steps.size();
    }
    return Switch;
  }

  void buildGroup(Group &Cases, std::vector<unsigned> &Failures) {
    MatchStep First = Cases.begin()->first;
    Failures.push_back(Steps.size());
    if (Cases.size() == 1) {
      Steps.push_back(First);
      return build(std::move(Cases.begin()->second), Failures);
    }
    Steps.push_back({MatchStep::SwitchOpcode, First.Slot, 0,
                     static_cast<uint16_t>(Cases.size()), 0});
    unsigned Case = Steps.size();
    append_range(Steps, make_first_range(Cases));
    for (PendingList &List : make_second_range(Cases)) {
      Steps[Case++].Jump = Steps.size();
      build(std::move(List), Failures);
    }
  }

  const StepOperands &Operands;
  std::vector<MatchStep> &Steps;
};

} // namespace

DecisionTree::DecisionTree(const PatternSet &Set)
    : Roots(ISD::OpcodeLimit), Entries(NumSimpleTypes),
      FastRows(NumSimpleTypes), Steps{{MatchStep::Reject, 0, 0, 0, 0}} {
  std::map<PendingList, uint16_t> Built{{{}, 0}};
  auto Build = [&](ArrayRef<MatchRule> Rules) {
    PendingList List;
    for (const MatchRule &Rule : Rules) {
      Pending &Added = List.emplace_back(
          Pending{Variants.intern({Rule.Source, Rule.Emit}), {}});
      for (const Test &T : Rule.Tests)
        Added.Tests.push_back(T.Step);
    }
    auto [Entry, IsNew] = Built.emplace(List, Steps.size());
    // What fails for good keeps its jump of zero, to the Reject step.
    std::vector<unsigned> Failures;
    if (IsNew)
      Builder(Set.Operands, Steps).build(std::move(List), Failures);
    return Entry->second;
  };
  auto Fill = [&](std::vector<uint16_t> &Table, ISD::NodeType Opc, TypeSet Type,
                  uint16_t Value) {
    Table.resize(Entries.size());
    auto Row = Table.begin() + Roots[Opc].Row;
    if (Type == typeBit(SimpleType::Other))
      std::fill_n(Row, NumSimpleTypes, Value);
    else
      Row[std::countr_zero(Type)] = Value;
  };

  for (const auto &[Opc, Root] : Set.Roots) {
    Roots[Opc] = {static_cast<uint16_t>(Entries.size()), Root.KeySlot};
    Entries.resize(Entries.size() + NumSimpleTypes);
    for (const auto &[Type, Rules] : Root.ByType) {
      uint16_t Entry = Build(Rules);
      RulesAt.try_emplace(Entry, Rules);
      Fill(Entries, Opc, Type, Entry);
    }
  }

  // The fast tier's steps come last, so that each tier's stay close together.
  FastEntries.intern({});
  for (const auto &[Opc, Root] : Set.Roots)
    for (const auto &[Type, Rules] : Root.ByType) {
      FastEntry Entry;
      for (uint8_t A = 0; A != NumOperandKinds; ++A)
        for (uint8_t B = 0; B != NumOperandKinds; ++B)
          Entry[A][B] = Build(
              selectFastRules(Opc, Rules, {OperandKind{A}, OperandKind{B}}));
      Fill(FastRows, Opc, Type, FastEntries.intern(Entry));
    }
  if (Steps.size() > UINT16_MAX)
    PrintFatalError("the matcher table has more than 65535 steps");
}

} // namespace dagsel::tblgen
