// Operators on bits and on lanes. A comparison gives one bit.

class OfOne<dag body> : Operator<(ops $x), body>;
class OfTwo<dag body> : Operator<(ops $x, $y), body>;
/// The second operand is a width or a position.
class OfBits<dag body> : Operator<(ops $x, $n), body>;

def lowPart  : OfBits<(bitsAt $x, 0, $n)>;
def highPart : OfBits<(bitsAt $x, (bvsub (widthOf $x), $n), $n)>;
def bitAt    : OfBits<(bitsAt $x, $n, 1)>;
def topBit   : OfOne<(highPart $x, 1)>;
def doubled  : OfOne<(bvmul (widthOf $x), 2)>;
/// The low bits of $x, with $y in place of the lowest.
def withLowPart : OfTwo<(concat (highPart $x, (bvsub (widthOf $x), (widthOf $y))), $y)>;
def anyExt : OfBits<(ite (bveq (widthOf $x), $n), $x, (withLowPart (unknown $n), $x))>;

def bvneg    : OfOne<(bvsub 0, $x)>;
def bvandnot : OfTwo<(bvand $x, (bvnot $y))>;
def bvornot  : OfTwo<(bvor $x, (bvnot $y))>;
def bvxnor   : OfTwo<(bvnot (bvxor $x, $y))>;
def bvne     : OfTwo<(bvnot (bveq $x, $y))>;
def bvule    : OfTwo<(bvnot (bvult $y, $x))>;
def bvsle    : OfTwo<(bvnot (bvslt $y, $x))>;
def bvsmin   : OfTwo<(ite (bvslt $x, $y), $x, $y)>;
def bvsmax   : OfTwo<(ite (bvslt $x, $y), $y, $x)>;
def bvumin   : OfTwo<(ite (bvult $x, $y), $x, $y)>;
def bvumax   : OfTwo<(ite (bvult $x, $y), $y, $x)>;
def bvabs    : OfOne<(ite (topBit $x), (bvneg $x), $x)>;
def bvsgt    : OfTwo<(bvslt $y, $x)>;
def implies  : OfTwo<(bvor (bvnot $x), $y)>;

def within       : Operator<(ops $x, $least, $most), (bvand (bvsle $least, $x), (bvsle $x, $most))>;
def fitsSigned   : OfBits<(bveq (signExt (lowPart $x, $n), (widthOf $x)), $x)>;
def fitsUnsigned : OfBits<(bveq (zeroExt (lowPart $x, $n), (widthOf $x)), $x)>;
/// Gives $x, which must be within those bounds.
def ranged : Operator<(ops $x, $least, $most), (seq (require (within $x, $least, $most)), $x)>;

/// The least signed number of $x bits.
def leastSigned : OfOne<(bvshl (zeroExt 1, $x), (bvsub $x, 1))>;
// The number of $n bits that is nearest to the signed $x.
def clampSigned : OfBits<(ite (fitsSigned $x, $n), (lowPart $x, $n),
                              (ite (topBit $x), (leastSigned $n), (bvnot (leastSigned $n))))>;
def clampUnsigned : OfBits<(ite (topBit $x), 0, (ite (fitsUnsigned $x, $n), (lowPart $x, $n), -1))>;

/// The operation at twice the width, where it cannot overflow.
class Widened<Callable op, Callable extend>
    : OfTwo<(op (extend $x, (doubled $x)), (extend $y, (doubled $x)))>;
def signedSum          : Widened<bvadd, signExt>;
def signedDifference   : Widened<bvsub, signExt>;
def signedProduct      : Widened<bvmul, signExt>;
def unsignedSum        : Widened<bvadd, zeroExt>;
def unsignedDifference : Widened<bvsub, zeroExt>;
def unsignedProduct    : Widened<bvmul, zeroExt>;
def signedHigh   : OfTwo<(highPart (signedProduct $x, $y), (widthOf $x))>;
def unsignedHigh : OfTwo<(highPart (unsignedProduct $x, $y), (widthOf $x))>;

def addClampSigned   : OfTwo<(clampSigned (signedSum $x, $y), (widthOf $x))>;
def subClampSigned   : OfTwo<(clampSigned (signedDifference $x, $y), (widthOf $x))>;
def addClampUnsigned : OfTwo<(bvadd $x, (bvumin $y, (bvnot $x)))>;
def subClampUnsigned : OfTwo<(bvsub $x, (bvumin $x, $y))>;

// Of $x + $y + $carry, where that is one bit. They are put in terms of comparisons,
// which spares the solver the adders.
class OfSum<dag body> : Operator<(ops $x, $y, $carry), body>;
def sumWithCarry : OfSum<(ite $carry, (bvsub $x, (bvnot $y)), (bvadd $x, $y))>;
def carryOut     : OfSum<(ite $carry, (bvule (bvnot $y), $x), (bvult (bvnot $y), $x))>;
def overflowOut  : OfSum<(bvxor (topBit (sumWithCarry $x, $y, $carry)),
                                (ite $carry, (bvslt $x, (bvnot $y)), (bvsle $x, (bvnot $y))))>;

// The high and the low half of the pair, after a shift by $n modulo the width.
class Funnel<dag body> : Operator<(ops $x, $y, $count),
    (seq (zeroExt (bvurem $count, (widthOf $x)), (widthOf $x)):$n,
         (bvsub (widthOf $x), $n):$rest, body)>;
def funnelLeft  : Funnel<(bvor (bvshl $x, $n), (bvlshr $y, $rest))>;
def funnelRight : Funnel<(bvor (bvshl $x, $rest), (bvlshr $y, $n))>;
def rotateLeft  : OfTwo<(funnelLeft $x, $x, $y)>;
def rotateRight : OfTwo<(funnelRight $x, $x, $y)>;

// Lane $n of $x, where each has $w bits; and $x with another value there.
def laneAt : Operator<(ops $x, $w, $n), (bitsAt $x, (bvmul (zeroExt $n, 16), $w), $w)>;
def withLane : Operator<(ops $x, $n, $y),
    (eachLane (widthOf $y), (ops $x), (ite (bveq $n, $i), $y, $x))>;
/// $x, again and again, to make $n bits.
def replicate : OfBits<(makeLanes (bvudiv $n, (widthOf $x)), $x)>;
/// The lanes of $n bits, in the opposite order.
def reverseLanes : OfBits<(seq (bvudiv (widthOf $x), $n):$count,
                               (makeLanes $count, (laneAt $x, $n, (bvsub (bvsub $count, 1), $i))))>;
def reverseBits  : OfOne<(reverseLanes $x, 1)>;
def reverseBytes : OfOne<(reverseLanes $x, 8)>;
/// Joins the lanes of $n bits.
class Reduced<Callable op> : OfBits<(repeat (bvsub (bvudiv (widthOf $x), $n), 1), (lowPart $x, $n):$all,
                                              (op $all, (laneAt $x, $n, (bvadd $i, 1))))>;

/// Of two vectors with lanes of $w bits.
class OfVectors<dag body> : Operator<(ops $x, $y, $w), body>;
/// Lanes from each in turn, from the low halves or from the high ones.
class Interleave<int firstBit> : OfVectors<(makeLanes (bvudiv 128, $w),
    (laneAt (ite (bitAt $i, 0), $y, $x), $w, (bvadd (bvlshr $i, 1), (bvudiv firstBit, $w))))>;
def interleaveLow  : Interleave<0>;
def interleaveHigh : Interleave<64>;
/// The lanes of half a vector, extended to $n bits.
class ExtendHalf<Callable extend, int firstBit>
    : OfBits<(eachLane (bvlshr $n, 1), (ops (bitsAt $x, firstBit, 64):$x), (extend $x, $n))>;
/// A comparison that gives all ones or all zeros.
class AsMask<Callable test> : OfTwo<(signExt (test $x, $y), (widthOf $x))>;

def countOnes : OfOne<(zeroExt (Reduced<bvadd> (eachLane 1, (ops $x), (zeroExt $x, 8)), 8),
    (widthOf $x))>;
def countLeadingZeros : OfOne<(repeat (widthOf $x), (zeroExt (widthOf $x), (widthOf $x)):$count,
                                      (ite (bitAt $x, $i), (bvsub (widthOf $x), (bvadd $i, 1)),
                                          $count))>;
def countTrailingZeros : OfOne<(countLeadingZeros (reverseBits $x))>;
