// Opens a target that was built outside dagsel.
#pragma once

#include "dagsel/Compiler/Compiler.h"

namespace dagsel {

/// Adds the target of each shared library, which stays loaded for good.
llvm::Error loadTargets(llvm::ArrayRef<std::string> Paths,
                        CompilerOptions &Options);

} // namespace dagsel
