// What a module asks for as a whole: its flags, and its kinds of metadata.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Module;
} // namespace llvm

namespace dagsel {

class Module;
class TargetLowering;

/// What bears on each function.
struct ModuleFlags {
  bool MarksBranchTargets = false, UsesShadowStack = false;
  /// For functions that do not say.
  bool SignsReturnAddress = false, SignsInLeaf = false, SignsWithKeyB = false;
  bool LibraryAvoidsPLT = false;
  bool HasDebugInfo = false;
  /// The variable with the stack guard's secret, if the module chooses that.
  llvm::StringRef GuardSymbol;
  /// A flag that puts the secret in a place that is not supported.
  llvm::StringRef RefusedGuardFlag;
};

/// Also adds to `M` the note that tells the linker how the code is protected.
llvm::Expected<ModuleFlags> readModuleFlags(const llvm::Module &IR,
                                            const TargetLowering &Target,
                                            Module &M);

/// The refusal of some metadata in the module, or nothing.
std::string checkMetadata(const llvm::Module &IR);

} // namespace dagsel
