// Reads a module in the `.dag` format of docs/dag-format.md.
#pragma once

#include "dagsel/SelectionDAG/ModuleSource.h"

#include <memory>

namespace llvm {
class MemoryBufferRef;
} // namespace llvm

namespace dagsel {

struct GraphNames;

/// Each error gives the line and the column, and shows the line with a caret.
class DAGReader final : public ModuleSource {
public:
  /// Whether the name ends in `.dag`, or the text starts as such a file does.
  static bool recognizes(llvm::MemoryBufferRef Buffer);
  /// Reads the outline; the rest is read on demand, from a copy of the text.
  static llvm::Expected<std::unique_ptr<DAGReader>>
  parse(llvm::MemoryBufferRef Buffer);
  ~DAGReader() override;

  llvm::StringRef getTargetTriple() const override;
  TargetChoices getTargetChoices() const override;
  llvm::Error declareSymbols(Module &M, const TargetLowering &Target,
                             bool IsPIC) override;
  llvm::ArrayRef<SymbolId> functions() const override;
  /// The result has passed the verifier.
  llvm::Error buildFunction(SymbolId Function, SelectionDAG &DAG) override;
  std::string findSourceText(SymbolId Function, SelectionDAG &DAG,
                             const SDValue &Node) override;

  /// What the file calls the nodes and blocks of the function built last.
  const GraphNames &getNames() const;
  /// By id: the number of each symbol that the file calls `@3` or the like.
  llvm::ArrayRef<uint32_t> getSymbolNumbers() const;
  /// The stage that the file gives for that function, or nothing.
  llvm::StringRef getStage() const;

private:
  struct Impl;
  explicit DAGReader(std::unique_ptr<Impl> Self);
  std::unique_ptr<Impl> Self;
};

} // namespace dagsel
