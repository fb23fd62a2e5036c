// Evaluates the language of Semantics.td, to terms and to changes of a State.
#pragma once

#include "Prove/State.h"

namespace dagsel::prove {

struct Value {
  z3::expr Bits;
  /// A literal or an immediate: 64 signed bits that take the width of whatever
  /// they are combined with.
  bool IsUnsized = false;
  /// For the operand of a node.
  std::optional<z3::expr> IsPoison{};
  /// For the operand of an instruction: its slots.
  std::vector<Value> Parts{};
  /// For an operand in memory, which is read only where it is named.
  std::optional<z3::expr> Address{};
  /// For a slot of an instruction: it may be a ConstantRegister.
  bool MayBeConstant = false;

  z3::expr resize(unsigned Width) const {
    return resizeBits(Bits, Width, IsUnsized);
  }
};
using Scope = std::map<std::string, Value, std::less<>>;

inline Value makeNumber(z3::context &Z, int64_t Number) {
  return {Z.bv_val(Number, 64), true};
}

/// Applies a primitive that only computes. Faults are reported at `Owner`.
Value applyPrimitive(Query &Q, llvm::StringRef Name, std::vector<Value> Args,
                     const llvm::Record *Owner);
/// The value of a width, a position or a count.
int64_t getKnownNumber(const Value &V, const llvm::Record *Owner);

/// One step, such as a node or an instruction. All its reads see the state as
/// it was when the interpreter was made.
class Interpreter {
public:
  Interpreter(Query &Q, State &After, Side Owner)
      : Guard(After.HasJumped.is_false() ? Q.Z.bool_val(true)
                                         : !After.HasJumped),
        IsPoison(Q.Z.bool_val(false)), Q(Q), Before(After), After(After),
        Owner(Owner) {}

  /// Evaluates the Body of a Meaning or an Operator.
  Value call(const llvm::Record *Meaning, llvm::ArrayRef<Value> Args);
  Value evaluate(const llvm::Init *Expression, const Scope &Names,
                 const llvm::Record *Where);

  /// Names that every expression sees, however deeply it is called.
  Scope Ambient;
  /// For a node that works lane by lane.
  unsigned CurrentLane = 0;
  /// The operands that `set` can change.
  std::map<std::string, z3::expr, std::less<>> Outputs;
  /// Effects happen only if this holds.
  z3::expr Guard;
  z3::expr IsPoison;
  std::optional<Value> SecondResult;
  std::vector<const llvm::Record *> AssignedRegisters;

private:
  Value evaluate(const llvm::Init *Expression, const Scope &Names);
  const Value &lookUp(llvm::StringRef Name, const Scope &Names) const;
  Value evaluateArg(const llvm::DagInit *Dag, unsigned I, const Scope &Names);
  Value apply(const llvm::Record *Operator, std::vector<Value> Args);
  std::optional<Value> applyEffect(llvm::StringRef Name,
                                   llvm::ArrayRef<Value> Args);
  Value evaluateGuarded(const z3::expr &Condition, const llvm::DagInit *Dag,
                        unsigned I, const Scope &Names);
  Value evaluateChoice(const llvm::DagInit *Dag, const Scope &Names);
  Value evaluateCases(const llvm::DagInit *Dag, const Scope &Names);
  Value evaluateSequence(const llvm::DagInit *Dag, Scope Names);
  Value evaluateLoop(const llvm::DagInit *Dag, Scope Names);
  Value evaluateLanes(const llvm::DagInit *Dag, const Scope &Names);
  Value evaluateSet(const llvm::DagInit *Dag, const Scope &Names,
                    bool KeepsRest);
  void checkArity(const llvm::Record *Operator, size_t Given) const;
  Value nothing() const { return makeNumber(Q.Z, 0); }
  [[noreturn]] void fail(const llvm::Twine &Message) const;

  Query &Q;
  const State Before;
  State &After;
  Side Owner;
  /// The records that are being evaluated, the outermost first.
  std::vector<const llvm::Record *> Callers;
};

} // namespace dagsel::prove
