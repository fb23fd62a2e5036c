// What all parts of the AArch64 target share.
#pragma once

#include "dagsel/LoadStore/Tables.h"
#include "dagsel/SelectionDAG/Opcodes.h"

#include "AArch64GenEnums.inc"

namespace dagsel::AArch64 {

/// Numbered as the instructions encode them. The low bit negates one.
// clang-format off
enum CondCode : uint8_t {
  COND_EQ, COND_NE, COND_HS, COND_LO, COND_MI, COND_PL, COND_VS, COND_VC,
  COND_HI, COND_LS, COND_GE, COND_LT, COND_GT, COND_LE,
};
// clang-format on

enum ShiftKind : uint8_t { SHIFT_LSL, SHIFT_LSR, SHIFT_ASR, SHIFT_ROR };

/// An extension is the log2 of its bytes, plus this if it is signed.
inline constexpr unsigned SignedExtension = 4;
/// What an address says of an index that is not extended.
inline constexpr unsigned NoExtension = 3;

} // namespace dagsel::AArch64
