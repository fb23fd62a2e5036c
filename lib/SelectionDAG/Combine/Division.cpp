// Division by a constant becomes a multiplication by its scaled reciprocal, as
// Granlund and Montgomery showed. Any other division shares one instruction
// with its remainder, where the target has such an instruction.

#include "SelectionDAG/Combine/Combiner.h"
#include "SelectionDAG/Legalize/Term.h"
#include "SelectionDAG/Legalize/Vector/VectorLegalizer.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/APInt.h"
#include "llvm/Support/DivisionByConstantInfo.h"

using namespace dagsel;
using llvm::APInt;

namespace {

/// A byte or a half that the target would promote is extended just once.
Term widenDividend(SelectionDAG &DAG, Term X, bool IsSigned) {
  const TargetLowering *TLI = DAG.getTarget();
  bool IsPromoted = TLI && !X.type().isVector() && X.bits() <= 16 &&
                    !TLI->isTypeLegal(X.type()) &&
                    TLI->isOperationLegal(ISD::MUL, MVT::i32);
  return IsPromoted ? X.extend(getExtension(IsSigned), MVT::i32) : X;
}

class ConstantDivider {
public:
  /// `X` may have been extended from the width of the divisor.
  ConstantDivider(SelectionDAG &DAG, Term X, const APInt &Divisor,
                  bool IsSigned);
  /// No value if the target cannot multiply well enough.
  SDValue divide() const {
    return IsSigned ? divideSigned() : divideUnsigned();
  }
  SDValue getRemainder() const;

private:
  SDValue divideSigned() const;
  SDValue divideUnsigned() const;
  SDValue divideByLongReciprocal() const;
  Term multiplyHigh(Term A, const APInt &Factor, unsigned Shift) const;
  Term addBias() const;
  bool canMultiplyHigh(MVT VT) const;

  SelectionDAG &DAG;
  const TargetLowering *TLI;
  Term X;
  APInt Divisor;
  unsigned Bits;
  bool IsSigned;
  bool CanMultiply = true;
  /// A type that holds the whole product, if the target can multiply in one.
  MVT WideVT;
};

ConstantDivider::ConstantDivider(SelectionDAG &DAG, Term X,
                                 const APInt &Divisor, bool IsSigned)
    : DAG(DAG), TLI(DAG.getTarget()), X(X), Divisor(Divisor),
      Bits(Divisor.getBitWidth()), IsSigned(IsSigned) {
  if (!TLI || X.type().isVector())
    return;
  if (!TLI || X.type().isVector())
    return;
  for (MVT VT : {MVT::i64, MVT::i32})
    if (VT.getSizeInBits() >= 2 * Bits && TLI->isOperationLegal(ISD::MUL, VT))
      WideVT = VT;
  // Four products of halves are faster than a call, but longer.
  bool CanUseHalves = !TLI->isTypeLegal(X.type()) && Bits == 64 &&
                      !DAG.Info.OptimizeForSize && canMultiplyHigh(MVT::i32);
  CanMultiply = WideVT || canMultiplyHigh(X.type()) || CanUseHalves;
  // An instruction that divides is slower than the product, but shorter.
  if (DAG.Info.MinimizeSize &&
      TLI->isOperationLegal(IsSigned ? ISD::SDIV : ISD::UDIV, X.type()))
    CanMultiply = false;
}

bool ConstantDivider::canMultiplyHigh(MVT VT) const {
  return TLI->isOperationLegalOrCustom(IsSigned ? ISD::MULHS : ISD::MULHU,
                                       VT) ||
         TLI->isOperationLegalOrCustom(
             IsSigned ? ISD::SMUL_LOHI : ISD::UMUL_LOHI, VT);
}

/// The high half of the unsigned product, shifted right by `Shift` more.
Term ConstantDivider::multiplyHigh(Term A, const APInt &Factor,
                                   unsigned Shift) const {
  if (!WideVT)
    return A.apply(ISD::MULHU, A.constant(Factor)) >> Shift;
  Term Wide = A.zext(WideVT);
  return (Wide * Wide.constant(Factor) >> (Bits + Shift)).resize(A.type());
}

/// For a reciprocal with one bit too many, if a wider product has room for it.
SDValue ConstantDivider::divideByLongReciprocal() const {
  auto GetReciprocal = [&](unsigned Scale) {
    return APInt::getOneBitSet(Scale + 1, Scale).udiv(Divisor.zext(Scale + 1)) +
           1;
  };
  if (!WideVT)
    return {};
  for (MVT VT : {WideVT, MVT::i64})
    if (VT.getSizeInBits() > 2 * Bits && TLI->isOperationLegal(ISD::MUL, VT)) {
      unsigned Scale = Bits + Divisor.ceilLogBase2();
      Term Wide = X.zext(VT);
      return (Wide * Wide.constant(GetReciprocal(Scale)) >> Scale)
          .resize(X.type());
    }
  if (!canMultiplyHigh(WideVT))
    return {};
  Term Wide = X.zext(WideVT);
  return Wide.apply(ISD::MULHU, Wide.constant(GetReciprocal(Wide.bits())))
      .resize(X.type());
}

SDValue ConstantDivider::divideUnsigned() const {
  if (Divisor.isPowerOf2())
    return X >> Divisor.logBase2();
  if (Divisor.isNegative())
    return X.is(ISD::SETUGE, X.constant(Divisor)).zext(X.type());
  if (!CanMultiply)
    return {};
  unsigned LeadingZeros =
      std::countl_one(computeKnownWord(DAG, X).Zero << (64 - Bits));
  auto Info = llvm::UnsignedDivisionByConstantInfo::get(
      Divisor, std::min(LeadingZeros, Divisor.countl_zero()));
  if (!Info.IsAdd)
    return multiplyHigh(X >> Info.PreShift, Info.Magic, Info.PostShift);
  if (SDValue Quotient = divideByLongReciprocal())
    return Quotient;
  // This adds the part of the reciprocal's top bit without overflow.
  Term High = multiplyHigh(X, Info.Magic, 0);
  return (((X - High) >> 1) + High) >> Info.PostShift;
}

/// For a power of two: a negative dividend is raised, to round towards zero.
Term ConstantDivider::addBias() const {
  Term Signs = X.bits() >= 2 * Bits ? X : X.signMask();
  return X + (Signs >> (X.bits() - Divisor.countr_zero()));
}

SDValue ConstantDivider::divideSigned() const {
  if (Divisor.abs().isPowerOf2()) {
    Term Quotient = addBias().apply(ISD::SRA, Divisor.countr_zero());
    return Divisor.isNegative() ? -Quotient : Quotient;
  }
  if (!CanMultiply)
    return {};
  auto Info = llvm::SignedDivisionByConstantInfo::get(Divisor);
  auto RoundUp = [](Term Floor) {
    return Floor + (Floor >> (Floor.bits() - 1));
  };
  if (WideVT) {
    // Here the reciprocal can have the sign of the divisor, as it should.
    APInt Magic = Info.Magic.zext(WideVT.getSizeInBits());
    if (Divisor.isNegative())
      Magic.setBitsFrom(Bits);
    Term Wide = X.sext(WideVT);
    Term Floor =
        (Wide * Wide.constant(Magic)).apply(ISD::SRA, Bits + Info.ShiftAmount);
    return Bits < 32 ? RoundUp(Floor).resize(X.type())
                     : RoundUp(Floor.resize(X.type()));
  }
  Term High = X.apply(ISD::MULHS, X.constant(Info.Magic));
  if (Info.Magic.isNegative() != Divisor.isNegative())
    High = High.apply(Divisor.isNegative() ? ISD::SUB : ISD::ADD, X);
  return RoundUp(High.apply(ISD::SRA, Info.ShiftAmount));
}

SDValue ConstantDivider::getRemainder() const {
  APInt Wide = IsSigned ? Divisor.sext(X.bits()) : Divisor.zext(X.bits());
  if (!IsSigned && Wide.isPowerOf2())
    return X & X.constant(Wide - 1);
  if (IsSigned && Wide.abs().isPowerOf2())
    return X - (addBias() & X.constant(-Wide.abs()));
  SDValue Quotient = divide();
  return Quotient ? X - X.with(Quotient) * X.constant(Wide) : SDValue();
}

SDValue divideByConstant(SelectionDAG &DAG, ISD::NodeType Opc, Term X,
                         const APInt &Divisor) {
  bool IsSigned = (Opc == ISD::SDIV || Opc == ISD::SREM) &&
                  (Divisor.isNegative() || !signBitIsZero(DAG, X));
  Term Wide = widenDividend(DAG, X, IsSigned);
  ConstantDivider Divider(DAG, Wide, Divisor, IsSigned);
  SDValue Result = Opc >= ISD::SREM ? Divider.getRemainder() : Divider.divide();
  if (!Result || Wide == X)
    return Result;
  Result = DAG.getNode(IsSigned ? ISD::AssertSext : ISD::AssertZext,
                       Wide.type(), llvm::ArrayRef(Result), X.type().raw());
  return X.with(Result).resize(X.type());
}

} // namespace

SDValue dagsel::combineDivision(SelectionDAG &DAG, const NodeDesc &Desc) {
  bool IsSigned = Desc.Opc == ISD::SDIV || Desc.Opc == ISD::SREM;
  const TargetLowering *TLI = DAG.getTarget();
  Term X(DAG, Desc.Ops[0]), Y(DAG, Desc.Ops[1]);
  std::optional<uint64_t> Constant = getConstantOrSplat(DAG, Y);
  if (!Constant) {
    ISD::NodeType Both = IsSigned ? ISD::SDIVREM : ISD::UDIVREM;
    if (!TLI || !TLI->isOperationLegal(Both, Desc.VT))
      return {};
    ValuePair Results = X.applyForPair(Both, Y);
    return Desc.Opc >= ISD::SREM ? Results.Second : Results.First;
  }

  // The folds take zero, one and minus one, and constant dividends.
  APInt Divisor(X.bits(), *Constant);
  if (X.bits() < 8 || Divisor.ule(1) || (IsSigned && Divisor.isAllOnes()) ||
      DAG[X].isLiteralOrVector())
    return {};
  // No vector unit has the high half of a 64-bit product.
  if (!TLI || !Desc.VT.isVector() ||
      (getVectorRegister(*TLI, Desc.VT) &&
       (X.bits() < 64 || Divisor.abs().isPowerOf2())))
    return divideByConstant(DAG, Desc.Opc, X, Divisor);
  LaneList Lanes;
  for (unsigned I = 0; I != Desc.VT.getNumLanes(); ++I) {
    Term Lane = X.with(DAG.getExtractVectorElt(X, I));
    SDValue Result = divideByConstant(DAG, Desc.Opc, Lane, Divisor);
    Lanes.push_back(Result ? Result
                           : Lane.apply(Desc.Opc, Lane.constant(Divisor)));
  }
  return DAG.getBuildVector(Desc.VT, Lanes);
}

/// Times the inverse of an odd number, its multiples become the smallest
/// values. A rotation makes those large that lack the divisor's factors of two.
SDValue dagsel::testDivisibility(SelectionDAG &DAG, const NodeDesc &SetCC,
                                 bool IsSigned, SDValue X, SDValue Y) {
  std::optional<uint64_t> Constant = getConstantOrSplat(DAG, Y);
  if (Constant.value_or(0) == 0)
    return {};
  APInt Divisor(DAG.getType(Y).getScalarSizeInBits(), *Constant);
  if (IsSigned)
    Divisor = Divisor.abs();
  auto CC = static_cast<ISD::CondCode>(SetCC.Payload);
  if (Term Low(DAG, X); Divisor.isPowerOf2())
    return DAG.getSetCC(Low & Low.constant(Divisor - 1), SetCC.Ops[1], CC,
                        SetCC.VT);

  Term Wide = widenDividend(DAG, {DAG, X}, IsSigned);
  unsigned Bits = Wide.bits(), Twos = Divisor.countr_zero();
  unsigned Narrow = Divisor.getBitWidth();
  Divisor = Divisor.zext(Bits);
  if (Bits != Narrow) {
    // With bits to spare, the fraction of the quotient tells it directly.
    if (IsSigned)
      Wide = Wide +
             llvm::alignTo(uint64_t{1} << (Narrow - 1), Divisor.getZExtValue());
    APInt Reciprocal = APInt::getAllOnes(Bits).udiv(Divisor) + 1;
    Term Fraction = Wide * Wide.constant(Reciprocal);
    return DAG.getSetCC(Fraction, Fraction.constant(Reciprocal),
                        CC == ISD::SETEQ ? ISD::SETULT : ISD::SETUGE, SetCC.VT);
  }
  Term Scaled =
      Wide * Wide.constant(Divisor.lshr(Twos).multiplicativeInverse());
  APInt Most = APInt::getLowBitsSet(Bits, Bits - IsSigned).udiv(Divisor);
  if (IsSigned) {
    // There are as many negative multiples, which move up to start at zero.
    Scaled = Scaled + Scaled.constant(Most << Twos);
    Most <<= 1;
  }
  return DAG.getSetCC(Scaled.apply(ISD::ROTR, Twos), Scaled.constant(Most),
                      CC == ISD::SETEQ ? ISD::SETULE : ISD::SETUGT, SetCC.VT);
}
