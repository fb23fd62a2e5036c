// The baseline of ARMv6-M and ARMv8-M, which has little but the 16-bit encodings, and no IT.
//
// The patterns here come before all others, and for each operation that stays legal one of
// them always matches. So what they leave to the others is only what Thumb1Peephole.cpp
// expands, and the few 32-bit instructions that the processor has.

// Instructions that no wider one stands for.

let Uses = [SP], Defs = [SP], mayLoad = true in
def tPOP : ShortList<"pop", 0xBC00, 0xff>;

// A choice is one instruction to the allocator, with its branch inside it.
defvar BranchIf = (encode (op16 0xD000), (number 8, 0, $cc));
let Uses = [CPSR] in {
  /// $d is $a if the condition holds, and otherwise $b.
  let isSelect = true, isCommutable = true, Constraints = "$a = $d" in
  def tKEEP : ThumbInst<4, (outs LowGPR:$d), (ins LowGPR:$a, LowGPR:$b, ccode:$cc),
      "b${cc}.n\t1f\n\tmov\t$d, $b\n1:", !con(BranchIf, (encode (op16 0x4600), (reg 0, $d), (reg 3, $b)))>;
  let Defs = [CPSR] in
  def tSET : ThumbInst<8, (outs LowGPR:$d), (ins ccode:$cc),
      "b${cc}.n\t1f\n\tmovs\t$d, #0\n\tb.n\t2f\n1:\tmovs\t$d, #1\n2:",
      (encode (op16 0xD001), (number 8, 0, $cc), (op16 0x2000), (reg 8, $d), (op16 0xE000),
              (op16 0x2001), (reg 8, $d))>;
}

// The last pass puts these in the place of tB, tBcc and SWITCH. The only far jump is BL, so a
// function that may need one saves LR.

/// (unlessShort condition): as `unless`, if the next instruction has two bytes.
def unlessShort : EncodingStep<"skipShortUnless">;
let isBranch = true, isTerminator = true in {
  defvar near = (encode (op16 0xE000), (shortBranch 11));
  defvar far = (encode (op32 0xF000D000), (longBranch));
  let isBarrier = true in {
    let RelaxedForm = "t1BFar" in
    def t1B : ThumbInst<2, (outs), (ins brtarget:$to), "b.n\t$to", near>, FromPC<12>;
    let Defs = [LR] in
    def t1BFar : ThumbInst<4, (outs), (ins brtarget:$to), "bl\t$to", far>, FromPC<25>;

    /// As TBH. Both R12 and LR are free, and the index gets its value back.
    let isIndirectBranch = true in
    def t1TBH : ThumbInst<18, (outs), (ins LowGPR:$i),
        "mov\tr12, $i\n\tlsls\t$i, $i, #1\n\tadd\t$i, pc\n\tldrh\t$i, [$i, #10]\n\tsubs\t$i, #1\n\t"
          # "lsls\t$i, $i, #1\n\tmov\tlr, $i\n\tmov\t$i, r12\n\tadd\tpc, lr",
        (encode (op16 0x4684), (reg 3, $i), (op16 0x0040), (reg 0, $i), (reg 3, $i),
                (op16 0x4478), (reg 0, $i), (op16 0x8940), (reg 0, $i), (reg 3, $i),
                (op16 0x3801), (reg 8, $i), (op16 0x0040), (reg 0, $i), (reg 3, $i),
                (op16 0x4686), (reg 3, $i), (op16 0x4660), (reg 0, $i), (op16 0x44F7))>;
  }
  let Uses = [CPSR] in {
    defvar uses = (ins brtarget:$to, ccode:$cc);
    defvar skip = "b${cc:printOppositeCondition}.n\t1f\n\t";
    let RelaxedForm = "t1BccLong" in
    def t1Bcc : ThumbInst<2, (outs), uses, "b${cc}.n\t$to", !con(BranchIf, (encode (shortBranch 8)))>,
                FromPC<9>;
    let RelaxedForm = "t1BccFar" in
    def t1BccLong : ThumbInst<4, (outs), uses, skip#"b.n\t$to\n1:",
                              !con((encode (unlessShort $cc)), near)>, FromPC<12, 2>;
    let Defs = [LR] in
    def t1BccFar : ThumbInst<6, (outs), uses, skip#"bl\t$to\n1:", !con((encode (unless $cc)), far)>,
                   FromPC<25, 2>;
  }
}

/// ARMv8-M's compare-and-swap, which ends with "equal" if it has stored. The status of the
/// store passes through $old, since unoptimized code has only four registers.
multiclass ShortSwap<string size, int loading, int storing, int statusAt> {
  let Constraints = "@earlyclobber $old", Defs = [CPSR], mayLoad = true, mayStore = true,
      hasSideEffects = true in
  def tCAS#NAME : ThumbInst<18, (outs LowGPR:$old), (ins LowGPR:$at, LowGPR:$expected, LowGPR:$new),
      "1:\tldrex"#size#"\t$old, [$at]\n\tcmp\t$old, $expected\n\tbne.n\t2f\n\t"
        # "strex"#size#"\t$old, $new, [$at]\n\tcmp\t$old, #0\n\tbne.n\t1b\n\tmov\t$old, $expected\n2:",
      (encode (op32 loading), (reg 12, $old), (reg 16, $at),
              (op16 0x4280), (reg 0, $old), (reg 3, $expected), (op16 0xD104),
              (op32 storing), (reg statusAt, $old), (reg 12, $new), (reg 16, $at),
              (op16 0x2800), (reg 8, $old), (op16 0xD1F7),
              (op16 0x4600), (reg 0, $old), (reg 3, $expected))>;
}
defm "32" : ShortSwap<"", 0xE8500F00, 0xE8400000, 8>;
defm "16" : ShortSwap<"h", 0xE8D00F5F, 0xE8C00F50, 0>;
defm "8"  : ShortSwap<"b", 0xE8D00F4F, 0xE8C00F40, 0>;

// Patterns.

/// Above the complexity of any pattern for the 32-bit instructions.
defvar BeforeWide = 64;
class ShortPattern<dag source, list<dag> results> : Pattern<source, results> {
  let Predicates = [HasBaseline];
  let AddedComplexity = BeforeWide;
}
class ShortPat<dag source, dag result> : ShortPattern<source, [result]>;

class Between<int least, int most> : ImmWhere<i32, (InRange Imm, least, most)>;
class NegativeBetween<int least, int most>
    : ImmWhere<i32, (InRange Imm, !sub(0, most), !sub(0, least)), negated>;

def : ShortPat<(add i32:$a, $b), (tADDrr $a, $b)>;
def : ShortPat<(add $a, Between<0, 7>:$b), (tADDi3 $a, $b)>;
def : ShortPat<(add $a, Between<8, 255>:$b), (tADDi8 $a, $b)>;
def : ShortPat<(add $a, NegativeBetween<1, 7>:$b), (tSUBi3 $a, $b)>;
def : ShortPat<(add $a, NegativeBetween<8, 255>:$b), (tSUBi8 $a, $b)>;
def : ShortPat<(i32 inFrame:$at), (FRAME_ADDRESS $at)>;
def : ShortPat<(sub i32:$a, $b), (tSUBrr $a, $b)>;
def : ShortPat<(ineg i32:$a), (tNEG $a)>;
def : ShortPat<(mul i32:$a, $b), (tMUL $a, $b)>;
def : ShortPattern<(add_parts i32:$a0, $a1, $b0, $b1), [(tADDrr $a0, $b0), (tADC $a1, $b1)]>;
def : ShortPattern<(sub_parts i32:$a0, $a1, $b0, $b1), [(tSUBrr $a0, $b0), (tSBC $a1, $b1)]>;

foreach vt = [i1, i32] in {
  def : ShortPat<(and vt:$a, $b), (tAND $a, $b)>;
  def : ShortPat<(and vt:$a, (not $b)), (tBIC $a, $b)>;
  def : ShortPat<(or vt:$a, $b), (tORR $a, $b)>;
  def : ShortPat<(xor vt:$a, $b), (tEOR $a, $b)>;
}
def : ShortPat<(not i32:$a), (tMVN $a)>;
def : ShortPat<(i1 (trunc $a)), (tLSRi (tLSLi $a, 31), 31)>;
def : ShortPat<(i32 (sext i1:$a)), (tNEG $a)>;
def : ShortPat<(and i32:$a, 0xff), (tUXTB $a)>;
def : ShortPat<(and i32:$a, 0xffff), (tUXTH $a)>;
/// One that would take a literal, as the shift that leaves nothing else.
def longLowMask : ImmWhere<i32, (Both (Less 255, Imm), (IsPowerOf2 (Plus Imm, 1))),
                           ImmXForm<(Minus 32, (TrailingZeros (Plus Imm, 1)))>>;
def : ShortPat<(and $a, longLowMask:$n), (tLSRi (tLSLi $a, $n), $n)>;
def : ShortPat<(sext_inregi8 i32:$a), (tSXTB $a)>;
def : ShortPat<(sext_inregi16 i32:$a), (tSXTH $a)>;
def : ShortPat<(bswap i32:$a), (tREV $a)>;

multiclass ShortShift<string name, SDNode op, SDNode fully> {
  def : ShortPat<(op $a, shiftImm:$b), (Named<"t"#name#"i">.I $a, $b)>;
  foreach each = [op, fully] in
    def : ShortPat<(each i32:$a, $b), (Named<"t"#name#"r">.I $a, $b)>;
}
defm : ShortShift<"LSL", shl, shiftLeftFully>;
defm : ShortShift<"LSR", srl, shiftRightFully>;
defm : ShortShift<"ASR", sra, shiftSignFully>;
def : ShortPat<(rotr i32:$a, $b), (tRORr $a, $b)>;
def : ShortPat<(rotl i32:$a, $b), (tRORr $a, (tNEG $b))>;
def : ShortPat<(rotl $a, shiftImm:$b), (tRORr $a, (CONST (fromTop $b)))>;

// An access with an offset keeps its 32-bit opcode until it is known whether its base is SP.

class ShortOffset<int size> : BaseAndOffset<0, !mul(31, size), size>;
/// A sum of two registers, unless an access of this size could hold the second as its offset.
class ShortIndex<int size> : ComplexPattern<i32, 2, "selectShortIndex<"#size#">", [], 6>;
multiclass ShortLoad<SDPatternOperator op, string name, int size> {
  def : ShortPat<(i32 (op ShortOffset<size>:$at)), (Named<name#"i">.I $at)>;
  def : ShortPat<(i32 (op ShortIndex<size>:$at)), (Named<"t"#name#"r">.I $at)>;
}
multiclass ShortSignedLoad<SDPatternOperator op, string letter, int size> {
  def : ShortPat<(i32 (op ShortOffset<size>:$at)),
                 (Named<"tSXT"#letter>.I (Named<"LDR"#letter#"i">.I $at))>;
  def : ShortPat<(i32 (op ShortIndex<size>:$at)), (Named<"tLDRS"#letter#"r">.I $at)>;
}
multiclass ShortStore<SDPatternOperator op, string name, int size> {
  def : ShortPat<(op i32:$t, ShortOffset<size>:$at), (Named<name#"i">.I $t, $at)>;
  def : ShortPat<(op i32:$t, ShortIndex<size>:$at), (Named<"t"#name#"r">.I $t, $at)>;
}
defm : ShortLoad<load, "LDR", 4>;
defm : ShortLoad<zextloadi16, "LDRH", 2>;
defm : ShortLoad<extloadi16, "LDRH", 2>;
defm : ShortLoad<zextloadi8, "LDRB", 1>;
defm : ShortLoad<extloadi8, "LDRB", 1>;
defm : ShortSignedLoad<sextloadi16, "H", 2>;
defm : ShortSignedLoad<sextloadi8, "B", 1>;
defm : ShortStore<store, "STR", 4>;
defm : ShortStore<truncstorei16, "STRH", 2>;
defm : ShortStore<truncstorei8, "STRB", 1>;

foreach width = [8, 16, 32] in
  def : ShortPattern<(!cast<PatFrag>("ATOMIC"#width#"Swap") $at, i32:$expected, $new),
                     [(Named<"tCAS"#width>.I $at, $expected, $new), (tSET CondEQ)]>;

// Conditions.

def : ShortPat<(compare i32:$a, $b), (tCMPr $a, $b)>;
def : ShortPat<(compare $a, Between<0, 255>:$b), (tCMPi $a, $b)>;
def : ShortPat<(signOrZero (and i32:$a, $b)), (tTST $a, $b)>;
def : ShortPat<(isZero (and $a, lowMask:$n)), (tLSLi $a, $n)>;

multiclass ShortCondition<dag test, list<dag> setFlags, dag holds> {
  def : ShortPattern<(select test, GPR:$t, $f), !listconcat(setFlags, [(tKEEP $t, $f, holds)])>;
  def : ShortPattern<(brcond test), !listconcat(setFlags, [(tBcc taken, holds)])>;
}
multiclass ShortComparison<dag test, list<dag> setFlags, dag holds>
    : ShortCondition<test, setFlags, holds> {
  def : ShortPattern<test, !listconcat(setFlags, [(tSET holds)])>;
}
defm : ShortComparison<(i1 flagTest:$c), [(flagsOf $c)], (conditionOf $c)>;
defm : ShortComparison<(comparePairs:$c $a0, $a1, $b0, $b1),
                       [(tCMPr $a0, $b0), (tSBC:$high $a1, $b1)], (payload $c)>;
defm : ShortCondition<(i1 node:$c), [(tCMPi $c, 0)], (ops CondNE)>;
defm : ShortCondition<(not i1:$c), [(tCMPi $c, 0)], (ops CondEQ)>;
defm : ShortCondition<(trunc $c), [(tLSLi:$low $c, 31)], (ops CondNE)>;
// Only for zero does the negation carry, and the subtraction of one borrow.
def : ShortPattern<(i1 (seteq i32:$a, 0)), [(tNEG:$t $a), (tADC $t, $a)]>;
def : ShortPattern<(i1 (setne i32:$a, 0)), [(tSUBi3:$t $a, 1), (tSBC $a, $t)]>;

// Actions. These override those of Thumb2Actions.td.

let Predicates = [HasBaseline] in {
  def : Expand<[mulhu, mulhs, umul_lohi, smul_lohi, bitreverse, ctlz, cttz, ctlz_zero_undef,
                cttz_zero_undef, saddo, uaddo, ssubo, usubo, abs, abds, abdu], [i32]>;
  def : Expand<[smin, smax, umin, umax, uaddsat, usubsat], [i32, i64]>;
  def : Custom<[mul], [i64]>;
  def : Expand<[indexed_load, indexed_store], [i32], [i8, i16, i32]>;
  def : Expand<[prefetch], [OtherVT]>;
  def : Expand<[atomic_rmw], [i8, i16, i32]>;
}
// Without exclusive accesses, a library locks for every access.
def : Expand<[atomic_load, atomic_store, atomic_cmp_swap], [i32]>, Requires<[IsV6M]>;
def : Custom<[atomic_load, atomic_store, atomic_cmp_swap], [i32]>, Requires<[IsV6M, HasAtomics32]>;
