// What the instructions for checksums and ciphers do.

/// The remainder $n, after it has taken in the bits of $m from the lowest up.
class Checksum<int polynomial, int count> : Operator<(ops $n, $m), (repeat count, (seq $n):$sum,
    (bvxor (bvlshr $sum, 1), (bvand (signExt (bvxor (bitAt $sum, 0), (bitAt $m, $i)), 32), polynomial)))>;
foreach size = 0...3 in {
  defvar letter = !substr("BHWX", size, 1);
  defm : AndNode<"CRC32"#letter, (ops $n, $m), (Checksum<0xEDB88320, !shl(8, size)> $n, $m)>;
  defm : AndNode<"CRC32C"#letter, (ops $n, $m), (Checksum<0x82F63B78, !shl(8, size)> $n, $m)>;
}
