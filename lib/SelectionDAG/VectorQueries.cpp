#include "dagsel/SelectionDAG/VectorQueries.h"

#include "SelectionDAG/Fold/VectorFolds.h"

#include <algorithm>

namespace dagsel {

using llvm::APInt;

static bool isScalarConstant(const SelectionDAG &DAG, SDValue V) {
  ISD::NodeType Opc = DAG.getOpcode(V);
  return Opc == ISD::Constant || Opc == ISD::ConstantFP;
}

SDValue peekThroughBitcasts(const SelectionDAG &DAG, SDValue V) {
  while (DAG.getOpcode(V) == ISD::BITCAST)
    V = DAG.getOperand(V, 0);
  return V;
}

/// The constant that fills the defined lanes of a vector, behind any bitcasts.
static SDValue getConstantLane(const SelectionDAG &DAG, SDValue V) {
  SDValue Lane = getSplatValue(DAG, peekThroughBitcasts(DAG, V));
  return Lane && isScalarConstant(DAG, Lane) ? Lane : SDValue();
}

bool isBuildVectorAllOnes(const SelectionDAG &DAG, SDValue V) {
  SDValue Lane = getConstantLane(DAG, V);
  return Lane && DAG.getConstantBits(Lane).isAllOnes();
}

bool isBuildVectorAllZeros(const SelectionDAG &DAG, SDValue V) {
  SDValue Lane = getConstantLane(DAG, V);
  return Lane && DAG.getConstantBits(Lane).isZero();
}

bool isBuildVectorOfConstants(const SelectionDAG &DAG, SDValue V) {
  return DAG.getOpcode(V) == ISD::BUILD_VECTOR &&
         std::ranges::all_of(DAG.operands(V), [&](SDValue Lane) {
           return isScalarConstant(DAG, Lane) || DAG.isUndef(Lane);
         });
}

static bool areAllUndef(const SelectionDAG &DAG,
                        llvm::ArrayRef<SDValue> Values) {
  return !Values.empty() &&
         std::ranges::all_of(Values, [&](SDValue V) { return DAG.isUndef(V); });
}

bool isScalarToVector(const SelectionDAG &DAG, SDValue V) {
  if (DAG.getOpcode(V) != ISD::BUILD_VECTOR)
    return DAG.getOpcode(V) == ISD::SCALAR_TO_VECTOR;
  llvm::ArrayRef<SDValue> Lanes = DAG.operands(V);
  return !DAG.isUndef(Lanes[0]) && areAllUndef(DAG, Lanes.drop_front());
}

bool allOperandsUndef(const SelectionDAG &DAG, SDValue V) {
  return areAllUndef(DAG, DAG.operands(V));
}

SDValue getSplatValue(const SelectionDAG &DAG, SDValue V, bool AllowUndefs) {
  if (DAG.getOpcode(V) != ISD::BUILD_VECTOR)
    return {};
  SDValue Splat;
  for (SDValue Lane : DAG.operands(V)) {
    if (Lane == Splat)
      continue;
    if (DAG.isUndef(Lane) ? !AllowUndefs : static_cast<bool>(Splat))
      return {};
    if (!DAG.isUndef(Lane))
      Splat = Lane;
  }
  return Splat;
}

std::optional<uint64_t> getConstantOrSplatValue(const SelectionDAG &DAG,
                                                SDValue V, bool AllowUndefs) {
  if (SDValue Lane = getSplatValue(DAG, V, AllowUndefs))
    V = Lane;
  return DAG.getConstantValue(V);
}

std::optional<ConstantBits> getBitsOfConstant(const SelectionDAG &DAG,
                                              SDValue V) {
  MVT VT = DAG.getType(V);
  unsigned Size = VT.getSizeInBits(), LaneBits = VT.getScalarSizeInBits();
  if (DAG.isUndef(V))
    return ConstantBits{APInt::getZero(Size), APInt::getAllOnes(Size)};
  if (isScalarConstant(DAG, V))
    return ConstantBits{DAG.getConstantBits(V), APInt::getZero(Size)};
  if (!isBuildVectorOfConstants(DAG, V))
    return std::nullopt;

  ConstantBits Bits{APInt::getZero(Size), APInt::getZero(Size)};
  unsigned Offset = 0;
  for (SDValue Lane : DAG.operands(V)) {
    unsigned Low =
        DAG.getDataLayout().IsBigEndian ? Size - LaneBits - Offset : Offset;
    if (DAG.isUndef(Lane))
      Bits.Undefined.setBits(Low, Low + LaneBits);
    else
      Bits.Value.insertBits(DAG.getConstantBits(Lane), Low);
    Offset += LaneBits;
  }
  return Bits;
}

std::optional<ConstantBits> isConstantSplat(const SelectionDAG &DAG, SDValue V,
                                            unsigned MinSplatBits) {
  if (DAG.getOpcode(V) != ISD::BUILD_VECTOR ||
      DAG.getType(V).getSizeInBits() < MinSplatBits)
    return std::nullopt;
  std::optional<ConstantBits> Bits = getBitsOfConstant(DAG, V);
  while (Bits && Bits->Value.getBitWidth() % 2 == 0) {
    unsigned Half = Bits->Value.getBitWidth() / 2;
    if (Half < MinSplatBits)
      break;
    APInt Low = Bits->Value.trunc(Half);
    APInt High = Bits->Value.extractBits(Half, Half);
    APInt LowUndefined = Bits->Undefined.trunc(Half);
    APInt HighUndefined = Bits->Undefined.extractBits(Half, Half);
    if ((Low & ~HighUndefined) != (High & ~LowUndefined))
      break;
    Bits = ConstantBits{Low | High, LowUndefined & HighUndefined};
  }
  return Bits;
}

/// One lane of a lane-wise operation, given that lane of each operand.
static ValuePair buildLane(SelectionDAG &DAG, const NodeDesc &Desc,
                           llvm::ArrayRef<SDValue> Ops) {
  MVT VT = Desc.VT.getScalarType();
  if (Desc.Opc == ISD::SETCC) {
    SDValue Holds = DAG.getNode(ISD::SETCC, MVT::i1, Ops, Desc.Payload);
    return {DAG.getSExtOrTrunc(Holds, VT)};
  }
  if (Desc.Opc == ISD::VSELECT)
    return {
        DAG.getSelect(DAG.getAnyExtOrTrunc(Ops[0], MVT::i1), Ops[1], Ops[2])};
  return DAG.getNode(
      NodeDesc{Desc.Opc, VT, Ops, Desc.Payload, Desc.SecondVT.getScalarType()});
}

ValuePair unrollVectorOp(SelectionDAG &DAG, const NodeDesc &Desc) {
  LaneList First, Second, Ops;
  for (unsigned Lane = 0; Lane != Desc.VT.getNumLanes(); ++Lane) {
    Ops.clear();
    for (SDValue Op : Desc.Ops)
      Ops.push_back(
          DAG.getType(Op).isVector() ? DAG.getExtractVectorElt(Op, Lane) : Op);
    ValuePair Result = buildLane(DAG, Desc, Ops);
    First.push_back(Result.First);
    Second.push_back(Result.Second);
  }
  SDValue Vector = DAG.getBuildVector(Desc.VT, First);
  if (!Desc.SecondVT)
    return {Vector};
  return {Vector, DAG.getBuildVector(Desc.SecondVT, Second)};
}

SDValue resizeVector(SelectionDAG &DAG, SDValue V, unsigned Lanes) {
  MVT From = DAG.getType(V), To = MVT::getVector(From.getScalarType(), Lanes);
  if (From == To)
    return V;
  if (Lanes < From.getNumLanes())
    return DAG.getNode(ISD::EXTRACT_SUBVECTOR, To, V);
  return DAG.getNode(ISD::INSERT_SUBVECTOR, To, DAG.getUNDEF(To), V);
}

} // namespace dagsel
