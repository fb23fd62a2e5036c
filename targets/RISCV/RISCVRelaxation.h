// Lets the linker shorten calls and addresses.
#pragma once

#include "dagsel/Emit/TargetEmitter.h"

namespace dagsel::RISCV {

/// For an instruction that has just been encoded, and whose fixups are those
/// from `First` on.
void addRelaxationFixups(const MachineFunction &MF, const MachineInstr &MI,
                         CodeCursor &Out, size_t First);

} // namespace dagsel::RISCV
