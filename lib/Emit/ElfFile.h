// A relocatable ELF file in memory, and how it is written out.
#pragma once

#include "Emit/Sections.h"
#include "dagsel/Emit/TargetEmitter.h"

#include "llvm/ADT/SmallVector.h"

namespace dagsel {

/// A position in ElfFile::Symbols.
using ElfSymbolId = uint32_t;

struct ElfSymbol {
  static constexpr SectionId Undefined = ~0U, Common = ~1U;
  llvm::StringRef Name;
  /// Its offset in its section; for a common symbol, its alignment.
  uint64_t Value = 0;
  uint64_t Size = 0;
  SectionId Home = Undefined;
  uint8_t Binding = 0, Type = 0, Visibility = 0;
  /// It is written only if a relocation cannot name its section instead.
  bool IsTemporary = false;

  bool isInSection() const { return Home < Common; }
};

struct ElfRelocation {
  uint64_t Offset = 0;
  int64_t Addend = 0;
  ElfSymbolId Target = 0;
  uint32_t Type = 0;
};

struct SectionContents {
  /// Empty in a section that holds only zeros.
  llvm::SmallVector<uint8_t, 0> Bytes;
  uint64_t Size = 0;
  uint8_t Log2Align = 0;
  /// With SHF_LINK_ORDER: the section that it goes with.
  SectionId LinkedTo = 0;
  std::vector<ElfRelocation> Relocations;
};

struct ElfFile {
  llvm::StringRef SourceName;
  /// Both by SectionId.
  llvm::ArrayRef<Section> Sections;
  std::vector<SectionContents> Contents;
  /// The first is the null symbol.
  std::vector<ElfSymbol> Symbols{1};
};

/// Consumes `File`. On an error it writes nothing.
llvm::Error writeElfFile(ElfFile &File, const TargetEmitter &Target,
                         llvm::raw_ostream &Out);

} // namespace dagsel
