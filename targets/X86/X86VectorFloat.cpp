// Comparisons, roundings and conversions of float lanes.
#include "X86VectorBuilder.h"

#include "dagsel/SelectionDAG/Analysis.h"

namespace dagsel::X86 {

static SDValue compare(const VectorBuilder &B, MVT VT, SDValue X, SDValue Y,
                       ISD::CondCode CC) {
  auto Test = [&](FloatPredicate Predicate) {
    return B.binary(X86ISD::CMPP, VT, X, Y, Predicate);
  };
  auto Join = [&](ISD::NodeType Opc, FloatPredicate P, FloatPredicate Q) {
    SDValue First = Test(P);
    return B.DAG.getNode(Opc, VT, First, Test(Q));
  };
  switch (CC) {
  case ISD::SETFALSE:
  case ISD::SETTRUE:
    return B.DAG.getSignedConstant(CC == ISD::SETTRUE ? -1 : 0, VT);
  case ISD::SETOEQ:
    return Test(CMP_EQ);
  case ISD::SETOLT:
    return Test(CMP_LT);
  case ISD::SETOLE:
    return Test(CMP_LE);
  case ISD::SETUO:
    return Test(CMP_UNORD);
  case ISD::SETUNE:
    return Test(CMP_NEQ);
  case ISD::SETUGE:
    return Test(CMP_NLT);
  case ISD::SETUGT:
    return Test(CMP_NLE);
  case ISD::SETO:
    return Test(CMP_ORD);
  case ISD::SETONE:
    return Join(ISD::AND, CMP_ORD, CMP_NEQ);
  case ISD::SETUEQ:
    return Join(ISD::OR, CMP_UNORD, CMP_EQ);
  default:
    return compare(B, VT, Y, X, ISD::getSetCCSwappedOperands(CC));
  }
}

/// The low two bits say which way to round; 4 asks for the current mode, and 8
/// keeps quiet about an inexact result.
static unsigned getRoundingMode(ISD::NodeType Opc) {
  switch (Opc) {
  case ISD::FROUNDEVEN:
    return 8;
  case ISD::FFLOOR:
    return 9;
  case ISD::FCEIL:
    return 10;
  case ISD::FTRUNC:
    return 11;
  default:
    return Opc == ISD::FRINT ? 4 : 12;
  }
}

/// The bits of the doubles whose last fraction bit is worth 1 and 2^32.
static constexpr int64_t TwoTo52 = 0x4330000000000000,
                         TwoTo84 = 0x4530000000000000;

/// Each of these converts the halves exactly, so only their sum is rounded.
static SDValue convertUnsigned(const VectorBuilder &B, MVT VT, SDValue V,
                               unsigned FromBits) {
  SelectionDAG &DAG = B.DAG;
  if (VT == MVT::v4f32) {
    SDValue Low =
        B.unary(X86ISD::CVTDQ2P, VT, B.apply(ISD::AND, MVT::v4i32, V, 0xffff));
    SDValue High =
        B.unary(X86ISD::CVTDQ2P, VT, B.apply(ISD::SRL, MVT::v4i32, V, 16));
    return B.apply(ISD::FADD, VT, Low,
                   B.apply(ISD::FMUL, VT, High, DAG.getConstantFP(0x1p16, VT)));
  }
  MVT Bits = MVT::v2i64;
  if (FromBits == 32) {
    SDValue Biased =
        B.apply(ISD::OR, Bits, B.unary(X86ISD::ZEXTL, Bits, V), TwoTo52);
    return B.apply(ISD::FSUB, VT, Biased, DAG.getConstantFP(0x1p52, VT));
  }
  SDValue Low =
      B.apply(ISD::OR, Bits, B.apply(ISD::AND, Bits, V, 0xffffffff), TwoTo52);
  SDValue High =
      B.apply(ISD::OR, Bits, B.apply(ISD::SRL, Bits, V, 32), TwoTo84);
  return B.apply(
      ISD::FADD, VT, Low,
      B.apply(ISD::FSUB, VT, High, DAG.getConstantFP(0x1p84 + 0x1p52, VT)));
}

static SDValue convertToInteger(const VectorBuilder &B, SDValue V,
                                bool IsSigned) {
  MVT From = B.DAG.getType(V), VT = MVT::v4i32;
  ISD::NodeType Opc =
      From == MVT::v4f32 ? X86ISD::CVTTPS2DQ : X86ISD::CVTTPD2DQ;
  SDValue Small = B.unary(Opc, VT, V);
  if (IsSigned)
    return Small;
  // From 2^31 on, `Small` is just the top bit, which then lets the rest in.
  SDValue Rest = B.unary(
      Opc, VT, B.apply(ISD::FSUB, From, V, B.DAG.getConstantFP(0x1p31, From)));
  return B.apply(ISD::OR, VT, Small,
                 B.apply(ISD::AND, VT, Rest, B.apply(ISD::SRA, VT, Small, 31)));
}

SDValue VectorBuilder::lowerFloats(const NodeDesc &Desc) const {
  MVT VT = Desc.VT, From = DAG.getType(Desc.Ops[0]);
  // The operand or the result of a conversion may be half of a register.
  SDValue V = resizeVector(DAG, Desc.Ops[0], 128 / From.getScalarSizeInBits());
  switch (Desc.Opc) {
  case ISD::SETCC:
    return compare(*this, VT, V, Desc.Ops[1],
                   static_cast<ISD::CondCode>(Desc.Payload));
  case ISD::UINT_TO_FP:
    if (From == MVT::v2i64 || !signBitIsZero(DAG, V))
      return convertUnsigned(*this, VT, V, From.getScalarSizeInBits());
    [[fallthrough]];
  case ISD::SINT_TO_FP:
    return unary(X86ISD::CVTDQ2P, VT, V);
  case ISD::FP_TO_SINT:
  case ISD::FP_TO_UINT:
    return resizeVector(DAG,
                        convertToInteger(*this, V, Desc.Opc == ISD::FP_TO_SINT),
                        VT.getNumLanes());
  case ISD::FP_EXTEND:
    return unary(X86ISD::CVTPS2PD, VT, V);
  case ISD::FP_ROUND:
    return resizeVector(DAG, unary(X86ISD::CVTPD2PS, MVT::v4f32, V), 2);
  default:
    return unary(X86ISD::ROUNDP, VT, V, getRoundingMode(Desc.Opc));
  }
}

} // namespace dagsel::X86
