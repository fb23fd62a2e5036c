#include "dagsel/SelectionDAG/CommonLowering.h"

#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include "llvm/ADT/Twine.h"

using namespace dagsel;

TLSModel dagsel::chooseTLSModel(const SelectionDAG &DAG, SymbolId Variable,
                                bool IsPIC) {
  const Symbol &Info = DAG.getModule()[Variable];
  if (IsPIC)
    return Info.ThreadLocal;
  return std::max(Info.ThreadLocal, Info.IsDSOLocal ? TLSModel::LocalExec
                                                    : TLSModel::InitialExec);
}

SDValue dagsel::followFrameChain(SelectionDAG &DAG, SDValue Record,
                                 uint64_t Depth, int64_t Bias) {
  constexpr uint64_t MaxDepth = 1024;
  MVT VT = DAG.getPointerType();
  if (Depth > MaxDepth)
    return DAG.fail("a frame more than 1024 calls up is asked for", VT);
  for (; Depth != 0; --Depth)
    Record = DAG.getMemBasePlusOffset(
        DAG.getLoad(VT, Record, MemOperand::aligned(VT.getStoreSize())), -Bias);
  return Record;
}

ValuePair dagsel::swapPairIfEqual(SelectionDAG &DAG, const NodeDesc &Desc,
                                  ISD::NodeType Swap, ISD::NodeType Pair) {
  MVT Word = DAG.getPointerType();
  auto Half = [&](unsigned Operand, uint64_t Which) {
    return DAG.getNode(ISD::EXTRACT_ELEMENT, Word,
                       llvm::ArrayRef(Desc.Ops[Operand]), Which);
  };
  std::array Ops{Desc.Ops[0], Half(1, 0), Half(1, 1),
                 DAG.getNode(Pair, Word, std::array{Half(2, 0), Half(2, 1)})};
  auto [Low, High] = DAG.getNode({Swap, Word, Ops, 0, Word});
  SDValue Old = DAG.getNode(ISD::BUILD_PAIR, Desc.VT, Low, High);
  return {Old, DAG.getSetCC(Old, Desc.Ops[1], ISD::SETEQ)};
}
