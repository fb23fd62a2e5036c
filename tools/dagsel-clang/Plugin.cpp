// Makes dagsel the back end of clang: -fpass-plugin=dagsel-clang.so.

#include "ClangOptions.h"
#include "dagsel/Assembler/Assembler.h"
#include "dagsel/Compiler/FrameLog.h"
#include "dagsel/LLVMImport/LLVMImporter.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Target/TargetMachine.h"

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

void writeFile(llvm::Module &IR, llvm::StringRef Name, llvm::StringRef Bytes) {
  if (llvm::Error Failure =
          llvm::writeToOutput(Name, [&](llvm::raw_ostream &OS) {
            OS << Bytes;
            return llvm::Error::success();
          }))
    IR.getContext().emitError(toString(std::move(Failure)));
}

void reportFrames(llvm::Module &IR, const dagsel::FrameLog &Frames,
                  llvm::StringRef UsageFile) {
  std::string Usage;
  for (const auto &Frame : llvm::make_second_range(Frames.Reports)) {
    const llvm::Function *F = IR.getFunction(Frame.Function);
    if (!F)
      F = IR.getFunction('\1' + Frame.Function);
    const llvm::DISubprogram *Source = F ? F->getSubprogram() : nullptr;
    Usage += Frame.describe(
        Source ? (Source->getFilename() + ":" + llvm::Twine(Source->getLine()))
                     .str()
               : IR.getName().str());
    if (F && Frame.Size > Frame.QuietSize)
      IR.getContext().diagnose(
          llvm::DiagnosticInfoStackSize(*F, Frame.Size, Frame.QuietSize));
  }
  if (!UsageFile.empty())
    writeFile(IR, UsageFile, Usage);
}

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
  // If the file is left to LLVM after all, that will warn by itself.
  std::vector<std::pair<std::string, uint64_t>> OfAssembly;
  Options->Assemble = dagsel::assembleWithMC;
  Options->WarnOfAssembly = [&](const std::string &Message, uint64_t Cookie) {
    OfAssembly.emplace_back(Message, Cookie);
  };
  dagsel::FrameLog Frames(!Machine.Options.StackUsageOutput.empty());
  Options->Frames = &Frames;
  dagsel::LLVMImporter Source(IR);
  llvm::SmallVector<char, 0> Bytes, SplitBytes;
  llvm::raw_svector_ostream File(Bytes), SplitFile(SplitBytes);
  // With -gsplit-dwarf=single, the name is that of the object.
  if (Options->SplitDebugName.ends_with(".dwo"))
    Options->SplitDebugOut = &SplitFile;
  if (llvm::Error Refusal = compileModule(Source, *Options, File))
    return Leave(std::move(Refusal));
  for (const std::string &Loss : Source.getWarnings())
    IR.getContext().diagnose(Warning("dagsel: " + Loss));
  for (const auto &[Message, Cookie] : OfAssembly)
    if (!Machine.Options.MCOptions.MCNoWarn)
      IR.getContext().diagnose(llvm::DiagnosticInfoInlineAsm(
          Cookie, Message,
          Machine.Options.MCOptions.MCFatalWarnings ? llvm::DS_Error
                                                    : llvm::DS_Warning));
  reportFrames(IR, Frames, Machine.Options.StackUsageOutput);
  if (!SplitBytes.empty())
    writeFile(IR, Options->SplitDebugName, SplitFile.str());
  Out << File.str();
  return true;
}

} // namespace

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "dagsel", DAGSEL_VERSION, nullptr,
          generateCode};
}
