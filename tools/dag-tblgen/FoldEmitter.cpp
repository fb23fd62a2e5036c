// -gen-folds: the Fold and Combine records, as C++. Each order of a rule's
// commutative operands becomes one nest of tests under a switch on the opcode.

#include "Output.h"
#include "dagsel/Patterns/Expression.h"
#include "dagsel/Patterns/PatternSet.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace dagsel;
using namespace dagsel::tblgen;

namespace {

/// One operand of a result, as written.
struct Term {
  const Init *Value;
  StringRef Name;

  const DagInit *getDag() const { return dyn_cast<DagInit>(Value); }
  /// Null for a name or a number.
  const Record *getHead() const {
    const auto *Def =
        dyn_cast<DefInit>(getDag() ? getDag()->getOperator() : Value);
    return Def ? Def->getDef() : nullptr;
  }
  unsigned size() const { return getDag() ? getDag()->getNumArgs() : 0; }
  Term operator[](unsigned I) const {
    return {getDag()->getArg(I), getDag()->getArgNameStr(I)};
  }
};

/// One thing that a rule asks of a node.
struct RuleTest {
  std::string Code;
  /// What to say if it fails. Each `{}` stands for one of `Values`.
  std::string Failure;
  std::vector<std::string> Values{};
};

std::string joinTests(ArrayRef<RuleTest> Tests, StringRef Separator) {
  return Tests.empty()
             ? "true"
             : join(map_range(Tests, std::mem_fn(&RuleTest::Code)), Separator);
}

/// Writes the code for one tree of one rule.
class RuleWriter {
public:
  RuleWriter(const Record *Rule, const PatternNode &Source);

  /// Whether it holds at the type of the root, which may be a vector or wide.
  std::string getTypeTest() const;
  bool usesAnalysis() const { return UsesAnalysis; }
  /// The tests that only look at the nodes.
  std::string getShapeTest() const { return joinTests(ShapeTests, " && "); }
  std::string getCode(unsigned Number, bool TestsType) const;
  /// The same tests for a FoldProbe, without the rewrite.
  std::string getProbe(StringRef Opcode) const;

private:
  [[noreturn]] void fail(const Twine &Message) const {
    PrintFatalError(Rule, Message);
  }
  void match(const PatternNode &Tree, const std::string &Value);
  void matchFragments(const PatternNode &Tree, const std::string &Value,
                      const std::string &Node);
  void addConditions(const Init *Expression);
  std::string compile(const Init *Expression);
  std::string getVariable(StringRef Name) const;
  std::string findType(Term Result) const;
  std::string build(Term Result, const std::string &Type);
  std::string buildCompare(Term Result);
  std::string buildNode(Term Result, const std::string &Type);
  std::string define(const std::string &Value);

  const Record *Rule;
  std::vector<RuleTest> ShapeTests, Conditions;
  std::vector<std::string> Steps;
  /// The names that have been compiled since addConditions last cleared it.
  SetVector<StringRef> Mentioned;
  std::map<std::string, std::pair<std::string, bool>> Names;
  /// The condition code of each setcc in the source.
  std::vector<std::string> SourceCondCodes;
  std::string Built;
  /// What only a rule that is not general asks of the conditions in its source.
  std::vector<RuleTest> MaskTests;
  /// It reads no constant and converts no type, so it holds at any width.
  bool IsGeneral = true;
  bool UsesAnalysis = false;
};

bool hasCondition(const Record *Rule) {
  return Rule->getValueAsDag("Condition")->getOperator()->getAsString() !=
         "Always";
}

bool isComparison(const Record *Def) {
  return Def->isSubClassOf("SetCCWith") || Def->isSubClassOf("SourceSetCC");
}

std::string nameType(StringRef Lane) {
  return "Types::like(N.VT, MVT::" + Lane.str() + ")";
}

bool isResizing(const Record *Def) {
  return is_contained({"zext", "sext", "anyext", "trunc"}, Def->getName());
}

RuleWriter::RuleWriter(const Record *Rule, const PatternNode &Source)
    : Rule(Rule) {
  if (Source.Role != PatternNode::Operator || !Source.Names.empty())
    fail("the source of a rule must be an operation without a name");
  match(Source, "");
  if (hasCondition(Rule))
    addConditions(Rule->getValueAsDag("Condition"));
  Built = build({Rule->getValueAsDag("Result"), ""}, "N.VT");
  if (!IsGeneral)
    append_range(ShapeTests, MaskTests);
}

std::string RuleWriter::getTypeTest() const {
  if (!Rule->getValueAsBit("ForVectors"))
    return "isSmallScalar(N.VT)";
  return IsGeneral ? "true" : "N.VT.getScalarSizeInBits() <= 64";
}

std::string testOpcode(const PatternNode &Tree, const std::string &Value) {
  if (Tree.isOperator("select"))
    return "Types::isSelect(DAG[" + Value + "].Opc)";
  return (Tree.isConstant() ? "Types::peek(DAG, " + Value + ")"
                            : "DAG[" + Value + "]") +
         ".Opc == " + Tree.Def->getValueAsString("Opcode").str();
}

/// The root has no value yet: it is the request `N`.
void RuleWriter::match(const PatternNode &Tree, const std::string &Value) {
  std::string Node = Value.empty() ? "N" : "DAG[" + Value + "]";
  if (Tree.Role == PatternNode::Complex)
    fail("a rule cannot use a ComplexPattern");
  if (Tree.Role == PatternNode::Integer && (Tree.Value < -1 || Tree.Value > 1))
    fail("only 0, 1 and -1 exist at every width; name the constant instead");
  std::string Subject = Value.empty() ? "Root" : Value;
  if (Tree.Role == PatternNode::Integer)
    ShapeTests.push_back(
        {"Types::equals(DAG, " + Value + ", " + itostr(Tree.Value) + ")",
         "{} is not " + itostr(Tree.Value),
         {Subject}});
  if (Tree.Role == PatternNode::Operator && !Value.empty())
    ShapeTests.push_back(
        {testOpcode(Tree, Value),
         "{} is not " +
             (Tree.isConstant() ? "a constant" : Tree.Def->getName().str()),
         {Subject}});
  if (!Tree.Type.Reason.empty())
    ShapeTests.push_back({"hasType(Types::lane(" + Node + ".VT), " +
                              utostr(Tree.Type.Set) + "U)",
                          "{} has another type than the rule names",
                          {Subject}});
  if (Tree.isOperator("select") || Tree.isOperator("setcc"))
    MaskTests.push_back(
        {"Types::isMaskOf(" +
             (Tree.isOperator("setcc") ? Node + ".VT"
                                       : "DAG.getType(" + Node + ".Ops[0])") +
             ", " + Node + ".VT)",
         "the condition of {} is not an i1 for each lane",
         {Subject}});
  bool ChangesType =
      Tree.isOperator("setcc") ||
      (Tree.Role == PatternNode::Operator && isResizing(Tree.Def));
  if (ChangesType)
    Conditions.push_back({"isSmallInteger(DAG.getType(" + Node + ".Ops[0]))",
                          "{} is not an integer of up to 64 bits",
                          {Node + ".Ops[0]"}});
  IsGeneral &=
      !ChangesType && !Tree.isOperator("imm") && Tree.Type.Reason.empty();
  matchFragments(Tree, Value, Node);

  for (const std::string &Name : Tree.Names) {
    auto [Known, IsNew] = Names.try_emplace(Name, Value, Tree.isConstant());
    if (!IsNew)
      ShapeTests.push_back({Value + " == " + Known->second.first,
                            "$" + Name + " is both {} and {}",
                            {Known->second.first, Value}});
  }
  for (auto [I, Child] : enumerate(Tree.Children))
    match(Child, Node + ".Ops[" + utostr(I) + "]");
}

void RuleWriter::matchFragments(const PatternNode &Tree,
                                const std::string &Value,
                                const std::string &Node) {
  if (Tree.isOperator("setcc"))
    SourceCondCodes.push_back("ISD::CondCode(" + Node + ".Payload)");
  for (const Record *Fragment : Tree.Fragments) {
    if (!predicateBody(Fragment).empty() || !Fragment->isValueUnset("MemoryVT"))
      fail("a rule cannot use the predicate of '" + Fragment->getName() +
           "'; give the rule a condition");
    uint32_t Codes = 0;
    for (const Record *Code : Fragment->getValueAsListOfDefs("CondCodes"))
      Codes |= 1U << Code->getValueAsInt("Value");
    if (Codes)
      ShapeTests.push_back(
          {"(" + utostr(Codes) + "U >> " + Node + ".Payload & 1)",
           "{} is not " + Fragment->getName().str(),
           {Value.empty() ? "Root" : Value}});
    if (!Fragment->getValueAsBit("HasOneUse"))
      continue;
    if (!Rule->isSubClassOf("Combine") || Value.empty())
      fail("only the operands in a Combine have known uses");
    Conditions.push_back({"Builder.hasOneUse(" + Value + ")",
                          "{} has another use, or is in another block",
                          {Value}});
  }
}

std::string RuleWriter::getVariable(StringRef Name) const {
  auto Known = Names.find(Name.str());
  if (Known == Names.end())
    fail("$" + Name + " is not in the source");
  return Known->second.first;
}

/// Each side of a `Both` is a test of its own, so that a probe can name it.
void RuleWriter::addConditions(const Init *Expression) {
  if (Term Whole{Expression, ""}; Whole.size() == 2 && Whole.getHead() &&
                                  Whole.getHead()->getName() == "Both") {
    addConditions(Whole[0].Value);
    return addConditions(Whole[1].Value);
  }
  Mentioned.clear();
  RuleTest Test{compile(Expression), spell(Expression) + " does not hold"};
  for (StringRef Name : Mentioned) {
    Test.Failure +=
        (Test.Values.empty() ? ", as $" : " and $") + Name.str() + " is {}";
    Test.Values.push_back(getVariable(Name));
  }
  Conditions.push_back(std::move(Test));
}

std::string RuleWriter::compile(const Init *Expression) {
  IsGeneral = false;
  return compileExpression(
      Expression, Rule, [&](StringRef Name, const Record *Operator) {
        std::string Value = getVariable(Name);
        Mentioned.insert(Name);
        UsesAnalysis |= Operator->isSubClassOf("AnalysisFact");
        if (Operator->isSubClassOf("ValueFact"))
          return Value;
        if (!Names.at(Name.str()).second)
          fail("$" + Name + " is not a constant");
        return "Types::peek(DAG, " + Value + ").getSExtValue()";
      });
}

/// The type that a term has whatever uses it, or an empty string.
std::string RuleWriter::findType(Term Result) const {
  if (isa<UnsetInit>(Result.Value))
    return "DAG.getType(" + getVariable(Result.Name) + ")";
  const Record *Head = Result.getHead();
  if (!Head || Head->isSubClassOf("ExprOperator") || isResizing(Head))
    return "";
  if (Head->isSubClassOf("ValueType"))
    return nameType(Head->getName());
  if (isComparison(Head))
    return nameType("i1");
  for (unsigned I = Head->getName() == "select"; I < Result.size(); ++I)
    if (std::string Type = findType(Result[I]); !Type.empty())
      return Type;
  return "";
}

/// Each step is a statement, so that nodes are made in a fixed order.
std::string RuleWriter::define(const std::string &Value) {
  std::string Name = "V" + utostr(Steps.size());
  Steps.push_back("SDValue " + Name + " = " + Value + ";");
  return Name;
}

std::string RuleWriter::build(Term Result, const std::string &Type) {
  if (isa<UnsetInit>(Result.Value))
    return "take(Builder, " + getVariable(Result.Name) + ")";
  if (Type.empty())
    fail("nothing gives '" + Result.Value->getAsString() + "' a type");
  if (isa<IntInit>(Result.Value))
    return define("To.getSignedConstant(" + Result.Value->getAsString() + ", " +
                  Type + ")");
  const Record *Head = Result.getHead();
  if (!Head)
    fail("'" + Result.Value->getAsString() + "' cannot stand in a result");
  if (Head->isSubClassOf("ExprOperator"))
    return define("To.getConstant(" + compile(Result.Value) + ", " + Type +
                  ")");
  if (Head->getName() == "undef")
    return define("To.getUNDEF(" + Type + ")");
  if (Result.size() == 1 &&
      (Head->isSubClassOf("ValueType") || Head->getName() == "node"))
    return build(Result[0], Type);
  if (Result.size() == 2 && isComparison(Head))
    return buildCompare(Result);
  if (!Head->isSubClassOf("SDNode") ||
      Head->getValueAsDef("TypeProfile")->getValueAsInt("NumOperands") !=
          Result.size())
    fail("'" + Result.Value->getAsString() + "' cannot stand in a result");
  return buildNode(Result, Type);
}

std::string RuleWriter::buildCompare(Term Result) {
  const Record *Head = Result.getHead();
  std::string Code;
  if (Head->isSubClassOf("SetCCWith"))
    Code =
        "ISD::" + Head->getValueAsListOfDefs("CondCodes")[0]->getName().str();
  else if (SourceCondCodes.size() != 1)
    fail("'" + Head->getName() + "' needs just one setcc in the source");
  else if (Head->getValueAsBit("Inverts"))
    Code = "ISD::getSetCCInverse(" + SourceCondCodes[0] + ", true)";
  else
    Code = SourceCondCodes[0];
  std::string Type = findType(Result[0]);
  if (Type.empty())
    Type = findType(Result[1]);
  IsGeneral = false;
  Conditions.push_back({"canCompare(DAG, " + Code + ", " + Type + ")",
                        "the target lacks the comparison that it would make"});
  std::string Left = build(Result[0], Type), Right = build(Result[1], Type);
  return define("make(Builder, ISD::SETCC, " + nameType("i1") + ", {" + Left +
                ", " + Right + "}, " + Code + ")");
}

std::string RuleWriter::buildNode(Term Result, const std::string &Type) {
  const Record *Head = Result.getHead();
  std::string Opcode = Head->getValueAsString("Opcode").str();
  std::string Illegal =
      "the " + Head->getName().str() + " that it would make is not legal";
  if (isResizing(Head)) {
    std::string From = findType(Result[0]);
    IsGeneral = false;
    Conditions.push_back(
        {"canResize(DAG, " + Opcode + ", " + Type + ", " + From + ")",
         Illegal});
    return define("resize(Builder, " + Opcode + ", " + Type + ", " +
                  build(Result[0], From) + ")");
  }
  Conditions.push_back(
      {"canCreate(DAG, " + Opcode + ", " + Type + ")", Illegal});
  std::vector<std::string> Ops;
  for (unsigned I = 0; I != Result.size(); ++I)
    Ops.push_back(build(Result[I], I == 0 && Head->getName() == "select"
                                       ? nameType("i1")
                                       : Type));
  return define("make(Builder, " + Opcode + ", " + Type + ", {" +
                join(Ops, ", ") + "})");
}

std::string RuleWriter::getCode(unsigned Number, bool TestsType) const {
  std::vector<RuleTest> Tests = ShapeTests;
  if (TestsType)
    Tests.push_back({getTypeTest(), ""});
  append_range(Tests, Conditions);
  std::string Code = "    // " + Rule->getName().str() + "\n    if (" +
                     joinTests(Tests, " &&\n        ") + ") [[unlikely]] {\n";
  for (const std::string &Step : Steps)
    Code += "      " + Step + "\n";
  return Code + "      return report(To, Rules[" + utostr(Number) +
         "], getRequest(Builder, N), " + Built + ");\n    }\n";
}

std::string RuleWriter::getProbe(StringRef Opcode) const {
  std::string Code =
      "    if (begin(" + Opcode.str() + ", " + getTypeTest() + ")";
  for (const RuleTest &Test : concat<const RuleTest>(ShapeTests, Conditions))
    Code += " &&\n        test(" + Test.Code + ", " +
            quoted(StringRef(Test.Failure)) + ", {" + join(Test.Values, ", ") +
            "})";
  return Code + ")\n      return true;\n";
}

struct RuleCode {
  std::string ShapeTest, Code;
};
using RulesByOpcode = std::map<StringRef, std::vector<RuleCode>>;

void writeFunction(raw_ostream &OS, StringRef Name, StringRef Types,
                   StringRef Builder, const RulesByOpcode &Rules) {
  OS << "SDValue dagsel::" << Name << "(" << Builder
     << " &Builder, const NodeDesc &N) {\n  using Types = " << Types
     << ";\n  const SelectionDAG &DAG = getSource(Builder);\n"
        "  SelectionDAG &To = getDAG(Builder);\n  switch (N.Opc) {\n";
  for (const auto &[Opcode, Variants] : Rules) {
    if (Opcode == "ISD::SELECT" && Types == "AnyTypes")
      OS << "  case ISD::VSELECT:\n";
    OS << "  case " << Opcode << ":\n";
    for (const RuleCode &Variant : Variants)
      OS << Variant.Code;
    OS << "    break;\n";
  }
  OS << "  default:\n    break;\n  }\n  return {};\n}\n\n";
}

/// Most nodes match no rule, and a function that calls no other says so fast.
void writeFilter(raw_ostream &OS, StringRef Name, const RulesByOpcode &Rules) {
  OS << "[[gnu::always_inline]] inline bool " << Name
     << "(const SelectionDAG &DAG, const NodeDesc &N) {\n"
        "  using Types = SmallScalars;\n  switch (N.Opc) {\n";
  for (const auto &[Opcode, Variants] : Rules) {
    OS << "  case " << Opcode << ":\n";
    for (const RuleCode &Variant : Variants)
      OS << "    if (" << Variant.ShapeTest << ")\n      return true;\n";
    OS << "    return false;\n";
  }
  OS << "  default:\n    return false;\n  }\n}\n\n";
}

void writeProbes(raw_ostream &OS, ArrayRef<std::string> ByRule) {
  OS << "[[gnu::cold]] bool FoldProbe::tryRule(const NodeDesc &N) {\n"
        "  using Types = AnyTypes;\n  const FoldProbe &Builder = *this;\n"
        "  switch (Rule) {\n";
  for (auto [Number, Code] : enumerate(ByRule))
    OS << "  case " << Number << ":\n" << Code << "    break;\n";
  OS << "  default:\n    break;\n  }\n  return false;\n}\n\n";
}

std::string describe(const Record *Rule) {
  std::string Text = spell(Rule->getValueAsDag("Source")) + " -> " +
                     spell(Rule->getValueAsDag("Result"));
  if (hasCondition(Rule))
    Text += " if " + spell(Rule->getValueAsDag("Condition"));
  return Text;
}

} // namespace

static void emitFolds(const RecordKeeper &Records, raw_ostream &OS) {
  TypeTable Types(Records);
  std::vector<const Record *> Rules = definitionsOf(Records, "Rule");
  RulesByOpcode Folds, GeneralFolds, Combines, EarlyCombines;
  std::vector<std::string> Probes(Rules.size());
  for (auto [Number, Rule] : enumerate(Rules))
    for (const PatternNode &Tree :
         parsePattern(Rule->getValueAsDag("Source"), Rule, Types))
      for (const PatternNode &Variant : commutedVariants(Tree)) {
        RuleWriter Writer(Rule, Variant);
        auto GetCode = [&](bool TestsType) {
          return RuleCode{Writer.getShapeTest(),
                          Writer.getCode(Number, TestsType)};
        };
        StringRef Opcode = Variant.Def->getValueAsString("Opcode");
        Probes[Number] += Writer.getProbe(Opcode);
        bool IsFold = Rule->isSubClassOf("Fold");
        (IsFold ? Folds : Combines)[Opcode].push_back(GetCode(false));
        // What is known of an old value need not hold for the bits of the new
        // one that nothing reads.
        if (IsFold ? Rule->getValueAsBit("ForVectors") : !Writer.usesAnalysis())
          (IsFold ? GeneralFolds : EarlyCombines)[Opcode].push_back(
              GetCode(true));
      }

  emitSourceFileHeader("Folds and combines", OS);
  OS << "#ifdef DAGSEL_RULE_FILTERS\n#undef DAGSEL_RULE_FILTERS\n";
  writeFilter(OS, "hasShapeOfFold", Folds);
  writeFilter(OS, "hasShapeOfCombine", Combines);
  OS << "#elif defined(DAGSEL_RULE_PROBES)\n#undef DAGSEL_RULE_PROBES\n";
  writeArray(OS, "bool", "RuleIsCombine", Rules, [&](const Record *Rule) {
    OS << (Rule->isSubClassOf("Combine") ? "true" : "false");
  });
  writeProbes(OS, Probes);
  OS << "#else\n";
  writeArray(OS, "FoldRule", "Rules", Rules, [&](const Record *Rule) {
    OS << "{" << quoted(Rule->getName()) << ", " << quoted(locationOf(Rule))
       << ", " << quoted(describe(Rule)) << "}";
  });
  writeFunction(OS, "foldSmallScalar", "SmallScalars", "SelectionDAG", Folds);
  writeFunction(OS, "foldAnyType", "AnyTypes", "SelectionDAG", GeneralFolds);
  writeFunction(OS, "combineSmallScalar", "SmallScalars", "Combiner", Combines);
  writeFunction(OS, "combineAnyType", "AnyTypes", "EarlyCombiner",
                EarlyCombines);
  OS << "#endif\n";
}

static Generator<emitFolds> FoldOption("gen-folds",
                                       "Generate the folds and combines");
