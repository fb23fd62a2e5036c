// The reference interpreter of graphs. It is slow and plain, and shares no code
// with the folds, so that it can be their judge.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

#include "llvm/ADT/APInt.h"
#include "llvm/Support/Error.h"

#include <functional>

namespace dagsel {

/// A scalar, or one lane of a vector.
struct Lane {
  /// Zero wherever it is undefined.
  llvm::APInt Bits{};
  /// The bits that a correct compiler is free to choose. The set may be too
  /// large, but is never too small.
  llvm::APInt Undefined{};

  /// As in LLVM IR: all bits are undefined, and so are those of whatever is
  /// computed from it, up to a freeze or a select that passes it over.
  bool IsPoison = false;

  static Lane defined(const llvm::APInt &Bits) {
    return {Bits, llvm::APInt::getZero(Bits.getBitWidth())};
  }
  static Lane undefined(unsigned Width) {
    return {llvm::APInt::getZero(Width), llvm::APInt::getAllOnes(Width)};
  }
  static Lane poison(unsigned Width) {
    return {llvm::APInt::getZero(Width), llvm::APInt::getAllOnes(Width), true};
  }
  bool isDefined() const { return Undefined.isZero(); }
  /// Whether `Other` has each bit that this one defines.
  bool isRefinedBy(const Lane &Other) const {
    return Other.Undefined.isSubsetOf(Undefined) &&
           (Other.Bits & ~Undefined) == Bits;
  }
};

struct RuntimeValue {
  MVT VT{};
  std::vector<Lane> Lanes{};

  /// Such as `-3`, `<1.5, undef, poison>`, or `0x??2a` if some bits are
  /// undefined.
  std::string str() const;
};

/// The program did something that has no meaning, such as dividing by zero. Any
/// other error of the evaluator is about its own limits.
class UndefinedBehavior
    : public llvm::ErrorInfo<UndefinedBehavior, llvm::StringError> {
public:
  static inline char ID = 0;
  explicit UndefinedBehavior(const llvm::Twine &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()) {}
};

struct EvaluatorOptions {
  /// With a seed, undefined bits are not tracked but chosen at random, as some
  /// machine might: once for the result of a node, at each use for an UNDEF.
  std::optional<uint64_t> ChoiceSeed{};
  uint64_t MaxSteps = 10'000'000;
  /// Gives the graph of a function that is called, or null if there is none.
  std::function<llvm::Expected<const SelectionDAG *>(SymbolId)> FindBody{};
  /// Sees each result of each node that runs.
  std::function<void(SDValue, const RuntimeValue &)> Watch{};
};

/// One machine, whose memory lasts from run to run. It has the module's data.
class Evaluator {
public:
  Evaluator(const Module &M, DataLayout Layout, EvaluatorOptions Options = {});
  ~Evaluator();

  /// Runs a verified graph, with an argument for each parameter of its entry
  /// block. It cannot run a target's own nodes, lowered calls or varargs.
  llvm::Expected<std::vector<RuntimeValue>>
  run(const SelectionDAG &DAG, llvm::ArrayRef<RuntimeValue> Arguments);

  /// The address of new memory with these contents, aligned to 64 bytes.
  llvm::Expected<uint64_t> allocate(llvm::ArrayRef<uint8_t> Bytes);
  llvm::Expected<uint64_t> getAddress(SymbolId Symbol);
  llvm::Expected<RuntimeValue> load(uint64_t Address, MVT VT);

private:
  struct Impl;
  std::unique_ptr<Impl> Self;
};

} // namespace dagsel
