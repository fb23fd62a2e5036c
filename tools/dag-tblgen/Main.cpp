// Generates C++ from a target's description. Each other file here registers
// one -gen-... option with TableGen::Emitter::Opt.

#include "Process/Heap.h"
#include "Process/Output.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"
#include "llvm/TableGen/Main.h"

#include <csignal>

namespace {

/// One of the options that LLVM's TableGen library keeps to itself.
template <typename T> llvm::cl::opt<T> &getLibraryOption(llvm::StringRef Name) {
  return *static_cast<llvm::cl::opt<T> *>(
      llvm::cl::getRegisteredOptions()[Name]);
}

void exitIfFailed(llvm::Error Failure) {
  if (!Failure)
    return;
  llvm::sys::RunInterruptHandlers();
  llvm::ExitOnError("dag-tblgen: error: ")(std::move(Failure));
}

/// TableGenMain writes its files in place, so it is given scratch files.
struct DivertedFile {
  explicit DivertedFile(llvm::StringRef OptionName)
      : Name(getLibraryOption<std::string>(OptionName)) {
    if (Name.empty() || (Name == "-" && OptionName == "o"))
      return;
    if (std::error_code Problem =
            llvm::sys::fs::createTemporaryFile("dag-tblgen", "", Scratch))
      exitIfFailed(llvm::createFileError(Scratch, Problem));
    Remover.setFile(Scratch);
    llvm::sys::RemoveFileOnSignal(Scratch);
    getLibraryOption<std::string>(OptionName) = Scratch.str().str();
  }

  std::string read() const {
    auto Buffer = llvm::MemoryBuffer::getFile(Scratch);
    if (!Buffer)
      exitIfFailed(llvm::createFileError(Scratch, Buffer.getError()));
    return (*Buffer)->getBuffer().str();
  }
  bool alreadyHolds(llvm::StringRef Text) const {
    auto Old = llvm::MemoryBuffer::getFile(Name);
    return Old && (*Old)->getBuffer() == Text;
  }

  std::string Name;
  llvm::SmallString<64> Scratch;
  llvm::FileRemover Remover;
};

} // namespace

int main(int Argc, char **Argv) {
  llvm::InitLLVM Init(Argc, Argv);
  dagsel::exitWhenOutOfMemory("dag-tblgen");
  // A file past its limit is a failed write, which LLVM would take for a crash.
  std::signal(SIGXFSZ, SIG_IGN);
  llvm::cl::SetVersionPrinter(
      [](llvm::raw_ostream &OS) { OS << "dag-tblgen " DAGSEL_VERSION "\n"; });
  llvm::cl::ParseCommandLineOptions(
      Argc, Argv, "Generates dagsel's tables from .td files\n");
  DivertedFile Output("o"), Dependencies("d");
#if LLVM_VERSION_MAJOR < 22
  int Status = llvm::TableGenMain(Argv[0]);
#else
  int Status =
      llvm::TableGenMain(Argv[0], llvm::MultiFileTableGenMainFn(nullptr));
#endif
  if (Status != 0 || Output.Scratch.empty())
    return Status;
  // The rule starts with the name of the output.
  if (!Dependencies.Scratch.empty())
    exitIfFailed(dagsel::writeFile(
        Dependencies.Name,
        Dependencies.read().replace(0, Output.Scratch.size(), Output.Name)));
  std::string Text = Output.read();
  if (!getLibraryOption<bool>("write-if-changed") || !Output.alreadyHolds(Text))
    exitIfFailed(dagsel::writeFile(Output.Name, Text));
  return 0;
}
