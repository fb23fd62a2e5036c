// Integer operations done in a wider type, and the changes of width themselves.

#include "SelectionDAG/Legalize/Scalars.h"
#include "dagsel/SelectionDAG/Analysis.h"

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
  case ISD::ABDS:
  case ISD::AVGFLOORS:
  case ISD::AVGCEILS:
    return Extension::Sign;
  case ISD::UDIV:
  case ISD::UREM:
  case ISD::UDIVREM:
  case ISD::SRL:
  case ISD::UMIN:
  case ISD::UMAX:
  case ISD::USUBSAT:
  case ISD::ABDU:
  case ISD::AVGFLOORU:
  case ISD::AVGCEILU:
  case ISD::CTPOP:
  case ISD::PARITY:
    return Extension::Zero;
  default:
    return Extension::None;
  }
}

class Promoter {
public:
  Promoter(SelectionDAG &DAG, const NodeDesc &Desc, MVT WideVT)
      : DAG(DAG), Desc(Desc), WideVT(WideVT),
        Bits(DAG.getType(Desc.Ops.back()).getSizeInBits()),
        Padding(WideVT.getSizeInBits() - Bits) {}

  /// Nothing if it has to be expanded at its own width.
  std::optional<ValuePair> promote() const;

private:
  Term widen(unsigned I, Extension Kind = Extension::Any) const {
    return Term(DAG, Desc.Ops[I]).extend(Kind, WideVT);
  }
  /// Whether the register that has an operand has its extension already.
  bool isExtended(unsigned I, Extension Kind) const {
    return DAG.getOpcode(Desc.Ops[I]) == ISD::Constant ||
           isExtendedFrom(DAG, Kind, widen(I), Bits);
  }
  bool has(ISD::NodeType Opc) const {
    return DAG.getTarget()->isOperationLegalOrCustom(Opc, WideVT);
  }
  Term bit(unsigned Position) const {
    return {DAG,
            DAG.getConstant(llvm::APInt::getOneBitSet(Bits + Padding, Position),
                            WideVT)};
  }
  ValuePair narrow(Term Wide) const { return {Wide.resize(Desc.VT)}; }
  /// The same for a value that is known to be so extended.
  ValuePair narrow(Term Wide, Extension Kind) const {
    return narrow(Wide.with(
        DAG.getNode(Kind == Extension::Sign ? ISD::AssertSext : ISD::AssertZext,
                    WideVT, llvm::ArrayRef<SDValue>(Wide), Desc.VT.raw())));
  }

  Term widenBeside(unsigned I, unsigned Other) const;
  ValuePair widenOperands(Extension Kind) const;
  bool isRangeCheck(ISD::CondCode CC) const;
  Term compare() const;
  ValuePair saturate() const;
  ValuePair checkOverflow() const;
  std::optional<ValuePair> countOrMoveBits() const;

  SelectionDAG &DAG;
  const NodeDesc &Desc;
  MVT WideVT;
  unsigned Bits, Padding;
};

/// The new bits may be anything. Those of a constant are chosen so that it is
/// a small number, unless zeros would keep those that the other operand has.
Term Promoter::widenBeside(unsigned I, unsigned Other) const {
  const Node &N = DAG[Desc.Ops[I]];
  if (N.Opc != ISD::Constant || Bits > 64 || N.getSExtValue() >= 0)
    return widen(I);
  bool IsNot = Desc.Opc == ISD::XOR && N.getSExtValue() == -1;
  if (IsNot || Desc.Opc <= ISD::MUL)
    return widen(I, Extension::Sign);
  bool HasZeros = isExtended(Other, Extension::Zero);
  if (Desc.Opc != ISD::AND)
    return widen(I, getExtension(!HasZeros));
  return widen(I, getExtension(HasZeros ? Bits > 8
                                        : isExtended(Other, Extension::Sign)));
}

ValuePair Promoter::widenOperands(Extension Kind) const {
  bool IsShift = Desc.Opc >= ISD::SHL && Desc.Opc <= ISD::SRA;
  PartList Ops;
  for (unsigned I = 0; I != Desc.Ops.size(); ++I)
    Ops.push_back(IsShift && I == 1 ? widen(I, Extension::Zero)
                  : Kind == Extension::Any
                      ? widenBeside(I, Desc.Ops.size() - 1 - I)
                      : widen(I, Kind));
  auto [First, Second] = DAG.getNode(
      {Desc.Opc, WideVT, Ops, Desc.Payload, Desc.SecondVT ? WideVT : MVT()});
  // What these are expanded into does not show that they fit.
  if (!has(Desc.Opc) && (Desc.Opc == ISD::ABDS || Desc.Opc == ISD::ABDU ||
                         Desc.Opc == ISD::USUBSAT))
    return narrow({DAG, First}, Extension::Zero);
  return {DAG.getAnyExtOrTrunc(First, Desc.VT),
          Desc.SecondVT ? DAG.getAnyExtOrTrunc(Second, Desc.VT) : SDValue()};
}

/// In `X - 10 < 81` the difference needs no extension, if all that goes below
/// zero would be out of range in the narrow type as well.
bool Promoter::isRangeCheck(ISD::CondCode CC) const {
  const Node &Sum = DAG[widen(0)];
  std::optional<uint64_t> Limit = DAG.getConstantValue(Desc.Ops[1]);
  if (!ISD::isUnsignedIntSetCC(CC) || !Limit || Bits > 32 ||
      Sum.Opc != ISD::ADD || !DAG.getConstantValue(Sum.Ops[1]))
    return false;
  int64_t Step = DAG[Sum.Ops[1]].getSExtValue(), Range = int64_t{1} << Bits;
  if (isExtendedFrom(DAG, Extension::Sign, Sum.Ops[0], Bits))
    Range /= 2;
  else if (!isExtendedFrom(DAG, Extension::Zero, Sum.Ops[0], Bits))
    return false;
  return Step < 0 && Range + Step > static_cast<int64_t>(*Limit);
}

/// Sign extension keeps equality, and the unsigned order too.
Term Promoter::compare() const {
  auto CC = static_cast<ISD::CondCode>(Desc.Payload);
  if (isRangeCheck(CC))
    return widen(0).is(CC, widen(1, Extension::Zero));
  auto Count = [&](Extension Kind) {
    return isExtended(0, Kind) + isExtended(1, Kind);
  };
  Extension Kind =
      getExtension(ISD::isSignedIntSetCC(CC) ||
                   Count(Extension::Sign) > Count(Extension::Zero));
  Term A = widen(0, Kind);
  return A.is(CC, widen(1, Kind));
}

ValuePair Promoter::saturate() const {
  Extension Kind = getExtension(Desc.Opc != ISD::UADDSAT);
  Term Exact = widen(0, Kind);
  Exact = Exact.apply(Desc.Opc == ISD::SSUBSAT ? ISD::SUB : ISD::ADD,
                      widen(1, Kind));
  if (Kind == Extension::Zero)
    return narrow(Exact.apply(ISD::UMIN, bit(Bits) - 1), Kind);
  Term Half = bit(Bits - 1);
  return narrow(Exact.apply(ISD::SMAX, -Half).apply(ISD::SMIN, Half - 1), Kind);
}

/// The wide result is exact, so it tells whether the narrow one is.
ValuePair Promoter::checkOverflow() const {
  constexpr std::array Steps{ISD::ADD, ISD::SUB, ISD::MUL};
  unsigned Number = Desc.Opc - ISD::SADDO;
  Extension Kind = getExtension(Number % 2 == 0);
  Term A = widen(0, Kind), B = widen(1, Kind),
       Exact = A.apply(Steps[Number / 2], B);
  Term Result = Exact.resize(Desc.VT);
  if (Desc.Opc == ISD::USUBO)
    return {Result, A.is(ISD::SETULT, B)};
  return {Result, Kind == Extension::Zero
                      ? (Exact >> Bits).is(ISD::SETNE, 0)
                      : Result.sext(WideVT).is(ISD::SETNE, Exact)};
}

std::optional<ValuePair> Promoter::countOrMoveBits() const {
  bool CanCount = has(ISD::CTLZ_ZERO_UNDEF) || has(ISD::CTLZ);
  switch (Desc.Opc) {
  case ISD::CTLZ:
  case ISD::CTLZ_ZERO_UNDEF:
    if (!CanCount || (has(Desc.Opc) && isExtended(0, Extension::Zero)))
      return narrow(widen(0, Extension::Zero).apply(Desc.Opc) - Padding);
    // A bit just outside the value stops the count at the right place.
    return narrow(
        (widen(0) << Padding |
         (Desc.Opc == ISD::CTLZ ? bit(Padding - 1) : bit(0).constant(0)))
            .apply(ISD::CTLZ_ZERO_UNDEF));
  case ISD::CTTZ:
  case ISD::CTTZ_ZERO_UNDEF:
    if (!CanCount && !has(ISD::CTTZ_ZERO_UNDEF))
      return std::nullopt;
    return narrow((Desc.Opc == ISD::CTTZ ? widen(0) | bit(Bits) : widen(0))
                      .apply(ISD::CTTZ_ZERO_UNDEF));
  default:
    if (!has(Desc.Opc) && (Bits == 8 || Bits == 16))
      return std::nullopt;
    return narrow(widen(0).apply(Desc.Opc) >> Padding);
  }
}

std::optional<ValuePair> Promoter::promote() const {
  if (Extension Kind = getOperandExtension(Desc); Kind != Extension::None)
    return widenOperands(Kind);
  switch (Desc.Opc) {
  case ISD::SETCC:
    return {{compare()}};
  case ISD::SELECT: {
    Term IfTrue = widenBeside(1, 2);
    return narrow(Term(DAG, Desc.Ops[0]).select(IfTrue, widenBeside(2, 1)));
  }
  case ISD::SADDSAT... ISD::SSUBSAT:
    return saturate();
  case ISD::SADDO... ISD::UMULO:
    if (Desc.Opc >= ISD::SMULO && Padding < Bits)
      return std::nullopt;
    return checkOverflow();
  case ISD::CTLZ... ISD::BITREVERSE:
    return countOrMoveBits();
  default:
    return std::nullopt;
  }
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
  if (TopVT == Top.type() ||
      (PartVT != Top.type() &&
       isExtendedFrom(DAG, getExtension(IsSigned), Top, TopVT.getSizeInBits())))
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
  std::optional<ValuePair> Result = Promoter(DAG, Desc, WideVT).promote();
  if (!Result)
    Result = expandOperation(DAG, Desc);
  return Result ? *Result : refuseNode(DAG, Desc);
}
