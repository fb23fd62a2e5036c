#include "dagsel/Machine/MachineFunction.h"

namespace dagsel {

void MachineFunction::clear() {
  Info = {};
  HasCalls = NeedsFramePointer = false;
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
