// The source of every random choice.
#pragma once

#include "dagsel/SelectionDAG/ValueType.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"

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

} // namespace dagsel::test
