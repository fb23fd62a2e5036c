// Float operations and conversions that the target lacks. Most become calls to
// libgcc or libm; half and bfloat are computed in a wider type.

#include "SelectionDAG/Legalize/Scalars.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/Twine.h"

#include <cmath>

using namespace dagsel;
using llvm::APFloat;
using llvm::APInt;
using llvm::Twine;

namespace {

const char *getArithmeticName(ISD::NodeType Opc) {
  constexpr std::array Names{"__add", "__sub", "__mul", "__div"};
  return Opc >= ISD::FADD && Opc <= ISD::FDIV ? Names[Opc - ISD::FADD]
                                              : nullptr;
}

const char *getMathName(ISD::NodeType Opc) {
  constexpr std::array Rounding{"floor",     "ceil",  "trunc",    "rint",
                                "nearbyint", "round", "roundeven"};
  if (Opc >= ISD::FFLOOR && Opc <= ISD::FROUNDEVEN)
    return Rounding[Opc - ISD::FFLOOR];
  if (Opc == ISD::FREM)
    return "fmod";
  if (Opc == ISD::FMA)
    return "fma";
  return Opc == ISD::FSQRT ? "sqrt" : nullptr;
}

const char *getMathSuffix(MVT VT) {
  if (VT == MVT::f32)
    return "f";
  if (VT == MVT::f64)
    return "";
  return VT == MVT::f80 ? "l" : "f128";
}

/// Each of libgcc's comparisons returns a number that stands to zero as its
/// operands stand to each other, and fails its own test for a NaN.
Term compareByLibCall(Term A, Term B, ISD::CondCode CC, SelectionDAG &DAG) {
  auto Call = [&](const char *Name, ISD::CondCode Test) {
    return A
        .with(makeLibCall(DAG, Twine(Name) + getLibCallMode(A.type()) + "2",
                          MVT::i32, {A, B}))
        .is(Test, 0);
  };
  switch (CC) {
  case ISD::SETFALSE:
    return A.with(DAG.getConstant(0, MVT::i1));
  case ISD::SETOEQ:
    return Call("__eq", ISD::SETEQ);
  case ISD::SETOGT:
    return Call("__gt", ISD::SETGT);
  case ISD::SETOGE:
    return Call("__ge", ISD::SETGE);
  case ISD::SETOLT:
    return Call("__lt", ISD::SETLT);
  case ISD::SETOLE:
    return Call("__le", ISD::SETLE);
  case ISD::SETONE: {
    Term Differs = Call("__eq", ISD::SETNE);
    return Differs & Call("__unord", ISD::SETEQ);
  }
  case ISD::SETO:
    return Call("__unord", ISD::SETEQ);
  default:
    return ~compareByLibCall(A, B, ISD::getSetCCInverse(CC, false), DAG);
  }
}

/// Of the two floats around `Rounded + Error`, the one whose last bit is set,
/// unless the error is zero or a NaN. A later rounding to fewer digits then
/// gives what rounding the exact value would.
Term roundToOdd(SelectionDAG &DAG, Term Rounded, Term Error) {
  Term Bits = Rounded.asInteger();
  Term IsInexact = Error.is(ISD::SETONE, DAG.getConstantFP(0.0, Error.type()));
  Term IsNegative = Bits.is(ISD::SETLT, 0);
  Term WentTooFar = Error.asInteger().is(ISD::SETLT, 0) ^ IsNegative;
  Term Odd = (Bits - WentTooFar.zext(Bits.type())) | 1;
  return IsInexact.select(Odd, Bits).bitcast(Rounded.type());
}

/// Knuth's two-sum finds what the addition lost.
Term addRoundingToOdd(SelectionDAG &DAG, Term A, Term B) {
  Term Sum = A.apply(ISD::FADD, B), ShareOfB = Sum.apply(ISD::FSUB, A);
  Term LostOfA = A.apply(ISD::FSUB, Sum.apply(ISD::FSUB, ShareOfB));
  Term LostOfB = B.apply(ISD::FSUB, ShareOfB);
  return roundToOdd(DAG, Sum, LostOfA.apply(ISD::FADD, LostOfB));
}

Term extendBFloat(Term V) {
  return (V.asInteger().resize(MVT::i32) << 16).bitcast(MVT::f32);
}

/// It takes no library, since libgcc has had these only from version 13 on.
Term roundToBFloat(SelectionDAG &DAG, Term V) {
  if (V.bits() > 32) {
    Term Single = V.convert(ISD::FP_ROUND, MVT::f32);
    V = roundToOdd(
        DAG, Single,
        V.apply(ISD::FSUB, Single.convert(ISD::FP_EXTEND, V.type())));
  }
  constexpr int64_t Infinity = 0x7F800000, QuietBit = 0x400000;
  Term Bits = V.asInteger();
  Term IsNaN = (Bits & INT32_MAX).is(ISD::SETUGT, Infinity);
  Term Quiet = Bits | QuietBit;
  // Just under half a unit, and half if that breaks a tie towards even.
  Term Rounded = ((Bits >> 16) & 1) + Bits + 0x7FFF;
  return (IsNaN.select(Quiet, Rounded) >> 16)
      .resize(MVT::i16)
      .bitcast(MVT::bf16);
}

/// More than twice the precision makes the second rounding harmless.
SDValue computeInWiderType(SelectionDAG &DAG, const NodeDesc &Desc) {
  MVT WideVT = Desc.Opc == ISD::FMA ? MVT::f64 : MVT::f32;
  PartList Ops;
  for (SDValue Op : Desc.Ops)
    Ops.push_back(DAG.getNode(ISD::FP_EXTEND, WideVT, Op));
  if (Desc.Opc == ISD::SETCC)
    return DAG.getNode(ISD::SETCC, Desc.VT, Ops, Desc.Payload);
  // With a bfloat's range, the addend may be too small to show in the sum.
  if (Desc.Opc == ISD::FMA && Desc.VT == MVT::bf16) {
    Term Product = Term(DAG, Ops[0]).apply(ISD::FMUL, Ops[1]);
    return addRoundingToOdd(DAG, Product, {DAG, Ops[2]})
        .convert(ISD::FP_ROUND, Desc.VT);
  }
  return DAG.getNode(ISD::FP_ROUND, Desc.VT,
                     DAG.getNode(Desc.Opc, WideVT, Ops));
}

/// The fields of a format's encoding.
struct FloatFormat {
  explicit FloatFormat(MVT VT)
      : Precision(APFloat::semanticsPrecision(VT.getFloatSemantics())),
        FractionBits(VT == MVT::f80 ? Precision : Precision - 1),
        Bias(APFloat::semanticsMaxExponent(VT.getFloatSemantics())) {}
  /// Only the x87 format stores the leading one.
  unsigned Precision, FractionBits;
  int64_t Bias;
};

/// Shifts the significand into place.
Term convertToWideInteger(Term Float, MVT VT, bool IsSigned) {
  FloatFormat Format(Float.type());
  Term Bits = Float.asInteger();
  Term Exponent =
      ((Bits >> Format.FractionBits).resize(MVT::i32) & (2 * Format.Bias + 1)) -
      Format.Bias;
  Term One = Bits.constant(1) << (Format.Precision - 1);
  Term Significand = (Bits & (One - 1)) | One;
  Term Left = Exponent - (Format.Precision - 1);
  Term Small = (Significand >> (-Left).zext(Bits.type())).zext(VT);
  Term Large = Significand.zext(VT) << Left.zext(VT);
  Term Magnitude = Left.is(ISD::SETLT, 0).select(Small, Large);
  Magnitude = Exponent.is(ISD::SETLT, 0).select(Large.constant(0), Magnitude);
  if (!IsSigned)
    return Magnitude;
  Term Sign = Bits.signMask().sext(VT);
  return (Magnitude ^ Sign) - Sign;
}

/// Converts the top bits, with the lowest set if any below them is, so that it
/// rounds as the whole would. Scaling the result is then exact.
Term convertFromWideInteger(Term Integer, MVT VT, MVT TopVT, bool IsSigned) {
  Term Magnitude = IsSigned ? Integer.apply(ISD::ABS) : Integer;
  Term Zeros = Magnitude.apply(ISD::CTLZ).resize(MVT::i32);
  Term Dropped = Zeros.constant(Integer.bits() - TopVT.getSizeInBits())
                     .apply(ISD::USUBSAT, Zeros);
  Term Top = (Magnitude >> Dropped.zext(Integer.type())).resize(TopVT);
  Term Inexact =
      Magnitude.apply(ISD::CTTZ).resize(MVT::i32).is(ISD::SETULT, Dropped);
  Term Rounded = (Top | Inexact.zext(TopVT)).convert(ISD::UINT_TO_FP, VT);

  // A scale that is too large becomes infinity, as the result must.
  FloatFormat Format(VT);
  Term Scale = (Dropped + Format.Bias)
                   .apply(ISD::UMIN, 2 * Format.Bias + 1)
                   .zext(VT.changeTypeToInteger())
               << Format.FractionBits;
  if (Format.FractionBits == Format.Precision)
    Scale = Scale | Scale.constant(1) << (Format.Precision - 1);
  if (IsSigned)
    Scale = Scale | Integer.is(ISD::SETLT, 0).zext(Scale.type())
                        << (Scale.bits() - 1);
  return Rounded.apply(ISD::FMUL, Scale.bitcast(VT));
}

Term convertToUnsignedBySigned(SelectionDAG &DAG, Term Float, MVT VT) {
  unsigned Bits = VT.getSizeInBits();
  SDValue Middle = DAG.getConstantFP(std::ldexp(1.0, Bits - 1), Float.type());
  Term Small = Float.convert(ISD::FP_TO_SINT, VT);
  Term Large = Float.apply(ISD::FSUB, Middle).convert(ISD::FP_TO_SINT, VT) ^
               Small.constant(APInt::getSignMask(Bits));
  return Float.is(ISD::SETOGE, Middle).select(Large, Small);
}

Term convertFromUnsignedBySigned(SelectionDAG &DAG, Term Integer, MVT VT) {
  unsigned Half = Integer.bits() / 2;
  if (FloatFormat(VT).Precision >= Half) {
    // Both halves convert exactly, so only their sum rounds.
    Term High =
        (Integer >> Half)
            .convert(ISD::SINT_TO_FP, VT)
            .apply(ISD::FMUL, DAG.getConstantFP(std::ldexp(1.0, Half), VT));
    return High.apply(ISD::FADD,
                      (Integer & lowBits(Half)).convert(ISD::SINT_TO_FP, VT));
  }
  // Halving keeps the lowest bit, which may decide the rounding.
  Term IsLarge = Integer.is(ISD::SETLT, 0);
  Term Odd = Integer & 1;
  Term Result =
      IsLarge.select(Integer >> 1 | Odd, Integer).convert(ISD::SINT_TO_FP, VT);
  return IsLarge.select(Result.apply(ISD::FADD, Result), Result);
}

SDValue convertBetweenFloats(SelectionDAG &DAG, const NodeDesc &Desc) {
  Term V(DAG, Desc.Ops[0]);
  if (V.type().isShortFloat() && Desc.VT != MVT::f32)
    return V.convert(ISD::FP_EXTEND, MVT::f32).convert(Desc.Opc, Desc.VT);
  if (V.type() == MVT::bf16)
    return extendBFloat(V);
  if (Desc.VT == MVT::bf16)
    return roundToBFloat(DAG, V);
  return makeLibCall(DAG,
                     Twine(Desc.Opc == ISD::FP_ROUND ? "__trunc" : "__extend") +
                         getLibCallMode(V.type()) + getLibCallMode(Desc.VT) +
                         "2",
                     Desc.VT, V);
}

/// A normal number or an infinity equals only what has the same bits.
SDValue compareBits(SelectionDAG &DAG, const NodeDesc &SetCC) {
  auto CC = static_cast<ISD::CondCode>(SetCC.Payload);
  Term A(DAG, SetCC.Ops[0]), B(DAG, SetCC.Ops[1]);
  if ((CC != ISD::SETOEQ && CC != ISD::SETUNE) || A.type() == MVT::f80 ||
      DAG.getOpcode(B) != ISD::ConstantFP)
    return {};
  llvm::APFloat Value = DAG.getConstantFPValue(B);
  if (!Value.isNormal() && !Value.isInfinity())
    return {};
  return A.asInteger().is(CC == ISD::SETOEQ ? ISD::SETEQ : ISD::SETNE,
                          B.asInteger());
}

} // namespace

ValuePair dagsel::lowerFloatOperation(Legalizer &L, const NodeDesc &Desc) {
  SelectionDAG &DAG = L.getDAG();
  Term A(DAG, Desc.Ops[0]);
  if (Desc.Opc == ISD::FREEZE)
    return {A.asInteger().apply(ISD::FREEZE).bitcast(Desc.VT)};
  if (Desc.Opc == ISD::SELECT) {
    Term IfTrue = A.with(Desc.Ops[1]).asInteger();
    return {A.select(IfTrue, A.with(Desc.Ops[2]).asInteger()).bitcast(Desc.VT)};
  }
  if (std::optional<ValuePair> Expanded = expandOperation(DAG, Desc))
    return *Expanded;
  if (Desc.Opc == ISD::SETCC)
    if (SDValue Same = compareBits(DAG, Desc))
      return {Same};
  if (A.type().isShortFloat())
    return {computeInWiderType(DAG, Desc)};
  if (Desc.Opc == ISD::SETCC)
    return {compareByLibCall(A, A.with(Desc.Ops[1]),
                             static_cast<ISD::CondCode>(Desc.Payload), DAG)};
  if (const char *Name = getArithmeticName(Desc.Opc))
    return {makeLibCall(DAG, Twine(Name) + getLibCallMode(Desc.VT) + "3",
                        Desc.VT, Desc.Ops)};
  if (const char *Name = getMathName(Desc.Opc))
    return {makeLibCall(DAG, Twine(Name) + getMathSuffix(Desc.VT), Desc.VT,
                        Desc.Ops)};
  return refuseNode(DAG, Desc);
}

SDValue dagsel::lowerFloatConversion(Legalizer &L, const NodeDesc &Desc) {
  SelectionDAG &DAG = L.getDAG();
  if (Desc.Opc == ISD::FP_ROUND || Desc.Opc == ISD::FP_EXTEND)
    return convertBetweenFloats(DAG, Desc);

  Term V(DAG, Desc.Ops[0]);
  bool ToFloat = Desc.VT.isFloatingPoint();
  bool IsSigned = Desc.Opc == ISD::SINT_TO_FP || Desc.Opc == ISD::FP_TO_SINT;
  MVT FloatVT = ToFloat ? Desc.VT : V.type();
  unsigned Bits = ToFloat ? V.bits() : Desc.VT.getSizeInBits();
  if (ToFloat && FloatVT == MVT::bf16 && Bits > FloatFormat(MVT::f32).Precision)
    return convertFromWideInteger(V, MVT::f32, MVT::i16, IsSigned)
        .convert(ISD::FP_ROUND, FloatVT);
  // Every integer that is finite as a half is exact as a float.
  if (FloatVT.isShortFloat())
    return ToFloat
               ? V.convert(Desc.Opc, MVT::f32).convert(ISD::FP_ROUND, FloatVT)
               : V.convert(ISD::FP_EXTEND, MVT::f32).convert(Desc.Opc, Desc.VT);

  // These go straight to the legalizer: folding could narrow them again.
  auto ConvertAt = [&](MVT IntVT, bool AsSigned) -> SDValue {
    if (ToFloat)
      return L
          .legalize({AsSigned ? ISD::SINT_TO_FP : ISD::UINT_TO_FP, FloatVT,
                     V.extend(getExtension(IsSigned), IntVT)})
          .First;
    ISD::NodeType Opc = AsSigned ? ISD::FP_TO_SINT : ISD::FP_TO_UINT;
    SDValue Wide = L.legalize({Opc, IntVT, V}).First;
    // Any other result is poison.
    if (IsSigned)
      Wide = DAG.getNode(ISD::AssertSext, IntVT, llvm::ArrayRef(Wide),
                         Desc.VT.raw());
    return V.with(Wide).resize(Desc.VT);
  };
  auto HasSignedForm = [&](MVT IntVT) {
    const TargetLowering &TLI = L.getTarget();
    return ToFloat
               ? TLI.isOperationLegalOrCustom(ISD::SINT_TO_FP, FloatVT, IntVT)
               : TLI.isOperationLegalOrCustom(ISD::FP_TO_SINT, IntVT, FloatVT);
  };
  bool IsPositive = ToFloat && !IsSigned && signBitIsZero(DAG, V);
  for (MVT IntVT : {MVT::i32, MVT::i64}) {
    unsigned Width = IntVT.getSizeInBits();
    if (HasSignedForm(IntVT) && (Bits < Width || (Bits == Width && IsPositive)))
      return ConvertAt(IntVT, /*AsSigned=*/true);
  }

  MVT PairVT = MVT::getInteger(2 * L.getRegisterType().getSizeInBits());
  if (Bits > PairVT.getSizeInBits()) {
    if (FloatFormat(FloatVT).Precision + 2 > PairVT.getSizeInBits())
      return refuseNode(DAG, Desc).First;
    return ToFloat ? convertFromWideInteger(V, FloatVT, PairVT, IsSigned)
                   : convertToWideInteger(V, Desc.VT, IsSigned);
  }
  MVT IntVT = MVT::getInteger(std::max(32U, std::bit_ceil(Bits)));
  if (IntVT.getSizeInBits() != Bits)
    return ConvertAt(IntVT, /*AsSigned=*/true);
  if (!IsSigned && HasSignedForm(IntVT))
    return ToFloat ? convertFromUnsignedBySigned(DAG, V, FloatVT)
                   : convertToUnsignedBySigned(DAG, V, IntVT);
  const char *Prefix = ToFloat ? (IsSigned ? "__float" : "__floatun")
                               : (IsSigned ? "__fix" : "__fixuns");
  return makeLibCall(
      DAG, Twine(Prefix) + getLibCallMode(V.type()) + getLibCallMode(Desc.VT),
      Desc.VT, V);
}

/// Zero divided by zero raises it. Soft floats have no flags.
void dagsel::lowerSignalUnordered(Legalizer &L, const NodeDesc &Desc) {
  if (!L.getTarget().isTypeLegal(MVT::f32))
    return;
  SelectionDAG &DAG = L.getDAG();
  Term Divisor = Term(DAG, Desc.Ops[0])
                     .is(ISD::SETO, Desc.Ops[1])
                     .zext(MVT::i32)
                     .convert(ISD::SINT_TO_FP, MVT::f32);
  Divisor.apply(ISD::FDIV, Divisor).apply(ISD::OPAQUE);
}
