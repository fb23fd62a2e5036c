// Imaginary targets, to reach the parts of the legalizer that no real one does.
#pragma once

#include "dagsel/SelectionDAG/TargetLowering.h"

namespace dagsel::test {

/// It has 32 or 64 bits, either byte order, perhaps narrow integers, vectors
/// and indexed accesses, the operations that every target must have, and some
/// of the others. It has no nodes of its own, so its graphs can be evaluated.
std::unique_ptr<TargetLowering> makeRandomTarget(uint64_t Seed);

} // namespace dagsel::test
