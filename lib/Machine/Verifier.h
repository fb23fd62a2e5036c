// Checks machine code against its descriptors, after each pass.
#pragma once

#include "dagsel/Machine/MachineFunction.h"

#include "llvm/Support/Error.h"

namespace dagsel {

/// The last pass that has run.
enum class MachineStage : uint8_t {
  Selection,
  Sinking,
  Allocation,
  FrameLayout,
  BlockLayout,
  Narrowing,
  Finishing,
};

/// Follows one function, which must track its sources, from Selection on.
class MachineVerifier {
public:
  llvm::Error verify(const MachineFunction &MF, MachineStage After);

private:
  /// Who wrote one unit of the flags for whom, when they were last checked.
  struct FlagHistory {
    // Both are by Source.
    std::vector<std::optional<MachineInstr>> WriterFor;
    std::vector<bool> Writes;
  };
  static llvm::Error verifyFlags(const MachineFunction &MF, MachineStage After,
                                 RegUnitMask Unit, FlagHistory &History);

  RegUnitMask Flags = 0;
  std::vector<FlagHistory> Histories;
};

/// Fails if an immediate of a finished function is outside its operand's range.
/// This much is checked with or without the verifier.
llvm::Error checkImmediates(const MachineFunction &MF);

} // namespace dagsel
