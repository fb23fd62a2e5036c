// Math intrinsics that have no node, as calls to the C library. Vectors are
// done lane by lane, and half precision by way of single.

#include "LLVMImport/Arithmetic.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/IR/Intrinsics.h"

namespace Intrinsic = llvm::Intrinsic;

namespace dagsel {

using Values = llvm::ArrayRef<SDValue>;

SDValue callLibrary(SelectionDAG &DAG, llvm::StringRef Name, MVT VT,
                    Values Args) {
  llvm::SmallVector<ArgInfo, 4> Params;
  for (SDValue Arg : Args) {
    MVT ArgVT = DAG.getType(Arg);
    Params.push_back({ArgVT, uint8_t(ArgVT == MVT::i32 ? ArgInfo::SExt : 0)});
  }
  ArgInfo Returned{VT};
  SDValue Result;
  size_t NumResults = VT == MVT::Other ? 0 : 1;
  DAG.getCall(DAG.getLibraryFunction(Name), Args,
              {.Params = Params, .Results = {&Returned, NumResults}},
              {&Result, NumResults});
  return Result;
}

/// The name of the function for `double`, or null.
static const char *getLibraryName(Intrinsic::ID Id) {
  switch (Id) {
    // clang-format off
#if LLVM_VERSION_MAJOR >= 21
  case Intrinsic::modf:    return "modf";
#endif
#if LLVM_VERSION_MAJOR >= 20
  case Intrinsic::atan2:   return "atan2";
  case Intrinsic::sincos:
#endif
  case Intrinsic::sin:     return "sin";
  case Intrinsic::cos:     return "cos";
  case Intrinsic::tan:     return "tan";
  case Intrinsic::asin:    return "asin";
  case Intrinsic::acos:    return "acos";
  case Intrinsic::atan:    return "atan";
  case Intrinsic::sinh:    return "sinh";
  case Intrinsic::cosh:    return "cosh";
  case Intrinsic::tanh:    return "tanh";
  case Intrinsic::exp:     return "exp";
  case Intrinsic::exp2:    return "exp2";
  case Intrinsic::exp10:   return "exp10";
  case Intrinsic::log:     return "log";
  case Intrinsic::log2:    return "log2";
  case Intrinsic::log10:   return "log10";
  case Intrinsic::pow:     return "pow";
  case Intrinsic::powi:    return "__powidf2";
  case Intrinsic::ldexp:   return "ldexp";
  case Intrinsic::frexp:   return "frexp";
  case Intrinsic::lrint:
  case Intrinsic::llrint:  return "llrint";
  case Intrinsic::lround:
  case Intrinsic::llround: return "llround";
  default:                 return nullptr;
    // clang-format on
  }
}

static std::string getLibraryName(Intrinsic::ID Id, MVT VT) {
  auto Choose = [VT](const char *Single, const char *Double,
                     const char *Extended, const char *Quad) {
    return VT == MVT::f32   ? Single
           : VT == MVT::f64 ? Double
           : VT == MVT::f80 ? Extended
                            : Quad;
  };
  if (Id == Intrinsic::powi)
    return Choose("__powisf2", "__powidf2", "__powixf2", "__powitf2");
  return std::string(getLibraryName(Id)) + Choose("f", "", "l", "f128");
}

/// Brings what the library returned to the type of the intrinsic.
static SDValue convertResult(SelectionDAG &DAG, SDValue V, MVT VT) {
  if (VT.isInteger())
    return DAG.getSExtOrTrunc(V, VT);
  return DAG.getType(V) == VT ? V : DAG.getNode(ISD::FP_ROUND, VT, V);
}

/// The library takes an int, and any exponent beyond that has the same effect
/// as the nearest int.
static SDValue clampExponent(SelectionDAG &DAG, SDValue Exponent) {
  if (DAG.getType(Exponent).getSizeInBits() > 32)
    Exponent = DAG.getNodeWithImm(
        ISD::SMAX, DAG.getNodeWithImm(ISD::SMIN, Exponent, INT32_MAX),
        INT32_MIN);
  return DAG.getSExtOrTrunc(Exponent, MVT::i32);
}

static ValuePair callForScalar(SelectionDAG &DAG, Intrinsic::ID Id, MVT VT,
                               MVT SecondVT, llvm::SmallVector<SDValue> Args) {
  for (SDValue &Arg : Args) {
    MVT ArgVT = DAG.getType(Arg);
    if (ArgVT.isShortFloat())
      Arg = DAG.getNode(ISD::FP_EXTEND, MVT::f32, Arg);
    else if (Id == Intrinsic::powi && ArgVT.isInteger() &&
             ArgVT.getSizeInBits() > 32)
      return {};
    else if (ArgVT.isInteger())
      Arg = clampExponent(DAG, Arg);
  }
  MVT FloatVT = DAG.getType(Args[0]);
  auto Call = [&](Intrinsic::ID Function) {
    MVT Returned = VT.isInteger() ? MVT::i64 : FloatVT;
    return convertResult(
        DAG,
        callLibrary(DAG, getLibraryName(Function, FloatVT), Returned, Args),
        VT);
  };
#if LLVM_VERSION_MAJOR >= 20
  if (Id == Intrinsic::sincos)
    return {Call(Intrinsic::sin), Call(Intrinsic::cos)};
#endif
  if (!SecondVT)
    return {Call(Id)};

  // The second result comes back through a pointer.
  MVT StoredVT = Id == Intrinsic::frexp ? MVT::i32 : FloatVT;
  uint64_t Size = std::bit_ceil(StoredVT.getStoreSize());
  Args.push_back(DAG.createStackTemporary(Size, Size));
  SDValue First = Call(Id);
  SDValue Second =
      DAG.getLoad(StoredVT, Args.back(), MemOperand::aligned(Size));
  return {First, convertResult(DAG, Second, SecondVT)};
}

SDValue buildRounding(SelectionDAG &DAG, unsigned Id, MVT VT, SDValue V) {
  MVT From = DAG.getType(V);
  auto Has = [&](ISD::NodeType Opc) {
    return DAG.getTarget()->isOperationLegal(Opc, From.getScalarType());
  };
  if (Id == Intrinsic::lrint || Id == Intrinsic::llrint)
    return Has(ISD::FRINT) ? DAG.getNode(ISD::FP_TO_SINT, VT,
                                         DAG.getNode(ISD::FRINT, From, V))
                           : SDValue();
  SDValue Rounded;
  if (Has(ISD::FROUND)) {
    Rounded = DAG.getNode(ISD::FROUND, From, V);
  } else if (Has(ISD::FTRUNC)) {
    // A whole half would carry the float just below it up to one.
    llvm::APFloat AlmostHalf(From.getFloatSemantics(), "0.5");
    AlmostHalf.next(/*nextDown=*/true);
    SDValue Step = DAG.getNode(ISD::FCOPYSIGN, From,
                               DAG.getConstantFP(AlmostHalf, From), V);
    Rounded =
        DAG.getNode(ISD::FTRUNC, From, DAG.getNode(ISD::FADD, From, V, Step));
  }
  return Rounded && Id != Intrinsic::round
             ? DAG.getNode(ISD::FP_TO_SINT, VT, Rounded)
             : Rounded;
}

ValuePair buildMathCall(SelectionDAG &DAG, unsigned Id, MVT VT, MVT SecondVT,
                        Values Args) {
  if (!getLibraryName(Id))
    return {};
  if (!VT.isVector())
    return callForScalar(DAG, Id, VT, SecondVT,
                         llvm::SmallVector<SDValue>(Args));

  llvm::SmallVector<SDValue> Firsts, Seconds;
  for (unsigned Lane = 0; Lane != VT.getNumLanes(); ++Lane) {
    llvm::SmallVector<SDValue> LaneArgs;
    for (SDValue Arg : Args)
      LaneArgs.push_back(DAG.getType(Arg).isVector()
                             ? DAG.getExtractVectorElt(Arg, Lane)
                             : Arg);
    auto [First, Second] = callForScalar(DAG, Id, VT.getScalarType(),
                                         SecondVT.getScalarType(), LaneArgs);
    if (!First)
      return {};
    Firsts.push_back(First);
    Seconds.push_back(Second);
  }
  return {DAG.getBuildVector(VT, Firsts),
          SecondVT ? DAG.getBuildVector(SecondVT, Seconds) : SDValue()};
}

} // namespace dagsel
