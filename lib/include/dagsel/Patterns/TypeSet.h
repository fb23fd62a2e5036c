// Sets of types, as type inference narrows them.
#pragma once

#include "dagsel/SelectionDAG/ValueType.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace llvm {
class Record;
class RecordKeeper;
} // namespace llvm

namespace dagsel::tblgen {

/// A bit for each SimpleType.
using TypeSet = uint32_t;

constexpr TypeSet typeBit(SimpleType Type) {
  return TypeSet{1} << static_cast<unsigned>(Type);
}
constexpr bool isSubset(uint64_t Part, uint64_t Whole) {
  return (Part & ~Whole) == 0;
}

/// The types of one description.
class TypeTable {
public:
  explicit TypeTable(const llvm::RecordKeeper &Records);

  /// Every type that a value can have.
  TypeSet all() const { return All; }
  /// What a ValueType record stands for.
  TypeSet get(const llvm::Record *Type) const;
  TypeSet get(llvm::ArrayRef<const llvm::Record *> Types) const;
  TypeSet filter(TypeSet Set, llvm::function_ref<bool(MVT)> Keep) const;
  /// Such as "i32" or "{i32, i64}".
  std::string describe(TypeSet Set) const;

  /// What iPTR stands for.
  TypeSet Pointer = 0;

private:
  struct Entry {
    MVT VT;
    std::string Name;
  };
  std::vector<Entry> Entries;
  TypeSet All = 0;
};

/// The members of a set, each as a set of its own.
std::vector<TypeSet> members(TypeSet Set);

} // namespace dagsel::tblgen
