// What differs between the TableGen libraries of LLVM 19 and later ones. That
// of 19 takes and gives records that are not const, though it changes none.
#pragma once

#include "llvm/Config/llvm-config.h"
#include "llvm/TableGen/Record.h"

namespace dagsel::tblgen {

/// A type as the library hands it over.
template <typename T>
using Handed = std::conditional_t<(LLVM_VERSION_MAJOR < 20), T, const T>;

inline llvm::Record *withoutConst(const llvm::Record *Def) {
  return const_cast<llvm::Record *>(Def);
}

inline llvm::ArrayRef<const llvm::Init *>
elementsOf(const llvm::ListInit *List) {
  return {List->begin(), List->end()};
}

template <typename Range>
std::vector<const llvm::Record *> toRecords(const Range &Defs) {
  return {Defs.begin(), Defs.end()};
}

} // namespace dagsel::tblgen
