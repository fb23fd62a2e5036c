#include "AArch64Immediates.h"

#include "AArch64.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/VectorQueries.h"

#include "llvm/Support/MathExtras.h"

#include <cmath>

namespace dagsel::AArch64 {

/// Such a value repeats an element of 2 to 64 bits, which is a rotated run of
/// ones.
std::optional<uint32_t> encodeLogicalImmediate(uint64_t Value, unsigned Bits) {
  if (Bits == 32)
    Value = (Value & lowBits(32)) * 0x100000001;
  if (Value == 0 || ~Value == 0)
    return std::nullopt;
  // The first place where a one has a zero below it starts a run.
  int Start = std::countr_zero(Value & ~std::rotl(Value, 1));
  uint64_t Aligned = std::rotr(Value, Start);
  int Ones = std::countr_one(Aligned), Size = Ones + std::countl_zero(Aligned);
  if (std::rotr(Value, Size) != Value)
    return std::nullopt;
  return (Size == 64) << 12 | (-Start & (Size - 1)) << 6 |
         ((-2 * Size | (Ones - 1)) & 63);
}

/// A sign, an exponent from -3 to 4, and four bits of fraction.
std::optional<uint32_t> encodeFloatImmediate(uint64_t Value, unsigned Bits) {
  unsigned FractionBits = Bits == 64 ? 52 : 23, Bias = Bits == 64 ? 1023 : 127;
  uint64_t Exponent = ((Value & lowBits(Bits - 1)) >> FractionBits) + 3 - Bias;
  if ((Value & lowBits(FractionBits - 4)) != 0 || Exponent > 7)
    return std::nullopt;
  return (Value >> (Bits - 1) & 1) << 7 | (Exponent ^ 4) << 4 |
         (Value >> (FractionBits - 4) & 15);
}

double decodeFloatImmediate(uint32_t Encoded) {
  double Magnitude = std::ldexp(16 + (Encoded & 15),
                                static_cast<int>((Encoded >> 4 & 7) ^ 4) - 7);
  return Encoded & 0x80 ? -Magnitude : Magnitude;
}

std::optional<uint32_t> encodeVectorImmediate(const SelectionDAG &DAG,
                                              SDValue V) {
  std::optional<ConstantBits> Splat = isConstantSplat(DAG, V);
  if (!Splat || Splat->Value.getBitWidth() > 64)
    return std::nullopt;
  unsigned Bits = Splat->Value.getBitWidth();
  uint64_t Value = Splat->Value.getZExtValue();
  constexpr uint32_t Inverts = 0x1000;
  if (Bits == 8)
    return 0xE00 | Value;
  for (uint32_t Op : {0U, Inverts})
    for (unsigned Shift = 0; Shift < Bits && Bits != 64; Shift += 8)
      if (uint64_t Set = (Op ? ~Value : Value) & lowBits(Bits);
          (Set & ~(uint64_t{0xff} << Shift)) == 0)
        return Op | (Bits == 16 ? 0x800 : 0) | Shift << 6 | Set >> Shift;
  if (Bits != 16)
    if (std::optional<uint32_t> Float = encodeFloatImmediate(Value, Bits))
      return (Bits == 64 ? Inverts : 0) | 0xF00 | *Float;
  // What is left is a bit for each of eight bytes.
  uint32_t ByteMask = 0;
  for (unsigned Byte = 0; Byte != 8; ++Byte) {
    uint8_t Own = Value >> 8 * Byte % Bits;
    if (Own != 0 && Own != 0xff)
      return std::nullopt;
    ByteMask |= (Own & 1) << Byte;
  }
  return Inverts | 0xE00 | ByteMask;
}

ConstantSteps buildConstant(uint64_t Value, unsigned Bits) {
  Value &= lowBits(Bits);
  // Writing the low half of a register clears the high half.
  bool IsWide = !llvm::isUInt<32>(Value);
  Bits = IsWide ? 64 : 32;
  auto PieceAt = [&](unsigned Shift) -> uint16_t { return Value >> Shift; };
  int Balance = 0;
  for (unsigned Shift = 0; Shift != Bits; Shift += 16)
    Balance += (PieceAt(Shift) == 0xffff) - (PieceAt(Shift) == 0);
  uint16_t Background = Balance > 0 ? 0xffff : 0;
  uint16_t First =
      Background ? (IsWide ? MOVNX : MOVNW) : (IsWide ? MOVZX : MOVZW);
  uint16_t Later = IsWide ? MOVKX : MOVKW;

  ConstantSteps Steps;
  for (uint8_t Shift = 0; Shift != Bits; Shift += 16) {
    if (PieceAt(Shift) == Background)
      continue;
    Steps.push_back(
        Steps.empty() ? ConstantStep{First, Shift, PieceAt(Shift) ^ Background}
                      : ConstantStep{Later, Shift, PieceAt(Shift)});
  }
  if (Steps.empty())
    return {{First, 0, 0}};
  if (Steps.size() > 1 && encodeLogicalImmediate(Value, Bits))
    return {{IsWide ? ORRXri : ORRWri, 0, static_cast<int64_t>(Value)}};
  // All but one of the pieces may be those of a logical immediate.
  for (uint8_t Shift = 0; Shift != Bits && Steps.size() > 2; Shift += 16)
    for (uint64_t Piece : {PieceAt(Shift ^ 32), uint16_t{0}, uint16_t{0xffff}})
      if (uint64_t Near = Value ^ (Piece ^ PieceAt(Shift)) << Shift;
          encodeLogicalImmediate(Near, Bits))
        return {{ORRXri, 0, static_cast<int64_t>(Near)},
                {MOVKX, Shift, PieceAt(Shift)}};
  return Steps;
}

} // namespace dagsel::AArch64
