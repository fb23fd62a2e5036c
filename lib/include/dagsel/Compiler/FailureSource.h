// Tells which part of the input a node came from, once no pattern has matched.
#pragma once

#include "dagsel/Compiler/Compiler.h"

namespace dagsel {

/// `Failure` is that of compiling `Function`. If it is of another kind, it is
/// returned as it is.
llvm::Error addFailureSource(llvm::Error Failure, ModuleSource &Source,
                             Module &M, SymbolId Function,
                             CompilerOptions Options);

} // namespace dagsel
