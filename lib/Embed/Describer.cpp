// The Builder's debug info.

#include "Embed/BuilderImpl.h"
#include "dagsel/DebugInfo/Simple.h"
#include "dagsel/Emit/TargetEmitter.h"

namespace dagsel::embed {

using namespace llvm::dwarf;
using debug::EntryId;

debug::FileId Builder::Impl::find(SourceFile Named) {
  auto Id = static_cast<uint32_t>(Named.Bits);
  bool IsKnown = Named.Bits >> 32 == ModuleStamp && M.Debug && Id != 0 &&
                 Id < M.Debug->Files.size();
  return check(IsKnown, "a source file is not one of this module") ? Id : 0;
}

EntryId Builder::Impl::find(SourceType Named) {
  auto Id = static_cast<uint32_t>(Named.Bits);
  bool IsKnown = Named.Bits >> 32 == ModuleStamp && M.Debug &&
                 Id < M.Debug->Entries.size() && TypeSizes.contains(Id);
  return check(IsKnown, "a source type is not one of this module") ? Id : 0;
}

EntryId Builder::Impl::addType(unsigned Tag, std::string_view Name,
                               uint64_t Size) {
  // A variable counts its bits in 32.
  constexpr uint64_t MaxSize = UINT32_MAX / 8;
  if (!check(M.Debug != nullptr,
             "a source type comes before any source file") ||
      !check(Size <= MaxSize, "a source type has 512 MiB or more"))
    return 0;
  EntryId Own = M.Debug->add(Tag, M.Debug->Units.front().Root);
  M.Debug->setString(Own, DW_AT_name, M.save(Name));
  M.Debug->set(Own, DW_AT_byte_size, debug::Attribute::Number, Size);
  TypeSizes[Own] = Size;
  return Own;
}

SourceFile Builder::declareFile(std::string_view Path) {
  if (!Self->check(!Path.empty() && Path.find('\0') == std::string_view::npos,
                   "the path of a source file is empty, or holds a zero byte"))
    return {};
  llvm::StringRef Kept = Self->M.save(Path);
  if (!Self->M.Debug)
    Self->M.Debug = debug::makeSimpleDescription(Kept);
  return Self->makeHandle<SourceFile>(Self->ModuleStamp,
                                      Self->M.Debug->addFile({{}, Kept}));
}

SourceType Builder::declareBasicType(std::string_view Name, Encoding How,
                                     uint32_t Size) {
  static constexpr std::array Codes{DW_ATE_signed, DW_ATE_unsigned,
                                    DW_ATE_float, DW_ATE_boolean,
                                    DW_ATE_unsigned_char};
  Self->check(index(How) < Codes.size(), "a source type has no known encoding");
  Self->check(!Name.empty() && Size != 0,
              "a basic type needs a name and a size");
  EntryId Own = Self->addType(DW_TAG_base_type, Name, Size);
  if (Own == 0)
    return {};
  Self->M.Debug->setNumber(Own, DW_AT_encoding, Codes[index(How)]);
  return Self->makeHandle<SourceType>(Self->ModuleStamp, Own);
}

SourceType Builder::declarePointerType(SourceType To) {
  EntryId Pointee = Self->findIfAny(To);
  EntryId Own =
      Self->addType(DW_TAG_pointer_type, {}, Self->Pointer.getStoreSize());
  if (Own == 0)
    return {};
  Self->M.Debug->setReference(Own, DW_AT_type, Pointee);
  return Self->makeHandle<SourceType>(Self->ModuleStamp, Own);
}

SourceType Builder::declareArrayType(SourceType Element, uint32_t Count) {
  EntryId Each = Self->find(Element);
  EntryId Own = Self->addType(DW_TAG_array_type, {},
                              uint64_t{Count} * Self->TypeSizes.lookup(Each));
  if (Own == 0)
    return {};
  debug::Description &Declared = *Self->M.Debug;
  Declared.setReference(Own, DW_AT_type, Each);
  Declared.set(Declared.add(DW_TAG_subrange_type, Own), DW_AT_count,
               debug::Attribute::Unsigned, Count);
  return Self->makeHandle<SourceType>(Self->ModuleStamp, Own);
}

SourceType Builder::declareStructType(std::string_view Name, uint32_t Size) {
  EntryId Own = Self->addType(DW_TAG_structure_type, Name, Size);
  return Own == 0 ? SourceType()
                  : Self->makeHandle<SourceType>(Self->ModuleStamp, Own);
}

void Builder::addField(SourceType Struct, std::string_view Name,
                       SourceType Type, uint32_t Offset) {
  EntryId Owner = Self->find(Struct), Held = Self->find(Type);
  if (Held == 0 ||
      !Self->check(Self->M.Debug->Entries[Owner].Tag == DW_TAG_structure_type,
                   "only a struct has fields") ||
      !Self->check(Held != Owner && uint64_t{Offset} + Self->TypeSizes[Held] <=
                                        Self->TypeSizes[Owner],
                   "the field '" + llvm::Twine(Name) +
                       "' does not fit in its struct"))
    return;
  debug::Description &Declared = *Self->M.Debug;
  EntryId Own = Declared.add(DW_TAG_member, Owner);
  Declared.setString(Own, DW_AT_name, Self->M.save(Name));
  Declared.setReference(Own, DW_AT_type, Held);
  Declared.set(Own, DW_AT_data_member_location, debug::Attribute::Number,
               Offset);
}

void Builder::describeData(Global Of, std::string_view Name, SourceType Type,
                           Location Where) {
  SymbolId Id = Self->find(Of);
  debug::FileId In = Self->find(Where.File);
  EntryId Held = Self->find(Type);
  const Symbol &Named = Self->M[Id];
  if (!Self->check(Named.Role == Symbol::Data && Named.IsDefined,
                   "'" + Named.Name +
                       "' is described, but is not data that has been defined"))
    return;
  debug::Description &Declared = *Self->M.Debug;
  EntryId Own = Declared.add(DW_TAG_variable, Declared.Units.front().Root);
  Declared.setString(Own, DW_AT_name, Self->M.save(Name));
  Declared.setPlace(Own, In, Where.Line);
  Declared.setReference(Own, DW_AT_type, Held);
  Declared.setFlag(Own, DW_AT_external, Named.Link != Linkage::Internal);
  const TargetEmitter &Target = Self->Pipeline->getSubtarget().getEmitter();
  if (Named.ThreadLocal == TLSModel::None)
    Declared.setExpression(Own, DW_AT_location,
                           debug::Term{DW_OP_addr, 0, index(Id)});
  else if (Target.getFormat().ThreadLocalOffsetFixup != 0)
    Declared.setExpression(Own, DW_AT_location,
                           debug::Term{debug::Term::ThreadLocal, 0, index(Id)});
}

void Builder::describeFunction(std::string_view Name, Location Where,
                               SourceType Result) {
  debug::FileId In = Self->find(Where.File);
  EntryId Returned = Self->findIfAny(Result);
  Tape &Recorded = Self->Recorded;
  if (!Self->checkInFunction() ||
      !Self->check(!Recorded.Debug, "it is described twice"))
    return;
  debug::Description &Declared = *Self->M.Debug;
  EntryId Own =
      debug::addSimpleFunction(Declared, Self->M.save(Name), In, Where.Line);
  Declared.setReference(Own, DW_AT_type, Returned);
  Declared.setFlag(Own, DW_AT_external,
                   Self->M[Recorded.Info.Symbol].Link != Linkage::Internal);
  Recorded.Debug = debug::beginSimpleFunction(Own, In, Where.Line);
}

bool Builder::Impl::checkDescribed() {
  return checkInFunction() &&
         check(Recorded.Debug != nullptr, "describeFunction must come first");
}

void Builder::setLocation(Location Where) {
  debug::FileId In = Self->find(Where.File);
  if (!Self->checkDescribed())
    return;
  Self->Recorded.Debug->Locations.push_back({In, Where.Line, Where.Column});
  Self->Recorded.LocationStarts.push_back(Self->Recorded.Steps.size());
}

std::optional<uint32_t> Builder::Impl::addVariable(std::string_view Name,
                                                   SourceType Type,
                                                   unsigned Parameter,
                                                   uint64_t Room) {
  EntryId Held = find(Type);
  if (!checkDescribed() ||
      !check(TypeSizes[Held] <= Room, "the type of '" + llvm::Twine(Name) +
                                          "' is larger than what holds it"))
    return std::nullopt;
  debug::Function &Source = *Recorded.Debug;
  EntryId Own = M.Debug->addDetached(Parameter != 0 ? DW_TAG_formal_parameter
                                                    : DW_TAG_variable);
  M.Debug->setString(Own, DW_AT_name, M.save(Name));
  M.Debug->setReference(Own, DW_AT_type, Held);
  Source.Variables.push_back({Own, 0, 8 * TypeSizes[Held], Parameter});
  return Source.Variables.size() - 1;
}

void Builder::describeVariable(Variable Of, std::string_view Name,
                               SourceType Type, unsigned Parameter) {
  Tape &Recorded = Self->Recorded;
  auto Id = Self->find(Of, Recorded.Variables.size(), "a variable");
  if (!Id)
    return;
  if (auto Named = Self->addVariable(Name, Type, Parameter,
                                     Recorded.Variables[*Id].getStoreSize()))
    Recorded.NamedVariables.emplace_back(*Id, *Named);
}

void Builder::describeSlot(Value Slot, std::string_view Name, SourceType Type,
                           unsigned Parameter) {
  const Step *Made = Self->find(Slot);
  if (!Made ||
      !Self->check(Made->Opc == ISD::FrameIndex,
                   "'" + llvm::Twine(Name) + "' is not in a stack slot"))
    return;
  if (auto Named = Self->addVariable(Name, Type, Parameter,
                                     Self->Recorded.Frame[Made->Payload].Size))
    Self->Recorded.NamedSlots.emplace_back(Made->Payload, *Named);
}

} // namespace dagsel::embed
