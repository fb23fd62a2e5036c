// Comparisons, and what reads their flags. A setcc is selected as a `compare`
// just before each of its users, so the flags never have to be kept.

// The condition codes, as the instructions number them.
defvar CondO = 0;
defvar CondB = 2;
defvar CondAE = 3;
defvar CondE = 4;
defvar CondNE = 5;
defvar CondA = 7;
defvar CondS = 8;
defvar CondP = 10;
defvar CondNP = 11;
defvar CondL = 12;

def conditionOf : SDNodeXForm<setcc, [{ return getCondition(DAG, N); }]>;

/// A comparison that one condition code tests. UCOMISD has none for an ordered
/// "equal" or its inverse, and the legalizer swaps "less" into "greater".
def flagTest : PatLeaf<(setcc node, node)> {
  let CondCodes = [SETEQ, SETNE, SETGT, SETGE, SETLT, SETLE, SETUGT, SETUGE, SETULT,
                   SETULE, SETOGT, SETOGE, SETONE, SETO, SETUO, SETUEQ];
}

let isCompare = true, Defs = [EFLAGS] in
foreach w = [W8, W16, W32, W64] in {
  defvar cmp = "cmp"#w.Suffix#"\t$b, $a";
  defvar test = "test"#w.Suffix#"\t$b, $a";
  defvar cmpReg = (encode (modrm w.Prefixes, !or(0x38, w.WideBit), $b, $a));
  defvar cmpImm = (encode (aluImm w.Prefixes, 7, $a, $b));
  defvar testReg = (encode (modrm w.Prefixes, !or(0x84, w.WideBit), $b, $a));
  def CMP#w.Bits#mr : X86Inst<(outs), (ins w.Mem:$a, w.RC:$b), cmp, cmpReg,
      [(compare (load addr:$a), w.RC:$b)]>;
  def CMP#w.Bits#rm : X86Inst<(outs), (ins w.RC:$a, w.Mem:$b), cmp,
      (encode (modrm w.Prefixes, !or(0x3A, w.WideBit), $a, $b)),
      [(compare w.RC:$a, (load addr:$b))]>;
  def CMP#w.Bits#mi : X86Inst<(outs), (ins w.Mem:$a, i32imm:$b), cmp, cmpImm,
      [(compare (w.VT (load addr:$a)), simm32:$b)]>;
  let MemoryForm = "CMP"#w.Bits#"rm" in
  def CMP#w.Bits#rr : X86Inst<(outs), (ins w.RC:$a, w.RC:$b), cmp, cmpReg,
      [(compare w.RC:$a, $b)]>;
  let MemoryForm = "CMP"#w.Bits#"mi" in
  def CMP#w.Bits#ri : X86Inst<(outs), (ins w.RC:$a, i32imm:$b), cmp, cmpImm,
      [(compare w.RC:$a, simm32:$b)]>;

  // TEST leaves the flags as a comparison of the masked value with zero would.
  def TEST#w.Bits#mr : X86Inst<(outs), (ins w.Mem:$a, w.RC:$b), test, testReg,
      [(compare (and (load addr:$a), w.RC:$b), 0)]>;
  def TEST#w.Bits#mi : X86Inst<(outs), (ins w.Mem:$a, i32imm:$b), test,
      (encode (testImm w.Prefixes, $a, $b)),
      [(compare (and (w.VT (load addr:$a)), simm32:$b), 0)]>;
  let MemoryForm = "TEST"#w.Bits#"mr" in
  def TEST#w.Bits#rr : X86Inst<(outs), (ins w.RC:$a, w.RC:$b), test, testReg,
      [(compare (oneuse (and w.RC:$a, $b)), 0)]>;
  let MemoryForm = "TEST"#w.Bits#"mi" in
  def TEST#w.Bits#ri : X86Inst<(outs), (ins w.RC:$a, i32imm:$b), test,
      (encode (testImm w.Prefixes, $a, $b)),
      [(compare (oneuse (and w.RC:$a, simm32:$b)), 0)]>;
}
foreach w = [W8, W16, W32, W64] in
  def : Pat<(compare w.RC:$a, 0), (Form<"TEST", w.Bits, "rr">.I $a, $a)>;

// A mask that fits a narrower operand, without reaching its sign bit unless only
// equality is asked for.
def uimm7  : ImmWhere<iAny, (IsUInt Imm, 7)>;
def uimm8  : ImmWhere<iAny, (IsUInt Imm, 8), ImmXForm<(SignExtend Imm, 8)>>;
def compareEquality : PatFrag<(ops node:$a, node:$b), (compare node:$a, node:$b)> {
  let CondCodes = [SETEQ, SETNE];
}
def Wider : TypeChoice<[i16, i32, i64]>;
let AddedComplexity = 2 in {
  def : Pat<(compare (oneuse (and Wider:$a, uimm7:$b)), 0), (TEST8ri $a, $b)>;
  def : Pat<(compareEquality (oneuse (and Wider:$a, uimm8:$b)), 0), (TEST8ri $a, $b)>;
  def : Pat<(compareEquality (and (Wider (load addr:$p)), uimm8:$b), 0), (TEST8mi $p, $b)>;
}
def : Pat<(compareEquality (oneuse (and i64:$a, uimm32:$b)), 0), (TEST32ri $a, $b)>;
// A 16-bit immediate stalls the decoder of many processors.
def : Pat<(compareEquality (oneuse (and i16:$a, imm:$b)), 0), (TEST32ri $a, (zextImm $b))> {
  let AddedComplexity = 1;
}

let Uses = [EFLAGS] in {
  def SETCCr : X86Inst<(outs GR8:$dst), (ins ccode:$cc), "set$cc\t$dst",
      (encode (modrmCond NoPrefix, 0x0F90, 0, $dst, $cc))>;
  /// $dst is $b if the condition holds, and otherwise $a.
  let Constraints = "$a = $dst", isSelect = true in
  foreach w = [W32, W64] in {
    defvar asm = "cmov${cc}"#w.Suffix#"\t$b, $dst";
    defvar encoding = (encode (modrmCond w.Prefixes, 0x0F40, $dst, $b, $cc));
    let mayLoad = true in
    def CMOV#w.Bits#rm
        : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, w.Mem:$b, ccode:$cc), asm, encoding>;
    let isCommutable = true, MemoryForm = "CMOV"#w.Bits#"rm" in
    def CMOV#w.Bits#rr
        : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, w.RC:$b, ccode:$cc), asm, encoding>;
  }
}

def : Pattern<(i1 flagTest:$c), [(flagsOf $c), (SETCCr (conditionOf $c))]>;
def : Pattern<(i1 (setoeq:$c node, node)),
              [(flagsOf $c), (AND8rr (SETCCr CondE), (SETCCr CondNP))]>;
def : Pattern<(i1 (setune:$c node, node)),
              [(flagsOf $c), (OR8rr (SETCCr CondNE), (SETCCr CondP))]>;

multiclass Select<ValueType vt, Instruction CMOV> {
  def : Pattern<(select flagTest:$c, vt:$t, $f),
                [(flagsOf $c), (CMOV $f, $t, (conditionOf $c))]>;
  def : Pattern<(select (trunc $c), vt:$t, $f), [(TEST8ri $c, 1), (CMOV $f, $t, CondNE)]>;
  def : Pattern<(select $c, vt:$t, $f), [(TEST8rr $c, $c), (CMOV $f, $t, CondNE)]>;
  // A move for each of two conditions spares making values of them.
  def : Pattern<(select (oneuse (or (oneuse flagTest:$c), (oneuse flagTest:$d))), vt:$t, $f),
                [(flagsOf $c), (CMOV:$first $f, $t, (conditionOf $c)),
                 (flagsOf $d), (CMOV $first, $t, (conditionOf $d))]>;
  def : Pattern<(select (oneuse (and (oneuse flagTest:$c), (oneuse flagTest:$d))), vt:$t, $f),
                [(flagsOf $c), (CMOV:$first $f, $t, (conditionOf $c)),
                 (flagsOf $d), (CMOV $f, $first, (conditionOf $d))]>;
}
defm : Select<TypeChoice<[i1, UpTo32]>, CMOV32rr>;
defm : Select<i64, CMOV64rr>;
