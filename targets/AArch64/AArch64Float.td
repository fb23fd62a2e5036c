// Single and double precision, and conversions from and to half.

class Precision<int width, string letter> {
  string Letter = letter;
  int Type = !shl(!eq(width, 64), 22);
  ValueType VT = !cast<ValueType>("f"#width);
  RegisterClass RC = !cast<RegisterClass>("FPR"#width);
  /// The integers of the same size.
  Width Int = !if(!eq(width, 64), X, W);
}
def Single : Precision<32, "S">;
def Double : Precision<64, "D">;

class FloatUnary<string mnemonic, int opcode, Precision p, SDNode op>
    : Unary<mnemonic, !or(opcode, p.Type), p.RC, p.RC, [(set $d, (op $n))]>;
class FloatBinary<string mnemonic, int opcode, Precision p, SDNode op>
    : Binary<mnemonic, !or(opcode, p.Type), p.RC, [(set $d, (op $n, $m))]>;

defvar Roundings = [froundeven, fceil, ffloor, ftrunc, fround, frint, fnearbyint];
defvar RoundingLetters = "npmzaxi";

def smallFloat : PatLeaf<(fpimm), "return encodeFloatImmediate(N).has_value();",
                         SDNodeXForm<fpimm, "return encodeFloatImmediate(N).value_or(0);">>;
def floatImm : Operand<i32> { let PrintMethod = "printFloat"; }
// The conversions saturate, and turn a NaN into zero.
def toSigned : PatFrags<(ops node:$x), [(fp_to_sint node:$x), (fp_to_sint_sat node:$x)]>;
def toUnsigned : PatFrags<(ops node:$x), [(fp_to_uint node:$x), (fp_to_uint_sat node:$x)]>;

foreach p = [Single, Double] in {
  let mayRaiseFPException = true in {
    def FMUL#p.Letter : FloatBinary<"fmul", 0x1E200800, p, fmul>;
    def FDIV#p.Letter : FloatBinary<"fdiv", 0x1E201800, p, fdiv>;
    def FADD#p.Letter : FloatBinary<"fadd", 0x1E202800, p, fadd>;
    def FSUB#p.Letter : FloatBinary<"fsub", 0x1E203800, p, fsub>;
    def FMAX#p.Letter : FloatBinary<"fmax", 0x1E204800, p, fmaximum>;
    def FMIN#p.Letter : FloatBinary<"fmin", 0x1E205800, p, fminimum>;
    def FMAXNM#p.Letter : FloatBinary<"fmaxnm", 0x1E206800, p, fmaxnum>;
    def FMINNM#p.Letter : FloatBinary<"fminnm", 0x1E207800, p, fminnum>;
    def FSQRT#p.Letter : FloatUnary<"fsqrt", 0x1E21C000, p, fsqrt>;
    def FMADD#p.Letter : Ternary<"fmadd", !or(0x1F000000, p.Type), p.RC, p.RC, (fma $n, $m, $a)>;
    def FMSUB#p.Letter : Ternary<"fmsub", !or(0x1F008000, p.Type), p.RC, p.RC,
                                 (fma (fneg $n), $m, $a)>;
    def FNMSUB#p.Letter : Ternary<"fnmsub", !or(0x1F208000, p.Type), p.RC, p.RC,
                                  (fma $n, $m, (fneg $a))>;
    def FNMADD#p.Letter : Ternary<"fnmadd", !or(0x1F200000, p.Type), p.RC, p.RC,
                                  (fma (fneg $n), $m, (fneg $a))>;
    // It negates after rounding. Code that rounds in another mode hides its operands.
    def FNMUL#p.Letter : Binary<"fnmul", !or(0x1E208800, p.Type), p.RC,
                                [(set $d, (fmul (oneuse (fneg $n)), $m))]>;
    def FABD#p.Letter : Binary<"fabd", !or(0x7EA0D400, p.Type), p.RC,
                               [(set $d, (fabs (oneuse (fsub $n, $m))))]>;
    foreach i = !range(Roundings) in
      def FRINT#!toupper(!substr(RoundingLetters, i, 1))#p.Letter : FloatUnary<"frint"#!substr(RoundingLetters, i, 1),
          !or(0x1E244000, !shl(PickInt<[0, 1, 2, 3, 4, 6, 7], i>.N, 15)), p, Roundings[i]>;
    foreach w = [W, X] in {
      defvar types = !or(w.SF, p.Type);
      def FCVTZS#w.Letter#p.Letter : Unary<"fcvtzs", !or(0x1E380000, types), w.RC, p.RC,
                                           [(set $d, (toSigned p.RC:$n))]>;
      def FCVTZU#w.Letter#p.Letter : Unary<"fcvtzu", !or(0x1E390000, types), w.RC, p.RC,
                                           [(set $d, (toUnsigned p.RC:$n))]>;
      foreach i = [0, 1, 2, 4] in
        foreach u = [0, 1] in {
          defvar name = "fcvt"#!substr(RoundingLetters, i, 1)#!substr("su", u, 1);
          def !toupper(name)#w.Letter#p.Letter : Unary<name,
              !or(0x1E200000, types, !shl(u, 16), !if(!eq(i, 4), 0x40000, !shl(i, 19))), w.RC, p.RC,
              [(set $d, ([toSigned, toUnsigned][u] (Roundings[i] p.RC:$n)))]>;
        }
      def SCVTF#p.Letter#w.Letter : Unary<"scvtf", !or(0x1E220000, types), p.RC, w.RC,
                                          [(set $d, (sint_to_fp w.RC:$n))]>;
      def UCVTF#p.Letter#w.Letter : Unary<"ucvtf", !or(0x1E230000, types), p.RC, w.RC,
                                          [(set $d, (uint_to_fp w.RC:$n))]>;
    }
  }
  def FABS#p.Letter : FloatUnary<"fabs", 0x1E20C000, p, fabs>;
  def FNEG#p.Letter : FloatUnary<"fneg", 0x1E214000, p, fneg>;
  let isMoveReg = true in
  def FMOV#p.Letter : Unary<"fmov", !or(0x1E204000, p.Type), p.RC, p.RC>;
  let isBitcast = true in {
    def FMOV#p.Int.Letter#p.Letter : Unary<"fmov", !or(0x1E260000, p.Int.SFN), p.Int.RC, p.RC,
                                           [(set $d, (bitconvert p.RC:$n))]>;
    def FMOV#p.Letter#p.Int.Letter : Unary<"fmov", !or(0x1E270000, p.Int.SFN), p.RC, p.Int.RC,
                                           [(set $d, (bitconvert p.Int.RC:$n))]>;
  }
  let isReMaterializable = true, isAsCheapAsAMove = true in {
    def FMOV#p.Letter#i : A64<(outs p.RC:$d), (ins floatImm:$imm), "fmov\t$d, $imm",
        !or(0x1E201000, p.Type), [(set $d, smallFloat:$imm)], (encode (bitField $imm, 13, 8))>;
    def FZERO#p.Letter : A64<(outs p.RC:$d), (ins), "movi\t${d:printDouble}, #0", 0x2F00E400,
                             [(set $d, fpZero)]>;
  }
  def : Legal<[bitconvert], [p.VT], [p.Int.VT]>;
  def : Legal<[bitconvert], [p.Int.VT], [p.VT]>;
}
def FCVTDS : Unary<"fcvt", 0x1E22C000, FPR64, FPR32, [(set $d, (fpextend $n))]>;
def FCVTSD : Unary<"fcvt", 0x1E624000, FPR32, FPR64, [(set $d, (fpround $n))]>;

// A half is no legal type, so these two keep it in the low bits of a single.
def fromHalf : TargetNode<"FROM_HALF", SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisVT<1, f32>]>>;
def toHalf : TargetNode<"TO_HALF", SDTypeProfile<1, 1, [SDTCisVT<0, f32>, SDTCisFP<1>]>>;
foreach p = [Single, Double] in {
  def FCVT#p.Letter#H : A64<(outs p.RC:$d), (ins FPR32:$n), "fcvt\t$d, ${n:printHalf}",
      !or(0x1EE24000, !srl(p.Type, 7)), [(set $d, (fromHalf $n))]>;
  def FCVTH#p.Letter : A64<(outs FPR32:$d), (ins p.RC:$n), "fcvt\t${d:printHalf}, $n",
      !or(0x1E23C000, p.Type), [(set $d, (toHalf p.RC:$n))]>;
}

def : Legal<!listconcat([fadd, fsub, fmul, fdiv, fsqrt, fma, fneg, fabs, fminnum, fmaxnum,
                         fminimum, fmaximum, freeze], Roundings), [f32, f64]>;
def : Legal<[fpextend], [f64], [f32]>;
def : Legal<[fpround], [f32], [f64]>;
def : Custom<[fpextend], [f32, f64], [f16]>;
def : Custom<[fpround], [f16], [f32, f64]>;
def : Legal<[fp_to_sint, fp_to_uint, fp_to_sint_sat, fp_to_uint_sat], [AnyWidth], [f32, f64]>;
def : Legal<[sint_to_fp, uint_to_fp], [f32, f64], [AnyWidth]>;
