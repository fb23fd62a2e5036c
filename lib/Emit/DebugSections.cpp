#include "Emit/DebugSections.h"

namespace dagsel {

using debug::Field;

Section describeDebugSection(const debug::Sections &All, unsigned Name) {
  Section Made;
  Made.Name = All[Name].Name;
  Made.Kind =
      Name < debug::SplitInfo ? SectionKind::Debug : SectionKind::SplitDebug;
  Made.EntrySize = Name == debug::Strings || Name == debug::SplitStrings;
  return Made;
}

static std::vector<ObjectFile::SourceLine>
findLines(debug::Description &Declared, const debug::WrittenFunction &Own) {
  std::vector<ObjectFile::SourceLine> Lines;
  for (const debug::Code::Row &Row : Own.Body->Rows)
    Lines.push_back(
        {Own.getOffset(Row.At), Row.Source.Line, Row.Source.Discriminator,
         Declared.getPath(Declared.describeFile(Row.Source.File), {})});
  return Lines;
}

/// A linker moves symbols but not addends, so each stretch of code between two
/// cuts needs a symbol of its own.
Fixup DebugSections::locate(uint32_t At, FixupKind Kind, uint32_t Function,
                            debug::Point Where, ObjectFile &File) {
  const debug::WrittenFunction &In = Functions[Function];
  Fixup Made{At, In.getOffset(Where), Starts[Function], Kind};
  uint32_t NumCuts = In.MayShrink ? In.countCutsBefore(Where) : 0;
  if (NumCuts == 0)
    return Made;
  ObjectSymbol Place = File.Symbols[Made.Target];
  Place.Value += Made.Addend;
  ObjectSymbolId &Anchor = AfterCuts[{Function, NumCuts}];
  if (Anchor == 0) {
    Anchor = File.Symbols.size();
    // The last byte of a call may be deleted, but what follows it is not.
    File.Symbols.emplace_back(Place).Value += Where % 2;
  }
  Made.Target = Anchor;
  Made.Addend = Place.Value - File.Symbols[Anchor].Value;
  return Made;
}

llvm::Error
DebugSections::finish(const std::shared_ptr<debug::Description> &Declared,
                      const ObjectFormat &Format,
                      llvm::function_ref<ObjectSymbolId(SymbolId)> Use,
                      ObjectFile &File) {
  Declared->LocatesThreadLocals = Format.ThreadLocalOffsetFixup != 0;
  llvm::Expected<debug::Sections> All = writeDwarf(
      *Declared, Functions, {Format.PointerSize, Format.IsBigEndian});
  if (!All)
    return All.takeError();

  std::array<ObjectSymbolId, debug::NumSections> Anchors{};
  SectionId Next = File.Sections.size();
  for (unsigned Name = 0; Name != debug::SplitInfo; ++Name)
    if (!(*All)[Name].Bytes.empty()) {
      Anchors[Name] = File.Symbols.size();
      File.Symbols.push_back({.Home = Next++});
    }

  for (auto [Name, Written] : llvm::enumerate(*All)) {
    if (Written.Bytes.empty())
      continue;
    Section &Made =
        File.Sections.emplace_back(describeDebugSection(*All, Name));
    Made.Size = Written.Bytes.size();
    Made.Bytes = FlatList<uint8_t>(std::move(Written.Bytes));
    Made.Fixups.reserve(Written.Fields.size());
    for (const Field &Each : Written.Fields) {
      unsigned Log2Size = std::countr_zero(Each.Size);
      FixupKind Kind = FixupAbsolute8 + Log2Size;
      if (Each.Role == Field::SectionOffset) {
        Made.Fixups.push_back(
            {Each.At, Each.From, Anchors[Each.Subject], Kind});
      } else if (Each.Role == Field::CodeAddress) {
        Made.Fixups.push_back(
            locate(Each.At, Kind, Each.Subject, Each.From, File));
        Made.Fixups.back().Addend += Each.From % 2 - Each.To;
      } else if (Each.Role == Field::CodeDistance) {
        Fixup Plus = locate(Each.At, Format.FirstAddFixup + Log2Size,
                            Each.Subject, Each.To, File);
        Fixup Minus = locate(Each.At, Format.FirstSubtractFixup + Log2Size,
                             Each.Subject, Each.From, File);
        // GNU ld 2.40 would add the second addend too.
        Plus.Addend -= std::exchange(Minus.Addend, 0);
        Made.Fixups.insert(Made.Fixups.end(), {Plus, Minus});
      } else {
        if (Each.Role == Field::ThreadLocalOffset)
          Kind = Format.ThreadLocalOffsetFixup;
        Made.Fixups.push_back(
            {Each.At, Each.From, Use(SymbolId{Each.Subject}), Kind});
      }
    }
  }
  File.FindLines = [Declared, Functions = std::move(Functions),
                    Numbers = std::move(Numbers)](ObjectSymbolId Own) {
    return Numbers.contains(Own)
               ? findLines(*Declared, Functions[Numbers.at(Own)])
               : std::vector<ObjectFile::SourceLine>();
  };
  return llvm::Error::success();
}

} // namespace dagsel
