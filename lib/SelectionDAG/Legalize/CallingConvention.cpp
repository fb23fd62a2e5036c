// The parts of a calling convention that a target may leave out.

#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/Twine.h"

using namespace dagsel;

MVT TargetLowering::getPassingType(const ArgInfo &Arg,
                                   const Signature &) const {
  bool Extends = (Arg.Flags & (ArgInfo::ZExt | ArgInfo::SExt)) != 0;
  if (Extends && Arg.VT.isScalarInteger() && Arg.VT.getSizeInBits() < 32)
    return MVT::i32;
  return Arg.VT;
}

void TargetLowering::sendSpecialResult(SelectionDAG &DAG, SDValue Value) const {
  DAG.fail("the target cannot return " + DAG.getType(Value).getName());
}

SDValue TargetLowering::receiveSpecialResult(SelectionDAG &DAG, MVT VT) const {
  return DAG.fail("the target cannot return " + VT.getName(), VT);
}

ExtraRegister TargetLowering::getVariadicCallRegister(SelectionDAG &,
                                                      ArgumentUsage) const {
  return {};
}

void TargetLowering::getVariadicRegisters(ArgumentUsage,
                                          std::vector<ExtraRegister> &) const {}

SDValue
TargetLowering::saveVariadicRegisters(SelectionDAG &, ArgumentUsage,
                                      llvm::ArrayRef<ExtraRegister>) const {
  return {};
}

void TargetLowering::lowerVAStart(SelectionDAG &DAG, SDValue, ArgumentUsage,
                                  SDValue) const {
  DAG.fail("the target does not support va_start");
}
