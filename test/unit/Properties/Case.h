// One random function, in its several forms.
#pragma once

#include "RandomProgram.h"

#include "dagsel/DAGText/TextWriter.h"
#include "dagsel/Evaluate/Evaluator.h"
#include "dagsel/Module/Module.h"

namespace dagsel::test {

enum class Property : uint8_t {
  Fold,
  Combine,
  Legalize,
  LegalizeAndCombine,
  Analyses,
  Sharing,
  RoundTrip,
  Optimize,
  OptimizeProgram,
};

struct Verdict {
  /// False if every run had undefined behavior, or needed a library call.
  bool WasTested = false;
  /// Empty if the property held.
  std::string Failure{};
};

/// A function, unfolded, and the inputs on which it has a meaning.
struct Case {
  /// The bytes of the buffer after a run.
  using Results = std::vector<Lane>;

  Case(Module &M, DataLayout Data, SymbolId Name, Recipe What);

  /// The verified form of the function that `P` is about. The properties that
  /// name no transformation get the combined one.
  llvm::Expected<const SelectionDAG &> transform(Property P,
                                                 const TargetLowering &Target);
  llvm::Expected<Results> run(const SelectionDAG &DAG,
                              llvm::ArrayRef<uint8_t> Contents,
                              EvaluatorOptions Options) const;
  Verdict isRefinedBy(const SelectionDAG &DAG) const;
  /// The value of each node of `DAG`, for the report of a failure.
  std::string getValues(const SelectionDAG &DAG,
                        llvm::ArrayRef<uint8_t> Contents,
                        std::optional<uint64_t> Choice) const;

  Recipe What;
  SelectionDAG Source, Folded, Swept;
  /// What `Source` calls, and what any other form does.
  Helpers Called, Optimized;
  BufferLayout Layout;
  std::vector<std::pair<std::vector<uint8_t>, Results>> Runs;

private:
  BufferLayout build(SelectionDAG &DAG, SymbolId Name, Helpers &Into) const;
  llvm::Error optimize();
};

std::string printGraph(const SelectionDAG &DAG,
                       const TextOptions &Options = {});
/// Without a name, it is private.
SymbolId addSymbol(Module &M, Symbol::Kind Role, llvm::StringRef Name = {});

} // namespace dagsel::test
