// Says where the allocator's instructions come from, and why they are there.
#pragma once

#include "Machine/RegAlloc/Allocation.h"

namespace dagsel::regalloc {

// Both need a function that tracks its sources.

/// Comes before either allocator.
[[gnu::cold]] void findDefSources(Allocation &State);
/// The function's last instruction does `M`.
[[gnu::cold]] void traceMove(const Allocation &State, Move M);

/// As a Placement has it.
uint32_t getPlace(Location In);

} // namespace dagsel::regalloc
