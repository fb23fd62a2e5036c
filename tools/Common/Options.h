// The options that steer the compiler, in llc's spellings.
#pragma once

#include "dagsel/Compiler/Compiler.h"

#include "llvm/Support/CommandLine.h"

namespace dagsel {

llvm::cl::OptionCategory &getCompilerCategory();
/// Call it after the command line is parsed.
llvm::Error readCompilerOptions(CompilerOptions &Options);
/// Warns of each feature that -mattr turns on to no effect.
void warnOfIdleFeatures(llvm::StringRef Tool, llvm::StringRef ModuleTriple);

} // namespace dagsel
