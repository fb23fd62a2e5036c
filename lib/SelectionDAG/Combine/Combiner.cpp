// Sends each node to the combines that could apply to it.

#include "SelectionDAG/Combine/EarlyCombiner.h"
#include "SelectionDAG/Fold/Folds.h"
#include "SelectionDAG/Rules/Filters.h"
#include "SelectionDAG/Rules/Rules.h"
#include "dagsel/SelectionDAG/Analysis.h"

#include "llvm/ADT/STLExtras.h"

using namespace dagsel;

namespace {
/// The result of a combine is combined again, but only this often.
constexpr unsigned MaxCombineDepth = 4;
} // namespace

void Combiner::begin(const SelectionDAG &From, const Schedule &FromOrder,
                     SelectionDAG &New, llvm::MutableArrayRef<SDValue> Values) {
  Old = &From;
  Order = &FromOrder;
  DAG = &New;
  TLI = New.getTarget();
  Map = Values;
  Inexact.clear();
  MVT Word = New.getPointerType();
  // The parts of a split access are better off with offsets from one base.
  HasIndexedAccess =
      TLI && !From.hasEntryRegisters() &&
      (TLI->isOperationLegalOrCustom(ISD::INDEXED_LOAD, Word, Word) ||
       TLI->isOperationLegalOrCustom(ISD::INDEXED_STORE, Word, Word));
  EarlyTypes =
      ~0U << index(SimpleType::v16i8) | 1U << index(SimpleType::Extended);
  for (MVT VT : {MVT::i8, MVT::i16, MVT::i32, MVT::i64})
    if (TLI && !TLI->isTypeLegal(VT))
      EarlyTypes |= 1U << index(VT.getSimple());
  Users.compute(From, FromOrder, /*FindsSums=*/HasIndexedAccess);
  refill(Uses, From.size());
}

bool Combiner::isLegal(ISD::NodeType Opc, MVT VT, MVT SecondVT) const {
  return !TLI || TLI->isOperationLegal(Opc, VT, SecondVT);
}

MVT Combiner::getHolder(MVT VT) const {
  for (MVT Wide : {MVT::i8, MVT::i16, MVT::i32, MVT::i64})
    if (TLI && VT.isScalarInteger() && TLI->isTypeLegal(Wide) &&
        Wide.getSizeInBits() >= VT.getSizeInBits())
      return Wide;
  return VT;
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

/// A 64-bit operation whose high half nothing reads is done at 32 bits, where
/// that is legal: its code is shorter, and its constants are.
SDValue Combiner::narrowOperation(const NodeDesc &Desc, uint64_t Demanded) {
  if (Desc.VT != MVT::i64 || Demanded > lowBits(32) ||
      !isLegal(Desc.Opc, MVT::i32) ||
      (Desc.Opc == ISD::SHL &&
       DAG->getConstantValue(Desc.Ops[1]).value_or(32) >= 32))
    return {};
  std::array<SDValue, 2> Ops;
  for (unsigned I = 0; I != Ops.size(); ++I)
    Ops[I] = getNode({ISD::TRUNCATE, MVT::i32, Desc.Ops[I]}).First;
  return DAG->getNode(ISD::ANY_EXTEND, MVT::i64,
                      getNode({Desc.Opc, MVT::i32, Ops}).First);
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
    return narrowOperation(Desc, Demanded);
  }
  case ISD::ADD:
  case ISD::SUB:
  case ISD::MUL:
  case ISD::SHL:
    return narrowOperation(Desc, Demanded);
  case ISD::FSHR: {
    unsigned Bits = Desc.VT.getSizeInBits();
    uint64_t Amount = DAG->getConstantValue(Desc.Ops[2]).value_or(Bits);
    if (Amount < Bits && Demanded <= lowBits(Bits - Amount))
      return DAG->getNode(ISD::SRL, Desc.VT, Desc.Ops[1], Desc.Ops[2]);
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

[[gnu::noinline]] SDValue Combiner::combineByOpcode(const NodeDesc &Desc) {
  SDValue Result;
  switch (Desc.Opc) {
  case ISD::SDIV:
  case ISD::UDIV:
  case ISD::SREM:
  case ISD::UREM:
    Result = report(*DAG, RULE(Division), Desc, combineDivision(*DAG, Desc));
    break;
  case ISD::AND:
  case ISD::SRL:
  case ISD::SRA:
  case ISD::TRUNCATE:
  case ISD::SIGN_EXTEND_INREG:
    Result = report(*DAG, RULE(NarrowLoad), Desc, narrowLoad(Desc));
    break;
  case ISD::SETCC:
    Result = report(*DAG, RULE(NarrowLoad), Desc, compareInMemoryWidth(Desc));
    break;
  case ISD::BITCAST:
  case ISD::ZERO_EXTEND:
  case ISD::SIGN_EXTEND:
  case ISD::ANY_EXTEND:
    Result = report(*DAG, RULE(RetypeLoad), Desc, retypeLoad(Desc));
    break;
  default:
    break;
  }
  if (!Result && isSmallScalar(Desc.VT))
    Result = combineSmallScalar(*this, Desc);
  return Result;
}

/// False if combineByOpcode would find nothing, as for most nodes.
static bool mayCombine(const SelectionDAG &DAG, const NodeDesc &Desc) {
  if (Desc.Ops.empty())
    return false;
  ISD::NodeType Inner = DAG.getOpcode(Desc.Ops[0]);
  bool MayNarrow =
      Desc.Opc == ISD::SETCC
          ? Inner == ISD::ZEXTLOAD || Inner == ISD::AND
          : Desc.Opc != ISD::ADD && (ISD::isLoad(Inner) || Inner == ISD::SRL);
  return MayNarrow || (Desc.Opc >= ISD::SDIV && Desc.Opc <= ISD::UREM) ||
         hasShapeOfCombine(DAG, Desc);
}

ValuePair Combiner::getNode(const NodeDesc &Desc) {
  if (Depth != MaxCombineDepth && mayCombine(*DAG, Desc)) {
    ++Depth;
    SDValue Combined = combineByOpcode(Desc);
    --Depth;
    if (Combined)
      return {Combined};
  }
  if (DAG->isLegalizing() && !Desc.SecondVT)
    if (SDValue Combined = TLI->combineNode(*DAG, Desc))
      return {report(*DAG, RULE(TargetCombine), Desc, Combined)};
  return DAG->getNode(Desc);
}

[[gnu::noinline]] SDValue Combiner::combineEarly(SDValue OldNode,
                                                 const NodeDesc &Desc) {
  // A graph that was legal already has nothing more to show.
  if (Old->hasEntryRegisters())
    return {};
  SDValue Result = EarlyCombiner(*this, OldNode, Desc).combine();
  if (Result && Desc.VT.isVector() && hasUnreadParts(OldNode))
    noteInexact(OldNode);
  return Result;
}

/// Tells the target how much of the old value it has to fetch.
ValuePair Combiner::combineAtomic(SDValue OldNode, NodeDesc Desc) {
  using enum AtomicOperation;
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  std::optional<uint64_t> Operand = DAG->getConstantValue(Desc.Ops[0]);
  uint64_t Read = ~Users[OldNode].Unread & lowBits(Desc.VT.getSizeInBits());
  if (Order->getNumUses(OldNode) == 0)
    Mem.ResultUse = AtomicUse::None;
  else if (Operand && llvm::is_contained({And, Or, Xor}, Mem.Operation) &&
           (Read & (Mem.Operation == And ? *Operand : ~*Operand)) == 0)
    Mem.ResultUse = AtomicUse::ChangedBits;
  if (Mem.ResultUse != AtomicUse::All)
    noteInexact(OldNode);
  Desc.Payload = Mem.pack();
  return DAG->getNode(Desc);
}

/// The combines that depend on what the users of the old node want.
[[gnu::noinline]] ValuePair Combiner::combineForUsers(SDValue OldNode,
                                                      const NodeDesc &Desc) {
  if (Desc.Opc == ISD::ATOMIC_RMW)
    return combineAtomic(OldNode, Desc);
  const UseFacts &Facts = Users[OldNode];
  if (Facts.Unread != 0)
    if (SDValue Simpler = dropUnreadBits(
            Desc, ~Facts.Unread & lowBits(Desc.VT.getScalarSizeInBits()))) {
      noteInexact(OldNode);
      return {report(*DAG, RULE(UnreadBits), Desc, Simpler)};
    }
  if (Desc.Opc == ISD::OR && isSmallScalar(Desc.VT) &&
      Old->getOpcode(Facts.Arithmetic) != ISD::OR)
    if (SDValue Load = mergeLoads(Desc))
      return {report(*DAG, RULE(MergeLoads), Desc, Load)};
  return getNode(Desc);
}

bool Combiner::hasUnreadParts(SDValue OldNode) const {
  return Old->getType(OldNode).isVector()
             ? Users.getUnreadLanes(*Old, *Order, OldNode) != 0
             : Users[OldNode].Unread != 0;
}

std::vector<bool> Combiner::findInexactValues() const {
  if (Inexact.empty())
    return {};
  std::vector<bool> IsInexact(Old->size());
  for (SDValue V : Inexact)
    IsInexact[V.Id] = true;
  for (BlockId B : Order->blocks())
    for (SDValue V : Order->nodes(B))
      if (llvm::any_of(Old->operands(V),
                       [&](SDValue Op) { return IsInexact[Op.Id]; }) &&
          hasUnreadParts(V))
        IsInexact[V.Id] = true;
  return IsInexact;
}
