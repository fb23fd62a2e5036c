// The entry to the AArch64 target.
#pragma once

#include "dagsel/Target/Subtarget.h"

namespace dagsel {

llvm::Expected<std::unique_ptr<Subtarget>>
createAArch64Subtarget(const SubtargetOptions &Options);

} // namespace dagsel
