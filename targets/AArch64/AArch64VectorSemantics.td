// What the float and NEON instructions do, and the nodes that stand for them.

// Lane by lane.

/// For each arrangement that an instruction has. $w is the width of a lane.
multiclass Arranged<string name, list<Arrangement> all, dag value> {
  foreach t = all in
    def : Gives<"("#name#")_"#t.Name, (seq !shl(8, t.Log2):$w, value)>;
}
multiclass Lanes1<string name, list<Arrangement> all, Callable op>
    : Arranged<name, all, (eachLane $w, (ops $n), (op $n))>;
multiclass Lanes2<string name, list<Arrangement> all, Callable op>
    : Arranged<name, all, (eachLane $w, (ops $n, $m), (op $n, $m))>;
multiclass Lanes3<string name, list<Arrangement> all, dag lane>
    : Arranged<name, all, (eachLane $w, (ops $old, $n, $m), lane)>;
multiclass Float1<string name, Callable op> : Lanes1<name, FloatLanes, op> {
  def : Gives<name#"[SD]", (op $n)>;
}
multiclass Float2<string name, Callable op> : Lanes2<name, FloatLanes, op> {
  def : Gives<name#"[SD]", (op $n, $m)>;
}

class NaNWins<Callable choose> : OfTwo<(ite (areUnordered $x, $y), (anyNaNFor $x), (choose $x, $y))>;
class QuietNaNLoses<Callable choose> : OfTwo<
    (ite (bvor (isSignalling $x), (isSignalling $y), (bvand (isNaN $x), (isNaN $y))), (anyNaNFor $x),
         (ite (isNaN $x), $y, (ite (isNaN $y), $x, (choose $x, $y))))>;
defm : Float2<"FADD", floatAdd>;
defm : Float2<"FSUB", floatSub>;
defm : Float2<"FMUL", floatMul>;
defm : Float2<"FDIV", floatDiv>;
defm : Float2<"FMIN", NaNWins<lesserFloat>>;
defm : Float2<"FMAX", NaNWins<greaterFloat>>;
defm : Float2<"FMINNM", QuietNaNLoses<lesserFloat>>;
defm : Float2<"FMAXNM", QuietNaNLoses<greaterFloat>>;
defm : Float1<"FABS", floatAbs>;
defm : Float1<"FNEG", floatNeg>;
defm : Float1<"FSQRT", floatSqrt>;
defm : Float1<"FRINT[NXI]", roundToEven>;
defm : Float1<"FRINTP", roundUp>;
defm : Float1<"FRINTM", roundDown>;
defm : Float1<"FRINTZ", roundTowardZero>;
defm : Float1<"FRINTA", roundTiesAway>;
def : Gives<"FMADD.", (floatFma $n, $m, $a)>;
def : Gives<"FMSUB.", (floatFma (floatNeg $n), $m, $a)>;
def : Gives<"FNMSUB.", (floatFma $n, $m, (floatNeg $a))>;
def : Gives<"FNMADD.", (floatFma (floatNeg $n), $m, (floatNeg $a))>;
def : Gives<"FNMUL.", (floatNeg (floatMul $n, $m))>;
def : Gives<"FABD.", (floatAbs (floatSub $n, $m))>;
defm : Lanes3<"FMLA", FloatLanes, (floatFma $n, $m, $old)>;
def : Gives<"FMOV([SD]|[WXSD][WXSD]) MOVV", (seq $n)>;
def : Gives<"FMOV.i", (expandFloat (ranged $imm, 0, 255), (widthOf $d))>;
def : Gives<"FZERO.", (seq 0)>;

multiclass Conversion<string name, string scalars, Callable op>
    : Lanes1<name, FloatLanes, OfOne<(op $x, (widthOf $x))>> {
  def : Gives<name#scalars, (op $n, (widthOf $d))>;
}
defm : Conversion<"FCVTZS", "[WX][SD]", floatToSigned>;
defm : Conversion<"FCVTZU", "[WX][SD]", floatToUnsigned>;
foreach i = 0...3 in {
  defvar round = [roundToEven, roundUp, roundDown, roundTiesAway][i];
  def : Gives<"FCVT"#!substr("NPMA", i, 1)#"S[WX][SD]", (floatToSigned (round $n), (widthOf $d))>;
  def : Gives<"FCVT"#!substr("NPMA", i, 1)#"U[WX][SD]", (floatToUnsigned (round $n), (widthOf $d))>;
}
defm : Conversion<"SCVTF", "[SD][WX]", fpFromSigned>;
defm : Conversion<"UCVTF", "[SD][WX]", fpFromUnsigned>;
def : Gives<"FCVTDS FCVTSD", (floatResize $n, (widthOf $d))>;
def : Gives<"FCVT[SD]H", (floatResize (lowPart $n, 16), (widthOf $d))>;
def : Gives<"FCVTH[SD]", (floatResize $n, 16)>;
def : UnaryNode<"fromHalf", (floatResize (lowPart $a, 16), $width)>;
def : UnaryNode<"toHalf", (zeroExt (floatResize $a, 16), 32)>;

/// An instruction of one arrangement, and the node of the same name.
multiclass AndNode<string name, dag operands, dag value> {
  def : Gives<name, value>;
  def : WholeNodeSemantics<name, operands, value>;
}
defm : AndNode<"FCVTL", (ops $n), (ExtendHalf<floatResize, 0> $n, 64)>;
defm : AndNode<"FCVTN", (ops $n), (zeroExt (eachLane 64, (ops $n), (floatResize $n, 32)), 128)>;

def : Gives<"ANDV", (bvand $n, $m)>;
def : Gives<"BICV", (bvandnot $n, $m)>;
def : Gives<"ORRV", (bvor $n, $m)>;
def : Gives<"ORNV", (bvornot $n, $m)>;
def : Gives<"EORV", (bvxor $n, $m)>;
def : Gives<"MVNV", (bvnot $n)>;
def : Gives<"BSLV", (bvxor $m, (bvand $old, (bvxor $n, $m)))>;
def : TernaryNode<"BSL", (bvor (bvand $b, $a), (bvandnot $c, $a))>;

defm : Lanes2<"ADD", IntLanes, bvadd>;
defm : Lanes2<"SUB", IntLanes, bvsub>;
defm : Lanes2<"SQADD", IntLanes, addClampSigned>;
defm : Lanes2<"UQADD", IntLanes, addClampUnsigned>;
defm : Lanes2<"SQSUB", IntLanes, subClampSigned>;
defm : Lanes2<"UQSUB", IntLanes, subClampUnsigned>;
defm : Lanes2<"MUL", NarrowLanes, bvmul>;
defm : Lanes2<"SMIN", NarrowLanes, bvsmin>;
defm : Lanes2<"SMAX", NarrowLanes, bvsmax>;
defm : Lanes2<"UMIN", NarrowLanes, bvumin>;
defm : Lanes2<"UMAX", NarrowLanes, bvumax>;
defm : Lanes3<"MLA", NarrowLanes, (bvadd $old, (bvmul $n, $m))>;
defm : Lanes3<"MLS", NarrowLanes, (bvsub $old, (bvmul $n, $m))>;
defm : Lanes1<"ABS", IntLanes, bvabs>;
defm : Lanes1<"NEG", IntLanes, bvneg>;
defm : Lanes1<"CLZ", NarrowLanes, countLeadingZeros>;
defm : Lanes1<"CNT", [B16], countOnes>;
defm : Lanes1<"RBIT", [B16], reverseBits>;

/// The node compares as floats if its type is one of floats.
multiclass Comparing<string name, string node, Callable integers, Callable floats>
    : Lanes2<name, IntLanes, AsMask<integers>> {
  defm : Lanes2<"F"#name, FloatLanes, AsMask<floats>>;
  def : BinaryNode<node, (ite $givesFloat, (AsMask<floats> $a, $b), (AsMask<integers> $a, $b))>;
}
class Exchanged<Callable op> : OfTwo<(op $y, $x)>;
defm : Comparing<"CMEQ", "cmeq", bveq, floatEqual>;
defm : Comparing<"CMGT", "cmgt", bvsgt, Exchanged<floatLess>>;
defm : Comparing<"CMGE", "CMGE", Exchanged<bvsle>, Exchanged<floatAtMost>>;
multiclass LanesAndNode<string name, Callable op> : Lanes2<name, IntLanes, op> {
  def : NodeIs2<name, op>;
}
defm : LanesAndNode<"CMHI", AsMask<Exchanged<bvult>>>;
defm : LanesAndNode<"CMHS", AsMask<Exchanged<bvule>>>;
defm : Lanes1<"CMEQZ", IntLanes, OfOne<(AsMask<bveq> $x, 0)>>;
defm : Lanes1<"CMLTZ", IntLanes, OfOne<(AsMask<bvslt> $x, 0)>>;

// Shifts. One by a register goes by the signed low byte of each lane.

class EitherWay<Callable left, Callable right> : OfTwo<(seq (lowPart $y, 8):$by,
    (ite (topBit $by), (right $x, (zeroExt (bvneg $by), (widthOf $x))),
        (left $x, (zeroExt $by, (widthOf $x)))))>;
defm : LanesAndNode<"USHL", EitherWay<bvshl, bvlshr>>;
defm : LanesAndNode<"SSHL", EitherWay<bvshl, bvashr>>;
class Saturating<Callable right, dag limit>
    : EitherWay<OfTwo<(seq (bvshl $x, $y):$r, (ite (bveq (right $r, $y), $x), $r, limit))>, right>;
defm : Lanes2<"UQSHL", IntLanes, Saturating<bvlshr, (seq -1)>>;
defm : Lanes2<"SQSHL", IntLanes, Saturating<bvashr,
    (bvsub (leastSigned (widthOf $x)), (zeroExt (bvnot (topBit $x)), (widthOf $x)))>>;
multiclass ShiftingByImmediate<string name, Callable op, int least>
    : Arranged<name, IntLanes,
        (eachLane $w, (ops $n), (op $n, (ranged $imm, least, (bvadd $w, least, -1))))> {
  def : UnaryNode<name#"I", (op $a, (ranged $payload, 1, (bvsub $width, 1)))>;
}
defm : ShiftingByImmediate<"SHL", bvshl, 0>;
defm : ShiftingByImmediate<"USHR", bvlshr, 1>;
defm : ShiftingByImmediate<"SSHR", bvashr, 1>;

// Wider lanes, and reductions.

multiclass Lengthened<string prefix, string node, Callable widen> {
  defvar all = [H8, S4, D2];
  defm : Arranged<prefix#"XTL", all, (widen $n, $w)>;
  defvar both = (ops (widen $n, $w):$n, (widen $m, $w):$m);
  defm : Arranged<prefix#"ADDL", all, (eachLane $w, both, (bvadd $n, $m))>;
  defm : Arranged<prefix#"SUBL", all, (eachLane $w, both, (bvsub $n, $m))>;
  defm : Arranged<prefix#"MULL", all, (eachLane $w, both, (bvmul $n, $m))>;
  defm : Arranged<prefix#"ADDW", all, (eachLane $w, (ops $n, (widen $m, $w):$m), (bvadd $n, $m))>;
  def : WholeNodeSemantics<node, (ops $a), (widen $a, $width)>;
}
defm : Lengthened<"U", "ZEXTL", ExtendHalf<zeroExt, 0>>;
defm : Lengthened<"U2", "ZEXTH", ExtendHalf<zeroExt, 64>>;
defm : Lengthened<"S", "SEXTL", ExtendHalf<signExt, 0>>;
defm : Lengthened<"S2", "SEXTH", ExtendHalf<signExt, 64>>;

def addHalves : OfOne<(seq (bvlshr (widthOf $x), 1):$half,
    (unsignedSum (lowPart $x, $half), (highPart $x, $half)))>;
defm : Arranged<"UADDLP", NarrowLanes, (eachLane (bvmul $w, 2), (ops $n), (addHalves $n))>;
def : NodeIs1<"addPairs", addHalves>;

multiclass Reducing<string name, string node, Callable op>
    : Arranged<name, NarrowLanes, (Reduced<op> $n, $w)> {
  def : WholeNodeSemantics<node, (ops $a), (zeroExt (Reduced<op> $a, $width), 128)>;
}
defm : Reducing<"ADDV", "addAcross", bvadd>;
defm : Reducing<"SMAXV", "SMAXV", bvsmax>;
defm : Reducing<"UMAXV", "UMAXV", bvumax>;
defm : Reducing<"SMINV", "SMINV", bvsmin>;
defm : Reducing<"UMINV", "UMINV", bvumin>;
def : Gives<"ADDP_2D", (Reduced<bvadd> $n, 64)>;
def : Gives<"ADDV_8B", (Reduced<bvadd> (lowPart $n, 64), 8)>;

// Moves of lanes.

multiclass Permuting<string name, list<Arrangement> all, Callable op>
    : Arranged<name, all, (op $n, $m, $w)> {
  def : WholeNodeSemantics<name, (ops $a, $b), (op $a, $b, $width)>;
}
defm : Permuting<"ZIP1", IntLanes, interleaveLow>;
defm : Permuting<"ZIP2", IntLanes, interleaveHigh>;
foreach odd = [0, 1] in {
  defm : Permuting<"UZP"#!add(odd, 1), NarrowLanes,
      OfVectors<(eachLane (bvmul $w, 2), (ops (concat $y, $x):$pair), (laneAt $pair, $w, odd))>>;
  defm : Permuting<"TRN"#!add(odd, 1), NarrowLanes,
      OfVectors<(eachLane (bvmul $w, 2), (ops $x, $y),
          (concat (laneAt $y, $w, odd), (laneAt $x, $w, odd)))>>;
}
multiclass Reversing<int group, list<Arrangement> all>
    : Arranged<"REV"#group, all, (eachLane group, (ops $n), (reverseLanes $n, $w))> {
  def : WholeNodeSemantics<"REV"#group, (ops $a),
      (eachLane group, (ops $a), (reverseLanes $a, $width))>;
}
defm : Reversing<64, NarrowLanes>;
defm : Reversing<32, [B16, H8]>;
defm : Reversing<16, [B16]>;

def bytesFrom : Operator<(ops $x, $y, $first),
    (bitsAt (concat $y, $x), (bvmul (ranged $first, 0, 15), 8), 128)>;
def : Gives<"EXT", (bytesFrom $n, $m, $imm)>;
def : WholeNodeSemantics<"EXT", (ops $a, $b), (bytesFrom $a, $b, $payload)>;
defm : AndNode<"TBL", (ops $n, $m), (eachLane 8, (ops $m), (laneAt $n, 8, $m))>;
defm : AndNode<"TBX", (ops $old, $n, $m),
    (eachLane 8, (ops $old, $m), (ite (bvult $m, 16), (laneAt $n, 8, $m), $old))>;

// The encoder keeps only the bits of a lane's number that there is room for.
def laneNumber : OfTwo<(bvand $x, (bvudiv 127, $y))>;
def laneOf : Operator<(ops $v, $w, $lane), (laneAt $v, $w, (laneNumber $lane, $w))>;
defm : Arranged<"DUP", IntLanes, (replicate (lowPart $n, $w), 128)>;
defm : Arranged<"DUPLANE", IntLanes, (replicate (laneOf $n, $w, $lane), 128)>;
defm : Arranged<"UMOV", IntLanes, (laneOf $n, $w, $lane)>;
defm : Arranged<"INS", IntLanes, (withLane $old, (laneNumber $lane, $w), (lowPart $n, $w))>;
defm : Arranged<"INSLANE", IntLanes, (withLane $old, (laneNumber $lane, $w), (laneOf $n, $w, $from))>;

def anyLane : OfTwo<(ranged $x, 0, (bvudiv 127, $y))>;
def : WholeNodeSemantics<"dupScalar", (ops $x),
    (seq (require (bvule $width, (widthOf $x))), (replicate (lowPart $x, $width), 128))>;
def : WholeNodeSemantics<"dupLane", (ops $v),
    (replicate (laneAt $v, $width, (anyLane $payload, $width)), 128)>;
def : WholeNodeSemantics<"insertScalar", (ops $v, $x),
    (seq (require (bvule $width, (widthOf $x))),
        (withLane $v, (anyLane $payload, $width), (lowPart $x, $width)))>;
def : WholeNodeSemantics<"copyLane", (ops $v, $from),
    (withLane $v, (anyLane (bvand $payload, 15), $width),
    (laneAt $from, $width, (anyLane (bvlshr $payload, 4), $width)))>;
def : WholeNodeSemantics<"zeroExtendedLane", (ops $v),
    (zeroExt (laneAt $v, $operandWidth, (anyLane $payload, $operandWidth)), 32)>;

/// The fields op, cmode and imm8. An odd cmode below 12 is an ORR or a BIC, and 12
/// and 13 shift in ones; the compiler uses none of those.
def isVectorImmediate : OfOne<(seq (bitsAt $x, 8, 4):$mode,
    (bvand (fitsUnsigned $x, 13),
        (bvor (bvule 14, $mode), (bvandnot (bvult $mode, 12), (bitAt $mode, 0)))))>;
def expandVector : OfOne<(seq (lowPart $x, 8):$byte, (bitsAt $x, 8, 4):$mode, (bitAt $x, 12):$op,
    (cases $mode,
        14, (ite $op, (replicate (eachLane 1, (ops $byte), (signExt $byte, 8)), 128),
            (replicate $byte, 128)),
        15, (ite $op, (replicate (expandFloat $byte, 64), 128),
            (replicate (expandFloat $byte, 32), 128)),
        (bvxor (signExt $op, 128), (ite (topBit $mode),
            (replicate (bvshl (zeroExt $byte, 16), (bvmul (zeroExt (bitAt $mode, 1), 16), 8)), 128),
            (replicate (bvshl (zeroExt $byte, 32), (bvmul (zeroExt (bitsAt $mode, 1, 2), 32), 8)),
                128)))))>;
def : Gives<"MOVI", (seq (require (isVectorImmediate $imm)), (expandVector $imm))>;
