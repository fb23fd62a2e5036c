#include "Optimize/Driver.h"
#include "dagsel/Optimize/Optimizer.h"

namespace dagsel {

struct FunctionOptimizer::Impl {
  explicit Impl(const Module &M) : Known(M), Passes(Known) {}

  opt::Library Known;
  opt::Driver Passes;
  opt::Body Raw;
};

FunctionOptimizer::FunctionOptimizer(const Module &M)
    : Self(std::make_unique<Impl>(M)) {}
FunctionOptimizer::~FunctionOptimizer() = default;

void FunctionOptimizer::restart() {
  Self->Known.Entries.clear();
  Self->Known.Shared = {};
}

void FunctionOptimizer::forget(SymbolId Function) {
  Self->Known.getEntry(Function) = {};
}

void FunctionOptimizer::run(SelectionDAG &DAG) {
  opt::Body &Raw = Self->Raw;
  opt::Records &Shared = Self->Known.Shared;
  if (!opt::Driver::read(DAG, Shared, Raw))
    return;
  // The client's text need not outlast the function.
  llvm::StringRef CPU = DAG.CPU, Features = DAG.Features;
  Raw.CPU = CPU.copy(Shared.Arena);
  Raw.Features = Features.copy(Shared.Arena);
  if (opt::Prepared Made = Self->Passes.prepare(Raw, Self->Known, DAG);
      Made.Code)
    Self->Passes.finish(Made, DAG);
  DAG.CPU = CPU;
  DAG.Features = Features;
}

} // namespace dagsel
