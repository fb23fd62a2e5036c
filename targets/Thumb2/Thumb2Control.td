// Comparisons, and the selects and branches that read their flags; then calls.
// A setcc is selected as a `compare` just before each of its users.

multiclass Compare<string name, int op> {
  defvar withRegister = !or(0xEA100F00, !shl(op, 21));
  let isCompare = true, Defs = [CPSR] in {
    def ri : Wide<(outs), (ins GPR:$a, modimm:$b), name#".w", "$a, $b",
                  !or(0xF0100F00, !shl(op, 21)), (encode (reg 16, $a), (modified $b))>;
    def rr : Wide<(outs), (ins GPR:$a, GPR:$b), name#".w", "$a, $b", withRegister,
                  (encode (reg 16, $a), (reg 0, $b))>;
    def rs : Wide<(outs), (ins GPR:$a, shifted:$b), name#".w", "$a, $b", withRegister,
                  (encode (reg 16, $a), (shiftedRm $b))>;
  }
}
defm TST : Compare<"tst", 0>;
defm CMN : Compare<"cmn", 8>;
defm CMP : Compare<"cmp", 13>;

def : Pat<(compare i32:$a, $b), (CMPrr $a, $b)>;
def : Pat<(compare $a, shiftedReg:$b), (CMPrs $a, $b)>;
// The flags of the two differ only for 0 and INT_MIN, which CMP takes.
def : Pat<(compare $a, modImm:$b), (CMPri $a, $b)> { let AddedComplexity = 1; }
def : Pat<(compare $a, modImmNeg:$b), (CMNri $a, $b)>;

/// A comparison with zero that reads only the N and Z flags.
def signOrZero : PatFrag<(ops node:$x), (compare (oneuse node:$x), 0)> {
  let CondCodes = [SETEQ, SETNE, SETLT, SETGE];
}
def isZero : PatFrag<(ops node:$x), (compare (oneuse node:$x), 0)> {
  let CondCodes = [SETEQ, SETNE];
}
/// As the shift that leaves nothing else, which has a 16-bit form where TST has none.
def lowMask : ImmWhere<i32, (Both (Less 0, Imm), (IsPowerOf2 (Plus Imm, 1))),
                       ImmXForm<(Minus 32, (TrailingZeros (Plus Imm, 1)))>>;
def : Pat<(signOrZero (and i32:$a, $b)), (TSTrr $a, $b)>;
def : Pat<(signOrZero (and $a, modImm:$b)), (TSTri $a, $b)>;
def : Pat<(signOrZero (and $a, shiftedReg:$b)), (TSTrs $a, $b)>;
let AddedComplexity = 1 in
def : Pat<(isZero (and $a, lowMask:$n)), (LSLri $a, $n, CondAL, CPSR)>;

// Selects, which become predicated moves.

let Uses = [CPSR], isSelect = true in {
  /// $d is $b if the condition holds, and otherwise $a.
  let Constraints = "$a = $d" in {
    let isCommutable = true in
    foreach rc = [GPR, SPR, DPR] in
      def SELECT#rc : Pseudo<(outs rc:$d), (ins rc:$a, rc:$b, ccode:$cc)>;
    def SELECTi : Pseudo<(outs GPR:$d), (ins GPR:$a, i32imm:$b, ccode:$cc)>;
  }
  def SELECTii : Pseudo<(outs GPR:$d), (ins i32imm:$a, i32imm:$b, ccode:$cc)>;
}

/// How many instructions follow and which of them are "else", as IT encodes it.
def itMask : RangedImmediate<1, 15> { let PrintMethod = "printITMask"; }
def IT : ThumbInst<2, (outs), (ins ccode:$cc, itMask:$mask), "it$mask\t$cc",
                   (encode (op16 0xBF00), (number 4, 0, $cc), (number 0, 0, $mask))>;
def NOP : ThumbInst<2, (outs), (ins), "nop", (encode (op16 0xBF00))>;

// Branches. Each of these steps fills in the distance.

/// (shortBranch bits)
def shortBranch : EncodingStep<"shortBranch">;
def condBranch  : EncodingStep<"conditionalBranch">;
def longBranch  : EncodingStep<"longBranch">;
def zeroBranch  : EncodingStep<"compareAndBranch">;
/// (unless condition): a whole instruction that jumps over the next, of four bytes.
def unless : EncodingStep<"skipUnless">;

/// A distance of `width` bits. It counts from four bytes after the branch, which comes
/// `before` bytes into the instruction.
class FromPC<int width, int before = 0>
    : Reach<!sub(!add(before, 4), !shl(1, !sub(width, 1))),
            !add(before, 2, !shl(1, !sub(width, 1))), 2>;

let isBranch = true, isTerminator = true in {
  defvar far = (encode (op32 0xF0009000), (longBranch));
  let isBarrier = true in {
    let RelaxedForm = "B" in
    def tB : ThumbInst<2, (outs), (ins brtarget:$to), "b.n\t$to",
                       (encode (op16 0xE000), (shortBranch 11))>, FromPC<12>;
    def B : ThumbInst<4, (outs), (ins brtarget:$to), "b.w\t$to", far>, FromPC<25>;

    let isIndirectBranch = true in {
      def BRIND : ThumbInst<2, (outs), (ins GPR:$to), "mov\tpc, $to",
                            (encode (op16 0x4687), (reg 3, $to)), [(brind $to)]>;
      def SWITCH : Pseudo<(outs), (ins GPR:$index, i32imm:$table)>;
      // The table follows. It holds halves of distances, which must lead forward.
      def TBB : ThumbInst<4, (outs), (ins GPR:$index), "tbb\t[pc, $index]",
                          (encode (op32 0xE8DFF000), (reg 0, $index))>;
      def TBH : ThumbInst<4, (outs), (ins GPR:$index), "tbh\t[pc, $index, lsl #1]",
                          (encode (op32 0xE8DFF010), (reg 0, $index))>;
    }
  }

  defvar shortForm = (encode (op16 0xD000), (number 8, 0, $cc), (shortBranch 8));
  defvar wideForm = (encode (op32 0xF0008000), (number 22, 0, $cc), (condBranch));
  defvar farForm = !con((encode (unless $cc)), far);
  defvar farText = "b${cc:printOppositeCondition}.n\t1f\n\tb.w\t$to\n1:";
  let Uses = [CPSR] in {
    defvar uses = (ins brtarget:$to, ccode:$cc);
    let RelaxedForm = "Bcc" in
    def tBcc : ThumbInst<2, (outs), uses, "b${cc}.n\t$to", shortForm>, FromPC<9>;
    let RelaxedForm = "BccFar" in
    def Bcc : ThumbInst<4, (outs), uses, "b${cc}.w\t$to", wideForm>, FromPC<21>;
    def BccFar : ThumbInst<6, (outs), uses, farText, farForm>, FromPC<25, 2>;
  }
  // CBZ or CBNZ. It reaches only a little way forward, and then needs a comparison.
  let Defs = [CPSR] in {
    defvar uses = (ins brtarget:$to, RangedImmediate<CondEQ, CondNE>:$cc, LowGPR:$a);
    defvar test = (encode (op16 0x2800), (reg 8, $a));
    defvar testText = "cmp\t$a, #0\n\t";
    let RelaxedForm = "CMPZtBcc" in
    def CBZ : ThumbInst<2, (outs), uses, "cb${cc:printZeroCondition}\t$a, $to",
                        (encode (op16 0xB100), (number 11, 0, $cc), (reg 0, $a), (zeroBranch))>,
              Reach<4, 130, 2>;
    let RelaxedForm = "CMPZBcc" in
    def CMPZtBcc : ThumbInst<4, (outs), uses, testText#"b${cc:printCondition}.n\t$to",
                             !con(test, shortForm)>, FromPC<9, 2>;
    let RelaxedForm = "CBZFar" in
    def CMPZBcc : ThumbInst<6, (outs), uses, testText#"b${cc:printCondition}.w\t$to",
                            !con(test, wideForm)>, FromPC<21, 2>;
    def CBZFar : ThumbInst<8, (outs), uses, testText#farText, !con(test, farForm)>,
                 FromPC<25, 4>;
    /// The same for any register.
    let Size = 2 in
    def BRZ : Pseudo<(outs), (ins brtarget:$to, RangedImmediate<CondEQ, CondNE>:$cc, GPR:$a)>;
  }
}
def : Pat<(br_jt $index), (SWITCH $index, jumptable)>;

// Each kind of condition, with each kind of user.

def conditionOf : SDNodeXForm<setcc, [{ return getCondition(DAG, N); }]>;
def oppositeOf : SDNodeXForm<setcc, [{ return getCondition(DAG, N) ^ 1; }]>;
def oppositePayload : ImmXForm<(BitXor Payload, 1)>;
/// It takes one instruction to put it in a register.
def movable : ImmLeaf<i32, [{ return isMovableImmediate(Imm); }]>;

/// `setFlags` makes the condition `holds` true just when `test` is.
multiclass Selects<dag test, list<dag> setFlags, dag holds, dag fails> {
  foreach rc = [GPR, SPR, DPR] in
    def : Pattern<(select test, rc:$t, $f),
                  !listconcat(setFlags, [(Named<"SELECT"#rc>.I $f, $t, holds)])>;
  def : Pattern<(select test, movable:$t, $f), !listconcat(setFlags, [(SELECTi $f, $t, holds)])>;
  def : Pattern<(select test, $t, movable:$f), !listconcat(setFlags, [(SELECTi $t, $f, fails)])>;
  def : Pattern<(select test, movable:$t, movable:$f),
                !listconcat(setFlags, [(SELECTii $f, $t, holds)])>;
}
multiclass Condition<dag test, list<dag> setFlags, dag holds, dag fails>
    : Selects<test, setFlags, holds, fails> {
  def : Pattern<(brcond test), !listconcat(setFlags, [(tBcc taken, holds)])>;
}
/// The same for a comparison, whose value may be wanted in a register.
multiclass Comparison<dag test, list<dag> setFlags, dag holds, dag fails>
    : Condition<test, setFlags, holds, fails> {
  def : Pattern<test, !listconcat(setFlags, [(SELECTii 0, 1, holds)])>;
}

/// No one condition tests "less or greater" or its opposite.
def flagTest : PatLeaf<(setcc node, node)> {
  let CondCodes = [SETEQ, SETNE, SETGT, SETGE, SETLT, SETLE, SETUGT, SETUGE, SETULT, SETULE,
                   SETOEQ, SETOGT, SETOGE, SETOLT, SETOLE, SETO, SETUO, SETUNE];
}
defm : Comparison<(i1 flagTest:$c), [(flagsOf $c)], (conditionOf $c), (oppositeOf $c)>;
defm : Selects<(i1 node:$c), [(CMPri $c, 0)], (ops CondNE), (ops CondEQ)>;
defm : Selects<(not i1:$c), [(CMPri $c, 0)], (ops CondEQ), (ops CondNE)>;
defm : Condition<(trunc $c), [(LSLri:$low $c, 31, CondAL, CPSR)], (ops CondNE), (ops CondEQ)>;

def : Pat<(brcond $c), (BRZ taken, CondNE, $c)>;
def : Pat<(brcond (not $c)), (BRZ taken, CondEQ, $c)>;
def : Pat<(brcond (setne i32:$a, 0)), (BRZ taken, CondNE, $a)>;
def : Pat<(brcond (seteq i32:$a, 0)), (BRZ taken, CondEQ, $a)>;
// A test of bits needs no register for them.
def : Pattern<(brcond (SetCCWith<[SETEQ, SETNE]>:$c (oneuse (and i32, node)), 0)),
              [(flagsOf $c), (tBcc taken, (conditionOf $c))]>;

/// As the shift that moves it to the sign.
def oneBit : ImmWhere<i32, (Both (Less 1, Imm), (IsPowerOf2 Imm)),
                      ImmXForm<(Minus 31, (TrailingZeros Imm))>>;
class BranchOnBit<PatFrag test, int condition>
    : Pattern<(brcond (test (oneuse (and $a, oneBit:$n)), 0)),
              [(LSLri $a, $n, CondAL, CPSR), (tBcc taken, condition)]>;
def : BranchOnBit<setne, CondMI>;
def : BranchOnBit<seteq, CondPL>;

/// (low, high, low, high). The payload is the condition, which must not read Z.
def comparePairs : TargetNode<"COMPARE_PAIRS", SDTypeProfile<1, 4, [
  SDTCisVT<0, i1>, SDTCisVT<1, i32>, SDTCisVT<2, i32>, SDTCisVT<3, i32>, SDTCisVT<4, i32>]>>;
defm : Comparison<(comparePairs:$c $a0, $a1, $b0, $b1),
                  [(CMPrr $a0, $b0), (SBCrr:$high $a1, $b1, CondAL, CPSR)],
                  (payload $c), (oppositePayload $c)>;
defm : Comparison<(comparePairs:$c $a0, $a1, modImm:$b0, modImm:$b1),
                  [(CMPri $a0, $b0), (SBCri:$high $a1, $b1, CondAL, CPSR)],
                  (payload $c), (oppositePayload $c)>;

multiclass Overflow<SDNode op, string name, int condition> {
  def : Pattern<(op i32:$a, $b),
                [(Named<name#"rr">.I $a, $b, CondAL, CPSR), (SELECTii 0, 1, condition)]>;
  def : Pattern<(op $a, modImm:$b),
                [(Named<name#"ri">.I $a, $b, CondAL, CPSR), (SELECTii 0, 1, condition)]>;
}
defm : Overflow<saddo, "ADD", CondVS>;
defm : Overflow<uaddo, "ADD", CondHS>;
defm : Overflow<ssubo, "SUB", CondVS>;
defm : Overflow<usubo, "SUB", CondLO>;

// Calls and returns. The linker makes a BLX of a BL that leads to ARM code.

def callee : ComplexPattern<i32, 1, "selectCallee">;
/// (relocated whether it is a call, symbol)
def relocated : EncodingStep<"relocatedBranch">;

let isCall = true in {
  def BL : ThumbInst<4, (outs), (ins symbol:$to, variable_ops), "bl\t$to",
                     (encode (op32 0xF000D000), (relocated 1, $to)), [(call callee:$to)]>;
  def BLX : ThumbInst<2, (outs), (ins GPR:$to, variable_ops), "blx\t$to",
                      (encode (op16 0x4780), (reg 3, $to)), [(call $to)]>;
  let isReturn = true, isTerminator = true, isBarrier = true in {
    def TAILB : ThumbInst<4, (outs), (ins symbol:$to, variable_ops), "b.w\t$to",
                          (encode (op32 0xF0009000), (relocated 0, $to))>;
    // R12 carries no argument, and the epilogue leaves it alone.
    def TAILBX : ThumbInst<2, (outs), (ins InR12:$to, variable_ops), "bx\t$to",
                           (encode (op16 0x4700), (reg 3, $to)), [(tail_call $to)]>;
  }
}
foreach has = BeyondV6M in
  def : Pat<(tail_call callee:$to), (TAILB $to)>, Requires<[has]>;
let isReturn = true, isTerminator = true, isBarrier = true in
def RET : ThumbInst<2, (outs), (ins variable_ops), "bx\tlr", (encode (op16 0x4770)), [(ret)]>;
