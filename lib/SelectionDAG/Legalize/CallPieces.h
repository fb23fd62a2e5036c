// What both sides of a call need to know of its pieces.
#pragma once

#include "SelectionDAG/Legalize/Calls.h"

#include "llvm/Support/MathExtras.h"

namespace dagsel {

inline constexpr uint8_t ExtensionFlags = ArgInfo::ZExt | ArgInfo::SExt;
inline constexpr uint64_t ResultBufferAlign = 16;

inline bool isByVal(const ArgInfo &Arg) {
  return (Arg.Flags & ArgInfo::ByVal) != 0;
}

inline MVT getIntegerOfSameSize(MVT VT) {
  return MVT::getInteger(VT.getSizeInBits());
}

/// Results that do not fit in registers lie in memory as a struct's members do.
/// Visits each with its offset, and returns the size of all.
uint64_t layOutResultBuffer(const SelectionDAG &DAG,
                            llvm::ArrayRef<ArgInfo> Results, auto Visit) {
  // Another compiler's buffer for a packed struct is aligned no further.
  MemOperand Mem = MemOperand::aligned(DAG.getPointerType().getStoreSize());
  uint64_t Offset = 0, End = 0;
  for (auto [I, Result] : llvm::enumerate(Results)) {
    uint64_t Size = std::bit_ceil(Result.VT.getStoreSize());
    uint64_t Align = std::min(Size, ResultBufferAlign);
    Offset = Result.Offset != 0 ? Result.Offset : llvm::alignTo(Offset, Align);
    Visit(I, Offset, Mem.atOffset(Offset));
    Offset += Size;
    End = std::max(End, Offset);
  }
  return End;
}

/// Whether the piece stands for a copy among the stack arguments.
inline bool isCopiedInPlace(const Signature &Sig, const ArgPart &Piece) {
  return Piece.Index < Sig.Params.size() && isByVal(Sig.Params[Piece.Index]) &&
         !Piece.IsReference;
}

/// In a copy that is passed by reference, each part has at least a word.
inline int64_t getStrideInCopy(const SelectionDAG &DAG, MVT PartVT) {
  return std::max(PartVT.getStoreSize(), DAG.getPointerType().getStoreSize());
}

/// Between a part of a value and the type that the target gave its piece.
inline SDValue convertPiece(SelectionDAG &DAG, SDValue V, MVT VT) {
  MVT FromVT = DAG.getType(V);
  if (FromVT == VT)
    return V;
  V = DAG.getBitcast(getIntegerOfSameSize(FromVT), V);
  return DAG.getBitcast(VT, DAG.getSExtOrTrunc(V, getIntegerOfSameSize(VT)));
}

/// Appends the legal parts of a scalar in the order that they have in memory.
void appendInMemoryOrder(Legalizer &L, SDValue V, PartList &Parts);
SDValue joinInMemoryOrder(Legalizer &L, MVT VT, llvm::ArrayRef<SDValue> Parts);

/// Returns the address of a copy of a byval argument, in the frame.
SDValue copyByValToFrame(SelectionDAG &DAG, SDValue From, const ArgInfo &Arg);

} // namespace dagsel
