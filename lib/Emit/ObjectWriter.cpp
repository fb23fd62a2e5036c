// Fills an ElfFile with a module's code, data and symbols.

#include "Emit/ElfFile.h"
#include "Emit/FunctionEncoder.h"
#include "Emit/UnwindIndex.h"
#include "Emit/UnwindTables.h"
#include "dagsel/Emit/FileWriter.h"
#include "dagsel/Support/Growth.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cstring>

namespace dagsel {

using namespace llvm::ELF;

namespace {

class ObjectWriter final : public FileWriter {
public:
  ObjectWriter(const Module &M, const TargetEmitter &Target, bool IsPIC,
               llvm::raw_ostream &Out)
      : M(M), ModuleTarget(Target), Format(Target.getFormat()), Out(Out),
        Sections(M, Format.PointerSize, IsPIC) {
    File.Symbols.reserve(M.getSymbolLimit());
  }

  llvm::Error addFunction(const MachineFunction &MF,
                          const TargetEmitter &Target) override;
  llvm::Error finish() override;

private:
  /// The reference lasts until another section is first used.
  SectionContents &getContents(SectionId Id) {
    if (Id >= File.Contents.size())
      File.Contents.resize(Id + 1);
    return File.Contents[Id];
  }
  uint64_t allocate(SectionId Id, uint64_t Size, uint8_t Log2Align);

  /// Symbols that nothing defines or uses stay out of the file.
  ElfSymbolId use(SymbolId Id) {
    if (index(Id) >= ElfSymbols.size())
      ElfSymbols.resize(M.getSymbolLimit());
    ElfSymbolId &Known = ElfSymbols[index(Id)];
    return Known != 0 ? Known : Known = declare(M[Id]);
  }
  ElfSymbolId declare(const Symbol &S);
  /// The reference lasts until another symbol is first used.
  ElfSymbol &getSymbol(SymbolId Id) { return File.Symbols[use(Id)]; }
  void define(SymbolId Id, SectionId Home, uint64_t Value, uint64_t Size,
              uint8_t Type);
  ElfSymbolId addAnchor(SectionId Home, uint64_t Offset);

  ElfSymbolId getPoolAnchor(const PoolConstant &Constant);
  void addJumpTables(const MachineFunction &MF, SectionId Code, uint64_t Start);
  void markCodeAndData(const MachineFunction &MF, SectionId Code,
                       uint64_t Start);
  ElfSymbolId getFixupTarget(const MachineFunction &MF, MachineOperand Op);
  ElfSymbolId getAddressCell(SymbolId Id);
  void addFrameRecord(const MachineFunction &MF, ElfSymbolId Start);
  void addIndexEntry(const MachineFunction &MF, SectionId Code, uint64_t Start);
  ElfSymbolId addIndexedTable(const MachineFunction &MF,
                              llvm::ArrayRef<uint8_t> Steps);

  /// Returns its offset in its section.
  uint64_t addData(const PlacedData &Data);
  llvm::Error addDataRelocation(const PlacedData &Data, uint64_t Start,
                                const DataRelocation &Field);
  void defineCommonsAndLostLabels();
  llvm::Error defineAliases();
  llvm::Error checkLocalsAreDefined() const;

  const Module &M;
  const TargetEmitter &ModuleTarget;
  const ObjectFormat &Format;
  llvm::raw_ostream &Out;
  SectionTable Sections;
  FunctionEncoder Encoder;
  FrameTableWriter Frames{Format};
  std::optional<SectionId> FrameSection;
  /// By a section of code.
  llvm::DenseMap<SectionId, SectionId> IndexSections;
  llvm::DenseMap<uint32_t, ElfSymbolId> AddressCells;
  ElfFile File;
  uint64_t NumFileBytes = 0;
  /// By SymbolId, or zero.
  std::vector<ElfSymbolId> ElfSymbols;
  /// By contents, so that all functions share a constant.
  llvm::StringMap<ElfSymbolId> PoolAnchors;
  /// The current function's tables have consecutive anchors.
  ElfSymbolId FirstJumpTable = 0;
};

} // namespace

/// Returns the offset of `Size` new zeros.
uint64_t ObjectWriter::allocate(SectionId Id, uint64_t Size,
                                uint8_t Log2Align) {
  SectionContents &Contents = getContents(Id);
  uint64_t Offset = llvm::alignToPowerOf2(Contents.Size, 1ULL << Log2Align);
  Contents.Log2Align = std::max(Contents.Log2Align, Log2Align);
  Contents.Size = Offset + Size;
  if (Sections.sections()[Id].Type != SHT_NOBITS) {
    NumFileBytes += Contents.Size - Contents.Bytes.size();
    reserveAmply(Contents.Bytes, Contents.Size);
    Contents.Bytes.resize(Contents.Size);
  }
  return Offset;
}

ElfSymbolId ObjectWriter::declare(const Symbol &S) {
  ElfSymbol &Entry = File.Symbols.emplace_back();
  Entry.IsTemporary = isTemporary(S);
  if (!Entry.IsTemporary)
    Entry.Name = S.Name;
  if (S.ThreadLocal != TLSModel::None)
    Entry.Type = STT_TLS;
  if (!Entry.IsTemporary && S.Link != Linkage::Internal) {
    Entry.Binding = S.Link == Linkage::Weak ? STB_WEAK : STB_GLOBAL;
    Entry.Visibility = S.Visible == Visibility::Hidden      ? STV_HIDDEN
                       : S.Visible == Visibility::Protected ? STV_PROTECTED
                                                            : STV_DEFAULT;
  }
  return File.Symbols.size() - 1;
}

void ObjectWriter::define(SymbolId Id, SectionId Home, uint64_t Value,
                          uint64_t Size, uint8_t Type) {
  ElfSymbol &Entry = getSymbol(Id);
  Entry.Home = Home;
  Entry.Value = Value;
  Entry.Size = Size;
  if (Entry.Type != STT_TLS)
    Entry.Type = Type;
}

ElfSymbolId ObjectWriter::addAnchor(SectionId Home, uint64_t Offset) {
  File.Symbols.push_back(
      {{}, Offset, 0, Home, STB_LOCAL, STT_NOTYPE, STV_DEFAULT, true});
  return File.Symbols.size() - 1;
}

ElfSymbolId ObjectWriter::getPoolAnchor(const PoolConstant &Constant) {
  llvm::StringRef Bytes(reinterpret_cast<const char *>(Constant.Bytes.data()),
                        Constant.Size);
  ElfSymbolId &Anchor = PoolAnchors[Bytes];
  if (Anchor == 0) {
    SectionId Home = Sections.forPoolConstant(Constant.Size);
    uint64_t Offset =
        allocate(Home, Constant.Size, llvm::Log2_32_Ceil(Constant.Size));
    llvm::copy(Bytes, &getContents(Home).Bytes[Offset]);
    Anchor = addAnchor(Home, Offset);
  }
  return Anchor;
}

void ObjectWriter::addJumpTables(const MachineFunction &MF, SectionId Code,
                                 uint64_t Start) {
  constexpr unsigned Log2EntrySize = 2;
  SectionId Home = Sections.forJumpTables(M[MF.Info.Symbol]);
  ElfSymbolId Function = addAnchor(Code, Start);
  FirstJumpTable = Function + 1;
  for (const MachineJumpTable &Table : MF.JumpTables) {
    uint64_t Offset =
        allocate(Home, Table.NumEntries << Log2EntrySize, Log2EntrySize);
    addAnchor(Home, Offset);
    for (uint32_t I = 0; I != Table.NumEntries; ++I) {
      uint32_t Block = MF.JumpTableEntries[Table.FirstEntry + I];
      uint32_t InTable = I << Log2EntrySize;
      getContents(Home).Relocations.push_back(
          {Offset + InTable, int64_t{Encoder.getBlockOffset(Block)} + InTable,
           Function, Format.RelativeRelocations[Log2EntrySize]});
    }
  }
}

void ObjectWriter::markCodeAndData(const MachineFunction &MF, SectionId Code,
                                   uint64_t Start) {
  for (auto [Id, Block] : llvm::enumerate(MF.Blocks))
    if (Id == 0 || Block.HoldsData != MF.Blocks[Id - 1].HoldsData)
      File.Symbols.push_back(
          {.Name = Block.HoldsData ? Format.DataMarker : Format.CodeMarker,
           .Value = Start + Encoder.getBlockOffset(Id),
           .Home = Code});
}

ElfSymbolId ObjectWriter::getFixupTarget(const MachineFunction &MF,
                                         MachineOperand Op) {
  if (Op.Role == MachineOperand::Symbol)
    return use(Op.getSymbol());
  if (Op.Role == MachineOperand::ConstantPool)
    return getPoolAnchor(MF.Constants[Op.Value]);
  return FirstJumpTable + Op.Value;
}

ElfSymbolId ObjectWriter::getAddressCell(SymbolId Id) {
  ElfSymbolId &Cell = AddressCells[index(Id)];
  if (Cell == 0 && Id != SymbolId::None) {
    unsigned Log2Size = std::countr_zero(Format.PointerSize);
    SectionId Home = Sections.forAddressCells();
    uint64_t Offset = allocate(Home, Format.PointerSize, Log2Size);
    getContents(Home).Relocations.push_back(
        {Offset, 0, use(Id), Format.AbsoluteRelocations[Log2Size]});
    Cell = addAnchor(Home, Offset);
  }
  return Cell;
}

void ObjectWriter::addFrameRecord(const MachineFunction &MF,
                                  ElfSymbolId Start) {
  ElfSymbolId Personality = 0, Handlers = 0;
  if (const ExceptionTable *Table = MF.Info.Exceptions.get()) {
    Personality = getAddressCell(Table->Personality);
    llvm::SmallVector<ElfSymbolId, 8> TypeCells;
    for (SymbolId Type : Table->Types)
      TypeCells.push_back(getAddressCell(Type));
    SectionId Home = Sections.forExceptionTable(M[MF.Info.Symbol]);
    Handlers = addAnchor(Home, getContents(Home).Size);
    writeExceptionTable(getContents(Home), MF, Encoder, Format, TypeCells);
  }
  if (!FrameSection)
    FrameSection = Sections.forFrameTable();
  Frames.add(getContents(*FrameSection), MF, Encoder, Start, Personality,
             Handlers);
}

ElfSymbolId ObjectWriter::addIndexedTable(const MachineFunction &MF,
                                          llvm::ArrayRef<uint8_t> Steps) {
  const ExceptionTable *Table = MF.Info.Exceptions.get();
  SectionId Home =
      Sections.forTablesOfCode(M[MF.Info.Symbol], Format.Index->TableSection);
  ElfSymbolId Anchor = addAnchor(Home, allocate(Home, 0, Log2IndexWordSize));
  writeIndexedSteps(getContents(Home), *Format.Index, Steps,
                    Table ? use(Table->Personality) : 0);
  if (Table) {
    llvm::SmallVector<ElfSymbolId, 8> Types;
    for (SymbolId Type : Table->Types)
      Types.push_back(Type == SymbolId::None ? 0 : use(Type));
    writeExceptionTable(getContents(Home), MF, Encoder, Format, Types);
  }
  return Anchor;
}

/// An entry holds until the next. Linkers make one for a section that has none,
/// so the index begins only once some function can be unwound.
void ObjectWriter::addIndexEntry(const MachineFunction &MF, SectionId Code,
                                 uint64_t Start) {
  const UnwindIndexFormat &Index = *Format.Index;
  bool IsFirst = !IndexSections.contains(Code);
  if (IsFirst && !MF.needsUnwindTable())
    return;
  if (IsFirst)
    IndexSections[Code] = Sections.forIndexOfCode(
        MF.Info.Symbol, Index.IndexSection, Index.IndexSectionType);
  SectionId Home = IndexSections[Code];
  if (IsFirst && Start != 0)
    writeIndexEntry(getContents(Home), Index, addAnchor(Code, 0), CannotUnwind);
  std::optional<uint32_t> Word = CannotUnwind;
  ElfSymbolId Table = 0;
  if (MF.needsUnwindTable()) {
    llvm::SmallVector<uint8_t, 16> Steps;
    Index.EncodeSteps(MF, Steps);
    Word = MF.Info.Exceptions ? std::nullopt : packIntoIndex(Steps);
    if (!Word)
      Table = addIndexedTable(MF, Steps);
  }
  writeIndexEntry(getContents(Home), Index, addAnchor(Code, Start),
                  Word.value_or(0), Table);
}

llvm::Error ObjectWriter::addFunction(const MachineFunction &MF,
                                      const TargetEmitter &Target) {
  if (llvm::Error Failure = Encoder.layOut(MF, Target))
    return Failure;
  uint8_t Log2Align = getLog2FunctionAlign(MF, Format);
  if (NumFileBytes + Encoder.getSize() + (1ULL << Log2Align) > MaxFileBytes)
    return llvm::createStringError(
        "it takes the object past the limit of 2 GiB");
  SectionId Home = Sections.forFunction(M[MF.Info.Symbol]);
  llvm::StringRef Prefix = M[MF.Info.Symbol].Prefix;
  uint64_t OldSize = getContents(Home).Size;
  getContents(Home).Size += Prefix.size();
  uint64_t Start = allocate(Home, Encoder.getSize(), Log2Align);
  uint8_t *Bytes = getContents(Home).Bytes.data();
  Target.writeNops({Bytes + OldSize, Bytes + Start});
  if (!Prefix.empty()) [[unlikely]] {
    llvm::copy(Prefix, Bytes + Start - Prefix.size());
    if (Format.DataMarker != nullptr)
      File.Symbols.push_back({.Name = Format.DataMarker,
                              .Value = Start - Prefix.size(),
                              .Home = Home});
  }
  llvm::ArrayRef<Fixup> Fixups = Encoder.write(Bytes + Start);

  define(MF.Info.Symbol, Home, Start | Format.FunctionAddressBits,
         Encoder.getSize(), STT_FUNC);
  if (Format.CodeMarker != nullptr)
    markCodeAndData(MF, Home, Start);
  for (auto [Id, Block] : llvm::enumerate(MF.Blocks))
    if (Block.Label != SymbolId::None)
      define(Block.Label, Home, Start + Encoder.getBlockOffset(Id), 0,
             STT_NOTYPE);
  if (!MF.JumpTables.empty())
    addJumpTables(MF, Home, Start);
  if (Format.Index)
    addIndexEntry(MF, Home, Start);
  else if (MF.needsUnwindTable())
    addFrameRecord(MF, addAnchor(Home, Start));
  std::vector<ElfRelocation> &Known = File.Contents[Home].Relocations;
  reserveAmply(Known, Known.size() + Fixups.size());
  for (const Fixup &Field : Fixups) {
    ElfRelocation R{Start + Field.Offset, Field.Addend, 0, Field.Type};
    R.Target = Field.Target.Role == MachineOperand::None
                   ? addAnchor(Home, R.Offset + std::exchange(R.Addend, 0))
                   : getFixupTarget(MF, Field.Target);
    File.Contents[Home].Relocations.push_back(R);
  }
  return llvm::Error::success();
}

uint64_t ObjectWriter::addData(const PlacedData &Data) {
  const DataObject &Object = *Data.Object;
  uint64_t Offset = allocate(Data.Home, Object.Size, Data.Log2Align);
  if (auto &Bytes = getContents(Data.Home).Bytes; !Bytes.empty())
    llvm::copy(Object.Bytes, Bytes.begin() + Offset);
  if (Object.Name != SymbolId::None)
    define(Object.Name, Data.Home, Offset, Object.Size, STT_OBJECT);
  return Offset;
}

llvm::Error ObjectWriter::addDataRelocation(const PlacedData &Data,
                                            uint64_t Start,
                                            const DataRelocation &Field) {
  const Symbol &Owner = M[Data.Object->Name];
  SectionContents &Contents = getContents(Data.Home);
  ElfRelocation R{Start + Field.Offset, Field.Addend, use(Field.Target), 0};
  const std::array<uint32_t, 4> *Types = &Format.AbsoluteRelocations;
  if (Field.Minus != SymbolId::None) {
    const ElfSymbol &Minus = getSymbol(Field.Minus);
    const ElfSymbol &Plus = File.Symbols[R.Target];
    if (Minus.isInSection() && Plus.Home == Minus.Home &&
        Plus.Binding != STB_WEAK &&
        Sections.sections()[Minus.Home].EntrySize == 0) {
      uint64_t Distance = Plus.Value - Minus.Value + Field.Addend;
      std::memcpy(&Contents.Bytes[R.Offset], &Distance,
                  std::min<size_t>(Field.Size, sizeof(Distance)));
      return llvm::Error::success();
    }
    if (Minus.Home != Data.Home)
      return makeSymbolError(Owner, "holds the distance from '" +
                                        M[Field.Minus].Name +
                                        "', which is in another section");
    R.Addend += R.Offset - Minus.Value;
    Types = &Format.RelativeRelocations;
  }
  if (std::has_single_bit(Field.Size) && Field.Size <= 8)
    R.Type = (*Types)[std::countr_zero(Field.Size)];
  if (R.Type == 0)
    return makeFieldSizeError(Owner, Field.Size);
  Contents.Relocations.push_back(R);
  return llvm::Error::success();
}

void ObjectWriter::defineCommonsAndLostLabels() {
  for (const DataObject &Object : M.data())
    if (const Symbol &S = M[Object.Name]; S.Link == Linkage::Common)
      define(Object.Name, ElfSymbol::Common, 1ULL << S.Log2Align,
             std::max<uint64_t>(Object.Size, 1), STT_OBJECT);
  for (uint32_t I = 1; I != M.getSymbolLimit(); ++I) {
    auto Id = static_cast<SymbolId>(I);
    if (M[Id].Role == Symbol::Label && !getSymbol(Id).isInSection()) {
      ElfSymbol Function = getSymbol(M[Id].Base);
      define(Id, Function.Home, Function.Value, 0, STT_NOTYPE);
    }
  }
}

llvm::Error ObjectWriter::defineAliases() {
  // An alias may stand for an indirect function, so those come first.
  for (Symbol::Kind Role : {Symbol::IndirectFunction, Symbol::Alias})
    for (uint32_t I = 1; I != M.getSymbolLimit(); ++I) {
      auto Id = static_cast<SymbolId>(I);
      if (M[Id].Role != Role)
        continue;
      bool IsAlias = Role == Symbol::Alias;
      auto Resolved = resolveAlias(M, IsAlias ? Id : M[Id].Base);
      if (!Resolved)
        return Resolved.takeError();
      auto [BaseId, Offset] = *Resolved;
      ElfSymbol Base = getSymbol(BaseId);
      if (!Base.isInSection())
        return makeUndefinedBaseError(M[Id], M[BaseId]);
      define(Id, Base.Home, Base.Value + Offset,
             Base.Size - std::min<uint64_t>(Offset, Base.Size),
             IsAlias ? Base.Type : uint8_t{STT_GNU_IFUNC});
    }
  return llvm::Error::success();
}

llvm::Error ObjectWriter::checkLocalsAreDefined() const {
  for (auto [Id, Number] : llvm::enumerate(ElfSymbols))
    if (const ElfSymbol &S = File.Symbols[Number];
        Number != 0 && S.Binding == STB_LOCAL && !S.isInSection())
      return makeUndefinedLocalError(M[static_cast<SymbolId>(Id)]);
  return llvm::Error::success();
}

llvm::Error ObjectWriter::finish() {
  llvm::Expected<std::vector<PlacedData>> Placed =
      Sections.placeData(NumFileBytes);
  if (!Placed)
    return Placed.takeError();
  std::vector<uint64_t> Offsets(Placed->size());
  for (auto [Data, Offset] : llvm::zip_equal(*Placed, Offsets))
    Offset = addData(Data);
  defineCommonsAndLostLabels();
  if (llvm::Error Failure = defineAliases())
    return Failure;
  // A distance between symbols is known only once all have their places.
  for (auto [Data, Offset] : llvm::zip_equal(*Placed, Offsets))
    for (const DataRelocation &Field : Data.Object->Relocations)
      if (llvm::Error Failure = addDataRelocation(Data, Offset, Field))
        return Failure;
  if (llvm::Error Failure = checkLocalsAreDefined())
    return Failure;

  if (const auto &[Name, Bytes, Type] = Format.Attributes; !Name.empty()) {
    SectionId Home = Sections.forAttributes(Name, Type);
    uint64_t Offset = allocate(Home, Bytes.size(), 0);
    llvm::copy(Bytes, &getContents(Home).Bytes[Offset]);
  }
  File.SourceName = M.SourceName;
  File.Sections = Sections.sections();
  File.Contents.resize(File.Sections.size());
  for (auto [S, Contents] : llvm::zip_equal(File.Sections, File.Contents)) {
    if (S.LinkedTo == SymbolId::None)
      continue;
    if (!getSymbol(S.LinkedTo).isInSection())
      return makeSymbolError(M[S.LinkedTo],
                             "has associated symbols, but no section");
    Contents.LinkedTo = getSymbol(S.LinkedTo).Home;
  }
  return writeElfFile(File, ModuleTarget, Out);
}

std::unique_ptr<FileWriter> createObjectWriter(const Module &M,
                                               const TargetEmitter &Target,
                                               bool IsPIC,
                                               llvm::raw_ostream &Out) {
  return std::make_unique<ObjectWriter>(M, Target, IsPIC, Out);
}

} // namespace dagsel
