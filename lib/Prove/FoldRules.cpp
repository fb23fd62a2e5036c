// A fold is right if its result is defined, and the same, wherever its source
// is defined. Types are given to the result as dag-tblgen's FoldEmitter gives
// them.

#include "Prove/Graph.h"
#include "dagsel/Prove/Rule.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {
namespace {

/// One operand of a result, as written.
struct Term {
  const Init *Written;
  StringRef Name;

  /// Null for a name or a number.
  const Record *getHead() const {
    const auto *Dag = dyn_cast<DagInit>(Written);
    const auto *Def = dyn_cast<DefInit>(Dag ? Dag->getOperator() : Written);
    return Def ? Def->getDef() : nullptr;
  }
  std::vector<Term> getOperands() const {
    std::vector<Term> Operands;
    if (const auto *Dag = dyn_cast<DagInit>(Written))
      for (unsigned I = 0; I != Dag->getNumArgs(); ++I)
        Operands.push_back({Dag->getArg(I), Dag->getArgNameStr(I)});
    return Operands;
  }
};

bool comparesValues(const Record *Head) {
  return Head->isSubClassOf("SetCCWith") || Head->isSubClassOf("SourceSetCC");
}

bool changesWidth(const Record *Head) {
  return is_contained({"zext", "sext", "anyext", "trunc"}, Head->getName());
}

class FoldClaim {
public:
  FoldClaim(Query &Q, const Record *Fold, const TypedNode &Tree)
      : Q(Q), Fold(Fold), Source(Q, Side::Source, /*InputsMayBePoison=*/true),
        Result(Q, Side::Result, /*InputsMayBePoison=*/true),
        Root(Source.match(Tree)) {
    for (const auto &[Name, Bound] : Source.Named)
      Names.emplace(Name, Value{Bound.Bits});
  }

  void make() {
    Q.Assumptions.push_back(toTruth(
        Source.ask(Root, Fold->getValueAsDag("Condition"), Fold, Names).Bits));
    NodeValue Built = build({Fold->getValueAsDag("Result"), ""}, Root.VT);
    if (Built.VT != Root.VT)
      return Q.require(Side::Result, Q.Z.bool_val(false),
                       "that the result has the type of the source");
    z3::expr IsDefined = !toTruth(Root.Poison);
    Q.Outcome = Built.Bits;
    Q.Goals.push_back({"the result", IsDefined, Root.Bits, Built.Bits});
    Q.Goals.push_back(
        {"the result's poison", IsDefined, Root.Poison, Built.Poison});
  }

private:
  /// The type that a term has whatever uses it, if it has one.
  MVT findType(Term T) const {
    if (isa<UnsetInit>(T.Written))
      return Source.Named.find(T.Name)->second.VT;
    const Record *Head = T.getHead();
    if (!Head || Head->isSubClassOf("ExprOperator") || changesWidth(Head))
      return {};
    if (Head->isSubClassOf("ValueType"))
      return Q.Desc.getType(Q.Desc.Types->get(Head));
    if (comparesValues(Head))
      return MVT::i1;
    return findFirstType(
        ArrayRef(T.getOperands()).drop_front(Head->getName() == "select"));
  }

  MVT findFirstType(ArrayRef<Term> Terms) const {
    for (Term T : Terms)
      if (MVT VT = findType(T))
        return VT;
    return {};
  }

  NodeValue apply(StringRef Node, MVT VT, ArrayRef<NodeValue> Operands,
                  const std::optional<z3::expr> &Payload = {}) {
    return Result.applyNode(Q.Desc.Records.getDef(Node), {{}, VT},
                            Payload.value_or(Q.Z.bv_val(0, 64)), Operands);
  }

  NodeValue build(Term T, MVT VT) {
    if (isa<UnsetInit>(T.Written))
      return Source.Named.find(T.Name)->second;
    const Record *Head = T.getHead();
    if (!Head || Head->isSubClassOf("ExprOperator"))
      return Result.makeDefined(
          VT,
          Source.ask(Root, T.Written, Fold, Names).resize(VT.getSizeInBits()));
    std::vector<Term> Terms = T.getOperands();
    if (Head->isSubClassOf("ValueType") || Head->getName() == "node")
      return build(Terms[0], VT);
    if (comparesValues(Head))
      return buildComparison(Head, Terms);
    if (changesWidth(Head)) {
      NodeValue Operand = build(Terms[0], findType(Terms[0]));
      if (Operand.VT == VT)
        return Operand;
      bool Narrows = VT.getSizeInBits() < Operand.VT.getSizeInBits();
      if (!Narrows && Head->getName() == "trunc")
        Q.require(Side::Result, Q.Z.bool_val(false), "that trunc narrows");
      return apply(Narrows ? "trunc" : Head->getName(), VT, Operand);
    }
    std::vector<NodeValue> Operands;
    for (Term Operand : Terms) {
      bool IsCondition = Operands.empty() && Head->getName() == "select";
      Operands.push_back(build(Operand, IsCondition ? MVT::i1 : VT));
    }
    return apply(Head->getName(), VT, Operands);
  }

  NodeValue buildComparison(const Record *Head, ArrayRef<Term> Terms) {
    z3::expr Condition =
        Head->isSubClassOf("SetCCWith")
            ? Q.Z.bv_val(
                  Head->getValueAsListOfDefs("CondCodes")[0]->getValueAsInt(
                      "Value"),
                  64)
            : *Source.LastCondition;
    // A condition is a set of outcomes, of which integers have three.
    if (Head->isSubClassOf("SourceSetCC") && Head->getValueAsBit("Inverts"))
      Condition = Condition ^ 7;
    MVT VT = findFirstType(Terms);
    return apply("setcc", MVT::i1, {build(Terms[0], VT), build(Terms[1], VT)},
                 Condition);
  }

  Query &Q;
  const Record *Fold;
  Graph Source, Result;
  NodeValue Root;
  Scope Names;
};

/// Folds run before legalization, so they also meet widths that are not powers
/// of two. Each usual width that the rule does not name has one to stand for
/// it.
void makeWidthsOdd(TypedNode &Tree, TypeSet Named) {
  if (Tree.VT.isInteger() && !(Named & typeBit(Tree.VT.getSimple())))
    for (auto [Usual, Odd] :
         {std::pair{8U, 3U}, {16U, 13U}, {32U, 24U}, {64U, 48U}})
      if (Tree.VT.getSizeInBits() == Usual)
        Tree.VT = MVT::getInteger(Odd);
  for (TypedNode &Child : Tree.Children)
    makeWidthsOdd(Child, Named);
}

std::vector<Instance> instantiateFold(const Description &Desc,
                                      const Record *Fold) {
  std::vector<Instance> Instances;
  auto Add = [&](const TypedNode &Tree) {
    std::string Label = describeTypes(Tree);
    Instances.push_back(
        {Label, [=](Query &Q) { FoldClaim(Q, Fold, Tree).make(); }});
  };
  for (const PatternNode &Shape :
       parsePattern(Fold->getValueAsDag("Source"), Fold, *Desc.Types)) {
    TypeSet Named = 0;
    bool Compares = false;
    Shape.walk([&](const PatternNode &N) {
      Named |= N.Type.Reason.empty() ? 0 : N.Type.Set;
      Compares |= N.isOperator("setcc");
    });
    // The generated code passes over comparisons of floats.
    TypeSet Scalars = Desc.Types->filter(Desc.Types->all(), [&](MVT VT) {
      return !VT.isVector() && VT.getSizeInBits() <= 64 &&
             (VT.isInteger() || !Compares);
    });
    for (TypedNode &Tree : assignTypes(Desc, Shape, Scalars)) {
      Add(Tree);
      makeWidthsOdd(Tree, Named);
      if (describeTypes(Tree) != Instances.back().Label)
        Add(Tree);
    }
  }
  return Instances;
}

} // namespace

std::vector<Rule> listFolds(const Description &Desc) {
  std::vector<Rule> Rules;
  if (Desc.Records.getClass("Fold"))
    for (const Record *Fold : definitionsOf(Desc.Records, "Rule"))
      Rules.push_back({Fold, Fold->getName().str(),
                       [&Desc, Fold] { return instantiateFold(Desc, Fold); }});
  return Rules;
}

} // namespace dagsel::prove
