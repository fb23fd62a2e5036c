// The sections are numbered in this order: the groups, which must come
// before their members; the file's own; their relocations; then the tables.

#include "Emit/ElfFile.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <bit>

namespace dagsel {

using namespace llvm::ELF;

static_assert(std::endian::native == std::endian::little,
              "records are written as they lie in memory");

namespace {

struct Elf32 {
  static constexpr uint8_t Class = ELFCLASS32;
  using Address = Elf32_Addr;
  using FileHeader = Elf32_Ehdr;
  using SectionHeader = Elf32_Shdr;
  using Sym = Elf32_Sym;
  using Rel = Elf32_Rel;
  using Rela = Elf32_Rela;
};

struct Elf64 {
  static constexpr uint8_t Class = ELFCLASS64;
  using Address = Elf64_Addr;
  using FileHeader = Elf64_Ehdr;
  using SectionHeader = Elf64_Shdr;
  using Sym = Elf64_Sym;
  using Rel = Elf64_Rel;
  using Rela = Elf64_Rela;
};

template <typename Range> llvm::StringRef bytesOf(const Range &Records) {
  return {reinterpret_cast<const char *>(Records.data()),
          Records.size() * sizeof(*Records.data())};
}

template <typename Elf> class ElfWriter {
public:
  ElfWriter(ElfFile &File, const TargetEmitter &Target)
      : File(File), Target(Target), Format(Target.getFormat()) {}

  llvm::Error run(llvm::raw_ostream &Out) {
    findGroups();
    numberSections();
    redirectRelocations();
    buildSymbolTable();
    if (!Format.HasExplicitAddends)
      if (llvm::Error Failure = storeAddends())
        return Failure;
    buildSectionHeaders();
    write(Out);
    return llvm::Error::success();
  }

private:
  using SectionHeader = typename Elf::SectionHeader;
  struct Group {
    ElfSymbolId Signature = 0;
    /// Its flags, then the numbers of its sections.
    std::vector<uint32_t> Words{0};
  };

  void findGroups() {
    for (const Section &S : File.Sections)
      if (!S.Group.empty())
        Groups[S.Group];
    if (Groups.empty())
      return;
    for (auto [Id, S] : llvm::enumerate(File.Symbols))
      if (auto *Found = Groups.find(S.Name);
          Found != Groups.end() && !S.IsTemporary)
        Found->second.Signature = Id;
  }

  uint32_t numberOf(SectionId Id) const { return 1 + Groups.size() + Id; }

  void numberSections() {
    uint32_t Next = numberOf(File.Sections.size());
    for (auto [Id, S] : llvm::enumerate(File.Sections)) {
      bool IsRelocated = !File.Contents[Id].Relocations.empty();
      if (!S.Group.empty()) {
        Group &Owner = Groups[S.Group];
        Owner.Words.front() |= S.IsComdat ? uint32_t{GRP_COMDAT} : 0;
        Owner.Words.push_back(numberOf(Id));
        if (IsRelocated)
          Owner.Words.push_back(Next);
        if (Owner.Signature == 0)
          Owner.Signature =
              addSymbol({.Name = S.Group, .Home = static_cast<SectionId>(Id)});
      }
      Next += IsRelocated;
    }
    SymbolTableNumber = Next;
  }

  ElfSymbolId addSymbol(const ElfSymbol &S) {
    File.Symbols.push_back(S);
    return File.Symbols.size() - 1;
  }

  /// The linker finds a merged piece by its symbol; an offset from the section
  /// that includes an addend might fall in another piece.
  bool needsSymbol(const ElfSymbol &S, uint32_t Type) const {
    return File.Sections[S.Home].EntrySize != 0 || S.Type == STT_GNU_IFUNC ||
           S.Type == STT_TLS || Target.needsSymbol(Type);
  }

  /// Makes relocations name sections in place of temporary symbols.
  void redirectRelocations() {
    const ElfSymbolId FirstSection = File.Symbols.size();
    for (SectionId Id = 0; Id != File.Sections.size(); ++Id)
      addSymbol({{}, 0, 0, Id, STB_LOCAL, STT_SECTION, STV_DEFAULT, true});
    for (SectionContents &Contents : File.Contents)
      for (ElfRelocation &R : Contents.Relocations) {
        const ElfSymbol &S = File.Symbols[R.Target];
        if (S.IsTemporary && !needsSymbol(S, R.Type)) {
          R.Addend += S.Value;
          R.Target = FirstSection + S.Home;
        }
        File.Symbols[R.Target].IsTemporary = false;
      }
  }

  uint32_t addString(llvm::StringRef Text, llvm::StringRef Prefix = {}) {
    if (Text.empty())
      return 0;
    uint32_t Offset = Strings.size();
    Strings.append(Prefix).append(Text).push_back(0);
    return Offset;
  }

  void appendSymbols(bool Locals) {
    for (ElfSymbolId Id = 1; Id != File.Symbols.size(); ++Id) {
      const ElfSymbol &S = File.Symbols[Id];
      if (S.IsTemporary || (S.Binding == STB_LOCAL) != Locals)
        continue;
      SymbolNumbers[Id] = SymbolTable.size();
      typename Elf::Sym &Entry = SymbolTable.emplace_back();
      Entry.st_name = addString(S.Name);
      Entry.st_value = S.Value;
      Entry.st_size = S.Size;
      Entry.st_other = S.Visibility;
      Entry.setBindingAndType(S.Binding, S.Type);
      if (S.isInSection() && numberOf(S.Home) >= SHN_LORESERVE) {
        Entry.st_shndx = SHN_XINDEX;
        LargeSectionNumbers.resize(SymbolTable.size());
        LargeSectionNumbers.back() = numberOf(S.Home);
      } else if (S.isInSection())
        Entry.st_shndx = numberOf(S.Home);
      else if (S.Home == ElfSymbol::Common)
        Entry.st_shndx = SHN_COMMON;
      UsesGNUExtensions |= S.Type == STT_GNU_IFUNC;
    }
  }

  void buildSymbolTable() {
    SymbolNumbers.resize(File.Symbols.size());
    SymbolTable.reserve(File.Symbols.size() + 1);
    SymbolTable.emplace_back();
    if (!File.SourceName.empty()) {
      typename Elf::Sym &Entry = SymbolTable.emplace_back();
      Entry.st_name = addString(File.SourceName);
      Entry.st_shndx = SHN_ABS;
      Entry.setBindingAndType(STB_LOCAL, STT_FILE);
    }
    appendSymbols(/*Locals=*/true);
    NumLocalSymbols = SymbolTable.size();
    appendSymbols(/*Locals=*/false);
    if (!LargeSectionNumbers.empty())
      LargeSectionNumbers.resize(SymbolTable.size());
  }

  llvm::Error storeAddends() {
    for (SectionContents &Contents : File.Contents)
      for (const ElfRelocation &R : Contents.Relocations)
        if (!Target.writeAddend(R.Type, R.Addend, &Contents.Bytes[R.Offset]))
          return llvm::createStringError(
              "the offset " + llvm::Twine(R.Addend) + " from '" +
              File.Symbols[R.Target].Name + "' does not fit its relocation");
    return llvm::Error::success();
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
    bool IsRela = Format.HasExplicitAddends;
    size_t EntrySize =
        IsRela ? sizeof(typename Elf::Rela) : sizeof(typename Elf::Rel);
    const Section &S = File.Sections[Id];
    SectionHeader &Header = addSection(
        addString(S.Name, IsRela ? ".rela" : ".rel"),
        IsRela ? SHT_RELA : SHT_REL,
        File.Contents[Id].Relocations.size() * EntrySize, FileAlign, EntrySize);
    Header.sh_flags = SHF_INFO_LINK | (S.Flags & SHF_GROUP);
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
    for (const Section &S : File.Sections)
      UsesGNUExtensions |= (S.Flags & SHF_GNU_RETAIN) != 0;
    for (auto [S, Contents] : llvm::zip_equal(File.Sections, File.Contents)) {
      SectionHeader &Header =
          addSection(addString(S.Name), S.Type, Contents.Size,
                     uint64_t{1} << Contents.Log2Align, S.EntrySize);
      Header.sh_flags = S.Flags;
      if (S.Flags & SHF_LINK_ORDER)
        Header.sh_link = numberOf(Contents.LinkedTo);
    }
    for (SectionId Id = 0; Id != File.Sections.size(); ++Id)
      if (!File.Contents[Id].Relocations.empty())
        addRelocationSection(Id);

    SectionHeader &Symbols = addSection(addString(".symtab"), SHT_SYMTAB,
                                        bytesOf(SymbolTable).size(), FileAlign,
                                        sizeof(typename Elf::Sym));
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

  typename Elf::FileHeader buildFileHeader() const {
    typename Elf::FileHeader Header{};
    std::copy_n(ElfMagic, 4, Header.e_ident);
    Header.e_ident[EI_CLASS] = Elf::Class;
    Header.e_ident[EI_DATA] = ELFDATA2LSB;
    Header.e_ident[EI_VERSION] = EV_CURRENT;
    Header.e_ident[EI_OSABI] = UsesGNUExtensions ? ELFOSABI_GNU : ELFOSABI_NONE;
    Header.e_type = ET_REL;
    Header.e_machine = Format.ElfMachine;
    Header.e_version = EV_CURRENT;
    Header.e_flags = Format.ElfFlags;
    Header.e_ehsize = sizeof(Header);
    Header.e_shoff = FileSize;
    Header.e_shentsize = sizeof(SectionHeader);
    bool IsLarge = Headers.size() >= SHN_LORESERVE;
    Header.e_shnum = IsLarge ? 0 : Headers.size();
    Header.e_shstrndx = IsLarge ? size_t{SHN_XINDEX} : Headers.size() - 1;
    return Header;
  }

  template <typename Entry>
  void writeRelocations(llvm::ArrayRef<ElfRelocation> Relocations,
                        llvm::raw_ostream &Out) const {
    for (const ElfRelocation &R : Relocations) {
      Entry Record{};
      Record.r_offset = R.Offset;
      Record.setSymbolAndType(SymbolNumbers[R.Target], R.Type);
      if constexpr (requires { Record.r_addend; })
        Record.r_addend = R.Addend;
      Out << bytesOf(llvm::ArrayRef(Record));
    }
  }

  void write(llvm::raw_ostream &Out) const {
    Out.reserveExtraSpace(FileSize + bytesOf(Headers).size());
    auto WritePadded = [&](llvm::StringRef Bytes) {
      Out << Bytes;
      Out.write_zeros(-Bytes.size() % FileAlign);
    };
    WritePadded(bytesOf(llvm::ArrayRef(buildFileHeader())));
    for (const auto &[Name, G] : Groups)
      WritePadded(bytesOf(G.Words));
    for (const SectionContents &Contents : File.Contents)
      WritePadded(bytesOf(Contents.Bytes));
    for (const SectionContents &Contents : File.Contents)
      if (Format.HasExplicitAddends)
        writeRelocations<typename Elf::Rela>(Contents.Relocations, Out);
      else
        writeRelocations<typename Elf::Rel>(Contents.Relocations, Out);
    WritePadded(bytesOf(SymbolTable));
    WritePadded(bytesOf(LargeSectionNumbers));
    WritePadded(Strings);
    Out << bytesOf(Headers);
  }

  /// Each section starts at a multiple of this in the file.
  static constexpr size_t FileAlign = sizeof(typename Elf::Address);

  ElfFile &File;
  const TargetEmitter &Target;
  const ObjectFormat &Format;
  llvm::MapVector<llvm::StringRef, Group> Groups;
  /// The names of both symbols and sections.
  std::string Strings = std::string(1, 0);
  std::vector<typename Elf::Sym> SymbolTable;
  /// By ElfSymbolId: its position in SymbolTable.
  std::vector<uint32_t> SymbolNumbers;
  /// By position in SymbolTable, if some symbol's own field is too small.
  std::vector<uint32_t> LargeSectionNumbers;
  std::vector<SectionHeader> Headers;
  uint64_t FileSize = sizeof(typename Elf::FileHeader);
  uint32_t SymbolTableNumber = 0, NumLocalSymbols = 0;
  bool UsesGNUExtensions = false;
};

} // namespace

llvm::Error writeElfFile(ElfFile &File, const TargetEmitter &Target,
                         llvm::raw_ostream &Out) {
  if (Target.getFormat().PointerSize == 8)
    return ElfWriter<Elf64>(File, Target).run(Out);
  return ElfWriter<Elf32>(File, Target).run(Out);
}

} // namespace dagsel
