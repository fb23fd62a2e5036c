// What a function with inline assembly, or with registers of its own, needs
// before and after allocation.
#pragma once

#include "Machine/EdgeFiller.h"

#include "llvm/Support/Error.h"

namespace dagsel {

/// Fails if a statement would change a register that the frame needs.
llvm::Error prepareStatements(MachineFunction &MF, const TargetInstrInfo &TII);
/// Fails if a call or the frame needs a register that the program has reserved.
llvm::Error checkReservedRegisters(const MachineFunction &MF,
                                   const TargetInstrInfo &TII);
/// Joins each ASM_GOTO with its statement.
llvm::Error finishStatements(MachineFunction &MF, EdgeFiller Edges);

} // namespace dagsel
