// NEON's integer arithmetic, where the result has the lanes of the operands.
// AArch64VectorLowering.cpp lowers what is `Custom`.

let isMoveReg = true in
def MOVV : A64<(outs VPR:$d), (ins VPR:$n), "mov\t$d.16b, $n.16b", 0x4EA01C00, [],
               (encode (bitField $n, 16, 5))>;
def : Pat<(AnyFull (bitconvert AnyFull:$v)), (reuse $v)>;
def : Pat<(InD (bitconvert InD:$v)), (reuse $v)>;
def : Pat<(AnyHalf (bitconvert i64:$x)), (FMOVDX $x)>;
def : Pat<(i64 (bitconvert AnyHalf:$v)), (FMOVXD $v)>;
def : Legal<[bitconvert], FullVectors, FullVectors>;
def : Legal<[bitconvert], [AnyHalf], [InD, i64]>;
def : Legal<[bitconvert], [f64, i64], [AnyHalf]>;

/// The fields op, cmode and imm8 of MOVI, which also stands for MVNI and FMOV.
def movable : PatLeaf<(build_vector), "return encodeVectorImmediate(DAG, V).has_value();",
                      SDNodeXForm<build_vector, "return encodeVectorImmediate(DAG, V).value_or(0);">>;
let isReMaterializable = true, isAsCheapAsAMove = true in
def MOVI : A64<(outs VPR:$d), (ins i32imm:$imm), "${d:printVectorMove}", 0x4F000400, [],
    (encode (bitField $imm, 5, 5), (bitSlice $imm, 16, 3, 5), (bitSlice $imm, 12, 4, 8),
            (bitSlice $imm, 29, 1, 12))>;
def : Pat<(vAny movable:$imm), (MOVI $imm)>;

// Logic, whatever the lanes are.

multiclass Bitwise<string mnemonic, int opcode, dag source, bit accumulates = false,
                   list<Arrangement> all = ByteLanes> {
  foreach t = all in
    let Pattern = [(set $d, source)] in
    def NAME#"_"#t.Name : Vector<mnemonic, !xor(opcode, t.Q), t, t, accumulates, (ins t.RC:$m),
                                 ", $m"#t.Suffix>;
}
def vnot : PatFrag<(ops node:$x), (xor node:$x, allOnes)>;
defm ANDV : Bitwise<"and", 0x4E201C00, (and $n, $m)>;
defm BICV : Bitwise<"bic", 0x4E601C00, (and $n, (vnot $m))>;
defm ORRV : Bitwise<"orr", 0x4EA01C00, (or $n, $m)>;
defm ORNV : Bitwise<"orn", 0x4EE01C00, (or $n, (vnot $m))>;
defm EORV : Bitwise<"eor", 0x6E201C00, (xor $n, $m)>;
foreach t = ByteLanes in
  let Pattern = [(set $d, (vnot $n))] in
  def MVNV_#t.Name : Vector<"mvn", !xor(0x6E205800, t.Q), t, t, false>;

// Three instructions choose bits by a mask, and each overwrites another operand.
class Blend<ValueType any> : PatFrags<(ops node:$c, node:$t, node:$f), [
  (Neon<"BSL", 3> node:$c, node:$t, node:$f), (vselect any:$c, node:$t, node:$f)]>;
/// Its register is free once it has been read.
let HasOneUse = true in
def dying : PatFrag<(ops node:$x), (node node:$x), "return N.Block == Context.getBlock();">;
foreach t = ByteLanes in {
  defvar any = !if(t.IsHalf, AnyHalf, AnyFull);
  defm BSLV : Bitwise<"bsl", 0x6E601C00, (Blend<any> $old, $n, $m), true, [t]>;
  defm BITV : Bitwise<"bit", 0x6EA01C00, (Blend<any> $m, $n, (dying $old)), true, [t]>;
  defm BIFV : Bitwise<"bif", 0x6EE01C00, (Blend<any> $m, (dying $old), $n), true, [t]>;
  def : Pat<(any (or (oneuse (and $c, $t)), (oneuse (and (vnot $c), $f)))),
            (Named<"BITV_"#t.Name>.I $f, $t, $c)>;
  def : Pat<(any (xor (oneuse (and (oneuse (xor $t, $f)), $c)), $f)),
            (Named<"BITV_"#t.Name>.I $f, $t, $c)>;
}
def : Legal<[and, or, xor], IntVectors>;
def : Legal<[vselect], Vectors>;

// Arithmetic.

defm ADD    : Vector2<0x4E208400, add, IntLanes>;
defm SUB    : Vector2<0x6E208400, sub, IntLanes>;
defm SQADD  : Vector2<0x4E200C00, saddsat, IntLanes>;
defm UQADD  : Vector2<0x6E200C00, uaddsat, IntLanes>;
defm SQSUB  : Vector2<0x4E202C00, ssubsat, IntLanes>;
defm UQSUB  : Vector2<0x6E202C00, usubsat, IntLanes>;
defm ABS    : Vector1<0x4E20B800, (abs $n), IntLanes>;
defm NEG    : Vector1<0x6E20B800, (sub allZeros, $n), IntLanes>;
defm SQABS  : Own1<0x4E207800, IntLanes>;
defm SQNEG  : Own1<0x6E207800, IntLanes>;
defm SUQADD : Vector1<0x4E203800, (Neon<"SUQADD"> $old, $n), IntLanes, true>;
defm USQADD : Vector1<0x6E203800, (Neon<"USQADD"> $old, $n), IntLanes, true>;
def : Legal<[add, sub, abs, saddsat, uaddsat, ssubsat, usubsat], IntVectors>;

defm SMAX   : Vector2<0x4E206400, smax, NarrowLanes>;
defm UMAX   : Vector2<0x6E206400, umax, NarrowLanes>;
defm SMIN   : Vector2<0x4E206C00, smin, NarrowLanes>;
defm UMIN   : Vector2<0x6E206C00, umin, NarrowLanes>;
defm SHADD  : Vector2<0x4E200400, avgfloors, NarrowLanes>;
defm UHADD  : Vector2<0x6E200400, avgflooru, NarrowLanes>;
defm SRHADD : Vector2<0x4E201400, avgceils, NarrowLanes>;
defm URHADD : Vector2<0x6E201400, avgceilu, NarrowLanes>;
defm SHSUB  : Own2<0x4E202400, NarrowLanes>;
defm UHSUB  : Own2<0x6E202400, NarrowLanes>;
defm SABD   : Vector2<0x4E207400, abds, NarrowLanes>;
defm UABD   : Vector2<0x6E207400, abdu, NarrowLanes>;
defm SABA   : Vector2Of<0x4E207C00, (add $old, (oneuse (abds $n, $m))), NarrowLanes, true>;
defm UABA   : Vector2Of<0x6E207C00, (add $old, (oneuse (abdu $n, $m))), NarrowLanes, true>;
defm CLZ    : Vector1<0x6E204800, (leadingZeros $n), NarrowLanes>;
defm CLS    : Own1<0x4E204800, NarrowLanes>;
defm CNT    : Vector1<0x4E205800, (ctpop $n), ByteLanes>;
defm RBIT   : Vector1<0x6E605800, (bitreverse $n), ByteLanes>;
def : Legal<[avgfloors, avgflooru, avgceils, avgceilu, abds, abdu, ctlz, ctlz_zero_undef], NarrowVectors>;
def : Custom<[ctpop, bswap, bitreverse], IntVectors>;
def : Legal<[ctpop, bitreverse], [v16i8, v8i8]>;

// Products.

def sqdmulh : TargetNode<"SQDMULH", SDTIntBinOp, [SDNPCommutative]>;
def sqrdmulh : TargetNode<"SQRDMULH", SDTIntBinOp, [SDNPCommutative]>;
defvar ByLaneFactor = (dupLane:$s $m);
defm PMUL     : Own2<0x6E209C00, ByteLanes>;
defm MUL      : Vector2<0x4E209C00, mul, NarrowLanes>;
defm MLA      : Vector2Of<0x4E209400, (add $old, (oneuse (mul $n, $m))), NarrowLanes, true>;
defm MLS      : Vector2Of<0x6E209400, (sub $old, (oneuse (mul $n, $m))), NarrowLanes, true>;
defm SQDMULH  : Vector2<0x4E20B400, sqdmulh, MiddleLanes>;
defm SQRDMULH : Vector2<0x6E20B400, sqrdmulh, MiddleLanes>;
defm MUL      : Factor<0x4F008000, (mul $n, ByLaneFactor), MiddleLanes>;
defm MLA      : Factor<0x6F000000, (add $old, (oneuse (mul $n, ByLaneFactor))), MiddleLanes, true>;
defm MLS      : Factor<0x6F004000, (sub $old, (oneuse (mul $n, ByLaneFactor))), MiddleLanes, true>;
defm SQDMULH  : Factor<0x4F00C000, (sqdmulh $n, ByLaneFactor), MiddleLanes>;
defm SQRDMULH : Factor<0x4F00D000, (sqrdmulh $n, ByLaneFactor), MiddleLanes>;
let Predicates = [HasRDM] in {
  defm SQRDMLAH : Vector2Of<0x6E008400, (Neon<"SQRDMLAH", 3> $old, $n, $m), MiddleLanes, true>;
  defm SQRDMLSH : Vector2Of<0x6E008C00, (Neon<"SQRDMLSH", 3> $old, $n, $m), MiddleLanes, true>;
}
def : Legal<[mul], NarrowVectors>;
def : Custom<[mul], [v8i16, v4i32, v2i64]>;
def : Custom<[mulhs, mulhu], IntVectors>;

// Comparisons give lanes of all ones or all zeros.

def cmeq : Neon<"CMEQ">;
def cmgt : Neon<"CMGT">;
def cmge : Neon<"CMGE">;
defm CMEQ  : Vector2<0x6E208C00, cmeq, IntLanes>;
defm CMGT  : Vector2<0x4E203400, cmgt, IntLanes>;
defm CMGE  : Vector2<0x4E203C00, cmge, IntLanes>;
defm CMHI  : Own2<0x6E203400, IntLanes>;
defm CMHS  : Own2<0x6E203C00, IntLanes>;
defm CMTST : Own2<0x4E208C00, IntLanes>;
defm CMEQZ : Vector1<0x4E209800, (cmeq $n, allZeros), IntLanes, false, ", #0", "cmeq">;
defm CMGTZ : Vector1<0x4E208800, (cmgt $n, allZeros), IntLanes, false, ", #0", "cmgt">;
defm CMGEZ : Vector1<0x6E208800, (cmge $n, allZeros), IntLanes, false, ", #0", "cmge">;
defm CMLTZ : Vector1<0x4E20A800, (cmgt allZeros, $n), IntLanes, false, ", #0", "cmlt">;
defm CMLEZ : Vector1<0x6E209800, (cmge allZeros, $n), IntLanes, false, ", #0", "cmle">;
def : Custom<[setcc], Vectors>;

// The widest lanes have no minimum or maximum, but a truncation looks for these nodes.
foreach i = [0, 1] in {
  defvar greater = [CMGT_2D, CMHI_2D][i];
  def : Pat<([smax, umax][i] v2i64:$a, $b), (BSLV_16B (greater $a, $b), $a, $b)>;
  def : Pat<([smin, umin][i] v2i64:$a, $b), (BSLV_16B (greater $b, $a), $a, $b)>;
}
def : Legal<[smax, umax, smin, umin], IntVectors>;

// Shifts of each lane by its own amount, to the right if that is negative.

defm SSHL   : Own2<0x4E204400, IntLanes>;
defm USHL   : Own2<0x6E204400, IntLanes>;
defm SRSHL  : Own2<0x4E205400, IntLanes>;
defm URSHL  : Own2<0x6E205400, IntLanes>;
defm SQRSHL : Own2<0x4E205C00, IntLanes>;
defm UQRSHL : Own2<0x6E205C00, IntLanes>;
class Either2<SDNode a, SDNode b> : PatFrags<(ops node:$x, node:$y), [(a node:$x, node:$y), (b node:$x, node:$y)]>;
defm SQSHL  : Vector2<0x4E204C00, Either2<sshlsat, Neon<"SQSHL">>, IntLanes>;
defm UQSHL  : Vector2<0x6E204C00, Either2<ushlsat, Neon<"UQSHL">>, IntLanes>;
def : Legal<[sshlsat, ushlsat], IntVectors>;

// Shifts by the payload.

def shli : Neon<"SHLI", 1>;
def sshri : Neon<"SSHRI", 1>;
def ushri : Neon<"USHRI", 1>;
def srshri : Neon<"SRSHRI", 1>;
def urshri : Neon<"URSHRI", 1>;
defm SHL    : Shift<0x4F005400, (shli:$s $n), false>;
defm SQSHL  : Shift<0x4F007400, (Neon<"SQSHLI", 1>:$s $n), false>;
defm UQSHL  : Shift<0x6F007400, (Neon<"UQSHLI", 1>:$s $n), false>;
defm SQSHLU : Shift<0x6F006400, (Neon<"SQSHLUI", 1>:$s $n), false>;
defm SLI    : Shift<0x6F005400, (Neon<"SLI">:$s $old, $n), false, true>;
defm SRI    : Shift<0x6F004400, (Neon<"SRI">:$s $old, $n), true, true>;
defm SSHR   : Shift<0x4F000400, (sshri:$s $n), true>;
defm USHR   : Shift<0x6F000400, (ushri:$s $n), true>;
defm SRSHR  : Shift<0x4F002400, (srshri:$s $n), true>;
defm URSHR  : Shift<0x6F002400, (urshri:$s $n), true>;
defm SSRA   : Shift<0x4F001400, (add $old, (oneuse (sshri:$s $n))), true, true>;
defm USRA   : Shift<0x6F001400, (add $old, (oneuse (ushri:$s $n))), true, true>;
defm SRSRA  : Shift<0x4F003400, (add $old, (oneuse (srshri:$s $n))), true, true>;
defm URSRA  : Shift<0x6F003400, (add $old, (oneuse (urshri:$s $n))), true, true>;
def : Custom<[shl, srl, sra, rotl, rotr, fshl, fshr], IntVectors>;
