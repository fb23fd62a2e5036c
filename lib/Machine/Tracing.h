// Keeps a function's MachineTrace up to date. Each function here needs one.
// They are marked cold, or g++ would spend on them what it may inline.
#pragma once

#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/Machine/MachineTrace.h"

namespace dagsel {

class TargetInstrInfo;

/// Gives the cause to those of `Instrs` that have no Source.
[[gnu::cold]] void addCause(MachineFunction &MF,
                            llvm::MutableArrayRef<MachineInstr> Instrs,
                            Cause Added);

// Each of these comes right after its pass.

[[gnu::cold]] void traceAllocation(const MachineFunction &MF);
[[gnu::cold]] void traceLandingPads(MachineFunction &MF);
[[gnu::cold]] void traceFrameLayout(const MachineFunction &MF);
/// `Order` has the position that each block had before.
[[gnu::cold]] void traceBlockLayout(MachineFunction &MF,
                                    llvm::ArrayRef<uint32_t> Order);

/// Runs the target's last pass, which may add blocks anywhere.
[[gnu::cold]] void finishAndTrace(MachineFunction &MF,
                                  const TargetInstrInfo &TII);

} // namespace dagsel
