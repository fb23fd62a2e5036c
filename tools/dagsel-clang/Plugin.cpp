// Makes dagsel the back end of clang: -fpass-plugin=dagsel-clang.so.

#include "dagsel/Compiler/Compiler.h"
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

/// Reading clang's TargetMachine would take LLVM's Target library, so the
/// options come from the IR. Each function names its own CPU and features.
dagsel::CompilerOptions readOptions(const llvm::Module &IR,
                                    llvm::CodeGenFileType Type) {
  dagsel::CompilerOptions Options;
  if (llvm::all_of(IR, [](const llvm::Function &F) {
        return F.isDeclaration() || F.hasOptNone();
      }))
    Options.OptLevel = 0;
  Options.IsPIC = IR.getPICLevel() != llvm::PICLevel::NotPIC;
  Options.Output = Type == llvm::CodeGenFileType::ObjectFile
                       ? dagsel::FileType::Object
                       : dagsel::FileType::Assembly;
  return Options;
}

/// Returns false to leave the module to LLVM.
bool generateCode(llvm::Module &IR, llvm::TargetMachine &,
                  llvm::CodeGenFileType Type, llvm::raw_pwrite_stream &Out) {
  if (Type == llvm::CodeGenFileType::Null)
    return false;
  dagsel::LLVMImporter Source(IR);
  llvm::SmallVector<char, 0> Bytes;
  llvm::raw_svector_ostream File(Bytes);
  if (llvm::Error Refusal =
          compileModule(Source, readOptions(IR, Type), File)) {
    IR.getContext().diagnose(Warning("dagsel leaves this file to LLVM: " +
                                     toString(std::move(Refusal))));
    return false;
  }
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
