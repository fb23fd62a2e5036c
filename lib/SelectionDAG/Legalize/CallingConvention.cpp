// The parts of a calling convention that a target may leave out.

#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/Twine.h"

using namespace dagsel;

MVT TargetLowering::getPassingType(const ArgInfo &Arg, const Signature &,
                                   bool) const {
  bool Extends = (Arg.Flags & (ArgInfo::ZExt | ArgInfo::SExt)) != 0;
  unsigned Bits = Arg.VT.getSizeInBits();
  if (Extends && Arg.VT.isScalarInteger() && Bits < 64)
    return Bits <= 32 ? MVT::i32 : MVT::i64;
  // The other side may leave anything in the bits above a plain i1.
  return Arg.VT == MVT::i1 ? MVT::i8 : Arg.VT;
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
