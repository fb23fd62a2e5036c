// The descriptions that were installed with the program, or else those in the
// tree that it was built from.
#pragma once

#include "dagsel/Prove/Description.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace dagsel::prove {

struct SourceTree {
  /// The folders that hold dagsel/Target, each target's folder, and Rules.
  std::string Includes, Targets, Folds;
};

inline SourceTree findSourceTree() {
  std::string Program = llvm::sys::fs::getMainExecutable("dag-prove", nullptr);
  std::string Folder = llvm::sys::path::parent_path(Program).str();
  std::string Data = Folder + "/" DAGSEL_INSTALLED_DATA;
  if (llvm::sys::fs::is_directory(Data))
    return {Folder + "/" DAGSEL_INSTALLED_INCLUDES, Data + "/targets", Data};
  return {DAGSEL_SOURCE_DIR "/include", DAGSEL_SOURCE_DIR "/targets",
          DAGSEL_SOURCE_DIR "/lib/SelectionDAG"};
}

inline std::string findFoldSemantics() {
  return findSourceTree().Folds + "/Rules/Semantics.td";
}

inline llvm::Expected<std::string> findSemanticsOf(llvm::StringRef Target) {
  if (Target == "riscv32")
    return findSourceTree().Targets + "/RISCV/RISCV32Semantics.td";
  std::string Folder = llvm::StringSwitch<const char *>(Target)
                           .Case("x86_64", "X86")
                           .Case("thumb2", "Thumb2")
                           .Case("aarch64", "AArch64")
                           .Case("riscv64", "RISCV")
                           .Default("");
  if (Folder.empty())
    return llvm::createStringError(
        "the target '" + Target +
        "' is none of x86_64, thumb2, aarch64, riscv32 and riscv64");
  return findSourceTree().Targets + "/" + Folder + "/" + Folder +
         "Semantics.td";
}

/// Includes are looked for in `Folders`, beside the file, and then in the tree.
inline llvm::Expected<std::unique_ptr<Description>>
loadInSourceTree(llvm::StringRef Path, std::vector<std::string> Folders = {}) {
  Folders.push_back(llvm::sys::path::parent_path(Path).str());
  SourceTree Tree = findSourceTree();
  Folders.push_back(Tree.Includes);
  Folders.push_back(Tree.Folds);
  // An extension includes the files of its target by their bare names.
  std::error_code Problem;
  for (llvm::sys::fs::directory_iterator Target(Tree.Targets, Problem), End;
       !Problem && Target != End; Target.increment(Problem))
    Folders.push_back(Target->path());
  return Description::load(Path, Folders);
}

} // namespace dagsel::prove
