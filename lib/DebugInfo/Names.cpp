// GNU's lists of a unit's names, from which a linker makes gdb's index.

#include "DebugInfo/Output.h"

namespace dagsel::debug {

using namespace llvm::dwarf;

/// The entry that says what `Id` is called, and in which scope.
static EntryId findDeclaration(const Description &D, EntryId Id) {
  for (unsigned Link : {DW_AT_abstract_origin, DW_AT_specification})
    if (const Attribute *Found = D.find(Id, Link))
      Id = Found->Value;
  return Id;
}

static std::string qualify(const Description &D, EntryId Id) {
  std::string Whole;
  for (; D.Entries[Id].Parent != 0; Id = D.Entries[Id].Parent) {
    const Attribute *Name = D.find(Id, DW_AT_name);
    unsigned Tag = D.Entries[Id].Tag;
    bool IsOpenEnum = Tag == DW_TAG_enumeration_type && !Whole.empty() &&
                      !D.find(Id, DW_AT_enum_class);
    if (!Name && Whole.empty() && Tag != DW_TAG_namespace)
      return {};
    if (!IsOpenEnum && (Name || Tag == DW_TAG_namespace))
      Whole.insert(0, (Name ? Name->getText() : "(anonymous namespace)").str() +
                          (Whole.empty() ? "" : "::"));
  }
  return Whole;
}

static GDBIndexEntryKind classify(const Description &D, EntryId Id) {
  auto Tag = static_cast<llvm::dwarf::Tag>(D.Entries[Id].Tag);
  if (D.find(Id, DW_AT_declaration))
    return GIEK_NONE;
  if (Tag == DW_TAG_subprogram)
    return GIEK_FUNCTION;
  if (Tag == DW_TAG_variable || Tag == DW_TAG_enumerator)
    return GIEK_VARIABLE;
  return isType(Tag) || Tag == DW_TAG_namespace ? GIEK_TYPE : GIEK_NONE;
}

void writeNames(Output &Out, EntryId Root, Extent Header,
                llvm::ArrayRef<uint32_t> Offsets) {
  const Description &D = Out.Declared;
  std::array<size_t, NumSections> Starts{};
  for (SectionName Each : {PublicNames, PublicTypes}) {
    constexpr unsigned Version = 2;
    Section &To = Out.All[Each];
    Starts[Each] = To.Bytes.size();
    putFixed(To, 0, 4);
    putFixed(To, Version, 2);
    putOffset(To, Info, Header.Begin);
    putFixed(To, Header.End - Header.Begin, 4);
  }

  for (std::vector<EntryId> Open{Root}; !Open.empty();) {
    EntryId Parent = Open.back();
    Open.pop_back();
    for (EntryId Id = D.Entries[Parent].FirstChild; Id;
         Id = D.Entries[Id].NextSibling) {
      GDBIndexEntryKind Kind = classify(D, Id);
      if (Kind == GIEK_TYPE)
        Open.push_back(Id);
      EntryId Declaration = findDeclaration(D, Id);
      std::string Name = Kind == GIEK_NONE ? "" : qualify(D, Declaration);
      if (Name.empty())
        continue;
      bool IsType = Kind == GIEK_TYPE && D.Entries[Id].Tag != DW_TAG_namespace;
      bool IsExternal =
          Kind == GIEK_TYPE || D.find(Declaration, DW_AT_external);
      Section &To = Out.All[IsType ? PublicTypes : PublicNames];
      putFixed(To, Offsets[Id], 4);
      To.Bytes.push_back(PubIndexEntryDescriptor(
                             Kind, IsExternal ? GIEL_EXTERNAL : GIEL_STATIC)
                             .toBits());
      putString(To, Name);
    }
  }

  for (SectionName Each : {PublicNames, PublicTypes}) {
    putFixed(Out.All[Each], 0, 4);
    endTable(Out.All[Each], Starts[Each]);
  }
}

} // namespace dagsel::debug
