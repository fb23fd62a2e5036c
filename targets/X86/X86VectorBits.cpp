// Counts and reverses the bits of lanes. With PSHUFB, a register is a table
// with an entry for each nibble.
#include "X86VectorBuilder.h"

#include <bit>

namespace dagsel::X86 {

/// `EntryOf` the low (0) or high (1) nibble of each byte.
static SDValue lookUp(const VectorBuilder &B, SDValue V, int Nibble,
                      llvm::function_ref<int(uint8_t)> EntryOf) {
  LaneValues Table;
  for (uint8_t I = 0; I != RegisterBytes; ++I)
    Table.push_back(B.DAG.getConstant(EntryOf(I), MVT::i8));
  V = B.apply(ISD::AND, B.I8, B.apply(ISD::SRL, B.I16, V, int64_t{4} * Nibble),
              0x0f);
  return B.binary(X86ISD::PSHUFB, B.I8,
                  B.repeat(B.DAG.getBuildVector(MVT::v16i8, Table)), V);
}

static SDValue countOnesOfBytes(const VectorBuilder &B, SDValue V) {
  if (B.has(FeatureSSSE3)) {
    auto Count = [](uint8_t I) { return std::popcount(I); };
    SDValue Low = lookUp(B, V, 0, Count);
    return B.apply(ISD::ADD, B.I8, Low, lookUp(B, V, 1, Count));
  }
  // Sum neighbouring fields of 1, 2 and then 4 bits.
  auto Fields = [&](unsigned Shift, int Kept) {
    return B.apply(ISD::AND, B.I8, B.apply(ISD::SRL, B.I16, V, Shift), Kept);
  };
  V = B.apply(ISD::SUB, B.I8, V, Fields(1, 0x55));
  SDValue Low = Fields(0, 0x33);
  V = B.apply(ISD::ADD, B.I8, Low, Fields(2, 0x33));
  V = B.apply(ISD::ADD, B.I8, V, B.apply(ISD::SRL, B.I16, V, 4));
  return Fields(0, 0x0f);
}

static SDValue countOnes(const VectorBuilder &B, MVT VT, SDValue V) {
  SelectionDAG &DAG = B.DAG;
  V = countOnesOfBytes(B, V);
  if (VT == B.I8)
    return V;
  if (VT == B.I64)
    return DAG.getNode(ISD::ULANESUM, VT, V);
  if (B.has(FeatureSSSE3))
    V = B.binary(X86ISD::PMADDUBSW, B.I16, V, DAG.getConstant(1, B.I8));
  else
    V = B.apply(ISD::SRL, B.I16,
                B.apply(ISD::ADD, B.I16, V, B.apply(ISD::SHL, B.I16, V, 8)), 8);
  return VT == B.I16 ? V : DAG.getNode(ISD::SLANESUM, VT, V);
}

/// Each byte gives the count that its lane would have if no higher byte had a
/// bit set. The least of those is the answer.
static SDValue countLeadingZeros(const VectorBuilder &B, MVT VT, SDValue V) {
  SelectionDAG &DAG = B.DAG;
  int Bits = static_cast<int>(VT.getScalarSizeInBits());
  auto Count = [&](int Nibble) {
    return lookUp(B, V, Nibble, [&](uint8_t I) {
      return I == 0 ? Bits : std::countl_zero(I) - 4 * Nibble;
    });
  };
  SDValue Low = Count(0), Least = DAG.getNode(ISD::UMIN, B.I8, Low, Count(1));
  for (int Half = 8; Half < Bits; Half *= 2) {
    SDValue High = B.apply(ISD::SRL, B.ints(2 * Half), Least, Half);
    Least =
        B.apply(ISD::UMIN, B.I8, High, B.apply(ISD::ADD, B.I8, Least, Half));
  }
  return B.as(VT, Least);
}

static SDValue reverseBits(const VectorBuilder &B, MVT VT, SDValue V) {
  if (VT != B.I8)
    V = B.DAG.getNode(ISD::BSWAP, VT, V);
  SDValue High =
      lookUp(B, V, 0, [](uint8_t I) { return llvm::reverseBits(I); });
  return B.apply(ISD::OR, VT, High, lookUp(B, V, 1, [](uint8_t I) {
                   return llvm::reverseBits(I) >> 4;
                 }));
}

SDValue VectorBuilder::lowerBitCount(const NodeDesc &Desc) const {
  if (Desc.Opc == ISD::CTPOP)
    return countOnes(*this, Desc.VT, Desc.Ops[0]);
  if (Desc.Opc == ISD::BITREVERSE)
    return reverseBits(*this, Desc.VT, Desc.Ops[0]);
  return countLeadingZeros(*this, Desc.VT, Desc.Ops[0]);
}

} // namespace dagsel::X86
