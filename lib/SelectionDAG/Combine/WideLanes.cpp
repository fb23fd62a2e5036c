// Arithmetic on extended lanes takes a register for each few of them. These
// combines do it in narrower ones, or let the target's sums of lanes do it.

#include "SelectionDAG/Combine/EarlyCombiner.h"
#include "SelectionDAG/Fold/VectorFolds.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/SelectionDAG/VectorQueries.h"

#include "llvm/Support/MathExtras.h"

using namespace dagsel;

namespace {

bool extendsLanes(const Node &N) {
  return N.Opc == ISD::ZERO_EXTEND || N.Opc == ISD::SIGN_EXTEND;
}

/// If both operands are extended from one type, of whole bytes: that type.
MVT getCommonSource(const SelectionDAG &DAG, const Node &N) {
  const Node &A = DAG[N.Ops[0]], &B = DAG[N.Ops[1]];
  if (!extendsLanes(A) || !extendsLanes(B))
    return {};
  MVT VT = DAG.getType(A.Ops[0]);
  return VT == DAG.getType(B.Ops[0]) && VT.getScalarSizeInBits() % 8 == 0
             ? VT
             : MVT();
}

MVT withLaneBits(MVT VT, unsigned Bits) {
  return VT.changeElementType(MVT::getInteger(Bits));
}

/// Adds up the lanes of a new vector, or the products of those of two.
class LaneAdder {
public:
  LaneAdder(SelectionDAG &DAG, MVT VT) : DAG(DAG), VT(VT) {}

  /// No value if the target has no instruction for it.
  SDValue addByTarget(llvm::ArrayRef<SDValue> Factors, bool IsSigned) const {
    MVT From = DAG.getType(Factors[0]);
    unsigned Bits = From.getScalarSizeInBits(), Size = From.getSizeInBits();
    auto Opc = Factors.size() == 1 ? IsSigned ? ISD::SLANESUM : ISD::ULANESUM
               : IsSigned          ? ISD::SDOTSUM
                                   : ISD::UDOTSUM;
    if (!DAG.getTarget() || !std::has_single_bit(Size))
      return {};
    // The widest register that the lanes fill, or else one with room to spare.
    for (unsigned Piece : {256, 128, 64, 0})
      for (unsigned Group : {8, 4, 2}) {
        unsigned Wide = Group * Bits, Register = Piece ? Piece : 128;
        if (Piece > Size || Wide > std::min(64U, Size) || Wide == Register)
          continue;
        MVT Narrow = MVT::getVector(From.getScalarType(), Register / Bits);
        MVT Sums = MVT::getVector(MVT::getInteger(Wide), Register / Wide);
        if (holds(Wide, Factors, Group) &&
            DAG.getTarget()->isOperationLegalOrCustom(Opc, Sums, Narrow))
          return addPieces(Opc, Sums, Narrow, Factors);
      }
    return {};
  }

  SDValue add(Term V, bool IsSigned) const {
    if (SDValue Sum = addByTarget(V, IsSigned))
      return Sum;
    unsigned Count = V.type().getNumLanes();
    // Raising each lane by half of its range makes it unsigned.
    if (IsSigned && V.bits() == 8)
      if (SDValue Sum = addByTarget(V ^ INT8_MIN, false))
        return V.with(Sum) + int64_t{INT8_MIN} * Count;
    unsigned Bits = std::bit_ceil(V.bits() + llvm::Log2_32_Ceil(Count));
    Bits = std::min(Bits, VT.getSizeInBits());
    return reduce(
        V.extend(getExtension(IsSigned), withLaneBits(V.type(), Bits)),
        IsSigned);
  }

private:
  /// Whether `Bits` bits are enough for a sum of `Count` terms.
  bool holds(unsigned Bits, llvm::ArrayRef<SDValue> Factors,
             unsigned Count) const {
    unsigned Each =
        Factors.size() * DAG.getType(Factors[0]).getScalarSizeInBits();
    return Bits >=
           std::min(VT.getSizeInBits(), Each + llvm::Log2_32_Ceil(Count));
  }

  SDValue reduce(Term V, bool IsSigned) const {
    return V.convert(ISD::VECREDUCE_ADD, V.type().getScalarType())
        .extend(getExtension(IsSigned), VT);
  }

  SDValue addPieces(ISD::NodeType Opc, MVT Sums, MVT Narrow,
                    llvm::ArrayRef<SDValue> Factors) const {
    unsigned Count = DAG.getType(Factors[0]).getNumLanes();
    LaneList Pieces;
    for (unsigned First = 0; First < Count; First += Narrow.getNumLanes()) {
      LaneList Ops;
      for (SDValue Factor : Factors)
        Ops.push_back(Count < Narrow.getNumLanes()
                          ? resizeVector(DAG, Factor, Narrow.getNumLanes())
                          : DAG.getNode(ISD::EXTRACT_SUBVECTOR, Narrow,
                                        llvm::ArrayRef(Factor), First));
      Pieces.push_back(DAG.getNode(Opc, Sums, Ops));
    }
    Term Total(DAG, Pieces[0]);
    bool IsSigned = ISD::isSignedLaneSum(Opc);
    unsigned NumSums = Count * Sums.getNumLanes() / Narrow.getNumLanes();
    MVT All = MVT::getVector(Sums.getScalarType(), NumSums);
    if (NumSums < Sums.getNumLanes())
      Total = Total.with(resizeVector(DAG, Total, NumSums));
    if (!holds(Total.bits(), Factors, Count))
      return add(Pieces.size() == 1 ? Total
                                    : Total.with(DAG.getNode(
                                          ISD::CONCAT_VECTORS, All, Pieces)),
                 IsSigned);
    for (SDValue Piece :
         llvm::ArrayRef(Pieces.data(), Pieces.size()).drop_front())
      Total = Total + Piece;
    return reduce(Total, IsSigned);
  }

  SelectionDAG &DAG;
  MVT VT;
};

} // namespace

/// Whether the low bits of `V` follow from vectors that are as narrow already.
bool EarlyCombiner::canTruncate(SDValue V, unsigned Level) const {
  constexpr unsigned MaxLevel = 4;
  const Node &N = Old[V];
  unsigned Bits = Desc.VT.getScalarSizeInBits();
  auto IsNarrow = [&](const Node &Ext) {
    return extendsLanes(Ext) &&
           Old.getType(Ext.Ops[0]).getScalarSizeInBits() <= Bits;
  };
  if (N.isLiteralOrVector() || IsNarrow(N))
    return true;
  if (Level == MaxLevel || !hasOneUse(V))
    return false;
  auto Can = [&](unsigned I) { return canTruncate(N.Ops[I], Level + 1); };
  switch (N.Opc) {
  case ISD::ADD... ISD::MUL:
  case ISD::AND... ISD::XOR:
    return Can(0) && Can(1);
  case ISD::VSELECT:
    return Can(1) && Can(2);
  case ISD::SHL... ISD::SRA:
    if (getConstantOrSplat(Old, N.Ops[1]).value_or(Bits) >= Bits)
      return false;
    return N.Opc == ISD::SHL ? Can(0)
                             : IsNarrow(Old[N.Ops[0]]) &&
                                   Old.getOpcode(N.Ops[0]) ==
                                       (N.Opc == ISD::SRL ? ISD::ZERO_EXTEND
                                                          : ISD::SIGN_EXTEND);
  default:
    return false;
  }
}

Term EarlyCombiner::truncate(SDValue V) {
  const Node &N = Old[V];
  if (N.isLiteralOrVector())
    return take(V).resize(Desc.VT);
  if (extendsLanes(N))
    return take(N.Ops[0]).extend(getExtension(N.Opc == ISD::SIGN_EXTEND),
                                 Desc.VT);
  LaneList Ops;
  for (SDValue Op : Old.operands(N))
    Ops.push_back(N.Opc == ISD::VSELECT && Ops.empty() ? take(Op)
                                                       : truncate(Op));
  return {DAG, getNode({N.Opc, Desc.VT, Ops}).First};
}

SDValue EarlyCombiner::narrowLanes() {
  const Node &N = Old[Root];
  if (!N.VT.isVector() || !getRegister(N.VT))
    return {};
  if (N.Opc == ISD::TRUNCATE)
    return canTruncate(N.Ops[0], 0) ? truncate(N.Ops[0]) : SDValue();
  bool Chooses = N.Opc >= ISD::SMIN && N.Opc <= ISD::UMAX;
  if (!Chooses && N.Opc != ISD::SETCC && (N.Opc < ISD::ADD || N.Opc > ISD::MUL))
    return {};
  MVT From = getCommonSource(Old, N);
  if (!From || Old.getOpcode(N.Ops[0]) != Old.getOpcode(N.Ops[1]))
    return {};
  bool IsSigned = Old.getOpcode(N.Ops[0]) == ISD::SIGN_EXTEND;
  Extension Kind = getExtension(IsSigned);
  Term A = take(Old[N.Ops[0]].Ops[0]), B = take(Old[N.Ops[1]].Ops[0]);

  // Zero-extended lanes are not negative, so either order is the unsigned one.
  if (N.Opc == ISD::SETCC) {
    ISD::CondCode CC = N.getCondCode();
    if (!IsSigned && ISD::isSignedIntSetCC(CC))
      CC = static_cast<ISD::CondCode>(CC - ISD::SETGT + ISD::SETUGT);
    return A.is(CC, B).sext(N.VT);
  }
  if (Chooses) {
    bool IsMin = N.Opc == ISD::SMIN || N.Opc == ISD::UMIN;
    return A.apply(IsSigned ? N.Opc
                   : IsMin  ? ISD::UMIN
                            : ISD::UMAX,
                   B)
        .extend(Kind, N.VT);
  }
  if (N.VT.getScalarSizeInBits() < 4 * A.bits())
    return {};
  MVT Double = withLaneBits(From, 2 * A.bits());
  A = A.extend(Kind, Double);
  return A.apply(N.Opc, B.extend(Kind, Double))
      .extend(N.Opc == ISD::SUB ? Extension::Sign : Kind, N.VT);
}

SDValue EarlyCombiner::sumLanes() {
  SDValue V = Old[Root].Ops[0];
  MVT VT = Old.getType(V);
  if (!getRegister(VT))
    return {};
  LaneAdder Adder(DAG, Desc.VT);
  const Node &N = Old[V];
  if (extendsLanes(N) && Old.getType(N.Ops[0]).getScalarSizeInBits() % 8 == 0)
    return Adder.add(take(N.Ops[0]), N.Opc == ISD::SIGN_EXTEND);
  if (N.Opc != ISD::MUL || !getCommonSource(Old, N))
    return TLI && VT.getScalarSizeInBits() == 8 &&
                   !TLI->isOperationLegalOrCustom(Desc.Opc, getRegister(VT))
               ? Adder.addByTarget(take(V), false)
               : SDValue();

  const Node &Left = Old[N.Ops[0]], &Right = Old[N.Ops[1]];
  bool IsSigned = Left.Opc == ISD::SIGN_EXTEND || Right.Opc == ISD::SIGN_EXTEND;
  Term A = take(Left.Ops[0]), B = take(Right.Ops[0]);
  if (Left.Opc == Right.Opc)
    if (SDValue Sum = Adder.addByTarget({A, B}, IsSigned))
      return Sum;
  if (VT.getScalarSizeInBits() < 4 * A.bits())
    return {};
  // At twice the width both are signed numbers, and their product is exact.
  MVT Double = withLaneBits(VT, 2 * A.bits());
  A = A.convert(Left.Opc, Double);
  B = B.convert(Right.Opc, Double);
  SDValue Sum = Adder.addByTarget({A, B}, true);
  return Sum ? Sum : Adder.add(A * B, IsSigned);
}
