// Moves between vectors, their halves, scalars and memory.

// Whole vectors. MOVUPS is as quick as MOVAPS on an address that is aligned.

def : Legal<[load, store], [IntVector, FloatVector]>;
foreach rc = [VR128, VR256] in {
  def : Legal<[bitconvert], rc.RegTypes, rc.RegTypes>;
  def : Pat<(rc (bitconvert rc:$v)), (reuse $v)>;
}

def poolableVector : ComplexPattern<vAny, 3, "selectPooledConstant", [build_vector]>;
foreach e = AllEncodings in {
  def : Pat<(e.RC (load addr:$p)), (In<e, "MOVUPS", "rm">.I $p)>, On<e>;
  def : Pat<(store e.RC:$v, addr:$p), (In<e, "MOVUPS", "mr">.I $p, $v)>, On<e>;
  let isReMaterializable = true in
  def e.Prefix#"MOVAPS"#e.Suffix#"const" : SSEInst<e, "movaps", 0x0F28, (outs e.RC:$dst), (ins e.Mem:$src),
      [(set $dst, poolableVector:$src)]>;
  def e.Prefix#"ONESV"#e.Suffix : Fill<e, "pcmpeqd", 0x660F76, e.RC, (node allOnes)>, On<e, [], HasAVX2>;
}
foreach e = ShortEncodings in
  def e.Prefix#"ZEROV" : Fill<e, "xorps", 0x0F57, VR128, (node allZeros)>;
// With VEX, writing 128 bits clears the rest.
def : Pat<(VR256 allZeros), (VZEROV)>, On<VEX256>;
class Zeros<VectorEncoding e> {
  dag Value = !if(e.IsVEX, (VZEROV), (ZEROV));
}

/// Clears the upper half of every register, which spares code without VEX a wait for them.
let hasSideEffects = true, Defs = XMMRange<0, 15>.List in {
  def VZEROUPPER : X86Inst<(outs), (ins), "vzeroupper", (encode (rawBytes 3, 0xC5F877))>;
  def VZEROALL : X86Inst<(outs), (ins), "vzeroall", (encode (rawBytes 3, 0xC5FC77))>;
}
/// The last pass puts it where only lower halves are live.
let hasSideEffects = true in
def VZEROUPPERlast : X86Inst<(outs), (ins), "vzeroupper", (encode (rawBytes 3, 0xC5F877))>;

// Halves. X86LongShuffles.cpp leaves only these shapes.

def : Custom<[concat_vectors, insert_subvector], VR256.RegTypes>;
def : Custom<[extract_subvector], VR128.RegTypes>;

def lowHalf : PayloadIs<extract_subvector, (Equal Payload, 0)>;
def highHalf : PayloadIs<extract_subvector, (Equal Payload, (If (Equal Width, 8), 16,
    (If (Equal Width, 16), 8, (If (Equal Width, 32), 4, 2))))>;
def intoLowHalf : PatFrag<(ops node:$x), (insert_subvector (undef), node:$x)> {
  let Condition = (Equal Payload, 0);
}

def VEXTRACTF128rr : SSEStore<VEX256, "extractf128", 0x660F3A19, (outs VR128:$dst), (ins VR256:$src, u8imm:$imm)>;
let mayStore = true in
def VEXTRACTF128mr : SSEStore<VEX256, "extractf128", 0x660F3A19, (outs),
    (ins i128mem:$dst, VR256:$src, u8imm:$imm)>;
def VINSERTF128rr : SSEInst<VEX256, "insertf128", 0x660F3A18, (outs VR256:$dst),
    (ins VR256:$a, VR128:$src, u8imm:$imm)>;
let mayLoad = true in
def VINSERTF128rm : SSEInst<VEX256, "insertf128", 0x660F3A18, (outs VR256:$dst),
    (ins VR256:$a, i128mem:$src, u8imm:$imm)>;
/// A move that is there to clear the upper half, so never a mere copy.
def VMOVAPSlow : SSEInst<VEX128, "movaps", 0x0F28, (outs VR128:$dst), (ins VR128:$src)>;

let Predicates = [HasAVX] in {
  def : Pat<(VR128 (lowHalf VR256:$v)), (reuse $v)>;
  def : Pat<(VR128 (highHalf VR256:$v)), (VEXTRACTF128rr $v, 1)>;
  def : Pat<(store (oneuse (VR128 (highHalf VR256:$v))), addr:$p), (VEXTRACTF128mr $p, $v, 1)>;
  def : Pat<(VR256 (intoLowHalf VR128:$v)), (reuse $v)>;
  foreach i = !range(VR128.RegTypes) in {
    defvar half = VR128.RegTypes[i];
    defvar whole = VR256.RegTypes[i];
    def : Pat<(whole (concat_vectors half:$a, half:$b)), (VINSERTF128rr $a, $b, 1)>;
    def : Pat<(whole (concat_vectors half:$a, (half (load addr:$p)))), (VINSERTF128rm $a, $p, 1)>;
    def : Pat<(whole (concat_vectors half:$a, (half allZeros))), (VMOVAPSlow $a)>;
    def : Pat<(whole (concat_vectors (half (load addr:$p)), (half allZeros))), (VMOVUPSrm $p)>;
  }
}

// Scalars into lanes, and lanes into scalars. X86VectorShuffles.td has those that
// need a shuffle first.

def : Legal<[scalar_to_vector], VR128.RegTypes>;
def : Custom<[scalar_to_vector], VR256.RegTypes>;
def : Custom<[build_vector, insertelt, extractelt, vector_shuffle], [IntVector, FloatVector]>;

/// An i32 in the first lane, and zeros in the others.
def X86movd : TargetNode<"MOVD", SDTypeProfile<1, 1, [SDTCisVT<0, v4i32>, SDTCisVT<1, i32>]>>;
def intoFirstLane : PatFrags<(ops node:$x), [(scalar_to_vector node:$x), (X86movd node:$x)]>;
/// A vector that starts with so many bits of memory.
class StartsWith<int width> : PatFrag<(ops node:$p), (ShortVector (scalar_to_vector
    (TypeChoice<!cond(!eq(width, 64): [i64, f64], !eq(width, 32): [i32, f32],
                      true: [!cast<ValueType>("i"#width)])> (load addr:$p))))>;

/// The lane that the payload names, zero-extended.
def SDTExtractLane : SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVT<1, ShortVector>]>;
def X86pextrb : TargetNode<"PEXTRB", SDTExtractLane>;
def X86pextrw : TargetNode<"PEXTRW", SDTExtractLane>;
def laterLane : ImmWhere<iAny, (NotEqual Imm, 0)>;

def : Pat<(VR128 (scalar_to_vector fAny:$x)), (reuse $x)>;
def : Pat<(fAny (extractelt VR128:$v, 0)), (reuse $v)>;
def : Pat<(fAny (bitconvert (extractelt TypeChoice<[v4i32, v2i64]>:$v, 0))), (reuse $v)>;
def : Pat<(TypeChoice<[v4i32, v2i64]> (scalar_to_vector (bitconvert fAny:$x))), (reuse $x)>;

multiclass InsertLane<int opcode, ValueType vt, IntWidth w, IntWidth from, list<Predicate> needs> {
  foreach e = ShortEncodings in {
    def e.Prefix#NAME#rm : SSEInst<e, !tolower(NAME), opcode, (outs VR128:$dst),
        (ins VR128:$a, w.Mem:$src, u8imm:$imm),
        [(set $dst, (insertelt vt:$a, (load addr:$src), imm:$imm))], from.Prefixes>, On<e, needs>;
    def e.Prefix#NAME#rr : SSEInst<e, !tolower(NAME), opcode, (outs VR128:$dst),
        (ins VR128:$a, from.RC:$src, u8imm:$imm), [], from.Prefixes>;
    def : Pat<(insertelt vt:$a, $x, imm:$lane), (!cast<Instruction>(e.Prefix#NAME#e.Suffix#"rr") $a, $x, $lane)>,
        On<e, needs>;
  }
}
defm PINSRW : InsertLane<0x660FC4, v8i16, W16, W32, []>;
defm PINSRB : InsertLane<0x660F3A20, v16i8, W8, W32, [HasSSE41]>;
defm PINSRD : InsertLane<0x660F3A22, v4i32, W32, W32, [HasSSE41]>;
defm PINSRQ : InsertLane<0x660F3A22, v2i64, W64, W64, [HasSSE41]>;

foreach e = ShortEncodings in {
  defvar V = e.Prefix;
  def V#"MOVDrm" : SSEInst<e, "movd", 0x660F6E, (outs VR128:$dst), (ins i32mem:$src),
      [(set $dst, (v4i32 (intoFirstLane (load addr:$src))))]>;
  def V#"MOVQrm" : SSEInst<e, "movq", 0xF30F7E, (outs VR128:$dst), (ins i64mem:$src),
      [(set $dst, (v2i64 (scalar_to_vector (load addr:$src))))]>;
  def V#"MOVDrr" : SSEInst<e, "movd", 0x660F6E, (outs VR128:$dst), (ins GR32:$src)>;
  def V#"MOVQ64rr" : SSEInst<e, "movq", 0x660F6E, (outs VR128:$dst), (ins GR64:$src),
      [(set $dst, (v2i64 (scalar_to_vector $src)))], RexW>;
  def : Pat<(VR128 (intoFirstLane UpTo32:$x)), (In<e, "MOVD">.I $x)>, On<e>;

  def V#"MOVDmr" : SSEStore<e, "movd", 0x660F7E, (outs), (ins i32mem:$dst, VR128:$src),
      [(store (extractelt v4i32:$src, 0), addr:$dst)]>;
  def V#"MOVLPSmr" : SSEStore<e, "movlps", 0x0F13, (outs), (ins i64mem:$dst, VR128:$src),
      [(store (extractelt v2i64:$src, 0), addr:$dst)]>;
  def V#"MOVHPSmr" : SSEStore<e, "movhps", 0x0F17, (outs), (ins i64mem:$dst, VR128:$src),
      [(store (extractelt TypeChoice<[v2i64, v2f64]>:$src, 1), addr:$dst)]>;
  def V#"MOVD2Irr" : SSEStore<e, "movd", 0x660F7E, (outs GR32:$dst), (ins VR128:$src),
      [(set $dst, (extractelt VR128:$src, 0))]>;
  def V#"MOVQ2Irr" : SSEStore<e, "movq", 0x660F7E, (outs GR64:$dst), (ins VR128:$src),
      [(set $dst, (extractelt VR128:$src, 0))], RexW>;

  defvar lane = (ins VR128:$src, u8imm:$imm);
  def V#"PEXTRWrr" : SSEInst<e, "pextrw", 0x660FC5, (outs GR32:$dst), lane>;
  def V#"PEXTRBrr" : SSEStore<e, "pextrb", 0x660F3A14, (outs GR32:$dst), lane>;
  def V#"PEXTRDrr" : SSEStore<e, "pextrd", 0x660F3A16, (outs GR32:$dst), lane>;
  def V#"PEXTRQrr" : SSEStore<e, "pextrq", 0x660F3A16, (outs GR64:$dst), lane, [], RexW>;
  let mayStore = true in {
    def V#"PEXTRBmr" : SSEStore<e, "pextrb", 0x660F3A14, (outs), !con((ins i8mem:$dst), lane)>;
    def V#"PEXTRWmr" : SSEStore<e, "pextrw", 0x660F3A15, (outs), !con((ins i16mem:$dst), lane)>;
    def V#"PEXTRDmr" : SSEStore<e, "pextrd", 0x660F3A16, (outs), !con((ins i32mem:$dst), lane)>;
  }
  def : Pat<(X86pextrw:$n $v), (In<e, "PEXTRW">.I $v, (payload $n))>, On<e>;
  let Predicates = On<e, [HasSSE41]>.Predicates in {
    def : Pat<(X86pextrb:$n $v), (In<e, "PEXTRB">.I $v, (payload $n))>;
    def : Pat<(extractelt v4i32:$v, laterLane:$lane), (In<e, "PEXTRD">.I $v, $lane)>;
    def : Pat<(extractelt v2i64:$v, laterLane:$lane), (In<e, "PEXTRQ">.I $v, $lane)>;
    def : Pat<(store (oneuse (extractelt TypeChoice<[v4i32, v4f32]>:$v, laterLane:$lane)), addr:$p),
              (In<e, "PEXTRD", "mr">.I $p, $v, $lane)>;
    foreach w = [W8, W16] in {
      defvar PEXTR = In<e, "PEXTR"#!toupper(w.Suffix), "mr">.I;
      defvar stored = PatFrags<(ops node:$x, node:$p), [(store (w.VT (trunc node:$x)), node:$p),
                                                       (!cast<PatFrag>("truncstorei"#w.Bits) node:$x, node:$p)]>;
      def : Pat<(stored (oneuse (!cast<SDNode>("X86pextr"#w.Suffix):$n $v)), addr:$p),
                (PEXTR $p, $v, (payload $n))>;
      def : Pat<(stored (oneuse (extractelt v4i32:$v, 0)), addr:$p), (PEXTR $p, $v, 0)>;
    }
  }
}

def : Legal<[sign_mask], [Bytes, AnyDwords, AnyQwords]>;
def : Custom<[sign_mask], [Words]>;
multiclass SignMask<int opcode, LaneKind vt> {
  foreach e = AllEncodings in
    def e.Prefix#NAME#e.Suffix#rr : SSEInst<e, !tolower(NAME), opcode, (outs GR32:$dst), (ins e.RC:$src),
        [(set $dst, (sign_mask (e.RC vt:$src)))]>, On<e, [], vt.WhenLong>;
}
defm PMOVMSKB : SignMask<0x660FD7, Bytes>;
defm MOVMSKPS : SignMask<0x0F50, AnyDwords>;
defm MOVMSKPD : SignMask<0x660F50, AnyQwords>;

include "X86VectorShuffles.td"
include "X86VectorInteger.td"
include "X86VectorFloat.td"
include "X86VectorMemory.td"
include "X86VectorIntrinsics.td"
