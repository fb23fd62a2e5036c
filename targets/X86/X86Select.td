// Selects in XMM registers, which have no conditional move. The branch around
// a copy is part of one instruction, so the passes see no control flow.

/// (moveUnless condition, is VEX, prefixes, to, from)
def moveUnless : EncodingStep<"moveUnless">;

foreach e = AllEncodings in
foreach rc = !if(e.IsLong, [VR256], [FR32, FR64, VR128]) in {
  /// $dst is $a if the condition holds, and otherwise $b.
  let Uses = [EFLAGS], Constraints = "$a = $dst", isSelect = true, isCommutable = true in
  def e.Prefix#"SELECT"#rc : X86Inst<(outs rc:$dst), (ins rc:$a, rc:$b, ccode:$cc),
      "j$cc\t1f\n\t"#e.Letter#"movaps\t$b, $dst\n1:",
      (encode (moveUnless $cc, e.IsVEX, e.Prefixes, $dst, $b))>;
  defvar SELECT = !cast<Instruction>(e.Prefix#"SELECT"#rc);
  def : Pattern<(select flagTest:$c, rc:$t, $f),
                [(flagsOf $c), (SELECT $t, $f, (conditionOf $c))]>, On<e>;
  def : Pattern<(select $c, rc:$t, $f), [(TEST8rr $c, $c), (SELECT $t, $f, CondNE)]>, On<e>;
}

/// (if clear, if set, condition) Only the top bit of each lane of the condition counts.
multiclass VariableBlend<int legacyOpcode, int opcode> {
  let Constraints = "$a = $dst" in
  def rr : X86Inst<(outs VR128:$dst), (ins VR128:$a, VR128:$src, InXMM0:$cond),
      !tolower(NAME)#"\t$cond, $src, $dst", (encode (modrm NoPrefix, legacyOpcode, $dst, $src))>;
  foreach e = VEXEncodings in {
    defvar asm = "v"#!tolower(NAME)#"\t$cond, $src, $a, $dst";
    defvar encoding = (encode (vex e.Prefixes, opcode, $dst, $a, $src), (fourthRegister $cond));
    let mayLoad = true in
    def "V"#NAME#e.Suffix#"rm" : X86Inst<(outs e.RC:$dst), (ins e.RC:$a, e.Mem:$src, e.RC:$cond), asm, encoding>;
    def "V"#NAME#e.Suffix#"rr" : X86Inst<(outs e.RC:$dst), (ins e.RC:$a, e.RC:$src, e.RC:$cond), asm, encoding>;
  }
}
defm PBLENDVB : VariableBlend<0x660F3810, 0x660F3A4C>;
defm BLENDVPS : VariableBlend<0x660F3814, 0x660F3A4A>;
defm BLENDVPD : VariableBlend<0x660F3815, 0x660F3A4B>;

// Where floats of one type are both compared and selected, a mask does it with
// no branch to mispredict.

/// The number that CMPSS and its like have for the condition of a setcc. The legacy
/// encoding has only the first eight, and does four more with its operands exchanged.
defvar PredicateOfPayload = (BitAnd (ShiftRight 0xF4A956837C21DE0B, (Times Payload, 4)), 15);
def predicateOf : ImmXForm<PredicateOfPayload>;
def exchangedPredicateOf : ImmXForm<(BitXor PredicateOfPayload, 15)>;
def setDirect : SetCCWith<[SETOEQ, SETOLT, SETOLE, SETUO, SETUNE, SETUGE, SETUGT, SETO]>;
def setExchanged : SetCCWith<[SETOGT, SETOGE, SETULT, SETULE]>;

multiclass SelectByMask<VectorEncoding e, Precision p, SDPatternOperator condition, dag operands> {
  defvar holds = (oneuse (condition:$c p.RC:$a, $b));
  defvar mask = !setdagop(operands, In<e, "CMP"#p.Name, "rri">.I);
  defvar AND = In<e, "FAND"#p.Name>.I;
  defvar ANDN = In<e, "FANDN"#p.Name>.I;
  let AddedComplexity = 2 in {
    if e.IsVEX then
      def : Pat<(select holds, p.RC:$t, $f), (In<e, "BLENDV"#p.PackedName>.I $f, $t, mask)>, On<e>;
    else
      def : Pattern<(select holds, p.RC:$t, $f),
          [(resultOf:$mask 0, mask), (In<e, "FOR"#p.Name>.I (AND $mask, $t), (ANDN $mask, $f))]>, On<e>;
    def : Pat<(select holds, p.RC:$t, fpZero), (AND mask, $t)>, On<e>;
    def : Pat<(select holds, fpZero, p.RC:$f), (ANDN mask, $f)>, On<e>;
    def : Pat<(p.VT (sint_to_fp (oneuse (i32 (zext holds))))),
              (In<e, "FAND"#p.Name, "rm">.I mask, (ops (splatInPool p.Ones), zero_reg, 0))>, On<e>;
  }
}
foreach p = [Single, Double] in {
  let mayRaiseFPException = true in
  foreach e = ShortEncodings in
    def e.Prefix#"CMP"#p.Name#rri : SSEInst<e, "cmps"#p.Letter, !or(p.Prefix, 0x0FC2), (outs p.RC:$dst),
        (ins p.RC:$a, p.RC:$src, u8imm:$imm)>;
  defm : SelectByMask<Legacy, p, setDirect, (ops $a, $b, (predicateOf $c))>;
  defm : SelectByMask<Legacy, p, setExchanged, (ops $b, $a, (exchangedPredicateOf $c))>;
  defm : SelectByMask<VEX128, p, SetCCWith<[SETOEQ, SETOGT, SETOGE, SETONE, SETO, SETUO, SETUEQ, SETULT,
                                            SETULE, SETUNE]>, (ops $a, $b, (predicateOf $c))>;
}
