// For a target on which the instruction after a branch runs before the branch
// takes effect.
#pragma once

#include "dagsel/Machine/CallConv.h"
#include "dagsel/Machine/MachineFunction.h"

namespace dagsel {

/// Puts just before each instruction with a delay slot one that may run there.
void chooseDelayedInstrs(MachineFunction &MF, const FrameConvention &ABI);
/// Exchanges each such pair. Only writing the code may follow.
void moveIntoDelaySlots(MachineFunction &MF);

} // namespace dagsel
