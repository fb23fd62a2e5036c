#include "dagsel/Embed/IR.h"

#include "dagsel/Assembler/Assembler.h"
#include "dagsel/Embed/Convert.h"
#include "dagsel/JIT/Load.h"
#include "dagsel/LLVMImport/LLVMImporter.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace dagsel::embed {

static CompilerOptions getOptionsForIR(const Options &How) {
  CompilerOptions Converted = getCompilerOptions(How);
  Converted.Assemble = assembleWithMC;
  return Converted;
}

Result<std::string> compileIR(std::string_view IR, const Options &How) {
  auto Source = LLVMImporter::parse({IR, "IR"});
  std::string File;
  llvm::raw_string_ostream Out(File);
  if (llvm::Error Failure =
          Source ? compileModule(**Source, getOptionsForIR(How), Out)
                 : Source.takeError())
    return Result<std::string>::failure(toString(std::move(Failure)));
  return File;
}

Result<JITModule> loadIR(std::string_view IR, const Options &How,
                         const JITOptions &Linking) {
  auto Source = LLVMImporter::parse({IR, "IR"});
  if (!Source)
    return toResult<JITModule>(Source.takeError());
  return toResult(loadModule(**Source, getOptionsForIR(How), Linking));
}

} // namespace dagsel::embed
