// What NEON's instructions on integers and lanes do, and the nodes that stand for them.

def : Gives<"ANDV_.*", (bvand $n, $m)>;
def : Gives<"BICV_.*", (bvandnot $n, $m)>;
def : Gives<"ORRV_.*", (bvor $n, $m)>;
def : Gives<"ORNV_.*", (bvornot $n, $m)>;
def : Gives<"EORV_.*", (bvxor $n, $m)>;
def : Gives<"MVNV_.*", (bvnot $n)>;
def : Gives<"BSLV_.*", (bvxor $m, (bvand $old, (bvxor $n, $m)))>;
def : Gives<"BITV_.*", (bvxor $old, (bvand $m, (bvxor $n, $old)))>;
def : Gives<"BIFV_.*", (bvxor $old, (bvandnot (bvxor $n, $old), $m))>;
def : TernaryNode<"BSL", (bvor (bvand $b, $a), (bvandnot $c, $a))>;

defm : Lanes2<"ADD", IntLanes, bvadd>;
defm : Lanes2<"SUB", IntLanes, bvsub>;
defm : Lanes2<"SQADD", IntLanes, addClampSigned>;
defm : Lanes2<"UQADD", IntLanes, addClampUnsigned>;
defm : Lanes2<"SQSUB", IntLanes, subClampSigned>;
defm : Lanes2<"UQSUB", IntLanes, subClampUnsigned>;
defm : Lanes2<"SMIN", NarrowLanes, bvsmin>;
defm : Lanes2<"SMAX", NarrowLanes, bvsmax>;
defm : Lanes2<"UMIN", NarrowLanes, bvumin>;
defm : Lanes2<"UMAX", NarrowLanes, bvumax>;
defm : Lanes1<"ABS", IntLanes, bvabs>;
defm : Lanes1<"NEG", IntLanes, bvneg>;
defm : Lanes1<"CLZ", NarrowLanes, countLeadingZeros>;
defm : Lanes1<"CNT", ByteLanes, countOnes>;
defm : Lanes1<"RBIT", ByteLanes, reverseBits>;
defm : Own1Is<"CLS", NarrowLanes, countSignBits>;
defm : Own1Is<"SQABS", IntLanes, OfOne<(clampSigned (bvabs (signExt $x, (doubled $x))), (widthOf $x))>>;
defm : Own1Is<"SQNEG", IntLanes, OfOne<(clampSigned (bvneg (signExt $x, (doubled $x))), (widthOf $x))>>;
multiclass MixedSum<string name, Callable first, Callable second, Callable clamp> {
  defvar op = OfTwo<(clamp (bvadd (first $x, (doubled $x)), (second $y, (doubled $x))), (widthOf $x))>;
  defm : Arranged<name, IntLanes, (eachLane $w, (ops $old, $n), (op $old, $n))>;
  def : NodeIs2<name, op>;
}
defm : MixedSum<"SUQADD", signExt, zeroExt, clampSigned>;
defm : MixedSum<"USQADD", zeroExt, signExt, clampUnsigned>;

class Halved<Callable op, int bias = 0> : OfTwo<(bitsAt (bvadd (op $x, $y), bias), 1, (widthOf $x))>;
class Distance<Callable less> : OfTwo<(ite (less $x, $y), (bvsub $y, $x), (bvsub $x, $y))>;
foreach u = [0, 1] in {
  defvar sign = !if(u, "U", "S");
  defvar distance = Distance<!if(u, bvult, bvslt)>;
  defm : Lanes2<sign#"HADD", NarrowLanes, Halved<!if(u, unsignedSum, signedSum)>>;
  defm : Lanes2<sign#"RHADD", NarrowLanes, Halved<!if(u, unsignedSum, signedSum), 1>>;
  defm : Own2Is<sign#"HSUB", NarrowLanes, Halved<!if(u, unsignedDifference, signedDifference)>>;
  defm : Lanes2<sign#"ABD", NarrowLanes, distance>;
  defm : Lanes3<sign#"ABA", NarrowLanes, (bvadd $old, (distance $n, $m))>;
}

// Products.

def carrylessProduct : OfTwo<(repeat (widthOf $x), (zeroExt 0, (doubled $x)):$sum,
    (bvxor $sum, (ite (bitAt $y, $i), (bvshl (zeroExt $x, (doubled $x)), $i), 0)))>;
/// Twice the product, with room for any carry.
def twiceProduct : OfTwo<(bvshl (signExt (signedProduct $x, $y), (bvadd (doubled $x), 2)), 1)>;
/// The high half of a sum that has that room, saturated.
class HighHalf<bit rounds> : OfBits<(clampSigned (bvashr (bvadd $x, (bvshl (zeroExt rounds, (widthOf $x)), (bvsub $n, 1))), $n), $n)>;
class DoublingHigh<bit rounds> : OfTwo<(HighHalf<rounds> (twiceProduct $x, $y), (widthOf $x))>;
defm : Own2Is<"PMUL", ByteLanes, OfTwo<(lowPart (carrylessProduct $x, $y), 8)>>;
defm : Lanes2<"MUL", NarrowLanes, bvmul>;
defm : ByLanes<"MUL", MiddleLanes, (bvmul $n, $m)>;
foreach i = [0, 1] in {
  defvar join = !if(i, bvsub, bvadd);
  defvar letter = !substr("AS", i, 1);
  defm : Lanes3<"ML"#letter, NarrowLanes, (join $old, (bvmul $n, $m))>;
  defm : ByLanes<"ML"#letter, MiddleLanes, (join $old, (bvmul $n, $m)), (ops $old)>;
  defvar fused = Operator<(ops $z, $x, $y), (seq (twiceProduct $x, $y):$p, (HighHalf<true>
      (join (bvshl (signExt $z, (widthOf $p)), (widthOf $z)), $p), (widthOf $z)))>;
  defm : Lanes3<"SQRDML"#letter#"H", MiddleLanes, (fused $old, $n, $m)>;
  def : TernaryNode<"SQRDML"#letter#"H", (fused $a, $b, $c)>;

  defvar name = !if(i, "SQRDMULH", "SQDMULH");
  defm : Lanes2<name, MiddleLanes, DoublingHigh<i>>;
  defm : ByLanes<name, MiddleLanes, (DoublingHigh<i> $n, $m)>;
  def : NodeIs2<!tolower(name), DoublingHigh<i>>;
}

// Comparisons. A node compares as floats if its type is one of floats.

class Exchanged<Callable op> : OfTwo<(op $y, $x)>;
multiclass WithZero<string name, list<Arrangement> all, Callable test>
    : Lanes1<name#"Z", all, OfOne<(AsMask<test> $x, (zeroExt 0, (widthOf $x)))>>;
multiclass Comparing<string name, Callable integers, Callable floats, string opposite = ""> {
  defm : Lanes2<"CM"#name, IntLanes, AsMask<integers>>;
  defm : Lanes2<"FCM"#name, FloatLanes, AsMask<floats>>;
  defm : WithZero<"CM"#name, IntLanes, integers>;
  defm : WithZero<"FCM"#name, FloatLanes, floats>;
  def : BinaryNode<"cm"#!tolower(name), (ite $givesFloat, (AsMask<floats> $a, $b), (AsMask<integers> $a, $b))>;
  if !not(!empty(opposite)) then {
    defm : WithZero<"CM"#opposite, IntLanes, Exchanged<integers>>;
    defm : WithZero<"FCM"#opposite, FloatLanes, Exchanged<floats>>;
    defm : Lanes2<"FAC"#name, FloatLanes, OfTwo<(AsMask<floats> (floatAbs $x), (floatAbs $y))>>;
  }
}
defm : Comparing<"EQ", bveq, floatEqual>;
defm : Comparing<"GT", bvsgt, Exchanged<floatLess>, "LT">;
defm : Comparing<"GE", Exchanged<bvsle>, Exchanged<floatAtMost>, "LE">;
defm : Own2Is<"CMHI", IntLanes, AsMask<Exchanged<bvult>>>;
defm : Own2Is<"CMHS", IntLanes, AsMask<Exchanged<bvule>>>;
defm : Own2Is<"CMTST", IntLanes, AsMask<OfTwo<(bvne (bvand $x, $y), 0)>>>;

// Shifts. One by a register goes by the signed low byte of each lane.

class EitherWay<Callable left, Callable right> : OfTwo<(seq (lowPart $y, 8):$by,
    (ite (topBit $by), (right $x, (zeroExt (bvneg $by), (widthOf $x))),
        (left $x, (zeroExt $by, (widthOf $x)))))>;
/// It adds the last bit that it shifts out.
class Rounding<Callable right> : OfTwo<(bvadd (right $x, $y), (bvand (right $x, (bvsub $y, 1)), 1))>;
class Saturating<Callable right, dag limit>
    : OfTwo<(seq (bvshl $x, $y):$r, (ite (bveq (right $r, $y), $x), $r, limit))>;
defvar SaturatingUnsigned = Saturating<bvlshr, (seq -1)>;
defvar SaturatingSigned = Saturating<bvashr,
    (bvsub (leastSigned (widthOf $x)), (zeroExt (bvnot (topBit $x)), (widthOf $x)))>;
foreach u = [0, 1] in {
  defvar sign = !if(u, "U", "S");
  defvar right = !if(u, bvlshr, bvashr);
  defvar left = !if(u, SaturatingUnsigned, SaturatingSigned);
  defm : Own2Is<sign#"SHL", IntLanes, EitherWay<bvshl, right>>;
  defm : Own2Is<sign#"RSHL", IntLanes, EitherWay<bvshl, Rounding<right>>>;
  defm : Own2Is<sign#"QSHL", IntLanes, EitherWay<left, right>>;
  defm : Own2Is<sign#"QRSHL", IntLanes, EitherWay<left, Rounding<right>>>;
  defm : WithAmount<sign#"QSHL", sign#"QSHLI", IntLanes, left, 0>;
  foreach rounds = [0, 1] in {
    defvar start = sign#!if(rounds, "R", "");
    defvar op = !if(rounds, Rounding<right>, right);
    defm : WithAmount<start#"SHR", !tolower(start)#"shri", IntLanes, op, 1>;
    foreach t = IntLanes in
      def : Gives<start#"SRA_"#t.Name#"i", (eachLane t.Bits, (ops $old, $n), (bvadd $old, (op $n, $imm)))>;
  }
}
defm : WithAmount<"SHL", "shli", IntLanes, bvshl, 0>;
defm : WithAmount<"SQSHLU", "SQSHLUI", IntLanes, OfTwo<(ite (topBit $x), 0, (SaturatingUnsigned $x, $y))>, 0>;
foreach isRight = [0, 1] in {
  defvar name = !if(isRight, "SRI", "SLI");
  defvar shift = !if(isRight, bvlshr, bvshl);
  defvar op = Operator<(ops $z, $x, $y), (bvor (bvandnot $z, (shift (signExt -1, (widthOf $x)), $y)), (shift $x, $y))>;
  foreach t = IntLanes in
    def : Gives<name#"_"#t.Name#"i", (eachLane t.Bits, (ops $old, $n), (op $old, $n, $imm))>;
  def : BinaryNode<name, (op $a, $b, (ranged $payload, isRight, (bvadd $width, isRight, -1)))>;
}

// Long results. `lane` has narrow lanes of $n and $m, unless `wide` names $n, and wide ones of the rest.

multiclass Lengthened<string name, dag lane, dag wide = (ops), list<Arrangement> all = [H8, S4, D2],
                      bit hasFactor = false> {
  foreach t = all in
  foreach isHigh = [0, 1] in {
    defvar start = name#!if(isHigh, "2_", "_")#t.Name;
    defvar w = !div(t.Bits, 2);
    defvar spread = OfOne<(eachLane w, (ops (bitsAt $x, !mul(64, isHigh), 64):$x), (zeroExt $x, t.Bits))>;
    defvar narrowed = (seq (lowPart $n, w):$x, (lowPart $m, w):$y, lane);
    defvar n = !if(!eq(name, !subst("W", "", name)), (ops (spread $n):$n), (ops $n));
    def : Gives<start, (eachLane t.Bits, !con(wide, n, (ops (spread $m):$m)), narrowed)>;
    if !and(hasFactor, !gt(w, 8)) then
      def : Gives<start#"lane", (eachLane t.Bits, !con(wide, n, (ops (Factors w, 128):$m)), narrowed)>;
  }
}
def doubledProduct : OfTwo<(clampSigned (twiceProduct $x, $y), (doubled $x))>;
foreach u = [0, 1] in {
  defvar sign = !if(u, "U", "S");
  defvar extend = OfOne<([signExt, zeroExt][u] $x, (doubled $x))>;
  defvar exact = !if(u, unsignedProduct, signedProduct);
  defvar distance = (zeroExt (Distance<!if(u, bvult, bvslt)> $x, $y), (doubled $x));
  defm : Lengthened<sign#"ADDL", (bvadd (extend $x), (extend $y))>;
  defm : Lengthened<sign#"SUBL", (bvsub (extend $x), (extend $y))>;
  defm : Lengthened<sign#"ADDW", (bvadd $n, (extend $y))>;
  defm : Lengthened<sign#"SUBW", (bvsub $n, (extend $y))>;
  defm : Lengthened<sign#"ABDL", distance>;
  defm : Lengthened<sign#"ABAL", (bvadd $old, distance), (ops $old)>;
  defm : Lengthened<sign#"MULL", (exact $x, $y), hasFactor = true>;
  defm : Lengthened<sign#"MLAL", (bvadd $old, (exact $x, $y)), (ops $old), hasFactor = true>;
  defm : Lengthened<sign#"MLSL", (bvsub $old, (exact $x, $y)), (ops $old), hasFactor = true>;
  def : NodeIs2<!tolower(sign)#"mull", exact>;
  foreach t = [H8, S4, D2] in
  foreach isHigh = [0, 1] in
    def : Gives<sign#"SHLL"#!if(isHigh, "2_", "_")#t.Name#"i",
        (eachLane !div(t.Bits, 2), (ops (bitsAt $n, !mul(64, isHigh), 64):$n), (bvshl (extend $n), $imm))>;

  defvar pairSum = OfOne<(seq (bvlshr (widthOf $x), 1):$half,
      (bvadd (extend (lowPart $x, $half)), (extend (highPart $x, $half))))>;
  defm : Lanes1<sign#"ADDLP", [H8, S4, D2, H4, S2], pairSum>;
  defm : Arranged<sign#"ADALP", [H8, S4, D2, H4, S2], (eachLane $w, (ops $old, $n), (bvadd $old, (pairSum $n)))>;
  defvar widened = OfTwo<([signExt, zeroExt][u] (laneAt $x, 8, $y), 32)>;
  defvar dot = (bvadd $old, (repeat 4, (zeroExt 0, 32):$sum, (bvadd $sum, (bvmul (widened $n, $i), (widened $m, $i)))));
  defm : Lanes3<sign#"DOT", [S4, S2], dot>;
  defm : ByLanes<sign#"DOT", [S4, S2], dot, (ops $old)>;
}
defm : Lengthened<"SQDMULL", (doubledProduct $x, $y), (ops), [S4, D2], true>;
defm : Lengthened<"SQDMLAL", (addClampSigned $old, (doubledProduct $x, $y)), (ops $old), [S4, D2]>;
defm : Lengthened<"SQDMLSL", (subClampSigned $old, (doubledProduct $x, $y)), (ops $old), [S4, D2]>;
defm : Lengthened<"PMULL", (carrylessProduct $x, $y), (ops), [H8]>;
def : NodeIs2<"sqdmull", doubledProduct>;
def : NodeIs2<"PMULL", carrylessProduct>;

// Narrow results. `lane` has wide lanes of $n and $m, and gives $w bits.

multiclass Narrowed<string name, dag lane, dag inputs = (ops $n)> {
  foreach t = HalfLanes in {
    defvar half = (seq t.Bits:$w, (eachLane !mul(2, t.Bits), inputs, lane));
    def : Gives<name#"_"#t.Name, half>;
    def : Gives<name#"2_"#!mul(2, t.Lanes)#!toupper(t.Letter), (concat half, (lowPart $old, 64))>;
  }
}
multiclass NarrowedByNode<string name, dag lane, dag inputs = (ops $n)> : Narrowed<name, lane, inputs> {
  def : NodeSemantics<name, inputs, (seq (seq $width):$w, lane)>;
}
multiclass NarrowedAfterShift<string name, Callable shift, Callable narrow>
    : Narrowed<name, (narrow (shift $n, $imm), $w)> {
  def : UnaryNode<name, (narrow (shift $a, (ranged $payload, 1, $width)), $width)>;
}
def capUnsigned : OfBits<(ite (fitsUnsigned $x, $n), (lowPart $x, $n), -1)>;
def roundedHigh : OfBits<(highPart (bvadd $x, (bvshl (zeroExt 1, (widthOf $x)), (bvsub $n, 1))), $n)>;
defm : Narrowed<"XTN", (lowPart $n, $w)>;
defm : Narrowed<"SHRN", (lowPart (bvlshr $n, $imm), $w)>;
defm : Narrowed<"ADDHN", (highPart (bvadd $n, $m), $w), (ops $n, $m)>;
defm : Narrowed<"SUBHN", (highPart (bvsub $n, $m), $w), (ops $n, $m)>;
defm : NarrowedByNode<"SQXTN", (clampSigned $n, $w)>;
defm : NarrowedByNode<"UQXTN", (capUnsigned $n, $w)>;
defm : NarrowedByNode<"SQXTUN", (clampUnsigned $n, $w)>;
defm : NarrowedByNode<"RADDHN", (roundedHigh (bvadd $n, $m), $w), (ops $n, $m)>;
defm : NarrowedByNode<"RSUBHN", (roundedHigh (bvsub $n, $m), $w), (ops $n, $m)>;
defm : NarrowedAfterShift<"RSHRN", Rounding<bvlshr>, lowPart>;
defm : NarrowedAfterShift<"SQSHRN", bvashr, clampSigned>;
defm : NarrowedAfterShift<"UQSHRN", bvlshr, capUnsigned>;
defm : NarrowedAfterShift<"SQSHRUN", bvashr, clampUnsigned>;
defm : NarrowedAfterShift<"SQRSHRN", Rounding<bvashr>, clampSigned>;
defm : NarrowedAfterShift<"UQRSHRN", Rounding<bvlshr>, capUnsigned>;
defm : NarrowedAfterShift<"SQRSHRUN", Rounding<bvashr>, clampUnsigned>;

// Pairs, and reductions.

multiclass Reducing<string name, Callable total, list<Arrangement> all = !listremove(NarrowLanes, [S2])>
    : Arranged<name, all, (total $n, $w)> {
  def : WholeNodeSemantics<name, (ops $a), (zeroExt (total $a, $operandWidth), 128)>;
}
class LongTotal<Callable extend>
    : OfBits<(Reduced<bvadd> (eachLane $n, (ops $x), (extend $x, (bvmul $n, 2))), (bvmul $n, 2))>;
defm : Permuting<"ADDP", IntLanes, ByPairs<bvadd>>;
defm : Reducing<"ADDV", Reduced<bvadd>, !listremove(IntLanes, [S2])>;
defm : Reducing<"SADDLV", LongTotal<signExt>>;
defm : Reducing<"UADDLV", LongTotal<zeroExt>>;
foreach name = ["SMAX", "UMAX", "SMIN", "UMIN"] in {
  defvar op = !cast<Callable>("bv"#!tolower(name));
  defm : Permuting<name#"P", NarrowLanes, ByPairs<op>>;
  defm : Reducing<name#"V", Reduced<op>>;
}

// Moves of lanes.

foreach odd = [0, 1] in {
  defm : Permuting<"ZIP"#!add(odd, 1), IntLanes, OfVectors<(seq (bvlshr (widthOf $x), 1):$half,
      (eachLane $w, (ops (laneAt $x, $half, odd):$x, (laneAt $y, $half, odd):$y), (concat $y, $x)))>>;
  defm : Permuting<"UZP"#!add(odd, 1), NarrowLanes, ByPairs<OfTwo<!if(odd, (seq $y), (seq $x))>>>;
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
defm : Reversing<32, [B16, H8, B8, H4]>;
defm : Reversing<16, ByteLanes>;

def bytesFrom : Operator<(ops $x, $y, $first), (bitsAt (concat $y, $x),
    (bvmul (ranged $first, 0, (bvsub (bvlshr (widthOf $x), 3), 1)), 8), (widthOf $x))>;
def : Gives<"EXT_.*", (bytesFrom $n, $m, $imm)>;
def : WholeNodeSemantics<"EXT", (ops $a, $b), (bytesFrom $a, $b, $payload)>;

def : WholeNodeSemantics<"extract_subvector", (ops $v), (bitsAt $v, (bvmul $payload, $width), $size)>;
def : WholeNodeSemantics<"insert_subvector", (ops $v, $part),
    (seq (require (bveq $payload, 0)), (withLowPart $v, $part))>;
def : WholeNodeSemantics<"concat_vectors", (ops $low, $high), (concat $high, $low)>;

// The encoder keeps only the bits of a lane's number that there is room for.
def laneNumber : OfTwo<(bvand $x, (bvudiv 127, $y))>;
def laneOf : Operator<(ops $v, $w, $lane), (laneAt $v, $w, (laneNumber $lane, $w))>;
defm : Arranged<"DUP", IntLanes, (replicate (lowPart $n, $w), (widthOf $d))>;
defm : Arranged<"DUPLANE", IntLanes, (replicate (laneOf $n, $w, $lane), (widthOf $d))>;
defm : Arranged<"UMOV", FullLanes, (laneOf $n, $w, $lane)>;
defm : Arranged<"SMOV", [B16, H8], (signExt (laneOf $n, $w, $lane), 32)>;
defm : Arranged<"INS", FullLanes, (withLane $old, (laneNumber $lane, $w), (lowPart $n, $w))>;
defm : Arranged<"INSLANE", FullLanes, (withLane $old, (laneNumber $lane, $w), (laneOf $n, $w, $from))>;
defm : Arranged<"LD1", FullLanes, (withLane $old, $lane, (readMemory $n, $w))>;
foreach t = FullLanes in
  def : Semantics<"ST1_"#t.Name, (writeMemory $n, (laneAt $d, t.Bits, $lane))>;

def anyLane : OfTwo<(ranged $x, 0, (bvudiv 127, $y))>;
def : WholeNodeSemantics<"dupScalar", (ops $x),
    (seq (require (bvule $width, (widthOf $x))), (replicate (lowPart $x, $width), $size))>;
def : WholeNodeSemantics<"dupLane", (ops $v),
    (replicate (laneAt $v, $width, (anyLane $payload, $width)), $size)>;
def : WholeNodeSemantics<"insertScalar", (ops $v, $x),
    (seq (require (bvule $width, (widthOf $x))),
        (withLane $v, (anyLane $payload, $width), (lowPart $x, $width)))>;
def : WholeNodeSemantics<"copyLane", (ops $v, $from),
    (withLane $v, (anyLane (bvand $payload, 15), $width),
    (laneAt $from, $width, (anyLane (bvlshr $payload, 4), $width)))>;
def : WholeNodeSemantics<"zeroExtendedLane", (ops $v),
    (zeroExt (laneAt $v, $operandWidth, (anyLane $payload, $operandWidth)), 32)>;

// Lists of registers, which these see as one number.

def lookUpBytes : Operator<(ops $old, $table, $m), (eachLane 8, (ops $old, $m),
    (ite (bvult $m, (bvlshr (widthOf $table), 3)), (laneAt $table, 8, $m), $old))>;
/// Of structures of $count members of $w bits: lane $i of member $k.
def membersOf : Operator<(ops $all, $count, $w, $k),
    (eachLane (bvmul $w, $count), (ops $all), (laneAt $all, $w, $k))>;
def structuresOf : Operator<(ops $all, $count, $w), (seq (bvudiv (widthOf $all), $w):$lanes,
    (makeLanes $lanes, (laneAt $all, $w,
        (bvadd (bvmul (bvurem $i, $count), (bvudiv $lanes, $count)), (bvudiv $i, $count)))))>;
foreach count = 1...4 in {
  defvar down = !range(!sub(count, 1), -1, -1);
  defvar registers = !dag(concat, ?, !foreach(i, down, "v"#i));
  defvar parts = !if(!eq(count, 1), (seq $list), !dag(concat, !foreach(i, down, (partOf $list, i)), ?));
  def : Gives<"TBL"#count#"_.*", (lookUpBytes (zeroExt 0, (widthOf $m)), registers, $m)>;
  def : Gives<"TBX"#count#"_.*", (lookUpBytes $old, registers, $m)>;
  def : WholeNodeSemantics<"TBL"#count, (ops $list, $m), (lookUpBytes (zeroExt 0, $size), parts, $m)>;
  def : WholeNodeSemantics<"TBX"#count, (ops $old, $list, $m), (lookUpBytes $old, parts, $m)>;
  foreach t = IntLanes in {
    defvar size = !mul(t.Lanes, t.Bits);
    def : Semantics<"LD"#count#"R_"#t.Name, !con((seq (readMemory $p, !mul(count, t.Bits)):$all),
        !dag(seq, !foreach(i, down, !dag(set, [?, (replicate (laneAt $all, t.Bits, i), size)], ["v"#i, ?])), ?))>;
    if !gt(count, 1) then {
      def : Semantics<"LD"#count#"_"#t.Name, !con((seq (readMemory $p, !mul(count, size)):$all),
          !dag(seq, !foreach(i, down, !dag(set, [?, (membersOf $all, count, t.Bits, i)], ["v"#i, ?])), ?))>;
      def : Semantics<"ST"#count#"_"#t.Name, (writeMemory $p, (structuresOf registers, count, t.Bits))>;
    }
  }
  if !gt(count, 1) then {
    def : WholeNodeSemantics<"LIST"#count, RegisterList<count, B16>.Operands, (unknown $size)>;
    def : WholeNodeSemantics<"ST"#count, (ops $list, $p), (writeMemory $p, (structuresOf parts, count, $width))>;
  }
}
def : WholeNodeSemantics<"LD2", (ops $p), (seq (readMemory $p, (bvmul $size, 2)):$all,
    (secondResult (membersOf $all, 2, $width, 1)), (membersOf $all, 2, $width, 0))>;
def : WholeNodeSemantics<"LD2R", (ops $p), (seq (readMemory $p, (bvmul $width, 2)):$all,
    (secondResult (replicate (highPart $all, $width), $size)), (replicate (lowPart $all, $width), $size))>;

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
