// The sections are numbered in this order: the groups, which must come
// before their members; the file's own; their relocations; then the tables.

#include "dagsel/Object/Elf.h"
#include "dagsel/Object/ObjectFile.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SwapByteOrder.h"
#include "llvm/Support/raw_ostream.h"

#include <bit>

namespace dagsel {

using namespace llvm::ELF;

static_assert(std::endian::native == std::endian::little,
              "little-endian records are written as they lie in memory");

std::pair<uint32_t, llvm::StringRef> getElfType(const Section &S,
                                                const ElfTarget &Target) {
  const std::tuple<SectionKind, uint32_t, const char *> Special[] = {
      {SectionKind::Zeros, SHT_NOBITS, "nobits"},
      {SectionKind::EarlyConstructors, SHT_PREINIT_ARRAY, "preinit_array"},
      {SectionKind::Constructors, SHT_INIT_ARRAY, "init_array"},
      {SectionKind::Destructors, SHT_FINI_ARRAY, "fini_array"},
      {SectionKind::Note, SHT_NOTE, "note"},
      {SectionKind::UnwindIndex, Target.UnwindIndexType, ""},
      {SectionKind::Attributes, Target.AttributesType, ""}};
  for (auto [Kind, Type, Name] : Special)
    if (Kind == S.Kind)
      return {Type, Name};
  return {SHT_PROGBITS, "progbits"};
}

uint32_t getElfFlags(const Section &S) {
  auto If = [](bool Holds, uint32_t Flag) { return Holds ? Flag : 0; };
  return If(S.isLoaded(), SHF_ALLOC) |
         If(S.Kind == SectionKind::SplitDebug, SHF_EXCLUDE) |
         If(S.Kind == SectionKind::Code, SHF_EXECINSTR) |
         If(S.Kind == SectionKind::Strings ||
                (!S.isLoaded() && S.EntrySize != 0),
            SHF_STRINGS) |
         If(S.EntrySize != 0, SHF_MERGE) |
         If(S.Access != SectionAccess::ReadOnly, SHF_WRITE) |
         If(S.isThreadLocal(), SHF_TLS) | If(S.IsRetained, SHF_GNU_RETAIN) |
         If(!S.Group.empty(), SHF_GROUP) |
         If(S.LinkedTo != SymbolId::None, SHF_LINK_ORDER);
}

llvm::Error makeFieldSizeError(llvm::StringRef Owner, unsigned Bytes) {
  return llvm::createStringError("'" + Owner + "' holds an address in " +
                                 llvm::Twine(Bytes) +
                                 " bytes, which no relocation fills in");
}

namespace {

template <typename Range> llvm::StringRef bytesOf(const Range &Records) {
  return {reinterpret_cast<const char *>(Records.data()),
          Records.size() * sizeof(*Records.data())};
}

void swapEach(auto &...Fields) { (llvm::sys::swapByteOrder(Fields), ...); }

template <bool Is64> class ElfWriter {
public:
  ElfWriter(ObjectFile &File, const ElfTarget &Target)
      : File(File), Target(Target) {}

  llvm::Error run(llvm::raw_ostream &Out) {
    if (!Target.AttributesName.empty())
      addAttributes();
    findGroups();
    numberSections();
    if (llvm::Error Failure = chooseRelocations())
      return Failure;
    buildSymbolTable();
    buildSectionHeaders();
    write(Out);
    return llvm::Error::success();
  }

private:
  using FileHeader = std::conditional_t<Is64, Elf64_Ehdr, Elf32_Ehdr>;
  using SectionHeader = std::conditional_t<Is64, Elf64_Shdr, Elf32_Shdr>;
  using Sym = std::conditional_t<Is64, Elf64_Sym, Elf32_Sym>;
  using Rel = std::conditional_t<Is64, Elf64_Rel, Elf32_Rel>;
  using Rela = std::conditional_t<Is64, Elf64_Rela, Elf32_Rela>;
  struct Group {
    ObjectSymbolId Signature = 0;
    /// Its flags, then the numbers of its sections.
    std::vector<uint32_t> Words{0};
  };

  void addAttributes() {
    Section &S = File.Sections.emplace_back();
    S.Name = Target.AttributesName;
    S.Kind = SectionKind::Attributes;
    for (uint8_t Byte : Target.Attributes)
      S.append(Byte, 1);
  }

  void findGroups() {
    for (const Section &S : File.Sections)
      if (!S.Group.empty())
        Groups[S.Group];
    if (Groups.empty())
      return;
    for (auto [Id, S] : llvm::enumerate(File.Symbols))
      if (auto *Found = Groups.find(S.Name);
          Found != Groups.end() && S.Link != Linkage::Private)
        Found->second.Signature = Id;
  }

  uint32_t numberOf(SectionId Id) const { return 1 + Groups.size() + Id; }

  void numberSections() {
    uint32_t Next = numberOf(File.Sections.size());
    for (auto [Id, S] : llvm::enumerate(File.Sections)) {
      bool IsRelocated = !S.Fixups.empty();
      if (!S.Group.empty()) {
        Group &Owner = Groups[S.Group];
        Owner.Words.front() |= S.IsComdat ? uint32_t{GRP_COMDAT} : 0;
        Owner.Words.push_back(numberOf(Id));
        if (IsRelocated)
          Owner.Words.push_back(Next);
        if (Owner.Signature == 0) {
          Owner.Signature = File.Symbols.size();
          File.Symbols.push_back({.Name = S.Group,
                                  .Home = static_cast<SectionId>(Id),
                                  .Link = Linkage::Internal});
        }
      }
      Next += IsRelocated;
    }
    SymbolTableNumber = Next;
  }

  /// The linker finds a merged piece by its symbol; an offset from the section
  /// that includes an addend might fall in another piece. In debug info, that
  /// is what is meant.
  bool canNameSection(const ObjectSymbol &S) const {
    return S.Link == Linkage::Private && !File.Sections[S.Home].MayShrink &&
           (File.Sections[S.Home].EntrySize == 0 ||
            !File.Sections[S.Home].isLoaded()) &&
           S.Role != ObjectSymbol::IndirectFunction &&
           S.Role != ObjectSymbol::ThreadLocal;
  }

  bool storeAddend(const Fixup &F, uint8_t *Field) const {
    unsigned Size = getDataSize(F.Kind);
    if (Size == 0)
      return Target.WriteAddend(F.Kind, F.Addend, Field);
    writeNumber(Field, F.Addend, Size, File.IsBigEndian);
    return Size >= File.PointerSize || llvm::isIntN(8 * Size, F.Addend);
  }

  llvm::StringRef findOwner(const Section &Home, const Fixup &F) const {
    for (const ObjectSymbol &S : File.Symbols)
      if (S.Home == &Home - File.Sections.data() && F.Offset - S.Value < S.Size)
        return S.Name;
    return Home.Name;
  }

  /// Replaces each fixup's kind by a relocation type and, where it can, a
  /// private symbol by its section's, which is numbered after the file's own
  /// symbols.
  llvm::Error chooseRelocations() {
    SymbolNumbers.resize(File.Symbols.size() + File.Sections.size());
    for (Section &Home : File.Sections)
      for (Fixup &F : Home.Fixups) {
        FixupDesc R = describeFixup(File.FixupKinds, F.Kind);
        if (R.ElfType == 0 && getDataSize(F.Kind) != 0)
          return makeFieldSizeError(findOwner(Home, F), getDataSize(F.Kind));
        if (F.Target == 0) {
          F.Kind = R.ElfType;
          continue;
        }
        const ObjectSymbol &S = File.Symbols[F.Target];
        if (!R.NeedsSymbol && canNameSection(S)) {
          F.Addend += S.Value;
          F.Target = File.Symbols.size() + S.Home;
        }
        if (Target.WriteAddend && !storeAddend(F, &Home.Bytes[F.Offset]))
          return llvm::createStringError("the offset " + llvm::Twine(F.Addend) +
                                         " from '" + S.Name +
                                         "' does not fit its relocation");
        F.Kind = R.ElfType;
        SymbolNumbers[F.Target] = Wanted;
      }
    return llvm::Error::success();
  }

  uint32_t addString(llvm::StringRef Text, llvm::StringRef Prefix = {}) {
    if (Text.empty())
      return 0;
    uint32_t Offset = Strings.size();
    Strings.append(Prefix).append(Text).push_back(0);
    return Offset;
  }

  /// Linkers drop the symbols of this name, and disassemblers pass over them.
  uint32_t getNameOfLabels() {
    if (NameOfLabels == 0)
      NameOfLabels = addString(".L0 ");
    return NameOfLabels;
  }

  Sym &appendSymbol(ObjectSymbolId Id, SectionId Home) {
    SymbolNumbers[Id] = SymbolTable.size();
    Sym &Entry = SymbolTable.emplace_back();
    if (Home >= ObjectSymbol::Common) {
      Entry.st_shndx = Home == ObjectSymbol::Common ? SHN_COMMON : SHN_UNDEF;
    } else if (numberOf(Home) < SHN_LORESERVE) {
      Entry.st_shndx = numberOf(Home);
    } else {
      Entry.st_shndx = SHN_XINDEX;
      LargeSectionNumbers.resize(SymbolTable.size());
      LargeSectionNumbers.back() = numberOf(Home);
    }
    return Entry;
  }

  void appendSymbols(bool Locals) {
    // By ObjectSymbol::Kind, and by Visibility.
    static constexpr uint8_t Types[ObjectSymbol::StartOfData + 1] = {
        STT_NOTYPE, STT_FUNC, STT_GNU_IFUNC, STT_OBJECT, STT_TLS};
    static constexpr uint8_t Seen[] = {STV_DEFAULT, STV_HIDDEN, STV_PROTECTED};
    for (auto [Id, S] : llvm::enumerate(File.Symbols)) {
      if (S.isLocal() != Locals ||
          (S.Link == Linkage::Private && SymbolNumbers[Id] != Wanted))
        continue;
      Sym &Entry = appendSymbol(Id, S.Home);
      if (S.Link != Linkage::Private)
        Entry.st_name =
            addString(S.Role == ObjectSymbol::StartOfCode   ? Target.CodeMarker
                      : S.Role == ObjectSymbol::StartOfData ? Target.DataMarker
                                                            : S.Name);
      else if (S.isInSection() && File.Sections[S.Home].MayShrink)
        Entry.st_name = getNameOfLabels();
      Entry.st_value = S.Value;
      Entry.st_size = S.Size;
      Entry.st_other = Locals ? 0 : Seen[index(S.Visible)];
      Entry.setBindingAndType(Locals                    ? STB_LOCAL
                              : S.Link == Linkage::Weak ? STB_WEAK
                                                        : STB_GLOBAL,
                              Types[S.Role]);
      UsesGNUExtensions |= S.Role == ObjectSymbol::IndirectFunction;
    }
  }

  void buildSymbolTable() {
    SymbolTable.reserve(SymbolNumbers.size() + 1);
    SymbolTable.emplace_back();
    if (!File.SourceName.empty()) {
      Sym &Entry = SymbolTable.emplace_back();
      Entry.st_name = addString(File.SourceName);
      Entry.st_shndx = SHN_ABS;
      Entry.setBindingAndType(STB_LOCAL, STT_FILE);
    }
    appendSymbols(/*Locals=*/true);
    for (SectionId Id = 0; Id != File.Sections.size(); ++Id)
      if (SymbolNumbers[File.Symbols.size() + Id] == Wanted)
        appendSymbol(File.Symbols.size() + Id, Id).setType(STT_SECTION);
    NumLocalSymbols = SymbolTable.size();
    appendSymbols(/*Locals=*/false);
    if (!LargeSectionNumbers.empty())
      LargeSectionNumbers.resize(SymbolTable.size());
  }

  /// The reference lasts until the next call.
  SectionHeader &addSection(uint32_t Name, uint32_t Type, uint64_t Size,
                            uint64_t Align, uint64_t EntrySize) {
    SectionHeader &Header = Headers.emplace_back();
    Header.sh_name = Name;
    Header.sh_type = Type;
    Header.sh_size = Size;
    Header.sh_addralign = Align;
    Header.sh_entsize = EntrySize;
    Header.sh_offset = FileSize;
    if (Type != SHT_NOBITS)
      FileSize += llvm::alignTo(Size, FileAlign);
    return Header;
  }

  void addRelocationSection(SectionId Id) {
    bool IsRela = !Target.WriteAddend;
    size_t EntrySize = IsRela ? sizeof(Rela) : sizeof(Rel);
    const Section &S = File.Sections[Id];
    SectionHeader &Header =
        addSection(addString(S.Name, IsRela ? ".rela" : ".rel"),
                   IsRela ? SHT_RELA : SHT_REL, S.Fixups.size() * EntrySize,
                   FileAlign, EntrySize);
    Header.sh_flags = SHF_INFO_LINK | (getElfFlags(S) & SHF_GROUP);
    Header.sh_link = SymbolTableNumber;
    Header.sh_info = numberOf(Id);
  }

  void buildSectionHeaders() {
    Headers.emplace_back();
    for (const auto &[Name, G] : Groups) {
      SectionHeader &Header = addSection(addString(".group"), SHT_GROUP,
                                         bytesOf(G.Words).size(), 4, 4);
      Header.sh_link = SymbolTableNumber;
      Header.sh_info = SymbolNumbers[G.Signature];
    }
    for (const Section &S : File.Sections) {
      SectionHeader &Header =
          addSection(addString(S.Name), getElfType(S, Target).first, S.Size,
                     uint64_t{1} << S.Log2Align, S.EntrySize);
      Header.sh_flags = getElfFlags(S) | (S.IsLarge ? Target.LargeFlag : 0);
      if (S.Kind == SectionKind::Code)
        Header.sh_flags |= Target.CodeFlags;
      Header.sh_addr = S.Address;
      if (S.LinkedTo != SymbolId::None)
        Header.sh_link = numberOf(S.LinkedSection);
      UsesGNUExtensions |= S.IsRetained;
    }
    for (SectionId Id = 0; Id != File.Sections.size(); ++Id)
      if (!File.Sections[Id].Fixups.empty())
        addRelocationSection(Id);

    SectionHeader &Symbols =
        addSection(addString(".symtab"), SHT_SYMTAB,
                   bytesOf(SymbolTable).size(), FileAlign, sizeof(Sym));
    Symbols.sh_info = NumLocalSymbols;
    if (!LargeSectionNumbers.empty())
      addSection(addString(".symtab_shndx"), SHT_SYMTAB_SHNDX,
                 bytesOf(LargeSectionNumbers).size(), 4, 4)
          .sh_link = SymbolTableNumber;
    // Without this, the linker makes the stack executable.
    addSection(addString(".note.GNU-stack"), SHT_PROGBITS, 0, 1, 0);
    uint32_t StringsName = addString(".strtab");
    addSection(StringsName, SHT_STRTAB, Strings.size(), 1, 0);
    Headers[SymbolTableNumber].sh_link = Headers.size() - 1;
    // What does not fit in the file header goes in the null section's.
    if (Headers.size() >= SHN_LORESERVE) {
      Headers[0].sh_size = Headers.size();
      Headers[0].sh_link = Headers.size() - 1;
    }
  }

  FileHeader buildFileHeader() const {
    FileHeader Header{};
    std::copy_n(ElfMagic, 4, Header.e_ident);
    Header.e_ident[EI_CLASS] = Is64 ? ELFCLASS64 : ELFCLASS32;
    Header.e_ident[EI_DATA] = File.IsBigEndian ? ELFDATA2MSB : ELFDATA2LSB;
    Header.e_ident[EI_VERSION] = EV_CURRENT;
    Header.e_ident[EI_OSABI] = UsesGNUExtensions ? ELFOSABI_GNU : ELFOSABI_NONE;
    Header.e_type = ET_REL;
    Header.e_machine = Target.Machine;
    Header.e_version = EV_CURRENT;
    Header.e_flags = Target.Flags;
    Header.e_ehsize = sizeof(Header);
    Header.e_shoff = FileSize;
    Header.e_shentsize = sizeof(SectionHeader);
    bool IsLarge = Headers.size() >= SHN_LORESERVE;
    Header.e_shnum = IsLarge ? 0 : Headers.size();
    Header.e_shstrndx = IsLarge ? size_t{SHN_XINDEX} : Headers.size() - 1;
    return Header;
  }

  static void swapBytes(uint32_t &Word) { swapEach(Word); }
  static void swapBytes(Rel &R) { swapEach(R.r_offset, R.r_info); }
  static void swapBytes(Rela &R) { swapEach(R.r_offset, R.r_info, R.r_addend); }
  static void swapBytes(Sym &S) {
    swapEach(S.st_name, S.st_value, S.st_size, S.st_shndx);
  }
  static void swapBytes(SectionHeader &H) {
    swapEach(H.sh_name, H.sh_type, H.sh_flags, H.sh_addr, H.sh_offset,
             H.sh_size, H.sh_link, H.sh_info, H.sh_addralign, H.sh_entsize);
  }
  static void swapBytes(FileHeader &H) {
    swapEach(H.e_type, H.e_machine, H.e_version, H.e_entry, H.e_phoff,
             H.e_shoff, H.e_flags, H.e_ehsize, H.e_phentsize, H.e_phnum,
             H.e_shentsize, H.e_shnum, H.e_shstrndx);
  }
  /// Their bytes in the file. It spoils the records.
  template <typename Range> llvm::StringRef inFileOrder(Range &Records) const {
    if (File.IsBigEndian)
      for (auto &Record : Records)
        swapBytes(Record);
    return bytesOf(Records);
  }

  template <typename Entry>
  void writeRelocations(llvm::raw_ostream &Out) const {
    llvm::SmallVector<Entry, 0> Records;
    for (const Section &S : File.Sections) {
      Records.resize_for_overwrite(S.Fixups.size());
      for (auto [F, Record] : llvm::zip_first(S.Fixups, Records)) {
        Record.r_offset = F.Offset;
        Record.setSymbolAndType(SymbolNumbers[F.Target], F.Kind);
        if constexpr (requires { Record.r_addend; })
          Record.r_addend = F.Addend;
      }
      Out << inFileOrder(Records);
    }
  }

  void write(llvm::raw_ostream &Out) {
    Out.reserveExtraSpace(FileSize + bytesOf(Headers).size());
    auto WritePadded = [&](llvm::StringRef Bytes) {
      Out << Bytes;
      Out.write_zeros(-Bytes.size() % FileAlign);
    };
    std::array Header{buildFileHeader()};
    WritePadded(inFileOrder(Header));
    for (auto &[Name, G] : Groups)
      WritePadded(inFileOrder(G.Words));
    for (const Section &S : File.Sections)
      WritePadded(bytesOf(S.Bytes));
    if (Target.WriteAddend)
      writeRelocations<Rel>(Out);
    else
      writeRelocations<Rela>(Out);
    WritePadded(inFileOrder(SymbolTable));
    WritePadded(inFileOrder(LargeSectionNumbers));
    WritePadded(Strings);
    Out << inFileOrder(Headers);
  }

  /// Each section starts at a multiple of this in the file.
  static constexpr size_t FileAlign = Is64 ? 8 : 4;

  /// In SymbolNumbers, before it has a number: a relocation names it.
  static constexpr uint32_t Wanted = ~0U;

  ObjectFile &File;
  const ElfTarget &Target;
  llvm::MapVector<llvm::StringRef, Group> Groups;
  /// The names of both symbols and sections.
  std::string Strings = std::string(1, 0);
  std::vector<Sym> SymbolTable;
  /// By ObjectSymbolId: its position in SymbolTable.
  std::vector<uint32_t> SymbolNumbers;
  /// By position in SymbolTable, if some symbol's own field is too small.
  std::vector<uint32_t> LargeSectionNumbers;
  std::vector<SectionHeader> Headers;
  uint64_t FileSize = sizeof(FileHeader);
  uint32_t SymbolTableNumber = 0, NumLocalSymbols = 0, NameOfLabels = 0;
  bool UsesGNUExtensions = false;
};

} // namespace

llvm::Error writeElf(ObjectFile &File, const ElfTarget &Target,
                     llvm::raw_ostream &Out) {
  if (File.PointerSize == 8)
    return ElfWriter<true>(File, Target).run(Out);
  return ElfWriter<false>(File, Target).run(Out);
}

} // namespace dagsel
