// The optimizer of -O3, which runs on built graphs. See docs/optimizer.md.
#pragma once

#include "dagsel/SelectionDAG/ModuleSource.h"

#include <memory>

namespace dagsel {

/// For functions that come one at a time. It can inline the earlier ones.
class FunctionOptimizer {
public:
  explicit FunctionOptimizer(const Module &M);
  ~FunctionOptimizer();

  /// Replaces a valid graph by a better one.
  void run(SelectionDAG &DAG);
  /// The function that it has been given is not going to be defined that way.
  void forget(SymbolId Function);
  /// Forgets all functions, for the next module.
  void restart();

private:
  struct Impl;
  std::unique_ptr<Impl> Self;
};

/// Stands in for a source whose symbols have been declared. It optimizes
/// callees before their callers, and leaves out the local functions that are
/// then no longer needed.
class OptimizedModule final : public ModuleSource {
public:
  OptimizedModule(ModuleSource &Source, Module &M);
  ~OptimizedModule() override;

  // Call both in this order, before any other. They overwrite `Scratch`.
  llvm::Error read(SelectionDAG &Scratch, bool Verify);
  void optimize(SelectionDAG &Scratch, bool KeepsAllFunctions = false);

  llvm::StringRef getTargetTriple() const override;
  llvm::Error declareSymbols(Module &, const TargetLowering &, bool) override {
    return llvm::Error::success();
  }
  llvm::ArrayRef<SymbolId> functions() const override;
  llvm::Error buildFunction(SymbolId Function, SelectionDAG &DAG) override;
  FunctionBuilder makeConcurrentBuilder() override;
  std::vector<std::string> getWarnings() const override;

private:
  class Impl;
  std::unique_ptr<Impl> Self;
};

} // namespace dagsel
