// Proves the patterns, narrowing rows and folds of descriptions, and surveys
// programs for missing patterns and broken contracts.

#include "Programs.h"
#include "SourceTree.h"

#include "Common/Options.h"
#include "Process/Heap.h"
#include "dagsel/Prove/Solver.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace dagsel;
using namespace dagsel::prove;

namespace {

cl::OptionCategory Category("dag-prove options");
cl::list<std::string> Files(cl::Positional,
                            cl::desc("[FILE.td...] [PROGRAM...]"),
                            cl::cat(Category));
cl::list<std::string>
    Targets("target",
            cl::desc("Prove x86_64, thumb2, aarch64, riscv32 or riscv64"),
            cl::value_desc("name"), cl::CommaSeparated, cl::cat(Category));
cl::opt<bool> Folds("folds", cl::desc("Prove the folds and combines"),
                    cl::cat(Category));
cl::list<std::string> IncludeDirs("I", cl::desc("Look for included files here"),
                                  cl::value_desc("folder"), cl::Prefix,
                                  cl::cat(Category));
cl::opt<std::string> Only("only",
                          cl::desc("Only rules whose place or text matches"),
                          cl::value_desc("regex"), cl::init("."),
                          cl::cat(Category));
cl::opt<bool> ListUnproved("list-unproved",
                           cl::desc("Name each unproved rule, with the reason"),
                           cl::cat(Category));
cl::opt<bool> ListProved("list-proved", cl::desc("Name each proved rule"),
                         cl::cat(Category));
cl::opt<unsigned> Limit("rlimit",
                        cl::desc("Z3's resource limit for each query"),
                        cl::init(25'000'000), cl::cat(Category));
cl::opt<bool> Suggest("suggest",
                      cl::desc("Find patterns that the programs could use"),
                      cl::cat(Category));
cl::opt<unsigned>
    Pairs("pairs", cl::desc("Try two instructions for this many fragments"),
          cl::init(100), cl::cat(Category));
cl::opt<std::string>
    Without("without", cl::desc("Suggest as if these patterns were deleted"),
            cl::value_desc("regex"), cl::cat(Category));
cl::opt<bool> CheckContracts(
    "check-contracts",
    cl::desc("Check the C++ that selects the programs against its contracts"),
    cl::cat(Category));

constexpr int UsageError = 2;
ExitOnError ExitOnFailure("dag-prove: error: ", UsageError);

struct Tally {
  std::array<unsigned, Verdict::Refuted + 1> Rules{};
  unsigned WithContracts = 0;

  void add(const Rule &Subject, const Verdict &Result) {
    ++Rules[Result.Status];
    bool IsProved = Result.Status == Verdict::Proved;
    WithContracts += IsProved && !Result.Contracts.empty();
    std::string Place = tblgen::locationOf(Subject.Def) + ": ";
    if (Result.Status == Verdict::Refuted)
      outs() << Place << "refuted: " << Subject.Text << '\n' << Result.Detail;
    else if (IsProved && ListProved)
      outs() << Place << "proved: " << Subject.Text
             << (Result.Contracts.empty() ? "\n" : ": given contracts\n");
    else if (!IsProved && ListUnproved)
      outs() << Place << "unproved: " << Subject.Text << ": " << Result.Detail
             << '\n';
    outs().flush();
  }
};

void proveFile(const std::string &Path, const Regex &Filter, Tally &Counts) {
  std::unique_ptr<Description> Desc =
      ExitOnFailure(loadInSourceTree(Path, IncludeDirs));
  Answers Known;
  for (auto *List : {listPatterns, listNarrowings, listFolds})
    for (const Rule &Subject : List(*Desc))
      if (Filter.match(tblgen::locationOf(Subject.Def) + ": " + Subject.Text))
        Counts.add(Subject, decide(*Desc, Subject, Limit, Known));
}

Regex compileRegex(const cl::opt<std::string> &Option) {
  Regex Compiled(Option);
  if (std::string Fault; !Compiled.isValid(Fault))
    ExitOnFailure(createStringError("--" + Option.ArgStr + ": " + Fault));
  return Compiled;
}

/// `Paths` has the programs, and at most one description.
bool survey(ArrayRef<std::string> Paths) {
  std::vector<std::string> Programs, Descriptions;
  for (const std::string &Path : Paths)
    (Path.ends_with(".td") ? Descriptions : Programs).push_back(Path);
  if (Programs.empty() || Descriptions.size() > 1 || Folds ||
      (Suggest && CheckContracts))
    ExitOnFailure(createStringError("give one of --suggest and "
                                    "--check-contracts, at most one target, "
                                    "and .ll, .bc or .dag files"));
  CompilerOptions Options;
  ExitOnFailure(readCompilerOptions(Options));
  std::unique_ptr<Description> Desc = ExitOnFailure(loadInSourceTree(
      !Descriptions.empty() ? Descriptions[0]
                            : ExitOnFailure(findSemanticsOf(ExitOnFailure(
                                  findTargetOf(Programs[0], Options)))),
      IncludeDirs));
  if (!Desc->Target)
    ExitOnFailure(createStringError(Descriptions[0] + " describes no target"));
  // Instructions need not say which width they are for.
  if (Suggest && Desc->Mode != &Desc->Target->Modes.front())
    ExitOnFailure(createStringError(
        "--suggest knows only the first of a target's two types of pointers"));
  std::optional<Regex> Hidden;
  if (Without.getNumOccurrences() != 0)
    Hidden = compileRegex(Without);
  // There are many queries, and none of them has to be decided.
  unsigned Share = std::max(Limit / 10, 1U);
  std::unique_ptr<Survey> Work =
      Suggest
          ? suggestPatterns(*Desc, {Share, Pairs, Hidden ? &*Hidden : nullptr})
          : checkContracts(*Desc, Share);
  for (const std::string &Path : Programs)
    ExitOnFailure(surveyProgram(*Work, *Desc, Path, Options));
  return Work->report(outs());
}

} // namespace

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  exitWhenOutOfMemory("dag-prove");
  cl::HideUnrelatedOptions({&Category, &getCompilerCategory()});
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "dag-prove " DAGSEL_VERSION "\n"; });
  cl::ParseCommandLineOptions(Argc, Argv, "Proves the rules of .td files\n");
  std::vector<std::string> Paths = Files;
  for (const std::string &Target : Targets)
    Paths.push_back(ExitOnFailure(findSemanticsOf(Target)));
  if (Suggest || CheckContracts)
    return survey(Paths) ? 0 : 1;
  if (Folds)
    Paths.push_back(findFoldSemantics());
  if (Paths.empty())
    ExitOnFailure(createStringError("give --target, --folds or a .td file"));
  Regex Filter = compileRegex(Only);

  Tally Counts;
  for (const std::string &Path : Paths)
    proveFile(Path, Filter, Counts);
  const auto &Rules = Counts.Rules;
  if (Rules == Tally().Rules)
    ExitOnFailure(createStringError("there is no rule to prove"));
  outs() << Rules[Verdict::Proved] << " proved (" << Counts.WithContracts
         << " given contracts), " << Rules[Verdict::Refuted] << " refuted, "
         << Rules[Verdict::TimedOut] << " timed out, "
         << Rules[Verdict::NotExpressible] + Rules[Verdict::Vacuous]
         << " not expressible\n";
  return Rules[Verdict::Refuted] != 0;
}
