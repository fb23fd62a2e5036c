// Each node goes through getNode, which folds it. The result is then looked up
// among the values of the dominating blocks, and a load among those that memory
// is known to hold. So one walk finds what each of these makes possible for the
// others, apart from what goes round a loop.

#include "Optimize/Replay.h"

#include "Optimize/Comparisons.h"

namespace dagsel::opt {

SDValue Replayer::copyLeaf(SDValue Old) {
  const Node &N = (*Code)[Old];
  assert(N.Block == BlockId::None && "a value does not dominate its use");
  SDValue New;
  if (N.Opc == ISD::BUILD_VECTOR) {
    llvm::SmallVector<SDValue, 16> Lanes;
    for (SDValue Lane : Code->operands(Old))
      Lanes.push_back(map(Lane));
    New = DAG->getBuildVector(N.VT, Lanes);
  } else if (N.VT.getScalarSizeInBits() > 64 && N.Opc != ISD::UNDEF) {
    New =
        DAG->getConstantFromBits(Known.Shared.WideConstants[N.Ops[0].Id], N.VT);
  } else if (N.Opc == ISD::Constant) {
    New = DAG->getConstant(N.Payload, N.VT);
  } else {
    New = DAG->getRawNode({N.Opc, N.VT, {}, N.Payload}).First;
  }
  return Map[Old.Id] = New;
}

llvm::ArrayRef<SDValue> Replayer::mapOperands(SDValue Old) {
  Operands.clear();
  for (SDValue Op : Code->operands(Old))
    Operands.push_back(map(Op));
  return Operands;
}

/// Later stages merge accesses only if their payloads are alike.
uint64_t Replayer::getPayload(const Node &N) {
  if (N.Opc == ISD::VECTOR_SHUFFLE)
    return DAG->internShuffleMask(Known.Shared.Masks[N.Payload]);
  if (!How.IsLast || N.Opc < ISD::LOAD || N.Opc > ISD::TRUNCSTORE)
    return N.Payload;
  MemOperand Mem = N.getMemOperand();
  Mem.setAliasClass(0);
  return Mem.pack();
}

SDValue Replayer::readConstant(const Place &Where, MVT VT) {
  const DataObject *Data =
      Known.M.findConstantData(static_cast<SymbolId>(Where.Base));
  if (!Data || !Data->Relocations.empty() || Where.Offset < 0 ||
      static_cast<uint64_t>(Where.Offset) + Where.Size > Data->Size ||
      VT.isVector() || VT.getSizeInBits() != 8 * Where.Size || Where.Size > 8)
    return {};
  uint64_t Bits = 0;
  for (size_t I = 0, At = Where.Offset;
       I != Where.Size && At < Data->Bytes.size(); ++I, ++At)
    Bits |= uint64_t{Data->Bytes[At]}
            << 8 * (DAG->getDataLayout().IsBigEndian ? Where.Size - 1 - I : I);
  return DAG->getConstantFromBits({8 * Where.Size, Bits}, VT);
}

/// What a load of `VT` gives where `Held` was stored, or no value.
SDValue Replayer::convert(SDValue Held, MVT VT) {
  MVT From = DAG->getType(Held);
  if (From == VT)
    return Held;
  if (From.getScalarSizeInBits() % 8 != 0 || VT.getScalarSizeInBits() % 8 != 0)
    return {};
  if (From.getSizeInBits() == VT.getSizeInBits())
    return DAG->getBitcast(VT, Held);
  if (From.isScalarInteger() && VT.isScalarInteger() &&
      !DAG->getDataLayout().IsBigEndian)
    return DAG->getNode(ISD::TRUNCATE, VT, Held);
  return {};
}

/// `Address` is a value of the body, and an operand of `Old`.
SDValue Replayer::load(SDValue Old, SDValue Address, MVT VT, MemOperand Mem) {
  Place Where = Heap.describe(Old, Address);
  Where.moveTo(*DAG, map(Address));
  if (Where.Of == Place::Global)
    if (SDValue Constant = readConstant(Where, VT))
      return Constant;
  bool IsReadOnly = Mem.isReadOnly();
  if (SDValue Held = Values.recall(Where, Now, Current, IsReadOnly))
    if (SDValue Same = convert(Held, VT))
      return Same;
  if (How.IsLast)
    Mem.setAliasClass(0);
  SDValue Made = DAG->getLoad(VT, map(Address), Mem);
  Values.remember(Where, Made, Now, Current, IsReadOnly);
  return Made;
}

/// `Value` is one of the graph.
void Replayer::store(SDValue Old, SDValue Value, SDValue Address,
                     MemOperand Mem) {
  Place Where = Heap.describe(Old, Address);
  Where.moveTo(*DAG, map(Address));
  if (How.IsLast)
    Mem.setAliasClass(0);
  DAG->getStore(Value, map(Address), Mem);
  Now = Values.write(Now, Where);
  Values.remember(Where, Value, Now, Current, /*IsReadOnly=*/false);
}

/// Returns false unless `Old` moves one whole value.
bool Replayer::copyAccess(SDValue Old) {
  const Node &N = (*Code)[Old];
  MemOperand Mem = N.getMemOperand();
  if (N.Opc == ISD::LOAD) {
    Map[Old.Id] = load(Old, N.Ops[0], N.VT, Mem);
    return true;
  }
  if (N.Opc == ISD::STORE) {
    store(Old, map(N.Ops[0]), N.Ops[1], Mem);
    return true;
  }
  if (N.Opc != ISD::MEMCPY && N.Opc != ISD::MEMMOVE)
    return false;
  llvm::ArrayRef<SDValue> Ops = Code->operands(Old);
  const Node &Size = (*Code)[Ops[2]];
  if (Size.Opc != ISD::Constant || !std::has_single_bit(Size.Payload) ||
      Size.Payload > DAG->getPointerType().getStoreSize())
    return false;
  SDValue Moved = load(Old, Ops[1], MVT::getInteger(8 * Size.Payload),
                       MemOperand::aligned(uint64_t{1} << Mem.Log2SourceAlign));
  store(Old, Moved, Ops[0], MemOperand::aligned(Mem.getAlign()));
  return true;
}

void Replayer::noteWrite(SDValue Old) {
  SDValue Address;
  Place Where = Heap.describeWrite(Old, Address);
  if (Address)
    Where.moveTo(*DAG, map(Address));
  Now = Values.write(Now, Where);
}

void Replayer::copyUnusualNode(SDValue Old) {
  const Node &N = (*Code)[Old];
  llvm::ArrayRef<SDValue> Ops = mapOperands(Old);
  if (N.Opc == ISD::CALL) {
    const Signature &Sig = Known.Shared.Signatures[N.Payload];
    Signatures.push_back(N.Payload);
    DAG->getCall(Ops[0], Ops.drop_front(), Sig,
                 {&Map[Old.Id], Sig.Results.size()});
  } else if (N.Opc == ISD::INLINE_ASM) {
    Types.clear();
    for (unsigned I = 0; I != N.NumResults && N.VT != MVT::Other; ++I)
      Types.push_back((*Code)[Old.getValue(I)].VT);
    SDValue New = DAG->getLoweredNode(N.Opc, Ops, Types,
                                      Known.Shared.Assignments[N.Payload]);
    for (unsigned I = 0; I != Types.size(); ++I)
      Map[Old.Id + I] = New.getValue(I);
  } else {
    ValuePair New =
        DAG->getNode({N.Opc, N.VT, Ops, getPayload(N),
                      N.NumResults > 1 ? (*Code)[Old.getValue(1)].VT : MVT()});
    Map[Old.Id] = New.First;
    for (unsigned I = 1; I != N.NumResults; ++I)
      Map[Old.Id + I] = New.Second.getValue(I - 1);
  }
  if (N.IsEffect && How.Simplifies)
    noteWrite(Old);
}

void Replayer::copyNode(SDValue Old) {
  const Node &N = (*Code)[Old];
  if (How.Simplifies && N.HasChain)
    return isPlainAccess(N) && copyAccess(Old) ? void() : copyUnusualNode(Old);
  if (N.NumInlineOps == 0 || N.NumResults != 1 || N.Opc >= ISD::CALL ||
      N.Opc == ISD::BUILD_VECTOR)
    return copyUnusualNode(Old);

  std::array<SDValue, 3> Ops{map(N.Ops[0]),
                             N.NumInlineOps > 1 ? map(N.Ops[1]) : SDValue(),
                             N.NumInlineOps > 2 ? map(N.Ops[2]) : SDValue()};
  if (!How.Simplifies) {
    Node Model = N;
    Model.Payload = getPayload(N);
    Map[Old.Id] = DAG->appendCopy(Model, Ops);
    return;
  }
  SDValue New = N.Opc == ISD::SETCC
                    ? getPlainSetCC(*DAG, Ops[0], Ops[1], N.getCondCode(), N.VT)
                    : DAG->getNode(N.Opc, N.VT, {Ops.data(), N.NumInlineOps},
                                   getPayload(N));
  // A comparison is made again next to each of its users.
  if (ISD::NodeType Opc = DAG->getOpcode(New);
      isArithmetic(Opc) && Opc != ISD::SETCC)
    New = Values.number(New, Current);
  Map[Old.Id] = New;
}

void Replayer::copyWatchedNode(SDValue Old) {
  SDValue New{DAG->size()};
  copyNode(Old);
  noteLocation(Old);
  if (uint64_t Tag = Code->Tags.lookup(Old.Id))
    for (; New.Id != DAG->size(); ++New.Id)
      DAG->setTag(New, Tag);
}

void Replayer::beginNotes() {
  debug::Notes &Notes = DAG->getNotes();
  Notes.clear();
  Notes.Bindings = Code->Bindings;
  Notes.Terms = Code->Terms;
  for (debug::Term &Each : Notes.Terms)
    if (Each.Op == debug::Term::Value)
      Each.Id = DAG->getParam(BlockId::Entry, Each.Id).Id;
  Notes.Locations.resize(DAG->size());
}

void Replayer::run(const Body &Function, SelectionDAG &Result,
                   ReplayOptions Options) {
  Code = &Function;
  DAG = &Result;
  How = Options;
  bool WasFolding = DAG->isFolding();
  DAG->setFolding(true);
  DAG->CPU = Code->CPU;
  DAG->Features = Code->Features;
  DAG->beginFunction(Code->Info.Symbol, Code->Own);
  DAG->Info = Code->Info;
  for (const FrameObject &Object : Code->Frame)
    DAG->addFrameObject(Object);
  if (Code->Debug)
    beginNotes();

  Map.assign(Code->Nodes.size(), {});
  Blocks.assign(Code->Blocks.size(), {});
  KeptParams.clear();
  Signatures.clear();
  Branches.reset(*DAG, Graph);
  Now = 0;
  if (How.Simplifies) {
    Heap.findObjects(*Code, Graph);
    Heap.summarizeLoops(Graph);
    Values.reset(*DAG, Graph, Heap, Code->Nodes.size());
  }
  for (auto [Position, Param] : llvm::enumerate(Code->params(0)))
    Map[Param.Id] = DAG->getParam(BlockId::Entry, Position);
  Blocks[0].New = BlockId::Entry;

  bool IsWatched = Code->Debug || !Code->Tags.empty();
  for (uint32_t B : Graph.order()) {
    Current = B;
    if (B != 0 && !enterBlock(B))
      continue;
    for (SDValue Old : Code->nodes(B))
      IsWatched ? copyWatchedNode(Old) : copyNode(Old);
    Blocks[B].Memory = Now;
    chooseExit(B);
  }
  for (uint32_t B = 0; B != Blocks.size(); ++B)
    endBlock(B);
  DAG->setFolding(WasFolding);
}

} // namespace dagsel::opt
