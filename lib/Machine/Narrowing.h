// Replaces instructions by the shorter encodings that their operands allow.
#pragma once

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace dagsel {

struct MachineFunction;

/// `Reasons`, if given, is told why each instruction that has a narrow form
/// could not take it.
void narrowInstructions(MachineFunction &MF, llvm::raw_ostream *Reasons);

} // namespace dagsel
