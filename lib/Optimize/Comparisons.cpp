#include "Optimize/Comparisons.h"

#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/Support/MathExtras.h"

namespace dagsel::opt {

/// The value of which `V` is the same extension as `Model`, or none.
static SDValue findUnextended(SelectionDAG &DAG, SDValue V, const Node &Model) {
  const Node &N = DAG[V];
  MVT Narrow = DAG.getType(Model.Ops[0]);
  if (N.Opc == Model.Opc)
    return DAG.getType(N.Ops[0]) == Narrow ? N.Ops[0] : SDValue();
  unsigned Bits = Narrow.getScalarSizeInBits();
  bool Fits =
      DAG.getConstantValue(V) &&
      (Model.Opc == ISD::SIGN_EXTEND ? llvm::isIntN(Bits, N.getSExtValue())
                                     : llvm::isUIntN(Bits, N.Payload));
  return Fits ? DAG.getConstant(N.Payload, Narrow) : SDValue();
}

SDValue getPlainSetCC(SelectionDAG &DAG, SDValue Left, SDValue Right,
                      ISD::CondCode CC, MVT VT) {
  const Node &N = DAG[Left];
  if (N.Opc == ISD::ZERO_EXTEND || N.Opc == ISD::SIGN_EXTEND)
    if (SDValue Narrow = findUnextended(DAG, Right, N)) {
      if (N.Opc == ISD::ZERO_EXTEND && ISD::isSignedIntSetCC(CC))
        CC = static_cast<ISD::CondCode>(CC - ISD::SETGT + ISD::SETUGT);
      return DAG.getSetCC(N.Ops[0], Narrow, CC, VT);
    }
  // A truncation that drops only zeros.
  if (N.Opc == ISD::TRUNCATE && ISD::isEqualitySetCC(CC) &&
      DAG.getConstantValue(Right)) {
    MVT Wide = DAG.getType(N.Ops[0]);
    unsigned Bits = Wide.getSizeInBits();
    if (Bits <= 64 && (~computeKnownWord(DAG, N.Ops[0]).Zero & lowBits(Bits)) <=
                          lowBits(N.VT.getSizeInBits()))
      return DAG.getSetCC(N.Ops[0], DAG.getConstant(DAG[Right].Payload, Wide),
                          CC, VT);
  }
  return DAG.getSetCC(Left, Right, CC, VT);
}

} // namespace dagsel::opt
