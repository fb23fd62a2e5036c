// Calls to the C library that cost more than the work that they do.

#include "LLVMImport/Arithmetic.h"
#include "LLVMImport/FunctionImporter.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

namespace dagsel {

/// Only whether the result is zero matters. The last word may overlap the one
/// before it.
SDValue FunctionImporter::buildByteComparison(const llvm::CallBase &Call,
                                              MVT VT) {
  if (Call.arg_size() != 3 || !VT.isScalarInteger() ||
      !Call.getArgOperand(0)->getType()->isPointerTy() ||
      !Call.getArgOperand(1)->getType()->isPointerTy())
    return {};
  const auto *Length = llvm::dyn_cast<llvm::ConstantInt>(Call.getArgOperand(2));
  uint64_t Size = Length ? Length->getLimitedValue() : 0;
  uint64_t Step = std::min<uint64_t>(std::bit_floor(Size),
                                     DAG->getPointerType().getStoreSize());
  unsigned MaxWords = DAG->Info.OptimizeForSize ? 1 : 4;
  if (Size == 0 || Size > MaxWords * Step)
    return {};
  MVT Word = MVT::getInteger(8 * Step);
  std::array Starts{getOperand(Call, 0), getOperand(Call, 1)};
  if (DAG->hasFailed() || !DAG->getTarget()->allowsMisalignedAccess(Word))
    return {};

  SDValue Zero = DAG->getConstant(0, Word), Difference = Zero;
  for (uint64_t Done = 0; Done < Size; Done += Step) {
    auto Offset = static_cast<int64_t>(std::min(Done, Size - Step));
    std::array Words = Starts;
    for (SDValue &Each : Words)
      Each = DAG->getLoad(Word, DAG->getMemBasePlusOffset(Each, Offset),
                          MemOperand());
    Difference = DAG->getNode(ISD::OR, Word, Difference,
                              DAG->getNode(ISD::XOR, Word, Words));
  }
  return DAG->getZExtOrTrunc(DAG->getSetCC(Difference, Zero, ISD::SETNE), VT);
}

/// The library is needed only to set errno for a negative argument.
SDValue FunctionImporter::buildSquareRoot(const llvm::CallBase &Call,
                                          const llvm::Function &Callee,
                                          MVT VT) {
  if (Call.arg_size() != 1 ||
      Call.getArgOperand(0)->getType() != Call.getType() ||
      VT != (Callee.getName() == "sqrtf" ? MVT::f32 : MVT::f64) ||
      DAG->Info.OptimizeForSize ||
      !DAG->getTarget()->isOperationLegal(ISD::FSQRT, VT))
    return {};
  SDValue Square = getOperand(Call, 0);
  SDValue IsNegative = DAG->getSetCC(Square, getZero(VT), ISD::SETOLT);
  SDValue Root = DAG->getNode(ISD::FSQRT, VT, Square);
  BlockId Slow = DAG->createBlock(), Done = DAG->createBlock(VT);
  DAG->createBrCond(IsNegative, {Slow, {}, 1}, {Done, Root, WarmWeight});
  DAG->setInsertBlock(Slow);
  SDValue Invalid = callLibrary(*DAG, Callee.getName(), VT, Square);
  DAG->createBr({Done, Invalid});
  DAG->setInsertBlock(Done);
  return DAG->getParam(Done, 0);
}

SDValue FunctionImporter::buildLibraryCall(const llvm::CallBase &Call,
                                           const llvm::Function &Callee,
                                           MVT VT) {
  const llvm::Function &Caller = *Call.getFunction();
  if (!llvm::isa<llvm::CallInst>(Call) || Call.isMustTailCall() ||
      Call.isNoBuiltin() || Call.isStrictFP() ||
      Caller.hasFnAttribute("no-builtins") ||
      Caller.hasFnAttribute(("no-builtin-" + Callee.getName()).str()))
    return {};
  return Callee.getName() == "bcmp" ? buildByteComparison(Call, VT)
                                    : buildSquareRoot(Call, Callee, VT);
}

} // namespace dagsel
