// VFPv3 and its successors, with sixteen double registers. A float type is legal only if the
// unit computes with it: a unit for singles leaves doubles to pairs of core registers.

class Precision<int width, string letter> {
  string Letter = letter;
  string Suffix = ".f"#width;
  /// Part of most opcodes.
  int Bit = !if(!eq(width, 64), 0x100, 0);
  ValueType VT = !cast<ValueType>("f"#width);
  RegisterClass RC = !cast<RegisterClass>(letter#"PR");
}
def Single : Precision<32, "S">;
def Double : Precision<64, "D">;

def floatImm : RangedImmediate<0, 255> { let PrintMethod = "printFloatImmediate"; }
def floatBits : EncodingStep<"floatImmediate">;
def fpZero : PatLeaf<(fpimm)> { let Condition = (Equal Payload, 0); }
def fpSmall : PatLeaf<(fpimm), [{ return encodeFloatImmediate(N).has_value(); }],
                      SDNodeXForm<fpimm, [{ return *encodeFloatImmediate(N); }]>>;

defvar Vd = (encode (vreg 12, 22, $d));
defvar VdVm = !con(Vd, (encode (vreg 0, 5, $a)));
class FloatUnary<string name, int opcode, RegisterClass to, RegisterClass from>
    : Wide<(outs to:$d), (ins from:$a), name, "$d, $a", opcode, VdVm>;
class FloatBinary<string name, int opcode, Precision p, dag sum = (ins)>
    : Wide<(outs p.RC:$d), !con(sum, (ins p.RC:$a, p.RC:$b)), name#p.Suffix, "$d, $a, $b",
           !or(opcode, p.Bit), !con(Vd, (encode (vreg 16, 7, $a), (vreg 0, 5, $b)))>;
class FloatExtreme<string name, int opcode, Precision p>
    : ThumbInst<4, (outs p.RC:$d), (ins p.RC:$a, p.RC:$b), name#p.Suffix#"\t$d, $a, $b",
                !con((encode (op32 !or(opcode, p.Bit)), (vreg 16, 7, $a), (vreg 0, 5, $b)), Vd)>;

class Rounding<string letter, int opcode, SDNode op> {
  string Letter = letter;
  int Opcode = opcode;
  SDNode Node = op;
}
defvar Roundings = [
  Rounding<"A", 0xFEB80A40, fround>, Rounding<"N", 0xFEB90A40, froundeven>,
  Rounding<"P", 0xFEBA0A40, fceil>, Rounding<"M", 0xFEBB0A40, ffloor>,
  Rounding<"Z", 0xEEB60AC0, ftrunc>, Rounding<"R", 0xEEB60A40, fnearbyint>,
  Rounding<"X", 0xEEB70A40, frint>];

// Between the two register files. These nodes do not fold as a bitcast would.
def toSingle   : TargetNode<"VMOVSR", SDTypeProfile<1, 1, [SDTCisVT<0, f32>, SDTCisVT<1, i32>]>>;
def fromSingle : TargetNode<"VMOVRS", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVT<1, f32>]>>;
def toDouble : TargetNode<"VMOVDRR",
    SDTypeProfile<1, 2, [SDTCisVT<0, f64>, SDTCisVT<1, i32>, SDTCisVT<2, i32>]>>;
def fromDouble : TargetNode<"VMOVRRD",
    SDTypeProfile<2, 1, [SDTCisVT<0, i32>, SDTCisVT<1, i32>, SDTCisVT<2, f64>]>>;
let isBitcast = true in {
  defvar single = (encode (vreg 16, 7, $v), (reg 12, $lo));
  defvar double = (encode (vreg 0, 5, $v), (reg 12, $lo), (reg 16, $hi));
  def VMOVSR : Wide<(outs SPR:$v), (ins GPR:$lo), "vmov", "$v, $lo", 0xEE000A10, single>;
  def VMOVRS : Wide<(outs GPR:$lo), (ins SPR:$v), "vmov", "$lo, $v", 0xEE100A10, single>;
  def VMOVDRR : Wide<(outs DPR:$v), (ins GPR:$lo, GPR:$hi), "vmov", "$v, $lo, $hi",
                     0xEC400B10, double>;
  def VMOVRRD : Wide<(outs GPR:$lo, GPR:$hi), (ins DPR:$v), "vmov", "$lo, $hi, $v",
                     0xEC500B10, double>;
}
foreach op = [bitconvert, toSingle] in
  def : Pat<(f32 (op i32:$a)), (VMOVSR $a)>;
foreach op = [bitconvert, fromSingle] in
  def : Pat<(i32 (op f32:$a)), (VMOVRS $a)>;
def : Pat<(toDouble $lo, $hi), (VMOVDRR $lo, $hi)>;
def : Pat<(fromDouble $v), (VMOVRRD $v)>;

def VCVTDS : FloatUnary<"vcvt.f64.f32", 0xEEB70AC0, DPR, SPR>;
def VCVTSD : FloatUnary<"vcvt.f32.f64", 0xEEB70BC0, SPR, DPR>;
def : Pat<(f64 (fpextend f32:$a)), (VCVTDS $a)>;
def : Pat<(f32 (fpround f64:$a)), (VCVTSD $a)>;

multiclass FloatInstructions<Precision p> {
  let isMoveReg = true in
  def VMOV#NAME : FloatUnary<"vmov"#p.Suffix, !or(0xEEB00A40, p.Bit), p.RC, p.RC>;
  def VABS#NAME : FloatUnary<"vabs"#p.Suffix, !or(0xEEB00AC0, p.Bit), p.RC, p.RC>;
  def VNEG#NAME : FloatUnary<"vneg"#p.Suffix, !or(0xEEB10A40, p.Bit), p.RC, p.RC>;
  let isReMaterializable = true in {
    def VMOVi#NAME : Wide<(outs p.RC:$d), (ins floatImm:$a), "vmov"#p.Suffix, "$d, $a",
                          !or(0xEEB00A00, p.Bit), !con(Vd, (encode (floatBits $a)))>;
    def VCONST#NAME : Pseudo<(outs p.RC:$d), (ins i64imm:$value)>;
  }
  def VLDRpc#NAME : Wide<(outs p.RC:$d), (ins brtarget:$at), "vldr", "$d, $at",
                         !or(0xED9F0A00, p.Bit), !con(Vd, (encode (literal 2)))>;
  defvar access = !con(Vd, (encode (reg 16, $at), (wordOffset $at)));
  def VLDR#NAME : Wide<(outs p.RC:$d), (ins wordsMem:$at), "vldr", "$d, $at",
                       !or(0xED100A00, p.Bit), access>;
  def VSTR#NAME : Wide<(outs), (ins p.RC:$d, wordsMem:$at), "vstr", "$d, $at",
                       !or(0xED000A00, p.Bit), access>;

  let mayRaiseFPException = true in {
    def VSQRT#NAME : FloatUnary<"vsqrt"#p.Suffix, !or(0xEEB10AC0, p.Bit), p.RC, p.RC>;
    def VADD#NAME  : FloatBinary<"vadd", 0xEE300A00, p>;
    def VSUB#NAME  : FloatBinary<"vsub", 0xEE300A40, p>;
    def VMUL#NAME  : FloatBinary<"vmul", 0xEE200A00, p>;
    def VNMUL#NAME : FloatBinary<"vnmul", 0xEE200A40, p>;
    def VDIV#NAME  : FloatBinary<"vdiv", 0xEE800A00, p>;
    // These round the product before they add it.
    let Constraints = "$sum = $d" in {
      def VMLA#NAME : FloatBinary<"vmla", 0xEE000A00, p, (ins p.RC:$sum)>;
      def VMLS#NAME : FloatBinary<"vmls", 0xEE000A40, p, (ins p.RC:$sum)>;
    }
    // These round once.
    let Constraints = "$sum = $d" in {
      def VFMA#NAME  : FloatBinary<"vfma", 0xEEA00A00, p, (ins p.RC:$sum)>;
      def VFMS#NAME  : FloatBinary<"vfms", 0xEEA00A40, p, (ins p.RC:$sum)>;
      def VFNMA#NAME : FloatBinary<"vfnma", 0xEE900A40, p, (ins p.RC:$sum)>;
      def VFNMS#NAME : FloatBinary<"vfnms", 0xEE900A00, p, (ins p.RC:$sum)>;
    }
    // No IT block may hold most of these.
    foreach r = Roundings in
      def VRINT#r.Letter#NAME : ThumbInst<4, (outs p.RC:$d), (ins p.RC:$a),
          "vrint"#!tolower(r.Letter)#p.Suffix#"\t$d, $a",
          !con((encode (op32 !or(r.Opcode, p.Bit))), VdVm)>;
    def VMAXNM#NAME : FloatExtreme<"vmaxnm", 0xFE800A00, p>;
    def VMINNM#NAME : FloatExtreme<"vminnm", 0xFE800A40, p>;
    // The integer is in a single register.
    def VUITO#NAME : FloatUnary<"vcvt"#p.Suffix#".u32", !or(0xEEB80A40, p.Bit), p.RC, SPR>;
    def VSITO#NAME : FloatUnary<"vcvt"#p.Suffix#".s32", !or(0xEEB80AC0, p.Bit), p.RC, SPR>;
    def VTOUI#NAME : FloatUnary<"vcvt.u32"#p.Suffix, !or(0xEEBC0AC0, p.Bit), SPR, p.RC>;
    def VTOSI#NAME : FloatUnary<"vcvt.s32"#p.Suffix, !or(0xEEBD0AC0, p.Bit), SPR, p.RC>;

    // A comparison comes with the move of its result to the core's flags.
    defvar toFlags = "\n\tvmrs\tAPSR_nzcv, fpscr";
    let isCompare = true, Defs = [CPSR] in {
      def VCMP#NAME : ThumbInst<8, (outs), (ins p.RC:$d, p.RC:$a),
          "vcmp"#p.Suffix#"\t$d, $a"#toFlags,
          !con((encode (op32 !or(0xEEB40A40, p.Bit))), VdVm, (encode (op32 0xEEF1FA10)))>;
      def VCMPZ#NAME : ThumbInst<8, (outs), (ins p.RC:$d), "vcmp"#p.Suffix#"\t$d, #0"#toFlags,
          !con((encode (op32 !or(0xEEB50A40, p.Bit))), Vd, (encode (op32 0xEEF1FA10)))>;
    }
  }
}
defm S : FloatInstructions<Single>;
defm D : FloatInstructions<Double>;

/// VLDR and VSTR fault unless the address is a multiple of four.
let Condition = (Less 1, (BitAnd (ShiftRight Payload, 32), 63)) in {
  def alignedLoad : PatFrag<(ops node:$at), (load node:$at)>;
  def alignedStore : PatFrag<(ops node:$v, node:$at), (store node:$v, node:$at)>;
}
/// An integer that is only converted stays out of the core's registers.
multiclass Conversions<Precision p, SDNode toFloat, SDNode toInteger, string sign> {
  defvar Up = Named<"V"#sign#"ITO"#p.Letter>.I;
  defvar Down = Named<"VTO"#sign#"I"#p.Letter>.I;
  def : Pat<(p.VT (toFloat i32:$a)), (Up (VMOVSR $a))>;
  def : Pat<(p.VT (toFloat (i32 (alignedLoad wordsAddr:$at)))), (Up (VLDRS $at))>;
  def : Pat<(p.VT (toFloat (i32 (oneuse (toInteger p.VT:$a))))), (Up (Down $a))>;
  def : Pat<(alignedStore (i32 (oneuse (toInteger p.VT:$a))), wordsAddr:$at), (VSTRS (Down $a), $at)>;
}

class At<string name, Precision p> : Named<name#p.Letter>;
foreach p = [Single, Double] in {
  def : Pat<(p.VT fpimm:$a), (At<"VCONST", p>.I (payload $a))>;
  let AddedComplexity = 1 in
  def : Pat<(p.VT fpSmall:$a), (At<"VMOVi", p>.I $a)>;
  def : Pat<(p.VT (load wordsAddr:$at)), (At<"VLDR", p>.I $at)>;
  def : Pat<(store p.VT:$a, wordsAddr:$at), (At<"VSTR", p>.I $a, $at)>;
  def : Pat<(fabs p.VT:$a), (At<"VABS", p>.I $a)>;
  def : Pat<(fneg p.VT:$a), (At<"VNEG", p>.I $a)>;
  def : Pat<(fsqrt p.VT:$a), (At<"VSQRT", p>.I $a)>;
  def : Pat<(fadd p.VT:$a, $b), (At<"VADD", p>.I $a, $b)>;
  def : Pat<(fsub p.VT:$a, $b), (At<"VSUB", p>.I $a, $b)>;
  def : Pat<(fmul p.VT:$a, $b), (At<"VMUL", p>.I $a, $b)>;
  def : Pat<(fdiv p.VT:$a, $b), (At<"VDIV", p>.I $a, $b)>;
  def : Pat<(fneg (oneuse (fmul p.VT:$a, $b))), (At<"VNMUL", p>.I $a, $b)>;
  def : Pat<(fadd $sum, (oneuse (fmul p.VT:$a, $b))), (At<"VMLA", p>.I $sum, $a, $b)>;
  def : Pat<(fsub $sum, (oneuse (fmul p.VT:$a, $b))), (At<"VMLS", p>.I $sum, $a, $b)>;
  let Predicates = [HasVFP4] in {
    def : Pat<(fma p.VT:$a, $b, $sum), (At<"VFMA", p>.I $sum, $a, $b)>;
    def : Pat<(fma (fneg p.VT:$a), $b, $sum), (At<"VFMS", p>.I $sum, $a, $b)>;
    def : Pat<(fma p.VT:$a, $b, (fneg $sum)), (At<"VFNMS", p>.I $sum, $a, $b)>;
    def : Pat<(fma (fneg p.VT:$a), $b, (fneg $sum)), (At<"VFNMA", p>.I $sum, $a, $b)>;
  }
  let Predicates = [HasVFP5] in {
    foreach r = Roundings in
      def : Pat<(r.Node p.VT:$a), (At<"VRINT"#r.Letter, p>.I $a)>;
    def : Pat<(fmaxnum p.VT:$a, $b), (At<"VMAXNM", p>.I $a, $b)>;
    def : Pat<(fminnum p.VT:$a, $b), (At<"VMINNM", p>.I $a, $b)>;
  }
  defm : Conversions<p, uint_to_fp, fp_to_uint, "U">;
  defm : Conversions<p, sint_to_fp, fp_to_sint, "S">;
  // The conversions saturate, and make zero of a NaN.
  foreach op = [fp_to_uint, fp_to_uint_sat] in
    def : Pat<(i32 (op p.VT:$a)), (VMOVRS (At<"VTOUI", p>.I $a))>;
  foreach op = [fp_to_sint, fp_to_sint_sat] in
    def : Pat<(i32 (op p.VT:$a)), (VMOVRS (At<"VTOSI", p>.I $a))>;
  def : Pat<(compare p.VT:$a, $b), (At<"VCMP", p>.I $a, $b)>;
  def : Pat<(compare p.VT:$a, fpZero), (At<"VCMPZ", p>.I $a)>;
}

// Where there can be no literal, a constant comes through the core's registers.
def lowWord  : ImmXForm<(SignExtend Payload, 32)>;
def highWord : ImmXForm<(SignExtend (ShiftRight Payload, 32), 32)>;
let Predicates = [HasExecuteOnly] in {
  def : Pat<(f32 fpimm:$a), (VMOVSR (CONST (lowWord $a)))>;
  def : Pat<(f64 fpimm:$a), (VMOVDRR (CONST (lowWord $a)), (CONST (highWord $a)))>;
}

/// So many registers from D8 on.
def savedDoubles : RangedImmediate<1, 8> { let PrintMethod = "printSavedDoubles"; }
let Uses = [SP], Defs = [SP] in {
  defvar count = (encode (number 1, 0, $count));
  let mayStore = true in
  def VPUSH : Wide<(outs), (ins savedDoubles:$count), "vpush", "$count", 0xED2D8B00, count>;
  let mayLoad = true in
  def VPOP : Wide<(outs), (ins savedDoubles:$count), "vpop", "$count", 0xECBD8B00, count>;
}
