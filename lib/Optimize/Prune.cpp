// Liveness starts at the effects, and spreads to operands and from a parameter
// to its arguments. Each node and each edge is visited once.

#include "Optimize/Passes.h"

namespace dagsel::opt {

static void dropDeadParams(Workspace &W, uint32_t B) {
  Body &Code = W.Code;
  llvm::ArrayRef<SDValue> Params = Code.params(B);
  auto IsLive = [&](SDValue Param) { return Code.uses(Param) != 0; };
  if (llvm::all_of(Params, IsLive))
    return;
  auto Compact = [&](Range &Values) {
    llvm::MutableArrayRef<SDValue> Old = Code.list(Values);
    Values.Count = 0;
    for (size_t I = 0; I != Params.size(); ++I)
      if (IsLive(Params[I]))
        Old[Values.Count++] = Old[I];
  };
  for (Flow::Incoming Each : W.Graph.incoming(B))
    Compact(Code.Exits[Each.Exit].Args);
  Compact(Code.Blocks[B].Params);
  for (auto [Position, Param] : llvm::enumerate(Code.params(B)))
    Code[Param].Payload = Position;
}

void prune(Workspace &W) {
  Body &Code = W.Code;
  for (Body::Link &Each : Code.Links)
    Each.Uses = 0;
  // No value enters it twice.
  W.Values.resize(std::max(W.Values.size(), Code.Nodes.size()));
  SDValue *Top = W.Values.data();
  auto Use = [&](SDValue &V) {
    V = Code.resolve(V);
    if (Code.uses(V)++ == 0 && !Code[V].IsEffect)
      *Top++ = V;
  };
  auto UseOperands = [&](SDValue V) {
    for (SDValue &Op : Code.operands(V))
      Use(Op);
  };

  for (uint32_t B : W.Graph.order()) {
    auto Home = static_cast<BlockId>(B);
    uint64_t Position = 0;
    for (SDValue Param : Code.params(B)) {
      Code[Param].Block = Home;
      Code[Param].Payload = Position++;
    }
    for (SDValue V : Code.nodes(B)) {
      Node &N = Code[V];
      N.Block = Home;
      for (unsigned I = 1; I < N.NumResults; ++I)
        Code[V.getValue(I)].Block = Home;
      if (N.IsEffect)
        UseOperands(V);
    }
    UseOperands(Code.Blocks[B].Terminator);
  }
  while (Top != W.Values.data()) {
    SDValue V = *--Top;
    if (const Node &N = Code[V]; N.Opc != ISD::BlockParam)
      UseOperands(V);
    else
      for (Flow::Incoming Each : W.Graph.incoming(index(N.Block)))
        Use(Code.list(Code.Exits[Each.Exit].Args)[N.Payload]);
  }

  for (uint32_t B : W.Graph.order()) {
    Code.filter(
        B, [&](SDValue V) { return Code.uses(V) != 0 || Code[V].IsEffect; });
    if (B != 0)
      dropDeadParams(W, B);
  }
}

} // namespace dagsel::opt
