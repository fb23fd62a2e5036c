// The NEON instructions that move lanes. AArch64Shuffles.cpp chooses among them.

def : Custom<[build_vector, scalar_to_vector, insertelt, extractelt, vector_shuffle], Vectors>;

defm ZIP1  : Vector2<0x4E003800, VectorNode<"ZIP1", 2>, IntLanes>;
defm ZIP2  : Vector2<0x4E007800, VectorNode<"ZIP2", 2>, IntLanes>;
defm UZP1  : Vector2<0x4E001800, VectorNode<"UZP1", 2>, NarrowLanes>;
defm UZP2  : Vector2<0x4E005800, VectorNode<"UZP2", 2>, NarrowLanes>;
defm TRN1  : Vector2<0x4E002800, VectorNode<"TRN1", 2>, NarrowLanes>;
defm TRN2  : Vector2<0x4E006800, VectorNode<"TRN2", 2>, NarrowLanes>;
defm REV64 : Vector1<0x4E200800, (VectorNode<"REV64", 1> $n), NarrowLanes>;
defm REV32 : Vector1<0x6E200800, (VectorNode<"REV32", 1> $n), [B16, H8]>;
defm REV16 : Vector1<0x4E201800, (VectorNode<"REV16", 1> $n), [B16]>;

def EXT : Lanewise<"ext", 0x6E000000, B16, (ins VPR:$n, VPR:$m, i32imm:$imm), ", $m.16b, #$imm", [],
                   (encode (bitField $imm, 11, 4))>;
def : Pat<(v16i8 (VectorNode<"EXT", 2>:$n $a, $b)), (EXT $a, $b, (payload $n))>;

// An index past the table gives zero, or for TBX keeps the old byte.
def TBL : A64<(outs VPR:$d), (ins VPR:$n, VPR:$m), "tbl\t$d.16b, {$n.16b}, $m.16b", 0x4E000000,
              [(set $d, (v16i8 (VectorNode<"TBL", 2> $n, $m)))]>;
let Constraints = "$old = $d" in
def TBX : A64<(outs VPR:$d), (ins VPR:$old, VPR:$n, VPR:$m), "tbx\t$d.16b, {$n.16b}, $m.16b",
              0x4E001000, [(set $d, (v16i8 (VectorNode<"TBX", 3> $old, $n, $m)))]>;

// The payload of these is a lane. A scalar narrower than 32 bits is the low bits of an i32.

def dupLane : VectorNode<"DUPLANE", 1>;
/// The lane that is written, plus 16 times the one of the second operand that is read.
def copyLane : VectorNode<"INSLANE", 2>;
def dupScalar : TargetNode<"DUP", SDTypeProfile<1, 1, [SDTCisVec<0>, SDTCisVT<1, iAny>]>>;
def insertScalar
    : TargetNode<"INS", SDTypeProfile<1, 2, [SDTCisVec<0>, SDTCisVec<1>, SDTCisVT<2, iAny>]>>;
/// Unlike the others, it goes by the type of its operand.
def zeroExtendedLane : TargetNode<"UMOV", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVec<1>]>>;
def writtenLane : ImmXForm<(BitAnd Payload, 15)>;
def readLane : ImmXForm<(ShiftRight Payload, 4)>;

/// The lowest bit that is set in imm5 gives the width, and those above it the lane.
class LaneCopy<dag defs, dag uses, string asm, int opcode, Arrangement t, dag rest = (encode)>
    : A64<defs, !con(uses, (ins i32imm:$lane)), asm, !or(opcode, !shl(0x10000, t.Log2)), [],
          !con((encode (bitField $lane, !add(17, t.Log2), !sub(4, t.Log2))), rest)>;

foreach t = IntLanes in {
  defvar w = !if(!eq(t.Log2, 3), X, W);
  defvar lane = "."#t.Letter#"[$lane]";
  def DUP_#t.Name : A64<(outs VPR:$d), (ins w.RC:$n), "dup\t$d"#t.Suffix#", $n",
      !or(0x4E000C00, !shl(0x10000, t.Log2)), [(set $d, (t.VT (dupScalar $n)))]>;
  def DUPLANE_#t.Name : LaneCopy<(outs VPR:$d), (ins VPR:$n), "dup\t$d"#t.Suffix#", $n"#lane, 0x4E000400, t>;
  def UMOV_#t.Name : LaneCopy<(outs w.RC:$d), (ins VPR:$n), "umov\t$d, $n"#lane,
                              !or(0x0E003C00, !srl(w.SF, 1)), t>;
  let Constraints = "$old = $d" in {
    def INS_#t.Name : LaneCopy<(outs VPR:$d), (ins VPR:$old, w.RC:$n), "ins\t$d"#lane#", $n", 0x4E001C00, t>;
    def INSLANE_#t.Name : LaneCopy<(outs VPR:$d), (ins VPR:$old, VPR:$n, i32imm:$from),
        "ins\t$d"#lane#", $n."#t.Letter#"[$from]", 0x6E000400, t,
        (encode (bitField $from, !add(11, t.Log2), !sub(4, t.Log2)))>;
  }
}
foreach t = IntLanes in {
  def : Pat<(t.VT (dupLane:$n $v)), (Named<"DUPLANE_"#t.Name>.I $v, (payload $n))>;
  def : Pat<(t.VT (insertScalar:$n $v, orZero:$x)), (Named<"INS_"#t.Name>.I $v, $x, (payload $n))>;
  def : Pat<(t.VT (copyLane:$n $v, $from)),
            (Named<"INSLANE_"#t.Name>.I $v, $from, (readLane $n), (writtenLane $n))>;
}
def : Pat<(zeroExtendedLane:$n v16i8:$v), (UMOV_16B $v, (payload $n))>;
def : Pat<(zeroExtendedLane:$n v8i16:$v), (UMOV_8H $v, (payload $n))>;
// A lane past the end is poison, so any other will do.
def laneOf4 : ImmXForm<(BitAnd Imm, 3)>;
def laneOf2 : ImmXForm<(BitAnd Imm, 1)>;
def : Pat<(extractelt v4i32:$v, imm:$n), (UMOV_4S $v, (laneOf4 $n))>;
def : Pat<(extractelt v2i64:$v, imm:$n), (UMOV_2D $v, (laneOf2 $n))>;
def : Pat<(extractelt v4f32:$v, imm:$n), (DUPLANE_4S $v, (laneOf4 $n))>;
def : Pat<(extractelt v2f64:$v, imm:$n), (DUPLANE_2D $v, (laneOf2 $n))>;

// The first lane is the scalar register of the same number.
def : Pat<(fAny (extractelt $v, 0)), (reuse $v)>;
def : Pat<(scalar_to_vector fAny:$x), (reuse $x)>;
def : Pat<(scalar_to_vector i32:$x), (FMOVSW $x)>;
def : Pat<(scalar_to_vector i64:$x), (FMOVDX $x)>;

def loadFirstLane : PatFrag<(ops node:$p), (scalar_to_vector (load node:$p))>;
defm : FoldedLoads<v4i32, loadFirstLane, "LDRS", 2>;
defm : FoldedLoads<v2i64, loadFirstLane, "LDRD", 3>;
defm : Stores<(extractelt v4i32:$v, 0), store, "STRS", 2>;
defm : Stores<(extractelt v2i64:$v, 0), store, "STRD", 3>;
