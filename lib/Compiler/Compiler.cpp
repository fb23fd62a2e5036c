#include "dagsel/Compiler/Compiler.h"

#include "Compiler/Demands.h"
#include "Compiler/Threads.h"
#include "Compiler/Timing.h"
#include "dagsel/Compiler/FailureSource.h"
#include "dagsel/Compiler/FrameLog.h"
#include "dagsel/Compiler/TargetPlugin.h"
#include "dagsel/DAGText/Printer.h"
#include "dagsel/Emit/AssemblyJob.h"
#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/ISel/InstructionSelector.h"
#include "dagsel/ISel/SelectionTrace.h"
#include "dagsel/Machine/CustomInserter.h"
#include "dagsel/Machine/DebugNotes.h"
#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/Machine/MachineTrace.h"
#include "dagsel/Machine/Passes.h"
#include "dagsel/Module/Module.h"
#include "dagsel/Object/ObjectFile.h"
#include "dagsel/Optimize/Optimizer.h"
#include "dagsel/SelectionDAG/Rewriter.h"
#include "dagsel/SelectionDAG/TargetLowering.h"

#include <forward_list>

using llvm::Error;
using llvm::Expected;

namespace dagsel {

const char *getPhaseName(Phase P) {
  static constexpr std::array<const char *, NumPhases> Names = {
      "import", "optimize", "legalize", "select", "allocate",
      "frame",  "layout",   "emit",     "inspect"};
  return Names[index(P)];
}

static Expected<std::unique_ptr<Subtarget>>
findSubtarget(const CompilerOptions &Known, const SubtargetOptions &Options) {
  llvm::StringRef Architecture = Options.Triple.split('-').first;
  std::unique_ptr<Subtarget> Found;
  const TargetPlugin *Maker = nullptr;
  for (const TargetPlugin *Plugin : Known.Plugins) {
    llvm::StringRef Own = Plugin->Architecture;
    if (Plugin == Maker || (!Own.empty() && Own != Architecture))
      continue;
    if (llvm::StringRef(Plugin->Version) != DAGSEL_VERSION)
      return llvm::createStringError(
          (Own.empty() ? "a target's extension" : "the target '" + Own + "'") +
          " was built with dagsel " + Plugin->Version +
          "; build it again with " DAGSEL_VERSION);
    std::string Refusal;
    std::unique_ptr<Subtarget> Made = Plugin->Create(Options, Refusal);
    if (!Made && Own.empty() && Refusal.empty())
      continue;
    if (!Made)
      return llvm::createStringError(Refusal);
    if (Found)
      return llvm::createStringError("two of the loaded libraries are for '" +
                                     Architecture + "'; load only one");
    Found = std::move(Made);
    Maker = Plugin;
  }
  if (Found)
    return Found;
  return Known.CreateSubtarget(Options);
}

static std::string addFeatures(llvm::StringRef Own,
                               const CompilerOptions &Options) {
  bool HasBoth = !Own.empty() && !Options.Features.empty();
  return (Own + (HasBoth ? "," : "") + Options.Features).str();
}

class Compiler::Pipeline {
public:
  Pipeline(Module &M, const CompilerOptions &Options,
           std::unique_ptr<Subtarget> Default, llvm::raw_ostream &Out);

  void startFile();
  Error buildFunction(llvm::function_ref<Error(SelectionDAG &)> Build);
  Error compileFunction(Stage Last);
  Error finish();

  Module &M;
  const CompilerOptions Options;
  const std::unique_ptr<Subtarget> DefaultTarget;
  SelectionDAG Input;
  MachineFunction MF;
  FileWriter *Writer = nullptr;
  /// Only at -O3.
  std::optional<FunctionOptimizer> Optimizer;

private:
  struct Variant {
    std::string CPU, Features;
    std::unique_ptr<Subtarget> Target;
    /// With the option's.
    std::string AllFeatures;
  };

  // The steps.
  Error optimize();
  Error chooseSubtarget();
  Error applyOwnCombine();
  Error legalizeAside();
  Error legalize();
  Error select();
  Error runSelectionHooks();
  Error allocateRegisters();
  Error layOutFrame();
  Error layOutBlocks();
  Error emit();

  Expected<const Subtarget &> findVariant(const SelectionDAG &DAG);
  AssemblyJob startJob() const;
  Error inspect(Stage S);
  bool isWanted(Stage S) const {
    return Options.Observer && Options.Observer->wantsStage(S);
  }
  bool isDoneAfter(Stage S) const;
  Error nameFunction(Error Failure) const;

  llvm::raw_ostream &Out;
  std::unique_ptr<FileWriter> OwnWriter;
  /// Machine functions refer to the strings of these two.
  std::forward_list<Variant> Variants;
  const std::string OwnFeatures = addFeatures(Options.DefaultFeatures, Options);
  /// The one that findVariant gave last, or null for the default.
  const Variant *LastVariant = nullptr;

  // The function that is on its way.
  const Subtarget *Target = nullptr;
  SymbolId Function = SymbolId::None;
  const SelectionDAG *Graph = nullptr;
  /// It was legalized as it was built, or is a snapshot from a `.dag` file.
  bool IsLegalAlready = false, WasBuiltLegal = false;
  /// It has no floats of its own, and may not be given any.
  bool IsIntegerOnly = false;

  SelectionDAG Scratch;
  Rewriter Sweeper;
  InstructionSelector Selector;
  std::optional<MachinePasses> Passes{std::in_place};
};

Compiler::Pipeline::Pipeline(Module &M, const CompilerOptions &Options,
                             std::unique_ptr<Subtarget> Default,
                             llvm::raw_ostream &Out)
    : M(M), Options(Options), DefaultTarget(std::move(Default)),
      Input(M, DefaultTarget->getLowering().getDataLayout()), Out(Out),
      Scratch(M, Input.getDataLayout()) {
  startFile();
  Input.setTarget(&DefaultTarget->getLowering());
  Input.setFolding(Options.FoldWhileBuilding);
  // A refusal comes up again in chooseSubtarget.
  Input.FindTarget = [this](const SelectionDAG &DAG) {
    Expected<const Subtarget &> Found = findVariant(DAG);
    if (Found)
      return &Found->getLowering();
    consumeError(Found.takeError());
    return &DefaultTarget->getLowering();
  };
  Sweeper.setRecordOrigins(Options.Observer != nullptr);
  Selector.setFastTier(Options.OptLevel == 0);
  Input.WantsHints = Options.OptLevel > 2;
  if (Input.WantsHints)
    Optimizer.emplace(M);
}

AssemblyJob Compiler::Pipeline::startJob() const {
  AssemblyJob Job;
  Job.Triple = M.TargetTriple;
  Job.Target = &DefaultTarget->getEmitter();
  Job.Parts = {
      {0, Options.CPU,
       (Job.Target->getFormat().AssemblerFeatures + "," + OwnFeatures).str()}};
  Job.IsPIC = Options.IsPIC;
  Job.IncludeDirs = Options.IncludeDirs;
  Job.TakeObject = Options.TakeObject;
  Job.Out = &Out;
  Job.SplitDebugOut = M.Debug ? Options.SplitDebugOut : nullptr;
  Job.Warn = Options.WarnOfAssembly;
  return Job;
}

void Compiler::Pipeline::startFile() {
  const TargetEmitter &Emitter = DefaultTarget->getEmitter();
  FileType Type = Options.Writer ? FileType::None : Options.Output;
  auto Write = [this](ObjectFile &File, const TargetEmitter &For) {
    if (Options.TakeObject)
      return Options.TakeObject(File, For);
    if (Options.SplitDebugOut && M.Debug) {
      ObjectFile Apart = File.takeSplitSections();
      ElfTarget Plain{For.getFormat().Elf.Machine, For.getFormat().Elf.Flags};
      cantFail(writeElf(Apart, Plain, *Options.SplitDebugOut));
    }
    return writeElf(File, For.getFormat().Elf, Out);
  };
  if (Type == FileType::Object && M.HasAssembly && Options.Assemble)
    OwnWriter = createAssemblingWriter(M, startJob(), Options.Assemble);
  else if (Type == FileType::Object)
    OwnWriter = createObjectBuilder(M, Emitter, Options.IsPIC, Write);
  else if (Type == FileType::Assembly)
    OwnWriter = createAssemblyWriter(M, Emitter, Options.IsPIC, Out);
  if (Type != FileType::None && Options.OptLevel != 0)
    OwnWriter = createOutliner(M, std::move(OwnWriter));
  Writer = OwnWriter ? OwnWriter.get() : Options.Writer;
}

Error Compiler::Pipeline::compileFunction(Stage Last) {
  struct Step {
    Error (Pipeline::*Run)();
    Phase TimedAs;
    std::optional<Stage> Reaches;
  };
  static constexpr std::array<Step, 9> Steps = {{
      {&Pipeline::chooseSubtarget, Phase::Import, Stage::Built},
      {&Pipeline::applyOwnCombine, Phase::Legalize, std::nullopt},
      {&Pipeline::legalizeAside, Phase::Inspect, Stage::Legalized},
      {&Pipeline::legalize, Phase::Legalize, Stage::Combined},
      {&Pipeline::select, Phase::Select, Stage::Selected},
      {&Pipeline::allocateRegisters, Phase::Allocate, std::nullopt},
      {&Pipeline::layOutFrame, Phase::Frame, std::nullopt},
      {&Pipeline::layOutBlocks, Phase::Layout, Stage::Allocated},
      {&Pipeline::emit, Phase::Emit, std::nullopt},
  }};

  Function = Input.Info.Symbol;
  if (Optimizer)
    if (Error Invalid = timePhase(Options.Times, Phase::Optimize,
                                  [&] { return optimize(); }))
      return Invalid;
  for (const Step &S : Steps) {
    if (S.TimedAs == Phase::Allocate && Last == Stage::Selected)
      break;
    if (S.Reaches == Stage::Legalized && !isWanted(Stage::Legalized))
      continue;
    if (Error Failure = timePhase(Options.Times, S.TimedAs,
                                  [&] { return (this->*S.Run)(); }))
      return Failure;
    if (!S.Reaches || !(Options.Verify || Options.Observer))
      continue;
    if (Error Failure = timePhase(Options.Times, Phase::Inspect,
                                  [&] { return inspect(*S.Reaches); }))
      return Failure;
    if (isDoneAfter(*S.Reaches))
      break;
  }
  return Error::success();
}

bool Compiler::Pipeline::isDoneAfter(Stage S) const {
  if (Writer || !Options.Observer)
    return false;
  for (unsigned Later = index(S) + 1; Later <= index(Stage::Allocated); ++Later)
    if (isWanted(static_cast<Stage>(Later)))
      return false;
  return true;
}

/// The observer comes first, so that it can show a graph that is wrong.
Error Compiler::Pipeline::inspect(Stage S) {
  if (S >= Stage::Selected) {
    if (isWanted(S))
      Options.Observer->observe(S, MF, *Target);
    return Error::success();
  }
  if (Options.Observer && S != Stage::Built && !IsLegalAlready)
    Options.Observer->observeSweep(S, Sweeper, *Graph);
  if (isWanted(S))
    Options.Observer->observe(S, *Graph, *Target);
  if (!Options.Verify)
    return Error::success();
  return verifyFunction(*Graph,
                        S == Stage::Built ? nullptr : &Target->getLowering());
}

Error Compiler::Pipeline::nameFunction(Error Failure) const {
  if (!Failure)
    return Failure;
  return llvm::createStringError("in function '" + M[Function].Name +
                                 "': " + toString(std::move(Failure)));
}

/// As in llc, a function's own CPU wins over the option, and the option's
/// features are applied after the function's.
Expected<const Subtarget &>
Compiler::Pipeline::findVariant(const SelectionDAG &DAG) {
  LastVariant = nullptr;
  if (DAG.CPU.empty() && DAG.Features.empty())
    return *DefaultTarget;
  for (const Variant &Known : Variants)
    if (Known.CPU == DAG.CPU && Known.Features == DAG.Features)
      return *(LastVariant = &Known)->Target;
  std::string Features = addFeatures(
      DAG.Features.empty() ? Options.DefaultFeatures : DAG.Features, Options);
  // A function's own features do not change how it is called.
  TargetChoices Choices = M.Choices;
  Choices.ABI = DefaultTarget->getLowering().getPlatformABI().Name;
  Expected<std::unique_ptr<Subtarget>> Made = findSubtarget(
      Options,
      {M.TargetTriple, DAG.CPU.empty() ? llvm::StringRef(Options.CPU) : DAG.CPU,
       Features, Options.IsPIC, /*IsForFunction=*/true,
       Options.LinksStaticLibraries, std::move(Choices)});
  if (!Made)
    return Made.takeError();
  LastVariant =
      &Variants.emplace_front(Variant{DAG.CPU.str(), DAG.Features.str(),
                                      std::move(*Made), std::move(Features)});
  return *LastVariant->Target;
}

Error Compiler::Pipeline::buildFunction(
    llvm::function_ref<Error(SelectionDAG &)> Build) {
  Input.offerToLegalize(Options.OptLevel == 0 && Options.FoldWhileBuilding &&
                        !Options.Combine);
  Error Failure = Build(Input);
  WasBuiltLegal = Input.isLegalizing();
  Input.offerToLegalize(false);
  // A refusal may be of a node that is dead, and a call that returns twice
  // forbids tail calls that came before it.
  if (!WasBuiltLegal ||
      !(Failure || Input.hasFailed() || Input.Info.CallsReturnsTwice))
    return Failure;
  consumeError(std::move(Failure));
  WasBuiltLegal = false;
  return Build(Input);
}

/// The next step reports a graph that has failed or is missing.
Error Compiler::Pipeline::optimize() {
  if (Input.hasFailed() || Function == SymbolId::None)
    return Error::success();
  if (Options.Verify)
    if (Error Invalid = verifyFunction(Input))
      return Invalid;
  Optimizer->run(Input);
  return Error::success();
}

Error Compiler::Pipeline::chooseSubtarget() {
  if (Input.hasFailed())
    return Input.takeError();
  if (Function == SymbolId::None)
    return llvm::createStringError("no function has been built");
  Expected<const Subtarget &> Found = findVariant(Input);
  if (!Found)
    return nameFunction(Found.takeError());
  Target = &*Found;
  Input.setTarget(&Target->getLowering());
  PlatformABI ABI = Target->getLowering().getPlatformABI();
  if (Error Refusal = checkProtections(Input.Info, ABI))
    return nameFunction(std::move(Refusal));
  if (!ABI.FloatRefusal.empty() && hasFloats(Input))
    return nameFunction(llvm::createStringError(ABI.FloatRefusal));
  IsIntegerOnly = Input.Info.NoImplicitFloat && !hasFloatsOrVectors(Input);
  Graph = &Input;
  IsLegalAlready = Input.hasEntryRegisters();
  bool IsSnapshot = !std::exchange(WasBuiltLegal, false) && IsLegalAlready;
  return IsSnapshot ? verifyFunction(Input, &Target->getLowering())
                    : Error::success();
}

/// It gets sweeps of its own, so that it sees none of the legalizer's work.
Error Compiler::Pipeline::applyOwnCombine() {
  if (!Options.Combine || IsLegalAlready)
    return Error::success();
  Sweeper.sweep(Input, Scratch, {.Custom = Options.Combine});
  if (Scratch.hasFailed())
    return Scratch.takeError();
  if (Error Invalid = verifyFunction(Scratch))
    return Invalid;
  Sweeper.sweep(Scratch, Input, {});
  return Input.takeError();
}

/// Legalizing and combining share a sweep, so the graph between them exists
/// only for those who ask to see it.
Error Compiler::Pipeline::legalizeAside() {
  if (IsLegalAlready)
    return Error::success();
  Sweeper.sweep(
      Input, Scratch,
      {.Target = &Target->getLowering(), .IsQuick = Options.OptLevel == 0});
  Graph = &Scratch;
  return Scratch.takeError();
}

Error Compiler::Pipeline::legalize() {
  if (IsLegalAlready)
    return Error::success();
  Input.setFolding(true);
  SelectionDAG &Legal = Sweeper.legalize(Input, Scratch, Target->getLowering(),
                                         Options.OptLevel != 0);
  Input.setFolding(Options.FoldWhileBuilding);
  Graph = &Legal;
  return Legal.takeError();
}

/// Rearranges a list as the items that it is about have been.
template <typename T>
static void followOrigins(std::vector<T> &List,
                          llvm::ArrayRef<uint32_t> Origins) {
  std::vector<T> Old = std::exchange(List, {});
  for (uint32_t Origin : Origins)
    List.push_back(Old[Origin]);
}

Error Compiler::Pipeline::runSelectionHooks() {
  if (llvm::none_of(MF.Instrs, [&](MachineInstr MI) {
        return MF.getDesc(MI).usesCustomInserter() ||
               MF.getDesc(MI).hasPostISelHook();
      }))
    return Error::success();
  CustomInserter Inserter(MF);
  if (Error Failure = Inserter.run(Target->getInstrInfo()))
    return nameFunction(std::move(Failure));
  if (MF.Debug)
    MF.Debug->renumber(MF);
  if (SelectionTrace *Trace =
          Options.Observer ? Options.Observer->getSelectionTrace() : nullptr) {
    Trace->RootOfInstr.resize(MF.OldInstrs.size(), SelectionTrace::NoRoot);
    followOrigins(Trace->RootOfInstr, Inserter.InstrOrigins);
    followOrigins(Trace->Blocks, Inserter.BlockOrigins);
    Trace->ValueOfRegister.resize(MF.VirtRegClasses.size());
  }
  if (MachineTrace *Trace =
          Options.Observer ? Options.Observer->getMachineTrace() : nullptr;
      Trace && !Trace->BlockNames.empty()) {
    std::vector<std::string> &Names = Trace->BlockNames;
    followOrigins(Names, Inserter.BlockOrigins);
    for (size_t I = 1; I != Names.size(); ++I)
      if (Inserter.BlockOrigins[I] == Inserter.BlockOrigins[I - 1])
        Names[I] = Trace->Namer.addPartOf(Names[I]);
  }
  return Error::success();
}

Error Compiler::Pipeline::select() {
  Error Failure = Selector.select(
      *Graph, Target->getSelector(), MF,
      Options.Observer ? Options.Observer->getSelectionTrace() : nullptr);
  if (!Failure && MF.Tables->HasSelectionHooks) [[unlikely]]
    Failure = runSelectionHooks();
  if (!Failure && IsIntegerOnly)
    Failure = nameFunction(
        checkOnlyIntegerRegisters(MF, *Graph, Target->getSelector()));
  if (!Failure && Options.AfterSelection) {
    Options.AfterSelection(MF);
    if (MF.Debug)
      MF.Debug->renumber(MF);
  }
  if (!Failure && Options.Observer)
    MF.trackSources(Options.Observer->getMachineTrace());
  return Failure;
}

Error Compiler::Pipeline::allocateRegisters() {
  MF.IsOptimized = Options.OptLevel != 0;
  return nameFunction(
      Passes->allocateRegisters(MF, Target->getInstrInfo(), Options.Verify));
}

Error Compiler::Pipeline::layOutFrame() {
  return nameFunction(Passes->layOutFrame(MF, Target->getInstrInfo()));
}

Error Compiler::Pipeline::layOutBlocks() {
  if (Error Fault = Passes->layOutBlocks(
          MF, Target->getInstrInfo(), Options.Narrow,
          Options.Observer ? Options.Observer->getNarrowingLog() : nullptr))
    return nameFunction(std::move(Fault));
  if (Options.Frames)
    Options.Frames->add(MF);
  if (Options.AfterAllocation)
    Options.AfterAllocation(MF);
  return Error::success();
}

Error Compiler::Pipeline::emit() {
  if (Error Misfit = Passes->checkFinished(MF))
    return nameFunction(std::move(Misfit));
  if (!Writer)
    return Error::success();
  if (M.HasAssembly) {
    MF.CPU = LastVariant && !LastVariant->CPU.empty() ? LastVariant->CPU
                                                      : Options.CPU;
    MF.Features = LastVariant ? LastVariant->AllFeatures : OwnFeatures;
  }
  if (!M[Function].IsDefined)
    M.change([&] { M[Function].IsDefined = true; });
  Passes->describe(MF, Target->getInstrInfo());
  return nameFunction(Writer->addFunction(MF, Target->getEmitter()));
}

Error Compiler::Pipeline::finish() {
  if (!Writer)
    return Error::success();
  if (M.Debug) {
    M.Debug->SplitFile = Options.SplitDebugName;
    // Writing it takes much memory, and pages that were used are the cheapest.
    Passes.emplace();
    MF = {};
  }
  return timePhase(Options.Times, Phase::Emit,
                   [&] { return Writer->finish(); });
}

Compiler::Compiler(std::unique_ptr<Pipeline> Self) : Self(std::move(Self)) {}
Compiler::~Compiler() = default;

Expected<std::unique_ptr<Compiler>>
Compiler::create(Module &M, const CompilerOptions &Options,
                 llvm::raw_ostream &Out) {
  if (!Options.Triple.empty())
    M.TargetTriple = Options.Triple;
  else if (M.TargetTriple.empty())
    M.TargetTriple = DAGSEL_HOST_TRIPLE;
  if (!Options.Writer) {
    M.FunctionSections = Options.FunctionSections;
    M.DataSections = Options.DataSections;
  }
  Expected<std::unique_ptr<Subtarget>> Default = findSubtarget(
      Options,
      {M.TargetTriple, Options.CPU,
       addFeatures(Options.DefaultFeatures, Options), Options.IsPIC,
       /*IsForFunction=*/false, Options.LinksStaticLibraries, M.Choices});
  if (!Default)
    return Default.takeError();
  if ((*Default)->getLowering().getDataLayout().IsBigEndian !=
      (*Default)->getEmitter().getFormat().IsBigEndian)
    return llvm::createStringError("the target's DataLayout and its "
                                   "ObjectFormat differ in their byte order");
  return std::unique_ptr<Compiler>(new Compiler(
      std::make_unique<Pipeline>(M, Options, std::move(*Default), Out)));
}

const Subtarget &Compiler::getSubtarget() const { return *Self->DefaultTarget; }
FileWriter *Compiler::getWriter() { return Self->Writer; }
void Compiler::expectAssembly() { Self->startFile(); }
SelectionDAG &Compiler::getDAG() { return Self->Input; }
Error Compiler::buildFunction(llvm::function_ref<Error(SelectionDAG &)> Build) {
  return timePhase(Self->Options.Times, Phase::Import,
                   [&] { return Self->buildFunction(Build); });
}
Error Compiler::compileFunction() {
  return Self->compileFunction(Stage::Allocated);
}
Error Compiler::finish() { return Self->finish(); }

Expected<MachineFunction &> Compiler::selectFunction() {
  if (Error Failure = Self->compileFunction(Stage::Selected))
    return Failure;
  if (Self->Optimizer)
    Self->Optimizer->forget(Self->MF.Info.Symbol);
  return Self->MF;
}

Module Compiler::restart() {
  Module Empty;
  Empty.TargetTriple = std::move(Self->M.TargetTriple);
  Empty.Choices = std::move(Self->M.Choices);
  Empty.FunctionSections = Self->M.FunctionSections;
  Empty.DataSections = Self->M.DataSections;
  Module Last = std::exchange(Self->M, std::move(Empty));
  Self->startFile();
  if (Self->Optimizer)
    Self->Optimizer->restart();
  return Last;
}

/// One for each thread, or none if the module is better compiled on one.
static std::vector<FunctionBuilder>
makeBuilders(ModuleSource &Source, const CompilerOptions &Options) {
  size_t Count = std::min<size_t>(Options.Threads, Source.functions().size());
  std::vector<FunctionBuilder> Builders;
  while (Count > 1 && !Options.Observer && Builders.size() != Count) {
    Builders.push_back(Source.makeConcurrentBuilder());
    if (!Builders.back())
      return {};
  }
  return Builders;
}

static Error compileFunctions(Compiler &C, Module &M, ModuleSource &Source,
                              const CompilerOptions &Options) {
  if (Options.Observer)
    Options.Observer->observeModule(M);
  if (std::vector<FunctionBuilder> Builders = makeBuilders(Source, Options);
      !Builders.empty() && C.getWriter())
    return compileOnThreads(M, Source, Builders, Options, C);

  for (SymbolId Function : Source.functions()) {
    if (Options.Observer && !Options.Observer->wantsFunction(M, Function))
      continue;
    if (Error Failure = C.buildFunction([&](SelectionDAG &DAG) {
          return Source.buildFunction(Function, DAG);
        }))
      return Failure;
    if (Error Failure = C.compileFunction())
      return addFailureSource(std::move(Failure), Source, M, Function, Options);
  }
  return C.finish();
}

Error compileModule(ModuleSource &Source, const CompilerOptions &Options,
                    llvm::raw_ostream &Out) {
  auto Import = [&](auto Work) {
    return timePhase(Options.Times, Phase::Import, Work);
  };
  // The optimizer does more with a whole module than the pipeline's own can.
  CompilerOptions Later = Options;
  Later.OptLevel = std::min(Options.OptLevel, 2U);
  Module M;
  M.TargetTriple = Source.getTargetTriple();
  M.Choices = Source.getTargetChoices();
  Expected<std::unique_ptr<Compiler>> Made =
      Import([&] { return Compiler::create(M, Later, Out); });
  if (!Made)
    return Made.takeError();
  Compiler &C = **Made;
  if (Error Failure = Import([&] {
        return Source.declareSymbols(M, C.getSubtarget().getLowering(),
                                     Options.IsPIC);
      }))
    return Failure;
  if (M.HasAssembly)
    C.expectAssembly();
  if (Options.OptLevel == Later.OptLevel)
    return compileFunctions(C, M, Source, Later);

  OptimizedModule Optimized(Source, M);
  if (Error Failure =
          Import([&] { return Optimized.read(C.getDAG(), Options.Verify); }))
    return Failure;
  timePhase(Options.Times, Phase::Optimize,
            [&] { Optimized.optimize(C.getDAG()); });
  return compileFunctions(C, M, Optimized, Later);
}

} // namespace dagsel
