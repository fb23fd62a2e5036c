// What the SSE and AVX instructions do, and the nodes that stand for them.

def xmm : OfOne<(lowPart (partOf $x, 0), 128)>;
/// Of an operand in memory.
def needsAlignment : OfOne<(require (bveq (lowPart (bvadd (partOf $x, 0), (partOf $x, 1),
    (partOf $x, 2)), 4), 0))>;

/// The predicates of CMPSS and its like. Bit 3 changes the answer for a NaN, and bit 4
/// only which exceptions there are.
def compareByPredicate : Operator<(ops $x, $y, $test), (seq (require (bvult $test, 32)),
    (areUnordered $x, $y):$isUnordered,
    (signExt (bvxor (bitAt $test, 2), (bvand (bitAt $test, 3), $isUnordered),
                    (cases (lowPart $test, 2), 0, (floatEqual $x, $y), 1, (floatLess $x, $y),
                           2, (floatAtMost $x, $y), $isUnordered)), (widthOf $x)))>;
def roundByMode : OfTwo<(seq (require (bvult $y, 16)), (cases (ite (bitAt $y, 2), 0, (lowPart $y, 2)),
    1, (roundDown $x), 2, (roundUp $x), 3, (roundTowardZero $x), (roundToEven $x)))>;
def firstIfLess    : OfTwo<(ite (floatLess $x, $y), $x, $y)>;
def firstIfGreater : OfTwo<(ite (floatLess $y, $x), $x, $y)>;
// To $n bits. What does not fit becomes the least integer.
def truncateToInteger : OfBits<(seq (wholePartOf $x):$r,
    (ite (bvandnot (fitsSigned $r, $n), (isNaN $x)), (lowPart $r, $n), (leastSigned $n)))>;
def roundToInteger : OfBits<(truncateToInteger (fpIntegral $x, 0), $n)>;

// Without VEX, an instruction leaves the upper half of a register alone.

class GivesXMM<string names, dag value> : Semantics<names, (setLow $dst, (zeroExt value, 128))>;
multiclass Encodings<string names, dag value, dag legacyNeeds = (seq 0)> {
  def : GivesXMM<names, (seq legacyNeeds, value)>;
  def : Gives<"V("#names#")", value>;
}
defvar FewPredicates = (require (bvult $imm, 8));

// Scalars.

/// The other lanes are those of `rest`.
multiclass FirstLaneIs<string names, dag value, dag legacyNeeds = (seq 0), dag rest = (xmm $a)>
    : Encodings<names, (withLowPart rest, value), legacyNeeds>;
multiclass InPlaceIs<string names, dag value> : FirstLaneIs<names, value, (seq 0), (xmm $src)>;
defm : Encodings<"MOVS[SD](rm|const)|MOVUPSY?rm|MOVAPSY?rr|MOVI2S.rr|MOV[DQ]rm|MOVDrr|MOVQ64rr", (seq $src)>;
defm : Encodings<"MOVAPS(rm|Y?const|atomic)", (seq (require (bveq (bvurem
    (bvadd (partOf $src, 0), (partOf $src, 1), (partOf $src, 2)), (bvudiv (widthOf $src), 8)), 0)), $src)>;
def : Gives<"V?MOV(S[SD]|UPSY?)mr VMOVAPSlow", (seq $src)>;
def : Gives<"MOVAPSmr", (seq (needsAlignment $dst), $src)>;
def : Gives<"V?MOV(S.|D|Q)2Irr V?MOVDmr V?MOVLPSmr", (lowPart $src, (widthOf $dst))>;
defm : Encodings<"ZERO(S.|V)", (zeroExt 0, 128)>;
defm : Encodings<"ONESVY?", (signExt -1, (widthOf $dst))>;
def : GivesXMM<"SELECT(FR|VR).*", (ite (conditionHolds $cc), (xmm $a), (xmm $b))>;
def : Gives<"VSELECT(FR..|VR128)", (ite (conditionHolds $cc), (partOf $a, 0), (zeroExt (xmm $b), 256))>;
def : Gives<"VSELECTVR256", (ite (conditionHolds $cc), $a, $b)>;
defm : Encodings<"FANDS.rr", (bvand (xmm $a), (xmm $src))>;
defm : Encodings<"FANDNS.rr", (bvandnot (xmm $src), (xmm $a))>;
defm : Encodings<"FORS.rr", (bvor (xmm $a), (xmm $src))>;
defm : Encodings<"FANDS.rm", (bvand (xmm $a), $src), (needsAlignment $src)>;
defm : Encodings<"FXORS.rm", (bvxor (xmm $a), $src), (needsAlignment $src)>;
defm : InPlaceIs<"SQRTS.rr", (floatSqrt $src)>;
defm : InPlaceIs<"ROUNDS.ri", (roundByMode $src, $imm)>;
defm : InPlaceIs<"CVTS.2S[SD]rr", (floatResize $src, (widthOf $dst))>;
defm : FirstLaneIs<"CMPS.rri", (compareByPredicate $a, $src, $imm), FewPredicates>;
defm : FirstLaneIs<"CVTSI.*", (fpFromSigned $src, (widthOf $dst))>;
def : Gives<"V?CVTTS.2SI.*", (truncateToInteger $src, (widthOf $dst))>;
def : Gives<"V?CVTS.2SI.*", (roundToInteger $src, (widthOf $dst))>;
def : UnaryNode<"X86cvtt2si", (truncateToInteger $a, $width)>;
def : UnaryNode<"X86cvt2si", (roundToInteger $a, $width)>;
def : Semantics<"V?UCOMI.*", (seq (areUnordered $dst, $src):$u, (set PF, $u), (set SF, 0), (set OF, 0),
    (set ZF, (bvor $u, (floatEqual $dst, $src))), (set CF, (bvor $u, (floatLess $dst, $src))))>;

// Lane by lane.

multiclass Forms<string name, dag value, dag legacyNeeds = (seq 0)> {
  def : GivesXMM<"("#name#")rr", (seq legacyNeeds, value)>;
  def : GivesXMM<"("#name#")rm", (seq legacyNeeds, (needsAlignment $src), value)>;
  def : Gives<"V("#name#")Y?r[rm]", value>;
}
defvar LaneLetters = ["B", "W", "D", "Q"];
/// `?` in the name stands for the letter of each width.
multiclass IntegerLanes<string name, list<int> widths, dag lane, dag operands = (ops $a, $src)> {
  foreach w = widths in
    defm : Forms<!subst("?", LaneLetters[!logtwo(!div(w, 8))], name), (eachLane w, operands, lane)>;
}
multiclass FloatLanes<string name, dag lane, dag operands = (ops $a, $src), dag legacyNeeds = (seq 0)> {
  defm : Forms<name#"PS", (eachLane 32, operands, lane), legacyNeeds>;
  defm : Forms<name#"PD", (eachLane 64, operands, lane), legacyNeeds>;
}
multiclass FloatArithmetic<string name, Callable op>
    : FloatLanes<name, (op $a, $src)>, FirstLaneIs<name#"S[SD]r[rm]", (op $a, $src)>;
defm : FloatArithmetic<"ADD", floatAdd>;
defm : FloatArithmetic<"SUB", floatSub>;
defm : FloatArithmetic<"MUL", floatMul>;
defm : FloatArithmetic<"DIV", floatDiv>;
defm : FloatArithmetic<"MIN", firstIfLess>;
defm : FloatArithmetic<"MAX", firstIfGreater>;
defm : FloatLanes<"SQRT", (floatSqrt $src), (ops $src)>;
defm : FloatLanes<"ROUND", (roundByMode $src, $imm), (ops $src)>;
defm : FloatLanes<"CMP", (compareByPredicate $a, $src, $imm), (ops $a, $src), FewPredicates>;
defvar SubtractsOrAdds = (ite (bitAt $i, 0), (floatAdd $a, $src), (floatSub $a, $src));
defm : FloatLanes<"ADDSUB", SubtractsOrAdds>;
def : WholeNodeSemantics<"X86addsub", (ops $a, $src), (eachLane $width, (ops $a, $src), SubtractsOrAdds)>;
def : NodeIs2<"X86minp", firstIfLess>;
def : NodeIs2<"X86maxp", firstIfGreater>;
def : UnaryNode<"X86roundp", (roundByMode $a, $payload)>;
def : BinaryNode<"X86cmpp", (compareByPredicate $a, $b, $payload)>;

/// It has the factors $x and $y, and the addend $z.
class OfFactors<dag body> : Operator<(ops $x, $y, $z), body>;
class FusedOrder<int i> {
  string Digits = !cond(!eq(i, 0): "132", !eq(i, 1): "213", true: "231");
  dag Operands = !cond(!eq(i, 0): (ops $a, $src, $b), !eq(i, 1): (ops $a, $b, $src), true: (ops $b, $src, $a));
}
multiclass FusedIs<string name, Callable op> {
  foreach i = 0...2 in {
    defvar order = name#FusedOrder<i>.Digits;
    defvar named = !setdagop(FusedOrder<i>.Operands, op);
    def : Gives<order#"PSY?r.", (eachLane 32, (ops $a, $b, $src), named)>;
    def : Gives<order#"PDY?r.", (eachLane 64, (ops $a, $b, $src), named)>;
    def : Gives<order#"S.r.", (withLowPart (xmm $a), named)>;
  }
}
multiclass FusedAndNode<string name, Callable op> : FusedIs<"V"#name, op> {
  def : TernaryNode<"X86"#!tolower(name), (op $a, $b, $c)>;
}
defm : FusedIs<"VFMADD", floatFma>;
defm : FusedAndNode<"FMSUB", OfFactors<(floatFma $x, $y, (floatNeg $z))>>;
defm : FusedAndNode<"FNMADD", OfFactors<(floatFma (floatNeg $x), $y, $z)>>;
defm : FusedAndNode<"FNMSUB", OfFactors<(floatFma (floatNeg $x), $y, (floatNeg $z))>>;
class Alternately<int w> : OfFactors<(eachLane w, (ops $x, $y, $z),
    (floatFma $x, $y, (ite (bitAt $i, 0), $z, (floatNeg $z))))>;
foreach p = [Single, Double] in
foreach i = 0...2 in
  def : Gives<"VFMADDSUB"#FusedOrder<i>.Digits#p.PackedName#"Y?r.",
              !setdagop(FusedOrder<i>.Operands, Alternately<p.Int.Bits>)>;
def : WholeNodeSemantics<"X86fmaddsub", (ops $a, $b, $c),
    (ite (bveq $width, 32), (Alternately<32> $a, $b, $c), (Alternately<64> $a, $b, $c))>;

defm : Forms<"PAND|ANDPS", (bvand $a, $src)>;
defm : Forms<"PANDN|ANDNPS", (bvandnot $src, $a)>;
defm : Forms<"POR|ORPS", (bvor $a, $src)>;
defm : Forms<"PXOR|XORPS", (bvxor $a, $src)>;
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
def distance : OfTwo<(ite (bvult $x, $y), (bvsub $y, $x), (bvsub $x, $y))>;
/// The sum of the distances of the bytes, in 16 bits.
def sumOfDistances : OfTwo<(Reduced<bvadd> (eachLane 8, (ops $x, $y), (zeroExt (distance $x, $y), 16)),
    16)>;
class LowHalves<Callable op> : OfTwo<(op (lowPart $x, 32), (lowPart $y, 32))>;
defm : LanesAndNode<"PCMPEQ?", "X86pcmpeq", [8, 16, 32, 64], AsMask<bveq>>;
defm : LanesAndNode<"PCMPGT?", "X86pcmpgt", [8, 16, 32, 64], AsMask<bvsgt>>;
defm : LanesAndNode<"PMULUDQ", "PMULUDQ", [64], LowHalves<unsignedProduct>>;
defm : LanesAndNode<"PMULDQ", "PMULDQ", [64], LowHalves<signedProduct>>;
defm : LanesAndNode<"PSADBW", "X86psadbw", [64], OfTwo<(repeat 8, (zeroExt 0, 64):$sum,
    (bvadd $sum, (zeroExt (distance (laneAt $x, 8, $i), (laneAt $y, 8, $i)), 64)))>>;
defm : LanesAndNode<"PAVG?", "X86pavg", [8, 16],
    OfTwo<(bitsAt (bvadd (unsignedSum $x, $y), 1), 1, (widthOf $x))>>;
defm : LanesAndNode<"PSIGN?", "X86psign", [8, 16, 32],
    OfTwo<(ite (bveq $y, 0), 0, (ite (topBit $y), (bvneg $x), $x))>>;
defm : LanesAndNode<"PMULHRSW", "X86pmulhrsw", [16],
    OfTwo<(bitsAt (bvadd (signedProduct $x, $y), 0x4000), 15, 16)>>;
defm : LanesAndNode<"PMADDWD", "X86pmaddwd", [32],
    OfTwo<(Reduced<bvadd> (eachLane 16, (ops $x, $y), (signedProduct $x, $y)), 32)>>;
defm : LanesAndNode<"PMADDUBSW", "X86pmaddubsw", [16],
    OfTwo<(Reduced<addClampSigned> (eachLane 8, (ops $x, $y),
        (bvmul (zeroExt $x, 16), (signExt $y, 16))), 16)>>;

multiclass Blend<string name, int w>
    : Encodings<name#"Y?r.", (eachLane w, (ops $a, $src, $cond), (ite (topBit $cond), $src, $a))>;
defm : Blend<"PBLENDVB", 8>;
defm : Blend<"BLENDVPS", 32>;
defm : Blend<"BLENDVPD", 64>;
def : UnaryNode<"X86sextlow", (signExt (lowPart $a, 32), 64)>;
def : TernaryNode<"X86blendv", (ite (topBit $c), $b, $a)>;

// Shifts.

/// Each lane of $w bits, by the amount $y. Bytes move across 128 bits.
class ShiftAll<Callable op> : OfVectors<(ite (bveq $w, 8),
    (eachLane 128, (ops $x), (op $x, (bvshl (zeroExt $y, 128), 3))),
    (seq (lowPart (bvumin $y, $w), 8):$n, (eachLane $w, (ops $x), (op $x, (zeroExt $n, $w)))))>;
multiclass Shifts<string name, string node, list<int> widths, Callable op> {
  foreach w = widths in {
    defvar sized = !strconcat(name, LaneLetters[!logtwo(!div(w, 8))]);
    defm : Encodings<sized#"Y?rr", (op $a, (lowPart $src, 64), w)>;
    defm : Encodings<sized#"Y?ri", (op $a, $imm, w)>;
  }
  def : WholeNodeSemantics<node, (ops $a, $b), (op $a, (lowPart $b, 64), $width)>;
  def : WholeNodeSemantics<node#"i", (ops $a), (op $a, (lowPart (ranged $payload, 0, 255), 8), $width)>;
}
defm : Shifts<"PSLL", "X86vshl", [16, 32, 64], ShiftAll<bvshl>>;
defm : Shifts<"PSRL", "X86vsrl", [16, 32, 64], ShiftAll<bvlshr>>;
defm : Shifts<"PSRA", "X86vsra", [16, 32], ShiftAll<bvashr>>;
defm : Encodings<"PSLLDQY?ri", (ShiftAll<bvshl> $a, $imm, 8)>;
defm : Encodings<"PSRLDQY?ri", (ShiftAll<bvlshr> $a, $imm, 8)>;
multiclass ShiftsEach<string name, string node, list<int> widths, Callable op> {
  foreach w = widths in
    def : Gives<!strconcat(name, LaneLetters[!logtwo(!div(w, 8))], "Y?r."), (eachLane w, (ops $a, $src),
        (op $a, $src))>;
  def : NodeIs2<node, op>;
}
defm : ShiftsEach<"VPSLLV", "X86vshlv", [32, 64], bvshl>;
defm : ShiftsEach<"VPSRLV", "X86vsrlv", [32, 64], bvlshr>;
defm : ShiftsEach<"VPSRAV", "X86vsrav", [32], bvashr>;

// Across the lanes of each 128 bits. Each instruction is named with the width of its
// result's lanes.

multiclass Across<string node, list<string> names, list<int> widths, Callable op> {
  foreach i = !range(names) in
    defm : Forms<names[i], (eachLane 128, (ops $a, $src), (op $a, $src, widths[i]))>;
  def : WholeNodeSemantics<node, (ops $a, $b), (eachLane 128, (ops $a, $b), (op $a, $b, $width))>;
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
defm : Across<"X86phadds", ["PHADDSW"], [16], Horizontal<addClampSigned>>;
defm : Across<"X86phsubs", ["PHSUBSW"], [16], Horizontal<subClampSigned>>;
defm : Across<"X86hadd", ["HADDPS", "HADDPD"], [32, 64], Horizontal<floatAdd>>;
defm : Across<"X86hsub", ["HSUBPS", "HSUBPD"], [32, 64], Horizontal<floatSub>>;
defm : Across<"X86pshufb", ["PSHUFB"], [8],
    OfVectors<(eachLane 8, (ops $y), (ite (topBit $y), 0, (laneAt $x, 8, (lowPart $y, 4))))>>;
def permuteWithin : OfVectors<(eachLane 128, (ops $x, $y), (eachLane $w, (ops $y),
    (laneAt $x, $w, (ite (bveq $w, 32), (lowPart $y, 2), (zeroExt (bitAt $y, 1), 2)))))>;
def : Gives<"VPERMILVPSY?r.", (permuteWithin $a, $src, 32)>;
def : Gives<"VPERMILVPDY?r.", (permuteWithin $a, $src, 64)>;
def : WholeNodeSemantics<"X86permilv", (ops $a, $b), (permuteWithin $a, $b, $width)>;

// These have one width, and a node named as the first of them. The body has $a, $src and $imm.
defvar PayloadByte = (lowPart (ranged $payload, 0, 255), 8);
class NodeOf<string names> {
  string First = !substr(names, 0, !find(names#"|", "|"));
  string Name = First#"|X86"#!tolower(First);
}
class ByteNode<string names, dag operands, dag value>
    : WholeNodeSemantics<NodeOf<names>.Name, operands, (seq PayloadByte:$imm, value)>;
multiclass OneOperand<string name, dag value> : Forms<name, value> {
  def : WholeNodeSemantics<NodeOf<name>.Name, (ops $src), value>;
}
multiclass WithByte<string names, dag operands, dag value> : Forms<names, value> {
  def : ByteNode<names, operands, value>;
}
multiclass InHalves<string names, dag operands, dag value>
    : WithByte<names, operands, (eachLane 128, operands, value)>;
multiclass LongWithByte<string names, dag operands, dag value> {
  def : Gives<"V("#names#")Yr.", value>;
  def : ByteNode<names, operands, value>;
}
/// Four lanes of $x, as the byte $y picks them.
def pickFour : OfVectors<(makeLanes 4, (laneAt $x, $w, (laneAt $y, 2, $i)))>;
defm : InHalves<"PSHUFD|PERMILPS", (ops $src), (pickFour $src, $imm, 32)>;
defm : InHalves<"PSHUFLW", (ops $src), (withLowPart $src, (pickFour $src, $imm, 16))>;
defm : InHalves<"PSHUFHW", (ops $src),
    (concat (pickFour (highPart $src, 64), $imm, 16), (lowPart $src, 64))>;
defm : InHalves<"SHUFPS", (ops $a, $src),
    (withLowPart (pickFour $src, $imm, 32), (lowPart (pickFour $a, $imm, 32), 64))>;
defm : InHalves<"PALIGNR", (ops $a, $src),
    (bitsAt (concat $a, $src), (bvshl (zeroExt $imm, 16), 3), 128)>;
defm : InHalves<"PBLENDW", (ops $a, $src),
    (eachLane 16, (ops $a, $src), (ite (bitAt $imm, $i), $src, $a))>;
defm : InHalves<"MPSADBW", (ops $a, $src), (seq (laneAt $imm, 3, $i):$own,
    (laneAt $src, 32, (lowPart $own, 2)):$block,
    (ite (bitAt $own, 2), (highPart $a, 96), (lowPart $a, 96)):$window,
    (makeLanes 8, (sumOfDistances (bitsAt $window, (bvmul $i, 8), 32), $block)))>;
defm : WithByte<"BLENDPS|PBLENDD", (ops $a, $src),
    (eachLane 32, (ops $a, $src), (ite (bitAt $imm, $i), $src, $a))>;
defm : OneOperand<"PHMINPOSUW",
    (seq (Reduced<bvumin> (eachLane 16, (ops $src), (concat $src, (zeroExt $i, 16))), 32):$least,
    (zeroExt (rotateLeft $least, 16), 128))>;
defm : LongWithByte<"SHUFPD", (ops $a, $src), (eachLane 128, (ops $a, $src), (seq (laneAt $imm, 2, $i):$own,
    (concat (laneAt $src, 64, (bitAt $own, 1)), (laneAt $a, 64, (bitAt $own, 0)))))>;

// Between the halves.

defm : LongWithByte<"PERMQ", (ops $src), (pickFour $src, $imm, 64)>;
defm : LongWithByte<"PERM2|PERM2F128", (ops $a, $src), (eachLane 4, (ops $imm),
    (ite (topBit $imm), 0, (laneAt (ite (bitAt $imm, 1), $src, $a), 128, (bitAt $imm, 0))))>;
defvar PickedDwords = (eachLane 32, (ops $a), (laneAt $src, 32, (lowPart $a, 3)));
def : Gives<"VPERM(D|PS)Yr.", PickedDwords>;
def : WholeNodeSemantics<"X86permd", (ops $a, $src), PickedDwords>;
def : Gives<"VEXTRACTF128.r", (laneAt $src, 128, (bitAt $imm, 0))>;
def : Gives<"VINSERTF128r.", (withLane $a, (bitAt $imm, 0), $src)>;
def : WholeNodeSemantics<"extract_subvector", (ops $v), (bitsAt $v, (bvmul $payload, $width), $size)>;
def : WholeNodeSemantics<"concat_vectors", (ops $low, $high), (concat $high, $low)>;
let SpreadsPoison = false in
def : WholeNodeSemantics<"insert_subvector", (ops $v, $part),
    (seq (require (bveq $payload, 0)), (withLowPart $v, $part))>;

class Broadcasts<string names, int w> : Gives<names#"Y?r.", (replicate (lowPart $src, w), (widthOf $dst))>;
def : Broadcasts<"VPBROADCASTB", 8>;
def : Broadcasts<"VPBROADCASTW", 16>;
def : Broadcasts<"VBROADCASTSS", 32>;
def : Broadcasts<"V(BROADCASTSD|MOVDDUP)", 64>;
def : WholeNodeSemantics<"X86broadcast", (ops $a), (replicate (lowPart $a, $width), $size)>;

// Conversions and extensions.

/// The lanes of `from` bits become those of 32, which fill at least 128 bits.
class ConvertLanes<int from, Callable op> : OfOne<(seq (eachLane from, (ops $x), (op $x, 32)):$r,
    (zeroExt $r, (bvumax (widthOf $r), 128)))>;
defm : OneOperand<"CVTTPS2DQ", (ConvertLanes<32, truncateToInteger> $src)>;
defm : OneOperand<"CVTTPD2DQ", (ConvertLanes<64, truncateToInteger> $src)>;
defm : OneOperand<"CVTPS2DQ", (ConvertLanes<32, roundToInteger> $src)>;
defm : OneOperand<"CVTPD2DQ", (ConvertLanes<64, roundToInteger> $src)>;
defm : OneOperand<"CVTPD2PS", (ConvertLanes<64, floatResize> $src)>;
defm : Forms<"CVTDQ2PS", (ConvertLanes<32, fpFromSigned> $src)>;

/// As many lanes of `from` bits as fill the result when they have `to`.
class Widening<Callable op, int from, int to> {
  dag Value = (makeLanes (bvudiv (widthOf $dst), to), (op (laneAt $src, from, $i), to));
}
class WideningNode<string node, Callable op, dag from>
    : WholeNodeSemantics<node, (ops $a), (makeLanes $lanes, (op (laneAt $a, from, $i), $width))>;
defm : Encodings<"CVTDQ2PDY?r.", Widening<fpFromSigned, 32, 64>.Value>;
defm : Encodings<"CVTPS2PDY?r.", Widening<floatResize, 32, 64>.Value>;
def : Gives<"VCVTPH2PSY?r.", Widening<floatResize, 16, 32>.Value>;
def : WideningNode<"X86cvtdq2p", fpFromSigned, (seq 32)>;
def : WideningNode<"X86cvtps2pd", floatResize, (seq 32)>;
def : WideningNode<"X86cvtph2ps", floatResize, (seq 16)>;
foreach from = 0...2 in
foreach to = !range(!add(from, 1), 4) in {
  defvar name = !strconcat(LaneLetters[from], LaneLetters[to], "Y?r.");
  defm : Encodings<"PMOVZX"#name, Widening<zeroExt, !shl(8, from), !shl(8, to)>.Value>;
  defm : Encodings<"PMOVSX"#name, Widening<signExt, !shl(8, from), !shl(8, to)>.Value>;
}
class ExtensionNode<string node, Callable op> : WholeNodeSemantics<node, (ops $a), (makeLanes $lanes,
    (cases $payload, 8, (op (laneAt $a, 8, $i), $width), 16, (op (laneAt $a, 16, $i), $width),
           (op (laneAt $a, 32, $i), $width)))>;
def : ExtensionNode<"X86zext", zeroExt>;
def : ExtensionNode<"X86sext", signExt>;
def : WholeNodeSemantics<"X86zextl", (ops $a), (eachLane 128, (ops $a), (ExtendHalf<zeroExt, 0> $a, $width))>;
def : WholeNodeSemantics<"X86zexth", (ops $a), (eachLane 128, (ops $a), (ExtendHalf<zeroExt, 64> $a, $width))>;

// Single lanes.

foreach i = 0...3 in {
  defvar letter = LaneLetters[i];
  defvar w = !shl(8, i);
  defm : Encodings<"PINSR"#letter#"r.", (withLane $a, (lowPart $imm, !sub(4, i)), (lowPart $src, w))>;
  def : Gives<"V?PEXTR"#letter#".r", (zeroExt (laneAt $src, w, (lowPart $imm, !sub(4, i))), (widthOf $dst))>;
}
class ExtractNode<string node, int w>
    : WholeNodeSemantics<node, (ops $a),
        (zeroExt (laneAt $a, w, (ranged $payload, 0, !div(127, w))), 32)>;
def : ExtractNode<"X86pextrb", 8>;
def : ExtractNode<"X86pextrw", 16>;
defm : Encodings<"MOVHPSrm", (concat $src, (lowPart $a, 64))>;
def : Gives<"V?MOVHPSmr", (highPart $src, 64)>;
defm : Encodings<"MOVQrr", (lowPart $src, 64)>;
def : GivesXMM<"MOVSSrr", (withLowPart $a, (lowPart $src, 32))>;
def : GivesXMM<"MOVSDrr", (withLowPart $a, (lowPart $src, 64))>;
def : WholeNodeSemantics<"X86movd", (ops $a), (zeroExt $a, 128)>;
def : WholeNodeSemantics<"X86movq", (ops $a), (zeroExt (lowPart $a, 64), 128)>;
def : WholeNodeSemantics<"X86movs", (ops $a, $b), (withLowPart $a, (lowPart $b, $width))>;

/// $x with the lane $y, and with zeros, where $where says.
def insertSingle : Operator<(ops $x, $y, $where), (seq (withLane $x, (bitsAt $where, 4, 2), $y):$r,
    (eachLane 32, (ops $r), (ite (bitAt $where, $i), 0, $r)))>;
defvar ChosenSingle = (laneAt $src, 32, (highPart $imm, 2));
defm : Encodings<"INSERTPSrr", (insertSingle $a, ChosenSingle, $imm)>;
defm : Encodings<"INSERTPSrm", (insertSingle $a, $src, $imm)>;
def : ByteNode<"INSERTPS", (ops $a, $src), (insertSingle $a, ChosenSingle, $imm)>;

def signsOf : OfBits<(eachLane $n, (ops $x), (topBit $x))>;
class GivesSigns<string name, int w> : Gives<"V?"#name#"Y?rr", (zeroExt (signsOf $src, w), 32)>;
def : GivesSigns<"PMOVMSKB", 8>;
def : GivesSigns<"MOVMSKPS", 32>;
def : GivesSigns<"MOVMSKPD", 64>;

/// `tested` gives the bits that count.
multiclass TestsBits<string name, Callable tested> {
  def : Semantics<"V?"#name#"Y?rr", (seq (set ZF, (bveq (tested (bvand $src, $dst)), 0)),
      (set CF, (bveq (tested (bvandnot $src, $dst)), 0)), (set PF, 0), (set SF, 0), (set OF, 0))>;
  def : WholeNodeSemantics<"X86"#!tolower(name), (ops $a, $b), (seq (require (within $payload, CondB, 7)),
      (bveq (tested (bvand $a, $b)), 0):$isZero, (bveq (tested (bvandnot $b, $a)), 0):$isCovered,
      (bvxor (bitAt $payload, 0),
          (cases (bvlshr $payload, 1), 1, $isCovered, 2, $isZero, (bvor $isZero, $isCovered))))>;
}
defm : TestsBits<"PTEST", OfOne<(seq $x)>>;
defm : TestsBits<"TESTPS", OfOne<(signsOf $x, 32)>>;
defm : TestsBits<"TESTPD", OfOne<(signsOf $x, 64)>>;
