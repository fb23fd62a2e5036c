// Demanded bits depend on constants alone, never on known bits. Otherwise a
// mask and the value that it guards could each be dropped because of the other.

#include "SelectionDAG/Combine/UseAnalysis.h"
#include "SelectionDAG/Analysis/LaneSources.h"
#include "SelectionDAG/Rules/Rules.h"
#include "dagsel/SelectionDAG/Analysis.h"
#include "dagsel/SelectionDAG/Schedule.h"
#include "dagsel/SelectionDAG/VectorQueries.h"
#include "dagsel/Support/Branchless.h"
#include "dagsel/Support/Growth.h"

#include "llvm/ADT/STLExtras.h"

using namespace dagsel;

/// A sign extension wins, since loads extend with zeros for free more often.
static bool isBetterExtension(const Node &New, const Node &Old) {
  if (New.Opc != Old.Opc)
    return New.Opc == ISD::SIGN_EXTEND || Old.Opc != ISD::SIGN_EXTEND;
  return New.VT.getSizeInBits() > Old.VT.getSizeInBits();
}

uint64_t UseAnalysis::getUnreadLanes(const SelectionDAG &DAG,
                                     const Schedule &Order, SDValue V) const {
  LaneUses Uses = Lanes.lookup(V.Id);
  unsigned Count = DAG.getType(V).getNumLanes();
  return Uses.Count == Order.getNumUses(V) && Count <= MaxTrackedLanes
             ? ~Uses.Read & lowBits(Count)
             : 0;
}

[[gnu::noinline]] void UseAnalysis::visitVector(const SelectionDAG &DAG,
                                                const Schedule &Order,
                                                SDValue V) {
  const Node &N = DAG[V];
  uint64_t Read = N.VT.isVector() ? ~getUnreadLanes(DAG, Order, V) : AllLanes;
  auto Demand = [&](SDValue Source, uint64_t Taken) {
    if (DAG.getType(Source).isVector())
      Lanes[Source.Id].Read |= Taken;
    return true;
  };
  // A division may trap in a lane that nothing reads.
  bool PassesOn = Read != AllLanes && N.NumResults == 1 &&
                  (N.Opc < ISD::SDIV || N.Opc > ISD::UREM);
  if (PassesOn && N.Opc == ISD::BITCAST)
    Demand(N.Ops[0], rescaleLanes(Read, N.VT, DAG.getType(N.Ops[0])));
  else if (PassesOn && isLaneWise(N.Opc))
    for (SDValue Op : DAG.operands(N))
      Demand(Op, Read);
  else if (N.Opc == ISD::BUILD_VECTOR ||
           !visitLaneSources(DAG, N, Read, Demand))
    return;
  for (SDValue Op : DAG.operands(N))
    if (DAG.getType(Op).isVector())
      ++Lanes[Op.Id].Count;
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

  auto ReadAsSigned = [&] {
    for (SDValue Op : {N.Ops[0], N.Ops[1]})
      if (DAG.getOpcode(Op) == ISD::LOAD && !Facts[Op.Id].Extension)
        Facts[Op.Id].Extension = V;
  };

  if (N.VT.isVector()) [[unlikely]]
    visitVector(DAG, Order, V);
  switch (N.Opc) {
  case ISD::EXTRACT_VECTOR_ELT:
    return visitVector(DAG, Order, V);
  case ISD::SETCC:
    if (!ISD::isSignedIntSetCC(N.getCondCode()))
      return;
    [[fallthrough]];
  case ISD::SDIV:
  case ISD::SREM:
  case ISD::SRA:
  case ISD::SMIN:
  case ISD::SMAX:
  case ISD::ABS:
  case ISD::SADDSAT:
  case ISD::SSUBSAT:
  case ISD::ABDS:
  case ISD::AVGFLOORS:
  case ISD::AVGCEILS:
  case ISD::SADDO:
  case ISD::SSUBO:
  case ISD::SMULO:
  case ISD::SINT_TO_FP:
    return ReadAsSigned();
  case ISD::SIGN_EXTEND_INREG:
    return Demand(0, lowBits(N.getPayloadType().getSizeInBits()));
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
  case ISD::STORE:
    if (DAG.getType(N.Ops[0]) == MVT::f32 && Order.getNumUses(N.Ops[0]) == 1)
      Facts[N.Ops[0].Id].Extension = V;
    return;
  case ISD::TRUNCSTORE:
    return Demand(0, lowBits(N.getMemOperand().MemVT.getScalarSizeInBits()));
  default:
    return;
  }
}

void UseAnalysis::compute(const SelectionDAG &DAG, const Schedule &Order,
                          bool FindsSums) {
  // These say nothing of their operands, except in the cases below.
  static constexpr auto IsSilent = [] {
    std::array<bool, ISD::OpcodeLimit> Table{};
    for (ISD::NodeType Opc :
         {ISD::ADD, ISD::SUB, ISD::MUL, ISD::XOR, ISD::SELECT, ISD::LOAD,
          ISD::STORE, ISD::SETCC, ISD::CALL, ISD::BR, ISD::BRCOND, ISD::RET})
      Table[Opc] = true;
    return Table;
  }();
  refill(Facts, DAG.size());
  Lanes.clear();
  // They are so many that one test, without branches, passes over them.
  for (SDValue V : llvm::reverse(Order.nodes())) {
    const Node &N = DAG[V];
    if (anyHolds(
            !IsSilent[N.Opc], Facts[V.Id].Unread, N.VT.isVector(),
            allHold(N.Opc == ISD::ADD, FindsSums),
            allHold(N.Opc == ISD::SETCC,
                    ISD::isSignedIntSetCC(N.getCondCode())),
            allHold(N.Opc == ISD::STORE, N.getMemOperand().MemVT == MVT::f32)))
      visit(DAG, Order, V);
  }
}
