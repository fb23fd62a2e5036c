// The instructions that move lanes. X86VectorShuffles.cpp chooses among them.

/// The lanes of the low or high halves of two vectors, alternately.
def X86unpckl : VectorNode<"UNPCKL", 2>;
def X86unpckh : VectorNode<"UNPCKH", 2>;
defm PUNPCKLBW  : Binary128<0x660F60, X86unpckl, v16i8>;
defm PUNPCKLWD  : Binary128<0x660F61, X86unpckl, v8i16>;
defm PUNPCKLDQ  : Binary128<0x660F62, X86unpckl, v4i32>;
defm PUNPCKLQDQ : Binary128<0x660F6C, X86unpckl, v2i64>;
defm UNPCKLPS   : Binary128<0x0F14, X86unpckl, v4f32>;
defm UNPCKLPD   : Binary128<0x660F14, X86unpckl, v2f64>;
defm PUNPCKHBW  : Binary128<0x660F68, X86unpckh, v16i8>;
defm PUNPCKHWD  : Binary128<0x660F69, X86unpckh, v8i16>;
defm PUNPCKHDQ  : Binary128<0x660F6A, X86unpckh, v4i32>;
defm PUNPCKHQDQ : Binary128<0x660F6D, X86unpckh, v2i64>;
defm UNPCKHPS   : Binary128<0x0F15, X86unpckh, v4f32>;
defm UNPCKHPD   : Binary128<0x660F15, X86unpckh, v2f64>;

let Constraints = "$a = $dst" in
def MOVHPSrm : SSEInst<"movhps", 0x0F16, (outs VR128:$dst), (ins VR128:$a, i64mem:$src),
    [(set $dst, (TypeChoice<[v2i64, v2f64]> (X86unpckl $a,
                    (scalar_to_vector (TypeChoice<[i64, f64]> (load addr:$src))))))]>;

/// An unpack with zeros. It has the type of the wider lanes, whose upper bits are
/// then known.
def X86zextl : VectorNode<"ZEXTL", 1>;
def X86zexth : VectorNode<"ZEXTH", 1>;
multiclass ZeroExtendHalf<ValueType vt, string lanes> {
  def : Pat<(vt (X86zextl $a)), (!cast<Instruction>("PUNPCKL"#lanes#"rr") $a, (ZEROV))>;
  def : Pat<(vt (X86zexth $a)), (!cast<Instruction>("PUNPCKH"#lanes#"rr") $a, (ZEROV))>;
}
defm : ZeroExtendHalf<v8i16, "BW">;
defm : ZeroExtendHalf<v4i32, "WD">;
defm : ZeroExtendHalf<v2i64, "DQ">;

class ExtendLanes<string mnemonic, int opcode, dag shape>
    : SSEInst<mnemonic, opcode, (outs VR128:$dst), (ins VR128:$src), [(set $dst, shape)]>,
      Requires<[HasSSE41]>;
def PMOVZXBWrr : ExtendLanes<"pmovzxbw", 0x660F3830, (v8i16 (X86zextl $src))>;
def PMOVZXWDrr : ExtendLanes<"pmovzxwd", 0x660F3833, (v4i32 (X86zextl $src))>;
def PMOVZXDQrr : ExtendLanes<"pmovzxdq", 0x660F3835, (v2i64 (X86zextl $src))>;
def PMOVZXBDrr : ExtendLanes<"pmovzxbd", 0x660F3831,
                             (v4i32 (X86zextl (v8i16 (X86zextl $src))))>;
def PMOVZXWQrr : ExtendLanes<"pmovzxwq", 0x660F3834,
                             (v2i64 (X86zextl (v4i32 (X86zextl $src))))>;

/// The lanes of two vectors at half the width, with signed or unsigned saturation.
def X86packss : VectorNode<"PACKSS", 2>;
def X86packus : VectorNode<"PACKUS", 2>;
defm PACKSSWB : Binary128<0x660F63, X86packss, v16i8>;
defm PACKSSDW : Binary128<0x660F6B, X86packss, v8i16>;
defm PACKUSWB : Binary128<0x660F67, X86packus, v16i8>;
let Predicates = [HasSSE41] in
defm PACKUSDW : Binary128<0x660F382B, X86packus, v8i16>;

defm PSHUFD  : Unary128Imm<0x660F70, VectorNode<"PSHUFD", 1>, v4i32>;
defm PSHUFLW : Unary128Imm<0xF20F70, VectorNode<"PSHUFLW", 1>, v8i16>;
defm PSHUFHW : Unary128Imm<0xF30F70, VectorNode<"PSHUFHW", 1>, v8i16>;
defm SHUFPS  : Binary128Imm<0x0FC6, VectorNode<"SHUFPS", 2>, v4f32>;
let Predicates = [HasSSSE3] in {
  defm PSHUFB  : Binary128<0x660F3800, VectorNode<"PSHUFB", 2>, v16i8>;
  defm PALIGNR : Binary128Imm<0x660F3A0F, VectorNode<"PALIGNR", 2>, v16i8>;
}
let Predicates = [HasSSE41] in {
  defm PBLENDW : Binary128Imm<0x660F3A0E, VectorNode<"PBLENDW", 2>, v8i16>;
  defm BLENDPS : Binary128Imm<0x660F3A0C, VectorNode<"BLENDPS", 2>, v4f32>;
}

/// The first vector, with the first lane of the second. From memory, these two
/// instructions would clear the other lanes.
def X86movs : VectorNode<"MOVS", 2>;
let Constraints = "$a = $dst" in {
  def MOVSSrr : SSEInst<"movss", 0xF30F10, (outs VR128:$dst), (ins VR128:$a, VR128:$src),
      [(set $dst, (v4f32 (X86movs $a, $src)))]>;
  def MOVSDrr : SSEInst<"movsd", 0xF20F10, (outs VR128:$dst), (ins VR128:$a, VR128:$src),
      [(set $dst, (v2f64 (X86movs $a, $src)))]>;
}
/// Clears the upper half.
def X86movq : VectorNode<"MOVQ", 1>;
def MOVQrr : SSEInst<"movq", 0xF30F7E, (outs VR128:$dst), (ins VR128:$src),
    [(set $dst, (v2i64 (X86movq $src)))]>;
def : Pat<(v2i64 (X86movq (scalar_to_vector (i64 (load addr:$p))))), (MOVQrm $p)>;
def : Pat<(v2i64 (X86movq (scalar_to_vector i64:$x))), (MOVQ64rr $x)>;

def : Pat<(extractelt v4i32:$v, imm:$lane), (MOVD2Irr (PSHUFDrr $v, $lane))>;
def : Pat<(extractelt v4f32:$v, imm:$lane), (PSHUFDrr $v, $lane)>;
def : Pat<(extractelt v2i64:$v, imm), (MOVQ2Irr (PSHUFDrr $v, 0xEE))>;
def : Pat<(extractelt v2f64:$v, imm), (PSHUFDrr $v, 0xEE)>;
