#include "View/FunctionRecorder.h"

#include "View/BlockNames.h"
#include "View/PatternGroups.h"
#include "View/Trail.h"
#include "dagsel/DAGText/DAGReader.h"
#include "dagsel/ISel/SelectionTrace.h"
#include "dagsel/LLVMImport/IRListing.h"
#include "dagsel/LLVMImport/LLVMImporter.h"
#include "dagsel/Machine/MachineTrace.h"
#include "dagsel/Target/Subtarget.h"

namespace dagsel::view {

static Kind toKind(Stage S) { return static_cast<Kind>(Built + index(S)); }

struct FunctionRecorder::Progress {
  /// The stages that were asked for, and those with the ones before them.
  std::array<bool, KindNames.size()> IsAsked{}, IsNeeded{};
  bool WithPatterns = false;
  Function Made;
  llvm::raw_string_ostream NarrowingLog{Made.WhyWide};

  SelectionTrace Selection;
  MachineTrace Passes;
  BlockNames Naming{Passes.Namer};
  /// Of the latest graph.
  GraphNames Names;
  const SelectionDAG *Graph = nullptr;
  const Rewriter *Sweep = nullptr;

  IRListing Listing;
  NodeItems Makers, BuiltItems, CombinedItems;
  MachineItems SelectedItems;
};

FunctionRecorder::FunctionRecorder(Recorder &Owner) : Owner(Owner) {}
FunctionRecorder::~FunctionRecorder() = default;

llvm::Error FunctionRecorder::build(SymbolId Id, SelectionDAG &DAG,
                                    llvm::ArrayRef<Kind> Stages,
                                    bool WithPatterns) {
  Now = std::make_unique<Progress>();
  Now->Made.Name = Owner.getName(Id);
  Now->WithPatterns = WithPatterns;
  for (Kind K : Stages)
    for (Now->IsAsked[K] = true; K != IR; K = getSource(K))
      Now->IsNeeded[K] = true;
  if (Owner.Folds)
    Owner.Folds.emplace();
  if (!Owner.Importer)
    return Owner.Source->buildFunction(Id, DAG);
  if (llvm::Error Failure =
          Owner.Importer->buildAndList(Id, DAG).moveInto(Now->Listing))
    return Failure;
  Now->Made.Stages[IR] =
      makeIRView(Now->Listing, Now->Naming.nameIR(Now->Listing),
                 Owner.Sources ? &*Owner.Sources : nullptr);
  Now->Makers = findMakers(Now->Listing, DAG);
  return llvm::Error::success();
}

Function FunctionRecorder::finish() {
  for (std::optional<View> &V : Now->Made.Stages)
    if (V)
      for (Block &Each : V->Blocks)
        Each.Whole = Now->Passes.Namer.getWhole(Each.Name);
  return std::move(Now->Made);
}

bool FunctionRecorder::wantsStage(Stage S) const {
  return Now->IsNeeded[toKind(S)];
}

SelectionTrace *FunctionRecorder::getSelectionTrace() {
  return Now->WithPatterns ? &Now->Selection : nullptr;
}

MachineTrace *FunctionRecorder::getMachineTrace() { return &Now->Passes; }

llvm::raw_ostream *FunctionRecorder::getNarrowingLog() {
  return &Now->NarrowingLog;
}

void FunctionRecorder::observeSweep(Stage, const Rewriter &Sweep,
                                    const SelectionDAG &) {
  Now->Sweep = &Sweep;
}

void FunctionRecorder::nameBlocks(Kind K, const SelectionDAG &DAG) {
  const auto &Stages = Now->Made.Stages;
  if (Now->Sweep)
    Now->Names = {{},
                  Now->Naming.nameSwept(DAG, *Now->Sweep, *Stages[Built],
                                        Now->BuiltItems)};
  else if (K == Built && Owner.Unoptimized)
    Now->Names = {{}, Now->Naming.nameBuilt({})};
  else if (K == Built && Owner.Reader)
    Now->Names = {Owner.Reader->getNames().Values,
                  Now->Naming.nameBuilt(Owner.Reader->getNames().Blocks)};
  else if (K == Built)
    Now->Names.Blocks =
        Now->Naming.nameBuilt(DAG, Now->Listing, *Stages[IR], Now->Makers);
}

TextOptions FunctionRecorder::chooseText(Kind K,
                                         const SelectionDAG &DAG) const {
  TextOptions Options{&Now->Names, Owner.getSymbolNumbers(), KindNames[K],
                      !Owner.Settings.FoldWhileBuilding && K == Built};
  // The text must say what the graph is, to be read back.
  if (K == Built && Owner.Reader && !Owner.Reader->getStage().empty())
    Options.Stage = Owner.Reader->getStage();
  else if (K == Built && DAG.hasEntryRegisters())
    Options.Stage = KindNames[Legalized];
  return Options;
}

void FunctionRecorder::observe(Stage S, const SelectionDAG &DAG,
                               const Subtarget &) {
  Kind K = toKind(S);
  auto &Stages = Now->Made.Stages;
  nameBlocks(K, DAG);
  TextOptions Options = chooseText(K, DAG);
  if (Owner.Selection && Now->IsAsked[K])
    Owner.Selection->addFunction(DAG, Options.ShowDead);
  NodeItems &ItemOf = K == Built ? Now->BuiltItems : Now->CombinedItems;
  View &Made = Stages[K].emplace(makeGraphView(K, DAG, Options, ItemOf));
  Now->Graph = &DAG;
  // Selection keeps the order of the blocks.
  if (K == Combined)
    for (const Block &Each : Made.Blocks)
      Now->Passes.BlockNames.push_back(Each.Name);

  bool IsFromIR = K == Built && Stages[IR];
  if (Owner.Folds && IsFromIR)
    Owner.Folds->moveInto(Made, DAG, Options, Now->Makers,
                          Now->Listing.FoldSubjects);
  else if (Owner.Folds)
    Owner.Folds->moveInto(Made, DAG, Options, Now->BuiltItems);
  ViewedGraph To{DAG, Options, ItemOf, Made};
  if (IsFromIR)
    linkToIR(Now->Listing, Now->Makers, *Stages[IR], To);
  else if (K != Built)
    linkToBuilt(Now->Sweep, Now->BuiltItems, *Stages[Built], To);
  if (!Owner.ProbedFold.empty())
    addObstacles(Made, DAG, Options, ItemOf, Owner.ProbedFold,
                 Owner.Settings.OptLevel != 0);
}

void FunctionRecorder::observe(Stage S, const MachineFunction &MF,
                               const Subtarget &Target) {
  Kind K = toKind(S);
  auto &Stages = Now->Made.Stages;
  MachineItems Items;
  View &Made = Stages[K].emplace(makeMachineView(K, MF, Items));
  if (K == Selected) {
    if (Now->WithPatterns)
      addPatternGroups({*Now->Graph, *Stages[Combined], Now->CombinedItems, MF,
                        Items, Now->Selection},
                       Made);
    Now->SelectedItems = std::move(Items);
    return;
  }
  linkToSelected(MF, Now->SelectedItems, *Stages[Selected], Items, Made);
  if (Now->IsNeeded[Assembly])
    Stages[Assembly] = makeAssemblyView(MF, Target.getEmitter(), Made, Items);
}

} // namespace dagsel::view
