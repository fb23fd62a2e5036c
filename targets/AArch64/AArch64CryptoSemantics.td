// What the instructions for checksums and ciphers do.

/// An instruction, and the node of the same name.
multiclass AndNode<string name, dag operands, dag value, string suffix = ""> {
  def : Gives<name#suffix, value>;
  def : WholeNodeSemantics<name, operands, value>;
}

/// The remainder $n, after it has taken in the bits of $m from the lowest up.
class Checksum<int polynomial, int count> : Operator<(ops $n, $m), (repeat count, (seq $n):$sum,
    (bvxor (bvlshr $sum, 1), (bvand (signExt (bvxor (bitAt $sum, 0), (bitAt $m, $i)), 32), polynomial)))>;
foreach size = 0...3 in {
  defvar letter = !substr("BHWX", size, 1);
  defm : AndNode<"CRC32"#letter, (ops $n, $m), (Checksum<0xEDB88320, !shl(8, size)> $n, $m)>;
  defm : AndNode<"CRC32C"#letter, (ops $n, $m), (Checksum<0x82F63B78, !shl(8, size)> $n, $m)>;
}

def : Gives<"PMULL64", (carrylessProduct $n, $m)>;
def : Gives<"PMULL64high", (carrylessProduct (highPart $n, 64), (highPart $m, 64))>;
def : WholeNodeSemantics<"pmull64", (ops $a, $b), (carrylessProduct $a, $b)>;
