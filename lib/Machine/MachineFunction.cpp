#include "dagsel/Machine/MachineFunction.h"

#include "dagsel/Support/Growth.h"

namespace dagsel {

void MachineFunction::restartInstrs() {
  std::swap(OldInstrs, Instrs);
  Instrs.clear();
  reserveAmply(Instrs, 2 * OldInstrs.size());
}

void MachineFunction::clear() {
  Info = {};
  HasCalls = NeedsFramePointer = RanOutOfEvictions = false;
  Blocks.clear();
  Instrs.clear();
  Operands.clear();
  Edges.clear();
  EdgeArgs.clear();
  Params.clear();
  VirtRegClasses.clear();
  WideImmediates.clear();
  Frame.clear();
  Constants.clear();
  JumpTables.clear();
  JumpTableEntries.clear();
  Unwinding = nullptr;
  UnwindMarks.clear();
}

} // namespace dagsel
