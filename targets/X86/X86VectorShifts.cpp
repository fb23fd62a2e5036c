// Shifts of lanes. SSE shifts all lanes by one amount, has no shift of bytes,
// and no arithmetic shift of 64 bits. AVX2 shifts each wide lane by its own.
#include "X86VectorBuilder.h"

#include "dagsel/SelectionDAG/Analysis.h"

namespace dagsel::X86 {

/// Whether all lanes of `Bytes` bytes are equal, in a vector that the shuffle
/// lowering made.
static bool isSplat(const VectorBuilder &B, SDValue V, unsigned Bytes,
                    unsigned Depth = 0) {
  const SelectionDAG &DAG = B.DAG;
  const Node *N = &DAG[B.peek(V)];
  if (N->Opc == X86ISD::BROADCAST)
    return N->VT == B.ints(8 * Bytes);
  if (N->VT == B.ints(8 * Bytes) && Depth != MaxAnalysisDepth) {
    if (N->Opc == ISD::BUILD_VECTOR)
      return static_cast<bool>(
          getSplatValue(DAG, B.peek(V), /*AllowUndefs=*/false));
    if (N->Opc == ISD::AND || N->Opc == ISD::XOR || N->Opc == ISD::SUB)
      return isSplat(B, N->Ops[0], Bytes, Depth + 1) &&
             isSplat(B, N->Ops[1], Bytes, Depth + 1);
  }
  if (B.IsLong)
    return false;
  if (N->Opc == X86ISD::PSHUFB)
    return Bytes == 1 && getSplatValue(DAG, N->Ops[1], /*AllowUndefs=*/false) &&
           DAG[N->Ops[1]].VT == B.I8;
  if (N->Opc != X86ISD::PSHUFD)
    return false;
  if (Bytes == 8)
    return N->Payload % 0x11 == 0;
  if (N->Payload % 0x55 != 0)
    return false;
  for (unsigned Half = 2; Half >= Bytes; Half /= 2) {
    N = &DAG[N->Ops[0]];
    if ((N->Opc != X86ISD::UNPCKL && N->Opc != X86ISD::UNPCKH) ||
        N->VT != lanesOf(8 * Half) || N->Ops[0] != N->Ops[1])
      return false;
  }
  return true;
}

/// Extends the sign of lanes that were shifted right like `SignBits`.
static SDValue restoreSign(const VectorBuilder &B, MVT VT, SDValue Shifted,
                           SDValue SignBits) {
  return B.apply(ISD::SUB, VT, B.apply(ISD::XOR, VT, Shifted, SignBits),
                 SignBits);
}

static SDValue shiftByConstant(const VectorBuilder &B, ISD::NodeType Opc,
                               MVT VT, SDValue V, unsigned Amount) {
  SelectionDAG &DAG = B.DAG;
  unsigned Bits = VT.getScalarSizeInBits();
  if (Amount == 0)
    return V;
  if (Opc == ISD::SHL && Amount == 1 && Bits == 8)
    return DAG.getNode(ISD::ADD, VT, V, V);
  if (Opc == ISD::SRA && Bits == 64) {
    if (const Node &N = DAG[V]; Amount == 32 && N.Opc == X86ISD::VSHLI &&
                                N.Payload == 32 && B.has(FeatureSSE41))
      return B.unary(X86ISD::SEXTLOW, VT, N.Ops[0]);
    if (Amount == 63 && B.has(FeatureSSE42))
      return B.binary(X86ISD::PCMPGT, VT, DAG.getConstant(0, VT), V);
    SDValue High = B.apply(ISD::SRA, B.I32, V, std::min(Amount, 31U));
    if (Amount == 63)
      return B.shuffle(VT, High, {}, {1, 1, 3, 3});
    if (Amount < 32)
      return B.shuffle(VT, B.apply(ISD::SRL, VT, V, Amount), High,
                       {0, 5, 2, 7});
    return B.shuffle(VT, B.apply(ISD::SRA, B.I32, V, Amount - 32), High,
                     {1, 5, 3, 7});
  }
  if (Bits != 8)
    return B.unary(Opc == ISD::SHL   ? X86ISD::VSHLI
                   : Opc == ISD::SRL ? X86ISD::VSRLI
                                     : X86ISD::VSRAI,
                   VT, V, Amount);
  if (Opc != ISD::SRA)
    return B.apply(ISD::AND, VT, B.apply(Opc, B.I16, V, Amount),
                   Opc == ISD::SHL ? 0xff << Amount : 0xff >> Amount);
  if (Amount == 7)
    return B.binary(X86ISD::PCMPGT, VT, DAG.getConstant(0, VT), V);
  SDValue Shifted = B.apply(ISD::SRL, VT, V, Amount);
  return restoreSign(B, VT, Shifted, DAG.getConstant(0x80 >> Amount, VT));
}

/// `Count` has the amount in its low 64 bits.
static SDValue shiftByCount(const VectorBuilder &B, ISD::NodeType Opc, MVT VT,
                            SDValue V, SDValue Count) {
  SelectionDAG &DAG = B.DAG;
  unsigned Bits = VT.getScalarSizeInBits();
  if (Opc == ISD::SRA && (Bits == 8 || Bits == 64)) {
    SDValue Shifted = shiftByCount(B, ISD::SRL, VT, V, Count);
    SDValue Signs = DAG.getConstant(uint64_t{1} << (Bits - 1), VT);
    return restoreSign(B, VT, Shifted,
                       shiftByCount(B, ISD::SRL, VT, Signs, Count));
  }
  if (Bits != 8)
    return B.binary(Opc == ISD::SHL   ? X86ISD::VSHL
                    : Opc == ISD::SRL ? X86ISD::VSRL
                                      : X86ISD::VSRA,
                    VT, V, Count);
  // One byte of a shifted word of ones has the bits that stay in their lane.
  SDValue Ones =
      shiftByCount(B, Opc, B.I16, DAG.getAllOnesConstant(B.I16), Count);
  if (Opc == ISD::SRL && B.has(FeatureAVX2))
    Ones = B.apply(ISD::SRL, B.I16, Ones, 8);
  SDValue Kept = B.has(FeatureAVX2)
                     ? B.broadcast(Ones, 0, 1)
                     : B.shuffle(VT, Ones, {}, LaneMask(16, Opc == ISD::SRL));
  return B.apply(ISD::AND, VT, shiftByCount(B, Opc, B.I16, V, Count), Kept);
}

/// Shifts every lane by the amount in one lane.
static SDValue shiftByLane(const VectorBuilder &B, const NodeDesc &Desc,
                           int Lane) {
  SDValue Amounts = Desc.Ops[1];
  if (B.DAG.getOpcode(Amounts) == ISD::BUILD_VECTOR)
    return shiftByConstant(B, Desc.Opc, Desc.VT, Desc.Ops[0],
                           B.DAG[B.DAG.getOperand(Amounts, Lane)].Payload %
                               Desc.VT.getScalarSizeInBits());
  if (const Node &N = B.DAG[B.peek(Amounts)];
      N.Opc == X86ISD::BROADCAST && N.VT == Desc.VT) {
    Amounts = N.Ops[0];
  } else if (B.IsLong) {
    Amounts = B.getHalf(Amounts, 0);
  }
  LaneMask Count(64 / Desc.VT.getScalarSizeInBits(), ZeroLane);
  Count.resize(2 * Count.size(), AnyLane);
  Count[0] = Lane;
  return shiftByCount(B, Desc.Opc, Desc.VT, Desc.Ops[0],
                      B.forHalves().shuffle(MVT::v2i64, Amounts, {}, Count));
}

/// For two or four lanes.
static SDValue shiftEachLane(const VectorBuilder &B, const NodeDesc &Desc) {
  std::array<SDValue, 4> Shifted;
  for (int Lane = 0; Lane != static_cast<int>(Desc.VT.getNumLanes()); ++Lane)
    Shifted[Lane] = shiftByLane(B, Desc, Lane);
  if (Desc.VT == B.I64)
    return B.shuffle(Desc.VT, Shifted[0], Shifted[1], {0, 3});
  SDValue Low = B.shuffle(Desc.VT, Shifted[0], Shifted[1], {0, 1, 4, 5});
  SDValue High = B.shuffle(Desc.VT, Shifted[2], Shifted[3], {2, 3, 6, 7});
  return B.shuffle(Desc.VT, Low, High, {0, 3, 4, 7});
}

/// With AVX2, for any lanes but bytes.
static SDValue shiftByVector(const VectorBuilder &B, ISD::NodeType Opc, MVT VT,
                             SDValue V, SDValue Amounts) {
  if (Opc == ISD::SRA && VT == B.I64) {
    SDValue Shifted = shiftByVector(B, ISD::SRL, VT, V, Amounts);
    SDValue Signs = B.DAG.getSignedConstant(INT64_MIN, VT);
    return restoreSign(B, VT, Shifted,
                       shiftByVector(B, ISD::SRL, VT, Signs, Amounts));
  }
  if (VT != B.I16)
    return B.binary(Opc == ISD::SHL   ? X86ISD::VSHLV
                    : Opc == ISD::SRL ? X86ISD::VSRLV
                                      : X86ISD::VSRAV,
                    VT, V, Amounts);
  // The even and the odd words are shifted apart, each in a dword.
  SDValue Even = Opc == ISD::SHL   ? V
                 : Opc == ISD::SRL ? B.apply(ISD::AND, B.I32, V, 0xffff)
                                   : B.apply(ISD::SHL, B.I32, V, 16);
  Even = shiftByVector(B, Opc, B.I32, Even,
                       B.apply(ISD::AND, B.I32, Amounts, 0xffff));
  Even = B.apply(ISD::SRL, B.I32, Even, Opc == ISD::SRA ? 16 : 0);
  SDValue Odd = Opc == ISD::SHL ? B.apply(ISD::AND, B.I32, V, ~0xffff) : V;
  Odd =
      shiftByVector(B, Opc, B.I32, Odd, B.apply(ISD::SRL, B.I32, Amounts, 16));
  return B.shuffle(VT, Even, Odd, {0, 9, 2, 11, 4, 13, 6, 15});
}

/// Each bit of the amount in turn moves to the top of its lane, and chooses
/// whether the lane takes a constant shift.
static SDValue shiftBitByBit(const VectorBuilder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = Desc.VT;
  SDValue V = Desc.Ops[0];
  SDValue Bits =
      B.as(VT, B.apply(ISD::SHL, B.I16, Desc.Ops[1], VT == B.I8 ? 5 : 12));
  for (unsigned Step = VT.getScalarSizeInBits() / 2; Step != 0; Step /= 2) {
    SDValue Moves = DAG.getSetCC(Bits, DAG.getConstant(0, VT), ISD::SETLT, VT);
    V = DAG.getSelect(Moves, shiftByConstant(B, Desc.Opc, VT, V, Step), V);
    Bits = DAG.getNode(ISD::ADD, VT, Bits, Bits);
  }
  return V;
}

/// For constant amounts. A right shift is the high half of a product.
static SDValue shiftByMultiplying(SelectionDAG &DAG, const NodeDesc &Desc) {
  MVT VT = Desc.VT;
  SDValue V = Desc.Ops[0], Amounts = Desc.Ops[1];
  unsigned Bits = VT.getScalarSizeInBits();
  bool IsLeft = Desc.Opc == ISD::SHL;
  LongValues Factors;
  LongMask Chosen;
  for (SDValue Lane : DAG.operands(Amounts)) {
    unsigned Amount = DAG[Lane].Payload % Bits;
    Factors.push_back(DAG.getConstant(
        uint64_t{1} << (IsLeft ? Amount : Bits - Amount), VT.getScalarType()));
    Chosen.push_back(
        static_cast<int>(Chosen.size() + (Amount == 0 ? VT.getNumLanes() : 0)));
  }
  SDValue Product = DAG.getNode(IsLeft ? ISD::MUL : ISD::MULHU, VT, V,
                                DAG.getBuildVector(VT, Factors));
  return IsLeft ? Product : DAG.getVectorShuffle(Product, V, Chosen);
}

/// 2 to the power of each lane, which is a float with that exponent. For 31 the
/// conversion overflows, to just the right bits.
static SDValue getPowersOfTwo(const VectorBuilder &B, SDValue Amounts) {
  constexpr int FractionBits = 23, One = 0x3f800000;
  SDValue Exponents = B.apply(ISD::SHL, B.I32, Amounts, FractionBits);
  return B.unary(X86ISD::CVTTPS2DQ, B.I32,
                 B.apply(ISD::ADD, B.I32, Exponents, One));
}

/// A rotation by whole bytes is a shuffle.
static SDValue rotate(const VectorBuilder &B, const NodeDesc &Desc) {
  uint64_t Amount = getConstantOrSplatValue(B.DAG, Desc.Ops[1]).value_or(1);
  unsigned Size = Desc.VT.getScalarSizeInBits() / 8;
  if (Amount % (B.has(FeatureSSSE3) ? 8 : 16) != 0)
    return {};
  uint64_t Down = Desc.Opc == ISD::ROTR ? Amount / 8 : -(Amount / 8);
  LaneMask Bytes;
  for (unsigned I = 0; I != RegisterBytes; ++I)
    Bytes.push_back(static_cast<int>(I / Size * Size + (I + Down) % Size));
  return B.shuffle(Desc.VT, Desc.Ops[0], {}, Bytes);
}

SDValue VectorBuilder::lowerShift(const NodeDesc &Desc) const {
  if (Desc.Opc == ISD::ROTL || Desc.Opc == ISD::ROTR)
    return rotate(*this, Desc);
  MVT VT = Desc.VT;
  unsigned Bits = VT.getScalarSizeInBits();
  SDValue V = Desc.Ops[0], Amounts = Desc.Ops[1];
  if (std::optional<uint64_t> Amount = getConstantOrSplatValue(DAG, Amounts))
    return shiftByConstant(*this, Desc.Opc, VT, V, *Amount % Bits);
  // In a loop, amounts that are ready make the quicker shift.
  bool IsNative = has(FeatureAVX2) && Bits >= 32;
  if (isSplat(*this, Amounts, Bits / 8) &&
      (!IsNative || DAG[Amounts].Block == DAG.getInsertBlock()))
    return shiftByLane(*this, Desc, 0);
  if (!IsNative && isBuildVectorOfConstants(DAG, Amounts) &&
      (Desc.Opc == ISD::SHL ? Bits != 64 : Desc.Opc == ISD::SRL && Bits <= 16))
    return shiftByMultiplying(DAG, Desc);
  if (has(FeatureAVX2) && Bits != 8)
    return shiftByVector(*this, Desc.Opc, VT, V, Amounts);
  if (Desc.Opc == ISD::SHL && Bits == 32)
    return DAG.getNode(ISD::MUL, VT, V, getPowersOfTwo(*this, Amounts));
  return Bits >= 32 ? shiftEachLane(*this, Desc) : shiftBitByBit(*this, Desc);
}

} // namespace dagsel::X86
