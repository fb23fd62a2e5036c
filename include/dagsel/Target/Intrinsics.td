// Rules that turn a call of one of a target's LLVM intrinsics into nodes.

// In a rule, $a to $h are the arguments of the call, and so are these.
def allArguments;
/// All but the last.
def leadingArguments;
def lastArgument;
/// (payload elementBytes, most): the size of the type in the call's `elementtype`.
def elementBytes;

/// (resultType X) makes the node X at the type of the call's result.
def resultType;

/// C++ that takes the place of getNode, in the target's namespace:
///   SDValue function(SelectionDAG &, const IntrinsicCall &)
/// If its first operand names a node, that is the opcode of the request.
class IntrinsicFunction<string function> {
  string Function = function;
}

/// `names` has spaces between them, leaves out the types that an overloaded name
/// ends in, and may have alternatives, as in "pavg.{b,w}". Of the rules for a
/// name, the first that suits the call and the subtarget is used.
class IntrinsicRule<string names, dag result> {
  string Names = names;
  dag Result = result;
  /// What comes between "llvm." and each name.
  string Prefix = "";
  /// If there are any, the first result of the call has one of them.
  list<ValueType> Types = [];
  list<Predicate> Predicates = [];
}
/// The arguments are the operands of one node.
class Intrinsic<string names, SDNode op> : IntrinsicRule<names, (op allArguments)>;
/// The same, but the last is its payload.
class IntrinsicWithImm<string names, SDNode op, int least = 0, int most = 255>
    : IntrinsicRule<names, (op leadingArguments, (payload lastArgument, least, most))>;
