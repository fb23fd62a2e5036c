// The tables of the EHABI, which some targets have in place of .eh_frame. An
// index has two words for each function: where it starts, and the steps that
// undo its prologue. Steps that do not fit there go in a second table, where
// the exception table follows them.
#pragma once

#include "Emit/ElfFile.h"

#include <optional>

namespace dagsel {

inline constexpr uint8_t Log2IndexWordSize = 2;
/// The second word of an entry that stops the unwinder.
inline constexpr uint32_t CannotUnwind = 1;

/// The second word of an entry, if it has room for the steps.
std::optional<uint32_t> packIntoIndex(llvm::ArrayRef<uint8_t> Steps);

/// The second word is `Word`, or the distance to `Table` if there is one.
void writeIndexEntry(SectionContents &Out, const UnwindIndexFormat &Format,
                     ElfSymbolId Code, uint32_t Word, ElfSymbolId Table = 0);

/// `Personality` is zero for a function that has no exception table.
void writeIndexedSteps(SectionContents &Out, const UnwindIndexFormat &Format,
                       llvm::ArrayRef<uint8_t> Steps, ElfSymbolId Personality);

} // namespace dagsel
