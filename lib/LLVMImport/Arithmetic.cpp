#include "LLVMImport/Arithmetic.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/IR/Intrinsics.h"

using llvm::APInt;
namespace Intrinsic = llvm::Intrinsic;

namespace dagsel {

using Values = llvm::ArrayRef<SDValue>;

/// The node that takes just the intrinsic's arguments, or EntryToken.
static ISD::NodeType getDirectOpcode(Intrinsic::ID Id) {
  switch (Id) {
    // clang-format off
  case Intrinsic::smin:                   return ISD::SMIN;
  case Intrinsic::smax:                   return ISD::SMAX;
  case Intrinsic::umin:                   return ISD::UMIN;
  case Intrinsic::umax:                   return ISD::UMAX;
  case Intrinsic::sadd_sat:               return ISD::SADDSAT;
  case Intrinsic::uadd_sat:               return ISD::UADDSAT;
  case Intrinsic::ssub_sat:               return ISD::SSUBSAT;
  case Intrinsic::usub_sat:               return ISD::USUBSAT;
  case Intrinsic::sshl_sat:               return ISD::SSHLSAT;
  case Intrinsic::ushl_sat:               return ISD::USHLSAT;
  case Intrinsic::ctpop:                  return ISD::CTPOP;
  case Intrinsic::bswap:                  return ISD::BSWAP;
  case Intrinsic::bitreverse:             return ISD::BITREVERSE;
  case Intrinsic::ptrmask:                return ISD::AND;
  case Intrinsic::sadd_with_overflow:     return ISD::SADDO;
  case Intrinsic::uadd_with_overflow:     return ISD::UADDO;
  case Intrinsic::ssub_with_overflow:     return ISD::SSUBO;
  case Intrinsic::usub_with_overflow:     return ISD::USUBO;
  case Intrinsic::smul_with_overflow:     return ISD::SMULO;
  case Intrinsic::umul_with_overflow:     return ISD::UMULO;
  case Intrinsic::fma:                    return ISD::FMA;
  case Intrinsic::fabs:                   return ISD::FABS;
  case Intrinsic::copysign:               return ISD::FCOPYSIGN;
  case Intrinsic::sqrt:                   return ISD::FSQRT;
  case Intrinsic::minnum:                 return ISD::FMINNUM;
  case Intrinsic::maxnum:                 return ISD::FMAXNUM;
  case Intrinsic::minimum:                return ISD::FMINIMUM;
  case Intrinsic::maximum:                return ISD::FMAXIMUM;
  case Intrinsic::floor:                  return ISD::FFLOOR;
  case Intrinsic::ceil:                   return ISD::FCEIL;
  case Intrinsic::trunc:                  return ISD::FTRUNC;
  case Intrinsic::rint:                   return ISD::FRINT;
  case Intrinsic::nearbyint:              return ISD::FNEARBYINT;
  case Intrinsic::round:                  return ISD::FROUND;
  case Intrinsic::roundeven:              return ISD::FROUNDEVEN;
  case Intrinsic::fptosi_sat:             return ISD::FP_TO_SINT_SAT;
  case Intrinsic::fptoui_sat:             return ISD::FP_TO_UINT_SAT;
  case Intrinsic::vector_reduce_add:      return ISD::VECREDUCE_ADD;
  case Intrinsic::vector_reduce_mul:      return ISD::VECREDUCE_MUL;
  case Intrinsic::vector_reduce_and:      return ISD::VECREDUCE_AND;
  case Intrinsic::vector_reduce_or:       return ISD::VECREDUCE_OR;
  case Intrinsic::vector_reduce_xor:      return ISD::VECREDUCE_XOR;
  case Intrinsic::vector_reduce_smin:     return ISD::VECREDUCE_SMIN;
  case Intrinsic::vector_reduce_smax:     return ISD::VECREDUCE_SMAX;
  case Intrinsic::vector_reduce_umin:     return ISD::VECREDUCE_UMIN;
  case Intrinsic::vector_reduce_umax:     return ISD::VECREDUCE_UMAX;
  case Intrinsic::vector_reduce_fmin:     return ISD::VECREDUCE_FMIN;
  case Intrinsic::vector_reduce_fmax:     return ISD::VECREDUCE_FMAX;
  case Intrinsic::vector_reduce_fminimum: return ISD::VECREDUCE_FMINIMUM;
  case Intrinsic::vector_reduce_fmaximum: return ISD::VECREDUCE_FMAXIMUM;
  default:                                return ISD::EntryToken;
    // clang-format on
  }
}

/// Tests the bits, since a float comparison cannot tell the two kinds of NaN
/// apart. Without their signs, the classes are consecutive ranges of integers.
SDValue buildClassTest(SelectionDAG &DAG, SDValue Value, unsigned Test,
                       MVT VT) {
  MVT FloatVT = DAG.getType(Value), IntVT = FloatVT.changeTypeToInteger();
  const llvm::fltSemantics &Format = FloatVT.getFloatSemantics();
  unsigned Width = IntVT.getScalarSizeInBits();
  APInt Zero(Width, 0), One(Width, 1), End = APInt::getSignMask(Width);
  APInt Normal = llvm::APFloat::getSmallestNormalized(Format).bitcastToAPInt();
  APInt Infinity = llvm::APFloat::getInf(Format).bitcastToAPInt();
  APInt Quiet = llvm::APFloat::getQNaN(Format).bitcastToAPInt();

  struct Class {
    unsigned Positive, Negative;
    APInt First, Limit;
  };
  using namespace llvm;
  const std::array<Class, 6> Classes = {
      {{fcPosZero, fcNegZero, Zero, One},
       {fcPosSubnormal, fcNegSubnormal, One, Normal},
       {fcPosNormal, fcNegNormal, Normal, Infinity},
       {fcPosInf, fcNegInf, Infinity, Infinity + 1},
       {fcSNan, fcSNan, Infinity + 1, Quiet},
       {fcQNan, fcQNan, Quiet, End}}};

  SDValue Bits = DAG.getBitcast(IntVT, Value);
  SDValue Magnitude =
      DAG.getNode(ISD::AND, IntVT, Bits, DAG.getConstant(~End, IntVT));
  auto GetSigns = [&](const Class &C) {
    return std::pair((Test & C.Positive) != 0, (Test & C.Negative) != 0);
  };
  SDValue Result = DAG.getConstant(0, VT);
  for (size_t First = 0, Last = 0; First != Classes.size(); First = ++Last) {
    auto Signs = GetSigns(Classes[First]);
    while (Last + 1 != Classes.size() && GetSigns(Classes[Last + 1]) == Signs)
      ++Last;
    auto [Positive, Negative] = Signs;
    if (!Positive && !Negative)
      continue;
    const APInt &Start = Classes[First].First;
    SDValue Distance =
        DAG.getNode(ISD::SUB, IntVT, Positive && Negative ? Magnitude : Bits,
                    DAG.getConstant(Positive ? Start : Start | End, IntVT));
    SDValue Length = DAG.getConstant(Classes[Last].Limit - Start, IntVT);
    Result = DAG.getNode(ISD::OR, VT, Result,
                         DAG.getSetCC(Distance, Length, ISD::SETULT));
  }
  return Result;
}

static SDValue buildThreeWayCompare(SelectionDAG &DAG, bool IsSigned, MVT VT,
                                    Values Args) {
  auto Holds = [&](ISD::CondCode CC) {
    return DAG.getZExtOrTrunc(DAG.getSetCC(Args[0], Args[1], CC), VT);
  };
  SDValue Greater = Holds(IsSigned ? ISD::SETGT : ISD::SETUGT);
  return DAG.getNode(ISD::SUB, VT, Greater,
                     Holds(IsSigned ? ISD::SETLT : ISD::SETULT));
}

/// As `Opc`, but a NaN loses to a number.
[[maybe_unused]] static SDValue
buildNumberChoice(SelectionDAG &DAG, ISD::NodeType Opc, MVT VT, Values Args) {
  auto UnlessNaN = [&](SDValue V, SDValue Other) {
    return DAG.getSelect(DAG.getSetCC(V, V, ISD::SETUO), Other, V);
  };
  SDValue Left = UnlessNaN(Args[0], Args[1]);
  return DAG.getNode(Opc, VT, Left, UnlessNaN(Args[1], Left));
}

static SDValue getLaneNumbers(SelectionDAG &DAG, MVT VT) {
  llvm::SmallVector<SDValue, 16> Lanes;
  for (unsigned I : llvm::seq(VT.getNumLanes()))
    Lanes.push_back(DAG.getConstant(I, VT.getScalarType()));
  return DAG.getBuildVector(VT, Lanes);
}

static SDValue countLowZeroLanes(SelectionDAG &DAG, SDValue Vector, MVT VT) {
  MVT VectorVT = DAG.getType(Vector);
  MVT Counts = VectorVT.changeElementType(MVT::i16);
  SDValue IsSet =
      DAG.getSetCC(Vector, DAG.getConstant(0, VectorVT), ISD::SETNE);
  SDValue Numbers = getLaneNumbers(DAG, Counts);
  SDValue Candidates = DAG.getSelect(
      IsSet, Numbers, DAG.getConstant(Counts.getNumLanes(), Counts));
  return DAG.getZExtOrTrunc(
      DAG.getNode(ISD::VECREDUCE_UMIN, MVT::i16, Candidates), VT);
}

/// Lane I is set if Base + I < End, where the sum does not wrap.
static SDValue buildActiveLaneMask(SelectionDAG &DAG, MVT VT, SDValue Base,
                                   SDValue End) {
  MVT IndexVT = DAG.getType(Base);
  SDValue Left = DAG.getNode(ISD::USUBSAT, IndexVT, End, Base);
  if (IndexVT.getSizeInBits() > std::bit_width(VT.getNumLanes()))
    Left = DAG.getNodeWithImm(ISD::UMIN, Left, VT.getNumLanes());
  MVT Counts = VT.changeElementType(MVT::i16);
  Left = DAG.getSplat(Counts, DAG.getZExtOrTrunc(Left, MVT::i16));
  return DAG.getSetCC(getLaneNumbers(DAG, Counts), Left, ISD::SETLT);
}

static ValuePair buildLaneMove(SelectionDAG &DAG, Intrinsic::ID Id, MVT VT,
                               Values Args) {
  int Lanes = static_cast<int>(VT.getNumLanes());
  auto Shuffle = [&](SDValue Second, auto GetSource) {
    llvm::SmallVector<int, 32> Mask;
    for (int I : llvm::seq(Lanes))
      Mask.push_back(GetSource(I));
    return DAG.getVectorShuffle(Args[0], Second, Mask);
  };
  switch (Id) {
  case Intrinsic::vector_reverse:
    return {Shuffle(Args[0], [&](int I) { return Lanes - 1 - I; })};
  case Intrinsic::vector_interleave2:
    return {Shuffle(Args[1], [&](int I) { return I / 2 + I % 2 * Lanes / 2; })};
  case Intrinsic::vector_deinterleave2:
    return {Shuffle(Args[0], [](int I) { return 2 * I; }),
            Shuffle(Args[0], [](int I) { return 2 * I + 1; })};
  case Intrinsic::vector_extract:
    return {DAG.getNode(ISD::EXTRACT_SUBVECTOR, VT, Args.take_front(),
                        DAG[Args[1]].getZExtValue())};
  default:
    return {DAG.getNode(ISD::INSERT_SUBVECTOR, VT, Args.take_front(2),
                        DAG[Args[2]].getZExtValue())};
  }
}

/// The target's sum of neighbouring lanes, or of their products, if `V` extends
/// lanes that fill a `VT`, or multiplies two such.
static SDValue sumNeighbours(SelectionDAG &DAG, MVT VT, SDValue V) {
  llvm::SmallVector<SDValue, 2> Factors{V};
  if (DAG.getOpcode(V) == ISD::MUL)
    Factors = {DAG[V].Ops[0], DAG[V].Ops[1]};
  ISD::NodeType Extend = DAG.getOpcode(Factors[0]);
  if (Extend != ISD::ZERO_EXTEND && Extend != ISD::SIGN_EXTEND)
    return {};
  MVT From = DAG.getType(DAG[Factors[0]].Ops[0]);
  for (SDValue &Each : Factors) {
    if (DAG.getOpcode(Each) != Extend || DAG.getType(DAG[Each].Ops[0]) != From)
      return {};
    Each = DAG[Each].Ops[0];
  }
  auto Has = [&](ISD::NodeType Opc) {
    return From.getSizeInBits() == VT.getSizeInBits() &&
           DAG.getTarget()->isOperationLegalOrCustom(Opc, VT, From);
  };
  bool IsSigned = Extend == ISD::SIGN_EXTEND;
  if (auto Sum = IsSigned ? ISD::SLANESUM : ISD::ULANESUM;
      Factors.size() == 1 && Has(Sum))
    return DAG.getNode(Sum, VT, Factors[0]);
  Factors.resize(2, DAG.getConstant(1, From));
  auto Dot = IsSigned ? ISD::SDOTSUM : ISD::UDOTSUM;
  return Has(Dot) ? DAG.getNode(Dot, VT, Factors[0], Factors[1]) : SDValue();
}

/// Each lane of `V` is added to some lane of `Total`, no matter which.
[[maybe_unused]] static SDValue buildPartialSum(SelectionDAG &DAG,
                                                SDValue Total, SDValue V) {
  MVT VT = DAG.getType(Total);
  if (SDValue Sums = sumNeighbours(DAG, VT, V))
    return DAG.getNode(ISD::ADD, VT, Total, Sums);
  for (unsigned First = 0; First != DAG.getType(V).getNumLanes();
       First += VT.getNumLanes())
    Total = DAG.getNode(
        VT.isInteger() ? ISD::ADD : ISD::FADD, VT, Total,
        DAG.getNode(ISD::EXTRACT_SUBVECTOR, VT, llvm::ArrayRef(V), First));
  return Total;
}

ValuePair buildArithmetic(SelectionDAG &DAG, unsigned Id, MVT VT, MVT SecondVT,
                          Values Args) {
  if (ISD::NodeType Opc = getDirectOpcode(Id); Opc != ISD::EntryToken)
    return DAG.getNode({Opc, VT, Args, 0, SecondVT});

  auto GetImmediate = [&](unsigned I) { return DAG[Args[I]].getZExtValue(); };
  switch (Id) {
  case Intrinsic::abs:
    return {DAG.getNode(ISD::ABS, VT, Args[0])};
  case Intrinsic::ctlz:
    return {DAG.getNode(GetImmediate(1) ? ISD::CTLZ_ZERO_UNDEF : ISD::CTLZ, VT,
                        Args[0])};
  case Intrinsic::cttz:
    return {DAG.getNode(GetImmediate(1) ? ISD::CTTZ_ZERO_UNDEF : ISD::CTTZ, VT,
                        Args[0])};
  case Intrinsic::fshl:
    return {Args[0] == Args[1] ? DAG.getNode(ISD::ROTL, VT, Args.drop_front())
                               : DAG.getNode(ISD::FSHL, VT, Args)};
  case Intrinsic::fshr:
    return {Args[0] == Args[1] ? DAG.getNode(ISD::ROTR, VT, Args.drop_front())
                               : DAG.getNode(ISD::FSHR, VT, Args)};
  case Intrinsic::scmp:
  case Intrinsic::ucmp:
    return {buildThreeWayCompare(DAG, Id == Intrinsic::scmp, VT, Args)};
  case Intrinsic::fmuladd:
    if (DAG.getTarget()->isOperationLegal(ISD::FMA, VT.getScalarType()))
      return {DAG.getNode(ISD::FMA, VT, Args)};
    return {DAG.getNode(ISD::FADD, VT,
                        DAG.getNode(ISD::FMUL, VT, Args[0], Args[1]), Args[2])};
  case Intrinsic::canonicalize: {
    // Adding a NaN to itself makes it quiet; other values are canonical.
    SDValue IsNaN = DAG.getSetCC(Args[0], Args[0], ISD::SETUO);
    return {DAG.getSelect(IsNaN, DAG.getNode(ISD::FADD, VT, Args[0], Args[0]),
                          Args[0])};
  }
#if LLVM_VERSION_MAJOR < 20
  case Intrinsic::experimental_stepvector:
    return {getLaneNumbers(DAG, VT)};
#else
  case Intrinsic::stepvector:
    return {getLaneNumbers(DAG, VT)};
  case Intrinsic::minimumnum:
    return {buildNumberChoice(DAG, ISD::FMINIMUM, VT, Args)};
  case Intrinsic::maximumnum:
    return {buildNumberChoice(DAG, ISD::FMAXIMUM, VT, Args)};
#endif
#if LLVM_VERSION_MAJOR >= 22
  case Intrinsic::vector_partial_reduce_add:
  case Intrinsic::vector_partial_reduce_fadd:
    return {buildPartialSum(DAG, Args[0], Args[1])};
#endif
  case Intrinsic::smul_fix:
  case Intrinsic::smul_fix_sat:
  case Intrinsic::umul_fix:
  case Intrinsic::umul_fix_sat:
  case Intrinsic::sdiv_fix:
  case Intrinsic::sdiv_fix_sat:
  case Intrinsic::udiv_fix:
  case Intrinsic::udiv_fix_sat:
    return {buildFixedPoint(DAG, Id, VT, Args)};
  case Intrinsic::get_active_lane_mask:
    return {buildActiveLaneMask(DAG, VT, Args[0], Args[1])};
  case Intrinsic::is_fpclass:
    if (GetImmediate(1) == llvm::fcNan)
      return {DAG.getSetCC(Args[0], Args[0], ISD::SETUO)};
    return {buildClassTest(DAG, Args[0], GetImmediate(1), VT)};
  case Intrinsic::vector_reduce_fadd:
    return {DAG.getNode(ISD::VECREDUCE_SEQ_FADD, VT, Args[1], Args[0])};
  case Intrinsic::vector_reduce_fmul:
    return {DAG.getNode(ISD::VECREDUCE_SEQ_FMUL, VT, Args[1], Args[0])};
  case Intrinsic::experimental_cttz_elts:
    return {countLowZeroLanes(DAG, Args[0], VT)};
  case Intrinsic::vector_reverse:
  case Intrinsic::vector_interleave2:
  case Intrinsic::vector_deinterleave2:
  case Intrinsic::vector_extract:
  case Intrinsic::vector_insert:
    return buildLaneMove(DAG, Id, VT, Args);
  default:
    return buildMathCall(DAG, Id, VT, SecondVT, Args);
  }
}

} // namespace dagsel
