// The source of a pattern or a fold, with one type for each node, as terms.
#pragma once

#include "Prove/Interpreter.h"

namespace dagsel::prove {

struct TypedNode {
  /// Its children are left out.
  tblgen::PatternNode Shape;
  MVT VT{}, SecondVT{};
  /// The width in memory, or that is extended from; else zero.
  unsigned NarrowWidth = 0;
  std::vector<TypedNode> Children{};
};

/// Every way to give the nodes of `Tree` types among `Allowed`.
std::vector<TypedNode> assignTypes(const Description &Desc,
                                   tblgen::PatternNode Tree,
                                   tblgen::TypeSet Allowed);
/// Such as "i1 i32 i32": those of the nodes, from the root down.
std::string describeTypes(const TypedNode &Tree);

/// Whether the bit of `Set` that `Condition` numbers is one.
z3::expr isAmong(const z3::expr &Condition, uint32_t Set);

struct NodeValue {
  MVT VT;
  z3::expr Bits;
  /// A bit for each lane.
  z3::expr Poison;
  std::optional<z3::expr> Second{};
  /// What predicates and transforms can name: $value, $payload and so on.
  Scope Facts{};
  /// The operands that a ComplexPattern yields.
  std::vector<Value> Parts{};
  const TypedNode *Node = nullptr;
  std::vector<NodeValue> Operands{};
};

/// The names that tell of a node's types.
Scope describeNode(z3::context &Z, const TypedNode &Types,
                   const z3::expr &Payload, llvm::ArrayRef<NodeValue> Operands);

class Graph {
public:
  /// With `InputsMayBePoison` unset, every input is a defined value.
  Graph(Query &Q, Side Owner, bool InputsMayBePoison)
      : Machine(Q), Q(Q), Owner(Owner), InputsMayBePoison(InputsMayBePoison) {}

  /// Evaluates a source, and assumes its predicates.
  NodeValue match(const TypedNode &Node);
  NodeValue applyNode(const llvm::Record *Def, const TypedNode &Types,
                      const z3::expr &Payload,
                      llvm::ArrayRef<NodeValue> Operands);
  NodeValue makeDefined(MVT VT, const z3::expr &Bits) const;
  /// The low bits of a register that holds the value; the rest are unknown.
  z3::expr represent(MVT VT, const z3::expr &Bits);
  /// Evaluates an expression that asks about a node.
  Value ask(const NodeValue &Subject, const llvm::Init *Expression,
            const llvm::Record *Where, const Scope &Names = {});

  /// Whether the Condition and the C++ of a fragment hold. For C++ that is
  /// `Otherwise` unless it has a contract, which must be exact if that is
  /// false.
  z3::expr testPredicate(const NodeValue &Subject, const llvm::Record *Fragment,
                         bool Otherwise);

  State Machine;
  std::map<std::string, NodeValue, std::less<>> Named;
  /// The condition of the last setcc that was matched.
  std::optional<z3::expr> LastCondition;

private:
  NodeValue matchShape(const TypedNode &Node, const std::string &Name);
  z3::expr makePayload(const TypedNode &Node, const std::string &Name);
  void addFacts(NodeValue &Matched, const std::string &Name);
  void assumeContract(NodeValue &Matched, const std::string &Name);

  Query &Q;
  Side Owner;
  bool InputsMayBePoison;
  unsigned NumUnnamed = 0, Depth = 0;
  /// The node that is being matched may have users outside the source.
  bool MayBeShared = false;
};

} // namespace dagsel::prove
