// Finds the base, scaled index and displacement that add up to a value.
#pragma once

#include "dagsel/ISel/TargetSelector.h"

namespace dagsel::X86 {

// The complex patterns of the description. Each writes the three operands of an
// address.

/// Always succeeds: at worst the whole value is the base.
bool selectAddress(const MatchContext &Context, SDValue V, MachineOperand *Out);
/// Succeeds if one LEA computes the value better than its own operation would.
bool selectLEA(const MatchContext &Context, SDValue V, MachineOperand *Out);
/// For a GlobalAddress: where the address of its symbol is kept.
bool selectGOTEntry(const MatchContext &Context, SDValue V,
                    MachineOperand *Out);
bool selectPooledConstant(const MatchContext &Context, SDValue V,
                          MachineOperand *Out);
/// Whether the block at hand is a loop by itself that makes no call, so that
/// the allocator can keep its constants in registers.
bool isInTightLoop(const MatchContext &Context);
/// selectPooledConstant, for the memory operand of arithmetic.
bool selectPooledOperand(const MatchContext &Context, SDValue V,
                         MachineOperand *Out);

} // namespace dagsel::X86
