// Selects in XMM registers, which have no conditional move. The branch around
// a copy is part of one instruction, so the passes see no control flow.

/// (moveUnless condition, to, from)
def moveUnless : EncodingStep<"moveUnless">;

/// $dst is $a if the condition holds, and otherwise $b.
let Uses = [EFLAGS], Constraints = "$a = $dst", isSelect = true, isCommutable = true in
foreach rc = [FR32, FR64, VR128] in
  def SELECT#rc : X86Inst<(outs rc:$dst), (ins rc:$a, rc:$b, ccode:$cc),
      "j$cc\t1f\n\tmovaps\t$b, $dst\n1:", (encode (moveUnless $cc, $dst, $b))>;

foreach rc = [FR32, FR64, VR128] in {
  defvar SELECT = !cast<Instruction>("SELECT"#rc);
  def : Pattern<(select flagTest:$c, rc:$t, $f),
                [(flagsOf $c), (SELECT $t, $f, (conditionOf $c))]>;
  def : Pattern<(select $c, rc:$t, $f), [(TEST8rr $c, $c), (SELECT $t, $f, CondNE)]>;
}

// Where floats of one type are both compared and selected, a mask does it with
// no branch to mispredict.

let Constraints = "$a = $dst" in
foreach p = [Single, Double] in {
  defvar operands = (ins p.RC:$a, p.RC:$src);
  let mayRaiseFPException = true in
  def CMP#p.Name#rri : X86Inst<(outs p.RC:$dst), !con(operands, (ins u8imm:$test)),
      "cmps"#p.Letter#"\t$test, $src, $dst",
      (encode (modrm NoPrefix, !or(p.Prefix, 0x0FC2), $dst, $src), (immediate 1, $test))>;
  def FANDN#p.Name#rr : SSEInst<"andnps", 0x0F55, (outs p.RC:$dst), operands>;
  let isCommutable = true in {
    def FAND#p.Name#rr : SSEInst<"andps", 0x0F54, (outs p.RC:$dst), operands>;
    def FOR#p.Name#rr : SSEInst<"orps", 0x0F56, (outs p.RC:$dst), operands>;
  }
}

/// `test` is CMPSS's number for the condition with its operands exchanged.
multiclass SelectByMask<PatFrag condition, int test> {
  let AddedComplexity = 2 in
  foreach p = [Single, Double] in {
    defvar holds = (oneuse (condition p.RC:$a, $b));
    defvar CMP = !cast<Instruction>("CMP"#p.Name#"rri");
    defvar AND = !cast<Instruction>("FAND"#p.Name#"rr");
    defvar ANDN = !cast<Instruction>("FANDN"#p.Name#"rr");
    defvar OR = !cast<Instruction>("FOR"#p.Name#"rr");
    def : Pattern<(select holds, p.RC:$t, $f),
                  [(CMP:$mask $b, $a, test), (OR (AND $mask, $t), (ANDN $mask, $f))]>;
    def : Pat<(select holds, p.RC:$t, fpZero), (AND (CMP $b, $a, test), $t)>;
    def : Pat<(select holds, fpZero, p.RC:$f), (ANDN (CMP $b, $a, test), $f)>;
  }
}
defm : SelectByMask<setoeq, 0>;
defm : SelectByMask<setogt, 1>;
defm : SelectByMask<setoge, 2>;
defm : SelectByMask<setune, 4>;
defm : SelectByMask<setule, 5>;
defm : SelectByMask<setult, 6>;
