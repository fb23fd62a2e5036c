// Shows the functions of LLVM IR or of a `.dag` file at any stage.

#include "Commands.h"

#include "Common/Files.h"
#include "Common/Options.h"
#include "Process/Heap.h"
#include "Process/Output.h"
#include "dagsel/DAGText/NearestNames.h"
#include "dagsel/View/ViewGraph.h"
#include "dagsel/View/Writers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/WithColor.h"

using namespace dagsel;
using dump::Format;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
namespace cl = llvm::cl;

namespace {

cl::OptionCategory What("What to show"), How("How to show it"),
    Reports("Instead of showing a stage");

cl::opt<std::string> InputName(cl::Positional, cl::init("-"),
                               cl::desc("<.ll, .bc or .dag file>"),
                               cl::cat(What));
cl::list<std::string> FunctionNames("function", cl::value_desc("name"),
                                    cl::desc("Only this function; may repeat"),
                                    cl::cat(What));
cl::list<std::string> StageNames(
    "stage", cl::CommaSeparated, cl::value_desc("stage,..."),
    cl::desc("ir, built (the default), legalized, combined, selected, "
             "allocated, assembly, or all"),
    cl::cat(What));
cl::opt<std::string> BlockName("block", cl::value_desc("name"),
                               cl::desc("Only this block"), cl::cat(What));
cl::opt<std::string>
    FocusName("focus", cl::value_desc("node"),
              cl::desc("Only what is near this node or %value"), cl::cat(What));
cl::opt<unsigned> Depth("depth", cl::init(2), cl::value_desc("n"),
                        cl::desc("How many uses are near (2 by default)"),
                        cl::cat(What));
cl::opt<bool>
    ShowSource("source",
               cl::desc("Put the lines of the source among the IR; needs -g"),
               cl::cat(What));
cl::opt<bool> NoFold("no-fold",
                     cl::desc("Build the graph as written, dead nodes and all"),
                     cl::cat(What));
cl::opt<std::string> Compare(
    "compare", cl::value_desc("options"),
    cl::desc("Show a second run beside the first: with these compiler options "
             "added, or of this other file"),
    cl::cat(What));

cl::opt<std::string> OutputName("o", cl::init("-"), cl::value_desc("file"),
                                cl::desc("Output file"), cl::cat(How));
cl::opt<std::string> FormatName(
    "format", cl::value_desc("format"),
    cl::desc("text, dot, svg, png, json or html; by default as the output "
             "file's name says"),
    cl::cat(How));
cl::opt<bool> Open("view", cl::desc("Open the output, by default as html"),
                   cl::cat(How));

cl::opt<bool> List("list", cl::desc("List the functions and their sizes"),
                   cl::cat(Reports));
cl::opt<bool> Stats("own-stats",
                    cl::desc("Count nodes, CSE hits, folds and patterns"),
                    cl::cat(Reports));
cl::opt<std::string> Explain(
    "explain", cl::ValueOptional, cl::value_desc("node"),
    cl::desc(
        "Tell which folds fired, and why each pattern did or did not match"),
    cl::cat(Reports));
cl::opt<std::string>
    WhyNot("why-not", cl::value_desc("fold"),
           cl::desc("With --explain=NODE: why this fold did not fire on it"),
           cl::cat(Reports));
cl::opt<std::string>
    Eval("eval", cl::ValueOptional, cl::value_desc("arg,..."),
         cl::desc("Run the function in the reference evaluator"),
         cl::cat(Reports));
cl::opt<std::string>
    Describe("describe", cl::value_desc("instruction"),
             cl::desc("Print a descriptor and its patterns; needs no input"),
             cl::cat(Reports));
cl::opt<bool>
    MatcherTable("matcher-table",
                 cl::desc("Print the target's matcher table; needs no input"),
                 cl::cat(Reports));

/// Nothing calls it but a debugger.
[[gnu::used, gnu::retain]] const auto KeptInProgram = &viewGraph;

/// The position of `Name` among `Names`.
Expected<size_t> findWord(StringRef Name, llvm::ArrayRef<const char *> Names,
                          const char *Noun) {
  std::vector<StringRef> Known(Names.begin(), Names.end());
  if (auto Found = llvm::find(Known, Name); Found != Known.end())
    return Found - Known.begin();
  std::string Hint = suggestNames(Name, Known);
  return llvm::createStringError(
      "there is no " + llvm::Twine(Noun) + " '" + Name + "'" +
      (Hint.empty() ? "; there are " + llvm::join(Known, ", ") : Hint));
}

Expected<Format> chooseFormat() {
  std::string Extension =
      llvm::sys::path::extension(OutputName).substr(1).lower();
  if (Extension == "gv" || Extension == "htm")
    Extension = Extension == "gv" ? "dot" : "html";
  // Text under the name of a picture would only puzzle its viewer.
  if (!llvm::is_contained(dump::FormatNames, Extension) &&
      !llvm::is_contained({"pdf", "ps", "eps", "jpg", "jpeg", "gif"},
                          Extension))
    Extension = Open && OutputName == "-" ? "html" : "text";
  Expected<size_t> Found = findWord(FormatName.empty() ? Extension : FormatName,
                                    dump::FormatNames, "format");
  if (!Found)
    return Found.takeError();
  return static_cast<Format>(*Found);
}

Error chooseStages(dump::Request &R, Format As) {
  bool WantsAll = llvm::is_contained(StageNames, "all") ||
                  (StageNames.empty() && As == Format::Html);
  bool HasIR = R.Input.hasIR() && As != Format::Dot;
  for (size_t K = HasIR ? view::IR : view::Built;
       WantsAll && K <= view::Assembly; ++K)
    R.Stages.push_back(static_cast<view::Kind>(K));
  for (const std::string &Name : StageNames) {
    if (Name == "all")
      continue;
    Expected<size_t> Found = findWord(Name, view::KindNames, "stage");
    if (!Found)
      return Found.takeError();
    if (*Found == view::IR && !R.Input.hasIR())
      return llvm::createStringError(
          "a .dag file has no stage 'ir', and nor has -O3");
    R.Stages.push_back(static_cast<view::Kind>(*Found));
  }
  R.HasOwnStages = !StageNames.empty();
  if (ShowSource)
    R.Stages.push_back(view::IR);
  if (R.Stages.empty() && R.Other)
    R.Stages = {view::Assembly};
  if (R.Stages.empty() && Stats)
    R.Stages = {view::Built, view::Combined, view::Selected};
  if (R.Stages.empty())
    R.Stages = {Explain.getNumOccurrences() ? view::Assembly : view::Built};
  std::ranges::sort(R.Stages);
  R.Stages.erase(llvm::unique(R.Stages), R.Stages.end());
  return Error::success();
}

Error chooseFunctions(dump::Request &R) {
  R.IsSelection = !FunctionNames.empty();
  if (!R.IsSelection)
    R.Functions = R.Input.getSource().functions();
  for (const std::string &Name : FunctionNames) {
    Expected<SymbolId> Found = R.Input.findFunction(Name);
    if (!Found)
      return Found.takeError();
    if (!llvm::is_contained(R.Functions, *Found))
      R.Functions.push_back(*Found);
  }
  return Error::success();
}

/// A run of the compiler, with the input that it reads from.
struct Run {
  std::shared_ptr<llvm::MemoryBuffer> Text;
  std::unique_ptr<view::Recorder> Input;
};

/// Goes by the options as they now are. `Text` is the input, if it is read.
Expected<Run> openRun(std::shared_ptr<llvm::MemoryBuffer> Text) {
  CompilerOptions Options;
  if (Error Failure = readCompilerOptions(Options))
    return Failure;
  Options.FoldWhileBuilding = !NoFold;
  if (!Text) {
    auto Buffer = llvm::MemoryBuffer::getFileOrSTDIN(InputName);
    if (!Buffer)
      return llvm::createFileError(InputName, Buffer.getError());
    Text = std::move(*Buffer);
  }
  auto Input =
      view::Recorder::open(*Text, Options, [](llvm::MemoryBufferRef IR) {
        return readIR("dag-dump", IR);
      });
  if (!Input)
    return Input.takeError();
  if (ShowSource && !((*Input)->hasIR() && (*Input)->getModule().Debug))
    return llvm::createStringError(
        "--source needs IR with debug info, as clang makes with -g");
  if (ShowSource)
    (*Input)->showSource();
  return Run{std::move(Text), std::move(*Input)};
}

/// The words of --compare are parsed after the others, and so win.
Expected<Run> openOtherRun(const Run &First) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Words, Options{"dag-dump"};
  cl::TokenizeGNUCommandLine(Compare, Saver, Words);
  std::shared_ptr<llvm::MemoryBuffer> Text = First.Text;
  bool NeedsValue = false;
  for (const char *Each : Words) {
    StringRef Word = Each;
    if (std::exchange(NeedsValue, false)) {
      Options.push_back(Each);
      continue;
    }
    if (!Word.starts_with("-") && Text) {
      InputName = Word.str();
      Text = nullptr;
      continue;
    }
    StringRef Name =
        Word.starts_with("-O") ? "O" : Word.ltrim('-').split('=').first;
    const cl::Option *Known = cl::getRegisteredOptions().lookup(Name);
    if (!Word.starts_with("-") || !Known ||
        !llvm::is_contained(Known->Categories, &getCompilerCategory()))
      return llvm::createStringError(
          "--compare takes options for the compiler and one file, not '" +
          Word + "'");
    Options.push_back(Each);
    NeedsValue = Known->getValueExpectedFlag() == cl::ValueRequired &&
                 Word.ltrim('-') == Name;
  }
  cl::ParseCommandLineOptions(Options.size(), Options.data());
  return openRun(Text);
}

Error runCommand(Format As, llvm::raw_ostream &OS) {
  if (Describe.getNumOccurrences() || MatcherTable) {
    CompilerOptions Options;
    if (Error Failure = readCompilerOptions(Options))
      return Failure;
    return dump::describeTarget(
        Options,
        MatcherTable ? std::nullopt : std::optional<StringRef>(Describe), OS);
  }

  Run First, Second;
  if (Error Failure = openRun(nullptr).moveInto(First))
    return Failure;
  if (Compare.getNumOccurrences())
    if (Error Failure = openOtherRun(First).moveInto(Second))
      return Failure;
  dump::Request R{.Input = *First.Input,
                  .Other = Second.Input.get(),
                  .Block = BlockName,
                  .Focus = FocusName,
                  .Depth = Depth};
  if (Error Failure = chooseStages(R, As))
    return Failure;
  if (Error Failure = chooseFunctions(R))
    return Failure;
  if (List)
    return list(R, OS);
  if (Eval.getNumOccurrences())
    return evaluate(R, Eval, OS);
  if (Stats)
    return countNodes(R, OS);
  if (Explain.getNumOccurrences())
    return explain(R, Explain, WhyNot, OS);
  return show(R, As, OS);
}

Error checkCombination(Format As) {
  std::vector<StringRef> Given;
  for (const cl::Option *Each : std::initializer_list<const cl::Option *>{
           &List, &Stats, &Explain, &Eval, &Describe, &MatcherTable})
    if (Each->getNumOccurrences())
      Given.push_back(Each->ArgStr);
  if (!Given.empty() && As != Format::Text)
    return llvm::createStringError("--" + Given[0] + " writes only text");
  if (!Given.empty() && Compare.getNumOccurrences())
    Given.emplace_back("compare");
  if (!BlockName.empty() || !FocusName.empty())
    Given.emplace_back(BlockName.empty() ? "focus" : "block");
  if (Given.size() > 1)
    return llvm::createStringError("--" + Given[0] + " and --" + Given[1] +
                                   " cannot be used together");
  if (Depth.getNumOccurrences() && FocusName.empty())
    return llvm::createStringError("--depth needs --focus");
  if (!WhyNot.empty() && Explain.empty())
    return llvm::createStringError("--why-not needs --explain=NODE");
  return Error::success();
}

Error run() {
  Expected<Format> As = chooseFormat();
  if (!As)
    return As.takeError();
  if (Error Failure = checkCombination(*As))
    return Failure;
  std::string Output;
  llvm::raw_string_ostream OS(Output);
  if (Error Failure = runCommand(*As, OS))
    return Failure;

  if (Open && OutputName == "-")
    return view::showInViewer(Output, *As == Format::Text
                                          ? "txt"
                                          : dump::FormatNames[index(*As)])
        .takeError();
  if (Error Failure = writeFile(OutputName, Output))
    return Failure;
  return Open ? view::openViewer(OutputName) : Error::success();
}

} // namespace

int main(int Argc, char **Argv) {
  exitWhenOutOfMemory("dag-dump");
  // LLVM has an option of this name, for counters that dagsel does not use.
  cl::getRegisteredOptions()["stats"]->removeArgument();
  Stats.setArgStr("stats");
  cl::HideUnrelatedOptions({&What, &How, &Reports, &getCompilerCategory()});
  cl::SetVersionPrinter(
      [](llvm::raw_ostream &OS) { OS << "dag-dump " DAGSEL_VERSION "\n"; });
  cl::ParseCommandLineOptions(Argc, Argv, "Looks into the dagsel compiler\n");
  if (Error Failure = run()) {
    llvm::WithColor::error(llvm::errs(), "dag-dump")
        << toString(std::move(Failure)) << '\n';
    return 1;
  }
  return 0;
}
