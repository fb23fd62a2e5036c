// The functions behind the complex patterns of LoadStore.td.
#pragma once

#include "dagsel/ISel/TargetSelector.h"
#include "dagsel/LoadStore/Tables.h"

namespace dagsel {

/// A frame object may get any offset, since frame layout mends the instruction.
void splitAddress(const MatchContext &Context, SDValue V,
                  ImmediateRange Offsets, MachineOperand *Out);

template <int32_t Least, int32_t Most, int32_t Step>
bool selectBaseAndOffset(const MatchContext &Context, SDValue V,
                         MachineOperand *Out) {
  splitAddress(Context, V, {Least, Most, Step - 1}, Out);
  return true;
}

bool selectFrameAddress(const MatchContext &Context, SDValue V,
                        MachineOperand *Out);
bool selectNearSymbol(const MatchContext &Context, SDValue V,
                      MachineOperand *Out);
bool selectWholeSymbol(const MatchContext &Context, SDValue V,
                       MachineOperand *Out);
bool selectPooled(const MatchContext &Context, SDValue V, MachineOperand *Out);

} // namespace dagsel
