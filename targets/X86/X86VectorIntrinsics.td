// The vector instructions that mostly an intrinsic asks for; see X86Intrinsics.td.

def X86pavg : CommutingNode<"PAVG">;
def X86rcpps : SSENode<"RCPPS", 1>;
def X86rsqrtps : SSENode<"RSQRTPS", 1>;
defm PAVGB   : VectorBinary<0x660FE0, X86pavg, Bytes>;
defm PAVGW   : VectorBinary<0x660FE3, X86pavg, Words>;
defm : VectorPatterns<"PAVGB", avgceilu, Bytes, true>;
defm : VectorPatterns<"PAVGW", avgceilu, Words, true>;
defm RCPPS   : VectorUnary<0x0F53, X86rcpps, Singles>;
defm RSQRTPS : VectorUnary<0x0F52, X86rsqrtps, Singles>;

/// A float as an integer, rounded in the current mode or towards zero. Unlike
/// fp_to_sint, they have a result for every float.
def X86cvt2si  : TargetNode<"CVT2SI", SDTFPToIntOp>;
def X86cvtt2si : TargetNode<"CVTT2SI", SDTFPToIntOp>;
foreach e = ShortEncodings in
foreach p = [Single, Double] in
  foreach w = [W32, W64] in {
    defvar suffix = p.Name#"2SI"#w.Bits;
    def e.Prefix#"CVT"#suffix#rr : SSEInst<e, "cvts"#p.Letter#"2si", !or(p.Prefix, 0x0F2D), (outs w.RC:$dst),
        (ins p.RC:$src), [(set $dst, (X86cvt2si p.RC:$src))], w.Prefixes>;
    def : Pat<(w.VT (X86cvtt2si p.RC:$x)), (In<e, "CVTT"#suffix>.I $x)>, On<e>;
  }

def X86addsub : SSENode<"ADDSUB", 2>;
def X86hadd : SSENode<"HADD", 2>;
def X86hsub : SSENode<"HSUB", 2>;
defm ADDSUBPS : VectorBinary<0xF20FD0, X86addsub, Singles, [HasSSE3]>;
defm ADDSUBPD : VectorBinary<0x660FD0, X86addsub, Doubles, [HasSSE3]>;
defm HADDPS   : VectorBinary<0xF20F7C, X86hadd, Singles, [HasSSE3]>;
defm HADDPD   : VectorBinary<0x660F7C, X86hadd, Doubles, [HasSSE3]>;
defm HSUBPS   : VectorBinary<0xF20F7D, X86hsub, Singles, [HasSSE3]>;
defm HSUBPD   : VectorBinary<0x660F7D, X86hsub, Doubles, [HasSSE3]>;

def X86phadd : SSENode<"PHADD", 2>;
def X86phsub : SSENode<"PHSUB", 2>;
def X86phadds : SSENode<"PHADDS", 2>;
def X86phsubs : SSENode<"PHSUBS", 2>;
def X86psign : SSENode<"PSIGN", 2>;
def X86pmaddubsw : SSENode<"PMADDUBSW", 2>;
def X86pmulhrsw : CommutingNode<"PMULHRSW">;
defm PHADDW    : VectorBinary<0x660F3801, X86phadd, Words, [HasSSSE3]>;
defm PHADDD    : VectorBinary<0x660F3802, X86phadd, Dwords, [HasSSSE3]>;
defm PHADDSW   : VectorBinary<0x660F3803, X86phadds, Words, [HasSSSE3]>;
defm PMADDUBSW : VectorBinary<0x660F3804, X86pmaddubsw, Words, [HasSSSE3]>;
defm PHSUBW    : VectorBinary<0x660F3805, X86phsub, Words, [HasSSSE3]>;
defm PHSUBD    : VectorBinary<0x660F3806, X86phsub, Dwords, [HasSSSE3]>;
defm PHSUBSW   : VectorBinary<0x660F3807, X86phsubs, Words, [HasSSSE3]>;
defm PSIGNB    : VectorBinary<0x660F3808, X86psign, Bytes, [HasSSSE3]>;
defm PSIGNW    : VectorBinary<0x660F3809, X86psign, Words, [HasSSSE3]>;
defm PSIGND    : VectorBinary<0x660F380A, X86psign, Dwords, [HasSSSE3]>;
defm PMULHRSW  : VectorBinary<0x660F380B, X86pmulhrsw, Words, [HasSSSE3]>;

def X86dpp : SSENode<"DPP", 2>;
def X86phminposuw : SSENode<"PHMINPOSUW", 1>;
def X86mpsadbw : SSENode<"MPSADBW", 2>;
defm PHMINPOSUW : VectorUnary<0x660F3841, X86phminposuw, Words, [HasSSE41], ShortEncodings>;
defm DPPS    : VectorBinaryImm<0x660F3A40, X86dpp, Singles, [HasSSE41]>;
defm DPPD    : VectorBinaryImm<0x660F3A41, X86dpp, Doubles, [HasSSE41], ShortEncodings>;
defm MPSADBW : VectorBinaryImm<0x660F3A42, X86mpsadbw, Words, [HasSSE41]>;

/// Whether the X86 condition in the payload holds after a test of all bits, or of the signs.
class TestNode<string name> : VectorNode<name, 2> {
  let TypeProfile = SDTypeProfile<1, 2, [SDTCisVT<0, i1>, SDTCisVec<1>, SDTCisVec<2>, SDTCisSameSizeAs<2, 1>]>;
}
def X86ptest : TestNode<"PTEST">;
def X86testps : TestNode<"TESTPS">;
def X86testpd : TestNode<"TESTPD">;
multiclass VectorTest<int opcode, SDNode op, list<VectorEncoding> encodings> {
  foreach e = encodings in {
    let Defs = [EFLAGS], isCompare = true in
    def e.Prefix#NAME#e.Suffix#rr : SSEInst<e, !tolower(NAME), opcode, (outs), (ins e.RC:$dst, e.RC:$src)>;
    def : Pattern<(op:$n e.RC:$a, $b), [(!cast<Instruction>(e.Prefix#NAME#e.Suffix#"rr") $a, $b), (SETCCr (payload $n))]>,
        On<e, [HasSSE41]>;
  }
}
defm PTEST  : VectorTest<0x660F3817, X86ptest, AllEncodings>;
defm TESTPS : VectorTest<0x660F380E, X86testps, VEXEncodings>;
defm TESTPD : VectorTest<0x660F380F, X86testpd, VEXEncodings>;

/// The comparisons of strings, which end at a zero or have their lengths in EAX and EDX. Each
/// gives an index, a mask or one of five flags.
multiclass Strings<int opcode, dag uses, list<ValueType> types> {
  defvar operands = !setdagop(!dag(ops, ?, !foreach(i, !range(types), !getdagname(uses, i))), ops);
  foreach e = ShortEncodings in
  foreach kind = ["I", "M"] in {
    defvar own = !add(opcode, !eq(kind, "I"));
    let Defs = [EFLAGS] in
    def e.Prefix#NAME#kind#rr : X86Inst<(outs !if(!eq(kind, "I"), InECX, InXMM0):$dst),
        !con(uses, (ins u8imm:$imm)), e.Letter#!tolower(NAME#kind)#"\t$imm, $src, $a",
        (encode !if(e.IsVEX, (vex NoPrefix, own, $a, 0, $src), (modrm NoPrefix, own, $a, $src)),
                (immediate 1, $imm))>;
  }
  foreach i = 0...6 in {
    defvar result = ["I", "M", "IA", "IC", "IO", "IS", "IZ"][i];
    defvar flag = [0, 0, CondA, CondB, CondO, CondS, CondE][i];
    defvar op = TargetNode<NAME#result, SDTypeProfile<1, !size(types), !listconcat(
        [SDTCisVT<0, !if(!eq(i, 1), v16i8, i32)>], !foreach(j, !range(types), SDTCisVT<!add(j, 1), types[j]>))>>;
    def : IntrinsicWithImm<"x86.sse42."#!tolower(NAME#result)#"128", op>, Requires<[HasSSE42]>;
    foreach e = ShortEncodings in {
      defvar run = !setdagop(!con(operands, (ops (payload $n))),
          !cast<Instruction>(e.Prefix#NAME#!substr(result, 0, 1)#"rr"));
      def : Pattern<(node:$n !setdagop(operands, op)), !if(!lt(i, 2), [run],
                    [(resultOf:$index 0, run), (MOVZX32rr8 (SETCCr flag))])>,
            On<e, [HasSSE42]>;
    }
  }
}
defm PCMPISTR : Strings<0x660F3A62, (ins VR128:$a, VR128:$src), [v16i8, v16i8]>;
defm PCMPESTR : Strings<0x660F3A60, (ins VR128:$a, InEAX:$m, VR128:$src, InEDX:$k), [v16i8, i32, v16i8, i32]>;

/// An instruction that is all there is to the intrinsic of that name.
multiclass Plain<string intrinsic, Instruction I, list<Predicate> needs = []> {
  defvar op = TargetNode<!cast<string>(I), SDTNone, [SDNPSideEffect]>;
  def : Pat<(op), (I)>;
  def : Intrinsic<"x86."#intrinsic, op>, Requires<needs>;
}
class Fixed<int size, int opcode> : X86Inst<(outs), (ins), !tolower(NAME), (encode (rawBytes size, opcode))>;
def LFENCE : Fixed<3, 0x0FAEE8>;
def SFENCE : Fixed<3, 0x0FAEF8>;
def PAUSE  : Fixed<2, 0xF390>;
def EMMS   : Fixed<2, 0x0F77>;
defm : Plain<"sse2.lfence", LFENCE>;
defm : Plain<"sse.sfence", SFENCE>;
defm : Plain<"sse2.mfence", MFENCE>;
defm : Plain<"sse2.pause", PAUSE>;
defm : Plain<"mmx.emms", EMMS>;
defm : Plain<"avx.vzeroupper", VZEROUPPER, [HasAVX]>;
defm : Plain<"avx.vzeroall", VZEROALL, [HasAVX]>;

multiclass AddressEffect<string intrinsic, int digit, SDNodeProperty access> {
  defvar op = TargetNode<NAME, SDTUsePtr, [SDNPSideEffect, access]>;
  def NAME : X86Inst<(outs), (ins anymem:$p), !tolower(NAME)#"\t$p",
      (encode (modrm NoPrefix, 0x0FAE, digit, $p)), [(op addr:$p)]>;
  def : Intrinsic<"x86."#intrinsic, op>;
}
defm LDMXCSR : AddressEffect<"sse.ldmxcsr", 2, SDNPMayLoad>;
defm STMXCSR : AddressEffect<"sse.stmxcsr", 3, SDNPMayStore>;
defm CLFLUSH : AddressEffect<"sse2.clflush", 7, SDNPMayLoad>;
