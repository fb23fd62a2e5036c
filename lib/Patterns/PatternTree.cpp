#include "dagsel/Patterns/PatternTree.h"

#include "dagsel/Patterns/Compatibility.h"

#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

#include <map>

using namespace llvm;

namespace dagsel::tblgen {

bool PatternNode::isOperator(StringRef Name) const {
  return Role == Operator && Def->getName() == Name;
}

bool PatternNode::isConstant() const {
  return Role == Integer || isOperator("imm") || isOperator("fpimm");
}

unsigned PatternNode::getNumResults() const {
  return Role == Operator
             ? Def->getValueAsDef("TypeProfile")->getValueAsInt("NumResults")
             : 1;
}

bool PatternNode::hasProperty(StringRef Property) const {
  return Role == Operator &&
         any_of(Def->getValueAsListOfDefs("Properties"),
                [&](const Record *R) { return R->getName() == Property; });
}

const Record *PatternNode::getTransform() const {
  for (const Record *Fragment : reverse(Fragments))
    if (const Record *XForm = Fragment->getValueAsDef("OperandTransform");
        XForm->getName() != "NOOP_SDNodeXForm")
      return XForm;
  return nullptr;
}

void PatternNode::walk(function_ref<void(PatternNode &)> Visit) {
  Visit(*this);
  for (PatternNode &Child : Children)
    Child.walk(Visit);
}

void PatternNode::walk(function_ref<void(const PatternNode &)> Visit) const {
  Visit(*this);
  for (const PatternNode &Child : Children)
    Child.walk(Visit);
}

TypeSet typesOfOperand(const Record *Def, const TypeTable &Types) {
  if (Def->isSubClassOf("FixedRegister"))
    Def = Def->getValueAsDef("RegClass");
  if (Def->isSubClassOf("RegisterClass"))
    return Types.get(Def->getValueAsListOfDefs("RegTypes"));
  if (Def->isSubClassOf("Operand"))
    return Types.get(Def->getValueAsDef("Type"));
  return Def->isSubClassOf("ValueType") ? Types.get(Def) : Types.all();
}

namespace {

using Alternatives = std::vector<PatternNode>;

/// `Parent` with each combination of one alternative for each child.
Alternatives combine(const PatternNode &Parent,
                     ArrayRef<Alternatives> Children) {
  Alternatives Trees{Parent};
  Trees[0].Children.clear();
  for (const Alternatives &Choices : Children) {
    Alternatives Longer;
    for (const PatternNode &Tree : Trees)
      for (const PatternNode &Choice : Choices)
        Longer.emplace_back(Tree).Children.push_back(Choice);
    Trees = std::move(Longer);
  }
  return Trees;
}

class Parser {
public:
  Parser(const Record *Owner, const TypeTable &Types)
      : Owner(Owner), Types(Types) {}

  Alternatives parse(const Init *Source, StringRef Name) {
    Alternatives Trees = parseUnnamed(Source, Name);
    if (!Name.empty())
      for (PatternNode &Tree : Trees)
        Tree.Names.push_back(Name.str());
    return Trees;
  }

private:
  [[noreturn]] void fail(const Twine &Message) const {
    PrintFatalError(Owner, Message);
  }

  Alternatives parseUnnamed(const Init *Source, StringRef Name) {
    if (isa<UnsetInit>(Source))
      return {PatternNode{}};
    if (const auto *Number = dyn_cast<IntInit>(Source)) {
      PatternNode Leaf;
      Leaf.Role = PatternNode::Integer;
      Leaf.Value = Number->getValue();
      return {Leaf};
    }
    if (const auto *Def = dyn_cast<DefInit>(Source))
      return apply(Def->getDef(), {}, Name);
    const auto *Dag = dyn_cast<DagInit>(Source);
    if (!Dag)
      fail("'" + Source->getAsString() + "' cannot stand in a pattern");
    std::vector<Alternatives> Children;
    for (unsigned I = 0; I != Dag->getNumArgs(); ++I)
      Children.push_back(parse(Dag->getArg(I), Dag->getArgNameStr(I)));
    Alternatives Trees =
        apply(Dag->getOperatorAsDef(Owner->getLoc()), Children, "");
    if (Dag->getName())
      for (PatternNode &Tree : Trees)
        Tree.Names.push_back(Dag->getNameStr().str());
    return Trees;
  }

  void checkArity(const Record *Def, size_t Given, size_t Wanted) const {
    if (Given != Wanted)
      fail("'" + Def->getName() + "' takes " + Twine(Wanted) +
           " operands, not " + Twine(Given));
  }

  void narrow(PatternNode &Tree, TypeSet Set, const std::string &Reason) const {
    if (std::string Conflict = narrowType(Tree.Type, Set, Reason, Types);
        !Conflict.empty())
      fail(Conflict);
  }

  Alternatives apply(const Record *Def, ArrayRef<Alternatives> Children,
                     StringRef Name) {
    if (Def->isSubClassOf("PatFrags"))
      return inlineFragment(Def, Children);
    PatternNode Node;
    Node.Def = Def;
    if (Def->isSubClassOf("SDNode")) {
      int64_t Wanted =
          Def->getValueAsDef("TypeProfile")->getValueAsInt("NumOperands");
      if (Wanted >= 0)
        checkArity(Def, Children.size(), Wanted);
      Node.Role = PatternNode::Operator;
      return combine(Node, Children);
    }
    std::string Spelling =
        Def->getName().str() + (Name.empty() ? "" : ":$" + Name.str());
    if (Def->isSubClassOf("ComplexPattern")) {
      checkArity(Def, Children.size(), 0);
      Node.Role = PatternNode::Complex;
      narrow(Node, Types.get(Def->getValueAsDef("Ty")), Spelling);
      return {Node};
    }
    if (!Def->isSubClassOf("ValueType") && !Def->isSubClassOf("DAGOperand") &&
        Def->getName() != "node")
      fail("'" + Def->getName() + "' cannot stand in a pattern");
    // A type is either a leaf or, as in (i32 X), a constraint on X.
    if (!Children.empty())
      checkArity(Def, Children.size(), 1);
    Alternatives Trees =
        Children.empty() ? Alternatives{PatternNode{}} : Children[0];
    if (Def->getName() != "node")
      for (PatternNode &Tree : Trees)
        narrow(Tree, typesOfOperand(Def, Types), Spelling);
    return Trees;
  }

  Alternatives inlineFragment(const Record *Fragment,
                              ArrayRef<Alternatives> Arguments) {
    if (is_contained(Inlining, Fragment))
      fail("the fragment '" + Fragment->getName() + "' contains itself");
    const DagInit *Formals = Fragment->getValueAsDag("Operands");
    checkArity(Fragment, Arguments.size(), Formals->getNumArgs());
    Inlining.push_back(Fragment);
    Alternatives Trees;
    for (const Init *Source :
         elementsOf(Fragment->getValueAsListInit("Fragments")))
      for (const PatternNode &Body : parse(Source, ""))
        for (const PatternNode &Call : combine(PatternNode{}, Arguments)) {
          PatternNode Tree = Body;
          substitute(Tree, Fragment, Call.Children);
          Tree.Fragments.push_back(Fragment);
          Trees.push_back(std::move(Tree));
        }
    Inlining.pop_back();
    return Trees;
  }

  /// Children go first, so that an argument's own names are never taken for
  /// the fragment's.
  void substitute(PatternNode &Tree, const Record *Fragment,
                  ArrayRef<PatternNode> Arguments) const {
    for (PatternNode &Child : Tree.Children)
      substitute(Child, Fragment, Arguments);
    for (const std::string &Name : std::exchange(Tree.Names, {})) {
      std::optional<unsigned> Position =
          Fragment->getValueAsDag("Operands")->getArgNo(Name);
      if (!Position)
        fail("$" + Name + " is not an operand of the fragment '" +
             Fragment->getName() + "'");
      PatternNode Other = Arguments[*Position];
      if (Tree.Role == PatternNode::Any)
        std::swap(Tree, Other);
      if (Other.Role != PatternNode::Any)
        fail("the fragment '" + Fragment->getName() + "' gives $" + Name +
             " a shape, so its argument must be a plain name");
      append_range(Tree.Names, Other.Names);
      append_range(Tree.Fragments, Other.Fragments);
      if (!Other.Type.Reason.empty())
        narrow(Tree, Other.Type.Set, Other.Type.Reason);
    }
  }

  const Record *Owner;
  const TypeTable &Types;
  std::vector<const Record *> Inlining;
};

} // namespace

std::vector<PatternNode> parsePattern(const Init *Source, const Record *Owner,
                                      const TypeTable &Types) {
  return Parser(Owner, Types).parse(Source, "");
}

std::vector<PatternNode> commutedVariants(const PatternNode &Tree) {
  std::vector<Alternatives> Children;
  Children.reserve(Tree.Children.size());
  for (const PatternNode &Child : Tree.Children)
    Children.push_back(commutedVariants(Child));
  Alternatives Variants = combine(Tree, Children);
  if (Tree.hasProperty("SDNPCommutative") && !Tree.Children[1].isConstant()) {
    std::swap(Children[0], Children[1]);
    append_range(Variants, combine(Tree, Children));
  }
  return Variants;
}

} // namespace dagsel::tblgen
