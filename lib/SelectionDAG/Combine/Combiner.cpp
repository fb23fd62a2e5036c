// Sends each node to the combines that could apply to it.

#include "SelectionDAG/Combine/Combiner.h"
#include "SelectionDAG/Fold/Folds.h"
#include "SelectionDAG/Rules/Rules.h"
#include "dagsel/SelectionDAG/Analysis.h"

using namespace dagsel;

namespace {
/// The result of a combine is combined again, but only this often.
constexpr unsigned MaxCombineDepth = 4;

constexpr FoldRule UnreadBits{"UnreadBits"}, Division{"Division"},
    NarrowLoad{"NarrowLoad"}, RetypeLoad{"RetypeLoad"},
    MergeLoads{"MergeLoads"}, TargetCombine{"TargetCombine"};
} // namespace

void Combiner::begin(const SelectionDAG &From, const Schedule &FromOrder,
                     SelectionDAG &New, llvm::MutableArrayRef<SDValue> Values) {
  Old = &From;
  Order = &FromOrder;
  DAG = &New;
  TLI = New.getTarget();
  Map = Values;
  Users.compute(From, FromOrder);
  Uses.assign(From.size(), 0);
}

bool Combiner::isLegal(ISD::NodeType Opc, MVT VT, MVT SecondVT) const {
  return !TLI || TLI->isOperationLegal(Opc, VT, SecondVT);
}

/// Whether one load or store can move `Mem.MemVT` to or from a `VT`.
bool Combiner::canAccess(ISD::NodeType Opc, MVT VT, MemOperand Mem) const {
  if (TLI && Mem.getAlign() < Mem.MemVT.getStoreSize() &&
      !TLI->allowsMisalignedAccess(Mem.MemVT))
    return false;
  if (VT != Mem.MemVT)
    return isLegal(Opc, VT, Mem.MemVT);
  return isLegal(ISD::isLoad(Opc) ? ISD::LOAD : ISD::STORE, VT);
}

/// Leaves out an operation that changes only bits that nothing reads.
SDValue Combiner::dropUnreadBits(const NodeDesc &Desc, uint64_t Demanded) {
  switch (Desc.Opc) {
  case ISD::AND:
  case ISD::OR:
  case ISD::XOR: {
    std::optional<uint64_t> Mask = DAG->getConstantValue(Desc.Ops[1]);
    if (Mask && ((Desc.Opc == ISD::AND ? ~*Mask : *Mask) & Demanded) == 0)
      return Desc.Ops[0];
    return {};
  }
  case ISD::ZERO_EXTEND:
  case ISD::SIGN_EXTEND:
    if (Demanded <= lowBits(DAG->getType(Desc.Ops[0]).getSizeInBits()))
      return DAG->getNode(ISD::ANY_EXTEND, Desc.VT, Desc.Ops[0]);
    return {};
  case ISD::SIGN_EXTEND_INREG:
    if (Demanded <= lowBits(MVT::fromRaw(Desc.Payload).getSizeInBits()))
      return Desc.Ops[0];
    return {};
  default:
    return {};
  }
}

SDValue Combiner::combineByOpcode(const NodeDesc &Desc) {
  SDValue Result;
  switch (Desc.Opc) {
  case ISD::SDIV:
  case ISD::UDIV:
  case ISD::SREM:
  case ISD::UREM:
    Result = report(*DAG, Division, Desc, combineDivision(*DAG, Desc));
    break;
  case ISD::AND:
  case ISD::SRL:
  case ISD::SRA:
  case ISD::TRUNCATE:
  case ISD::SIGN_EXTEND_INREG:
    Result = report(*DAG, NarrowLoad, Desc, narrowLoad(Desc));
    break;
  case ISD::SETCC:
    Result = report(*DAG, NarrowLoad, Desc, compareInMemoryWidth(Desc));
    break;
  case ISD::BITCAST:
  case ISD::ZERO_EXTEND:
  case ISD::SIGN_EXTEND:
  case ISD::ANY_EXTEND:
    Result = report(*DAG, RetypeLoad, Desc, retypeLoad(Desc));
    break;
  default:
    break;
  }
  if (!Result && isSmallScalar(Desc.VT))
    Result = combineSmallScalar(*this, Desc);
  if (!Result && DAG->isLegalizing())
    Result = report(*DAG, TargetCombine, Desc, TLI->combineNode(*DAG, Desc));
  return Result;
}

ValuePair Combiner::getNode(const NodeDesc &Desc) {
  if (Depth != MaxCombineDepth && !Desc.SecondVT) {
    ++Depth;
    SDValue Combined = combineByOpcode(Desc);
    --Depth;
    if (Combined)
      return {Combined};
  }
  return DAG->getNode(Desc);
}

ValuePair Combiner::combine(SDValue OldNode, const NodeDesc &Desc) {
  if (ISD::isLoad(Desc.Opc))
    return {combineLoad(OldNode, Desc)};
  if (ISD::isStore(Desc.Opc)) {
    combineStore(OldNode, Desc);
    return {DAG->getChain()};
  }
  if (!isSmallScalar(Desc.VT))
    return getNode(Desc);

  const UseFacts &Facts = Users[OldNode];
  uint64_t All = lowBits(Desc.VT.getScalarSizeInBits());
  if ((Facts.Demanded & All) != All)
    if (SDValue Simpler = dropUnreadBits(Desc, Facts.Demanded & All))
      return {report(*DAG, UnreadBits, Desc, Simpler)};
  if (Desc.Opc == ISD::OR && Old->getOpcode(Facts.Arithmetic) != ISD::OR)
    if (SDValue Load = mergeLoads(Desc))
      return {report(*DAG, MergeLoads, Desc, Load)};
  return getNode(Desc);
}
