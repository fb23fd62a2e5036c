// The two functions of the C API that need the importer.

#include "dagsel/Embed/IR.h"

#include "Handles.h"

using namespace dagsel::embed;

static std::string_view viewIR(const void *IR, size_t Size) {
  return IR ? std::string_view(static_cast<const char *>(IR), Size) : "";
}

const char *dagsel_compile_ir(dagsel_builder *B, const void *IR, size_t IRSize,
                              size_t *Size) {
  return B->keep(B->HasUnknownFlags ? Result<std::string>::failure(UnknownFlags)
                                    : compileIR(viewIR(IR, IRSize), B->How),
                 Size);
}

dagsel_module *dagsel_load_ir(dagsel_builder *B, const void *IR, size_t IRSize,
                              dagsel_resolver *Resolve, void *Context,
                              unsigned Flags) {
  std::optional<JITOptions> Linking = getJITOptions(Resolve, Context, Flags);
  if (!Linking || B->HasUnknownFlags)
    return B->keep(Result<JITModule>::failure(UnknownFlags));
  return B->keep(loadIR(viewIR(IR, IRSize), B->How, *Linking));
}
