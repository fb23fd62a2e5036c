// Generates C++ from a target's description. Each other file here registers
// one -gen-... option with TableGen::Emitter::Opt.

#include "llvm/TableGen/Main.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

int main(int Argc, char **Argv) {
  llvm::InitLLVM Init(Argc, Argv);
  llvm::cl::SetVersionPrinter(
      [](llvm::raw_ostream &OS) { OS << "dag-tblgen " DAGSEL_VERSION "\n"; });
  llvm::cl::ParseCommandLineOptions(
      Argc, Argv, "Generates dagsel's tables from .td files\n");
#if LLVM_VERSION_MAJOR < 22
  return llvm::TableGenMain(Argv[0]);
#else
  return llvm::TableGenMain(Argv[0], llvm::MultiFileTableGenMainFn(nullptr));
#endif
}
