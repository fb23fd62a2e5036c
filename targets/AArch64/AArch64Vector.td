// NEON arithmetic, on whole registers. AArch64VectorLowering.cpp lowers what is
// `Custom`.

/// How a register is cut into lanes.
class Arrangement<ValueType vt, string name, string half, int log2, int size = log2> {
  ValueType VT = vt;
  string Name = !toupper(name);
  string Suffix = "."#name;
  /// The same lanes in half a register.
  string HalfSuffix = "."#half;
  string Letter = !substr(name, !sub(!size(name), 1));
  int Log2 = log2;
  int SizeField = !shl(size, 22);
}
def B16 : Arrangement<v16i8, "16b", "8b", 0>;
def H8  : Arrangement<v8i16, "8h", "4h", 1>;
def S4  : Arrangement<v4i32, "4s", "2s", 2>;
def D2  : Arrangement<v2i64, "2d", "1d", 3>;
def F4  : Arrangement<v4f32, "4s", "2s", 2, 0>;
def F2  : Arrangement<v2f64, "2d", "1d", 3, 1>;
defvar NarrowLanes = [B16, H8, S4];
defvar IntLanes = [B16, H8, S4, D2];
defvar FloatLanes = [F4, F2];

class Lanewise<string mnemonic, int opcode, Arrangement t, dag uses, string rest, list<dag> pattern,
               dag steps = (encode)>
    : A64<(outs VPR:$d), uses, mnemonic#"\t$d"#t.Suffix#", $n"#t.Suffix#rest,
          !or(opcode, t.SizeField), pattern, steps>;

// Instructions whose mnemonic is their name, for each arrangement.

multiclass Vector1<int opcode, dag source, list<Arrangement> all, string rest = "",
                   string mnemonic = !tolower(NAME)> {
  foreach t = all in
    def NAME#"_"#t.Name : Lanewise<mnemonic, opcode, t, (ins VPR:$n), rest, [(set $d, (t.VT source))]>;
}
multiclass Vector2<int opcode, SDPatternOperator op, list<Arrangement> all> {
  foreach t = all in
    def NAME#"_"#t.Name : Lanewise<!tolower(NAME), opcode, t, (ins VPR:$n, VPR:$m), ", $m"#t.Suffix,
                                   [(set $d, (t.VT (op $n, $m)))]>;
}
/// It also reads its result, as $old.
multiclass Accumulating<int opcode, dag source, list<Arrangement> all> {
  let Constraints = "$old = $d" in
  foreach t = all in
    def NAME#"_"#t.Name : Lanewise<!tolower(NAME), opcode, t, (ins VPR:$old, VPR:$n, VPR:$m),
                                   ", $m"#t.Suffix, [(set $d, (t.VT source))]>;
}
class Bitwise<string mnemonic, int opcode, dag source, dag first = (ins)>
    : Lanewise<mnemonic, opcode, B16, !con(first, (ins VPR:$n, VPR:$m)), ", $m.16b",
               [(set $d, (vAny source))]>;

let isMoveReg = true in
def MOVV : A64<(outs VPR:$d), (ins VPR:$n), "mov\t$d.16b, $n.16b", 0x4EA01C00, [],
               (encode (bitField $n, 16, 5))>;
def : Pat<(vAny (bitconvert vAny:$v)), (reuse $v)>;
def : Legal<[bitconvert], Vectors, Vectors>;

/// The fields op, cmode and imm8 of MOVI, which also stands for MVNI and FMOV.
def movable : PatLeaf<(build_vector), "return encodeVectorImmediate(DAG, V).has_value();",
                      SDNodeXForm<build_vector, "return encodeVectorImmediate(DAG, V).value_or(0);">>;
let isReMaterializable = true, isAsCheapAsAMove = true in
def MOVI : A64<(outs VPR:$d), (ins i32imm:$imm), "${d:printVectorMove}", 0x4F000400,
    [(set $d, movable:$imm)], (encode (bitField $imm, 5, 5), (bitSlice $imm, 16, 3, 5),
                                      (bitSlice $imm, 12, 4, 8), (bitSlice $imm, 29, 1, 12))>;

// Integers.

def vnot : PatFrag<(ops node:$x), (xor node:$x, allOnes)>;
def ANDV : Bitwise<"and", 0x4E201C00, (and $n, $m)>;
def BICV : Bitwise<"bic", 0x4E601C00, (and $n, (vnot $m))>;
def ORRV : Bitwise<"orr", 0x4EA01C00, (or $n, $m)>;
def ORNV : Bitwise<"orn", 0x4EE01C00, (or $n, (vnot $m))>;
def EORV : Bitwise<"eor", 0x6E201C00, (xor $n, $m)>;
let Constraints = "$old = $d" in
def BSLV : Bitwise<"bsl", 0x6E601C00, (VectorNode<"BSL", 3> $old, $n, $m), (ins VPR:$old)>;
def MVNV : Lanewise<"mvn", 0x6E205800, B16, (ins VPR:$n), "", [(set $d, (vAny (vnot $n)))]>;
def : Pat<(vAny (vselect $c, $t, $f)), (BSLV $c, $t, $f)>;

defm ADD   : Vector2<0x4E208400, add, IntLanes>;
defm SUB   : Vector2<0x6E208400, sub, IntLanes>;
defm SQADD : Vector2<0x4E200C00, saddsat, IntLanes>;
defm UQADD : Vector2<0x6E200C00, uaddsat, IntLanes>;
defm SQSUB : Vector2<0x4E202C00, ssubsat, IntLanes>;
defm UQSUB : Vector2<0x6E202C00, usubsat, IntLanes>;
defm SQSHL : Vector2<0x4E204C00, sshlsat, IntLanes>;
defm UQSHL : Vector2<0x6E204C00, ushlsat, IntLanes>;
defm MUL   : Vector2<0x4E209C00, mul, NarrowLanes>;
defm SMAX  : Vector2<0x4E206400, smax, NarrowLanes>;
defm UMAX  : Vector2<0x6E206400, umax, NarrowLanes>;
defm SMIN  : Vector2<0x4E206C00, smin, NarrowLanes>;
defm UMIN  : Vector2<0x6E206C00, umin, NarrowLanes>;
defm MLA   : Accumulating<0x4E209400, (add $old, (oneuse (mul $n, $m))), NarrowLanes>;
defm MLS   : Accumulating<0x6E209400, (sub $old, (oneuse (mul $n, $m))), NarrowLanes>;
defm ABS   : Vector1<0x4E20B800, (abs $n), IntLanes>;
defm NEG   : Vector1<0x6E20B800, (sub allZeros, $n), IntLanes>;
defm CLZ   : Vector1<0x6E204800, (leadingZeros $n), NarrowLanes>;
defm CNT   : Vector1<0x4E205800, (ctpop $n), [B16]>;
defm RBIT  : Vector1<0x6E605800, (bitreverse $n), [B16]>;

def : Legal<[add, sub, and, or, xor, abs, saddsat, uaddsat, ssubsat, usubsat, sshlsat, ushlsat],
            IntVectors>;
def : Custom<[shl, srl, sra, ctpop, bswap, bitreverse, sign_mask, vecreduce_add], IntVectors>;
def : Legal<[mul, smax, umax, smin, umin, ctlz, ctlz_zero_undef], [v16i8, v8i16, v4i32]>;
def : Custom<[mulhs, mulhu, vecreduce_smax, vecreduce_umax, vecreduce_smin, vecreduce_umin],
             [v16i8, v8i16, v4i32]>;
def : Legal<[ctpop, bitreverse], [v16i8]>;
def : Custom<[mul], [v2i64]>;
def : Legal<[vselect], Vectors>;
def : Custom<[setcc], Vectors>;

// Comparisons give lanes of all ones or all zeros.

def cmeq : VectorNode<"CMEQ", 2>;
def cmgt : VectorNode<"CMGT", 2>;
defm CMEQ : Vector2<0x6E208C00, cmeq, IntLanes>;
defm CMGT : Vector2<0x4E203400, cmgt, IntLanes>;
defm CMGE : Vector2<0x4E203C00, VectorNode<"CMGE", 2>, IntLanes>;
defm CMHI : Vector2<0x6E203400, VectorNode<"CMHI", 2>, IntLanes>;
defm CMHS : Vector2<0x6E203C00, VectorNode<"CMHS", 2>, IntLanes>;
defm CMEQZ : Vector1<0x4E209800, (cmeq $n, allZeros), IntLanes, ", #0", "cmeq">;
defm CMLTZ : Vector1<0x4E20A800, (cmgt allZeros, $n), IntLanes, ", #0", "cmlt">;

// Shifts: by the payload, or each lane by its own amount, to the right if that is
// negative.

/// (negatedField $value, position in the word, width)
def negatedField : EncodingStep<"negatedField">;
multiclass ShiftByImm<int opcode, SDNode op, bit isRight> {
  foreach t = IntLanes in {
    defvar width = !add(t.Log2, 3);
    def NAME#"_"#t.Name : A64<(outs VPR:$d), (ins VPR:$n, i32imm:$imm),
        !tolower(NAME)#"\t$d"#t.Suffix#", $n"#t.Suffix#", #$imm", !or(opcode, !shl(0x10000, width)), [],
        !if(isRight, (encode (negatedField $imm, 16, width)), (encode (bitField $imm, 16, width)))>;
    def : Pat<(t.VT (op:$n $a)), (!cast<Instruction>(NAME#"_"#t.Name) $a, (payload $n))>;
  }
}
defm SHL  : ShiftByImm<0x4F005400, VectorNode<"SHLI", 1>, false>;
defm USHR : ShiftByImm<0x6F000400, VectorNode<"USHRI", 1>, true>;
defm SSHR : ShiftByImm<0x4F000400, VectorNode<"SSHRI", 1>, true>;
defm USHL : Vector2<0x6E204400, VectorNode<"USHL", 2>, IntLanes>;
defm SSHL : Vector2<0x4E204400, VectorNode<"SSHL", 2>, IntLanes>;

// The low or the high lanes at twice their width, and arithmetic on them.

multiclass Lengthening<string sign, int u, bit isHigh, SDNode extend> {
  foreach i = 0...2 in {
    defvar from = IntLanes[i];
    defvar to = IntLanes[!add(i, 1)];
    defvar opcode = !or(!shl(isHigh, 30), !shl(u, 29));
    defvar half = !if(isHigh, from.Suffix, from.HalfSuffix);
    defvar start = !if(isHigh, "2", "")#"\t$d"#to.Suffix#", $n";
    def NAME#"XTL_"#to.Name : A64<(outs VPR:$d), (ins VPR:$n), sign#"xtl"#start#half,
        !or(opcode, 0x0F00A400, !shl(0x80000, i)), [(set $d, (to.VT (extend $n)))]>;
    foreach j = 0...2 in {
      defvar op = [add, sub, mul][j];
      def NAME#!toupper(!cast<string>(op))#"L_"#to.Name : A64<(outs VPR:$d), (ins VPR:$n, VPR:$m),
          sign#!cast<string>(op)#"l"#start#half#", $m"#half,
          !or(opcode, from.SizeField, PickInt<[0x0E200000, 0x0E202000, 0x0E20C000], j>.N),
          [(set $d, (to.VT (op (extend $n), (extend $m))))]>;
    }
    def NAME#"ADDW_"#to.Name : A64<(outs VPR:$d), (ins VPR:$n, VPR:$m),
        sign#"addw"#start#to.Suffix#", $m"#half, !or(opcode, from.SizeField, 0x0E201000),
        [(set $d, (to.VT (add $n, (extend $m))))]>;
  }
}
defm U  : Lengthening<"u", 1, false, VectorNode<"ZEXTL", 1>>;
defm U2 : Lengthening<"u", 1, true, VectorNode<"ZEXTH", 1>>;
defm S  : Lengthening<"s", 0, false, VectorNode<"SEXTL", 1>>;
defm S2 : Lengthening<"s", 0, true, VectorNode<"SEXTH", 1>>;

/// Each two neighbouring lanes, added at twice their width.
def addPairs : VectorNode<"UADDLP", 1>;
foreach from = NarrowLanes in {
  defvar to = IntLanes[!add(from.Log2, 1)];
  def UADDLP_#from.Name : A64<(outs VPR:$d), (ins VPR:$n), "uaddlp\t$d"#to.Suffix#", $n"#from.Suffix,
      !or(0x6E202800, from.SizeField), [(set $d, (to.VT (addPairs $n)))]>;
}

// Reductions leave their result in the first lane, and zeros in the others.

class Across<string mnemonic, int opcode, SDNode op, Arrangement t>
    : A64<(outs VPR:$d), (ins VPR:$n),
          mnemonic#"\t${d:"#Pick<["printByte", "printHalf", "printSingle", "printDouble"], t.Log2>.S#"}, $n"#t.Suffix,
          opcode, [(set $d, (t.VT (op $n)))]>;
multiclass Reduction<int opcode, SDNode op> {
  foreach t = NarrowLanes in
    def NAME#"_"#t.Name : Across<!tolower(NAME), !or(opcode, t.SizeField), op, t>;
}
def addAcross : VectorNode<"ADDV", 1>;
defm ADDV  : Reduction<0x4E31B800, addAcross>;
defm SMAXV : Reduction<0x4E30A800, VectorNode<"SMAXV", 1>>;
defm UMAXV : Reduction<0x6E30A800, VectorNode<"UMAXV", 1>>;
defm SMINV : Reduction<0x4E31A800, VectorNode<"SMINV", 1>>;
defm UMINV : Reduction<0x6E31A800, VectorNode<"UMINV", 1>>;
def ADDP_2D : Across<"addp", 0x5EF1B800, addAcross, D2>;

// Only NEON counts bits.
def ADDV_8B : A64<(outs VPR:$d), (ins VPR:$n), "addv\t${d:printByte}, $n.8b", 0x0E31B800>;
def : Pat<(ctpop i32:$a), (FMOVWS (ADDV_8B (CNT_16B (FMOVSW $a))))>;
def : Pat<(ctpop i64:$a), (FMOVWS (ADDV_8B (CNT_16B (FMOVDX $a))))>;
def : Legal<[ctpop], [AnyWidth]>, Requires<[HasNEON]>;

// Floats.

defm FADD   : Vector2<0x4E20D400, fadd, FloatLanes>;
defm FSUB   : Vector2<0x4EA0D400, fsub, FloatLanes>;
defm FMUL   : Vector2<0x6E20DC00, fmul, FloatLanes>;
defm FDIV   : Vector2<0x6E20FC00, fdiv, FloatLanes>;
defm FMAXNM : Vector2<0x4E20C400, fmaxnum, FloatLanes>;
defm FMINNM : Vector2<0x4EA0C400, fminnum, FloatLanes>;
defm FMAX   : Vector2<0x4E20F400, fmaximum, FloatLanes>;
defm FMIN   : Vector2<0x4EA0F400, fminimum, FloatLanes>;
defm FCMEQ  : Vector2<0x4E20E400, cmeq, FloatLanes>;
defm FCMGE  : Vector2<0x6E20E400, VectorNode<"CMGE", 2>, FloatLanes>;
defm FCMGT  : Vector2<0x6EA0E400, cmgt, FloatLanes>;
defm FMLA   : Accumulating<0x4E20CC00, (fma $n, $m, $old), FloatLanes>;
defm FABS   : Vector1<0x4EA0F800, (fabs $n), FloatLanes>;
defm FNEG   : Vector1<0x6EA0F800, (fneg $n), FloatLanes>;
defm FSQRT  : Vector1<0x6EA1F800, (fsqrt $n), FloatLanes>;
foreach i = !range(Roundings) in
  defm FRINT#!toupper(!substr(RoundingLetters, i, 1)) : Vector1<
      PickInt<[0x4E218800, 0x4EA18800, 0x4E219800, 0x4EA19800, 0x6E218800, 0x6E219800, 0x6EA19800], i>.N,
      (Roundings[i] $n), FloatLanes>;
def : Legal<!listconcat([fadd, fsub, fmul, fdiv, fsqrt, fma, fneg, fabs, fminnum, fmaxnum,
                         fminimum, fmaximum], Roundings), FloatVectors>;

foreach f = FloatLanes in {
  defvar integers = IntLanes[f.Log2].VT;
  def FCVTZS_#f.Name : Lanewise<"fcvtzs", 0x4EA1B800, f, (ins VPR:$n), "",
                                [(set $d, (integers (toSigned f.VT:$n)))]>;
  def FCVTZU_#f.Name : Lanewise<"fcvtzu", 0x6EA1B800, f, (ins VPR:$n), "",
                                [(set $d, (integers (toUnsigned f.VT:$n)))]>;
  def : Legal<[fp_to_sint, fp_to_uint, fp_to_sint_sat, fp_to_uint_sat], [integers], [f.VT]>;
  def : Legal<[sint_to_fp, uint_to_fp], [f.VT], [integers]>;
}
defm SCVTF : Vector1<0x4E21D800, (sint_to_fp $n), FloatLanes>;
defm UCVTF : Vector1<0x6E21D800, (uint_to_fp $n), FloatLanes>;

// Between widths, they read or write the two low 32-bit lanes.
def FCVTL : A64<(outs VPR:$d), (ins VPR:$n), "fcvtl\t$d.2d, $n.2s", 0x0E617800,
                [(set $d, (v2f64 (VectorNode<"FCVTL", 1> $n)))]>;
def FCVTN : A64<(outs VPR:$d), (ins VPR:$n), "fcvtn\t$d.2s, $n.2d", 0x0E616800,
                [(set $d, (v4f32 (VectorNode<"FCVTN", 1> $n)))]>;
def : Custom<[fpextend], [v2f64], [v2f32]>;
def : Custom<[fpround], [v2f32], [v2f64]>;
def : Custom<[sint_to_fp, uint_to_fp], [v2f64], [v2i32]>;
def : Custom<[fp_to_sint, fp_to_uint], [v2i32], [v2f64]>;
