// The entry to the RISC-V target.
#pragma once

#include "dagsel/Target/Subtarget.h"

namespace dagsel {

llvm::Expected<std::unique_ptr<Subtarget>>
createRISCVSubtarget(const SubtargetOptions &Options);

} // namespace dagsel
