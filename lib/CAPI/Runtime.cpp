// The part of the C API that is for language runtimes.

#include "Handles.h"

using namespace dagsel::embed;

static_assert(DAGSEL_CC_FAST == int(Convention::Fast) &&
              DAGSEL_CC_TAIL == int(Convention::Tail) &&
              DAGSEL_CC_AAPCS_VFP == int(Convention::AAPCSWithVFP));

/// The lowest byte of a struct's type. The rest is its handle.
constexpr uint8_t StructKind = 5;
constexpr uint64_t StampBits = ~uint64_t{UINT32_MAX};

CStruct dagsel::embed::toCStruct(dagsel_type Type) {
  if (static_cast<uint8_t>(Type) != StructKind)
    return {};
  return {(Type & StampBits) | (Type & ~StampBits) >> 8};
}

void dagsel_set_convention(dagsel_builder *B, unsigned Calling,
                           unsigned Flags) {
  if (!B)
    return;
  if (Calling > DAGSEL_CC_AAPCS_VFP)
    return B->use().fail("a calling convention is not known");
  if (Flags > DAGSEL_NEVER_COLLECTS)
    return B->use().fail(UnknownFlags);
  B->Calling = static_cast<Convention>(Calling);
  B->MayCollect = Flags == 0;
}

dagsel_type dagsel_declare_c_struct(dagsel_builder *B,
                                    const dagsel_field *Fields, size_t Count,
                                    uint32_t Size, uint32_t Align) {
  if (!B)
    return DAGSEL_VOID;
  std::vector<Field> Converted;
  for (const dagsel_field &Each : toSpan(B, Fields, Count))
    Converted.push_back(
        {toType(B, Each.type), Each.offset, Each.type == DAGSEL_POINTER});
  CStruct Made = B->use().declareCStruct(Converted, Size, Align);
  dagsel_type Type =
      (Made.Bits & StampBits) | (Made.Bits << 8 & ~StampBits) | StructKind;
  if (toCStruct(Type) != Made)
    B->use().fail("a module has more than 16,777,216 structs");
  return Made ? Type : DAGSEL_VOID;
}

void dagsel_tag_last(dagsel_builder *B, uint64_t Tag) {
  if (B)
    B->use().tagLast(Tag);
}

void dagsel_trap_if(dagsel_builder *B, dagsel_value Condition, uint64_t Tag) {
  if (B)
    B->use().trapIf({Condition.bits}, Tag);
}

dagsel_value dagsel_mark_reference(dagsel_builder *B, dagsel_value Address) {
  return {B ? B->use().markReference({Address.bits}).Bits : 0};
}

dagsel_variable dagsel_create_reference(dagsel_builder *B) {
  return {B ? B->use().createReference().Bits : 0};
}

static dagsel_site viewSite(const ActiveSite &Of) {
  return {Of.Tag, Of.References.data(), Of.References.size(), Of.FramePointer};
}

int dagsel_find_site(const void *Address, dagsel_site *Out) {
  std::optional<Site> Found = findSite(Address);
  if (Found && Out)
    *Out = viewSite({*Found});
  return Found.has_value();
}

void dagsel_for_each_active_site(dagsel_site_visitor *Visit, void *Context) {
  if (Visit)
    forEachActiveSite([&](const ActiveSite &Each) {
      dagsel_site View = viewSite(Each);
      Visit(Context, &View);
    });
}

void dagsel_pin_register(dagsel_builder *B, const char *Name,
                         int RestoresOnExit) {
  if (B)
    B->use().pinRegister(toText(Name), RestoresOnExit != 0);
}

dagsel_value dagsel_get_pinned(dagsel_builder *B) {
  return {B ? B->use().getPinned().Bits : 0};
}

void dagsel_set_pinned(dagsel_builder *B, dagsel_value New) {
  if (B)
    B->use().setPinned({New.bits});
}

dagsel_block dagsel_create_landing_pad(dagsel_builder *B,
                                       const dagsel_global *Caught,
                                       size_t Count, int CleansUp) {
  if (!B)
    return {};
  std::vector<Global> Types;
  for (dagsel_global Each : toSpan(B, Caught, Count))
    Types.push_back({Each.bits});
  return {B->use().createLandingPad(Types, CleansUp != 0).Bits};
}

void dagsel_set_landing_pad(dagsel_builder *B, dagsel_block Pad) {
  if (B)
    B->use().setLandingPad({Pad.bits});
}

dagsel_value dagsel_get_exception(dagsel_builder *B, dagsel_block Pad) {
  return {B ? B->use().getException({Pad.bits}).Bits : 0};
}

dagsel_value dagsel_begin_catch(dagsel_builder *B, dagsel_value Exception) {
  return {B ? B->use().beginCatch({Exception.bits}).Bits : 0};
}

void dagsel_end_catch(dagsel_builder *B) {
  if (B)
    B->use().endCatch();
}

void dagsel_resume(dagsel_builder *B, dagsel_value Exception) {
  if (B)
    B->use().resume({Exception.bits});
}

void dagsel_set_personality(dagsel_builder *B, dagsel_global Routine) {
  if (B)
    B->use().setPersonality({Routine.bits});
}
