// The steps that a function with stack maps takes besides those of any other.
#pragma once

#include "Machine/FrameLowering.h"

#include "llvm/Support/Error.h"

namespace dagsel {

/// Before allocation: refuses what no stack map could describe.
llvm::Error checkStackMaps(const MachineFunction &MF);

/// After frame layout: gives each value of a stack map its base and offset.
llvm::Error placeStackMaps(MachineFunction &MF, const FrameLowering &Frames,
                           const FrameConvention &ABI);

} // namespace dagsel
