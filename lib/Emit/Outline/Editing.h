// Moves sequences out of finished functions, and keeps their unwind tables and
// debug info right.
#pragma once

#include "dagsel/Machine/MachineFunction.h"

namespace dagsel::outline {

/// Instructions of one block, by their positions in the function.
struct Sequence {
  uint32_t First, End;
  /// The function that they become.
  SymbolId Name;
};

/// Puts the instructions in the order of their blocks, with nothing between.
void compactInstrs(MachineFunction &MF);

// These two take a function that has been compacted.

MachineFunction makeFunction(const MachineFunction &From, Sequence Moved);
/// `Moved` is in order.
void replaceByCalls(MachineFunction &MF, llvm::ArrayRef<Sequence> Moved);

} // namespace dagsel::outline
