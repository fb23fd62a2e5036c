// The forms that branches take in an assembly file.
#pragma once

#include "dagsel/Emit/TargetEmitter.h"

#include <vector>

namespace dagsel {

/// The function's instructions as the assembly writer prints them. If it cannot
/// be encoded, they stay as they are.
std::vector<MachineInstr> getRelaxedInstrs(const MachineFunction &MF,
                                           const TargetEmitter &Target);

} // namespace dagsel
