// Puts bytes into pages that are executable, and so cannot be written to.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <system_error>

namespace dagsel {
class TargetLoader;
} // namespace dagsel

namespace dagsel::jit {

/// Whether writeInPlace is expected to work.
bool canWriteInPlace(const TargetLoader &Host);
/// Other threads may run the rest of the pages meanwhile.
std::error_code writeInPlace(uint8_t *To, llvm::ArrayRef<uint8_t> Bytes);
/// `To` starts a page, and nothing else may be on the pages that it writes.
std::error_code writeWholePages(uint8_t *To, llvm::ArrayRef<uint8_t> Bytes);

} // namespace dagsel::jit
