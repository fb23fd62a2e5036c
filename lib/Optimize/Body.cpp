#include "Optimize/Body.h"

namespace dagsel::opt {

using llvm::ArrayRef;

uint32_t Records::add(Signature Sig) {
  Sig.Params = save(Sig.Params);
  Sig.Results = save(Sig.Results);
  Signatures.push_back(Sig);
  return Signatures.size() - 1;
}

/// Makes `N` independent of its graph. Returns false if it cannot be.
static bool readPayload(const SelectionDAG &DAG, SDValue V, Node &N,
                        Records &Shared, ArrayRef<uint32_t> Signatures) {
  switch (N.Opc) {
  case ISD::Constant:
  case ISD::ConstantFP:
    if (N.VT.getScalarSizeInBits() > 64) {
      N.Ops[0].Id = Shared.WideConstants.size();
      Shared.WideConstants.push_back(DAG.getConstantBits(V));
    }
    return true;
  case ISD::CALL:
    N.Payload = Signatures.empty() ? Shared.add(DAG.getCallSignature(V))
                                   : Signatures[N.Payload];
    return true;
  case ISD::VECTOR_SHUFFLE:
    Shared.Masks.push_back(Shared.save(DAG.getShuffleMask(N.Payload)));
    N.Payload = Shared.Masks.size() - 1;
    return true;
  case ISD::INLINE_ASM: {
    N.Payload = Shared.Assignments.size();
    auto &Made = Shared.Assignments.emplace_back(DAG.getRegisters(V));
    Made.Operands = Shared.save(Made.Operands);
    Made.Results = Shared.save(Made.Results);
    return true;
  }
  case ISD::SWITCH: {
    N.Payload = Shared.Cases.size();
    auto &Made = Shared.Cases.emplace_back();
    Made.reserve(DAG.getSwitchCases(V).size());
    for (const SwitchCase &Each : DAG.getSwitchCases(V))
      Made.push_back({DAG[Each.Value].Payload, Each.EdgeIndex});
    return DAG.getType(N.Ops[0]).getSizeInBits() <= 64;
  }
  case ISD::TokenFactor:
  case ISD::BUILTIN_SETJMP:
  case ISD::LOWERED_CALL:
  case ISD::LOWERED_RET:
  case ISD::TAIL_CALL:
  case ISD::BR_JT:
    return false;
  default:
    return true;
  }
}

bool Body::readCode(const SelectionDAG &DAG, Records &Shared,
                    ArrayRef<uint32_t> Signatures) {
  Nodes.clear();
  Nodes.reserve(DAG.size());
  Nodes.push_back(DAG[{}]);
  Links.assign(DAG.size(), {});
  Pool.clear();
  Exits.clear();
  Blocks.assign(DAG.getNumBlocks(), {});
  for (SDValue V{1}; V.Id != DAG.size(); ++V.Id) {
    Node &N = Nodes.emplace_back(DAG[V]);
    if (N.HasPooledOps)
      N.Ops[0].Id = addList(DAG.operands(V)).First;
    if (!readPayload(DAG, V, N, Shared, Signatures))
      return false;
    if (N.Block == BlockId::None || N.Opc == ISD::BlockParam ||
        N.Opc == ISD::RESULT)
      continue;
    // A list has no way to leave out an effect that the chain has dropped.
    Block &Home = Blocks[index(N.Block)];
    if (N.IsEffect && std::exchange(Home.Terminator, V) != N.getChain())
      return false;
    if (!ISD::hasTrait(N.Opc, ISD::Terminator))
      append(Home, V);
  }

  for (uint32_t B = 0; B != Blocks.size(); ++B) {
    auto Id = static_cast<BlockId>(B);
    Block &Made = Blocks[B];
    Made.Terminator = DAG.getTerminator(Id);
    Made.Label = DAG.getBlockLabel(Id);
    Made.Params = {static_cast<uint32_t>(Pool.size()), DAG.getNumParams(Id)};
    for (uint32_t I = 0; I != Made.Params.Count; ++I)
      Pool.push_back(DAG.getParam(Id, I));
    Made.Exits.First = Exits.size();
    for (const Edge &Each : DAG.edges(Id))
      Exits.push_back({index(Each.Target), Each.Weight, addList(Each.Args)});
    Made.Exits.Count = Exits.size() - Made.Exits.First;
  }
  MayHavePrivateObjects = true;
  Tags.clear();
  for (SDValue V{1}; DAG.Info.HasSites && V.Id != DAG.size(); ++V.Id)
    if (uint64_t Tag = DAG.getTag(V))
      Tags[V.Id] = Tag;
  if (Debug) {
    Locations = DAG.getNotes().Locations;
    Locations.resize(Nodes.size());
  }
  return true;
}

/// Keeps the variables that no pass can make wrong: those that stay in the
/// frame, and parameters that are never assigned.
static void readBindings(const SelectionDAG &DAG, Body &Into) {
  const debug::Notes &Notes = DAG.getNotes();
  std::vector<uint32_t> Counts(Into.Debug->Variables.size());
  for (const debug::Binding &Each : Notes.Bindings)
    ++Counts[Each.Variable];
  for (debug::Binding Each : Notes.Bindings) {
    if (Counts[Each.Variable] != 1 || Each.Value.Count != 1)
      continue;
    debug::Term Only = Notes.Terms[Each.Value.First];
    const Node &N = DAG[{Only.Op == debug::Term::Value ? Only.Id : 0}];
    if (N.Opc == ISD::FrameIndex)
      Only = {debug::Term::Frame, 0, static_cast<uint32_t>(N.Payload)};
    if (N.Opc == ISD::BlockParam && N.Block == BlockId::Entry &&
        Each.Block == 0 && Into.Debug->Variables[Each.Variable].Argument != 0 &&
        !Each.IsAddress)
      Only.Id = N.Payload;
    else if (Only.Op != debug::Term::Frame || !Each.IsAddress)
      continue;
    Each.Block = Each.Position = 0;
    Each.Value.First = Into.Terms.size();
    Into.Terms.push_back(Only);
    Into.Bindings.push_back(Each);
  }
}

void Body::readHeader(const SelectionDAG &DAG, Records &Shared) {
  Info = DAG.Info;
  CPU = DAG.CPU;
  Features = DAG.Features;
  Own = Shared.Signatures[Shared.add(DAG.getSignature())];
  Frame = DAG.frameObjects().vec();
  Bindings.clear();
  Terms.clear();
  Debug.reset();
  if (!Info.Debug)
    return;
  Info.Debug = Debug = std::make_shared<debug::Function>(*Info.Debug);
  readBindings(DAG, *this);
}

uint32_t Body::measureEnding(uint32_t B, const Records &Shared) const {
  // Most of these need no instruction of their own.
  constexpr uint32_t ItemsPerInstruction = 8;
  const Node &Last = Nodes[Blocks[B].Terminator.Id];
  uint32_t NumItems =
      Last.Opc == ISD::SWITCH ? Shared.Cases[Last.Payload].size() : 0;
  for (const Exit &Out : exits(B))
    NumItems += Out.Args.Count;
  return Blocks[B].Exits.Count + NumItems / ItemsPerInstruction;
}

bool Body::canSpeculate(SDValue V) const {
  const Node &N = Nodes[V.Id];
  bool Divides = (N.Opc >= ISD::SDIV && N.Opc <= ISD::UREM) ||
                 N.Opc == ISD::SDIVREM || N.Opc == ISD::UDIVREM;
  if (!Divides)
    return isArithmetic(N.Opc) && N.Opc != ISD::FREM;
  const Node &Divisor = Nodes[N.Ops[1].Id];
  return Divisor.Opc == ISD::Constant && N.VT.getSizeInBits() <= 64 &&
         Divisor.getSExtValue() > 0;
}

SDValue Body::addOperation(ISD::NodeType Opc, MVT VT, ArrayRef<SDValue> Ops,
                           uint32_t Location) {
  Node N{.Opc = Opc, .VT = VT, .Block = BlockId::Entry};
  N.NumInlineOps = Ops.size();
  N.HasChain = ISD::hasTrait(Opc, ISD::Reads | ISD::Effect);
  N.IsEffect = ISD::hasTrait(Opc, ISD::Effect);
  std::ranges::copy(Ops, N.Ops.begin());
  return add(N, Location);
}

SDValue Body::addConstant(uint64_t Bits, MVT VT) {
  return add(
      {.Opc = VT.isInteger() ? ISD::Constant : ISD::ConstantFP,
       .VT = VT,
       .Payload = Bits & llvm::maskTrailingOnes<uint64_t>(VT.getSizeInBits())});
}

Range Body::addList(ArrayRef<SDValue> Values) {
  Range Made{static_cast<uint32_t>(Pool.size()),
             static_cast<uint32_t>(Values.size())};
  for (SDValue V : Values)
    Pool.push_back(V);
  return Made;
}

void Body::setJump(uint32_t B, Exit To, uint32_t Location) {
  Blocks[B].Terminator = addOperation(ISD::BR, MVT::Other, {}, Location);
  Blocks[B].Exits = {static_cast<uint32_t>(Exits.size()), 1};
  Exits.push_back({To.Target, 0, To.Args});
}

void Body::replace(SDValue Old, SDValue New) {
  New = resolve(New);
  uses(New) += uses(Old);
  Node &N = Nodes[Old.Id];
  N = {.Opc = Replaced, .VT = N.VT, .Block = N.Block, .Ops = {New}};
}

void Body::insertAfter(Block &To, SDValue At, const Block &From) {
  Links[From.Last.Id].Next = std::exchange(Links[At.Id].Next, From.First);
  if (To.Last == At)
    To.Last = From.Last;
}

void Body::splice(Block &To, Block &From) {
  if (!From.First)
    return;
  (To.Last ? Links[To.Last.Id].Next : To.First) = From.First;
  To.Last = From.Last;
  From.First = From.Last = {};
}

} // namespace dagsel::opt
