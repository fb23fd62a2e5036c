// The functions that the rules of X86Intrinsics.td name.
#include "X86.h"

#include "dagsel/SelectionDAG/IntrinsicLowering.h"

#include <algorithm>

namespace dagsel::X86 {

/// Unlike a shift in IR, it has a result for every amount.
SDValue buildShiftByScalar(SelectionDAG &DAG, const IntrinsicCall &Call) {
  SDValue V = Call.Ops[0], Amount = Call.Ops[1];
  std::optional<uint64_t> Known = DAG.getConstantValue(Amount);
  if (!Known)
    return DAG.getNode(Call.Opc, Call.VT, V,
                       DAG.getNode(X86ISD::MOVD, MVT::v4i32, Amount));
  uint64_t Last = Call.VT.getScalarSizeInBits() - 1;
  if (*Known > Last && Call.Opc != X86ISD::VSRA)
    return DAG.getConstant(0, Call.VT);
  return DAG.getNodeWithImm(Call.Opc == X86ISD::VSHL   ? ISD::SHL
                            : Call.Opc == X86ISD::VSRL ? ISD::SRL
                                                       : ISD::SRA,
                            V, static_cast<int64_t>(std::min(*Known, Last)));
}

/// (a, b, carry) gives the new carry, and then the sum or the difference.
SDValue buildWithCarry(SelectionDAG &DAG, const IntrinsicCall &Call) {
  NodeDesc Step{Call.Opc, Call.SecondVT, Call.Ops, 0, MVT::i1};
  if (DAG.getConstantValue(Call.Ops.back()) == 0U) {
    Step.Opc = Call.Opc == X86ISD::ADC ? ISD::UADDO : ISD::USUBO;
    Step.Ops = Call.Ops.drop_back();
  }
  auto [Result, Carry] = DAG.getNode(Step);
  Call.LaterResults[0] = Result;
  return DAG.getZExtOrTrunc(Carry, MVT::i8);
}

} // namespace dagsel::X86
