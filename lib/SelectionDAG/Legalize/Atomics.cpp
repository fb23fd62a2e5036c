// Atomic operations that the target lacks. Floats become integers, narrow
// values are widened, a read-modify-write becomes a loop around a
// compare-and-swap, and what is left calls libatomic.

#include "SelectionDAG/Legalize/Scalars.h"

#include "llvm/ADT/Twine.h"

using namespace dagsel;
using llvm::Twine;

namespace {

Term applyOperation(AtomicOperation Operation, Term Old, Term Operand) {
  using enum AtomicOperation;
  switch (Operation) {
  case Swap:
    return Operand;
  case Nand:
    return ~(Old & Operand);
  case UIncWrap: {
    Term Wraps = Old.is(ISD::SETUGE, Operand), Next = Old + 1;
    return Wraps.select(Old.constant(0), Next);
  }
  case UDecWrap:
    // Zero becomes the greatest number, and so wraps too.
    return (Old - 1).apply(ISD::UMIN, Operand);
  case USubCond:
    return (Old - Operand).apply(ISD::UMIN, Old);
  default:
    return Old.apply(getStepOpcode(Operation), Operand);
  }
}

SDValue updateInLoop(Legalizer &L, Term Operand, SDValue Address,
                     MemOperand Mem) {
  SelectionDAG &DAG = L.getDAG();
  MVT IntVT = Mem.MemVT = MVT::getInteger(Operand.type().getSizeInBits());
  AtomicOperation Operation = Mem.Operation;
  Mem.Operation = AtomicOperation::None;
  // A torn first guess only costs one more round.
  MemOperand Guess = MemOperand::aligned(Mem.getAlign());
  Guess.IsVolatile = true;
  LoopBuilder Loop(L, DAG.getLoad(IntVT, Address, Guess));
  Term Old = Loop[0].bitcast(Operand.type());
  Term New = applyOperation(Operation, Old, Operand).bitcast(IntVT);
  auto [Seen, Swapped] = DAG.getNode({ISD::ATOMIC_CMP_SWAP,
                                      IntVT,
                                      {Address, Loop[0], New},
                                      Mem.pack(),
                                      MVT::i1});
  Loop.repeatWhile(DAG.getNOT(Swapped), Seen);
  return Old.with(Seen).bitcast(Operand.type());
}

/// A load replaces zero by zero, and a store is an exchange.
SDValue accessBySwapping(Legalizer &L, const NodeDesc &Desc, MVT VT,
                         MemOperand Mem) {
  SelectionDAG &DAG = L.getDAG();
  if (Desc.Opc == ISD::ATOMIC_STORE) {
    Mem.Operation = AtomicOperation::Swap;
    updateInLoop(L, {DAG, Desc.Ops[0]}, Desc.Ops[1], Mem);
    return DAG.getChain();
  }
  SDValue Zero = DAG.getConstant(0, VT);
  std::array Ops{Desc.Ops[0], Zero, Zero};
  return DAG.getNode({ISD::ATOMIC_CMP_SWAP, VT, Ops, Mem.pack(), MVT::i1})
      .First;
}

/// The same access with its values in registers of type `VT`.
ValuePair changeValueType(SelectionDAG &DAG, const NodeDesc &Desc, MVT OldVT,
                          MVT VT, MemOperand Mem) {
  Mem.MemVT = Mem.MemVT.changeTypeToInteger();
  bool AddressIsLast = Desc.Opc != ISD::ATOMIC_CMP_SWAP;
  PartList Ops(Desc.Ops.begin(), Desc.Ops.end());
  for (size_t I = 0; I + 1 != Ops.size(); ++I) {
    SDValue &Op = Ops[AddressIsLast ? I : I + 1];
    // Only the expected value is compared, with a load that extends by zeros.
    Op = Term(DAG, Op).asInteger().extend(
        !AddressIsLast && I == 0 ? Extension::Zero : Extension::Any, VT);
  }
  bool HasValue = Desc.Opc != ISD::ATOMIC_STORE;
  ValuePair Result = DAG.getNode(
      {Desc.Opc, HasValue ? VT : MVT::Other, Ops, Mem.pack(), Desc.SecondVT});
  if (HasValue)
    Result.First = Term(DAG, Result.First)
                       .resize(OldVT.changeTypeToInteger())
                       .bitcast(OldVT);
  return Result;
}

ValuePair callLibrary(SelectionDAG &DAG, const NodeDesc &Desc, MVT VT) {
  // __ATOMIC_SEQ_CST, which is right for every ordering.
  SDValue Order = DAG.getConstant(5, MVT::i32);
  unsigned Size = VT.getStoreSize();
  if (Desc.Opc == ISD::ATOMIC_LOAD)
    return {makeLibCall(DAG, "__atomic_load_" + Twine(Size), VT,
                        {Desc.Ops[0], Order})};
  if (Desc.Opc == ISD::ATOMIC_STORE) {
    makeLibCall(DAG, "__atomic_store_" + Twine(Size), {},
                {Desc.Ops[1], Desc.Ops[0], Order});
    return {DAG.getChain()};
  }
  SDValue Expected = DAG.createStackTemporary(Size, Size);
  DAG.getStore(Desc.Ops[1], Expected, MemOperand::aligned(Size));
  SDValue Swapped =
      makeLibCall(DAG, "__atomic_compare_exchange_" + Twine(Size), MVT::i1,
                  {Desc.Ops[0], Expected, Desc.Ops[2], Order, Order});
  return {DAG.getLoad(VT, Expected, MemOperand::aligned(Size)), Swapped};
}

} // namespace

ValuePair dagsel::lowerAtomic(Legalizer &L, const NodeDesc &Desc) {
  SelectionDAG &DAG = L.getDAG();
  if (Desc.Opc == ISD::ATOMIC_FENCE) {
    makeLibCall(DAG, "__sync_synchronize", {}, {});
    return {DAG.getChain()};
  }
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  MVT VT = Desc.Opc == ISD::ATOMIC_STORE ? DAG.getType(Desc.Ops[0]) : Desc.VT;
  if (!Mem.MemVT)
    Mem.MemVT = VT;
  unsigned Bits = Mem.MemVT.getSizeInBits();
  if (Bits < 8 || Bits > 128 || !std::has_single_bit(Bits))
    return refuseNode(DAG, Desc);

  if (Desc.Opc == ISD::ATOMIC_RMW && (VT.isInteger() || VT.isVector() ||
                                      Mem.Operation != AtomicOperation::Swap))
    return {updateInLoop(L, {DAG, Desc.Ops[0]}, Desc.Ops[1], Mem)};
  if (VT.isFloatingPoint())
    return changeValueType(DAG, Desc, VT, VT.changeTypeToInteger(), Mem);
  auto [PartVT, NumParts] = L.getLayout(VT);
  if (PartVT != VT && NumParts == 1 &&
      L.getTarget().isOperationLegalOrCustom(Desc.Opc, PartVT))
    return changeValueType(DAG, Desc, VT, PartVT, Mem);
  if (Desc.Opc != ISD::ATOMIC_CMP_SWAP &&
      L.getTarget().isOperationLegalOrCustom(ISD::ATOMIC_CMP_SWAP, VT))
    return {accessBySwapping(L, Desc, VT, Mem)};
  return callLibrary(DAG, Desc, VT);
}
