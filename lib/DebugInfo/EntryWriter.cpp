#include "DebugInfo/EntryWriter.h"

#include "llvm/ADT/StringExtras.h"

namespace dagsel::debug {

using namespace llvm::dwarf;

EntryWriter::EntryWriter(Output &Out, bool IsForSplitFile)
    : Out(Out), D(Out.Declared), IsForSplitFile(IsForSplitFile),
      UsesIndices(Out.isVersion5() && IsForSplitFile == Out.isSplit()),
      Entries(Out.All[IsForSplitFile ? SplitInfo : Info]),
      Shapes(Out.All[IsForSplitFile ? SplitAbbreviations : Abbreviations]),
      Texts(Out.All[IsForSplitFile ? SplitStrings : Strings]),
      TextOffsets(Out.All[IsForSplitFile ? SplitStringOffsets : StringOffsets]),
      UnitStarts(D.Units.size()) {
  Values.IsBigEndian = Out.Options.IsBigEndian;
  constexpr size_t UsualBytesPerAttribute = 4;
  Entries.Bytes.reserve(UsualBytesPerAttribute * D.Attributes.size());
  References.reserve(D.Entries.size());
  if (UsesIndices)
    Out.beginTable(TextOffsets, /*HasAddresses=*/false);
}

Form EntryWriter::putNumber(uint64_t Value) {
  unsigned Log2Size =
      (Value > UINT8_MAX) + (Value > UINT16_MAX) + (Value > UINT32_MAX);
  putFixed(Values, Value, 1U << Log2Size);
  return std::array{DW_FORM_data1, DW_FORM_data2, DW_FORM_data4,
                    DW_FORM_data8}[Log2Size];
}

Form EntryWriter::putText(llvm::StringRef Text) {
  uint32_t Offset = Texts.Bytes.size();
  auto [Known, IsNew] = TextNumbers.try_emplace(
      {Text.data(), Text.size()}, UsesIndices ? TextNumbers.size() : Offset);
  if (IsNew)
    putString(Texts, Text);
  if (!UsesIndices) {
    putOffset(Values, Strings, Known->second);
    return DW_FORM_strp;
  }
  if (IsNew && IsForSplitFile)
    putFixed(TextOffsets, Offset, 4);
  else if (IsNew)
    putOffset(TextOffsets, Strings, Offset);
  unsigned Size = llvm::divideCeil(std::bit_width(Known->second | 1), 8);
  putFixed(Values, Known->second, Size);
  return static_cast<Form>(DW_FORM_strx1 + Size - 1);
}

Form EntryWriter::putList(const Attribute &Next) {
  bool IsOfRanges = Next.Role == Attribute::Ranges;
  if (!Out.isVersion5()) {
    putOffset(Values, IsOfRanges ? RangeLists : LocationLists, Next.Value);
    return DW_FORM_sec_offset;
  }
  putUnsigned(Values, Next.Value);
  return IsOfRanges ? DW_FORM_rnglistx : DW_FORM_loclistx;
}

Form EntryWriter::putValue(const Attribute &Next) {
  switch (Next.Role) {
  case Attribute::Flag:
    return DW_FORM_flag_present;
  case Attribute::Number:
    // The base of a unit's ranges is an address, and is zero.
    if (Next.Name != DW_AT_low_pc)
      return putNumber(Next.Value);
    putFixed(Values, Next.Value, Out.Options.AddressSize);
    return DW_FORM_addr;
  case Attribute::Unsigned:
    putUnsigned(Values, Next.Value);
    return DW_FORM_udata;
  case Attribute::Signed:
    putSigned(Values, static_cast<int64_t>(Next.Value));
    return DW_FORM_sdata;
  case Attribute::String:
    return putText(Next.getText());
  case Attribute::Bytes:
    putUnsigned(Values, Next.Size);
    llvm::append_range(Values.Bytes, Next.getText());
    // They are those of a wide number, the lowest first.
    if (Values.IsBigEndian)
      std::reverse(Values.Bytes.end() - Next.Size, Values.Bytes.end());
    return DW_FORM_block;
  case Attribute::Reference: {
    bool IsForeign = D.Entries[Next.Value].Unit != Unit;
    References.push_back({static_cast<uint32_t>(Values.Bytes.size()),
                          static_cast<EntryId>(Next.Value), IsForeign});
    IsForeign ? putOffset(Values, Info, Next.Value) : putFixed(Values, 0, 4);
    return IsForeign ? DW_FORM_ref_addr : DW_FORM_ref4;
  }
  case Attribute::SourceFile:
    return putNumber(Out.getFiles(Unit).getNumber(Next.Value));
  case Attribute::Expression:
    Out.putExpression(Values,
                      llvm::ArrayRef(D.Terms).slice(Next.Value, Next.Size));
    return DW_FORM_exprloc;
  case Attribute::CodeAddress:
    if (!Out.isVersion5()) {
      Out.putAddress(Values, Next.Size, Next.Value);
      return DW_FORM_addr;
    }
    putUnsigned(Values, Out.indexAddress(Field::CodeAddress, Next.Size,
                                         static_cast<int64_t>(Next.Value)));
    return DW_FORM_addrx;
  case Attribute::CodeSize:
    Out.putDistance(
        Values, Next.Size,
        {static_cast<Point>(Next.Value), static_cast<Point>(Next.Value >> 32)},
        4);
    return DW_FORM_data4;
  case Attribute::Locations:
  case Attribute::Ranges:
    return putList(Next);
  case Attribute::SectionOffset:
    putOffset(Values, static_cast<SectionName>(Next.Size), Next.Value);
    return DW_FORM_sec_offset;
  }
  llvm_unreachable("not a kind of attribute");
}

void EntryWriter::writeEntry(EntryId Id) {
  const Entry &Own = D.Entries[Id];
  Offsets[Id] = Entries.Bytes.size() - UnitStarts[Unit];
  Shape.Bytes.clear();
  Values.Bytes.clear();
  Values.Fields.clear();
  size_t FirstReference = References.size();
  putUnsigned(Shape, Own.Tag);
  Shape.Bytes.push_back(Own.FirstChild != 0);
  for (uint32_t At = Own.FirstAttribute; At; At = D.Attributes[At].Next) {
    putUnsigned(Shape, D.Attributes[At].Name);
    Shape.Bytes.push_back(putValue(D.Attributes[At]));
  }

  auto [Known, IsNew] = ShapeNumbers.try_emplace(llvm::toStringRef(Shape.Bytes),
                                                 ShapeNumbers.size() + 1);
  if (IsNew) {
    putUnsigned(Shapes, Known->second);
    putSection(Shapes, Shape);
    Shapes.Bytes.append({0, 0});
  }
  putUnsigned(Entries, Known->second);
  for (Reference &Each : llvm::drop_begin(References, FirstReference))
    Each.At += Entries.Bytes.size();
  putSection(Entries, Values);
}

Extent EntryWriter::writeUnit(EntryId Root, std::optional<uint64_t> Signature) {
  Offsets.resize(D.Entries.size());
  Unit = D.Entries[Root].Unit;
  uint32_t Start = UnitStarts[Unit] = Entries.Bytes.size();
  putFixed(Entries, 0, 4);
  putFixed(Entries, D.Version, 2);
  if (Out.isVersion5())
    Entries.Bytes.append({IsForSplitFile ? DW_UT_split_compile
                          : Signature    ? DW_UT_skeleton
                                         : DW_UT_compile,
                          Out.Options.AddressSize});
  IsForSplitFile ? putFixed(Entries, 0, 4)
                 : putOffset(Entries, Abbreviations, 0);
  if (!Out.isVersion5())
    Entries.Bytes.push_back(Out.Options.AddressSize);
  if (Signature)
    putFixed(Entries, *Signature, 8);

  for (EntryId Id = Root; Id != 0;) {
    writeEntry(Id);
    if (D.Entries[Id].FirstChild != 0) {
      Id = D.Entries[Id].FirstChild;
      continue;
    }
    for (; Id != Root && D.Entries[Id].NextSibling == 0;
         Id = D.Entries[Id].Parent)
      Entries.Bytes.push_back(0);
    Id = D.Entries[Id].NextSibling;
  }
  endTable(Entries, Start);
  return {Start, static_cast<uint32_t>(Entries.Bytes.size())};
}

void EntryWriter::finish() {
  for (const Reference &Each : References)
    if (!Each.IsForeign)
      writeNumber(&Entries.Bytes[Each.At], Offsets[Each.To], 4,
                  Entries.IsBigEndian);
  for (Field &Each : Entries.Fields)
    if (Each.Role == Field::SectionOffset && Each.Subject == Info)
      Each.From = UnitStarts[D.Entries[Each.From].Unit] + Offsets[Each.From];
  Shapes.Bytes.push_back(0);
  if (UsesIndices)
    endTable(TextOffsets, 0);
}

} // namespace dagsel::debug
