// Products and quotients of fixed-point numbers, computed exactly in a wider
// integer. Like llc's, they round downwards.

#include "LLVMImport/Arithmetic.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/Twine.h"
#include "llvm/IR/Intrinsics.h"

using llvm::APInt;

namespace dagsel {

static SDValue divideRoundingDown(SelectionDAG &DAG, SDValue A, SDValue B) {
  MVT VT = DAG.getType(A);
  SDValue Zero = DAG.getConstant(0, VT);
  SDValue Quotient = DAG.getNode(ISD::SDIV, VT, A, B);
  SDValue IsInexact =
      DAG.getSetCC(DAG.getNode(ISD::MUL, VT, Quotient, B), A, ISD::SETNE);
  SDValue IsNegative =
      DAG.getSetCC(DAG.getNode(ISD::XOR, VT, A, B), Zero, ISD::SETLT);
  SDValue WentUp =
      DAG.getNode(ISD::AND, DAG.getType(IsInexact), IsInexact, IsNegative);
  return DAG.getNode(ISD::SUB, VT, Quotient, DAG.getZExtOrTrunc(WentUp, VT));
}

static SDValue clampToWidth(SelectionDAG &DAG, SDValue V, unsigned Bits,
                            bool IsSigned) {
  MVT VT = DAG.getType(V);
  APInt Most = APInt::getLowBitsSet(VT.getScalarSizeInBits(), Bits - IsSigned);
  V = DAG.getNode(IsSigned ? ISD::SMIN : ISD::UMIN, VT, V,
                  DAG.getConstant(Most, VT));
  return IsSigned ? DAG.getNode(ISD::SMAX, VT, V, DAG.getConstant(~Most, VT))
                  : V;
}

SDValue buildFixedPoint(SelectionDAG &DAG, unsigned Id, MVT VT,
                        llvm::ArrayRef<SDValue> Args) {
  using namespace llvm::Intrinsic;
  using llvm::is_contained;
  bool IsSigned =
      is_contained({smul_fix, smul_fix_sat, sdiv_fix, sdiv_fix_sat}, Id);
  bool Divides =
      is_contained({sdiv_fix, sdiv_fix_sat, udiv_fix, udiv_fix_sat}, Id);
  bool Saturates = is_contained(
      {smul_fix_sat, umul_fix_sat, sdiv_fix_sat, udiv_fix_sat}, Id);
  unsigned Bits = VT.getScalarSizeInBits();
  auto Scale = static_cast<int64_t>(DAG[Args[2]].getZExtValue());

  // A signed scale is less than the width, which leaves room to divide by -1.
  MVT Wide = MVT::getInteger(std::bit_ceil(2 * Bits));
  if (Wide.getSizeInBits() > MaxIntegerBits ||
      Wide.getSizeInBits() * VT.getNumLanes() > MaxVectorBits)
    return DAG.fail("fixed-point arithmetic on " + VT.getName() +
                        " is not supported: twice its width is past the limit",
                    VT);
  Wide = VT.changeElementType(Wide);
  ISD::NodeType Extend = IsSigned ? ISD::SIGN_EXTEND : ISD::ZERO_EXTEND;
  SDValue A = DAG.getNode(Extend, Wide, Args[0]);
  SDValue B = DAG.getNode(Extend, Wide, Args[1]);

  SDValue Result;
  if (Divides) {
    A = DAG.getNodeWithImm(ISD::SHL, A, Scale);
    Result = IsSigned ? divideRoundingDown(DAG, A, B)
                      : DAG.getNode(ISD::UDIV, Wide, A, B);
  } else {
    Result = DAG.getNodeWithImm(IsSigned ? ISD::SRA : ISD::SRL,
                                DAG.getNode(ISD::MUL, Wide, A, B), Scale);
  }
  if (Saturates)
    Result = clampToWidth(DAG, Result, Bits, IsSigned);
  return DAG.getNode(ISD::TRUNCATE, VT, Result);
}

} // namespace dagsel
