// Makes dagsel the back end of clang: -fpass-plugin=dagsel-clang.so.

#include "ClangOptions.h"
#include "dagsel/LLVMImport/LLVMImporter.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Plugins/PassPlugin.h"

namespace {

/// clang shows it under -Wbackend-plugin.
class Warning final : public llvm::DiagnosticInfo {
public:
  explicit Warning(std::string Message)
      : DiagnosticInfo(llvm::DK_FirstPluginKind, llvm::DS_Warning),
        Message(std::move(Message)) {}
  void print(llvm::DiagnosticPrinter &Out) const override { Out << Message; }

private:
  std::string Message;
};

/// Returns false to leave the module to LLVM.
bool generateCode(llvm::Module &IR, llvm::TargetMachine &Machine,
                  llvm::CodeGenFileType Type, llvm::raw_pwrite_stream &Out) {
  if (Type == llvm::CodeGenFileType::Null)
    return false;
  auto Leave = [&](llvm::Error Refusal) {
    IR.getContext().diagnose(Warning("dagsel leaves this file to LLVM: " +
                                     toString(std::move(Refusal))));
    return false;
  };
  llvm::Expected<dagsel::CompilerOptions> Options =
      dagsel::readClangOptions(IR, Machine, Type);
  if (!Options)
    return Leave(Options.takeError());
  dagsel::LLVMImporter Source(IR);
  llvm::SmallVector<char, 0> Bytes;
  llvm::raw_svector_ostream File(Bytes);
  if (llvm::Error Refusal = compileModule(Source, *Options, File))
    return Leave(std::move(Refusal));
  for (const std::string &Loss : Source.getWarnings())
    IR.getContext().diagnose(Warning("dagsel: " + Loss));
  Out << File.str();
  return true;
}

} // namespace

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "dagsel", DAGSEL_VERSION, nullptr,
          generateCode};
}
