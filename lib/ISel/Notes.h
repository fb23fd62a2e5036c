// Carries debug info from a graph to its instructions.
#pragma once

#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/SelectionDAG/Schedule.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel {

/// Sets `MF.Debug`, and tracks the sources. `Roots` has, by instruction, the
/// node that it was selected for. `FindRegister` may give none.
void selectNotes(
    const SelectionDAG &DAG, const Schedule &Order,
    llvm::ArrayRef<SDValue> Roots,
    llvm::function_ref<std::optional<VirtReg>(SDValue)> FindRegister,
    MachineFunction &MF);

} // namespace dagsel
