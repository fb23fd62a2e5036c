// The folds and combines, with what dag-prove needs to read them.

include "Rules/Rules.td"
include "dagsel/Target/Semantics.td"

def : OperatorSemantics<"Always", (ops), (seq 1)>;
def : OperatorSemantics<"Unsigned", (ops $x), (zeroExt $x, 64)>;
def : OperatorSemantics<"WidthOf", (ops $x), (widthOf $x)>;
def : OperatorSemantics<"LowBits", (ops $n), (bvnot (bvshl -1, $n))>;
def : OperatorSemantics<"Wrapped", (ops $x), (lowPart $x, $width)>;
def : BinaryOperator<"Below", (bvult $x, $y)>;
def : BinaryOperator<"Least", (bvsmin $x, $y)>;

def : OperatorSemantics<"IsVector", (ops), (unknown 1)>;

// An analysis may give any answer that errs on the safe side.
def : OperatorSemantics<"MayBeSet", (ops $x), (bvor $x, (unknown (widthOf $x)))>;
def : OperatorSemantics<"SignBits", (ops $x),
    (bvumin (countLeadingZeros (ite (topBit $x), (bvnot $x), $x)), (bvumax (unknown (widthOf $x)), 1))>;
