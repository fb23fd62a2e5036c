// The instructions that move lanes. X86VectorShuffles.cpp and X86LongShuffles.cpp choose
// among them.

/// The lanes of the low or high halves of two vectors, alternately.
def X86unpckl : SSENode<"UNPCKL", 2>;
def X86unpckh : SSENode<"UNPCKH", 2>;
defm PUNPCKLBW  : VectorBinary<0x660F60, X86unpckl, Bytes>;
defm PUNPCKLWD  : VectorBinary<0x660F61, X86unpckl, Words>;
defm PUNPCKLDQ  : VectorBinary<0x660F62, X86unpckl, Dwords>;
defm PUNPCKLQDQ : VectorBinary<0x660F6C, X86unpckl, Qwords>;
defm UNPCKLPS   : VectorBinary<0x0F14, X86unpckl, Singles>;
defm UNPCKLPD   : VectorBinary<0x660F14, X86unpckl, Doubles>;
defm PUNPCKHBW  : VectorBinary<0x660F68, X86unpckh, Bytes>;
defm PUNPCKHWD  : VectorBinary<0x660F69, X86unpckh, Words>;
defm PUNPCKHDQ  : VectorBinary<0x660F6A, X86unpckh, Dwords>;
defm PUNPCKHQDQ : VectorBinary<0x660F6D, X86unpckh, Qwords>;
defm UNPCKHPS   : VectorBinary<0x0F15, X86unpckh, Singles>;
defm UNPCKHPD   : VectorBinary<0x660F15, X86unpckh, Doubles>;

/// An unpack with zeros. It has the type of the wider lanes, whose upper bits are
/// then known.
def X86zextl : SSENode<"ZEXTL", 1>;
def X86zexth : SSENode<"ZEXTH", 1>;
multiclass ZeroExtendHalf<LaneKind vt, string lanes> {
  foreach e = AllEncodings in
  foreach half = ["L", "H"] in
    def : Pat<(vt (!cast<SDNode>("X86zext"#!tolower(half)) e.RC:$a)),
              (In<e, "PUNPCK"#half#lanes>.I $a, Zeros<e>.Value)>, On<e, [], HasAVX2>;
}
defm : ZeroExtendHalf<Words, "BW">;
defm : ZeroExtendHalf<Dwords, "WD">;
defm : ZeroExtendHalf<Qwords, "DQ">;

/// A node of either length that reads the first lanes of 128 bits.
class FromShort<string name> : VectorNode<name, 1> {
  let TypeProfile = SDTypeProfile<1, 1, [SDTCisVec<0>, SDTCisVT<1, ShortVector>]>;
}
/// In the encoding `e` it reads `width` bits.
multiclass ReadsPart<VectorEncoding e, int opcode, SDPatternOperator op, LaneKind vt, int width,
                     list<Predicate> needs, string mnemonic = !tolower(NAME)> {
  let Predicates = On<e, needs, vt.WhenLong>.Predicates in {
    def e.Prefix#NAME#e.Suffix#rr : SSEInst<e, mnemonic, opcode, (outs e.RC:$dst), (ins VR128:$src),
        [(set $dst, (vt (op VR128:$src)))]>;
    def e.Prefix#NAME#e.Suffix#rm : SSEInst<e, mnemonic, opcode, (outs e.RC:$dst),
        (ins !cast<Operand>("i"#width#"mem"):$src), [(set $dst, (vt (op (VR128 (load addr:$src)))))]>;
    if !lt(width, 128) then
      def : Pat<(e.RC (vt (op (StartsWith<width> $p)))), (!cast<Instruction>(e.Prefix#NAME#e.Suffix#"rm") $p)>;
  }
}

/// The payload is the width of the lanes that they extend.
def X86zext : FromShort<"ZEXT">;
def X86sext : FromShort<"SEXT">;
multiclass ExtendLanes<int number, int from, LaneKind vt, int to> {
  foreach e = AllEncodings in {
    defvar width = !div(!mul(e.Bits, from), to);
    defm "PMOVSX"#NAME : ReadsPart<e, !add(0x660F3820, number), PayloadIs<X86sext, (Equal Payload, from)>, vt,
                                   width, [HasSSE41]>;
    defm "PMOVZX"#NAME : ReadsPart<e, !add(0x660F3830, number), PayloadIs<X86zext, (Equal Payload, from)>, vt,
                                   width, [HasSSE41]>;
  }
}
defm BW : ExtendLanes<0, 8, Words, 16>;
defm BD : ExtendLanes<1, 8, Dwords, 32>;
defm BQ : ExtendLanes<2, 8, Qwords, 64>;
defm WD : ExtendLanes<3, 16, Dwords, 32>;
defm WQ : ExtendLanes<4, 16, Qwords, 64>;
defm DQ : ExtendLanes<5, 32, Qwords, 64>;

/// The first lane in all.
def X86broadcast : FromShort<"BROADCAST">;
foreach e = VEXEncodings in {
  defm PBROADCASTB : ReadsPart<e, 0x660F3878, X86broadcast, Bytes, 8, [HasAVX2]>;
  defm PBROADCASTW : ReadsPart<e, 0x660F3879, X86broadcast, Words, 16, [HasAVX2]>;
  defm BROADCASTSS : ReadsPart<e, 0x660F3818, X86broadcast, Dwords, 32, [HasAVX2]>;
  def : Pat<(e.RC (Dwords (X86broadcast (StartsWith<32> $p)))), (In<e, "BROADCASTSS", "rm">.I $p)>,
        Requires<[OnlyAVX]>;
}
defm MOVDDUP : ReadsPart<VEX128, 0xF20F12, X86broadcast, Qwords, 64, []>;
defm BROADCASTSD : ReadsPart<VEX256, 0x660F3819, X86broadcast, Qwords, 64, []>;

/// The lanes of two vectors at half the width, with signed or unsigned saturation.
def X86packss : SSENode<"PACKSS", 2>;
def X86packus : SSENode<"PACKUS", 2>;
defm PACKSSWB : VectorBinary<0x660F63, X86packss, Bytes>;
defm PACKSSDW : VectorBinary<0x660F6B, X86packss, Words>;
defm PACKUSWB : VectorBinary<0x660F67, X86packus, Bytes>;
defm PACKUSDW : VectorBinary<0x660F382B, X86packus, Words, [HasSSE41]>;

def X86pshufd : SSENode<"PSHUFD", 1>;
def X86pshufb : SSENode<"PSHUFB", 2>;
def X86blendps : SSENode<"BLENDPS", 2>;
defm PSHUFD  : VectorUnaryImm<0x660F70, X86pshufd, Dwords>;
defm PERMILPS : VectorUnaryImm<0x660F3A04, X86pshufd, Singles, [], VEXEncodings>;
defm PSHUFLW : VectorUnaryImm<0xF20F70, SSENode<"PSHUFLW", 1>, Words>;
defm PSHUFHW : VectorUnaryImm<0xF30F70, SSENode<"PSHUFHW", 1>, Words>;
defm SHUFPS  : VectorBinaryImm<0x0FC6, SSENode<"SHUFPS", 2>, Singles>;
defm PSHUFB  : VectorBinary<0x660F3800, X86pshufb, Bytes, [HasSSSE3]>;
defm PALIGNR : VectorBinaryImm<0x660F3A0F, SSENode<"PALIGNR", 2>, Bytes, [HasSSSE3]>;
defm PBLENDW : VectorBinaryImm<0x660F3A0E, SSENode<"PBLENDW", 2>, Words, [HasSSE41]>;
// The immediates of these have a bit for each lane of the whole vector.
defm BLENDPS : VectorBinaryImm<0x660F3A0C, X86blendps, Singles, [HasSSE41]>;
defm PBLENDD : VectorBinaryImm<0x660F3A02, X86blendps, Dwords, [HasAVX2], VEXEncodings>;
defm SHUFPD  : VectorBinaryImm<0x660FC6, SSENode<"SHUFPD", 2>, Doubles, [], [VEX256]>;

/// (values, numbers of lanes)
def X86permilv : SSENode<"PERMILV", 2>;
multiclass PermuteWithin<int opcode, string mnemonic, LaneKind vt> {
  foreach e = VEXEncodings in {
    def "V"#NAME#e.Suffix#rm : SSEInst<e, mnemonic, opcode, (outs e.RC:$dst), (ins e.RC:$a, e.Mem:$src),
        [(set $dst, (vt (X86permilv $a, (e.Source $src))))]>;
    def "V"#NAME#e.Suffix#rr : SSEInst<e, mnemonic, opcode, (outs e.RC:$dst), (ins e.RC:$a, e.RC:$src),
        [(set $dst, (vt (X86permilv $a, $src)))]>;
  }
}
defm PERMILVPS : PermuteWithin<0x660F380C, "permilps", Singles>;
defm PERMILVPD : PermuteWithin<0x660F380D, "permilpd", Doubles>;

// These move lanes between the halves. PERMD takes the numbers of the lanes first.
def X86permd : SSENode<"PERMD", 2>;
defm PERMD  : VectorBinary<0x660F3836, X86permd, Dwords, [], [VEX256]>;
defm PERMPS : VectorBinary<0x660F3816, X86permd, Singles, [HasAVX2], [VEX256]>;
defm PERMQ  : VectorUnaryImm<0x660F3A00, SSENode<"PERMQ", 1>, Qwords, [], [VEX256], RexW>;
defm PERM2F128 : VectorBinaryImm<0x660F3A06, SSENode<"PERM2", 2>, QwordsOfFloats, [], [VEX256]>;

/// The first vector, with the first lane of the second. From memory, these two
/// instructions would clear the other lanes. SSE4.1 has blends in their place.
def X86movs : SSENode<"MOVS", 2>;
def MOVSSrr : SSEInst<Legacy, "movss", 0xF30F10, (outs VR128:$dst), (ins VR128:$a, VR128:$src),
    [(set $dst, (v4f32 (X86movs $a, $src)))]>;
def MOVSDrr : SSEInst<Legacy, "movsd", 0xF20F10, (outs VR128:$dst), (ins VR128:$a, VR128:$src),
    [(set $dst, (v2f64 (X86movs $a, $src)))]>;

/// Clears the upper half.
def X86movq : SSENode<"MOVQ", 1>;
def X86insertps : SSENode<"INSERTPS", 2>;
def insertFirstLane : PatFrag<(ops node:$a, node:$b), (X86insertps node:$a, node:$b)> {
  let Condition = (IsUInt Payload, 6);
}

foreach e = ShortEncodings in {
  defvar V = e.Prefix;
  def V#"MOVHPSrm" : SSEInst<e, "movhps", 0x0F16, (outs VR128:$dst), (ins VR128:$a, i64mem:$src),
      [(set $dst, (AnyQwords (X86unpckl $a, (StartsWith<64> $src))))]>;
  def V#"MOVQrr" : SSEInst<e, "movq", 0xF30F7E, (outs VR128:$dst), (ins VR128:$src),
      [(set $dst, (v2i64 (X86movq $src)))]>;
  def V#"INSERTPSrr" : SSEInst<e, "insertps", 0x660F3A21, (outs VR128:$dst),
      (ins VR128:$a, VR128:$src, u8imm:$imm)>;
  def V#"INSERTPSrm" : SSEInst<e, "insertps", 0x660F3A21, (outs VR128:$dst),
      (ins VR128:$a, i32mem:$src, u8imm:$imm)>;

  defvar SHUFFLE = In<e, "PSHUFD">.I;
  let Predicates = On<e>.Predicates in {
    def : Pat<(v2i64 (X86movq (StartsWith<64> $p))), (In<e, "MOVQ", "rm">.I $p)>;
    def : Pat<(v2i64 (X86movq (scalar_to_vector i64:$x))), (In<e, "MOVQ64">.I $x)>;
    def : Pat<(extractelt v4f32:$v, imm:$lane), (SHUFFLE $v, $lane)>;
    def : Pat<(extractelt v2f64:$v, imm), (SHUFFLE $v, 0xEE)>;
  }
  let Predicates = On<e, [HasSSE41]>.Predicates in {
    def : Pat<(v4f32 (X86insertps:$n $a, $b)), (In<e, "INSERTPS">.I $a, $b, (payload $n))>;
    def : Pat<(v4f32 (insertFirstLane:$n $a, (StartsWith<32> $p))),
              (In<e, "INSERTPS", "rm">.I $a, $p, (payload $n))>;
  }
}
let Predicates = [NoSSE41] in {
  def : Pat<(extractelt v4i32:$v, imm:$lane), (MOVD2Irr (PSHUFDrr $v, $lane))>;
  def : Pat<(extractelt v2i64:$v, laterLane), (MOVQ2Irr (PSHUFDrr $v, 0xEE))>;
}

// AVX itself broadcasts only from memory.
let Predicates = [OnlyAVX] in {
  def : Pat<(v4i32 (X86broadcast $a)), (VPSHUFDrr $a, 0)>;
  def : Pattern<(v8i32 (X86broadcast $a)), [(VPSHUFDrr:$half $a, 0), (VINSERTF128rr $half, $half, 1)]>;
  def : Pattern<(v4i64 (X86broadcast $a)), [(VMOVDDUPrr:$half $a), (VINSERTF128rr $half, $half, 1)]>;
  def : Pat<(v4i64 (X86broadcast (StartsWith<64> $p))), (VBROADCASTSDYrm $p)>;
}
