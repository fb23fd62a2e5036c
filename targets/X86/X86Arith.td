// Integer arithmetic and logic.

/// The forms of an operation of the ADD group, numbered `digit`, at one width.
multiclass BinaryForms<string mnemonic, int digit, IntWidth w, bit commutes> {
  defvar op = mnemonic#w.Suffix;
  defvar opcode = !or(!shl(digit, 3), w.WideBit);
  let Defs = [EFLAGS] in {
    def mr : X86Inst<(outs), (ins w.Mem:$dst, w.RC:$b), op#"\t$b, $dst",
        (encode (modrm w.Prefixes, opcode, $b, $dst))>;
    def mi : X86Inst<(outs), (ins w.Mem:$dst, i32imm:$b), op#"\t$b, $dst",
        (encode (aluImm w.Prefixes, digit, $dst, $b))>;
    let Constraints = "$a = $dst" in {
      def rm : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, w.Mem:$b), op#"\t$b, $dst",
          (encode (modrm w.Prefixes, !or(opcode, 2), $dst, $b))>;
      let isAdd = !eq(digit, 0), isConvertibleToThreeAddress = !eq(digit, 0) in {
        let MemoryForm = NAME#"rm", isCommutable = commutes in
        def rr : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, w.RC:$b), op#"\t$b, $dst",
            (encode (modrm w.Prefixes, opcode, $b, $dst))>;
        let MemoryForm = NAME#"mi" in
        def ri : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, i32imm:$b), op#"\t$b, $dst",
            (encode (aluImm w.Prefixes, digit, $dst, $b))>;
      }
    }
  }
}

class Form<string name, int width, string form> {
  Instruction I = !cast<Instruction>(name#width#form);
}

/// Puts (op (load p), C) ahead of the form that loads C to fold the load.
defvar PrefersImmediate = 3;

multiclass Binary<string mnemonic, int digit, bit commutes = true> {
  foreach w = [W8, W16, W32, W64] in
    defm NAME#w.Bits : BinaryForms<mnemonic, digit, w, commutes>;
}
defm ADD : Binary<"add", 0>;
defm OR  : Binary<"or", 1>;
defm AND : Binary<"and", 4>;
defm SUB : Binary<"sub", 5, false>;
defm XOR : Binary<"xor", 6>;

// A narrow form has the flags of its own width. If nothing reads those, a peephole widens it.
foreach op = [add, or, and, sub, xor] in
foreach w = [W8, W16, W32, W64] in {
  defvar name = !toupper(!cast<string>(op));
  def : Pat<(op w.RC:$a, $b), (Form<name, w.Bits, "rr">.I $a, $b)>;
  let AddedComplexity = PrefersImmediate in
  def : Pat<(op w.RC:$a, simm32:$b), (Form<name, w.Bits, "ri">.I $a, $b)>;
  def : Pat<(op w.RC:$a, (load addr:$p)), (Form<name, w.Bits, "rm">.I $a, $p)>;
  def : Pat<(store (op (load addr:$p), w.RC:$b), addr:$p),
            (Form<name, w.Bits, "mr">.I $p, $b)>;
  def : Pat<(store (op (w.VT (load addr:$p)), simm32:$b), addr:$p),
            (Form<name, w.Bits, "mi">.I $p, $b)>;
}

// Writing the low half of a register clears the high half.
let AddedComplexity = !add(PrefersImmediate, 1) in
def : Pat<(and i64:$a, uimm32:$b), (AND32ri $a, $b)>;

// A mask of the low bits is a zero extension, which needs no tied register.
let AddedComplexity = PrefersImmediate in {
  def : Pat<(and TypeChoice<[i16, i32, i64]>:$x, 0xff), (MOVZX32rr8 $x)>;
  def : Pat<(and TypeChoice<[i32, i64]>:$x, 0xffff), (MOVZX32rr16 $x)>;
  def : Pat<(and i64:$x, 0xffffffff), (MOVZX64rr32 $x)>;
}

/// An operation on one operand, in place.
multiclass Unary<string mnemonic, int opcode, int digit> {
  foreach w = [W8, W16, W32, W64] in {
    defvar asm = mnemonic#w.Suffix#"\t$dst";
    defvar encoding = (encode (modrm w.Prefixes, !or(opcode, w.WideBit), digit, $dst));
    let mayLoad = true, mayStore = true in
    def NAME#w.Bits#m : X86Inst<(outs), (ins w.Mem:$dst), asm, encoding>;
    let Constraints = "$a = $dst", MemoryForm = NAME#w.Bits#"m" in
    if !ge(w.Bits, 32) then
      def NAME#w.Bits#r : X86Inst<(outs w.RC:$dst), (ins w.RC:$a), asm, encoding>;
  }
}
defm NOT : Unary<"not", 0xF6, 2>;
let Defs = [EFLAGS] in {
  defm NEG : Unary<"neg", 0xF6, 3>;
  // These two leave the carry flag alone, so they stand in for an ADD only
  // after allocation, when it is known who reads the flags.
  defm INC : Unary<"inc", 0xFE, 0>;
  defm DEC : Unary<"dec", 0xFE, 1>;
}

multiclass UnaryPatterns<string name, PatFrag op> {
  let AddedComplexity = PrefersImmediate in {
    def : Pat<(op UpTo32:$a), (Form<name, 32, "r">.I $a)>;
    def : Pat<(op i64:$a), (Form<name, 64, "r">.I $a)>;
  }
  foreach w = [W8, W16, W32, W64] in
    def : Pat<(store (op (w.VT (load addr:$p))), addr:$p),
              (Form<name, w.Bits, "m">.I $p)>;
}
defm : UnaryPatterns<"NOT", not>;
defm : UnaryPatterns<"NEG", ineg>;

// Booleans.
def : Pat<(and i1:$a, $b), (AND8rr $a, $b)>;
def : Pat<(or i1:$a, $b), (OR8rr $a, $b)>;
def : Pat<(xor i1:$a, $b), (XOR8rr $a, $b)>;
def : Pat<(not i1:$a), (XOR8ri $a, 1)>;
def : Pat<(i1 (trunc $a)), (AND32ri $a, 1)>;
def : Pat<(i8 (sext i1:$a)), (NEG32r $a)>;
def : Pat<(UpTo32 (sext i1:$a)), (NEG32r (MOVZX32rr8 $a))>;
def : Pat<(i64 (sext i1:$a)), (NEG64r (MOVZX32rr8 $a))>;

// Multiplication and division.
multiclass MultiplyDivide<IntWidth w, FixedRegister A, FixedRegister D,
                          string extend> {
  defvar imul = "imul"#w.Suffix;
  let Defs = [EFLAGS] in {
    let Constraints = "$a = $dst" in {
      def IMUL#NAME#rm : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, w.Mem:$b),
          imul#"\t$b, $dst", (encode (modrm w.Prefixes, 0x0FAF, $dst, $b)),
          [(set $dst, (mul $a, (load addr:$b)))]>;
      let isCommutable = true, MemoryForm = "IMUL"#NAME#"rm" in
      def IMUL#NAME#rr : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, w.RC:$b),
          imul#"\t$b, $dst", (encode (modrm w.Prefixes, 0x0FAF, $dst, $b)),
          [(set $dst, (mul $a, $b))]>;
    }
    def IMUL#NAME#rmi : X86Inst<(outs w.RC:$dst), (ins w.Mem:$a, i32imm:$b),
        imul#"\t$b, $a, $dst", (encode (imulImm w.Prefixes, $dst, $a, $b)),
        [(set $dst, (mul (load addr:$a), simm32:$b))]>;
    let MemoryForm = "IMUL"#NAME#"rmi" in
    def IMUL#NAME#rri : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, i32imm:$b),
        imul#"\t$b, $a, $dst", (encode (imulImm w.Prefixes, $dst, $a, $b)),
        [(set $dst, (mul $a, simm32:$b))]>;

    def MUL#NAME#r : X86Inst<(outs A:$lo, D:$hi), (ins A:$a, w.RC:$b),
        "mul"#w.Suffix#"\t$b", (encode (modrm w.Prefixes, 0xF7, 4, $b)),
        [(set $lo, $hi, (umul_lohi $a, $b))]>;
    def IMUL#NAME#r : X86Inst<(outs A:$lo, D:$hi), (ins A:$a, w.RC:$b),
        imul#"\t$b", (encode (modrm w.Prefixes, 0xF7, 5, $b)),
        [(set $lo, $hi, (smul_lohi $a, $b))]>;
    def DIV#NAME#r : X86Inst<(outs A:$quot, D:$rem), (ins A:$lo, D:$hi, w.RC:$b),
        "div"#w.Suffix#"\t$b", (encode (modrm w.Prefixes, 0xF7, 6, $b))>;
    def IDIV#NAME#r : X86Inst<(outs A:$quot, D:$rem), (ins A:$lo, D:$hi, w.RC:$b),
        "idiv"#w.Suffix#"\t$b", (encode (modrm w.Prefixes, 0xF7, 7, $b))>;
  }
  def SIGNFILL#NAME : X86Inst<(outs D:$hi), (ins A:$lo), extend,
      (encode (bytes w.Prefixes, 0x99))>;

  def : Pat<(mulhu w.RC:$a, $b), (resultOf 1, (!cast<Instruction>("MUL"#NAME#"r") $a, $b))>;
  def : Pat<(mulhs w.RC:$a, $b), (resultOf 1, (!cast<Instruction>("IMUL"#NAME#"r") $a, $b))>;
  defvar unsigned = (!cast<Instruction>("DIV"#NAME#"r") $a, (MOV32ri 0), $b);
  defvar signed = (!cast<Instruction>("IDIV"#NAME#"r") $a, (!cast<Instruction>("SIGNFILL"#NAME) $a), $b);
  def : Pat<(udivrem w.RC:$a, $b), unsigned>;
  def : Pat<(sdivrem w.RC:$a, $b), signed>;
  def : Pat<(udiv w.RC:$a, $b), unsigned>;
  def : Pat<(sdiv w.RC:$a, $b), signed>;
  def : Pat<(urem w.RC:$a, $b), (resultOf 1, unsigned)>;
  def : Pat<(srem w.RC:$a, $b), (resultOf 1, signed)>;
}
defm "32" : MultiplyDivide<W32, InEAX, InEDX, "cltd">;
defm "64" : MultiplyDivide<W64, InRAX, InRDX, "cqto">;

// A constant that a loop can keep in a register is not made again to fold a load.
def keptFactor : PatFrag<(ops node:$a, node:$b), (mul node:$a, node:$b), [{
  return !llvm::isInt<32>(DAG[N.Ops[1]].getSExtValue()) && isInTightLoop(Context);
}]>;
let AddedComplexity = 20 in
def : Pat<(keptFactor i64:$a, imm:$b), (IMUL64rr $a, (MOV64ri $b))>;

// Many processors divide 64 bits several times slower than 32, whatever the
// values. These two take the short way if no operand has a bit in its upper half.
multiclass CheckedDivision<string name, SDNode op, string extend, int extendBytes, int divideBytes> {
  let Defs = [EFLAGS] in
  def "" : X86Inst<(outs InRAX:$quot, InRDX:$rem), (ins InRAX:$a, FixedRegister<GR64, RCX>:$b),
      "movq\t%rax, %rdx\n\torq\t$b, %rdx\n\tshrq\t$$32, %rdx\n\tje\t1f\n\t"
        # extend # "\n\t" # name # "q\t$b\n\tjmp\t2f\n1:\tdivl\t%ecx\n2:",
      (encode (rawBytes 3, 0x4889C2), (rawBytes 3, 0x4809CA), (rawBytes 4, 0x48C1EA20), (rawBytes 2, 0x7407),
              (rawBytes 2, extendBytes), (rawBytes 3, divideBytes), (rawBytes 4, 0xEB02F7F1))>;
  def MayBeShort : PatFrag<(ops node:$a, node:$b), (op node:$a, node:$b), "return mayDivideShort(DAG, N);">;
  let AddedComplexity = 1 in
  def : Pat<(!cast<PatFrag>(NAME#"MayBeShort") GR64:$a, $b), (!cast<Instruction>(NAME) $a, $b)>;
}
defm CHECKEDDIV  : CheckedDivision<"div", udivrem, "xorl\t%edx, %edx", 0x31D2, 0x48F7F1>;
defm CHECKEDIDIV : CheckedDivision<"idiv", sdivrem, "cqto", 0x4899, 0x48F7F9>;

def : Pat<(mul Narrow:$a, $b), (IMUL32rr $a, $b)>;
def : Pat<(mul Narrow:$a, imm:$b), (IMUL32rri $a, $b)>;

// Narrow products, for their flags.
let Defs = [EFLAGS] in {
  let Constraints = "$a = $dst", isCommutable = true in
  def IMUL16rr : X86Inst<(outs GR16:$dst), (ins GR16:$a, GR16:$b), "imulw\t$b, $dst",
      (encode (modrm Size16, 0x0FAF, $dst, $b))>;
  def MUL16r : X86Inst<(outs FixedRegister<GR16, RAX>:$lo, FixedRegister<GR16, RDX>:$hi),
      (ins FixedRegister<GR16, RAX>:$a, GR16:$b), "mulw\t$b", (encode (modrm Size16, 0xF7, 4, $b))>;
  foreach name = ["mul", "imul"] in
    def !toupper(name)#"8r" : X86Inst<(outs FixedRegister<GR16, RAX>:$dst),
        (ins FixedRegister<GR8, RAX>:$a, GR8:$b), name#"b\t$b",
        (encode (modrm NoPrefix, 0xF6, !if(!eq(name, "mul"), 4, 5), $b))>;
}
// It leaves the flags alone, and has only one fixed register.
let Predicates = [HasBMI2] in {
  def MULX64rr : X86Inst<(outs GR64:$lo, GR64:$hi), (ins InRDX:$a, GR64:$b), "mulxq\t$b, $lo, $hi",
      (encode (vex RexW, 0xF20F38F6, $hi, $lo, $b)), [(set $lo, $hi, (umul_lohi $a, $b))]>;
  def MULXHIGH64rr : X86Inst<(outs GR64:$hi), (ins InRDX:$a, GR64:$b), "mulxq\t$b, $hi, $hi",
      (encode (vex RexW, 0xF20F38F6, $hi, $hi, $b)), [(set $hi, (mulhu $a, $b))]>;
}
