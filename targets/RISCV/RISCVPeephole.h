// Rewrites allocated code so that more of it has a compressed form.
#pragma once

#include "dagsel/Machine/MachineFunction.h"

namespace dagsel::RISCV {

/// The arguments are those of TargetInstrInfo::finishBlock.
void prepareForCompression(MachineFunction &MF, uint32_t First,
                           RegUnitMask LiveOut);

} // namespace dagsel::RISCV
