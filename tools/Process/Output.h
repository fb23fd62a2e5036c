// How the tools write their output.
#pragma once

#include "llvm/Support/Error.h"

namespace dagsel {

/// Replaces a file whole or not at all, and keeps its permissions and the
/// symbolic links to it. Devices and pipes are written as they are. The name
/// "-" stands for standard output.
llvm::Error writeFile(llvm::StringRef Name, llvm::StringRef Contents);

} // namespace dagsel
