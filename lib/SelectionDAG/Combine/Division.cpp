// Division by a constant becomes a multiplication by its scaled reciprocal, as
// Granlund and Montgomery showed. Any other division shares one instruction
// with its remainder, where the target has such an instruction.

#include "SelectionDAG/Combine/Combiner.h"
#include "SelectionDAG/Legalize/Term.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/APInt.h"
#include "llvm/Support/DivisionByConstantInfo.h"

using namespace dagsel;
using llvm::APInt;

namespace {

class ConstantDivider {
public:
  ConstantDivider(SelectionDAG &DAG, SDValue Dividend, bool IsSigned);
  /// No value if the target cannot multiply well enough.
  SDValue divide(const APInt &Divisor) const {
    return IsSigned ? divideSigned(Divisor) : divideUnsigned(Divisor);
  }

private:
  SDValue divideSigned(const APInt &Divisor) const;
  SDValue divideUnsigned(const APInt &Divisor) const;
  Term multiplyHigh(Term A, const APInt &Factor, unsigned Shift) const;

  SelectionDAG &DAG;
  Term X;
  bool IsSigned;
  bool CanMultiply = true;
  /// A type that holds the whole product, if the target can multiply in one.
  MVT WideVT;
};

ConstantDivider::ConstantDivider(SelectionDAG &DAG, SDValue Dividend,
                                 bool IsSigned)
    : DAG(DAG), X(DAG, Dividend), IsSigned(IsSigned) {
  const TargetLowering *TLI = DAG.getTarget();
  if (!TLI || X.type().isVector())
    return;
  for (MVT VT : {MVT::i64, MVT::i32})
    if (VT.getSizeInBits() >= 2 * X.bits() &&
        TLI->isOperationLegal(ISD::MUL, VT))
      WideVT = VT;
  CanMultiply = WideVT ||
                TLI->isOperationLegalOrCustom(
                    IsSigned ? ISD::MULHS : ISD::MULHU, X.type()) ||
                TLI->isOperationLegalOrCustom(
                    IsSigned ? ISD::SMUL_LOHI : ISD::UMUL_LOHI, X.type());
}

/// The high half of the product, shifted right by `Shift` more.
Term ConstantDivider::multiplyHigh(Term A, const APInt &Factor,
                                   unsigned Shift) const {
  ISD::NodeType ShiftRight = IsSigned ? ISD::SRA : ISD::SRL;
  if (!WideVT)
    return A.apply(IsSigned ? ISD::MULHS : ISD::MULHU, A.constant(Factor))
        .apply(ShiftRight, Shift);
  Extension Kind = getExtension(IsSigned);
  Term WideFactor = A.constant(Factor).extend(Kind, WideVT);
  Term Product = A.extend(Kind, WideVT) * WideFactor;
  return Product.apply(ShiftRight, A.bits() + Shift).resize(A.type());
}

SDValue ConstantDivider::divideUnsigned(const APInt &Divisor) const {
  if (Divisor.isPowerOf2())
    return X >> Divisor.logBase2();
  if (Divisor.isNegative())
    return X.is(ISD::SETUGE, X.constant(Divisor)).zext(X.type());
  if (!CanMultiply)
    return {};
  unsigned LeadingZeros =
      std::countl_one(computeKnownWord(DAG, X).Zero << (64 - X.bits()));
  auto Info = llvm::UnsignedDivisionByConstantInfo::get(
      Divisor, std::min(LeadingZeros, Divisor.countl_zero()));
  if (!Info.IsAdd)
    return multiplyHigh(X >> Info.PreShift, Info.Magic, Info.PostShift);
  // The reciprocal has one bit too many. This adds its part without overflow.
  Term High = multiplyHigh(X, Info.Magic, 0);
  return (((X - High) >> 1) + High) >> Info.PostShift;
}

SDValue ConstantDivider::divideSigned(const APInt &Divisor) const {
  unsigned Top = X.bits() - 1;
  if (Divisor.abs().isPowerOf2()) {
    // A negative dividend gets a bias, so that the shift rounds towards zero.
    unsigned Shift = Divisor.countr_zero();
    Term Bias = X.signMask() >> (X.bits() - Shift);
    Term Quotient = (X + Bias).apply(ISD::SRA, Shift);
    return Divisor.isNegative() ? -Quotient : Quotient;
  }
  if (!CanMultiply)
    return {};
  auto Info = llvm::SignedDivisionByConstantInfo::get(Divisor);
  bool HasWrapped = Info.Magic.isNegative() != Divisor.isNegative();
  Term Floor = multiplyHigh(X, Info.Magic, HasWrapped ? 0 : Info.ShiftAmount);
  if (HasWrapped)
    Floor = Floor.apply(Divisor.isNegative() ? ISD::SUB : ISD::ADD, X)
                .apply(ISD::SRA, Info.ShiftAmount);
  return Floor + (Floor >> Top);
}

} // namespace

SDValue dagsel::combineDivision(SelectionDAG &DAG, const NodeDesc &Desc) {
  bool IsSigned = Desc.Opc == ISD::SDIV || Desc.Opc == ISD::SREM;
  bool IsRemainder = Desc.Opc == ISD::SREM || Desc.Opc == ISD::UREM;
  Term X(DAG, Desc.Ops[0]), Y(DAG, Desc.Ops[1]);
  std::optional<uint64_t> Constant = getConstantOrSplat(DAG, Y);
  if (!Constant) {
    ISD::NodeType Both = IsSigned ? ISD::SDIVREM : ISD::UDIVREM;
    if (!DAG.getTarget() || !DAG.getTarget()->isOperationLegal(Both, Desc.VT))
      return {};
    ValuePair Results = X.applyForPair(Both, Y);
    return IsRemainder ? Results.Second : Results.First;
  }

  // The folds take zero, one and minus one, and constant dividends.
  APInt Divisor(X.bits(), *Constant);
  if (X.bits() < 8 || Divisor.ule(1) || (IsSigned && Divisor.isAllOnes()) ||
      DAG[X].isLiteralOrVector())
    return {};
  if (IsSigned && !Divisor.isNegative() && signBitIsZero(DAG, X))
    IsSigned = false;
  if (IsRemainder && !IsSigned && Divisor.isPowerOf2())
    return X & X.constant(Divisor - 1);
  SDValue Quotient = ConstantDivider(DAG, X, IsSigned).divide(Divisor);
  if (!Quotient || !IsRemainder)
    return Quotient;
  if (const Node &Shift = DAG[Quotient];
      Divisor.isPowerOf2() && Shift.Opc == ISD::SRA && !Divisor.isNegative() &&
      getConstantOrSplat(DAG, Shift.Ops[1]) == Divisor.logBase2())
    return X - (X.with(Shift.Ops[0]) & X.constant(-Divisor));
  return X - X.with(Quotient) * Y;
}
