// Float operations on constants, in the default environment: rounding to
// nearest, and no traps. Which NaN an arithmetic operation gives is not
// specified; the operations on the sign alone keep every other bit.

#include "SelectionDAG/Fold/ConstantFolds.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"

#include <cmath>

using namespace dagsel;
using llvm::APFloat;
using llvm::APInt;

static constexpr llvm::RoundingMode Nearest = APFloat::rmNearestTiesToEven;

static SDValue foldSignOperation(SelectionDAG &DAG, const NodeDesc &Desc) {
  APInt Bits = DAG.getConstantBits(Desc.Ops[0]);
  bool IsNegative = Desc.Opc == ISD::FNEG
                        ? !Bits.isNegative()
                        : Desc.Opc == ISD::FCOPYSIGN &&
                              DAG.getConstantBits(Desc.Ops[1]).isNegative();
  Bits.setBitVal(Bits.getBitWidth() - 1, IsNegative);
  return DAG.getConstantFromBits(Bits, Desc.VT);
}

static SDValue foldToInteger(SelectionDAG &DAG, const NodeDesc &Desc,
                             const APFloat &Value) {
  bool IsUnsigned =
      Desc.Opc == ISD::FP_TO_UINT || Desc.Opc == ISD::FP_TO_UINT_SAT;
  bool Saturates =
      Desc.Opc == ISD::FP_TO_SINT_SAT || Desc.Opc == ISD::FP_TO_UINT_SAT;
  llvm::APSInt Result(Desc.VT.getScalarSizeInBits(), IsUnsigned);
  bool IsExact = false;
  // Out of range, APFloat saturates, and turns a NaN into zero.
  if (Value.convertToInteger(Result, APFloat::rmTowardZero, &IsExact) ==
          APFloat::opInvalidOp &&
      !Saturates)
    return DAG.getUNDEF(Desc.VT);
  return DAG.getConstant(Result, Desc.VT);
}

static unsigned getOutcome(const APFloat &A, const APFloat &B) {
  switch (A.compare(B)) {
  case APFloat::cmpEqual:
    return ISD::SETOEQ;
  case APFloat::cmpGreaterThan:
    return ISD::SETOGT;
  case APFloat::cmpLessThan:
    return ISD::SETOLT;
  default:
    return ISD::SETUO;
  }
}

static std::optional<APFloat> foldArithmetic(const SelectionDAG &DAG,
                                             const NodeDesc &Desc, APFloat A,
                                             const APFloat &Last) {
  auto Round = [&](llvm::RoundingMode Mode) {
    A.roundToIntegral(Mode);
    return A;
  };
  switch (Desc.Opc) {
  case ISD::FADD:
    return A + Last;
  case ISD::FSUB:
    return A - Last;
  case ISD::FMUL:
    return A * Last;
  case ISD::FDIV:
    return A / Last;
  case ISD::FREM:
    A.mod(Last);
    return A;
  case ISD::FMA:
    A.fusedMultiplyAdd(DAG.getConstantFPValue(Desc.Ops[1]), Last, Nearest);
    return A;
  case ISD::FSQRT:
    // A double has over twice the digits of the narrower formats, so rounding
    // its root again gives their root.
    if (Desc.VT.getScalarSizeInBits() > 64)
      return std::nullopt;
    if (A.isNaN() || (A.isNegative() && !A.isZero()))
      return APFloat::getQNaN(A.getSemantics());
    return APFloat(std::sqrt(A.convertToDouble()));
  case ISD::FMINNUM:
    return llvm::minimumnum(A, Last);
  case ISD::FMAXNUM:
    return llvm::maximumnum(A, Last);
  case ISD::FMINIMUM:
    return llvm::minimum(A, Last);
  case ISD::FMAXIMUM:
    return llvm::maximum(A, Last);
  case ISD::FFLOOR:
    return Round(APFloat::rmTowardNegative);
  case ISD::FCEIL:
    return Round(APFloat::rmTowardPositive);
  case ISD::FTRUNC:
    return Round(APFloat::rmTowardZero);
  case ISD::FROUND:
    return Round(APFloat::rmNearestTiesToAway);
  case ISD::FRINT:
  case ISD::FNEARBYINT:
  case ISD::FROUNDEVEN:
    return Round(Nearest);
  case ISD::FP_ROUND:
  case ISD::FP_EXTEND:
    return A;
  default:
    return std::nullopt;
  }
}

SDValue dagsel::foldFloatConstants(SelectionDAG &DAG, const NodeDesc &Desc) {
  if (Desc.Opc == ISD::SINT_TO_FP || Desc.Opc == ISD::UINT_TO_FP) {
    APFloat Result(Desc.VT.getFloatSemantics());
    Result.convertFromAPInt(DAG.getConstantBits(Desc.Ops[0]),
                            Desc.Opc == ISD::SINT_TO_FP, Nearest);
    return DAG.getConstantFP(Result, Desc.VT);
  }
  if (DAG.getOpcode(Desc.Ops[0]) != ISD::ConstantFP)
    return {};

  APFloat First = DAG.getConstantFPValue(Desc.Ops.front());
  APFloat Last = DAG.getConstantFPValue(Desc.Ops.back());
  switch (Desc.Opc) {
  case ISD::FNEG:
  case ISD::FABS:
  case ISD::FCOPYSIGN:
    return foldSignOperation(DAG, Desc);
  case ISD::FP_TO_SINT:
  case ISD::FP_TO_UINT:
  case ISD::FP_TO_SINT_SAT:
  case ISD::FP_TO_UINT_SAT:
    return foldToInteger(DAG, Desc, First);
  case ISD::SETCC:
    return DAG.getConstant((Desc.Payload & getOutcome(First, Last)) != 0,
                           Desc.VT);
  default:
    std::optional<APFloat> Result = foldArithmetic(DAG, Desc, First, Last);
    return Result ? DAG.getConstantFP(*Result, Desc.VT) : SDValue();
  }
}
