// What the operators of predicates and transforms mean. Their operands have 64 bits.

def : OperatorSemantics<"Imm", (ops), (seq (require $isConstant), (signExt $value, 64))>;
def : OperatorSemantics<"UImm", (ops), (seq (require $isConstant), (zeroExt $value, 64))>;
def : OperatorSemantics<"Payload", (ops), (seq $payload)>;
def : OperatorSemantics<"Width", (ops), (seq $width)>;

class BinaryOperator<string name, dag body> : OperatorSemantics<name, (ops $x, $y), body>;
def : BinaryOperator<"Plus", (bvadd $x, $y)>;
def : BinaryOperator<"Minus", (bvsub $x, $y)>;
def : BinaryOperator<"Times", (bvmul $x, $y)>;
def : BinaryOperator<"BitAnd", (bvand $x, $y)>;
def : BinaryOperator<"BitOr", (bvor $x, $y)>;
def : BinaryOperator<"BitXor", (bvxor $x, $y)>;
def : BinaryOperator<"ShiftLeft", (bvshl $x, (bvand $y, 63))>;
def : BinaryOperator<"ShiftRight", (bvlshr $x, (bvand $y, 63))>;
def : BinaryOperator<"SignExtend", (bvashr (bvshl $x, (bvsub 64, $y)), (bvsub 64, $y))>;
def : BinaryOperator<"Equal", (bveq $x, $y)>;
def : BinaryOperator<"NotEqual", (bvne $x, $y)>;
def : BinaryOperator<"Less", (bvslt $x, $y)>;
def : BinaryOperator<"IsInt", (bveq (SignExtend $x, (bvumin $y, 64)), $x)>;
def : BinaryOperator<"IsUInt", (bveq (bvlshr $x, $y), 0)>;
def : BinaryOperator<"Both", (bvand (bvne $x, 0), (bvne $y, 0))>;
def : BinaryOperator<"Either", (bvor (bvne $x, 0), (bvne $y, 0))>;

def : OperatorSemantics<"BitNot", (ops $x), (bvnot $x)>;
def : OperatorSemantics<"Not", (ops $x), (bveq $x, 0)>;
def : OperatorSemantics<"TrailingZeros", (ops $x), (countTrailingZeros $x)>;
def : OperatorSemantics<"IsPowerOf2", (ops $x),
    (bvand (bvne $x, 0), (bveq (bvand $x, (bvsub $x, 1)), 0))>;
def : OperatorSemantics<"InRange", (ops $x, $least, $most), (within $x, $least, $most)>;
def : OperatorSemantics<"If", (ops $c, $x, $y), (ite $c, $x, $y)>;
