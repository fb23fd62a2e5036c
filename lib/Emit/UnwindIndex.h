// The tables of the EHABI, which some targets have in place of .eh_frame. An
// index has two words for each function: where it starts, and the steps that
// undo its prologue. Steps that do not fit there go in a second table, where
// the exception table follows them.
#pragma once

#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/Object/ObjectFile.h"

#include <optional>

namespace dagsel {

inline constexpr uint8_t Log2IndexWordSize = 2;
/// The second word of an entry that stops the unwinder.
inline constexpr uint32_t CannotUnwind = 1;

/// The second word of an entry, if it has room for the steps.
std::optional<uint32_t> packIntoIndex(llvm::ArrayRef<uint8_t> Steps);

/// The second word is `Word`, or the distance to `Table` if there is one.
void writeIndexEntry(Section &Out, const UnwindIndexFormat &Format,
                     ObjectSymbolId Code, uint32_t Word,
                     ObjectSymbolId Table = 0);

/// `Personality` is zero for a function that has no exception table.
void writeIndexedSteps(Section &Out, const UnwindIndexFormat &Format,
                       llvm::ArrayRef<uint8_t> Steps,
                       ObjectSymbolId Personality);

} // namespace dagsel
