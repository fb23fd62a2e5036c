// Confirms a register allocation without trusting the allocator.
#pragma once

#include "dagsel/Machine/TargetInstrInfo.h"

#include "llvm/Support/Error.h"

namespace dagsel {

/// Succeeds if on every path each instruction of `After` reads the values that
/// it read in `Before`, in registers that it accepts, and if no callee-saved
/// register outside `SavedUnits` is written. `Commuted` lists the instructions
/// of `Before` whose first two uses were exchanged.
llvm::Error checkAllocation(MachineFunction Before,
                            const MachineFunction &After,
                            const TargetInstrInfo &TII, RegUnitMask SavedUnits,
                            llvm::ArrayRef<MachineInstr> Commuted = {});

} // namespace dagsel
