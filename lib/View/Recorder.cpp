#include "dagsel/View/Recorder.h"

#include "View/PatternGroups.h"
#include "dagsel/Compiler/FailureSource.h"
#include "dagsel/DAGText/DAGReader.h"
#include "dagsel/DAGText/NearestNames.h"
#include "dagsel/LLVMImport/IRListing.h"
#include "dagsel/LLVMImport/LLVMImporter.h"
#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/SelectionDAG/Rewriter.h"
#include "dagsel/Target/Subtarget.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel::view {

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

static Kind toKind(Stage S) { return static_cast<Kind>(Built + index(S)); }

Recorder::~Recorder() = default;

Expected<std::unique_ptr<Recorder>> Recorder::open(llvm::MemoryBufferRef Input,
                                                   CompilerOptions Options,
                                                   IRParser ParseIR) {
  std::unique_ptr<Recorder> Self(new Recorder);
  auto Adopt = [&](auto Parsed, auto *&Typed) {
    if (Parsed) {
      Typed = Parsed->get();
      Self->Source = std::move(*Parsed);
    }
    return Parsed.takeError();
  };
  if (Error Failure = DAGReader::recognizes(Input)
                          ? Adopt(DAGReader::parse(Input), Self->Reader)
                          : Adopt(ParseIR(Input), Self->Importer))
    return Failure;

  Self->M.TargetTriple = Self->Source->getTargetTriple();
  Self->Settings = Options;
  Options.Output = FileType::None;
  Options.Observer = Self.get();
  if (Error Failure = Compiler::create(Self->M, Options, llvm::nulls())
                          .moveInto(Self->Pipeline))
    return Failure;
  if (Error Failure = Self->Source->declareSymbols(
          Self->M, Self->Pipeline->getSubtarget().getLowering(), Options.IsPIC))
    return Failure;
  return Self;
}

llvm::ArrayRef<uint32_t> Recorder::getSymbolNumbers() const {
  return Reader ? Reader->getSymbolNumbers() : llvm::ArrayRef<uint32_t>();
}

std::string Recorder::getName(SymbolId Id) const {
  std::string Name = M[Id].Name.str();
  llvm::raw_string_ostream OS(Name);
  if (Name.empty())
    writeSymbol(OS, M, Id, getSymbolNumbers());
  return Name;
}

Expected<SymbolId> Recorder::findFunction(StringRef Name) const {
  std::vector<StringRef> Known;
  for (StringRef Spelling : {Name, Name.drop_front(Name.starts_with("@"))})
    for (SymbolId Id : Source->functions())
      if (getName(Id) == Spelling)
        return Id;
  if (M.findSymbol(Name) != SymbolId::None)
    return llvm::createStringError("'" + Name +
                                   "' is not a function with a body here");
  for (SymbolId Id : Source->functions())
    Known.push_back(M[Id].Name);
  std::string Hint = suggestNames(Name, Known);
  return llvm::createStringError("there is no function '" + Name + "'" +
                                 (Hint.empty() ? "; --list names them" : Hint));
}

void Recorder::writeHeader(llvm::raw_ostream &OS) const {
  writeModuleHeader(OS, M, Selection ? &*Selection : nullptr,
                    getSymbolNumbers());
}

void Recorder::traceFolds() {
  Pipeline->getDAG().setObserver(&Folds.emplace());
}

SelectionTrace *Recorder::getSelectionTrace() {
  return Wanted[Combined] && Wanted[Selected] ? &Trace : nullptr;
}

Error Recorder::build(SymbolId Id) {
  NodesOfIR.clear();
  if (!Wanted[IR] || !Importer)
    return Pipeline->buildFunction(
        [&](SelectionDAG &DAG) { return Source->buildFunction(Id, DAG); });
  Expected<IRListing> Listing = Importer->buildAndList(Id, Pipeline->getDAG());
  if (!Listing)
    return Listing.takeError();
  Current.Stages[IR] = makeIRView(*Listing);
  for (IRListing::Value &Each : Listing->Arguments)
    NodesOfIR.push_back(std::move(Each.Nodes));
  for (IRListing::Block &Block : Listing->Blocks)
    for (IRListing::Value &Each : Block.Instructions)
      NodesOfIR.push_back(std::move(Each.Nodes));
  return Error::success();
}

Expected<Function> Recorder::record(SymbolId Id, llvm::ArrayRef<Kind> Stages,
                                    bool WithSources) {
  Wanted = {};
  for (Kind K : Stages) {
    Wanted[K] = true;
    for (; WithSources && K != IR; K = view::getSource(K))
      Wanted[view::getSource(K)] = true;
  }
  Current = {getName(Id), {}};
  LastSweep = nullptr;
  if (Folds)
    Folds.emplace();
  SelectedItems.clear();
  if (Error Failure = build(Id))
    return Failure;
  if (Error Failure = Pipeline->compileFunction())
    return addFailureSource(std::move(Failure), *Source, M, Id, Settings);
  return std::move(Current);
}

bool Recorder::wantsStage(Stage S) const {
  return Wanted[toKind(S)] || (S == Stage::Allocated && Wanted[Assembly]);
}

void Recorder::observeSweep(Stage, const Rewriter &Sweep,
                            const SelectionDAG &) {
  LastSweep = &Sweep;
}

static void addOrigin(View &Made, uint32_t Position, uint32_t Origin) {
  if (Position != None && Origin != None &&
      !llvm::is_contained(Made.Items[Position].Origins, Origin))
    Made.Items[Position].Origins.push_back(Origin);
}

void Recorder::linkGraph(View &Made, const SelectionDAG &DAG,
                         const NodeItems &ItemOf) {
  if (Made.Stage == Built) {
    for (auto [Position, Nodes] : llvm::enumerate(NodesOfIR))
      for (SDValue V : Nodes)
        addOrigin(Made, ItemOf[V.Id], Position);
    return;
  }
  if (!Current.Stages[Built])
    return;
  for (SDValue New{1}; New.Id != DAG.size(); ++New.Id) {
    SDValue Old = LastSweep ? LastSweep->getOrigin(New) : New;
    addOrigin(Made, ItemOf[New.Id], BuiltItems[Old.Id]);
  }
  for (SDValue Old{1}; LastSweep && Old.Id != BuiltItems.size(); ++Old.Id)
    addOrigin(Made, ItemOf[LastSweep->getReplacement(Old).Id],
              BuiltItems[Old.Id]);
  adoptMergedNodes(*Current.Stages[Built], Made);
}

void Recorder::observe(Stage S, const SelectionDAG &DAG, const Subtarget &) {
  Kind K = toKind(S);
  TextOptions Options{.SymbolNumbers = getSymbolNumbers(),
                      .Stage = KindNames[K],
                      .ShowDead = !Settings.FoldWhileBuilding && K == Built};
  if (Reader && !LastSweep) {
    Options.Names = &Reader->getNames();
    if (K == Built && !Reader->getStage().empty())
      Options.Stage = Reader->getStage();
  }
  if (Selection)
    Selection->addFunction(DAG, Options.ShowDead);
  NodeItems ItemOf;
  View &Made =
      Current.Stages[K].emplace(makeGraphView(K, DAG, Options, ItemOf));
  linkGraph(Made, DAG, ItemOf);
  (K == Built ? BuiltItems : CombinedItems) = std::move(ItemOf);
  CombinedGraph = &DAG;
  if (Folds)
    Folds->moveInto(Made, DAG, Options, BuiltItems);
}

void Recorder::observe(Stage S, const MachineFunction &MF,
                       const Subtarget &Target) {
  Kind K = toKind(S);
  MachineItems Items;
  View &Made = Current.Stages[K].emplace(makeMachineView(K, MF, Items));
  if (K == Selected && getSelectionTrace())
    addPatternGroups({*CombinedGraph, *Current.Stages[Combined], CombinedItems,
                      MF, Items, Trace},
                     Made);
  if (K == Selected)
    SelectedItems = Items.OfInstr;
  else
    for (auto [Position, MI] : llvm::zip(Items.OfInstr, MF.Instrs))
      if (uint32_t Source = MF.getFacts(MI).Source;
          Position != None && Source < SelectedItems.size())
        addOrigin(Made, Position, SelectedItems[Source]);
  if (K == Allocated && Wanted[Assembly])
    Current.Stages[Assembly] = makeAssemblyView(MF, Target.getEmitter(), Items);
}

} // namespace dagsel::view
