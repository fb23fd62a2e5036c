// The C library has atexit only as an archive member, since each library needs
// one that passes on its own __dso_handle. So does each module of the JIT.
#pragma once

#include "dagsel/Support/Ids.h"

namespace dagsel {
class Module;
class SelectionDAG;
} // namespace dagsel

namespace dagsel::jit {

/// If the module uses atexit without defining it, makes the symbol local and
/// returns it. Otherwise returns none.
SymbolId claimAtExit(Module &M);
void buildAtExit(SymbolId AtExit, SelectionDAG &DAG);

} // namespace dagsel::jit
