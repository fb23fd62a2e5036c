// The entry point of the Thumb-2 target.
#pragma once

#include "dagsel/Target/Subtarget.h"

namespace dagsel {

llvm::Expected<std::unique_ptr<Subtarget>>
createThumb2Subtarget(const SubtargetOptions &Options);

} // namespace dagsel
