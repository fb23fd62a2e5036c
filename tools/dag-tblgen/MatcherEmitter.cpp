// -gen-matcher: the MatcherTable of a target, and the functions that it calls.

#include "Output.h"
#include "dagsel/Patterns/DecisionTree.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace dagsel;
using namespace dagsel::tblgen;

namespace {

void writeStep(raw_ostream &OS, const MatchStep &Step) {
  OS << "{MatchStep::Kind(" << +Step.Op << "), " << +Step.Slot << ", "
     << +Step.Into << ", " << Step.Arg << ", " << Step.Jump << "}";
}

class MatcherEmitter {
public:
  explicit MatcherEmitter(const RecordKeeper &Records)
      : Target(Records), Set(Target), Tree(Set) {}

  void run(raw_ostream &OS) {
    checkPatterns(Set);
    emitSourceFileHeader("Matcher table", OS);
    OS << "#include \"llvm/Support/MathExtras.h\"\n\nnamespace dagsel::"
       << Target.Name << " {\nnamespace {\n\n";
    writeFunctions(OS, "bool", "Predicate", Set.Operands.Predicates);
    writeFunctions(OS, "int64_t", "Transform", Set.Operands.Transforms);
    writeEmitSteps(OS);
    writeSteps(OS);
    writeClasses(OS);
    writeExplanations(OS);
    OS << "} // namespace\n\nconstinit const MatcherTable Matcher{\n"
          "    Roots, Entries, FastRows, FastEntries, Steps, Patterns, "
          "EmitSteps, TypeSets, Integers, "
          "FeatureTests, Predicates,\n"
          "    Transforms, ComplexPatterns, ClassOfType, JoinedClasses, Infos, "
          "Candidates, CandidateTests, Strings};\n"
          "} // namespace dagsel::"
       << Target.Name << "\n";
  }

private:
  static void writeFunctions(raw_ostream &OS, StringRef Type, StringRef Kind,
                             const Interner<std::string> &Bodies) {
    for (auto [Number, Body] : enumerate(Bodies.values())) {
      OS << Type << " run" << Kind << Number
         << "(const MatchContext &Context, SDValue V) {\n"
         << "    [[maybe_unused]] const SelectionDAG &DAG = Context.DAG;\n"
         << "    [[maybe_unused]] const Node &N = DAG[V];\n";
      if (StringRef(Body).contains("Imm"))
        OS << "    [[maybe_unused]] const int64_t Imm = N.Opc == ISD::Constant "
              "? N.getSExtValue() : 0;\n";
      OS << "    " << Body << "\n}\n\n";
    }
    unsigned Number = 0;
    writeArray(OS, ("MatcherTable::" + Kind + "Fn").str(), Kind + "s",
               Bodies.values(),
               [&](const std::string &) { OS << "run" << Kind << Number++; });
  }

  void writeSteps(raw_ostream &OS) const {
    const StepOperands &Operands = Set.Operands;
    auto Plain = [&](const auto &Value) { OS << Value; };
    writeArray(OS, "RootDispatch", "Roots", Tree.Roots, [&](RootDispatch Root) {
      OS << "{" << Root.Row << ", " << +Root.KeySlot << "}";
    });
    writeArray(OS, "uint16_t", "Entries", Tree.Entries, Plain);
    writeArray(OS, "uint16_t", "FastRows", Tree.FastRows, Plain);
    writeArray(OS, "FastEntry", "FastEntries", Tree.FastEntries.values(),
               [&](const FastEntry &Entry) {
                 OS << "{{";
                 for (const auto &Row : Entry) {
                   OS << "{";
                   interleaveComma(Row, OS);
                   OS << "}, ";
                 }
                 OS << "}}";
               });
    writeArray(OS, "MatchStep", "Steps", Tree.Steps, [&](MatchStep Step) {
      if (Step.Op == MatchStep::Accept)
        Step.Jump = FirstEmitSteps[Step.Arg];
      writeStep(OS, Step);
    });
    writeArray(OS, "uint32_t", "TypeSets", Operands.TypeSets.values(),
               [&](uint32_t Types) { OS << hex(Types); });
    writeArray(OS, "int64_t", "Integers", Operands.Integers.values(),
               [&](int64_t Value) { OS << "int64_t(" << hex(Value) << ")"; });
    writeArray(OS, "FeatureTest", "FeatureTests",
               Operands.FeatureTests.values(), [&](FeatureTest Test) {
                 OS << "{" << hex(Test.Required) << ", " << hex(Test.Excluded)
                    << "}";
               });
    writeArray(OS, "MatcherTable::ComplexFn", "ComplexPatterns",
               Operands.ComplexPatterns.values(), Plain);
  }

  void writeEmitSteps(raw_ostream &OS) {
    std::vector<EmitStep> All;
    std::map<std::vector<EmitStep>, size_t> Starts;
    writeArray(OS, "PatternVariant", "Patterns", Tree.Variants.values(),
               [&](const auto &Variant) {
                 auto [Start, IsNew] =
                     Starts.emplace(Variant.second, All.size());
                 if (IsNew)
                   append_range(All, Variant.second);
                 FirstEmitSteps.push_back(Start->second);
                 OS << "{" << Start->second << ", " << Variant.first << "}";
               });
    if (All.size() > UINT16_MAX)
      PrintFatalError("the patterns have more than 65535 steps of results");
    writeArray(OS, "EmitStep", "EmitSteps", All, [&](EmitStep Step) {
      OS << "{EmitStep::Kind(" << +Step.Op << "), " << +Step.Slot << ", "
         << Step.Arg << "}";
    });
  }

  void writeClasses(raw_ostream &OS) const {
    writeArray(
        OS, "RegClassId", "ClassOfType", seq(NumSimpleTypes),
        [&](unsigned Type) { OS << +Target.classOf(TypeSet{1} << Type); });
    size_t Count = Target.RegClasses.size();
    writeArray(
        OS, "RegClassId", "JoinedClasses", seq(Count * Count),
        [&](size_t Pair) { OS << +Target.join(Pair / Count, Pair % Count); });
  }

  /// One array of characters needs no relocations, unlike many pointers.
  size_t addString(const std::string &Text) {
    auto [Found, IsNew] = StringOffsets.emplace(Text, StringsSize);
    if (IsNew) {
      StringsSize += Text.size() + 1;
      Literals += "  " + quoted(Text + '\0') + "\n";
    }
    return Found->second;
  }

  void writeExplanations(raw_ostream &OS) {
    writeArray(OS, "PatternInfo", "Infos", Set.Sources,
               [&](const SourcePattern &Pattern) {
                 std::string Result =
                     join(map_range(Pattern.Results,
                                    [](const Init *R) { return spell(R); }),
                          ", ");
                 OS << "{" << addString(spell(Pattern.Source));
                 for (const std::string &Text :
                      {Result, Set.getName(Pattern), locationOf(Pattern.Def)})
                   OS << ", " << addString(Text);
                 OS << "}";
               });
    std::vector<std::pair<uint16_t, const MatchRule *>> Candidates;
    for (auto [Entry, Rules] : Tree.RulesAt)
      for (const MatchRule &Rule : Rules)
        Candidates.emplace_back(Entry, &Rule);
    std::vector<Test> Tests;
    writeArray(OS, "Candidate", "Candidates", Candidates,
               [&](const auto &Pair) {
                 const MatchRule &Rule = *Pair.second;
                 OS << "{" << Pair.first << ", "
                    << Tree.Variants.intern({Rule.Source, Rule.Emit}) << ", "
                    << Tests.size() << ", " << Rule.Tests.size() << "}";
                 append_range(Tests, Rule.Tests);
               });
    writeArray(OS, "CandidateTest", "CandidateTests", Tests,
               [&](const Test &T) {
                 OS << "{";
                 writeStep(OS, T.Step);
                 OS << ", " << addString(T.Wanted) << "}";
               });
    OS << "constexpr char Strings[] =\n" << Literals << ";\n\n";
  }

  TargetModel Target;
  PatternSet Set;
  DecisionTree Tree;
  /// By variant.
  std::vector<uint16_t> FirstEmitSteps;
  std::map<std::string, size_t> StringOffsets;
  std::string Literals;
  size_t StringsSize = 0;
};

} // namespace

static TableGen::Emitter::OptClass<MatcherEmitter>
    MatcherOption("gen-matcher",
                  "Check the patterns and generate the matcher table");
