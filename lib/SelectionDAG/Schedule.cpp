// Liveness starts at the terminators of the reachable blocks and spreads to
// operands and chains. Those have smaller ids, so one backward scan finds it
// all, except through parameters: their arguments may lie behind the scan, and
// go on a worklist. Each node and each edge is visited once.

#include "dagsel/SelectionDAG/Schedule.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"
#include "dagsel/Support/Growth.h"

using namespace dagsel;

/// Successors are explored last edge first, so that a block's first successor
/// comes next in the order where it can.
void Schedule::orderBlocks(const SelectionDAG &DAG) {
  BlockOrder.clear();
  Incoming.clear();
  reserveAmply(Incoming, size_t{2} * DAG.getNumBlocks());
  reserveAmply(Path, DAG.getNumBlocks());
  refill(LastIncoming, DAG.getNumBlocks(), NoEdge);
  Path.emplace_back(BlockId::Entry, DAG.edges(BlockId::Entry).size());
  while (!Path.empty()) {
    auto &[Block, NumUnexplored] = Path.back();
    if (NumUnexplored == 0) {
      BlockOrder.push_back(Block);
      Path.pop_back();
      continue;
    }
    const Edge &Next = DAG.edges(Block)[--NumUnexplored];
    uint32_t Previous =
        std::exchange(LastIncoming[index(Next.Target)], Incoming.size());
    Incoming.push_back(
        {Next.Args.data(), static_cast<uint32_t>(Next.Args.size()), Previous});
    if (Previous == NoEdge && Next.Target != BlockId::Entry)
      Path.emplace_back(Next.Target, DAG.edges(Next.Target).size());
  }
  std::ranges::reverse(BlockOrder);
}

void Schedule::markLiveNodes(const SelectionDAG &DAG,
                             llvm::ArrayRef<SDValue> Roots) {
  refill(Uses, DAG.size());
  States.assign(DAG.size(), State::Dead);
  uint32_t *UseCounts = Uses.data();
  State *StateOf = States.data();
  for (BlockId B : BlockOrder)
    StateOf[DAG.getTerminator(B).Id] = State::Live;
  for (SDValue Root : Roots) {
    StateOf[Root.Id] = State::Live;
    ++UseCounts[Root.Id];
  }

  auto Visit = [&](uint32_t Id, auto Mark) {
    const Node &N = DAG[{Id}];
    if (N.Opc == ISD::BlockParam) {
      for (uint32_t I = LastIncoming[index(N.Block)]; I != NoEdge;
           I = Incoming[I].Previous) {
        if (N.Payload >= Incoming[I].NumArgs)
          continue; // The verifier reports it.
        SDValue Arg = Incoming[I].Args[N.Payload];
        ++UseCounts[Arg.Id];
        if (Arg.Id < Id)
          Mark(Arg);
        else if (StateOf[Arg.Id] == State::Dead)
          Late.push_back(Arg);
      }
      return;
    }
    bool OperandsAreValues = N.Opc != ISD::RESULT && N.Opc != ISD::TokenFactor;
    for (SDValue Op : DAG.operands(N)) {
      UseCounts[Op.Id] += OperandsAreValues;
      Mark(Op);
    }
    if (N.HasChain)
      Mark(N.getChain());
    if (N.Block != BlockId::None && N.Opc != ISD::RESULT) {
      StateOf[Id] = State::Scheduled;
      ++Ranges[index(N.Block)].Count;
    }
  };

  // Most nodes are treated alike, whatever their number of operands, since
  // that is hard to predict. The places that they do not use hold the
  // EntryToken.
  for (uint32_t Id = DAG.size(); --Id != 0;) {
    const Node &N = DAG[{Id}];
    if (StateOf[Id] == State::Dead)
      continue;
    if (N.HasPooledOps || N.Opc == ISD::BlockParam || N.Opc == ISD::RESULT ||
        N.Opc == ISD::TokenFactor || N.Block == BlockId::None) {
      Visit(Id, [&](SDValue V) { StateOf[V.Id] = State::Live; });
      continue;
    }
    auto [A, B, C] = N.Ops;
    uint32_t ThirdUses = N.NumInlineOps == 3;
    ++Ranges[index(N.Block)].Count;
    ++UseCounts[A.Id];
    ++UseCounts[B.Id];
    UseCounts[C.Id] += ThirdUses;
    StateOf[A.Id] = StateOf[B.Id] = StateOf[C.Id] = State::Live;
    StateOf[Id] = State::Scheduled;
  }
  UseCounts[0] = 0;

  while (!Late.empty()) {
    uint32_t Id = Late.back().Id;
    Late.pop_back();
    if (StateOf[Id] != State::Dead)
      continue;
    StateOf[Id] = State::Live;
    Visit(Id, [&](SDValue V) {
      if (StateOf[V.Id] == State::Dead)
        Late.push_back(V);
    });
  }
}

bool Schedule::hasOneValue(const SelectionDAG &DAG, SDValue Param) const {
  const Node &N = DAG[Param];
  SDValue Only;
  for (uint32_t I = LastIncoming[index(N.Block)]; I != NoEdge;
       I = Incoming[I].Previous) {
    SDValue Arg = Incoming[I].Args[N.Payload];
    if (Arg != Param && Arg != Only && std::exchange(Only, Arg))
      return false;
  }
  return true;
}

void Schedule::compute(const SelectionDAG &DAG, llvm::ArrayRef<SDValue> Roots) {
  orderBlocks(DAG);
  refill(Ranges, DAG.getNumBlocks());
  markLiveNodes(DAG, Roots);

  uint32_t Total = 0;
  auto Place = [&](Range &Own) {
    Own.First = Total;
    Total += std::exchange(Own.Count, 0);
  };
  for (BlockId B : BlockOrder)
    Place(Ranges[index(B)]);
  NumNodes = Total;
  // In an invalid graph, a block that nothing reaches may have live nodes.
  if (BlockOrder.size() != Ranges.size())
    for (uint32_t I = 1; I != Ranges.size(); ++I)
      if (LastIncoming[I] == NoEdge)
        Place(Ranges[I]);
  if (NodeOrder.size() < Total)
    refill(NodeOrder, Total);
  // First they are listed, which takes no branch, then sorted by block.
  if (Scheduled.size() <= Total)
    refill(Scheduled, Total + 1);
  SDValue *Next = Scheduled.data();
  for (uint32_t Id = 1, End = DAG.size(); Id != End; ++Id) {
    *Next = {Id};
    Next += States[Id] == State::Scheduled;
  }
  for (SDValue V : llvm::ArrayRef(Scheduled.data(), Total)) {
    Range &Each = Ranges[index(DAG[V].Block)];
    NodeOrder[Each.First + Each.Count++] = V;
  }
}
