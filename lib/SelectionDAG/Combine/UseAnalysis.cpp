// Demanded bits depend on constants alone, never on known bits. Otherwise a
// mask and the value that it guards could each be dropped because of the other.

#include "SelectionDAG/Combine/UseAnalysis.h"
#include "SelectionDAG/Rules/Rules.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/Schedule.h"

#include "llvm/ADT/STLExtras.h"

using namespace dagsel;

static constexpr uint64_t AllBits = ~uint64_t{0};

/// A sign extension wins, since loads extend with zeros for free more often.
static bool isBetterExtension(const Node &New, const Node &Old) {
  if (New.Opc != Old.Opc)
    return New.Opc == ISD::SIGN_EXTEND || Old.Opc == ISD::EntryToken;
  return New.VT.getSizeInBits() > Old.VT.getSizeInBits();
}

void UseAnalysis::visit(const SelectionDAG &DAG, SDValue V) {
  const Node &N = DAG[V];
  unsigned Bits = N.VT.getScalarSizeInBits();
  uint64_t Demanded = Facts[V.Id].Demanded & lowBits(Bits);
  auto Demand = [&](unsigned I, uint64_t Mask) {
    Facts[N.Ops[I].Id].Demanded |= Mask;
  };
  auto ConstantOperand = [&] { return DAG.getConstantValue(N.Ops[1]); };

  switch (isSmallScalar(N.VT) ? N.Opc : ISD::EntryToken) {
  case ISD::AND:
    Demand(0, Demanded & ConstantOperand().value_or(AllBits));
    return Demand(1, Demanded);
  case ISD::OR:
    Facts[N.Ops[0].Id].Arithmetic = Facts[N.Ops[1].Id].Arithmetic = V;
    [[fallthrough]];
  case ISD::XOR:
    Demand(0, Demanded);
    return Demand(1, Demanded);
  case ISD::ADD:
    if (ConstantOperand())
      Facts[N.Ops[0].Id].Arithmetic = V;
    [[fallthrough]];
  case ISD::SUB:
  case ISD::MUL:
    Demand(0, lowBits(std::bit_width(Demanded)));
    return Demand(1, lowBits(std::bit_width(Demanded)));
  case ISD::SHL:
  case ISD::SRL:
    if (auto Amount = ConstantOperand(); Amount && *Amount < Bits)
      return Demand(0, N.Opc == ISD::SHL ? Demanded >> *Amount
                                         : Demanded << *Amount);
    break;
  case ISD::SELECT:
    Demand(0, AllBits);
    Demand(1, Demanded);
    return Demand(2, Demanded);
  case ISD::ZERO_EXTEND:
  case ISD::SIGN_EXTEND:
    if (SDValue &Best = Facts[N.Ops[0].Id].Extension;
        isBetterExtension(N, DAG[Best]))
      Best = V;
    if (N.Opc == ISD::SIGN_EXTEND)
      break;
    [[fallthrough]];
  case ISD::ANY_EXTEND:
  case ISD::TRUNCATE:
    return Demand(0, Demanded);
  case ISD::TRUNCSTORE:
    Demand(0, lowBits(N.getMemOperand().MemVT.getScalarSizeInBits()));
    return Demand(1, AllBits);
  default:
    break;
  }
  for (SDValue Op : DAG.operands(N))
    Facts[Op.Id].Demanded = AllBits;
}

/// A value's users come after it in the schedule, and so do the edges that
/// carry it.
void UseAnalysis::compute(const SelectionDAG &DAG, const Schedule &Order) {
  Facts.assign(DAG.size(), {});
  for (BlockId B : llvm::reverse(Order.blocks())) {
    for (const Edge &Each : DAG.edges(B))
      for (SDValue Arg : Each.Args)
        Facts[Arg.Id].Demanded = AllBits;
    for (SDValue V : llvm::reverse(Order.nodes(B)))
      visit(DAG, V);
  }
}
