// The functions that the rules for intrinsics name.

#include "Thumb2.h"
#include "dagsel/SelectionDAG/IntrinsicLowering.h"

namespace dagsel::Thumb2 {

SDValue buildLongSum(SelectionDAG &DAG, const IntrinsicCall &Call) {
  constexpr MVT Half = MVT::i32, Whole = MVT::i64;
  SDValue Addend = Call.Ops[2];
  SDValue AddendLow = DAG.getZExtOrTrunc(Addend, Half);
  SDValue AddendHigh =
      DAG.getZExtOrTrunc(DAG.getNodeWithImm(ISD::SRL, Addend, 32), Half);
  auto [Low, High] =
      DAG.getNode({Call.Opc,
                   Half,
                   {Call.Ops[0], Call.Ops[1], AddendLow, AddendHigh},
                   0,
                   Half});
  SDValue Upper =
      DAG.getNodeWithImm(ISD::SHL, DAG.getZExtOrTrunc(High, Whole), 32);
  return DAG.getNode(ISD::OR, Whole, Upper, DAG.getZExtOrTrunc(Low, Whole));
}

} // namespace dagsel::Thumb2
