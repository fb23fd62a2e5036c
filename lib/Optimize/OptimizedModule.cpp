// All that depends on other functions is done on one thread, in an order that
// the module alone decides. The rest is done for each function as it is built,
// by whichever thread compiles it, and only reads what is shared.

#include "Optimize/Driver.h"
#include "dagsel/DAGText/Printer.h"
#include "dagsel/Optimize/Optimizer.h"
#include "dagsel/Support/ExceptionTable.h"

#include "llvm/Support/SaveAndRestore.h"

#include <list>

namespace dagsel {

using llvm::Error;

class OptimizedModule::Impl {
public:
  Impl(ModuleSource &Source, Module &M) : Source(Source), M(M), Known(M) {
    Drivers.emplace_back(Known);
  }

  Error read(SymbolId Id, SelectionDAG &DAG, bool Verify);
  void findRoots(bool KeepsAll);
  void prepareFrom(SymbolId Root, SelectionDAG &Scratch);
  void dropUnneeded();
  Error build(SymbolId Id, SelectionDAG &DAG, opt::Driver &Passes,
              const FunctionBuilder &Original) const;

  struct Function {
    /// Null for what is no function, and for one that is to stay as it is.
    std::unique_ptr<opt::Body> Raw;
    opt::Prepared Made;
    /// The functions whose addresses it has.
    std::vector<SymbolId> Named;
    uint32_t NumCalls = 0;
    /// Something other than code needs it.
    bool IsRoot = false;
    bool IsNamed = false, IsVisited = false, IsNeeded = false;
  };

  ModuleSource &Source;
  Module &M;
  opt::Library Known;
  /// By symbol.
  std::vector<Function> All;
  std::vector<SymbolId> Kept;
  /// The first is for the calling thread.
  std::list<opt::Driver> Drivers;

private:
  void addName(const Node &N, Function &Of) const {
    if (N.Opc == ISD::GlobalAddress && index(N.getSymbol()) < All.size() &&
        M[N.getSymbol()].Role == Symbol::Function)
      Of.Named.push_back(N.getSymbol());
  }
  void addRoot(SymbolId Id) {
    if (index(Id) < All.size())
      All[index(Id)].IsRoot = true;
  }
  void prepare(SymbolId Id, SelectionDAG &Scratch);
};

Error OptimizedModule::Impl::read(SymbolId Id, SelectionDAG &DAG, bool Verify) {
  if (Error Failure = Source.buildFunction(Id, DAG))
    return Failure;
  if (Error Failure =
          Verify && !DAG.hasFailed() ? verifyFunction(DAG) : DAG.takeError())
    return Failure;
  Function &Own = All[index(Id)];
  for (SDValue V{1}; V.Id != DAG.size(); ++V.Id) {
    addName(DAG[V], Own);
    if (DAG.getOpcode(V) != ISD::CALL)
      continue;
    if (const Node &Callee = DAG[DAG.getOperand(V, 0)];
        Callee.Opc == ISD::GlobalAddress && Callee.Payload < All.size())
      ++All[Callee.Payload].NumCalls;
  }
  for (SymbolId Other : Own.Named)
    All[index(Other)].IsNamed = true;
  addRoot(DAG.Info.EntryHook);
  if (DAG.Info.Exceptions)
    addRoot(DAG.Info.Exceptions->Personality);
  Own.Raw = std::make_unique<opt::Body>();
  if (!opt::Driver::read(DAG, Known.Shared, *Own.Raw))
    Own.Raw.reset();
  return Error::success();
}

/// Assembly may name any symbol, and a linker may collect a section.
void OptimizedModule::Impl::findRoots(bool KeepsAll) {
  for (uint32_t I = 1; I != All.size(); ++I) {
    const Symbol &Each = M[static_cast<SymbolId>(I)];
    bool IsLocal =
        Each.Link == Linkage::Internal || Each.Link == Linkage::Private;
    All[I].IsRoot |= KeepsAll || M.HasAssembly || !IsLocal || Each.IsRetained ||
                     Each.IsUsed || !Each.Section.empty() ||
                     !Each.Comdat.empty();
    addRoot(Each.Base);
    addRoot(Each.Associated);
  }
  for (const DataObject &Object : M.data())
    for (const DataRelocation &Each : Object.Relocations) {
      addRoot(Each.Target);
      addRoot(Each.Minus);
    }
  for (const auto *List : {&M.Constructors, &M.Destructors})
    for (const Initializer &Each : *List) {
      addRoot(Each.Function);
      addRoot(Each.Owner);
    }
}

void OptimizedModule::Impl::prepare(SymbolId Id, SelectionDAG &Scratch) {
  Function &Own = All[index(Id)];
  if (!Own.Raw)
    return;
  Own.Made = Drivers.front().prepare(*Own.Raw, Known, Scratch);
  Own.Raw.reset();
  if (!Own.Made.Code)
    return;
  Own.Named.clear();
  const opt::Body &Code = *Own.Made.Code;
  for (uint32_t I = 0; I != Code.Nodes.size(); ++I)
    if (Code.Links[I].Uses != 0)
      addName(Code.Nodes[I], Own);
}

/// In a cycle of calls, the function that is reached first is prepared last.
void OptimizedModule::Impl::prepareFrom(SymbolId Root, SelectionDAG &Scratch) {
  llvm::SmallVector<std::pair<SymbolId, size_t>, 32> Path;
  auto Visit = [&](SymbolId Id) {
    if (!std::exchange(All[index(Id)].IsVisited, true))
      Path.emplace_back(Id, 0);
  };
  for (Visit(Root); !Path.empty();) {
    auto &[Id, Next] = Path.back();
    if (const Function &Own = All[index(Id)]; Next != Own.Named.size())
      Visit(Own.Named[Next++]);
    else
      prepare(Path.pop_back_val().first, Scratch);
  }
}

void OptimizedModule::Impl::dropUnneeded() {
  std::vector<SymbolId> Open;
  for (SymbolId Id : Source.functions())
    if (All[index(Id)].IsRoot)
      Open.push_back(Id);
  while (!Open.empty()) {
    Function &Own = All[index(Open.back())];
    Open.pop_back();
    if (!std::exchange(Own.IsNeeded, true))
      llvm::append_range(Open, Own.Named);
  }
  for (SymbolId Id : Source.functions()) {
    if (All[index(Id)].IsNeeded) {
      Kept.push_back(Id);
      continue;
    }
    // A lowering may still ask for a library function of the same name.
    M[Id].IsDefined = M[Id].IsDSOLocal = false;
    M[Id].Link = Linkage::External;
  }
}

Error OptimizedModule::Impl::build(SymbolId Id, SelectionDAG &DAG,
                                   opt::Driver &Passes,
                                   const FunctionBuilder &Original) const {
  const opt::Prepared &Made = All[index(Id)].Made;
  if (!Made.Code)
    return Original(Id, DAG);
  Passes.finish(Made, DAG);
  return DAG.takeError();
}

OptimizedModule::OptimizedModule(ModuleSource &Source, Module &M)
    : Self(std::make_unique<Impl>(Source, M)) {}
OptimizedModule::~OptimizedModule() = default;

Error OptimizedModule::read(SelectionDAG &Scratch, bool Verify) {
  Self->All.resize(Self->M.getSymbolLimit());
  llvm::SaveAndRestore Asks(Scratch.WantsHints, true);
  for (SymbolId Id : Self->Source.functions())
    if (Error Failure = Self->read(Id, Scratch, Verify))
      return Failure;
  return Error::success();
}

void OptimizedModule::optimize(SelectionDAG &Scratch, bool KeepsAllFunctions) {
  Self->findRoots(KeepsAllFunctions);
  for (SymbolId Id : Self->Source.functions()) {
    const Impl::Function &Own = Self->All[index(Id)];
    opt::Library::Entry &Known = Self->Known.getEntry(Id);
    Known.IsNeverCalled = !Own.IsNamed;
    Known.IsCalledOnce = Own.NumCalls == 1 && !Own.IsRoot;
  }
  for (SymbolId Id : Self->Source.functions())
    if (Self->All[index(Id)].IsRoot)
      Self->prepareFrom(Id, Scratch);
  Self->dropUnneeded();
}

llvm::StringRef OptimizedModule::getTargetTriple() const {
  return Self->Source.getTargetTriple();
}

llvm::ArrayRef<SymbolId> OptimizedModule::functions() const {
  return Self->Kept;
}

Error OptimizedModule::buildFunction(SymbolId Function, SelectionDAG &DAG) {
  return Self->build(
      Function, DAG, Self->Drivers.front(),
      std::bind_front(&ModuleSource::buildFunction, &Self->Source));
}

FunctionBuilder OptimizedModule::makeConcurrentBuilder() {
  FunctionBuilder Original = Self->Source.makeConcurrentBuilder();
  if (!Original)
    return nullptr;
  return [this, Original, Passes = &Self->Drivers.emplace_back(Self->Known)](
             SymbolId Id, SelectionDAG &DAG) {
    return Self->build(Id, DAG, *Passes, Original);
  };
}

std::vector<std::string> OptimizedModule::getWarnings() const {
  return Self->Source.getWarnings();
}

} // namespace dagsel
