// Turns what the matcher selected into the calculator's own IR.
#pragma once

#include "Bytecode.h"

#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/SelectionDAG/Opcodes.h"

#include "llvm/Support/Error.h"

#include "CalcGenEnums.inc"

/// Each virtual register becomes a slot of its own.
llvm::Expected<calc::Program> translate(const dagsel::MachineFunction &MF);
