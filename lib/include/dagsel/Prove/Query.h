// One question for the solver: for all inputs that meet the assumptions, can
// the source's choices be made so that every goal holds?
//
// Every value is a bit-vector. A truth value has one bit, a float is its
// encoding, and lane 0 of a vector is its lowest bits.
#pragma once

#include "dagsel/Prove/Description.h"

#include <functional>
#include <set>
#include <z3++.h>

namespace dagsel::prove {

inline unsigned widthOf(const z3::expr &Bits) {
  return Bits.get_sort().bv_size();
}
z3::expr toBit(const z3::expr &Truth);
/// Whether any bit is set.
z3::expr toTruth(const z3::expr &Bits);
/// Truncates or extends.
z3::expr resizeBits(const z3::expr &Bits, unsigned Width, bool IsSigned);
/// The first becomes the lowest bits.
z3::expr joinLanes(llvm::ArrayRef<z3::expr> Lanes);
z3::expr getLane(const z3::expr &Bits, unsigned Lane, unsigned Width);
llvm::APInt toAPInt(const z3::expr &Numeral);
z3::expr toNumeral(z3::context &Z, const llvm::APInt &Number);
std::string toHex(const z3::expr &Numeral);
/// The program's one context. It is never destroyed, which would take seconds,
/// and a misuse of it is fatal, since there are no exceptions.
z3::context &getContext();
/// For one formula. `Budget` is in Z3's resource units.
z3::solver makeSolver(z3::context &Z, unsigned Budget);
/// The variables of `Term`, each once, from left to right.
std::vector<z3::expr> findVariables(const z3::expr &Term);

struct NamedTerm {
  std::string Name;
  z3::expr Bits;
};

/// How a rule is put into terms. The solver tries several ways.
struct Encoding {
  /// Products, quotients, float arithmetic and loads of each size are functions
  /// of which nothing is known. That is enough to prove most rules, but it
  /// refutes none.
  bool IsAbstract = false;
  /// Those of them that commute are known to.
  bool Commutes = false;
  /// A pattern may count on the failure of those that are tried before it.
  bool KnowsOrder = false;
  /// A left shift by a constant is a product, which Z3 can join with others.
  bool ShiftsMultiply = false;
  /// Inputs that are constants.
  std::vector<NamedTerm> Fixed{};
  /// If set, gives the initial byte at an address.
  std::function<z3::expr(const z3::expr &Address)> FixMemory{};
};

struct Goal {
  std::string Subject;
  z3::expr Applies, Expected, Actual;
};

/// Which side of a rule is being evaluated. The source may choose its unknown
/// bits and take its requirements for granted; the result may do neither.
enum class Side : uint8_t { Source, Result };

/// Bits that the source may choose, and the lane of its result that they are
/// in.
struct Choice {
  z3::expr Bits;
  unsigned Lane;
};

using ContractSet = std::set<const llvm::Record *, llvm::LessRecordByID>;

class Query {
public:
  Query(z3::context &Z, const Description &Desc, Encoding Way)
      : Z(Z), Desc(Desc), Way(std::move(Way)) {}

  /// A variable that a counterexample shows. One name is one variable.
  z3::expr getInput(const llvm::Twine &Name, unsigned Width);
  z3::expr makeUnknown(Side Owner, unsigned Width, unsigned Lane = 0);
  z3::expr readInitialMemory(const z3::expr &Address, unsigned Bytes);
  void require(Side Owner, const z3::expr &Truth, const llvm::Twine &Subject);
  /// All of them at once.
  z3::expr getAssumptions() const;
  /// Notes why the rule cannot be expressed. Evaluation goes on regardless.
  void giveUp(const llvm::Twine &Reason);

  z3::context &Z;
  const Description &Desc;
  Encoding Way;
  std::vector<NamedTerm> Inputs;
  std::vector<z3::expr> Assumptions, Unknowns;
  std::vector<Choice> Choices;
  std::vector<Goal> Goals;
  /// What the result computes or stores: a hint of what the source must choose.
  std::optional<z3::expr> Outcome;
  ContractSet Contracts;
  std::string Obstacle;
  /// A predicate that was left out. A proof stands, but a refutation does not.
  std::string Omission;
  /// It has an operation that Encoding::IsAbstract hides.
  bool IsHard = false;
};

} // namespace dagsel::prove
