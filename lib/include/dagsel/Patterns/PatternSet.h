// All the selection patterns of a target, lowered to tests and emit steps, and
// grouped by the opcode and type at which they are tried.
#pragma once

#include "dagsel/ISel/MatcherTable.h"
#include "dagsel/Patterns/PatternTree.h"
#include "dagsel/Patterns/TargetModel.h"

#include <map>

namespace dagsel::tblgen {

/// Numbers values in the order in which they are first seen.
template <typename T> class Interner {
public:
  unsigned intern(const T &Value) {
    auto [Found, IsNew] = Positions.emplace(Value, Values.size());
    if (IsNew)
      Values.push_back(Value);
    return Found->second;
  }
  const T &operator[](unsigned Position) const { return Values[Position]; }
  const std::vector<T> &values() const { return Values; }

private:
  std::map<T, unsigned> Positions;
  std::vector<T> Values;
};

/// What the steps refer to by position. Equal code is interned once.
struct StepOperands {
  Interner<uint32_t> TypeSets;
  Interner<int64_t> Integers;
  Interner<FeatureTest> FeatureTests;
  Interner<std::string> Predicates, Transforms, ComplexPatterns;
};

struct Effects {
  bool MayLoad = false, MayStore = false, HasSideEffects = false;
};

/// A Pattern record, or the Pattern field of an Instruction.
struct SourcePattern {
  const llvm::Record *Def = nullptr;
  const llvm::Init *Source = nullptr;
  std::vector<const llvm::Init *> Results;
  /// The opcodes that it emits, in order.
  std::vector<unsigned> Instrs{};
  Effects Implies{};
  /// Its root is on the chain.
  bool IsOrdered = false;
};

struct Test {
  MatchStep Step;
  /// What it asks for, in the words of the description.
  std::string Wanted;
  /// It only computes operands, and cannot fail.
  bool AlwaysHolds = false;
};

/// One alternative of a pattern, in one order of operands, at one type.
struct MatchRule {
  unsigned Source = 0; ///< A position in PatternSet::Sources.
  int Complexity = 0;
  unsigned Cost = 0;
  /// Among the rules for its opcode and type, in the order of the description.
  unsigned Position = 0;
  bool IsIgnoredByFastTier = false;
  /// Null if it holds for every type of pointers.
  const PointerMode *OnlyIn = nullptr;
  std::vector<Test> Tests;
  std::vector<EmitStep> Emit;
};

struct RootRules {
  const llvm::Record *Node = nullptr;
  /// The slot whose type picks the list.
  uint8_t KeySlot = 0;
  /// By one type each, the best rule first.
  std::map<TypeSet, std::vector<MatchRule>> ByType;
};

class PatternSet {
public:
  explicit PatternSet(const TargetModel &Target);

  /// The instructions that a pattern emits, such as "CMP32rr, JCC".
  std::string getName(const SourcePattern &Pattern) const;

  const TargetModel &Target;
  std::vector<SourcePattern> Sources;
  std::map<ISD::NodeType, RootRules> Roots;
  StepOperands Operands;

private:
  void addSource(SourcePattern Pattern);
  void addRules(const PatternNode &Tree, const llvm::Record *Root,
                const PointerMode &Mode);
  void addModeTest(MatchRule &Rule);

  /// The first slot of the operands of the node in each slot, for each root.
  std::map<ISD::NodeType, Interner<unsigned>> OpenedSlots;
};

/// Where a name of the source pattern has its value.
struct Binding {
  const PatternNode *Node = nullptr;
  uint8_t Slot = 0;
  /// For a complex pattern: its first operand.
  uint8_t FirstOperand = 0;
  /// The name stands twice, which is a use in itself.
  bool IsRepeated = false;
};
using Bindings = std::map<std::string, Binding>;

/// The tests that match `Tree`, but for its root's opcode and the type in
/// `KeySlot`, which dispatch has checked. `Tree` must have one type there.
std::vector<Test> lowerToTests(PatternSet &Set, const TypeTable &Types,
                               const PatternNode &Tree, uint8_t KeySlot,
                               const llvm::Record *Owner,
                               Interner<unsigned> &OpenedSlots,
                               Bindings &Names);

/// The steps that emit the result of `Pattern`. Also notes its instructions.
std::vector<EmitStep> lowerResult(PatternSet &Set, SourcePattern &Pattern,
                                  const PatternNode &Tree,
                                  const Bindings &Names);

/// Reports patterns that can never be chosen, and legal operations for which
/// selection could fail.
void checkPatterns(const PatternSet &Set);

/// Such as "X86Arith.td:41".
std::string locationOf(const llvm::Record *Def);

} // namespace dagsel::tblgen
