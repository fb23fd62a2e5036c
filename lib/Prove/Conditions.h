// Keeps the solver from proving a select's condition right once for each bit.
#pragma once

#include "dagsel/Prove/Query.h"

namespace dagsel::prove {

/// Where both sides of a goal choose between values, and `IsImpossible` shows
/// that their conditions agree, puts the source's in place of the result's.
void shareConditions(Query &Q,
                     llvm::function_ref<bool(const z3::expr &)> IsImpossible);

} // namespace dagsel::prove
