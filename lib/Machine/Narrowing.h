// Replaces instructions by the shorter encodings that their operands allow.
#pragma once

#include "dagsel/Support/Ids.h"

#include <vector>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace dagsel {

struct MachineFunction;
struct MachineInstr;

/// `Reasons`, if given, is told why each instruction that has a narrow form
/// could not take it.
void narrowInstructions(MachineFunction &MF, FeatureMask Features,
                        llvm::raw_ostream *Reasons);

struct NarrowedBlock {
  /// An instruction whose descriptor has no Size counts as four.
  uint32_t Bytes = 0;
  uint16_t LastOpcode = 0;
};
/// What narrowing would make of each block. Nothing is changed.
std::vector<NarrowedBlock> previewNarrowing(const MachineFunction &MF,
                                            FeatureMask Features);

/// What the choice of registers can do for an instruction's size.
struct ShortForm {
  /// Some narrow form has room for its immediates.
  bool Exists = false;
  /// The use that all of those want in the register of the def, or zero.
  uint8_t TiedUse = 0;
};
ShortForm findShortForm(const MachineFunction &MF, const MachineInstr &MI,
                        FeatureMask Features);

} // namespace dagsel
