// The part of the C API that loads code, or hands it over to be placed.

#include "Handles.h"

using namespace dagsel::embed;

std::optional<JITOptions> dagsel::embed::getJITOptions(const dagsel_builder &B,
                                                       dagsel_resolver *Resolve,
                                                       void *Context,
                                                       unsigned Flags) {
  if (Flags >= 2 * DAGSEL_JITDUMP)
    return std::nullopt;
  JITOptions Linking{.SearchProcess = !(Flags & DAGSEL_NO_PROCESS_SYMBOLS),
                     .WritePerfMap = (Flags & DAGSEL_PERF_MAP) != 0,
                     .RegisterWithGDB = (Flags & DAGSEL_GDB) != 0,
                     .WriteJitDump = (Flags & DAGSEL_JITDUMP) != 0,
                     .Namespace = B.Names.Shared.get()};
  if (Resolve)
    Linking.Resolve = [=](std::string_view Name) {
      return Resolve(Context, std::string(Name).c_str());
    };
  return Linking;
}

dagsel_module *dagsel_builder::keep(Result<JITModule> Made) {
  LastFailure = Made.error();
  return Made ? new dagsel_module{std::move(*Made)} : nullptr;
}

dagsel_module *dagsel_load(dagsel_builder *B, dagsel_resolver *Resolve,
                           void *Context, unsigned Flags) {
  if (!B)
    return nullptr;
  std::optional<JITOptions> Linking =
      getJITOptions(*B, Resolve, Context, Flags);
  if (!Linking || B->HasUnknownFlags)
    B->Wrapped.fail(UnknownFlags);
  return B->keep(B->Wrapped.load(Linking.value_or(JITOptions())));
}

void *dagsel_lookup(const dagsel_module *Module, const char *Name) {
  return Module ? Module->Loaded.lookup(toText(Name)) : nullptr;
}

int dagsel_redirect(const dagsel_module *Module, const char *Name,
                    const void *Target) {
  return Module && Module->Loaded.redirect(toText(Name), Target);
}

void dagsel_unload(dagsel_module *Module) { delete Module; }

int dagsel_holds_code(const dagsel_module *Module, const void *Address) {
  return Module && Module->Loaded.holdsCode(Address);
}

int dagsel_is_loaded_code(const void *Address) { return isLoadedCode(Address); }

dagsel_namespace *dagsel_create_namespace() {
  return new dagsel_namespace{std::make_shared<JITNamespace>()};
}

void dagsel_destroy_namespace(dagsel_namespace *Names) { delete Names; }

void dagsel_set_namespace(dagsel_builder *B, const dagsel_namespace *Names) {
  if (B)
    B->Names = Names ? *Names : dagsel_namespace();
}

void *dagsel_lookup_in(const dagsel_namespace *Names, const char *Name) {
  return Names ? Names->Shared->lookup(toText(Name)) : nullptr;
}

int dagsel_redirect_in(const dagsel_namespace *Names, const char *Name,
                       const void *Target) {
  return Names && Names->Shared->redirect(toText(Name), Target);
}

static std::vector<dagsel_range>
viewRanges(const std::vector<PlaceableCode::Range> &Ranges) {
  std::vector<dagsel_range> Views;
  Views.reserve(Ranges.size());
  for (const PlaceableCode::Range &Each : Ranges)
    Views.push_back({Each.Name.c_str(), Each.Offset, Each.Size});
  return Views;
}

const dagsel_code *dagsel_take_code(dagsel_builder *B) {
  if (!B)
    return nullptr;
  if (B->HasUnknownFlags)
    B->Wrapped.fail(UnknownFlags);
  Result<PlaceableCode> Made = B->Wrapped.takeCode();
  B->LastFailure = Made.error();
  if (!Made)
    return nullptr;
  auto &[View, Owner, Relocations, Symbols, Sections] = B->LastCode;
  Owner = std::move(*Made);
  Relocations.clear();
  for (const auto &[Offset, Symbol, Addend] : Owner.Relocations)
    Relocations.push_back(
        {Offset, Symbol.empty() ? nullptr : Symbol.c_str(), Addend});
  Symbols = viewRanges(Owner.Symbols);
  Sections = viewRanges(Owner.Sections);
  View = {Owner.Bytes.data(), Owner.Bytes.size(), Owner.Align,
          Relocations.data(), Relocations.size(), Symbols.data(),
          Symbols.size(),     Sections.data(),    Sections.size()};
  return &View;
}
