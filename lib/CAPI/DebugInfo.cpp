// The C API's debug info.

#include "Handles.h"

#include <algorithm>

using namespace dagsel::embed;

static_assert(DAGSEL_AS_SIGNED == int(Encoding::Signed) &&
              DAGSEL_AS_UNSIGNED == int(Encoding::Unsigned) &&
              DAGSEL_AS_FLOAT == int(Encoding::Float) &&
              DAGSEL_AS_BOOLEAN == int(Encoding::Boolean) &&
              DAGSEL_AS_CHARACTER == int(Encoding::Character));

dagsel_source_file dagsel_declare_file(dagsel_builder *B, const char *Path) {
  return {B ? B->use().declareFile(toText(Path)).Bits : 0};
}

dagsel_source_type dagsel_declare_basic_type(dagsel_builder *B,
                                             const char *Name, unsigned How,
                                             uint32_t Size) {
  auto Known = static_cast<Encoding>(std::min<unsigned>(How, UINT8_MAX));
  return {B ? B->use().declareBasicType(toText(Name), Known, Size).Bits : 0};
}

dagsel_source_type dagsel_declare_pointer_type(dagsel_builder *B,
                                               dagsel_source_type To) {
  return {B ? B->use().declarePointerType({To.bits}).Bits : 0};
}

dagsel_source_type dagsel_declare_array_type(dagsel_builder *B,
                                             dagsel_source_type Element,
                                             uint32_t Count) {
  return {B ? B->use().declareArrayType({Element.bits}, Count).Bits : 0};
}

dagsel_source_type dagsel_declare_struct_type(dagsel_builder *B,
                                              const char *Name, uint32_t Size) {
  return {B ? B->use().declareStructType(toText(Name), Size).Bits : 0};
}

void dagsel_add_field(dagsel_builder *B, dagsel_source_type Owner,
                      const char *Name, dagsel_source_type Type,
                      uint32_t Offset) {
  if (B)
    B->use().addField({Owner.bits}, toText(Name), {Type.bits}, Offset);
}

void dagsel_describe_data(dagsel_builder *B, dagsel_global Of, const char *Name,
                          dagsel_source_type Type, dagsel_source_file File,
                          uint32_t Line) {
  if (B)
    B->use().describeData({Of.bits}, toText(Name), {Type.bits},
                          {{File.bits}, Line});
}

void dagsel_describe_function(dagsel_builder *B, const char *Name,
                              dagsel_source_file File, uint32_t Line,
                              dagsel_source_type Returned) {
  if (B)
    B->use().describeFunction(toText(Name), {{File.bits}, Line},
                              {Returned.bits});
}

void dagsel_set_location(dagsel_builder *B, dagsel_source_file File,
                         uint32_t Line, uint32_t Column) {
  if (B)
    B->use().setLocation({{File.bits}, Line, Column});
}

void dagsel_describe_variable(dagsel_builder *B, dagsel_variable Of,
                              const char *Name, dagsel_source_type Type,
                              unsigned Parameter) {
  if (B)
    B->use().describeVariable({Of.bits}, toText(Name), {Type.bits}, Parameter);
}

void dagsel_describe_slot(dagsel_builder *B, dagsel_value Slot,
                          const char *Name, dagsel_source_type Type,
                          unsigned Parameter) {
  if (B)
    B->use().describeSlot({Slot.bits}, toText(Name), {Type.bits}, Parameter);
}
