// Algebraic folds. Constants are second by now, UNDEFs and operations on
// constants alone are gone, and earlier rules win.

// Addition and subtraction. A constant is added, never subtracted.
def AddZero      : Fold<(add $x, 0), (node $x)>;
def AddConstants : Fold<(add (add $x, imm:$a), imm:$b), (add $x, (Plus $a, $b))>;
def AddToSubFrom : Fold<(add (sub imm:$a, $x), imm:$b), (sub (Plus $a, $b), $x)>;
def AddOneToNot  : Fold<(add (not $x), 1), (sub 0, $x)>;
def AddNegation  : Fold<(add $x, (ineg $y)), (sub $x, $y)>;
def AddBack      : Fold<(add (sub $x, $y), $y), (node $x)>;
def SubZero      : Fold<(sub $x, 0), (node $x)>;
def SubSelf      : Fold<(sub $x, $x), (node 0)>;
def SubConstant  : Fold<(sub $x, imm:$a), (add $x, (Minus 0, $a))>;
def SubFromOnes  : Fold<(sub -1, $x), (xor $x, -1)>;
def SubNegation  : Fold<(sub $x, (ineg $y)), (add $x, $y)>;
def SubAddend    : Fold<(sub (add $x, $y), $y), (node $x)>;
def SubOwnSum    : Fold<(sub $x, (add $x, $y)), (sub 0, $y)>;
def SubOwnDifference : Fold<(sub $x, (sub $x, $y)), (node $y)>;
def SubSumFromConstant
    : Fold<(sub imm:$a, (add $x, imm:$b)), (sub (Minus $a, $b), $x)>;

// Multiplication and division.
def MulZero     : Fold<(mul $x, 0), (node 0)>;
def MulOne      : Fold<(mul $x, 1), (node $x)>;
def MulMinusOne : Fold<(mul $x, -1), (sub 0, $x)>;
def MulConstants : Fold<(mul (mul $x, imm:$a), imm:$b), (mul $x, (Times $a, $b))>;
def MulPowerOf2 : Fold<(mul $x, imm:$a), (shl $x, (TrailingZeros $a)),
                       (IsPowerOf2 (Unsigned $a))>;
def MulHighUnsignedZero : Fold<(mulhu $x, 0), (node 0)>;
def MulHighUnsignedOne  : Fold<(mulhu $x, 1), (node 0)>;
def MulHighSignedZero   : Fold<(mulhs $x, 0), (node 0)>;
def UDivOne      : Fold<(udiv $x, 1), (node $x)>;
def SDivOne      : Fold<(sdiv $x, 1), (node $x)>;
def SDivMinusOne : Fold<(sdiv $x, -1), (sub 0, $x)>;
def URemOne      : Fold<(urem $x, 1), (node 0)>;
def SRemOne      : Fold<(srem $x, 1), (node 0)>;
def SRemMinusOne : Fold<(srem $x, -1), (node 0)>;
def UDivPowerOf2 : Fold<(udiv $x, imm:$a), (srl $x, (TrailingZeros $a)),
                        (IsPowerOf2 (Unsigned $a))>;
def URemPowerOf2 : Fold<(urem $x, imm:$a), (and $x, (Minus $a, 1)),
                        (IsPowerOf2 (Unsigned $a))>;
def UDivShiftedOne : Fold<(udiv $x, (shl 1, $n)), (srl $x, $n)>;
def URemShiftedOne : Fold<(urem $x, (shl:$y 1, $n)), (and $x, (add $y, -1))>;

// Logic.
def AndZero      : Fold<(and $x, 0), (node 0)>;
def AndOnes      : Fold<(and $x, -1), (node $x)>;
def AndSelf      : Fold<(and $x, $x), (node $x)>;
def AndOwnNot    : Fold<(and $x, (not $x)), (node 0)>;
def AndAbsorbs   : Fold<(and $x, (or $x, $y)), (node $x)>;
def AndConstants : Fold<(and (and $x, imm:$a), imm:$b), (and $x, (BitAnd $a, $b))>;
def AndKeepsAll  : Fold<(and $x, imm:$a), (node $x),
                        (Both (NotEqual $a, 0), (Equal (BitAnd (MayBeSet $x), (BitNot $a)), 0))>;
def AndShiftedMask : Fold<(and (srl (and $x, imm:$a), imm:$n), imm:$b), (and (srl $x, $n), $b),
                          (Both (Below $n, Width),
                                (Equal (BitAnd (ShiftLeft (Unsigned $b), $n), (BitNot $a)), 0))>;
def OrZero       : Fold<(or $x, 0), (node $x)>;
def OrOnes       : Fold<(or $x, -1), (node -1)>;
def OrSelf       : Fold<(or $x, $x), (node $x)>;
def OrOwnNot     : Fold<(or $x, (not $x)), (node -1)>;
def OrAbsorbs    : Fold<(or $x, (and $x, $y)), (node $x)>;
def OrConstants  : Fold<(or (or $x, imm:$a), imm:$b), (or $x, (BitOr $a, $b))>;
def XorZero      : Fold<(xor $x, 0), (node $x)>;
def XorSelf      : Fold<(xor $x, $x), (node 0)>;
def XorTwice     : Fold<(xor (xor $x, $y), $y), (node $x)>;
def XorConstants : Fold<(xor (xor $x, imm:$a), imm:$b), (xor $x, (BitXor $a, $b))>;

// Shifts and rotates.
multiclass Shift<SDNode op> {
  def ByZero    : Fold<(op $x, 0), (node $x)>;
  def OfZero    : Fold<(op 0, $n), (node 0)>;
  def Oversized : Fold<(op $x, imm:$n), (undef), (Not (Below (Unsigned $n), Width))>;
}
defm Shl : Shift<shl>;
defm Srl : Shift<srl>;
defm Sra : Shift<sra>;
defvar BothInRange = (Both (Below $a, Width), (Below $b, Width));
multiclass LogicalShift<SDNode op> {
  def Twice : Fold<(op (op $x, imm:$a), imm:$b), (op $x, (Plus $a, $b)),
                   (Both BothInRange, (Less (Plus $a, $b), Width))>;
  def AllOut : Fold<(op (op $x, imm:$a), imm:$b), (node 0),
                    (Both BothInRange, (Not (Less (Plus $a, $b), Width)))>;
}
defm Shl : LogicalShift<shl>;
defm Srl : LogicalShift<srl>;
def SraTwice : Fold<(sra (sra $x, imm:$a), imm:$b),
                    (sra $x, (Least (Plus $a, $b), (Minus Width, 1))), BothInRange>;
def SraOfOnes : Fold<(sra -1, $n), (node -1)>;
def SrlClearsAll : Fold<(srl $x, imm:$n), (node 0),
                        (Both (Below $n, Width),
                              (Equal (ShiftRight (MayBeSet $x), $n), 0))>;
def SignOfSra : Fold<(srl (sra $x, imm:$a), imm:$b), (srl $x, $b),
                     (Both (Below $a, Width), (Equal $b, (Minus Width, 1)))>;
def RotlByZero : Fold<(rotl $x, 0), (node $x)>;
def RotrByZero : Fold<(rotr $x, 0), (node $x)>;
def FshlByZero : Fold<(fshl $x, $y, 0), (node $x)>;
def FshrByZero : Fold<(fshr $x, $y, 0), (node $y)>;
def FshlOfOneValue : Fold<(fshl $x, $x, $n), (rotl $x, $n)>;
def FshrOfOneValue : Fold<(fshr $x, $x, $n), (rotr $x, $n)>;

// Other integer operations.
def SMinSelf : Fold<(smin $x, $x), (node $x)>;
def SMaxSelf : Fold<(smax $x, $x), (node $x)>;
def UMinSelf : Fold<(umin $x, $x), (node $x)>;
def UMaxSelf : Fold<(umax $x, $x), (node $x)>;
def UMinZero : Fold<(umin $x, 0), (node 0)>;
def UMaxZero : Fold<(umax $x, 0), (node $x)>;
def AbsTwice : Fold<(abs (abs:$y $x)), (node $y)>;
def BswapTwice : Fold<(bswap (bswap $x)), (node $x)>;
def BitreverseTwice : Fold<(bitreverse (bitreverse $x)), (node $x)>;

// Choice.
def SelectSame : Fold<(select $c, $x, $x), (node $x)>;
def SelectOnNot : Fold<(select (not $c), $x, $y), (select $c, $y, $x)>;
def SelectAgainIfTrue : Fold<(select $c, (select $c, $x, $y), $z), (select $c, $x, $z)>;
def SelectAgainIfFalse : Fold<(select $c, $x, (select $c, $y, $z)), (select $c, $x, $z)>;
def SelectIsAnd    : Fold<(select $c, i1:$x, 0), (and $c, $x)>;
def SelectIsOr     : Fold<(select $c, 1, i1:$x), (or $c, $x)>;
def SelectIsAndNot : Fold<(select $c, 0, i1:$x), (and (xor $c, -1), $x)>;
def SelectIsOrNot  : Fold<(select $c, i1:$x, 1), (or (xor $c, -1), $x)>;

// Comparisons with zero need no immediate. Vector units seldom have "or equal".
let ForVectors = false in {
  def GreaterThanMinusOne : Fold<(setgt $x, -1), (setge $x, 0)>;
  def LessThanOne : Fold<(setlt $x, 1), (setle $x, 0), (Less 1, (WidthOf $x))>;
  def BitIsItself : Fold<(setequality (and:$y $x, imm:$a), $a), (inversesetcc $y, 0),
                         (IsPowerOf2 (Unsigned $a))>;
}
def AtMostMinusOne : Fold<(setle $x, -1), (setlt $x, 0)>;
def AtLeastOne : Fold<(setge $x, 1), (setgt $x, 0), (Less 1, (WidthOf $x))>;

// Floats. These only move or change a sign, so they are exact.
def FNegTwice    : Fold<(fneg (fneg $x)), (node $x)>;
def FAbsTwice    : Fold<(fabs (fabs:$y $x)), (node $y)>;
def FAbsOfFNeg   : Fold<(fabs (fneg $x)), (fabs $x)>;
def FAddNegation : Fold<(fadd $x, (fneg $y)), (fsub $x, $y)>;
def FSubNegation : Fold<(fsub $x, (fneg $y)), (fadd $x, $y)>;
def FCopyOwnSign : Fold<(fcopysign $x, $x), (node $x)>;
