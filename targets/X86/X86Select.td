// Selects in XMM registers, which have no conditional move. The branch around
// a copy is part of one instruction, so the passes see no control flow.

/// (moveUnless condition, to, from)
def moveUnless : EncodingStep<"moveUnless">;

/// $dst is $a if the condition holds, and otherwise $b.
let Uses = [EFLAGS], Constraints = "$a = $dst", isSelect = true, isCommutable = true in
foreach rc = [FR32, FR64, VR128] in
  def SELECT#rc : X86Inst<(outs rc:$dst), (ins rc:$a, rc:$b, ccode:$cc),
      "j$cc\t1f\n\tmovaps\t$b, $dst\n1:", (encode (moveUnless $cc, $dst, $b))>;

foreach rc = [FR32, FR64, VR128] in {
  defvar SELECT = !cast<Instruction>("SELECT"#rc);
  def : Pattern<(select flagTest:$c, rc:$t, $f),
                [(flagsOf $c), (SELECT $t, $f, (conditionOf $c))]>;
  def : Pattern<(select $c, rc:$t, $f), [(TEST8rr $c, $c), (SELECT $t, $f, CondNE)]>;
}
