// What the target-independent nodes mean, as docs/nodes.md has it.

class UnaryNode<string nodes, dag body> : NodeSemantics<nodes, (ops $a), body>;
class BinaryNode<string nodes, dag body> : NodeSemantics<nodes, (ops $a, $b), body>;
class TernaryNode<string nodes, dag body> : NodeSemantics<nodes, (ops $a, $b, $c), body>;
class NodeIs1<string nodes, Callable op> : UnaryNode<nodes, (op $a)>;
class NodeIs2<string nodes, Callable op> : BinaryNode<nodes, (op $a, $b)>;

def : WholeNodeSemantics<"undef", (ops), (unknown $size)>;
// An assertion that fails is poison, for which its operand will do.
def : UnaryNode<"assertzext assertsext", (seq $a)>;
let SpreadsPoison = false in
def : UnaryNode<"freeze", (ite (isPoison $a), (unknown $width), $a)>;

// Integers.

def : NodeIs2<"add", bvadd>;
def : NodeIs2<"sub", bvsub>;
def : NodeIs2<"mul", bvmul>;
/// An i1 operand that is `decisive` hides the poison of the other.
class LogicNode<string name, Callable op, int decisive> : BinaryNode<name, (seq
    (bvor (bvandnot (bveq $a, decisive), (isPoison $a)),
        (bvandnot (bveq $b, decisive), (isPoison $b))):$isDecided,
    (poisonIf (bvandnot (bvor (isPoison $a), (isPoison $b)), (bvand (bveq $size, 1), $isDecided))),
        (op $a, $b))> {
  let SpreadsPoison = false;
}
def : LogicNode<"and", bvand, 0>;
def : LogicNode<"or", bvor, 1>;
def : NodeIs2<"xor", bvxor>;
def : NodeIs2<"mulhu", unsignedHigh>;
def : NodeIs2<"mulhs", signedHigh>;
def : NodeIs2<"smin", bvsmin>;
def : NodeIs2<"smax", bvsmax>;
def : NodeIs2<"umin", bvumin>;
def : NodeIs2<"umax", bvumax>;
def : NodeIs2<"saddsat", addClampSigned>;
def : NodeIs2<"ssubsat", subClampSigned>;
def : BinaryNode<"uaddsat", (ite (bvult (bvadd $a, $b), $a), -1, (bvadd $a, $b))>;
def : BinaryNode<"usubsat", (ite (bvult $a, $b), 0, (bvsub $a, $b))>;
class SaturatingShiftNode<string name, Callable back, dag limit> : BinaryNode<name, (seq
    (poisonIf (bvule $width, $b)), (zeroExt (lowPart $b, 8), $width):$n, (bvshl $a, $n):$r,
    (ite (bveq (back $r, $n), $a), $r, limit))>;
def : SaturatingShiftNode<"sshlsat", bvashr,
    (ite (topBit $a), (leastSigned $width), (bvnot (leastSigned $width)))>;
def : SaturatingShiftNode<"ushlsat", bvlshr, (seq -1)>;
def : BinaryNode<"abds", (ite (bvslt $a, $b), (bvsub $b, $a), (bvsub $a, $b))>;
def : BinaryNode<"abdu", (ite (bvult $a, $b), (bvsub $b, $a), (bvsub $a, $b))>;
class AverageNode<string name, Callable sum, int bias>
    : BinaryNode<name, (bitsAt (bvadd (sum $a, $b), bias), 1, $width)>;
def : AverageNode<"avgfloors", signedSum, 0>;
def : AverageNode<"avgflooru", unsignedSum, 0>;
def : AverageNode<"avgceils", signedSum, 1>;
def : AverageNode<"avgceilu", unsignedSum, 1>;
def : NodeIs2<"rotl", rotateLeft>;
def : NodeIs2<"rotr", rotateRight>;
def : TernaryNode<"fshl", (funnelLeft $a, $b, $c)>;
def : TernaryNode<"fshr", (funnelRight $a, $b, $c)>;
def : NodeIs1<"abs", bvabs>;
def : NodeIs1<"ctpop", countOnes>;
def : UnaryNode<"parity", (bvand (countOnes $a), 1)>;
def : NodeIs1<"ctlz", countLeadingZeros>;
def : NodeIs1<"cttz", countTrailingZeros>;
def : NodeIs1<"bitreverse", reverseBits>;
def : UnaryNode<"ctlz_zero_undef", (seq (poisonIf (bveq $a, 0)), (countLeadingZeros $a))>;
def : UnaryNode<"cttz_zero_undef", (seq (poisonIf (bveq $a, 0)), (countTrailingZeros $a))>;
def : UnaryNode<"bswap", (ite (bveq (bvurem $width, 16), 0), (reverseBytes $a), (require 0))>;

class ShiftNode<string name, Callable op>
    : BinaryNode<name, (seq (poisonIf (bvule $width, $b)), (op $a, $b))>;
def : ShiftNode<"shl", bvshl>;
def : ShiftNode<"srl", bvlshr>;
def : ShiftNode<"sra", bvashr>;

defvar DividesUnsigned = (require (bvandnot (bvne $b, 0), (isPoison $b)));
defvar DividesSigned = (seq DividesUnsigned,
    (require (implies (bveq $b, -1), (bvandnot (bvne $a, (leastSigned $width)), (isPoison $a)))));
def : BinaryNode<"udiv", (seq DividesUnsigned, (bvudiv $a, $b))>;
def : BinaryNode<"urem", (seq DividesUnsigned, (bvurem $a, $b))>;
def : BinaryNode<"sdiv", (seq DividesSigned, (bvsdiv $a, $b))>;
def : BinaryNode<"srem", (seq DividesSigned, (bvsrem $a, $b))>;

class TwoResults<string name, dag first, dag second>
    : BinaryNode<name, (seq (secondResult second), first)>;
def : TwoResults<"udivrem", (seq DividesUnsigned, (bvudiv $a, $b)), (bvurem $a, $b)>;
def : TwoResults<"sdivrem", (seq DividesSigned, (bvsdiv $a, $b)), (bvsrem $a, $b)>;
def : TwoResults<"umul_lohi", (bvmul $a, $b), (unsignedHigh $a, $b)>;
def : TwoResults<"smul_lohi", (bvmul $a, $b), (signedHigh $a, $b)>;
class OverflowNode<string name, Callable op, Callable exact, Callable fits>
    : TwoResults<name, (op $a, $b), (bvnot (fits (exact $a, $b), $width))>;
def : OverflowNode<"saddo", bvadd, signedSum, fitsSigned>;
def : OverflowNode<"uaddo", bvadd, unsignedSum, fitsUnsigned>;
def : OverflowNode<"ssubo", bvsub, signedDifference, fitsSigned>;
def : OverflowNode<"usubo", bvsub, unsignedDifference, fitsUnsigned>;
def : OverflowNode<"smulo", bvmul, signedProduct, fitsSigned>;
def : OverflowNode<"umulo", bvmul, unsignedProduct, fitsUnsigned>;

/// Gives the halves of $x as two results.
def bothHalves : OfOne<(seq (secondResult (highPart $x, $width)), (lowPart $x, $width))>;
class PartsNode<string name, Callable op> : NodeSemantics<name, (ops $a0, $a1, $b0, $b1),
    (bothHalves (op (concat $a1, $a0), (concat $b1, $b0)))>;
def : PartsNode<"add_parts", bvadd>;
def : PartsNode<"sub_parts", bvsub>;
class ShiftPartsNode<string name, Callable op> : TernaryNode<name,
    (bothHalves (op (concat $b, $a), (zeroExt (bvurem $c, (doubled $c)), (doubled $c))))>;
def : ShiftPartsNode<"shl_parts", bvshl>;
def : ShiftPartsNode<"srl_parts", bvlshr>;
def : ShiftPartsNode<"sra_parts", bvashr>;

// Floats.

def : NodeIs2<"fadd", floatAdd>;
def : NodeIs2<"fsub", floatSub>;
def : NodeIs2<"fmul", floatMul>;
def : NodeIs2<"fdiv", floatDiv>;
def : NodeIs2<"fcopysign", withSignOf>;
def : TernaryNode<"fma", (floatFma $a, $b, $c)>;
def : NodeIs1<"fneg", floatNeg>;
def : NodeIs1<"fabs", floatAbs>;
def : NodeIs1<"fsqrt", floatSqrt>;
def : NodeIs1<"ffloor", roundDown>;
def : NodeIs1<"fceil", roundUp>;
def : NodeIs1<"ftrunc", roundTowardZero>;
def : NodeIs1<"frint fnearbyint froundeven", roundToEven>;
def : NodeIs1<"fround", roundTiesAway>;
def : BinaryNode<"fminimum", (ite (areUnordered $a, $b), (anyNaNFor $a), (lesserFloat $a, $b))>;
def : BinaryNode<"fmaximum", (ite (areUnordered $a, $b), (anyNaNFor $a), (greaterFloat $a, $b))>;
/// Either zero will do, and a signalling NaN may win or lose.
class NumberWinsNode<string name, Callable choose> : BinaryNode<name, (seq
    (unknown $width):$any,
    (ite (bvand (bvor (bvand (isNaN $a), (isNaN $b)), (isSignalling $a), (isSignalling $b)),
        (isNaN $any)),
         $any,
         (ite (isNaN $a), $b,
              (ite (isNaN $b), $a,
                   (ite (floatEqual $a, $b), (ite (bveq $any, $a), $a, $b), (choose $a, $b))))))>;
def : NumberWinsNode<"fminnum", lesserFloat>;
def : NumberWinsNode<"fmaxnum", greaterFloat>;

// Conversions and choice.

def : UnaryNode<"trunc zext", (zeroExt $a, $width)>;
def : UnaryNode<"sext", (signExt $a, $width)>;
def : UnaryNode<"anyext", (anyExt $a, $width)>;
let MustNarrow = true in
def : UnaryNode<"sext_inreg", (signExt (lowPart $a, $narrow), $width)>;
def : UnaryNode<"fpround fpextend", (floatResize $a, $width)>;
def : UnaryNode<"sint_to_fp", (fpFromSigned $a, $width)>;
def : UnaryNode<"uint_to_fp", (fpFromUnsigned $a, $width)>;
def : UnaryNode<"fp_to_sint_sat", (floatToSigned $a, $width)>;
def : UnaryNode<"fp_to_uint_sat", (floatToUnsigned $a, $width)>;
class ToIntegerNode<string name, Callable fits> : UnaryNode<name, (seq
    (wholePartOf $a):$whole, (poisonIf (bvornot (isNaN $a), (fits $whole, $width))),
        (lowPart $whole, $width))>;
def : ToIntegerNode<"fp_to_sint", fitsSigned>;
def : ToIntegerNode<"fp_to_uint", fitsUnsigned>;
def : WholeNodeSemantics<"bitconvert", (ops $a), (seq $a)>;

/// Whether the ISD::CondCode $cc holds. It has a bit for each outcome.
def integersCompare : Operator<(ops $cc, $x, $y),
    (ite (bveq $x, $y), (bitAt $cc, 0),
         (ite (ite (bitAt $cc, 4), (bvslt $x, $y), (bvult $x, $y)), (bitAt $cc, 2), (bitAt $cc, 1)))>;
def floatsCompare : Operator<(ops $cc, $x, $y),
    (ite (areUnordered $x, $y), (bitAt $cc, 3),
         (ite (floatEqual $x, $y), (bitAt $cc, 0),
             (ite (floatLess $x, $y), (bitAt $cc, 2), (bitAt $cc, 1))))>;
def : BinaryNode<"setcc",
    (signExt (ite $isFloat, (floatsCompare $payload, $a, $b), (integersCompare $payload, $a, $b)),
        $width)>;

let SpreadsPoison = false, IsLanewise = false in
def : TernaryNode<"select",
    (seq (poisonIf (bvor (isPoison $a), (ite $a, (isPoison $b), (isPoison $c)))), (ite $a, $b, $c))>;
def : TernaryNode<"vselect",
    (seq (require (bvor (bveq $a, 0), (bveq $a, -1))), (ite (topBit $a), $b, $c))>;

// Vectors.

def : WholeNodeSemantics<"scalar_to_vector", (ops $x), (anyExt $x, $size)>;
def : WholeNodeSemantics<"extractelt", (ops $v, $n), (seq
    (poisonIf (bvule (bvudiv (widthOf $v), $width), (zeroExt $n, 64))), (laneAt $v, $width, $n))>;
def : WholeNodeSemantics<"insertelt", (ops $v, $x, $n), (seq
    (poisonIf (bvule $lanes, (zeroExt $n, 64))), (withLane $v, (zeroExt $n, 64), $x))>;
class LaneSumNode<string name, dag operands, dag term> : WholeNodeSemantics<name, operands, (seq
    (require (bvult $operandWidth, $width)),
    (eachLane $width, operands,
        (repeat (bvudiv $width, $operandWidth), (zeroExt 0, $width):$sum, (bvadd $sum, term))))>;
foreach sign = ["s", "u"] in {
  defvar widened = OfTwo<!dag(!if(!eq(sign, "s"), signExt, zeroExt),
                              [(laneAt $x, $operandWidth, $y), (seq $width)], ?)>;
  def : LaneSumNode<sign#"lanesum", (ops $a), (widened $a, $i)>;
  def : LaneSumNode<sign#"dotsum", (ops $a, $b), (bvmul (widened $a, $i), (widened $b, $i))>;
}
def : WholeNodeSemantics<"sign_mask", (ops $v),
    (zeroExt (eachLane $operandWidth, (ops $v), (topBit $v)), 32)>;

// Memory, as one thread sees it. These are fields of a MemOperand.

def IndexingField  : Operator<(ops), (bitsAt $payload, 46, 2)>;
def OperationField : Operator<(ops), (bitsAt $payload, 51, 5)>;
def ExtensionField : Operator<(ops), (bitsAt $payload, 56, 2)>;

def : WholeNodeSemantics<"load", (ops $p), (readMemory $p, $size)>;
def : WholeNodeSemantics<"store", (ops $v, $p), (writeMemory $p, $v)>;
class LoadNode<string name, Callable extend>
    : WholeNodeSemantics<name, (ops $p), (extend (readMemory $p, $narrow), $size)>;
class StoreNode<string name>
    : WholeNodeSemantics<name, (ops $v, $p), (writeMemory $p, (lowPart $v, $narrow))>;
let MustNarrow = true in {
  def : LoadNode<"extload", anyExt>;
  def : LoadNode<"sextload", signExt>;
  def : LoadNode<"zextload", zeroExt>;
  def : StoreNode<"truncstore">;
}
let MayNarrow = true in {
  def : LoadNode<"atomic_load", zeroExt>;
  def : StoreNode<"atomic_store">;
}

defvar IndexedAddress = (ite (bveq IndexingField, 1), (bvadd $base, $offset), $base);
let MayNarrow = true in {
  def : WholeNodeSemantics<"indexed_load", (ops $base, $offset), (seq
      (secondResult (bvadd $base, $offset)), (readMemory IndexedAddress, $narrow):$read,
      (cases ExtensionField, 2, (signExt $read, $size), 3, (zeroExt $read, $size),
          (anyExt $read, $size)))>;
  def : WholeNodeSemantics<"indexed_store", (ops $v, $base, $offset), (seq
      (writeMemory IndexedAddress, (lowPart $v, $narrow)), (bvadd $base, $offset))>;
}

/// What the AtomicOperation $op leaves in place of $old.
def atomicUpdate : Operator<(ops $op, $old, $v), (seq (require (within (zeroExt $op, 8), 1, 11)),
    (cases $op, 1, $v, 2, (bvadd $old, $v), 3, (bvsub $old, $v), 4, (bvand $old, $v),
           5, (bvnot (bvand $old, $v)), 6, (bvor $old, $v), 7, (bvxor $old, $v), 8, (bvsmax $old, $v),
           9, (bvsmin $old, $v), 10, (bvumax $old, $v), (bvumin $old, $v)))>;
let MayNarrow = true in
def : WholeNodeSemantics<"atomic_rmw", (ops $v, $p), (seq (readMemory $p, $narrow):$old,
    (writeMemory $p, (atomicUpdate OperationField, $old, (lowPart $v, $narrow))),
        (zeroExt $old, $size))>;
/// Gives the old value.
def swapIfEqual : Operator<(ops $p, $expected, $new), (seq
    (readMemory $p, (widthOf $new)):$old, (when (bveq $old, $expected), (writeMemory $p, $new)), $old)>;
let MayNarrow = true in
def : WholeNodeSemantics<"atomic_cmp_swap", (ops $p, $expected, $new), (seq
    (lowPart $expected, $narrow):$wanted, (swapIfEqual $p, $wanted, (lowPart $new, $narrow)):$old,
    (secondResult (bveq $old, $wanted)), (zeroExt $old, $size))>;

// Control.

def : WholeNodeSemantics<"brcond", (ops $c), (when $c, (jumpTo taken))>;
def : WholeNodeSemantics<"brind", (ops $to), (jumpTo $to)>;
