// Help for a name that was mistyped.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace dagsel {

/// The end of a message: "; did you mean 'a' or 'b'?". It is empty if none of
/// `Known` is like `Wanted`.
std::string suggestNames(llvm::StringRef Wanted,
                         llvm::ArrayRef<llvm::StringRef> Known);

} // namespace dagsel
