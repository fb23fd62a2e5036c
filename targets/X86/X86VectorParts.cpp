// Takes vectors apart into halves and shorter runs of lanes, and makes whole
// ones of those.
#include "X86VectorBuilder.h"

#include <numeric>

namespace dagsel::X86 {

/// The immediate of a blend that takes its high half from the second operand.
static constexpr unsigned SecondIsHigh = 0xF0;

static MVT halve(MVT VT) {
  return MVT::getVector(VT.getScalarType(), VT.getNumLanes() / 2);
}

SDValue VectorBuilder::reload(MVT VT, SDValue V, int Offset) const {
  const Node *N = &DAG[peek(V)];
  if (N->Opc == ISD::SCALAR_TO_VECTOR)
    N = &DAG[N->Ops[0]];
  if (N->Opc != ISD::LOAD || N->IsEffect || N->Block != DAG.getInsertBlock() ||
      N->getChain() != DAG.getChain() ||
      Offset + VT.getStoreSize() > N->VT.getStoreSize())
    return {};
  return DAG.getLoad(VT, DAG.getMemBasePlusOffset(N->Ops[0], Offset),
                     N->getMemOperand().atOffset(Offset));
}

SDValue VectorBuilder::getHalf(SDValue V, int Half) const {
  V = peek(V);
  MVT VT = halve(DAG.getType(V));
  return DAG.getNode(ISD::EXTRACT_SUBVECTOR, VT, llvm::ArrayRef(V),
                     uint64_t{VT.getNumLanes()} * Half);
}

SDValue VectorBuilder::join(MVT VT, SDValue Low, SDValue High) const {
  Low = as(halve(VT), Low);
  return DAG.getNode(ISD::CONCAT_VECTORS, VT, Low, as(halve(VT), High));
}

SDValue VectorBuilder::widen(SDValue V) const {
  V = peek(V);
  return resizeVector(DAG, V, 2 * DAG.getType(V).getNumLanes());
}

SDValue VectorBuilder::repeat(SDValue Constant) const {
  return IsLong ? join(fill(DAG.getType(Constant).getScalarType()), Constant,
                       Constant)
                : Constant;
}

/// A short vector that starts with `Size` bytes of one half of `V`.
static SDValue moveToStart(const VectorBuilder &B, SDValue V, int Offset,
                           int Size) {
  SelectionDAG &DAG = B.DAG;
  const Node &N = DAG[B.peek(V)];
  bool IsThatScalar = N.Opc == ISD::SCALAR_TO_VECTOR && Offset == 0 &&
                      std::cmp_equal(N.VT.getScalarSizeInBits(), 8 * Size);
  if (Size < RegisterBytes && !IsThatScalar)
    if (SDValue Part = B.reload(MVT::getInteger(8 * Size), V, Offset))
      return DAG.getNode(ISD::SCALAR_TO_VECTOR, lanesOf(8 * Size), Part);
  if (isLong(N.VT))
    V = B.getHalf(V, Offset / RegisterBytes);
  LaneMask Mask(RegisterBytes, AnyLane);
  std::iota(Mask.begin(), Mask.begin() + Size, Offset % RegisterBytes);
  return Mask[0] == 0 ? V : B.forHalves().shuffle(MVT::v4i32, V, {}, Mask);
}

SDValue VectorBuilder::broadcast(SDValue V, int Offset, int Width) const {
  return unary(X86ISD::BROADCAST, ints(8 * Width),
               moveToStart(*this, V, Offset, Width));
}

SDValue VectorBuilder::extend(MVT VT, SDValue V, int Offset, unsigned FromBits,
                              bool IsSigned) const {
  int Size = static_cast<int>(VT.getNumLanes() * FromBits / 8);
  if (!hasIntegers()) {
    VectorBuilder Short = forHalves();
    SDValue Low = Short.extend(halve(VT), V, Offset, FromBits, IsSigned);
    return join(
        VT, Low,
        Short.extend(halve(VT), V, Offset + Size / 2, FromBits, IsSigned));
  }
  if (!IsSigned && !IsLong && Size == 8 && Offset == 8 &&
      !isLong(DAG.getType(V)) && !reload(MVT::i64, V, Offset))
    return unary(X86ISD::ZEXTH, VT, V);
  return unary(IsSigned ? X86ISD::SEXT : X86ISD::ZEXT, VT,
               moveToStart(*this, V, Offset, Size), FromBits);
}

SDValue VectorBuilder::matchExtension(SDValue V,
                                      llvm::ArrayRef<int> Bytes) const {
  int Count = static_cast<int>(Bytes.size()), Offset = Bytes[0];
  for (int To = 2; To <= 8 && Offset >= 0; To *= 2)
    for (int From = 1; From != To; From *= 2) {
      bool Fits = Offset % (Count / To * From) == 0;
      for (int I = 0; I != Count && Fits; ++I)
        Fits = Bytes[I] == AnyLane ||
               Bytes[I] ==
                   (I % To < From ? Offset + I / To * From + I % To : ZeroLane);
      if (Fits)
        return extend(ints(8 * To), V, Offset, 8 * From, false);
    }
  return {};
}

static SDValue extractHalf(const VectorBuilder &B, const NodeDesc &Desc) {
  SDValue V = Desc.Ops[0];
  int Half = Desc.Payload != 0;
  const Node &N = B.DAG[V];
  if (B.peek(V) != V)
    return B.getHalf(V, Half);
  if (N.Opc == X86ISD::BROADCAST)
    return B.unary(N.Opc, Desc.VT, N.Ops[0]);
  if (N.Opc == X86ISD::BLENDPS && N.Payload == SecondIsHigh)
    return B.getHalf(N.Ops[Half], Half);
  if (SDValue Loaded = B.reload(Desc.VT, V, Half * RegisterBytes))
    return Loaded;
  return B.DAG.getRawNode(Desc).First;
}

static SDValue concatenate(const VectorBuilder &B, const NodeDesc &Desc) {
  SelectionDAG &DAG = B.DAG;
  SDValue Low = Desc.Ops[0], High = Desc.Ops[1];
  if (DAG.isUndef(High))
    return DAG
        .getRawNode(
            {ISD::INSERT_SUBVECTOR, Desc.VT, {DAG.getUNDEF(Desc.VT), Low}})
        .First;
  // A blend is quicker than taking the half out and putting it back.
  if (const Node &N = DAG[B.peek(High)];
      N.Opc == ISD::EXTRACT_SUBVECTOR && N.Payload != 0)
    return B.binary(X86ISD::BLENDPS,
                    Desc.VT.isInteger() && B.hasIntegers() ? B.I32 : B.F32,
                    B.widen(Low), N.Ops[0], SecondIsHigh);
  return DAG.getRawNode(Desc).First;
}

SDValue VectorBuilder::lowerParts(const NodeDesc &Desc) const {
  MVT VT = Desc.VT, Whole = fill(VT.getScalarType());
  SDValue V = Desc.Ops[0];
  int First = static_cast<int>(Desc.Payload);
  int Count = static_cast<int>(Whole.getNumLanes()) / 2;
  LongMask Mask(Whole.getNumLanes(), AnyLane);
  if (Desc.Opc == ISD::CONCAT_VECTORS)
    return as(VT, concatenate(*this, Desc));
  if (Desc.Opc == ISD::EXTRACT_SUBVECTOR) {
    if (First % Count == 0)
      return as(VT, extractHalf(*this, Desc));
    std::iota(Mask.begin(), Mask.begin() + Count, First);
    return as(VT, getHalf(shuffleLong(Whole, V, {}, Mask), 0));
  }
  SDValue Part = Desc.Ops[1];
  if (DAG.isUndef(V) && First == 0)
    return DAG.getRawNode(Desc).First;
  if (First == Count)
    return join(VT, getHalf(V, 0), Part);
  std::iota(Mask.begin(), Mask.end(), 0);
  std::iota(Mask.begin() + First, Mask.begin() + First + Count, 2 * Count);
  return shuffleLong(VT, V, widen(Part), Mask);
}

} // namespace dagsel::X86
