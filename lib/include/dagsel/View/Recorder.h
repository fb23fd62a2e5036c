// Runs the functions of one input through the pipeline, and keeps their views.
#pragma once

#include "dagsel/Compiler/Compiler.h"
#include "dagsel/DAGText/ModuleWriter.h"
#include "dagsel/ISel/SelectionTrace.h"
#include "dagsel/View/CodeViews.h"
#include "dagsel/View/FoldLog.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace dagsel {
class DAGReader;
class LLVMImporter;
} // namespace dagsel

namespace dagsel::view {

class Recorder final : StageObserver {
public:
  using IRParser =
      llvm::function_ref<llvm::Expected<std::unique_ptr<LLVMImporter>>(
          llvm::MemoryBufferRef)>;
  /// `Input` is LLVM IR or a `.dag` file.
  static llvm::Expected<std::unique_ptr<Recorder>>
  open(llvm::MemoryBufferRef Input, CompilerOptions Options, IRParser ParseIR);
  ~Recorder() override;

  bool hasIR() const { return Importer != nullptr; }
  Module &getModule() { return M; }
  ModuleSource &getSource() { return *Source; }
  Compiler &getCompiler() { return *Pipeline; }
  /// As in the input, or `@3` for a function without a name.
  std::string getName(SymbolId Id) const;
  /// If there is no such body, the error offers the nearest names.
  llvm::Expected<SymbolId> findFunction(llvm::StringRef Name) const;

  /// Records `Stages`. With `WithSources` it also records each stage that they
  /// were made from, and the origins of the items.
  llvm::Expected<Function> record(SymbolId Id, llvm::ArrayRef<Kind> Stages,
                                  bool WithSources);

  /// From now on, the views of graphs have their folds.
  void traceFolds();
  /// From now on, notes the symbols that the recorded graphs refer to.
  void selectSymbols() { Selection.emplace(); }
  /// What a `.dag` file has before its functions: all symbols, or those noted.
  void writeHeader(llvm::raw_ostream &OS) const;

private:
  Recorder() = default;

  bool wantsStage(Stage S) const override;
  void observeSweep(Stage S, const Rewriter &Sweep,
                    const SelectionDAG &DAG) override;
  void observe(Stage S, const SelectionDAG &DAG, const Subtarget &) override;
  SelectionTrace *getSelectionTrace() override;
  llvm::raw_ostream *getNarrowingLog() override { return &NarrowingLog; }
  void observe(Stage S, const MachineFunction &MF,
               const Subtarget &Target) override;
  llvm::Error build(SymbolId Id);
  llvm::ArrayRef<uint32_t> getSymbolNumbers() const;
  void linkGraph(View &Made, const SelectionDAG &DAG, const NodeItems &ItemOf);

  Module M;
  std::unique_ptr<ModuleSource> Source;
  /// One of these is `Source`.
  LLVMImporter *Importer = nullptr;
  DAGReader *Reader = nullptr;
  std::unique_ptr<Compiler> Pipeline;
  std::optional<SymbolSelection> Selection;
  std::optional<FoldLog> Folds;
  CompilerOptions Settings;

  // The function that is on its way.
  std::array<bool, KindNames.size()> Wanted{};
  Function Current;
  llvm::raw_string_ostream NarrowingLog{Current.WhyWide};
  /// By item of the IR.
  std::vector<std::vector<SDValue>> NodesOfIR;
  NodeItems BuiltItems, CombinedItems;
  const SelectionDAG *CombinedGraph = nullptr;
  SelectionTrace Trace;
  const Rewriter *LastSweep = nullptr;
  /// By the Source of an instruction.
  std::vector<uint32_t> SelectedItems;
};

} // namespace dagsel::view
