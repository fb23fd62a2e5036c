// Writes an ObjectFile as relocatable ELF.
#pragma once

#include "dagsel/Object/FixupKind.h"

#include "llvm/Support/Error.h"

namespace dagsel {

struct ObjectFile;
struct Section;

/// What a target's supplement to the ELF specification says.
struct ElfTarget {
  uint16_t Machine = 0;
  uint32_t Flags = 0;
  /// If there is one, addends are kept in their fields. It stores that of one
  /// of the target's own kinds, or returns false if it does not fit.
  bool (*WriteAddend)(FixupKind, int64_t Addend, uint8_t *Field) = nullptr;
  /// The names of StartOfCode and StartOfData symbols.
  llvm::StringRef CodeMarker{}, DataMarker{};
  /// A section that tells the linker what the code assumes, if it has a name.
  llvm::StringRef AttributesName{}, Attributes{};
  uint32_t AttributesType = 0, UnwindIndexType = 0;
  /// The flag of a section that may be far from the code.
  uint32_t LargeFlag = 0;
  /// Further flags of each section of code.
  uint32_t CodeFlags = 0;
};

/// Spoils `File`. On an error it writes nothing.
llvm::Error writeElf(ObjectFile &File, const ElfTarget &Target,
                     llvm::raw_ostream &Out);

/// Its number, and its name in assembly.
std::pair<uint32_t, llvm::StringRef> getElfType(const Section &S,
                                                const ElfTarget &Target);
uint32_t getElfFlags(const Section &S);

llvm::Error makeFieldSizeError(llvm::StringRef Owner, unsigned Bytes);

} // namespace dagsel
