// The control flow of a sweep. A block is copied once an edge to it has been,
// so a branch on a constant takes all that it skips with it. Blocks come in
// reverse postorder, except for one that only a back edge still reaches. Either
// way its dominators have come first.

#include "SelectionDAG/Legalize/Calls.h"
#include "SelectionDAG/Sweep/Sweep.h"
#include "dagsel/Support/SmallList.h"

#include "llvm/ADT/Twine.h"

using namespace dagsel;
using llvm::ArrayRef;

void Sweep::copyEntryParams() {
  uint32_t Count = From->getNumParams(BlockId::Entry);
  Operands.resize(Count);
  if (To->isLegalizing() && !From->hasEntryRegisters()) {
    L.calls().lowerFormalArguments(Operands);
  } else {
    Types.clear();
    for (uint32_t I = 0; I != Count; ++I)
      Types.push_back(From->getType(From->getParam(BlockId::Entry, I)));
    To->setBlockParams(BlockId::Entry, Types);
    for (uint32_t I = 0; I != Count; ++I)
      Operands[I] = To->getParam(BlockId::Entry, I);
    if (From->hasEntryRegisters())
      To->setEntryRegisters(From->getEntryRegisters());
  }
  noteOrigin({});
  for (uint32_t I = 0; I != Count; ++I) {
    SDValue Param = From->getParam(BlockId::Entry, I);
    define(Param, Operands[I]);
    if (RecordsOrigins)
      recordParam(Param, Operands[I]);
  }
}

void Sweep::copyBlocks() {
  Blocks.assign(From->getNumBlocks(), {});
  KeptParams.clear();
  Loops.clear();
  auto Copy = [&](BlockId B) {
    enterBlock(B);
    while (B != BlockId::None && !To->hasFailed())
      B = copyBody(B);
  };
  Blocks[index(BlockId::Entry)].State = BlockState::Reached;
  for (BlockId B : Order.blocks()) {
    BlockState &State = Blocks[index(B)].State;
    if (State == BlockState::Reached)
      Copy(B);
    else if (State == BlockState::Unreached)
      State = BlockState::Passed;
  }
  while (!LateBlocks.empty()) {
    BlockId B = LateBlocks.back();
    LateBlocks.pop_back();
    Copy(B);
  }

  // The address of a block may be taken even if nothing jumps to it.
  for (uint32_t I = 0; I != Blocks.size(); ++I) {
    SymbolId Label = From->getBlockLabel(static_cast<BlockId>(I));
    if (Label == SymbolId::None || Blocks[I].State == BlockState::Copied)
      continue;
    To->setInsertBlock(To->createBlock());
    To->setBlockLabel(To->getInsertBlock(), Label);
    To->createUnreachable();
  }
}

/// Makes the block that an edge leads to. It keeps the parameters that are live
/// and can have more than one value.
void Sweep::reachBlock(const Edge &First) {
  BlockCopy &Copy = Blocks[index(First.Target)];
  if (Copy.State == BlockState::Passed)
    LateBlocks.push_back(First.Target);
  Copy.State = BlockState::Reached;
  Copy.FirstKept = KeptParams.size();
  Types.clear();
  for (uint32_t I = 0; I != First.Args.size(); ++I) {
    SDValue Param = From->getParam(First.Target, I);
    if (!Order.isLiveParam(Param))
      continue;
    if (Order.hasOneValue(*From, Param)) {
      define(Param, map(First.Args[I]));
      continue;
    }
    KeptParams.push_back(I);
    Types.push_back(From->getType(Param));
  }
  Copy.NumKept = KeptParams.size() - Copy.FirstKept;
  if (Copy.NumKept != 0 && IsCombining &&
      LoopCounters::isSimpleLoop(*From, Order, First.Target))
    planCounters(First);
  Copy.New = To->createBlock(Types);
  To->setBlockLabel(Copy.New, From->getBlockLabel(First.Target));
}

/// Adds the types of any new counters to `Types`.
void Sweep::planCounters(const Edge &Entry) {
  // Nothing may come between a call or a statement and its branch.
  ISD::NodeType Way = From->getOpcode(User);
  if ((Way != ISD::BR && Way != ISD::BRCOND) || !To->isLegalizing() ||
      From->hasEntryRegisters() || From->Info.OptimizeForSize || Edited ||
      Custom)
    return;
  LoopCounters Counters(*From, Order, *To);
  if (!Counters.plan(Entry, [&](SDValue V) { return map(V); }))
    return;
  for (SDValue Start : Counters.getArguments())
    Types.push_back(To->getType(Start));
  Loops.push_back(std::move(Counters));
  Blocks[index(Entry.Target)].Loop = Loops.size();
}

void Sweep::copyLoopNodes(BlockId B, LoopCounters &Counters) {
  auto MapValue = [&](SDValue V) { return map(V); };
  Counters.enter();
  for (SDValue Old : Order.nodes(B).drop_back()) {
    if (From->Info.Debug)
      placeBindings(B, Old);
    if (SDValue New = Counters.replace(Old, MapValue)) {
      define(Old, New);
      noteOrigin(Old);
    } else {
      copyNodes(Old);
    }
  }
  SDValue OldCond = From->getOperand(From->getTerminator(B), 0);
  if (SDValue Cond = Counters.finish(MapValue))
    define(OldCond, Cond);
}

void Sweep::enterBlock(BlockId B) {
  const BlockCopy &Copy = Blocks[index(B)];
  if (B == BlockId::Entry)
    return;
  To->setInsertBlock(Copy.New);
  uint32_t Next = 0;
  for (uint32_t I : ArrayRef(KeptParams).slice(Copy.FirstKept, Copy.NumKept)) {
    SDValue Param = From->getParam(B, I);
    SDValue New = To->getParam(Copy.New, Next++);
    define(Param, New);
    if (RecordsOrigins) [[unlikely]] {
      recordParam(Param, New);
      recordOrigin(Param);
    }
  }
}

/// Returns the block that goes on in the same new block, if there is one.
BlockId Sweep::copyBody(BlockId B) {
  Blocks[index(B)].State = BlockState::Copied;
  SDValue Terminator = From->getTerminator(B);
  if (!Terminator) {
    To->fail("a block has no terminator");
    return BlockId::None;
  }
  ArrayRef<SDValue> Body = Order.nodes(B).drop_back();
  if (Order.nodes(B).back() != Terminator) [[unlikely]] {
    // An edit has added nodes to a block that had ended.
    for (SDValue Old : Order.nodes(B))
      if (Old != Terminator)
        copyNodes(Old);
  } else if (!Body.empty() && isTailCall(Body.back(), B)) {
    SDValue Call = takeLast(Body);
    copyNodes(Body);
    if (From->Info.Debug) [[unlikely]]
      placeBindings(B, Call);
    ArrayRef<SDValue> Ops = mapOperands(Call);
    if (L.calls().lowerTailCall(Ops[0], Ops.drop_front(),
                                From->getCallSignature(Call))) {
      noteOrigin(Call);
      return BlockId::None;
    }
    copyNodes(Call);
  } else if (uint32_t Loop = Blocks[index(B)].Loop) {
    copyLoopNodes(B, Loops[Loop - 1]);
  } else {
    copyNodes(Body);
  }
  if (From->Info.Debug) [[unlikely]]
    placeBindings(B, Terminator);
  BlockId Next = copyTerminator(B);
  noteOrigin(Terminator);
  return Next;
}

/// Whether `B` returns nothing or just these results, if need be by way of a
/// block that does nothing else.
bool Sweep::returnsResultsOf(SDValue Call, BlockId B) const {
  SDValue Return = From->getTerminator(B);
  const Edge *Way = nullptr;
  if (From->getOpcode(Return) == ISD::BR) {
    Way = &From->edges(B).front();
    if (Order.nodes(Way->Target).size() != 1)
      return false;
    Return = From->getTerminator(Way->Target);
  }
  if (From->getOpcode(Return) != ISD::RET)
    return false;
  ArrayRef<SDValue> Returned = From->operands(Return);
  for (unsigned I = 0; I != Returned.size(); ++I) {
    const Node &N = (*From)[Returned[I]];
    bool IsPassed = Way && N.Opc == ISD::BlockParam && N.Block == Way->Target;
    if ((IsPassed ? Way->Args[N.Payload] : Returned[I]) != Call.getValue(I))
      return false;
  }
  return Returned.empty() ||
         Returned.size() == From->getCallSignature(Call).Results.size();
}

bool Sweep::isTailCall(SDValue Last, BlockId B) const {
  if (From->getOpcode(Last) != ISD::CALL || !To->isLegalizing())
    return false;
  Signature Sig = From->getCallSignature(Last);
  return (Sig.MayTailCall || Sig.MustTailCall) && returnsResultsOf(Last, B);
}

ArrayRef<Edge> Sweep::copyEdges(ArrayRef<Edge> Old) {
  NewEdges.clear();
  Arguments.clear();
  for (const Edge &Each : Old) {
    const BlockCopy &Copy = Blocks[index(Each.Target)];
    if (Copy.New == BlockId::None)
      reachBlock(Each);
    for (uint32_t I = 0; I != Copy.NumKept; ++I)
      Arguments.push_back(map(Each.Args[KeptParams[Copy.FirstKept + I]]));
    if (Copy.Loop != 0)
      llvm::append_range(Arguments, Loops[Copy.Loop - 1].getArguments());
    NewEdges.push_back({Copy.New, {}, Each.Weight});
  }
  ArrayRef<SDValue> Rest = Arguments;
  for (Edge &Each : NewEdges) {
    Each.Args = Rest.take_front(To->getNumParams(Each.Target));
    Rest = Rest.drop_front(Each.Args.size());
  }
  return NewEdges;
}

/// A block that only this jump leads to is joined to the current one.
BlockId Sweep::copyJump(const Edge &Old) {
  if (!Order.hasOnePredecessor(Old.Target) ||
      From->getBlockLabel(Old.Target) != SymbolId::None) {
    To->createBr(copyEdges(Old).front());
    return BlockId::None;
  }
  for (uint32_t I = 0; I != Old.Args.size(); ++I)
    if (SDValue Param = From->getParam(Old.Target, I); Order.isLiveParam(Param))
      define(Param, map(Old.Args[I]));
  return Old.Target;
}

BlockId Sweep::copySwitch(SDValue Switch, ArrayRef<Edge> Old) {
  SDValue Value = Operands[0];
  Cases.clear();
  for (const SwitchCase &Case : From->getSwitchCases(Switch))
    Cases.push_back({copyLeaf(Case.Value), Case.EdgeIndex});
  if (To->isFolding() && ((*To)[Value].isLiteral() || Cases.empty())) {
    auto Taken = std::ranges::find(Cases, Value, &SwitchCase::Value);
    return copyJump(Old[Taken == Cases.end() ? 0 : Taken->EdgeIndex]);
  }
  ArrayRef<SDValue> Default = Order.nodes(Old[0].Target);
  bool DefaultIsUnreachable =
      Default.size() == 1 && From->getOpcode(Default[0]) == ISD::UNREACHABLE;
  To->createSwitch(Value, Cases, copyEdges(Old), DefaultIsUnreachable);
  return BlockId::None;
}

BlockId Sweep::copyTerminator(BlockId B) {
  SDValue Old = From->getTerminator(B);
  ArrayRef<Edge> Edges = From->edges(B);
  User = Old;
  if (From->getOpcode(Old) == ISD::BR)
    return copyJump(Edges[0]);
  ArrayRef<SDValue> Ops = mapOperands(Old);
  switch (From->getOpcode(Old)) {
  case ISD::BRCOND:
    if (const Node &Cond = (*To)[Ops[0]]; Cond.isLiteral() && To->isFolding())
      return copyJump(Edges[Cond.Payload ? 0 : 1]);
    Edges = copyEdges(Edges);
    if (IsCombining && To->getOpcode(Ops[0]) != ISD::SETCC)
      Combines.splitBranch(Ops[0], Edges[0], Edges[1]);
    else if (IsCombining)
      Combines.branch(Ops[0], Edges[0], Edges[1]);
    else
      To->createBrCond(Ops[0], Edges[0], Edges[1]);
    break;
  case ISD::SWITCH:
    return copySwitch(Old, Edges);
  case ISD::BR_JT:
    To->createJumpTable(Ops[0], From->getJumpTable(Old), copyEdges(Edges));
    break;
  case ISD::BRIND:
    To->createIndirectBr(Ops[0], copyEdges(Edges));
    break;
  case ISD::BR_ASM:
    To->createBrAsm(copyEdges(Edges));
    break;
  case ISD::BR_UNWIND:
    Edges = copyEdges(Edges);
    To->createBrUnwind(Edges[0], Edges[1], (*From)[Old].Payload);
    break;
  case ISD::RET:
    To->createRet(Ops);
    break;
  case ISD::UNREACHABLE:
    To->createUnreachable();
    break;
  default:
    copyLoweredNode(Old);
  }
  return BlockId::None;
}
