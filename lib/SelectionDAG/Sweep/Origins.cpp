// Which node of the source each new node came of, and so whose tag it has.
// Nothing here runs unless origins are recorded, and nothing changes a node.

#include "SelectionDAG/Sweep/Sweep.h"

#include "llvm/ADT/STLExtras.h"

using namespace dagsel;

void Sweep::recordOrigin(SDValue Old) {
  // A store that was left out has the effect before it in the map.
  if (Old && From->getType(Old) == MVT::Other &&
      Map[Old.Id].Id < Origins.size())
    Map[Old.Id] = {};
  while (Origins.size() < To->size())
    Origins.push_back(Old);
  if (FoldObserver *Observer = To->getObserver())
    Observer->copied(*To, Old);
}

/// Parameters are made before their turn, and may come in parts.
void Sweep::recordParam(SDValue Old, SDValue New) {
  llvm::SmallVector<SDValue, 8> Open{New};
  while (!Open.empty()) {
    SDValue V = Open.back();
    Open.pop_back();
    if (std::exchange(Origins[V.Id], Old) != Old)
      llvm::append_range(Open, To->operands(V));
  }
}

void Sweep::mapToHeirs() {
  std::vector<SDValue> Heirs(To->size());
  for (uint32_t Id = 0; Id != Heirs.size(); ++Id)
    Heirs[Id] = {Id};
  for (const Succession &Change : Successions)
    Heirs[Change.Gone.Id] = Change.Heir;
  Successions.clear();
  // An heir is younger than what it replaces.
  for (SDValue &Heir : llvm::reverse(Heirs))
    Heir = Heirs[Heir.Id];
  for (SDValue &New : Map)
    New = Heirs[New.Id];
}

void Sweep::settleOrigins() {
  Origins.resize(To->size());
  for (const Succession &Change : Successions)
    if (Change.How == Succession::Moved)
      Origins[Change.Heir.Id] = Origins[Change.Gone.Id];
  if (From->Info.HasSites)
    for (SDValue New; New.Id != Origins.size(); ++New.Id)
      if (uint64_t Tag = From->getTag(Origins[New.Id]))
        To->setTag(New, Tag);
  if (!Successions.empty())
    mapToHeirs();

  BlockMap.clear();
  for (const BlockCopy &Copy : Blocks)
    BlockMap.push_back(Copy.New);
  BlockMap[index(BlockId::Entry)] = BlockId::Entry;
}
