// Operands that find faults: the edges of integers and floats, and random ones.
#pragma once

#include "llvm/ADT/APInt.h"

#include <random>

namespace dagsel::prove {

class Sampler {
public:
  static constexpr unsigned NumKinds = 8;

  uint64_t below(uint64_t Limit) { return Random() % Limit; }
  /// Mostly of that kind, so that the operands of one trial go together.
  llvm::APInt makeData(unsigned Width, unsigned Kind);
  uint64_t makeImmediate();

private:
  uint64_t makeWord(unsigned Kind);
  uint64_t makeEdge(unsigned Width);
  uint64_t makeMask();
  double makeFloat();

  std::mt19937_64 Random{1}; // NOLINT(bugprone-random-generator-seed)
};

} // namespace dagsel::prove
