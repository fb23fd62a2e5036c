// The entry to a library that extends a built-in target. dagsel_add_target
// compiles it with Targets.cpp and the sources of the target DAGSEL_BASE, so
// the library takes the triples and the options that the built-in one does.

#include "Targets.h"

#include "dagsel/Compiler/TargetPlugin.h"

#include DAGSEL_BASE_HEADER

namespace dagsel {

static std::unique_ptr<Subtarget>
createExtendedSubtarget(const SubtargetOptions &Options, std::string &Refusal) {
  // A target has features that only it may set, such as those of its ABI. So an
  // extension marks its own with an x, as RISC-V does.
  llvm::SmallVector<const char *> Own;
  for (const char *Name : DAGSEL_BASE::FeatureNames)
    if (Name[0] == 'x')
      Own.push_back(Name);
  llvm::Expected<std::unique_ptr<Subtarget>> Made =
      createKnownSubtarget(Options, Own);
  if (Made)
    return std::move(*Made);
  Refusal = toString(Made.takeError());
  return nullptr;
}

} // namespace dagsel

DAGSEL_TARGET_PLUGIN("", dagsel::createExtendedSubtarget);
