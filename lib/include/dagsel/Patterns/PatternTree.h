// The shape of graph that a pattern asks for, with its fragments inlined.
//
// A fault in a description is reported at its record through TableGen's own
// diagnostics, which end the program.
#pragma once

#include "dagsel/Patterns/TypeSet.h"

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Init;
} // namespace llvm

namespace dagsel::tblgen {

/// The types that a value may still have, and what last narrowed them.
struct TypeChoice {
  TypeSet Set = ~TypeSet{0};
  std::string Reason;
};

struct PatternNode {
  enum Kind : uint8_t {
    Any,
    Operator, ///< `Def` is an SDNode.
    Integer,  ///< A constant that equals `Value` when sign-extended.
    Complex,  ///< `Def` is a ComplexPattern.
  };
  Kind Role = Any;
  const llvm::Record *Def = nullptr;
  int64_t Value = 0;
  std::vector<std::string> Names;
  std::vector<PatternNode> Children;
  /// The fragments rooted here, innermost first, for their predicates.
  std::vector<const llvm::Record *> Fragments;
  /// Of the first result, and of the second if there is one.
  TypeChoice Type, SecondType;

  bool isOperator(llvm::StringRef Name) const;
  /// An integer or float constant, which getNode puts second.
  bool isConstant() const;
  unsigned getNumResults() const;
  bool hasProperty(llvm::StringRef Property) const;
  /// The OperandTransform of the outermost fragment that has one, or null.
  const llvm::Record *getTransform() const;
  /// Visits this node, then its descendants from left to right.
  void walk(llvm::function_ref<void(PatternNode &)> Visit);
  void walk(llvm::function_ref<void(const PatternNode &)> Visit) const;
};

/// One tree for each choice among the alternatives of its fragments. Errors are
/// reported at `Owner`.
std::vector<PatternNode> parsePattern(const llvm::Init *Source,
                                      const llvm::Record *Owner,
                                      const TypeTable &Types);

/// The tree itself, then each other order of its commutative operands that
/// getNode can produce.
std::vector<PatternNode> commutedVariants(const PatternNode &Tree);

/// Narrows the type of every node, within `Allowed`, until all constraints
/// hold. Returns the conflict, naming both sides, or else an empty string.
std::string inferTypes(PatternNode &Tree, const TypeTable &Types,
                       TypeSet Allowed);

/// Returns the conflict if `Choice` has none of `Set`, or else an empty string.
std::string narrowType(TypeChoice &Choice, TypeSet Set,
                       const std::string &Reason, const TypeTable &Types);

/// The types that a register class, operand or value type stands for.
TypeSet typesOfOperand(const llvm::Record *Def, const TypeTable &Types);

} // namespace dagsel::tblgen
