// What the parts of the writer share: the sections, and the encodings of
// numbers, addresses and expressions.
#pragma once

#include "dagsel/DebugInfo/Writer.h"
#include "dagsel/Support/ByteOrder.h"

namespace dagsel::debug {

inline void putFixed(Section &To, uint64_t Value, unsigned Size) {
  appendNumber(To.Bytes, Value, Size, To.IsBigEndian);
}
inline void putUnsigned(Section &To, uint64_t Value) {
  for (; Value >= 0x80; Value >>= 7)
    To.Bytes.push_back(Value | 0x80);
  To.Bytes.push_back(Value);
}
void putSigned(Section &To, int64_t Value);
void putString(Section &To, llvm::StringRef Text);
void putField(Section &To, Field Added);
inline void putOffset(Section &To, SectionName Into, uint64_t Offset) {
  putField(To,
           {Field::SectionOffset, 4, 0, Into, 0, static_cast<int64_t>(Offset)});
}
void putSection(Section &To, const Section &From);
/// Fills in the length that a table has at `Start`.
inline void endTable(Section &To, size_t Start) {
  writeNumber(&To.Bytes[Start], To.Bytes.size() - Start - 4, 4, To.IsBigEndian);
}

class Output {
public:
  Output(Description &Declared, llvm::ArrayRef<WrittenFunction> Functions,
         const WriterOptions &Options);

  bool isVersion5() const { return Declared.Version == 5; }
  bool isSplit() const { return !Declared.SplitFile.empty(); }
  FileTable &getFiles(uint32_t Unit) {
    return Options.AssemblerFiles ? *Options.AssemblerFiles : FileTables[Unit];
  }

  void putAddress(Section &To, uint32_t Function, Point At) const {
    putField(To, {Field::CodeAddress, Options.AddressSize, 0, Function, 0, At});
  }
  /// Its position in .debug_addr. The arguments are those of a Field.
  uint32_t indexAddress(Field::Kind Role, uint32_t Subject, int64_t From,
                        uint32_t To = 0);
  /// With a size of zero, it is a LEB128.
  void putDistance(Section &To, uint32_t Function, Extent Between,
                   uint8_t Size) const;
  /// Its length comes first, with a size as above.
  void putExpression(Section &To, llvm::ArrayRef<Term> Terms, uint8_t Size = 0);
  /// Starts one of version 5's tables. An address size follows, if it has one.
  void beginTable(Section &To, bool HasAddresses) const;

  Description &Declared;
  llvm::ArrayRef<WrittenFunction> Functions;
  const WriterOptions &Options;
  Sections All;

private:
  void putTerm(const Term &Next);
  void putSymbol(const Term &Next);

  std::vector<FileTable> FileTables;
  llvm::DenseMap<std::pair<uint64_t, int64_t>, uint32_t> AddressNumbers;
  /// The expression at hand.
  Section Scratch;
};

/// Where the entries of each table begin, after its header.
inline constexpr uint32_t TableBase = 8, ListTableBase = 12;

/// The lists of locations, or of ranges, in one section.
class ListWriter {
public:
  ListWriter(Output &Out, SectionName Home) : Out(Out), Home(Home) {
    Lists.IsBigEndian = Out.Options.IsBigEndian;
  }

  /// Returns its number, or in version 4 its offset.
  uint32_t begin();
  /// The extents that follow are in this function.
  void enter(uint32_t Function);
  void add(Extent Covered);
  void add(Extent Covered, llvm::ArrayRef<Term> Where);
  void end();
  void finish();

private:
  bool hasAddresses() const;
  void putAddresses(Extent Covered);

  Output &Out;
  SectionName Home;
  Section Lists;
  std::vector<uint32_t> Starts;
  uint32_t Current = 0;
};

/// Instances.cpp: gives the entries their code. Returns the functions by unit.
std::vector<std::vector<uint32_t>>
addInstances(Output &Out, ListWriter &Locations, ListWriter &Ranges);
/// Lines.cpp: adds a unit's table of lines, and returns its offset.
uint32_t writeLines(Output &Out, uint32_t Unit,
                    llvm::ArrayRef<uint32_t> Functions);
/// Names.cpp: adds the index of a unit, which lies in .debug_info as `Header`
/// says. `Offsets` has, by entry, the distance from the start of its unit.
void writeNames(Output &Out, EntryId Root, Extent Header,
                llvm::ArrayRef<uint32_t> Offsets);

} // namespace dagsel::debug
