#include "dagsel/Embed/IR.h"

#include "dagsel/Assembler/Assembler.h"
#include "dagsel/Embed/Convert.h"
#include "dagsel/JIT/Load.h"
#include "dagsel/LLVMImport/LLVMImporter.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace dagsel::embed {

/// Reads the input of both functions below.
static llvm::Expected<std::unique_ptr<LLVMImporter>>
prepare(std::string_view IR, const Options &How, CompilerOptions &Converted) {
  if (llvm::Error Failure = getCompilerOptions(How).moveInto(Converted))
    return Failure;
  Converted.Assemble = assembleWithMC;
  return LLVMImporter::parse({IR, "IR"});
}

Result<std::string> compileIR(std::string_view IR, const Options &How) {
  CompilerOptions Converted;
  auto Source = prepare(IR, How, Converted);
  std::string File;
  llvm::raw_string_ostream Out(File);
  if (llvm::Error Failure =
          Source ? compileModule(**Source, Converted, Out) : Source.takeError())
    return Result<std::string>::failure(toString(std::move(Failure)));
  return File;
}

Result<JITModule> loadIR(std::string_view IR, const Options &How,
                         const JITOptions &Linking) {
  CompilerOptions Converted;
  auto Source = prepare(IR, How, Converted);
  if (!Source)
    return toResult<JITModule>(Source.takeError());
  return toResult(loadModule(**Source, std::move(Converted), Linking));
}

} // namespace dagsel::embed
