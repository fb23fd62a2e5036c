// What linkers make of the names of sections and symbols.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace dagsel::jit {

/// A section of pointers to functions that run before or after main.
struct RoutineList {
  /// Lower ones are constructed earlier, and destroyed later.
  uint32_t Rank;
  /// Its pointers are listed from last to first.
  bool IsReversed;
  bool Destroys;
};
std::optional<RoutineList> findRoutineList(llvm::StringRef Section);

/// Whether the section asks for something that the JIT does not do.
bool needsLinker(llvm::StringRef Section);

/// Whether `__start_` and `__stop_` before its name stand for its bounds.
bool hasBounds(llvm::StringRef Section);

/// Whether the symbol tells of a layout that only a linked file has. The
/// process may well export one, which is about some other file.
bool describesLinkedFile(llvm::StringRef Symbol);

} // namespace dagsel::jit
