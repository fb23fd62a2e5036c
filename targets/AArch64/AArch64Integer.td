// Constants, arithmetic, logic and changes of width.

// Constants. AArch64Immediates.cpp finds the instructions after allocation.

foreach w = [W, X] in {
  foreach i = 0...2 in
    def MOV#!substr("NZK", i, 1)#w.Letter : A64<(outs w.RC:$d),
        !con(!if(!eq(i, 2), (ins w.RC:$old), (ins)),
             (ins RangedImmediate<0, 0xFFFF>:$imm, RangedImmediate<0, !sub(w.Bits, 16), 16>:$shift)),
        Pick<["movn", "movz", "movk"], i>.S#"\t$d, #$imm, lsl #$shift",
        !or(w.SF, PickInt<[0x12800000, 0x52800000, 0x72800000], i>.N), [],
        (encode (bitField $imm, 5, 16), (bitSlice $shift, 21, 2, 4))> {
      let Constraints = !if(!eq(i, 2), "$old = $d", "");
    }
  let isMoveReg = true in
  def MOV#w.Letter : A64<(outs w.RC:$d), (ins w.RC:$m), "mov\t$d, $m", !or(w.SF, 0x2A0003E0)>;

  let isPseudo = true, isMoveImm = true, isReMaterializable = true in {
    def CONST#w.Letter : Sequence<(outs w.RC:$d), (ins i64imm:$imm), "", 0, (encode),
        [(set $d, imm:$imm)]>;
    let isAsCheapAsAMove = true in
    def CONST#w.Letter#"short" : Sequence<(outs w.RC:$d), (ins i64imm:$imm), "", 0, (encode),
        [(set $d, ImmLeaf<w.VT, "return buildConstant(Imm, "#w.Bits#").size() == 1;">:$imm)]>;
  }
}
def : Pat<(i1 imm:$imm), (CONSTWshort (zextImm $imm))>;
// Even an undefined i1 must be 0 or 1.
let AddedComplexity = 1 in
def : Pat<(i1 undef), (CONSTWshort 0)>;

// The second operand of arithmetic.

def arithmeticImm : ImmLeaf<AnyWidth, "return isArithmeticImmediate(Imm);">;
def logicalImm : ImmLeaf<AnyWidth,
    "return encodeLogicalImmediate(Imm, N.VT.getSizeInBits()).has_value();">;
def maskImm : Operand<i64> { let PrintMethod = "printMask"; }

/// A register, and the kind of shift times 64 plus its amount.
class ShiftedRegister<RegisterClass rc> : Operand<iPTR> {
  let MIOperandInfo = (ops rc, i32imm);
  let PrintMethod = "printShifted";
}
/// A register, and the kind of extension times 8 plus a left shift.
def extendedRegister : Operand<iPTR> {
  let MIOperandInfo = (ops GPR32, i32imm);
  let PrintMethod = "printExtended";
}
def shifted : ComplexPattern<AnyWidth, 2, "selectShifted<false>">;
def shiftedOrRotated : ComplexPattern<AnyWidth, 2, "selectShifted<true>">;
def extended : ComplexPattern<AnyWidth, 2, "selectExtended", [], 4>;

defvar ShiftSteps = (encode (bitPart $m, 1, 10, 6, 0), (bitPart $m, 1, 22, 2, 6));
defvar ExtendSteps = (encode (bitPart $m, 1, 10, 6, 0));

/// `defs` is empty for a comparison, whose `opcode` names the zero register.
class WithShift<string mnemonic, int opcode, Width w, dag defs>
    : A64<defs, (ins w.RC:$n, ShiftedRegister<w.RC>:$m),
          mnemonic#!if(!empty(defs), "\t", "\t$d, ")#"$n, $m", !or(w.SF, opcode), [], ShiftSteps>;
class WithExtension<string mnemonic, int opcode, Width w, dag defs>
    : A64<defs, (ins w.RC:$n, extendedRegister:$m),
          mnemonic#!if(!empty(defs), "\t", "\t$d, ")#"$n, $m", !or(w.SF, 0x200000, opcode), [],
          ExtendSteps>;
class WithMask<string mnemonic, int opcode, Width w, dag defs>
    : A64<defs, (ins w.RC:$n, maskImm:$imm),
          mnemonic#!if(!empty(defs), "\t", "\t$d, ")#"$n, $imm", !or(w.SF, opcode), [],
          (encode (logicImm $imm, w.Bits))>;

multiclass AddOrSubtract<int opcode, SDNode op, Width w> {
  defvar mnemonic = !cast<string>(op);
  def rs : WithShift<mnemonic, opcode, w, (outs w.RC:$d)>;
  def rx : WithExtension<mnemonic, opcode, w, (outs w.RC:$d)>;
  let Defs = [NZCV] in
  def flags : Binary<mnemonic#"s", !or(w.SF, opcode, 0x20000000), w.RC>;
  def : Pat<(w.VT (op orZero:$a, $b)), (!cast<Instruction>(NAME#"rs") $a, (ops $b, 0))>;
  def : Pat<(w.VT (op orZero:$a, shifted:$b)), (!cast<Instruction>(NAME#"rs") $a, $b)>;
  def : Pat<(w.VT (op $a, extended:$b)), (!cast<Instruction>(NAME#"rx") $a, $b)>;
}

multiclass Logic<int opcode, int immBits, SDNode op, string inverted, Width w> {
  defvar mnemonic = !tolower(!substr(NAME, 0, 3));
  def ri : WithMask<mnemonic, immBits, w, (outs w.RC:$d)>;
  def rs : WithShift<mnemonic, opcode, w, (outs w.RC:$d)>;
  def not : WithShift<inverted, !or(opcode, 0x200000), w, (outs w.RC:$d)>;
  def : Pat<(w.VT (op $a, logicalImm:$b)), (!cast<Instruction>(NAME#"ri") $a, $b)>;
  def : Pat<(w.VT (op $a, $b)), (!cast<Instruction>(NAME#"rs") $a, (ops $b, 0))>;
  def : Pat<(w.VT (op $a, shiftedOrRotated:$b)), (!cast<Instruction>(NAME#"rs") $a, $b)>;
  def : Pat<(w.VT (op $a, (not $b))), (!cast<Instruction>(NAME#"not") $a, (ops $b, 0))>;
  def : Pat<(w.VT (op $a, (not shiftedOrRotated:$b))), (!cast<Instruction>(NAME#"not") $a, $b)>;
}

/// Two additions reach this far, and need no second register.
def twoSteps : ImmLeaf<AnyWidth, [{
  return Imm > -0x1000000 && Imm < 0x1000000 && buildConstant(Imm, 32).size() > 1;
}]>;
def highStep : SDNodeXForm<imm, "return Imm / 4096 * 4096;">;
def lowStep : SDNodeXForm<imm, "return Imm % 4096;">;
def powerOf2Plus1 : ImmWhere<AnyWidth, (Both (Less 2, Imm), (IsPowerOf2 (Minus Imm, 1))),
                             ImmXForm<(TrailingZeros (Minus Imm, 1))>>;

class Ternary<string mnemonic, int opcode, RegisterClass rc, RegisterClass factors, dag source>
    : A64<(outs rc:$d), (ins factors:$n, factors:$m, rc:$a), mnemonic#"\t$d, $n, $m, $a", opcode,
          [(set $d, source)]>;

foreach w = [W, X] in {
  def ADD#w.Letter#ri : A64<(outs w.RC:$d),
      (ins w.RC:$n, RangedImmediate<!sub(0, 0xFFF000), 0xFFF000>:$imm),
      "${imm:printAddOrSub}\t$d, $n, #${imm:printMagnitude}", !or(w.SF, 0x11000000),
      [(set $d, (add $n, arithmeticImm:$imm))], (encode (arithImm $imm))>, Reach<-4095, 4095>;
  let Defs = [NZCV] in
  def ADDS#w.Letter#ri : A64<(outs w.RC:$d),
      (ins w.RC:$n, RangedImmediate<!sub(0, 0xFFF000), 0xFFF000>:$imm),
      "${imm:printAddOrSub}s\t$d, $n, #${imm:printMagnitude}", !or(w.SF, 0x31000000), [],
      (encode (arithImm $imm))>;
  defm ADD#w.Letter : AddOrSubtract<0x0B000000, add, w>;
  defm SUB#w.Letter : AddOrSubtract<0x4B000000, sub, w>;
  defm AND#w.Letter : Logic<0x0A000000, 0x12000000, and, "bic", w>;
  defm ORR#w.Letter : Logic<0x2A000000, 0x32000000, or, "orn", w>;
  defm EOR#w.Letter : Logic<0x4A000000, 0x52000000, xor, "eon", w>;

  def MUL#w.Letter : Binary<"mul", !or(w.SF, 0x1B007C00), w.RC, [(set $d, (mul $n, $m))]>;
  def MADD#w.Letter : Ternary<"madd", !or(w.SF, 0x1B000000), w.RC, w.RC,
                              (add (oneuse (mul $n, $m)), $a)>;
  def MSUB#w.Letter : Ternary<"msub", !or(w.SF, 0x1B008000), w.RC, w.RC,
                              (sub $a, (oneuse (mul $n, $m)))>;
  def UDIV#w.Letter : Binary<"udiv", !or(w.SF, 0x1AC00800), w.RC, [(set $d, (udiv $n, $m))]>;
  def SDIV#w.Letter : Binary<"sdiv", !or(w.SF, 0x1AC00C00), w.RC, [(set $d, (sdiv $n, $m))]>;
}
foreach w = [W, X] in {
  defvar AddImm = Named<"ADD"#w.Letter#"ri">.I;
  defvar OrNot = Named<"ORR"#w.Letter#"not">.I;
  let AddedComplexity = 2 in
  def : Pat<(w.VT (add (oneuse (mul:$product node, node)), arithmeticImm:$b)), (AddImm $product, $b)>;
  def : Pat<(w.VT (add $a, twoSteps:$b)), (AddImm (AddImm $a, (highStep $b)), (lowStep $b))>;
  def : Pat<(w.VT (mul $a, powerOf2Plus1:$n)), (Named<"ADD"#w.Letter#"rs">.I $a, (ops $a, $n))>;
  def : Pat<(w.VT (sub 0, (oneuse (mul $a, $b)))), (Named<"MSUB"#w.Letter>.I $a, $b, ZR)>;
  def : Pat<(w.VT (not (oneuse (xor $a, $b)))), (Named<"EOR"#w.Letter#"not">.I $a, (ops $b, 0))>;
  def : Pat<(w.VT (not $a)), (OrNot ZR, (ops $a, 0))>;
  def : Pat<(w.VT (not shiftedOrRotated:$a)), (OrNot ZR, $a)>;
}

// Products of 32-bit factors.

multiclass MultiplyLong<string sign, int opcode, string isSigned> {
  defvar factor = ComplexPattern<i64, 1, "selectLongFactor<"#isSigned#">", [], 1>;
  def MULL : A64<(outs GPR64:$d), (ins GPR32:$n, GPR32:$m), sign#"mull\t$d, $n, $m",
      !or(opcode, 0x7C00), [(set $d, (mul factor:$n, factor:$m))]>;
  def MADDL : Ternary<sign#"maddl", opcode, GPR64, GPR32,
                      (add (oneuse (mul factor:$n, factor:$m)), $a)>;
  def MSUBL : Ternary<sign#"msubl", !or(opcode, 0x8000), GPR64, GPR32,
                      (sub $a, (oneuse (mul factor:$n, factor:$m)))>;
  def MULH : Binary<sign#"mulh", !xor(opcode, 0x607C00), GPR64>;
}
defm U : MultiplyLong<"u", 0x9BA00000, "false">;
defm S : MultiplyLong<"s", 0x9B200000, "true">;
def : Pat<(mulhs i64:$a, $b), (SMULH $a, $b)>;
def : Pat<(mulhu i64:$a, $b), (UMULH $a, $b)>;

let Uses = [NZCV] in {
  def ADCX : Binary<"adc", 0x9A000000, GPR64>;
  def SBCX : Binary<"sbc", 0xDA000000, GPR64>;
}
def : Pattern<(add_parts i64:$a, $b, $c, $d), [(ADDXflags $a, $c), (ADCX $b, $d)]>;
def : Pattern<(sub_parts i64:$a, $b, $c, $d), [(SUBXflags $a, $c), (SBCX $b, $d)]>;

// Booleans and changes of width.

def : Pat<(and i1:$a, $b), (ANDWrs $a, (ops $b, 0))>;
def : Pat<(or i1:$a, $b), (ORRWrs $a, (ops $b, 0))>;
def : Pat<(xor i1:$a, $b), (EORWrs $a, (ops $b, 0))>;
def : Pat<(not i1:$a), (EORWri $a, 1)>;
def : Pat<(i1 (trunc $a)), (ANDWri $a, 1)>;
def : Pat<(zext i1:$a), (ANDWri $a, 1)>;

/// A 32-bit move that is there to clear the high half, so never a mere copy.
def UXTW : A64<(outs GPR32:$d), (ins GPR32:$m), "mov\t$d, $m", 0x2A0003E0>;
def : Pat<(zext i32:$a), (UXTW $a)>;
def : Pat<(zext PatLeaf<(iAny node), "return isZeroAboveType(DAG, N);">:$a), (reuse $a)>;
def : Pat<(anyext iAny:$a), (reuse $a)>;
def : Pat<(i32 (trunc $a)), (reuse $a)>;

def : Legal<[and, or, xor, freeze], [i1, AnyWidth]>;
def : Legal<[add, sub, mul, sdiv, udiv, assertzext, assertsext], [AnyWidth]>;
def : Legal<[mulhs, mulhu, add_parts, sub_parts], [i64]>;
def : Legal<[zext, sext, anyext], [AnyWidth], [i1, i32]>;
def : Legal<[trunc], [i1, i32], [AnyWidth]>;
