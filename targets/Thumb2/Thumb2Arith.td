// Moves, and integer arithmetic and logic, in their 32-bit encodings.

/// The 16-bit form reaches every register, so there is no other.
let isMoveReg = true in
def MOVr : Narrow<(outs GPR:$d), (ins GPR:$a), "mov", "$d, $a", 0x4600,
                  (encode (anyReg $d), (reg 3, $a))>;

let isMoveImm = true in {
  def MOVi : WideS<(outs GPR:$d), (ins modimm:$b), "mov.w", "$d, $b", 0xF04F0000,
                   (encode (reg 8, $d), (modified $b))>;
  def MVNi : WideS<(outs GPR:$d), (ins modimm:$b), "mvn", "$d, $b", 0xF06F0000,
                   (encode (reg 8, $d), (modified $b))>;
  def MOVW : Wide<(outs GPR:$d), (ins RangedImmediate<0, 65535>:$b), "movw", "$d, $b",
                  0xF2400000, (encode (reg 8, $d), (imm16 $b))>;
}
let Constraints = "$a = $d" in
def MOVT : Wide<(outs GPR:$d), (ins GPR:$a, RangedImmediate<0, 65535>:$b), "movt", "$d, $b",
                0xF2C00000, (encode (reg 8, $d), (imm16 $b))>;

let isMoveImm = true, isReMaterializable = true in
def CONST : Pseudo<(outs GPR:$d), (ins i32imm:$value)>;
def : Pat<(i32 imm:$value), (CONST $value)>;
def : Pat<(i1 imm:$value), (CONST (zextImm $value))>;
// Even an undefined i1 must be 0 or 1.
let AddedComplexity = 1 in
def : Pat<(i1 undef), (CONST 0)>;

/// The operation numbered `op`, with each kind of second operand.
multiclass Binary<string name, int op, bit commutes, string qualifier = ".w"> {
  defvar registers = (encode (reg 8, $d), (reg 16, $a));
  defvar withRegister = !or(0xEA000000, !shl(op, 21));
  // LLVM's assembler has no ".w" for an immediate with a carry.
  def ri : WideS<(outs GPR:$d), (ins GPR:$a, modimm:$b),
                 name#!if(!eq(!div(op, 2), 5), "", qualifier), "$d, $a, $b",
                 !or(0xF0000000, !shl(op, 21)), !con(registers, (encode (modified $b)))>;
  let isCommutable = commutes in
  def rr : WideS<(outs GPR:$d), (ins GPR:$a, GPR:$b), name#qualifier, "$d, $a, $b",
                 withRegister, !con(registers, (encode (reg 0, $b)))>;
  def rs : WideS<(outs GPR:$d), (ins GPR:$a, shifted:$b), name, "$d, $a, $b",
                 withRegister, !con(registers, (encode (shiftedRm $b)))>;
}
defm AND : Binary<"and", 0, true>;
defm BIC : Binary<"bic", 1, false>;
defm ORR : Binary<"orr", 2, true>;
defm ORN : Binary<"orn", 3, false, "">;
defm EOR : Binary<"eor", 4, true>;
let isAdd = true in
defm ADD : Binary<"add", 8, true>;
let Uses = [CPSR] in {
  defm ADC : Binary<"adc", 10, true>;
  defm SBC : Binary<"sbc", 11, false>;
}
defm SUB : Binary<"sub", 13, false>;
defm RSB : Binary<"rsb", 14, false>;

class Immediate12<string name, int opcode>
    : Wide<(outs GPR:$d), (ins GPR:$a, RangedImmediate<0, 4095>:$b), name, "$d, $a, $b", opcode,
           (encode (reg 8, $d), (reg 16, $a), (imm16 $b))>;
def ADDW : Immediate12<"addw", 0xF2000000>;
def SUBW : Immediate12<"subw", 0xF2A00000>;

def MVNr : WideS<(outs GPR:$d), (ins GPR:$a), "mvn.w", "$d, $a", 0xEA6F0000,
                 (encode (reg 8, $d), (reg 0, $a))>;
def MVNs : WideS<(outs GPR:$d), (ins shifted:$a), "mvn", "$d, $a", 0xEA6F0000,
                 (encode (reg 8, $d), (shiftedRm $a))>;

/// Puts (op (shift X), C) ahead of the form that loads C to fold the shift.
defvar PrefersImmediate = 3;

multiclass BinaryPatterns<SDNode op, string name> {
  def : Pat<(op i32:$a, $b), (Named<name#"rr">.I $a, $b)>;
  def : Pat<(op $a, shiftedReg:$b), (Named<name#"rs">.I $a, $b)>;
  let AddedComplexity = !add(PrefersImmediate, 1) in
  def : Pat<(op $a, modImm:$b), (Named<name#"ri">.I $a, $b)>;
}
defm : BinaryPatterns<and, "AND">;
defm : BinaryPatterns<or, "ORR">;
defm : BinaryPatterns<xor, "EOR">;
defm : BinaryPatterns<add, "ADD">;
defm : BinaryPatterns<sub, "SUB">;
def : Pat<(sub shiftedReg:$b, $a), (RSBrs $a, $b)>;
let AddedComplexity = PrefersImmediate in {
  def : Pat<(sub modImm:$b, $a), (RSBri $a, $b)>;
  def : Pat<(add $a, modImmNeg:$b), (SUBri $a, $b)>;
  def : Pat<(and $a, modImmNot:$b), (BICri $a, $b)>;
  def : Pat<(or $a, modImmNot:$b), (ORNri $a, $b)>;
}
// Minus one is a modified immediate too, but only the subtraction has a 16-bit form.
let AddedComplexity = !add(PrefersImmediate, 1) in
def : Pat<(add i32:$a, -1), (SUBri $a, 1)>;
def : Pat<(add $a, uimm12:$b), (ADDW $a, $b)>;
def : Pat<(add $a, uimm12Neg:$b), (SUBW $a, $b)>;
let AddedComplexity = !add(PrefersImmediate, 1) in {
  def : Pat<(not i32:$a), (MVNr $a)>;
  def : Pat<(not shiftedReg:$a), (MVNs $a)>;
}
def : Pat<(and i32:$a, (not $b)), (BICrr $a, $b)>;
def : Pat<(and $a, (not shiftedReg:$b)), (BICrs $a, $b)>;
def : Pat<(or i32:$a, (not $b)), (ORNrr $a, $b)>;

// Booleans.
def : Pat<(and i1:$a, $b), (ANDrr $a, $b)>;
def : Pat<(and i1:$a, (not $b)), (BICrr $a, $b)>;
def : Pat<(or i1:$a, $b), (ORRrr $a, $b)>;
def : Pat<(xor i1:$a, $b), (EORrr $a, $b)>;
def : Pat<(not i1:$a), (EORri $a, 1)>;
def : Pat<(i1 (trunc $a)), (ANDri $a, 1)>;
def : Pat<(i32 (sext i1:$a)), (RSBri $a, 0)>;
def : Pat<(i32 (zext i1:$a)), (reuse $a)>;
def : Pat<(i32 (anyext i1:$a)), (reuse $a)>;

// Shifts. One by a register reads the low byte of that register, so amounts from
// 32 to 255 shift everything out. These nodes say so, for shifts of pairs.
def shiftLeftFully  : TargetNode<"LSL", SDTIntBinOp>;
def shiftRightFully : TargetNode<"LSR", SDTIntBinOp>;
def shiftSignFully  : TargetNode<"ASR", SDTIntBinOp>;

multiclass Shift<string name, int kind, SDNode op> {
  def ri : WideS<(outs GPR:$d), (ins GPR:$a, amount:$b), name#".w", "$d, $a, $b",
                 !or(0xEA4F0000, !shl(kind, 4)), (encode (reg 8, $d), (reg 0, $a), (imm5 $b))>;
  def rr : WideS<(outs GPR:$d), (ins GPR:$a, GPR:$b), name#".w", "$d, $a, $b",
                 !or(0xFA00F000, !shl(kind, 21)), (encode (reg 8, $d), (reg 16, $a), (reg 0, $b))>;
  def : Pat<(op $a, shiftImm:$b), (!cast<Instruction>(NAME#"ri") $a, $b)>;
  def : Pat<(op i32:$a, $b), (!cast<Instruction>(NAME#"rr") $a, $b)>;
}
defm LSL : Shift<"lsl", 0, shl>;
defm LSR : Shift<"lsr", 1, srl>;
defm ASR : Shift<"asr", 2, sra>;
defm ROR : Shift<"ror", 3, rotr>;
def : Pat<(shiftLeftFully i32:$a, $b), (LSLrr $a, $b)>;
def : Pat<(shiftRightFully i32:$a, $b), (LSRrr $a, $b)>;
def : Pat<(shiftSignFully i32:$a, $b), (ASRrr $a, $b)>;
def fromTop : ImmXForm<(Minus 32, Imm)>;
def : Pat<(rotl $a, shiftImm:$b), (RORri $a, (fromTop $b))>;
def : Pat<(rotl i32:$a, $b), (RORrr $a, (RSBri $b, 0))>;

// Extensions, which first rotate their operand right by whole bytes.
def rotation : RangedImmediate<0, 24, 8> { let PrintMethod = "printRotation"; }
def wholeBytes : ImmWhere<i32, (Either (Equal Imm, 8), (Equal Imm, 16))>;

multiclass Extend<string sign, string size, int opcode, PatFrag op> {
  defvar fields = (encode (reg 8, $d), (reg 0, $a), (number 4, 3, $rotation));
  def "" : Wide<(outs GPR:$d), (ins GPR:$a, rotation:$rotation), sign#"xt"#size#".w",
                "$d, $a$rotation", !or(opcode, 0xF0000), fields>;
  def add : Wide<(outs GPR:$d), (ins GPR:$b, GPR:$a, rotation:$rotation), sign#"xta"#size,
                 "$d, $b, $a$rotation", opcode, !con(fields, (encode (reg 16, $b)))>;
  let AddedComplexity = !add(PrefersImmediate, 2) in {
    def : Pat<(op i32:$a), (!cast<Instruction>(NAME) $a, 0)>;
    def : Pat<(op (srl $a, wholeBytes:$n)), (!cast<Instruction>(NAME) $a, $n)>;
  }
  def : Pat<(add i32:$b, (oneuse (op $a))), (!cast<Instruction>(NAME#"add") $b, $a, 0)>,
        Requires<[HasDSP]>;
}
defm SXTH : Extend<"s", "h", 0xFA00F080, sext_inregi16>;
defm UXTH : Extend<"u", "h", 0xFA10F080, PatFrag<(ops node:$x), (and node:$x, 0xffff)>>;
defm SXTB : Extend<"s", "b", 0xFA40F080, sext_inregi8>;
defm UXTB : Extend<"u", "b", 0xFA50F080, PatFrag<(ops node:$x), (and node:$x, 0xff)>>;

// Bit fields: a register, the lowest bit of the field, and its width.
def bitsOf : Operand<i32> {
  let MIOperandInfo = (ops GPR, i32imm, i32imm);
  let PrintMethod = "printBitField";
}
class Extract<string name, int opcode>
    : Wide<(outs GPR:$d), (ins bitsOf:$a), name, "$d, $a", opcode,
           (encode (reg 8, $d), (reg 16, $a), (bitRange 0, $a))>;
def UBFX : Extract<"ubfx", 0xF3C00000>;
def SBFX : Extract<"sbfx", 0xF3400000>;
let Constraints = "$a = $d" in {
  def BFC : Wide<(outs GPR:$d), (ins bitsOf:$a), "bfc", "$a", 0xF36F0000,
                 (encode (reg 8, $d), (bitRange 1, $a))>;
  def BFI : Wide<(outs GPR:$d), (ins GPR:$a, bitsOf:$b), "bfi", "$d, $b", 0xF3600000,
                 (encode (reg 8, $d), (reg 16, $b), (bitRange 1, $b))>;
}
def unsignedField : ComplexPattern<i32, 3, "selectUnsignedField", [and], 12>;
def signedField   : ComplexPattern<i32, 3, "selectSignedField", [sra], 10>;
def clearedField  : ComplexPattern<i32, 3, "selectClearedField", [and], 4>;
def insertedField : ComplexPattern<i32, 3, "selectInsertedField">;
def : Pat<(i32 unsignedField:$a), (UBFX $a)>;
def : Pat<(i32 signedField:$a), (SBFX $a)>;
def : Pat<(i32 clearedField:$a), (BFC $a)>;
def merge : PatFrag<(ops node:$a, node:$b), (or (oneuse (and node:$a, imm)), node:$b),
                    [{ return masksAreComplements(DAG, N); }]>;
def : Pat<(merge i32:$a, insertedField:$b), (BFI $a, $b)>;

/// These name their operand twice.
class Reversal<string name, int opcode>
    : Wide<(outs GPR:$d), (ins GPR:$a), name, "$d, $a", opcode,
           (encode (reg 8, $d), (reg 16, $a), (reg 0, $a))>;
def REV   : Reversal<"rev.w", 0xFA90F080>;
def REV16 : Reversal<"rev16.w", 0xFA90F090>;
def RBIT  : Reversal<"rbit", 0xFA90F0A0>;
def REVSH : Reversal<"revsh.w", 0xFA90F0B0>;
def CLZ   : Reversal<"clz", 0xFAB0F080>;
def : Pat<(bswap i32:$a), (REV $a)>;
def : Pat<(rotl (bswap i32:$a), 16), (REV16 $a)>;
def : Pat<(sext_inregi16 (srl (bswap i32:$a), 16)), (REVSH $a)> { let AddedComplexity = 8; }
def : Pat<(bitreverse i32:$a), (RBIT $a)>;
foreach op = [ctlz, ctlz_zero_undef] in
  def : Pat<(op i32:$a), (CLZ $a)>;
foreach op = [cttz, cttz_zero_undef] in
  def : Pat<(op i32:$a), (CLZ (RBIT $a))>;

// Multiplication and division.
defvar Factors = (encode (reg 8, $d), (reg 16, $a), (reg 0, $b));
class Product<string name, int opcode>
    : Wide<(outs GPR:$d), (ins GPR:$a, GPR:$b), name, "$d, $a, $b", opcode, Factors>;
class Accumulate<string name, int opcode>
    : Wide<(outs GPR:$d), (ins GPR:$a, GPR:$b, GPR:$c), name, "$d, $a, $b, $c", opcode,
           !con(Factors, (encode (reg 12, $c)))>;
class LongProduct<string name, int opcode, dag sum = (ins)>
    : Wide<(outs GPR:$lo, GPR:$d), !con((ins GPR:$a, GPR:$b), sum), name, "$lo, $d, $a, $b",
           opcode, !con(Factors, (encode (reg 12, $lo)))>;
let isCommutable = true in
def MUL  : Product<"mul", 0xFB00F000>;
def SDIV : Product<"sdiv", 0xFB90F0F0>;
def UDIV : Product<"udiv", 0xFBB0F0F0>;
def MLA  : Accumulate<"mla", 0xFB000000>;
def MLS  : Accumulate<"mls", 0xFB000010>;
def SMULL : LongProduct<"smull", 0xFB800000>;
def UMULL : LongProduct<"umull", 0xFBA00000>;
let Constraints = "$sumLo = $lo, $sumHi = $d" in {
  def SMLAL : LongProduct<"smlal", 0xFBC00000, (ins GPR:$sumLo, GPR:$sumHi)>;
  def UMLAL : LongProduct<"umlal", 0xFBE00000, (ins GPR:$sumLo, GPR:$sumHi)>;
}

/// (factor, factor, low half of the addend, high half)
def signedProductSum   : TargetNode<"SMLAL", SDTIntPartsOp>;
def unsignedProductSum : TargetNode<"UMLAL", SDTIntPartsOp>;

def : Pat<(mul i32:$a, $b), (MUL $a, $b)>;
def : Pat<(add (oneuse (mul i32:$a, $b)), $c), (MLA $a, $b, $c)>;
def : Pat<(sub $c, (oneuse (mul i32:$a, $b))), (MLS $a, $b, $c)>;
def : Pat<(smul_lohi i32:$a, $b), (SMULL $a, $b)>;
def : Pat<(umul_lohi i32:$a, $b), (UMULL $a, $b)>;
def : Pat<(mulhs i32:$a, $b), (resultOf 1, (SMULL $a, $b))>;
def : Pat<(mulhu i32:$a, $b), (resultOf 1, (UMULL $a, $b))>;
def : Pat<(signedProductSum i32:$a, $b, $lo, $hi), (SMLAL $a, $b, $lo, $hi)>;
def : Pat<(unsignedProductSum i32:$a, $b, $lo, $hi), (UMLAL $a, $b, $lo, $hi)>;
let Predicates = [HasHWDiv] in {
  def : Pat<(sdiv i32:$a, $b), (SDIV $a, $b)>;
  def : Pat<(udiv i32:$a, $b), (UDIV $a, $b)>;
}

/// A factor that is `difference` less than a power of two, as the shift by that.
class NearPowerOf2<int difference>
    : ImmWhere<i32, (Both (Less 2, Imm), (IsPowerOf2 (Plus Imm, difference))),
               ImmXForm<(Times (TrailingZeros (Plus Imm, difference)), 4)>>;
def : Pat<(mul $a, NearPowerOf2<-1>:$n), (ADDrs $a, (ops $a, $n))>;
def : Pat<(mul $a, NearPowerOf2<1>:$n), (RSBrs $a, (ops $a, $n))>;

// Carry chains.
multiclass CarryChain<SDNode op, string low, string high> {
  defvar withRegister = (Named<low#"rr">.I $a0, $b0, CondAL, CPSR);
  defvar ByImmediate = Named<high#"ri">.I;
  def : Pattern<(op i32:$a0, $a1, $b0, $b1), [withRegister, (Named<high#"rr">.I $a1, $b1)]>;
  def : Pattern<(op i32:$a0, $a1, $b0, modImm:$b1), [withRegister, (ByImmediate $a1, $b1)]>;
  def : Pattern<(op i32:$a0, $a1, modImm:$b0, modImm:$b1),
                [(Named<low#"ri">.I $a0, $b0, CondAL, CPSR), (ByImmediate $a1, $b1)]>;
}
defm : CarryChain<add_parts, "ADD", "ADC">;
defm : CarryChain<sub_parts, "SUB", "SBC">;
def smallNegative : ImmWhere<i32, (InRange Imm, -255, -1), negated>;
def : Pattern<(add_parts i32:$a0, $a1, smallNegative:$b0, -1),
              [(SUBri $a0, $b0, CondAL, CPSR), (SBCri $a1, 0)]> { let AddedComplexity = 1; }
