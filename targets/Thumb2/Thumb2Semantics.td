// What the instructions do, for dag-prove. The build does not read this file.

include "Thumb2.td"
include "dagsel/Target/Semantics.td"
defvar FlagsRegister = CPSR;
include "dagsel/Target/Semantics/NZCV.td"

def : Representation<i1, (zeroExt $value, 32)>;
class Gives<string names, dag value> : Semantics<names, (set $d, value)>;

// Operands.

def isRepeatedByte : OfOne<(seq (zeroExt (lowPart $x, 8), 32):$low, (bvand $x, 0xFF00):$second,
    (bvor (bveq $x, $low), (bveq $x, (replicate (lowPart $low, 16), 32)),
          (bveq $x, (replicate (lowPart $second, 16), 32)),
              (bveq $x, (replicate (lowPart $x, 8), 32))))>;
def isModified : OfOne<(bvor (isRepeatedByte $x),
    (repeat 25, (zeroExt 0, 1):$any, (bvor $any, (bveq (bvandnot $x, (bvshl 0xFF, $i)), 0))))>;
def asWord : OfOne<(seq (require (fitsSigned $x, 32)), (lowPart $x, 32))>;
def shiftedBy : OfTwo<(shiftOfKind (lowPart $y, 2), $x, (zeroExt (bitsAt $y, 2, 5), 32))>;

def : OperandSemantics<"pred", (ops $cc), (conditionHolds $cc)>;
def : OperandSemantics<"i32imm", (ops $x), (asWord $x)>;
def : OperandSemantics<"modimm", (ops $x), (seq (require (isModified (asWord $x))), (asWord $x))>;
def : OperandSemantics<"shifted", (ops $x, $how), (shiftedBy $x, $how)>;
def : OperandSemantics<"indexMem", (ops $base, $index, $n), (bvadd $base, (bvshl $index, $n))>;
def : OperandSemantics<"anyMem", (ops $base, $offset), (bvadd $base, (asWord $offset))>;

// Logic and shifts. They leave in C the last bit that was shifted out, if any.

def carryOfShift : Operator<(ops $kind, $x, $n), (ite (bveq $n, 0), FlagC,
    (cases $kind, 0, (bitAt $x, (bvsub 32, $n)), 1, (bitAt $x, (bvsub $n, 1)),
                  2, (bitAt (bvashr $x, (bvsub $n, 1)), 0), (topBit (rotateRight $x, $n))))>;
def carryOfShifted : OfOne<(carryOfShift (lowPart (partOf $x, 1), 2), (partOf $x, 0),
                                         (zeroExt (bitsAt (partOf $x, 1), 2, 5), 32))>;
def carryOfImmediate : OfOne<(ite (isRepeatedByte $x), FlagC, (topBit $x))>;
def setLogicFlags : OfTwo<(setFlags (topBit $x), (bveq $x, 0), $y, FlagV)>;
class Logical<string names, dag value, dag carry = (seq FlagC)>
    : Semantics<names,
        (seq (lowPart value, 32):$r, (set $d, $r), (when $s, (setLogicFlags $r, carry)))>;

multiclass LogicalForms<string name, Callable op> {
  def : Logical<name#"ri", (op $a, $b), (carryOfImmediate $b)>;
  def : Logical<name#"rs", (op $a, $b), (carryOfShifted $b)>;
  def : Logical<name#"rr|t"#name, (op $a, $b)>;
}
defm : LogicalForms<"AND", bvand>;
defm : LogicalForms<"BIC", bvandnot>;
defm : LogicalForms<"ORR", bvor>;
defm : LogicalForms<"ORN", bvornot>;
defm : LogicalForms<"EOR", bvxor>;
def : Logical<"MOVi", (seq $b), (carryOfImmediate $b)>;
def : Logical<"MVNi", (bvnot $b), (carryOfImmediate $b)>;
def : Logical<"tMOVi", (seq $b)>;
def : Logical<"MVNr tMVN", (bvnot $a)>;
def : Logical<"MVNs", (bvnot $a), (carryOfShifted $a)>;
def : Logical<"tMUL", (bvmul $a, $b)>;
def : Semantics<"TSTri", (setLogicFlags (bvand $a, $b), (carryOfImmediate $b))>;
def : Semantics<"TSTrs", (setLogicFlags (bvand $a, $b), (carryOfShifted $b))>;
def : Semantics<"TSTrr tTST", (setLogicFlags (bvand $a, $b), FlagC)>;

def lowByte : OfOne<(zeroExt (lowPart $x, 8), 32)>;
foreach kind = 0...3 in {
  defvar name = ["LSL", "LSR", "ASR", "ROR"][kind];
  def : Logical<name#"r[ri] t"#name#"[ri]", (shiftOfKind kind, $a, (lowByte $b)),
      (carryOfShift kind, $a, (lowByte $b))>;
}
def : BinaryNode<"shiftLeftFully", (bvshl $a, (lowByte $b))>;
def : BinaryNode<"shiftRightFully", (bvlshr $a, (lowByte $b))>;
def : BinaryNode<"shiftSignFully", (bvashr $a, (lowByte $b))>;

// Arithmetic.

def adding : OfSum<(seq (set $d, (sumWithCarry $x, $y, $carry)),
    (when $s, (setFlagsOfSum $x, $y, $carry)))>;
def : Semantics<"ADDr[irs] tADD(i.|rr)", (adding $a, $b, 0)>;
def : Semantics<"ADCr. tADC", (adding $a, $b, FlagC)>;
def : Semantics<"SUBr[irs] tSUB(i.|rr)", (adding $a, (bvnot $b), 1)>;
def : Semantics<"SBCr. tSBC", (adding $a, (bvnot $b), FlagC)>;
def : Semantics<"RSBr.", (adding $b, (bvnot $a), 1)>;
def : Semantics<"tNEG", (adding (zeroExt 0, 32), (bvnot $a), 1)>;
def : Semantics<"CMPr. tCMP.*", (setFlagsOfDifference $a, $b)>;
def : Semantics<"CMNr.", (setFlagsOfSum $a, $b, 0)>;
def : Gives<"ADDW tADD(r?sp|any)", (bvadd $a, $b)>;
def : Gives<"SUBW tSUBsp", (bvsub $a, $b)>;
def : Gives<"MOVr", (seq $a)>;
def : Gives<"MOVW", (seq $b)>;
def : Gives<"MOVT", (concat (lowPart $b, 16), (lowPart $a, 16))>;
def : Gives<"CONST VCONST.", (seq $value)>;
def : Gives<"ADDRESS LEA", (seq $of)>;

def : Gives<"MUL", (bvmul $a, $b)>;
def : Gives<"MLA", (bvadd $c, (bvmul $a, $b))>;
def : Gives<"MLS", (bvsub $c, (bvmul $a, $b))>;
def : Gives<"SDIV", (Quotient<bvsdiv> $a, $b)>;
def : Gives<"UDIV", (Quotient<bvudiv> $a, $b)>;
multiclass LongProducts<string sign, string node, Callable product> {
  def : Semantics<sign#"MULL",
      (seq (set $lo, (bvmul $a, $b)), (set $d, (highPart (product $a, $b), 32)))>;
  def : Semantics<sign#"MLAL", (seq (bvadd (product $a, $b), (concat $sumHi, $sumLo)):$r,
                                    (set $lo, (lowPart $r, 32)), (set $d, (highPart $r, 32)))>;
  def : NodeSemantics<node, (ops $a, $b, $lo, $hi),
      (bothHalves (bvadd (product $a, $b), (concat $hi, $lo)))>;
}
defm : LongProducts<"S", "signedProductSum", signedProduct>;
defm : LongProducts<"U", "unsignedProductSum", unsignedProduct>;

// Extensions and bit fields.

multiclass Extension<string name, Callable extend, int width> {
  defvar rotated = (extend (lowPart (rotateRight $a, (lowPart $rotation, 32)), width), 32);
  def : Gives<name, rotated>;
  def : Gives<name#"add", (bvadd $b, rotated)>;
  def : Gives<"t"#name, (extend (lowPart $a, width), 32)>;
}
defm : Extension<"SXTB", signExt, 8>;
defm : Extension<"SXTH", signExt, 16>;
defm : Extension<"UXTB", zeroExt, 8>;
defm : Extension<"UXTH", zeroExt, 16>;

/// Of a register, the lowest bit of a field, and its width.
class OfField<dag body> : Operator<(ops $x, $lowest, $count), body>;
def isField : OfTwo<(bvand (within $x, 0, 31), (within $y, 1, (bvsub 32, $x)))>;
def fieldMask : OfTwo<(bvshl (bvnot (bvshl (zeroExt -1, 32), $y)), $x)>;
def extractUnsigned : OfField<(bvlshr (bvand $x, (fieldMask $lowest, $count)), $lowest)>;
def extractSigned : OfField<(bvashr (bvshl $x, (bvsub (bvsub 32, $lowest), $count)),
    (bvsub 32, $count))>;
def clearField : OfField<(bvandnot $x, (fieldMask $lowest, $count))>;
def depositField : OfField<(bvand (bvshl $x, $lowest), (fieldMask $lowest, $count))>;
class FieldOperand<Callable op> : OfOne<(seq (require (isField (partOf $x, 1), (partOf $x, 2))),
                                             (op (partOf $x, 0), (partOf $x, 1), (partOf $x, 2)))>;
def : Gives<"UBFX", (FieldOperand<extractUnsigned> $a)>;
def : Gives<"SBFX", (FieldOperand<extractSigned> $a)>;
def : Gives<"BFC", (FieldOperand<clearField> $a)>;
def : Gives<"BFI",
    (bvor (clearField $a, (partOf $b, 1), (partOf $b, 2)), (FieldOperand<depositField> $b))>;

def : Gives<"t?REV", (reverseBytes $a)>;
def : Gives<"t?REV16", (eachLane 16, (ops $a), (reverseBytes $a))>;
def : Gives<"t?REVSH", (signExt (reverseBytes (lowPart $a, 16)), 32)>;
def : Gives<"RBIT", (reverseBits $a)>;
def : Gives<"CLZ", (countLeadingZeros $a)>;

// Memory.

multiclass Addressings<string name, Callable access> {
  def : Semantics<"t?"#name#"(i|r|sp)", (access $at)>;
  def : Semantics<name#"pre", (seq (access (bvadd $at, $by)), (set $next, (bvadd $at, $by)))>;
  def : Semantics<name#"post", (seq (access $at), (set $next, (bvadd $at, $by)))>;
}
class Loading<Callable extend, int width> : OfOne<(set $t, (extend (readMemory $x, width), 32))>;
foreach i = 0...2 in {
  defvar size = ["B", "H", ""][i];
  defvar width = !shl(8, i);
  defm : Addressings<"LDR"#size, Loading<zeroExt, width>>;
  defm : Addressings<"STR"#size, OfOne<(writeMemory $x, (lowPart $t, width))>>;
  if !lt(i, 2) then
    defm : Addressings<"LDRS"#size, Loading<signExt, width>>;
  def : Semantics<"LD[AR]EX"#size, (Loading<zeroExt, width> $at)>;
  foreach u = Updates in
    def : Semantics<"ATOMIC"#width#"_"#u.Name#".", (seq (readMemory $at, width):$was,
        (writeMemory $at, (atomicUpdate u.Number, $was, (lowPart $v, width))),
        (set $old, (zeroExt $was, 32)), (set $new, (unknown 32)), (set $status, 0))>;
  def : Semantics<"ATOMIC"#width#"_swap", (seq (set $old, (zeroExt (readMemory $at, width), 32)),
      (writeMemory $at, (lowPart $new, width)), (set $status, 0))>;
  def : Semantics<"ATOMIC"#width#"_cas", (seq (zeroExt (readMemory $at, width), 32):$was, (set $old, $was),
      (when (bveq $was, $expected), (writeMemory $at, (lowPart $new, width))),
      (set $status, (unknown 32)), (set FlagZ, (bveq $was, $expected)))>;
  def : Semantics<"tCAS"#width, (seq (zeroExt (readMemory $at, width), 32):$was, (set $old, $was),
      (when (bveq $was, $expected), (writeMemory $at, (lowPart $new, width))),
      (set FlagZ, (bveq $was, $expected)))>;
}
def : WholeNodeSemantics<"LD[AR]EXNode", (ops $at), (cases $payload,
    1, (zeroExt (readMemory $at, 8), 32), 2, (zeroExt (readMemory $at, 16), 32), (readMemory $at, 32))>;
def : Semantics<"LDRD LDREXD",
    (seq (readMemory $at, 64):$both, (set $t, (lowPart $both, 32)), (set $u, (highPart $both, 32)))>;
def : Semantics<"STRD", (writeMemory $at, (concat $u, $t))>;
def : WholeNodeSemantics<"loadPair", (ops $at), (bothHalves (readMemory $at, 64))>;
def exchangePair : OfTwo<(seq (readMemory $at, 64):$was, (writeMemory $at, (atomicUpdate $x, $was, $y)),
    (set $old0, (lowPart $was, 32)), (set $old1, (highPart $was, 32)), (set $status, 0))>;
def : Semantics<"ATOMIC64_swap", (exchangePair 1, (concat $new1, $new0))>;
foreach u = Updates in
  def : Semantics<"ATOMIC64_"#u.Name, (seq (exchangePair u.Number, (concat $v1, $v0)),
                                           (set $new0, (unknown 32)), (set $new1, (unknown 32)))>;
def : WholeNodeSemantics<"updatePair", (ops $v0, $v1, $at), (seq (readMemory $at, 64):$was,
    (writeMemory $at, (atomicUpdate OperationField, $was, (concat $v1, $v0))), (bothHalves $was))>;

// Control.

def : Gives<"SELECT([GSD]PR|i|ii)", (ite (conditionHolds (ranged $cc, 0, 13)), $b, $a)>;
def : Gives<"tKEEP", (ite (conditionHolds $cc), $a, $b)>;
def : Gives<"tSET", (zeroExt (conditionHolds $cc), 32)>;
def : Semantics<"t?B t1B(Far)? BRIND", (jumpTo $to)>;
def : Semantics<"t?Bcc BccFar t1Bcc.*", (when (conditionHolds $cc), (jumpTo $to))>;
def : Semantics<"BRZ CBZ CBZFar CMPZt?Bcc", (when (bvxor (bveq $a, 0), (bitAt $cc, 0)), (jumpTo $to))>;
def pairsCompare : OfTwo<(seq
    (require (bvor (within $payload, CondHS, CondLO), (within $payload, 10, 11))),
    (bvxor (bitAt $payload, 0), (ite (bvult $payload, 10), (bvule $y, $x), (bvsle $y, $x))))>;
def : NodeSemantics<"comparePairs", (ops $a0, $a1, $b0, $b1),
    (pairsCompare (concat $a1, $a0), (concat $b1, $b0))>;

// Choices.

class GivesIf<string name, dag value>
    : Gives<name, (ite (conditionHolds (ranged $cc, 0, 13)), value, $a)>;
def : GivesIf<"ADDIF", (bvadd $a, $b)>;
def : GivesIf<"SUBIF", (bvsub $a, $b)>;
def : GivesIf<"NEGIF", (bvneg $a)>;
def : GivesIf<"NOTIF", (bvnot $a)>;
def clampedSum : OfTwo<(ite (bvult (bvadd $x, $y), $x), -1, (bvadd $x, $y))>;
def clampedDifference : OfTwo<(ite (bvult $x, $y), 0, (bvsub $x, $y))>;
def : PartsNode<"choosePair", OfTwo<(ite (pairsCompare $x, $y), $y, $x)>>;
def : PartsNode<"addPairsSat", clampedSum>;
def : PartsNode<"subPairsSat", clampedDifference>;
defvar LowOnes = (bvnot (bvshl (zeroExt -1, 32), $n));
def : Gives<"SSAT", (bvsmax (bvsmin $a, LowOnes), (bvnot LowOnes))>;
def : Gives<"USAT", (bvsmax (bvsmin $a, LowOnes), (zeroExt 0, 32))>;
multiclass ClampNodes<string suffix, int width> {
  defvar ones = (bvnot (bvshl (zeroExt -1, width), $y));
  def NAME#Signed : OfTwo<(eachLane width, (ops $x), (bvsmax (bvsmin $x, ones), (bvnot ones)))>;
  def NAME#Unsigned : OfTwo<(eachLane width, (ops $x), (bvsmax (bvsmin $x, ones), (zeroExt 0, width)))>;
  def : UnaryNode<"SSAT"#suffix#"Node",
      (!cast<Callable>(NAME#"Signed") $a, (bvsub (ranged $payload, 1, width), 1))>;
  def : UnaryNode<"USAT"#suffix#"Node",
      (!cast<Callable>(NAME#"Unsigned") $a, (ranged $payload, 0, !sub(width, 1)))>;
}
defm clampWord : ClampNodes<"", 32>;
defm clampHalves : ClampNodes<"16", 16>;

// The DSP extension. The GE flags are left out, and so SEL has no meaning.

def : Gives<"QADD", (addClampSigned $a, $b)>;
def : Gives<"QSUB", (subClampSigned $a, $b)>;
def : Gives<"SSAT16", (clampHalvesSigned $a, $n)>;
def : Gives<"USAT16", (clampHalvesUnsigned $a, $n)>;
def : Gives<"SMMUL", (signedHigh $a, $b)>;
def : Gives<"SMMLA", (bvadd $c, (signedHigh $a, $b))>;

/// Of an instruction, and of the node of its name.
multiclass WithNode<string name, dag value, dag operands = (ops $a, $b)> {
  def : Gives<name, value>;
  def : NodeSemantics<name#"Node", operands, value>;
}
/// Of an instruction, and of the one that adds a third operand to that.
multiclass WithSum<string alone, string summing, dag value> {
  defm : WithNode<alone, value>;
  defm : WithNode<summing, (bvadd $c, value), (ops $a, $b, $c)>;
}

class SignedHalf<int isTop> : OfOne<(signExt (bitsAt $x, !mul(16, isTop), 16), 32)>;
class HalvesProduct<int n, int m> : OfTwo<(bvmul (SignedHalf<n> $x), (SignedHalf<m> $y))>;
foreach m = [0, 1] in {
  defvar y = Half<m>.Letter;
  foreach n = [0, 1] in {
    def : Gives<"SMUL"#Half<n>.Letter#y, (HalvesProduct<n, m> $a, $b)>;
    def : Gives<"SMLA"#Half<n>.Letter#y, (bvadd $c, (HalvesProduct<n, m> $a, $b))>;
  }
  defm : WithSum<"SMULW"#y, "SMLAW"#y, (bitsAt (signedProduct $a, (SignedHalf<m> $b)), 16, 32)>;
}
foreach step = ["A", "S"] in
  foreach exchanges = [0, 1] in {
    defvar x = !if(exchanges, "X", "");
    defvar join = !if(!eq(step, "A"), bvadd, bvsub);
    defvar both = (join (signExt (HalvesProduct<0, exchanges> $a, $b), 64),
                        (signExt (HalvesProduct<1, !sub(1, exchanges)> $a, $b), 64));
    defm : WithSum<"SMU"#step#"D"#x, "SML"#step#"D"#x, (lowPart both, 32)>;
    def : Semantics<"SML"#step#"LD"#x, (seq (bvadd both, (concat $sumHi, $sumLo)):$r,
                                            (set $lo, (lowPart $r, 32)), (set $d, (highPart $r, 32)))>;
    def : NodeSemantics<"SML"#step#"LD"#x#"Node", (ops $a, $b, $lo, $hi),
                        (bothHalves (bvadd both, (concat $hi, $lo)))>;
  }

multiclass InLanes<string prefix, Callable sum, Callable difference> {
  foreach width = [8, 16] in {
    defm : WithNode<prefix#"ADD"#width, (eachLane width, (ops $a, $b), (sum $a, $b))>;
    defm : WithNode<prefix#"SUB"#width, (eachLane width, (ops $a, $b), (difference $a, $b))>;
  }
  defm : WithNode<prefix#"ASX", (concat (sum (highPart $a, 16), (lowPart $b, 16)),
                                        (difference (lowPart $a, 16), (highPart $b, 16)))>;
  defm : WithNode<prefix#"SAX", (concat (difference (highPart $a, 16), (lowPart $b, 16)),
                                        (sum (lowPart $a, 16), (highPart $b, 16)))>;
}
class Halved<Callable exact> : OfTwo<(bitsAt (exact $x, $y), 1, (widthOf $x))>;
defm : InLanes<"[SU]", bvadd, bvsub>;
defm : InLanes<"Q", addClampSigned, subClampSigned>;
defm : InLanes<"UQ", clampedSum, clampedDifference>;
defm : InLanes<"SH", Halved<signedSum>, Halved<signedDifference>>;
defm : InLanes<"UH", Halved<unsignedSum>, Halved<unsignedDifference>>;

defm : WithSum<"USAD8", "USADA8", (Reduced<bvadd>
    (eachLane 8, (ops $a, $b), (zeroExt (bvsub (bvumax $a, $b), (bvumin $a, $b)), 32)), 32)>;
multiclass EvenBytes<string sign, Callable extend> {
  defm : WithNode<sign#"XTB16", (eachLane 16, (ops $a), (extend (lowPart $a, 8), 16)), (ops $a)>;
  defm : WithNode<sign#"XTAB16", (eachLane 16, (ops $a, $b), (bvadd $a, (extend (lowPart $b, 8), 16)))>;
}
defm : EvenBytes<"S", signExt>;
defm : EvenBytes<"U", zeroExt>;

// Floats.

def : Gives<"VMOV[SD]", (seq $a)>;
def : Gives<"VMOVi.", (expandFloat $a, (widthOf $d))>;
def : Gives<"VABS.", (floatAbs $a)>;
def : Gives<"VNEG.", (floatNeg $a)>;
def : Gives<"VSQRT.", (floatSqrt $a)>;
def : Gives<"VADD.", (floatAdd $a, $b)>;
def : Gives<"VSUB.", (floatSub $a, $b)>;
def : Gives<"VMUL.", (floatMul $a, $b)>;
def : Gives<"VDIV.", (floatDiv $a, $b)>;
def : Gives<"VNMUL.", (floatNeg (floatMul $a, $b))>;
def : Gives<"VMLA.", (floatAdd $sum, (floatMul $a, $b))>;
def : Gives<"VMLS.", (floatSub $sum, (floatMul $a, $b))>;
def : Gives<"VFMA.", (floatFma $a, $b, $sum)>;
def : Gives<"VFMS.", (floatFma (floatNeg $a), $b, $sum)>;
def : Gives<"VFNMA.", (floatFma (floatNeg $a), $b, (floatNeg $sum))>;
def : Gives<"VFNMS.", (floatFma $a, $b, (floatNeg $sum))>;
def : Gives<"VRINT[NRX].", (roundToEven $a)>;
def : Gives<"VRINTA.", (roundTiesAway $a)>;
def : Gives<"VRINTP.", (roundUp $a)>;
def : Gives<"VRINTM.", (roundDown $a)>;
def : Gives<"VRINTZ.", (roundTowardZero $a)>;
/// A number wins over a quiet NaN.
class GivesNumber<string names, Callable choose> : Gives<names,
    (ite (bvor (bvand (isNaN $a), (isNaN $b)), (isSignalling $a), (isSignalling $b)), (anyNaNFor $a),
         (ite (isNaN $a), $b, (ite (isNaN $b), $a, (choose $a, $b))))>;
def : GivesNumber<"VMAXNM.", greaterFloat>;
def : GivesNumber<"VMINNM.", lesserFloat>;
def : Gives<"VCVT..", (floatResize $a, (widthOf $d))>;
def : Gives<"VUITO.", (fpFromUnsigned $a, (widthOf $d))>;
def : Gives<"VSITO.", (fpFromSigned $a, (widthOf $d))>;
def : Gives<"VTOUI.", (floatToUnsigned $a, 32)>;
def : Gives<"VTOSI.", (floatToSigned $a, 32)>;
def : Gives<"VLDR[SD]", (readMemory $at, (widthOf $d))>;
def : Semantics<"VSTR.", (writeMemory $at, $d)>;
def : Semantics<"VCMP[SD]", (setFlagsOfFloats $d, $a)>;
def : Semantics<"VCMPZ.", (setFlagsOfFloats $d, (zeroExt 0, (widthOf $d)))>;
def : Semantics<"VMOVSR", (set $v, $lo)>;
def : Semantics<"VMOVRS", (set $lo, $v)>;
def : Semantics<"VMOVDRR", (set $v, (concat $hi, $lo))>;
def : Semantics<"VMOVRRD", (seq (set $lo, (lowPart $v, 32)), (set $hi, (highPart $v, 32)))>;
def : UnaryNode<"toSingle fromSingle", (seq $a)>;
def : BinaryNode<"toDouble", (concat $b, $a)>;
def : UnaryNode<"fromDouble", (bothHalves $a)>;

// The C++ that patterns name.

/// Against the constant zero, the sign is tested alone.
def TestedCondition : Operator<(ops),
    (seq (bvand $isConstant1, (bveq $operand1, 0), (bvnot $isFloat)):$isZero,
    (cases $payload, SETLT, (ite $isZero, CondMI, 11), SETGE, (ite $isZero, CondPL, 10),
        SetCCCondition))>;
def : FlagsAfterCompare<(bveq (conditionHolds TestedCondition), $value)>;
def : Contract<"return getCondition(DAG, N);", (seq TestedCondition)>;
def : Contract<"return getCondition(DAG, N) ^ 1;", (bvxor TestedCondition, 1)>;

let IsExact = true in
def : Contract<"return isModifiedImmediate(Imm);", (isModified $value)>;
def : Contract<"return isModifiedImmediate(-Imm);", (isModified (bvneg $value))>;
def : Contract<"return isModifiedImmediate(~Imm);", (isModified (bvnot $value))>;
def : FloatImmediateContract<"return *encodeFloatImmediate(N);">;
def : Contract<"selectShifted", (bvand (within $how, 4, 127), (bveq (shiftedBy $x, $how), $value)),
    (ops GPR:$x, $how)>;

class FieldContract<string function, Callable op> : Contract<function,
    (bvand (isField $lowest, $count), (bveq (op $x, $lowest, $count), $value)),
        (ops GPR:$x, $lowest, $count)>;
def : FieldContract<"selectUnsignedField", extractUnsigned>;
def : FieldContract<"selectSignedField", extractSigned>;
def : FieldContract<"selectClearedField", clearField>;
def : FieldContract<"selectInsertedField", depositField>;
let IsUncheckable = true in
def : Contract<"return masksAreComplements(DAG, N);",
    (bveq (bvnot $operand0_1), (fieldMask (partOf $operand1, 1), (partOf $operand1, 2)))>;

defvar IsSymbolAlone = (bvand (bveq $symbol, SymbolAlone), (bveq $offset, 0));
def : Contract<"selectGlobalBase", IsSymbolAlone, (ops GPR:$symbol, $offset)>;
def : Contract<"selectNearGlobal", (bvand IsSymbolAlone, (fitsUnsigned symbolOffset.Expression, 12)),
    (ops GPR:$symbol, $offset)>;
def : SumContract<"selectDirectGlobal">;
defm : LoadStoreSemantics;
def : SumContract<addr.SelectFunc, (within $offset, -255, 4095)>;
def : SumContract<wordsAddr.SelectFunc,
    (bvand (within $offset, -1020, 1020), (bveq (lowPart $offset, 2), 0))>;
foreach size = [1, 2, 4] in {
  def : SumContract<ShortOffset<size>.SelectFunc,
      (bvand (within $offset, 0, !mul(31, size)), (bveq (bvand $offset, !sub(size, 1)), 0))>;
  def : Contract<ShortIndex<size>.SelectFunc, (bveq (bvadd $base, $index), $value),
      (ops GPR:$base, GPR:$index)>;
}
def : Contract<"selectIndexedAddress",
    (bvand (within $n, 0, 3), (bveq (bvadd $base, (bvshl $index, $n)), $value)),
               (ops GPR:$base, GPR:$index, $n)>;
foreach form = ["Pre", "Post"] in
  foreach width = [8, 16, 32] in
    foreach isSigned = [0, 1] in
      def : Contract<"return isIndexedAccess(N, IndexedMode::"#form#"Increment, "#width#", "#isSigned#");",
                     (bvand
          (bveq IndexingField, !if(!eq(form, "Pre"), 1, 2)), (bveq $narrow, width),
          (bveq (bvand (bvult width, 32), (bveq ExtensionField, 2)), isSigned))>;
def : LoweringContract<"the promotion of atomics", [atomic_cmp_swap],
    (fitsUnsigned $operand1, $narrow)>;
