// Values as terms of Z3, and the bits of them that are left open.
#pragma once

#include "dagsel/Prove/Query.h"

#include "dagsel/SelectionDAG/ValueType.h"

#include <map>

namespace dagsel::refine {

/// A scalar, a lane of a vector, or a byte of memory.
struct Term {
  z3::expr Bits, IsPoison;
  /// It depends on an `undef`, so it may be another value at each use.
  bool HasUndef = false;
};
using Terms = std::vector<Term>;

Term makeDefined(const z3::expr &Bits);
/// Unlike Z3's, these three leave no trace of a condition that is known.
z3::expr both(const z3::expr &A, const z3::expr &B);
z3::expr either(const z3::expr &A, const z3::expr &B);
z3::expr choose(const z3::expr &Condition, const z3::expr &A,
                const z3::expr &B);
Term choose(const z3::expr &Condition, const Term &A, const Term &B);

/// The first becomes the lowest bits. Poison in one is poison in all.
Term join(llvm::ArrayRef<Term> Pieces);
/// The same bits, lowest first, in pieces of `Width`. Zeros fill the last.
Terms regroup(llvm::ArrayRef<Term> Pieces, unsigned Width);

/// The part that a function plays in a proof.
enum class Role : uint8_t {
  /// Any of its behaviors will do.
  Source,
  /// All of its behaviors count, and it may not add poison.
  Result,
  /// The same, but its poison is only arbitrary bits, as on a machine.
  LoweredResult,
};

/// Makes the variables for the bits that one function leaves open.
class OpenBits {
public:
  explicit OpenBits(Role Part) : Part(Part) {}

  /// Bits that stay the same once they are chosen.
  z3::expr makeFixed(unsigned Width);
  Term makeUndef(unsigned Width);
  /// The sign and payload of a NaN. All NaNs of a result have the same.
  z3::expr makeNaNBits(unsigned Width);
  /// What one use of the value sees.
  Term use(const Term &Value);
  Term freeze(const Term &Value);
  z3::expr takeAsZeros(z3::expr Formula) const;

  bool owns(const z3::expr &Variable) const {
    return Kinds.contains(Variable.id());
  }
  bool isNaNBits(const z3::expr &Variable) const {
    return Kinds.at(Variable.id()) == Kind::NaN;
  }
  size_t size() const { return Variables.size(); }

  const Role Part;

private:
  enum class Kind : uint8_t { Fixed, Undef, NaN };
  z3::expr make(Kind Sort, unsigned Width);
  Term replaceUndefs(const Term &Value, Kind Sort);

  /// Holding them keeps their ids from being used again.
  std::vector<z3::expr> Variables;
  std::map<unsigned, Kind> Kinds;
};

/// The bits that a result's NaNs have.
z3::expr getResultNaNBits(unsigned Width);

} // namespace dagsel::refine
