// Carries debug info through a sweep. A new node has the location of the one
// that it came of, and a binding keeps its place among the nodes.

#include "SelectionDAG/Sweep/Sweep.h"

#include "dagsel/SelectionDAG/DebugValues.h"

using namespace dagsel;

void Sweep::beginNotes() {
  const std::vector<debug::Binding> &Old = From->getNotes().Bindings;
  debug::Notes &New = To->getNotes();
  New.clear();
  reserveAmply(New.Locations, From->size());
  reserveAmply(New.Bindings, Old.size());
  reserveAmply(New.Terms, From->getNotes().Terms.size());
  reserveAmply(Origins, From->size());
  refill(FirstBindings, From->getNumBlocks());
  refill(NextBindings, Old.size());
  for (uint32_t I = Old.size(); I-- != 0;)
    NextBindings[I] =
        std::exchange(FirstBindings[Old[I].Block], {I, Old[I].Position});
}

void Sweep::placeFirstBinding(BlockId B) {
  BindingLink &First = FirstBindings[index(B)];
  debug::Binding &New = To->getNotes().Bindings.emplace_back(
      From->getNotes().Bindings[First.Number]);
  New.Block = index(To->getInsertBlock());
  New.Position = To->size();
  First = NextBindings[First.Number];
}

static bool isIncoming(const FrameObject &Object) {
  return Object.Role == FrameObject::IncomingArgument;
}

/// As a tail call does, to pass its own.
static bool overwritesStackArguments(const SelectionDAG &DAG) {
  for (uint32_t Id = 0; Id != DAG.size(); ++Id) {
    const Node &N = DAG[SDValue{Id}];
    if (!ISD::isStore(N.Opc))
      continue;
    const Node &Address = DAG[DAG.getOperand({Id}, 1)];
    if (Address.Opc == ISD::FrameIndex &&
        isIncoming(DAG.frameObjects()[Address.Payload]))
      return true;
  }
  return false;
}

/// Unless it is overwritten, an argument stays on the stack for as long as the
/// function runs.
static bool addStackArgument(const SelectionDAG &DAG, SDValue V,
                             std::vector<debug::Term> &Terms) {
  while (DAG.operands(V).size() == 1 && DAG.getType(V).isScalarInteger() &&
         llvm::is_contained({ISD::AssertZext, ISD::AssertSext, ISD::TRUNCATE,
                             ISD::LEGAL_PARTS},
                            DAG.getOpcode(V)))
    V = DAG.getOperand(V, 0);
  if (!ISD::isLoad(DAG.getOpcode(V)))
    return false;
  const Node &Address = DAG[DAG.getOperand(V, 0)];
  uint64_t Size = DAG[V].getMemOperand().MemVT.getStoreSize();
  if (Address.Opc != ISD::FrameIndex ||
      Size > DAG.getPointerType().getStoreSize())
    return false;
  Terms.push_back(
      {debug::Term::Frame, 0, static_cast<uint32_t>(Address.Payload)});
  Terms.push_back(debug::Term::of(llvm::dwarf::DW_OP_deref_size,
                                  static_cast<int64_t>(Size)));
  return true;
}

void Sweep::finishNotes() {
  const debug::Notes &Old = From->getNotes();
  debug::Notes &New = To->getNotes();
  for (SDValue Origin : Origins)
    New.Locations.push_back(
        Origin.Id < Old.Locations.size() ? Old.Locations[Origin.Id] : 0);

  std::vector<bool> IsInexact;
  if (IsCombining)
    IsInexact = Combines.findInexactValues();
  bool KeepsStackArguments = llvm::any_of(To->frameObjects(), isIncoming) &&
                             !overwritesStackArguments(*To);
  auto Keep = [&](SDValue V) {
    SDValue Kept = Map[V.Id];
    if (!Kept || (!IsInexact.empty() && IsInexact[V.Id]))
      return false;
    const Node &N = (*From)[V];
    if (N.Opc != ISD::BlockParam || N.Block != BlockId::Entry ||
        !KeepsStackArguments || !addStackArgument(*To, Kept, New.Terms))
      New.Terms.push_back({debug::Term::Value, 0, Kept.Id});
    return true;
  };
  ValueTranslator Translator(*From, New.Terms, Keep);
  for (debug::Binding &Each : New.Bindings)
    Each.Value = Translator.translate(Each.Value.in(Old.Terms), Each.IsAddress);
}
