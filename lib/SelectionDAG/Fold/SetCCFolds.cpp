// Comparisons. The canonical form has a constant second, and is a test for
// equality where it can be.

#include "SelectionDAG/Fold/Folds.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/ADT/APFloat.h"

using namespace dagsel;

namespace {
// The outcomes that a condition code is a set of.
constexpr unsigned Equal = 1, Greater = 2, Less = 4, Unordered = 8;

class SetCCFolder {
public:
  SetCCFolder(SelectionDAG &DAG, const NodeDesc &Desc)
      : DAG(DAG), A(Desc.Ops[0]), B(Desc.Ops[1]), VT(Desc.VT),
        CC(static_cast<ISD::CondCode>(Desc.Payload)) {}
  SDValue fold();

private:
  SDValue compare(SDValue Left, SDValue Right, ISD::CondCode NewCC) {
    return canCompare(DAG, NewCC, DAG.getType(Left))
               ? DAG.getSetCC(Left, Right, NewCC, VT)
               : SDValue();
  }
  /// A constant, if the condition holds for all or none of `Possible`.
  SDValue decide(unsigned Possible) {
    unsigned Holding = CC & Possible;
    return Holding == 0 || Holding == Possible
               ? getBoolean(DAG, Holding != 0, VT)
               : SDValue();
  }
  SDValue foldFloats();
  SDValue foldRangeEdge(uint64_t Constant, unsigned Bits);
  SDValue foldBoolean(SDValue Bit, uint64_t IfTrue, uint64_t Constant);
  SDValue foldExtended(const Node &Extension, uint64_t Constant);
  SDValue foldChoice(const Node &Select);

  SelectionDAG &DAG;
  SDValue A, B;
  MVT VT;
  ISD::CondCode CC;
};
} // namespace

SDValue SetCCFolder::foldFloats() {
  if (A == B)
    return decide(isKnownNeverNaN(DAG, A) ? Equal : Equal | Unordered);
  if (DAG.getOpcode(B) == ISD::ConstantFP) {
    if (DAG.getConstantFPValue(B).isNaN())
      return decide(Unordered);
    // Only A can be a NaN, and comparing it with itself needs no constant.
    if (CC == ISD::SETO || CC == ISD::SETUO)
      return DAG.getSetCC(A, A, CC, VT);
  }
  return decide(Equal | Greater | Less | Unordered);
}

/// Nothing lies beyond the ends of the range, and only zero lies below one.
SDValue SetCCFolder::foldRangeEdge(uint64_t Constant, unsigned Bits) {
  bool IsSigned = ISD::isSignedIntSetCC(CC);
  uint64_t Rank = Constant ^ uint64_t{IsSigned} << (Bits - 1);
  if (Rank == 0 || Rank == lowBits(Bits)) {
    if (SDValue Known = decide(Equal | (Rank == 0 ? Greater : Less)))
      return Known;
    return compare(A, B, CC & Equal ? ISD::SETEQ : ISD::SETNE);
  }
  if (Constant == 1 && (CC == ISD::SETULT || CC == ISD::SETUGE))
    return compare(A, DAG.getConstant(0, DAG.getType(A)),
                   CC == ISD::SETULT ? ISD::SETEQ : ISD::SETNE);
  return {};
}

/// A is `IfTrue` where `Bit` is set, and zero elsewhere.
SDValue SetCCFolder::foldBoolean(SDValue Bit, uint64_t IfTrue,
                                 uint64_t Constant) {
  if (Constant != 0 && Constant != IfTrue)
    return decide(Greater);
  return (Constant != 0) == (CC == ISD::SETEQ) ? Bit : DAG.getNOT(Bit);
}

/// Compares before the extension, if the constant is in the narrow range.
SDValue SetCCFolder::foldExtended(const Node &Extension, uint64_t Constant) {
  SDValue Narrow = Extension.Ops[0];
  MVT NarrowVT = DAG.getType(Narrow);
  unsigned Bits = NarrowVT.getScalarSizeInBits();
  uint64_t All = lowBits(Extension.VT.getScalarSizeInBits());
  bool IsSigned = Extension.Opc == ISD::SIGN_EXTEND;
  if (NarrowVT == VT && Bits == 1 && ISD::isEqualitySetCC(CC))
    return foldBoolean(Narrow, IsSigned ? All : 1, Constant);

  uint64_t Low = Constant & lowBits(Bits);
  if (Constant != (IsSigned ? llvm::SignExtend64(Low, Bits) & All : Low))
    return ISD::isEqualitySetCC(CC) ? decide(Greater) : SDValue();
  if (VT.isVector() || Bits == 1)
    return {};
  // Zero-extended values are not negative, so either order is the unsigned one.
  ISD::CondCode NarrowCC = CC;
  if (!IsSigned && ISD::isSignedIntSetCC(CC))
    NarrowCC = static_cast<ISD::CondCode>(CC - ISD::SETGT + ISD::SETUGT);
  return compare(Narrow, DAG.getConstant(Low, NarrowVT), NarrowCC);
}

/// (setcc (select C, 3, 1), 1) is C, its opposite, or a constant.
SDValue SetCCFolder::foldChoice(const Node &Select) {
  SDValue Cond = Select.Ops[0];
  if (DAG.getType(Cond) != VT || !getConstantOrSplat(DAG, Select.Ops[1]) ||
      !getConstantOrSplat(DAG, Select.Ops[2]))
    return {};
  SDValue IfTrue = DAG.getSetCC(Select.Ops[1], B, CC, VT);
  SDValue IfFalse = DAG.getSetCC(Select.Ops[2], B, CC, VT);
  if (!DAG[IfTrue].isLiteralOrVector() || !DAG[IfFalse].isLiteralOrVector())
    return {};
  if (IfTrue == IfFalse)
    return IfTrue;
  return isNullConstant(DAG, IfFalse) ? Cond : DAG.getNOT(Cond);
}

SDValue SetCCFolder::fold() {
  const Node &Left = DAG[A], &Right = DAG[B];
  if (Left.isLiteralOrVector() && !Right.isLiteralOrVector())
    return compare(B, A, ISD::getSetCCSwappedOperands(CC));
  if (Left.VT.isFloatingPoint())
    return foldFloats();
  if (A == B)
    return decide(Equal);
  if (Right.Block != BlockId::None)
    return {};
  std::optional<uint64_t> Constant = getConstantOrSplat(DAG, B);
  if (!Constant)
    return {};

  if (Left.Opc == ISD::SELECT || Left.Opc == ISD::VSELECT)
    if (SDValue Folded = foldChoice(Left))
      return Folded;
  unsigned Bits = Left.VT.getScalarSizeInBits();
  if (!ISD::isEqualitySetCC(CC)) {
    if (SDValue Folded = foldRangeEdge(*Constant, Bits))
      return Folded;
  } else if (Bits == 1 && Left.VT == VT) {
    return foldBoolean(A, 1, *Constant);
  }
  if (Left.Opc == ISD::ZERO_EXTEND || Left.Opc == ISD::SIGN_EXTEND) {
    // A wider value that others use anyway is as cheap to compare.
    if (DAG.getType(Left.Ops[0]).getScalarSizeInBits() == 1 ||
        Left.Block == DAG.getInsertBlock())
      return foldExtended(Left, *Constant);
  }
  return {};
}

SDValue dagsel::foldSetCC(SelectionDAG &DAG, const NodeDesc &Desc) {
  return SetCCFolder(DAG, Desc).fold();
}

SDValue dagsel::invertSetCC(SelectionDAG &DAG, SDValue SetCC) {
  const Node &N = DAG[SetCC];
  MVT OperandVT = DAG.getType(N.Ops[0]);
  ISD::CondCode Inverse =
      ISD::getSetCCInverse(N.getCondCode(), OperandVT.isInteger());
  return canCompare(DAG, Inverse, OperandVT)
             ? DAG.getSetCC(N.Ops[0], N.Ops[1], Inverse, N.VT)
             : SDValue();
}
