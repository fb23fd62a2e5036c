// Chains of conversions become one conversion, or none.

#include "SelectionDAG/Fold/Folds.h"
#include "dagsel/SelectionDAG/Analysis.h"

using namespace dagsel;

static unsigned getWidth(const SelectionDAG &DAG, SDValue V) {
  return DAG.getType(V).getScalarSizeInBits();
}

static bool isExtension(ISD::NodeType Opc) {
  return Opc == ISD::ZERO_EXTEND || Opc == ISD::SIGN_EXTEND ||
         Opc == ISD::ANY_EXTEND;
}

static SDValue convert(SelectionDAG &DAG, ISD::NodeType Opc, MVT VT,
                       SDValue V) {
  if (DAG.getType(V) == VT)
    return V;
  return canCreate(DAG, Opc, VT, DAG.getType(V)) ? DAG.getNode(Opc, VT, V)
                                                 : SDValue();
}

static SDValue extendOrTruncate(SelectionDAG &DAG, ISD::NodeType Extension,
                                MVT VT, SDValue V) {
  bool Widens = getWidth(DAG, V) < VT.getScalarSizeInBits();
  return convert(DAG, Widens ? Extension : ISD::TRUNCATE, VT, V);
}

static SDValue foldExtension(SelectionDAG &DAG, const NodeDesc &Desc,
                             const Node &Inner) {
  // After a zero extension, the sign is zero.
  if (Inner.Opc == Desc.Opc || Inner.Opc == ISD::ZERO_EXTEND ||
      (Desc.Opc == ISD::ANY_EXTEND && isExtension(Inner.Opc)))
    return convert(DAG, Inner.Opc, Desc.VT, Inner.Ops[0]);
  Extension Kind = Desc.Opc == ISD::SIGN_EXTEND   ? Extension::Sign
                   : Desc.Opc == ISD::ZERO_EXTEND ? Extension::Zero
                                                  : Extension::Any;
  if (Inner.Opc == ISD::TRUNCATE &&
      isExtendedFrom(DAG, Kind, Inner.Ops[0], Inner.VT.getScalarSizeInBits()))
    return extendOrTruncate(DAG, Desc.Opc, Desc.VT, Inner.Ops[0]);
  return {};
}

static SDValue foldTruncate(SelectionDAG &DAG, MVT VT, const Node &Inner) {
  if (Inner.Opc == ISD::TRUNCATE || isExtension(Inner.Opc))
    return extendOrTruncate(DAG, Inner.Opc, VT, Inner.Ops[0]);
  if (Inner.Opc == ISD::BUILD_PAIR &&
      VT.getScalarSizeInBits() <= getWidth(DAG, Inner.Ops[0]))
    return convert(DAG, ISD::TRUNCATE, VT, Inner.Ops[0]);
  return {};
}

static SDValue foldSignExtendInReg(SelectionDAG &DAG, const NodeDesc &Desc,
                                   const Node &Inner) {
  MVT From = MVT::fromRaw(Desc.Payload);
  if (isExtendedFrom(DAG, Extension::Sign, Desc.Ops[0],
                     From.getScalarSizeInBits()))
    return Desc.Ops[0];
  // The inner one is from a wider type, or the test above would have held.
  if (Inner.Opc == ISD::SIGN_EXTEND_INREG)
    return DAG.getSignExtendInReg(Inner.Ops[0], From);
  if ((Inner.Opc == ISD::ANY_EXTEND || Inner.Opc == ISD::ZERO_EXTEND) &&
      DAG.getType(Inner.Ops[0]).getScalarType() == From)
    return convert(DAG, ISD::SIGN_EXTEND, Desc.VT, Inner.Ops[0]);
  return {};
}

static SDValue foldAssertion(const NodeDesc &Desc, const Node &Inner) {
  unsigned Bits = MVT::fromRaw(Desc.Payload).getScalarSizeInBits();
  bool SaysNothing = Bits >= Desc.VT.getScalarSizeInBits() ||
                     (Inner.Opc == Desc.Opc &&
                      Inner.getPayloadType().getScalarSizeInBits() <= Bits);
  return SaysNothing ? Desc.Ops[0] : SDValue();
}

SDValue dagsel::foldCast(SelectionDAG &DAG, const NodeDesc &Desc) {
  const Node &Inner = DAG[Desc.Ops[0]];
  if (Desc.Opc == ISD::SIGN_EXTEND_INREG)
    return foldSignExtendInReg(DAG, Desc, Inner);
  if (Desc.Opc == ISD::AssertZext || Desc.Opc == ISD::AssertSext)
    return foldAssertion(Desc, Inner);
  if (Inner.VT == Desc.VT)
    return Desc.Ops[0];

  switch (Desc.Opc) {
  case ISD::TRUNCATE:
    return foldTruncate(DAG, Desc.VT, Inner);
  case ISD::FP_ROUND:
  case ISD::FP_EXTEND: {
    // An extension is exact. Two roundings, though, differ from one.
    if (Inner.Opc != ISD::FP_EXTEND)
      return {};
    bool Widens = getWidth(DAG, Inner.Ops[0]) < Desc.VT.getScalarSizeInBits();
    return convert(DAG, Widens ? ISD::FP_EXTEND : ISD::FP_ROUND, Desc.VT,
                   Inner.Ops[0]);
  }
  default:
    return foldExtension(DAG, Desc, Inner);
  }
}

SDValue dagsel::foldBitcast(SelectionDAG &DAG, const NodeDesc &Desc) {
  const Node &Inner = DAG[Desc.Ops[0]];
  if (Inner.VT == Desc.VT)
    return FOLD(BitcastToOwnType, Desc.Ops[0]);
  if (Inner.Opc != ISD::BITCAST)
    return {};
  return FOLD(BitcastOfBitcast,
              convert(DAG, ISD::BITCAST, Desc.VT, Inner.Ops[0]));
}
