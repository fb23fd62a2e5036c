// Checksums, ciphers and hashes.

let Predicates = [HasCRC] in
foreach kind = 0...7 in {
  defvar name = "crc32"#!if(!ge(kind, 4), "c", "")#!substr("bhwx", !and(kind, 3), 1);
  defvar w = !if(!eq(!and(kind, 3), 3), X, W);
  defvar op = TargetNode<!toupper(name),
      SDTypeProfile<1, 2, [SDTCisVT<0, i32>, SDTCisVT<1, i32>, SDTCisVT<2, w.VT>]>>;
  def : Intrinsic<"aarch64."#name, op>;
  def !toupper(name) : A64<(outs GPR32:$d), (ins GPR32:$n, w.RC:$m), name#"\t$d, $n, $m",
      !or(w.SF, 0x1AC04000, !shl(kind, 10)), [(set $d, (op $n, $m))]>;
}

multiclass Step1<int opcode, Arrangement t, bit accumulates> {
  defvar op = Neon<NAME, !add(1, accumulates)>;
  defm NAME : Vector1<!xor(opcode, t.Size), !if(accumulates, (op $old, $n), (op $n)), [t], accumulates>;
  def : Intrinsic<"aarch64.crypto."#!tolower(NAME), op>;
}
/// It updates the state $old, which it names as a whole, from $n and four words of the schedule.
multiclass HashRounds<int opcode, RegisterClass rc, ValueType vt, dag second> {
  defvar op = TargetNode<NAME, SDTypeProfile<1, 3,
      [SDTCisVT<0, v4i32>, SDTCisSameAs<1, 0>, SDTCisVT<2, vt>, SDTCisSameAs<3, 0>]>>;
  let Constraints = "$old = $d" in
  def NAME : A64<(outs FPR128:$d), (ins FPR128:$old, rc:$n, VPR:$m), !tolower(NAME)#"\t$d, $n, $m.4s",
                 opcode, [(set $d, (op $old, $n, $m))]>;
  def : IntrinsicRule<"aarch64.crypto."#!tolower(NAME), (op $a, second, $c)>;
}
multiclass Schedule<int opcode> {
  defm NAME : Vector2Of<!xor(opcode, S4.Size), (Neon<NAME, 3> $old, $n, $m), [S4], true>;
  def : Intrinsic<"aarch64.crypto."#!tolower(NAME), Neon<NAME, 3>>;
}

/// The carry-less product of two words.
def pmull64 : TargetNode<"PMULL64",
    SDTypeProfile<1, 2, [SDTCisVT<0, v16i8>, SDTCisVT<1, f64>, SDTCisVT<2, f64>]>>;
def highWord : PatFrag<(ops node:$v), (bitconvert (extractelt v2i64:$v, 1))>;
let Predicates = [HasAES] in {
  defm AESE   : Step1<0x4E284800, B16, true>;
  defm AESD   : Step1<0x4E285800, B16, true>;
  defm AESMC  : Step1<0x4E286800, B16, false>;
  defm AESIMC : Step1<0x4E287800, B16, false>;
  def PMULL64 : A64<(outs VPR:$d), (ins VPR64:$n, VPR64:$m), "pmull\t$d.1q, $n.1d, $m.1d", 0x0EE0E000,
                    [(set $d, (pmull64 $n, $m))]>;
  def PMULL64high : A64<(outs VPR:$d), (ins VPR:$n, VPR:$m), "pmull2\t$d.1q, $n.2d, $m.2d", 0x4EE0E000,
                        [(set $d, (pmull64 (highWord $n), (highWord $m)))]>;
  def : IntrinsicRule<"aarch64.neon.pmull64", (pmull64 (f64 (bitconvert $a)), (f64 (bitconvert $b)))>;
}

def sha1h : TargetNode<"SHA1H", SDTUniform<1, 1, [SDTCisVT<0, f32>]>>;
let Predicates = [HasSHA2] in {
  defm SHA1C     : HashRounds<0x5E000000, FPR32, f32, (f32 (bitconvert $b))>;
  defm SHA1P     : HashRounds<0x5E001000, FPR32, f32, (f32 (bitconvert $b))>;
  defm SHA1M     : HashRounds<0x5E002000, FPR32, f32, (f32 (bitconvert $b))>;
  defm SHA256H   : HashRounds<0x5E004000, FPR128, v4i32, (node $b)>;
  defm SHA256H2  : HashRounds<0x5E005000, FPR128, v4i32, (node $b)>;
  defm SHA1SU0   : Schedule<0x5E003000>;
  defm SHA256SU1 : Schedule<0x5E006000>;
  defm SHA1SU1   : Step1<0x5E281800, S4, true>;
  defm SHA256SU0 : Step1<0x5E282800, S4, true>;
  def SHA1H : Unary<"sha1h", 0x5E280800, FPR32, FPR32, [(set $d, (sha1h $n))]>;
  def : IntrinsicRule<"aarch64.crypto.sha1h", (bitconvert (sha1h (f32 (bitconvert $a))))>;
}
