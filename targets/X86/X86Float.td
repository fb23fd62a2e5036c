// Scalar floats in XMM registers, and the moves that vectors share with them.

/// An SSE instruction of the usual shape: "op source, destination".
class SSEInst<string mnemonic, int opcode, dag defs, dag uses, list<dag> pattern = [],
              int prefixes = NoPrefix>
    : X86Inst<defs, uses, mnemonic#"\t$src, $dst",
              (encode (modrm prefixes, opcode, $dst, $src)), pattern>;
/// The same, where the destination is the r/m operand.
class SSEStore<string mnemonic, int opcode, dag defs, dag uses, list<dag> pattern = [],
               int prefixes = NoPrefix>
    : X86Inst<defs, uses, mnemonic#"\t$src, $dst",
              (encode (modrm prefixes, opcode, $src, $dst)), pattern>;

let isMoveReg = true in
def MOVAPSrr : SSEInst<"movaps", 0x0F28, (outs VR128:$dst), (ins VR128:$src)>;
let mayLoad = true in {
  def MOVAPSrm : SSEInst<"movaps", 0x0F28, (outs VR128:$dst), (ins i128mem:$src)>;
  def MOVUPSrm : SSEInst<"movups", 0x0F10, (outs VR128:$dst), (ins i128mem:$src)>;
}
let mayStore = true in {
  def MOVAPSmr : SSEStore<"movaps", 0x0F29, (outs), (ins i128mem:$dst, VR128:$src)>;
  def MOVUPSmr : SSEStore<"movups", 0x0F11, (outs), (ins i128mem:$dst, VR128:$src)>;
}

def fpZero : PatLeaf<(fpimm)> { let Condition = (Equal Payload, 0); }
def fpSimm32 : PatLeaf<(fpimm)> { let Condition = (IsInt Imm, 32); }
def poolable : ComplexPattern<fAny, 3, "selectPooledConstant", [fpimm]> {
  let AlwaysMatches = true;
}

/// What differs between single and double precision.
class Precision<int width, string letter, int prefix, int sign> {
  string Letter = letter;
  string Name = "S"#!toupper(letter);
  /// Added to an opcode such as 0x0F58.
  int Prefix = !shl(prefix, 16);
  /// The sign bits of the lanes in 64 bits.
  int Signs = sign;
  ValueType VT = !cast<ValueType>("f"#width);
  RegisterClass RC = !cast<RegisterClass>("FR"#width);
  IntWidth Int = !cast<IntWidth>("W"#width);
}
def Single : Precision<32, "s", 0xF3, !shl(0x100000001, 31)>;
def Double : Precision<64, "d", 0xF2, !shl(1, 63)>;

multiclass FloatBinary<string mnemonic, int opcode, SDPatternOperator op, bit commutes> {
  let Constraints = "$a = $dst", mayRaiseFPException = true in
  foreach p = [Single, Double] in {
    defvar name = mnemonic#"s"#p.Letter;
    def NAME#p.Name#rm : SSEInst<name, !or(p.Prefix, opcode), (outs p.RC:$dst),
        (ins p.RC:$a, p.Int.Mem:$src), [(set $dst, (op $a, (fpmem $src)))]>;
    let isCommutable = commutes, MemoryForm = NAME#p.Name#"rm" in
    def NAME#p.Name#rr : SSEInst<name, !or(p.Prefix, opcode), (outs p.RC:$dst),
        (ins p.RC:$a, p.RC:$src), [(set $dst, (op $a, $src))]>;
  }
}
defm ADD : FloatBinary<"add", 0x0F58, fadd, true>;
defm MUL : FloatBinary<"mul", 0x0F59, fmul, true>;
defm SUB : FloatBinary<"sub", 0x0F5C, fsub, false>;
defm DIV : FloatBinary<"div", 0x0F5E, fdiv, false>;

// Each gives its second operand if the two are equal or unordered.
foreach p = [Single, Double] in {
  let Constraints = "$a = $dst", mayRaiseFPException = true, AddedComplexity = 12 in {
    def MIN#p.Name#rr : SSEInst<"mins"#p.Letter, !or(p.Prefix, 0x0F5D), (outs p.RC:$dst),
        (ins p.RC:$a, p.RC:$src), [(set $dst, (select (setogt $src, $a), $a, $src))]>;
    def MAX#p.Name#rr : SSEInst<"maxs"#p.Letter, !or(p.Prefix, 0x0F5F), (outs p.RC:$dst),
        (ins p.RC:$a, p.RC:$src), [(set $dst, (select (setogt $a, $src), $a, $src))]>;
  }
}

/// These write only the low lane. Working in place keeps them from waiting for
/// whatever else last wrote the register.
class InPlace<string mnemonic, int opcode, RegisterClass to, RegisterClass from, SDNode op>
    : SSEInst<mnemonic, opcode, (outs to:$dst), (ins from:$src),
              [(set $dst, (op from:$src))]> {
  let Constraints = "$src = $dst";
}
def CVTSS2SDrr : InPlace<"cvtss2sd", 0xF30F5A, FR64, FR32, fpextend>;
def CVTSD2SSrr : InPlace<"cvtsd2ss", 0xF20F5A, FR32, FR64, fpround>;

foreach p = [Single, Double] in {
  defvar s = "s"#p.Letter;
  defvar load1 = !or(p.Prefix, 0x0F10);
  let canFoldAsLoad = true in
  def MOV#p.Name#rm : SSEInst<"mov"#s, load1, (outs p.RC:$dst), (ins p.Int.Mem:$src),
      [(set $dst, (load addr:$src))]>;
  def MOV#p.Name#mr : SSEStore<"mov"#s, !or(load1, 1), (outs),
      (ins p.Int.Mem:$dst, p.RC:$src), [(store p.RC:$src, addr:$dst)]>;
  def : Pat<(store (p.VT fpSimm32:$bits), addr:$p), (Form<"MOV", p.Int.Bits, "mi">.I $p, $bits)>;
  let isReMaterializable = true in {
    def MOV#p.Name#const : SSEInst<"mov"#s, load1, (outs p.RC:$dst), (ins p.Int.Mem:$src),
        [(set $dst, poolable:$src)]>;
    let isAsCheapAsAMove = true in
    def ZERO#p.Name : X86Inst<(outs p.RC:$dst), (ins), "xorps\t$dst, $dst",
        (encode (modrm NoPrefix, 0x0F57, $dst, $dst)), [(set $dst, fpZero)]>;
  }

  def SQRT#p.Name#rr : InPlace<"sqrt"#s, !or(p.Prefix, 0x0F51), p.RC, p.RC, fsqrt>;

  let Constraints = "$a = $dst" in {
    def FXOR#p.Name#rm
        : SSEInst<"xorps", 0x0F57, (outs p.RC:$dst), (ins p.RC:$a, i128mem:$src)>;
    def FAND#p.Name#rm
        : SSEInst<"andps", 0x0F54, (outs p.RC:$dst), (ins p.RC:$a, i128mem:$src)>;
  }
  def : Pat<(fneg p.RC:$a), (!cast<Instruction>("FXOR"#p.Name#"rm") $a,
                                (ops (splatInPool p.Signs), zero_reg, 0))>;
  def : Pat<(fabs p.RC:$a), (!cast<Instruction>("FAND"#p.Name#"rm") $a,
                                (ops (splatInPool !xor(p.Signs, -1)), zero_reg, 0))>;

  let isCompare = true, Defs = [EFLAGS] in {
    defvar opcode = !if(!eq(p, Single), 0x0F2E, 0x660F2E);
    def UCOMI#p.Name#rm : SSEInst<"ucomi"#s, opcode, (outs), (ins p.RC:$dst, p.Int.Mem:$src),
        [(compare p.RC:$dst, (fpmem $src))]>;
    let MemoryForm = "UCOMI"#p.Name#"rm" in
    def UCOMI#p.Name#rr : SSEInst<"ucomi"#s, opcode, (outs), (ins p.RC:$dst, p.RC:$src),
        [(compare p.RC:$dst, $src)]>;
  }

  // The low two bits of the mode say which way to round; 4 asks for the current
  // mode, and 8 keeps quiet about an inexact result.
  let Constraints = "$src = $dst" in
  def ROUND#p.Name#ri : X86Inst<(outs p.RC:$dst), (ins p.RC:$src, u8imm:$mode),
      "round"#s#"\t$mode, $src, $dst",
      (encode (modrm NoPrefix, !if(!eq(p, Single), 0x660F3A0A, 0x660F3A0B), $dst, $src),
              (immediate 1, $mode))>;
  defvar ROUND = !cast<Instruction>("ROUND"#p.Name#"ri");
  let Predicates = [HasSSE41] in {
    def : Pat<(froundeven p.RC:$a), (ROUND $a, 8)>;
    def : Pat<(ffloor p.RC:$a), (ROUND $a, 9)>;
    def : Pat<(fceil p.RC:$a), (ROUND $a, 10)>;
    def : Pat<(ftrunc p.RC:$a), (ROUND $a, 11)>;
    def : Pat<(frint p.RC:$a), (ROUND $a, 4)>;
    def : Pat<(fnearbyint p.RC:$a), (ROUND $a, 12)>;
  }

  foreach w = [W32, W64] in {
    def CVTT#p.Name#"2SI"#w.Bits#rr : SSEInst<"cvtt"#s#"2si", !or(p.Prefix, 0x0F2C),
        (outs w.RC:$dst), (ins p.RC:$src), [(set $dst, (fp_to_sint p.RC:$src))], w.Prefixes>;
    // Clearing the register first ends the wait for its old upper lanes.
    def CVTSI#w.Bits#"2"#p.Name#rr : X86Inst<(outs p.RC:$dst), (ins w.RC:$src),
        "xorps\t$dst, $dst\n\tcvtsi2"#s#"\t$src, $dst",
        (encode (modrm NoPrefix, 0x0F57, $dst, $dst),
                (modrm w.Prefixes, !or(p.Prefix, 0x0F2A), $dst, $src)),
        [(set $dst, (sint_to_fp w.RC:$src))]>;
  }

  defvar move = !if(!eq(p, Single), "movd", "movq");
  let isBitcast = true in {
    def MOVI2#p.Name#rr : SSEInst<move, 0x660F6E, (outs p.RC:$dst), (ins p.Int.RC:$src),
        [(set $dst, (bitconvert p.Int.RC:$src))], p.Int.Prefixes>;
    def MOV#p.Name#"2Irr" : SSEStore<move, 0x660F7E, (outs p.Int.RC:$dst), (ins p.RC:$src),
        [(set $dst, (bitconvert p.RC:$src))], p.Int.Prefixes>;
  }
}
