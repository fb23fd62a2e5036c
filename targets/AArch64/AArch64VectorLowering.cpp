// The arithmetic on vectors that takes a choice, or more than one instruction.

#include "AArch64VectorLowering.h"

#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/Support/KnownBits.h"

namespace dagsel::AArch64 {

using Builder = VectorNodeBuilder;

/// The same bits, as lanes of another width.
static MVT withLanesOf(MVT VT, unsigned Bits) {
  return MVT::getVector(MVT::getInteger(Bits), VT.getSizeInBits() / Bits);
}

static SDValue shift(const Builder &B, const NodeDesc &Desc) {
  MVT VT = Desc.VT;
  unsigned Bits = VT.getScalarSizeInBits();
  SDValue V = Desc.Ops[0], Amounts = Desc.Ops[1];
  std::optional<uint64_t> Amount = getConstantOrSplatValue(B.DAG, Amounts);
  if (!Amount)
    return B.binary(
        Desc.Opc == ISD::SRA ? AArch64ISD::SSHL : AArch64ISD::USHL, VT, V,
        Desc.Opc == ISD::SHL ? Amounts : B.DAG.getNegative(Amounts));
  if (*Amount % Bits == 0)
    return V;
  return B.unary(Desc.Opc == ISD::SHL   ? AArch64ISD::SHLI
                 : Desc.Opc == ISD::SRL ? AArch64ISD::USHRI
                                        : AArch64ISD::SSHRI,
                 VT, V, *Amount % Bits);
}

/// By a constant, one shift inserts its bits beside those of the other.
static SDValue funnel(const Builder &B, const NodeDesc &Desc) {
  unsigned Bits = Desc.VT.getScalarSizeInBits();
  std::optional<uint64_t> Amount =
      getConstantOrSplatValue(B.DAG, Desc.Ops.back());
  if (!Amount || *Amount % Bits == 0)
    return {};
  bool IsLeft = Desc.Opc == ISD::ROTL || Desc.Opc == ISD::FSHL;
  unsigned Left = (IsLeft ? *Amount : -*Amount) % Bits;
  SDValue Low = Desc.Ops.end()[-2];
  if (Low == Desc.Ops[0] && 2 * Left == Bits && Bits != 8)
    return B.as(Desc.VT, B.unary(Bits == 16   ? AArch64ISD::REV16
                                 : Bits == 32 ? AArch64ISD::REV32
                                              : AArch64ISD::REV64,
                                 withLanesOf(Desc.VT, Left), Low));
  return B.binary(AArch64ISD::SRI, Desc.VT,
                  B.unary(AArch64ISD::SHLI, Desc.VT, Desc.Ops[0], Left), Low,
                  Bits - Left);
}

/// The nodes have the type of the operands, which tells floats from integers.
static SDValue compare(const Builder &B, SDValue X, SDValue Y,
                       ISD::CondCode CC) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = DAG.getType(X), Mask = VT.changeTypeToInteger();
  bool IsFloat = VT.isFloatingPoint(), IsUnsigned = ISD::isUnsignedIntSetCC(CC);
  if (const Node &N = DAG[X]; CC == ISD::SETNE && isBuildVectorAllZeros(DAG, Y))
    return N.Opc == ISD::AND
               ? B.binary(AArch64ISD::CMTST, VT, N.Ops[0], N.Ops[1])
               : B.binary(AArch64ISD::CMTST, VT, X, X);
  if (CC == ISD::SETGT && isBuildVectorAllOnes(DAG, Y))
    return compare(B, X, DAG.getConstant(0, VT), ISD::SETGE);
  if (CC == ISD::SETLT && getConstantOrSplatValue(DAG, Y) == 1U)
    return compare(B, X, DAG.getConstant(0, VT), ISD::SETLE);
  if (IsFloat ? CC >= ISD::SETUO : CC == ISD::SETNE)
    return DAG.getNOT(compare(B, X, Y, ISD::getSetCCInverse(CC, !IsFloat)));
  constexpr unsigned Equal = 1, Greater = 2, Less = 4;
  switch (CC & 7) {
  case 0:
    return DAG.getConstant(0, Mask);
  case Equal:
    return B.as(Mask, B.binary(AArch64ISD::CMEQ, VT, X, Y));
  case Greater:
    return B.as(Mask, B.binary(IsUnsigned ? AArch64ISD::CMHI : AArch64ISD::CMGT,
                               VT, X, Y));
  case Greater | Equal:
    return B.as(Mask, B.binary(IsUnsigned ? AArch64ISD::CMHS : AArch64ISD::CMGE,
                               VT, X, Y));
  case Less:
  case Less | Equal:
    return compare(B, Y, X, ISD::getSetCCSwappedOperands(CC));
  default:
    SDValue Rest = compare(B, X, Y, static_cast<ISD::CondCode>(CC & ~Less));
    return DAG.getNode(ISD::OR, Mask, Rest, compare(B, X, Y, ISD::SETOLT));
  }
}

/// A product of factors that fit in half of each lane. The widest lanes have no
/// other, so only they are worth truncating for it.
static SDValue multiply(const Builder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  unsigned Half = Desc.VT.getScalarSizeInBits() / 2;
  auto IsNarrow = [&](SDValue V, bool IsSigned) {
    const Node &N = DAG[V];
    if (Half != 32 && N.Opc != ISD::SIGN_EXTEND && N.Opc != ISD::ZERO_EXTEND &&
        !N.isLiteralOrVector())
      return false;
    return IsSigned ? computeNumSignBits(DAG, V) > Half
                    : computeKnownBits(DAG, V).countMinLeadingZeros() >= Half;
  };
  auto Narrow = [&](SDValue V) {
    const Node &N = DAG[V];
    if (N.Opc == ISD::AND &&
        getConstantOrSplatValue(DAG, N.Ops[1]) == lowBits(Half))
      V = N.Ops[0];
    return DAG.getNode(ISD::TRUNCATE,
                       Desc.VT.changeElementType(MVT::getInteger(Half)), V);
  };
  for (bool IsSigned : {false, true})
    if (IsNarrow(Desc.Ops[0], IsSigned) && IsNarrow(Desc.Ops[1], IsSigned)) {
      SDValue First = Narrow(Desc.Ops[0]);
      return DAG.getNode(IsSigned ? AArch64ISD::SMULL : AArch64ISD::UMULL,
                         Desc.VT, First, Narrow(Desc.Ops[1]));
    }
  return Half == 32 ? SDValue() : DAG.getRawNode(Desc).First;
}

static SDValue multiplyHigh(const Builder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  unsigned Bits = Desc.VT.getScalarSizeInBits();
  if (Bits == 64)
    return unrollVectorOp(DAG, Desc).First;
  auto Opc = Desc.Opc == ISD::MULHS ? AArch64ISD::SMULL : AArch64ISD::UMULL;
  MVT Wide = lanesOf(2 * Bits);
  if (isHalf(Desc.VT))
    return DAG.getNode(ISD::TRUNCATE, Desc.VT,
                       B.unary(AArch64ISD::USHRI, Wide,
                               DAG.getNode(Opc, Wide, Desc.Ops), Bits));
  // A pattern reads the high half of a constant where it is.
  auto Multiply = [&](unsigned First) {
    LaneValues Halves;
    for (SDValue Op : Desc.Ops)
      Halves.push_back(DAG.getRawNode({ISD::EXTRACT_SUBVECTOR,
                                       getHalfType(Desc.VT), Op, First})
                           .First);
    return DAG.getNode(Opc, Wide, Halves);
  };
  SDValue High = Multiply(Wide.getNumLanes());
  return B.binary(AArch64ISD::UZP2, Desc.VT, Multiply(0), High);
}

/// The truncation of a clamp saturates.
static SDValue truncate(const Builder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  unsigned Bits = Desc.VT.getScalarSizeInBits();
  auto Peel = [&](SDValue V, ISD::NodeType Opc, uint64_t Bound) {
    return V && DAG.getOpcode(V) == Opc &&
                   getConstantOrSplatValue(DAG, DAG[V].Ops[1]) ==
                       (Bound & lowBits(2 * Bits))
               ? DAG[V].Ops[0]
               : SDValue();
  };
  SDValue V = Desc.Ops[0];
  auto PeelClamp = [&](uint64_t Least, uint64_t Most) {
    SDValue Inner = Peel(Peel(V, ISD::SMIN, Most), ISD::SMAX, Least);
    return Inner ? Inner : Peel(Peel(V, ISD::SMAX, Least), ISD::SMIN, Most);
  };
  if (SDValue Inner = PeelClamp(~lowBits(Bits - 1), lowBits(Bits - 1)))
    return DAG.getNode(AArch64ISD::SQXTN, Desc.VT, Inner);
  SDValue Capped = Peel(V, ISD::UMIN, lowBits(Bits));
  for (SDValue Inner :
       {PeelClamp(0, lowBits(Bits)), Peel(Capped, ISD::SMAX, 0)})
    if (Inner)
      return DAG.getNode(AArch64ISD::SQXTUN, Desc.VT, Inner);
  return Capped ? DAG.getNode(AArch64ISD::UQXTN, Desc.VT, Capped)
                : DAG.getRawNode(Desc).First;
}

static SDValue reverseBytes(const Builder &B, MVT VT, SDValue V) {
  unsigned Bits = VT.getScalarSizeInBits();
  return B.as(VT, B.unary(Bits == 16   ? AArch64ISD::REV16
                          : Bits == 32 ? AArch64ISD::REV32
                                       : AArch64ISD::REV64,
                          withLanesOf(VT, 8), V));
}

SDValue reduceByPairs(SelectionDAG &DAG, ISD::NodeType Opc, SDValue V) {
  MVT VT = DAG.getType(V);
  for (unsigned Lanes = VT.getNumLanes(); Lanes != 1; Lanes /= 2)
    V = DAG.getNode(Opc, VT, V, V);
  return DAG.getExtractVectorElt(V, 0);
}

/// `Across` joins all lanes, and `ByPairs` is for just two of 32 bits.
static SDValue reduce(const Builder &B, const NodeDesc &Desc,
                      ISD::NodeType Across, ISD::NodeType ByPairs) {
  SelectionDAG &DAG = B.DAG;
  SDValue V = Desc.Ops[0];
  if (DAG.getType(V) == MVT::v2i32)
    return reduceByPairs(DAG, ByPairs, V);
  const Node &N = DAG[V];
  bool IsSigned = N.Opc == ISD::SIGN_EXTEND || N.Opc == ISD::SLANESUM;
  if (Across == AArch64ISD::ADDV &&
      (IsSigned || N.Opc == ISD::ZERO_EXTEND || N.Opc == ISD::ULANESUM) &&
      DAG.getType(N.Ops[0]) != MVT::v2i32) {
    Across = IsSigned ? AArch64ISD::SADDLV : AArch64ISD::UADDLV;
    V = N.Ops[0];
  }
  SDValue Total = DAG.getNode(Across, MVT::v4i32, V);
  return DAG.getExtractVectorElt(B.as(lanesOf(Desc.VT.getSizeInBits()), Total),
                                 0);
}

/// Each lane keeps its own bit, and a sum gathers them.
static SDValue gatherSigns(const Builder &B, SDValue V) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = DAG.getType(V);
  LaneValues Weights;
  for (unsigned I = 0; I != VT.getNumLanes(); ++I)
    Weights.push_back(DAG.getConstant(1 << I % 8, VT.getScalarType()));
  if (computeNumSignBits(DAG, V) != VT.getScalarSizeInBits())
    V = compare(B, V, DAG.getConstant(0, VT), ISD::SETLT);
  V = DAG.getNode(ISD::AND, VT, V, DAG.getBuildVector(VT, Weights));
  if (VT == MVT::v16i8) {
    V = B.binary(AArch64ISD::ZIP1, VT, V,
                 B.binary(AArch64ISD::EXT, VT, V, V, 8));
    VT = MVT::v8i16;
  }
  return DAG.getExtractVectorElt(
      DAG.getNode(AArch64ISD::ADDV, MVT::v4i32, B.as(VT, V)), 0);
}

/// Two lanes, between 32 and 64 bits.
static SDValue convert(const Builder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  SDValue V = Desc.Ops[0];
  if (Desc.Opc == ISD::FP_ROUND || Desc.Opc == ISD::FP_EXTEND)
    return DAG.getRawNode(Desc).First;
  if (Desc.VT == MVT::v2i32)
    return DAG.getNode(ISD::TRUNCATE, Desc.VT,
                       DAG.getNode(Desc.Opc, MVT::v2i64, V));
  if (Desc.VT == MVT::v2i64)
    V = DAG.getNode(ISD::FP_EXTEND, MVT::v2f64, V);
  else
    V = Desc.Opc == ISD::SINT_TO_FP ? DAG.getSExtOrTrunc(V, MVT::v2i64)
                                    : DAG.getZExtOrTrunc(V, MVT::v2i64);
  // Folding could take the extension out again.
  return DAG.getRawNode({Desc.Opc, Desc.VT, V}).First;
}

SDValue lowerVectorOperation(const Builder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = Desc.VT;
  SDValue V = Desc.Ops[0];
  switch (Desc.Opc) {
  case ISD::SHL:
  case ISD::SRL:
  case ISD::SRA:
    return shift(B, Desc);
  case ISD::ROTL:
  case ISD::ROTR:
  case ISD::FSHL:
  case ISD::FSHR:
    return funnel(B, Desc);
  case ISD::SETCC:
    return compare(B, V, Desc.Ops[1], static_cast<ISD::CondCode>(Desc.Payload));
  case ISD::MUL:
    return multiply(B, Desc);
  case ISD::MULHS:
  case ISD::MULHU:
    return multiplyHigh(B, Desc);
  case ISD::TRUNCATE:
    return truncate(B, Desc);
  case ISD::CTPOP: {
    MVT Halves = withLanesOf(VT, VT.getScalarSizeInBits() / 2);
    return DAG.getNode(ISD::ULANESUM, VT,
                       DAG.getNode(ISD::CTPOP, Halves, B.as(Halves, V)));
  }
  case ISD::BSWAP:
    return reverseBytes(B, VT, V);
  case ISD::BITREVERSE: {
    MVT Bytes = withLanesOf(VT, 8);
    return reverseBytes(B, VT, DAG.getNode(Desc.Opc, Bytes, B.as(Bytes, V)));
  }
  case ISD::SIGN_MASK:
    return gatherSigns(B, V);
  case ISD::VECREDUCE_ADD:
    return reduce(B, Desc, AArch64ISD::ADDV, AArch64ISD::ADDP);
  case ISD::VECREDUCE_SMAX:
    return reduce(B, Desc, AArch64ISD::SMAXV, AArch64ISD::SMAXP);
  case ISD::VECREDUCE_UMAX:
    return reduce(B, Desc, AArch64ISD::UMAXV, AArch64ISD::UMAXP);
  case ISD::VECREDUCE_SMIN:
    return reduce(B, Desc, AArch64ISD::SMINV, AArch64ISD::SMINP);
  case ISD::VECREDUCE_UMIN:
    return reduce(B, Desc, AArch64ISD::UMINV, AArch64ISD::UMINP);
  case ISD::VECREDUCE_FMAX:
    return reduceByPairs(DAG, AArch64ISD::FMAXNMP, V);
  case ISD::VECREDUCE_FMIN:
    return reduceByPairs(DAG, AArch64ISD::FMINNMP, V);
  case ISD::VECREDUCE_FMAXIMUM:
    return reduceByPairs(DAG, AArch64ISD::FMAXP, V);
  case ISD::VECREDUCE_FMINIMUM:
    return reduceByPairs(DAG, AArch64ISD::FMINP, V);
  case ISD::FP_ROUND... ISD::UINT_TO_FP:
    return convert(B, Desc);
  default:
    return lowerLaneMove(B, Desc);
  }
}

} // namespace dagsel::AArch64
