// Masked loads and stores, and gathers, which touch only the lanes whose mask has its top
// bit set; and streaming stores.

def : Custom<[masked_load, masked_store], [AnyDwords, AnyQwords]>, Requires<[HasAVX]>;
def : Custom<[masked_gather], [v4i32, v4f32, v4i64, v4f64]>, Requires<[HasAVX2]>;

/// (address, mask) The other lanes are zero.
def X86maskload : TargetNode<"MASKLOAD",
    SDTypeProfile<1, 2, [SDTCisVec<0>, SDTCisPtrTy<1>, SDTCisVec<2>, SDTCisSameSizeAs<2, 0>]>, [SDNPMayLoad]>;
/// (value, address, mask)
def X86maskstore : TargetNode<"MASKSTORE",
    SDTypeProfile<0, 3, [SDTCisVec<0>, SDTCisPtrTy<1>, SDTCisVec<2>, SDTCisSameSizeAs<2, 0>]>, [SDNPMayStore]>;

multiclass MaskedMove<int opcode, LaneKind vt> {
  foreach e = VEXEncodings in {
    def "V"#NAME#e.Suffix#rm : SSEInst<e, !tolower(NAME), opcode, (outs e.RC:$dst), (ins e.RC:$a, anymem:$src),
        [(set $dst, (vt (X86maskload addr:$src, $a)))]>;
    def "V"#NAME#e.Suffix#mr : SSEStore<e, !tolower(NAME), !add(opcode, 2), (outs),
        (ins anymem:$dst, e.RC:$a, e.RC:$src), [(X86maskstore (e.RC vt:$src), addr:$dst, $a)]>;
  }
}
defm MASKMOVPS : MaskedMove<0x660F382C, AnyDwords>;
defm MASKMOVPD : MaskedMove<0x660F382D, AnyQwords>;

/// (other lanes, base, indices, mask) The payload is the scale of the indices.
def X86gather : TargetNode<"GATHER", SDTypeProfile<1, 4, [SDTCisVec<0>, SDTCisSameAs<1, 0>, SDTCisPtrTy<2>,
    SDTCisVec<3>, SDTCisVec<4>, SDTCisSameSizeAs<4, 0>]>, [SDNPMayLoad]>;
def scale : RangedImmediate<1, 8> { let PrintMethod = "printScale"; }

/// It clears the mask. No two of its vectors may share a register.
multiclass Gather<int opcode, int prefixes, LaneKind vt, LaneKind indices> {
  foreach e = VEXEncodings in {
    defvar data = !if(!and(!eq(vt, AnyDwords), !eq(indices, Qwords)), VR128, e.RC);
    defvar index = !if(!and(!eq(vt, AnyQwords), !eq(indices, Dwords)), VR128, e.RC);
    let Constraints = "$a = $dst, $mask = $cleared, @earlyclobber $dst, @earlyclobber $cleared" in
    def "V"#NAME#e.Suffix : X86Inst<(outs data:$dst, data:$cleared),
        (ins data:$a, GR64:$base, index:$index, data:$mask, scale:$scale),
        "v"#!tolower(NAME)#"\t$mask, ($base,$index,$scale), $dst",
        (encode (vsib !or(prefixes, e.Prefixes), opcode, $dst, $mask, $base, $index, $scale))>;
    def : Pat<(vt (X86gather:$n data:$a, $base, (indices index:$index), $mask)),
              (!cast<Instruction>(e.Prefix#NAME#e.Suffix) $a, $base, $index, $mask, (payload $n))>, Requires<[HasAVX2]>;
  }
}
defm GATHERDPS : Gather<0x660F3892, NoPrefix, AnyDwords, Dwords>;
defm GATHERQPS : Gather<0x660F3893, NoPrefix, AnyDwords, Qwords>;
defm GATHERDPD : Gather<0x660F3892, RexW, AnyQwords, Dwords>;
defm GATHERQPD : Gather<0x660F3893, RexW, AnyQwords, Qwords>;

/// (value, address) The store goes past the caches. A vector must be aligned.
def X86stream : TargetNode<"STREAM", SDTypeProfile<0, 2, [SDTCisPtrTy<1>]>, [SDNPMayStore]>;
foreach e = AllEncodings in
  def e.Prefix#"MOVNTPS"#e.Suffix#"mr" : SSEStore<e, "movntps", 0x0F2B, (outs), (ins e.Mem:$dst, e.RC:$src),
      [(X86stream e.RC:$src, addr:$dst)]>;
foreach w = [W32, W64] in
  def MOVNTI#w.Bits#mr : X86Inst<(outs), (ins w.Mem:$dst, w.RC:$src), "movnti"#w.Suffix#"\t$src, $dst",
      (encode (modrm w.Prefixes, 0x0FC3, $src, $dst)), [(X86stream (w.VT w.RC:$src), addr:$dst)]>;
