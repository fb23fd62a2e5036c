// The control flow of a replay. A block is entered after all that lead forwards
// to it, so it knows which of those edges are taken and what they carry. It is
// made only then, and so all the terminators are made last.

#include "Optimize/Replay.h"

namespace dagsel::opt {

bool Replayer::isTaken(Flow::Incoming Edge) const {
  const BlockCopy &From = Blocks[Edge.From];
  return From.New != BlockId::None &&
         (From.OnlyExit == None || From.OnlyExit == Edge.Exit);
}

/// The value that a parameter has on every edge, if there is one.
SDValue Replayer::findOnlyValue(uint32_t B, unsigned Position) {
  SDValue Only, Param = Code->params(B)[Position];
  for (Flow::Incoming Each : Graph.incoming(B)) {
    SDValue Arg = Code->list(Code->Exits[Each.Exit].Args)[Position];
    if (Graph.getPosition(Each.From) >= Graph.getPosition(B)) {
      if (Arg != Param && !(Code->isLeaf(Arg) && map(Arg) == Only))
        return {};
    } else if (isTaken(Each)) {
      if (Only && Only != map(Arg))
        return {};
      Only = map(Arg);
    }
  }
  return Only;
}

void Replayer::enterMemory(uint32_t B) {
  if (Graph.isTangled(B)) {
    Now = Values.write(0, {.Classes = ~uint64_t{0}, .Objects = ~uint64_t{0}});
    return;
  }
  States.clear();
  for (Flow::Incoming Each : Taken)
    States.push_back(Blocks[Each.From].Memory);
  Now = Values.join(States);
  if (!Graph.isHeader(B))
    return;
  const Memory::LoopWrites &Writes = Heap.getWrites(Graph.getLoop(B));
  for (auto [Where, Write] : Writes.Listed) {
    // A base that the loop itself computes has no value yet.
    if (Where.Of == Place::Value && Map[Where.Base])
      Where.moveTo(*DAG, Map[Where.Base]);
    else if (Where.Of == Place::Value)
      Where.Of = Place::Unknown;
    Now = Values.write(Now, Where);
  }
  Now = Values.write(Now, Writes.Others);
}

/// `Edge` is the only way into `B`.
void Replayer::enterFacts(uint32_t B, Flow::Incoming Edge) {
  const Block &From = Code->Blocks[Edge.From];
  const Node &Branch = (*Code)[From.Terminator];
  if (Branch.Opc == ISD::BRCOND && Blocks[Edge.From].OnlyExit == None)
    Branches.assume(map(Branch.Ops[0]), Edge.Exit == From.Exits.First, B);
}

/// Returns false if it cannot be reached.
bool Replayer::enterBlock(uint32_t B) {
  Taken.clear();
  bool ClosesCycle = false;
  for (Flow::Incoming Each : Graph.incoming(B))
    if (Graph.getPosition(Each.From) >= Graph.getPosition(B))
      ClosesCycle = true;
    else if (isTaken(Each))
      Taken.push_back(Each);
  bool IsTangled = Graph.isTangled(B);
  if (IsTangled ? Blocks[Graph.getDominator(B)].New == BlockId::None
                : Taken.empty())
    return false;

  BlockCopy &Own = Blocks[B];
  Own.Kept.First = KeptParams.size();
  Types.clear();
  llvm::ArrayRef<SDValue> Params = Code->params(B);
  for (unsigned I = 0; I != Params.size(); ++I) {
    Map[Params[I].Id] = IsTangled ? SDValue() : findOnlyValue(B, I);
    if (!Map[Params[I].Id]) {
      KeptParams.push_back(I);
      Types.push_back((*Code)[Params[I]].VT);
    }
  }
  Own.Kept.Count = Types.size();
  if (How.Simplifies) {
    enterMemory(B);
    if (Taken.size() == 1 && !IsTangled)
      enterFacts(B, Taken.front());
  }

  SymbolId Label = Code->Blocks[B].Label;
  if (Taken.size() == 1 && !ClosesCycle && Label == SymbolId::None &&
      Blocks[Taken.front().From].OnlyExit != None) {
    Blocks[Taken.front().From].IsContinued = true;
    Own.New = Blocks[Taken.front().From].New;
  } else {
    Own.New = DAG->createBlock(Types);
    DAG->setBlockLabel(Own.New, Label);
    for (unsigned I = 0; I != Own.Kept.Count; ++I)
      Map[Params[KeptParams[Own.Kept.First + I]].Id] =
          DAG->getParam(Own.New, I);
    noteLocation({});
  }
  DAG->setInsertBlock(Own.New);
  return true;
}

void Replayer::chooseExit(uint32_t B) {
  const Node &Branch = (*Code)[Code->Blocks[B].Terminator];
  uint32_t First = Code->Blocks[B].Exits.First;
  if (Branch.Opc == ISD::BR) {
    Blocks[B].OnlyExit = First;
  } else if (Branch.Opc == ISD::BRCOND) {
    if (std::optional<bool> Holds = Branches.decide(map(Branch.Ops[0]), B))
      Blocks[B].OnlyExit = First + (*Holds ? 0 : 1);
  } else if (Branch.Opc == ISD::SWITCH) {
    const Node &Tested = (*DAG)[map(Branch.Ops[0])];
    if (!Tested.isLiteral())
      return;
    const auto &All = Known.Shared.Cases[Branch.Payload];
    auto Found = std::ranges::find(All, Tested.Payload, &Records::Case::Value);
    Blocks[B].OnlyExit = First + (Found == All.end() ? 0 : Found->Exit);
  }
}

llvm::ArrayRef<Edge> Replayer::copyEdges(llvm::ArrayRef<Exit> Old) {
  Edges.clear();
  Operands.clear();
  for (const Exit &Out : Old) {
    const BlockCopy &Target = Blocks[Out.Target];
    for (uint32_t I = 0; I != Target.Kept.Count; ++I)
      Operands.push_back(
          map(Code->list(Out.Args)[KeptParams[Target.Kept.First + I]]));
    Edges.push_back({Target.New, {}, Out.Weight});
  }
  const SDValue *Next = Operands.data();
  for (size_t I = 0; I != Old.size(); ++I) {
    Edges[I].Args = {Next, Blocks[Old[I].Target].Kept.Count};
    Next += Edges[I].Args.size();
  }
  return Edges;
}

void Replayer::endBlock(uint32_t B) {
  const BlockCopy &Own = Blocks[B];
  if (Own.New == BlockId::None) {
    // The address of a block may be taken even if nothing jumps to it.
    if (SymbolId Label = Code->Blocks[B].Label; Label != SymbolId::None) {
      DAG->setInsertBlock(DAG->createBlock());
      DAG->setBlockLabel(DAG->getInsertBlock(), Label);
      DAG->createUnreachable();
      noteLocation({});
    }
    return;
  }
  if (Own.IsContinued)
    return;
  DAG->setInsertBlock(Own.New);
  SDValue Old = Code->Blocks[B].Terminator;
  const Node &N = (*Code)[Old];
  bool IsJump = Own.OnlyExit != None;
  llvm::ArrayRef<Edge> To = copyEdges(
      IsJump ? llvm::ArrayRef(Code->Exits[Own.OnlyExit]) : Code->exits(B));
  switch (IsJump ? ISD::BR : N.Opc) {
  case ISD::BR:
    DAG->createBr(To[0]);
    break;
  case ISD::BRCOND:
    DAG->createBrCond(map(N.Ops[0]), To[0], To[1]);
    break;
  case ISD::SWITCH:
    Cases.clear();
    for (auto [Value, Exit] : Known.Shared.Cases[N.Payload])
      Cases.push_back({DAG->getConstant(Value, (*Code)[N.Ops[0]].VT), Exit});
    DAG->createSwitch(map(N.Ops[0]), Cases, To);
    break;
  case ISD::BRIND:
    DAG->createIndirectBr(map(N.Ops[0]), To);
    break;
  case ISD::BR_UNWIND:
    DAG->createBrUnwind(To[0], To[1], N.Payload);
    break;
  case ISD::BR_ASM:
    DAG->createBrAsm(To);
    break;
  case ISD::RET:
    DAG->createRet(mapOperands(Old));
    break;
  default:
    DAG->createUnreachable();
  }
  noteLocation(Old);
}

} // namespace dagsel::opt
