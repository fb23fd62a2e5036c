// Demanded bits depend on constants alone, never on known bits. Otherwise a
// mask and the value that it guards could each be dropped because of the other.

#include "SelectionDAG/Combine/UseAnalysis.h"
#include "SelectionDAG/Rules/Rules.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/Schedule.h"

#include "llvm/ADT/STLExtras.h"

using namespace dagsel;

/// A sign extension wins, since loads extend with zeros for free more often.
static bool isBetterExtension(const Node &New, const Node &Old) {
  if (New.Opc != Old.Opc)
    return New.Opc == ISD::SIGN_EXTEND || Old.Opc == ISD::EntryToken;
  return New.VT.getSizeInBits() > Old.VT.getSizeInBits();
}

[[gnu::always_inline]] inline void
UseAnalysis::visit(const SelectionDAG &DAG, const Schedule &Order, SDValue V) {
  const Node &N = DAG[V];
  auto ConstantOperand = [&] { return DAG.getConstantValue(N.Ops[1]); };
  auto Demanded = [&] {
    return ~Facts[V.Id].Unread & lowBits(N.VT.getScalarSizeInBits());
  };
  auto Demand = [&](unsigned I, uint64_t Mask) {
    SDValue Op = N.Ops[I];
    MVT VT = DAG.getType(Op);
    if (Order.getNumUses(Op) == 1 && isSmallScalar(VT) && isSmallScalar(N.VT))
      Facts[Op.Id].Unread = ~Mask & lowBits(VT.getScalarSizeInBits());
  };
  auto PassOn = [&](unsigned First, bool Carries) {
    if (Facts[V.Id].Unread == 0)
      return;
    for (unsigned I = First; I != N.NumInlineOps; ++I)
      Demand(I, Carries ? lowBits(std::bit_width(Demanded())) : Demanded());
  };

  switch (N.Opc) {
  case ISD::AND:
    if (std::optional<uint64_t> Mask = ConstantOperand())
      return Demand(0, Demanded() & *Mask);
    return PassOn(0, /*Carries=*/false);
  case ISD::OR:
    Facts[N.Ops[0].Id].Arithmetic = Facts[N.Ops[1].Id].Arithmetic = V;
    [[fallthrough]];
  case ISD::XOR:
    return PassOn(0, /*Carries=*/false);
  case ISD::ADD:
    if (DAG.getOpcode(N.Ops[1]) == ISD::Constant)
      Facts[N.Ops[0].Id].Arithmetic = V;
    [[fallthrough]];
  case ISD::SUB:
  case ISD::MUL:
    return PassOn(0, /*Carries=*/true);
  case ISD::SHL:
  case ISD::SRL:
    if (auto Amount = ConstantOperand(); Amount && *Amount < 64)
      Demand(0,
             N.Opc == ISD::SHL ? Demanded() >> *Amount : Demanded() << *Amount);
    return;
  case ISD::SELECT:
    return PassOn(1, /*Carries=*/false);
  case ISD::ZERO_EXTEND:
  case ISD::SIGN_EXTEND:
    if (SDValue &Best = Facts[N.Ops[0].Id].Extension;
        isBetterExtension(N, DAG[Best]))
      Best = V;
    return;
  case ISD::TRUNCATE:
    return Demand(0, Demanded());
  case ISD::TRUNCSTORE:
    return Demand(0, lowBits(N.getMemOperand().MemVT.getScalarSizeInBits()));
  default:
    return;
  }
}

void UseAnalysis::compute(const SelectionDAG &DAG, const Schedule &Order) {
  Facts.assign(DAG.size(), {});
  for (BlockId B : llvm::reverse(Order.blocks()))
    for (SDValue V : llvm::reverse(Order.nodes(B)))
      visit(DAG, Order, V);
}
