// The forms of each load and store at a base and an offset.
#pragma once

#include "AArch64.h"
#include "dagsel/Machine/MachineFunction.h"

namespace dagsel::AArch64 {

/// A form that does not exist is zero. Those that move their base are the ones
/// that a prologue or an epilogue uses.
struct AccessForms {
  uint8_t Size;
  uint16_t Single, Pair = 0, SingleMoving = 0, PairMoving = 0;
};

inline const AccessForms *findAccessForms(const MachineFunction &MF,
                                          MachineInstr MI) {
  static constexpr std::array All = std::to_array<AccessForms>({
      {8, LDRX, LDPX, LDRX_post, LDPX_post},
      {8, STRX, STPX, STRX_pre, STPX_pre},
      {8, LDRD, LDPD, LDRD_post, LDPD_post},
      {8, STRD, STPD, STRD_pre, STPD_pre},
      {4, LDRW, LDPW},
      {4, STRW, STPW},
      {4, LDRSW, LDPSW},
      {4, LDRS, LDPS},
      {4, STRS, STPS},
      {16, LDRQ, LDPQ},
      {16, STRQ, STPQ},
      {1, LDRB},
      {1, STRB},
      {2, LDRH},
      {2, STRH},
  });
  if (MF.getDesc(MI).mayLoad() || MF.getDesc(MI).mayStore())
    for (const AccessForms &Forms : All)
      if (MI.Opcode == Forms.Single || MI.Opcode == Forms.Pair ||
          MI.Opcode == Forms.SingleMoving || MI.Opcode == Forms.PairMoving)
        return &Forms;
  return nullptr;
}

} // namespace dagsel::AArch64
