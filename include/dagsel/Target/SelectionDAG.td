// The nodes of the graph, and the classes that describe shapes of them.
#ifndef DAGSEL_SELECTIONDAG_TD
#define DAGSEL_SELECTIONDAG_TD

include "dagsel/Target/Expressions.td"
include "dagsel/Target/ValueTypes.td"

class SDPatternOperator;

class SDNodeProperty;
def SDNPCommutative : SDNodeProperty;
def SDNPMayLoad     : SDNodeProperty;
def SDNPMayStore    : SDNodeProperty;
def SDNPSideEffect  : SDNodeProperty;

class SDNode<string opcode, SDTypeProfile profile,
             list<SDNodeProperty> properties = []> : SDPatternOperator {
  string Opcode = opcode;
  SDTypeProfile TypeProfile = profile;
  list<SDNodeProperty> Properties = properties;
}

/// A node of the target's own. It is <Target>ISD::<name> in C++, and is an
/// effect, on the chain, if it loads, stores or has a side effect. Only an effect
/// may have more than two results, and the later ones have the type of the second.
class TargetNode<string name, SDTypeProfile profile,
                 list<SDNodeProperty> properties = []>
    : SDNode<name, profile, properties>;

/// Makes an immediate operand from a matched node. `body` is C++ that returns an
/// int64_t, given `DAG`, the value `V`, its node `N` and, for a constant, `Imm`.
class SDNodeXForm<SDNode opcode, code body> {
  SDNode Opcode = opcode;
  code XFormFunction = body;
  dag Expression = ?;
}
def NOOP_SDNodeXForm : SDNodeXForm<?, "">;
/// A transform as an expression.
class ImmXForm<dag expression> : SDNodeXForm<?, ""> {
  let Expression = expression;
}

/// `value` is its number in ISD::CondCode.
class CondCode<int value> {
  int Value = value;
}
defvar FloatConditions = ["OEQ", "OGT", "OGE", "OLT", "OLE", "ONE", "O", "UO",
                          "UEQ", "UGT", "UGE", "ULT", "ULE", "UNE"];
defvar IntegerConditions = ["EQ", "GT", "GE", "LT", "LE", "NE"];
foreach i = !range(FloatConditions) in
  def !strconcat("SET", FloatConditions[i]) : CondCode<!add(i, 1)>;
foreach i = !range(IntegerConditions) in
  def !strconcat("SET", IntegerConditions[i]) : CondCode<!add(i, 17)>;

// `node` matches any value; `ops` heads a list of operands.
def node;
def ops;

/// A named shape, with alternatives. Its predicates apply to its root.
class PatFrags<dag operands, list<dag> fragments, code predicate = "",
               SDNodeXForm xform = NOOP_SDNodeXForm> : SDPatternOperator {
  dag Operands = operands;
  list<dag> Fragments = fragments;
  /// C++ that returns a bool, given `DAG`, `V`, `N`, `Imm` and `Context`.
  code PredicateCode = predicate;
  /// The same, as an expression.
  dag Condition = ?;
  /// Applied when the fragment's name is used as an operand of a result.
  SDNodeXForm OperandTransform = xform;

  /// Keeps the patterns that use it out of the table of the fast tier.
  bit FastISelShouldIgnore = false;
  bit HasOneUse = false;
  /// The type in memory of a load or store, or that sext_inreg extends from.
  ValueType MemoryVT = ?;
  /// The conditions that a setcc may have; empty for any.
  list<CondCode> CondCodes = [];
}
class PatFrag<dag operands, dag fragment, code predicate = "",
              SDNodeXForm xform = NOOP_SDNodeXForm>
    : PatFrags<operands, [fragment], predicate, xform>;
class PatLeaf<dag fragment, code predicate = "", SDNodeXForm xform = NOOP_SDNodeXForm>
    : PatFrag<(ops), fragment, predicate, xform>;

/// Matches by a C++ function, which yields `operands` machine operands:
///   bool function(const MatchContext &, SDValue, MachineOperand *Out)
/// As the root of a pattern it is tried on the nodes in `roots`.
class ComplexPattern<ValueType vt, int operands, string function,
                     list<SDNode> roots = [], int complexity = 3> {
  ValueType Ty = vt;
  int NumOperands = operands;
  string SelectFunc = function;
  list<SDNode> RootNodes = roots;
  int Complexity = complexity;
  /// It never returns false, so a pattern with it can be the last resort.
  bit AlwaysMatches = false;
}

include "dagsel/Target/Nodes.td"

/// An integer constant for which `predicate` holds.
class ImmLeaf<ValueType vt, code predicate, SDNodeXForm xform = NOOP_SDNodeXForm>
    : PatLeaf<(vt imm), predicate, xform>;
/// The same, with the predicate as an expression.
class ImmWhere<ValueType vt, dag condition,
               SDNodeXForm xform = NOOP_SDNodeXForm>
    : ImmLeaf<vt, "", xform> {
  let Condition = condition;
}

/// (payload $n) is the payload of a node, as an immediate operand.
def payload : ImmXForm<(Payload)>;
/// An immediate is sign-extended unless it goes through this.
def zextImm : ImmXForm<(UImm)>;

def not  : PatFrag<(ops node:$x), (xor node:$x, -1)>;
def ineg : PatFrag<(ops node:$x), (sub 0, node:$x)>;

/// (oneuse X) matches X only if nothing else uses it.
let HasOneUse = true in
def oneuse : PatFrag<(ops node:$x), (node node:$x)>;

class SetCCWith<list<CondCode> conditions>
    : PatFrag<(ops node:$a, node:$b), (setcc node:$a, node:$b)> {
  let CondCodes = conditions;
}
foreach cc = [SETEQ, SETNE, SETGT, SETGE, SETLT, SETLE, SETUGT, SETUGE, SETULT,
              SETULE, SETOEQ, SETOGT, SETOGE, SETOLT, SETOLE, SETONE, SETO,
              SETUO, SETUEQ, SETUNE] in
  def !tolower(!cast<string>(cc)) : SetCCWith<[cc]>;

// sextloadi8, truncstorei16, sext_inregi32 and so on.
foreach vt = [i8, i16, i32] in
  let MemoryVT = vt in {
    foreach kind = [extload, sextload, zextload] in
      def !cast<string>(kind)#vt : PatFrag<(ops node:$p), (kind node:$p)>;
    def "truncstore"#vt
        : PatFrag<(ops node:$v, node:$p), (truncstore node:$v, node:$p)>;
    def "sext_inreg"#vt : PatFrag<(ops node:$x), (sext_inreg node:$x)>;
  }

#endif
