// The bytes of a few objects at fixed addresses, as terms.
#pragma once

#include "Terms.h"

namespace dagsel::refine {

class Memory {
public:
  static constexpr uint64_t MaxObjectSize = 4096;

  explicit Memory(unsigned PointerWidth);
  /// The new object's address. It is aligned to no more than is asked.
  uint64_t addObject(Terms Contents, uint64_t Align);
  llvm::ArrayRef<Term> getObject(uint64_t Address) const {
    return Objects.at(Address);
  }

  /// The places where an access can be, each with the condition that it is.
  struct Place {
    z3::expr IsHere;
    uint64_t Object, Offset;
  };
  /// An access that is at none of them has undefined behavior.
  std::vector<Place> locate(const z3::expr &Address, uint64_t Size,
                            uint64_t Align) const;
  Terms read(llvm::ArrayRef<Place> Places, uint64_t Size) const;
  void write(llvm::ArrayRef<Place> Places, const z3::expr &When,
             llvm::ArrayRef<Term> Bytes);
  /// Takes the contents of `Other` where the condition holds.
  void merge(const z3::expr &Condition, const Memory &Other);

private:
  uint64_t Next;
  std::map<uint64_t, Terms> Objects;
};

} // namespace dagsel::refine
