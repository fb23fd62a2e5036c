// Folds that find one operation in the selects and the wider arithmetic that spell it
// out. They hold for vectors too, and need no optimizer to have gone before.

def lessS    : SetCCWith<[SETLT, SETLE]>;
def lessU    : SetCCWith<[SETULT, SETULE]>;
def greaterS : SetCCWith<[SETGT, SETGE]>;
def greaterU : SetCCWith<[SETUGT, SETUGE]>;

/// Chooses $t if $x is below $y, and $f if it is above.
class IfBelow<string sign> : PatFrags<(ops node:$x, node:$y, node:$t, node:$f), [
  (select (!cast<PatFrag>("less"#sign) node:$x, node:$y), node:$t, node:$f),
  (select (!cast<PatFrag>("greater"#sign) node:$x, node:$y), node:$f, node:$t)]>;
def ifBelowS : IfBelow<"S">;
def ifBelowU : IfBelow<"U">;

multiclass Ordering<PatFrags ifBelow, SDNode least, SDNode most, SDNode distance> {
  def Min : Fold<(ifBelow $x, $y, $x, $y), (least $x, $y)>;
  def Max : Fold<(ifBelow $x, $y, $y, $x), (most $x, $y)>;
  def Distance : Fold<(ifBelow $x, $y, (sub $y, $x), (sub $x, $y)), (distance $x, $y)>;
  def Spread : Fold<(sub (most $x, $y), (least $x, $y)), (distance $x, $y)>;
}
defm Signed : Ordering<ifBelowS, smin, smax, abds>;
defm Unsigned : Ordering<ifBelowU, umin, umax, abdu>;

// `x <= 9` is also written `x < 10`, so the bound and the choice may be one apart.
defvar SignedBefore = (Both (Less $b, $a), (Equal (Plus $b, 1), $a));
defvar SignedAfter = (Both (Less $a, $b), (Equal (Plus $a, 1), $b));
defvar UnsignedBefore = (Both (NotEqual $a, 0), (Equal (Plus (Unsigned $b), 1), (Unsigned $a)));
defvar UnsignedAfter = (Both (NotEqual $b, 0), (Equal (Plus (Unsigned $a), 1), (Unsigned $b)));
multiclass Bound<PatFrag test, SDNode kept, SDNode replaced, dag isNext> {
  def Keeps : Fold<(select (test $x, imm:$a), $x, imm:$b), (kept $x, $b), isNext>;
  def Replaces : Fold<(select (test $x, imm:$a), imm:$b, $x), (replaced $x, $b), isNext>;
}
defm SignedBelow : Bound<setlt, smin, smax, SignedBefore>;
defm SignedAbove : Bound<setgt, smax, smin, SignedAfter>;
defm UnsignedBelow : Bound<setult, umin, umax, UnsignedBefore>;
defm UnsignedAbove : Bound<setugt, umax, umin, UnsignedAfter>;

def SelectIsAbs : Fold<(ifBelowS $x, 0, (ineg $x), $x), (abs $x)>;
def SelectIsNegatedAbs : Fold<(ifBelowS $x, 0, $x, (ineg $x)), (sub 0, (abs $x))>;
def SignFlipIsAbs : Fold<(sub (xor $x, (sra:$sign $x, imm:$n)), $sign), (abs $x),
                         (Equal $n, (Minus Width, 1))>;

// Saturation.
def SelectIsSubSat : Fold<(ifBelowU $x, $y, 0, (sub $x, $y)), (usubsat $x, $y)>;
def SelectIsSubSatOfConstant : Fold<(ifBelowU $x, imm:$a, 0, (add $x, imm:$b)), (usubsat $x, $a),
                                    (Equal (Wrapped (Plus $a, $b)), 0)>;
def ExcessOfMax : Fold<(sub (umax $x, $y), $y), (usubsat $x, $y)>;
def ExcessOverMin : Fold<(sub $x, (umin $x, $y)), (usubsat $x, $y)>;
def EitherExcess : Fold<(or (usubsat $x, $y), (usubsat $y, $x)), (abdu $x, $y)>;
def wrappedSum : PatFrags<(ops node:$x, node:$y), [
  (select (setult (add node:$x, node:$y), node:$x), -1, (add node:$x, node:$y)),
  (select (setugt node:$x, (add node:$x, node:$y)), -1, (add node:$x, node:$y))]>;
def SelectIsAddSat : Fold<(wrappedSum $x, $y), (uaddsat $x, $y)>;

// Arithmetic that is done in a wider type, so that it cannot overflow.
defvar OperandsFit = (Both (InRange (WidthOf $x), 1, Width), (InRange (WidthOf $y), 1, Width));
defvar Half = (ShiftLeft 1, (Minus Width, 1));
def clamp : PatFrags<(ops node:$v, node:$low, node:$high), [
  (smin (smax node:$v, node:$low), node:$high), (smax (smin node:$v, node:$high), node:$low)]>;
class SignedSaturation<SDNode op, SDNode saturating>
    : Fold<(trunc (clamp (op (sext $x), (sext $y)), imm:$low, imm:$high)),
           (saturating (sext $x), (sext $y)),
           (Both OperandsFit, (Both (Equal $low, (Minus 0, Half)), (Equal $high, (Minus Half, 1))))>;
def ClampedSum : SignedSaturation<add, saddsat>;
def ClampedDifference : SignedSaturation<sub, ssubsat>;
defvar IsGreatest = (Both OperandsFit, (Equal $high, (LowBits Width)));
def CappedSum : Fold<(trunc (umin (add (zext $x), (zext $y)), imm:$high)),
                     (uaddsat (zext $x), (zext $y)), IsGreatest>;
def CappedSignedSum : Fold<(trunc (smin (add (zext $x), (zext $y)), imm:$high)),
                           (uaddsat (zext $x), (zext $y)),
                           (Both IsGreatest, (Less (Plus Width, 1), (WidthOf $high)))>;
def FlooredDifference : Fold<(trunc (smax (sub (zext $x), (zext $y)), 0)),
                             (usubsat (zext $x), (zext $y)), OperandsFit>;

def halved : PatFrags<(ops node:$v), [(srl node:$v, 1), (sra node:$v, 1)]>;
def sumAndOne : PatFrags<(ops node:$x, node:$y), [
  (add (add node:$x, node:$y), 1), (add (add node:$x, 1), node:$y)]>;
multiclass Widened<SDNode ext, SDNode shift, SDNode down, SDNode up, SDNode distance> {
  def Average : Fold<(trunc (halved (add (ext $x), (ext $y)))), (down (ext $x), (ext $y)),
                     OperandsFit>;
  def RoundedAverage : Fold<(trunc (halved (sumAndOne (ext $x), (ext $y)))),
                            (up (ext $x), (ext $y)), OperandsFit>;
  def AverageOfBits : Fold<(add (and $x, $y), (shift (xor $x, $y), 1)), (down $x, $y)>;
  def RoundedAverageOfBits : Fold<(sub (or $x, $y), (shift (xor $x, $y), 1)), (up $x, $y)>;
  def WideDistance : Fold<(abs (sub (ext $x), (ext $y))), (zext (distance $x, (ext $y))),
                          (InRange (WidthOf $y), 1, (WidthOf $x))>;
}
defm Signed : Widened<sext, sra, avgfloors, avgceils, abds>;
defm Unsigned : Widened<zext, srl, avgflooru, avgceilu, abdu>;

// Narrowing with saturation is the truncation of a clamp, which an optimizer may have
// turned inside out. Two registers are dearer to clamp than one is to select.
defvar IsCheapToClamp = (Either IsVector, (Less (WidthOf $x), 33));
defvar BoundsBelow = (Both IsCheapToClamp, (Either (Equal $a, $b), SignedBefore));
defvar BoundsAbove = (Both IsCheapToClamp, (Either (Equal $a, $b), SignedAfter));
defvar WideBound = (Plus $b, 0);
def NarrowedMax : Fold<(select (setlt $x, imm:$a), imm:$b, (trunc $x)),
                       (trunc (smax $x, WideBound)), BoundsBelow>;
def NarrowedMin : Fold<(select (setgt $x, imm:$a), imm:$b, (trunc $x)),
                       (trunc (smin $x, WideBound)), BoundsAbove>;
def NarrowedMaxThenMin : Fold<(select (setlt $x, imm:$a), (trunc (smax:$v $x, imm:$low)), imm:$b),
                              (trunc (smin $v, WideBound)), (Both BoundsBelow, (Less $low, $b))>;
def NarrowedMinThenMax : Fold<(select (setgt $x, imm:$a), (trunc (smin:$v $x, imm:$high)), imm:$b),
                              (trunc (smax $v, WideBound)), (Both BoundsAbove, (Less $b, $high))>;

// The lowest bit of a count.
def resized : PatFrags<(ops node:$v), [(trunc node:$v), (zext node:$v)]>;
def LowBitOfCount : Fold<(and (ctpop $x), 1), (parity $x)>;
def LowBitOfResizedCount : Fold<(and (resized (ctpop $x)), 1), (zext (parity $x))>;
def CountIsOdd : Fold<(i1 (trunc (ctpop $x))), (trunc (parity $x))>;
