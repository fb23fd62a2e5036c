// Debug info for front ends that have no IR: one unit, in the manner of C.
#pragma once

#include "dagsel/DebugInfo/Function.h"

namespace dagsel::debug {

/// The unit is named for `Path`, and is the first file.
std::shared_ptr<Description> makeSimpleDescription(llvm::StringRef Path);

EntryId addSimpleFunction(Description &Into, llvm::StringRef Name, FileId In,
                          unsigned Line);
/// As yet without locations or variables.
std::shared_ptr<Function> beginSimpleFunction(EntryId Own, FileId In,
                                              unsigned Line);

} // namespace dagsel::debug
