#include "AArch64VectorLowering.h"

#include "dagsel/SelectionDAG/Analysis.h"

#include <algorithm>

namespace dagsel::AArch64 {

using llvm::ArrayRef;
using Builder = VectorNodeBuilder;

/// An integer as wide as a register, for a lane.
static SDValue inRegister(SelectionDAG &DAG, SDValue Scalar) {
  return DAG.getType(Scalar) == MVT::i64
             ? Scalar
             : DAG.getAnyExtOrTrunc(Scalar, MVT::i32);
}

static SDValue intoFirstLane(const Builder &B, MVT VT, SDValue Scalar) {
  bool IsNarrow = VT.getScalarSizeInBits() < 32;
  if (IsNarrow)
    Scalar = inRegister(B.DAG, Scalar);
  NodeDesc Move{ISD::SCALAR_TO_VECTOR, IsNarrow ? MVT::v4i32 : VT, Scalar};
  return B.as(VT, B.DAG.getRawNode(Move).First);
}

static SDValue insertLane(const Builder &B, SDValue V, SDValue Scalar,
                          unsigned Lane) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = DAG.getType(V);
  if (DAG.isUndef(V) && Lane == 0)
    return intoFirstLane(B, VT, Scalar);
  if (VT.isInteger())
    return DAG.getNode(AArch64ISD::INS, VT,
                       std::array{B.peek(V), inRegister(DAG, Scalar)}, Lane);
  return B.as(VT,
              B.binary(AArch64ISD::INSLANE, VT.changeTypeToInteger(), V,
                       DAG.getNode(ISD::SCALAR_TO_VECTOR, VT, Scalar), Lane));
}

static SDValue extractLane(const Builder &B, SDValue V, unsigned Lane) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = DAG.getType(V).getScalarType();
  if (VT.getSizeInBits() < 32)
    return DAG.getNode(
        ISD::TRUNCATE, VT,
        DAG.getNode(AArch64ISD::UMOV, MVT::i32, ArrayRef(V), Lane));
  std::array Ops{V, DAG.getConstant(Lane, MVT::i32)};
  return DAG.getRawNode({ISD::EXTRACT_VECTOR_ELT, VT, Ops}).First;
}

/// Starts from the constants or from a splat of the commonest scalar, whichever
/// leaves fewer lanes to insert.
static SDValue buildVector(const Builder &B, MVT VT, ArrayRef<SDValue> Lanes) {
  SelectionDAG &DAG = B.DAG;
  SDValue Undefined = DAG.getUNDEF(VT.getScalarType()), Commonest;
  LaneValues Known;
  std::ptrdiff_t Most = 0, NumConstants = 0;
  for (SDValue Lane : Lanes) {
    bool IsLiteral = DAG[Lane].isLiteral();
    Known.push_back(IsLiteral ? Lane : Undefined);
    NumConstants += IsLiteral && Lane != Undefined;
    if (std::ptrdiff_t Count = std::ranges::count(Lanes, Lane);
        !IsLiteral && Count > Most)
      std::tie(Most, Commonest) = std::pair{Count, Lane};
  }
  SDValue Result;
  if (Most <= std::max<std::ptrdiff_t>(NumConstants, 1)) {
    Result = DAG.getBuildVector(VT, Known);
  } else {
    Known.assign(Lanes.size(), Commonest);
    Result =
        VT.isInteger()
            ? DAG.getNode(AArch64ISD::DUP, VT, inRegister(DAG, Commonest))
            : B.as(VT,
                   B.unary(AArch64ISD::DUPLANE, VT.changeTypeToInteger(),
                           DAG.getNode(ISD::SCALAR_TO_VECTOR, VT, Commonest)));
  }
  for (unsigned I = 0; I != Lanes.size(); ++I)
    if (Lanes[I] != Known[I] && Lanes[I] != Undefined)
      Result = insertLane(B, Result, Lanes[I], I);
  return Result;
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
  // This is how the legalizer spells a sign extension.
  const Node &N = B.DAG[B.peek(V)];
  if (Desc.Opc == ISD::SRA && *Amount == Bits / 2 && Bits != 8 &&
      N.VT == lanesOf(Bits / 2) &&
      (N.Opc == AArch64ISD::ZIP1 || N.Opc == AArch64ISD::ZIP2))
    return B.unary(N.Opc == AArch64ISD::ZIP1 ? AArch64ISD::SEXTL
                                             : AArch64ISD::SEXTH,
                   VT, N.Ops[1]);
  return B.unary(Desc.Opc == ISD::SHL   ? AArch64ISD::SHLI
                 : Desc.Opc == ISD::SRL ? AArch64ISD::USHRI
                                        : AArch64ISD::SSHRI,
                 VT, V, *Amount % Bits);
}

/// The result has the type of the operands, which tells floats from integers.
static SDValue compare(const Builder &B, SDValue X, SDValue Y,
                       ISD::CondCode CC) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = DAG.getType(X), Mask = VT.changeTypeToInteger();
  bool IsFloat = VT.isFloatingPoint(), IsUnsigned = ISD::isUnsignedIntSetCC(CC);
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

/// Lanes of 64 bits have only the products of extended halves.
static SDValue multiplyLong(const Builder &B, const NodeDesc &Desc) {
  ISD::NodeType Extend = B.DAG.getOpcode(Desc.Ops[0]);
  bool IsLong = Extend == B.DAG.getOpcode(Desc.Ops[1]) &&
                llvm::is_contained({AArch64ISD::ZEXTL, AArch64ISD::ZEXTH,
                                    AArch64ISD::SEXTL, AArch64ISD::SEXTH},
                                   Extend);
  return IsLong ? B.DAG.getRawNode(Desc).First : SDValue();
}

static SDValue multiplyHigh(const Builder &B, const NodeDesc &Desc) {
  MVT Wide = lanesOf(2 * Desc.VT.getScalarSizeInBits());
  auto Multiply = [&](ISD::NodeType Extend) {
    SDValue X = B.unary(Extend, Wide, Desc.Ops[0]);
    return B.DAG.getNode(ISD::MUL, Wide, X, B.unary(Extend, Wide, Desc.Ops[1]));
  };
  bool IsSigned = Desc.Opc == ISD::MULHS;
  SDValue Low = Multiply(IsSigned ? AArch64ISD::SEXTL : AArch64ISD::ZEXTL);
  return B.binary(AArch64ISD::UZP2, Desc.VT, Low,
                  Multiply(IsSigned ? AArch64ISD::SEXTH : AArch64ISD::ZEXTH));
}

static SDValue reverseBytes(const Builder &B, MVT VT, SDValue V) {
  LaneMask Reversed;
  for (int I = 0; I != RegisterBytes; ++I)
    Reversed.push_back(I ^ static_cast<int>(VT.getScalarSizeInBits() / 8 - 1));
  return lowerShuffle(B, VT, V, {}, Reversed);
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
      B.as(MVT::v4i32, B.unary(AArch64ISD::ADDV, VT, V)), 0);
}

/// Two lanes, of which those of 32 bits fill only half a register.
static SDValue convert(const Builder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  SDValue V = Desc.Ops[0];
  if (Desc.Opc == ISD::FP_ROUND)
    return resizeVector(DAG, B.unary(AArch64ISD::FCVTN, MVT::v4f32, V), 2);
  if (Desc.Opc == ISD::FP_EXTEND)
    return B.unary(AArch64ISD::FCVTL, Desc.VT, resizeVector(DAG, V, 4));
  if (Desc.VT.isInteger())
    return DAG.getNode(ISD::TRUNCATE, Desc.VT,
                       DAG.getNode(Desc.Opc, MVT::v2i64, V));
  ISD::NodeType Extend =
      Desc.Opc == ISD::SINT_TO_FP ? AArch64ISD::SEXTL : AArch64ISD::ZEXTL;
  return DAG.getNode(Desc.Opc, Desc.VT,
                     B.unary(Extend, MVT::v2i64, resizeVector(DAG, V, 4)));
}

SDValue lowerVectorOperation(const Builder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  MVT VT = Desc.VT;
  SDValue V = Desc.Ops[0];
  auto GetLane = [&] {
    return DAG[Desc.Ops.back()].getZExtValue() % DAG.getType(V).getNumLanes();
  };
  auto Reduce = [&](ISD::NodeType Opc) {
    return DAG.getExtractVectorElt(B.unary(Opc, DAG.getType(V), V), 0);
  };
  switch (Desc.Opc) {
  case ISD::BUILD_VECTOR:
    return buildVector(B, VT, Desc.Ops);
  case ISD::SCALAR_TO_VECTOR:
    return intoFirstLane(B, VT, V);
  case ISD::INSERT_VECTOR_ELT:
    return insertLane(B, V, Desc.Ops[1], GetLane());
  case ISD::EXTRACT_VECTOR_ELT:
    return extractLane(B, V, GetLane());
  case ISD::VECTOR_SHUFFLE:
    return lowerShuffle(B, VT, V, Desc.Ops[1],
                        DAG.getShuffleMask(Desc.Payload));
  case ISD::SHL:
  case ISD::SRL:
  case ISD::SRA:
    return shift(B, Desc);
  case ISD::SETCC:
    return compare(B, V, Desc.Ops[1], static_cast<ISD::CondCode>(Desc.Payload));
  case ISD::MUL:
    return multiplyLong(B, Desc);
  case ISD::MULHS:
  case ISD::MULHU:
    return multiplyHigh(B, Desc);
  case ISD::CTPOP:
    return B.unary(AArch64ISD::UADDLP, VT,
                   DAG.getNode(ISD::CTPOP,
                               lanesOf(VT.getScalarSizeInBits() / 2),
                               B.as(lanesOf(VT.getScalarSizeInBits() / 2), V)));
  case ISD::BSWAP:
    return reverseBytes(B, VT, V);
  case ISD::BITREVERSE:
    return reverseBytes(B, VT,
                        DAG.getNode(Desc.Opc, MVT::v16i8, B.as(MVT::v16i8, V)));
  case ISD::SIGN_MASK:
    return gatherSigns(B, V);
  case ISD::VECREDUCE_ADD:
    return Reduce(AArch64ISD::ADDV);
  case ISD::VECREDUCE_SMAX:
    return Reduce(AArch64ISD::SMAXV);
  case ISD::VECREDUCE_UMAX:
    return Reduce(AArch64ISD::UMAXV);
  case ISD::VECREDUCE_SMIN:
    return Reduce(AArch64ISD::SMINV);
  case ISD::VECREDUCE_UMIN:
    return Reduce(AArch64ISD::UMINV);
  default:
    return convert(B, Desc);
  }
}

} // namespace dagsel::AArch64
