// An atomic update is an instruction of LSE if the subtarget has those, else a
// call of libgcc if that is asked for, and else a loop.

#include "AArch64.h"
#include "AArch64Lowering.h"
#include "dagsel/SelectionDAG/CommonLowering.h"
#include "dagsel/Support/SmallList.h"

#include "llvm/ADT/Twine.h"

namespace dagsel {

using namespace AArch64;

static SDValue callHelper(SelectionDAG &DAG, llvm::StringRef Name, MVT VT,
                          AtomicOrdering Ordering,
                          llvm::ArrayRef<SDValue> Args) {
  static constexpr std::array Suffixes{"",     "_relax",   "_acq",
                                       "_rel", "_acq_rel", "_acq_rel"};
  return makeLibCall(DAG,
                     "__aarch64_" + Name + llvm::Twine(VT.getStoreSize()) +
                         Suffixes[index(Ordering)],
                     VT, Args);
}

/// Keeps the node, with a narrow value in 32 bits.
static ValuePair keepInRegisters(SelectionDAG &DAG, NodeDesc Desc, MVT VT) {
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  if (!Mem.MemVT)
    Mem.MemVT = VT;
  Desc.Payload = Mem.pack();
  if (VT.getSizeInBits() >= 32)
    return DAG.getRawNode(Desc);

  FixedList<SDValue, 3> Ops;
  for (SDValue Op : Desc.Ops)
    Ops.push_back(DAG.getType(Op) == VT ? DAG.getAnyExtOrTrunc(Op, MVT::i32)
                                        : Op);
  Desc.Ops = {Ops.data(), Ops.size()};
  if (Desc.Opc == ISD::ATOMIC_STORE)
    return DAG.getRawNode(Desc);
  Desc.VT = MVT::i32;
  auto [Old, Swapped] = DAG.getRawNode(Desc);
  return {DAG.getNode(ISD::TRUNCATE, VT, Old), Swapped};
}

ValuePair AArch64Lowering::lowerCompareAndSwap(SelectionDAG &DAG,
                                               const NodeDesc &Desc) const {
  SDValue Old;
  if (hasFeatures(FeatureOutlineAtomics) && !hasFeatures(FeatureLSE))
    Old = callHelper(DAG, "cas", Desc.VT,
                     MemOperand::unpack(Desc.Payload).Ordering,
                     {Desc.Ops[1], Desc.Ops[2], Desc.Ops[0]});
  else if (Desc.VT == MVT::i128)
    return swapPairIfEqual(DAG, Desc, AArch64ISD::SWAP_PAIR, AArch64ISD::PAIR);
  else if (!hasFeatures(FeatureLSE))
    return keepInRegisters(DAG, Desc, Desc.VT);
  else
    Old = keepInRegisters(
              DAG, {AArch64ISD::CAS, Desc.VT, Desc.Ops, Desc.Payload}, Desc.VT)
              .First;
  return {Old, DAG.getSetCC(Old, Desc.Ops[1], ISD::SETEQ)};
}

std::optional<ValuePair>
AArch64Lowering::lowerAtomicUpdate(SelectionDAG &DAG,
                                   const NodeDesc &Desc) const {
  using enum AtomicOperation;
  MemOperand Mem = MemOperand::unpack(Desc.Payload);
  bool HasLSE = hasFeatures(FeatureLSE);
  if (Mem.Operation == Nand || Mem.Operation > (HasLSE ? UMin : Xor))
    return std::nullopt;
  if (!HasLSE && !hasFeatures(FeatureOutlineAtomics))
    return keepInRegisters(DAG, Desc, Desc.VT);

  std::array Ops{Desc.Ops[0], Desc.Ops[1]};
  if (Mem.Operation == Sub) {
    Ops[0] = DAG.getNegative(Ops[0]);
    Mem.Operation = Add;
  }
  if (HasLSE)
    return keepInRegisters(DAG, {Desc.Opc, Desc.VT, Ops, Mem.pack()}, Desc.VT);
  if (Mem.Operation == And)
    Ops[0] = DAG.getNOT(Ops[0]);
  static constexpr std::array Names{"",      "swp", "ldadd", "",
                                    "ldclr", "",    "ldset", "ldeor"};
  return {{callHelper(DAG, Names[index(Mem.Operation)], Desc.VT, Mem.Ordering,
                      Ops)}};
}

ValuePair AArch64Lowering::lowerAtomicAccess(SelectionDAG &DAG,
                                             const NodeDesc &Desc) {
  MVT VT = Desc.Opc == ISD::ATOMIC_STORE ? DAG.getType(Desc.Ops[0]) : Desc.VT;
  if (VT != MVT::i128)
    return keepInRegisters(DAG, Desc, VT);
  auto [Low, High] =
      DAG.getNode({AArch64ISD::LOAD_PAIR, MVT::i64, Desc.Ops, 0, MVT::i64});
  return {DAG.getNode(ISD::BUILD_PAIR, VT, Low, High)};
}

} // namespace dagsel
