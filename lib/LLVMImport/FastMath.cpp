// What the fast-math flags of an instruction allow is done as it is built.
// Nodes have no such flags, and each means one exact thing, so CSE cannot hand
// a looser result to a user that did not ask for it.

#include "LLVMImport/FunctionImporter.h"
#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/SelectionDAG/VectorQueries.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Operator.h"

namespace dagsel {

static llvm::FastMathFlags getFlags(const llvm::Value &V) {
  const auto *Operation = llvm::dyn_cast<llvm::FPMathOperator>(&V);
  return Operation ? Operation->getFastMathFlags() : llvm::FastMathFlags();
}

static bool isLegalForLanes(const SelectionDAG &DAG, ISD::NodeType Opc,
                            MVT VT) {
  return DAG.getTarget()->isOperationLegal(Opc, VT.getScalarType());
}

/// With `contract` on both, a product that only this sum uses is not rounded.
SDValue FunctionImporter::buildFloatSum(const llvm::User &U, ISD::NodeType Opc,
                                        MVT VT) {
  if (!getFlags(U).allowContract() || !isLegalForLanes(*DAG, ISD::FMA, VT))
    return buildBinary(U, Opc, VT);
  for (unsigned Side : {0, 1}) {
    const auto *Product = llvm::dyn_cast<llvm::Instruction>(U.getOperand(Side));
    if (!Product || Product->getOpcode() != llvm::Instruction::FMul ||
        !Product->hasAllowContract() || !Product->hasOneUse() ||
        Product->getParent() != llvm::cast<llvm::Instruction>(U).getParent())
      continue;
    std::array Ops{getOperand(*Product, 0), getOperand(*Product, 1),
                   getOperand(U, 1 - Side)};
    if (SDValue &Subtracted = Ops[Side == 0 ? 2 : 0]; Opc == ISD::FSUB)
      Subtracted = DAG->getNode(ISD::FNEG, VT, Subtracted);
    return DAG->getNode(ISD::FMA, VT, Ops);
  }
  return buildBinary(U, Opc, VT);
}

/// With `arcp`, a constant divisor becomes a factor, if that is a normal
/// number.
SDValue FunctionImporter::buildFloatDivision(const llvm::User &U, MVT VT) {
  if (getFlags(U).allowReciprocal()) {
    SDValue Divisor = getOperand(U, 1);
    if (VT.isVector())
      Divisor = getSplatValue(*DAG, Divisor);
    if (DAG->getOpcode(Divisor) == ISD::ConstantFP) {
      llvm::APFloat Factor = llvm::APFloat(VT.getFloatSemantics(), 1) /
                             DAG->getConstantFPValue(Divisor);
      if (Factor.isNormal())
        return DAG->getNode(ISD::FMUL, VT, getOperand(U, 0),
                            DAG->getConstantFP(Factor, VT));
    }
  }
  return buildBinary(U, ISD::FDIV, VT);
}

/// With `nnan`, the outcome for a NaN is whichever the target tests at once.
ISD::CondCode FunctionImporter::relaxCondition(const llvm::CmpInst &I,
                                               ISD::CondCode CC, MVT VT) {
  if (!getFlags(I).noNaNs())
    return CC;
  if (CC == ISD::SETO || CC == ISD::SETUO)
    return CC == ISD::SETO ? ISD::SETTRUE : ISD::SETFALSE;
  auto IsLegal = [&](ISD::CondCode Code) {
    const TargetLowering &TLI = *DAG->getTarget();
    return TLI.isCondCodeLegal(Code, VT) ||
           TLI.isCondCodeLegal(ISD::getSetCCSwappedOperands(Code), VT);
  };
  auto Other = static_cast<ISD::CondCode>(CC ^ ISD::SETUO);
  return !IsLegal(CC) && IsLegal(Other) ? Other : CC;
}

/// With `nnan` and `nsz`, the choice of the lesser or the greater is a minimum
/// or a maximum of any kind.
SDValue FunctionImporter::buildFastSelect(const llvm::User &U, MVT VT) {
  const auto *Compare = llvm::dyn_cast<llvm::FCmpInst>(U.getOperand(0));
  if (!Compare || !Compare->hasNoNaNs() || !getFlags(U).noSignedZeros() ||
      !isLegalForLanes(*DAG, ISD::FMINNUM, VT))
    return {};
  const llvm::Value *A = Compare->getOperand(0), *B = Compare->getOperand(1);
  bool IsCrossed = U.getOperand(1) == B && U.getOperand(2) == A;
  unsigned Direction = unsigned{Compare->getPredicate()} & ISD::SETONE;
  if ((!IsCrossed && (U.getOperand(1) != A || U.getOperand(2) != B)) ||
      (Direction != ISD::SETOLT && Direction != ISD::SETOGT))
    return {};
  SDValue First = getOperand(U, 1);
  return DAG->getNode((Direction == ISD::SETOLT) != IsCrossed ? ISD::FMINNUM
                                                              : ISD::FMAXNUM,
                      VT, First, getOperand(U, 2));
}

/// Joins the upper half of the lanes to the lower, until one is left.
static SDValue
reduceInHalves(SelectionDAG &DAG, SDValue V,
               llvm::function_ref<SDValue(SDValue, SDValue)> Join) {
  MVT Lane = DAG.getType(V).getScalarType();
  unsigned Count = DAG.getType(V).getNumLanes();
  if (Count == 1)
    return DAG.getExtractVectorElt(V, 0);
  auto Take = [&](unsigned First, unsigned Lanes) {
    return Lanes == 1 ? DAG.getExtractVectorElt(V, First)
                      : DAG.getNode(ISD::EXTRACT_SUBVECTOR,
                                    MVT::getVector(Lane, Lanes),
                                    llvm::ArrayRef(V), First);
  };
  unsigned Half = Count / 2;
  SDValue Low = Take(0, Half), Total = Join(Low, Take(Half, Half));
  if (Half != 1)
    Total = reduceInHalves(DAG, Total, Join);
  return Count % 2 == 0 ? Total : Join(Total, Take(Count - 1, 1));
}

SDValue FunctionImporter::buildFastIntrinsic(const llvm::CallBase &Call,
                                             MVT VT) {
  namespace Intrinsic = llvm::Intrinsic;
  llvm::FastMathFlags Flags = getFlags(Call);
  Intrinsic::ID Id = Call.getIntrinsicID();
  if (Id == Intrinsic::vector_reduce_fadd ||
      Id == Intrinsic::vector_reduce_fmul) {
    if (!Flags.allowReassoc())
      return {};
    bool Adds = Id == Intrinsic::vector_reduce_fadd;
    auto Join = [&](SDValue A, SDValue B) {
      return DAG->getNode(Adds ? ISD::FADD : ISD::FMUL, DAG->getType(A), A, B);
    };
    SDValue Start = Operands[0],
            Total = reduceInHalves(*DAG, Operands[1], Join);
    bool IsNeutral = Start == DAG->getConstantFP(Adds ? -0.0 : 1.0, VT) ||
                     (Adds && Flags.noSignedZeros() && Start == getZero(VT));
    return IsNeutral ? Total : Join(Start, Total);
  }

  // Without NaNs, and with zeros of one kind, a comparison finds the extreme.
  bool IsMin = llvm::is_contained(
      {Intrinsic::minnum, Intrinsic::minimum, Intrinsic::vector_reduce_fmin},
      Id);
  bool IsMax = llvm::is_contained(
      {Intrinsic::maxnum, Intrinsic::maximum, Intrinsic::vector_reduce_fmax},
      Id);
  if ((!IsMin && !IsMax) || !Flags.noNaNs() || !Flags.noSignedZeros())
    return {};
  bool HasOwn = isLegalForLanes(*DAG, ISD::FMINNUM, VT);
  auto Choose = [&](SDValue A, SDValue B) {
    if (HasOwn)
      return DAG->getNode(IsMin ? ISD::FMINNUM : ISD::FMAXNUM, DAG->getType(A),
                          A, B);
    return DAG->getSelect(
        DAG->getSetCC(A, B, IsMin ? ISD::SETOLT : ISD::SETOGT), A, B);
  };
  if (Operands.size() == 2)
    return Choose(Operands[0], Operands[1]);
  return HasOwn ? SDValue() : reduceInHalves(*DAG, Operands[0], Choose);
}

} // namespace dagsel
