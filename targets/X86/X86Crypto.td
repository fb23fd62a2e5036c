// Ciphers, hashes, checksums and random numbers, each with its intrinsic.

multiclass AESRound<int opcode> {
  defvar op = SSENode<NAME, 2>;
  defm NAME : VectorBinary<opcode, op, LaneKind<[Qwords], HasVAES>, [HasAES]>;
  def : Intrinsic<"x86.aesni."#!tolower(NAME), op>, Requires<[HasAES]>;
  def : Intrinsic<"x86.aesni."#!tolower(NAME)#".256", op>, Requires<[HasVAES]>;
}
defm AESENC     : AESRound<0x660F38DC>;
defm AESENCLAST : AESRound<0x660F38DD>;
defm AESDEC     : AESRound<0x660F38DE>;
defm AESDECLAST : AESRound<0x660F38DF>;

def X86aesimc : SSENode<"AESIMC", 1>;
def X86aeskey : SSENode<"AESKEYGENASSIST", 1>;
def X86pclmul : SSENode<"PCLMULQDQ", 2>;
defm AESIMC : VectorUnary<0x660F38DB, X86aesimc, Qwords, [HasAES], ShortEncodings>;
defm AESKEYGENASSIST : VectorUnaryImm<0x660F3ADF, X86aeskey, Qwords, [HasAES], ShortEncodings>;
defm PCLMULQDQ : VectorBinaryImm<0x660F3A44, X86pclmul, LaneKind<[Qwords], HasVPCLMUL>, [HasPCLMUL]>;
def : Intrinsic<"x86.aesni.aesimc", X86aesimc>, Requires<[HasAES]>;
def : IntrinsicWithImm<"x86.aesni.aeskeygenassist", X86aeskey>, Requires<[HasAES]>;
def : IntrinsicWithImm<"x86.pclmulqdq", X86pclmul>, Requires<[HasPCLMUL]>;
def : IntrinsicWithImm<"x86.pclmulqdq.256", X86pclmul>, Requires<[HasVPCLMUL]>;

// These have no VEX encoding.
multiclass HashStep<int opcode> {
  defvar op = SSENode<NAME, 2>;
  def rr : SSEInst<Legacy, !tolower(NAME), opcode, (outs VR128:$dst), (ins VR128:$a, VR128:$src),
      [(set $dst, (v4i32 (op $a, $src)))]>;
  def : Intrinsic<"x86."#!tolower(NAME), op>;
}
let Predicates = [HasSHA] in {
  defm SHA1NEXTE  : HashStep<0x0F38C8>;
  defm SHA1MSG1   : HashStep<0x0F38C9>;
  defm SHA1MSG2   : HashStep<0x0F38CA>;
  defm SHA256MSG1 : HashStep<0x0F38CC>;
  defm SHA256MSG2 : HashStep<0x0F38CD>;

  defvar sha1Rounds = SSENode<"SHA1RNDS4", 2>;
  def SHA1RNDS4rr : SSEInst<Legacy, "sha1rnds4", 0x0F3ACC, (outs VR128:$dst),
      (ins VR128:$a, VR128:$src, u8imm:$imm)>;
  def : Pat<(v4i32 (sha1Rounds:$n $a, $b)), (SHA1RNDS4rr $a, $b, (payload $n))>;
  def : IntrinsicWithImm<"x86.sha1rnds4", sha1Rounds>;

  defvar sha256Rounds = SSENode<"SHA256RNDS2", 3>;
  let Constraints = "$a = $dst" in
  def SHA256RNDS2rr : X86Inst<(outs VR128:$dst), (ins VR128:$a, VR128:$src, InXMM0:$key),
      "sha256rnds2\t$key, $src, $dst", (encode (modrm NoPrefix, 0x0F38CB, $dst, $src)),
      [(set $dst, (v4i32 (sha256Rounds $a, $src, $key)))]>;
  def : Intrinsic<"x86.sha256rnds2", sha256Rounds>;
}

/// (remainder, data)
def X86crc32 : TargetNode<"CRC32", SDTypeProfile<1, 2, [SDTCisVT<0, iAny>, SDTCisSameAs<1, 0>, SDTCisVT<2, iAny>]>>;
let Predicates = [HasCRC32] in {
  let Constraints = "$a = $dst" in
  foreach w = [W8, W16, W32, W64] in {
    defvar rc = !cast<RegisterClass>("GR"#w.Whole);
    defvar asm = "crc32"#w.Suffix#"\t$b, $dst";
    defvar encoding = (encode (modrm w.Prefixes, !or(0xF20F38F0, w.WideBit), $dst, $b));
    def "CRC32_"#w.Bits#rm : X86Inst<(outs rc:$dst), (ins rc:$a, w.Mem:$b), asm, encoding,
        [(set $dst, (X86crc32 $a, (w.VT (load addr:$b))))]>;
    def "CRC32_"#w.Bits#rr : X86Inst<(outs rc:$dst), (ins rc:$a, w.RC:$b), asm, encoding,
        [(set $dst, (X86crc32 $a, w.RC:$b))]>;
  }
  def : Intrinsic<"x86.sse42.crc32.{32.8,32.16,32.32,64.64}", X86crc32>;
}

/// It gives a number, and whether there was one to give.
multiclass RandomNumber<int digit> {
  defvar op = TargetNode<NAME, SDTypeProfile<2, 0, [SDTCisVT<0, iAny>, SDTCisVT<1, i32>]>, [SDNPSideEffect]>;
  foreach w = [W16, W32, W64] in {
    let Defs = [EFLAGS], hasSideEffects = true in
    def NAME#w.Bits#r : X86Inst<(outs w.RC:$dst), (ins), !tolower(NAME)#"\t$dst",
        (encode (modrm w.Prefixes, 0x0FC7, digit, $dst))>;
    def : Pattern<(w.VT (op)), [(!cast<Instruction>(NAME#w.Bits#"r")), (MOVZX32rr8 (SETCCr CondB))]>;
  }
  def : Intrinsic<"x86."#!tolower(NAME)#".{16,32,64}", op>;
}
let Predicates = [HasRDRAND] in
defm RDRAND : RandomNumber<6>;
let Predicates = [HasRDSEED] in
defm RDSEED : RandomNumber<7>;
