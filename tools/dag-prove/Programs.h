// Shows a survey the functions of a program.
#pragma once

#include "dagsel/Compiler/Compiler.h"
#include "dagsel/Prove/Survey.h"

namespace dagsel::prove {

/// Compiles a .ll, .bc or .dag file up to selection. It must be for the target
/// of `Desc`.
llvm::Error surveyProgram(Survey &Work, const Description &Desc,
                          llvm::StringRef Path, CompilerOptions Options);

/// The name of a program's target, as --target spells it.
llvm::Expected<std::string> findTargetOf(llvm::StringRef Path,
                                         const CompilerOptions &Options);

} // namespace dagsel::prove
