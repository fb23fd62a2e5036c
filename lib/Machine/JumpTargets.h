// Marks the places where an indirect jump may land.
#pragma once

#include "dagsel/Machine/TargetInstrInfo.h"

namespace dagsel {

/// Follows block layout.
void markJumpTargets(MachineFunction &MF, const TargetInstrInfo &TII);

} // namespace dagsel
