// Checksums and ciphers.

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
