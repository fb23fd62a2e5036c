// Sends each request to the folds that could apply to it. Most requests fold to
// nothing, so this file is arranged to find that out quickly.

#include "SelectionDAG/Fold/Folds.h"
#include "SelectionDAG/Fold/ConstantFolds.h"
#include "SelectionDAG/Fold/VectorFolds.h"
#include "SelectionDAG/Rules/Filters.h"
#include "SelectionDAG/Rules/Rules.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/VectorQueries.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/MathExtras.h"

using namespace dagsel;

/// (add Symbol+A, B) -> Symbol+(A+B). A symbol from another image is loaded
/// from a table, so an offset would only have to be split off again. Code
/// models promise room for small offsets only.
static SDValue foldSymbolOffset(SelectionDAG &DAG, const Node &Address,
                                const Node &Addend) {
  constexpr unsigned OffsetBits = 24;
  if (Addend.Opc != ISD::Constant ||
      !llvm::isInt<OffsetBits>(Addend.getSExtValue()))
    return {};
  const Symbol &Target = DAG.getModule()[Address.getSymbol()];
  int64_t Offset = Address.getSymbolOffset() + Addend.getSExtValue();
  if (!Target.IsDSOLocal || Target.ThreadLocal != TLSModel::None ||
      !llvm::isInt<OffsetBits>(Offset))
    return {};
  return DAG.getGlobalAddress(Address.getSymbol(), Offset);
}

/// The amount counts modulo twice the width, so a mask of at least those bits
/// does nothing.
static ValuePair foldShiftOfParts(SelectionDAG &DAG, const NodeDesc &Desc) {
  uint64_t Period = 2 * uint64_t{Desc.VT.getScalarSizeInBits()};
  if (!std::has_single_bit(Period))
    return {};
  SDValue Amount = Desc.Ops[2];
  if (auto Known = getConstantOrSplat(DAG, Amount);
      Known && *Known % Period == 0)
    return {Desc.Ops[0], Desc.Ops[1]};
  if (DAG.getOpcode(Amount) != ISD::AND)
    return {};
  auto Mask = getConstantOrSplat(DAG, DAG.getOperand(Amount, 1));
  if (!Mask || *Mask % Period != Period - 1)
    return {};
  std::array Ops{Desc.Ops[0], Desc.Ops[1], DAG.getOperand(Amount, 0)};
  return DAG.getNode({Desc.Opc, Desc.VT, Ops, 0, Desc.SecondVT});
}

/// The identities of operations with two results.
static ValuePair foldTwoResults(SelectionDAG &DAG, const NodeDesc &Desc) {
  SDValue A = Desc.Ops[0], B = Desc.Ops[1];
  bool ByZero = isNullConstant(DAG, B);
  // As a signed i1, the constant 1 is -1.
  bool ByOne = isOneConstant(DAG, B) && Desc.VT.getScalarSizeInBits() > 1;
  SDValue First;
  switch (Desc.Opc) {
  case ISD::SSUBO:
  case ISD::USUBO:
    if (A == B)
      First = DAG.getConstant(0, Desc.VT);
    [[fallthrough]];
  case ISD::SADDO:
  case ISD::UADDO:
    if (ByZero)
      First = A;
    break;
  case ISD::SMULO:
  case ISD::UMULO:
  case ISD::UMUL_LOHI:
    if (ByOne)
      First = A;
    [[fallthrough]];
  case ISD::SMUL_LOHI:
    if (ByZero)
      First = B;
    break;
  case ISD::SDIVREM:
  case ISD::UDIVREM:
    if (ByOne)
      First = A;
    break;
  default:
    if (isNullConstant(DAG, Desc.Ops[2]) && isNullConstant(DAG, Desc.Ops[3]))
      return {A, B};
  }
  return First ? ValuePair{First, DAG.getConstant(0, Desc.SecondVT)}
               : ValuePair{};
}

/// (extract_element (build_pair Low, High), 0) -> Low, and the converse.
static SDValue foldHalves(SelectionDAG &DAG, const NodeDesc &Desc) {
  const Node &First = DAG[Desc.Ops[0]];
  if (Desc.Opc == ISD::EXTRACT_ELEMENT)
    return First.Opc == ISD::BUILD_PAIR ? First.Ops[Desc.Payload] : SDValue();
  const Node &Second = DAG[Desc.Ops[1]];
  bool Rejoins = First.Opc == ISD::EXTRACT_ELEMENT && First.Payload == 0 &&
                 Second.Opc == ISD::EXTRACT_ELEMENT && Second.Payload == 1 &&
                 First.Ops[0] == Second.Ops[0];
  return Rejoins ? First.Ops[0] : SDValue();
}

/// A value that is the same at each use needs no freezing.
static SDValue foldFreeze(SelectionDAG &DAG, SDValue V) {
  const Node &N = DAG[V];
  bool IsFixed = N.Opc == ISD::FREEZE ||
                 (N.Block == BlockId::None &&
                  std::ranges::none_of(DAG.operands(N), [&](SDValue Lane) {
                    return DAG.isUndef(Lane);
                  }));
  return IsFixed ? V : SDValue();
}

/// X * 2 -> X + X, and X / 4 -> X * 0.25. Both round as the original does.
static SDValue foldFloatScaling(SelectionDAG &DAG, const NodeDesc &Desc) {
  SDValue X = Desc.Ops[0], Scale = Desc.Ops[1];
  if (Desc.VT.isVector())
    Scale = getSplatValue(DAG, Scale);
  if (DAG.getOpcode(Scale) != ISD::ConstantFP)
    return {};
  llvm::APFloat Value = DAG.getConstantFPValue(Scale), Inverse = Value;
  if (Desc.Opc == ISD::FMUL)
    return Value.isExactlyValue(2.0) && canCreate(DAG, ISD::FADD, Desc.VT)
               ? DAG.getNode(ISD::FADD, Desc.VT, X, X)
               : SDValue();
  if (!Value.getExactInverse(&Inverse) || !canCreate(DAG, ISD::FMUL, Desc.VT))
    return {};
  return DAG.getNode(ISD::FMUL, Desc.VT, X,
                     DAG.getConstantFP(Inverse, Desc.VT));
}

static ValuePair foldStructure(SelectionDAG &DAG, const NodeDesc &Desc) {
  const Node &A = DAG[Desc.Ops[0]];
  switch (Desc.Opc) {
  case ISD::ADD:
    if (A.Opc == ISD::GlobalAddress)
      return {FOLD(SymbolOffset, foldSymbolOffset(DAG, A, DAG[Desc.Ops[1]]))};
    break;
  case ISD::XOR:
    if (A.Opc == ISD::SETCC && isAllOnesConstant(DAG, Desc.Ops[1]))
      return {FOLD(InvertCompare, invertSetCC(DAG, Desc.Ops[0]))};
    break;
  case ISD::SETCC:
    return {FOLD(Compare, foldSetCC(DAG, Desc))};
  case ISD::TRUNCATE:
  case ISD::ZERO_EXTEND:
  case ISD::SIGN_EXTEND:
  case ISD::ANY_EXTEND:
  case ISD::FP_ROUND:
  case ISD::FP_EXTEND:
  case ISD::SIGN_EXTEND_INREG:
  case ISD::AssertZext:
  case ISD::AssertSext:
    return {FOLD(Cast, foldCast(DAG, Desc))};
  case ISD::BITCAST:
    return {foldBitcast(DAG, Desc)};
  case ISD::SADDO:
  case ISD::UADDO:
  case ISD::SSUBO:
  case ISD::USUBO:
  case ISD::SMULO:
  case ISD::UMULO:
  case ISD::SMUL_LOHI:
  case ISD::UMUL_LOHI:
  case ISD::SDIVREM:
  case ISD::UDIVREM:
  case ISD::ADD_PARTS:
  case ISD::SUB_PARTS:
    return FOLD(TwoResults, foldTwoResults(DAG, Desc));
  case ISD::SHL_PARTS:
  case ISD::SRL_PARTS:
  case ISD::SRA_PARTS:
    return FOLD(ShiftOfParts, foldShiftOfParts(DAG, Desc));
  case ISD::BUILD_PAIR:
  case ISD::EXTRACT_ELEMENT:
    return {FOLD(Halves, foldHalves(DAG, Desc))};
  case ISD::FMUL:
  case ISD::FDIV:
    return {FOLD(FloatScaling, foldFloatScaling(DAG, Desc))};
  case ISD::FREEZE:
    return {FOLD(Freeze, foldFreeze(DAG, Desc.Ops[0]))};
  case ISD::SELECT:
    if (A.Opc == ISD::Constant)
      return {FOLD(Constants, Desc.Ops[A.Payload ? 1 : 2])};
    break;
  case ISD::TokenFactor:
    return {DAG.getTokenFactor(Desc.Ops), DroppedEffect};
  default:
    break;
  }
  return {};
}

static ValuePair foldByOpcode(SelectionDAG &DAG, const NodeDesc &Desc) {
  ValuePair Folded = foldStructure(DAG, Desc);
  if (Folded.First || Folded.Second)
    return Folded;
  return {isSmallScalar(Desc.VT) ? foldSmallScalar(DAG, Desc)
                                 : foldAnyType(DAG, Desc)};
}

ValuePair dagsel::foldNode(SelectionDAG &DAG, const NodeDesc &Desc) {
  const Node &A = DAG[Desc.Ops[0]];
  if (ISD::hasTrait(Desc.Opc, ISD::Commutative) && A.isLiteralOrVector() &&
      !DAG[Desc.Ops[1]].isLiteralOrVector())
    return DAG.getNode({Desc.Opc, Desc.VT, std::array{Desc.Ops[1], Desc.Ops[0]},
                        Desc.Payload, Desc.SecondVT});

  bool HasVector = Desc.VT.isVector() || A.VT.isVector();
  if (HasVector)
    if (ValuePair Folded = foldVectorNode(DAG, Desc);
        Folded.First || Folded.Second)
      return Folded;
  if (std::ranges::any_of(Desc.Ops, [&](SDValue V) { return DAG.isUndef(V); }))
    return foldUndefOperands(DAG, Desc);
  if (!HasVector && areLiterals(DAG, Desc.Ops))
    if (ValuePair Folded = foldScalarConstants(DAG, Desc); Folded.First)
      return Desc.Opc == ISD::BITCAST ? FOLD(BitcastOfConstant, Folded)
                                      : FOLD(Constants, Folded);
  return foldByOpcode(DAG, Desc);
}

/// Whether foldStructure could find something, given no literal first operand.
static bool mayFoldStructure(const SelectionDAG &DAG, const NodeDesc &Desc,
                             const Node &A) {
  bool IsCast = A.Opc >= ISD::TRUNCATE && A.Opc <= ISD::BITCAST;
  switch (Desc.Opc) {
  case ISD::ADD:
    return A.Opc == ISD::GlobalAddress;
  case ISD::XOR:
    return A.Opc == ISD::SETCC;
  case ISD::SETCC:
    return IsCast || A.Opc == ISD::SELECT || A.VT == MVT::i1 ||
           Desc.Ops[0] == Desc.Ops[1] || A.VT.isFloatingPoint() ||
           (!ISD::isEqualitySetCC(static_cast<ISD::CondCode>(Desc.Payload)) &&
            DAG[Desc.Ops[1]].isLiteral());
  case ISD::TRUNCATE:
  case ISD::ZERO_EXTEND:
  case ISD::SIGN_EXTEND:
  case ISD::ANY_EXTEND:
    return IsCast || A.Opc == ISD::BUILD_PAIR || A.VT == Desc.VT;
  default:
    return Desc.Opc < ISD::ADD || Desc.Opc > ISD::BITREVERSE;
  }
}

bool dagsel::mayFoldOperation(const SelectionDAG &DAG, const NodeDesc &Desc) {
  const Node &A = DAG[Desc.Ops[0]];
  return A.isLiteral() || Desc.Ops.size() > 2 || !isSmallScalar(Desc.VT) ||
         A.VT.isVector() || mayFoldStructure(DAG, Desc, A) ||
         hasShapeOfFold(DAG, Desc);
}
