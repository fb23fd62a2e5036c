// Stages as text, pictures, JSON or a page.

#include "Commands.h"

#include "dagsel/View/Compare.h"
#include "dagsel/View/Filter.h"
#include "dagsel/View/Writers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

namespace dagsel::dump {

using llvm::Error;
using llvm::Expected;

Error requireOneFunction(const Request &R, const llvm::Twine &What) {
  if (R.Functions.size() == 1)
    return Error::success();
  if (R.Functions.empty())
    return llvm::createStringError("the input defines no function");
  return llvm::createStringError(
      What + " needs one function, not " + llvm::Twine(R.Functions.size()) +
      "; choose it with --function=NAME (--list names them)");
}

static bool isFiltered(const Request &R) {
  return !R.Block.empty() || !R.Focus.empty();
}

static Expected<view::Function> record(const Request &R, view::Recorder &Input,
                                       SymbolId Id, bool WithPatterns) {
  std::vector<view::Kind> Stages = R.Stages;
  if (isFiltered(R))
    Stages.push_back(view::Built);
  Expected<view::Function> F =
      Input.record(Id, Stages, WithPatterns || isFiltered(R));
  if (F && !R.Block.empty())
    if (Error Failure = keepBlock(*F, R.Block))
      return Failure;
  // A node's name is that of the first graph that is shown.
  view::Kind Named = R.Stages[R.Stages[0] == view::IR && R.Stages.size() > 1];
  if (F && !R.Focus.empty())
    if (Error Failure = keepSurroundings(*F, Named, R.Focus, R.Depth))
      return Failure;
  return F;
}

static Error forEachFunction(const Request &R, bool WithPatterns,
                             llvm::function_ref<Error(view::Function &)> Use) {
  for (SymbolId Id : R.Functions) {
    Expected<view::Function> F = record(R, R.Input, Id, WithPatterns);
    if (!F)
      return F.takeError();
    if (Error Failure = Use(*F))
      return Failure;
  }
  return Error::success();
}

/// The same function in the other run. Of a whole module, that may lack some.
static Expected<std::optional<view::Function>>
recordOther(const Request &R, const view::Function &F, bool WithPatterns) {
  if (!R.Other)
    return std::nullopt;
  Expected<SymbolId> Id = R.Other->findFunction(F.Name);
  if (!R.IsSelection && errorToBool(Id.takeError()))
    return std::nullopt;
  Expected<view::Function> Other =
      Id ? record(R, *R.Other, *Id, WithPatterns) : Id.takeError();
  if (!Other)
    return llvm::createStringError("in the run to compare with, " +
                                   toString(Other.takeError()));
  return std::move(*Other);
}

static Error showComparison(const Request &R, llvm::raw_ostream &OS) {
  llvm::ListSeparator Gap("\n");
  return forEachFunction(R, false, [&](view::Function &F) -> Error {
    auto Other = recordOther(R, F, false);
    if (!Other)
      return Other.takeError();
    for (view::Kind K : R.Stages) {
      OS << Gap << "; " << view::KindNames[K] << '\n';
      bool HasBoth = *Other && (*Other)->Stages[K];
      view::View Nothing;
      writeSideBySide(OS, *F.Stages[K],
                      HasBoth ? *(*Other)->Stages[K] : Nothing,
                      "; " + R.Input.describeSettings(),
                      "; " + R.Other->describeSettings());
    }
    return Error::success();
  });
}

static Error addToPage(const Request &R, SymbolId Id, view::PageWriter &Page) {
  Expected<view::Function> F = record(R, R.Input, Id, true);
  if (!F)
    return F.takeError();
  auto Other = recordOther(R, *F, true);
  if (Other)
    Page.add(*F, *Other ? &**Other : nullptr);
  return Other.takeError();
}

static Error showPage(const Request &R, llvm::raw_ostream &OS) {
  std::vector<std::string> Runs;
  for (view::Recorder *Each : {&R.Input, R.Other})
    if (Each) {
      Each->traceFolds();
      Runs.push_back(Each->describeSettings());
    }
  std::vector<view::Kind> Ends{R.Stages.front(), R.Stages.back()};
  view::PageWriter Page(OS, Runs, R.HasOwnStages ? R.Stages : Ends);
  // One function that is refused should not cost a module its page.
  std::vector<std::string> Refusals;
  for (SymbolId Id : R.Functions) {
    Error Failure = addToPage(R, Id, Page);
    if (Failure && R.IsSelection)
      return Failure;
    if (Failure)
      Refusals.push_back(toString(std::move(Failure)));
  }
  if (Refusals.size() == R.Functions.size())
    return llvm::createStringError(Refusals.front());
  for (const std::string &Message : Refusals) {
    llvm::WithColor::warning(llvm::errs(), "dag-dump")
        << "left out of the page: " << Message << '\n';
    Page.addRefusal(Message);
  }
  Page.finish();
  return Error::success();
}

static Error showText(const Request &R, llvm::raw_ostream &OS) {
  bool IsModule =
      R.Stages.size() == 1 && isGraph(R.Stages[0]) && !isFiltered(R);
  if (IsModule && R.IsSelection)
    R.Input.selectSymbols();
  std::string Bodies;
  llvm::raw_string_ostream Out(Bodies);
  Error Failure = forEachFunction(R, false, [&](view::Function &F) {
    for (view::Kind K : R.Stages) {
      Out << (IsModule || !Bodies.empty() ? "\n" : "");
      if (R.Stages.size() > 1)
        Out << "; " << view::KindNames[K] << '\n';
      writeText(Out, *F.Stages[K]);
    }
    return Error::success();
  });
  // It comes last, because legalization declares library functions.
  if (IsModule)
    R.Input.writeHeader(OS);
  OS << Bodies;
  return Failure;
}

static Error showJson(const Request &R, llvm::raw_ostream &OS) {
  constexpr unsigned JsonVersion = 1;
  R.Input.traceFolds();
  llvm::json::OStream Json(OS);
  Json.objectBegin();
  Json.attribute("version", JsonVersion);
  Json.attributeBegin("functions");
  Json.arrayBegin();
  Error Failure = forEachFunction(R, true, [&](view::Function &F) {
    writeJson(Json, F, R.Stages);
    return Error::success();
  });
  Json.arrayEnd();
  Json.attributeEnd();
  Json.objectEnd();
  OS << '\n';
  return Failure;
}

Error show(const Request &R, Format As, llvm::raw_ostream &OS) {
  llvm::StringRef Name = FormatNames[index(As)];
  bool IsPicture = As == Format::Svg || As == Format::Png;
  if (IsPicture || isFiltered(R) || (As == Format::Html && R.Functions.empty()))
    if (Error Failure = requireOneFunction(
            R, isFiltered(R) ? "--block or --focus" : "--format=" + Name.str()))
      return Failure;
  if (IsPicture && R.Stages.size() != 1)
    return llvm::createStringError(
        "a picture shows one stage; --format=html shows several");
  if ((IsPicture || As == Format::Dot) && R.Stages[0] == view::IR)
    return llvm::createStringError(
        "the IR has no picture; its graph is --stage=built");
  if (R.Other && As != Format::Text && As != Format::Html)
    return llvm::createStringError("--compare writes only text or html");
  if (As == Format::Text)
    return R.Other ? showComparison(R, OS) : showText(R, OS);
  if (As == Format::Html)
    return showPage(R, OS);
  if (As == Format::Json)
    return showJson(R, OS);

  bool WithPatterns = llvm::is_contained(R.Stages, view::Selected);
  return forEachFunction(R, WithPatterns, [&](view::Function &F) -> Error {
    if (IsPicture) {
      Expected<std::string> Picture =
          drawPicture(F.Name, *F.Stages[R.Stages[0]], Name);
      if (Picture)
        OS << *Picture;
      return Picture.takeError();
    }
    for (view::Kind K : R.Stages)
      writeDot(OS, F.Name, *F.Stages[K]);
    return Error::success();
  });
}

} // namespace dagsel::dump
