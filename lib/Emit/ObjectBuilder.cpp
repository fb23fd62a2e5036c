// Fills an ObjectFile with a module's code, data and symbols.

#include "Emit/DebugSections.h"
#include "Emit/FunctionEncoder.h"
#include "Emit/Sections.h"
#include "Emit/SiteTables.h"
#include "Emit/UnwindIndex.h"
#include "Emit/UnwindTables.h"
#include "dagsel/Emit/FileWriter.h"
#include "dagsel/Machine/DebugNotes.h"
#include "dagsel/Support/Growth.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/MathExtras.h"

#include <bit>

namespace dagsel {
namespace {

class ObjectBuilder final : public FileWriter {
public:
  ObjectBuilder(const Module &M, const TargetEmitter &Target, bool IsPIC,
                ObjectConsumer Consume)
      : M(M), ModuleTarget(Target), Format(Target.getFormat()),
        Consume(std::move(Consume)),
        Sections(M, File.Sections, Format.PointerSize, IsPIC,
                 Format.IsBigEndian) {
    File.Symbols.reserve(std::max(M.getSymbolLimit(), 8U));
  }

  llvm::Error addFunction(const MachineFunction &MF,
                          const TargetEmitter &Target) override;
  llvm::Error finish() override;

private:
  /// The reference lasts until another section is first used.
  Section &getSection(SectionId Id) { return File.Sections[Id]; }
  uint64_t allocate(SectionId Id, uint64_t Size, uint8_t Log2Align);
  bool hasRoomFor(uint64_t Size, uint8_t Log2Align);
  uint8_t padForLinker(SectionId Id, uint8_t Log2Align, uint64_t PrefixSize);
  std::vector<uint32_t> findCuts(llvm::ArrayRef<OperandFixup> Fields) const;
  void addCodeFixups(const MachineFunction &MF,
                     llvm::ArrayRef<OperandFixup> Fields);

  /// Symbols that nothing defines or uses stay out of the file.
  ObjectSymbolId use(SymbolId Id) {
    if (index(Id) >= Numbers.size())
      Numbers.resize(M.getSymbolLimit());
    ObjectSymbolId &Known = Numbers[index(Id)];
    return Known != 0 ? Known : Known = declare(M[Id]);
  }
  ObjectSymbolId declare(const Symbol &S);
  /// The reference lasts until another symbol is first used.
  ObjectSymbol &getSymbol(SymbolId Id) { return File.Symbols[use(Id)]; }
  void define(SymbolId Id, SectionId Home, uint64_t Value, uint64_t Size,
              ObjectSymbol::Kind Role);
  ObjectSymbolId addAnchor(SectionId Home, uint64_t Offset);
  void mark(uint64_t Offset, bool IsData) {
    auto Role = IsData ? ObjectSymbol::StartOfData : ObjectSymbol::StartOfCode;
    File.Symbols.push_back({{}, Offset, 0, Code, Role, Linkage::Internal});
  }

  ObjectSymbolId getPoolAnchor(const PoolConstant &Constant);
  void addJumpTables(const MachineFunction &MF);
  ObjectSymbolId getFixupTarget(const MachineFunction &MF, MachineOperand Op);
  ObjectSymbolId getAddressCell(SymbolId Id);
  void addFrameRecord(const MachineFunction &MF, bool MayShrink);
  void addIndexEntry(const MachineFunction &MF);
  ObjectSymbolId addIndexedTable(const MachineFunction &MF,
                                 llvm::ArrayRef<uint8_t> Steps);
  void addSites(const MachineFunction &MF);
  void addSiteTable(const SiteTables::Table &Table);

  /// Returns its offset in its section.
  uint64_t addData(const PlacedData &Data);
  llvm::Error addDataRelocation(const PlacedData &Data, uint64_t At,
                                const DataRelocation &Field);
  void defineCommonsAndLostLabels();
  llvm::Error defineAliases();
  llvm::Error checkLocalsAreDefined() const;

  const Module &M;
  const TargetEmitter &ModuleTarget;
  const ObjectFormat &Format;
  ObjectConsumer Consume;
  ObjectFile File;
  SectionTable Sections;
  FunctionEncoder Encoder;
  FrameTableWriter Frames{Format};
  std::optional<SectionId> FrameSection;
  DebugSections Debug;
  std::unique_ptr<SiteTables> Sites;
  /// By label of those tables: its section and its offset.
  std::vector<std::pair<SectionId, uint64_t>> SiteLabels;
  /// By a section of code.
  llvm::DenseMap<SectionId, SectionId> IndexSections;
  llvm::DenseMap<uint32_t, ObjectSymbolId> AddressCells;
  uint64_t NumFileBytes = 0;
  bool HasLookedAhead = false;
  /// By SymbolId, or zero.
  std::vector<ObjectSymbolId> Numbers;
  /// By contents, so that all functions share a constant.
  llvm::StringMap<ObjectSymbolId> PoolAnchors;
  /// Where the current function is. Its tables have consecutive anchors.
  SectionId Code = 0;
  uint64_t Start = 0;
  ObjectSymbolId FirstJumpTable = 0;
};

} // namespace

/// Returns the offset of `Size` new zeros.
uint64_t ObjectBuilder::allocate(SectionId Id, uint64_t Size,
                                 uint8_t Log2Align) {
  Section &Home = getSection(Id);
  uint64_t Offset = llvm::alignToPowerOf2(Home.Size, 1ULL << Log2Align);
  Home.Log2Align = std::max(Home.Log2Align, Log2Align);
  Home.Size = Offset + Size;
  if (Home.Kind != SectionKind::Zeros) {
    NumFileBytes += Home.Size - Home.Bytes.size();
    reserveAmply(Home.Bytes, Home.Size);
    Home.Bytes.resize(Home.Size);
  }
  return Offset;
}

/// A few bytes of input can ask for a gigabyte of padding, so before the first
/// large gap is filled, those of the functions still to come are counted too.
bool ObjectBuilder::hasRoomFor(uint64_t Size, uint8_t Log2Align) {
  constexpr uint8_t Log2LargeAlign = 16;
  uint64_t Needed = NumFileBytes + Size + (1ULL << Log2Align);
  if (Log2Align >= Log2LargeAlign && NumFileBytes != 0 &&
      !std::exchange(HasLookedAhead, true)) {
    uint64_t Padding = 0;
    for (uint32_t I = 1; I != M.getSymbolLimit(); ++I)
      if (const Symbol &S = M[static_cast<SymbolId>(I)];
          S.Role == Symbol::Function && S.IsDefined &&
          !Sections.needsOwnSection(S) &&
          (I >= Numbers.size() || !File.Symbols[Numbers[I]].isInSection()))
        Padding = llvm::SaturatingAdd(Padding, uint64_t{1} << S.Log2Align);
    Needed = std::max(Needed, llvm::SaturatingAdd(NumFileBytes, Padding));
  }
  return Needed <= MaxFileBytes;
}

/// After code that may shrink, only the linker can align anything. This gives
/// it as many no-ops as that may take, and returns the alignment that is left.
uint8_t ObjectBuilder::padForLinker(SectionId Id, uint8_t Log2Align,
                                    uint64_t PrefixSize) {
  uint8_t Log2Least = Format.Log2MinFunctionAlign;
  if (Log2Align <= Log2Least)
    return Log2Align;
  uint64_t Align = uint64_t{1} << Log2Align, Spare = Align - (1U << Log2Least);
  uint64_t Size = Spare + -PrefixSize % Align;
  uint64_t Offset = allocate(Id, Size, Log2Least);
  Section &Home = getSection(Id);
  Home.Log2Align = std::max(Home.Log2Align, Log2Align);
  ModuleTarget.writeNops({&Home.Bytes[Offset], Spare});
  Home.Fixups.push_back(
      {Offset, static_cast<int64_t>(Spare), 0, Format.AlignFixup});
  return Log2Least;
}

ObjectSymbolId ObjectBuilder::declare(const Symbol &S) {
  ObjectSymbol &Entry = File.Symbols.emplace_back(ObjectSymbol{S.Name});
  if (S.ThreadLocal != TLSModel::None)
    Entry.Role = ObjectSymbol::ThreadLocal;
  Entry.Link = isTemporary(S) ? Linkage::Private : S.Link;
  Entry.Visible = S.Visible;
  return File.Symbols.size() - 1;
}

void ObjectBuilder::define(SymbolId Id, SectionId Home, uint64_t Value,
                           uint64_t Size, ObjectSymbol::Kind Role) {
  ObjectSymbol &Entry = getSymbol(Id);
  Entry.Home = Home;
  Entry.Value = Value;
  Entry.Size = Size;
  if (Entry.Role != ObjectSymbol::ThreadLocal)
    Entry.Role = Role;
}

ObjectSymbolId ObjectBuilder::addAnchor(SectionId Home, uint64_t Offset) {
  File.Symbols.push_back({.Value = Offset, .Home = Home});
  return File.Symbols.size() - 1;
}

ObjectSymbolId ObjectBuilder::getPoolAnchor(const PoolConstant &Constant) {
  llvm::StringRef Bytes(reinterpret_cast<const char *>(Constant.Bytes.data()),
                        Constant.Size);
  ObjectSymbolId &Anchor = PoolAnchors[Bytes];
  if (Anchor == 0) {
    SectionId Home = Sections.forPoolConstant(Constant.Size);
    uint64_t Offset =
        allocate(Home, Constant.Size, llvm::Log2_32_Ceil(Constant.Size));
    llvm::copy(Bytes, &getSection(Home).Bytes[Offset]);
    Anchor = addAnchor(Home, Offset);
  }
  return Anchor;
}

void ObjectBuilder::addJumpTables(const MachineFunction &MF) {
  constexpr unsigned Log2EntrySize = 2;
  SectionId Home = Sections.forJumpTables(M[MF.Info.Symbol]);
  ObjectSymbolId Function = addAnchor(Code, Start);
  FirstJumpTable = Function + 1;
  size_t Next = getSection(Home).Fixups.size();
  for (const MachineJumpTable &Table : MF.JumpTables) {
    uint64_t Offset =
        allocate(Home, Table.NumEntries << Log2EntrySize, Log2EntrySize);
    addAnchor(Home, Offset);
    for (uint32_t I = 0; I != Table.NumEntries; ++I) {
      uint32_t Block = MF.JumpTableEntries[Table.FirstEntry + I];
      uint32_t InTable = I << Log2EntrySize;
      getSection(Home).Fixups.push_back(
          {Offset + InTable, int64_t{Encoder.getBlockOffset(Block)} + InTable,
           Function, FixupRelative32});
    }
  }
  if (!getSection(Code).MayShrink)
    return;
  // Each block needs a symbol, for the linker to move.
  std::vector<ObjectSymbolId> Anchors(MF.Blocks.size());
  std::vector<Fixup> &Entries = getSection(Home).Fixups;
  for (const MachineJumpTable &Table : MF.JumpTables)
    for (uint32_t I = 0; I != Table.NumEntries; ++I) {
      uint32_t Block = MF.JumpTableEntries[Table.FirstEntry + I];
      if (Anchors[Block] == 0)
        Anchors[Block] = addAnchor(Code, Start + Encoder.getBlockOffset(Block));
      Entries[Next].Target = Anchors[Block];
      Entries[Next++].Addend = I << Log2EntrySize;
    }
}

ObjectSymbolId ObjectBuilder::getFixupTarget(const MachineFunction &MF,
                                             MachineOperand Op) {
  if (Op.Role == MachineOperand::Symbol)
    return use(Op.getSymbol());
  if (Op.Role == MachineOperand::ConstantPool)
    return getPoolAnchor(MF.Constants[Op.Value]);
  return FirstJumpTable + Op.Value;
}

ObjectSymbolId ObjectBuilder::getAddressCell(SymbolId Id) {
  ObjectSymbolId &Cell = AddressCells[index(Id)];
  if (Cell == 0 && Id != SymbolId::None) {
    unsigned Log2Size = std::countr_zero(Format.PointerSize);
    SectionId Home = Sections.forAddressCells();
    uint64_t Offset = allocate(Home, Format.PointerSize, Log2Size);
    getSection(Home).Fixups.push_back(
        {Offset, 0, use(Id), FixupAbsolute8 + Log2Size});
    Cell = addAnchor(Home, Offset);
  }
  return Cell;
}

void ObjectBuilder::addFrameRecord(const MachineFunction &MF, bool MayShrink) {
  auto AddAnchor = [&](uint32_t Offset) {
    return addAnchor(Code, Start + Offset);
  };
  AnchorMaker Anchors = MayShrink ? AnchorMaker(AddAnchor) : nullptr;
  ObjectSymbolId Function = addAnchor(Code, Start);
  ObjectSymbolId Personality = 0, Handlers = 0;
  if (const ExceptionTable *Table = MF.Info.Exceptions.get();
      Table && !Format.Index) {
    Personality = getAddressCell(Table->Personality);
    llvm::SmallVector<ObjectSymbolId, 8> TypeCells;
    for (SymbolId Type : Table->Types)
      TypeCells.push_back(getAddressCell(Type));
    SectionId Home = Sections.forExceptionTable(M[MF.Info.Symbol]);
    Handlers = addAnchor(Home, getSection(Home).Size);
    writeExceptionTable(getSection(Home), MF, Encoder, Format, TypeCells,
                        Anchors);
  }
  if (!FrameSection) {
    FrameSection = Sections.forFrameTable(usesDebugFrames(M, Format));
    if (usesDebugFrames(M, Format))
      Frames.DebugStart = addAnchor(*FrameSection, 0);
  }
  Frames.add(getSection(*FrameSection), MF, Encoder, Function, Personality,
             Handlers, Anchors);
}

ObjectSymbolId ObjectBuilder::addIndexedTable(const MachineFunction &MF,
                                              llvm::ArrayRef<uint8_t> Steps) {
  const ExceptionTable *Table = MF.Info.Exceptions.get();
  SectionId Home =
      Sections.forTablesOfCode(M[MF.Info.Symbol], Format.Index->TableSection);
  ObjectSymbolId Anchor = addAnchor(Home, allocate(Home, 0, Log2IndexWordSize));
  writeIndexedSteps(getSection(Home), *Format.Index, Steps,
                    Table ? use(Table->Personality) : 0);
  if (Table) {
    llvm::SmallVector<ObjectSymbolId, 8> Types;
    for (SymbolId Type : Table->Types)
      Types.push_back(Type == SymbolId::None ? 0 : use(Type));
    writeExceptionTable(getSection(Home), MF, Encoder, Format, Types);
  }
  return Anchor;
}

/// An entry holds until the next. Linkers make one for a section that has none,
/// so the index begins only once some function can be unwound.
void ObjectBuilder::addIndexEntry(const MachineFunction &MF) {
  const UnwindIndexFormat &Index = *Format.Index;
  bool IsFirst = !IndexSections.contains(Code);
  if (IsFirst && !MF.needsUnwindTable())
    return;
  if (IsFirst)
    IndexSections[Code] =
        Sections.forIndexOfCode(MF.Info.Symbol, Index.IndexSection);
  SectionId Home = IndexSections[Code];
  if (IsFirst && Start != 0)
    writeIndexEntry(getSection(Home), Index, addAnchor(Code, 0), CannotUnwind);
  std::optional<uint32_t> Word = CannotUnwind;
  ObjectSymbolId Table = 0;
  if (MF.needsUnwindTable()) {
    llvm::SmallVector<uint8_t, 16> Steps;
    Index.EncodeSteps(MF, Steps);
    Word = MF.Info.Exceptions ? std::nullopt : packIntoIndex(Steps);
    if (!Word)
      Table = addIndexedTable(MF, Steps);
  }
  writeIndexEntry(getSection(Home), Index, addAnchor(Code, Start),
                  Word.value_or(0), Table);
}

void ObjectBuilder::addSites(const MachineFunction &MF) {
  if (!Sites)
    Sites = std::make_unique<SiteTables>();
  std::vector<uint32_t> Offsets = Encoder.getPointOffsets();
  for (auto [Position, IsAfter] : Sites->addFunction(MF, Sections))
    SiteLabels.emplace_back(Code,
                            Start + (IsAfter ? Offsets[2 * Position + 1] + 1
                                             : Offsets[size_t{2} * Position]));
}

void ObjectBuilder::addSiteTable(const SiteTables::Table &Table) {
  using Field = SiteTables::Field;
  uint64_t Offset = allocate(Table.Home, 0, Table.getLog2Align());
  if (SymbolId Id = M.findSymbol(SiteTables::StackMapsName);
      Table.IsStandard && Id != SymbolId::None && !M[Id].IsDefined) {
    define(Id, Table.Home, Offset, 0, ObjectSymbol::Data);
    getSymbol(Id).Link = Linkage::Internal;
  }
  Section &Out = getSection(Table.Home);
  for (Field Each : Table.Fields) {
    if (Each.Role == Field::Relative) {
      auto [Home, At] = SiteLabels[Each.Value];
      Out.appendFixup(addAnchor(Home, At));
      continue;
    }
    if (Each.Role == Field::Address)
      Out.Fixups.push_back(
          {Out.Size, 0,
           use(static_cast<SymbolId>(std::exchange(Each.Value, 0))),
           FixupAbsolute64});
    if (Each.Role == Field::Distance)
      Each.Value = SiteLabels[Each.Value].second - SiteLabels[Each.Base].second;
    Out.append(Each.Value, Each.Size);
  }
}

llvm::Error ObjectBuilder::addFunction(const MachineFunction &MF,
                                       const TargetEmitter &Target) {
  if (llvm::Error Failure = Encoder.layOut(MF, Target))
    return Failure;
  uint8_t Log2Align = getLog2FunctionAlign(MF, Format);
  if (!hasRoomFor(Encoder.getSize(), Log2Align))
    return llvm::createStringError(
        "it takes the object past the limit of 2 GiB");
  Code = Sections.forFunction(M[MF.Info.Symbol]);
  llvm::StringRef Prefix = M[MF.Info.Symbol].Prefix;
  if (getSection(Code).MayShrink) [[unlikely]]
    Log2Align = padForLinker(Code, Log2Align, Prefix.size());
  uint64_t OldSize = getSection(Code).Size;
  getSection(Code).Size += Prefix.size();
  Start = allocate(Code, Encoder.getSize(), Log2Align);
  uint8_t *Bytes = getSection(Code).Bytes.data();
  Target.writeNops({Bytes + OldSize, Bytes + Start});
  if (!Prefix.empty()) [[unlikely]] {
    llvm::copy(Prefix, Bytes + Start - Prefix.size());
    if (Format.MixesCodeAndData)
      mark(Start - Prefix.size(), /*IsData=*/true);
  }
  llvm::ArrayRef<OperandFixup> Fixups = Encoder.write(Bytes + Start);
  bool MayShrink =
      Format.RelaxFixup != 0 &&
      std::ranges::count(Fixups, Format.RelaxFixup, &OperandFixup::Kind) != 0;
  getSection(Code).MayShrink |= MayShrink;

  define(MF.Info.Symbol, Code, Start | Format.FunctionAddressBits,
         Encoder.getSize(), ObjectSymbol::Function);
  if (Format.MixesCodeAndData)
    for (auto [Id, Block] : llvm::enumerate(MF.Blocks))
      if (Id == 0 || Block.HoldsData != MF.Blocks[Id - 1].HoldsData)
        mark(Start + Encoder.getBlockOffset(Id), Block.HoldsData);
  for (auto [Id, Block] : llvm::enumerate(MF.Blocks))
    if (Block.Label != SymbolId::None)
      define(Block.Label, Code, Start + Encoder.getBlockOffset(Id), 0,
             ObjectSymbol::Label);
  if (!MF.JumpTables.empty())
    addJumpTables(MF);
  if (Format.Index)
    addIndexEntry(MF);
  if (MF.needsFrameMarks())
    addFrameRecord(MF, MayShrink);
  if (!MF.Sites.empty())
    addSites(MF);
  if (MF.Debug && Encoder.getSize() != 0)
    Debug.addFunction({MF.Debug->Finished, Encoder.getPointOffsets(), MayShrink,
                       MayShrink ? findCuts(Fixups) : std::vector<uint32_t>()},
                      use(MF.Info.Symbol), addAnchor(Code, Start));
  addCodeFixups(MF, Fixups);
  return llvm::Error::success();
}

std::vector<uint32_t>
ObjectBuilder::findCuts(llvm::ArrayRef<OperandFixup> Fields) const {
  std::vector<uint32_t> Cuts;
  for (const OperandFixup &Field : Fields)
    if (Field.Kind == Format.RelaxFixup)
      Cuts.push_back(Field.Offset);
  llvm::sort(Cuts);
  return Cuts;
}

void ObjectBuilder::addCodeFixups(const MachineFunction &MF,
                                  llvm::ArrayRef<OperandFixup> Fields) {
  std::vector<Fixup> &Known = getSection(Code).Fixups;
  reserveAmply(Known, Known.size() + Fields.size());
  for (const OperandFixup &Field : Fields) {
    Fixup R{Start + Field.Offset, Field.Addend, 0, Field.Kind};
    if (Field.Target.Role != MachineOperand::None)
      R.Target = getFixupTarget(MF, Field.Target);
    else if (Field.Kind != Format.RelaxFixup)
      R.Target = addAnchor(Code, R.Offset + std::exchange(R.Addend, 0));
    getSection(Code).Fixups.push_back(R);
  }
  // Those of branches came last, and linkers delete bytes from first to last.
  if (Section &Home = getSection(Code); Home.MayShrink)
    std::ranges::sort(
        Home.Fixups.end() - std::ssize(Fields), Home.Fixups.end(), {},
        [](const Fixup &F) { return std::pair(F.Offset, F.Target == 0); });
}

uint64_t ObjectBuilder::addData(const PlacedData &Data) {
  const DataObject &Object = *Data.Object;
  uint8_t Log2Align = Data.Log2Align;
  if (getSection(Data.Home).MayShrink) [[unlikely]]
    Log2Align = padForLinker(Data.Home, Log2Align, 0);
  uint64_t Offset = allocate(Data.Home, Object.Size, Log2Align);
  if (auto &Bytes = getSection(Data.Home).Bytes; !Bytes.empty())
    llvm::copy(Object.Bytes, Bytes.begin() + Offset);
  if (Object.Name != SymbolId::None)
    define(Object.Name, Data.Home, Offset, Object.Size, ObjectSymbol::Data);
  return Offset;
}

llvm::Error ObjectBuilder::addDataRelocation(const PlacedData &Data,
                                             uint64_t At,
                                             const DataRelocation &Field) {
  const Symbol &Owner = M[Data.Object->Name];
  Section &Contents = getSection(Data.Home);
  Fixup R{At + Field.Offset, Field.Addend, use(Field.Target), FixupAbsolute8};
  if (Field.Minus != SymbolId::None) {
    ObjectSymbolId Subtracted = use(Field.Minus);
    if (const ObjectSymbol &From = File.Symbols[Subtracted];
        From.isInSection() && getSection(From.Home).MayShrink) {
      if (!std::has_single_bit(Field.Size) || Field.Size > 8)
        return makeFieldSizeError(Owner.Name, Field.Size);
      unsigned Log2Size = std::countr_zero(Field.Size);
      R.Kind = Format.FirstAddFixup + Log2Size;
      Contents.Fixups.push_back(R);
      Contents.Fixups.push_back(
          {R.Offset, 0, Subtracted, Format.FirstSubtractFixup + Log2Size});
      return llvm::Error::success();
    }
    const ObjectSymbol &Minus = getSymbol(Field.Minus);
    const ObjectSymbol &Plus = File.Symbols[R.Target];
    if (Minus.isInSection() && Plus.Home == Minus.Home &&
        Plus.Link != Linkage::Weak && getSection(Minus.Home).EntrySize == 0) {
      uint64_t Distance = Plus.Value - Minus.Value + Field.Addend;
      unsigned Size = std::min<size_t>(Field.Size, sizeof(Distance));
      unsigned Skipped = Format.IsBigEndian ? Field.Size - Size : 0;
      writeNumber(&Contents.Bytes[R.Offset + Skipped], Distance, Size,
                  Format.IsBigEndian);
      return llvm::Error::success();
    }
    if (Minus.Home != Data.Home)
      return makeSymbolError(Owner, "holds the distance from '" +
                                        M[Field.Minus].Name +
                                        "', which is in another section");
    R.Addend += R.Offset - Minus.Value;
    R.Kind = FixupRelative8;
  }
  if (!std::has_single_bit(Field.Size) || Field.Size > 8)
    return makeFieldSizeError(Owner.Name, Field.Size);
  R.Kind += std::countr_zero(Field.Size);
  Contents.Fixups.push_back(R);
  return llvm::Error::success();
}

void ObjectBuilder::defineCommonsAndLostLabels() {
  for (const DataObject &Object : M.data())
    if (const Symbol &S = M[Object.Name]; S.Link == Linkage::Common)
      define(Object.Name, ObjectSymbol::Common, 1ULL << S.Log2Align,
             std::max<uint64_t>(Object.Size, 1), ObjectSymbol::Data);
  for (uint32_t I = 1; I != M.getSymbolLimit(); ++I) {
    auto Id = static_cast<SymbolId>(I);
    if (M[Id].Role == Symbol::Label && !getSymbol(Id).isInSection()) {
      ObjectSymbol Function = getSymbol(M[Id].Base);
      define(Id, Function.Home, Function.Value, 0, ObjectSymbol::Label);
    }
  }
}

llvm::Error ObjectBuilder::defineAliases() {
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
      ObjectSymbol Base = getSymbol(BaseId);
      if (!Base.isInSection())
        return makeUndefinedBaseError(M[Id], M[BaseId]);
      define(Id, Base.Home, Base.Value + Offset,
             Base.Size - std::min<uint64_t>(Offset, Base.Size),
             IsAlias ? Base.Role : ObjectSymbol::IndirectFunction);
    }
  return llvm::Error::success();
}

llvm::Error ObjectBuilder::checkLocalsAreDefined() const {
  for (auto [Id, Number] : llvm::enumerate(Numbers))
    if (const ObjectSymbol &S = File.Symbols[Number];
        Number != 0 && S.isLocal() && !S.isInSection())
      return makeUndefinedLocalError(M[static_cast<SymbolId>(Id)]);
  return llvm::Error::success();
}

llvm::Error ObjectBuilder::finish() {
  if (!M.Assembly.empty())
    return makeNoAssemblerError();
  if (Sites)
    for (const SiteTables::Table &Table : Sites->finish(Sections))
      addSiteTable(Table);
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
  if (M.Debug)
    if (llvm::Error Failure = Debug.finish(
            M.Debug, Format, [&](SymbolId Id) { return use(Id); }, File))
      return Failure;
  if (llvm::Error Failure = checkLocalsAreDefined())
    return Failure;

  File.SourceName = M.SourceName;
  File.PointerSize = Format.PointerSize;
  File.IsBigEndian = Format.IsBigEndian;
  File.FixupKinds = Format.Fixups;
  for (Section &S : File.Sections) {
    if (S.LinkedTo == SymbolId::None)
      continue;
    if (!getSymbol(S.LinkedTo).isInSection())
      return makeSymbolError(M[S.LinkedTo],
                             "has associated symbols, but no section");
    S.LinkedSection = getSymbol(S.LinkedTo).Home;
  }
  return Consume(File, ModuleTarget);
}

std::unique_ptr<FileWriter> createObjectBuilder(const Module &M,
                                                const TargetEmitter &Target,
                                                bool IsPIC,
                                                ObjectConsumer Consume) {
  return std::make_unique<ObjectBuilder>(M, Target, IsPIC, std::move(Consume));
}

} // namespace dagsel
