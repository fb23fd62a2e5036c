// What becomes of each scalar operation. Whatever is not listed is expanded.

defvar Ints = [i8, i16, i32, i64];
defvar NarrowInts = [i8, i16];
defvar WideInts = [i32, i64];
defvar Floats = [f32, f64];

// Integers.
def : Legal<[and, or, xor, select, freeze], !listconcat([i1], Ints)>;
def : Legal<[add, sub, mul, shl, srl, sra, rotl, rotr, setcc, load, store,
             assertzext, assertsext, saddo, uaddo, ssubo, usubo, smulo, umulo,
             saddsat, uaddsat, ssubsat, usubsat, abds, abdu], Ints>;
defvar Divisions = [sdiv, udiv, srem, urem, sdivrem, udivrem];
defvar PartialCounts = [ctlz_zero_undef, cttz_zero_undef];
def : Legal<!listconcat(Divisions, PartialCounts), WideInts>;
def : Promote<!listconcat(Divisions, PartialCounts, [ctlz, cttz, ctpop]), NarrowInts>;
def : Legal<[mulhu, mulhs, umul_lohi, smul_lohi, fshl, fshr, bswap, ctlz, cttz], WideInts>;
def : Legal<[bswap], [i16]>;
def : Legal<[add_parts, sub_parts], [i64]>;
def : Legal<[ctpop], WideInts>, Requires<[HasPOPCNT]>;
def : Custom<[parity], NarrowInts>;
def : Custom<[parity], WideInts>, Requires<[NoPOPCNT]>;
def : Custom<[ctlz_zero_undef], NarrowInts>, Requires<[NoLZCNT]>;

foreach i = !range(Ints) in {
  defvar narrower = !foreach(j, !range(i), Ints[j]);
  def : Legal<[zext, sext, anyext], [Ints[i]], !listconcat([i1], narrower)>;
  def : Legal<[trunc], !listconcat([i1], narrower), [Ints[i]]>;
  if !gt(i, 0) then
    def : Legal<[sext_inreg, extload, sextload, zextload, truncstore], [Ints[i]], narrower>;
}

// SSE floats. After UCOMISD, only "above" tells an ordered result from a NaN.
def : Legal<[fadd, fsub, fmul, fdiv, fsqrt, fneg, fabs, fcopysign, setcc, select, freeze,
             load, store], Floats>;
def : ExpandCondCodes<[SETOLT, SETOLE, SETUGT, SETUGE], Floats>;
def : Legal<!foreach(r, Roundings, r.Node), Floats>, Requires<[HasSSE41]>;
def : Legal<[fpextend], [f64], [f32]>;
def : Legal<[fpround], [f32], [f64]>;
def : Legal<[fp_to_sint], WideInts, Floats>;
def : Legal<[sint_to_fp], Floats, WideInts>;
foreach i = [0, 1] in {
  def : Legal<[bitconvert], [Floats[i]], [WideInts[i]]>;
  def : Legal<[bitconvert], [WideInts[i]], [Floats[i]]>;
}

// long double.
def : Custom<[fadd, fsub, fmul, fdiv, fsqrt, setcc], [f80]>;
def : Custom<[fpextend], [f80], Floats>;
def : Custom<[fpround], Floats, [f80]>;
def : Custom<[sint_to_fp], [f80], [i64]>;
def : Custom<[fp_to_sint], [i64], [f80]>;

// Atomics, the stack and the rest.
def : Legal<[atomic_load, atomic_store, atomic_cmp_swap], Ints>;
def : Custom<[atomic_rmw], Ints>;
def : Custom<[atomic_cmp_swap], [i128]>, Requires<[HasCX16]>;
def : Custom<[atomic_load], [i128]>, Requires<[HasCX16, HasAVX]>;
def : Legal<[atomic_fence, compiler_barrier, prefetch, trap, debugtrap,
             br_jt], [OtherVT]>;
def : Custom<[frameaddr, returnaddr, tls_address], [i64]>;
def : Custom<[vacopy], [OtherVT]>;
def : Custom<[vaarg], [i8, i16, i32, i64, i128, f32, f64, f80, f128]>;
