// The language in which instructions and nodes get their meaning, for dag-prove.
// docs/semantics.md is the reference.
#ifndef DAGSEL_SEMANTICS_TD
#define DAGSEL_SEMANTICS_TD

include "dagsel/Target/Target.td"

/// What can head an expression.
class Callable;

/// One that dag-prove implements. With -1, it takes one operand or more.
class Primitive<int operands> : Callable {
  int NumOperands = operands;
}
/// One that is defined by others.
class Operator<dag parameters, dag body> : Callable {
  dag Parameters = parameters;
  dag Body = body;
}

// Bits, as in SMT-LIB.
foreach name = ["add", "mul", "and", "or", "xor"] in
  def "bv"#name : Primitive<-1>;
foreach name = ["sub", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "eq", "ult", "slt"] in
  def "bv"#name : Primitive<2>;
def bvnot   : Primitive<1>;
def concat  : Primitive<-1>; ///< The first operand gives the highest bits.
def zeroExt : Primitive<2>;  ///< (x, width), which may also truncate
def signExt : Primitive<2>;
def bitsAt  : Primitive<3>;  ///< (x, position, width); zeros past the top
def widthOf : Primitive<1>;
def partOf  : Primitive<2>;  ///< (operand, N): its slot N, uninterpreted
def unknown : Primitive<1>;  ///< (width)

// IEEE 754, to nearest. Use these through the operators of Floats.td.
def fpAdd  : Primitive<2>;
def fpMul  : Primitive<2>;
def fpDiv  : Primitive<2>;
def fpFma  : Primitive<3>;
def fpSqrt : Primitive<1>;
def fpIntegral     : Primitive<2>; ///< (x, rounding)
def fpToFloat      : Primitive<2>; ///< (x, width), as are the next two
def fpFromSigned   : Primitive<2>;
def fpFromUnsigned : Primitive<2>;

// Structure.
def ite       : Primitive<3>;  ///< (condition, a, b)
def cases     : Primitive<-1>; ///< (key, number, value, number, value, ..., default)
def seq       : Primitive<-1>; ///< Gives the last; X:$name names a step for later ones.
def when      : Primitive<-1>; ///< (condition, effect...)
def repeat    : Primitive<3>;  ///< (count, start:$name, next), where $i counts from 0
def eachLane  : Primitive<3>;  ///< (width, (ops $a, ...), lane), where $a is now lane $i
def makeLanes : Primitive<2>;  ///< (count, lane $i)

// Effects, with (set place, value), which clears the rest of a register.
def setLow       : Primitive<2>; ///< The same, but it keeps the rest.
def readMemory   : Primitive<2>; ///< (address, width)
def writeMemory  : Primitive<2>; ///< (address, value)
def memoryAt     : Primitive<2>; ///< (address, width), as the meaning of an operand
def jumpTo       : Primitive<1>;
def require      : Primitive<1>; ///< Proved of a result, and granted to a source.
def poisonIf     : Primitive<1>;
def isPoison     : Primitive<1>;
def secondResult : Primitive<1>;

/// `subject` is a list of regular expressions, with spaces between them, for the
/// names of records of `subjectClass`.
class Meaning<string subjectClass, string subject, dag parameters, dag body> {
  string SubjectClass = subjectClass;
  string Subject = subject;
  dag Parameters = parameters;
  dag Body = body;
}

/// `body` names the operands as the instructions do.
class Semantics<string instructions, dag body> : Meaning<"Instruction", instructions, (ops), body>;
/// What the name of an operand stands for, given its slots. Without this, it is
/// the whole register, the immediate, or the sum of the slots.
class OperandSemantics<string operands, dag slots, dag body>
    : Meaning<"DAGOperand", operands, slots, body>;
class OperatorSemantics<string operators, dag parameters, dag body>
    : Meaning<"ExprOperator", operators, parameters, body>;
class ConstantRegister<string name, int value> : Meaning<"Register", name, (ops), (seq value)> {
  int Constant = value;
}

/// In these operands of these instructions, the number of a ConstantRegister means
/// another register.
class ExcludesConstant<string instructions, list<string> operands> {
  string Instructions = instructions;
  list<string> Operands = operands;
}

/// A node with no record name goes by its opcode.
class NodeSemantics<string nodes, dag operands, dag body> : Meaning<"SDNode", nodes, operands, body> {
  /// The body gives one lane, from the same lane of each vector operand.
  bit IsLanewise = true;
  bit SpreadsPoison = true;
  /// The payload has a type, of $narrow bits, that can be, or always is, narrower.
  bit MustNarrow = false;
  bit MayNarrow = MustNarrow;
}
class WholeNodeSemantics<string nodes, dag operands, dag body> : NodeSemantics<nodes, operands, body> {
  let IsLanewise = false;
}

/// Bit `position` of the register `holder`.
class Flag<Register holder, int position> {
  Register Holder = holder;
  int Position = position;
}

/// At most one. With a PointerByFeature, the proofs are of the subtargets that have
/// this type of pointers, or else of the first. Integer registers are as wide.
class ProvedForPointers<SimpleValueType vt> {
  ValueType Type = vt;
}
/// The low bits of a register that holds $value, if they are more than its own.
class Representation<ValueType vt, dag body> {
  ValueType Type = vt;
  dag Body = body;
}
/// What the flags say of a setcc. Each pattern for `compare` is proved to make it
/// true, and each with `flagsOf` is given it.
class FlagsAfterCompare<dag body> {
  dag Body = body;
}
/// What each pattern for these nodes is proved to leave in its $register.
class Guarantee<list<SDNode> nodes, ValueType vt, dag body> {
  list<SDNode> Nodes = nodes;
  ValueType Type = vt;
  dag Body = body;
}

/// What a piece of C++ is taken to do: what holds if a predicate accepts, what a
/// transform returns, or what holds of the `operands` that either that or a
/// ComplexPattern yields.
class Contract<code cxx, dag body, dag operands = (ops)> {
  code Code = cxx;
  dag Parameters = operands;
  dag Body = body;
  /// The predicate accepts whenever the body holds.
  bit IsExact = false;
  /// A transform keeps the contract only for what this predicate accepts.
  code OnlyAfter = "";
  /// A ComplexPattern may yield a ConstantRegister.
  bit MayYieldConstant = false;
  /// It means a register that it yields to be shifted left by its TargetFlags.
  bit FlagsAreShift = false;
  /// The body speaks of more than the graph, so --check-contracts leaves it out.
  bit IsUncheckable = false;
}
/// What the C++ `function` is trusted to ensure of these nodes before selection.
class LoweringContract<string function, list<SDNode> nodes, dag body> : Contract<function, body> {
  list<SDNode> Nodes = nodes;
}

include "dagsel/Target/Semantics/Integers.td"
include "dagsel/Target/Semantics/Floats.td"
include "dagsel/Target/Semantics/Expressions.td"
include "dagsel/Target/Semantics/Nodes.td"
include "dagsel/Target/Semantics/Contracts.td"

#endif
