// Compiles the functions of a module on several threads.
#pragma once

#include "dagsel/Compiler/Compiler.h"

namespace dagsel {

/// Runs one thread for each builder, the caller's among them. The writer of
/// `Main` gets the same functions, symbols and first error as it would from a
/// single thread, and is then finished.
llvm::Error compileOnThreads(Module &M, ModuleSource &Source,
                             llvm::ArrayRef<FunctionBuilder> Builders,
                             const CompilerOptions &Options, Compiler &Main);

} // namespace dagsel
