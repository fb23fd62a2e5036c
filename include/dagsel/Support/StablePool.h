// An append-only array whose elements can be read through old references.
#pragma once

#include "dagsel/Support/Growth.h"

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace dagsel {

/// Growing copies the elements but keeps the old buffer until clear(). A fold
/// can therefore hold `const Node &` while it makes more nodes. Write only
/// through a fresh reference: an old one may point into a retired buffer.
template <typename T> class StablePool {
  static_assert(std::is_trivially_copyable_v<T>);

public:
  uint32_t size() const { return Size; }
  const T &operator[](uint32_t I) const {
    assert(I < Size);
    return Data.get()[I];
  }
  T &operator[](uint32_t I) {
    assert(I < Size);
    return Data.get()[I];
  }
  std::span<const T> slice(uint32_t First, uint32_t Count) const {
    assert(First + Count <= Size);
    return {Data.get() + First, Count};
  }

  /// Appends a default element, to be filled in where it lies.
  T &emplace() {
    if (Size == Capacity) [[unlikely]]
      grow(Size + 1);
    return *std::construct_at(Data.get() + Size++);
  }
  void pop() { --Size; }
  /// Both return the index of the first new element.
  uint32_t push(const T &Element) { return append({&Element, 1}); }
  uint32_t append(std::span<const T> Elements) {
    if (Size + Elements.size() > Capacity) [[unlikely]]
      grow(Size + Elements.size());
    uint32_t First = Size;
    std::uninitialized_copy(Elements.begin(), Elements.end(),
                            Data.get() + First);
    Size += Elements.size();
    return First;
  }

  /// Keeps the capacity, so that the next function allocates nothing.
  void clear() {
    Size = 0;
    Retired.clear();
  }

private:
  struct Free {
    void operator()(T *Memory) const { ::operator delete(Memory); }
  };
  using Buffer = std::unique_ptr<T, Free>;

  [[gnu::noinline]] void grow(size_t Needed) {
    Capacity = std::max<size_t>(getAmpleCapacity<T>(Needed), 256);
    Buffer Larger(static_cast<T *>(::operator new(Capacity * sizeof(T))));
    std::uninitialized_copy_n(Data.get(), Size, Larger.get());
    Retired.push_back(std::move(Data));
    Data = std::move(Larger);
  }

  Buffer Data;
  uint32_t Size = 0;
  size_t Capacity = 0;
  std::vector<Buffer> Retired;
};

} // namespace dagsel
