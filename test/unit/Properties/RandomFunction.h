// Random functions `void f(buffer)`, which read their inputs from the buffer
// and write their results to it.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

#include <random>
#include <utility>

namespace dagsel::test {

/// The same numbers with every standard library.
class Random {
public:
  /// The numbers come from `Choices` for as long as those last.
  explicit Random(uint64_t Seed, llvm::ArrayRef<uint8_t> Choices = {})
      : Engine(Seed), Choices(Choices) {}

  uint64_t next() { return Engine(); }
  unsigned below(unsigned Limit) {
    if (Choices.empty())
      return next() % Limit;
    return std::exchange(Choices, Choices.drop_front()).front() % Limit;
  }
  bool percent(unsigned Chance) { return below(100) < Chance; }
  template <typename T> T pick(llvm::ArrayRef<T> List) {
    return List[below(List.size())];
  }
  template <typename T> T pick(std::initializer_list<T> List) {
    return pick(llvm::ArrayRef(List));
  }
  /// For a scalar type, mostly near where operations change their ways.
  llvm::APInt getBits(MVT VT);

private:
  std::mt19937_64 Engine;
  llvm::ArrayRef<uint8_t> Choices;
};

struct Recipe {
  uint64_t Seed = 0;
  /// A bit for each statement that writes memory, and the top one for volatile
  /// accesses. Leaving some out changes
  /// nothing else, which is how a failure is made small.
  uint32_t Kept = ~0U;
  /// Not every runtime library has f16, f80 and f128.
  bool HasRareFloats = true;
  /// A fuzzer's input. If there is one, the seed only picks the arguments.
  llvm::ArrayRef<uint8_t> Choices{};
};

struct BufferLayout {
  struct Slot {
    uint32_t Offset;
    MVT VT;
  };
  std::vector<Slot> Inputs;
  uint32_t Size = 0;

  std::vector<uint8_t> makeContents(Random &Dice, bool IsBigEndian) const;
};

/// The function is the same whether or not `DAG` folds.
BufferLayout buildRandomFunction(SelectionDAG &DAG, SymbolId Name, Recipe What);

} // namespace dagsel::test
