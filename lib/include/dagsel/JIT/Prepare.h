// What the JIT does to a module before its object is made.
#pragma once

#include "dagsel/Support/Ids.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

namespace dagsel {
class Module;
class SelectionDAG;
} // namespace dagsel

namespace dagsel::jit {

/// Refuses a module that is too large, or has an ifunc or a section that only a
/// linker can give its meaning.
llvm::Error checkLoadable(const Module &M);

/// Some functions of the C library must know which library calls them, so each
/// links its own copies from libc_nonshared.a, and dlsym finds none. This makes
/// local those that the module uses but does not define, and returns them.
llvm::SmallVector<SymbolId, 4> claimWrappers(Module &M);
void buildWrapper(const Module &M, SymbolId Claimed, SelectionDAG &DAG);

} // namespace dagsel::jit
