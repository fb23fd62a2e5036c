// Short lists and views of lists, alike with each version of LLVM.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Config/llvm-config.h"

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>

#include <utility>

namespace dagsel {

// Vectors that hold N elements in place, and convert to an ArrayRef. A
// FixedList may have no more than that.
#if LLVM_VERSION_MAJOR < 22
// Its ArrayRef takes no containers but LLVM's own and the standard ones.
template <typename T, unsigned N> using SmallList = llvm::SmallVector<T, N>;
template <typename T, unsigned N> using FixedList = llvm::SmallVector<T, N>;
#else
template <typename T, size_t N>
using SmallList = boost::container::small_vector<T, N>;
template <typename T, size_t N>
using FixedList = boost::container::static_vector<T, N>;
#endif

/// Each of these two drops one end of a view, and returns it.
template <typename T> const T &takeFirst(llvm::ArrayRef<T> &View) {
  return std::exchange(View, View.drop_front()).front();
}
template <typename T> const T &takeLast(llvm::ArrayRef<T> &View) {
  return std::exchange(View, View.drop_back()).back();
}

} // namespace dagsel
