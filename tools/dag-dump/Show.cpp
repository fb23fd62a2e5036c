// Stages as text, pictures, JSON or a page.

#include "Commands.h"

#include "dagsel/View/Filter.h"
#include "dagsel/View/Writers.h"

#include "llvm/Support/JSON.h"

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

static Error forEachFunction(const Request &R, bool WithSources,
                             llvm::function_ref<Error(view::Function &)> Use) {
  // Names are those of the first stage that is shown, or of the IR.
  view::Kind Named = R.Stages[R.Stages[0] == view::IR && R.Stages.size() > 1];
  std::vector<view::Kind> Stages = R.Stages;
  if (isFiltered(R))
    Stages.push_back(view::Built);
  for (SymbolId Id : R.Functions) {
    Expected<view::Function> F =
        R.Input.record(Id, Stages, WithSources || isFiltered(R));
    if (!F)
      return F.takeError();
    if (!R.Block.empty())
      if (Error Failure = keepBlock(*F, Named, R.Block))
        return Failure;
    if (!R.Focus.empty())
      if (Error Failure = keepSurroundings(*F, Named, R.Focus, R.Depth))
        return Failure;
    if (Error Failure = Use(*F))
      return Failure;
  }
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
  if (IsPicture || As == Format::Html || isFiltered(R))
    if (Error Failure = requireOneFunction(
            R, isFiltered(R) ? "--block or --focus" : "--format=" + Name.str()))
      return Failure;
  if (IsPicture && R.Stages.size() != 1)
    return llvm::createStringError(
        "a picture shows one stage; --format=html shows several");
  if ((IsPicture || As == Format::Dot) && R.Stages[0] == view::IR)
    return llvm::createStringError(
        "the IR has no picture; its graph is --stage=built");
  if (As == Format::Text)
    return showText(R, OS);
  if (As == Format::Json)
    return showJson(R, OS);

  bool WithSources =
      As == Format::Html || llvm::is_contained(R.Stages, view::Selected);
  return forEachFunction(R, WithSources, [&](view::Function &F) -> Error {
    if (IsPicture) {
      Expected<std::string> Picture =
          drawPicture(F.Name, *F.Stages[R.Stages[0]], Name);
      if (Picture)
        OS << *Picture;
      return Picture.takeError();
    }
    if (As == Format::Html)
      writePage(OS, F, R.Stages);
    else
      for (view::Kind K : R.Stages)
        writeDot(OS, F.Name, *F.Stages[K]);
    return Error::success();
  });
}

} // namespace dagsel::dump
