// A module's code and data before linking, in the terms of no file format.
#pragma once

#include "dagsel/Module/Module.h"
#include "dagsel/Object/FixupKind.h"
#include "dagsel/Support/ByteOrder.h"
#include "dagsel/Support/FlatList.h"

namespace dagsel {

/// Positions in ObjectFile::Sections and ObjectFile::Symbols.
using SectionId = uint32_t;
using ObjectSymbolId = uint32_t;

enum class SectionKind : uint8_t {
  Code,
  Data,
  /// It has a size, but no bytes.
  Zeros,
  /// Constants that the loader writes, since they hold addresses.
  Relocated,
  /// The linker may merge equal pieces of these two.
  Strings,
  Constants,
  /// Lists of functions to run.
  EarlyConstructors,
  Constructors,
  Destructors,
  Note,
  FrameTable,
  UnwindIndex,
  // The rest are not loaded.
  /// It describes the file to the linker.
  Attributes,
  Debug,
  /// Debug info that the linker leaves out.
  SplitDebug,
};

/// Each allows more than the one before.
enum class SectionAccess : uint8_t { ReadOnly, Writable, PerThread };

struct Fixup {
  uint64_t Offset = 0;
  int64_t Addend = 0;
  ObjectSymbolId Target = 0;
  FixupKind Kind = 0;
};

struct Section {
  /// As GNU tools have it. A format with other names goes by `Kind`, unless the
  /// program chose this one.
  std::string Name;
  SectionKind Kind = SectionKind::Data;
  SectionAccess Access = SectionAccess::ReadOnly;
  bool IsNamedByProgram = false;
  /// The linker keeps it even if nothing refers to it.
  bool IsRetained = false;
  /// The linker puts it beyond the others, since code need not reach it.
  bool IsLarge = false;
  /// The linker keeps only one of the groups that have this name.
  bool IsComdat = false;
  /// The order in which `append` writes.
  bool IsBigEndian = false;
  /// The linker may delete bytes, and then moves symbols but not addends.
  bool MayShrink = false;
  uint8_t Log2Align = 0;
  /// The size of the pieces that the linker may merge, or zero.
  uint32_t EntrySize = 0;
  /// The linker keeps or drops the sections of a group together.
  llvm::StringRef Group;
  /// It is kept only with the section of this symbol, and in the same order.
  SymbolId LinkedTo = SymbolId::None;
  SectionId LinkedSection = 0;

  /// Zero until it has been loaded.
  uint64_t Address = 0;
  uint64_t Size = 0;
  FlatList<uint8_t> Bytes;
  /// Their fields are zero in `Bytes`.
  std::vector<Fixup> Fixups;

  bool isLoaded() const { return Kind < SectionKind::Attributes; }
  bool isThreadLocal() const { return Access == SectionAccess::PerThread; }
  /// Appends the low bytes of `Value`.
  void append(uint64_t Value, unsigned Count = 4) {
    appendNumber(Bytes, Value, Count, IsBigEndian);
    Size = Bytes.size();
  }
  /// Appends a field of four bytes, which stays zero if there is no target.
  void appendFixup(ObjectSymbolId Target, FixupKind How = FixupRelative32) {
    if (Target != 0)
      Fixups.push_back({Bytes.size(), 0, Target, How});
    append(0);
  }
};

struct ObjectSymbol {
  enum Kind : uint8_t {
    /// Also whatever is undefined, unless it is thread-local.
    Label,
    Function,
    IndirectFunction,
    Data,
    ThreadLocal,
    /// Nameless marks, for a target that keeps data among its code.
    StartOfCode,
    StartOfData,
  };
  static constexpr SectionId Undefined = ~0U, Common = ~1U;

  llvm::StringRef Name{};
  /// Its offset in its section; for a common symbol, its alignment.
  uint64_t Value = 0;
  uint64_t Size = 0;
  SectionId Home = Undefined;
  Kind Role = Label;
  Linkage Link = Linkage::Private;
  Visibility Visible = Visibility::Default;

  bool isInSection() const { return Home < Common; }
  bool isLocal() const {
    return Link == Linkage::Private || Link == Linkage::Internal;
  }
};

/// The names of its source, groups and symbols belong to the Module.
struct ObjectFile {
  llvm::StringRef SourceName;
  uint8_t PointerSize = 8;
  bool IsBigEndian = false;
  llvm::ArrayRef<FixupDesc> FixupKinds;
  std::vector<Section> Sections;
  /// The first stands for none.
  std::vector<ObjectSymbol> Symbols{1};

  struct SourceLine {
    /// From the start of its function.
    uint32_t Offset = 0;
    uint32_t Number = 0, Discriminator = 0;
    std::string Path;
  };
  /// Set if it has debug info. It takes the symbol of a function.
  std::function<std::vector<SourceLine>(ObjectSymbolId)> FindLines;

  /// They come last, and nothing refers to them.
  ObjectFile takeSplitSections() {
    ObjectFile Apart;
    Apart.PointerSize = PointerSize;
    Apart.IsBigEndian = IsBigEndian;
    for (; !Sections.empty() && Sections.back().Kind == SectionKind::SplitDebug;
         Sections.pop_back())
      Apart.Sections.push_back(std::move(Sections.back()));
    return Apart;
  }
};

} // namespace dagsel
