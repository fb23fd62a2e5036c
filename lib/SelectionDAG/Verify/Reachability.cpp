#include "dagsel/SelectionDAG/Reachability.h"

#include "dagsel/SelectionDAG/SelectionDAG.h"
#include "dagsel/Support/SmallList.h"

namespace dagsel {

Reachability::Reachability(const SelectionDAG &DAG, bool KeepDead) {
  orderBlocks(DAG, KeepDead);
  markNodes(DAG, KeepDead);
}

void Reachability::orderBlocks(const SelectionDAG &DAG, bool KeepDead) {
  std::vector<bool> Seen(DAG.getNumBlocks());
  // Taking the last edge first leaves the first successor next in the order.
  std::vector<std::pair<BlockId, llvm::ArrayRef<Edge>>> Stack;
  auto Visit = [&](BlockId B) {
    if (index(B) >= Seen.size() || Seen[index(B)])
      return;
    Seen[index(B)] = true;
    Stack.emplace_back(B, DAG.edges(B));
  };
  Visit(BlockId::Entry);
  while (!Stack.empty()) {
    auto &[B, Pending] = Stack.back();
    if (Pending.empty()) {
      Order.push_back(B);
      Stack.pop_back();
    } else {
      Visit(takeLast(Pending).Target);
    }
  }
  std::ranges::reverse(Order);
  for (uint32_t B = 0; KeepDead && B != Seen.size(); ++B)
    if (!Seen[B])
      Order.push_back(BlockId{B});
}

void Reachability::markNodes(const SelectionDAG &DAG, bool KeepDead) {
  Live.assign(DAG.size(), KeepDead);
  auto Mark = [&](SDValue V) {
    if (V.Id < Live.size())
      Live[V.Id] = true;
  };
  // Nothing is known to be dead in a block that has no terminator yet.
  std::vector<bool> Unfinished(DAG.getNumBlocks());
  for (BlockId B : Order) {
    Unfinished[index(B)] = !DAG.getTerminator(B);
    Mark(DAG.getTerminator(B));
    for (const Edge &E : DAG.edges(B))
      std::ranges::for_each(E.Args, Mark);
  }

  Nodes.resize(DAG.getNumBlocks());
  for (uint32_t Id = DAG.size(); Id-- > 1;) {
    const Node &N = DAG[SDValue{Id}];
    bool HasBlock = index(N.Block) < Nodes.size();
    if (HasBlock && Unfinished[index(N.Block)])
      Live[Id] = true;
    if (!Live[Id])
      continue;
    std::ranges::for_each(DAG.operands(N), Mark);
    if (N.HasChain)
      Mark(N.getChain());
    if (HasBlock && N.Opc != ISD::BlockParam && N.Opc != ISD::RESULT)
      Nodes[index(N.Block)].push_back(SDValue{Id});
  }
  for (std::vector<SDValue> &OfBlock : Nodes)
    std::ranges::reverse(OfBlock);
}

SDValue getDefiningNode(const SelectionDAG &DAG, SDValue V) {
  const Node &N = DAG[V];
  return N.Opc == ISD::RESULT ? SDValue{V.Id - uint32_t(N.Payload)} : V;
}

} // namespace dagsel
