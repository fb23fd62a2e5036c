// Operations that choose between values: minima, magnitudes and saturation.

// An operation on a register that happens only if the condition holds.
let Uses = [CPSR], isSelect = true, Constraints = "$a = $d" in {
  foreach name = ["ADD", "SUB"] in
    def name#"IF" : Pseudo<(outs GPR:$d), (ins GPR:$a, modimm:$b, ccode:$cc)>;
  foreach name = ["NEG", "NOT"] in
    def name#"IF" : Pseudo<(outs GPR:$d), (ins GPR:$a, ccode:$cc)>;
}
class When<dag source, dag result> : Pattern<source, [(flagsOf $c), result]>;
defvar AsOne = (oneuse (zext flagTest:$c));
defvar AsMask = (oneuse (sext flagTest:$c));
def : When<(i32 (sext flagTest:$c)), (SELECTii 0, -1, (conditionOf $c))>;
def : When<(add i32:$a, AsOne), (ADDIF $a, 1, (conditionOf $c))>;
def : When<(sub i32:$a, AsOne), (SUBIF $a, 1, (conditionOf $c))>;
def : When<(add i32:$a, AsMask), (SUBIF $a, 1, (conditionOf $c))>;
def : When<(sub i32:$a, AsMask), (ADDIF $a, 1, (conditionOf $c))>;
def : When<(xor i32:$a, AsMask), (NOTIF $a, (conditionOf $c))>;
def : When<(and i32:$a, AsMask), (SELECTi $a, 0, (oppositeOf $c))>;
multiclass Conditional<dag changed, Instruction instruction, dag operands = (instruction $a)> {
  def : When<(select flagTest:$c, (oneuse changed), i32:$a),
             !con(operands, (instruction (conditionOf $c)))>;
  def : When<(select flagTest:$c, i32:$a, (oneuse changed)),
             !con(operands, (instruction (oppositeOf $c)))>;
}
defm : Conditional<(ineg $a), NEGIF>;
defm : Conditional<(add $a, modImm:$b), ADDIF, (ADDIF $a, $b)>;

// A value that is zero already need not be set to zero.
let AddedComplexity = 1 in {
  def : Pattern<(i1 (setne i32:$a, 0)), [(CMPri $a, 0), (SELECTi $a, 1, CondNE)]>;
  def : Pattern<(i32 (sext (setne i32:$a, 0))), [(CMPri $a, 0), (SELECTi $a, -1, CondNE)]>;
  def : Pat<(i1 (seteq i32:$a, 0)), (LSRri (CLZ $a), 5)>;
}

// A sign, shifted down, is a mask.
defvar SignOfA = (ops $a, !add(!mul(31, 4), 2));
let AddedComplexity = 8 in {
  def : Pat<(select (setlt i32:$a, 0), i32:$b, 0), (ANDrs $b, SignOfA)>;
  def : Pat<(select (setlt i32:$a, 0), 0, i32:$b), (BICrs $b, SignOfA)>;
  def : Pat<(smin i32:$a, 0), (ANDrs $a, SignOfA)>;
  def : Pat<(smax i32:$a, 0), (BICrs $a, SignOfA)>;
}

def asItIs : ImmXForm<(Imm)>;
/// The second operand wins if the condition holds.
multiclass Extreme<SDNode op, int condition> {
  def : Pattern<(op i32:$a, $b), [(CMPrr $a, $b), (SELECTGPR $a, $b, condition)]>;
  let AddedComplexity = 1 in
  def : Pattern<(op $a, modImm:$b), [(CMPri $a, $b), (SELECTi $a, $b, condition)]>;
  def : Pattern<(op $a, smallNegative:$b), [(CMNri $a, $b), (SELECTi $a, (asItIs $b), condition)]>;
}
defm : Extreme<smin, CondGT>;
defm : Extreme<smax, CondLT>;
defm : Extreme<umin, CondHI>;
defm : Extreme<umax, CondLO>;

defvar Difference = (SUBrr:$r $a, $b, CondAL, CPSR);
def : Pattern<(abs i32:$a), [(CMPri $a, 0), (NEGIF $a, CondMI)]>;
def : Pattern<(abds i32:$a, $b), [Difference, (NEGIF $r, CondLT)]>;
def : Pattern<(abdu i32:$a, $b), [Difference, (NEGIF $r, CondLO)]>;
def : Pattern<(usubsat i32:$a, $b), [Difference, (SELECTi $r, 0, CondLO)]>;
def : Pattern<(uaddsat i32:$a, $b), [(ADDrr:$r $a, $b, CondAL, CPSR), (SELECTi $r, -1, CondHS)]>;

// The same for pairs, as (low, high, low, high). Both halves heed one comparison.

/// The second pair wins if the condition in the payload holds, as for comparePairs.
def choosePair : TargetNode<"CHOOSE_PAIR", SDTIntPartsOp>;
def : Pattern<(choosePair:$c i32:$a0, $a1, $b0, $b1),
              [(CMPrr $a0, $b0), (SBCrr:$high $a1, $b1, CondAL, CPSR),
               (SELECTGPR $a0, $b0, (payload $c)), (SELECTGPR $a1, $b1, (payload $c))]>;
def addPairsSat : TargetNode<"UADDSAT_PAIRS", SDTIntPartsOp>;
def subPairsSat : TargetNode<"USUBSAT_PAIRS", SDTIntPartsOp>;
class PairSaturation<SDNode op, Instruction low, Instruction high, int limit, int condition>
    : Pattern<(op i32:$a0, $a1, $b0, $b1),
              [(low:$r0 $a0, $b0, CondAL, CPSR), (high:$r1 $a1, $b1, CondAL, CPSR),
               (SELECTi $r0, limit, condition), (SELECTi $r1, limit, condition)]>;
def : PairSaturation<addPairsSat, ADDrr, ADCrr, -1, CondHS>;
def : PairSaturation<subPairsSat, SUBrr, SBCrr, 0, CondLO>;

// Clamps to a number of bits.

def signedWidth : RangedImmediate<0, 31> { let PrintMethod = "printOneMore"; }
class Clamp<string name, int opcode, Operand width>
    : Wide<(outs GPR:$d), (ins width:$n, GPR:$a), name, "$d, $n, $a", opcode,
           (encode (reg 8, $d), (reg 16, $a), (number 0, 0, $n))>;
def SSAT : Clamp<"ssat", 0xF3000000, signedWidth>;
def USAT : Clamp<"usat", 0xF3800000, RangedImmediate<0, 31>>;
def greatestOfBits : ImmWhere<i32, (Both (Less 0, Imm), (IsPowerOf2 (Plus Imm, 1))),
                              ImmXForm<(TrailingZeros (Plus Imm, 1))>>;
def clamp : PatFrags<(ops node:$x, node:$low, node:$high), [
  (smin (smax node:$x, node:$low), node:$high), (smax (smin node:$x, node:$high), node:$low)]>;
let AddedComplexity = 8 in {
  def : Pat<(clamp i32:$a, 0, greatestOfBits:$n), (USAT $n, $a)>;
  def : Pat<(umin (smax i32:$a, 0), greatestOfBits:$n), (USAT $n, $a)>;
}
foreach n = [7, 15, 23] in
  def : Pat<(clamp i32:$a, !sub(0, !shl(1, n)), !sub(!shl(1, n), 1)), (SSAT n, $a)>;

/// The intrinsics that clamp each lane of `width` bits. The payload of a node is how many stay.
multiclass ClampIntrinsics<string suffix, int width, list<Predicate> needs> {
  foreach isSigned = [0, 1] in {
    defvar name = !if(isSigned, "SSAT", "USAT")#suffix;
    def name#"Node" : TargetNode<name, SDTIntUnaryOp>;
    defvar node = !cast<SDNode>(name#"Node");
    defvar encoded = ImmXForm<(Minus Payload, isSigned)>;
    let Predicates = needs in {
      def : Pat<(node:$n i32:$a), (!cast<Instruction>(name) (encoded $n), $a)>;
      def : IntrinsicWithImm<"arm."#!tolower(name), node, isSigned, !add(width, isSigned, -1)>;
    }
  }
}
defm "" : ClampIntrinsics<"", 32, [LacksBaseline]>;

/// How many bits after the sign equal it.
class SignCopies<int top> {
  dag Count = (ctlz (or (shl (xor $a, (sra $a, top)), 1), 1));
}
def : IntrinsicRule<"arm.cls", SignCopies<31>.Count>;
def : IntrinsicRule<"arm.cls64", (trunc SignCopies<63>.Count)>;
