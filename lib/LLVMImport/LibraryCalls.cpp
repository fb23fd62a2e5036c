// Calls to the C library that cost more than the work that they do.

#include "LLVMImport/Arithmetic.h"
#include "LLVMImport/FunctionImporter.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

namespace dagsel {

namespace {

/// Two ranges of bytes, read in pieces of which the last may overlap.
class ByteComparer {
public:
  ByteComparer(SelectionDAG &DAG, std::array<SDValue, 2> Starts, uint64_t Size)
      : DAG(DAG), TLI(*DAG.getTarget()), Starts(Starts), Size(Size),
        Word(MVT::getInteger(
            8 * std::min<uint64_t>(std::bit_floor(Size),
                                   DAG.getPointerType().getStoreSize()))) {}

  /// An i1, or no value if a call is better.
  SDValue differ() const {
    bool InVectors = Size >= 16 && !DAG.Info.NoImplicitFloat &&
                     TLI.isOperationLegal(ISD::SIGN_MASK, MVT::v16i8);
    MVT VT = InVectors ? MVT::v16i8 : Word;
    if (!fits(VT, VT == MVT::i64 ? 8 : 4))
      return {};
    SDValue Total;
    for (uint64_t Done = 0; Done < Size; Done += VT.getStoreSize()) {
      auto [A, B] = load(VT, Done);
      SDValue Own = InVectors ? DAG.getSetCC(A, B, ISD::SETEQ)
                              : DAG.getNode(ISD::XOR, VT, A, B);
      Total = !Total ? Own
                     : DAG.getNode(InVectors ? ISD::AND : ISD::OR,
                                   DAG.getType(Own), Total, Own);
    }
    return InVectors
               ? DAG.getNOT(DAG.getNode(ISD::VECREDUCE_AND, MVT::i1, Total))
               : DAG.getSetCC(Total, DAG.getConstant(0, VT), ISD::SETNE);
  }

  /// The first words that differ decide, with their first byte on top.
  SDValue order(MVT VT) const {
    if (!fits(Word, 2) || !TLI.isOperationLegal(ISD::BSWAP, MVT::i32) ||
        DAG.getDataLayout().IsBigEndian)
      return {};
    std::array Words = load(Word, 0);
    if (Size != Word.getStoreSize()) {
      SDValue IsTie = DAG.getSetCC(Words[0], Words[1], ISD::SETEQ);
      std::array Later = load(Word, Size);
      for (unsigned I : {0, 1})
        Words[I] = DAG.getSelect(IsTie, Later[I], Words[I]);
    }
    for (SDValue &Each : Words)
      Each = Size == 1 ? Each : DAG.getNode(ISD::BSWAP, Word, Each);
    if (Word.getSizeInBits() < VT.getSizeInBits()) {
      SDValue First = DAG.getZExtOrTrunc(Words[0], VT);
      return DAG.getNode(ISD::SUB, VT, First, DAG.getZExtOrTrunc(Words[1], VT));
    }
    SDValue IsLess = DAG.getSetCC(Words[0], Words[1], ISD::SETULT);
    SDValue Differs =
        DAG.getZExtOrTrunc(DAG.getSetCC(Words[0], Words[1], ISD::SETNE), VT);
    return DAG.getSelect(IsLess, DAG.getAllOnesConstant(VT), Differs);
  }

private:
  bool fits(MVT VT, unsigned MaxPieces) const {
    return Size <=
               (DAG.Info.OptimizeForSize ? 1 : MaxPieces) * VT.getStoreSize() &&
           TLI.allowsMisalignedAccess(VT);
  }
  std::array<SDValue, 2> load(MVT VT, uint64_t Offset) const {
    Offset = std::min(Offset, Size - VT.getStoreSize());
    std::array Pieces = Starts;
    for (SDValue &Each : Pieces)
      Each =
          DAG.getLoad(VT, DAG.getMemBasePlusOffset(Each, Offset), MemOperand());
    return Pieces;
  }

  SelectionDAG &DAG;
  const TargetLowering &TLI;
  std::array<SDValue, 2> Starts;
  uint64_t Size;
  MVT Word;
};

} // namespace

/// Unless it `Orders`, only whether the result is zero matters.
SDValue FunctionImporter::buildByteComparison(const llvm::CallBase &Call,
                                              bool Orders, MVT VT) {
  if (Call.arg_size() != 3 || !VT.isScalarInteger() ||
      !Call.getArgOperand(0)->getType()->isPointerTy() ||
      !Call.getArgOperand(1)->getType()->isPointerTy())
    return {};
  const auto *Length = llvm::dyn_cast<llvm::ConstantInt>(Call.getArgOperand(2));
  if (!Length || Length->isZero())
    return {};
  ByteComparer Bytes(*DAG, {getOperand(Call, 0), getOperand(Call, 1)},
                     Length->getLimitedValue());
  if (DAG->hasFailed())
    return {};
  auto TestsForZero = [](const llvm::User *U) {
    const auto *Test = llvm::dyn_cast<llvm::ICmpInst>(U);
    const auto *Bound =
        Test ? llvm::dyn_cast<llvm::ConstantInt>(Test->getOperand(1)) : nullptr;
    return Bound && Bound->isZero() && Test->isEquality();
  };
  if (Orders && !llvm::all_of(Call.users(), TestsForZero))
    return Bytes.order(VT);
  SDValue Differ = Bytes.differ();
  return Differ ? DAG->getZExtOrTrunc(Differ, VT) : SDValue();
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
  if (Call.hasNoNaNs())
    return DAG->getNode(ISD::FSQRT, VT, Square);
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
  return Callee.getName().ends_with("cmp")
             ? buildByteComparison(Call, Callee.getName() == "memcmp", VT)
             : buildSquareRoot(Call, Callee, VT);
}

} // namespace dagsel
