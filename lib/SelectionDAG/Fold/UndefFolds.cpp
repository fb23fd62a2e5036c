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
  return DAG.getNode({Desc.Opc,
                      Desc.VT,
                      {Ops.data(), Ops.size()},
                      Desc.Payload,
                      Desc.SecondVT});
}

static ValuePair foldMemoryAccess(SelectionDAG &DAG, const NodeDesc &Desc) {
  if (MemOperand::unpack(Desc.Payload).IsVolatile)
    return {};
  if (ISD::isLoad(Desc.Opc))
    return {DAG.getUNDEF(Desc.VT)};
  // Memory may as well keep what it has.
  if (ISD::isStore(Desc.Opc) || Desc.Opc == ISD::MEMCPY ||
      Desc.Opc == ISD::MEMMOVE || Desc.Opc == ISD::MEMSET)
    return {DAG.getChain(), DroppedEffect};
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
  case ISD::BITCAST:
  case ISD::FNEG:
  case ISD::FP_TO_SINT:
  case ISD::FP_TO_UINT:
  case ISD::CTLZ_ZERO_UNDEF:
  case ISD::CTTZ_ZERO_UNDEF:
    return {DAG.getUNDEF(VT)};
  case ISD::AND:
  case ISD::MUL:
  case ISD::MULHU:
  case ISD::MULHS:
  case ISD::UMIN:
  case ISD::USUBSAT:
  case ISD::SSUBSAT:
    return {DAG.getConstant(0, VT)};
  case ISD::OR:
  case ISD::UMAX:
  case ISD::UADDSAT:
  case ISD::SADDSAT:
    return {DAG.getAllOnesConstant(VT)};
  case ISD::SMIN:
  case ISD::SMAX:
  case ISD::FMINNUM:
  case ISD::FMAXNUM:
  case ISD::FMINIMUM:
  case ISD::FMAXIMUM:
    return {Other};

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
    return {Result, Desc.SecondVT ? Result : SDValue()};
  }
  case ISD::ROTL:
  case ISD::ROTR:
    return {First};
  case ISD::SSUBO:
  case ISD::USUBO:
    return {DAG.getConstant(0, VT), DAG.getConstant(0, Desc.SecondVT)};
  case ISD::BUILD_PAIR:
    return DAG.isUndef(Other) ? ValuePair{DAG.getUNDEF(VT)}
                              : foldAsZero(DAG, Desc);

  case ISD::FADD:
  case ISD::FSUB:
  case ISD::FMUL:
  case ISD::FDIV:
  case ISD::FREM:
  case ISD::FMA:
    return {
        DAG.getConstantFP(llvm::APFloat::getQNaN(VT.getFloatSemantics()), VT)};
  case ISD::FCOPYSIGN:
    return DAG.isUndef(Last) ? ValuePair{First} : foldAsZero(DAG, Desc);

  // An integer is taken to equal the other operand, and a float to be a NaN.
  case ISD::SETCC: {
    unsigned Outcome = DAG.getType(First).isInteger() ? 1 : 8;
    return {getBoolean(DAG, (Desc.Payload & Outcome) != 0, VT)};
  }
  case ISD::SELECT:
  case ISD::VSELECT:
    return {DAG.isUndef(Last) ? Desc.Ops[1] : Last};
  default:
    return foldAsZero(DAG, Desc);
  }
}
