// Arithmetic on integer lanes. X86VectorInteger.cpp, X86VectorBits.cpp and
// X86VectorShifts.cpp lower what is `Custom`.

defvar Saturating = [saddsat, uaddsat, ssubsat, usubsat];
defvar Extremes = [smin, smax, umin, umax];
def : Legal<[add, sub, and, or, xor], [IntVector]>;
def : Legal<!listconcat(Saturating, [abs, umin, umax, avgceilu, abdu]), [Bytes, Words]>;
def : Custom<[shl, srl, sra, mul, mulhu, mulhs, setcc, ctpop], [IntVector]>;
def : Custom<[bswap, rotl, rotr], [Words, Dwords, Qwords]>;
def : Custom<[ctlz, ctlz_zero_undef, bitreverse], [IntVector]>, Requires<[HasSSSE3]>;
def : Custom<[abs], [Qwords]>, Requires<[HasSSE41]>;
def : Custom<[vecreduce_add], [v16i8]>;
multiclass LaneSums<ValueType bytes, ValueType words, ValueType dwords, ValueType qwords> {
  def : Legal<[ulanesum], [qwords], [bytes]>;
  def : Legal<[sdotsum], [dwords], [words]>;
  def : Custom<[slanesum], [dwords], [words]>;
}
defm : LaneSums<v16i8, v8i16, v4i32, v2i64>;
let Predicates = [HasAVX2] in
defm : LaneSums<v32i8, v16i16, v8i32, v4i64>;
def : Custom<[vselect], [IntVector, FloatVector]>;
def : Legal<[select], [IntVector, FloatVector]>;
def : Legal<[mul, mulhu, mulhs, smin, smax], [Words]>;
def : Legal<[abs], [Dwords]>, Requires<[HasSSSE3]>;
def : Legal<Extremes, [Bytes, Words, Dwords]>, Requires<[HasSSE41]>;
def : Custom<[vecreduce_umin, vecreduce_umax, vecreduce_smin, vecreduce_smax], [v16i8, v8i16]>,
      Requires<[HasSSE41]>;
// These are done on each half.
let Predicates = [OnlyAVX] in {
  def : Custom<!listconcat(Saturating, Extremes, [add, sub, abs, mul, mulhu, mulhs, avgceilu, abdu]),
               [v32i8, v16i16, v8i32, v4i64]>;
  def : Custom<[sign_mask], [v32i8]>;
}

def andNot : PatFrag<(ops node:$a, node:$b), (and (xor node:$a, allOnes), node:$b)>;
multiclass Logic<int andCode, int andNotCode, int orCode, int xorCode, list<string> names, LaneKind vt,
                 list<VectorEncoding> encodings> {
  defm NAME#names[0] : VectorBinary<andCode, and, vt, [], encodings>;
  defm NAME#names[1] : VectorForms<andNotCode, true, false, false, encodings>;
  let AddedComplexity = 2 in
  defm : VectorPatterns<names[1], andNot, vt, true, (ops), [], encodings>;
  defm NAME#names[2] : VectorBinary<orCode, or, vt, [], encodings>;
  defm NAME#names[3] : VectorBinary<xorCode, xor, vt, [], encodings>;
}
defm "" : Logic<0x660FDB, 0x660FDF, 0x660FEB, 0x660FEF, ["PAND", "PANDN", "POR", "PXOR"], IntVector, AllEncodings>;
defm "" : Logic<0x0F54, 0x0F55, 0x0F56, 0x0F57, ["ANDPS", "ANDNPS", "ORPS", "XORPS"],
                LaneKind<[IntVector], OnlyAVX>, [VEX256]>;

def X86pmaddwd : CommutingNode<"PMADDWD">;
def X86psadbw : CommutingNode<"PSADBW">;
defm PADDB   : VectorBinary<0x660FFC, add, Bytes>;
defm PADDW   : VectorBinary<0x660FFD, add, Words>;
defm PADDD   : VectorBinary<0x660FFE, add, Dwords>;
defm PADDQ   : VectorBinary<0x660FD4, add, Qwords>;
defm PSUBB   : VectorBinary<0x660FF8, sub, Bytes>;
defm PSUBW   : VectorBinary<0x660FF9, sub, Words>;
defm PSUBD   : VectorBinary<0x660FFA, sub, Dwords>;
defm PSUBQ   : VectorBinary<0x660FFB, sub, Qwords>;
defm PADDSB  : VectorBinary<0x660FEC, saddsat, Bytes>;
defm PADDSW  : VectorBinary<0x660FED, saddsat, Words>;
defm PADDUSB : VectorBinary<0x660FDC, uaddsat, Bytes>;
defm PADDUSW : VectorBinary<0x660FDD, uaddsat, Words>;
defm PSUBSB  : VectorBinary<0x660FE8, ssubsat, Bytes>;
defm PSUBSW  : VectorBinary<0x660FE9, ssubsat, Words>;
defm PSUBUSB : VectorBinary<0x660FD8, usubsat, Bytes>;
defm PSUBUSW : VectorBinary<0x660FD9, usubsat, Words>;
defm PMINUB  : VectorBinary<0x660FDA, umin, Bytes>;
defm PMAXUB  : VectorBinary<0x660FDE, umax, Bytes>;
defm PMINSW  : VectorBinary<0x660FEA, smin, Words>;
defm PMAXSW  : VectorBinary<0x660FEE, smax, Words>;
defm PMULLW  : VectorBinary<0x660FD5, mul, Words>;
defm PMULHW  : VectorBinary<0x660FE5, mulhs, Words>;
defm PMULHUW : VectorBinary<0x660FE4, mulhu, Words>;
defm PMULUDQ : VectorBinary<0x660FF4, CommutingNode<"PMULUDQ">, Qwords>;
defm PMADDWD : VectorBinary<0x660FF5, X86pmaddwd, Dwords>;
defm PSADBW  : VectorBinary<0x660FF6, X86psadbw, Qwords>;
defm PABSB   : VectorUnary<0x660F381C, abs, Bytes, [HasSSSE3]>;
defm PABSW   : VectorUnary<0x660F381D, abs, Words, [HasSSSE3]>;
defm PABSD   : VectorUnary<0x660F381E, abs, Dwords, [HasSSSE3]>;
defm PMINSB  : VectorBinary<0x660F3838, smin, Bytes, [HasSSE41]>;
defm PMINSD  : VectorBinary<0x660F3839, smin, Dwords, [HasSSE41]>;
defm PMINUW  : VectorBinary<0x660F383A, umin, Words, [HasSSE41]>;
defm PMINUD  : VectorBinary<0x660F383B, umin, Dwords, [HasSSE41]>;
defm PMAXSB  : VectorBinary<0x660F383C, smax, Bytes, [HasSSE41]>;
defm PMAXSD  : VectorBinary<0x660F383D, smax, Dwords, [HasSSE41]>;
defm PMAXUW  : VectorBinary<0x660F383E, umax, Words, [HasSSE41]>;
defm PMAXUD  : VectorBinary<0x660F383F, umax, Dwords, [HasSSE41]>;
defm PMULLD  : VectorBinary<0x660F3840, mul, Dwords, [HasSSE41]>;
defm PMULDQ  : VectorBinary<0x660F3828, CommutingNode<"PMULDQ">, Qwords, [HasSSE41]>;

class OfLanes<SDNode op, LaneKind vt> : PatFrag<(ops node:$a, node:$b), (op (vt node:$a), node:$b)>;
defm : VectorPatterns<"PMADDWD", OfLanes<sdotsum, Words>, Dwords, true>;
foreach e = AllEncodings in
let Predicates = On<e, [], HasAVX2>.Predicates in {
  def : Pat<(Qwords (ulanesum (e.RC Bytes:$a))), (In<e, "PSADBW">.I $a, Zeros<e>.Value)>;
  def : Pat<(Qwords (ulanesum (e.RC (abdu Bytes:$a, $b)))), (In<e, "PSADBW">.I $a, $b)>;
  foreach lanes = [Bytes, Words] in {
    defvar EXCESS = In<e, !if(!eq(lanes, Bytes), "PSUBUSB", "PSUBUSW")>.I;
    def : Pat<(e.RC (abdu lanes:$a, $b)), (In<e, "POR">.I (EXCESS $a, $b), (EXCESS $b, $a))>;
  }
}

let Predicates = [NoSSSE3] in {
  def : Pat<(abs v16i8:$a), (PMINUBrr (PSUBBrr (ZEROV), $a), $a)>;
  def : Pat<(abs v8i16:$a), (PMAXSWrr (PSUBWrr (ZEROV), $a), $a)>;
}
let Predicates = [NoSSE41] in {
  def : Pat<(umin v8i16:$a, $b), (PSUBWrr $a, (PSUBUSWrr $a, $b))>;
  def : Pat<(umax v8i16:$a, $b), (PADDWrr (PSUBUSWrr $a, $b), $b)>;
}

// Comparisons give lanes of all ones or all zeros.

def X86pcmpeq : CommutingNode<"PCMPEQ">;
def X86pcmpgt : SSENode<"PCMPGT", 2>;
defm PCMPEQB : VectorBinary<0x660F74, X86pcmpeq, Bytes>;
defm PCMPEQW : VectorBinary<0x660F75, X86pcmpeq, Words>;
defm PCMPEQD : VectorBinary<0x660F76, X86pcmpeq, Dwords>;
defm PCMPEQQ : VectorBinary<0x660F3829, X86pcmpeq, Qwords, [HasSSE41]>;
defm PCMPGTB : VectorBinary<0x660F64, X86pcmpgt, Bytes>;
defm PCMPGTW : VectorBinary<0x660F65, X86pcmpgt, Words>;
defm PCMPGTD : VectorBinary<0x660F66, X86pcmpgt, Dwords>;
defm PCMPGTQ : VectorBinary<0x660F3837, X86pcmpgt, Qwords, [HasSSE42]>;

/// (if clear, if set, condition) Only the top bit of each lane of the condition counts.
def X86blendv : SSENode<"BLENDV", 3>;
/// `selected` has the lanes that it can choose whole.
multiclass Blends<string name, LaneKind vt, ValueType selected> {
  foreach e = AllEncodings in
  let Predicates = On<e, [HasSSE41], vt.WhenLong>.Predicates in {
    defvar BLEND = In<e, name>.I;
    def : Pat<(vt (X86blendv e.RC:$f, $t, $c)), (BLEND $f, $t, $c)>;
    def : Pat<(selected (vselect e.RC:$c, e.RC:$t, $f)), (BLEND $f, $t, $c)>;
    if e.IsVEX then
      def : Pat<(selected (vselect e.RC:$c, (e.RC (e.Source $t)), $f)), (In<e, name, "rm">.I $f, $t, $c)>;
  }
}
defm : Blends<"PBLENDVB", Bytes, TypeChoice<[Bytes, Words]>>;
defm : Blends<"BLENDVPS", AnyDwords, AnyDwords>;
defm : Blends<"BLENDVPD", AnyQwords, AnyQwords>;
let Predicates = [NoSSE41] in {
  def : Pat<(vselect VR128:$c, VR128:$t, $f), (PORrr (PANDrr $t, $c), (PANDNrr $c, $f))>;
  def : Pat<(vselect VR128:$c, VR128:$t, (Legacy.Source $f)), (PORrr (PANDrr $t, $c), (PANDNrm $c, $f))>;
}

// Shifts of every lane by one amount: the payload, or the low 64 bits of a second
// vector. An oversized amount shifts all bits out. On bytes, VSHLI and VSRLI shift
// each 128 bits by whole lanes.

class ShiftByCount<string name> : VectorNode<name, 2> {
  let TypeProfile = SDTypeProfile<1, 2, [SDTCisVec<0>, SDTCisVec<1>, SDTCisSameSizeAs<1, 0>,
                                         SDTCisVT<2, ShortVector>]>;
}
def X86vshli : SSENode<"VSHLI", 1>;
def X86vsrli : SSENode<"VSRLI", 1>;
def X86vsrai : SSENode<"VSRAI", 1>;
def X86vshl  : ShiftByCount<"VSHL">;
def X86vsrl  : ShiftByCount<"VSRL">;
def X86vsra  : ShiftByCount<"VSRA">;

multiclass ShiftLanesByImm<int opcode, int digit, SDNode op, LaneKind vt> {
  foreach e = AllEncodings in {
    let Constraints = !if(e.IsVEX, "", "$a = $dst") in
    def e.Prefix#NAME#e.Suffix#ri : X86Inst<(outs e.RC:$dst), (ins e.RC:$a, u8imm:$imm),
        e.Letter#!tolower(NAME)#!if(e.IsVEX, "\t$imm, $a, $dst", "\t$imm, $dst"),
        (encode !if(e.IsVEX, (vex e.Prefixes, opcode, digit, $dst, $a), (modrm NoPrefix, opcode, digit, $dst)),
                (immediate 1, $imm))>;
    def : Pat<(vt (op:$n e.RC:$a)), (!cast<Instruction>(e.Prefix#NAME#e.Suffix#"ri") $a, (payload $n))>,
        On<e, [], HasAVX2>;
  }
}
multiclass ShiftLanes<int opcode, SDNode op, int immOpcode, int digit, SDNode immOp, LaneKind vt>
    : ShiftLanesByImm<immOpcode, digit, immOp, vt> {
  foreach e = AllEncodings in
    def e.Prefix#NAME#e.Suffix#rr : SSEInst<e, !tolower(NAME), opcode, (outs e.RC:$dst),
        (ins e.RC:$a, VR128:$src), [(set $dst, (vt (op $a, $src)))]>, On<e, [], HasAVX2>;
}
defm PSLLW : ShiftLanes<0x660FF1, X86vshl, 0x660F71, 6, X86vshli, Words>;
defm PSLLD : ShiftLanes<0x660FF2, X86vshl, 0x660F72, 6, X86vshli, Dwords>;
defm PSLLQ : ShiftLanes<0x660FF3, X86vshl, 0x660F73, 6, X86vshli, Qwords>;
defm PSRLW : ShiftLanes<0x660FD1, X86vsrl, 0x660F71, 2, X86vsrli, Words>;
defm PSRLD : ShiftLanes<0x660FD2, X86vsrl, 0x660F72, 2, X86vsrli, Dwords>;
defm PSRLQ : ShiftLanes<0x660FD3, X86vsrl, 0x660F73, 2, X86vsrli, Qwords>;
defm PSRAW : ShiftLanes<0x660FE1, X86vsra, 0x660F71, 4, X86vsrai, Words>;
defm PSRAD : ShiftLanes<0x660FE2, X86vsra, 0x660F72, 4, X86vsrai, Dwords>;
defm PSLLDQ : ShiftLanesByImm<0x660F73, 7, X86vshli, Bytes>;
defm PSRLDQ : ShiftLanesByImm<0x660F73, 3, X86vsrli, Bytes>;

// Shifts of each lane by its own amount, which may be oversized too.

def X86vshlv : SSENode<"VSHLV", 2>;
def X86vsrlv : SSENode<"VSRLV", 2>;
def X86vsrav : SSENode<"VSRAV", 2>;
defm PSLLVD : VectorBinary<0x660F3847, X86vshlv, Dwords, [HasAVX2], VEXEncodings>;
defm PSRLVD : VectorBinary<0x660F3845, X86vsrlv, Dwords, [HasAVX2], VEXEncodings>;
defm PSRAVD : VectorBinary<0x660F3846, X86vsrav, Dwords, [HasAVX2], VEXEncodings>;
defm PSLLVQ : VectorBinary<0x660F3847, X86vshlv, Qwords, [HasAVX2], VEXEncodings, RexW>;
defm PSRLVQ : VectorBinary<0x660F3845, X86vsrlv, Qwords, [HasAVX2], VEXEncodings, RexW>;

/// The low half of each qword, sign-extended. PMULDQ has no need of it.
def X86sextlow : SSENode<"SEXTLOW", 1>;
foreach e = AllEncodings in
  def : Pat<(Qwords (X86sextlow e.RC:$a)),
            (In<e, "PBLENDW">.I $a, (In<e, "PSRAD", "ri">.I (In<e, "PSLLQ", "ri">.I $a, 32), 31), 0xCC)>,
        On<e, [HasSSE41], HasAVX2>;
