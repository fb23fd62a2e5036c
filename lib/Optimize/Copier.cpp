#include "Optimize/Copier.h"

namespace dagsel::opt {

static bool canCopy(const Node &N) {
  // It may be only a part of an address, which no block parameter can hold.
  if (ISD::isTargetOpcode(N.Opc) && N.VT.isScalarInteger())
    return false;
  return !N.IsEffect || ISD::isLoad(N.Opc) || ISD::isStore(N.Opc) ||
         N.Opc == ISD::READ_PINNED || N.Opc == ISD::WRITE_PINNED;
}

uint32_t Copier::measure(uint32_t B, uint32_t Limit) const {
  if (Code.Blocks[B].Label != SymbolId::None || !Code.hasPlainExits(B) ||
      W.Graph.isTangled(B))
    return None;
  uint32_t Size = Code.measureEnding(B, W.Known.Shared) - 1;
  for (SDValue V : Code.nodes(B))
    if (++Size > Limit || !canCopy(Code[V]))
      return None;
  return Size <= Limit ? Size : None;
}

llvm::ArrayRef<uint32_t> Copier::getBlocks(uint32_t L) {
  if (Members.empty()) {
    Members.resize(W.Graph.loops().size());
    for (uint32_t B : W.Graph.order())
      if (uint32_t Own = W.Graph.getLoop(B); Own != None)
        Members[Own].push_back(B);
  }
  return Members[L];
}

uint32_t Copier::measureLoop(uint32_t L, uint32_t Limit) {
  if (W.Graph.loops()[L].HasInner || getBlocks(L).size() > Limit)
    return None;
  uint32_t Total = 0;
  for (uint32_t B : getBlocks(L)) {
    uint32_t Size = measure(B, Limit - Total);
    if (Size == None)
      return None;
    Total += Size;
  }
  return Total;
}

uint32_t Copier::copyBlock(uint32_t B) {
  uint32_t Made = Code.addBlock();
  Copies.resize(Code.Nodes.size());
  llvm::SmallVector<SDValue, 32> Defined, List;
  auto Define = [&](SDValue Old, SDValue New) {
    Copies[Old.Id] = {New, Made};
    Defined.push_back(Old);
  };
  auto Map = [&](SDValue V) {
    V = Code.resolve(V);
    if (Copy &Own = Copies[V.Id]; Own.Block == Made) {
      ++Own.NumUses;
      return Own.Value;
    }
    ++Code.uses(V);
    return V;
  };

  for (SDValue Param : Code.params(B)) {
    List.push_back(Code.addParam(Code[Param].VT));
    Define(Param, List.back());
  }
  Code.Blocks[Made].Params = Code.addList(List);
  for (SDValue V : Code.nodes(B)) {
    SDValue New = Code.addCopy(Code, V, Code.getLocation(V), Map);
    Code.append(Code.Blocks[Made], New);
    W.Pending.copyAccess(V, New);
    for (unsigned I = 0; I != Code[V].NumResults; ++I)
      Define(V.getValue(I), New.getValue(I));
  }
  SDValue Last = Code.Blocks[B].Terminator;
  Last = Code.addCopy(Code, Last, Code.getLocation(Last), Map);
  Range Old = Code.Blocks[B].Exits;
  Code.Blocks[Made].Terminator = Last;
  Code.Blocks[Made].Exits = {static_cast<uint32_t>(Code.Exits.size()),
                             Old.Count};
  for (uint32_t I = 0; I != Old.Count; ++I) {
    Exit Out = Code.Exits[Old.First + I];
    List.clear();
    for (SDValue Arg : Code.list(Out.Args))
      List.push_back(Map(Arg));
    Code.Exits.push_back({Out.Target, Out.Weight, Code.addList(List)});
  }

  for (SDValue V : Defined) {
    if (Copies[V.Id].NumUses == Code.uses(V))
      continue;
    uint32_t Id = W.Pending.ofValue(V);
    if (Id == None)
      Id = W.Pending.create(Code[V].VT, Variables::Copies);
    W.Pending.ofValue(V) = Id;
    W.Pending.ofValue(Copies[V.Id].Value) = Id;
  }
  return Made;
}

void Copier::peel(uint32_t L, uint32_t Entry, unsigned Times) {
  llvm::ArrayRef<uint32_t> Blocks = getBlocks(L);
  llvm::SmallVector<uint32_t, 4> Entries{Entry};
  for (; Times != 0; --Times) {
    // The header comes first, and the copies are numbered in the same order.
    uint32_t First = Code.Blocks.size(), FirstExit = Code.Exits.size();
    for (uint32_t B : Blocks)
      copyBlock(B);
    for (uint32_t Each : Entries)
      Code.Exits[Each].Target = First;
    Entries.clear();
    for (uint32_t At = FirstExit; At != Code.Exits.size(); ++At) {
      uint32_t &Target = Code.Exits[At].Target;
      const uint32_t *Own = llvm::find(Blocks, Target);
      if (Own == Blocks.begin())
        Entries.push_back(At);
      else if (Own != Blocks.end())
        Target = First + (Own - Blocks.begin());
    }
  }
}

} // namespace dagsel::opt
