#include "ISel/Notes.h"

#include "dagsel/Machine/DebugNotes.h"
#include "dagsel/SelectionDAG/DebugValues.h"

#include <numeric>

namespace dagsel {

using debug::Term;

static constexpr uint32_t Unreachable = UINT32_MAX;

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
  MF.Debug->EdgeArguments.reserve(MF.EdgeArgs.size());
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

/// Gives them the numbers of their blocks, and keeps their order within each.
static std::vector<debug::Binding>
sortByBlock(llvm::ArrayRef<debug::Binding> Old,
            llvm::ArrayRef<uint32_t> Numbers, size_t NumBlocks) {
  std::vector<uint32_t> Next(NumBlocks + 1);
  for (const debug::Binding &Each : Old)
    if (Numbers[Each.Block] != Unreachable)
      ++Next[Numbers[Each.Block] + 1];
  std::partial_sum(Next.begin(), Next.end(), Next.begin());
  std::vector<debug::Binding> New;
  // Those that follow values across edges will be added.
  New.reserve(2 * size_t{Next.back()});
  New.resize(Next.back());
  for (debug::Binding Each : Old) {
    Each.Block = Numbers[Each.Block];
    if (Each.Block != Unreachable)
      New[Next[Each.Block]++] = Each;
  }
  return New;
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
  std::vector<uint32_t> Numbers(DAG.getNumBlocks(), Unreachable);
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
  New.Terms.reserve(Old.Terms.size() + 2 * MF.EdgeArgs.size());
  New.Bindings = sortByBlock(Old.Bindings, Numbers, MF.Blocks.size());
  uint32_t Position = 0;
  for (debug::Binding &Each : New.Bindings) {
    const MachineBlock &Block = MF.Blocks[Each.Block];
    Position = std::max(Position, Block.FirstInstr);
    while (Position != Block.FirstInstr + Block.NumInstrs &&
           Roots[Position].Id < Each.Position)
      ++Position;
    Each.Position = Position;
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
