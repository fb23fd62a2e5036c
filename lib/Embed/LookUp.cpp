// A target may have a rule that looks up 16 bytes in a table of 16, and gives
// zero for an index that is past it. Wider lanes then become indices of their
// bytes, and a longer table is the union of the lookups in its pieces.

#include "Embed/LookUp.h"

#include "dagsel/SelectionDAG/IntrinsicLowering.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel::embed {

constexpr llvm::StringLiteral ByteLookUp = "llvm.dagsel.lookup.bytes";
constexpr unsigned PieceSize = 16;
/// The work grows with the product of the two sizes.
constexpr unsigned MaxTableSize = 4 * PieceSize;

static SDValue lookUpEachLane(SelectionDAG &DAG, SDValue Table,
                              SDValue Indices) {
  MVT From = DAG.getType(Table), By = DAG.getType(Indices);
  MVT Lane = By.getScalarType();
  SDValue Last = DAG.getConstant(
      std::min<uint64_t>(From.getNumLanes() - 1,
                         llvm::maxUIntN(std::min(Lane.getSizeInBits(), 64U))),
      By);
  SDValue Inside = DAG.getNode(ISD::UMIN, By, Indices, Last);
  llvm::SmallVector<SDValue, 16> Lanes;
  for (unsigned I = 0; I != By.getNumLanes(); ++I)
    Lanes.push_back(DAG.getNode(
        ISD::EXTRACT_VECTOR_ELT, Lane, Table,
        DAG.getZExtOrTrunc(DAG.getExtractVectorElt(Inside, I), MVT::i32)));
  return DAG.getSelect(DAG.getSetCC(Inside, Indices, ISD::SETEQ),
                       DAG.getBuildVector(By, Lanes), DAG.getConstant(0, By));
}

/// `Count` lanes from `First` on, with zeros past the last.
static SDValue slice(SelectionDAG &DAG, SDValue V, unsigned First,
                     unsigned Count) {
  MVT VT = DAG.getType(V);
  llvm::SmallVector<int, PieceSize> Mask;
  for (unsigned I = First; I != First + Count; ++I)
    Mask.push_back(std::min(I, VT.getNumLanes()));
  return DAG.getVectorShuffle(V, DAG.getConstant(0, VT), Mask);
}

static SDValue lookUpBytes(SelectionDAG &DAG, SDValue Table, SDValue Indices) {
  constexpr MVT Piece = MVT::v16i8;
  unsigned NumWanted = DAG.getType(Indices).getNumLanes();
  llvm::SmallVector<SDValue, 4> Pieces;
  for (unsigned First = 0; First < NumWanted; First += PieceSize) {
    SDValue Wanted = slice(DAG, Indices, First, PieceSize);
    SDValue Union = DAG.getConstant(0, Piece);
    for (unsigned Start = 0; Start < DAG.getType(Table).getNumLanes();
         Start += PieceSize) {
      SDValue Found;
      std::array Arguments{slice(DAG, Table, Start, PieceSize),
                           DAG.getNodeWithImm(ISD::SUB, Wanted, Start)};
      if (!buildTargetIntrinsic(DAG, ByteLookUp, Arguments, Piece, Found))
        return DAG.fail("the target cannot look up bytes",
                        DAG.getType(Indices));
      Union = DAG.getNode(ISD::OR, Piece, Union, Found);
    }
    Pieces.push_back(Union);
  }
  SDValue Whole =
      Pieces.size() == 1
          ? Pieces.front()
          : DAG.getNode(ISD::CONCAT_VECTORS,
                        MVT::getVector(MVT::i8, Pieces.size() * PieceSize),
                        Pieces);
  return slice(DAG, Whole, 0, NumWanted);
}

static SDValue lookUpIntegers(SelectionDAG &DAG, SDValue Table,
                              SDValue Indices) {
  MVT From = DAG.getType(Table), By = DAG.getType(Indices);
  unsigned Bits = By.getScalarSizeInBits(), Width = Bits / 8;
  if ((Bits != 8 && Bits != 16 && Bits != 32) ||
      From.getStoreSize() > MaxTableSize ||
      By.getStoreSize() > MaxVectorLanes ||
      !hasTargetIntrinsic(*DAG.getTarget(), ByteLookUp))
    return lookUpEachLane(DAG, Table, Indices);
  if (Width != 1) {
    constexpr int64_t InEachByte = 0x01010101, CountingUp = 0x03020100;
    Indices = DAG.getNodeWithImm(ISD::UMIN, Indices, From.getNumLanes());
    Indices = DAG.getNodeWithImm(ISD::MUL, Indices, Width * InEachByte);
    Indices = DAG.getNodeWithImm(ISD::ADD, Indices, CountingUp);
  }
  auto GetBytes = [&](SDValue V) {
    return DAG.getBitcast(
        MVT::getVector(MVT::i8, DAG.getType(V).getStoreSize()), V);
  };
  SDValue TableBytes = GetBytes(Table);
  return DAG.getBitcast(By, lookUpBytes(DAG, TableBytes, GetBytes(Indices)));
}

SDValue lookUpLanes(SelectionDAG &DAG, SDValue Table, SDValue Indices) {
  MVT From = DAG.getType(Table), By = DAG.getType(Indices);
  Table = DAG.getBitcast(From.changeElementType(By.getScalarType()), Table);
  return DAG.getBitcast(By.changeElementType(From.getScalarType()),
                        lookUpIntegers(DAG, Table, Indices));
}

} // namespace dagsel::embed
