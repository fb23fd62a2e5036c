// Assembles a module that has assembly in it, with LLVM's MC. Link with
// dagsel::Assembler, and set CompilerOptions::Assemble to this.
#pragma once

#include "dagsel/Emit/FileWriter.h"

namespace dagsel {

Assembler assembleWithMC;

} // namespace dagsel
