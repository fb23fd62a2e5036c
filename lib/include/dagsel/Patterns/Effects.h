// Whether instructions load, store or have side effects, from their patterns.
#pragma once

#include "dagsel/Patterns/PatternSet.h"

namespace dagsel::tblgen {

/// By opcode. Reports each declaration that contradicts a pattern, and each
/// pattern with an effect that none of its instructions has.
std::vector<Effects> inferEffects(const PatternSet &Set);

} // namespace dagsel::tblgen
