// IEEE arithmetic, rounding to nearest. As in LLVM IR, the sign and the payload
// of a NaN that an operation gives are undefined, and a signalling NaN may be
// passed on as it is.

#include "Evaluate/Lanes.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"

namespace dagsel::eval {

using llvm::APFloat;
using llvm::APInt;
using llvm::RoundingMode;
using namespace ISD;

constexpr RoundingMode Nearest = RoundingMode::NearestTiesToEven;

static Lane anyQuietNaN(MVT VT) {
  APInt Fixed = APFloat::getQNaN(VT.getFloatSemantics()).bitcastToAPInt();
  return {Fixed, ~Fixed};
}

bool isSurelyQuietNaN(const Lane &Value, MVT VT) {
  return VT.isFloatingPoint() && anyQuietNaN(VT).Bits.isSubsetOf(Value.Bits);
}

/// The x87 format spells out the leading bit, so it can be wrong.
static bool isMalformed(const APInt &Bits) {
  return Bits.getBitWidth() == 80 &&
         Bits[63] == Bits.extractBits(15, 64).isZero();
}

/// Takes the root of the significand as an integer, with enough digits that one
/// more bit for "inexact" makes the rounding right.
static APFloat squareRoot(const APFloat &X) {
  if (X.isZero() || X.isPosInfinity() || X.isNaN())
    return X;
  if (X.isNegative())
    return APFloat::getQNaN(X.getSemantics());
  int Digits = APFloat::semanticsPrecision(X.getSemantics()), Exponent = 0;
  llvm::APSInt Square(4 * Digits + 16);
  bool IsExact = false;
  scalbn(frexp(X, Exponent, Nearest), Digits, Nearest)
      .convertToInteger(Square, Nearest, &IsExact);
  Exponent -= Digits;
  int Padding = 2 * Digits + 4 + (Exponent & 1);
  APInt Scaled = Square.shl(Padding), Root = Scaled.sqrt();
  if ((Root * Root).ugt(Scaled))
    --Root;
  // Half precision cannot hold the integer itself, so it goes by way of the
  // widest format, which holds all of its digits.
  bool IsNarrow = Digits < 53;
  APFloat Result(IsNarrow ? APFloat::IEEEquad() : X.getSemantics());
  Result.convertFromAPInt(Root * 2 + (Root * Root != Scaled), false, Nearest);
  Result = scalbn(Result, (Exponent - Padding) / 2 - 1, Nearest);
  Result.convert(X.getSemantics(), Nearest, &IsExact);
  return Result;
}

static Lane toInteger(const LaneOperation &Op, const APFloat &X) {
  unsigned Width = Op.VT.getSizeInBits();
  bool IsUnsigned = Op.Opc == FP_TO_UINT || Op.Opc == FP_TO_UINT_SAT;
  llvm::APSInt Result(Width, IsUnsigned);
  bool IsExact = false;
  if (X.convertToInteger(Result, RoundingMode::TowardZero, &IsExact) !=
      APFloat::opInvalidOp)
    return Lane::defined(Result);
  if (Op.Opc < FP_TO_SINT_SAT)
    return Lane::poison(Width);
  if (X.isNaN())
    return Lane::defined(APInt(Width, 0));
  return Lane::defined(X.isNegative()
                           ? llvm::APSInt::getMinValue(Width, IsUnsigned)
                           : llvm::APSInt::getMaxValue(Width, IsUnsigned));
}

static bool compare(CondCode CC, const APFloat &A, const APFloat &B) {
  return (CC & (A == B ? 1 : A > B ? 2 : A < B ? 4 : 8)) != 0;
}

static APFloat chooseExtreme(NodeType Opc, const APFloat &A, const APFloat &B) {
  if (A.isNaN() || B.isNaN())
    return A.isNaN() == (Opc >= FMINIMUM) ? A : B;
  bool IsLess = A == B ? A.isNegative() : A < B;
  return IsLess == (Opc == FMINNUM || Opc == FMINIMUM) ? A : B;
}

static APFloat compute(const LaneOperation &Op, llvm::ArrayRef<APFloat> In) {
  APFloat X = In[0];
  bool LosesInfo = false;
  switch (Op.Opc) {
  case FADD:
    return X + In[1];
  case FSUB:
    return X - In[1];
  case FMUL:
    return X * In[1];
  case FDIV:
    return X / In[1];
  case FREM:
    X.mod(In[1]);
    break;
  case FMA:
    X.fusedMultiplyAdd(In[1], In[2], Nearest);
    break;
  case FSQRT:
    return squareRoot(X);
  case FMINNUM ... FMAXIMUM:
    return chooseExtreme(Op.Opc, X, In[1]);
  case FP_ROUND:
  case FP_EXTEND:
    X.convert(Op.VT.getFloatSemantics(), Nearest, &LosesInfo);
    break;
  default:
    X.roundToIntegral(Op.Opc == FFLOOR   ? RoundingMode::TowardNegative
                      : Op.Opc == FCEIL  ? RoundingMode::TowardPositive
                      : Op.Opc == FTRUNC ? RoundingMode::TowardZero
                      : Op.Opc == FROUND ? RoundingMode::NearestTiesToAway
                                         : Nearest);
  }
  return X;
}

Lane evaluateFloat(const LaneOperation &Op, llvm::ArrayRef<APInt> Operands) {
  unsigned Width = Op.VT.getSizeInBits();
  APInt First = Operands[0];
  if (Op.Opc >= FNEG && Op.Opc <= FCOPYSIGN) {
    First.setBitVal(Width - 1, Op.Opc == FNEG ? !First.isNegative()
                                              : Op.Opc == FCOPYSIGN &&
                                                    Operands[1].isNegative());
    return Lane::defined(First);
  }
  if (Op.From.isInteger()) {
    APFloat Result(Op.VT.getFloatSemantics());
    Result.convertFromAPInt(First, Op.Opc == SINT_TO_FP, Nearest);
    return Lane::defined(Result.bitcastToAPInt());
  }
  if (llvm::any_of(Operands, isMalformed))
    return Lane::undefined(Width);

  std::vector<APFloat> In;
  for (const APInt &Bits : Operands)
    In.emplace_back(Op.From.getFloatSemantics(), Bits);
  if (Op.Opc == SETCC)
    return makeBoolean(compare(CondCode(Op.Payload), In[0], In[1]), Op.VT);
  if (Op.VT.isInteger())
    return toInteger(Op, In[0]);
  if (llvm::any_of(In, [](const APFloat &X) { return X.isSignaling(); }))
    return Lane::undefined(Width);

  APFloat Result = compute(Op, In);
  if (Result.isNaN())
    return anyQuietNaN(Op.VT);
  if ((Op.Opc == FMINNUM || Op.Opc == FMAXNUM) && In[0] == In[1] &&
      Operands[0] != Operands[1])
    return {APInt(Width, 0), APInt::getSignMask(Width)};
  return Lane::defined(Result.bitcastToAPInt());
}

} // namespace dagsel::eval
