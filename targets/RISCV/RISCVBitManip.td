// Zba, for addresses; Zbb, for the basic operations on bits; and Zbs, for single bits.

let Predicates = [HasZba] in {
  def ADD_UW  : RR<"add.uw", OpReg32, 0, 0x04>;
  def SLLI_UW : RI<"slli.uw", OpImm32, 1, 0x080, 6>;
  def : Pat<(zext lowHalf:$a), (ADD_UW $a, ZERO)>;
  def : Pat<(and i64:$a, 0xffffffff), (ADD_UW $a, ZERO)>;
  def : Pat<(add (zext lowHalf:$a), $b), (ADD_UW $a, $b)>;
  let AddedComplexity = 1 in
  def : Pat<(add (and i64:$a, 0xffffffff), $b), (ADD_UW $a, $b)>;
  def : Pat<(shl (zext lowHalf:$a), imm:$n), (SLLI_UW $a, (countImm $n))>;
  foreach n = 1...3 in {
    def SH#n#ADD : RR<"sh"#n#"add", OpReg, !mul(2, n), 0x10>;
    def SH#n#ADD_UW : RR<"sh"#n#"add.uw", OpReg32, !mul(2, n), 0x10>;
    defvar Add = !cast<Instruction>("SH"#n#"ADD");
    def : Pat<(add (shl iPTR:$a, n), $b), (Add $a, $b)>;
    def : Pat<(mul iPTR:$a, !add(!shl(1, n), 1)), (Add $a, $a)>;
    def : Pat<(add (shl (zext lowHalf:$a), n), $b),
              (!cast<Instruction>("SH"#n#"ADD_UW") $a, $b)>;
  }
}

class Binary<string mnemonic, int funct3, int funct7, dag source>
    : RR<mnemonic, OpReg, funct3, funct7> {
  let Pattern = [(set $rd, (XLen source))];
}

multiclass Count<string mnemonic, int selector, list<SDNode> nodes> {
  def NAME : R1<mnemonic, OpImm, 1, !or(0x600, selector)>, Requires<[HasZbb]>;
  def W : R1<mnemonic#"w", OpImm32, 1, !or(0x600, selector)>, OnRV64<[HasZbb]>;
  foreach op = nodes in {
    def : Pat<(op iPTR:$a), (!cast<Instruction>(NAME) $a)>, Requires<[HasZbb]>;
    def : Pat<(op lowHalf:$a), (!cast<Instruction>(NAME#"W") $a)>, OnRV64<[HasZbb]>;
  }
  def : Legal<nodes, [XLen]>, Requires<[HasZbb]>;
}
defm CLZ  : Count<"clz", 0, [ctlz, ctlz_zero_undef]>;
defm CTZ  : Count<"ctz", 1, [cttz, cttz_zero_undef]>;
defm CPOP : Count<"cpop", 2, [ctpop]>;

def leftAsRight : ImmXForm<(BitAnd (Minus 0, Imm), (Minus Width, 1))>;

let Predicates = [HasZbb] in {
  def ANDN : Binary<"andn", 7, 0x20, (and $rs1, (not $rs2))>;
  def ORN  : Binary<"orn", 6, 0x20, (or $rs1, (not $rs2))>;
  def XNOR : Binary<"xnor", 4, 0x20, (not (xor $rs1, $rs2))>;
  def MIN  : Binary<"min", 4, 0x05, (smin $rs1, $rs2)>;
  def MINU : Binary<"minu", 5, 0x05, (umin $rs1, $rs2)>;
  def MAX  : Binary<"max", 6, 0x05, (smax $rs1, $rs2)>;
  def MAXU : Binary<"maxu", 7, 0x05, (umax $rs1, $rs2)>;

  def SEXT_B : R1<"sext.b", OpImm, 1, 0x604>;
  def SEXT_H : R1<"sext.h", OpImm, 1, 0x605>;
  def : Pat<(sext_inregi8 XLen:$a), (SEXT_B $a)>;
  def : Pat<(sext_inregi16 XLen:$a), (SEXT_H $a)>;

  def ROL   : RR<"rol", OpReg, 1, 0x30>;
  def ROR   : RR<"ror", OpReg, 5, 0x30>;
  def RORI  : RI<"rori", OpImm, 5, 0x600, 6>;
  def : Pat<(rotl iPTR:$a, imm:$n), (RORI $a, (leftAsRight $n))>;

  def : Legal<[smin, umin, smax, umax, bswap, rotl, rotr], [XLen]>;
}
let Predicates = [HasZbb, IsRV64] in {
  def ZEXT_H : R1<"zext.h", OpReg32, 4, 0x080>;
  def REV8   : R1<"rev8", OpImm, 5, 0x6B8>;
  def : Pat<(and XLen:$a, 0xffff), (ZEXT_H $a)>;
  def : Pat<(bswap i64:$a), (REV8 $a)>;
  def : Pat<(bswap lowHalf:$a), (SRAI (REV8 $a), 32)>;

  def ROLW  : RR<"rolw", OpReg32, 1, 0x30>;
  def RORW  : RR<"rorw", OpReg32, 5, 0x30>;
  def RORIW : RI<"roriw", OpImm32, 5, 0x600, 5>;
  def : Pat<(rotl i64:$a, count6:$n), (ROL $a, $n)>;
  def : Pat<(rotl lowHalf:$a, count5:$n), (ROLW $a, $n)>;
  def : Pat<(rotl lowHalf:$a, imm:$n), (RORIW $a, (leftAsRight $n))>;
}
let Predicates = [HasZbb, IsRV32] in {
  def ZEXT_H_RV32 : R1<"zext.h", OpReg, 4, 0x080>;
  def REV8_RV32   : R1<"rev8", OpImm, 5, 0x698>;
  def : Pat<(and i32:$a, 0xffff), (ZEXT_H_RV32 $a)>;
  def : Pat<(bswap i32:$a), (REV8_RV32 $a)>;
  def : Pat<(rotl i32:$a, count5:$n), (ROL $a, $n)>;
}
defm : Shift<rotr, "ROR", [HasZbb]>;

// An i32 of RV64 has no patterns here: a change of bit 31 would spoil its extension.

multiclass SingleBit<string mnemonic, int funct3, int funct7> {
  def NAME : RR<mnemonic, OpReg, funct3, funct7>;
  def I : RI<mnemonic#"i", OpImm, funct3, !shl(funct7, 5), 6>;
}
/// Only a mask that the plain instructions have no room for.
class OneBitOf<dag mask> : ImmWhere<XLen, (Both (Not (IsInt Imm, 12)), (IsPowerOf2 mask)),
                                    ImmXForm<(TrailingZeros mask)>>;
def oneSet : OneBitOf<(Plus UImm, 0)>;
def oneClear : OneBitOf<(BitNot Imm)>;

let Predicates = [HasZbs] in {
  defm BSET : SingleBit<"bset", 1, 0x14>;
  defm BCLR : SingleBit<"bclr", 1, 0x24>;
  defm BINV : SingleBit<"binv", 1, 0x34>;
  defm BEXT : SingleBit<"bext", 5, 0x24>;
  def : Pat<(or iPTR:$a, oneSet:$n), (BSETI $a, $n)>;
  def : Pat<(xor iPTR:$a, oneSet:$n), (BINVI $a, $n)>;
  def : Pat<(and iPTR:$a, oneClear:$n), (BCLRI $a, $n)>;
  def : Pat<(and (srl iPTR:$a, imm:$n), 1), (BEXTI $a, (countImm $n))>;
}
multiclass BitAtCount<ValueType vt, ComplexPattern count> {
  def : Pat<(shl 1, (vt count:$n)), (BSET ZERO, $n)>;
  def : Pat<(or vt:$a, (shl 1, count:$n)), (BSET $a, $n)>;
  def : Pat<(xor vt:$a, (shl 1, count:$n)), (BINV $a, $n)>;
  def : Pat<(and vt:$a, (not (shl 1, count:$n))), (BCLR $a, $n)>;
  def : Pat<(and (srl vt:$a, count:$n), 1), (BEXT $a, $n)>;
}
defm : BitAtCount<i64, count6>, OnRV64<[HasZbs]>;
defm : BitAtCount<i32, count5>, OnRV32<[HasZbs]>;
