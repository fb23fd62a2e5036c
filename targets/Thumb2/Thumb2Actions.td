// What becomes of each operation. Whatever is not listed is expanded, and so is
// everything on i8, i16, i64 and vectors, none of which has registers.

// Integers.
def : Legal<[and, or, xor, select, freeze], [i1, i32]>;
def : Legal<[add, sub, mul, mulhu, mulhs, umul_lohi, smul_lohi, shl, srl, sra, rotl, rotr,
             bswap, bitreverse, ctlz, cttz, ctlz_zero_undef, cttz_zero_undef, sub_parts,
             saddo, uaddo, ssubo, usubo, setcc, load, store, assertzext, assertsext], [i32]>;
def : Legal<[smin, smax, umin, umax, abs, abds, abdu, uaddsat, usubsat], [i32]>;
def : Legal<[saddsat, ssubsat], [i32]>, Requires<[HasDSP]>;
def : Custom<[saddsat, ssubsat, uaddsat, usubsat], [i8, i16]>, Requires<[HasDSP]>;
def : Custom<[smin, smax, umin, umax, uaddsat, usubsat], [i64]>;
def : Legal<[zext, sext, anyext], [i32], [i1]>;
def : Legal<[trunc], [i1], [i32]>;
def : Legal<[sext_inreg, extload, sextload, zextload, truncstore], [i32], [i8, i16]>;
def : Custom<[add_parts, shl_parts, srl_parts, sra_parts], [i32]>;
def : Custom<[setcc], [i64]>;
def : Custom<[indexed_load, indexed_store], [i32], [i8, i16, i32]>;

def : Custom<[sdiv, udiv, sdivrem, udivrem], [i32]>;
def : Legal<[sdiv, udiv], [i32]>, Requires<[HasHWDiv]>;
def : Expand<[sdivrem, udivrem], [i32]>, Requires<[HasHWDiv]>;
def : Custom<[sdivrem, udivrem], [i64]>;

// Floats. Without VFP, and for some conversions with it, the run-time ABI's
// helpers do the work.
defvar Floats = [f32, f64];
def : Custom<[fadd, fsub, fmul, fdiv, setcc], Floats>;
def : Custom<[sint_to_fp, uint_to_fp], Floats, [i32, i64]>;
def : Custom<[fp_to_sint, fp_to_uint], [i32, i64], Floats>;
def : Custom<[fpextend], [f64], [f32]>;
def : Custom<[fpround], [f32], [f64]>;
def : Custom<[fpextend], [f32], [f16]>;
def : Custom<[fpround], [f16], Floats>;
def : ExpandCondCodes<[SETONE, SETUEQ], Floats>;
multiclass FloatActions<ValueType vt, Predicate unit> {
  let Predicates = [unit] in {
    def : Legal<[fadd, fsub, fmul, fdiv, fsqrt, fneg, fabs, setcc, select, freeze], [vt]>;
    // VLDR and VSTR fault unless the address is a multiple of four.
    def : Custom<[load, store], [vt]>;
    def : Legal<[fp_to_sint, fp_to_uint, fp_to_sint_sat, fp_to_uint_sat], [i32], [vt]>;
    def : Legal<[sint_to_fp, uint_to_fp], [vt], [i32]>;
  }
  def : Legal<[fma], [vt]>, Requires<[unit, HasVFP4]>;
  def : Legal<!listconcat([fminnum, fmaxnum], !foreach(r, Roundings, r.Node)), [vt]>,
        Requires<[unit, HasVFP5]>;
}
defm : FloatActions<f32, HasVFP>;
defm : FloatActions<f64, HasFP64>;
let Predicates = [HasVFP] in {
  def : Legal<[bitconvert], [f32], [i32]>;
  def : Legal<[bitconvert], [i32], [f32]>;
}
let Predicates = [HasFP64] in {
  def : Legal<[fpextend], [f64], [f32]>;
  def : Legal<[fpround], [f32], [f64]>;
  def : Custom<[bitconvert], [f64], [i64]>;
  def : Custom<[bitconvert], [i64], [f64]>;
}

// Atomics and the rest.
def : Custom<[atomic_load, atomic_store, atomic_cmp_swap], [i32]>;
def : Custom<[atomic_rmw], [i8, i16, i32]>;
def : Custom<[atomic_load, atomic_store, atomic_rmw, atomic_cmp_swap], [i64]>, Requires<[HasAClass]>;
def : Legal<[atomic_fence, prefetch, trap, debugtrap, br_jt], [OtherVT]>;
def : Expand<[br_jt], [OtherVT]>, Requires<[HasExecuteOnly]>;
def : Custom<[tls_address], [i32]>;
