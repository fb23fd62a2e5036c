// Makes allocated code survive a second return from setjmp or vfork.
#pragma once

#include "Machine/RegAlloc/Allocation.h"

namespace dagsel::regalloc {

/// The blocks from `NumSelectedBlocks` on are those that were put on edges.
void prepareSecondReturns(Allocation &State, uint32_t NumSelectedBlocks);

} // namespace dagsel::regalloc
