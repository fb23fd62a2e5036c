// What all parts of the Thumb-2 target share.
#pragma once

#include "dagsel/LoadStore/Tables.h"
#include "dagsel/SelectionDAG/Opcodes.h"

#include <array>
#include <bit>
#include <optional>

#include "Thumb2GenEnums.inc"

namespace dagsel::Thumb2 {

inline constexpr unsigned WordSize = 4;
/// Of inline assembly: an instruction, and an IT that the assembler may add.
inline constexpr unsigned MaxLineSize = 6;

/// The TargetFlags of a symbol: what the literal that stands for it holds.
enum SymbolFlag : uint8_t {
  MO_ABSOLUTE,
  /// Its distance from the code.
  MO_PCREL,
  /// The distance to its entry in the global offset table.
  MO_GOT,
  /// Its distance from the thread pointer.
  MO_TPOFF,
  /// The distance to the entry of the global offset table that holds that.
  MO_GOTTPOFF,
  /// The distance to the argument for __tls_get_addr.
  MO_TLSGD,
};

/// Numbered as the instructions encode them. The low bit negates.
enum CondCode : uint8_t {
  COND_EQ,
  COND_NE,
  COND_HS,
  COND_LO,
  COND_MI,
  COND_PL,
  COND_VS,
  COND_VC,
  COND_HI,
  COND_LS,
  COND_GE,
  COND_LT,
  COND_GT,
  COND_LE,
  COND_AL,
};

enum ShiftKind : uint8_t { ShiftLSL, ShiftLSR, ShiftASR, ShiftROR };

inline bool isV6M(FeatureMask Features) {
  return (Features & (FeatureBaseline | FeatureV8M)) == FeatureBaseline;
}

inline unsigned numberOf(PhysReg Reg) {
  return Machine.Registers[Reg].Encoding;
}
inline bool isLowRegister(PhysReg Reg) { return Reg >= R0 && Reg <= R7; }

/// The twelve bits that stand for a constant in most instructions: a byte that
/// is repeated in one of four patterns, or shifted left by any amount.
constexpr std::optional<uint32_t> encodeModifiedImmediate(uint32_t Value) {
  uint32_t Low = Value & 0xFF, Second = Value >> 8 & 0xFF;
  if (Value == Low)
    return Low;
  if (Value == Low * 0x00010001)
    return 0x100 | Low;
  if (Value == Second * 0x01000100)
    return 0x200 | Second;
  if (Value == Low * 0x01010101)
    return 0x300 | Low;
  // The top bit of a shifted byte is always set, and so is left out.
  int Rotation = std::countl_zero(Value) + 8;
  uint32_t Byte = std::rotl(Value, Rotation);
  if (Byte > 0xFF)
    return std::nullopt;
  return Rotation << 7 | (Byte & 0x7F);
}

constexpr bool isModifiedImmediate(uint32_t Value) {
  return encodeModifiedImmediate(Value).has_value();
}

/// Whether one MOV, MVN or MOVW makes it.
constexpr bool isMovableImmediate(uint32_t Value) {
  return Value <= 0xFFFF || isModifiedImmediate(Value) ||
         isModifiedImmediate(~Value);
}

} // namespace dagsel::Thumb2
