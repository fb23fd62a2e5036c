// The functions that the rules of AArch64Intrinsics.td name.

#include "AArch64VectorLowering.h"
#include "dagsel/SelectionDAG/IntrinsicLowering.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/MathExtras.h"

namespace dagsel::AArch64 {

/// Of a scalar, or of a vector of one lane: the vector that holds it.
static MVT getHolder(MVT VT) {
  return VT.getNumLanes() == 1 ? MVT::getVector(VT.getScalarType(), 2) : VT;
}

static SDValue putInHolder(SelectionDAG &DAG, SDValue V) {
  MVT VT = DAG.getType(V);
  if (VT.isVector())
    V = DAG.getExtractVectorElt(V, 0);
  // Another float in the second lane could raise an exception.
  return VT.isFloatingPoint()
             ? DAG.getSplat(getHolder(VT), V)
             : DAG.getNode(ISD::SCALAR_TO_VECTOR, getHolder(VT), V);
}

SDValue buildInLanes(SelectionDAG &DAG, const IntrinsicCall &Call) {
  if (Call.VT.getNumLanes() != 1)
    return getIntrinsicNode(DAG, Call);
  MVT VT = getHolder(Call.VT);
  LaneValues Ops;
  for (SDValue Op : Call.Ops) {
    // The two lanes of a pair's sum fill only half of the operand.
    unsigned Lanes = DAG.getType(Op).getNumLanes();
    Ops.push_back(Lanes == 1 ? putInHolder(DAG, Op)
                             : resizeVector(DAG, Op, 2 * Lanes));
  }
  SDValue Result = getIntrinsicNode(DAG, {{Call.Opc, VT, Ops, Call.Payload}});
  if (!Result)
    return {};
  return Call.VT.isVector() ? resizeVector(DAG, Result, 1)
                            : DAG.getExtractVectorElt(Result, 0);
}

static SDValue buildShift(SelectionDAG &DAG, const IntrinsicCall &Call,
                          bool IsRight) {
  MVT From = DAG.getType(Call.Ops[0]);
  if (From.isInteger() != Call.VT.isInteger() &&
      From.changeTypeToInteger() != Call.VT.changeTypeToInteger())
    return {};
  bool IsInRange = Call.Payload - IsRight < Call.VT.getScalarSizeInBits();
  return IsInRange ? buildInLanes(DAG, Call) : SDValue();
}

SDValue buildLeftShift(SelectionDAG &DAG, const IntrinsicCall &Call) {
  return buildShift(DAG, Call, false);
}

SDValue buildRightShift(SelectionDAG &DAG, const IntrinsicCall &Call) {
  return buildShift(DAG, Call, true);
}

static SDValue buildByConstant(SelectionDAG &DAG, const IntrinsicCall &Call,
                               bool IsRight) {
  std::optional<uint64_t> Amount = getConstantOrSplatValue(DAG, Call.Ops[1]);
  if (!Amount)
    return {};
  // Only the low byte of each lane counts.
  uint64_t Left = llvm::SignExtend64<8>(*Amount);
  return buildShift(
      DAG, {{Call.Opc, Call.VT, Call.Ops.take_front(), IsRight ? -Left : Left}},
      IsRight);
}

SDValue buildLeftByConstant(SelectionDAG &DAG, const IntrinsicCall &Call) {
  return buildByConstant(DAG, Call, false);
}

SDValue buildRightByConstant(SelectionDAG &DAG, const IntrinsicCall &Call) {
  return buildByConstant(DAG, Call, true);
}

SDValue buildSplatOfLane(SelectionDAG &DAG, const IntrinsicCall &Call) {
  MVT From = DAG.getType(Call.Ops[0]);
  if (Call.Payload >= From.getNumLanes() ||
      From.getScalarType() != Call.VT.getScalarType())
    return {};
  llvm::SmallVector<int> Mask(Call.VT.getNumLanes(), Call.Payload);
  return DAG.getVectorShuffle(Call.Ops[0], DAG.getUNDEF(From), Mask);
}

/// A sum of lanes stands for the total of the pairs that it gives.
static SDValue buildTotal(SelectionDAG &DAG, const IntrinsicCall &Call,
                          bool IsSigned) {
  SDValue V = Call.Ops[0];
  MVT VT = DAG.getType(V);
  ISD::NodeType Opc = Call.Opc;
  if (!VT.isVector() || !VT.isInteger() || !DAG.getTarget()->isTypeLegal(VT))
    return {};
  if (Opc == ISD::SLANESUM || Opc == ISD::ULANESUM) {
    if (VT == MVT::v2i64)
      return {};
    if (VT == MVT::v2i32)
      Opc = IsSigned ? ISD::SIGN_EXTEND : ISD::ZERO_EXTEND;
    VT = MVT::getVector(MVT::getInteger(2 * VT.getScalarSizeInBits()),
                        std::max(VT.getNumLanes() / 2, 2U));
    V = DAG.getNode(Opc, VT, V);
    Opc = ISD::VECREDUCE_ADD;
  }
  V = DAG.getNode(Opc, VT.getScalarType(), V);
  return IsSigned ? DAG.getSExtOrTrunc(V, Call.VT)
                  : DAG.getZExtOrTrunc(V, Call.VT);
}

SDValue buildSignedTotal(SelectionDAG &DAG, const IntrinsicCall &Call) {
  return buildTotal(DAG, Call, true);
}

SDValue buildUnsignedTotal(SelectionDAG &DAG, const IntrinsicCall &Call) {
  return buildTotal(DAG, Call, false);
}

SDValue buildTotalByPairs(SelectionDAG &DAG, const IntrinsicCall &Call) {
  MVT VT = DAG.getType(Call.Ops[0]);
  if (!DAG.getTarget()->isTypeLegal(VT) || VT.getScalarType() != Call.VT)
    return {};
  return reduceByPairs(DAG, Call.Opc, Call.Ops[0]);
}

// Memory. An address need not be aligned.

/// Of member `Number` of those of type `VT` that lie at the last operand.
static SDValue getMember(SelectionDAG &DAG, const IntrinsicCall &Call,
                         size_t Number, MVT VT) {
  return DAG.getMemBasePlusOffset(Call.Ops.back(), Number * VT.getStoreSize());
}

/// Calls `Make` with the number of each result in turn, and returns the first.
static SDValue makeResults(const IntrinsicCall &Call,
                           llvm::function_ref<SDValue(unsigned)> Make) {
  SDValue First = Make(0);
  for (unsigned I = 0; I != Call.LaterResults.size(); ++I)
    Call.LaterResults[I] = Make(I + 1);
  return First;
}

SDValue buildLoadsInTurn(SelectionDAG &DAG, const IntrinsicCall &Call) {
  return makeResults(Call, [&](unsigned I) {
    return DAG.getLoad(Call.VT, getMember(DAG, Call, I, Call.VT), MemOperand());
  });
}

SDValue buildStoresInTurn(SelectionDAG &DAG, const IntrinsicCall &Call) {
  for (auto [I, V] : llvm::enumerate(Call.Ops.drop_back()))
    DAG.getStore(V, getMember(DAG, Call, I, DAG.getType(V)), MemOperand());
  return DAG.getChain();
}

SDValue buildLaneLoads(SelectionDAG &DAG, const IntrinsicCall &Call) {
  MVT VT = Call.VT.getScalarType();
  return makeResults(Call, [&](unsigned I) {
    SDValue Lane = DAG.getLoad(VT, getMember(DAG, Call, I, VT), MemOperand());
    return DAG.getNode(ISD::INSERT_VECTOR_ELT, Call.VT, Call.Ops[I], Lane,
                       Call.Ops.end()[-2]);
  });
}

SDValue buildLaneStores(SelectionDAG &DAG, const IntrinsicCall &Call) {
  MVT VT = DAG.getType(Call.Ops[0]).getScalarType();
  for (auto [I, V] : llvm::enumerate(Call.Ops.drop_back(2))) {
    SDValue Lane =
        DAG.getNode(ISD::EXTRACT_VECTOR_ELT, VT, V, Call.Ops.end()[-2]);
    DAG.getStore(Lane, getMember(DAG, Call, I, VT), MemOperand());
  }
  return DAG.getChain();
}

SDValue buildListLoad(SelectionDAG &DAG, const IntrinsicCall &Call) {
  if (Call.VT.getNumLanes() == 1)
    return buildLoadsInTurn(DAG, Call);
  IntrinsicCall OfIntegers = Call;
  OfIntegers.VT = OfIntegers.SecondVT = Call.VT.changeTypeToInteger();
  SDValue First = getIntrinsicNode(DAG, OfIntegers);
  if (!First)
    return {};
  return makeResults(Call, [&](unsigned I) {
    return DAG.getBitcast(Call.VT, First.getValue(I));
  });
}

SDValue buildListStore(SelectionDAG &DAG, const IntrinsicCall &Call) {
  MVT VT = DAG.getType(Call.Ops[0]).changeTypeToInteger();
  if (VT.getNumLanes() == 1)
    return buildStoresInTurn(DAG, Call);
  LaneValues Members;
  for (SDValue V : Call.Ops.drop_back())
    Members.push_back(DAG.getBitcast(VT, V));
  SDValue List =
      getIntrinsicNode(DAG, {{getListOpcode(Members.size()), VT, Members}});
  return List ? DAG.getNode(Call.Opc, MVT::Other, List, Call.Ops.back())
              : SDValue();
}

} // namespace dagsel::AArch64
