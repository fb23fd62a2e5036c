// The options that steer the compiler, in llc's spellings.
#pragma once

#include "dagsel/Compiler/Compiler.h"

#include "llvm/Support/CommandLine.h"

namespace dagsel {

llvm::cl::OptionCategory &getCompilerCategory();
/// Call it after the command line is parsed.
llvm::Error readCompilerOptions(CompilerOptions &Options);

} // namespace dagsel
