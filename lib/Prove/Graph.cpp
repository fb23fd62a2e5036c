#include "Prove/Graph.h"

#include "dagsel/Patterns/Actions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;
using namespace dagsel::tblgen;

namespace dagsel::prove {

static unsigned countLanes(MVT VT) {
  return VT && VT.isVector() ? VT.getNumLanes() : 1;
}

z3::expr isAmong(const z3::expr &Condition, uint32_t Set) {
  z3::expr Any = Condition.ctx().bool_val(false);
  for (; Set != 0; Set &= Set - 1)
    Any = Any || Condition == std::countr_zero(Set);
  return Any;
}

NodeValue Graph::makeDefined(MVT VT, const z3::expr &Bits) const {
  return {VT, Bits, Q.Z.bv_val(0, countLanes(VT))};
}

z3::expr Graph::represent(MVT VT, const z3::expr &Bits) {
  const Record *Meaning = Q.Desc.findRepresentation(VT);
  if (!Meaning)
    return Bits;
  return Interpreter(Q, Machine, Side::Result)
      .evaluate(Meaning->getValueAsDag("Body"), {{"value", {Bits}}}, Meaning)
      .Bits;
}

Value Graph::ask(const NodeValue &Subject, const Init *Expression,
                 const Record *Where, const Scope &Names) {
  Interpreter Step(Q, Machine, Side::Result);
  Step.Ambient = Subject.Facts;
  return Step.evaluate(Expression, Names, Where);
}

Scope describeNode(z3::context &Z, const TypedNode &Types,
                   const z3::expr &Payload, ArrayRef<NodeValue> Operands) {
  MVT First = Operands.empty() ? Types.VT : Operands[0].VT;
  MVT VT = Types.VT ? Types.VT : First;
  Scope Facts{{"payload", {Payload, true}}};
  if (!VT)
    return Facts;
  auto Add = [&](const char *Name, int64_t Number) {
    Facts.emplace(Name, makeNumber(Z, Number));
  };
  Add("width", VT.getScalarSizeInBits());
  Add("lanes", countLanes(VT));
  Add("size", VT.getSizeInBits());
  Add("narrow", Types.NarrowWidth ? Types.NarrowWidth : VT.getSizeInBits());
  Add("operandWidth", First.getScalarSizeInBits());
  Add("isFloat", !First.isInteger());
  Add("givesFloat", !VT.isInteger());
  return Facts;
}

NodeValue Graph::applyNode(const Record *Def, const TypedNode &Types,
                           const z3::expr &Payload,
                           ArrayRef<NodeValue> Operands) {
  MVT VT = Types.VT;
  unsigned Size = VT ? VT.getSizeInBits() : 1;
  NodeValue Result = makeDefined(VT, Q.Z.bv_val(0, Size));
  Result.Facts = describeNode(Q.Z, Types, Payload, Operands);
  const Record *Meaning = Q.Desc.findMeaning(Def);
  if (!Meaning)
    Q.giveUp("the node " + getNameOf(Def) + " has no semantics");
  if (!Q.Obstacle.empty())
    return Result;

  unsigned Steps = Meaning->getValueAsBit("IsLanewise") ? countLanes(VT) : 1;
  std::vector<z3::expr> Lanes, SecondLanes, PoisonLanes;
  for (unsigned Lane = 0; Lane != Steps; ++Lane) {
    Interpreter Step(Q, Machine, Owner);
    Step.Ambient = Result.Facts;
    Step.CurrentLane = Lane;
    std::vector<Value> Args;
    for (const NodeValue &Operand : Operands) {
      unsigned Pieces = Operand.VT.isVector() ? Steps : 1;
      auto Cut = [&](const z3::expr &Bits) {
        // A VectorNode may see more lanes than its operand's type has.
        return widthOf(Bits) < Pieces
                   ? Bits
                   : getLane(Bits, Lane, widthOf(Bits) / Pieces);
      };
      Args.push_back({Cut(Operand.Bits), false, toTruth(Cut(Operand.Poison))});
      for (const NodeValue &Inner : Operand.Operands)
        Args.back().Parts.push_back({Inner.Bits});
      if (Meaning->getValueAsBit("SpreadsPoison"))
        Step.IsPoison = Step.IsPoison || *Args.back().IsPoison;
    }
    Value Bits = Step.call(Meaning, Args);
    if (VT && !Bits.IsUnsized && widthOf(Bits.Bits) != Size / Steps)
      PrintFatalError(Meaning, "this gives " + Twine(widthOf(Bits.Bits)) +
                                   " bits where " + Twine(Size / Steps) +
                                   " are needed");
    Lanes.push_back(Bits.resize(Size / Steps));
    PoisonLanes.push_back(toBit(Step.IsPoison.simplify()));
    if (Types.SecondVT && !Step.SecondResult)
      PrintFatalError(Meaning, "this gives no second result");
    if (Types.SecondVT)
      SecondLanes.push_back(
          Step.SecondResult->resize(Types.SecondVT.getSizeInBits() / Steps));
  }
  Result.Bits = joinLanes(Lanes);
  Result.Poison = resizeBits(joinLanes(PoisonLanes), countLanes(VT), true);
  if (Types.SecondVT)
    Result.Second = joinLanes(SecondLanes);
  return Result;
}

/// A bit for each condition that a comparison can have when it is matched.
static uint32_t getPossibleConditions(const Description &Desc,
                                      const TypedNode &Node) {
  auto Between = [](ISD::CondCode First, ISD::CondCode Last) {
    return (2U << Last) - (1U << First);
  };
  MVT VT = Node.Children[0].VT;
  uint32_t Possible = VT.isInteger() ? Between(ISD::SETEQ, ISD::SETNE) |
                                           Between(ISD::SETUGT, ISD::SETULE)
                                     : Between(ISD::SETOEQ, ISD::SETUNE);
  for (const Record *Fragment : Node.Shape.Fragments)
    if (uint32_t Wanted = conditionsOf(Fragment))
      Possible &= Wanted;
  for (const Record *Def :
       Desc.Records.getAllDerivedDefinitionsIfDefined("ExpandCondCodes"))
    if (Desc.Types->get(Def->getValueAsListOfDefs("Types")) &
        typeBit(VT.getSimple()))
      Possible &= ~conditionsOf(Def);
  return Possible;
}

z3::expr Graph::makePayload(const TypedNode &Node, const std::string &Name) {
  if (!Node.Shape.isOperator("setcc") && !Node.Shape.isOperator("compare"))
    return Q.getInput("the payload of " + Name, 64);
  uint32_t Possible = getPossibleConditions(Q.Desc, Node);
  if (std::has_single_bit(Possible))
    return LastCondition.emplace(Q.Z.bv_val(std::countr_zero(Possible), 64));
  z3::expr Code = Q.getInput("the condition of " + Name, 5);
  Q.Assumptions.push_back(isAmong(Code, Possible));
  return LastCondition.emplace(resizeBits(Code, 64, false));
}

NodeValue Graph::matchShape(const TypedNode &Node, const std::string &Name) {
  const PatternNode &Shape = Node.Shape;
  MVT VT = Node.VT;
  bool IsLeaf =
      Shape.Role != PatternNode::Operator || Shape.isConstant() ||
      (VT && Node.Children.empty() &&
       is_contained({"globaladdr", "frameindex", "build_vector", "tls_address"},
                    Shape.Def->getName()));
  if (!IsLeaf) {
    std::vector<NodeValue> Operands;
    Operands.reserve(Node.Children.size());
    for (const TypedNode &Child : Node.Children)
      Operands.push_back(match(Child));
    // The root of a pattern for the flags stands for the setcc that they serve.
    bool IsCompare = Shape.isOperator("compare");
    NodeValue Result =
        applyNode(IsCompare ? Q.Desc.Records.getDef("setcc") : Shape.Def,
                  IsCompare ? TypedNode{{}, MVT::i1} : Node,
                  makePayload(Node, Name), Operands);
    for (auto [I, Operand] : enumerate(Operands)) {
      std::string Path = "operand" + utostr(I);
      Result.Facts.emplace(Path,
                           Value{.Bits = Operand.Bits, .Parts = Operand.Parts});
      for (auto [J, Inner] : enumerate(Operand.Operands))
        Result.Facts.emplace(Path + "_" + utostr(J), Value{Inner.Bits});
      Result.Facts.emplace("isConstant" + utostr(I),
                           Operand.Facts.at("isConstant"));
    }
    Result.Operands = std::move(Operands);
    return Result;
  }

  unsigned Size = VT.getSizeInBits();
  NodeValue Result = makeDefined(VT, Shape.Role == PatternNode::Integer
                                         ? Q.Z.bv_val(Shape.Value, Size)
                                         : Q.getInput(Name, Size));
  if (Shape.Role == PatternNode::Integer && Q.Desc.Target)
    Q.Assumptions.push_back(Q.Z.bool_val(isIntN(Size, Shape.Value)));
  if (InputsMayBePoison && Shape.Role == PatternNode::Any)
    Result.Poison = Q.getInput(Name + " is poison", countLanes(VT));
  Result.Facts = describeNode(Q.Z, Node,
                              Shape.isConstant()
                                  ? resizeBits(Result.Bits, 64, false)
                                  : Q.getInput("the payload of " + Name, 64),
                              {});
  return Result;
}

void Graph::addFacts(NodeValue &Matched, const std::string &Name) {
  const PatternNode &Shape = Matched.Node->Shape;
  Matched.Facts.emplace("value", Value{Matched.Bits});
  bool IsKnown = Shape.Role == PatternNode::Operator || Shape.isConstant();
  Matched.Facts.emplace("isConstant",
                        Value{IsKnown ? toBit(Q.Z.bool_val(Shape.isConstant()))
                                      : Q.getInput(Name + " is constant", 1)});
  if (!Q.Desc.Target || !Matched.Node->VT)
    return;
  z3::expr Register = represent(Matched.VT, Matched.Bits);
  Matched.Facts.emplace("represented", Value{Register});
  unsigned Width = Q.Desc.getClassWidth(
      Q.Desc.Target->classOf(typeBit(Matched.VT.getSimple())));
  if (widthOf(Register) < Width)
    Register = z3::concat(
        Q.getInput("the bits above " + Name, Width - widthOf(Register)),
        Register);
  Matched.Facts.emplace("register", Value{Register});
}

void Graph::assumeContract(NodeValue &Matched, const std::string &Name) {
  const Record *Def = Matched.Node->Shape.Def;
  StringRef Function = Def->getValueAsString("SelectFunc");
  const Record *Contract = Q.Desc.findContract(Function);
  if (!Contract)
    return Q.giveUp(Function + " has no contract");
  const DagInit *Parameters = Contract->getValueAsDag("Parameters");
  if (Parameters->getNumArgs() != Def->getValueAsInt("NumOperands"))
    PrintFatalError(Contract, "this must name each operand of " + Function);
  Scope Names;
  for (unsigned I = 0; I != Parameters->getNumArgs(); ++I) {
    const auto *Class = dyn_cast<DefInit>(Parameters->getArg(I));
    unsigned Width =
        Class && Class->getDef()->isSubClassOf("RegisterClass")
            ? Q.Desc.getClassWidth(Q.Desc.Target->numberOf(Class->getDef()))
            : 0;
    StringRef Part = Parameters->getArgNameStr(I);
    Matched.Parts.push_back(
        {Q.getInput(Name + "." + Part, Width ? Width : 64), Width == 0});
    Matched.Parts.back().MayBeConstant =
        Contract->getValueAsBit("MayYieldConstant");
    Names.emplace(Part, Matched.Parts.back());
  }
  Q.Assumptions.push_back(toTruth(
      ask(Matched, Contract->getValueAsDag("Body"), Contract, Names).Bits));
}

z3::expr Graph::testPredicate(const NodeValue &Subject, const Record *Fragment,
                              bool Otherwise) {
  z3::expr Holds = Q.Z.bool_val(true);
  if (!Fragment->isValueUnset("Condition"))
    Holds = toTruth(
        ask(Subject, Fragment->getValueAsDag("Condition"), Fragment).Bits);
  StringRef Code = Fragment->getValueAsString("PredicateCode").trim();
  if (Code.empty())
    return Holds;
  const Record *Contract = Q.Desc.findContract(Code);
  if (Contract && (Otherwise || Contract->getValueAsBit("IsExact")))
    return Holds &&
           toTruth(
               ask(Subject, Contract->getValueAsDag("Body"), Contract).Bits);
  if (Otherwise)
    Q.Omission = "the predicate " +
                 spell(withoutConst(Fragment)->getDefInit()) +
                 " has no contract";
  return Holds && Q.Z.bool_val(Otherwise);
}

static bool hasOneUse(const Record *Fragment) {
  return Fragment->getValueAsBit("HasOneUse");
}

NodeValue Graph::match(const TypedNode &Node) {
  const PatternNode &Shape = Node.Shape;
  const NodeValue *Earlier = nullptr;
  for (const std::string &Name : Shape.Names)
    if (auto Found = Named.find(Name); Found != Named.end())
      Earlier = &Found->second;
  bool IsRepeat = Earlier && (Shape.Role == PatternNode::Any ||
                              (Shape.Role == PatternNode::Complex &&
                               Shape.Def == Earlier->Node->Shape.Def));
  std::string Name = Shape.Names.empty() || Earlier
                         ? "node " + utostr(NumUnnamed++)
                         : "$" + Shape.Names.front();
  bool IsRoot = Depth == 0;
  SaveAndRestore Deeper(Depth, Depth + 1);
  SaveAndRestore Shared(MayBeShared,
                        MayBeShared ||
                            (!IsRoot && none_of(Shape.Fragments, hasOneUse)));
  size_t NumChoices = Q.Choices.size();
  NodeValue Matched = IsRepeat ? *Earlier : matchShape(Node, Name);
  // Bits are not the source's to choose if the result can take them as they
  // are, or if other users see them fixed by a freeze.
  if ((!IsRoot && !Shape.Names.empty()) ||
      (MayBeShared && Shape.isOperator("freeze")))
    for (; Q.Choices.size() != NumChoices; Q.Choices.pop_back())
      Q.Unknowns.push_back(Q.Choices.back().Bits);
  if (!IsRepeat) {
    Matched.Node = &Node;
    addFacts(Matched, Name);
    if (Shape.Role == PatternNode::Complex)
      assumeContract(Matched, Name);
    for (const Record *Def :
         Q.Desc.Records.getAllDerivedDefinitions("LoweringContract"))
      if (is_contained(Def->getValueAsListOfDefs("Nodes"), Shape.Def))
        Q.Assumptions.push_back(
            toTruth(ask(Matched, Def->getValueAsDag("Body"), Def).Bits));
    if (Earlier)
      Q.Assumptions.push_back(Matched.Bits == Earlier->Bits &&
                              Matched.Poison == Earlier->Poison);
  }
  for (const Record *Fragment : Shape.Fragments)
    Q.Assumptions.push_back(testPredicate(Matched, Fragment, true));
  for (const std::string &Alias : Shape.Names)
    Named.emplace(Alias, Matched);
  return Matched;
}

} // namespace dagsel::prove
