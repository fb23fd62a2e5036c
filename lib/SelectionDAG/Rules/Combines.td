// Algebraic combines: rules that pay only if an operand goes away, and those
// that leave the form in which IR arrives for one that machines prefer.

// Constants move outwards, where an address can absorb them.
let ForVectors = false in
def ShiftOfSum : Combine<(shl (oneuse (add $x, imm:$a)), imm:$n),
                         (add (shl $x, $n), (ShiftLeft $a, $n)),
                         (Both (Below $n, Width), (IsInt (ShiftLeft $a, $n), 32))>;
def ShiftOfProduct : Combine<(shl (oneuse (mul $x, imm:$a)), imm:$n),
                             (mul $x, (ShiftLeft $a, $n)), (Below $n, Width)>;
def MulNegatedPowerOf2 : Combine<(mul $x, imm:$a), (sub 0, (shl $x, (TrailingZeros $a))),
                                 (Both (Less $a, -1), (IsPowerOf2 (Minus 0, $a)))>;
def AddShiftedNegation : Combine<(add $x, (oneuse (shl (oneuse (ineg $y)), imm:$n))),
                                 (sub $x, (shl $y, $n))>;
def NegateDifference : Combine<(ineg (oneuse (sub $x, $y))), (sub $y, $x)>;
def AddSignOfBit : Combine<(add $x, (oneuse (sext i1:$c))), (sub $x, (zext $c))>;

// Two shifts that only clear or extend.
foreach op = [srl, sra] in
  def !if(!eq(op, srl), "ShlOfSrl", "ShlOfSra")
      : Combine<(shl (oneuse (op $x, imm:$n)), $n), (and $x, (ShiftLeft -1, $n)),
                (Below $n, (Least Width, 32))>;
def SrlOfShl : Combine<(srl (oneuse (shl $x, imm:$n)), $n),
                       (and $x, (LowBits (Minus Width, $n))),
                       (Both (Below $n, Width), (Less (Minus Width, $n), 33))>;
let ForVectors = false in
foreach vt = [i8, i16, i32] in
  def "SraOfShlExtends"#!toupper(!cast<string>(vt))
      : Combine<(sra (oneuse (shl $x, imm:$a)), imm:$b),
                (shl (sext (vt (trunc $x))), (Minus $a, $b)),
                (Both (Equal (Minus Width, $a), vt.ScalarBits),
                      (Both (Less 0, $a), (InRange $b, 0, $a)))>;
// This is how IR spells the sign extension of some 32-bit arithmetic.
let ForVectors = false in
def SraOfHighSum : Combine<(sra (oneuse (add i64:$x, imm:$a)), imm:$n),
                           (sext (i32 (add (trunc (srl $x, 32)), (ShiftRight $a, 32)))),
                           (Both (Equal $n, 32), (Equal (BitAnd $a, (LowBits 32)), 0))>;
def TruncateShifts
    : Combine<(trunc (oneuse (srl (oneuse (shl $x, imm:$a)), imm:$b))),
              (trunc (srl $x, (Minus $b, $a))),
              (Both (InRange $a, 0, $b), (InRange $b, 0, (Minus (WidthOf $x), Width)))>;
def SraOfSignBits : Combine<(sra $x, imm:$n), (node $x),
                            (Both (Below $n, Width), (Equal (SignBits $x), Width))>;
def RotateFromShifts : Combine<(or (shl $x, imm:$a), (srl $x, imm:$b)), (rotl $x, $a),
                               (Both (InRange $a, 1, (Minus Width, 1)),
                                     (Equal (Plus $a, $b), Width))>;

// A mask does the work of an extension.
let ForVectors = false in
def ExtendMasked : Combine<(zext (oneuse (and $x, imm:$a))),
                           (and (anyext $x), (Unsigned $a)),
                           (Both (NotEqual $a, 0), (Less (WidthOf $x), 32))>;
let ForVectors = false in
def MaskExtends : Combine<(and (anyext $x), imm:$a), (zext $x),
                          (Equal (Unsigned $a), (LowBits (WidthOf $x)))>;
let ForVectors = false in
def ExtendLowBit : Combine<(zext (i1 (trunc $x))), (and (anyext $x), 1)>;
def ExtendNonNegative
    : Combine<(sext $x), (zext $x),
              (Equal (ShiftRight (MayBeSet $x), (Minus (WidthOf $x), 1)), 0)>;

// The sign bit as a number.
def SignBitAsOne  : Combine<(zext (oneuse (setlt $x, 0))),
                            (zext (srl $x, (Minus (WidthOf $x), 1)))>;
def SignBitAsMask : Combine<(sext (oneuse (setlt $x, 0))),
                            (sext (sra $x, (Minus (WidthOf $x), 1)))>;

// A choice between constants is arithmetic on the condition.
def SelectNext     : Combine<(select $c, imm:$a, imm:$b), (add (zext $c), $b),
                             (Equal (Wrapped (Minus $a, $b)), 1)>;
def SelectPrevious : Combine<(select (setcc:$c $x, $y), imm:$a, imm:$b),
                             (add (zext (inversesetcc $x, $y)), $a),
                             (Equal (Wrapped (Minus $b, $a)), 1)>;
def SelectBitOrZero : Combine<(select $c, imm:$a, 0), (shl (zext $c), (TrailingZeros $a)),
                              (IsPowerOf2 (Unsigned $a))>;
def SelectZeroOrBit : Combine<(select (setcc $x, $y), 0, imm:$a),
                              (shl (zext (inversesetcc $x, $y)), (TrailingZeros $a)),
                              (IsPowerOf2 (Unsigned $a))>;

// A select can then read the flags. Without any freeze it could give poison.
let ForVectors = false in
def SelectOnFrozen : Combine<(select (oneuse (freeze (oneuse (setcc $a, $b)))), $x, $y),
                             (select (samesetcc (freeze $a), (freeze $b)), $x, $y)>;

// Comparisons.
def DifferenceIsZero : Combine<(setequality (oneuse (sub $x, $y)), 0), (samesetcc $x, $y)>;
def XorIsZero        : Combine<(setequality (oneuse (xor $x, $y)), 0), (samesetcc $x, $y)>;
def SumIsConstant    : Combine<(setequality (oneuse (add $x, imm:$a)), imm:$b),
                               (samesetcc $x, (Minus $b, $a))>;
let ForVectors = false in
def ShiftedBitsAreZero
    : Combine<(setequality (oneuse (and (oneuse (srl $x, imm:$n)), imm:$a)), 0),
              (samesetcc (and $x, (ShiftLeft $a, $n)), 0),
              (Both (Below $n, (Least (WidthOf $x), 31)),
                    (IsUInt $a, (Minus 31, $n)))>;
// A shift is shorter than a constant of over 32 bits.
let ForVectors = false in
def WideMaskIsZero
    : Combine<(setequality (oneuse (and i64:$x, imm:$a)), 0),
              (samesetcc (i32 (and (trunc (srl $x, (TrailingZeros $a))),
                                   (ShiftRight $a, (TrailingZeros $a)))), 0),
              (Both (Not (Either (IsInt $a, 32), (IsUInt $a, 32))),
                    (Below (ShiftRight $a, (TrailingZeros $a)), 0x100000000))>;
let ForVectors = false in
def BelowLargePowerOf2 : Combine<(setult $x, imm:$a), (seteq (srl $x, (TrailingZeros $a)), 0),
                                 (Both (Not (IsInt $a, 32)), (IsPowerOf2 $a))>;
let ForVectors = false in
def AboveLargeMask : Combine<(setugt $x, imm:$a),
                             (setne (srl $x, (TrailingZeros (Plus $a, 1))), 0),
                             (Both (Not (IsInt $a, 32)), (IsPowerOf2 (Plus $a, 1)))>;
