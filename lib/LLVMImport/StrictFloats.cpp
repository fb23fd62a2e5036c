// The constrained intrinsics, whose rounding and exceptions a program may see.
//
// Such an operation is the ordinary one between `opaque` nodes, which are
// effects. Those on its operands keep it from being folded, shared or done
// early, and that on its result from being dropped or done late. No fold or
// pattern need know of it. What is left for this file are the operations whose
// usual expansions compute more than they keep, or assume rounding to nearest.

#include "LLVMImport/Arithmetic.h"
#include "LLVMImport/FunctionImporter.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/IR/IntrinsicInst.h"

#include <cmath>

namespace Intrinsic = llvm::Intrinsic;

namespace dagsel {
namespace {

/// The node of one that stands for an instruction, or EntryToken.
ISD::NodeType getPlainOpcode(Intrinsic::ID Id) {
  switch (Id) {
    // clang-format off
  case Intrinsic::experimental_constrained_fadd:    return ISD::FADD;
  case Intrinsic::experimental_constrained_fsub:    return ISD::FSUB;
  case Intrinsic::experimental_constrained_fmul:    return ISD::FMUL;
  case Intrinsic::experimental_constrained_fdiv:    return ISD::FDIV;
  case Intrinsic::experimental_constrained_frem:    return ISD::FREM;
  case Intrinsic::experimental_constrained_fma:     return ISD::FMA;
  case Intrinsic::experimental_constrained_sqrt:    return ISD::FSQRT;
  case Intrinsic::experimental_constrained_fpext:   return ISD::FP_EXTEND;
  case Intrinsic::experimental_constrained_fptrunc: return ISD::FP_ROUND;
  case Intrinsic::experimental_constrained_fptosi:  return ISD::FP_TO_SINT;
  case Intrinsic::experimental_constrained_fptoui:  return ISD::FP_TO_UINT;
  case Intrinsic::experimental_constrained_sitofp:  return ISD::SINT_TO_FP;
  case Intrinsic::experimental_constrained_uitofp:  return ISD::UINT_TO_FP;
  case Intrinsic::experimental_constrained_minnum:  return ISD::FMINNUM;
  case Intrinsic::experimental_constrained_maxnum:  return ISD::FMAXNUM;
  case Intrinsic::experimental_constrained_minimum: return ISD::FMINIMUM;
  case Intrinsic::experimental_constrained_maximum: return ISD::FMAXIMUM;
  case Intrinsic::experimental_constrained_fcmp:
  case Intrinsic::experimental_constrained_fcmps:   return ISD::SETCC;
  default:                                          return ISD::EntryToken;
    // clang-format on
  }
}

/// The intrinsic that does the same in the default environment, if any does.
Intrinsic::ID getPlainIntrinsic(Intrinsic::ID Id) {
  switch (Id) {
#define INSTRUCTION(Name, NumArgs, Rounds, Constrained)
#define FUNCTION(Name, NumArgs, Rounds, Constrained)                           \
  case Intrinsic::Constrained:                                                 \
    return Intrinsic::Name;
#include "llvm/IR/ConstrainedOps.def"
  default:
    return Intrinsic::not_intrinsic;
  }
}

class StrictOperation {
public:
  StrictOperation(SelectionDAG &DAG, const llvm::ConstrainedFPIntrinsic &Call)
      : DAG(DAG), TLI(*DAG.getTarget()), Call(Call),
        Opc(getPlainOpcode(Call.getIntrinsicID())),
        Id(getPlainIntrinsic(Call.getIntrinsicID())),
        Rounds(Call.getRoundingMode().has_value()),
        Raises(Call.getExceptionBehavior() != llvm::fp::ebIgnore) {
    // Float predicates are sets of outcomes, with the same bits as here.
    if (const auto *Compare =
            llvm::dyn_cast<llvm::ConstrainedFPCmpIntrinsic>(&Call))
      CC = static_cast<ISD::CondCode>(Compare->getPredicate());
  }

  SDValue build(MVT VT, llvm::ArrayRef<SDValue> Args);

private:
  using Operands = llvm::SmallVector<SDValue, 3>;

  SDValue pin(SDValue V) { return DAG.getNode(ISD::OPAQUE, DAG.getType(V), V); }
  /// It is quiet, as its negation might not be once a fold had made that.
  SDValue testForNaN(SDValue A, SDValue B) {
    return pin(DAG.getSetCC(A, B, ISD::SETUO));
  }
  SDValue refuse(MVT VT, const llvm::Twine &Reason) {
    return DAG.fail("the intrinsic '" + Call.getCalledFunction()->getName() +
                        "' is not supported" + Reason,
                    VT);
  }
  SDValue buildPlain(MVT VT, llvm::ArrayRef<SDValue> Args);
  SDValue buildScalar(MVT VT, Operands Args);
  SDValue extendShortFloat(SDValue V);
  SDValue buildBFloat(Operands Args);
  SDValue compare(SDValue A, SDValue B);
  SDValue choose(MVT VT, SDValue A, SDValue B);
  SDValue convertToIntByWayOfLong(SDValue V);
  SDValue convertToUnsigned(MVT VT, SDValue V);
  SDValue convertPairToDouble(SDValue V, bool RoundsToOdd);
  SDValue convertFromInteger(MVT VT, SDValue V);

  SelectionDAG &DAG;
  const TargetLowering &TLI;
  const llvm::ConstrainedFPIntrinsic &Call;
  ISD::NodeType Opc;
  Intrinsic::ID Id;
  ISD::CondCode CC = ISD::SETFALSE;
  /// Its result depends on the mode; the flags that it raises may be read.
  bool Rounds, Raises;
};

SDValue StrictOperation::buildPlain(MVT VT, llvm::ArrayRef<SDValue> Args) {
  if (Opc != ISD::EntryToken)
    return DAG.getNode(Opc, VT, Args, CC);
  SDValue Result = buildArithmetic(DAG, Id, VT, {}, Args).First;
  return Result ? Result : refuse(VT, "");
}

/// A bfloat is extended by a shift, which overlooks a signalling NaN.
SDValue StrictOperation::extendShortFloat(SDValue V) {
  SDValue Single = DAG.getNode(ISD::FP_EXTEND, MVT::f32, V);
  if (DAG.getType(V) != MVT::bf16)
    return Single;
  return DAG.getNode(ISD::FMUL, MVT::f32, Single,
                     pin(DAG.getConstantFP(1.0, MVT::f32)));
}

/// The legalizer's rounding is done in integers, so this takes libgcc's.
SDValue StrictOperation::buildBFloat(Operands Args) {
  MVT FromVT = DAG.getType(Args[0]);
  SDValue Wide = Args[0];
  if (Opc == ISD::FMA || (FromVT.isInteger() && FromVT.getSizeInBits() > 64))
    return refuse(MVT::bf16, "");
  if (FromVT.isInteger())
    Wide = convertPairToDouble(Wide, /*RoundsToOdd=*/true);
  else if (Opc != ISD::FP_ROUND)
    Wide = buildScalar(MVT::f32, std::move(Args));
  MVT WideVT = DAG.getType(Wide);
  return callLibrary(DAG,
                     WideVT == MVT::f32   ? "__truncsfbf2"
                     : WideVT == MVT::f64 ? "__truncdfbf2"
                     : WideVT == MVT::f80 ? "__truncxfbf2"
                                          : "__trunctfbf2",
                     MVT::bf16, Wide);
}

SDValue StrictOperation::compare(SDValue A, SDValue B) {
  MVT VT = DAG.getType(A);
  if (Call.getIntrinsicID() == Intrinsic::experimental_constrained_fcmps) {
    DAG.getNode(ISD::SIGNAL_UNORDERED, MVT::Other, A, B);
    return DAG.getSetCC(A, B, CC);
  }
  // A test of equality is quiet everywhere.
  if (CC == ISD::SETOEQ || CC == ISD::SETUNE ||
      (TLI.comparesQuietly() && TLI.isOperationLegalOrCustom(ISD::SETCC, VT)))
    return DAG.getSetCC(A, B, CC);
  SDValue HasNaN = testForNaN(A, B);
  if (CC == ISD::SETUO || CC == ISD::SETO)
    return CC == ISD::SETUO ? HasNaN : DAG.getNOT(HasNaN);
  SDValue Zero = DAG.getConstantFP(0.0, VT);
  A = pin(DAG.getSelect(HasNaN, Zero, A));
  B = pin(DAG.getSelect(HasNaN, Zero, B));
  SDValue IfNaN = DAG.getConstant((CC & ISD::SETUO) != 0, MVT::i1);
  return DAG.getSelect(HasNaN, IfNaN, DAG.getSetCC(A, B, CC));
}

/// A minimum or a maximum, in which no NaN reaches a comparison of size.
SDValue StrictOperation::choose(MVT VT, SDValue A, SDValue B) {
  SDValue Zero = DAG.getConstantFP(0.0, VT);
  SDValue FirstIsNaN = testForNaN(A, A);
  SDValue HasNaN = testForNaN(A, B);
  SDValue Left = pin(DAG.getSelect(HasNaN, Zero, A));
  SDValue Right = pin(DAG.getSelect(HasNaN, Zero, B));
  SDValue OfNumbers = DAG.getNode(Opc, VT, Left, Right);
  bool NaNWins = Opc == ISD::FMINIMUM || Opc == ISD::FMAXIMUM;
  SDValue Kept = NaNWins ? DAG.getSelect(FirstIsNaN, A, B)
                         : DAG.getSelect(FirstIsNaN, B, A);
  // A product with one is exact, and makes a NaN quiet.
  Kept = DAG.getNode(ISD::FMUL, VT, Kept, pin(DAG.getConstantFP(1.0, VT)));
  return DAG.getSelect(HasNaN, Kept, OfNumbers);
}

/// What fits only the wider type is invalid too.
SDValue StrictOperation::convertToIntByWayOfLong(SDValue V) {
  SDValue Long = DAG.getNode(ISD::FP_TO_SINT, MVT::i64, V);
  SDValue Fits =
      DAG.getSetCC(Long, DAG.getSignExtendInReg(Long, MVT::i32), ISD::SETEQ);
  SDValue Verdict = DAG.getSelect(Fits, DAG.getConstantFP(0.0, MVT::f32),
                                  DAG.getConstantFP(NAN, MVT::f32));
  DAG.getNode(ISD::SIGNAL_UNORDERED, MVT::Other, Verdict, Verdict);
  return DAG.getNode(ISD::TRUNCATE, MVT::i32, Long);
}

/// It converts only once, and so raises only what that conversion does.
SDValue StrictOperation::convertToUnsigned(MVT VT, SDValue V) {
  MVT FloatVT = DAG.getType(V);
  unsigned Bits = VT.getSizeInBits();
  SDValue Middle = DAG.getConstantFP(std::ldexp(1.0, Bits - 1), FloatVT);
  SDValue IsLarge = DAG.getSetCC(V, Middle, ISD::SETOGE);
  SDValue Excess =
      DAG.getSelect(IsLarge, Middle, DAG.getConstantFP(0.0, FloatVT));
  SDValue Rest = DAG.getNode(ISD::FP_TO_SINT, VT,
                             DAG.getNode(ISD::FSUB, FloatVT, V, Excess));
  return DAG.getNode(
      ISD::XOR, VT, Rest,
      DAG.getNodeWithImm(ISD::SHL, DAG.getZExtOrTrunc(IsLarge, VT), Bits - 1));
}

/// Each half of the integer converts exactly, so only their sum rounds. For a
/// narrower result to be right too, the bits that a double would lose are first
/// gathered in one.
SDValue StrictOperation::convertPairToDouble(SDValue V, bool RoundsToOdd) {
  constexpr int64_t Lost = 0x7FF, ExactLimit = int64_t{1} << 53;
  bool IsSigned = Opc == ISD::SINT_TO_FP;
  V = IsSigned ? DAG.getSExtOrTrunc(V, MVT::i64)
               : DAG.getZExtOrTrunc(V, MVT::i64);
  if (RoundsToOdd) {
    SDValue Size = IsSigned ? DAG.getNode(ISD::ABS, MVT::i64, V) : V;
    SDValue IsExact =
        DAG.getSetCC(Size, DAG.getConstant(ExactLimit, MVT::i64), ISD::SETULT);
    SDValue Carried = DAG.getNodeWithImm(
        ISD::ADD, DAG.getNodeWithImm(ISD::AND, V, Lost), Lost);
    SDValue Odd = DAG.getNodeWithImm(
        ISD::AND, DAG.getNode(ISD::OR, MVT::i64, V, Carried), ~Lost);
    V = DAG.getSelect(IsExact, V, Odd);
  }
  auto Convert = [&](ISD::NodeType How, uint64_t Half) {
    return DAG.getNode(
        How, MVT::f64,
        DAG.getNode(ISD::EXTRACT_ELEMENT, MVT::i32, llvm::ArrayRef(V), Half));
  };
  SDValue High = DAG.getNode(ISD::FMUL, MVT::f64, Convert(Opc, 1),
                             DAG.getConstantFP(0x1p32, MVT::f64));
  return DAG.getNode(ISD::FADD, MVT::f64, High, Convert(ISD::UINT_TO_FP, 0));
}

SDValue StrictOperation::convertFromInteger(MVT VT, SDValue V) {
  // The library of a 32-bit processor does these without its float unit.
  if (DAG.getType(V).getSizeInBits() <= 32 || TLI.isTypeLegal(MVT::i64) ||
      !TLI.isTypeLegal(MVT::f64) || VT.getSizeInBits() > 64)
    return DAG.getNode(Opc, VT, V);
  SDValue Double = convertPairToDouble(V, /*RoundsToOdd=*/VT != MVT::f64);
  return VT == MVT::f64 ? Double : DAG.getNode(ISD::FP_ROUND, VT, Double);
}

SDValue StrictOperation::buildScalar(MVT VT, Operands Args) {
  if (VT == MVT::bf16 && Rounds)
    return buildBFloat(std::move(Args));
  // The legalizer widens those that give a float of the same type.
  if (DAG.getType(Args[0]) != VT)
    for (SDValue &Arg : Args)
      if (DAG.getType(Arg).isShortFloat())
        Arg = extendShortFloat(Arg);
  MVT FromVT = DAG.getType(Args[0]);
  switch (Opc) {
  case ISD::SETCC:
    return compare(Args[0], Args[1]);
  case ISD::FMINNUM... ISD::FMAXIMUM:
    if (!TLI.isOperationLegal(Opc, VT))
      return choose(VT, Args[0], Args[1]);
    break;
  case ISD::FP_EXTEND:
    return FromVT == VT ? Args[0] : buildPlain(VT, Args);
  case ISD::FP_TO_SINT:
    if (VT == MVT::i32 && !TLI.isOperationLegalOrCustom(Opc, VT, FromVT) &&
        TLI.isOperationLegalOrCustom(Opc, MVT::i64, FromVT))
      return convertToIntByWayOfLong(Args[0]);
    break;
  case ISD::FP_TO_UINT:
    if (VT == DAG.getPointerType() &&
        !TLI.isOperationLegalOrCustom(Opc, VT, FromVT) &&
        TLI.isOperationLegalOrCustom(ISD::FP_TO_SINT, VT, FromVT))
      return convertToUnsigned(VT, Args[0]);
    break;
  case ISD::SINT_TO_FP:
  case ISD::UINT_TO_FP:
    return convertFromInteger(VT, Args[0]);
  default:
    break;
  }
  // Only the function for a `long` knows when its result does not fit.
  if ((Id == Intrinsic::lrint || Id == Intrinsic::lround) && VT == MVT::i32 &&
      DAG.getPointerType() == VT && FromVT.getSizeInBits() <= 64) {
    std::string Name = Id == Intrinsic::lrint ? "lrint" : "lround";
    return callLibrary(DAG, FromVT == MVT::f32 ? Name + "f" : Name, VT, Args);
  }
  return buildPlain(VT, Args);
}

SDValue StrictOperation::build(MVT VT, llvm::ArrayRef<SDValue> Args) {
  if (!Rounds && !Raises)
    return buildPlain(VT, Args);
  MVT FromVT = DAG.getType(Args[0]);
  if (!TLI.heedsRoundingMode(
          (VT.isFloatingPoint() ? VT : FromVT).getScalarType()))
    return refuse(
        VT, " where the library's routines ignore the modes of the float unit");
  for (MVT Each : {VT, FromVT})
    if (Each.isInteger() &&
        Each.getScalarSizeInBits() > 2 * DAG.getPointerType().getSizeInBits())
      return refuse(VT, " on an integer of more than two words");

  // Any other vector may have lanes of padding, or an expansion of its own.
  bool IsWhole =
      Opc >= ISD::FADD && Opc <= ISD::FSQRT && TLI.isOperationLegal(Opc, VT);
  if (!VT.isVector() || IsWhole) {
    Operands Pinned;
    for (SDValue Arg : Args)
      Pinned.push_back(pin(Arg));
    return pin(IsWhole ? buildPlain(VT, Pinned) : buildScalar(VT, Pinned));
  }
  llvm::SmallVector<SDValue> Lanes;
  for (unsigned Lane = 0; Lane != VT.getNumLanes(); ++Lane) {
    Operands OfLane;
    for (SDValue Arg : Args)
      OfLane.push_back(DAG.getType(Arg).isVector()
                           ? DAG.getExtractVectorElt(Arg, Lane)
                           : Arg);
    Lanes.push_back(build(VT.getScalarType(), OfLane));
  }
  return DAG.getBuildVector(VT, Lanes);
}

} // namespace

SDValue FunctionImporter::buildConstrained(const llvm::CallBase &Call, MVT VT) {
  const auto *Constrained = llvm::dyn_cast<llvm::ConstrainedFPIntrinsic>(&Call);
  if (!Constrained)
    return {};
  return StrictOperation(*DAG, *Constrained).build(VT, Operands);
}

} // namespace dagsel
