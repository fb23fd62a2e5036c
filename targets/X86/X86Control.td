// Branches, calls and returns.

let isBranch = true, isTerminator = true in {
  let isBarrier = true in {
    let Size = 2, RelaxedForm = "JMP_4" in
    def JMP_1 : X86Inst<(outs), (ins brtarget:$to), "jmp\t$to", (encode (branch 0xEB, 1, 0))>;
    let Size = 5 in
    def JMP_4 : X86Inst<(outs), (ins brtarget:$to), "jmp\t$to", (encode (branch 0xE9, 4, 0))>;

    let isIndirectBranch = true in {
      def JMP64m : X86Inst<(outs), (ins i64mem:$to), "jmpq\t*$to",
          (encode (modrm NoPrefix, 0xFF, 4, $to)), [(brind (load addr:$to))]>;
      let MemoryForm = "JMP64m" in
      def JMP64r : X86Inst<(outs), (ins GR64:$to), "jmpq\t*$to",
          (encode (modrm NoPrefix, 0xFF, 4, $to)), [(brind $to)]>;
      def JMP64r_NOTRACK : X86Inst<(outs), (ins GR64:$to), "notrack jmpq\t*$to",
          (encode (rawBytes 1, 0x3E), (modrm NoPrefix, 0xFF, 4, $to))>;
    }
  }
  let Uses = [EFLAGS] in {
    let Size = 2, RelaxedForm = "JCC_4" in
    def JCC_1 : X86Inst<(outs), (ins brtarget:$to, ccode:$cc), "j$cc\t$to",
        (encode (branch 0x70, 1, $cc))>;
    let Size = 6 in
    def JCC_4 : X86Inst<(outs), (ins brtarget:$to, ccode:$cc), "j$cc\t$to",
        (encode (branch 0x0F80, 4, $cc))>;
  }
}

/// Where an indirect call or jump must land, unless it is a `notrack` one.
let hasSideEffects = true in
def ENDBR64 : X86Inst<(outs), (ins), "endbr64", (encode (rawBytes 4, 0xF30F1EFA))>;

def : Pattern<(brcond flagTest:$c), [(flagsOf $c), (JCC_1 taken, (conditionOf $c))]>;
def : Pattern<(brcond (setune:$c node, node)),
              [(flagsOf $c), (JCC_1 taken, CondP), (JCC_1 taken, CondNE)]>;
def : Pattern<(brcond (setoeq:$c node, node)),
              [(flagsOf $c), (JCC_1 not_taken, CondP), (JCC_1 taken, CondE)]>;
def : Pattern<(brcond (trunc $c)), [(TEST8ri $c, 1), (JCC_1 taken, CondNE)]>;
def : Pattern<(brcond (not $c)), [(TEST8rr $c, $c), (JCC_1 taken, CondE)]>;
def : Pattern<(brcond $c), [(TEST8rr $c, $c), (JCC_1 taken, CondNE)]>;

// A jump table holds distances from its own start.
let AlwaysMatches = true in
def timesFour : ComplexPattern<iPTR, 1, "selectTableIndex">;
def : Pattern<(br_jt timesFour:$index), [
  (LEA64r:$table (ops jumptable, zero_reg, 0)),
  (JMP64r (ADD64rr (MOVSX64rm32 (ops $table, $index, 0)), $table))]>;

def callee : ComplexPattern<iPTR, 1, "selectCallee">;

let isCall = true in {
  def CALL64pcrel32 : X86Inst<(outs), (ins symbol:$to, variable_ops), "callq\t$to",
      (encode (bytes NoPrefix, 0xE8), (relative $to)), [(call callee:$to)]>;
  def CALL64m : X86Inst<(outs), (ins i64mem:$to, variable_ops), "callq\t*$to",
      (encode (modrm NoPrefix, 0xFF, 2, $to)), [(call (load addr:$to))]>;
  def CALL64r : X86Inst<(outs), (ins GR64:$to, variable_ops), "callq\t*$to",
      (encode (modrm NoPrefix, 0xFF, 2, $to)), [(call $to)]>;
  let isReturn = true, isTerminator = true, isBarrier = true in {
    def TAILJMPd : X86Inst<(outs), (ins symbol:$to, variable_ops), "jmp\t$to",
        (encode (bytes NoPrefix, 0xE9), (relative $to)), [(tail_call callee:$to)]>;
    // R11 carries no argument, and the epilogue leaves it alone.
    def TAILJMPr : X86Inst<(outs), (ins InR11:$to, variable_ops), "jmpq\t*$to",
        (encode (modrm NoPrefix, 0xFF, 4, $to)), [(tail_call $to)]>;
  }
}

/// Only the last pass makes this, of a branch to a tail call.
let isTerminator = true, Uses = [EFLAGS] in
def TAILJCC : X86Inst<(outs), (ins symbol:$to, ccode:$cc), "j$cc\t$to",
    (encode (bytesCond 0x0F80, $cc), (relative $to))>;

let isReturn = true, isTerminator = true, isBarrier = true in
def RET : X86Inst<(outs), (ins variable_ops), "retq", (encode (bytes NoPrefix, 0xC3)), [(ret)]>;
let isReturn = true, isTerminator = true, isBarrier = true in
def IRET : X86Inst<(outs), (ins variable_ops), "iretq", (encode (bytes RexW, 0xCF))>;
let hasSideEffects = true in
def CLD : X86Inst<(outs), (ins), "cld", (encode (bytes NoPrefix, 0xFC))>;
/// It also takes so many bytes of arguments off the stack.
let isReturn = true, isTerminator = true, isBarrier = true in
def RET16i : X86Inst<(outs), (ins i16imm:$bytes, variable_ops), "retq\t$bytes",
    (encode (bytes NoPrefix, 0xC2), (immediate 2, $bytes))>;
