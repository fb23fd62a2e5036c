#include "dagsel/Compiler/LoadTarget.h"

#include "llvm/Support/DynamicLibrary.h"

namespace dagsel {

llvm::Error loadTargets(llvm::ArrayRef<std::string> Paths,
                        CompilerOptions &Options) {
  for (const std::string &Path : Paths) {
    // Without a slash, the loader would not look in the current folder.
    std::string Why,
        Explicit = Path.find('/') == std::string::npos ? "./" + Path : Path;
    auto Library =
        llvm::sys::DynamicLibrary::getPermanentLibrary(Explicit.c_str(), &Why);
    if (!Library.isValid())
      return llvm::createStringError(Why);
    void *Plugin = Library.getAddressOfSymbol("DagselTargetPlugin");
    if (!Plugin)
      return llvm::createStringError("'" + Path +
                                     "' has no DAGSEL_TARGET_PLUGIN");
    Options.Plugins.push_back(static_cast<const TargetPlugin *>(Plugin));
  }
  return llvm::Error::success();
}

} // namespace dagsel
