// The NEON instructions that move lanes. AArch64Shuffles.cpp chooses among them.

def : Custom<[build_vector, scalar_to_vector, insertelt, extractelt, vector_shuffle], Vectors>;

defm ZIP1  : Own2<0x4E003800, IntLanes>;
defm ZIP2  : Own2<0x4E007800, IntLanes>;
defm UZP1  : Own2<0x4E001800, NarrowLanes>;
defm UZP2  : Own2<0x4E005800, NarrowLanes>;
defm TRN1  : Own2<0x4E002800, NarrowLanes>;
defm TRN2  : Own2<0x4E006800, NarrowLanes>;
defm REV64 : Own1<0x4E200800, NarrowLanes>;
defm REV32 : Own1<0x6E200800, [B16, H8, B8, H4]>;
defm REV16 : Own1<0x4E201800, ByteLanes>;

foreach t = [B16, H8, S4, B8, H4] in
  def : Pat<(t.VT (add (Neon<"UZP1"> $a, $b), (Neon<"UZP2"> $a, $b))), (Named<"ADDP_"#t.Name>.I $a, $b)>;

foreach t = ByteLanes in {
  def EXT_#t.Name : Vector<"ext", !xor(0x6E000000, t.Q), t, t, false,
      (ins t.RC:$m, RangedImmediate<0, !sub(t.Lanes, 1)>:$imm), ", $m"#t.Suffix#", #$imm",
      (encode (bitField $imm, 11, 4))>;
  def : Pat<(t.VT (Neon<"EXT">:$n $a, $b)), (Named<"EXT_"#t.Name>.I $a, $b, (payload $n))>;
}

// Lists of registers. Each starts at V16, or wherever selection then moves it to.

/// Only ever an operand, since a pattern sees four operands of a node at most.
class ListNode<int count> : TargetNode<"LIST"#count, SDTUniform<1, count, [SDTCisVec<0>]>>;
class RegisterList<int count, Arrangement t> {
  list<string> Names = !foreach(i, !range(count), "v"#i);
  list<DAGOperand> Registers = !if(!eq(count, 1), [t.RC],
      !foreach(i, !range(count), FixedRegister<t.RC, !cast<Register>("V"#!add(16, i))>));
  dag Ins = !dag(ins, Registers, Names);
  dag Operands = !dag(ops, ?, Names);
  dag Source = !if(!eq(count, 1), (t.VT $v0), (t.VT !dag(ListNode<count>, ?, Names)));
  string Text = "{"#!interleave(!foreach(name, Names, "$"#name#t.Suffix), ", ")#"}";
  bit IsFixed = !gt(count, 1);
}

// An index past the table gives zero, or for TBX keeps the old byte.
class LooksUp<string name, int operands> : TargetNode<name, SDTypeProfile<1, operands,
    [SDTCisVec<0>, SDTCisVT<!sub(operands, 1), v16i8>, SDTCisSameAs<0, operands>,
     SDTCisSameAs<0, !if(!eq(operands, 3), 1, 0)>]>>;
foreach count = 1...4 in
foreach t = ByteLanes in
foreach keeps = [0, 1] in {
  defvar table = RegisterList<count, B16>;
  defvar name = !if(keeps, "TBX", "TBL");
  defvar op = LooksUp<name#count, !add(2, keeps)>;
  def name#count#"_"#t.Name : Sequence<(outs t.RC:$d),
      !con(!if(keeps, (ins t.RC:$old), (ins)), table.Ins, (ins t.RC:$m)),
      !tolower(name)#"\t$d"#t.Suffix#", "#table.Text#", $m"#t.Suffix, 1,
      Word<!xor(0x4E000000, t.Q, !shl(!sub(count, 1), 13), !shl(keeps, 12)), "d", "v0", "m">.E,
      [(set $d, (t.VT !if(keeps, (op $old, table.Source, $m), (op table.Source, $m))))]> {
    let Constraints = !if(keeps, "$old = $d", "");
    let hasRegisterList = table.IsFixed;
  }
}

// The payload of these is a lane. A scalar narrower than 32 bits is the low bits of an i32.

/// The lane that is written, plus 16 times the one of the second operand that is read.
def copyLane : Neon<"INSLANE">;
def dupScalar : TargetNode<"DUP", SDTypeProfile<1, 1, [SDTCisVec<0>, SDTCisVT<1, iAny>]>>;
def insertScalar
    : TargetNode<"INS", SDTypeProfile<1, 2, [SDTCisVT<0, AnyFull>, SDTCisVT<1, AnyFull>, SDTCisVT<2, iAny>]>>;
/// Unlike the others, it goes by the type of its operand.
def zeroExtendedLane : TargetNode<"UMOV", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVT<1, AnyFull>]>>;
def writtenLane : ImmXForm<(BitAnd Payload, 15)>;
def readLane : ImmXForm<(ShiftRight Payload, 4)>;

/// The lowest bit that is set in imm5 gives the width, and those above it the lane.
class LaneCopy<dag defs, dag uses, string asm, int opcode, Arrangement t, dag rest = (encode)>
    : A64<defs, !con(uses, (ins i32imm:$lane)), asm, !or(opcode, !shl(0x10000, t.Log2)), [],
          !con((encode (bitField $lane, !add(17, t.Log2), !sub(4, t.Log2))), rest)>;

foreach t = IntLanes in {
  def DUP_#t.Name : A64<(outs t.RC:$d), (ins !if(!eq(t.Bits, 64), GPR64, GPR32):$n), "dup\t$d"#t.Suffix#", $n",
      !xor(0x4E000C00, t.Q, !shl(0x10000, t.Log2)), [(set $d, (t.VT (dupScalar $n)))]>;
  def DUPLANE_#t.Name : LaneCopy<(outs t.RC:$d), (ins VPR:$n),
      "dup\t$d"#t.Suffix#", $n."#t.Letter#"[$lane]", !xor(0x4E000400, t.Q), t>;
}
foreach t = !listconcat(IntLanes, FloatLanes) in
  def : Pat<(t.VT (dupLane:$n $v)), (Named<"DUPLANE_"#t.Name>.I $v, (payload $n))>;
foreach t = FullLanes in {
  defvar w = !if(!eq(t.Log2, 3), X, W);
  defvar lane = "."#t.Letter#"[$lane]";
  if !lt(t.Log2, 2) then
  def SMOV_#t.Name : LaneCopy<(outs GPR32:$d), (ins VPR:$n), "smov\t$d, $n"#lane, 0x0E002C00, t>;
  def UMOV_#t.Name : LaneCopy<(outs w.RC:$d), (ins VPR:$n), "umov\t$d, $n"#lane,
                              !or(0x0E003C00, !srl(w.SF, 1)), t>;
  let Constraints = "$old = $d" in {
    def INS_#t.Name : LaneCopy<(outs VPR:$d), (ins VPR:$old, w.RC:$n), "ins\t$d"#lane#", $n", 0x4E001C00, t>;
    def INSLANE_#t.Name : LaneCopy<(outs VPR:$d), (ins VPR:$old, VPR:$n, i32imm:$from),
        "ins\t$d"#lane#", $n."#t.Letter#"[$from]", 0x6E000400, t,
        (encode (bitField $from, !add(11, t.Log2), !sub(4, t.Log2)))>;
  }
}
foreach t = FullLanes in {
  def : Pat<(t.VT (insertScalar:$n $v, orZero:$x)), (Named<"INS_"#t.Name>.I $v, $x, (payload $n))>;
  def : Pat<(t.VT (copyLane:$n $v, $from)),
            (Named<"INSLANE_"#t.Name>.I $v, $from, (readLane $n), (writtenLane $n))>;
}
def : Pat<(zeroExtendedLane:$n v16i8:$v), (UMOV_16B $v, (payload $n))>;
def : Pat<(zeroExtendedLane:$n v8i16:$v), (UMOV_8H $v, (payload $n))>;
def : Pat<(i32 (sext_inregi8 (zeroExtendedLane:$n v16i8:$v))), (SMOV_16B $v, (payload $n))>;
def : Pat<(i32 (sext_inregi16 (zeroExtendedLane:$n v8i16:$v))), (SMOV_8H $v, (payload $n))>;
// A lane past the end is poison, so any other will do.
def laneOf4 : ImmXForm<(BitAnd Imm, 3)>;
def laneOf2 : ImmXForm<(BitAnd Imm, 1)>;
def : Pat<(extractelt v4i32:$v, imm:$n), (UMOV_4S $v, (laneOf4 $n))>;
def : Pat<(extractelt v2i64:$v, imm:$n), (UMOV_2D $v, (laneOf2 $n))>;
def : Pat<(extractelt v4f32:$v, imm:$n), (DUPLANE_4S $v, (laneOf4 $n))>;
def : Pat<(extractelt v2f64:$v, imm:$n), (DUPLANE_2D $v, (laneOf2 $n))>;

// The first lane is the scalar register of the same number.
def : Pat<(fAny (extractelt AnyFull:$v, 0)), (reuse $v)>;
def : Pat<(AnyFull (scalar_to_vector fAny:$x)), (reuse $x)>;
def : Pat<(v4i32 (scalar_to_vector $x)), (FMOVSW $x)>;
def : Pat<(v2i64 (scalar_to_vector $x)), (FMOVDX $x)>;
// An integer that only passes between two such registers stays there.
def : Pat<(f32 (bitconvert (extractelt v4i32:$v, 0))), (reuse $v)>;
def : Pat<(InD (bitconvert (extractelt v2i64:$v, 0))), (reuse $v)>;
def : Pat<(InD (bitconvert (extractelt v2i64:$v, 1))), (DUPLANE_2D $v, 1)>;
def : Pat<(v4i32 (scalar_to_vector (bitconvert f32:$x))), (reuse $x)>;
def : Pat<(v2i64 (scalar_to_vector (bitconvert InD:$x))), (reuse $x)>;

// Halves of registers.

def : Custom<[extract_subvector], HalfVectors>;
def : Custom<[insert_subvector, concat_vectors], FullVectors>;
def intoLowHalf : PatFrag<(ops node:$x), (insert_subvector undef, node:$x)> {
  let Condition = (Equal Payload, 0);
}
def : Pat<(AnyHalf (lowHalf AnyFull:$v)), (reuse $v)>;
def : Pat<(AnyHalf (highHalf AnyFull:$v)), (DUPLANE_2D $v, 1)>;
def : Pat<(AnyFull (intoLowHalf AnyHalf:$v)), (reuse $v)>;
def : Pat<(AnyFull (concat_vectors AnyHalf:$a, AnyHalf:$b)), (ZIP1_2D $a, $b)>;
// Writing the low half clears the high one.
def : Pat<(AnyFull (concat_vectors AnyHalf:$a, (AnyHalf allZeros))), (ORRV_8B $a, $a)>;
def : Pat<(v2i64 (Neon<"ZIP1"> $a, allZeros)), (ORRV_8B $a, $a)>;
foreach t = HalfLanes in {
  defvar full = FullLanes[t.Log2];
  defvar wide = FullLanes[!add(t.Log2, 1)].VT;
  defvar upperBits = WherePayload<ushri, (Equal Payload, t.Bits)>;
  def : Pat<(full.VT (concat_vectors (t.VT (trunc wide:$a)), (t.VT (trunc wide:$b)))),
            (Named<"UZP1_"#full.Name>.I $a, $b)>;
  let AddedComplexity = 4 in
  def : Pat<(full.VT (concat_vectors (t.VT (trunc (upperBits $a))), (t.VT (trunc (upperBits $b))))),
            (Named<"UZP2_"#full.Name>.I $a, $b)>;
}
