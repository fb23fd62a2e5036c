// Liveness starts at the terminators of the reachable blocks and spreads to
// operands and chains. Those have smaller ids, so one backward scan finds it
// all, except through parameters: their arguments may lie behind the scan, and
// go on a worklist. Each node and each edge is visited once.

#include "dagsel/SelectionDAG/Schedule.h"
#include "dagsel/SelectionDAG/SelectionDAG.h"
#include "dagsel/Support/SmallList.h"

using namespace dagsel;

/// Successors are explored last edge first, so that a block's first successor
/// comes next in the order where it can.
void Schedule::orderBlocks(const SelectionDAG &DAG) {
  BlockOrder.clear();
  Incoming.clear();
  LastIncoming.assign(DAG.getNumBlocks(), NoEdge);
  Path.assign(1, {BlockId::Entry, DAG.edges(BlockId::Entry)});
  while (!Path.empty()) {
    auto &[Block, Unexplored] = Path.back();
    if (Unexplored.empty()) {
      BlockOrder.push_back(Block);
      Path.pop_back();
      continue;
    }
    const Edge &Next = takeLast(Unexplored);
    uint32_t Previous =
        std::exchange(LastIncoming[index(Next.Target)], Incoming.size());
    Incoming.push_back({Next.Args, Previous});
    if (Previous == NoEdge && Next.Target != BlockId::Entry)
      Path.emplace_back(Next.Target, DAG.edges(Next.Target));
  }
  std::ranges::reverse(BlockOrder);
}

void Schedule::markLiveNodes(const SelectionDAG &DAG,
                             llvm::ArrayRef<SDValue> Roots) {
  Uses.assign(DAG.size(), 0);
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
        if (N.Payload >= Incoming[I].Args.size())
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

  for (uint32_t Id = DAG.size(); --Id != 0;)
    if (StateOf[Id] != State::Dead)
      Visit(Id, [&](SDValue V) { StateOf[V.Id] = State::Live; });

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
  Ranges.assign(DAG.getNumBlocks(), {});
  markLiveNodes(DAG, Roots);

  uint32_t Total = 0;
  for (Range &Each : Ranges) {
    Each.First = Total;
    Total += std::exchange(Each.Count, 0);
  }
  if (NodeOrder.size() < Total)
    NodeOrder.resize(Total);
  for (uint32_t Id = 1, End = DAG.size(); Id != End; ++Id)
    if (States[Id] == State::Scheduled) {
      Range &Each = Ranges[index(DAG[{Id}].Block)];
      NodeOrder[Each.First + Each.Count++] = {Id};
    }
}
