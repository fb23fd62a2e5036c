// Where the symbols and the functions of a module come from.
#pragma once

#include "dagsel/Support/Ids.h"
#include "dagsel/Support/TargetChoices.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace dagsel {

class Module;
struct SDValue;
class SelectionDAG;
class TargetLowering;

using FunctionBuilder = std::function<llvm::Error(SymbolId, SelectionDAG &)>;

/// A front end that hands over one function at a time.
class ModuleSource {
public:
  virtual ~ModuleSource() = default;

  /// The triple that the input names, or nothing.
  virtual llvm::StringRef getTargetTriple() const = 0;
  virtual TargetChoices getTargetChoices() const { return {}; }
  /// Adds all symbols and data to `M`. Both `M` and `Target` must outlive the
  /// calls to buildFunction.
  virtual llvm::Error declareSymbols(Module &M, const TargetLowering &Target,
                                     bool IsPIC) = 0;
  /// After declareSymbols: the functions that have a body, in order.
  virtual llvm::ArrayRef<SymbolId> functions() const = 0;
  /// Replaces the contents of `DAG` by the body of one of `functions()`.
  virtual llvm::Error buildFunction(SymbolId Function, SelectionDAG &DAG) = 0;
  /// Makes an equal of buildFunction that may run at the same time as others
  /// from here, or returns none. It changes the Module only by Module::change.
  virtual FunctionBuilder makeConcurrentBuilder() { return nullptr; }
  /// For a message: the part of the input that a node of the built function is
  /// made from, if that is known. It may build the function in `DAG` again.
  virtual std::string findSourceText(SymbolId /*Function*/,
                                     SelectionDAG & /*DAG*/,
                                     const SDValue & /*Node*/) {
    return {};
  }
  /// What the input has that the output will lack, such as debug info. The list
  /// is complete once all functions are built.
  virtual std::vector<std::string> getWarnings() const { return {}; }
};

} // namespace dagsel
