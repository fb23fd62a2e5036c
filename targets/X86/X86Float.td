// Scalar floats in XMM registers, and the moves that vectors share with them.

foreach e = AllEncodings in {
  let isMoveReg = true in
  def e.Prefix#"MOVAPS"#e.Suffix#"rr" : SSEInst<e, "movaps", 0x0F28, (outs e.RC:$dst), (ins e.RC:$src)>;
  let mayLoad = true in
  def e.Prefix#"MOVUPS"#e.Suffix#"rm" : SSEInst<e, "movups", 0x0F10, (outs e.RC:$dst), (ins e.Mem:$src)>;
  let mayStore = true in
  def e.Prefix#"MOVUPS"#e.Suffix#"mr" : SSEStore<e, "movups", 0x0F11, (outs), (ins e.Mem:$dst, e.RC:$src)>;
}
let mayLoad = true in
def MOVAPSrm : SSEInst<Legacy, "movaps", 0x0F28, (outs VR128:$dst), (ins i128mem:$src)>;
let mayStore = true in
def MOVAPSmr : SSEStore<Legacy, "movaps", 0x0F29, (outs), (ins i128mem:$dst, VR128:$src)>;

def fpZero : PatLeaf<(fpimm)> { let Condition = (Equal Payload, 0); }
def fpSimm32 : PatLeaf<(fpimm)> { let Condition = (IsInt Imm, 32); }
def poolable : ComplexPattern<fAny, 3, "selectPooledConstant", [fpimm]> {
  let AlwaysMatches = true;
}

/// What differs between single and double precision.
class Precision<int width, string letter, int prefix, int sign, int one, LaneKind vector, LaneKind mask> {
  string Letter = letter;
  string Name = "S"#!toupper(letter);
  string PackedName = "P"#!toupper(letter);
  bit IsDouble = !eq(width, 64);
  /// Added to an opcode such as 0x0F58, for a scalar and for a vector.
  int Prefix = !shl(prefix, 16);
  int PackedPrefix = !if(IsDouble, 0x660000, 0);
  /// The sign bits of the lanes in 64 bits, and those lanes if each is one.
  int Signs = sign;
  int Ones = one;
  ValueType VT = !cast<ValueType>("f"#width);
  RegisterClass RC = !cast<RegisterClass>("FR"#width);
  IntWidth Int = !cast<IntWidth>("W"#width);
  LaneKind Vector = vector;
  LaneKind Mask = mask;
}
def Single : Precision<32, "s", 0xF3, !shl(0x100000001, 31), 0x3F8000003F800000, Singles, DwordsOfFloats>;
def Double : Precision<64, "d", 0xF2, !shl(1, 63), 0x3FF0000000000000, Doubles, QwordsOfFloats>;

multiclass FloatBinary<string mnemonic, int opcode, SDPatternOperator op, bit commutes> {
  let mayRaiseFPException = true in
  foreach e = ShortEncodings in
  foreach p = [Single, Double] in {
    defvar name = mnemonic#"s"#p.Letter;
    def e.Prefix#NAME#p.Name#rm : SSEInst<e, name, !or(p.Prefix, opcode), (outs p.RC:$dst),
        (ins p.RC:$a, p.Int.Mem:$src), [(set $dst, (op $a, (fpmem $src)))]>;
    let isCommutable = !and(commutes, !not(e.IsVEX)), MemoryForm = e.Prefix#NAME#p.Name#"rm" in
    def e.Prefix#NAME#p.Name#rr : SSEInst<e, name, !or(p.Prefix, opcode), (outs p.RC:$dst),
        (ins p.RC:$a, p.RC:$src), [(set $dst, (op $a, $src))]>;
  }
}
defm ADD : FloatBinary<"add", 0x0F58, fadd, true>;
defm MUL : FloatBinary<"mul", 0x0F59, fmul, true>;
defm SUB : FloatBinary<"sub", 0x0F5C, fsub, false>;
defm DIV : FloatBinary<"div", 0x0F5E, fdiv, false>;

/// These write only the low lane. Taking the others from the source keeps them from
/// waiting for whatever else last wrote the register.
class InPlace<VectorEncoding e, string mnemonic, int opcode, RegisterClass to, dag uses,
              list<dag> pattern = []>
    : SSEShape<e, mnemonic, (outs to:$dst), uses, pattern, (modrm NoPrefix, opcode, $dst, $src), (ops),
               (vex NoPrefix, opcode, $dst, $src, $src)> {
  let AsmString = e.Letter#mnemonic#!if(HasImm, "\t$imm, ", "\t")#!if(e.IsVEX, "$src, ", "")#"$src, $dst";
  let Constraints = !if(e.IsVEX, "", "$src = $dst");
}

/// The low two bits of the mode say which way to round; 4 asks for the current mode,
/// and 8 keeps quiet about an inexact result.
class Rounding<SDNode op, int mode> {
  SDNode Node = op;
  int Mode = mode;
}
defvar Roundings = [Rounding<froundeven, 8>, Rounding<ffloor, 9>, Rounding<fceil, 10>,
                    Rounding<ftrunc, 11>, Rounding<frint, 4>, Rounding<fnearbyint, 12>];

/// Marks the conversions that read a register only for its upper lanes.
def FromInteger : SchedClass;

foreach e = ShortEncodings in {
  def e.Prefix#"CVTSS2SDrr" : InPlace<e, "cvtss2sd", 0xF30F5A, FR64, (ins FR32:$src),
      [(set $dst, (fpextend FR32:$src))]>;
  def e.Prefix#"CVTSD2SSrr" : InPlace<e, "cvtsd2ss", 0xF20F5A, FR32, (ins FR64:$src),
      [(set $dst, (fpround FR64:$src))]>;

  foreach p = [Single, Double] in {
    defvar s = "s"#p.Letter;
    defvar V = e.Prefix;
    defvar result = (outs p.RC:$dst);
    defvar both = (ins p.RC:$a, p.RC:$src);

    // Each gives its second operand if the two are equal or unordered.
    let mayRaiseFPException = true, AddedComplexity = 12 in {
      def V#"MIN"#p.Name#rr : SSEInst<e, "min"#s, !or(p.Prefix, 0x0F5D), result, both,
          [(set $dst, (select (setogt $src, $a), $a, $src))]>;
      def V#"MAX"#p.Name#rr : SSEInst<e, "max"#s, !or(p.Prefix, 0x0F5F), result, both,
          [(set $dst, (select (setogt $a, $src), $a, $src))]>;
    }

    defvar load1 = !or(p.Prefix, 0x0F10);
    let canFoldAsLoad = true in
    def V#"MOV"#p.Name#rm : SSEInst<e, "mov"#s, load1, result, (ins p.Int.Mem:$src),
        [(set $dst, (load addr:$src))]>;
    def V#"MOV"#p.Name#mr : SSEStore<e, "mov"#s, !or(load1, 1), (outs),
        (ins p.Int.Mem:$dst, p.RC:$src), [(store p.RC:$src, addr:$dst)]>;
    let isReMaterializable = true in
    def V#"MOV"#p.Name#const : SSEInst<e, "mov"#s, load1, result, (ins p.Int.Mem:$src),
        [(set $dst, poolable:$src)]>;
    def V#"ZERO"#p.Name : Fill<e, "xorps", 0x0F57, p.RC, (node fpZero)>;

    def V#"SQRT"#p.Name#rr : InPlace<e, "sqrt"#s, !or(p.Prefix, 0x0F51), p.RC, (ins p.RC:$src),
        [(set $dst, (fsqrt $src))]>;
    def V#"ROUND"#p.Name#ri : InPlace<e, "round"#s, !add(0x660F3A0A, p.IsDouble), p.RC,
        (ins p.RC:$src, u8imm:$imm)>;
    foreach r = Roundings in
      def : Pat<(r.Node p.RC:$a), (In<e, "ROUND"#p.Name, "ri">.I $a, r.Mode)>, On<e, [HasSSE41]>;

    def V#"FXOR"#p.Name#rm : SSEInst<e, "xorps", 0x0F57, result, (ins p.RC:$a, i128mem:$src)>;
    def V#"FAND"#p.Name#rm : SSEInst<e, "andps", 0x0F54, result, (ins p.RC:$a, i128mem:$src)>;
    def V#"FANDN"#p.Name#rr : SSEInst<e, "andnps", 0x0F55, result, both>;
    let isCommutable = true in {
      def V#"FAND"#p.Name#rr : SSEInst<e, "andps", 0x0F54, result, both>;
      def V#"FOR"#p.Name#rr : SSEInst<e, "orps", 0x0F56, result, both>;
    }
    defvar signs = (ops (splatInPool p.Signs), zero_reg, 0);
    defvar AND = In<e, "FAND"#p.Name, "rm">.I;
    defvar magnitude = (AND $a, (ops (splatInPool !xor(p.Signs, -1)), zero_reg, 0));
    def : Pat<(fneg p.RC:$a), (In<e, "FXOR"#p.Name, "rm">.I $a, signs)>, On<e>;
    def : Pat<(fabs p.RC:$a), magnitude>, On<e>;
    def : Pat<(fcopysign p.RC:$a, $b), (In<e, "FOR"#p.Name>.I magnitude, (AND $b, signs))>, On<e>;

    let isCompare = true, Defs = [EFLAGS] in {
      defvar opcode = !or(p.PackedPrefix, 0x0F2E);
      def V#"UCOMI"#p.Name#rm : SSEInst<e, "ucomi"#s, opcode, (outs), (ins p.RC:$dst, p.Int.Mem:$src),
          [(compare p.RC:$dst, (fpmem $src))]>;
      let MemoryForm = V#"UCOMI"#p.Name#"rm" in
      def V#"UCOMI"#p.Name#rr : SSEInst<e, "ucomi"#s, opcode, (outs), (ins p.RC:$dst, p.RC:$src),
          [(compare p.RC:$dst, $src)]>;
    }

    foreach w = [W32, W64] in {
      defvar to = V#"CVTT"#p.Name#"2SI"#w.Bits;
      def to#rm : SSEInst<e, "cvtt"#s#"2si", !or(p.Prefix, 0x0F2C), (outs w.RC:$dst), (ins p.Int.Mem:$src),
          [(set $dst, (fp_to_sint (p.VT (load addr:$src))))], w.Prefixes>;
      def to#rr : SSEInst<e, "cvtt"#s#"2si", !or(p.Prefix, 0x0F2C), (outs w.RC:$dst), (ins p.RC:$src),
          [(set $dst, (fp_to_sint p.RC:$src))], w.Prefixes>;

      // A register that was just cleared ends the wait for the old upper lanes.
      defvar from = "CVTSI"#w.Bits#"2"#p.Name;
      let Sched = FromInteger in {
        def V#from#rm : SSEInst<e, "cvtsi2"#s#w.Suffix, !or(p.Prefix, 0x0F2A), result,
            (ins p.RC:$a, w.Mem:$src), [], w.Prefixes> { let mayLoad = true; }
        def V#from#rr : SSEInst<e, "cvtsi2"#s, !or(p.Prefix, 0x0F2A), result,
            (ins p.RC:$a, w.RC:$src), [], w.Prefixes>;
      }
      defvar zero = (In<e, "ZERO"#p.Name, "">.I);
      def : Pat<(p.VT (sint_to_fp w.RC:$x)), (In<e, from>.I zero, $x)>, On<e>;
      def : Pat<(p.VT (sint_to_fp (w.VT (load addr:$x)))), (In<e, from, "rm">.I zero, $x)>, On<e>;
    }

    defvar move = !if(p.IsDouble, "movq", "movd");
    let isBitcast = true in {
      def V#"MOVI2"#p.Name#rr : SSEInst<e, move, 0x660F6E, result, (ins p.Int.RC:$src),
          [(set $dst, (bitconvert p.Int.RC:$src))], p.Int.Prefixes>;
      def V#"MOV"#p.Name#"2Irr" : SSEStore<e, move, 0x660F7E, (outs p.Int.RC:$dst), (ins p.RC:$src),
          [(set $dst, (bitconvert p.RC:$src))], p.Int.Prefixes>;
    }
  }
}
foreach p = [Single, Double] in
  def : Pat<(store (p.VT fpSimm32:$bits), addr:$p), (Form<"MOV", p.Int.Bits, "mi">.I $p, $bits)>;
