// The entry point of the x86-64 target.
#pragma once

#include "dagsel/Compiler/Target.h"

namespace dagsel {

llvm::Expected<std::unique_ptr<Subtarget>>
createX86Subtarget(const SubtargetOptions &Options);

} // namespace dagsel
