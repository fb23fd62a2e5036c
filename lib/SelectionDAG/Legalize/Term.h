// A value that knows its DAG, so that an expansion reads as a formula.
//
// C++ leaves the order of operands open, and nodes run in the order in which
// they are made. So in `X + Y` or `f(X, Y)`, only one side may make any.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel {

class Term : public SDValue {
public:
  Term(SelectionDAG &DAG, SDValue V) : SDValue(V), DAG(&DAG) {}

  MVT type() const { return DAG->getType(*this); }
  unsigned bits() const { return type().getScalarSizeInBits(); }
  Term with(SDValue Other) const { return {*DAG, Other}; }
  /// A constant of the same type.
  Term constant(int64_t Value) const {
    return with(DAG->getSignedConstant(Value, type()));
  }
  Term constant(const llvm::APInt &Value) const {
    return with(DAG->getConstant(Value, type()));
  }

  Term apply(ISD::NodeType Opc) const { return convert(Opc, type()); }
  Term apply(ISD::NodeType Opc, SDValue B) const {
    return with(DAG->getNode(Opc, type(), *this, B));
  }
  Term apply(ISD::NodeType Opc, int64_t B) const {
    return apply(Opc, constant(B));
  }
  /// For an operation with two results of this type.
  ValuePair applyForPair(ISD::NodeType Opc, SDValue B) const {
    return DAG->getNode(NodeDesc{Opc, type(), {*this, B}, 0, type()});
  }

  // The right operand is a value or an integer.
  Term operator+(auto B) const { return apply(ISD::ADD, B); }
  Term operator-(auto B) const { return apply(ISD::SUB, B); }
  Term operator*(auto B) const { return apply(ISD::MUL, B); }
  Term operator&(auto B) const { return apply(ISD::AND, B); }
  Term operator|(auto B) const { return apply(ISD::OR, B); }
  Term operator^(auto B) const { return apply(ISD::XOR, B); }
  Term operator<<(auto B) const { return apply(ISD::SHL, B); }
  Term operator>>(auto B) const { return apply(ISD::SRL, B); }
  Term operator~() const { return *this ^ -1; }
  Term operator-() const { return constant(0) - *this; }
  /// The sign bit in every position.
  Term signMask() const { return apply(ISD::SRA, bits() - 1); }

  Term is(ISD::CondCode CC, SDValue B) const {
    return with(DAG->getSetCC(*this, B, CC));
  }
  Term is(ISD::CondCode CC, int64_t B) const { return is(CC, constant(B)); }
  Term select(SDValue IfTrue, SDValue IfFalse) const {
    return with(DAG->getSelect(*this, IfTrue, IfFalse));
  }

  Term convert(ISD::NodeType Opc, MVT VT) const {
    return with(DAG->getNode(Opc, VT, *this));
  }
  // These three truncate if the type is narrower.
  Term zext(MVT VT) const { return with(DAG->getZExtOrTrunc(*this, VT)); }
  Term sext(MVT VT) const { return with(DAG->getSExtOrTrunc(*this, VT)); }
  Term resize(MVT VT) const { return with(DAG->getAnyExtOrTrunc(*this, VT)); }
  Term extend(Extension Kind, MVT VT) const {
    if (Kind == Extension::Sign)
      return sext(VT);
    return Kind == Extension::Zero ? zext(VT) : resize(VT);
  }
  Term bitcast(MVT VT) const { return with(DAG->getBitcast(VT, *this)); }
  Term asInteger() const { return bitcast(type().changeTypeToInteger()); }

private:
  SelectionDAG *DAG;
};

inline Extension getExtension(bool IsSigned) {
  return IsSigned ? Extension::Sign : Extension::Zero;
}

} // namespace dagsel
