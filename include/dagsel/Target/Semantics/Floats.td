// Operators on the encodings of floats. Arithmetic rounds to nearest, and leaves
// open which quiet NaN it gives.

def fractionBits : OfOne<(cases (widthOf $x), 16, 10, 32, 23, 52)>;
def magnitudeOf  : OfOne<(lowPart $x, (bvsub (widthOf $x), 1))>;
/// The magnitude of an infinity as wide as $x.
def infinityFor  : OfOne<(bvshl (zeroExt -1, (bvsub (widthOf $x), 1)), (fractionBits $x))>;
def isNaN        : OfOne<(bvult (infinityFor $x), (magnitudeOf $x))>;
def isSignalling : OfOne<(bvandnot (isNaN $x), (bitAt $x, (bvsub (fractionBits $x), 1)))>;
def areUnordered : OfTwo<(bvor (isNaN $x), (isNaN $y))>;
/// Sets the bits that make $x a quiet NaN.
def asQuietNaN   : OfOne<(bvor $x, (zeroExt (bvashr (infinityFor $x), 1), (widthOf $x)))>;
def anyNaNFor    : OfOne<(asQuietNaN (unknown (widthOf $x)))>;
def withAnyNaN   : OfOne<(ite (isNaN $x), (anyNaNFor $x), $x)>;

def withSignOf : OfTwo<(concat (topBit $y), (magnitudeOf $x))>;
def floatNeg   : OfOne<(withSignOf $x, (bvnot $x))>;
def floatAbs   : OfOne<(zeroExt (magnitudeOf $x), (widthOf $x))>;

/// A signed integer that is ordered as the floats are.
def rankOf     : OfOne<(ite (topBit $x), (bvneg (floatAbs $x)), $x)>;
def floatEqual : OfTwo<(bvandnot (bveq (rankOf $x), (rankOf $y)), (areUnordered $x, $y))>;
def floatLess  : OfTwo<(bvandnot (bvslt (rankOf $x), (rankOf $y)), (areUnordered $x, $y))>;
def floatAtMost : OfTwo<(bvor (floatLess $x, $y), (floatEqual $x, $y))>;
// Of two numbers, where -0 is less than +0.
def lesserFloat  : OfTwo<(ite (floatEqual $x, $y), (bvor $x, $y), (ite (floatLess $x, $y), $x, $y))>;
def greaterFloat : OfTwo<(ite (floatEqual $x, $y), (bvand $x, $y), (ite (floatLess $x, $y), $y, $x))>;

def floatAdd  : OfTwo<(withAnyNaN (fpAdd $x, $y))>;
def floatSub  : OfTwo<(floatAdd $x, (floatNeg $y))>;
def floatMul  : OfTwo<(withAnyNaN (fpMul $x, $y))>;
def floatDiv  : OfTwo<(withAnyNaN (fpDiv $x, $y))>;
def floatSqrt : OfOne<(withAnyNaN (fpSqrt $x))>;
def floatFma  : Operator<(ops $x, $y, $z), (withAnyNaN (fpFma $x, $y, $z))>;
def floatResize : OfBits<(withAnyNaN (fpToFloat $x, $n))>;

class ToIntegral<int rounding> : OfOne<(withAnyNaN (fpIntegral $x, rounding))>;
def roundToEven     : ToIntegral<0>;
def roundDown       : ToIntegral<1>;
def roundUp         : ToIntegral<2>;
def roundTowardZero : ToIntegral<3>;
def roundTiesAway   : ToIntegral<4>;

/// The whole part, as a signed integer of 128 bits. From 2^65 on it is 2^65.
def wholePartOf : OfOne<(seq
    (fractionBits $x):$f,
    (bvsub (zeroExt (bvlshr (magnitudeOf $x), $f), 128), (cases $f, 10, 15, 23, 127, 1023)):$exponent,
    (zeroExt (concat (zeroExt 1, 1), (lowPart $x, $f)), 128):$digits,
    (ite (topBit $exponent), 0,
         (ite (bvult 64, $exponent), (bvshl (zeroExt 1, 128), 65),
              (bvlshr (bvshl $digits, (zeroExt (lowPart $exponent, 7), 128)), $f))):$whole,
    (ite (topBit $x), (bvneg $whole), $whole))>;
// To $n bits, saturating, and with zero for a NaN.
def floatToSigned   : OfBits<(ite (isNaN $x), 0, (clampSigned (wholePartOf $x), $n))>;
def floatToUnsigned : OfBits<(ite (isNaN $x), 0, (clampUnsigned (wholePartOf $x), $n))>;
