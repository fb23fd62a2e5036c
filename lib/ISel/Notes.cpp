#include "ISel/Notes.h"

#include "dagsel/Machine/DebugNotes.h"
#include "dagsel/SelectionDAG/DebugValues.h"

namespace dagsel {

using debug::Term;

static void addCallArguments(const SelectionDAG &DAG, SDValue Call,
                             uint32_t Source, ValueTranslator &Translator,
                             DebugNotes &New) {
  llvm::ArrayRef<PhysReg> Registers = DAG.getRegisters(Call).Operands;
  for (auto [V, Reg] :
       llvm::zip(DAG.operands(Call).take_back(Registers.size()), Registers))
    if (DAG.getType(V).isScalarInteger())
      New.CallArguments.push_back(
          {Source, Reg,
           Translator.translate(Term{Term::Value, 0, V.Id},
                                /*IsAddress=*/true)});
}

static void addEdgeArguments(const SelectionDAG &DAG, const Schedule &Order,
                             ValueTranslator &Translator, MachineFunction &MF) {
  const debug::Notes &Old = DAG.getNotes();
  if (llvm::all_of(Old.Bindings, std::mem_fn(&debug::Binding::IsAddress)))
    return;
  std::vector<bool> IsNamed(DAG.size());
  for (const debug::Binding &Each : Old.Bindings)
    if (Each.Value.Count == 1 && Old.Terms[Each.Value.First].Op == Term::Value)
      IsNamed[Old.Terms[Each.Value.First].Id] = true;
  auto Translate = [&](SDValue V) {
    return Translator.translate(Term{Term::Value, 0, V.Id}, /*IsAddress=*/true);
  };
  // Selection has made the edges from the last block to the first.
  for (size_t Number = MF.Blocks.size(); Number-- != 0;)
    for (auto [No, Each] : llvm::enumerate(DAG.edges(Order.blocks()[Number])))
      for (auto [Position, Passed] : llvm::enumerate(Each.Args))
        if (SDValue Param = DAG.getParam(Each.Target, Position);
            !IsNamed[Param.Id])
          MF.Debug->EdgeArguments.push_back(
              {static_cast<uint32_t>(MF.Blocks[Number].FirstEdge + No),
               Translate(Passed), Translate(Param)});
}

void selectNotes(
    const SelectionDAG &DAG, const Schedule &Order,
    llvm::ArrayRef<SDValue> Roots,
    llvm::function_ref<std::optional<VirtReg>(SDValue)> FindRegister,
    MachineFunction &MF) {
  const debug::Notes &Old = DAG.getNotes();
  MF.Debug = std::make_shared<DebugNotes>();
  MF.Debug->WordBits = DAG.getPointerType().getSizeInBits();
  MF.Debug->IsBigEndian = DAG.getDataLayout().IsBigEndian;
  MF.Debug->NumBlocks = MF.Blocks.size();
  debug::Notes &New = MF.Debug->Selected;
  auto AddLocation = [&](SDValue V) {
    New.Locations.push_back(
        V && V.Id < Old.Locations.size() ? Old.Locations[V.Id] : 0);
  };
  New.Locations.reserve(Roots.size() + MF.Blocks.size());
  std::ranges::for_each(Roots, AddLocation);
  std::vector<uint32_t> Numbers(DAG.getNumBlocks(), UINT32_MAX);
  for (auto [Number, B] : llvm::enumerate(Order.blocks())) {
    Numbers[index(B)] = Number;
    AddLocation(DAG.getTerminator(B));
  }

  auto Keep = [&](SDValue V) {
    const Node &N = DAG[V];
    if (N.Opc == ISD::BlockParam && N.Block == BlockId::Entry)
      New.Terms.push_back(makeLeaf(DAG, Term::Argument,
                                   DAG.getEntryRegisters()[N.Payload], N.VT));
    else if (std::optional<VirtReg> Reg = FindRegister(V))
      New.Terms.push_back(makeLeaf(DAG, Term::Value, index(*Reg), N.VT));
    else
      return false;
    return true;
  };
  ValueTranslator Translator(DAG, New.Terms, Keep);
  // By block, and then as they were.
  std::vector<std::pair<uint32_t, uint32_t>> Ranks;
  for (auto [No, Each] : llvm::enumerate(Old.Bindings))
    if (Numbers[Each.Block] != UINT32_MAX)
      Ranks.emplace_back(Numbers[Each.Block], No);
  if (!llvm::is_sorted(Ranks))
    std::ranges::sort(Ranks);
  New.Bindings.reserve(Ranks.size());
  for (auto [Number, No] : Ranks) {
    debug::Binding &Each = New.Bindings.emplace_back(Old.Bindings[No]);
    const MachineBlock &Block = MF.Blocks[Number];
    llvm::ArrayRef<SDValue> Own =
        Roots.slice(Block.FirstInstr, Block.NumInstrs);
    Each.Block = Number;
    Each.Position =
        std::ranges::lower_bound(Own, SDValue{Each.Position}) - Roots.begin();
    Each.Value = Translator.translate(Each.Value.in(Old.Terms), Each.IsAddress);
  }
  // The arguments have their values before any code runs.
  for (debug::Binding &Each : New.Bindings)
    if (Each.Block == 0 && Each.Position <= 1)
      Each.Position = 0;

  addEdgeArguments(DAG, Order, Translator, MF);
  if (DAG.Info.Debug->DescribesCalls)
    for (auto [Source, MI] : llvm::enumerate(MF.Instrs))
      if (MF.getDesc(MI).isCall() &&
          ISD::hasRegisterAssignment(DAG.getOpcode(Roots[Source])))
        addCallArguments(DAG, Roots[Source], Source, Translator, *MF.Debug);
  MF.trackSources();
}

} // namespace dagsel
