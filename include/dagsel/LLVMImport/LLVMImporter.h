// Turns LLVM IR into a Module and one graph for each function.
#pragma once

#include "dagsel/SelectionDAG/ModuleSource.h"

#include <memory>
#include <string>

namespace llvm {
class MemoryBufferRef;
class Module;
} // namespace llvm

namespace dagsel {

struct IRListing;

class LLVMImporter final : public ModuleSource {
public:
  /// Reads text or bitcode. `Verify` runs LLVM's verifier on it; without that,
  /// the caller promises valid IR. The buffer need not outlive the call.
  static llvm::Expected<std::unique_ptr<LLVMImporter>>
  parse(llvm::MemoryBufferRef Buffer, bool Verify = true);

  /// `IR` must be valid and outlive the importer, which does not change it.
  explicit LLVMImporter(const llvm::Module &IR);
  ~LLVMImporter() override;

  llvm::StringRef getTargetTriple() const override;
  TargetChoices getTargetChoices() const override;
  llvm::Error declareSymbols(Module &M, const TargetLowering &Target,
                             bool IsPIC) override;
  llvm::ArrayRef<SymbolId> functions() const override;
  llvm::Error buildFunction(SymbolId Function, SelectionDAG &DAG) override;
  std::string findSourceText(SymbolId Function, SelectionDAG &DAG,
                             const SDValue &Node) override;
  FunctionBuilder makeConcurrentBuilder() override;
  std::vector<std::string> getWarnings() const override;

  /// Builds as buildFunction does, and tells what each instruction became.
  llvm::Expected<IRListing> buildAndList(SymbolId Function, SelectionDAG &DAG);

private:
  struct Impl;
  std::unique_ptr<Impl> Self;
};

} // namespace dagsel
