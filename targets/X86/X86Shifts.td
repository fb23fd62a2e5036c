// Shifts, rotates and swaps of bytes.

/// The hardware reads only five bits of a count, or six for 64-bit operands, so
/// a mask or an extension that keeps those is free.
let AlwaysMatches = true in {
  def count5 : ComplexPattern<iAny, 1, "selectShiftCount<5>", [], 0>;
  def count6 : ComplexPattern<iAny, 1, "selectShiftCount<6>", [], 0>;
}
class CountOf<IntWidth w> {
  ComplexPattern P = !if(!eq(w.Bits, 64), count6, count5);
}
def countImm : ImmXForm<(BitAnd Imm, (Minus Width, 1))>;
def countBack : ImmXForm<(BitAnd (Minus 0, Imm), (Minus Width, 1))>;

multiclass Shift<string mnemonic, int digit, SDNode op> {
  foreach w = [W64, W32, W16, W8] in {
    defvar asm = mnemonic#w.Suffix#"\t$n, $dst";
    // The low bits of a left shift are the same at 32 bits.
    defvar width = !if(!and(!eq(op, shl), !lt(w.Bits, 32)), 32, w.Bits);
    let Defs = [EFLAGS], Constraints = "$a = $dst" in
    if !eq(width, w.Bits) then {
      def NAME#w.Bits#ri : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, u8imm:$n), asm,
          (encode (shiftImm w.Prefixes, digit, $dst, $n))>;
      def NAME#w.Bits#rCL : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, InCL:$n), asm,
          (encode (modrm w.Prefixes, !or(0xD2, w.WideBit), digit, $dst))>;
    }
    let Defs = [EFLAGS] in
    def NAME#w.Bits#mi : X86Inst<(outs), (ins w.Mem:$dst, u8imm:$n), asm,
        (encode (shiftImm w.Prefixes, digit, $dst, $n))>;
    def : Pat<(store (op (w.VT (load addr:$p)), imm:$n), addr:$p),
              (!cast<Instruction>(NAME#w.Bits#"mi") $p, (countImm $n))>;
    def : Pat<(op w.RC:$a, imm:$n),
              (!cast<Instruction>(NAME#width#"ri") $a, (countImm $n))>;
    def : Pat<(op w.RC:$a, CountOf<w>.P:$n),
              (!cast<Instruction>(NAME#width#"rCL") $a, $n)>;
  }
}
defm ROL : Shift<"rol", 0, rotl>;
defm ROR : Shift<"ror", 1, rotr>;
defm SHL : Shift<"shl", 4, shl>;
defm SHR : Shift<"shr", 5, srl>;
defm SAR : Shift<"sar", 7, sra>;

// An addition can become an LEA, and so needs no copy.
def : Pat<(shl UpTo32:$a, 1), (ADD32rr $a, $a)>;
def : Pat<(shl i64:$a, 1), (ADD64rr $a, $a)>;

// A shift and an addition take a cycle less than a multiplication.
class NextToPowerOf2<int step> : ImmWhere<iAny,
    (Both (IsPowerOf2 (Plus Imm, step)), (InRange Imm, 7, 0x40000001)),
    ImmXForm<(TrailingZeros (Plus Imm, step))>>;
def belowPowerOf2 : NextToPowerOf2<1>;
def abovePowerOf2 : NextToPowerOf2<-1>;
let AddedComplexity = 1 in
foreach w = [W32, W64] in {
  defvar shifted = (Form<"SHL", w.Bits, "ri">.I $a, $n);
  def : Pat<(mul w.RC:$a, belowPowerOf2:$n), (Form<"SUB", w.Bits, "rr">.I shifted, $a)>;
  def : Pat<(mul w.RC:$a, abovePowerOf2:$n), (Form<"ADD", w.Bits, "rr">.I shifted, $a)>;
}

/// $dst is shifted, and $b supplies the bits that come in.
multiclass DoubleShift<string mnemonic, int opcode, IntWidth w> {
  defvar asm = mnemonic#w.Suffix#"\t$n, $b, $dst";
  let Defs = [EFLAGS], Constraints = "$a = $dst" in {
    def rri : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, w.RC:$b, u8imm:$n), asm,
        (encode (modrm w.Prefixes, opcode, $b, $dst), (immediate 1, $n))>;
    def rrCL : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, w.RC:$b, InCL:$n), asm,
        (encode (modrm w.Prefixes, !or(opcode, 1), $b, $dst))>;
  }
}

class FlaglessShift<string mnemonic, int opcode, IntWidth w, SDNode op>
    : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, w.RC:$n),
              mnemonic#w.Suffix#"\t$n, $a, $dst",
              (encode (vex w.Prefixes, opcode, $dst, $n, $a)),
              [(set $dst, (op $a, CountOf<w>.P:$n))]>,
      Requires<[HasBMI2]>;

foreach w = [W32, W64] in {
  defvar count = CountOf<w>.P;
  defm SHLD#w.Bits : DoubleShift<"shld", 0x0FA4, w>;
  defm SHRD#w.Bits : DoubleShift<"shrd", 0x0FAC, w>;
  def : Pat<(fshl w.RC:$hi, $lo, imm:$n),
            (Form<"SHLD", w.Bits, "rri">.I $hi, $lo, (countImm $n))>;
  def : Pat<(fshr w.RC:$hi, $lo, imm:$n),
            (Form<"SHRD", w.Bits, "rri">.I $lo, $hi, (countImm $n))>;
  def : Pat<(fshl w.RC:$hi, $lo, count:$n), (Form<"SHLD", w.Bits, "rrCL">.I $hi, $lo, $n)>;
  def : Pat<(fshr w.RC:$hi, $lo, count:$n), (Form<"SHRD", w.Bits, "rrCL">.I $lo, $hi, $n)>;

  let Constraints = "$a = $dst" in
  def BSWAP#w.Bits#r : X86Inst<(outs w.RC:$dst), (ins w.RC:$a),
      "bswap"#w.Suffix#"\t$dst", (encode (plusReg w.Prefixes, 0x0FC8, $dst)),
      [(set $dst, (bswap $a))]>;

  def SHLX#w.Bits#rr : FlaglessShift<"shlx", 0x660F38F7, w, shl>;
  def SHRX#w.Bits#rr : FlaglessShift<"shrx", 0xF20F38F7, w, srl>;
  def SARX#w.Bits#rr : FlaglessShift<"sarx", 0xF30F38F7, w, sra>;

  def RORX#w.Bits#ri : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, u8imm:$n), "rorx"#w.Suffix#"\t$n, $a, $dst",
      (encode (vex w.Prefixes, 0xF20F3AF0, $dst, 0, $a), (immediate 1, $n))>;
  let Predicates = [HasBMI2] in {
    def : Pat<(rotr w.RC:$a, imm:$n), (Form<"RORX", w.Bits, "ri">.I $a, (countImm $n))>;
    def : Pat<(rotl w.RC:$a, imm:$n), (Form<"RORX", w.Bits, "ri">.I $a, (countBack $n))>;
  }
}
def : Pat<(shl Narrow:$a, count5:$n), (SHLX32rr $a, $n)>, Requires<[HasBMI2]>;
def : Pat<(bswap i16:$a), (ROL16ri $a, 8)>;

let Predicates = [HasMOVBE] in
foreach w = [W16, W32, W64] in {
  defvar asm = "movbe"#w.Suffix#"\t$src, $dst";
  def MOVBE#w.Bits#mr : X86Inst<(outs), (ins w.Mem:$dst, w.RC:$src), asm,
      (encode (modrm w.Prefixes, 0x0F38F1, $src, $dst)), [(store (oneuse (bswap w.RC:$src)), addr:$dst)]>;
  def MOVBE#w.Bits#rm : X86Inst<(outs w.RC:$dst), (ins w.Mem:$src), asm,
      (encode (modrm w.Prefixes, 0x0F38F0, $dst, $src)), [(set $dst, (bswap (load addr:$src)))]>;
}
