// What the SSE instructions do, and the nodes that stand for them.

def whole : OfOne<(partOf $x, 0)>;
/// Of an operand in memory.
def needsAlignment : OfOne<(require (bveq (lowPart (bvadd (partOf $x, 0), (partOf $x, 1),
    (partOf $x, 2)), 4), 0))>;

/// The predicates of CMPSS and its like.
def compareByPredicate : Operator<(ops $x, $y, $test), (seq (require (bvult $test, 8)),
    (signExt (bvxor (bitAt $test, 2),
        (cases (lowPart $test, 2), 0, (floatEqual $x, $y), 1, (floatLess $x, $y),
                                             2, (floatAtMost $x, $y), (areUnordered $x, $y))),
                                                 (widthOf $x)))>;
def roundByMode : OfTwo<(seq (require (bvult $y, 16)), (cases (ite (bitAt $y, 2), 0, (lowPart $y, 2)),
    1, (roundDown $x), 2, (roundUp $x), 3, (roundTowardZero $x), (roundToEven $x)))>;
def firstIfLess    : OfTwo<(ite (floatLess $x, $y), $x, $y)>;
def firstIfGreater : OfTwo<(ite (floatLess $y, $x), $x, $y)>;
// To $n bits. What does not fit becomes the least integer.
def truncateToInteger : OfBits<(seq (wholePartOf $x):$r,
    (ite (bvandnot (fitsSigned $r, $n), (isNaN $x)), (lowPart $r, $n), (leastSigned $n)))>;
def roundToInteger : OfBits<(truncateToInteger (fpIntegral $x, 0), $n)>;

// Scalars.

class GivesLow<string names, dag value> : Semantics<names, (setLow $dst, value)>;
def : Gives<"MOVS[SD](rm|mr|const) MOVUPS.. MOVAPSrr MOVI2S.rr MOV[DQ]rm MOVDrr MOVQ64rr", (seq $src)>;
def : Gives<"MOVAPS(rm|const|atomic)", (seq (needsAlignment $src), $src)>;
def : Gives<"MOVAPSmr", (seq (needsAlignment $dst), $src)>;
def : Gives<"MOV(S.|D|Q)2Irr MOVDmr MOVLPSmr", (lowPart $src, (widthOf $dst))>;
def : Gives<"ZERO(S.|V)", (seq 0)>;
def : Gives<"ONESV", (seq -1)>;
def : Gives<"SELECT(FR|VR).*", (ite (conditionHolds $cc), (whole $a), (whole $b))>;
def : Gives<"FANDS.rr", (bvand (whole $a), (whole $src))>;
def : Gives<"FANDNS.rr", (bvandnot (whole $src), (whole $a))>;
def : Gives<"FORS.rr", (bvor (whole $a), (whole $src))>;
def : Gives<"FANDS.rm", (seq (needsAlignment $src), (bvand (whole $a), $src))>;
def : Gives<"FXORS.rm", (seq (needsAlignment $src), (bvxor (whole $a), $src))>;
def : GivesLow<"SQRTS.rr", (floatSqrt $src)>;
def : GivesLow<"ROUNDS.ri", (roundByMode $src, $mode)>;
def : GivesLow<"CMPS.rri", (compareByPredicate $a, $src, $test)>;
def : GivesLow<"CVTS.2S[SD]rr", (floatResize $src, (widthOf $dst))>;
def : Gives<"CVTSI.*", (fpFromSigned $src, (widthOf $dst))>;
def : Gives<"CVTTS.2SI.*", (truncateToInteger $src, (widthOf $dst))>;
def : Gives<"CVTS.2SI.*", (roundToInteger $src, (widthOf $dst))>;
def : UnaryNode<"X86cvtt2si", (truncateToInteger $a, $width)>;
def : UnaryNode<"X86cvt2si", (roundToInteger $a, $width)>;
def : Semantics<"UCOMI.*", (seq (areUnordered $dst, $src):$u, (set PF, $u), (set SF, 0), (set OF, 0),
    (set ZF, (bvor $u, (floatEqual $dst, $src))), (set CF, (bvor $u, (floatLess $dst, $src))))>;

// Lane by lane.

multiclass Forms128<string name, dag value> {
  def : Gives<"("#name#")rr", value>;
  def : Gives<"("#name#")rm", (seq (needsAlignment $src), value)>;
}
defvar LaneLetters = ["B", "W", "D", "Q"];
/// `?` in the name stands for the letter of each width.
multiclass IntegerLanes<string name, list<int> widths, dag lane, dag operands = (ops $a, $src)> {
  foreach w = widths in
    defm : Forms128<!subst("?", LaneLetters[!logtwo(!div(w, 8))], name), (eachLane w, operands, lane)>;
}
multiclass FloatLanes<string name, dag lane, dag operands = (ops $a, $src)> {
  defm : Forms128<name#"PS", (eachLane 32, operands, lane)>;
  defm : Forms128<name#"PD", (eachLane 64, operands, lane)>;
}
multiclass FloatArithmetic<string name, Callable op> : FloatLanes<name, (op $a, $src)> {
  def : GivesLow<name#"S[SD]r[rm]", (op $a, $src)>;
}
defm : FloatArithmetic<"ADD", floatAdd>;
defm : FloatArithmetic<"SUB", floatSub>;
defm : FloatArithmetic<"MUL", floatMul>;
defm : FloatArithmetic<"DIV", floatDiv>;
defm : FloatArithmetic<"MIN", firstIfLess>;
defm : FloatArithmetic<"MAX", firstIfGreater>;
defm : FloatLanes<"SQRT", (floatSqrt $src), (ops $src)>;
defm : FloatLanes<"ROUND", (roundByMode $src, $imm), (ops $src)>;
defm : FloatLanes<"CMP", (compareByPredicate $a, $src, $imm)>;
def : NodeIs2<"X86minp", firstIfLess>;
def : NodeIs2<"X86maxp", firstIfGreater>;
def : UnaryNode<"X86roundp", (roundByMode $a, $payload)>;
def : BinaryNode<"X86cmpp", (compareByPredicate $a, $b, $payload)>;

defm : Forms128<"PAND", (bvand $a, $src)>;
defm : Forms128<"PANDN", (bvandnot $src, $a)>;
defm : Forms128<"POR", (bvor $a, $src)>;
defm : Forms128<"PXOR", (bvxor $a, $src)>;
defm : IntegerLanes<"PADD?", [8, 16, 32, 64], (bvadd $a, $src)>;
defm : IntegerLanes<"PSUB?", [8, 16, 32, 64], (bvsub $a, $src)>;
defm : IntegerLanes<"PADDS?", [8, 16], (addClampSigned $a, $src)>;
defm : IntegerLanes<"PSUBS?", [8, 16], (subClampSigned $a, $src)>;
defm : IntegerLanes<"PADDUS?", [8, 16], (addClampUnsigned $a, $src)>;
defm : IntegerLanes<"PSUBUS?", [8, 16], (subClampUnsigned $a, $src)>;
defm : IntegerLanes<"PMINS?", [8, 16, 32], (bvsmin $a, $src)>;
defm : IntegerLanes<"PMAXS?", [8, 16, 32], (bvsmax $a, $src)>;
defm : IntegerLanes<"PMINU?", [8, 16, 32], (bvumin $a, $src)>;
defm : IntegerLanes<"PMAXU?", [8, 16, 32], (bvumax $a, $src)>;
defm : IntegerLanes<"PMULL?", [16, 32], (bvmul $a, $src)>;
defm : IntegerLanes<"PMULH?", [16], (signedHigh $a, $src)>;
defm : IntegerLanes<"PMULHU?", [16], (unsignedHigh $a, $src)>;
defm : IntegerLanes<"PABS?", [8, 16, 32], (bvabs $src), (ops $src)>;

multiclass LanesAndNode<string name, string node, list<int> widths, Callable op>
    : IntegerLanes<name, widths, (op $a, $src)> {
  def : NodeIs2<node, op>;
}
def distance : OfTwo<(bvsub (bvumax $x, $y), (bvumin $x, $y))>;
/// The sum of the distances of the bytes, in 16 bits.
def sumOfDistances : OfTwo<(Reduced<bvadd> (eachLane 8, (ops $x, $y), (zeroExt (distance $x, $y), 16)),
    16)>;
class LowHalves<Callable op> : OfTwo<(op (lowPart $x, 32), (lowPart $y, 32))>;
defm : LanesAndNode<"PCMPEQ?", "X86pcmpeq", [8, 16, 32, 64], AsMask<bveq>>;
defm : LanesAndNode<"PCMPGT?", "X86pcmpgt", [8, 16, 32, 64], AsMask<bvsgt>>;
defm : LanesAndNode<"PMULUDQ", "PMULUDQ", [64], LowHalves<unsignedProduct>>;
defm : LanesAndNode<"PMULDQ", "PMULDQ", [64], LowHalves<signedProduct>>;
defm : LanesAndNode<"PSADBW", "PSADBW", [64], OfTwo<(zeroExt (sumOfDistances $x, $y), 64)>>;
defm : LanesAndNode<"PAVG?", "X86pavg", [8, 16],
    OfTwo<(bitsAt (bvadd (unsignedSum $x, $y), 1), 1, (widthOf $x))>>;
defm : LanesAndNode<"PSIGN?", "X86psign", [8, 16, 32],
    OfTwo<(ite (bveq $y, 0), 0, (ite (topBit $y), (bvneg $x), $x))>>;
defm : LanesAndNode<"PMULHRSW", "PMULHRSW", [16],
    OfTwo<(bitsAt (bvadd (signedProduct $x, $y), 0x4000), 15, 16)>>;
defm : LanesAndNode<"PMADDWD", "PMADDWD", [32],
    OfTwo<(Reduced<bvadd> (eachLane 16, (ops $x, $y), (signedProduct $x, $y)), 32)>>;
defm : LanesAndNode<"PMADDUBSW", "PMADDUBSW", [16],
    OfTwo<(Reduced<addClampSigned> (eachLane 8, (ops $x, $y),
        (bvmul (zeroExt $x, 16), (signExt $y, 16))), 16)>>;

class Blend<string name, int w>
    : Gives<name, (eachLane w, (ops $a, $src, $cond), (ite (topBit $cond), $src, $a))>;
def : Blend<"PBLENDVBrr", 8>;
def : Blend<"BLENDVPSrr", 32>;
def : Blend<"BLENDVPDrr", 64>;
def : TernaryNode<"X86blendv", (ite (topBit $c), $b, $a)>;

// Shifts.

/// Each lane of $w bits, by the amount $y. Bytes move across the whole register.
class ShiftAll<Callable op> : OfVectors<(ite (bveq $w, 8), (op $x, (bvshl (zeroExt $y, 128), 3)),
    (seq (lowPart (bvumin $y, $w), 8):$n, (eachLane $w, (ops $x), (op $x, (zeroExt $n, $w)))))>;
multiclass Shifts<string name, string node, list<int> widths, Callable op> {
  foreach w = widths in {
    defvar sized = !strconcat(name, LaneLetters[!logtwo(!div(w, 8))]);
    defm : Forms128<sized, (op $a, (lowPart $src, 64), w)>;
    def : Gives<sized#"ri", (op $a, $imm, w)>;
  }
  def : WholeNodeSemantics<node, (ops $a, $b), (op $a, (lowPart $b, 64), $width)>;
  def : WholeNodeSemantics<node#"i", (ops $a), (op $a, (lowPart (ranged $payload, 0, 255), 8), $width)>;
}
defm : Shifts<"PSLL", "X86vshl", [16, 32, 64], ShiftAll<bvshl>>;
defm : Shifts<"PSRL", "X86vsrl", [16, 32, 64], ShiftAll<bvlshr>>;
defm : Shifts<"PSRA", "X86vsra", [16, 32], ShiftAll<bvashr>>;
def : Gives<"PSLLDQri", (ShiftAll<bvshl> $a, $imm, 8)>;
def : Gives<"PSRLDQri", (ShiftAll<bvlshr> $a, $imm, 8)>;

// Across lanes. Each instruction is named with the width of its result's lanes.

multiclass Across<string node, list<string> names, list<int> widths, Callable op> {
  foreach i = !range(names) in
    defm : Forms128<names[i], (op $a, $src, widths[i])>;
  def : WholeNodeSemantics<node, (ops $a, $b), (op $a, $b, $width)>;
}
/// Each lane comes from twice as many bits, first of $x and then of $y.
class Halving<dag lane> : OfVectors<(eachLane (bvmul $w, 2), (ops (concat $y, $x):$pair), lane)>;
class Horizontal<Callable op> : Halving<(op (lowPart $pair, $w), (highPart $pair, $w))>;
defm : Across<"X86unpckl", ["PUNPCKLBW", "PUNPCKLWD", "PUNPCKLDQ|UNPCKLPS", "PUNPCKLQDQ|UNPCKLPD"],
    [8, 16, 32, 64], interleaveLow>;
defm : Across<"X86unpckh", ["PUNPCKHBW", "PUNPCKHWD", "PUNPCKHDQ|UNPCKHPS", "PUNPCKHQDQ|UNPCKHPD"],
    [8, 16, 32, 64], interleaveHigh>;
defm : Across<"X86packss", ["PACKSSWB", "PACKSSDW"], [8, 16], Halving<(clampSigned $pair, $w)>>;
defm : Across<"X86packus", ["PACKUSWB", "PACKUSDW"], [8, 16], Halving<(clampUnsigned $pair, $w)>>;
defm : Across<"X86phadd", ["PHADDW", "PHADDD"], [16, 32], Horizontal<bvadd>>;
defm : Across<"X86phsub", ["PHSUBW", "PHSUBD"], [16, 32], Horizontal<bvsub>>;
defm : Across<"PHADDS", ["PHADDSW"], [16], Horizontal<addClampSigned>>;
defm : Across<"PHSUBS", ["PHSUBSW"], [16], Horizontal<subClampSigned>>;
defm : Across<"PSHUFB", ["PSHUFB"], [8],
    OfVectors<(eachLane 8, (ops $y), (ite (topBit $y), 0, (laneAt $x, 8, (lowPart $y, 4))))>>;

// These have one width, and a node of their own name. The body has $a, $src and $imm.
defvar PayloadByte = (lowPart (ranged $payload, 0, 255), 8);
multiclass OneOperand<string name, dag value> : Forms128<name, value> {
  def : WholeNodeSemantics<name, (ops $src), value>;
}
multiclass WithByte<string name, dag operands, dag value> : Forms128<name, value> {
  def : WholeNodeSemantics<name, operands, (seq PayloadByte:$imm, value)>;
}
/// Four lanes of $x, as the byte $y picks them.
def pickFour : OfVectors<(makeLanes 4, (laneAt $x, $w, (laneAt $y, 2, $i)))>;
defm : WithByte<"PSHUFD", (ops $src), (pickFour $src, $imm, 32)>;
defm : WithByte<"PSHUFLW", (ops $src), (withLowPart $src, (pickFour $src, $imm, 16))>;
defm : WithByte<"PSHUFHW", (ops $src),
    (concat (pickFour (highPart $src, 64), $imm, 16), (lowPart $src, 64))>;
defm : WithByte<"SHUFPS", (ops $a, $src),
    (withLowPart (pickFour $src, $imm, 32), (lowPart (pickFour $a, $imm, 32), 64))>;
defm : WithByte<"PALIGNR", (ops $a, $src),
    (bitsAt (concat $a, $src), (bvshl (zeroExt $imm, 16), 3), 128)>;
defm : WithByte<"PBLENDW", (ops $a, $src),
    (eachLane 16, (ops $a, $src), (ite (bitAt $imm, $i), $src, $a))>;
defm : WithByte<"BLENDPS", (ops $a, $src),
    (eachLane 32, (ops $a, $src), (ite (bitAt $imm, $i), $src, $a))>;
defm : WithByte<"MPSADBW", (ops $a, $src), (seq (laneAt $src, 32, (lowPart $imm, 2)):$block,
    (ite (bitAt $imm, 2), (highPart $a, 96), (lowPart $a, 96)):$window,
    (makeLanes 8, (sumOfDistances (bitsAt $window, (bvmul $i, 8), 32), $block)))>;
defm : OneOperand<"PHMINPOSUW",
    (seq (Reduced<bvumin> (eachLane 16, (ops $src), (concat $src, (zeroExt $i, 16))), 32):$least,
    (zeroExt (rotateLeft $least, 16), 128))>;

class ConvertLanes<int w, Callable op> : OfOne<(zeroExt (eachLane w, (ops $x), (op $x, 32)), 128)>;
defm : OneOperand<"CVTTPS2DQ", (ConvertLanes<32, truncateToInteger> $src)>;
defm : OneOperand<"CVTTPD2DQ", (ConvertLanes<64, truncateToInteger> $src)>;
defm : OneOperand<"CVTPS2DQ", (ConvertLanes<32, roundToInteger> $src)>;
defm : OneOperand<"CVTPD2DQ", (ConvertLanes<64, roundToInteger> $src)>;
defm : OneOperand<"CVTPD2PS", (ConvertLanes<64, floatResize> $src)>;
defm : Forms128<"CVTDQ2PS", (ConvertLanes<32, fpFromSigned> $src)>;
def : Gives<"CVTDQ2PDr.", (ExtendHalf<fpFromSigned, 0> $src, 64)>;
def : Gives<"CVTPS2PDr.", (ExtendHalf<floatResize, 0> $src, 64)>;
def : WholeNodeSemantics<"X86cvtdq2p", (ops $a),
    (makeLanes $lanes, (fpFromSigned (laneAt $a, 32, $i), $width))>;
def : WholeNodeSemantics<"X86cvtps2pd", (ops $a), (ExtendHalf<floatResize, 0> $a, 64)>;

class ExtendsLanes<string name, Callable extend, int from, int to>
    : Gives<name#"rr", (makeLanes !div(128, to), (extend (laneAt $src, from, $i), to))>;
def : ExtendsLanes<"PMOVZXBW", zeroExt, 8, 16>;
def : ExtendsLanes<"PMOVZXBD", zeroExt, 8, 32>;
def : ExtendsLanes<"PMOVZXWD", zeroExt, 16, 32>;
def : ExtendsLanes<"PMOVZXWQ", zeroExt, 16, 64>;
def : ExtendsLanes<"PMOVZXDQ", zeroExt, 32, 64>;
def : ExtendsLanes<"PMOVSXBW", signExt, 8, 16>;
def : ExtendsLanes<"PMOVSXWD", signExt, 16, 32>;
def : WholeNodeSemantics<"X86zextl", (ops $a), (ExtendHalf<zeroExt, 0> $a, $width)>;
def : WholeNodeSemantics<"X86zexth", (ops $a), (ExtendHalf<zeroExt, 64> $a, $width)>;

// Single lanes.

foreach i = 0...3 in {
  defvar letter = LaneLetters[i];
  defvar w = !shl(8, i);
  def : Gives<"PINSR"#letter#"r.", (withLane $a, (lowPart $imm, !sub(4, i)), (lowPart $src, w))>;
  def : Gives<"PEXTR"#letter#"rr",
      (zeroExt (laneAt $src, w, (lowPart !if(!eq(w, 16), (seq $imm), (seq $lane)), !sub(4, i))), 64)>;
}
class ExtractNode<string node, int w>
    : WholeNodeSemantics<node, (ops $a),
        (zeroExt (laneAt $a, w, (ranged $payload, 0, !div(127, w))), 32)>;
def : ExtractNode<"X86pextrb", 8>;
def : ExtractNode<"X86pextrw", 16>;
def : Gives<"MOVHPSrm", (concat $src, (lowPart $a, 64))>;
def : Gives<"MOVHPSmr", (highPart $src, 64)>;
def : Gives<"MOVQrr", (lowPart $src, 64)>;
def : GivesLow<"MOVSSrr", (lowPart $src, 32)>;
def : GivesLow<"MOVSDrr", (lowPart $src, 64)>;
def : WholeNodeSemantics<"X86movd", (ops $a), (zeroExt $a, 128)>;
def : WholeNodeSemantics<"X86movq", (ops $a), (zeroExt (lowPart $a, 64), 128)>;
def : WholeNodeSemantics<"X86movs", (ops $a, $b), (withLowPart $a, (lowPart $b, $width))>;

defvar InsertedSingle = (seq (withLane $a, (bitsAt $imm, 4, 2),
    (laneAt $src, 32, (highPart $imm, 2))):$r,
                             (eachLane 32, (ops $r), (ite (bitAt $imm, $i), 0, $r)));
def : Gives<"INSERTPSrr", InsertedSingle>;
def : WholeNodeSemantics<"X86insertps", (ops $a, $src), (seq PayloadByte:$imm, InsertedSingle)>;

class GivesSigns<string name, int w>
    : Gives<name, (zeroExt (eachLane w, (ops $src), (topBit $src)), 32)>;
def : GivesSigns<"PMOVMSKBrr", 8>;
def : GivesSigns<"MOVMSKPSrr", 32>;
def : GivesSigns<"MOVMSKPDrr", 64>;
def : Semantics<"PTESTrr",
    (seq (set ZF, (bveq (bvand $src, $dst), 0)), (set CF, (bveq (bvandnot $src, $dst), 0)),
                                (set PF, 0), (set SF, 0), (set OF, 0))>;
def : WholeNodeSemantics<"X86ptest", (ops $a, $b), (seq (require (within $payload, CondB, 7)),
    (bveq (bvand $a, $b), 0):$isZero, (bveq (bvandnot $b, $a), 0):$isCovered,
    (bvxor (bitAt $payload, 0),
        (cases (bvlshr $payload, 1), 1, $isCovered, 2, $isZero, (bvor $isZero, $isCovered))))>;
