// Conversions of float lanes, and the forms of fused multiply-add.
#include "X86VectorBuilder.h"
#include "X86VectorLowering.h"

#include "dagsel/SelectionDAG/Analysis.h"

namespace dagsel::X86 {

/// The bits of the doubles whose last fraction bit is worth 1 and 2^32, and of
/// the floats where it is worth 1 and 2^16.
static constexpr int64_t TwoTo52 = 0x4330000000000000,
                         TwoTo84 = 0x4530000000000000, TwoTo23 = 0x4b000000,
                         TwoTo39 = 0x53000000;
/// Asks CVTPS2PH to round in the current mode.
static constexpr unsigned CurrentMode = 4;

/// Each half of a lane becomes a fraction exactly, so only their sum is
/// rounded.
static SDValue convertUnsigned(const VectorBuilder &B, MVT VT, SDValue V,
                               unsigned FromBits) {
  SelectionDAG &DAG = B.DAG;
  MVT Bits = VT.changeTypeToInteger();
  bool IsDouble = VT == B.F64;
  if (IsDouble && FromBits == 32) {
    SDValue Wide = B.has(FeatureSSE41) ? B.extend(Bits, V, 0, 32, false)
                                       : B.unary(X86ISD::ZEXTL, Bits, V);
    return B.apply(ISD::FSUB, VT, B.apply(ISD::OR, Bits, Wide, TwoTo52),
                   DAG.getConstantFP(0x1p52, VT));
  }
  unsigned Half = FromBits / 2;
  SDValue Low, One = DAG.getConstant(IsDouble ? TwoTo52 : TwoTo23, Bits);
  if (B.has(FeatureSSE41) && B.hasIntegers())
    Low = IsDouble ? B.shuffle(Bits, V, One, {0, 5, 2, 7})
                   : B.shuffle(Bits, V, One, {0, 9, 2, 11, 4, 13, 6, 15});
  else
    Low = B.apply(
        ISD::OR, Bits,
        B.apply(ISD::AND, Bits, V, static_cast<int64_t>(lowBits(Half))), One);
  SDValue High = B.apply(ISD::OR, Bits, B.apply(ISD::SRL, Bits, V, Half),
                         IsDouble ? TwoTo84 : TwoTo39);
  SDValue Bias =
      DAG.getConstantFP(IsDouble ? 0x1p84 + 0x1p52 : 0x1p39 + 0x1p23, VT);
  return B.apply(ISD::FADD, VT, Low, B.apply(ISD::FSUB, VT, High, Bias));
}

static SDValue convertToInteger(const VectorBuilder &B, SDValue V,
                                bool IsSigned) {
  MVT From = B.DAG.getType(V), VT = From == B.F32 ? B.I32 : MVT::v4i32;
  ISD::NodeType Opc = From == B.F32 ? X86ISD::CVTTPS2DQ : X86ISD::CVTTPD2DQ;
  SDValue Small = B.unary(Opc, VT, V);
  if (IsSigned)
    return Small;
  // From 2^31 on, `Small` is just the top bit, which then lets the rest in.
  SDValue Rest = B.unary(
      Opc, VT, B.apply(ISD::FSUB, From, V, B.DAG.getConstantFP(0x1p31, From)));
  return B.apply(ISD::OR, VT, Small,
                 B.apply(ISD::AND, VT, Rest, B.apply(ISD::SRA, VT, Small, 31)));
}

SDValue VectorBuilder::lowerConversion(const NodeDesc &Desc) const {
  SDValue V = Desc.Ops[0];
  MVT VT = Desc.VT, From = DAG.getType(V);
  unsigned FromBits = From.getScalarSizeInBits();
  // The operand or the result may be half of a short register.
  if (!isLong(From))
    V = resizeVector(DAG, V, 128 / FromBits);
  switch (Desc.Opc) {
  case ISD::UINT_TO_FP:
    if (FromBits == 64 || !signBitIsZero(DAG, V))
      return convertUnsigned(*this, VT, V, FromBits);
    [[fallthrough]];
  case ISD::SINT_TO_FP:
    return unary(X86ISD::CVTDQ2P, VT, V);
  case ISD::FP_EXTEND:
    return unary(X86ISD::CVTPS2PD, VT, V);
  case ISD::FP_ROUND:
    V = unary(X86ISD::CVTPD2PS, MVT::v4f32, V);
    break;
  default:
    V = convertToInteger(*this, V, Desc.Opc == ISD::FP_TO_SINT);
  }
  return resizeVector(DAG, V, VT.getNumLanes());
}

/// Halves live in integer lanes, and up to eight are converted at once.
static SDValue convertManyHalves(SelectionDAG &DAG, const NodeDesc &Desc) {
  SDValue V = Desc.Ops[0];
  unsigned Count = Desc.VT.getNumLanes(), Step = Count % 8 == 0 ? 8 : 4;
  MVT Floats = MVT::getVector(MVT::f32, Step),
      Words = MVT::getVector(MVT::i16, Step);
  bool Extends = Desc.Opc == ISD::FP_EXTEND;
  if (Count % Step != 0)
    return {};
  if (Extends)
    V = DAG.getBitcast(DAG.getType(V).changeTypeToInteger(), V);
  SmallList<SDValue, 4> Pieces;
  for (unsigned First = 0; First != Count; First += Step) {
    SDValue Piece =
        DAG.getNode(ISD::EXTRACT_SUBVECTOR, Extends ? Words : Floats,
                    llvm::ArrayRef(V), First);
    if (Extends)
      Piece =
          DAG.getNode(X86ISD::CVTPH2PS, Floats, resizeVector(DAG, Piece, 8));
    else
      Piece = resizeVector(DAG,
                           DAG.getNode(X86ISD::CVTPS2PH, MVT::v8i16,
                                       llvm::ArrayRef(Piece), CurrentMode),
                           Step);
    Pieces.push_back(Piece);
  }
  return DAG.getBitcast(
      Desc.VT,
      DAG.getNode(ISD::CONCAT_VECTORS,
                  Extends ? Desc.VT : Desc.VT.changeTypeToInteger(), Pieces));
}

SDValue convertHalves(const TargetLowering &TLI, SelectionDAG &DAG,
                      const NodeDesc &Desc) {
  if (Desc.VT.isVector())
    return convertManyHalves(DAG, Desc);
  VectorBuilder B(TLI, DAG, false);
  SDValue V = Desc.Ops[0];
  // What the other lanes hold could raise exceptions, which strict code sees.
  if (Desc.Opc == ISD::FP_EXTEND) {
    V = B.as(MVT::i16, V);
    V = DAG.getOpcode(V) == ISD::OPAQUE
            ? DAG.getNode(X86ISD::MOVD, B.I32, DAG.getZExtOrTrunc(V, MVT::i32))
            : DAG.getNode(ISD::SCALAR_TO_VECTOR, B.I32,
                          DAG.getAnyExtOrTrunc(V, MVT::i32));
    return DAG.getExtractVectorElt(B.unary(X86ISD::CVTPH2PS, B.F32, V), 0);
  }
  V = B.shuffle(B.F32, DAG.getNode(ISD::SCALAR_TO_VECTOR, B.F32, V), {},
                {0, ZeroLane, ZeroLane, ZeroLane});
  V = B.unary(X86ISD::CVTPS2PH, B.I16, V, CurrentMode);
  return B.as(MVT::f16, DAG.getExtractVectorElt(V, 0));
}

/// Takes a negation off `V`, and says whether there was one.
static bool takeNegation(SelectionDAG &DAG, SDValue &V) {
  MVT VT = DAG.getType(V);
  const Node &N = DAG[peekThroughBitcasts(DAG, V)];
  unsigned Bits = VT.getScalarSizeInBits();
  if (N.Opc == ISD::FNEG ? N.VT != VT
                         : N.Opc != ISD::XOR || !VT.isVector() ||
                               N.VT != VT.changeTypeToInteger() ||
                               getConstantOrSplatValue(DAG, N.Ops[1]) !=
                                   uint64_t{1} << (Bits - 1))
    return false;
  V = DAG.getBitcast(VT, N.Ops[0]);
  return true;
}

SDValue combineFusedOperation(SelectionDAG &DAG, const NodeDesc &Desc) {
  std::array Ops{Desc.Ops[0], Desc.Ops[1], Desc.Ops[2]};
  bool NegatesProduct = takeNegation(DAG, Ops[0]);
  NegatesProduct ^= takeNegation(DAG, Ops[1]);
  bool NegatesAddend = takeNegation(DAG, Ops[2]);
  auto IsInMemory = [&](SDValue V) {
    return DAG.getOpcode(V) == ISD::LOAD || DAG[V].isLiteralOrVector();
  };
  if (IsInMemory(Ops[0]) && !IsInMemory(Ops[1]))
    std::swap(Ops[0], Ops[1]);
  if (std::ranges::equal(Ops, Desc.Ops))
    return {};
  constexpr std::array<ISD::NodeType, 4> Opcodes{
      ISD::FMA, X86ISD::FMSUB, X86ISD::FNMADD, X86ISD::FNMSUB};
  return DAG.getNode(Opcodes[2 * NegatesProduct + NegatesAddend], Desc.VT, Ops);
}

} // namespace dagsel::X86
