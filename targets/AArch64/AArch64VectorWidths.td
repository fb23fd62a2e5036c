// NEON's instructions that widen, narrow or join lanes.

// Long results, from half registers. With a 2 in the name, those are the high halves of whole ones.

def smull : Lengthens<"SMULL">;
def umull : Lengthens<"UMULL">;
def sqdmull : Lengthens<"SQDMULL">;

/// The first operand of a wide one has the lanes of the result.
multiclass Long<int opcode, Arrangement to, Arrangement from, dag source, bit accumulates = false,
                bit isWide = false> {
  let Pattern = [(set $d, (to.VT source))] in
  def NAME#"_"#to.Name : Vector<!tolower(NAME), !xor(opcode, from.Q, from.Size), to,
      !if(isWide, to, from), accumulates, (ins from.RC:$m), ", $m"#from.Suffix>;
}
multiclass LongFactor<int opcode, Arrangement to, Arrangement from, dag source, bit accumulates> {
  def NAME#"_"#to.Name#"lane" : ByLane<!tolower(NAME), opcode, to, from, accumulates>;
  def : Selects<(to.VT source), !cast<Instruction>(NAME#"_"#to.Name#"lane"), accumulates,
                (ops $n, $m, (payload $s))>;
}

foreach i = 0...2 in
foreach isHigh = [0, 1] in {
  defvar to = FullLanes[!add(i, 1)];
  defvar from = !if(isHigh, FullLanes[i], HalfLanes[i]);
  defvar half = HalfLanes[i].VT;
  defvar two = !if(isHigh, "2", "");
  defvar n = !if(isHigh, (half (highHalf from.VT:$n)), (half $n));
  defvar m = !if(isHigh, (half (highHalf from.VT:$m)), (half $m));
  defvar lane = (half ByLaneFactor);
  foreach u = [0, 1] in {
    defvar sign = !if(u, "U", "S");
    defvar base = !or(0x4E200000, !shl(u, 29));
    defvar extend = !if(u, zext, sext);
    defvar product = !if(u, umull, smull);
    defvar distance = (zext (oneuse ([abds, abdu][u] n, m)));
    defm sign#"ADDL"#two : Long<base, to, from, (add (extend n), (extend m))>;
    defm sign#"ADDW"#two : Long<!or(base, 0x1000), to, from, (add $n, (extend m)), false, true>;
    defm sign#"SUBL"#two : Long<!or(base, 0x2000), to, from, (sub (extend n), (extend m))>;
    defm sign#"SUBW"#two : Long<!or(base, 0x3000), to, from, (sub $n, (extend m)), false, true>;
    defm sign#"ABAL"#two : Long<!or(base, 0x5000), to, from, (add $old, (oneuse distance)), true>;
    defm sign#"ABDL"#two : Long<!or(base, 0x7000), to, from, distance>;
    defm sign#"MLAL"#two : Long<!or(base, 0x8000), to, from, (add $old, (oneuse (product n, m))), true>;
    defm sign#"MLSL"#two : Long<!or(base, 0xA000), to, from, (sub $old, (oneuse (product n, m))), true>;
    defm sign#"MULL"#two : Long<!or(base, 0xC000), to, from, (product n, m)>;
    defvar indexed = !or(0x4F000000, !shl(u, 29));
    if i then {
      defm sign#"MLAL"#two : LongFactor<!or(indexed, 0x2000), to, from, (add $old, (oneuse (product n, lane))), true>;
      defm sign#"MLSL"#two : LongFactor<!or(indexed, 0x6000), to, from, (sub $old, (oneuse (product n, lane))), true>;
      defm sign#"MULL"#two : LongFactor<!or(indexed, 0xA000), to, from, (product n, lane), false>;
    }

    defvar amount = ShiftAmount<from, false>;
    defvar name = sign#"SHLL"#two#"_"#to.Name#"i";
    def name#"" : Vector<!tolower(sign)#"shll"#two, !xor(indexed, 0xA400, from.Q, amount.Marker), to, from,
                         false, amount.Operand, ", #$imm", amount.Steps>;
    defvar shortShift = WherePayload<shli, (InRange Payload, 0, !sub(from.Bits, 1))>;
    def : Pat<(to.VT (extend n)), (!cast<Instruction>(name) $n, 0)>;
    def : Pat<(to.VT (shortShift:$s (to.VT (extend n)))), (!cast<Instruction>(name) $n, (payload $s))>;
  }
  if i then {
    defm "SQDMLAL"#two : Long<0x4E209000, to, from, (saddsat $old, (oneuse (sqdmull n, m))), true>;
    defm "SQDMLSL"#two : Long<0x4E20B000, to, from, (ssubsat $old, (oneuse (sqdmull n, m))), true>;
    defm "SQDMULL"#two : Long<0x4E20D000, to, from, (sqdmull n, m)>;
    defm "SQDMULL"#two : LongFactor<0x4F00B000, to, from, (sqdmull n, lane), false>;
  } else {
    defm "PMULL"#two : Long<0x4E20E000, to, from, (Lengthens<"PMULL"> n, m)>;
  }
}
foreach t = HalfLanes in {
  defvar wide = FullLanes[!add(t.Log2, 1)].VT;
  def : Legal<[sext, zext], [wide], [t.VT]>;
  def : Custom<[trunc], [t.VT], [wide]>;
}

// Narrow results. With a 2 in the name, one goes above the half register $old.

multiclass Narrow<int opcode, Arrangement half, dag source, dag more = (ins), string rest = "",
                  dag steps = (encode), dag operands = (ops $n)> {
  defvar full = FullLanes[half.Log2];
  defvar from = FullLanes[!add(half.Log2, 1)];
  def NAME#"_"#half.Name : Vector<!tolower(NAME), !xor(opcode, half.Q), half, from, false, more, rest, steps>;
  def NAME#"2_"#full.Name : Vector<!tolower(NAME)#"2", opcode, full, from, true, more, rest, steps>;
  def : Selects<(half.VT source), !cast<Instruction>(NAME#"_"#half.Name), false, operands>;
  def : Selects<(full.VT (concat_vectors half.VT:$old, (oneuse (half.VT source)))),
                !cast<Instruction>(NAME#"2_"#full.Name), true, operands>;
}
multiclass NarrowSum<int opcode, Arrangement half, dag source>
    : Narrow<!or(opcode, half.Size), half, source, (ins VPR:$m),
             ", $m"#!cast<Arrangement>(["H8", "S4", "D2"][half.Log2]).Suffix, (encode), (ops $n, $m)>;
multiclass NarrowShift<int opcode, Arrangement half, dag source, ShiftAmount amount = ShiftAmount<half, true>>
    : Narrow<!or(opcode, amount.Marker), half, source, amount.Operand, ", #$imm", amount.Steps,
             (ops $n, (payload $s))>;

foreach t = HalfLanes in {
  defvar wide = FullLanes[!add(t.Log2, 1)].VT;
  defvar shortShift = WherePayload<ushri, (InRange Payload, 1, t.Bits)>;
  defvar upperBits = WherePayload<ushri, (Equal Payload, t.Bits)>;
  defm XTN    : Narrow<!or(0x4E212800, t.Size), t, (trunc wide:$n)>;
  defm SQXTN  : Narrow<!or(0x4E214800, t.Size), t, (Narrows<"SQXTN"> $n)>;
  defm UQXTN  : Narrow<!or(0x6E214800, t.Size), t, (Narrows<"UQXTN"> $n)>;
  defm SQXTUN : Narrow<!or(0x6E212800, t.Size), t, (Narrows<"SQXTUN"> $n)>;
  defm ADDHN  : NarrowSum<0x4E204000, t, (trunc (upperBits (wide (oneuse (add $n, $m)))))>;
  defm SUBHN  : NarrowSum<0x4E206000, t, (trunc (upperBits (wide (oneuse (sub $n, $m)))))>;
  defm RADDHN : NarrowSum<0x6E204000, t, (Narrows<"RADDHN", 2> $n, $m)>;
  defm RSUBHN : NarrowSum<0x6E206000, t, (Narrows<"RSUBHN", 2> $n, $m)>;
  defm SHRN     : NarrowShift<0x4F008400, t, (trunc (shortShift:$s $n))>;
  defm RSHRN    : NarrowShift<0x4F008C00, t, (Narrows<"RSHRN">:$s $n)>;
  defm SQSHRN   : NarrowShift<0x4F009400, t, (Narrows<"SQSHRN">:$s $n)>;
  defm UQSHRN   : NarrowShift<0x6F009400, t, (Narrows<"UQSHRN">:$s $n)>;
  defm SQRSHRN  : NarrowShift<0x4F009C00, t, (Narrows<"SQRSHRN">:$s $n)>;
  defm UQRSHRN  : NarrowShift<0x6F009C00, t, (Narrows<"UQRSHRN">:$s $n)>;
  defm SQSHRUN  : NarrowShift<0x6F008400, t, (Narrows<"SQSHRUN">:$s $n)>;
  defm SQRSHRUN : NarrowShift<0x6F008C00, t, (Narrows<"SQRSHRUN">:$s $n)>;
}

// Each two neighbouring lanes of two operands, joined.

defm ADDP  : Own2<0x4E20BC00, IntLanes>;
defm SMAXP : Own2<0x4E20A400, NarrowLanes>;
defm UMAXP : Own2<0x6E20A400, NarrowLanes>;
defm SMINP : Own2<0x4E20AC00, NarrowLanes>;
defm UMINP : Own2<0x6E20AC00, NarrowLanes>;

// Neighbouring lanes, or their products, added up in wider ones.

foreach u = [0, 1] in {
  defvar sign = !if(u, "u", "s");
  defvar sum = [slanesum, ulanesum][u];
  foreach i = 0...4 in {
    defvar from = NarrowLanes[i];
    defvar to = [H8, S4, D2, H4, S2][i];
    defvar opcode = !xor(0x4E202800, !shl(u, 29), from.Q, from.Size);
    let Pattern = [(set $d, (to.VT (sum from.VT:$n)))] in
    def !toupper(sign)#"ADDLP_"#to.Name : Vector<sign#"addlp", opcode, to, from, false>;
    let Pattern = [(set $d, (to.VT (add $old, (oneuse (sum from.VT:$n)))))] in
    def !toupper(sign)#"ADALP_"#to.Name : Vector<sign#"adalp", !or(opcode, 0x4000), to, from, true>;
    def : Legal<[sum], [to.VT], [from.VT]>;
  }
  let Predicates = [HasDotProd] in
  foreach i = [0, 1] in {
    defvar from = ByteLanes[i];
    defvar to = [S4, S2][i];
    defvar dot = [sdotsum, udotsum][u];
    defvar name = !toupper(sign)#"DOT_"#to.Name;
    let Pattern = [(set $d, (to.VT (add $old, (oneuse (dot from.VT:$n, $m)))))] in
    def name#"" : Vector<sign#"dot", !xor(0x4E809400, !shl(u, 29), to.Q), to, from, true,
                         (ins from.RC:$m), ", $m"#from.Suffix>;
    def name#"lane" : Vector<sign#"dot", !xor(0x4F80E000, !shl(u, 29), to.Q), to, from, true,
        (ins VPR:$m, RangedImmediate<0, 3>:$lane), ", $m.4b[$lane]",
        (encode (bitSlice $lane, 11, 1, 1), (bitField $lane, 21, 1))>;
    def : Pat<(to.VT (add $old, (oneuse (dot from.VT:$n, (bitconvert (to.VT ByLaneFactor)))))),
              (!cast<Instruction>(name#"lane") $old, $n, $m, (payload $s))>;
    def : Pat<(to.VT (dot from.VT:$n, $m)), (!cast<Instruction>(name) (MOVI 0), $n, $m)>;
    def : Legal<[dot], [to.VT], [from.VT]>;
  }
}

// Reductions leave their result in the first lane of a whole register, and zeros in the others.

class Reduces<string name> : TargetNode<name, SDTypeProfile<1, 1, [SDTCisVT<0, v4i32>, SDTCisVec<1>, SDTCisInt<1>]>>;
class Across<string mnemonic, int opcode, SDNode op, Arrangement t, int log2 = t.Log2>
    : A64<(outs VPR:$d), (ins t.RC:$n),
          mnemonic#"\t${d:"#Pick<["printByte", "printHalf", "printSingle", "printDouble"], log2>.S#"}, $n"#t.Suffix,
          opcode, [(set $d, (op t.VT:$n))]>;
multiclass Reduction<int opcode, bit isLong = false> {
  foreach t = !listremove(NarrowLanes, [S2]) in
    def NAME#"_"#t.Name : Across<!tolower(NAME), !xor(opcode, t.Q, t.Size), Reduces<NAME>, t, !add(t.Log2, isLong)>;
}
defm ADDV   : Reduction<0x4E31B800>;
defm SMAXV  : Reduction<0x4E30A800>;
defm UMAXV  : Reduction<0x6E30A800>;
defm SMINV  : Reduction<0x4E31A800>;
defm UMINV  : Reduction<0x6E31A800>;
defm SADDLV : Reduction<0x4E303800, true>;
defm UADDLV : Reduction<0x6E303800, true>;
def ADDV_2D : Across<"addp", 0x5EF1B800, Reduces<"ADDV">, D2>;
def : Custom<[vecreduce_add], IntVectors>;
def : Custom<[vecreduce_smax, vecreduce_umax, vecreduce_smin, vecreduce_umin], NarrowVectors>;
def : Custom<[sign_mask], [v16i8, v8i16, v4i32, v2i64]>;

// Only NEON counts bits.
def : Pat<(ctpop i32:$a), (FMOVWS (ADDV_8B (CNT_8B (FMOVSW $a))))>;
def : Pat<(ctpop i64:$a), (FMOVWS (ADDV_8B (CNT_8B (FMOVDX $a))))>;
// It is kept as it is, but is too dear to be preferred to a trick.
def : Custom<[ctpop], [AnyWidth]>, Requires<[HasNEON]>;
