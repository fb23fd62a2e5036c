#include "Optimize/Memory.h"

#include "dagsel/Support/ExceptionTable.h"

namespace dagsel::opt {

void Memory::followAddresses(SDValue V) {
  const Node &N = (*Code)[V];
  unsigned Position = 0;
  for (SDValue Op : Code->operands(V)) {
    unsigned Here = Position++;
    uint32_t Object = Sources[Op.Id];
    if (Object == None)
      continue;
    if (N.Opc == ISD::ADD && Sources[N.Ops[1 - Here].Id] == None)
      Sources[V.Id] = Object;
    else if (!isPlainAccess(N) || (Here != getAddressPosition(N) &&
                                   (Here != 1 || N.Opc == ISD::MEMSET)))
      Escapes[Object] = true;
  }
}

void Memory::findObjects(const Body &Function, const Flow &Graph) {
  Code = &Function;
  Sources.clear();
  if (Code->Frame.empty() || !Code->MayHavePrivateObjects)
    return;
  Escapes.assign(Code->Frame.size(), true);
  for (uint32_t Id = 0; Id != Code->Nodes.size(); ++Id)
    if (const Node &N = Code->Nodes[Id];
        N.Opc == ISD::FrameIndex && Code->Links[Id].Uses != 0) {
      Sources.resize(Code->Nodes.size(), None);
      Sources[Id] = N.Payload;
      const FrameObject &Object = Code->Frame[N.Payload];
      Escapes[N.Payload] = Object.Role != FrameObject::Local ||
                           Object.Exposed == FrameObject::Guard;
    }
  if (Sources.empty())
    return;
  // The unwinder writes these.
  if (const ExceptionTable *Table = Code->Info.Exceptions.get())
    for (uint32_t Object : {Table->ExceptionObject, Table->SelectorObject})
      if (Object < Escapes.size())
        Escapes[Object] = true;

  for (uint32_t B : Graph.order()) {
    for (SDValue V : Code->nodes(B))
      followAddresses(V);
    followAddresses(Code->Blocks[B].Terminator);
    for (const Exit &Each : Code->exits(B))
      for (SDValue Arg : Code->list(Each.Args))
        if (Sources[Arg.Id] != None)
          Escapes[Sources[Arg.Id]] = true;
  }
}

Place Memory::describe(SDValue Access, SDValue Address) const {
  constexpr uint64_t MaxSize = 1 << 20;
  const Node &N = (*Code)[Access];
  MemOperand Mem = N.getMemOperand();
  Place Made;
  unsigned Class = 0;
  if (!isBlockAccess(N.Opc)) {
    Made.Size = Mem.MemVT.getStoreSize();
    Class = Mem.getAliasClass();
  } else if (const Node &Size = (*Code)[Code->operands(Access)[2]];
             Size.Opc == ISD::Constant && Size.Payload <= MaxSize) {
    Made.Size = Size.Payload;
  }
  if (uint32_t Object = getObject(Address); Object != None)
    Made.Objects = uint64_t{1} << Object % 64;
  else
    Made.Classes = Class != 0 ? uint64_t{1} << Class : ~uint64_t{0};
  return Made;
}

Place Memory::locate(SDValue Access, SDValue Address) const {
  Place Made = describe(Access, Address);
  if (Made.Size != 0)
    Made.moveTo(*Code, Address);
  return Made;
}

Place Memory::describeWrite(SDValue Effect, SDValue &Address) const {
  const Node &N = (*Code)[Effect];
  // A volatile access keeps its order only among the effects.
  if (ISD::isLoad(N.Opc) || N.Opc == ISD::PREFETCH ||
      (ISD::servesRuntime(N.Opc) && N.Opc != ISD::STACK_MAP))
    return {};
  if (ISD::isStore(N.Opc) || isBlockAccess(N.Opc)) {
    SDValue Start = Code->operands(Effect)[getAddressPosition(N)];
    Place Made = describe(Effect, Start);
    if (Made.Size != 0)
      Address = Start;
    return Made;
  }
  const Library::Entry *Callee =
      N.Opc == ISD::CALL ? Known.findCallee((*Code)[Code->operands(Effect)[0]])
                         : nullptr;
  return {.Classes = Callee ? Callee->Writes : ~uint64_t{0}};
}

void Memory::summarizeLoops(const Flow &Graph) {
  constexpr size_t MaxListed = 12;
  Loops.assign(Graph.loops().size(), {});
  if (Loops.empty())
    return;
  auto Add = [&](LoopWrites &To, const Place &Where, SDValue Write) {
    if (Where.Of == Place::Unknown || To.Listed.size() == MaxListed)
      To.Others.include(Where);
    else
      To.Listed.emplace_back(Where, Write);
  };
  for (uint32_t B : Graph.order()) {
    if (Graph.getLoop(B) == None)
      continue;
    LoopWrites &Own = Loops[Graph.getLoop(B)];
    for (SDValue V : Code->nodes(B)) {
      if (!(*Code)[V].IsEffect)
        continue;
      SDValue Address;
      Place Where = describeWrite(V, Address);
      if (Address)
        Where.moveTo(*Code, Address);
      Add(Own, Where, V);
      Own.HasCall |= (*Code)[V].Opc == ISD::CALL;
    }
  }
  for (uint32_t L = 0; L != Loops.size(); ++L)
    if (uint32_t Parent = Graph.loops()[L].Parent; Parent != None) {
      for (const auto &[Where, Write] : Loops[L].Listed)
        Add(Loops[Parent], Where, Write);
      Loops[Parent].Others.include(Loops[L].Others);
      Loops[Parent].HasCall |= Loops[L].HasCall;
    }
}

/// Whether it is in an object that no other name can stand for.
bool Memory::isDistinct(const Place &Where) const {
  if (Where.Of != Place::Global)
    return Where.Of == Place::Frame &&
           Code->Frame[Where.Base].Role == FrameObject::Local;
  const Symbol &Named = Known.M[static_cast<SymbolId>(Where.Base)];
  return Named.Role == Symbol::Data && Named.IsDefined && Named.IsDSOLocal &&
         Named.Link != Linkage::Weak;
}

bool Memory::mayOverlap(const Place &A, const Place &B) const {
  // This comes first, so that a plain pun works whatever its classes say.
  if (A.Of != Place::Unknown && A.Of == B.Of && A.Base == B.Base)
    return A.Offset < B.Offset + B.Size && B.Offset < A.Offset + A.Size;
  if (((A.Classes & B.Classes) | (A.Objects & B.Objects)) == 0)
    return false;
  return !isDistinct(A) || !isDistinct(B);
}

bool Memory::isReadable(const Place &Read) const {
  constexpr uint8_t Log2LeastPage = 12;
  if (!isDistinct(Read) || Read.Offset < 0)
    return false;
  uint64_t End = Read.Offset + Read.Size;
  if (Read.Of == Place::Frame)
    return End <= Code->Frame[Read.Base].Size;
  // These bytes are on the page where the symbol starts.
  const Symbol &Named = Known.M[static_cast<SymbolId>(Read.Base)];
  return Named.Section.empty() &&
         End <= uint64_t{1} << std::min(Named.Log2Align, Log2LeastPage);
}

} // namespace dagsel::opt
