// The shapes of NEON's instructions, and of the nodes that stand for them.

/// How a register, or its low half, is cut into lanes.
class Arrangement<SimpleValueType vt, string letter> {
  ValueType VT = vt;
  int Lanes = vt.Lanes;
  int Bits = vt.ScalarBits;
  int Log2 = !logtwo(!div(Bits, 8));
  string Letter = letter;
  string Name = Lanes#!toupper(letter);
  string Suffix = "."#Lanes#letter;
  bit IsHalf = !eq(!mul(Lanes, Bits), 64);
  RegisterClass RC = !if(IsHalf, VPR64, VPR);
  /// Opcodes are written for whole registers of the narrowest lanes. These flip their bits.
  int Q = !shl(IsHalf, 30);
  int Size = !shl(!if(vt.IsFloat, !sub(Log2, 2), Log2), 22);
}
def B16 : Arrangement<v16i8, "b">;
def H8  : Arrangement<v8i16, "h">;
def S4  : Arrangement<v4i32, "s">;
def D2  : Arrangement<v2i64, "d">;
def B8  : Arrangement<v8i8, "b">;
def H4  : Arrangement<v4i16, "h">;
def S2  : Arrangement<v2i32, "s">;
def FS4 : Arrangement<v4f32, "s">;
def FD2 : Arrangement<v2f64, "d">;
def FS2 : Arrangement<v2f32, "s">;
// These two are by the log2 of a lane's bytes.
defvar FullLanes = [B16, H8, S4, D2];
defvar HalfLanes = [B8, H4, S2];
defvar IntLanes = !listconcat(FullLanes, HalfLanes);
defvar NarrowLanes = !listremove(IntLanes, [D2]);
defvar MiddleLanes = [H8, S4, H4, S2];
defvar ByteLanes = [B16, B8];
defvar FloatLanes = [FS4, FD2, FS2];
defvar IntVectors = !foreach(t, IntLanes, t.VT);
defvar NarrowVectors = !foreach(t, NarrowLanes, t.VT);
defvar FloatVectors = !foreach(t, FloatLanes, t.VT);

// Nodes. Each is named after its instruction.

/// Its own type gives its lanes. Its operands are just as many bits.
class Neon<string name, int operands = 2> : VectorNode<name, operands> {
  let TypeProfile = SDTypeProfile<1, operands, !listconcat([SDTCisVec<0>],
      !listconcat(!foreach(i, !range(1, !add(operands, 1)), SDTCisVec<i>),
                  !foreach(i, !range(1, !add(operands, 1)), SDTCisSameSizeAs<0, i>)))>;
}
/// From lanes of half its width.
class Lengthens<string name> : TargetNode<name, SDTypeProfile<1, 2,
    [SDTCisVec<0>, SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<1, 0>, SDTCisSameAs<1, 2>]>,
    [SDNPCommutative]>;
/// From lanes of twice its width.
class Narrows<string name, int operands = 1> : TargetNode<name, SDTypeProfile<1, operands,
    [SDTCisVec<0>, SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<0, 1>, SDTCisSameAs<1, operands>]>>;
/// The payload is the lane.
def dupLane : VectorNode<"DUPLANE", 1> {
  let TypeProfile = SDTypeProfile<1, 1, [SDTCisVec<0>, SDTCisVT<1, AnyFull>]>;
}

class WherePayload<SDNode op, dag condition> : PatFrag<(ops node:$x), (op node:$x)> {
  let Condition = condition;
}
def lowHalf : WherePayload<extract_subvector, (Equal Payload, 0)>;
def highHalf : WherePayload<extract_subvector, (Equal (Times Payload, Width), 64)>;

// Instructions. Each of these multiclasses takes the mnemonic from its name.

/// One that `accumulates` also reads its result, as $old.
class Vector<string mnemonic, int opcode, Arrangement d, Arrangement n, bit accumulates,
             dag more = (ins), string rest = "", dag steps = (encode)>
    : A64<(outs d.RC:$d), !con(!if(accumulates, (ins d.RC:$old), (ins)), (ins n.RC:$n), more),
          mnemonic#"\t$d"#d.Suffix#", $n"#n.Suffix#rest, opcode, [], steps> {
  let Constraints = !if(accumulates, "$old = $d", "");
}
/// The instruction `name` of the `operands`, after $old if it accumulates.
class Selects<dag source, Instruction instruction, bit accumulates, dag operands>
    : Pat<source, !setdagop(!con(!if(accumulates, (ops $old), (ops)), operands), instruction)>;

multiclass Vector1<int opcode, dag source, list<Arrangement> all, bit accumulates = false,
                   string rest = "", string mnemonic = !tolower(NAME)> {
  foreach t = all in
    let Pattern = [(set $d, (t.VT source))] in
    def NAME#"_"#t.Name : Vector<mnemonic, !xor(opcode, t.Q, t.Size), t, t, accumulates, (ins), rest>;
}
multiclass Vector2Of<int opcode, dag source, list<Arrangement> all, bit accumulates = false> {
  foreach t = all in
    let Pattern = [(set $d, (t.VT source))] in
    def NAME#"_"#t.Name : Vector<!tolower(NAME), !xor(opcode, t.Q, t.Size), t, t, accumulates,
                                 (ins t.RC:$m), ", $m"#t.Suffix>;
}
multiclass Vector2<int opcode, SDPatternOperator op, list<Arrangement> all>
    : Vector2Of<opcode, (op $n, $m), all>;
// These have a node of their own.
multiclass Own1<int opcode, list<Arrangement> all> : Vector1<opcode, (Neon<NAME, 1> $n), all>;
multiclass Own2<int opcode, list<Arrangement> all> : Vector2<opcode, Neon<NAME>, all>;

/// (negatedField $value, position in the word, width)
def negatedField : EncodingStep<"negatedField">;
/// The amount of a shift of the lanes of `t`, whose field also tells their width.
class ShiftAmount<Arrangement t, bit isRight> {
  dag Operand = (ins RangedImmediate<isRight, !sub(t.Bits, !not(isRight))>:$imm);
  int Marker = !shl(t.Bits, 16);
  dag Steps = !if(isRight, (encode (negatedField $imm, 16, !add(t.Log2, 3))),
                           (encode (bitField $imm, 16, !add(t.Log2, 3))));
}
/// `source` names the node whose payload is the amount $s.
multiclass Shift<int opcode, dag source, bit isRight, bit accumulates = false,
                 list<Arrangement> all = IntLanes, string mnemonic = !tolower(NAME)> {
  foreach t = all in {
    defvar amount = ShiftAmount<t, isRight>;
    def NAME#"_"#t.Name#"i" : Vector<mnemonic, !xor(opcode, t.Q, amount.Marker), t, t, accumulates,
                                     amount.Operand, ", #$imm", amount.Steps>;
    def : Selects<(t.VT source), !cast<Instruction>(NAME#"_"#t.Name#"i"), accumulates,
                  (ops $n, (payload $s))>;
  }
}

/// The last factor is one lane, of the width that those of `n` have.
class ByLane<string mnemonic, int opcode, Arrangement d, Arrangement n, bit accumulates>
    : Vector<mnemonic, !xor(opcode, n.Q, n.Size), d, n, accumulates,
             (ins !if(!eq(n.Bits, 16), VPRLow, VPR):$m, RangedImmediate<0, !div(127, n.Bits)>:$lane),
             ", $m."#n.Letter#"[$lane]",
             !con((encode (bitSlice $lane, 11, 1, !sub(3, n.Log2))),
                  !if(!eq(n.Log2, 3), (encode), (encode (bitField $lane, !add(19, n.Log2), !sub(3, n.Log2)))))>;
/// `source` has it as (dupLane:$s $m).
multiclass Factor<int opcode, dag source, list<Arrangement> all, bit accumulates = false> {
  foreach t = all in {
    def NAME#"_"#t.Name#"lane" : ByLane<!tolower(NAME), opcode, t, t, accumulates>;
    def : Selects<(t.VT source), !cast<Instruction>(NAME#"_"#t.Name#"lane"), accumulates,
                  (ops $n, $m, (payload $s))>;
  }
}
