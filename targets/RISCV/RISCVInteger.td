// Integer arithmetic, constants, comparisons and changes of width.

def ADD  : RR<"add", OpReg, 0, 0, true>;
def SUB  : RR<"sub", OpReg, 0, 0x20>;
def SLL  : RR<"sll", OpReg, 1, 0>;
def SLT  : RR<"slt", OpReg, 2, 0>;
def SLTU : RR<"sltu", OpReg, 3, 0>;
def XOR  : RR<"xor", OpReg, 4, 0, true>;
def SRL  : RR<"srl", OpReg, 5, 0>;
def SRA  : RR<"sra", OpReg, 5, 0x20>;
def OR   : RR<"or", OpReg, 6, 0, true>;
def AND  : RR<"and", OpReg, 7, 0, true>;
def ADDW : RR<"addw", OpReg32, 0, 0, true>;
def SUBW : RR<"subw", OpReg32, 0, 0x20>;
def SLLW : RR<"sllw", OpReg32, 1, 0>;
def SRLW : RR<"srlw", OpReg32, 5, 0>;
def SRAW : RR<"sraw", OpReg32, 5, 0x20>;

def ADDI  : RI<"addi", OpImm, 0>, SignedReach<12>;
def SLTI  : RI<"slti", OpImm, 2>;
def SLTIU : RI<"sltiu", OpImm, 3>;
def XORI  : RI<"xori", OpImm, 4>;
def ORI   : RI<"ori", OpImm, 6>;
def ANDI  : RI<"andi", OpImm, 7>;
def ADDIW : RI<"addiw", OpImm32, 0>;
def SLLI  : RI<"slli", OpImm, 1, 0, 6>;
def SRLI  : RI<"srli", OpImm, 5, 0, 6>;
def SRAI  : RI<"srai", OpImm, 5, 0x400, 6>;
def SLLIW : RI<"slliw", OpImm32, 1, 0, 5>;
def SRLIW : RI<"srliw", OpImm32, 5, 0, 5>;
def SRAIW : RI<"sraiw", OpImm32, 5, 0x400, 5>;

let isMoveReg = true in
def MV : R1<"mv", OpImm, 0, 0>;
def LUI : RVInst<(outs GPR:$rd), (ins RangedImmediate<0, 0xFFFFF>:$imm), "lui\t$rd, $imm",
    !con(Word<OpLUI, 0, 0, "rd">.E, (encode (bitField $imm, 12, 20)))>;

// Constants. RISCVConstants.cpp finds the instructions after allocation.

let isPseudo = true, isMoveImm = true, isReMaterializable = true in {
  def LI : RVInst<(outs GPR:$rd), (ins i64imm:$imm), "", (encode)>;
  let isAsCheapAsAMove = true in
  def LI_SHORT : RVInst<(outs GPR:$rd), (ins i64imm:$imm), "", (encode)>;
}
def oneInstruction : ImmWhere<XLen, (Either (IsInt Imm, 12),
    (Both (IsInt Imm, 32), (Equal (BitAnd Imm, 0xFFF), 0)))>;
def : Pat<(XLen imm:$imm), (LI $imm)>;
def : Pat<(XLen oneInstruction:$imm), (LI_SHORT $imm)>;
def : Pat<(i1 imm:$imm), (LI_SHORT (zextImm $imm))>;
// Even an undefined i1 must be 0 or 1, and an undefined or frozen i32 sign-extended.
let AddedComplexity = 1 in {
  def : Pat<(i1 undef), (LI_SHORT 0)>;
  def : Pat<(i32 undef), (LI_SHORT 0)>, OnRV64;
  def : Pat<(freeze i32:$x), (ADDIW $x, 0)>, OnRV64;
}

// Arithmetic.

def countImm : ImmXForm<(BitAnd Imm, (Minus Width, 1))>;
/// Two additions reach this far, and need no second register.
def twoSteps : ImmWhere<XLen, (InRange Imm, -4096, 4094)>;
def firstStep : ImmXForm<(If (Less Imm, 0), -2048, 2047)>;
def secondStep : ImmXForm<(Minus Imm, (If (Less Imm, 0), -2048, 2047))>;

def : Pat<(add iPTR:$a, $b), (ADD $a, $b)>;
def : Pat<(add iPTR:$a, simm12:$b), (ADDI $a, $b)>;
def : Pat<(add iPTR:$a, twoSteps:$b), (ADDI (ADDI $a, (firstStep $b)), (secondStep $b))>;
def : Pat<(sub (iPTR orZero:$a), $b), (SUB $a, $b)>;
def : Pat<(add lowHalf:$a, lowHalf:$b), (ADDW $a, $b)>, OnRV64;
def : Pat<(add lowHalf:$a, simm12:$b), (ADDIW $a, $b)>, OnRV64;
def : Pat<(sub lowHalf:$a, lowHalf:$b), (SUBW $a, $b)>, OnRV64;

foreach op = [and, or, xor] in {
  defvar name = !toupper(!cast<string>(op));
  def : Pat<(op iAny:$a, $b), (!cast<Instruction>(name) $a, $b)>;
  def : Pat<(op $a, simm12:$b), (!cast<Instruction>(name#"I") $a, $b)>;
}
def : Pat<(not i1:$a), (XORI $a, 1)>;
let AddedComplexity = 1 in
def : Pat<(and lowHalf:$a, ImmWhere<i32, (IsUInt Imm, 11)>:$b), (ANDI $a, $b)>;

// A mask at either end takes two shifts, and no register for the constant.
defvar MaskWidth = (TrailingZeros (BitNot Imm));
class LowMask<int width> : ImmWhere<XLen, (Both (Less 2047, Imm), (IsPowerOf2 (Plus Imm, 1))),
                                    ImmXForm<(Minus width, MaskWidth)>>;
def lowMask : LowMask<64>;
def lowMask32 : LowMask<32>;
def highMask : ImmWhere<i64, (Both (Less Imm, -2147483648), (IsPowerOf2 (Minus 0, Imm))),
                        ImmXForm<(TrailingZeros Imm)>>;
def : Pat<(and i64:$a, lowMask:$n), (SRLI (SLLI $a, $n), $n)>;
def : Pat<(and lowHalf:$a, lowMask:$n), (SRLI (SLLI $a, $n), $n)>, OnRV64;
def : Pat<(and i32:$a, lowMask32:$n), (SRLI (SLLI $a, $n), $n)>, OnRV32;
// The shift of a word clears the bits above it.
foreach n = 1...20 in
  def : Pat<(and (srl i64:$a, n), !sub(!shl(1, !sub(32, n)), 1)), (SRLIW $a, n)>;
def : Pat<(and $a, highMask:$n), (SLLI (SRLI $a, $n), $n)>;

multiclass Shift<SDNode op, string name, list<Predicate> has = []> {
  def : Pat<(op i64:$a, count6:$n), (!cast<Instruction>(name) $a, $n)>, Requires<has>;
  def : Pat<(op i32:$a, count5:$n), (!cast<Instruction>(name) $a, $n)>, OnRV32<has>;
  def : Pat<(op iPTR:$a, imm:$n), (!cast<Instruction>(name#"I") $a, (countImm $n))>, Requires<has>;
  def : Pat<(op lowHalf:$a, count5:$n), (!cast<Instruction>(name#"W") $a, $n)>, OnRV64<has>;
  def : Pat<(op lowHalf:$a, imm:$n), (!cast<Instruction>(name#"IW") $a, (countImm $n))>,
      OnRV64<has>;
}
defm : Shift<shl, "SLL">;
defm : Shift<srl, "SRL">;
defm : Shift<sra, "SRA">;

multiclass MultiplyDivide<string mnemonic, int funct3, SDNode op> {
  def NAME : RR<mnemonic, OpReg, funct3, 1>, Requires<[HasM]>;
  def W : RR<mnemonic#"w", OpReg32, funct3, 1>, OnRV64<[HasM]>;
  def : Pat<(op iPTR:$a, $b), (!cast<Instruction>(NAME) $a, $b)>, Requires<[HasM]>;
  def : Pat<(op lowHalf:$a, lowHalf:$b), (!cast<Instruction>(NAME#"W") $a, $b)>, OnRV64<[HasM]>;
}
defm MUL  : MultiplyDivide<"mul", 0, mul>;
defm DIV  : MultiplyDivide<"div", 4, sdiv>;
defm DIVU : MultiplyDivide<"divu", 5, udiv>;
defm REM  : MultiplyDivide<"rem", 6, srem>;
defm REMU : MultiplyDivide<"remu", 7, urem>;
// The libgcc of RV64 has no __mulsi3.
def : Promote<[mul], [i32]>, OnRV64;
let Predicates = [HasM] in {
  def MULH  : RR<"mulh", OpReg, 1, 1>;
  def MULHU : RR<"mulhu", OpReg, 3, 1>;
  def : Pat<(mulhs iPTR:$a, $b), (MULH $a, $b)>;
  def : Pat<(mulhu iPTR:$a, $b), (MULHU $a, $b)>;
  def : Legal<[mul, sdiv, udiv, srem, urem], [XLen]>;
  def : Legal<[mulhs, mulhu], [iPTR]>;
}

// Changes of width.

def fitsInWord : PatLeaf<(i64 node), [{ return computeNumSignBits(DAG, V) > 32; }]>;
def notNegative : PatLeaf<(i32 node), [{ return signBitIsZero(DAG, V); }]>;
def : Pat<(i32 (trunc $x)), (ADDIW $x, 0)>;
def : Pat<(i32 (trunc fitsInWord:$x)), (reuse $x)>;
def : Pat<(i32 (trunc (oneuse (add $a, $b)))), (ADDW $a, $b)>;
def : Pat<(i32 (trunc (oneuse (add $a, simm12:$b)))), (ADDIW $a, $b)>;
def : Pat<(i32 (trunc (oneuse (sub $a, $b)))), (SUBW $a, $b)>;
def : Pat<(i32 (trunc (srl $x, 32))), (SRAI $x, 32)>;
def : Pat<(srl (i32 (trunc (sra $x, ImmWhere<i64, (InRange Imm, 32, 63)>))), 31), (SRLI $x, 63)>;
def : Pat<(i1 (trunc $x)), (ANDI $x, 1)>;
def : Pat<(anyext iAny:$x), (reuse $x)>;
def : Pat<(sext i32:$x), (reuse $x)>;
def : Pat<(sext i1:$x), (SUB ZERO, $x)>;
def : Pat<(zext i1:$x), (reuse $x)>;
def : Pat<(zext lowHalf:$x), (SRLI (SLLI $x, 32), 32)>;
let AddedComplexity = 8 in
def : Pat<(zext notNegative:$x), (reuse $x)>;
def smallShift : ImmWhere<i64, (IsUInt Imm, 5), ImmXForm<(Minus 32, Imm)>>;
def : Pat<(shl (oneuse (zext lowHalf:$x)), smallShift:$n), (SRLI (SLLI $x, 32), $n)>;
def : Pat<(sext_inregi32 i64:$x), (ADDIW $x, 0)>;
foreach width = [8, 16] in {
  defvar extend = !cast<PatFrag>("sext_inregi"#width);
  def : Pat<(extend XLen:$x), (SRAI (SLLI $x, !sub(64, width)), !sub(64, width))>, OnRV64;
  def : Pat<(extend i32:$x), (SRAI (SLLI $x, !sub(32, width)), !sub(32, width))>, OnRV32;
}

// Comparisons. Sign extension keeps the unsigned order too.

def negatable : ImmWhere<XLen, (InRange Imm, -2047, 2048), ImmXForm<(Minus 0, Imm)>>;
def : Pat<(i1 (seteq XLen:$a, $b)), (SLTIU (XOR $a, $b), 1)>;
def : Pat<(i1 (seteq $a, negatable:$b)), (SLTIU (ADDI $a, $b), 1)>;
def : Pat<(i1 (seteq XLen:$a, 0)), (SLTIU $a, 1)>;
def : Pat<(i1 (setne XLen:$a, $b)), (SLTU ZERO, (XOR $a, $b))>;
def : Pat<(i1 (setne $a, negatable:$b)), (SLTU ZERO, (ADDI $a, $b))>;
def : Pat<(i1 (setne XLen:$a, 0)), (SLTU ZERO, $a)>;
// Only zero is below one.
def : Pat<(and i1:$a, (not $b)), (SLTU $b, $a)>;
def : Pat<(and i1:$a, (seteq XLen:$b, 0)), (SLTU $b, $a)>;

/// One less than a simm12, and not the greatest unsigned number.
def belowSimm12 : ImmWhere<XLen, (Both (InRange Imm, -2049, 2046), (NotEqual Imm, -1)),
                           ImmXForm<(Plus Imm, 1)>>;
multiclass Ordering<string u, Instruction Less, Instruction LessImm> {
  defvar lt = !cast<PatFrag>("set"#u#"lt");
  defvar le = !cast<PatFrag>("set"#u#"le");
  defvar gt = !cast<PatFrag>("set"#u#"gt");
  defvar ge = !cast<PatFrag>("set"#u#"ge");
  def : Pat<(i1 (lt XLen:$a, $b)), (Less $a, $b)>;
  def : Pat<(i1 (gt XLen:$a, orZero:$b)), (Less $b, $a)>;
  def : Pat<(i1 (ge XLen:$a, $b)), (XORI (Less $a, $b), 1)>;
  def : Pat<(i1 (le XLen:$a, $b)), (XORI (Less $b, $a), 1)>;
  def : Pat<(i1 (lt $a, simm12:$b)), (LessImm $a, $b)>;
  def : Pat<(i1 (ge $a, simm12:$b)), (XORI (LessImm $a, $b), 1)>;
  def : Pat<(i1 (le $a, belowSimm12:$b)), (LessImm $a, $b)>;
}
defm : Ordering<"", SLT, SLTI>;
defm : Ordering<"u", SLTU, SLTIU>;

def : Legal<[and, or, xor, freeze], [i1, XLen]>;
def : Legal<[add, sub, shl, srl, sra, setcc, assertzext, assertsext], [XLen]>;
def : Legal<[zext, sext, anyext], [XLen], [i1, i32]>;
def : Legal<[trunc], [i1, i32], [XLen]>;
def : Legal<[sext_inreg], [XLen], [i8, i16, i32]>;
