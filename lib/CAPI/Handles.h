// What the pointers of the C API point to.
#pragma once

#include "dagsel-c/dagsel.h"
#include "dagsel/Embed/Builder.h"

// NOLINTBEGIN(readability-identifier-naming)
struct dagsel_module {
  dagsel::embed::JITModule Loaded;
};

struct dagsel_namespace {
  std::shared_ptr<const dagsel::embed::JITNamespace> Shared;
};

struct dagsel_builder {
  explicit dagsel_builder(const dagsel::embed::Options &How)
      : How(How), Wrapped(How) {}

  /// For a call that goes on with the module, or begins the next.
  dagsel::embed::Builder &use() {
    LastFailure.clear();
    return Wrapped;
  }
  /// Each keeps the reason, and returns null, if there is no value.
  const char *keep(dagsel::embed::Result<std::string> Made, size_t *Size);
  dagsel_module *keep(dagsel::embed::Result<dagsel::embed::JITModule> Made);

  dagsel::embed::Options How;
  dagsel::embed::Builder Wrapped;
  std::string LastFile, LastFailure;
  /// The builder was made with flags that this version does not know.
  bool HasUnknownFlags = false;
  dagsel_namespace Names;
  /// Of the function types that are passed.
  dagsel::embed::Convention Calling = dagsel::embed::Convention::C;
  bool MayCollect = true;

  /// What dagsel_take_code last gave, and all that it points to.
  struct {
    dagsel_code View{};
    dagsel::embed::PlaceableCode Owner;
    std::vector<dagsel_relocation> Relocations;
    std::vector<dagsel_range> Symbols, Sections;
  } LastCode;
};
// NOLINTEND(readability-identifier-naming)

namespace dagsel::embed {
/// None if there are flags that this version does not know.
std::optional<JITOptions> getJITOptions(const dagsel_builder &B,
                                        dagsel_resolver *Resolve, void *Context,
                                        unsigned Flags);
/// The result of a function that makes a file, if it has no builder.
inline const char *reportNothing(size_t *Size) {
  if (Size)
    *Size = 0;
  return nullptr;
}
template <typename T>
std::span<const T> toSpan(dagsel_builder *B, const T *Items, size_t Count) {
  if (Items || Count == 0)
    return {Items, Count};
  B->use().fail("a list that is not empty is null");
  return {};
}
MVT toType(dagsel_builder *B, dagsel_type Type);
/// None if it is another type.
CStruct toCStruct(dagsel_type Type);
inline std::string_view toText(const char *Text) { return Text ? Text : ""; }
inline constexpr const char *UnknownFlags = "some flags are not known";
} // namespace dagsel::embed
