// All units share the tables of abbreviations, strings, addresses and lists.

#include "DebugInfo/EntryWriter.h"

#include "llvm/Support/xxhash.h"

namespace dagsel::debug {

using namespace llvm::dwarf;

/// Says where the code of a unit is, and where the tables for it are.
static void describeTables(Output &Out, EntryId Root, uint32_t Number,
                           llvm::ArrayRef<uint32_t> Functions,
                           ListWriter &Ranges) {
  Description &D = Out.Declared;
  const Unit &Own = D.Units[Number];
  D.setString(Root, DW_AT_comp_dir, D.Files[Own.Source].Directory);
  D.setFlag(Root, DW_AT_GNU_pubnames, Own.ListsNames);
  if (Out.isVersion5())
    D.set(Root, DW_AT_addr_base, Attribute::SectionOffset, TableBase,
          Addresses);
  if (Out.isVersion5() && !Out.isSplit())
    D.set(Root, DW_AT_str_offsets_base, Attribute::SectionOffset, TableBase,
          StringOffsets);
  if (Functions.empty())
    return;
  if (Out.isVersion5())
    D.set(Root, DW_AT_rnglists_base, Attribute::SectionOffset, ListTableBase,
          RangeLists);
  if (Out.isVersion5() && !Out.All[LocationLists].Bytes.empty())
    D.set(Root, DW_AT_loclists_base, Attribute::SectionOffset, ListTableBase,
          LocationLists);
  D.set(Root, DW_AT_low_pc, Attribute::Number, 0);
  D.set(Root, DW_AT_ranges, Attribute::Ranges, Ranges.begin());
  for (uint32_t Each : Functions) {
    Ranges.enter(Each);
    Ranges.add({0, Out.Functions[Each].Body->End});
  }
  Ranges.end();
}

static void addLines(Output &Out, EntryId Root, uint32_t Unit,
                     llvm::ArrayRef<uint32_t> Functions) {
  uint32_t Offset =
      Out.Options.AssemblerFiles ? 0 : writeLines(Out, Unit, Functions);
  Out.Declared.set(Root, DW_AT_stmt_list, Attribute::SectionOffset, Offset,
                   Lines);
}

/// A table of lines is written before its unit, and lists the files of both.
static void numberFiles(Output &Out) {
  const Description &D = Out.Declared;
  for (const Entry &Each : D.Entries)
    for (uint32_t At = Each.FirstAttribute; At; At = D.Attributes[At].Next)
      if (D.Attributes[At].Role == Attribute::SourceFile)
        Out.getFiles(Each.Unit).getNumber(D.Attributes[At].Value);
}

/// The object keeps a skeleton of the unit, with all that needs relocating.
static void writeSplit(Output &Out, llvm::ArrayRef<uint32_t> Functions) {
  Description &D = Out.Declared;
  Unit Whole = D.Units.front();
  D.setString(Whole.Root, DW_AT_dwo_name, D.SplitFile);
  EntryWriter Apart(Out, /*IsForSplitFile=*/true);
  Apart.writeUnit(Whole.Root, 0);
  Apart.finish();
  constexpr size_t SignatureOffset = 12;
  uint64_t Signature = llvm::xxh3_64bits(Out.All[SplitInfo].Bytes) ^
                       llvm::xxh3_64bits(Out.All[SplitStrings].Bytes);
  writeNumber(&Out.All[SplitInfo].Bytes[SignatureOffset], Signature,
              sizeof Signature, Out.Options.IsBigEndian);

  EntryId Skeleton = D.addDetached(DW_TAG_skeleton_unit);
  D.setString(Skeleton, DW_AT_dwo_name, D.SplitFile);
  ListWriter Ranges(Out, RangeLists);
  describeTables(Out, Skeleton, 0, Functions, Ranges);
  addLines(Out, Skeleton, 0, Functions);
  Ranges.finish();
  EntryWriter Kept(Out, /*IsForSplitFile=*/false);
  Extent Header = Kept.writeUnit(Skeleton, Signature);
  Kept.finish();
  if (Whole.ListsNames)
    writeNames(Out, Whole.Root, Header, Apart.Offsets);
}

static void writeWhole(Output &Out,
                       llvm::ArrayRef<std::vector<uint32_t>> Functions,
                       ListWriter &Ranges) {
  EntryWriter Entries(Out, /*IsForSplitFile=*/false);
  for (auto [Number, Each] : llvm::enumerate(Out.Declared.Units)) {
    if (Out.Declared.Entries[Each.Root].FirstChild == 0)
      continue;
    describeTables(Out, Each.Root, Number, Functions[Number], Ranges);
    addLines(Out, Each.Root, Number, Functions[Number]);
    Extent Header = Entries.writeUnit(Each.Root);
    if (Each.ListsNames)
      writeNames(Out, Each.Root, Header, Entries.Offsets);
  }
  Entries.finish();
}

/// Each time that one of these lists grows, all of it moves to fresh pages. So
/// they start with more room than the functions are likely to need.
static void makeRoom(Description &D,
                     llvm::ArrayRef<WrittenFunction> Functions) {
  constexpr size_t EntriesPerPart = 4, AttributesPerEntry = 4;
  size_t NumParts = 0;
  for (const WrittenFunction &Each : Functions)
    NumParts += Each.Body->Scopes.size() + Each.Body->FirstPlaces.size() +
                Each.Body->Calls.size() + Each.Body->Arguments.size();
  D.Entries.reserve(D.Entries.size() + EntriesPerPart * NumParts);
  D.Attributes.reserve(AttributesPerEntry * D.Entries.capacity());
  D.Terms.reserve(D.Entries.capacity());
}

llvm::Expected<Sections> writeDwarf(Description &Declared,
                                    llvm::ArrayRef<WrittenFunction> Functions,
                                    const WriterOptions &Options) {
  if (!Declared.SplitFile.empty() && Declared.Version != 5)
    return llvm::createStringError("split debug info needs DWARF 5");
  makeRoom(Declared, Functions);
  Declared.describeUnits();
  Output Out(Declared, Functions, Options);
  ListWriter Locations(Out, Out.isSplit() ? SplitLocationLists : LocationLists);
  ListWriter Ranges(Out, Out.isSplit() ? SplitRangeLists : RangeLists);
  std::vector<std::vector<uint32_t>> ByUnit =
      addInstances(Out, Locations, Ranges);
  Declared.describeRest();
  if (!Declared.Refusal.empty())
    return llvm::createStringError(Declared.Refusal);
  if (Declared.Entries.size() == 1 + Declared.Units.size() && !Out.isSplit())
    return Sections{};
  Locations.finish();
  numberFiles(Out);
  if (Out.isSplit())
    writeSplit(Out, ByUnit.front());
  else
    writeWhole(Out, ByUnit, Ranges);
  Ranges.finish();
  if (Out.isVersion5())
    endTable(Out.All[Addresses], 0);
  return std::move(Out.All);
}

} // namespace dagsel::debug
