// Compiles a module into the memory of this process.
#pragma once

#include "dagsel/Compiler/Compiler.h"
#include "dagsel/JIT/JITModule.h"

namespace dagsel {

/// Also runs its constructors. The code is position-independent, whatever
/// `Options` or the source say.
llvm::Expected<embed::JITModule> loadModule(ModuleSource &Source,
                                            CompilerOptions Options,
                                            const embed::JITOptions &Linking);

} // namespace dagsel
