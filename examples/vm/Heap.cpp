#include "Heap.h"

#include "dagsel/JIT/Sites.h"

#include <bit>

namespace vm {

/// An array that has moved has its new address in the place of its length.
Word Heap::move(Word Old) {
  if (Old == 0 || (Old & 1))
    return Old;
  Word *Array = std::bit_cast<Word *>(Old);
  if (Word Length = Array[0]; Length & 1) {
    Word New = std::bit_cast<Word>(Next);
    Next = std::copy_n(Array, 1 + (Length >> 1), Next);
    Array[0] = New;
    ++NumMoved;
  }
  return Array[0];
}

void Heap::collect(uint64_t Bytes) {
  constexpr size_t LeastRoom = 1 << 16, MaxJunkSpaces = 16;
  std::vector<Word> &Old = Spaces.back();
  size_t Used = Next - Old.data(), Wanted = Bytes / sizeof(Word);
  size_t Spare = IsStressed ? 0 : std::max(LeastRoom, Used);
  Word *Scanned = Next = Spaces.emplace_back(Used + Wanted + Spare).data();

  dagsel::embed::forEachActiveSite([&](const dagsel::embed::ActiveSite &Call) {
    for (int32_t Offset : Call.References) {
      void *&Root = Call.getReference(Offset);
      Root = std::bit_cast<void *>(move(std::bit_cast<Word>(Root)));
    }
  });
  // A length is an integer, so the scan need not tell it from an element.
  for (; Scanned != Next; ++Scanned)
    *Scanned = move(*Scanned);

  size_t Live = Next - Spaces.back().data();
  End = Next + Wanted + std::min(Spare, std::max(LeastRoom, Live));
  ++NumCollections;
  if (IsStressed)
    std::ranges::fill(Old, 0x5AD0);
  while (Spaces.size() > 1 + (IsStressed ? MaxJunkSpaces : 0))
    Spaces.pop_front();
}

} // namespace vm
