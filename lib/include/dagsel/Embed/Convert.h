// Between the types of the embedding API and those of the engine.
#pragma once

#include "dagsel/Compiler/LoadTarget.h"
#include "dagsel/Embed/Options.h"
#include "dagsel/Embed/Result.h"

namespace dagsel::embed {

inline llvm::Expected<CompilerOptions> getCompilerOptions(const Options &How) {
  CompilerOptions Converted;
  Converted.Triple = How.Triple;
  Converted.CPU = How.CPU;
  Converted.Features = How.Features;
  Converted.OptLevel = !How.Optimize ? 0 : How.RunOptimizer ? 3 : 2;
  Converted.IsPIC = How.IsPIC;
  Converted.Output = How.EmitAssembly ? FileType::Assembly : FileType::Object;
  Converted.FunctionSections = How.FunctionSections;
  Converted.DataSections = How.DataSections;
  Converted.Verify = How.Verify;
  Converted.Combine = How.Combine;
  Converted.AfterSelection = How.AfterSelection;
  Converted.AfterAllocation = How.AfterAllocation;
  if (llvm::Error Failure = loadTargets(How.TargetLibraries, Converted))
    return Failure;
  return Converted;
}

template <typename T> Result<T> toResult(llvm::Expected<T> Made) {
  if (!Made)
    return Result<T>::failure(toString(Made.takeError()));
  return std::move(*Made);
}

} // namespace dagsel::embed
