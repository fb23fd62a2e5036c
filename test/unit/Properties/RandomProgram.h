// Random programs for the optimizer. They have few types and operations, but
// loops, gotos, helpers, and expressions and accesses that recur.
#pragma once

#include "RandomFunction.h"

#include <map>

namespace dagsel::test {

/// Each calls only those before it.
using Helpers = std::map<SymbolId, SelectionDAG>;

/// Builds `void f(buffer)`, as buildRandomFunction does, and what it calls. A
/// second call for one module gives the same program, with the same symbols.
BufferLayout buildRandomProgram(SelectionDAG &DAG, SymbolId Name, uint64_t Seed,
                                Helpers &Called);

} // namespace dagsel::test
