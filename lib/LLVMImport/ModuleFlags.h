// What a module asks for as a whole: its flags, and its kinds of metadata.
#pragma once

#include "dagsel/Support/TargetChoices.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace dagsel {

class Module;
class TargetLowering;

/// The tiny model is served by the small one.
enum class CodeModel : uint8_t { Small, Kernel, Medium, Large };

/// What bears on each function.
struct ModuleFlags {
  bool MarksBranchTargets = false, UsesShadowStack = false;
  /// For functions that do not say.
  bool SignsReturnAddress = false, SignsInLeaf = false, SignsWithKeyB = false;
  bool LibraryAvoidsPLT = false;
  CodeModel Model = CodeModel::Small;
  /// Past the small models, a variable of more bytes is far from the code.
  uint64_t LargeDataThreshold = 0;
  /// A variable of at most so many bytes goes near the global pointer.
  uint64_t SmallDataLimit = 0;
  bool HasAbsoluteAddresses = false;
  bool HasLargeSections = false;
  /// Some access is marked !nontemporal.
  bool HasStreams = false;
  /// As in FunctionInfo.
  uint16_t KnownStackAlign = 0, WantedStackAlign = 0;

  /// Where the stack guard's secret is, unless the target is to say: in a
  /// variable, or at a symbol or an offset in a segment.
  llvm::StringRef GuardSymbol;
  unsigned GuardSegment = 0;
  int64_t GuardOffset = 0;
  /// A flag that puts the secret in a place that is not supported.
  llvm::StringRef RefusedGuardFlag;
};

/// Also adds to `M` the note that tells the linker how the code is protected.
llvm::Expected<ModuleFlags> readModuleFlags(const llvm::Module &IR,
                                            const TargetLowering &Target,
                                            Module &M);

/// What one walk over all of a module's instructions finds.
struct ModuleSurvey {
  /// Of some metadata, or nothing.
  std::string Refusal;
  bool HasInlineAssembly = false, HasStreams = false, HasProfile = false;
  /// So that tables can start at the size that they will need.
  llvm::DenseMap<const llvm::Function *, uint32_t> NumInstructions{};
};
ModuleSurvey surveyModule(const llvm::Module &IR);

TargetChoices readTargetChoices(const llvm::Module &IR);

} // namespace dagsel
