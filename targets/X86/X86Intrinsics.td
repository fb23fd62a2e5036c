// The intrinsics of SSE, AVX, BMI and ADX. Clang writes most of <immintrin.h> as plain IR;
// these are the rest. X86Intrinsics.cpp has the functions that they name.

/// `short` and `long` are the names for 128 and for 256 bits.
multiclass Rules<string short, string long, dag result, Predicate needs = HasSSE2> {
  if !not(!empty(short)) then
    def : IntrinsicRule<short, result>, Requires<[needs]>;
  if !not(!empty(long)) then
    def : IntrinsicRule<long, result>, Requires<[!if(!eq(!substr(long, 0, 4), "avx2"), HasAVX2, HasAVX)]>;
}
multiclass Same<string short, string long, SDNode op, Predicate needs = HasSSE2>
    : Rules<short, long, (op allArguments), needs>;
multiclass SameWithImm<string short, string long, SDNode op, Predicate needs = HasSSE2>
    : Rules<short, long, (op leadingArguments, (payload lastArgument, 0, 255)), needs>;
/// The first lane is that of `value`, and the others are the first argument's.
class FirstLane<string names, dag value> : IntrinsicRule<names, (insertelt $a, (extractelt value, 0), 0)>;

def shiftByScalar : IntrinsicFunction<"buildShiftByScalar">;
def withCarry : IntrinsicFunction<"buildWithCarry">;

let Prefix = "x86." in {
  defm : Same<"sse.min.ps sse2.min.pd", "avx.min.{ps,pd}.256", X86minp>;
  defm : Same<"sse.max.ps sse2.max.pd", "avx.max.{ps,pd}.256", X86maxp>;
  defm : Same<"sse.rcp.ps", "avx.rcp.ps.256", X86rcpps>;
  defm : Same<"sse.rsqrt.ps", "avx.rsqrt.ps.256", X86rsqrtps>;
  defm : Same<"sse3.addsub.{ps,pd}", "avx.addsub.{ps,pd}.256", X86addsub, HasSSE3>;
  defm : Same<"sse3.hadd.{ps,pd}", "avx.hadd.{ps,pd}.256", X86hadd, HasSSE3>;
  defm : Same<"sse3.hsub.{ps,pd}", "avx.hsub.{ps,pd}.256", X86hsub, HasSSE3>;
  defm : SameWithImm<"sse41.dp{ps,pd}", "avx.dp.ps.256", X86dpp, HasSSE41>;
  defm : SameWithImm<"sse41.round.{ps,pd}", "avx.round.{ps,pd}.256", X86roundp, HasSSE41>;
  def : Intrinsic<"fma.vfmaddsub.{ps,pd}{,.256}", X86fmaddsub>, Requires<[HasFMA]>;
  def : FirstLane<"sse.min.ss sse2.min.sd", (X86minp $a, $b)>;
  def : FirstLane<"sse.max.ss sse2.max.sd", (X86maxp $a, $b)>;
  def : FirstLane<"sse.rcp.ss", (X86rcpps $a)>;
  def : FirstLane<"sse.rsqrt.ss", (X86rsqrtps $a)>;
  def : FirstLane<"sse41.round.{ss,sd}", (X86roundp $b, (payload $c, 0, 255))>, Requires<[HasSSE41]>;

  defm : Same<"sse2.cvtpd2dq", "avx.cvt.pd2dq.256", X86cvtpd2dq>;
  defm : Same<"sse2.cvtpd2ps", "avx.cvt.pd2.ps.256", X86cvtpd2ps>;
  defm : Same<"sse2.cvtps2dq", "avx.cvt.ps2dq.256", X86cvtps2dq>;
  defm : Same<"sse2.cvttpd2dq", "avx.cvtt.pd2dq.256", X86cvttpd2dq>;
  defm : Same<"sse2.cvttps2dq", "avx.cvtt.ps2dq.256", X86cvttps2dq>;
  def : IntrinsicWithImm<"vcvtps2ph.{128,256}", X86cvtps2ph>, Requires<[HasF16C]>;
  def : IntrinsicRule<"sse.cvtss2si{,64} sse2.cvtsd2si{,64}", (X86cvt2si (extractelt $a, 0))>;
  def : IntrinsicRule<"sse.cvttss2si{,64} sse2.cvttsd2si{,64}", (X86cvtt2si (extractelt $a, 0))>;
  def : FirstLane<"sse2.cvtsd2ss", (v4f32 (X86cvtpd2ps $b))>;

  foreach p = [Single, Double] in {
    defvar family = !if(p.IsDouble, "sse2", "sse");
    foreach e = AllEncodings in {
      defvar type = !cast<ValueType>("v"#!div(e.Bits, p.Int.Bits)#"i"#p.Int.Bits);
      defvar compared = (bitconvert (type (X86cmpp $a, $b, (payload $c, 0, !if(e.IsVEX, 31, 7)))));
      def : IntrinsicRule<!if(e.IsLong, "avx.cmp.p"#p.Letter#".256", family#".cmp.p"#p.Letter), compared>, On<e>;
      if !not(e.IsLong) then
        def : FirstLane<family#".cmp.s"#p.Letter, (resultType compared)>, On<e>;
    }
    foreach i = 0...5 in
      def : IntrinsicRule<family#".{,u}comi"#["eq", "lt", "le", "gt", "ge", "neq"][i]#".s"#p.Letter,
          (zext (setcc (extractelt $a, 0), (extractelt $b, 0), [SETOEQ, SETOLT, SETOLE, SETOGT, SETOGE, SETUNE][i]))>;
  }
  foreach i = 0...2 in {
    defvar flag = ["z", "c", "nzc"][i];
    defvar condition = [(payload CondE), (payload CondB), (payload CondA)][i];
    defm : Rules<"sse41.ptest"#flag, "avx.ptest"#flag#".256", (zext (i1 (X86ptest $a, $b, condition))), HasSSE41>;
    defm : Rules<"", "avx.vtest"#flag#".ps{,.256}", (zext (i1 (X86testps $a, $b, condition)))>;
    defm : Rules<"", "avx.vtest"#flag#".pd{,.256}", (zext (i1 (X86testpd $a, $b, condition)))>;
  }
  defm : Same<"sse.movmsk.ps sse2.movmsk.pd", "avx.movmsk.{ps,pd}.256", sign_mask>;
  defm : Same<"sse2.pmovmskb.128", "avx2.pmovmskb", sign_mask>;

  defm : Same<"sse2.pavg.{b,w}", "avx2.pavg.{b,w}", avgceilu>;
  defm : Same<"sse2.pmadd.wd", "avx2.pmadd.wd", X86pmaddwd>;
  defm : Same<"sse2.pmulh.w", "avx2.pmulh.w", mulhs>;
  defm : Same<"sse2.pmulhu.w", "avx2.pmulhu.w", mulhu>;
  defm : Same<"sse2.psad.bw", "avx2.psad.bw", X86psadbw>;
  defm : Same<"ssse3.phadd.{w,d}.128", "avx2.phadd.{w,d}", X86phadd, HasSSSE3>;
  defm : Same<"ssse3.phsub.{w,d}.128", "avx2.phsub.{w,d}", X86phsub, HasSSSE3>;
  defm : Same<"ssse3.phadd.sw.128", "avx2.phadd.sw", X86phadds, HasSSSE3>;
  defm : Same<"ssse3.phsub.sw.128", "avx2.phsub.sw", X86phsubs, HasSSSE3>;
  defm : Same<"ssse3.pmadd.ub.sw.128", "avx2.pmadd.ub.sw", X86pmaddubsw, HasSSSE3>;
  defm : Same<"ssse3.pmul.hr.sw.128", "avx2.pmul.hr.sw", X86pmulhrsw, HasSSSE3>;
  defm : Same<"ssse3.psign.{b,w,d}.128", "avx2.psign.{b,w,d}", X86psign, HasSSSE3>;
  defm : Same<"sse41.phminposuw", "", X86phminposuw, HasSSE41>;
  defm : SameWithImm<"sse41.mpsadbw", "avx2.mpsadbw", X86mpsadbw, HasSSE41>;

  foreach i = 0...2 in {
    defvar name = ["psll", "psrl", "psra"][i];
    defvar lanes = !if(!eq(i, 2), ".{w,d}", ".{w,d,q}");
    defvar op = [X86vshl, X86vsrl, X86vsra][i];
    defvar each = [X86vshlv, X86vsrlv, X86vsrav][i];
    defm : Same<"sse2."#name#lanes, "avx2."#name#lanes, op>;
    defm : Rules<"sse2."#name#"i"#lanes, "avx2."#name#"i"#lanes, (shiftByScalar op, $a, $b)>;
    defm : Same<"", "avx2."#name#!if(!eq(i, 2), "v.d", "v.{d,q}")#"{,.256}", each>;
  }

  defm : Same<"sse2.packss{wb,dw}.128", "avx2.packss{wb,dw}", X86packss>;
  defm : Same<"sse2.packuswb.128", "avx2.packus{wb,dw}", X86packus>;
  defm : Same<"sse41.packusdw", "", X86packus, HasSSE41>;
  defm : Same<"ssse3.pshuf.b.128", "avx2.pshuf.b", X86pshufb>; // Selection asks for SSSE3.
  defm : Same<"sse41.blendv{ps,pd}", "avx.blendv.{ps,pd}.256", X86blendv, HasSSE41>;
  defm : Same<"sse41.pblendvb", "avx2.pblendvb", X86blendv, HasSSE41>;
  defm : SameWithImm<"sse41.insertps", "", X86insertps, HasSSE41>;
  defm : Same<"", "avx.vpermilvar.{ps,pd}{,.256}", X86permilv>;
  defm : Rules<"", "avx2.perm{d,ps}", (X86permd $b, $a)>;

  defm : Rules<"sse3.ldu.dq", "avx.ldu.dq.256", (load $a), HasSSE3>;
  def : IntrinsicRule<"sse2.maskmov.dqu", (masked_store $a, $c, (setcc $b, 0, SETLT))>;
  foreach name = ["avx.mask?.{ps,pd}{,.256}", "avx2.mask?.{d,q}{,.256}"] in {
    defm : Same<"", !subst("?", "load", name), X86maskload>;
    defm : Rules<"", !subst("?", "store", name), (X86maskstore $c, $a, $b)>;
  }
  def : IntrinsicWithImm<"avx2.gather.{d,q}.{d,q,ps,pd}{,.256}", X86gather, 1, 8>, Requires<[HasAVX2]>;

  def : Intrinsic<"bmi.bextr.{32,64}", X86bextr>, Requires<[HasBMI]>;
  let Predicates = [HasBMI2] in {
    def : Intrinsic<"bmi.bzhi.{32,64}", X86bzhi>;
    def : Intrinsic<"bmi.pdep.{32,64}", X86pdep>;
    def : Intrinsic<"bmi.pext.{32,64}", X86pext>;
  }
  def : IntrinsicRule<"addcarry.{32,64}", (withCarry X86adc, $b, $c, $a)>;
  def : IntrinsicRule<"subborrow.{32,64}", (withCarry X86sbb, $b, $c, $a)>;
  def : Intrinsic<"rdtsc", readcyclecounter>;
  def : Intrinsic<"rdtscp", readCounterAndProcessor>;
  def : Intrinsic<"xgetbv", readExtendedControl>;
}

// For the builder's shuffleBy. PSHUFB gives zero only for an index whose top bit is set.
def : IntrinsicRule<"dagsel.lookup.bytes", (X86pshufb $a, (uaddsat $b, 112))>, Requires<[HasSSSE3]>;
// The importer asks for this for a store that is marked !nontemporal.
def : Intrinsic<"nontemporal.store", X86stream>;
