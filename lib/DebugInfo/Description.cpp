#include "dagsel/DebugInfo/Description.h"

namespace dagsel::debug {

using namespace llvm::dwarf;

EntryId Description::addUnit(FileId Source) {
  auto Root = static_cast<EntryId>(Entries.size());
  Entries.push_back({DW_TAG_compile_unit, static_cast<uint32_t>(Units.size())});
  Units.push_back({Root, Source});
  setString(Root, DW_AT_name, Files[Source].Name);
  return Root;
}

FileId Description::addFile(const File &Added) {
  Files.push_back(Added);
  auto Id = static_cast<FileId>(Files.size() - 1);
  return FilesByPath.try_emplace(getPath(Id, {}), Id).first->second;
}

EntryId Description::addDetached(unsigned Tag) {
  Entries.push_back({static_cast<uint16_t>(Tag)});
  return Entries.size() - 1;
}

void Description::attach(EntryId Id, EntryId Parent) {
  Entry &Above = Entries[Parent];
  Entries[Id].Unit = Above.Unit;
  Entries[Id].Parent = Parent;
  (Above.LastChild ? Entries[Above.LastChild].NextSibling : Above.FirstChild) =
      Id;
  Above.LastChild = Id;
}

EntryId Description::add(unsigned Tag, EntryId Parent) {
  EntryId Id = addDetached(Tag);
  attach(Id, Parent);
  return Id;
}

EntryId Description::describe(Key Named, EntryId Parent) {
  if (Parent != 0 && Entries[Named].Parent == 0)
    attach(Named, Parent);
  return Named;
}

void Description::set(EntryId Owner, unsigned Name, Attribute::Kind Role,
                      uint64_t Value, uint32_t Size) {
  auto Id = static_cast<uint32_t>(Attributes.size());
  Attributes.push_back({static_cast<uint16_t>(Name), Role, 0, Size, Value});
  Entry &Own = Entries[Owner];
  (Own.LastAttribute ? Attributes[Own.LastAttribute].Next
                     : Own.FirstAttribute) = Id;
  Own.LastAttribute = Id;
}

void Description::setExpression(EntryId Owner, unsigned Name,
                                llvm::ArrayRef<Term> Value) {
  if (Value.empty())
    return;
  set(Owner, Name, Attribute::Expression, Terms.size(), Value.size());
  Terms.insert(Terms.end(), Value.begin(), Value.end());
}

void Description::setPlace(EntryId Owner, FileId In, unsigned Line) {
  if (In == 0 || Line == 0)
    return;
  set(Owner, DW_AT_decl_file, Attribute::SourceFile, In);
  setNumber(Owner, DW_AT_decl_line, Line);
}

const Attribute *Description::find(EntryId Owner, unsigned Name) const {
  for (uint32_t At = Entries[Owner].FirstAttribute; At;
       At = Attributes[At].Next)
    if (Attributes[At].Name == Name)
      return &Attributes[At];
  return nullptr;
}

std::string Description::getPath(FileId Id, const Unit &Within) const {
  const File &Named = Files[Id];
  // An empty name would end the list of files.
  std::string Name = Named.Name.empty() ? "<unknown>" : Named.Name.str();
  if (Name.starts_with('/') || Named.Directory.empty() ||
      Named.Directory == Files[Within.Source].Directory)
    return Name;
  return Named.Directory.str() + '/' + Name;
}

} // namespace dagsel::debug
