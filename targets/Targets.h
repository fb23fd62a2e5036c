// What a library that extends a target needs of the list of targets.
#pragma once

#include "dagsel/Target/Subtarget.h"

#include "llvm/ADT/ArrayRef.h"

namespace dagsel {

/// Returns null if no target that was compiled in has the triple. `Described`
/// are features to accept although the target's allow list lacks them.
llvm::Expected<std::unique_ptr<Subtarget>>
createKnownSubtarget(const SubtargetOptions &Options,
                     llvm::ArrayRef<const char *> Described);

} // namespace dagsel
