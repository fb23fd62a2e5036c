// The descriptions in the tree that the program was built from.
#pragma once

#include "dagsel/Prove/Description.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

namespace dagsel::prove {

inline constexpr const char *FoldSemantics =
    DAGSEL_SOURCE_DIR "/lib/SelectionDAG/Rules/Semantics.td";

inline llvm::Expected<std::string> findSemanticsOf(llvm::StringRef Target) {
  std::string Folder = llvm::StringSwitch<const char *>(Target)
                           .Case("x86_64", "X86")
                           .Case("thumb2", "Thumb2")
                           .Case("aarch64", "AArch64")
                           .Case("riscv64", "RISCV")
                           .Default("");
  if (Folder.empty())
    return llvm::createStringError(
        "the target '" + Target +
        "' is none of x86_64, thumb2, aarch64 and riscv64");
  return DAGSEL_SOURCE_DIR "/targets/" + Folder + "/" + Folder + "Semantics.td";
}

/// Includes are looked for in `Folders`, beside the file, and then in the tree.
inline llvm::Expected<std::unique_ptr<Description>>
loadInSourceTree(llvm::StringRef Path, std::vector<std::string> Folders = {}) {
  Folders.push_back(llvm::sys::path::parent_path(Path).str());
  Folders.emplace_back(DAGSEL_SOURCE_DIR "/include");
  Folders.emplace_back(DAGSEL_SOURCE_DIR "/lib/SelectionDAG");
  return Description::load(Path, Folders);
}

} // namespace dagsel::prove
