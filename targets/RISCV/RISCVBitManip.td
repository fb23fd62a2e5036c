// Zba, for addresses, and Zbb, for the basic operations on bits.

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
    def : Pat<(add (shl i64:$a, n), $b), (Add $a, $b)>;
    def : Pat<(mul i64:$a, !add(!shl(1, n), 1)), (Add $a, $a)>;
    def : Pat<(add (shl (zext lowHalf:$a), n), $b),
              (!cast<Instruction>("SH"#n#"ADD_UW") $a, $b)>;
  }
}

class Binary<string mnemonic, int funct3, int funct7, dag source>
    : RR<mnemonic, OpReg, funct3, funct7> {
  let Pattern = [(set $rd, (XLen source))];
}

multiclass Count<string mnemonic, int selector, list<SDNode> nodes> {
  def NAME : R1<mnemonic, OpImm, 1, !or(0x600, selector)>;
  def W : R1<mnemonic#"w", OpImm32, 1, !or(0x600, selector)>;
  foreach op = nodes in {
    def : Pat<(op i64:$a), (!cast<Instruction>(NAME) $a)>;
    def : Pat<(op lowHalf:$a), (!cast<Instruction>(NAME#"W") $a)>;
  }
  def : Legal<nodes, [XLen]>;
}

def leftAsRight : ImmXForm<(BitAnd (Minus 0, Imm), (Minus Width, 1))>;

let Predicates = [HasZbb] in {
  def ANDN : Binary<"andn", 7, 0x20, (and $rs1, (not $rs2))>;
  def ORN  : Binary<"orn", 6, 0x20, (or $rs1, (not $rs2))>;
  def XNOR : Binary<"xnor", 4, 0x20, (not (xor $rs1, $rs2))>;
  def MIN  : Binary<"min", 4, 0x05, (smin $rs1, $rs2)>;
  def MINU : Binary<"minu", 5, 0x05, (umin $rs1, $rs2)>;
  def MAX  : Binary<"max", 6, 0x05, (smax $rs1, $rs2)>;
  def MAXU : Binary<"maxu", 7, 0x05, (umax $rs1, $rs2)>;
  defm CLZ  : Count<"clz", 0, [ctlz, ctlz_zero_undef]>;
  defm CTZ  : Count<"ctz", 1, [cttz, cttz_zero_undef]>;
  defm CPOP : Count<"cpop", 2, [ctpop]>;

  def SEXT_B : R1<"sext.b", OpImm, 1, 0x604>;
  def SEXT_H : R1<"sext.h", OpImm, 1, 0x605>;
  def ZEXT_H : R1<"zext.h", OpReg32, 4, 0x080>;
  def REV8   : R1<"rev8", OpImm, 5, 0x6B8>;
  def : Pat<(sext_inregi8 XLen:$a), (SEXT_B $a)>;
  def : Pat<(sext_inregi16 XLen:$a), (SEXT_H $a)>;
  def : Pat<(and XLen:$a, 0xffff), (ZEXT_H $a)>;
  def : Pat<(bswap i64:$a), (REV8 $a)>;
  def : Pat<(bswap lowHalf:$a), (SRAI (REV8 $a), 32)>;

  def ROL   : RR<"rol", OpReg, 1, 0x30>;
  def ROR   : RR<"ror", OpReg, 5, 0x30>;
  def ROLW  : RR<"rolw", OpReg32, 1, 0x30>;
  def RORW  : RR<"rorw", OpReg32, 5, 0x30>;
  def RORI  : RI<"rori", OpImm, 5, 0x600, 6>;
  def RORIW : RI<"roriw", OpImm32, 5, 0x600, 5>;
  defm : Shift<rotr, "ROR">;
  def : Pat<(rotl i64:$a, count6:$n), (ROL $a, $n)>;
  def : Pat<(rotl i64:$a, imm:$n), (RORI $a, (leftAsRight $n))>;
  def : Pat<(rotl lowHalf:$a, count5:$n), (ROLW $a, $n)>;
  def : Pat<(rotl lowHalf:$a, imm:$n), (RORIW $a, (leftAsRight $n))>;

  def : Legal<[smin, umin, smax, umax, bswap, rotl, rotr], [XLen]>;
}
