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
    Made.Bytes = std::move(Written.Bytes);
    Made.Fixups.reserve(Written.Fields.size());
    for (const Field &Each : Written.Fields) {
      Fixup &F = Made.Fixups.emplace_back(Fixup{
          Each.At, Each.From, 0, FixupAbsolute8 + std::countr_zero(Each.Size)});
      if (Each.Role == Field::CodeAddress) {
        F.Target = Starts[Each.Subject];
        F.Addend = Functions[Each.Subject].getOffset(Each.From) + Each.From % 2;
      } else {
        F.Target = Each.Role == Field::SectionOffset
                       ? Anchors[Each.Subject]
                       : Use(SymbolId{Each.Subject});
      }
      if (Each.Role == Field::ThreadLocalOffset)
        F.Kind = Format.ThreadLocalOffsetFixup;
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
