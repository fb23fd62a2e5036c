#include "Emit/Sections.h"

#include "dagsel/Support/SiteTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"

#include <algorithm>
#include <bit>

namespace dagsel {

using enum SectionAccess;

static constexpr SectionId TextSection = 0;

llvm::Error makeSymbolError(const Symbol &About, const llvm::Twine &Message) {
  return llvm::createStringError("'" + About.Name + "' " + Message);
}

llvm::Error makeUndefinedBaseError(const Symbol &Alias, const Symbol &Base) {
  return makeSymbolError(Alias, "stands for '" + Base.Name +
                                    "', which is not defined here");
}

llvm::Error makeUndefinedLocalError(const Symbol &Local) {
  return makeSymbolError(Local, "is local to the module, but is not defined");
}

llvm::Expected<std::pair<SymbolId, int64_t>> resolveAlias(const Module &M,
                                                          SymbolId Id) {
  constexpr unsigned MaxChain = 1000;
  SymbolId Base = Id;
  uint64_t Offset = 0;
  for (unsigned Length = 0; M[Base].Role == Symbol::Alias; ++Length) {
    if (Length == MaxChain)
      return makeSymbolError(M[Id], "starts a chain of more than " +
                                        llvm::Twine(MaxChain) + " aliases");
    Offset += M[Base].Offset;
    Base = M[Base].Base;
  }
  return std::pair(Base, static_cast<int64_t>(Offset));
}

static bool isAllZero(const DataObject &Object) {
  return Object.Relocations.empty() &&
         llvm::all_of(Object.Bytes, [](uint8_t Byte) { return Byte == 0; });
}

/// Its only zero byte is its last.
static bool isCString(const DataObject &Object) {
  size_t Length = llvm::find(Object.Bytes, 0) - Object.Bytes.begin();
  return Length + 1 == Object.Size;
}

/// The loader fills in an address, but not the distance between two.
static bool holdsAddress(const DataObject &Object) {
  return llvm::any_of(Object.Relocations, [](const DataRelocation &Field) {
    return Field.Minus == SymbolId::None;
  });
}

/// Linkers merge only a few sizes.
SectionTable::Request SectionTable::requestConstants(uint64_t Size) {
  static constexpr const char *Names[] = {".rodata.cst4", ".rodata.cst8",
                                          ".rodata.cst16", ".rodata.cst32"};
  if (!std::has_single_bit(Size) || Size < 4 || Size > 32)
    return {".rodata"};
  return {Names[std::countr_zero(Size / 4)], SectionKind::Constants, ReadOnly,
          static_cast<uint32_t>(Size)};
}

SectionTable::SectionTable(const Module &M, std::vector<Section> &Sections,
                           unsigned PointerSize, bool IsPIC, bool IsBigEndian)
    : M(M), PointerSize(PointerSize), IsPIC(IsPIC), IsBigEndian(IsBigEndian),
      Sections(Sections) {
  // Enough for a small module. Growing would copy the bytes of each.
  Sections.reserve(4);
  intern({".text", SectionKind::Code});
}

/// Linkers and assemblers give some names a meaning, whatever is put there.
SectionTable::Request SectionTable::requestByName(llvm::StringRef Name,
                                                  SectionAccess Access) {
  static constexpr Request Special[] = {
      {".text", SectionKind::Code},
      {".data.rel.ro", SectionKind::Relocated, Writable},
      {".data", SectionKind::Data, Writable},
      {".bss", SectionKind::Zeros, Writable},
      {".lbss", SectionKind::Zeros, Writable},
      {".sbss", SectionKind::Zeros, Writable},
      {".tdata", SectionKind::Data, PerThread},
      {".tbss", SectionKind::Zeros, PerThread},
      {".init_array", SectionKind::Constructors, Writable},
      {".fini_array", SectionKind::Destructors, Writable},
      {".preinit_array", SectionKind::EarlyConstructors, Writable},
      {".note", SectionKind::Note},
  };
  for (const Request &Known : Special)
    if (llvm::StringRef Rest = Name;
        Rest.consume_front(Known.Name) && (Rest.empty() || Rest[0] == '.'))
      return {Name, Known.Kind, std::max(Known.Access, Access)};
  return {Name, SectionKind::Data, Access};
}

SectionTable::Request
SectionTable::requestByContents(const DataObject &Object) const {
  const Symbol &S = M[Object.Name];
  if (S.ThreadLocal != TLSModel::None)
    return isAllZero(Object) ? Request{".tbss", SectionKind::Zeros, PerThread}
                             : Request{".tdata", SectionKind::Data, PerThread};
  if (S.IsInLargeSection) {
    if (Object.IsConstant && !(IsPIC && holdsAddress(Object)))
      return {".lrodata"};
    return isAllZero(Object) ? Request{".lbss", SectionKind::Zeros, Writable}
                             : Request{".ldata", SectionKind::Data, Writable};
  }
  if (S.IsInSmallSection && !Object.IsConstant)
    return isAllZero(Object) ? Request{".sbss", SectionKind::Zeros, Writable}
                             : Request{".sdata", SectionKind::Data, Writable};
  if (!Object.IsConstant)
    return isAllZero(Object) ? Request{".bss", SectionKind::Zeros, Writable}
                             : Request{".data", SectionKind::Data, Writable};
  if (IsPIC && holdsAddress(Object))
    return {".data.rel.ro", SectionKind::Relocated, Writable};
  if (Object.IsMergeable && Object.Relocations.empty() && S.Comdat.empty() &&
      S.Section.empty() && !S.IsRetained && S.Associated == SymbolId::None &&
      (S.Link == Linkage::Private || S.Link == Linkage::Internal)) {
    if (S.Log2Align == 0 && isCString(Object))
      return {".rodata.str1.1", SectionKind::Strings, ReadOnly, 1};
    if (S.Log2Align <= std::countr_zero(Object.Size))
      return requestConstants(Object.Size);
  }
  return {".rodata"};
}

SectionId SectionTable::intern(Request Wanted, const Symbol &Member) {
  constexpr llvm::StringRef Separator("", 1);
  llvm::SmallString<64> Key({Wanted.Name, Separator, Member.Comdat});
  if (Wanted.LinkedTo != SymbolId::None)
    Key.append({Separator, std::to_string(index(Wanted.LinkedTo))});
  auto [Entry, IsNew] = ByName.try_emplace(Key, Sections.size());
  if (IsNew) {
    Section &Added = Sections.emplace_back();
    Added.IsBigEndian = IsBigEndian;
    Added.Name = Wanted.Name;
    Added.Kind = Wanted.Kind;
    Added.Access = Wanted.Access;
    Added.EntrySize = Wanted.EntrySize;
    Added.LinkedTo = Wanted.LinkedTo;
    Added.Group = Member.Comdat;
    Added.IsComdat = !Member.KeepsDuplicates;
  }
  return Entry->second;
}

/// A symbol that has no section here ties it to nothing.
SymbolId SectionTable::findAssociate(const Symbol &Member) const {
  const Symbol &Other = M[Member.Associated];
  return Other.IsDefined && Other.Link != Linkage::Common ? Member.Associated
                                                          : SymbolId::None;
}

bool SectionTable::needsOwnSection(const Symbol &Member) const {
  return !Member.Comdat.empty() || Member.IsRetained ||
         Member.Associated != SymbolId::None ||
         (Member.Role == Symbol::Data ? M.DataSections : M.FunctionSections);
}

SectionId SectionTable::internFor(const Symbol &Member, Request Wanted) {
  // The linker drops the unused pieces of a merged section anyway.
  if (!needsOwnSection(Member) || Wanted.EntrySize != 0)
    return intern(Wanted);
  std::string Name = (Wanted.Name + "." + Member.Name).str();
  Wanted.Name = Name;
  return internNamed(Member, Wanted);
}

SectionId SectionTable::internNamed(const Symbol &Member, Request Wanted) {
  Wanted.LinkedTo = findAssociate(Member);
  SectionId Id = intern(Wanted, Member);
  Sections[Id].IsRetained |= Member.IsRetained;
  Sections[Id].IsNamedByProgram |= Wanted.Name == Member.Section;
  return Id;
}

SectionId SectionTable::forFunction(const Symbol &Function) {
  if (!Function.Section.empty())
    return internNamed(Function, {Function.Section, SectionKind::Code});
  if (!needsOwnSection(Function))
    return TextSection;
  return internFor(Function, {".text", SectionKind::Code});
}

std::string SectionTable::nameAfterCode(const Symbol &Function,
                                        llvm::StringRef Stem) {
  SectionId Code = forFunction(Function);
  return Stem.str() + (Code == TextSection ? "" : Sections[Code].Name);
}

SectionId SectionTable::forTablesOfCode(const Symbol &Function,
                                        llvm::StringRef Stem) {
  return intern({nameAfterCode(Function, Stem)}, Function);
}

SectionId SectionTable::forIndexOfCode(SymbolId Function,
                                       llvm::StringRef Stem) {
  return intern({nameAfterCode(M[Function], Stem), SectionKind::UnwindIndex,
                 ReadOnly, 0, Function},
                M[Function]);
}

SectionId SectionTable::forJumpTables(const Symbol &Function) {
  return internFor(Function, {".rodata"});
}

SectionId SectionTable::forPoolConstant(unsigned Size) {
  return intern(requestConstants(Size));
}

SectionId SectionTable::forFrameTable(bool IsForDebugger) {
  return IsForDebugger ? intern({".debug_frame", SectionKind::Debug})
                       : intern({".eh_frame", SectionKind::FrameTable});
}

SectionId SectionTable::forExceptionTable(const Symbol &Function) {
  return internFor(Function, {".gcc_except_table"});
}

SectionId SectionTable::forSites(const Symbol &Function) {
  SectionId Id = intern({SiteTable::SectionName}, Function);
  Sections[Id].IsNamedByProgram = true;
  return Id;
}

SectionId SectionTable::forStackMaps() {
  return IsPIC ? intern({".llvm_stackmaps", SectionKind::Relocated, Writable})
               : intern({".llvm_stackmaps"});
}

SectionId SectionTable::forAddressCells() {
  return intern({".data.rel.ro", SectionKind::Relocated, Writable});
}

llvm::Expected<SectionId> SectionTable::forData(const DataObject &Object) {
  const Symbol &S = M[Object.Name];
  Request Wanted = requestByContents(Object);
  if (!S.Section.empty())
    Wanted = requestByName(S.Section, Wanted.Access);
  if (S.IsInZeroSection)
    Wanted.Kind = SectionKind::Zeros;
  SectionId Id =
      S.Section.empty() ? internFor(S, Wanted) : internNamed(S, Wanted);
  Section &Home = Sections[Id];
  Home.IsLarge |= S.IsInLargeSection;
  auto Refuse = [&](llvm::StringRef Reason) {
    return makeSymbolError(S, "cannot go in section '" + Home.Name +
                                  "', which " + Reason);
  };
  if (Home.Kind == SectionKind::Zeros && !isAllZero(Object))
    return Refuse("holds only zeros");
  if (Home.isThreadLocal() != (S.ThreadLocal != TLSModel::None))
    return Refuse(Home.isThreadLocal() ? "is thread-local"
                                       : "is not thread-local");
  if (Home.Kind == SectionKind::Code && Wanted.Access != ReadOnly)
    return Refuse("holds code and cannot be written to");
  if (Home.EntrySize > 0 && Home.EntrySize != Wanted.EntrySize)
    return Refuse("holds constants that the linker merges");
  // Constants and variables may share a section that the program names.
  Home.Access = std::max(Home.Access, Wanted.Access);
  return Id;
}

void SectionTable::placeInitializers(llvm::ArrayRef<Initializer> List,
                                     llvm::StringRef Name,
                                     std::vector<PlacedData> &Placed) {
  for (const Initializer &Entry : List) {
    std::string FullName = Name.str();
    if (Entry.Priority != Initializer().Priority)
      FullName += "." + std::to_string(Entry.Priority);
    DataObject &Slot = InitializerSlots.emplace_back();
    Slot.Size = PointerSize;
    Slot.Relocations.push_back(
        {.Target = Entry.Function, .Size = static_cast<uint8_t>(PointerSize)});
    Placed.push_back({&Slot,
                      intern(requestByName(FullName, Writable), M[Entry.Owner]),
                      static_cast<uint8_t>(std::countr_zero(PointerSize))});
  }
}

llvm::Error SectionTable::checkSize(llvm::ArrayRef<PlacedData> Placed,
                                    uint64_t FileBytes) const {
  llvm::SmallVector<uint64_t, 16> Ends(Sections.size());
  for (const auto &[Object, Home, Log2Align] : Placed) {
    uint64_t Needed = llvm::SaturatingAdd(
        Object->Size,
        -Ends[Home] & llvm::maskTrailingOnes<uint64_t>(Log2Align));
    Ends[Home] = llvm::SaturatingAdd(Ends[Home], Needed);
    if (Sections[Home].Kind != SectionKind::Zeros)
      FileBytes = llvm::SaturatingAdd(FileBytes, Needed);
    if (FileBytes > MaxFileBytes)
      return makeSymbolError(M[Object->Name],
                             "takes the object past the limit of 2 GiB");
    if (Ends[Home] > llvm::maxUIntN(PointerSize * 8 - 1))
      return makeSymbolError(M[Object->Name], "does not fit in memory");
  }
  return llvm::Error::success();
}

llvm::Expected<std::vector<PlacedData>>
SectionTable::placeData(uint64_t FileBytes) {
  std::vector<PlacedData> Placed;
  Placed.reserve(M.data().size());
  for (const DataObject &Object : M.data()) {
    const Symbol &S = M[Object.Name];
    if (S.Link == Linkage::Common)
      continue;
    llvm::Expected<SectionId> Home = forData(Object);
    if (!Home)
      return Home.takeError();
    Placed.push_back({&Object, *Home, S.Log2Align});
  }
  // `Placed` points at the slots, so they must not move.
  InitializerSlots.reserve(M.Constructors.size() + M.Destructors.size());
  placeInitializers(M.Constructors, ".init_array", Placed);
  placeInitializers(M.Destructors, ".fini_array", Placed);
  if (llvm::Error Failure = checkSize(Placed, FileBytes))
    return Failure;
  return Placed;
}

} // namespace dagsel
