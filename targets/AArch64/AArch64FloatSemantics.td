// What the instructions on floats do, in scalars and in lanes.

// Lane by lane.

/// For each arrangement that an instruction has. $w is the width of a lane.
multiclass Arranged<string name, list<Arrangement> all, dag value> {
  foreach t = all in
    def : Gives<"("#name#")_"#t.Name, (seq t.Bits:$w, value)>;
}
multiclass Lanes1<string name, list<Arrangement> all, Callable op>
    : Arranged<name, all, (eachLane $w, (ops $n), (op $n))>;
multiclass Lanes2<string name, list<Arrangement> all, Callable op>
    : Arranged<name, all, (eachLane $w, (ops $n, $m), (op $n, $m))>;
multiclass Lanes3<string name, list<Arrangement> all, dag lane>
    : Arranged<name, all, (eachLane $w, (ops $old, $n, $m), lane)>;
// The same, and the node of that name.
multiclass Own1Is<string name, list<Arrangement> all, Callable op> : Lanes1<name, all, op> {
  def : NodeIs1<name, op>;
}
multiclass Own2Is<string name, list<Arrangement> all, Callable op> : Lanes2<name, all, op> {
  def : NodeIs2<name, op>;
}
multiclass Permuting<string name, list<Arrangement> all, Callable op>
    : Arranged<name, all, (op $n, $m, $w)> {
  def : WholeNodeSemantics<name, (ops $a, $b), (op $a, $b, $width)>;
}
class ByPairs<Callable op> : OfVectors<(eachLane (bvmul $w, 2), (ops (concat $y, $x):$pair),
    (op (lowPart $pair, $w), (highPart $pair, $w)))>;
/// The last factor, in each lane, of an instruction that takes it from one.
def Factors : Operator<(ops $w, $size), (replicate (laneAt $m, $w, $lane), $size)>;
multiclass ByLanes<string name, list<Arrangement> all, dag lane, dag old = (ops)> {
  foreach t = all in
    def : Gives<name#"_"#t.Name#"lane",
        (eachLane t.Bits, !con(old, (ops $n, (Factors t.Bits, (widthOf $n)):$m)), lane)>;
}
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
def : Gives<"FNMUL.", (floatMul (floatNeg $n), $m)>;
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

class Resized<int from, int to> : OfOne<(eachLane from, (ops $x), (floatResize $x, to))>;
def : Gives<"FCVTL_4S", (Resized<16, 32> $n)>;
def : Gives<"FCVTL_2D", (Resized<32, 64> $n)>;
def : Gives<"FCVTL2_2D", (Resized<32, 64> (highPart $n, 64))>;
def : Gives<"FCVTN_4H", (Resized<32, 16> $n)>;
def : Gives<"FCVTN_2S", (Resized<64, 32> $n)>;
def : Gives<"FCVTN2_4S", (concat (Resized<64, 32> $n), (lowPart $old, 64))>;
def : UnaryNode<"fromHalves toHalves", (floatResize $a, $width)>;

defm : Lanes2<"FABD", FloatLanes, OfTwo<(floatAbs (floatSub $x, $y))>>;
defm : Lanes3<"FMLS", FloatLanes, (floatFma (floatNeg $n), $m, $old)>;
defm : ByLanes<"FMUL", FloatLanes, (floatMul $n, $m)>;
defm : ByLanes<"FMLA", FloatLanes, (floatFma $n, $m, $old), (ops $old)>;
defm : ByLanes<"FMLS", FloatLanes, (floatFma (floatNeg $n), $m, $old), (ops $old)>;
defm : Permuting<"FADDP", FloatLanes, ByPairs<floatAdd>>;
defm : Permuting<"FMINP", FloatLanes, ByPairs<NaNWins<lesserFloat>>>;
defm : Permuting<"FMAXP", FloatLanes, ByPairs<NaNWins<greaterFloat>>>;
defm : Permuting<"FMINNMP", FloatLanes, ByPairs<QuietNaNLoses<lesserFloat>>>;
defm : Permuting<"FMAXNMP", FloatLanes, ByPairs<QuietNaNLoses<greaterFloat>>>;

/// Two to the power $y, as a float of the width of $x.
def powerOfTwo : OfTwo<(bvshl (zeroExt (bvadd $y, (cases (widthOf $x), 32, 127, 1023)), (widthOf $x)),
                              (fractionBits $x))>;
def isZeroTimesInfinity : OfTwo<(bvand (isNaN (fpMul $x, $y)), (bvnot (areUnordered $x, $y)))>;
defm : Own2Is<"FMULX", FloatLanes, OfTwo<(ite (isZeroTimesInfinity $x, $y),
    (withSignOf (powerOfTwo $x, 1), (bvxor $x, $y)), (floatMul $x, $y))>>;
defm : Own2Is<"FRECPS", FloatLanes, OfTwo<(ite (isZeroTimesInfinity $x, $y), (powerOfTwo $x, 1),
    (floatFma (floatNeg $x), $y, (powerOfTwo $x, 1)))>>;

/// An instruction with an immediate, and the node whose payload that is.
multiclass WithAmount<string name, string node, list<Arrangement> all, Callable op, int least> {
  foreach t = all in
    def : Gives<name#"_"#t.Name#"i", (eachLane t.Bits, (ops $n), (op $n, $imm))>;
  def : UnaryNode<node, (op $a, (ranged $payload, least, (bvadd $width, least, -1)))>;
}
foreach u = [0, 1] in {
  defvar sign = !if(u, "U", "S");
  defvar toInteger = !if(u, floatToUnsigned, floatToSigned);
  defm : WithAmount<"FCVTZ"#sign, "FCVTZ"#sign#"I", FloatLanes,
      OfTwo<(toInteger (fpMul $x, (powerOfTwo $x, $y)), (widthOf $x))>, 1>;
  defm : WithAmount<sign#"CVTF", sign#"CVTFI", FloatLanes,
      OfTwo<(fpMul ([fpFromSigned, fpFromUnsigned][u] $x, (widthOf $x)), (powerOfTwo $x, (bvneg $y)))>, 1>;
  foreach i = 0...3 in
    defm : Lanes1<"FCVT"#!substr("NPMA", i, 1)#sign, FloatLanes,
        OfOne<(toInteger ([roundToEven, roundUp, roundDown, roundTiesAway][i] $x), (widthOf $x))>>;
}
