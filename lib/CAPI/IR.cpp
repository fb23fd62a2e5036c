// The two functions of the C API that need the importer.

#include "dagsel/Embed/IR.h"

#include "Handles.h"

using namespace dagsel::embed;

/// Why the call cannot be made, or null.
static const char *findMistake(const dagsel_builder &B, const void *IR) {
  if (B.HasUnknownFlags)
    return UnknownFlags;
  return IR ? nullptr : "the IR is null";
}

const char *dagsel_compile_ir(dagsel_builder *B, const void *IR, size_t IRSize,
                              size_t *Size) {
  if (!B)
    return reportNothing(Size);
  if (const char *Mistake = findMistake(*B, IR))
    return B->keep(Result<std::string>::failure(Mistake), Size);
  return B->keep(compileIR({static_cast<const char *>(IR), IRSize}, B->How),
                 Size);
}

dagsel_module *dagsel_load_ir(dagsel_builder *B, const void *IR, size_t IRSize,
                              dagsel_resolver *Resolve, void *Context,
                              unsigned Flags) {
  if (!B)
    return nullptr;
  std::optional<JITOptions> Linking =
      getJITOptions(*B, Resolve, Context, Flags);
  if (const char *Mistake = Linking ? findMistake(*B, IR) : UnknownFlags)
    return B->keep(Result<JITModule>::failure(Mistake));
  return B->keep(
      loadIR({static_cast<const char *>(IR), IRSize}, B->How, *Linking));
}
