#include "IntrinsicEmitter.h"

#include "Output.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"

#include <set>

using namespace llvm;

namespace dagsel::tblgen {
namespace {

/// Turns the results of rules into the initializers of IntrinsicSteps.
class StepWriter {
public:
  explicit StepWriter(const TargetModel &Target) : Target(Target) {}

  /// Returns the position of its first step.
  size_t addRule(const Record *Def) {
    Rule = Def;
    size_t First = Steps.size();
    addTerm(Def->getValueAsDag("Result"), "", "None");
    return First;
  }

  std::vector<std::string> Steps;
  std::set<StringRef> Functions;

private:
  [[noreturn]] void fail(const Twine &Message) const {
    PrintFatalError(Rule, Message);
  }

  static const Record *recordOf(const Init *Term) {
    const auto *Def = dyn_cast<DefInit>(Term);
    return Def ? Def->getDef() : nullptr;
  }

  void add(StringRef Kind, const Twine &Fields = "") {
    Steps.push_back(("{IntrinsicStep::" + Kind + ", " + Fields + "}").str());
  }

  int getArgument(const Init *Term, StringRef Name) const {
    if (const Record *Def = recordOf(Term);
        Def && Def->getName() == "lastArgument")
      return -1;
    if (!isa<UnsetInit>(Term) || Name.size() != 1 || Name < "a" || Name > "h")
      fail("'" + spell(Term, Name) + "' is none of the arguments $a to $h");
    return Name[0] - 'a';
  }

  void addPayload(const DagInit *Dag) {
    unsigned Count = Dag->getNumArgs();
    auto IsNumber = [&](unsigned I) { return isa<IntInit>(Dag->getArg(I)); };
    if (const Record *Def = Count == 2 ? recordOf(Dag->getArg(0)) : nullptr;
        Def && Def->getName() == "elementBytes" && IsNumber(1))
      return add("ElementPayload", "0, 0, " + spell(Dag->getArg(1)));
    if (Count != 1 && (Count != 3 || !IsNumber(1) || !IsNumber(2)))
      fail("'payload' takes a number, or an argument and perhaps its range");
    if (IsNumber(0))
      return add("Payload", spell(Dag->getArg(0)));
    add("ArgumentPayload",
        Twine(getArgument(Dag->getArg(0), Dag->getArgNameStr(0))) +
            (Count == 1 ? ""
                        : ", " + spell(Dag->getArg(1)) + ", " +
                              spell(Dag->getArg(2))));
  }

  void addNode(const Record *Head, const DagInit *Dag, StringRef Type) {
    const Record *Node = Head;
    StringRef Function = "getIntrinsicNode";
    unsigned First = 0;
    if (Head->isSubClassOf("IntrinsicFunction")) {
      Function = *Functions.insert(Head->getValueAsString("Function")).first;
      Node = Dag->getNumArgs() ? recordOf(Dag->getArg(0)) : nullptr;
      First = Node && Node->isSubClassOf("SDNode");
      Node = First ? Node : nullptr;
    } else if (!Head->isSubClassOf("SDNode")) {
      fail("'" + Head->getName() +
           "' is neither a node nor an IntrinsicFunction");
    }
    add("Node", "0, 0, 0, SimpleType::" + Type + ", " +
                    Twine(Dag->getNumArgs() - First) + ", ISD::NodeType{" +
                    Twine(Node ? Target.opcodeOf(Node) : 0) + "}, " + Function);
    for (unsigned I = First; I != Dag->getNumArgs(); ++I) {
      bool IsLane = I == Dag->getNumArgs() - 1 && Node &&
                    is_contained({"extractelt", "insertelt"}, Node->getName());
      addTerm(Dag->getArg(I), Dag->getArgNameStr(I), IsLane ? "i32" : "None");
    }
  }

  void addTerm(const Init *Term, StringRef Name, StringRef Type) {
    if (isa<IntInit>(Term))
      return add("Integer", spell(Term) + ", 0, 0, SimpleType::" + Type);
    if (const Record *Def = recordOf(Term)) {
      if (Def->isSubClassOf("CondCode"))
        return add("Payload", Twine(Def->getValueAsInt("Value")));
      if (Def->getName() == "allArguments")
        return add("AllArguments");
      if (Def->getName() == "leadingArguments")
        return add("LeadingArguments");
    }
    const auto *Dag = dyn_cast<DagInit>(Term);
    if (!Dag)
      return add("Argument", Twine(getArgument(Term, Name)));
    const Record *Head = Dag->getOperatorAsDef(Rule->getLoc());
    if (Head->getName() == "payload")
      return addPayload(Dag);
    if (Head->isSubClassOf("SimpleValueType"))
      Type = Head->getName();
    else if (Head->getName() == "resultType")
      Type = "Other";
    else if (Head->getName() != "node")
      return addNode(Head, Dag, Type);
    if (Dag->getNumArgs() != 1)
      fail("'" + Head->getName() + "' takes one operand");
    addTerm(Dag->getArg(0), Dag->getArgNameStr(0), Type);
  }

  const TargetModel &Target;
  const Record *Rule = nullptr;
};

struct NamedRule {
  std::string Name;
  const Record *Def;
  size_t FirstStep;
};

} // namespace

/// Adds a copy of `Rule` for each choice among the alternatives in its name.
static void addAlternatives(const NamedRule &Rule,
                            std::vector<NamedRule> &Rules) {
  StringRef Name = Rule.Name;
  size_t Open = Name.find('{'), Close = Name.find('}');
  if (Open == Close)
    return Rules.push_back(Rule);
  if (Close < Open || Close == StringRef::npos)
    PrintFatalError(Rule.Def, "the braces of '" + Name + "' do not match");
  SmallVector<StringRef> Choices;
  Name.slice(Open + 1, Close).split(Choices, ',');
  for (StringRef Choice : Choices)
    addAlternatives(
        {(Name.take_front(Open) + Choice + Name.substr(Close + 1)).str(),
         Rule.Def, Rule.FirstStep},
        Rules);
}

static void writeRow(const TargetModel &Target, const NamedRule &Rule,
                     raw_ostream &OS) {
  FeatureMask Required = Target.featuresOf(Rule.Def, "Required");
  std::vector<std::string> Features;
  for (auto [Bit, Feature] : enumerate(Target.Features))
    if (Required >> Bit & 1)
      Features.push_back("+" + Feature->getValueAsString("Name").str());
  TypeSet Types = Target.Types.get(Rule.Def->getValueAsListOfDefs("Types"));
  OS << "{" << quoted(Rule.Name) << ", " << quoted(join(Features, ",")) << ", "
     << hex(Required) << ", " << hex(Target.featuresOf(Rule.Def, "Excluded"))
     << ", " << hex(Types ? Types : ~TypeSet{0}) << ", " << Rule.FirstStep
     << "}";
}

void writeIntrinsics(const TargetModel &Target, raw_ostream &OS) {
  StepWriter Writer(Target);
  std::vector<NamedRule> Rules;
  for (const Record *Def : definitionsOf(Target.Records, "IntrinsicRule")) {
    size_t First = Writer.addRule(Def);
    SmallVector<StringRef> Names;
    SplitString(Def->getValueAsString("Names"), Names);
    for (StringRef Name : Names)
      addAlternatives(
          {(Def->getValueAsString("Prefix") + Name).str(), Def, First}, Rules);
  }
  std::ranges::sort(Rules, {}, [](const NamedRule &Rule) {
    return std::tie(Rule.Name, Rule.FirstStep);
  });

  for (StringRef Function : Writer.Functions)
    OS << "SDValue " << Function
       << "(SelectionDAG &, const IntrinsicCall &);\n";
  writeArray(OS, "IntrinsicStep", "IntrinsicSteps", Writer.Steps,
             [&](const std::string &Step) { OS << Step; });
  writeArray(OS, "IntrinsicRow", "IntrinsicRows", Rules,
             [&](const NamedRule &Rule) { writeRow(Target, Rule, OS); });
  OS << "constexpr IntrinsicTable IntrinsicRules{IntrinsicRows, "
        "IntrinsicSteps};\n\n";
}

} // namespace dagsel::tblgen
