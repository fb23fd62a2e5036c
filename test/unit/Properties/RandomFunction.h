// Random functions `void f(buffer)`, which read their inputs from the buffer
// and write their results to it.
#pragma once

#include "Random.h"

#include "dagsel/SelectionDAG/SelectionDAG.h"

namespace dagsel::test {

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
  /// How deeply operations nest in an expression.
  unsigned MaxDepth = 5;
  /// It is one of RandomProgram.h, which only the seed decides.
  bool IsProgram = false;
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
