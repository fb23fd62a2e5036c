// Single and double precision.

// The funct3 of an operation that rounds.
defvar TowardZero = 1;
defvar CurrentMode = 7;

defm FLW : Load<"flw", OpLoadFP, 2, FPR32, "t6">;
defm FLD : Load<"fld", OpLoadFP, 3, FPR64, "t6">;
defm FSW : Store<"fsw", OpStoreFP, 2, FPR32>;
defm FSD : Store<"fsd", OpStoreFP, 3, FPR64>;
defm : Loads<f32, load, "FLW">;
defm : Loads<f64, load, "FLD">;
defm : Stores<(f32 node), store, "FSW">;
defm : Stores<(f64 node), store, "FSD">;

def fpZero : PatLeaf<(fpimm)> { let Condition = (Equal Payload, 0); }
def : Pat<(store (f32 fpZero), addr:$p), (SW ZERO, $p)>;
def : Pat<(store (f64 fpZero), addr:$p), (SD ZERO, $p)>, OnRV64;

/// What differs between the two. `fmt` is the low bits of funct7.
class Precision<string letter, int fmt, int width, string word> {
  string Letter = letter;
  string Suffix = "_"#!toupper(letter);
  int Format = fmt;
  ValueType VT = !cast<ValueType>("f"#width);
  ValueType IntVT = !cast<ValueType>("i"#width);
  RegisterClass RC = !cast<RegisterClass>("FPR"#width);
  /// How loads and moves spell the width.
  string WordLetter = word;
}
def Single : Precision<"s", 0, 32, "w">;
def Double : Precision<"d", 1, 64, "d">;

class FloatRR<string mnemonic, int funct5, int funct3, Precision p, SDPatternOperator op,
              RegisterClass to = p.RC, ValueType vt = p.VT>
    : RVInst<(outs to:$rd), (ins p.RC:$rs1, p.RC:$rs2),
             mnemonic#"."#p.Letter#"\t$rd, $rs1, $rs2",
             RType<OpFloat, funct3, !or(!shl(funct5, 2), p.Format)>.E,
             [(set $rd, (vt (op p.RC:$rs1, $rs2)))]>;
/// `selector` stands where a second register would.
class FloatR<string mnemonic, int funct5, int selector, int funct3, Precision p,
             RegisterClass to, RegisterClass from, dag source, string mode = "">
    : R1<mnemonic, OpFloat, funct3, !or(!shl(funct5, 7), !shl(p.Format, 5), selector),
         to, from, mode> {
  let Pattern = [(set $rd, source)];
}
/// Sign injection with one register on both sides.
class SignOp<string mnemonic, int funct3, Precision p, list<dag> pattern>
    : RVInst<(outs p.RC:$rd), (ins p.RC:$rs1), mnemonic#"."#p.Letter#"\t$rd, $rs1",
             RType<OpFloat, funct3, !or(0x10, p.Format), "rd", "rs1", "rs1">.E, pattern>;
class Fused<string mnemonic, int opcode, Precision p, dag source>
    : RVInst<(outs p.RC:$rd), (ins p.RC:$rs1, p.RC:$rs2, p.RC:$rs3),
             mnemonic#"."#p.Letter#"\t$rd, $rs1, $rs2, $rs3",
             !con(RType<opcode, CurrentMode, p.Format>.E, (encode (bitField $rs3, 27, 5))),
             [(set $rd, source)]>;

foreach p = [Single, Double] in {
  let mayRaiseFPException = true in {
    def FADD#p.Suffix : FloatRR<"fadd", 0, CurrentMode, p, fadd>;
    def FSUB#p.Suffix : FloatRR<"fsub", 1, CurrentMode, p, fsub>;
    def FMUL#p.Suffix : FloatRR<"fmul", 2, CurrentMode, p, fmul>;
    def FDIV#p.Suffix : FloatRR<"fdiv", 3, CurrentMode, p, fdiv>;
    def FMIN#p.Suffix : FloatRR<"fmin", 5, 0, p, fminnum>;
    def FMAX#p.Suffix : FloatRR<"fmax", 5, 1, p, fmaxnum>;
    def FLE#p.Suffix : FloatRR<"fle", 20, 0, p, setole, GPR, i1>;
    def FLT#p.Suffix : FloatRR<"flt", 20, 1, p, setolt, GPR, i1>;
    def FEQ#p.Suffix : FloatRR<"feq", 20, 2, p, setoeq, GPR, i1>;
    def FSQRT#p.Suffix : FloatR<"fsqrt."#p.Letter, 11, 0, CurrentMode, p, p.RC, p.RC, (fsqrt $rs1)>;
    def FMADD#p.Suffix : Fused<"fmadd", 0x43, p, (fma $rs1, $rs2, $rs3)>;
    def FMSUB#p.Suffix : Fused<"fmsub", 0x47, p, (fma $rs1, $rs2, (fneg $rs3))>;
    def FNMSUB#p.Suffix : Fused<"fnmsub", 0x4B, p, (fma (fneg $rs1), $rs2, $rs3)>;

    foreach i = 0...3 in {
      defvar int_ = ["w", "wu", "l", "lu"][i];
      defvar vt = [i32, i32, i64, i64][i];
      defvar toInt = [fp_to_sint, fp_to_uint][!and(i, 1)];
      defvar toFloat = [sint_to_fp, uint_to_fp][!and(i, 1)];
      // Every i32 is a double, so that conversion has no rounding mode.
      defvar mode = !if(!and(p.Format, !lt(i, 2)), 0, CurrentMode);
      defvar needs = !if(!lt(i, 2), []<Predicate>, [IsRV64]);
      def "FCVT_"#!toupper(int_)#p.Suffix : FloatR<"fcvt."#int_#"."#p.Letter, 24, i, TowardZero,
          p, GPR, p.RC, (vt (toInt p.RC:$rs1)), ", rtz">, Requires<needs>;
      def FCVT#p.Suffix#"_"#!toupper(int_) : FloatR<"fcvt."#p.Letter#"."#int_, 26, i, mode,
          p, p.RC, GPR, (toFloat vt:$rs1)>, Requires<needs>;
    }
  }
  def FSGNJ#p.Suffix : FloatRR<"fsgnj", 4, 0, p, fcopysign>;
  let isMoveReg = true in
  def FMV#p.Suffix : SignOp<"fmv", 0, p, []>;
  def FNEG#p.Suffix : SignOp<"fneg", 1, p, [(set $rd, (fneg $rs1))]>;
  def FABS#p.Suffix : SignOp<"fabs", 2, p, [(set $rd, (fabs $rs1))]>;
  let isBitcast = true, Predicates = !if(p.Format, [IsRV64], []<Predicate>) in {
    def FMV_X#p.Suffix : FloatR<"fmv.x."#p.WordLetter, 28, 0, 0, p, GPR, p.RC,
        (p.IntVT (bitconvert p.RC:$rs1))>;
    def FMV#p.Suffix#"_X" : FloatR<"fmv."#p.WordLetter#".x", 30, 0, 0, p, p.RC, GPR,
        (bitconvert p.IntVT:$rs1)>;
  }

  let isReMaterializable = true in {
    let isAsCheapAsAMove = true, Predicates = !if(p.Format, [IsRV64], []<Predicate>) in
    def FZERO#p.Suffix : RVInst<(outs p.RC:$rd), (ins), "fmv."#p.WordLetter#".x\t$rd, zero",
        RType<OpFloat, 0, !or(0x78, p.Format), "rd", "zero", "zero">.E, [(set $rd, fpZero)]>;
    def FCONST#p.Suffix : RVInst<(outs p.RC:$rd), (ins symbolic:$sym),
        "fl"#p.WordLetter#"\t$rd, $sym, t6",
        !con(AUIPC<"t6", FixupHigh>.E, Word<OpLoadFP, !add(2, p.Format), 0, "rd", "t6">.E, LowPart),
        [(set $rd, Pooled<p.VT, [fpimm]>:$sym)]>;
  }
  def : Legal<[bitconvert], [p.VT], [p.IntVT]>;
  def : Legal<[bitconvert], [p.IntVT], [p.VT]>;
}
// RV32 cannot move a double from an integer register.
let isReMaterializable = true, isAsCheapAsAMove = true in
def FZERO_D_RV32 : RVInst<(outs FPR64:$rd), (ins), "fcvt.d.w\t$rd, zero",
    RType<OpFloat, 0, 0x69, "rd", "zero", "zero">.E, [(set $rd, fpZero)]>, OnRV32;
// A single that is not boxed would be a NaN to some instructions, and not to others.
let AddedComplexity = 1 in
def : Pat<(f32 undef), (FZERO_S)>;

def FCVT_S_D : FloatR<"fcvt.s.d", 8, 1, CurrentMode, Single, FPR32, FPR64, (fpround $rs1)>;
def FCVT_D_S : FloatR<"fcvt.d.s", 8, 0, 0, Double, FPR64, FPR32, (fpextend $rs1)>;

def : Legal<[fadd, fsub, fmul, fdiv, fsqrt, fma, fneg, fabs, fcopysign, fminnum, fmaxnum,
             setcc, freeze, load, store], [f32, f64]>;
def : ExpandCondCodes<[SETOGT, SETOGE, SETONE, SETO, SETUO, SETUEQ, SETUGT, SETUGE,
                       SETULT, SETULE, SETUNE], [f32, f64]>;
def : Legal<[fpextend], [f64], [f32]>;
def : Legal<[fpround], [f32], [f64]>;
def : Legal<[fp_to_sint, fp_to_uint], [XLen], [f32, f64]>;
def : Legal<[sint_to_fp, uint_to_fp], [f32, f64], [XLen]>;
