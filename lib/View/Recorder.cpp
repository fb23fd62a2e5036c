#include "dagsel/View/Recorder.h"

#include "View/FunctionRecorder.h"
#include "dagsel/Compiler/FailureSource.h"
#include "dagsel/DAGText/DAGReader.h"
#include "dagsel/DAGText/NearestNames.h"
#include "dagsel/LLVMImport/LLVMImporter.h"
#include "dagsel/Optimize/Optimizer.h"
#include "dagsel/SelectionDAG/FoldProbe.h"
#include "dagsel/Target/Subtarget.h"

#include "llvm/ADT/STLExtras.h"

namespace dagsel::view {

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

Recorder::Recorder() : Observer(std::make_unique<FunctionRecorder>(*this)) {}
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
  Self->M.Choices = Self->Source->getTargetChoices();
  Self->Settings = Options;
  Options.OptLevel = std::min(Options.OptLevel, 2U);
  Options.Output = FileType::None;
  Options.Observer = Self->Observer.get();
  if (Error Failure = Compiler::create(Self->M, Options, llvm::nulls())
                          .moveInto(Self->Pipeline))
    return Failure;
  if (Error Failure = Self->Source->declareSymbols(
          Self->M, Self->Pipeline->getSubtarget().getLowering(), Options.IsPIC))
    return Failure;
  if (Self->Settings.OptLevel != Options.OptLevel)
    if (Error Failure = Self->optimize())
      return Failure;
  return Self;
}

/// From here on, the optimizer's graphs stand for the input.
Error Recorder::optimize() {
  auto Optimized = std::make_unique<OptimizedModule>(*Source, M);
  if (Error Failure = Optimized->read(Pipeline->getDAG(), /*Verify=*/true))
    return Failure;
  Optimized->optimize(Pipeline->getDAG(), /*KeepsAllFunctions=*/true);
  Unoptimized = std::exchange(Source, std::move(Optimized));
  Importer = nullptr;
  return Error::success();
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

Error Recorder::probeFold(StringRef Name) {
  std::vector<StringRef> Known = getFoldNames();
  if (!llvm::is_contained(Known, Name))
    return llvm::createStringError("there is no fold '" + Name + "'" +
                                   suggestNames(Name, Known));
  ProbedFold = Name;
  return Error::success();
}

std::string Recorder::describeSettings() const {
  std::string Text = M.TargetTriple + " -O" + std::to_string(Settings.OptLevel);
  if (!Settings.CPU.empty())
    Text += " -mcpu=" + Settings.CPU;
  if (!Settings.Features.empty())
    Text += " -mattr=" + Settings.Features;
  if (!Settings.IsPIC)
    Text += " -relocation-model=static";
  return Settings.Narrow ? Text : Text + " -disable-narrowing";
}

Expected<Function> Recorder::record(SymbolId Id, llvm::ArrayRef<Kind> Stages,
                                    bool WithPatterns) {
  if (Error Failure = Pipeline->buildFunction([&](SelectionDAG &DAG) {
        return Observer->build(Id, DAG, Stages, WithPatterns);
      }))
    return Failure;
  if (Error Failure = Pipeline->compileFunction())
    return addFailureSource(std::move(Failure), *Source, M, Id, Settings);
  return Observer->finish();
}

} // namespace dagsel::view
