// Replaces instructions by the shorter encodings that their operands allow.
#pragma once

#include "dagsel/Support/Ids.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace dagsel {

struct MachineFunction;

/// `Reasons`, if given, is told why each instruction that has a narrow form
/// could not take it.
void narrowInstructions(MachineFunction &MF, FeatureMask Features,
                        llvm::raw_ostream *Reasons);

} // namespace dagsel
