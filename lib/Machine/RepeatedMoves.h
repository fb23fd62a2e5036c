// Removes the allocator's copies, spills, reloads and constants that would put
// a value where it is already.
#pragma once

#include "dagsel/Machine/MachineFunction.h"

namespace dagsel {

class FlowGraph;

/// `LiveOuts` gains the registers whose values now last longer.
void removeRepeatedMoves(MachineFunction &MF, const FlowGraph &Flow,
                         llvm::MutableArrayRef<RegUnitMask> LiveOuts);

} // namespace dagsel
