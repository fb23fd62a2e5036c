// Compiles LLVM IR, as text or as bitcode. The IR is verified first.
#pragma once

#include "dagsel/Embed/Options.h"
#include "dagsel/Embed/Result.h"
#include "dagsel/JIT/JITModule.h"

namespace dagsel::embed {

/// Returns the bytes of the object, or the assembly.
Result<std::string> compileIR(std::string_view IR, const Options &How = {});
/// Compiles it into this process, and runs its constructors.
Result<JITModule> loadIR(std::string_view IR, const Options &How = {},
                         const JITOptions &Linking = {});

} // namespace dagsel::embed
