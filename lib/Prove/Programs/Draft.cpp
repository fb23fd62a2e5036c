#include "Prove/Programs/Draft.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {

std::string getInputName(unsigned Number) {
  return {static_cast<char>('a' + Number)};
}

namespace {

class DraftWriter {
public:
  explicit DraftWriter(const Draft &D)
      : D(D), Records(D.Desc.Records.getDef("imm")->getRecords()) {
    for (auto [Node, Leaf] : D.Leaves)
      replace(Node, Leaf, 'i');
    for (const ToolUse &Step : D.Steps)
      for (const Argument &Arg : Step.Arguments) {
        if (Arg.Role == Argument::Address)
          Addresses[Arg.Value] = Arg.Def;
        if (Arg.Role == Argument::Match)
          replace(D.Source.Matches[Arg.Value].Node,
                  D.Source.Matches[Arg.Value].Def, 'x');
      }
  }

  std::optional<SourcePattern> write() {
    SourcePattern Pattern{D.Source.Nodes[0].Head, writeNode(0, true).Value, {}};
    if (D.Steps.empty())
      return Pattern;
    Pattern.Results.push_back(writeStep(D.Steps.size() - 1).Value);
    return Bound == Used && IsWellFormed ? std::optional(Pattern)
                                         : std::nullopt;
  }

private:
  struct Item {
    Handed<Init> *Value;
    std::string Name{};
  };

  static Handed<Init> *refer(const Record *Def) {
    return withoutConst(Def)->getDefInit();
  }
  Handed<Init> *refer(MVT VT) const {
    return refer(Records.getDef(VT.getName()));
  }
  Item apply(Handed<Init> *Head, ArrayRef<Item> Items) const {
    std::vector<Handed<Init> *> Values;
    std::vector<Handed<StringInit> *> Names;
    for (const Item &Each : Items) {
      Values.push_back(Each.Value);
      Names.push_back(Each.Name.empty() ? nullptr
                                        : StringInit::get(Records, Each.Name));
    }
    return {DagInit::get(Head, nullptr, Values, Names)};
  }

  void replace(unsigned Node, const Record *Def, char Letter) {
    auto [Found, IsNew] = Replaced.try_emplace(
        Node,
        Item{refer(Def),
             Letter + (Replaced.empty() ? "" : utostr(Replaced.size() + 1))});
    IsWellFormed &= IsNew || Found->second.Value == refer(Def);
  }

  static bool isComparison(const FragmentNode &N) {
    return N.Head->isSubClassOf("SetCCWith");
  }

  Item bind(Item Named) {
    Bound.insert(Named.Name);
    return Named;
  }
  Item use(const std::string &Name) {
    Used.insert(Name);
    return {UnsetInit::get(Records), Name};
  }

  /// A type is given wherever the operands do not imply it.
  Item writeNode(unsigned Position, bool IsRoot = false) {
    const FragmentNode &N = D.Source.Nodes[Position];
    if (auto Found = Replaced.find(Position); Found != Replaced.end())
      return IsRoot ? apply(refer(N.VT), bind(Found->second))
                    : bind(Found->second);
    if (N.Role == FragmentNode::Constant)
      return {IntInit::get(Records, N.Value)};
    if (N.Role == FragmentNode::Input) {
      const Record *Address = Addresses.lookup(N.Value);
      return bind(
          {Address ? refer(Address) : refer(N.VT), getInputName(N.Value)});
    }
    std::vector<Item> Operands;
    bool IsImplied = false;
    for (unsigned Operand : N.Operands) {
      const FragmentNode &Below = D.Source.Nodes[Operand];
      Operands.push_back(writeNode(Operand));
      if (Below.Role == FragmentNode::Constant && Below.VT != N.VT &&
          !isComparison(N))
        Operands.back() = apply(refer(Below.VT), Operands.back());
      IsImplied |= Below.VT == N.VT && Below.Role != FragmentNode::Constant &&
                   !Replaced.contains(Operand);
    }
    Item Whole = apply(refer(N.Head), Operands);
    // Two instructions do not pay if the node is needed anyway.
    if (!IsRoot && D.Steps.size() > 1)
      Whole = apply(refer(Records.getDef("oneuse")), Whole);
    IsImplied &= !N.Head->getName().contains("load") && !isComparison(N);
    return IsImplied || N.VT == MVT::Other ? Whole : apply(refer(N.VT), Whole);
  }

  Item writeArgument(const Argument &Arg, unsigned Step) {
    switch (Arg.Role) {
    case Argument::Input:
      IsWellFormed &= !Addresses.contains(Arg.Value);
      [[fallthrough]];
    case Argument::Address:
      return use(getInputName(Arg.Value));
    case Argument::Match:
      return use(Replaced.at(D.Source.Matches[Arg.Value].Node).Name);
    case Argument::Constant:
      return use(Replaced.at(Arg.Value).Name);
    case Argument::Immediate:
      return {IntInit::get(Records, Arg.Value)};
    case Argument::Register:
      return {refer(Arg.Def)};
    case Argument::Earlier:
      return writeStep(Step - 1);
    }
    llvm_unreachable("every kind is handled");
  }

  Item writeStep(unsigned Step) {
    const ToolUse &Use = D.Steps[Step];
    std::vector<Item> Arguments;
    for (auto [Arg, Operand] : zip(Use.Arguments, Use.Used->Operands)) {
      Arguments.push_back(writeArgument(Arg, Step));
      if (Arg.Role != Argument::Input || Operand->NumSlots == 1)
        continue;
      std::vector<Item> Parts(Operand->NumSlots, {IntInit::get(Records, 0)});
      Parts[0] = Arguments.back();
      Arguments.back() = apply(refer(Records.getDef("ops")), Parts);
    }
    Item Whole = apply(refer(Use.Used->Instr->Def), Arguments);
    return Use.Used->Def == 0
               ? Whole
               : apply(refer(Records.getDef("resultOf")),
                       {{IntInit::get(Records, Use.Used->Def)}, Whole});
  }

  const Draft &D;
  RecordKeeper &Records;
  std::map<unsigned, Item> Replaced;
  DenseMap<int64_t, const Record *> Addresses;
  std::set<std::string> Bound, Used;
  bool IsWellFormed = true;
};

} // namespace

std::optional<SourcePattern> Draft::getPattern() const {
  return DraftWriter(*this).write();
}

} // namespace dagsel::prove
