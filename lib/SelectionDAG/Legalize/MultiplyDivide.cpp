// Products and quotients that no instruction computes. Where straight code
// would grow with the square of the width, they become loops.

#include "SelectionDAG/Legalize/Scalars.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace dagsel;
using llvm::ArrayRef;

namespace {

constexpr unsigned MaxPartsOfStraightProduct = 4;

/// Whether the high part only repeats the sign of the low one.
bool isSignExtended(const SelectionDAG &DAG, ArrayRef<SDValue> Pair) {
  unsigned Top = DAG.getType(Pair[0]).getSizeInBits() - 1;
  if (std::optional<uint64_t> Low = DAG.getConstantValue(Pair[0]))
    return DAG.getConstantValue(Pair[1]) ==
           (*Low >> Top ? lowBits(Top + 1) : 0);
  const Node &High = DAG[Pair[1]];
  return High.Opc == ISD::SRA && High.Ops[0] == Pair[0] &&
         DAG.getConstantValue(High.Ops[1]) == Top;
}

SDValue multiplyPairs(Legalizer &L, MVT VT, ArrayRef<SDValue> A,
                      ArrayRef<SDValue> B) {
  SelectionDAG &DAG = L.getDAG();
  Term LowA(DAG, A[0]), LowB(DAG, B[0]);
  if (isSignExtended(DAG, A) && isSignExtended(DAG, B)) {
    auto [Low, High] = LowA.applyForPair(ISD::SMUL_LOHI, LowB);
    return L.joinParts(VT, {Low, High});
  }
  auto [Low, High] = LowA.applyForPair(ISD::UMUL_LOHI, LowB);
  Term Cross = LowA * B[1] + High;
  return L.joinParts(VT, {Low, Cross + LowB * A[1]});
}

/// Adds `Digit` times `Factor` to `Sum`, dropping what does not fit.
void accumulateRow(Legalizer &L, llvm::MutableArrayRef<SDValue> Sum,
                   ArrayRef<SDValue> Factor, Term Digit) {
  MVT PairVT = MVT::getInteger(2 * Digit.bits());
  Term Carry = Digit.constant(0);
  for (size_t I = 0; I + 1 < Sum.size(); ++I) {
    // Two more digits always fit beside the product of two.
    Term Total = Digit.with(Factor[I]).zext(PairVT);
    Total = Digit.zext(PairVT) * Total;
    Total = Total + Digit.with(Sum[I]).zext(PairVT);
    PartList Halves;
    L.appendParts(Total + Carry.zext(PairVT), Halves);
    Sum[I] = Halves[0];
    Carry = Digit.with(Halves[1]);
  }
  Sum.back() = Digit * Factor[Sum.size() - 1] + Sum.back() + Carry;
}

/// Restoring division, one bit in each round. The quotient enters the dividend
/// from below as that leaves for the remainder.
ValuePair divideInLoop(Legalizer &L, Term Dividend, Term Divisor) {
  SelectionDAG &DAG = L.getDAG();
  SDValue Rounds = DAG.getConstant(Dividend.bits(), L.getRegisterType());
  LoopBuilder Loop(L, {Dividend, Dividend.constant(0), Rounds});
  // The remainder has taken in fewer bits than it has, so none is lost here.
  Term TopBit = Loop[0] >> (Dividend.bits() - 1);
  Term Remainder = Loop[1] << 1 | TopBit;
  Term Fits = Remainder.is(ISD::SETUGE, Divisor);
  Remainder = Fits.select(Remainder - Divisor, Remainder);
  Term NewBit = Fits.zext(Dividend.type()), Quotient = Loop[0] << 1 | NewBit;
  Term Left = Loop[2] - 1;
  Loop.repeatWhile(Left.is(ISD::SETNE, 0), {Quotient, Remainder, Left});
  return {Quotient, Remainder};
}

ValuePair divideSignedInLoop(Legalizer &L, Term Dividend, Term Divisor) {
  Term Sign = Dividend.signMask();
  Term QuotientSign = Sign ^ Divisor.signMask();
  Term Magnitude = Dividend.apply(ISD::ABS);
  auto [Quotient, Remainder] =
      divideInLoop(L, Magnitude, Divisor.apply(ISD::ABS));
  Term Signed = (QuotientSign ^ Quotient) - QuotientSign;
  return {Signed, (Sign ^ Remainder) - Sign};
}

bool fitsInOnePart(Legalizer &L, SDValue V) {
  PartList Parts;
  L.appendParts(V, Parts);
  return Parts.size() > 1 &&
         llvm::all_of(llvm::drop_begin(Parts), [&](SDValue Part) {
           return isNullConstant(L.getDAG(), Part);
         });
}

} // namespace

SDValue dagsel::expandMultiply(Legalizer &L, Term A, Term B) {
  SelectionDAG &DAG = L.getDAG();
  MVT VT = A.type();
  PartList Factor, Digits;
  L.appendParts(A, Factor);
  L.appendParts(B, Digits);
  unsigned NumParts = Factor.size();
  if (NumParts == 2)
    return multiplyPairs(L, VT, Factor, Digits);

  Term Zero(DAG, DAG.getConstant(0, L.getRegisterType()));
  PartList Sum(NumParts, Zero);
  if (NumParts <= MaxPartsOfStraightProduct || fitsInOnePart(L, B)) {
    for (unsigned I = 0; I != NumParts; ++I)
      if (Digits[I] != Zero)
        accumulateRow(L, {&Sum[I], NumParts - I}, Factor, {DAG, Digits[I]});
    return L.joinParts(VT, Sum);
  }

  // Horner's rule, from the top digit of B down.
  LoopBuilder Loop(L, {A.constant(0), B, Zero.constant(NumParts)});
  Sum.clear();
  L.appendParts(Loop[0] << Zero.bits(), Sum);
  Term Digit = (Loop[1] >> (A.bits() - Zero.bits())).resize(Zero.type());
  accumulateRow(L, Sum, Factor, Digit);
  SDValue Product = L.joinParts(VT, Sum);
  Term Left = Loop[2] - 1, Rest = Loop[1] << Zero.bits();
  Loop.repeatWhile(Left.is(ISD::SETNE, 0), {Product, Rest, Left});
  return Product;
}

ValuePair dagsel::lowerDivision(Legalizer &L, const NodeDesc &Desc) {
  SelectionDAG &DAG = L.getDAG();
  const TargetLowering &TLI = L.getTarget();
  Term A(DAG, Desc.Ops[0]), B(DAG, Desc.Ops[1]);
  bool IsSigned = Desc.Opc == ISD::SDIV || Desc.Opc == ISD::SREM ||
                  Desc.Opc == ISD::SDIVREM;
  ISD::NodeType Div = IsSigned ? ISD::SDIV : ISD::UDIV;
  ISD::NodeType DivRem = IsSigned ? ISD::SDIVREM : ISD::UDIVREM;
  auto Pick = [&](ValuePair Both) {
    return Desc.Opc == Div || Desc.Opc == DivRem ? Both
                                                 : ValuePair{Both.Second};
  };

  MVT RegisterVT = L.getRegisterType();
  if (fitsInOnePart(L, A) && fitsInOnePart(L, B)) {
    Term Low = A.resize(RegisterVT);
    auto [Quotient, Remainder] =
        Low.applyForPair(ISD::UDIVREM, B.resize(RegisterVT));
    return Pick({A.with(Quotient).zext(Desc.VT), //
                 A.with(Remainder).zext(Desc.VT)});
  }
  if (A.bits() > 2 * RegisterVT.getSizeInBits())
    return Pick(IsSigned ? divideSignedInLoop(L, A, B) : divideInLoop(L, A, B));
  if (Desc.Opc != DivRem && TLI.isOperationLegalOrCustom(DivRem, Desc.VT))
    return Pick(A.applyForPair(DivRem, B));
  if (Desc.Opc == DivRem ||
      (Desc.Opc != Div && TLI.isOperationLegalOrCustom(Div, Desc.VT))) {
    Term Quotient = A.apply(Div, B);
    return Pick({Quotient, A - Quotient * B});
  }
  if (A.bits() < 32)
    return promoteInteger(DAG, Desc, MVT::i32);
  return {makeLibCall(DAG,
                      llvm::Twine(IsSigned ? "__" : "__u") +
                          (Desc.Opc == Div ? "div" : "mod") +
                          getLibCallMode(Desc.VT) + "3",
                      Desc.VT, Desc.Ops)};
}
