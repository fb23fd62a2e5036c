// An UNDEF may be taken for any value, and for another one at each use. So an
// operation on one is UNDEF only if it can still give every value, or if some
// choice makes it undefined. Otherwise the fold picks the handiest value.

#include "SelectionDAG/Fold/Folds.h"
#include "dagsel/SelectionDAG/VectorQueries.h"

#include "llvm/ADT/APFloat.h"

#include <boost/container/static_vector.hpp>

using namespace dagsel;

/// Takes each UNDEF for zero, and leaves the rest to the other folds.
static ValuePair foldAsZero(SelectionDAG &DAG, const NodeDesc &Desc) {
  boost::container::static_vector<SDValue, 4> Ops;
  for (SDValue Op : Desc.Ops)
    Ops.push_back(DAG.isUndef(Op) ? DAG.getConstantFromBits(llvm::APInt(1, 0),
                                                            DAG.getType(Op))
                                  : Op);
  NodeDesc Defined = Desc;
  Defined.Ops = {Ops.data(), Ops.size()};
  return FOLD(UndefAsZero, DAG.getNode(Defined));
}

static ValuePair foldMemoryAccess(SelectionDAG &DAG, const NodeDesc &Desc) {
  if (MemOperand::unpack(Desc.Payload).IsVolatile)
    return {};
  if (ISD::isLoad(Desc.Opc))
    return {FOLD(UndefLoad, DAG.getUNDEF(Desc.VT))};
  // Memory may as well keep what it has.
  if (ISD::isStore(Desc.Opc) || Desc.Opc == ISD::MEMCPY ||
      Desc.Opc == ISD::MEMMOVE || Desc.Opc == ISD::MEMSET)
    return FOLD(UndefStore, dropEffect(DAG));
  return {};
}

ValuePair dagsel::foldUndefOperands(SelectionDAG &DAG, const NodeDesc &Desc) {
  if (ISD::hasTrait(Desc.Opc, ISD::Memory))
    return foldMemoryAccess(DAG, Desc);
  if (!isLaneWise(Desc.Opc) && Desc.Opc != ISD::BITCAST)
    return {};

  MVT VT = Desc.VT;
  SDValue First = Desc.Ops.front(), Last = Desc.Ops.back();
  SDValue Other = DAG.isUndef(Last) ? First : Last;
  switch (Desc.Opc) {
  case ISD::ADD:
  case ISD::SUB:
  case ISD::XOR:
  case ISD::BSWAP:
  case ISD::BITREVERSE:
  case ISD::EXTRACT_ELEMENT:
  case ISD::TRUNCATE:
  case ISD::ANY_EXTEND:
  case ISD::FNEG:
  case ISD::FP_TO_SINT:
  case ISD::FP_TO_UINT:
  case ISD::CTLZ_ZERO_UNDEF:
  case ISD::CTTZ_ZERO_UNDEF:
    return {FOLD(UndefPassesThrough, DAG.getUNDEF(VT))};
  case ISD::BITCAST:
    return {FOLD(BitcastOfUndef, DAG.getUNDEF(VT))};
  case ISD::AND:
  case ISD::MUL:
  case ISD::MULHU:
  case ISD::MULHS:
  case ISD::UMIN:
  case ISD::USUBSAT:
  case ISD::SSUBSAT:
    return {FOLD(UndefGivesZero, DAG.getConstant(0, VT))};
  case ISD::OR:
  case ISD::UMAX:
  case ISD::UADDSAT:
  case ISD::SADDSAT:
    return {FOLD(UndefGivesOnes, DAG.getAllOnesConstant(VT))};
  case ISD::SMIN:
  case ISD::SMAX:
  case ISD::FMINNUM:
  case ISD::FMAXNUM:
  case ISD::FMINIMUM:
  case ISD::FMAXIMUM:
    return {FOLD(UndefGivesOther, Other)};

  // The divisor could be zero, and the amount oversized.
  case ISD::SDIV:
  case ISD::UDIV:
  case ISD::SREM:
  case ISD::UREM:
  case ISD::SDIVREM:
  case ISD::UDIVREM:
  case ISD::SHL:
  case ISD::SRL:
  case ISD::SRA:
  case ISD::SSHLSAT:
  case ISD::USHLSAT: {
    SDValue Result = DAG.isUndef(Last) ? Last : DAG.getConstant(0, VT);
    ValuePair Both{Result, Desc.SecondVT ? Result : SDValue()};
    return DAG.isUndef(Last) ? FOLD(UndefDivisorOrAmount, Both)
                             : FOLD(UndefDividedOrShifted, Both);
  }
  case ISD::ROTL:
  case ISD::ROTR:
    return {FOLD(UndefGivesOther, First)};
  case ISD::SSUBO:
  case ISD::USUBO:
    return FOLD(UndefGivesZero, ValuePair{DAG.getConstant(0, VT),
                                          DAG.getConstant(0, Desc.SecondVT)});
  case ISD::BUILD_PAIR:
    if (DAG.isUndef(Other))
      return {FOLD(UndefPassesThrough, DAG.getUNDEF(VT))};
    return foldAsZero(DAG, Desc);

  case ISD::FADD:
  case ISD::FSUB:
  case ISD::FMUL:
  case ISD::FDIV:
  case ISD::FREM:
  case ISD::FMA: {
    llvm::APFloat NaN = llvm::APFloat::getQNaN(VT.getFloatSemantics());
    return {FOLD(UndefGivesNaN, DAG.getConstantFP(NaN, VT))};
  }
  case ISD::FCOPYSIGN:
    if (DAG.isUndef(Last))
      return {FOLD(UndefGivesOther, First)};
    return foldAsZero(DAG, Desc);

  // An integer is taken to equal the other operand, and a float to be a NaN.
  case ISD::SETCC: {
    unsigned Outcome = DAG.getType(First).isInteger() ? 1 : 8;
    bool Holds = (Desc.Payload & Outcome) != 0;
    return {FOLD(UndefCompared, getBoolean(DAG, Holds, VT))};
  }
  case ISD::SELECT:
  case ISD::VSELECT:
    return {FOLD(UndefSelected, DAG.isUndef(Last) ? Desc.Ops[1] : Last)};
  default:
    return foldAsZero(DAG, Desc);
  }
}
