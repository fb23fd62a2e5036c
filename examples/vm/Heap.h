// Values, and a collector that copies all live arrays to a new space.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

namespace vm {

/// Zero is nil, 2N + 1 is the integer N, and anything else is the address of an
/// array. That has its length as an integer, and then its elements.
using Word = intptr_t;

/// Compiled code has its address in the pinned register, and allocates from it.
struct FreeSpace {
  Word *Next = nullptr, *End = nullptr;
};

class Heap : public FreeSpace {
public:
  /// Moves every array that a frame refers to, and leaves room for `Bytes`.
  void collect(uint64_t Bytes);

  /// It leaves no more room than is asked for, so each allocation collects.
  bool IsStressed = false;
  uint64_t NumCollections = 0, NumMoved = 0;

private:
  Word move(Word Old);

  /// The last is in use. Under stress, the others stay for a while as junk, so
  /// that a reference which was not updated cannot work by chance.
  std::deque<std::vector<Word>> Spaces{1};
};

} // namespace vm
