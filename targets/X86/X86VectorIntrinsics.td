// The instructions that only an intrinsic asks for; see X86VectorIntrinsics.cpp.

def X86pavg : VectorNode<"PAVG", 2, [SDNPCommutative]>;
defm PAVGB : Binary128<0x660FE0, X86pavg, v16i8>;
defm PAVGW : Binary128<0x660FE3, X86pavg, v8i16>;
defm RCPPS    : Unary128<0x0F53, VectorNode<"RCPPS", 1>, v4f32>;
defm RSQRTPS  : Unary128<0x0F52, VectorNode<"RSQRTPS", 1>, v4f32>;
defm CVTPS2DQ : Unary128<0x660F5B, VectorNode<"CVTPS2DQ", 1>, v4i32>;
defm CVTPD2DQ : Unary128<0xF20FE6, VectorNode<"CVTPD2DQ", 1>, v4i32>;

/// A float as an integer, rounded in the current mode or towards zero. Unlike
/// fp_to_sint, they have a result for every float.
def X86cvt2si  : TargetNode<"CVT2SI", SDTFPToIntOp>;
def X86cvtt2si : TargetNode<"CVTT2SI", SDTFPToIntOp>;
foreach p = [Single, Double] in
  foreach w = [W32, W64] in {
    defvar suffix = p.Name#"2SI"#w.Bits#"rr";
    def CVT#suffix : SSEInst<"cvts"#p.Letter#"2si", !or(p.Prefix, 0x0F2D), (outs w.RC:$dst),
        (ins p.RC:$src), [(set $dst, (X86cvt2si p.RC:$src))], w.Prefixes>;
    def : Pat<(w.VT (X86cvtt2si p.RC:$x)), (!cast<Instruction>("CVTT"#suffix) $x)>;
  }

def X86phadd : VectorNode<"PHADD", 2>;
def X86phsub : VectorNode<"PHSUB", 2>;
def X86psign : VectorNode<"PSIGN", 2>;
let Predicates = [HasSSSE3] in {
  defm PHADDW    : Binary128<0x660F3801, X86phadd, v8i16>;
  defm PHADDD    : Binary128<0x660F3802, X86phadd, v4i32>;
  defm PHADDSW   : Binary128<0x660F3803, VectorNode<"PHADDS", 2>, v8i16>;
  defm PMADDUBSW : Binary128<0x660F3804, VectorNode<"PMADDUBSW", 2>, v8i16>;
  defm PHSUBW    : Binary128<0x660F3805, X86phsub, v8i16>;
  defm PHSUBD    : Binary128<0x660F3806, X86phsub, v4i32>;
  defm PHSUBSW   : Binary128<0x660F3807, VectorNode<"PHSUBS", 2>, v8i16>;
  defm PSIGNB    : Binary128<0x660F3808, X86psign, v16i8>;
  defm PSIGNW    : Binary128<0x660F3809, X86psign, v8i16>;
  defm PSIGND    : Binary128<0x660F380A, X86psign, v4i32>;
  defm PMULHRSW  : Binary128<0x660F380B, VectorNode<"PMULHRSW", 2, [SDNPCommutative]>, v8i16>;
}

def X86dpp : VectorNode<"DPP", 2>;
def X86insertps : VectorNode<"INSERTPS", 2>;
/// Whether the X86 condition in the payload holds after a PTEST.
def X86ptest : TargetNode<"PTEST",
    SDTypeProfile<1, 2, [SDTCisVT<0, i1>, SDTCisVec<1>, SDTCisVec<2>]>>;
let Predicates = [HasSSE41] in {
  defm PHMINPOSUW : Unary128<0x660F3841, VectorNode<"PHMINPOSUW", 1>, v8i16>;
  defm DPPS    : Binary128Imm<0x660F3A40, X86dpp, v4f32>;
  defm DPPD    : Binary128Imm<0x660F3A41, X86dpp, v2f64>;
  defm MPSADBW : Binary128Imm<0x660F3A42, VectorNode<"MPSADBW", 2>, v8i16>;
  // From memory, it would ignore the choice of a source lane.
  let Constraints = "$a = $dst" in
  def INSERTPSrr : VectorInst<"insertps", 0x660F3A21, (ins VR128:$a, VR128:$src), true>;
  def : Pat<(v4f32 (X86insertps:$n $a, $b)), (INSERTPSrr $a, $b, (payload $n))>;
  let Defs = [EFLAGS] in
  def PTESTrr : SSEInst<"ptest", 0x660F3817, (outs), (ins VR128:$dst, VR128:$src)>;
  def : Pattern<(X86ptest:$n $a, $b), [(PTESTrr $a, $b), (SETCCr (payload $n))]>;
}

class PartialFence<string name, int opcode>
    : X86Inst<(outs), (ins), !tolower(name), (encode (rawBytes 3, opcode)),
              [(TargetNode<name, SDTNone, [SDNPSideEffect]>)]>;
def LFENCE : PartialFence<"LFENCE", 0x0FAEE8>;
def SFENCE : PartialFence<"SFENCE", 0x0FAEF8>;
def : Pat<(TargetNode<"MFENCE", SDTNone, [SDNPSideEffect]>), (MFENCE)>;
def PAUSE : X86Inst<(outs), (ins), "pause", (encode (rawBytes 2, 0xF390)),
                    [(TargetNode<"PAUSE", SDTNone, [SDNPSideEffect]>)]>;

class AddressEffect<int digit, SDNodeProperty access>
    : X86Inst<(outs), (ins anymem:$p), !tolower(NAME)#"\t$p",
              (encode (modrm NoPrefix, 0x0FAE, digit, $p)),
              [(TargetNode<NAME, SDTUsePtr, [SDNPSideEffect, access]> addr:$p)]>;
def LDMXCSR : AddressEffect<2, SDNPMayLoad>;
def STMXCSR : AddressEffect<3, SDNPMayStore>;
def CLFLUSH : AddressEffect<7, SDNPMayLoad>;
