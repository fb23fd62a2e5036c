// Copies the live nodes of a graph, each through the combiner and getNode, so
// that it is folded, legalized and shared on the way.
//
// Chains are not copied. Nodes are made in the order in which they run, so each
// takes the chain that the builder has at that point, and a TokenFactor becomes
// a plain sequence.

#include "SelectionDAG/Sweep/Sweep.h"
#include "SelectionDAG/Sweep/Edits.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/Twine.h"

using namespace dagsel;
using llvm::ArrayRef;

void Sweep::run(const SelectionDAG &Source, SelectionDAG &Result,
                SweepOptions Options, const Edits *Pending) {
  From = &Source;
  To = &Result;
  IsCombining = Options.Combine;
  Custom = Options.Custom;
  IsQuick = Options.IsQuick && Options.Target && !IsCombining;
  std::optional<EditedGraph> Graph;
  Edited = Pending ? &Graph.emplace(Source, *Pending) : nullptr;
  Order.compute(Source,
                Pending ? ArrayRef(Pending->Roots) : ArrayRef<SDValue>());
  if (Options.SinksValues)
    Order.sinkValues(Source);
  refill(Map, Source.size());
  Origins.clear();
  RecordsOrigins = WantsOrigins || Source.Info.Debug || Source.Info.HasSites;
  Combines.Successions = RecordsOrigins ? &Successions : nullptr;

  Result.reset(Source.Info, Source.getSignature());
  Result.expectNodes(IsQuick ? 0 : Source.size());
  Result.CPU = Source.CPU;
  Result.Features = Source.Features;
  Result.setTarget(Options.Target ? Options.Target : Source.getTarget());
  Result.setObserver(Source.getObserver());
  for (const FrameObject &Object : Source.frameObjects())
    Result.addFrameObject(Object);
  if (Options.Target) {
    Result.setLegalizer(&L);
    L.beginFunction(Source, Result, *Options.Target);
  }
  if (IsCombining)
    Combines.begin(Source, Order, Result, Map);

  if (Source.Info.Debug) [[unlikely]]
    beginNotes();
  copyEntryParams();
  copyBlocks();
  if (RecordsOrigins) [[unlikely]]
    settleOrigins();
  if (Source.Info.Debug) [[unlikely]]
    finishNotes();
  Result.setLegalizer(nullptr);
  Edited = nullptr;
}

SDValue Sweep::mapSlowly(SDValue Old) {
  if (std::optional<uint64_t> Value = From->getConstantValue(Old);
      Value && !Edited)
    return Map[Old.Id] = To->getConstant(*Value, From->getType(Old));
  return mapUnusualValue(Old);
}

[[gnu::noinline]] SDValue Sweep::mapUnusualValue(SDValue Old) {
  if (Edited)
    Old = Edited->resolve(User, Old);
  if (SDValue Known = Map[Old.Id])
    return Known;
  if ((*From)[Old].Block == BlockId::None)
    return copyLeaf(Old);
  if (Edited)
    return copyEarly(Old);
  return To->fail("t" + llvm::Twine(Old.Id) + " does not dominate its uses",
                  From->getType(Old));
}

SDValue Sweep::copyLeaf(SDValue Old) {
  const Node &N = (*From)[Old];
  SDValue New;
  if (N.Opc == ISD::BUILD_VECTOR) {
    PartList Lanes;
    for (SDValue Lane : From->operands(N))
      Lanes.push_back(Map[Lane.Id] ? Map[Lane.Id] : copyLeaf(Lane));
    New = To->getBuildVector(N.VT, Lanes);
  } else if (N.Opc == ISD::UNDEF) {
    New = To->getUNDEF(N.VT);
  } else if (N.VT.getScalarSizeInBits() > 64) {
    New = To->getConstantFromBits(From->getConstantBits(Old), N.VT);
  } else {
    New = To->getRawNode({N.Opc, N.VT, {}, N.Payload}).First;
  }
  return Map[Old.Id] = New;
}

/// Makes a replacement for a user that is older than it. The copies are in the
/// user's block, which need not dominate other users, so they are not kept.
SDValue Sweep::copyEarly(SDValue Old) {
  llvm::DenseMap<uint32_t, SDValue> Early;
  llvm::DenseSet<uint32_t> Opened;
  std::vector<SDValue> Open{Old};
  while (!Open.empty()) {
    SDValue V = Open.back();
    const Node &N = (*From)[V];
    if (N.Opc == ISD::RESULT || Early.contains(V.Id)) {
      Open.pop_back();
      if (!Early.contains(V.Id))
        Open.push_back(N.Ops[0]);
      continue;
    }
    PartList Ops;
    for (SDValue Op : Edited->operands(V)) {
      Op = Edited->resolve(V, Op);
      if (Map[Op.Id] || (*From)[Op].Block == BlockId::None)
        Ops.push_back(Map[Op.Id] ? Map[Op.Id] : copyLeaf(Op));
      else if (SDValue Made = Early.lookup(Op.Id))
        Ops.push_back(Made);
      else
        Open.push_back(Op);
    }
    bool IsReady = Ops.size() == Edited->operands(V).size();
    bool IsInCycle = !IsReady && !Opened.insert(V.Id).second;
    if (N.HasChain || N.Opc == ISD::BlockParam || IsInCycle)
      return To->fail("a replacement needs t" + llvm::Twine(V.Id) +
                          ", which is not available at t" +
                          llvm::Twine(User.Id),
                      From->getType(Old));
    if (IsReady) {
      ValuePair Made = To->getNode(describeCopy(V, Ops));
      Early[V.Id] = Made.First;
      if (N.NumResults > 1)
        Early[V.Id + 1] = Made.Second;
    }
  }
  return Early.lookup(Old.Id);
}

ArrayRef<SDValue> Sweep::mapOperands(SDValue Old) {
  User = Old;
  Operands.clear();
  for (SDValue Op : Edited ? Edited->operands(Old) : From->operands(Old))
    Operands.push_back(map(Op));
  return Operands;
}

NodeDesc Sweep::describeCopy(SDValue Old, ArrayRef<SDValue> Ops) {
  NodeDesc Desc = From->describe(Old);
  Desc.Ops = Ops;
  if (Desc.Opc == ISD::VECTOR_SHUFFLE)
    Desc.Payload = To->internShuffleMask(From->getShuffleMask(Desc.Payload));
  return Desc;
}

/// The common node has one result, few operands, and a payload that means the
/// same in any graph.
[[gnu::always_inline]] inline void Sweep::copyNode(SDValue Old) {
  const Node &N = (*From)[Old];
  if (N.NumInlineOps == 0 || N.NumResults != 1 || N.Opc >= ISD::CALL ||
      N.Opc == ISD::TokenFactor || N.Opc == ISD::VECTOR_SHUFFLE || Edited ||
      Custom || Map[Old.Id]) [[unlikely]]
    return copyUnusualNode(Old);
  std::array<SDValue, 3> Ops;
  unsigned NumOps = N.NumInlineOps;
  // An absent operand is the EntryToken, which maps to itself.
  auto MapOperand = [&](unsigned I) {
    Ops[I] = Map[N.Ops[I].Id];
    if (bool(Ops[I]) != bool(N.Ops[I])) [[unlikely]]
      Ops[I] = mapSlowly(N.Ops[I]);
  };
  MapOperand(0);
  MapOperand(1);
  if (NumOps > 2)
    MapOperand(2);
  NodeDesc Desc{N.Opc, N.VT, {Ops.data(), NumOps}, N.Payload};
  if (IsCombining)
    define(Old, Combines.combine(Old, Desc).First);
  else if (IsQuick && (L.isPlainlyLegal(Desc) || L.isLegalScalar(Desc)))
    Map[Old.Id] = To->appendCopy(N, Ops);
  else
    define(Old, To->getNode(Desc).First);
}

void Sweep::copyNodes(ArrayRef<SDValue> Nodes) {
  if (RecordsOrigins) [[unlikely]]
    return copyNodesWithOrigins(Nodes);
  for (SDValue Old : Nodes)
    copyNode(Old);
}

[[gnu::noinline]] void Sweep::copyNodesWithOrigins(ArrayRef<SDValue> Nodes) {
  for (SDValue Old : Nodes) {
    if (From->Info.Debug)
      placeBindings((*From)[Old].Block, Old);
    copyNode(Old);
    recordOrigin(Old);
  }
}

void Sweep::copyUnusualNode(SDValue Old) {
  switch (From->getOpcode(Old)) {
  case ISD::TokenFactor:
    return;
  case ISD::CALL:
    return copyCall(Old);
  case ISD::LOWERED_CALL:
  case ISD::INLINE_ASM:
    return copyLoweredNode(Old);
  default:
    break;
  }
  if (Map[Old.Id])
    return; // The combiner has made it along with an earlier node.
  NodeDesc Desc = describeCopy(Old, mapOperands(Old));
  if (Custom && !(*From)[Old].HasChain && !Desc.SecondVT) [[unlikely]]
    if (SDValue Own = Custom(*To, Desc))
      return define(
          Old,
          Own.Id < To->size() && To->getType(Own) == Desc.VT
              ? Own
              : To->fail("a combine gave a value of another type", Desc.VT));
  ValuePair New = IsCombining ? Combines.combine(Old, Desc) : To->getNode(Desc);
  define(Old, New.First);
  for (unsigned I = 1; I != (*From)[Old].NumResults; ++I)
    define(Old.getValue(I), New.Second.getValue(I - 1));
}

void Sweep::copyCall(SDValue Old) {
  Signature Sig = From->getCallSignature(Old);
  ArrayRef<SDValue> Ops = mapOperands(Old);
  if (Sig.MustTailCall && To->isLegalizing())
    To->fail("a musttail call is not followed by a return of its results");
  To->getCall(Ops[0], Ops.drop_front(), Sig,
              {&Map[Old.Id], Sig.Results.size()});
  for (unsigned I = 0; I != Sig.Results.size(); ++I)
    define(Old.getValue(I), Map[Old.Id + I]);
}

void Sweep::copyLoweredNode(SDValue Old) {
  const Node &N = (*From)[Old];
  Types.clear();
  for (unsigned I = 0; I != N.NumResults && N.VT != MVT::Other; ++I)
    Types.push_back(From->getType(Old.getValue(I)));
  SDValue New = To->getLoweredNode(N.Opc, mapOperands(Old), Types,
                                   From->getRegisters(Old));
  for (unsigned I = 0; I != Types.size(); ++I)
    define(Old.getValue(I), New.getValue(I));
}
