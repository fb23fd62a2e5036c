// What the instructions do, for dag-prove. The build does not read this file.

include "RISCV.td"
include "dagsel/Target/Semantics.td"

#ifdef RV32
def : ProvedForPointers<i32>;
defvar XLEN = 32;
#else
defvar XLEN = 64;
def : Representation<i32, (signExt $value, XLEN)>;
#endif
defvar LastBit = !sub(XLEN, 1);

def : ConstantRegister<"ZERO", 0>;
def : Representation<i1, (zeroExt $value, XLEN)>;

// Integers.

def imm12 : Operator<(ops), (ranged $imm, -2048, 2047)>;
def lowWord : OfOne<(lowPart $x, 32)>;
def unsignedWord : OfOne<(zeroExt (lowWord $x), 64)>;

class Gives<string names, dag value> : Semantics<names, (set $rd, value)>;
class GivesWord<string names, dag value> : Gives<names, (signExt (lowWord value), XLEN)>;
multiclass WithImmediateForm<string name, Callable op> {
  def : Gives<"(C_)?"#name, (op $rs1, $rs2)>;
  def : Gives<"(C_)?"#name#"I", (op $rs1, imm12)>;
}
multiclass WithWordForm<string name, Callable op> {
  def : Gives<name, (op $rs1, $rs2)>;
  def : GivesWord<name#"W", (op (lowWord $rs1), (lowWord $rs2))>;
}
defm : WithImmediateForm<"ADD", bvadd>;
defm : WithImmediateForm<"AND", bvand>;
defm : WithImmediateForm<"OR", bvor>;
defm : WithImmediateForm<"XOR", bvxor>;
defm : WithImmediateForm<"SLT", bvslt>;
defm : WithWordForm<"(C_)?SUB", bvsub>;
def : Gives<"SLTU", (bvult $rs1, $rs2)>;
def : Gives<"SLTIU", (bvult $rs1, imm12)>;
def : GivesWord<"(C_)?ADDW", (bvadd $rs1, $rs2)>;
def : GivesWord<"(C_)?ADDIW", (bvadd $rs1, imm12)>;
def : Gives<"MV C_MV C_MV_ADDI", (seq $rs1)>;
def : Gives<"LI LI_SHORT C_LI", (seq $imm)>;
def : GivesWord<"LUI C_LUI.*", (bvshl (ranged $imm, 0, 0xFFFFF), 12)>;
// Their encodings with zero are reserved.
def : Gives<"C_ADDI4SPN C_ADDI16SP.*", (seq (require (bvne $imm, 0)), (bvadd $rs1, $imm))>;

multiclass ShiftByRegister<string name, Callable op> {
  def : Gives<name, (op $rs1, (bvand $rs2, LastBit))>;
  def : GivesWord<name#"W", (op (lowWord $rs1), (bvand (lowWord $rs2), 31))>;
}
multiclass ShiftByEither<string name, Callable op> : ShiftByRegister<name, op> {
  def : Gives<"(C_)?"#name#"I", (op $rs1, (ranged $imm, 0, LastBit))>;
  def : GivesWord<name#"IW", (op (lowWord $rs1), (ranged $imm, 0, 31))>;
}
defm : ShiftByEither<"SLL", bvshl>;
defm : ShiftByEither<"SRL", bvlshr>;
defm : ShiftByEither<"SRA", bvashr>;
defm : ShiftByEither<"ROR", rotateRight>;
defm : ShiftByRegister<"ROL", rotateLeft>;

// SMT-LIB divides by zero as RISC-V does, but for a negative dividend.
defm : WithWordForm<"MUL", bvmul>;
defm : WithWordForm<"DIV", OfTwo<(ite (bveq $y, 0), -1, (bvsdiv $x, $y))>>;
defm : WithWordForm<"DIVU", bvudiv>;
defm : WithWordForm<"REM", bvsrem>;
defm : WithWordForm<"REMU", bvurem>;
def : Gives<"MULH", (signedHigh $rs1, $rs2)>;
def : Gives<"MULHU", (unsignedHigh $rs1, $rs2)>;

def : Gives<"ADD_UW", (bvadd (unsignedWord $rs1), $rs2)>;
def : Gives<"SLLI_UW", (bvshl (unsignedWord $rs1), (ranged $imm, 0, 63))>;
foreach n = 1...3 in {
  def : Gives<"SH"#n#"ADD", (bvadd (bvshl $rs1, n), $rs2)>;
  def : Gives<"SH"#n#"ADD_UW", (bvadd (bvshl (unsignedWord $rs1), n), $rs2)>;
}
def : Gives<"ANDN", (bvandnot $rs1, $rs2)>;
def : Gives<"ORN", (bvornot $rs1, $rs2)>;
def : Gives<"XNOR", (bvxnor $rs1, $rs2)>;
def : Gives<"MIN", (bvsmin $rs1, $rs2)>;
def : Gives<"MAX", (bvsmax $rs1, $rs2)>;
def : Gives<"MINU", (bvumin $rs1, $rs2)>;
def : Gives<"MAXU", (bvumax $rs1, $rs2)>;
multiclass Counts<string name, Callable op> {
  def : Gives<name, (op $rs1)>;
  def : Gives<name#"W", (op (lowWord $rs1))>;
}
defm : Counts<"CLZ", countLeadingZeros>;
defm : Counts<"CTZ", countTrailingZeros>;
defm : Counts<"CPOP", countOnes>;
def : Gives<"SEXT_B", (signExt (lowPart $rs1, 8), XLEN)>;
def : Gives<"SEXT_H", (signExt (lowPart $rs1, 16), XLEN)>;
def : Gives<"ZEXT_H.*", (lowPart $rs1, 16)>;
def : Gives<"REV8.*", (reverseBytes $rs1)>;

multiclass OnOneBit<string name, Callable op> {
  def : Gives<name, (op $rs1, (bvand $rs2, LastBit))>;
  def : Gives<name#"I", (op $rs1, (zeroExt (ranged $imm, 0, LastBit), XLEN))>;
}
def bitNumbered : OfOne<(bvshl (zeroExt 1, XLEN), $x)>;
defm : OnOneBit<"BSET", OfTwo<(bvor $x, (bitNumbered $y))>>;
defm : OnOneBit<"BCLR", OfTwo<(bvandnot $x, (bitNumbered $y))>>;
defm : OnOneBit<"BINV", OfTwo<(bvxor $x, (bitNumbered $y))>>;
defm : OnOneBit<"BEXT", OfTwo<(bvand (bvlshr $x, $y), 1)>>;
def : Gives<"CZERO_EQZ", (ite (bveq $rs2, 0), 0, $rs1)>;
def : Gives<"CZERO_NEZ", (ite (bveq $rs2, 0), $rs1, 0)>;

// Memory. A single is boxed in its register, with ones above it.

def boxed : OfBits<(ite (bveq (widthOf $x), $n), $x, (concat (zeroExt -1, 32), $x))>;
def : Representation<f32, (boxed $value, 64)>;

def : OperandSemantics<"mem", (ops $base, $offset), (bvadd $base, (ranged $offset, -2048, 2047))>;
multiclass Reading<string name, int width, Callable extend, int whole = XLEN> {
  def : Gives<"(C_)?"#name#"(SP)?", (extend (readMemory $p, width), whole)>;
  def : Gives<name#"_(SYM|ABS)", (extend (readMemory $sym, width), whole)>;
}
multiclass Writing<string name, int width> {
  def : Semantics<"(C_)?"#name#"(SP)?", (writeMemory $p, (lowPart (partOf $v, 0), width))>;
  def : Semantics<name#"_(SYM|ABS)", (writeMemory $sym, (lowPart (partOf $v, 0), width))>;
}
foreach i = 0...3 in {
  defvar letter = ["B", "H", "W", "D"][i];
  defm : Reading<"L"#letter, !shl(8, i), signExt>;
  defm : Writing<"F?S"#letter, !shl(8, i)>;
  if !lt(i, 3) then
    defm : Reading<"L"#letter#"U", !shl(8, i), zeroExt>;
}
defm : Reading<"FLW", 32, boxed, 64>;
defm : Reading<"FLD", 64, boxed, 64>;
def : Gives<"LLA LA_ABS LA_GOT.*", (seq $sym)>;
def : Gives<"LD_CONST FCONST_D", (readMemory $sym, 64)>;
def : Gives<"FCONST_S", (boxed (readMemory $sym, 32), 64)>;

// Control.

def branchTaken : Operator<(ops $x, $y), (seq
    (require (bvor (within $cc, 0, 1), (within $cc, 4, 7))),
    (bvxor (bitAt $cc, 0),
        (cases (bvlshr $cc, 1), 0, (bveq $x, $y), 2, (bvslt $x, $y), (bvult $x, $y))))>;
def : Semantics<"BCC.*", (when (branchTaken $rs1, $rs2), (jumpTo $to))>;
def : Semantics<"C_BCCZ", (when (branchTaken $rs1, 0), (jumpTo $to))>;
def : Semantics<"(C_)?(J|JR|TAILR) J_FAR", (jumpTo $to)>;
def : Semantics<"(C_)?RET", (jumpTo RA)>;
def : Gives<"(C_)?SELECT SELECT_D", (ite (branchTaken $rs1, $rs2), $t, $f)>;
def : Gives<"C_SELECTZ", (ite (branchTaken $rs1, 0), $t, $f)>;
def : Gives<"SELECT_S", (ite (branchTaken $rs1, $rs2), (boxed $t, 64), (partOf $f, 0))>;

// Floats. A single that is not boxed reads as a NaN.

def : OperandSemantics<"FPR32", (ops $r), (ite (bveq (highPart $r, 32), -1), (lowWord $r), 0x7FC00000)>;
class GivesFloat<string names, dag value> : Gives<names, (boxed value, 64)>;
class NumberWins<Callable choose> : OfTwo<
    (ite (isNaN $x), (withAnyNaN $y), (ite (isNaN $y), $x, (choose $x, $y)))>;
def : GivesFloat<"FADD_.", (floatAdd $rs1, $rs2)>;
def : GivesFloat<"FSUB_.", (floatSub $rs1, $rs2)>;
def : GivesFloat<"FMUL_.", (floatMul $rs1, $rs2)>;
def : GivesFloat<"FDIV_.", (floatDiv $rs1, $rs2)>;
def : GivesFloat<"FMIN_.", (NumberWins<lesserFloat> $rs1, $rs2)>;
def : GivesFloat<"FMAX_.", (NumberWins<greaterFloat> $rs1, $rs2)>;
def : GivesFloat<"FSQRT_.", (floatSqrt $rs1)>;
def : GivesFloat<"FMADD_.", (floatFma $rs1, $rs2, $rs3)>;
def : GivesFloat<"FMSUB_.", (floatFma $rs1, $rs2, (floatNeg $rs3))>;
def : GivesFloat<"FNMSUB_.", (floatFma (floatNeg $rs1), $rs2, $rs3)>;
def : GivesFloat<"FSGNJ_.", (withSignOf $rs1, $rs2)>;
def : GivesFloat<"FMV_[SD]", (seq $rs1)>;
def : GivesFloat<"FNEG_.", (floatNeg $rs1)>;
def : GivesFloat<"FABS_.", (floatAbs $rs1)>;
def : GivesFloat<"FZERO_.*", (zeroExt 0, (widthOf $rd))>;
def : GivesFloat<"FMV_._X", (lowPart $rs1, (widthOf $rd))>;
def : Gives<"FMV_X_.", (signExt (lowPart (partOf $rs1, 0), (widthOf $rs1)), XLEN)>;
def : Gives<"FLE_.", (floatAtMost $rs1, $rs2)>;
def : Gives<"FLT_.", (floatLess $rs1, $rs2)>;
def : Gives<"FEQ_.", (floatEqual $rs1, $rs2)>;
def : GivesFloat<"FCVT_[SD]_[SD]", (floatResize $rs1, (widthOf $rd))>;
foreach width = [32, 64] in {
  defvar letter = !if(!eq(width, 32), "W", "L");
  def : GivesFloat<"FCVT_[SD]_"#letter, (fpFromSigned (lowPart $rs1, width), (widthOf $rd))>;
  def : GivesFloat<"FCVT_[SD]_"#letter#"U", (fpFromUnsigned (lowPart $rs1, width), (widthOf $rd))>;
  // A NaN converts as the greatest number does.
  def : Gives<"FCVT_"#letter#"_.",
      (signExt (ite (isNaN $rs1), (bvnot (leastSigned width)), (floatToSigned $rs1, width)), XLEN)>;
  def : Gives<"FCVT_"#letter#"U_.",
      (signExt (ite (isNaN $rs1), -1, (floatToUnsigned $rs1, width)), XLEN)>;
}

// Atomics, as one thread sees them.

def : Semantics<"FENCE.*", (seq 0)>;
class AtomicMemoryOperation<string name, Callable op> {
  string Name = name;
  Callable Op = op;
}
foreach width = [32, 64] in {
  defvar suffix = !if(!eq(width, 32), "_W", "_D");
  foreach amo = [AtomicMemoryOperation<"SWAP", OfTwo<(seq $y)>>, AtomicMemoryOperation<"ADD", bvadd>,
                 AtomicMemoryOperation<"XOR", bvxor>, AtomicMemoryOperation<"OR", bvor>,
                 AtomicMemoryOperation<"AND", bvand>, AtomicMemoryOperation<"MIN", bvsmin>,
                 AtomicMemoryOperation<"MAX", bvsmax>, AtomicMemoryOperation<"MINU", bvumin>,
                 AtomicMemoryOperation<"MAXU", bvumax>] in
    def : Gives<"AMO"#amo.Name#suffix, (seq (readMemory $p, width):$was,
        (writeMemory $p, !dag(amo.Op, [(seq $was), (lowPart $v, width)], ?)), (signExt $was, XLEN))>;
  def : Gives<"CMPXCHG"#suffix, (seq (signExt (readMemory $p, width), XLEN):$was,
      (when (bveq $was, $old), (writeMemory $p, (lowPart $new, width))), $was)>;
}
def : Gives<"CMPXCHG_MASKED", (seq (signExt (readMemory $p, 32), XLEN):$was,
    (when (bveq (bvand $was, $mask), $old), (writeMemory $p, (lowWord (bvxor $was, $change)))), $was)>;

def : WholeNodeSemantics<"wholeSwap", (ops $p, $old, $new), (swapIfEqual $p, $old, $new)>;
def : WholeNodeSemantics<"maskedSwap", (ops $p, $old, $new, $mask), (seq (readMemory $p, 32):$was,
    (require (bveq (bvandnot $new, $mask), 0)),
    (when (bveq (bvand $was, $mask), $old), (writeMemory $p, (bvor (bvandnot $was, $mask), $new))),
        $was)>;

// The C++ that patterns name.

defm : LoadStoreSemantics;
defm : ShiftCountContracts<GPR>;
def : SumContract<addr.SelectFunc, (fitsSigned $offset, 12)>;
def : SumContract<"selectLowSymbol">;
def : Contract<"selectOrZero", (bveq $r, $register), (ops GPR:$r)>;
def : Contract<"selectLowHalf", (bveq (lowWord $r), $value), (ops GPR:$r)>;
def : Contract<"return computeNumSignBits(DAG, V) > 32;", (fitsSigned $value, 32)>;
def : Contract<"return signBitIsZero(DAG, V);", (bvnot (topBit $value))>;
def : Contract<"return getCondition(N.getCondCode());",
    (cases $payload, SETEQ, 0, SETNE, 1, SETLT, 4, SETGT, 4, SETGE, 5, SETLE, 5, SETULT, 6, SETUGT, 6,
        7)>;
