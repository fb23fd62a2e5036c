// Looks for one or two instructions that compute a fragment.
#pragma once

#include "Prove/Programs/Draft.h"
#include "dagsel/Prove/Solver.h"

namespace dagsel::prove {

/// A proved pattern of one instruction, or else, if `TriesPairs`, of two.
std::optional<Draft> searchForPattern(const Description &Desc, Toolbox &Box,
                                      const Fragment &Wanted, bool TriesPairs,
                                      unsigned Limit, Answers &Known);

} // namespace dagsel::prove
