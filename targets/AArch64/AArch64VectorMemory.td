// NEON's loads and stores of single lanes, and of interleaved structures.

/// A load of a lane, or of a scalar that is then a vector's first.
class LaneLoad<int log2> : PatFrags<(ops node:$p),
    !cond(!eq(log2, 0) : [(Unsigned<"i8"> node:$p)], !eq(log2, 1) : [(Unsigned<"i16"> node:$p)],
          !eq(log2, 2) : [(i32 (load node:$p))], true : [(i64 (load node:$p))])>;
class FirstLaneLoad<int log2>
    : PatFrag<(ops node:$p), (scalar_to_vector (LaneLoad<log2> node:$p))>;
def firstLane : WherePayload<zeroExtendedLane, (Equal Payload, 0)>;

defm : FoldedLoads<v4i32, FirstLaneLoad<0>, "LDRVB", 0>;
defm : FoldedLoads<v4i32, FirstLaneLoad<1>, "LDRVH", 1>;
defm : FoldedLoads<v4i32, FirstLaneLoad<2>, "LDRS", 2>;
defm : FoldedLoads<v2i64, FirstLaneLoad<3>, "LDRD", 3>;
let AddedComplexity = 3 in {
  defm : Stores<(firstLane v16i8:$v), truncstorei8, "STRVB", 0>;
  defm : Stores<(firstLane v8i16:$v), truncstorei16, "STRVH", 1>;
}
defm : Stores<(extractelt v4i32:$v, 0), store, "STRS", 2>;
defm : Stores<(extractelt v2i64:$v, 0), store, "STRD", 3>;
let AddedComplexity = 3 in {
  defm : Stores<(extractelt v4f32:$v, 0), store, "STRS", 2>;
  defm : Stores<(extractelt v2f64:$v, 0), store, "STRD", 3>;
}

// These take no offset. Adding one costs what the move through a register would.

class LaneAccess<string mnemonic, int opcode, Arrangement t, dag defs, dag value>
    : A64<defs, !con(value, (ins GPR64:$n, RangedImmediate<0, !sub(t.Lanes, 1)>:$lane)),
          mnemonic#"\t{$d."#t.Letter#"}[$lane], [$n]",
          !or(opcode, PickInt<[0, 0x4000, 0x8000, 0x8400], t.Log2>.N), [],
          !con((encode (bitSlice $lane, 30, 1, !sub(3, t.Log2))),
               !if(!eq(t.Log2, 3), (encode), (encode (bitField $lane, !add(10, t.Log2), !sub(3, t.Log2)))))>;
foreach t = FullLanes in {
  let Constraints = "$old = $d" in
  def LD1_#t.Name : LaneAccess<"ld1", 0x0D400000, t, (outs VPR:$d), (ins VPR:$old)>;
  def ST1_#t.Name : LaneAccess<"st1", 0x0D000000, t, (outs), (ins VPR:$d)>;
  def : Pat<(t.VT (insertScalar:$n $v, (LaneLoad<t.Log2> $p))),
            (!cast<Instruction>("LD1_"#t.Name) $v, $p, (payload $n))>;
}
def copyFirstLane : PatFrag<(ops node:$v, node:$from), (copyLane node:$v, node:$from)> {
  let Condition = (InRange Payload, 0, 15);
}
def dupFirstLane : WherePayload<dupLane, (Equal Payload, 0)>;
def : Pat<(v4i32 (copyFirstLane:$n $v, (v4f32 (scalar_to_vector (load $p))))), (LD1_4S $v, $p, (writtenLane $n))>;
def : Pat<(v2i64 (copyFirstLane:$n $v, (v2f64 (scalar_to_vector (load $p))))), (LD1_2D $v, $p, (writtenLane $n))>;
let AddedComplexity = 2 in {
  def : Pat<(truncstorei8 (oneuse (zeroExtendedLane:$n v16i8:$v)), $p), (ST1_16B $v, $p, (payload $n))>;
  def : Pat<(truncstorei16 (oneuse (zeroExtendedLane:$n v8i16:$v)), $p), (ST1_8H $v, $p, (payload $n))>;
}
def : Pat<(store (oneuse (extractelt TypeChoice<[v4i32, v4f32]>:$v, imm:$n)), $p), (ST1_4S $v, $p, (laneOf4 $n))>;
def : Pat<(store (oneuse (extractelt TypeChoice<[v2i64, v2f64]>:$v, imm:$n)), $p), (ST1_2D $v, $p, (laneOf2 $n))>;

// Member I of each structure is a lane of register I. An R in the name repeats one structure.

class LoadsList<string name, int count> : TargetNode<name, SDTypeProfile<count, 1,
    [SDTCisVec<0>, SDTCisSameAs<0, 1>, SDTCisPtrTy<count>]>, [SDNPMayLoad]>;
class StoresList<string name> : TargetNode<name, SDTypeProfile<0, 2, [SDTCisVec<0>, SDTCisPtrTy<1>]>, [SDNPMayStore]>;
multiclass ListAccess<string name, int opcode, Arrangement t, int count, bit loads, int lanes = t.Lanes> {
  defvar members = RegisterList<count, t>;
  defvar defs = !if(loads, !setdagop(members.Ins, outs), (outs));
  defvar uses = !con(!if(loads, (ins), members.Ins), (ins GPR64:$p));
  defvar text = !tolower(name)#"\t"#members.Text#", [$p]";
  defvar fields = !xor(opcode, t.Q, !shl(t.Log2, 10));
  defvar size = !shl(!mul(count, lanes), t.Log2);
  let hasRegisterList = members.IsFixed, mayLoad = loads, mayStore = !not(loads) in {
    def NAME : Sequence<defs, uses, text, 1, Word<fields, "v0", "p">.E>;
    let Constraints = "$p = $next" in
    def _post : Sequence<!con(defs, (outs GPR64:$next)), !con(uses, (ins RangedImmediate<size, size>:$step)),
                         text#", #$step", 1, Word<!or(fields, 0x9F0000), "v0", "p">.E>;
  }
}
foreach t = IntLanes in {
  defm LD1R_#t.Name : ListAccess<"LD1R", 0x4D40C000, t, 1, true, 1>;
  def : Pat<(t.VT (dupScalar (LaneLoad<t.Log2> $p))), (!cast<Instruction>("LD1R_"#t.Name) $p)>;
  foreach count = 2...4 in {
    defvar members = RegisterList<count, t>;
    defvar opcode = !or(0x4C000000, !shl(!sub(4, count), 14));
    defm LD#count#"_"#t.Name : ListAccess<"LD"#count, !or(opcode, 0x400000), t, count, true>;
    defm ST#count#"_"#t.Name : ListAccess<"ST"#count, opcode, t, count, false>;
    defm LD#count#"R_"#t.Name : ListAccess<"LD"#count#"R",
        PickInt<[0x4D60C000, 0x4D40E000, 0x4D60E000], !sub(count, 2)>.N, t, count, true, 1>;
    foreach name = ["LD"#count, "LD"#count#"R"] in
      def : Pat<(t.VT (LoadsList<name, count> $p)), (!cast<Instruction>(name#"_"#t.Name) $p)>;
    def : Pat<(StoresList<"ST"#count> members.Source, $p),
              !setdagop(!con(members.Operands, (ops $p)), !cast<Instruction>("ST"#count#"_"#t.Name))>;
  }
}
foreach t = FloatLanes in
  def : Pat<(t.VT (dupFirstLane ([v4f32, v2f64][!sub(t.Log2, 2)] (scalar_to_vector (load $p))))),
            (Named<"LD1R_"#t.Name>.I $p)>;
