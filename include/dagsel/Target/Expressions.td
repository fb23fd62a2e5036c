// Expressions over 64-bit integers, for immediate predicates and transforms.
// Unlike a fragment of C++, they can be printed and reasoned about.
#ifndef DAGSEL_EXPRESSIONS_TD
#define DAGSEL_EXPRESSIONS_TD

/// `cxx` is its meaning in C++, with $0, $1 and $2 for the operands.
class ExprOperator<int operands, string cxx> {
  int NumOperands = operands;
  string Cxx = cxx;
}

// What an expression can know of the node that it is applied to.
def Imm     : ExprOperator<0, "N.getSExtValue()">;
def UImm    : ExprOperator<0, "int64_t(N.getZExtValue())">;
def Payload : ExprOperator<0, "int64_t(N.Payload)">;
def Width   : ExprOperator<0, "int64_t(N.VT.getScalarSizeInBits())">;

// Arithmetic wraps, and shifts take their amount modulo 64.
def Plus       : ExprOperator<2, "int64_t(uint64_t($0) + uint64_t($1))">;
def Minus      : ExprOperator<2, "int64_t(uint64_t($0) - uint64_t($1))">;
def Times      : ExprOperator<2, "int64_t(uint64_t($0) * uint64_t($1))">;
def BitAnd     : ExprOperator<2, "int64_t($0 & $1)">;
def BitOr      : ExprOperator<2, "int64_t($0 | $1)">;
def BitXor     : ExprOperator<2, "int64_t($0 ^ $1)">;
def BitNot     : ExprOperator<1, "~int64_t($0)">;
def ShiftLeft  : ExprOperator<2, "int64_t(uint64_t($0) << ($1 & 63))">;
def ShiftRight : ExprOperator<2, "int64_t(uint64_t($0) >> ($1 & 63))">;
/// The low bits, as many as the second operand says, sign-extended.
def SignExtend : ExprOperator<2, "llvm::SignExtend64($0, $1)">;
def TrailingZeros : ExprOperator<1, "int64_t(std::countr_zero(uint64_t($0)))">;

def Equal    : ExprOperator<2, "($0 == $1)">;
def NotEqual : ExprOperator<2, "($0 != $1)">;
def Less     : ExprOperator<2, "($0 < $1)">;
/// (InRange x, low, high), both ends included.
def InRange  : ExprOperator<3, "($0 >= $1 && $0 <= $2)">;
/// (IsInt x, bits): x fits in that many bits.
def IsInt    : ExprOperator<2, "llvm::isIntN($1, $0)">;
def IsUInt   : ExprOperator<2, "llvm::isUIntN($1, $0)">;
def IsPowerOf2 : ExprOperator<1, "std::has_single_bit(uint64_t($0))">;
def Both     : ExprOperator<2, "($0 && $1)">;
def Either   : ExprOperator<2, "($0 || $1)">;
def Not      : ExprOperator<1, "(!$0)">;
def If       : ExprOperator<3, "($0 ? $1 : $2)">;

#endif
