// The entry point of the Thumb-2 target.
#pragma once

#include "dagsel/Compiler/Target.h"

namespace dagsel {

llvm::Expected<std::unique_ptr<Subtarget>>
createThumb2Subtarget(const SubtargetOptions &Options);

} // namespace dagsel
