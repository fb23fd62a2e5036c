// The two programs that are run: Graphviz, and the desktop's file opener.

#include "dagsel/View/Writers.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel::view {

using llvm::StringRef;
using llvm::Twine;

constexpr size_t MaxDrawnNodes = 1000;
constexpr unsigned MaxLayoutSeconds = 30;
constexpr const char *Advice =
    "; show a part with --block=NAME, or with --focus=NODE --depth=N (--list "
    "and --stats give the sizes, and --format=text the names), or use "
    "--format=html, which draws block by block";

static llvm::Expected<std::string> writeTemporary(StringRef Contents,
                                                  StringRef Extension) {
  llvm::SmallString<128> Path;
  if (std::error_code Code =
          llvm::sys::fs::createTemporaryFile("dagsel", Extension, Path))
    return llvm::createStringError("cannot make a temporary file: " +
                                   Code.message());
  if (llvm::Error Failure = llvm::writeToOutput(Path, [&](auto &OS) {
        OS << Contents;
        return llvm::Error::success();
      }))
    return Failure;
  return std::string(Path);
}

llvm::Expected<std::string> drawPicture(StringRef FunctionName, const View &V,
                                        StringRef Format) {
  std::string Subject =
      ("function '" + FunctionName + "' at stage " + KindNames[V.Stage]).str();
  if (size_t Count = V.countShownNodes(); Count > MaxDrawnNodes)
    return llvm::createStringError(Subject + " has " + Twine(Count) +
                                   " nodes, and a picture holds " +
                                   Twine(MaxDrawnNodes) + Advice);
  llvm::ErrorOr<std::string> Dot = llvm::sys::findProgramByName("dot");
  if (!Dot)
    return llvm::createStringError(
        "pictures need the program 'dot' on the PATH; install Graphviz, on "
        "Debian with 'apt install graphviz'");

  std::string Text;
  llvm::raw_string_ostream OS(Text);
  writeDot(OS, FunctionName, V);
  llvm::Expected<std::string> Input = writeTemporary(Text, "dot");
  if (!Input)
    return Input.takeError();
  llvm::FileRemover RemoveInput(*Input);
  llvm::Expected<std::string> Output = writeTemporary("", Format);
  if (!Output)
    return Output.takeError();
  llvm::FileRemover RemoveOutput(*Output);

  std::string Problem;
  int Status = llvm::sys::ExecuteAndWait(
      *Dot, {"dot", "-T", Format}, std::nullopt, {*Input, *Output, ""},
      MaxLayoutSeconds, /*MemoryLimit=*/0, &Problem);
  auto Picture = llvm::MemoryBuffer::getFile(*Output);
  if (Status == 0 && Picture)
    return (*Picture)->getBuffer().str();
  if (Problem.empty())
    Problem = "exit status " + std::to_string(Status);
  return llvm::createStringError("Graphviz could not lay out " + Subject +
                                 " (" + Problem + ")" + Advice);
}

llvm::Error openViewer(StringRef Path) {
  // An absolute path cannot be taken for an option.
  llvm::SmallString<128> Absolute(Path);
  llvm::ErrorOr<std::string> Opener = llvm::sys::findProgramByName("xdg-open");
  if (Opener && !llvm::sys::fs::make_absolute(Absolute) &&
      llvm::sys::ExecuteAndWait(*Opener, {"xdg-open", Absolute}) == 0)
    return llvm::Error::success();
  return llvm::createStringError(
      "wrote '" + Path + "', but " +
      (Opener
           ? "xdg-open could not open it"
           : "opening it needs xdg-open; on Debian, 'apt install xdg-utils'"));
}

llvm::Expected<std::string> showInViewer(StringRef Contents,
                                         StringRef Extension) {
  llvm::Expected<std::string> Path = writeTemporary(Contents, Extension);
  if (Path)
    if (llvm::Error Failure = openViewer(*Path))
      return Failure;
  return Path;
}

} // namespace dagsel::view
