// Operations on integers that fill several registers. The code for each grows
// in proportion to the number of parts.

#include "SelectionDAG/Legalize/Scalars.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"

using namespace dagsel;

namespace {

class IntegerExpander {
public:
  IntegerExpander(Legalizer &L, const NodeDesc &Desc)
      : L(L), DAG(L.getDAG()), Desc(Desc), PartVT(L.getRegisterType()),
        Width(PartVT.getSizeInBits()) {
    unsigned First = Desc.Opc == ISD::SELECT ? 1 : 0;
    L.appendParts(Desc.Ops[First], A);
    if (Desc.Ops.size() > First + 1)
      L.appendParts(Desc.Ops[First + 1], B);
    NumParts = A.size();
  }

  /// No value if the operation has no form of its own on parts.
  SDValue expand();

private:
  Term a(unsigned I) const { return {DAG, A[I]}; }
  Term b(unsigned I) const { return {DAG, B[I]}; }
  Term constant(int64_t Value) const { return a(0).constant(Value); }
  /// The value whose part I is `MakePart(I)`, made from the lowest up.
  SDValue build(auto MakePart) {
    PartList Parts;
    for (unsigned I = 0; I != NumParts; ++I)
      Parts.push_back(MakePart(I));
    return L.joinParts(Desc.VT, Parts);
  }
  SDValue buildFromPairNode(ISD::NodeType Opc, llvm::ArrayRef<SDValue> Ops) {
    auto [Low, High] = DAG.getNode({Opc, PartVT, Ops, 0, PartVT});
    return L.joinParts(Desc.VT, {Low, High});
  }
  /// What a shift brings in.
  Term getFill() const {
    return Desc.Opc == ISD::SRA ? a(NumParts - 1).signMask() : constant(0);
  }

  SDValue addOrSubtract();
  SDValue shift();
  SDValue shiftByConstant(uint64_t Amount);
  SDValue shiftThroughMemory();
  SDValue compare(ISD::CondCode CC);
  SDValue countBits();
  SDValue signExtendInReg(unsigned Bits);

  Legalizer &L;
  SelectionDAG &DAG;
  const NodeDesc &Desc;
  MVT PartVT;
  unsigned Width, NumParts;
  PartList A, B;
};

SDValue IntegerExpander::addOrSubtract() {
  bool IsAdd = Desc.Opc == ISD::ADD;
  ISD::NodeType PairOpc = IsAdd ? ISD::ADD_PARTS : ISD::SUB_PARTS;
  if (NumParts == 2 && !isNullConstant(DAG, B[0]) &&
      L.getTarget().isOperationLegalOrCustom(PairOpc, PartVT))
    return buildFromPairNode(PairOpc, {A[0], A[1], B[0], B[1]});
  Term Carry = constant(0);
  return build([&](unsigned I) {
    Term Partial = a(I).apply(Desc.Opc, b(I));
    Term Part = Partial.apply(Desc.Opc, Carry);
    Term Wrapped =
        IsAdd ? Partial.is(ISD::SETULT, b(I)) : a(I).is(ISD::SETULT, b(I));
    Carry = (Wrapped | (IsAdd ? Part : Partial).is(ISD::SETULT, Carry))
                .zext(PartVT);
    return Part;
  });
}

SDValue IntegerExpander::shift() {
  if (std::optional<uint64_t> Amount = DAG.getConstantValue(B[0]))
    return shiftByConstant(std::min<uint64_t>(*Amount, NumParts * Width));
  if (NumParts > 2)
    return shiftThroughMemory();
  return buildFromPairNode(
      static_cast<ISD::NodeType>(ISD::SHL_PARTS + (Desc.Opc - ISD::SHL)),
      {A[0], A[1], B[0]});
}

SDValue IntegerExpander::shiftByConstant(uint64_t Amount) {
  unsigned Words = Amount / Width, Bits = Amount % Width;
  bool IsLeft = Desc.Opc == ISD::SHL;
  Term Fill = getFill();
  return build([&](unsigned I) -> SDValue {
    // Positions below zero wrap round, and so are out of range too.
    unsigned Near = IsLeft ? I - Words : I + Words;
    unsigned Far = IsLeft ? Near - 1 : Near + 1;
    if (Near >= NumParts)
      return Fill;
    if (Bits == 0 || Far >= NumParts)
      return a(Near).apply(Desc.Opc, Bits);
    return IsLeft
               ? DAG.getNode(ISD::FSHL, PartVT, A[Near], A[Far], constant(Bits))
               : DAG.getNode(ISD::FSHR, PartVT, A[Far], A[Near],
                             constant(Bits));
  });
}

/// Stores the parts next to as much fill, and loads them from where the whole
/// words of the amount say.
SDValue IntegerExpander::shiftThroughMemory() {
  bool IsLeft = Desc.Opc == ISD::SHL;
  int64_t Size = Width / 8;
  MemOperand Mem = MemOperand::aligned(Size);
  Term Slot(DAG, DAG.createStackTemporary(2 * NumParts * Size, Size));
  Term Fill = getFill();
  for (unsigned I = 0; I != NumParts; ++I) {
    DAG.getStore(IsLeft ? Fill : a(I), Slot + I * Size, Mem);
    DAG.getStore(IsLeft ? a(I) : Fill, Slot + (NumParts + I) * Size, Mem);
  }
  // An oversized amount may give any value, but must stay inside the slot.
  Term Words = b(0).apply(ISD::FREEZE) >> std::countr_zero(Width);
  Words = std::has_single_bit(NumParts) ? Words & (NumParts - 1)
                                        : Words.apply(ISD::UMIN, NumParts - 1);
  Term Offset = Words.zext(Slot.type()) << std::countr_zero<uint64_t>(Size);
  Term Base = IsLeft ? Slot + (NumParts - 1) * Size - Offset : Slot + Offset;
  SDValue Low = DAG.getLoad(PartVT, Base, Mem);
  return build([&](unsigned I) {
    SDValue High = DAG.getLoad(PartVT, Base + (I + 1) * Size, Mem);
    return DAG.getNode(IsLeft ? ISD::FSHL : ISD::FSHR, PartVT, High,
                       std::exchange(Low, High), B[0]);
  });
}

SDValue IntegerExpander::compare(ISD::CondCode CC) {
  if (ISD::isEqualitySetCC(CC)) {
    Term Difference = constant(0);
    for (unsigned I = 0; I != NumParts; ++I)
      Difference = Difference | (a(I) ^ b(I));
    return Difference.is(CC, 0);
  }
  // Each part decides unless it is equal. That makes its comparison strict or
  // not, by the verdict of the parts below, which is often a constant.
  unsigned Direction = CC & 6;
  Term Verdict(DAG, DAG.getConstant(ISD::isTrueWhenEqual(CC), MVT::i1));
  for (unsigned I = 0; I != NumParts; ++I) {
    unsigned Strict = I + 1 == NumParts ? CC & ~1 : ISD::SETUO | Direction;
    auto Compare = [&](uint64_t OrEqual) {
      return a(I).is(static_cast<ISD::CondCode>(Strict | OrEqual), b(I));
    };
    std::optional<uint64_t> Known = DAG.getConstantValue(Verdict);
    Term Here = Compare(Known.value_or(0));
    Verdict = Known ? Here : (Verdict & a(I).is(ISD::SETEQ, b(I))) | Here;
  }
  return Verdict;
}

SDValue IntegerExpander::countBits() {
  Term Count = constant(0);
  if (Desc.Opc == ISD::CTPOP) {
    for (unsigned I = 0; I != NumParts; ++I)
      Count = Count + a(I).apply(ISD::CTPOP);
    return Count.zext(Desc.VT);
  }
  bool Leading = Desc.Opc == ISD::CTLZ || Desc.Opc == ISD::CTLZ_ZERO_UNDEF;
  if (!Leading)
    std::ranges::reverse(A);
  // Now the last part that is not zero decides.
  Count = a(0).apply(Desc.Opc) + (NumParts - 1) * Width;
  for (unsigned I = 1; I != NumParts; ++I) {
    Term Here =
        a(I).apply(Leading ? ISD::CTLZ_ZERO_UNDEF : ISD::CTTZ_ZERO_UNDEF) +
        (NumParts - 1 - I) * Width;
    Count = a(I).is(ISD::SETEQ, 0).select(Count, Here);
  }
  return Count.zext(Desc.VT);
}

SDValue IntegerExpander::signExtendInReg(unsigned Bits) {
  unsigned TopIndex = (Bits - 1) / Width;
  Term Top(DAG, DAG.getSignExtendInReg(
                    A[TopIndex], MVT::getInteger(Bits - TopIndex * Width)));
  return build([&](unsigned I) {
    if (I < TopIndex)
      return a(I);
    return I == TopIndex ? Top : Top.signMask();
  });
}

SDValue IntegerExpander::expand() {
  switch (Desc.Opc) {
  case ISD::AND:
  case ISD::OR:
  case ISD::XOR:
    return build([&](unsigned I) { return a(I).apply(Desc.Opc, b(I)); });
  case ISD::FREEZE:
    return build([&](unsigned I) { return a(I).apply(ISD::FREEZE); });
  case ISD::SELECT:
    return build(
        [&](unsigned I) { return DAG.getSelect(Desc.Ops[0], A[I], B[I]); });
  case ISD::BSWAP:
  case ISD::BITREVERSE:
    return build(
        [&](unsigned I) { return a(NumParts - 1 - I).apply(Desc.Opc); });
  case ISD::ADD:
  case ISD::SUB:
    return addOrSubtract();
  case ISD::MUL:
    return expandMultiply(L, {DAG, Desc.Ops[0]}, {DAG, Desc.Ops[1]});
  case ISD::SHL:
  case ISD::SRL:
  case ISD::SRA:
    return shift();
  case ISD::SETCC:
    return compare(static_cast<ISD::CondCode>(Desc.Payload));
  case ISD::CTPOP:
  case ISD::CTLZ:
  case ISD::CTTZ:
  case ISD::CTLZ_ZERO_UNDEF:
  case ISD::CTTZ_ZERO_UNDEF:
    return countBits();
  case ISD::PARITY: {
    Term Folded = constant(0);
    for (SDValue Part : A)
      Folded = Folded ^ Part;
    return Folded.apply(ISD::PARITY).zext(Desc.VT);
  }
  case ISD::SIGN_EXTEND_INREG:
    return signExtendInReg(MVT::fromRaw(Desc.Payload).getSizeInBits());
  default:
    return {};
  }
}

} // namespace

ValuePair dagsel::expandInteger(Legalizer &L, const NodeDesc &Desc) {
  if (isDivision(Desc.Opc))
    return lowerDivision(L, Desc);
  if (!Desc.Ops.empty())
    if (SDValue Result = IntegerExpander(L, Desc).expand())
      return {Result};
  if (std::optional<ValuePair> Expanded = expandOperation(L.getDAG(), Desc))
    return *Expanded;
  return refuseNode(L.getDAG(), Desc);
}
