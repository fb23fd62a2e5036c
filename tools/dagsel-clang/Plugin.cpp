// Makes dagsel the back end of clang: -fpass-plugin=dagsel-clang.so.

#include "dagsel/Compiler/Compiler.h"
#include "dagsel/LLVMImport/LLVMImporter.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Plugins/PassPlugin.h"
// Only to read the options that clang has put there.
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

/// An option that changes the code but leaves no trace in the IR, or null.
const char *findUnsupportedOption(const llvm::TargetMachine &Machine) {
  const llvm::TargetOptions &Options = Machine.Options;
  if (Machine.getCodeModel() != llvm::CodeModel::Small)
    return "-mcmodel";
  if (Machine.getRelocationModel() > llvm::Reloc::PIC_)
    return "that relocation model";
  if (Options.EmulatedTLS)
    return "-femulated-tls";
  if (!Options.UseInitArray)
    return "-fno-use-init-array";
  if (Options.ExceptionModel == llvm::ExceptionHandling::SjLj)
    return "-fsjlj-exceptions";
  if (Options.BBSections != llvm::BasicBlockSection::None)
    return "-fbasic-block-sections";
  if (Options.EmitStackSizeSection || !Options.StackUsageOutput.empty())
    return "reporting the sizes of frames";
  return nullptr;
}

llvm::Error compile(dagsel::LLVMImporter &Source,
                    const llvm::TargetMachine &Machine, dagsel::FileType Type,
                    llvm::raw_ostream &Out) {
  if (const char *Option = findUnsupportedOption(Machine))
    return llvm::createStringError(llvm::Twine(Option) + " is not supported");
  dagsel::CompilerOptions Options;
  // The features are on the functions too, where these would override them.
  Options.CPU = Machine.getTargetCPU();
  Options.OptLevel = static_cast<unsigned>(Machine.getOptLevel());
  Options.IsPIC = Machine.getRelocationModel() == llvm::Reloc::PIC_;
  Options.FunctionSections = Machine.getFunctionSections();
  Options.DataSections = Machine.getDataSections();
  Options.Output = Type;
  return compileModule(Source, Options, Out);
}

/// Returns false to leave the module to LLVM.
bool generateCode(llvm::Module &IR, llvm::TargetMachine &Machine,
                  llvm::CodeGenFileType Type, llvm::raw_pwrite_stream &Out) {
  if (Type == llvm::CodeGenFileType::Null)
    return false;
  dagsel::LLVMImporter Source(IR);
  llvm::SmallVector<char, 0> Bytes;
  llvm::raw_svector_ostream File(Bytes);
  if (llvm::Error Refusal = compile(Source, Machine,
                                    Type == llvm::CodeGenFileType::ObjectFile
                                        ? dagsel::FileType::Object
                                        : dagsel::FileType::Assembly,
                                    File)) {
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
