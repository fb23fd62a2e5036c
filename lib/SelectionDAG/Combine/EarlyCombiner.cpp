#include "SelectionDAG/Combine/EarlyCombiner.h"

#include "SelectionDAG/Fold/Folds.h"
#include "SelectionDAG/Legalize/Vector/VectorLegalizer.h"
#include "SelectionDAG/Rules/Rules.h"
#include "dagsel/SelectionDAG/Analysis.h"

using namespace dagsel;

/// Only the constant of an addition that an access has taken over is unmapped.
Term EarlyCombiner::take(SDValue V) const {
  SDValue New = Late.Map[V.Id];
  return {DAG, New ? New : DAG.getConstant(Old[V].Payload, Old.getType(V))};
}

bool EarlyCombiner::canReload(SDValue V) const {
  constexpr uint32_t MaxDistance = 256;
  const Node &N = Old[V];
  if (N.Opc != ISD::LOAD || N.Block != Old[Root].Block ||
      Root.Id - V.Id > MaxDistance || N.VT.getScalarSizeInBits() < 8 ||
      !std::has_single_bit(N.VT.getScalarSizeInBits()))
    return false;
  for (; V != Root; ++V.Id)
    if (Old[V].IsEffect)
      return false;
  return true;
}

MVT EarlyCombiner::getRegister(MVT VT) const {
  return TLI ? getVectorRegister(*TLI, VT) : VT;
}

/// Few bits are told from many without counting them.
static SDValue testForFewBits(SelectionDAG &DAG, const NodeDesc &SetCC,
                              Term X) {
  auto CC = static_cast<ISD::CondCode>(SetCC.Payload);
  uint64_t Count = getConstantOrSplat(DAG, SetCC.Ops[1]).value_or(0);
  bool AsksForOne = ISD::isEqualitySetCC(CC) && Count == 1;
  bool AsksForFew =
      (CC == ISD::SETULT && Count == 2) || (CC == ISD::SETUGT && Count == 1);
  if (!AsksForOne && !AsksForFew)
    return {};
  Term Below = X - 1;
  if (AsksForOne)
    return DAG.getSetCC(X ^ Below, Below,
                        CC == ISD::SETEQ ? ISD::SETUGT : ISD::SETULE, SetCC.VT);
  return DAG.getSetCC(X & Below, X.constant(0),
                      CC == ISD::SETULT ? ISD::SETEQ : ISD::SETNE, SetCC.VT);
}

/// Whether any or all of the bits of a mask are set, or how many are.
SDValue EarlyCombiner::reduceMask(const Node &Cast) {
  MVT VT = Old.getType(Cast.Ops[0]);
  if (!TLI || !reducesMasksInLanes(*TLI) || !isMask(VT) || !getRegister(VT) ||
      Cast.VT.isVector() || !Cast.VT.isInteger() || VT.getNumLanes() > 64)
    return {};
  Term Mask = take(Cast.Ops[0]);
  if (Desc.Opc == ISD::CTPOP) {
    Term Lanes = Mask.with(getMaskLanes(DAG, Mask));
    Term Sum = Lanes.convert(ISD::VECREDUCE_ADD, Lanes.type().getScalarType());
    return Sum.with(DAG.getNegative(Sum)).zext(Desc.VT);
  }
  ISD::CondCode CC = Old[Root].getCondCode();
  std::optional<uint64_t> Bits = DAG.getConstantValue(Desc.Ops[1]);
  if (!ISD::isEqualitySetCC(CC) ||
      (Bits != 0U && Bits != lowBits(VT.getNumLanes())))
    return {};
  Term Holds = Mask.convert(Bits == 0U ? ISD::VECREDUCE_OR : ISD::VECREDUCE_AND,
                            MVT::i1);
  return (CC == ISD::SETEQ) == (Bits == 0U) ? ~Holds : Holds;
}

SDValue EarlyCombiner::combineCompare(const Node &Left) {
  if (Left.Opc == ISD::CTPOP) {
    MVT Counted = Left.VT.isVector() ? getRegister(Left.VT) : MVT::i32;
    if (TLI && !TLI->isOperationLegal(ISD::CTPOP, Counted))
      return FOLD(FewBits, testForFewBits(DAG, Desc, take(Left.Ops[0])));
  }
  if ((Left.Opc != ISD::SREM && Left.Opc != ISD::UREM) ||
      !ISD::isEqualitySetCC(Old[Root].getCondCode()) ||
      !isNullConstant(DAG, Desc.Ops[1]))
    return {};
  return FOLD(Divisibility,
              testDivisibility(DAG, Desc, Left.Opc == ISD::SREM,
                               take(Left.Ops[0]), take(Left.Ops[1])));
}

SDValue EarlyCombiner::combineVector() {
  switch (Desc.Opc) {
  case ISD::EXTRACT_VECTOR_ELT:
    return FOLD(ScalarizeLane, scalarizeLane());
  case ISD::VECREDUCE_ADD:
    return FOLD(SumOfLanes, sumLanes());
  case ISD::BUILD_VECTOR:
    if (SDValue Whole = FOLD(VectorizeLanes, vectorizeLanes()))
      return Whole;
    break;
  case ISD::VECTOR_SHUFFLE:
  case ISD::INSERT_VECTOR_ELT:
  case ISD::AND:
  case ISD::OR:
    if (SDValue Shuffle = FOLD(ShuffleChain, mergeShuffleChain()))
      return Shuffle;
    break;
  case ISD::CONCAT_VECTORS:
    break;
  default:
    return FOLD(NarrowLanes, narrowLanes());
  }
  return FOLD(UnreadLanes, dropUnreadLanes());
}

SDValue EarlyCombiner::combine() {
  const Node &N = Old[Root];
  if (Desc.SecondVT || N.HasChain)
    return {};
  if ((N.Opc == ISD::SETCC || N.Opc == ISD::CTPOP) &&
      Old.getOpcode(N.Ops[0]) == ISD::BITCAST && hasOneUse(N.Ops[0]))
    if (SDValue Total = FOLD(MaskReduction, reduceMask(Old[N.Ops[0]])))
      return Total;
  if (N.Opc == ISD::SETCC && hasOneUse(N.Ops[0]))
    if (SDValue Test = combineCompare(Old[N.Ops[0]]))
      return Test;
  if (SDValue Result = combineAnyType(*this, Old.describe(Root)))
    return Result;
  return N.VT.isVector() || DAG.getType(Desc.Ops[0]).isVector()
             ? combineVector()
             : SDValue();
}
