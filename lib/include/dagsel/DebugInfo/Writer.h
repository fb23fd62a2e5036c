// Turns a module's debug info into the sections of DWARF, for an object or for
// an assembler.
#pragma once

#include "dagsel/DebugInfo/Function.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

#include <algorithm>
#include <array>

namespace dagsel::debug {

enum SectionName : uint8_t {
  Info,
  Abbreviations,
  Strings,
  StringOffsets,
  Addresses,
  Lines,
  LocationLists,
  RangeLists,
  PublicNames,
  PublicTypes,
  // Those of a split file.
  SplitInfo,
  SplitAbbreviations,
  SplitStrings,
  SplitStringOffsets,
  SplitLocationLists,
  SplitRangeLists,
  NumSections,
};

/// Bytes that a linker or an assembler fills in.
struct Field {
  enum Kind : uint8_t {
    /// The point `From` of the function `Subject`, or for a call, its end.
    /// `To` may take one off that.
    CodeAddress,
    /// The symbol `Subject` plus `From`, or its offset in its thread's block.
    SymbolAddress,
    ThreadLocalOffset,
    /// `From` bytes into the section `Subject`.
    SectionOffset,
    /// Between two points of the function `Subject`.
    CodeDistance,
    /// For an assembler: between two offsets of this section, which a LEB128
    /// may move apart.
    Span,
  };
  Kind Role = CodeAddress;
  /// Zero for a LEB128, which has one byte until it is assembled.
  uint8_t Size = 0;
  uint32_t At = 0, Subject = 0, To = 0;
  int64_t From = 0;
};

struct Section {
  llvm::StringRef Name;
  llvm::SmallVector<uint8_t, 0> Bytes;
  /// In order.
  std::vector<Field> Fields;
  bool IsBigEndian = false;
};

/// Numbers the files of one table of lines, from one.
class FileTable {
public:
  /// In version 5, the file of the unit is number zero.
  void setMain(FileId Id) { Numbers[Id] = 0; }
  uint32_t getNumber(FileId Id) {
    auto [Known, IsNew] = Numbers.try_emplace(Id, Files.size() + 1);
    if (IsNew)
      Files.push_back(Id);
    return Known->second;
  }
  std::vector<FileId> Files;

private:
  llvm::DenseMap<FileId, uint32_t> Numbers;
};

struct WrittenFunction {
  std::shared_ptr<const Code> Body;
  /// By point. Empty for an assembler.
  std::vector<uint32_t> Offsets{};
  /// The linker may shorten it, and can fill in no LEB128.
  bool MayShrink = false;
  /// For an object: the offsets at which it may, in order.
  std::vector<uint32_t> Cuts{};

  uint32_t getOffset(Point At) const { return Offsets[At]; }
  /// Two points with as many cuts before them keep their distance.
  size_t countCutsBefore(Point At) const {
    return std::ranges::lower_bound(Cuts, getOffset(At) + At % 2) -
           Cuts.begin();
  }
  bool hasCutIn(Extent Each) const {
    return MayShrink &&
           countCutsBefore(Each.Begin) != countCutsBefore(Each.End);
  }
};

struct WriterOptions {
  uint8_t AddressSize = 8;
  bool IsBigEndian = false;
  /// For an assembler: the files of the one table of lines, which it writes.
  FileTable *AssemblerFiles = nullptr;
};

using Sections = std::array<Section, NumSections>;

/// Adds the functions' code to `Declared`, and writes all. Sections that are
/// not needed stay empty.
llvm::Expected<Sections> writeDwarf(Description &Declared,
                                    llvm::ArrayRef<WrittenFunction> Functions,
                                    const WriterOptions &Options);

} // namespace dagsel::debug
