// How the arrays grow that are kept from one function to the next.
#pragma once

#include <algorithm>
#include <cstddef>

namespace dagsel {

/// The capacity to ask for when `Needed` elements do not fit. The first touch
/// of a page costs as much as compiling several instructions, and a page that
/// is never touched costs nothing, so small arrays grow in long steps.
template <typename T> size_t getAmpleCapacity(size_t Needed) {
  constexpr size_t Factor = 16, LongStepLimit = (size_t{2} << 20) / sizeof(T);
  return std::max(2 * Needed, std::min(Factor * Needed, LongStepLimit));
}

template <typename Vector> void reserveAmply(Vector &List, size_t Needed) {
  if (List.capacity() < Needed)
    List.reserve(getAmpleCapacity<typename Vector::value_type>(Needed));
}

/// Like assign(), without moving to fresh pages each time the size is a record.
template <typename Vector>
void refill(Vector &List, size_t Count,
            const typename Vector::value_type &Value = {}) {
  List.clear();
  reserveAmply(List, Count);
  List.assign(Count, Value);
}

} // namespace dagsel
