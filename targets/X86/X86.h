// What all parts of the x86-64 target share.
#pragma once

#include "dagsel/Machine/InstrDesc.h"
#include "dagsel/SelectionDAG/Opcodes.h"
#include "dagsel/Support/Ids.h"

#include <array>

#include "X86GenEnums.inc"

namespace dagsel::X86 {

/// The three operands of an address.
///
/// The base is a register, a frame object, a symbol, a pool constant, a jump
/// table or None. The index is a register or None, and its TargetFlags are the
/// log2 of its scale. The displacement is an immediate, and its TargetFlags are
/// a Segment.
///
/// An address with a symbolic base and no index is relative to RIP, unless the
/// symbol is MO_TPOFF or MO_ABSOLUTE. With an index it is absolute, so
/// position-independent code can have one only beside MO_TPOFF.
enum : unsigned { AddrBase, AddrIndex, AddrDisplacement, NumAddrOperands };

enum Segment : uint8_t { NoSegment, SegmentFS, SegmentGS };

/// The TargetFlags of a symbol: which of its addresses is meant.
enum SymbolFlag : uint8_t {
  MO_NO_FLAG,
  /// Its entry in the procedure linkage table.
  MO_PLT,
  /// The entry of the global offset table that holds its address.
  MO_GOTPCREL,
  /// Its distance from the thread pointer.
  MO_TPOFF,
  /// The entry of the global offset table that holds that distance.
  MO_GOTTPOFF,
  /// The argument for __tls_get_addr.
  MO_TLSGD,
  /// The address itself, in 32 bits with a sign.
  MO_ABSOLUTE,
};

/// Numbered as the instructions encode them.
enum CondCode : uint8_t {
  COND_O,
  COND_NO,
  COND_B,
  COND_AE,
  COND_E,
  COND_NE,
  COND_BE,
  COND_A,
  COND_S,
  COND_NS,
  COND_P,
  COND_NP,
  COND_L,
  COND_GE,
  COND_LE,
  COND_G,
};

constexpr CondCode getOppositeCondition(CondCode CC) {
  return static_cast<CondCode>(CC ^ 1);
}

} // namespace dagsel::X86
