// Runs sweeps one after another, and relates the last graph to the first.

#include "SelectionDAG/Sweep/Edits.h"
#include "SelectionDAG/Sweep/Sweep.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace dagsel;
using llvm::ArrayRef;

/// A node that uses `Old` keeps it if `New` is computed from that node. Those
/// all lie between the two.
EditedGraph::EditedGraph(const SelectionDAG &DAG, const Edits &Pending)
    : DAG(DAG), Pending(Pending) {
  for (auto [Old, New] : Pending.Replacements) {
    std::vector<SDValue> Open{New};
    while (!Open.empty()) {
      SDValue V = Open.back();
      Open.pop_back();
      if (V.Id > Old && Exempt.insert({V.Id, Old}).second)
        llvm::append_range(Open, operands(V));
    }
  }
}

ArrayRef<SDValue> EditedGraph::operands(SDValue User) const {
  auto Updated = Pending.Operands.find(User.Id);
  return Updated == Pending.Operands.end() ? DAG.operands(User)
                                           : ArrayRef(Updated->second);
}

/// A replacement may have been replaced in turn. The count ends a ring of them.
SDValue EditedGraph::resolve(SDValue User, SDValue V) const {
  for (size_t Left = Pending.Replacements.size(); Left != 0; --Left) {
    SDValue New = Pending.Replacements.lookup(V.Id);
    if (!New || Exempt.contains({User.Id, V.Id}))
      break;
    V = New;
  }
  return V;
}

class Rewriter::Impl {
public:
  /// Sweeps the result of the last sweep.
  void sweepAgain(const SelectionDAG &From, SelectionDAG &To,
                  SweepOptions Options) {
    std::swap(EarlierMap, Copier.Map);
    std::swap(EarlierOrigins, Copier.Origins);
    std::vector<BlockId> EarlierBlocks = std::move(Copier.BlockMap);
    Copier.run(From, To, Options);
    for (BlockId &B : EarlierBlocks)
      B = B == BlockId::None ? B : Copier.BlockMap[index(B)];
    Copier.BlockMap = std::move(EarlierBlocks);
    for (SDValue &V : EarlierMap)
      V = Copier.Map[V.Id];
    std::swap(EarlierMap, Copier.Map);
    for (SDValue &V : Copier.Origins)
      V = V.Id < EarlierOrigins.size() ? EarlierOrigins[V.Id] : SDValue();
  }

  Sweep Copier;
  Edits Pending;

private:
  std::vector<SDValue> EarlierMap, EarlierOrigins;
};

Rewriter::Rewriter() : Self(std::make_unique<Impl>()) {}
Rewriter::~Rewriter() = default;

void Rewriter::sweep(const SelectionDAG &From, SelectionDAG &To,
                     SweepOptions Options) {
  if (Self->Pending.Roots.empty())
    return Self->Copier.run(From, To, Options);

  // Edits get a sweep of their own, after which use counts are true again.
  Edits Pending = std::exchange(Self->Pending, Edits());
  SelectionDAG Edited(From.getModule(), From.getDataLayout());
  Edited.setFolding(To.isFolding());
  Self->Copier.run(From, Edited, {}, &Pending);
  if (Edited.hasFailed()) {
    To.reset(From.Info, From.getSignature());
    To.fail(Edited.getFailure());
    return;
  }
  std::vector<SDValue> Copied = Self->Copier.Map;
  EditedGraph Graph(From, Pending);
  for (auto [Old, New] : Pending.Replacements)
    Self->Copier.Map[Old] = Copied[Graph.resolve({}, {Old}).Id];
  Self->sweepAgain(Edited, To, Options);
}

SelectionDAG &Rewriter::legalize(SelectionDAG &DAG, SelectionDAG &Scratch,
                                 const TargetLowering &Target, bool Combine) {
  sweep(DAG, Scratch,
        {.Target = &Target, .Combine = Combine, .IsQuick = !Combine});
  bool HasLanes = Self->Copier.hasScalarized();
  if (!Combine || Scratch.hasFailed() ||
      (!HasLanes && !Self->Copier.hasExpanded()))
    return Scratch;
  Self->sweepAgain(
      Scratch, DAG,
      {.Target = &Target, .Combine = true, .SinksValues = HasLanes});
  return DAG;
}

void Rewriter::replaceAllUsesWith(SDValue Old, SDValue New) {
  if (Old == New)
    return;
  Self->Pending.Replacements[Old.Id] = New;
  Self->Pending.Roots.push_back(New);
}

void Rewriter::updateNodeOperands(SDValue N, ArrayRef<SDValue> Ops) {
  Self->Pending.Operands[N.Id] = Ops.vec();
  llvm::append_range(Self->Pending.Roots, Ops);
}

SDValue Rewriter::getReplacement(SDValue Old) const {
  const std::vector<SDValue> &Map = Self->Copier.Map;
  return Old.Id < Map.size() ? Map[Old.Id] : SDValue();
}

void Rewriter::setRecordOrigins(bool Enabled) {
  Self->Copier.setRecordOrigins(Enabled);
}

SDValue Rewriter::getOrigin(SDValue New) const {
  const std::vector<SDValue> &Origins = Self->Copier.Origins;
  return New.Id < Origins.size() ? Origins[New.Id] : SDValue();
}

BlockId Rewriter::getBlockReplacement(BlockId Old) const {
  const std::vector<BlockId> &Map = Self->Copier.BlockMap;
  return index(Old) < Map.size() ? Map[index(Old)] : BlockId::None;
}
