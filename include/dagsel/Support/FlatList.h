// The list for arrays that hot loops append to.
#pragma once

#include "dagsel/Support/Growth.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace dagsel {

/// A SmallVector of plain records. It appends in line, can leave new elements
/// unwritten, and grows without touching the pages that it has not used yet,
/// which `realloc` would copy.
template <typename T> class FlatList : public llvm::SmallVector<T, 0> {
public:
  FlatList() = default;
  using llvm::SmallVector<T, 0>::SmallVector;
  explicit FlatList(llvm::SmallVector<T, 0> &&Other)
      : llvm::SmallVector<T, 0>(std::move(Other)) {}

  /// Adds `Count` elements for the caller to write, and returns the first.
  [[gnu::always_inline]] T *extend(size_t Count) {
    size_t Old = this->size();
    if (Old + Count > this->capacity()) [[unlikely]]
      moveTo(getAmpleCapacity<T>(Old + Count));
    T *First = this->data() + Old;
    this->Size = Old + Count;
    return First;
  }
  /// The same, in the place of all that it has.
  T *restart(size_t Count) {
    this->clear();
    return extend(Count);
  }

  // NOLINTNEXTLINE(readability-identifier-naming)
  [[gnu::always_inline]] void push_back(T Value) { *extend(1) = Value; }
  void reserve(size_t Count) {
    if (Count > this->capacity())
      moveTo(std::max(Count, 2 * this->size()));
  }

private:
  [[gnu::noinline]] void moveTo(size_t Capacity) {
    llvm::SmallVector<T, 0> Larger;
    Larger.reserve(Capacity);
    Larger.append(*this);
    // An empty vector would not hand its memory over.
    Larger.emplace_back();
    llvm::SmallVector<T, 0>::operator=(std::move(Larger));
    this->pop_back();
  }
};

} // namespace dagsel

// Without these, the view of a list would be a view of one list.
namespace llvm {
template <typename T> ArrayRef(const dagsel::FlatList<T> &) -> ArrayRef<T>;
template <typename T>
MutableArrayRef(dagsel::FlatList<T> &) -> MutableArrayRef<T>;
} // namespace llvm
