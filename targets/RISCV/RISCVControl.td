// Branches, selects, calls and traps. There are no flags: a branch compares.

defvar CondEQ = 0;
defvar CondNE = 1;

defvar Condition = (encode (bitField $cc, 12, 3));
defvar BranchDistance = (encode (bitSlice $to, 8, 4, 1), (bitSlice $to, 25, 6, 5),
                                (bitSlice $to, 7, 1, 11), (bitSlice $to, 31, 1, 12));
defvar NearJump = !con(Word<OpJAL, 0, 0, "zero">.E,
    (encode (bitSlice $to, 21, 10, 1), (bitSlice $to, 20, 1, 11),
            (bitSlice $to, 12, 8, 12), (bitSlice $to, 31, 1, 20)));
/// AUIPC and JALR, by way of the scratch register.
def farJump : EncodingStep<"farJump">;
/// Skips the next `bytes` unless $cc holds.
class SkipUnless<int bytes> {
  dag E = !con(ShortBranch<1, "rs1", "rs2", !add(4, bytes)>.E, Condition);
  string Asm = "b${cc:printInverse}\t$rs1, $rs2, 1f\n\t";
}

class Jump<string asm, dag encoding>
    : RVInst<(outs), (ins block:$to), asm, encoding> {
  let isBarrier = true;
}
class Branch<string asm, dag encoding>
    : RVInst<(outs), (ins block:$to, GPR:$rs1, GPR:$rs2, ccode:$cc), asm, encoding>;

let isBranch = true, isTerminator = true in {
  let RelaxedForm = "J_FAR" in
  def J : Jump<"j\t$to", NearJump>, SignedReach<21, 2>;
  let Size = 8 in
  def J_FAR : Jump<"jump\t$to, t6", (encode (farJump $to))>, SignedReach<31, 2>;

  let RelaxedForm = "BCC_LONG" in
  def BCC : Branch<"b$cc\t$rs1, $rs2, $to",
      !con(Word<OpBranch, 0, 0, "zero", "rs1", "rs2">.E, Condition, BranchDistance)>,
      SignedReach<13, 2>, InvertsByLowBit;
  let RelaxedForm = "BCC_FAR" in
  def BCC_LONG : Branch<SkipUnless<4>.Asm#"j\t$to\n1:", !con(SkipUnless<4>.E, NearJump)>,
      Reach<-1048572, 1048578, 2>;
  let Size = 12 in
  def BCC_FAR : Branch<SkipUnless<8>.Asm#"jump\t$to, t6\n1:",
      !con(SkipUnless<8>.E, (encode (farJump $to)))>, SignedReach<31, 2>;

  let isBarrier = true, isIndirectBranch = true in
  def JR : RVInst<(outs), (ins GPR:$to), "jr\t$to", Word<OpJALR, 0, 0, "zero", "to">.E,
      [(brind $to)]>;
}

/// $rd becomes $t if the condition holds, and otherwise stays $f.
class Select<RegisterClass rc, string move, dag encoding>
    : RVInst<(outs rc:$rd), (ins rc:$f, rc:$t, GPR:$rs1, GPR:$rs2, ccode:$cc),
             SkipUnless<4>.Asm#move#"\t$rd, $t\n1:", !con(SkipUnless<4>.E, encoding)> {
  let Constraints = "$f = $rd";
  let isSelect = true;
  let isCommutable = true;
}
def SELECT : Select<GPR, "mv", Word<OpImm, 0, 0, "rd", "t">.E>;
def SELECT_S : Select<FPR32, "fmv.s", RType<OpFloat, 0, 0x10, "rd", "t", "t">.E>;
def SELECT_D : Select<FPR64, "fmv.d", RType<OpFloat, 0, 0x11, "rd", "t", "t">.E>;

/// A shape of condition, and the last three operands that test it.
class Test<dag source, dag operands> {
  dag Source = source;
  dag Operands = operands;
}
def conditionOf : SDNodeXForm<setcc, [{ return getCondition(N.getCondCode()); }]>;
def direct : SetCCWith<[SETEQ, SETNE, SETLT, SETGE, SETULT, SETUGE]>;
def swapped : SetCCWith<[SETGT, SETLE, SETUGT, SETULE]>;

foreach test = [Test<(direct:$c XLen:$a, orZero:$b), (ops $a, $b, (conditionOf $c))>,
                Test<(swapped:$c XLen:$a, orZero:$b), (ops $b, $a, (conditionOf $c))>,
                Test<(not $c), (ops $c, ZERO, CondEQ)>,
                Test<(node $c), (ops $c, ZERO, CondNE)>] in {
  def : Pat<(brcond test.Source), !setdagop(!con((ops taken), test.Operands), BCC)>;
  defvar operands = !con((ops $f, $t), test.Operands);
  def : Pat<(select test.Source, iAny:$t, $f), !setdagop(operands, SELECT)>;
  def : Pat<(select test.Source, f32:$t, $f), !setdagop(operands, SELECT_S)>;
  def : Pat<(select test.Source, f64:$t, $f), !setdagop(operands, SELECT_D)>;
}
// With zero on one side, a mask needs no branch, but is longer.
def fastSelect : PatFrag<(ops node:$c, node:$t, node:$f), (select node:$c, node:$t, node:$f),
                         "return !DAG.Info.OptimizeForSize;">;
def : Pat<(fastSelect $c, XLen:$t, 0), (AND (SUB ZERO, $c), $t)>;
def : Pat<(fastSelect $c, 0, XLen:$f), (AND (ADDI $c, -1), $f)>;

/// $rs1, or zero if $rs2 meets the condition. An assembler that does not know the
/// extension is troubled only by code that uses it.
class ZeroIf<string condition, int funct3> : RR<"czero."#condition, OpReg, funct3, 7> {
  let AsmString = ".option\tpush\n\t.option\tarch, +zicond\n\tczero."#condition#
                  "\t$rd, $rs1, $rs2\n\t.option\tpop";
}
let Predicates = [HasZicond], AddedComplexity = 16 in {
  def CZERO_EQZ : ZeroIf<"eqz", 5>;
  def CZERO_NEZ : ZeroIf<"nez", 7>;
  multiclass Zeroing<dag test, Instruction IfTrue, Instruction IfFalse> {
    def : Pat<(select test, XLen:$t, 0), (IfTrue $t, $c)>;
    def : Pat<(select test, 0, XLen:$f), (IfFalse $f, $c)>;
    def : Pat<(select test, XLen:$t, $f), (OR (IfTrue $t, $c), (IfFalse $f, $c))>;
  }
  defm : Zeroing<(node $c), CZERO_EQZ, CZERO_NEZ>;
  defm : Zeroing<(setne XLen:$c, 0), CZERO_EQZ, CZERO_NEZ>;
  defm : Zeroing<(seteq XLen:$c, 0), CZERO_NEZ, CZERO_EQZ>;
}
def : Legal<[select], [i1, XLen, f32, f64]>;

// A jump table holds distances from its own start.
def : Pattern<(br_jt $index), [
  (LLA:$table (ops jumptable, 0)),
  (JR (ADD (LW (ops (ADD (SLLI $index, 2), $table), 0)), $table))]>;

class Call<string mnemonic, string via, string link, SDNode op>
    : RVInst<(outs), (ins symbolic:$sym, variable_ops), mnemonic#"\t${sym}@plt",
             !con(AUIPC<via, FixupCall>.E, Word<OpJALR, 0, 0, link, via>.E),
             [(op wholeSymbol:$sym)]>;

let isCall = true in {
  def CALL : Call<"call", "ra", "ra", call>;
  def CALLR : RVInst<(outs), (ins GPR:$to, variable_ops), "jalr\t$to",
      Word<OpJALR, 0, 0, "ra", "to">.E, [(call $to)]>;
}
let isReturn = true, isTerminator = true, isBarrier = true in {
  let isCall = true in {
    def TAIL : Call<"tail", "t1", "zero", tail_call>;
    def TAILR : RVInst<(outs), (ins InT1:$to, variable_ops), "jr\t$to",
        Word<OpJALR, 0, 0, "zero", "to">.E, [(tail_call $to)]>;
  }
  def RET : RVInst<(outs), (ins variable_ops), "ret", Word<OpJALR, 0, 0, "zero", "ra">.E,
      [(ret)]>;
  // The epilogue of an interrupt handler puts one of these in its place.
  def MRET : RVInst<(outs), (ins variable_ops), "mret", (encode (word 4, 0x30200073))>;
  def SRET : RVInst<(outs), (ins variable_ops), "sret", (encode (word 4, 0x10200073))>;
}

// For +save-restore: the routines of libgcc that make and take down the top of a frame.
let hasSideEffects = true, Uses = [SP], Defs = [SP, T0, T1] in
def CALL_SAVE : RVInst<(outs), (ins symbolic:$sym), "call\tt0, $sym",
    !con(AUIPC<"t0", FixupCall>.E, Word<OpJALR, 0, 0, "t0", "t0">.E)>;
let isReturn = true, isTerminator = true, isBarrier = true, mayLoad = true in
def TAIL_RESTORE : RVInst<(outs), (ins symbolic:$sym, variable_ops), "tail\t$sym",
    !con(AUIPC<"t1", FixupCall>.E, Word<OpJALR, 0, 0, "zero", "t1">.E)>;

/// For patchable entries.
let hasSideEffects = true in {
  def NOP : RVInst<(outs), (ins), ".insn\t4, 0x13", (encode (word 4, 0x13))>;
  def C_NOP : RVInst<(outs), (ins), ".insn\t2, 0x1", (encode (word 2, 0x1))>;
}

let isTrap = true in
def UNIMP : RVInst<(outs), (ins), "unimp", (encode (word 4, 0xC0001073)), [(trap)]>;
def EBREAK : RVInst<(outs), (ins), "ebreak", (encode (word 4, 0x00100073)), [(debugtrap)]>;
def : Legal<[br_jt, trap, debugtrap], [OtherVT]>;
