// NEON's arithmetic on floats.

defm FADD    : Vector2<0x4E20D400, fadd, FloatLanes>;
defm FSUB    : Vector2<0x4EA0D400, fsub, FloatLanes>;
defm FMUL    : Vector2<0x6E20DC00, fmul, FloatLanes>;
defm FDIV    : Vector2<0x6E20FC00, fdiv, FloatLanes>;
defm FMAXNM  : Vector2<0x4E20C400, fmaxnum, FloatLanes>;
defm FMINNM  : Vector2<0x4EA0C400, fminnum, FloatLanes>;
defm FMAX    : Vector2<0x4E20F400, fmaximum, FloatLanes>;
defm FMIN    : Vector2<0x4EA0F400, fminimum, FloatLanes>;
defm FABD    : Vector2Of<0x6EA0D400, (fabs (oneuse (fsub $n, $m))), FloatLanes>;
defm FMLA    : Vector2Of<0x4E20CC00, (fma $n, $m, $old), FloatLanes, true>;
defm FMLS    : Vector2Of<0x4EA0CC00, (fma (fneg $n), $m, $old), FloatLanes, true>;
defm FMUL    : Factor<0x4F809000, (fmul $n, ByLaneFactor), FloatLanes>;
defm FMLA    : Factor<0x4F801000, (fma $n, ByLaneFactor, $old), FloatLanes, true>;
defm FMLS    : Factor<0x4F805000, (fma (fneg $n), ByLaneFactor, $old), FloatLanes, true>;
defm FABS    : Vector1<0x4EA0F800, (fabs $n), FloatLanes>;
defm FNEG    : Vector1<0x6EA0F800, (fneg $n), FloatLanes>;
defm FSQRT   : Vector1<0x6EA1F800, (fsqrt $n), FloatLanes>;
foreach i = !range(Roundings) in
  defm FRINT#!toupper(!substr(RoundingLetters, i, 1)) : Vector1<
      PickInt<[0x4E218800, 0x4EA18800, 0x4E219800, 0x4EA19800, 0x6E218800, 0x6E219800, 0x6EA19800], i>.N,
      (Roundings[i] $n), FloatLanes>;
def : Legal<!listconcat([fadd, fsub, fmul, fdiv, fsqrt, fma, fneg, fabs, fminnum, fmaxnum,
                         fminimum, fmaximum], Roundings), FloatVectors>;

// A mask with all but the sign bits chooses the magnitude.
defvar SingleMagnitudes = (MOVI 0x1680);
defvar DoubleMagnitudes = (FNEG_2D (MOVI 0xEFF));
def : Pat<(fcopysign TypeChoice<[f32, v2f32, v4f32]>:$a, $b), (BIFV_16B $a, $b, SingleMagnitudes)>;
def : Pat<(fcopysign TypeChoice<[f64, v2f64]>:$a, $b), (BIFV_16B $a, $b, DoubleMagnitudes)>;
def : Legal<[fcopysign], !listconcat([f32, f64], FloatVectors)>;

defm FADDP   : Own2<0x6E20D400, FloatLanes>;
defm FMAXP   : Own2<0x6E20F400, FloatLanes>;
defm FMINP   : Own2<0x6EA0F400, FloatLanes>;
defm FMAXNMP : Own2<0x6E20C400, FloatLanes>;
defm FMINNMP : Own2<0x6EA0C400, FloatLanes>;
def : Custom<[vecreduce_fmax, vecreduce_fmin, vecreduce_fmaximum, vecreduce_fminimum], FloatVectors>;

// Estimates of reciprocals, and the steps that refine them.

defm FRECPE  : Own1<0x4EA1D800, FloatLanes>;
defm FRSQRTE : Own1<0x6EA1D800, FloatLanes>;
defm URECPE  : Own1<0x4E21C800, [S4, S2]>;
defm URSQRTE : Own1<0x6E21C800, [S4, S2]>;
defm FRECPS  : Own2<0x4E20FC00, FloatLanes>;
defm FRSQRTS : Own2<0x4EA0FC00, FloatLanes>;
defm FMULX   : Own2<0x4E20DC00, FloatLanes>;
def frecpx : TargetNode<"FRECPX", SDTFPUnaryOp>;
foreach p = [Single, Double] in
  def FRECPX#p.Letter : FloatUnary<"frecpx", 0x5EA1F800, p, frecpx>;

// Comparisons. The type of the node tells them from those of integers.

defm FCMEQ  : Vector2<0x4E20E400, cmeq, FloatLanes>;
defm FCMGE  : Vector2<0x6E20E400, cmge, FloatLanes>;
defm FCMGT  : Vector2<0x6EA0E400, cmgt, FloatLanes>;
foreach t = FloatLanes in {
  defm FACGE : Vector2Of<0x6E20EC00, (cmge (fabs t.VT:$n), (fabs t.VT:$m)), [t]>;
  defm FACGT : Vector2Of<0x6EA0EC00, (cmgt (fabs t.VT:$n), (fabs t.VT:$m)), [t]>;
}
defm FCMEQZ : Vector1<0x4EA0D800, (cmeq $n, allZeros), FloatLanes, false, ", #0.0", "fcmeq">;
defm FCMGTZ : Vector1<0x4EA0C800, (cmgt $n, allZeros), FloatLanes, false, ", #0.0", "fcmgt">;
defm FCMGEZ : Vector1<0x6EA0C800, (cmge $n, allZeros), FloatLanes, false, ", #0.0", "fcmge">;
defm FCMLTZ : Vector1<0x4EA0E800, (cmgt allZeros, $n), FloatLanes, false, ", #0.0", "fcmlt">;
defm FCMLEZ : Vector1<0x6EA0D800, (cmge allZeros, $n), FloatLanes, false, ", #0.0", "fcmle">;

// To and from integers. The payload of a fixed-point one is the number of its fraction bits.

foreach i = !range(FloatLanes) in {
  defvar f = FloatLanes[i];
  defvar t = [S4, D2, S2][i];
  foreach u = [0, 1] in {
    defvar sign = !if(u, "U", "S");
    defvar convert = [toSigned, toUnsigned][u];
    defvar fields = !xor(!shl(u, 29), f.Q, f.Size);
    foreach j = 0...4 in {
      defvar name = "FCVT"#!toupper(!substr(RoundingLetters, j, 1))#sign;
      defvar rounded = !if(!eq(j, 3), (f.VT $n), (Roundings[j] f.VT:$n));
      let Pattern = [(set $d, (t.VT (convert rounded)))] in
      def name#"_"#f.Name : Vector<!tolower(name),
          !xor(PickInt<[0x4E21A800, 0x4EA1A800, 0x4E21B800, 0x4EA1B800, 0x4E21C800], j>.N, fields), f, f, false>;
    }
    defm sign#"CVTF" : Vector1<!or(0x4E21D800, !shl(u, 29)), ([sint_to_fp, uint_to_fp][u] t.VT:$n), [f]>;
    defm "FCVTZ"#sign : Shift<!or(0x4F00FC00, !shl(u, 29)), (Neon<"FCVTZ"#sign#"I", 1>:$s $n), true, false, [t]>;
    defm sign#"CVTF" : Shift<!or(0x4F00E400, !shl(u, 29)), (Neon<sign#"CVTFI", 1>:$s $n), true, false, [f]>;
  }
  def : Legal<[fp_to_sint, fp_to_uint, fp_to_sint_sat, fp_to_uint_sat], [t.VT], [f.VT]>;
  def : Legal<[sint_to_fp, uint_to_fp], [f.VT], [t.VT]>;
}
def : Custom<[sint_to_fp, uint_to_fp], [v2f64], [v2i32]>;
def : Custom<[fp_to_sint, fp_to_uint], [v2i32], [v2f64]>;
def : Custom<[fp_to_sint, fp_to_uint], [v2i64], [v2f32]>;

// Between widths. Halves are no legal type, so they are held as integers.

class Resizes<string name, ValueType to, ValueType from>
    : TargetNode<name, SDTypeProfile<1, 1, [SDTCisVT<0, to>, SDTCisVT<1, from>]>>;
def fromHalves : Resizes<"FROM_HALVES", v4f32, v4i16>;
def toHalves : Resizes<"TO_HALVES", v4i16, v4f32>;
def roundToOdd : Resizes<"FCVTXN", v2f32, v2f64>;
let Pattern = [(set $d, (fromHalves $n))] in
def FCVTL_4S : Vector<"fcvtl", 0x0E217800, FS4, H4, false>;
let Pattern = [(set $d, (fpextend v2f32:$n))] in
def FCVTL_2D : Vector<"fcvtl", 0x0E617800, FD2, FS2, false>;
let Pattern = [(set $d, (fpextend (v2f32 (highHalf v4f32:$n))))] in
def FCVTL2_2D : Vector<"fcvtl2", 0x4E617800, FD2, FS4, false>;
let Pattern = [(set $d, (toHalves $n))] in
def FCVTN_4H : Vector<"fcvtn", 0x0E216800, H4, FS4, false>;
let Pattern = [(set $d, (fpround v2f64:$n))] in
def FCVTN_2S : Vector<"fcvtn", 0x0E616800, FS2, FD2, false>;
let Pattern = [(set $d, (v4f32 (concat_vectors v2f32:$old, (oneuse (v2f32 (fpround v2f64:$n))))))] in
def FCVTN2_4S : Vector<"fcvtn2", 0x4E616800, FS4, FD2, true>;
let Pattern = [(set $d, (roundToOdd $n))] in
def FCVTXN_2S : Vector<"fcvtxn", 0x2E616800, FS2, FD2, false>;
def : Custom<[fpextend], [v2f64], [v2f32]>;
def : Custom<[fpround], [v2f32], [v2f64]>;
