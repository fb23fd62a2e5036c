#include "Assembler/ElfReader.h"

#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/Object/ObjectFile.h"

#include "llvm/Object/ELF.h"

namespace dagsel {

using namespace llvm::ELF;
using llvm::cantFail;
using Elf = llvm::object::ELF64LEFile;

static SectionKind getKind(const Elf::Elf_Shdr &Header, llvm::StringRef Name) {
  if (!(Header.sh_flags & SHF_ALLOC))
    return SectionKind::Debug;
  if (Header.sh_flags & SHF_EXECINSTR)
    return SectionKind::Code;
  if (Name == ".eh_frame")
    return SectionKind::FrameTable;
  if (Name.starts_with(".data.rel.ro"))
    return SectionKind::Relocated;
  Section Model;
  for (SectionKind Kind :
       {SectionKind::Zeros, SectionKind::EarlyConstructors,
        SectionKind::Constructors, SectionKind::Destructors, SectionKind::Note})
    if (Model.Kind = Kind; getElfType(Model, {}).first == Header.sh_type)
      return Kind;
  return SectionKind::Data;
}

namespace {

/// MC has just written the file, so it is well formed.
class ElfReader {
public:
  ElfReader(llvm::StringRef Bytes, const ObjectFormat &Format)
      : File(cantFail(Elf::create(Bytes))), Headers(cantFail(File.sections())),
        Homes(Headers.size(), ObjectSymbol::Undefined) {
    Object.FixupKinds = Format.Fixups;
  }

  llvm::Error run() {
    for (auto [No, Header] : llvm::enumerate(Headers)) {
      if ((Header.sh_flags & SHF_ALLOC) ||
          cantFail(File.getSectionName(Header)).starts_with(".debug_"))
        Homes[No] = addSection(Header);
      if (Header.sh_type == SHT_SYMTAB)
        Table = &Header;
    }
    if (Headers.size() >= SHN_LORESERVE)
      return llvm::createStringError("the module has too many sections");
    if (Table)
      Entries = cantFail(File.symbols(Table));
    Numbers.resize(Entries.size());
    for (auto [No, Entry] : llvm::enumerate(Entries))
      if (Entry.isCommon() || Entry.st_shndx < Homes.size())
        if (Entry.isCommon() ||
            Homes[Entry.st_shndx] != ObjectSymbol::Undefined)
          use(No);
    for (const Elf::Elf_Shdr &Header : Headers)
      if (Header.sh_type == SHT_RELA &&
          Homes[Header.sh_info] != ObjectSymbol::Undefined)
        addFixups(Header, Object.Sections[Homes[Header.sh_info]]);
    return Refusal.empty() ? llvm::Error::success()
                           : llvm::createStringError(Refusal);
  }

  ObjectFile Object;

private:
  SectionId addSection(const Elf::Elf_Shdr &Header) {
    Section &S = Object.Sections.emplace_back();
    S.Name = cantFail(File.getSectionName(Header));
    S.Kind = getKind(Header, S.Name);
    S.Access = Header.sh_flags & SHF_TLS     ? SectionAccess::PerThread
               : Header.sh_flags & SHF_WRITE ? SectionAccess::Writable
                                             : SectionAccess::ReadOnly;
    S.IsNamedByProgram = true;
    S.Log2Align = llvm::Log2_64(std::max<uint64_t>(Header.sh_addralign, 1));
    S.Size = Header.sh_size;
    if (Header.sh_type != SHT_NOBITS)
      llvm::append_range(S.Bytes, cantFail(File.getSectionContents(Header)));
    return Object.Sections.size() - 1;
  }

  ObjectSymbolId use(size_t No) {
    if (Numbers[No] != 0)
      return Numbers[No];
    const Elf::Elf_Sym &Entry = Entries[No];
    ObjectSymbol &S = Object.Symbols.emplace_back();
    S.Name =
        cantFail(Entry.getName(cantFail(File.getStringTableForSymtab(*Table))));
    S.Value = Entry.st_value;
    S.Size = Entry.st_size;
    if (Entry.isCommon())
      S.Home = ObjectSymbol::Common;
    else if (Entry.st_shndx < Homes.size())
      S.Home = Homes[Entry.st_shndx];
    S.Role = Entry.getType() == STT_FUNC     ? ObjectSymbol::Function
             : Entry.getType() == STT_TLS    ? ObjectSymbol::ThreadLocal
             : Entry.getType() == STT_OBJECT ? ObjectSymbol::Data
                                             : ObjectSymbol::Label;
    S.Link = S.Name.empty()                    ? Linkage::Private
             : Entry.getBinding() == STB_LOCAL ? Linkage::Internal
             : Entry.getBinding() == STB_WEAK  ? Linkage::Weak
                                               : Linkage::External;
    S.Visible = Entry.getVisibility() == STV_DEFAULT     ? Visibility::Default
                : Entry.getVisibility() == STV_PROTECTED ? Visibility::Protected
                                                         : Visibility::Hidden;
    if (Entry.getType() == STT_GNU_IFUNC ||
        (S.Home == ObjectSymbol::Undefined &&
         (No == 0 || !Entry.isUndefined())))
      Refusal = ("the assembly's symbol '" + S.Name +
                 "' is of a kind that only a linker can handle")
                    .str();
    return Numbers[No] = Object.Symbols.size() - 1;
  }

  void addFixups(const Elf::Elf_Shdr &Header, Section &Home) {
    for (const Elf::Elf_Rela &Each : cantFail(File.relas(Header))) {
      uint32_t Type = Each.getType(/*isMips64EL=*/false);
      const auto *Row =
          std::ranges::find(Object.FixupKinds, Type, &FixupDesc::ElfType);
      if (Type == 0 || (Row == Object.FixupKinds.end() && !Home.isLoaded()))
        continue;
      if (Row == Object.FixupKinds.end())
        Refusal =
            ("the assembly's relocation " + File.getRelocationTypeName(Type) +
             " is one that only a linker can handle")
                .str();
      Home.Fixups.push_back(
          {Each.r_offset, Each.r_addend,
           use(Each.getSymbol(/*isMips64EL=*/false)),
           FixupAbsolute8 + FixupKind(Row - Object.FixupKinds.begin())});
    }
  }

  Elf File;
  Elf::Elf_Shdr_Range Headers;
  const Elf::Elf_Shdr *Table = nullptr;
  Elf::Elf_Sym_Range Entries;
  /// By the numbers of the file's sections, and of its symbols.
  std::vector<SectionId> Homes;
  std::vector<ObjectSymbolId> Numbers;
  std::string Refusal;
};

} // namespace

llvm::Error readElf(llvm::StringRef Bytes, const TargetEmitter &Target,
                    const ObjectConsumer &Consume) {
  if (Target.getFormat().PointerSize != 8)
    return llvm::createStringError(
        "on this target, a module with assembly can only become ELF or text");
  ElfReader Reader(Bytes, Target.getFormat());
  if (llvm::Error Refusal = Reader.run())
    return Refusal;
  return Consume(Reader.Object, Target);
}

} // namespace dagsel
