// Integer operations done in a wider type, and the changes of width themselves.

#include "SelectionDAG/Legalize/Scalars.h"

#include "llvm/ADT/APInt.h"

using namespace dagsel;

namespace {

/// An extension between legal types for which the target has no instruction.
SDValue expandExtension(SelectionDAG &DAG, const NodeDesc &Desc) {
  Term V(DAG, Desc.Ops[0]);
  bool IsSigned = Desc.Opc == ISD::SIGN_EXTEND;
  const TargetLowering &TLI = *DAG.getTarget();
  // Raw nodes, since folding would make the request again.
  auto Extend = [&](ISD::NodeType Opc) {
    return V.with(DAG.getRawNode({Opc, Desc.VT, V}).First);
  };
  if (Desc.Opc == ISD::TRUNCATE)
    return refuseNode(DAG, Desc).First;
  if (TLI.isOperationLegal(ISD::ZERO_EXTEND, Desc.VT, V.type())) {
    if (!IsSigned)
      return Extend(ISD::ZERO_EXTEND);
    if (V.bits() == 1)
      return -Extend(ISD::ZERO_EXTEND);
  }
  if (!TLI.isOperationLegal(ISD::ANY_EXTEND, Desc.VT, V.type()))
    return refuseNode(DAG, Desc).First;
  return IsSigned ? DAG.getSignExtendInReg(Extend(ISD::ANY_EXTEND), V.type())
                  : DAG.getZeroExtendInReg(Extend(ISD::ANY_EXTEND), V.type());
}

/// What the bits above an operand's width must be, or nothing if the operation
/// cannot simply be widened.
Extension getOperandExtension(const NodeDesc &Desc) {
  switch (Desc.Opc) {
  case ISD::FREEZE:
  case ISD::ADD:
  case ISD::SUB:
  case ISD::MUL:
  case ISD::AND:
  case ISD::OR:
  case ISD::XOR:
  case ISD::SHL:
  case ISD::SIGN_EXTEND_INREG:
    return Extension::Any;
  case ISD::SDIV:
  case ISD::SREM:
  case ISD::SDIVREM:
  case ISD::SRA:
  case ISD::SMIN:
  case ISD::SMAX:
  case ISD::ABS:
    return Extension::Sign;
  case ISD::UDIV:
  case ISD::UREM:
  case ISD::UDIVREM:
  case ISD::SRL:
  case ISD::UMIN:
  case ISD::UMAX:
  case ISD::USUBSAT:
  case ISD::CTPOP:
    return Extension::Zero;
  default:
    return Extension::None;
  }
}

ValuePair widenOperands(SelectionDAG &DAG, const NodeDesc &Desc, MVT WideVT,
                        Extension Kind) {
  bool IsShift = Desc.Opc >= ISD::SHL && Desc.Opc <= ISD::SRA;
  PartList Ops;
  for (SDValue Op : Desc.Ops) {
    bool IsAmount = IsShift && !Ops.empty();
    Ops.push_back(
        Term(DAG, Op).extend(IsAmount ? Extension::Zero : Kind, WideVT));
  }
  auto [First, Second] = DAG.getNode(
      {Desc.Opc, WideVT, Ops, Desc.Payload, Desc.SecondVT ? WideVT : MVT()});
  return {DAG.getAnyExtOrTrunc(First, Desc.VT),
          Desc.SecondVT ? DAG.getAnyExtOrTrunc(Second, Desc.VT) : SDValue()};
}

} // namespace

SDValue dagsel::resizeInteger(Legalizer &L, const NodeDesc &Desc) {
  SelectionDAG &DAG = L.getDAG();
  MVT FromVT = DAG.getType(Desc.Ops[0]);
  if (L.getTarget().isTypeLegal(Desc.VT) && L.getTarget().isTypeLegal(FromVT))
    return expandExtension(DAG, Desc);

  PartList Parts;
  L.appendParts(Desc.Ops[0], Parts);
  auto [PartVT, NumParts] = L.getLayout(Desc.VT);
  if (Desc.Opc == ISD::TRUNCATE)
    Parts.resize(NumParts);
  Term Top(DAG, Parts.back());
  if (Desc.Opc == ISD::TRUNCATE || Desc.Opc == ISD::ANY_EXTEND) {
    Parts.back() = Top.resize(PartVT);
    Parts.resize(NumParts, DAG.getUNDEF(PartVT));
    return L.joinParts(Desc.VT, Parts);
  }

  bool IsSigned = Desc.Opc == ISD::SIGN_EXTEND;
  MVT TopVT =
      MVT::getInteger(FromVT.getSizeInBits() - (Parts.size() - 1) * Top.bits());
  if (TopVT == Top.type())
    Top = Top.extend(getExtension(IsSigned), PartVT);
  else if (IsSigned)
    Top = Top.with(DAG.getSignExtendInReg(Top.resize(PartVT), TopVT));
  else
    Top = Top.with(DAG.getZeroExtendInReg(Top.resize(PartVT), TopVT));
  Parts.back() = Top;
  if (Parts.size() != NumParts)
    Parts.resize(NumParts, IsSigned ? Top.signMask() : Top.constant(0));
  return L.joinParts(Desc.VT, Parts);
}

ValuePair dagsel::promoteInteger(SelectionDAG &DAG, const NodeDesc &Desc,
                                 MVT WideVT) {
  if (Desc.Ops.empty())
    return refuseNode(DAG, Desc);
  if (Extension Kind = getOperandExtension(Desc); Kind != Extension::None)
    return widenOperands(DAG, Desc, WideVT, Kind);

  auto Widen = [&](unsigned I, Extension Kind = Extension::Any) {
    return Term(DAG, Desc.Ops[I]).extend(Kind, WideVT);
  };
  auto Narrow = [&](Term Wide) { return ValuePair{Wide.resize(Desc.VT)}; };
  unsigned Bits = Desc.VT.getSizeInBits(), WideBits = WideVT.getSizeInBits();
  unsigned Padding = WideBits - Bits;
  auto Bit = [&](unsigned Position) {
    return DAG.getConstant(llvm::APInt::getOneBitSet(WideBits, Position),
                           WideVT);
  };
  switch (Desc.Opc) {
  case ISD::SETCC: {
    auto CC = static_cast<ISD::CondCode>(Desc.Payload);
    Extension Kind = getExtension(ISD::isSignedIntSetCC(CC));
    Term A = Widen(0, Kind);
    return {A.is(CC, Widen(1, Kind))};
  }
  case ISD::SELECT: {
    Term IfTrue = Widen(1);
    return Narrow(Term(DAG, Desc.Ops[0]).select(IfTrue, Widen(2)));
  }
  // A bit just outside the value stops the count at the right place.
  case ISD::CTLZ:
    return Narrow(
        (Widen(0) << Padding | Bit(Padding - 1)).apply(ISD::CTLZ_ZERO_UNDEF));
  case ISD::CTTZ:
    return Narrow((Widen(0) | Bit(Bits)).apply(ISD::CTTZ_ZERO_UNDEF));
  case ISD::CTLZ_ZERO_UNDEF:
    return Narrow((Widen(0) << Padding).apply(Desc.Opc));
  case ISD::CTTZ_ZERO_UNDEF:
    return Narrow(Widen(0).apply(Desc.Opc));
  case ISD::BSWAP:
  case ISD::BITREVERSE:
    return Narrow(Widen(0).apply(Desc.Opc) >> Padding);
  default:
    if (std::optional<ValuePair> Expanded = expandOperation(DAG, Desc))
      return *Expanded;
    return refuseNode(DAG, Desc);
  }
}
