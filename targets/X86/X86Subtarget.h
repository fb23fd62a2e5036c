// The entry point of the x86-64 target.
#pragma once

#include "dagsel/Target/Subtarget.h"

namespace dagsel {

llvm::Expected<std::unique_ptr<Subtarget>>
createX86Subtarget(const SubtargetOptions &Options);

} // namespace dagsel
