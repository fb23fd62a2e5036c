// Fused multiply-add. Each instruction overwrites $a, and its digits say which of its
// three operands are the two factors and the addend.

def : Legal<[fma], [f32, f64, FloatVector]>, Requires<[HasFMA]>;

/// The addend, the product, or both are negated. The last subtracts in the even lanes.
def X86fmsub  : TargetNode<"FMSUB", SDTFPTernaryOp>;
def X86fnmadd : TargetNode<"FNMADD", SDTFPTernaryOp>;
def X86fnmsub : TargetNode<"FNMSUB", SDTFPTernaryOp>;
def X86fmaddsub : TargetNode<"FMADDSUB", SDTFPTernaryOp>;

/// An addend that had best be the one to be overwritten.
def runningSum : PatLeaf<(node), [{ return isRunningSum(Context, V); }]>;

class Fused<string mnemonic, int opcode, int prefixes, RegisterClass rc, DAGOperand last>
    : X86Inst<(outs rc:$dst), (ins rc:$a, rc:$b, last:$src), !tolower(mnemonic)#"\t$src, $b, $dst",
              (encode (vex prefixes, opcode, $dst, $b, $src))> {
  let Constraints = "$a = $dst";
  let mayRaiseFPException = true;
}

/// `opcode` is that of the order 132. A factor in memory is always the second.
multiclass FusedOrders<string type, string suffix, int opcode, int prefixes, SDNode op, ValueType vt,
                       RegisterClass rc, Operand mem, PatFrags source> {
  foreach order = [0, 1, 2] in {
    defvar name = NAME#["132", "213", "231"][order]#type;
    defvar own = !add(opcode, !mul(order, 16));
    def name#suffix#"rm" : Fused<name, own, prefixes, rc, mem>;
    let MemoryForm = name#suffix#"rm", isCommutable = !eq(order, 1) in
    if !ne(order, 0) then
      def name#suffix#"rr" : Fused<name, own, prefixes, rc, rc>;
  }
  let Predicates = [HasFMA] in {
    defvar tail = type#suffix;
    def : Pat<(vt (op rc:$x, $y, $z)), (!cast<Instruction>(NAME#"213"#tail#"rr") $x, $y, $z)>;
    def : Pat<(vt (op rc:$x, $y, runningSum:$z)), (!cast<Instruction>(NAME#"231"#tail#"rr") $z, $x, $y)>;
    def : Pat<(vt (op rc:$x, $y, (source $z))), (!cast<Instruction>(NAME#"213"#tail#"rm") $x, $y, $z)>;
    def : Pat<(vt (op rc:$x, (source $y), $z)), (!cast<Instruction>(NAME#"132"#tail#"rm") $x, $z, $y)>;
    def : Pat<(vt (op rc:$x, (source $y), runningSum:$z)),
              (!cast<Instruction>(NAME#"231"#tail#"rm") $z, $x, $y)>;
  }
}
multiclass FusedVectors<int opcode, SDNode op> {
  foreach p = [Single, Double] in
  foreach e = VEXEncodings in
    defm NAME : FusedOrders<p.PackedName, e.Suffix, opcode, !or(p.Int.Prefixes, e.Prefixes), op, p.Vector,
                            e.RC, e.Mem, e.Source>;
}
multiclass FusedForms<int opcode, SDNode op> : FusedVectors<opcode, op> {
  foreach p = [Single, Double] in
    defm NAME : FusedOrders<p.Name, "", !add(opcode, 1), p.Int.Prefixes, op, p.VT, p.RC, p.Int.Mem, fpmem>;
}
defm VFMADD  : FusedForms<0x660F3898, fma>;
defm VFMSUB  : FusedForms<0x660F389A, X86fmsub>;
defm VFNMADD : FusedForms<0x660F389C, X86fnmadd>;
defm VFNMSUB : FusedForms<0x660F389E, X86fnmsub>;
defm VFMADDSUB : FusedVectors<0x660F3896, X86fmaddsub>;
