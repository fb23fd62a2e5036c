// Hands the tags and stack maps of a graph on to its instructions.
#pragma once

#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/SelectionDAG/Schedule.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"

#include "llvm/Support/Error.h"

namespace dagsel {

/// Fills `MF.Sites`. The last two arguments are those of selectNotes.
llvm::Error
selectSites(const SelectionDAG &DAG, const Schedule &Order,
            llvm::ArrayRef<SDValue> Roots,
            llvm::function_ref<std::optional<VirtReg>(SDValue)> FindRegister,
            MachineFunction &MF);

/// Keeps the pinned register from the allocator and from peepholes.
llvm::Error pinRegister(MachineFunction &MF);

} // namespace dagsel
