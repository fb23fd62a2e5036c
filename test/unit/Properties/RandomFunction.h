// Random functions `void f(buffer)`, which read their inputs from the buffer
// and write their results to it.
#pragma once

#include "dagsel/SelectionDAG/SelectionDAG.h"

#include <random>

namespace dagsel::test {

/// The same numbers with every standard library.
class Random {
public:
  explicit Random(uint64_t Seed) : Engine(Seed) {}

  uint64_t next() { return Engine(); }
  unsigned below(unsigned Limit) { return next() % Limit; }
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
};

struct Recipe {
  uint64_t Seed = 0;
  /// A bit for each statement that writes memory, and the top one for volatile
  /// accesses. Leaving some out changes
  /// nothing else, which is how a failure is made small.
  uint32_t Kept = ~0U;
  /// Not every runtime library has f16, f80 and f128.
  bool HasRareFloats = true;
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
