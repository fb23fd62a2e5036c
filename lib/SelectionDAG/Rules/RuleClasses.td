// The language of the algebraic rules. docs/nodes.md describes it.

include "dagsel/Target/SelectionDAG.td"

def Always : ExprOperator<0, "true">;

/// Where `source` matches and `condition` holds, `result` takes its place. A
/// rule never brings in an operation that the target would have to expand.
class Rule<dag source, dag result, dag condition> {
  dag Source = source;
  dag Result = result;
  dag Condition = condition;
  /// Whether it also pays for each lane of a vector, whose constants are splats.
  bit ForVectors = true;
}
/// Tried on every request for a node, so it must pay whatever the uses are.
class Fold<dag source, dag result, dag condition = (Always)>
    : Rule<source, result, condition>;
/// Tried in a combining sweep, which knows `oneuse`.
class Combine<dag source, dag result, dag condition = (Always)>
    : Rule<source, result, condition>;

// In an expression, the name of a constant is its sign-extended value, and
// `Width` is that of the source. The operand of a ValueFact is any name.
class ValueFact<string cxx> : ExprOperator<1, cxx>;
def Unsigned  : ValueFact<"int64_t(Types::peek(DAG, $0).getZExtValue())">;
def WidthOf   : ValueFact<"int64_t(DAG.getType($0).getScalarSizeInBits())">;
def IsVector  : ExprOperator<0, "N.VT.isVector()">;
/// It depends on the bits of the value, and not just on its node.
class AnalysisFact<string cxx> : ValueFact<cxx>;
/// The bits that are not known to be zero, zero-extended.
def MayBeSet  : AnalysisFact<"int64_t(findBitsThatMayBeSet(DAG, $0))">;
def SignBits  : AnalysisFact<"int64_t(computeNumSignBits(DAG, $0))">;

/// A mask of that many bits.
def LowBits : ExprOperator<1, "int64_t(lowBits($0))">;
def Below   : ExprOperator<2, "(uint64_t($0) < uint64_t($1))">;
def Least   : ExprOperator<2, "std::min<int64_t>($0, $1)">;
/// Reduced to the width of the source, and zero-extended.
def Wrapped : ExprOperator<1, "int64_t($0 & lowBits(N.VT.getScalarSizeInBits()))">;

/// In a result: a comparison with the condition of the one in the source.
class SourceSetCC<bit inverts> {
  bit Inverts = inverts;
}
def samesetcc    : SourceSetCC<false>;
def inversesetcc : SourceSetCC<true>;
def setequality  : SetCCWith<[SETEQ, SETNE]>;
