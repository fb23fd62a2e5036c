// Legalization of vectors of any length and element.
//
// A subtarget has either no vector registers, or ones of 128 or 256 bits in
// which all four integer types are legal. A vector lives in those if it has
// several lanes of up to 64 bits, and its lanes fill as many parts as they
// need:
//  - Where there are both sizes, what fits in 128 bits has one part of those.
//  - A legal type that is shorter is the low lanes of one part.
//  - Lanes past the end are padding and hold anything. Nothing that can trap or
//    touch memory is done to them.
//  - An element that no register has sits in the next wider integer lane, whose
//    other bits are unknown.
//  - A mask (i1 lanes) has lanes of all zeros or all ones, as wide as those of
//    the comparison that made it. They are resized only for a user that needs
//    another width.
// Any other vector is scalarized: its parts are those of each lane in turn.
//
// Each request takes time in proportion to its lanes.
#pragma once

#include "SelectionDAG/Fold/VectorFolds.h"
#include "SelectionDAG/Legalize/Legalizer.h"
#include "dagsel/Support/SmallList.h"

namespace dagsel {

/// The vector of `Lane` that fills the shortest register with room for `Lanes`,
/// or else the longest, if there are any.
inline MVT getRegisterOf(const TargetLowering &TLI, MVT Lane,
                         unsigned Lanes = 1) {
  bool IsLong =
      TLI.isTypeLegal(MVT::v32i8) &&
      (Lanes * Lane.getSizeInBits() > 128 || !TLI.isTypeLegal(MVT::v16i8));
  return MVT::getVector(Lane, (IsLong ? 256 : 128) / Lane.getSizeInBits());
}
/// A register of the same size, with other lanes.
constexpr MVT reshape(MVT PartVT, MVT Lane) {
  return MVT::getVector(Lane, PartVT.getSizeInBits() / Lane.getSizeInBits());
}
constexpr bool isMask(MVT VT) {
  return VT.isVector() && VT.getScalarSizeInBits() == 1;
}
constexpr MVT withIntegerLanes(MVT VT, unsigned Bits) {
  return VT.changeElementType(MVT::getInteger(Bits));
}

/// Whether that is cheaper than moving the bits of a mask out to an integer.
inline bool reducesMasksInLanes(const TargetLowering &TLI) {
  return !TLI.isOperationLegal(ISD::SIGN_MASK, MVT::v16i8) &&
         TLI.isOperationLegalOrCustom(ISD::VECREDUCE_UMAX, MVT::v16i8);
}
/// A legalized mask as integers of all zeros or all ones, as wide as they are.
inline SDValue getMaskLanes(SelectionDAG &DAG, SDValue Mask) {
  MVT Part = DAG.getOpcode(Mask) == ISD::LEGAL_PARTS
                 ? DAG.getType(DAG.getOperand(Mask, 0))
                 : MVT::i8;
  return DAG.getSExtOrTrunc(
      Mask, withIntegerLanes(DAG.getType(Mask), Part.getScalarSizeInBits()));
}

/// The register that holds part of `VT` between blocks, or no type if `VT` is
/// scalarized.
MVT getVectorRegister(const TargetLowering &TLI, MVT VT);

/// Cuts a string of bits into integers. It is given as integers of other
/// widths, least significant first.
class BitReader {
public:
  BitReader(SelectionDAG &DAG, llvm::ArrayRef<SDValue> Pieces)
      : DAG(DAG), Pieces(Pieces) {}
  SDValue read(unsigned Bits);

private:
  SelectionDAG &DAG;
  llvm::ArrayRef<SDValue> Pieces;
  unsigned Consumed = 0; ///< Of the first piece.
};

/// For a vector that lives in scalar registers: stores its lanes, several to a
/// word where the word is cheaper to make than they are.
void storeLanesInWords(Legalizer &L, SDValue V, SDValue Address,
                       MemOperand Mem);

/// Has no state of its own, so one is made for each request.
class VectorLegalizer {
public:
  explicit VectorLegalizer(Legalizer &L)
      : L(L), DAG(L.getDAG()), TLI(L.getTarget()) {}

  ValuePair legalize(const NodeDesc &Desc);

  /// The parts of a vector. For a mask they have lanes of `PartVT`, and for any
  /// other vector that must be its register, or a longer one.
  PartList split(SDValue V, MVT PartVT);

private:
  /// How new bits are filled when lanes grow. The lanes of a mask stay masks.
  enum class Fill : uint8_t { Any, Zero, Sign, Mask };

  /// A lane of one of several vectors. It is undefined if `Lane` is negative.
  struct LaneRef {
    unsigned Source = 0;
    int Lane = -1;
  };
  using LaneMap = SmallList<LaneRef, 16>;

  // Parts.cpp

  MVT getRegister(MVT VT) const { return getVectorRegister(TLI, VT); }
  MVT getIntegerRegister(unsigned LaneBits, unsigned Lanes = 1) const {
    return getRegisterOf(TLI, MVT::getInteger(LaneBits), Lanes);
  }
  /// Of a local that holds parts. More would have the stack realigned.
  static constexpr unsigned SpillAlign = 16;
  /// In registers, with no unused bits in its lanes.
  bool isDense(MVT VT) const;
  /// In registers whose lanes have exactly its element type.
  bool isNative(MVT VT) const;
  bool isBigEndian() const { return DAG.getDataLayout().IsBigEndian; }
  /// The register in which to work on these values of one element type.
  MVT choosePartType(MVT VT, llvm::ArrayRef<SDValue> Values) const;
  PartList split(SDValue V) {
    return split(V, choosePartType(DAG.getType(V), V));
  }
  /// The parts of a condition, with lanes as wide as those of `DataVT`.
  PartList splitCondition(SDValue Cond, MVT DataVT);
  SDValue join(MVT VT, llvm::ArrayRef<SDValue> Parts);
  PartList buildParts(llvm::ArrayRef<SDValue> Lanes, MVT PartVT);
  /// A scalar as a lane of `PartVT` holds it, and back.
  SDValue toLane(SDValue Scalar, MVT PartVT);
  SDValue fromLane(SDValue Lane, MVT Element);
  PartList resizeLanes(PartList Parts, unsigned NumLanes, unsigned Bits,
                       Fill How);
  PartList widenLanes(llvm::ArrayRef<SDValue> Parts, unsigned NumLanes,
                      unsigned Bits, Fill How);
  PartList halveLanes(llvm::ArrayRef<SDValue> Parts, unsigned NumLanes);

  // Operations.cpp

  bool hasLegalTypes(const NodeDesc &Desc) const;
  std::optional<ValuePair> applyAction(const NodeDesc &Desc);
  ValuePair lowerLaneWise(const NodeDesc &Desc);
  SDValue mapParts(const NodeDesc &Desc, MVT OperandVT, MVT ResultVT);
  SDValue promote(const NodeDesc &Desc, unsigned Bits);
  ValuePair expand(const NodeDesc &Desc);
  SDValue lowerMaskOperation(const NodeDesc &Desc);
  SDValue lowerSetCC(const NodeDesc &Desc);
  SDValue lowerSelect(const NodeDesc &Desc);
  SDValue lowerIntegerCast(const NodeDesc &Desc);
  SDValue lowerFloatCast(const NodeDesc &Desc);
  SDValue convertInHalves(const NodeDesc &Desc);
  SDValue lowerReduction(const NodeDesc &Desc);

  // Lanes.cpp

  SDValue getLane(SDValue V, unsigned Lane);
  SDValue lowerBuildVector(MVT VT, llvm::ArrayRef<SDValue> Lanes);
  SDValue lowerExtractElt(const NodeDesc &Desc);
  SDValue lowerInsertElt(const NodeDesc &Desc);
  SDValue lowerPermutation(const NodeDesc &Desc);
  SDValue gatherPart(MVT PartVT, llvm::ArrayRef<SDValue> Sources,
                     llvm::ArrayRef<LaneRef> Lanes);
  SDValue lowerSignMask(const NodeDesc &Desc);
  SDValue lowerBitcast(MVT VT, SDValue V);
  /// Scalar integers that hold the bits of `V`, least significant first.
  LaneList toBits(SDValue V);
  SDValue fromBits(MVT VT, llvm::ArrayRef<SDValue> Pieces);

  // Memory.cpp

  SDValue lowerLoad(const NodeDesc &Desc);
  void lowerStore(const NodeDesc &Desc);
  SDValue loadPart(MVT PartVT, unsigned Bytes, SDValue Address, MemOperand Mem);
  void storePart(SDValue Part, unsigned Bytes, SDValue Address, MemOperand Mem);
  SDValue accessInParts(const NodeDesc &Desc);
  SDValue lowerMaskedAccess(const NodeDesc &Desc);
  SDValue lowerAtomic(const NodeDesc &Desc);
  /// Stores equal values one after another in a new local.
  SDValue spill(llvm::ArrayRef<SDValue> Values);
  SDValue extractThroughMemory(SDValue V, SDValue Index);
  SDValue insertThroughMemory(SDValue V, SDValue Scalar, SDValue Index);
  SDValue getLaneAddress(SDValue Base, llvm::ArrayRef<SDValue> Parts,
                         SDValue Index);

  Legalizer &L;
  SelectionDAG &DAG;
  const TargetLowering &TLI;
};

} // namespace dagsel
