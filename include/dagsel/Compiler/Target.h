// How the compiler gets its targets, none of which it names.
#pragma once

#include "dagsel/Target/Subtarget.h"

namespace dagsel {

using SubtargetFactory =
    llvm::Expected<std::unique_ptr<Subtarget>>(const SubtargetOptions &Options);

/// Knows the triples that were built in. It is defined with the targets, and
/// the pipeline reaches it only through CompilerOptions.
SubtargetFactory createSubtarget;

} // namespace dagsel
