// Shifts, bit fields and the instructions that count or reverse bits.

/// A register, and the position and the width of a field.
class BitField<RegisterClass rc> : Operand<iPTR> {
  let MIOperandInfo = (ops rc, i32imm, i32imm);
  let PrintMethod = "printField";
}
// The field is extended to fill the result, or made of the operand's low bits.
def unsignedField : ComplexPattern<AnyWidth, 3, "selectExtract<false>", [and, srl], 8>;
def signedField : ComplexPattern<AnyWidth, 3, "selectExtract<true>", [sra, sext_inreg], 8>;
def unsignedLowBits : ComplexPattern<AnyWidth, 3, "selectDeposit<false>", [and, shl], 8>;
def signedLowBits : ComplexPattern<AnyWidth, 3, "selectDeposit<true>", [shl], 8>;

/// (whole, low bits). The payload is the position, plus the width times 64.
def insertField : TargetNode<"BFI", SDTIntBinOp>;
def fieldPosition : ImmXForm<(BitAnd Payload, 63)>;
def fieldWidth : ImmXForm<(ShiftRight Payload, 6)>;

def countImm : ImmXForm<(BitAnd Imm, (Minus Width, 1))>;
def negatedCount : ImmXForm<(BitAnd (Minus 0, Imm), (Minus Width, 1))>;
def bitsLeft : ImmXForm<(Minus Width, (BitAnd Imm, (Minus Width, 1)))>;

class Extract<string mnemonic, int opcode, Width w, ComplexPattern shape>
    : A64<(outs w.RC:$d), (ins BitField<w.RC>:$n), mnemonic#"\t$d, $n", !or(w.SFN, opcode),
          [(set $d, shape:$n)], (encode (fieldToBottom $n, w.Bits))>;
class Deposit<string mnemonic, int opcode, Width w, dag first, list<dag> pattern>
    : A64<(outs w.RC:$d), !con(first, (ins BitField<w.RC>:$n)), mnemonic#"\t$d, $n",
          !or(w.SFN, opcode), pattern, (encode (fieldFromBottom $n, w.Bits))>;
class ShiftRightByImm<string mnemonic, int opcode, Width w>
    : A64<(outs w.RC:$d), (ins w.RC:$n, i32imm:$imm), mnemonic#"\t$d, $n, #$imm",
          !or(w.SFN, opcode, !shl(!sub(w.Bits, 1), 10)), [], (encode (bitField $imm, 16, 6))>;
class ShiftByRegister<string mnemonic, int opcode, Width w, SDNode op>
    : Binary<mnemonic, !or(w.SF, opcode), w.RC,
             [(set $d, (op $n, !if(!eq(w.Bits, 64), count6, count5):$m))]>;
class UnaryOf<string mnemonic, int opcode, Width w, SDPatternOperator op>
    : Unary<mnemonic, !or(w.SF, opcode), w.RC, w.RC, [(set $d, (op $n))]>;

def leadingZeros : PatFrags<(ops node:$x), [(ctlz node:$x), (ctlz_zero_undef node:$x)]>;
def trailingZeros : PatFrags<(ops node:$x), [(cttz node:$x), (cttz_zero_undef node:$x)]>;
/// The two shifts of a funnel, which leave no bit out.
def funnel : PatFrag<(ops node:$high, node:$low, node:$n),
    (or (oneuse (shl node:$high, imm)), (oneuse (srl node:$low, imm:$n))), [{
  return DAG[DAG[N.Ops[0]].Ops[1]].Payload + DAG[DAG[N.Ops[1]].Ops[1]].Payload ==
         N.VT.getSizeInBits();
}]>;

foreach w = [W, X] in {
  def UBFX#w.Letter : Extract<"ubfx", 0x53000000, w, unsignedField>;
  def SBFX#w.Letter : Extract<"sbfx", 0x13000000, w, signedField>;
  def UBFIZ#w.Letter : Deposit<"ubfiz", 0x53000000, w, (ins), [(set $d, unsignedLowBits:$n)]>;
  def SBFIZ#w.Letter : Deposit<"sbfiz", 0x13000000, w, (ins), [(set $d, signedLowBits:$n)]>;
  let Constraints = "$old = $d" in
  def BFI#w.Letter : Deposit<"bfi", 0x33000000, w, (ins w.RC:$old), []>;
  def LSL#w.Letter#ri : Deposit<"lsl", 0x53000000, w, (ins), []> {
    let AsmString = "lsl\t$d, ${n:printLeftShift}";
  }
  def LSR#w.Letter#ri : ShiftRightByImm<"lsr", 0x53000000, w>;
  def ASR#w.Letter#ri : ShiftRightByImm<"asr", 0x13000000, w>;
  def EXTR#w.Letter : A64<(outs w.RC:$d), (ins w.RC:$n, w.RC:$m, i32imm:$imm),
      "extr\t$d, $n, $m, #$imm", !or(w.SFN, 0x13800000), [], (encode (bitField $imm, 10, 6))>;

  def LSL#w.Letter : ShiftByRegister<"lsl", 0x1AC02000, w, shl>;
  def LSR#w.Letter : ShiftByRegister<"lsr", 0x1AC02400, w, srl>;
  def ASR#w.Letter : ShiftByRegister<"asr", 0x1AC02800, w, sra>;
  def ROR#w.Letter : ShiftByRegister<"ror", 0x1AC02C00, w, rotr>;

  def RBIT#w.Letter : UnaryOf<"rbit", 0x5AC00000, w, bitreverse>;
  def REV#w.Letter : UnaryOf<"rev", !if(!eq(w.Bits, 64), 0x5AC00C00, 0x5AC00800), w, bswap>;
  def CLZ#w.Letter : UnaryOf<"clz", 0x5AC01000, w, leadingZeros>;
  def CLS#w.Letter : Unary<"cls", !or(w.SF, 0x5AC01400), w.RC, w.RC,
                           [(set $d, (leadingZeros (or (xor $n, (shl $n, 1)), 1)))]>;
}
foreach w = [W, X] in {
  defvar EXTR = Named<"EXTR"#w.Letter>.I;
  defvar SBFX = Named<"SBFX"#w.Letter>.I;
  def : Pat<(w.VT (insertField:$f $a, $b)),
            (Named<"BFI"#w.Letter>.I $a, (ops $b, (fieldPosition $f), (fieldWidth $f)))>;
  def : Pat<(shl w.VT:$a, imm:$n),
            (Named<"LSL"#w.Letter#"ri">.I (ops $a, (countImm $n), (bitsLeft $n)))>;
  def : Pat<(srl w.VT:$a, imm:$n), (Named<"LSR"#w.Letter#"ri">.I $a, (countImm $n))>;
  def : Pat<(sra w.VT:$a, imm:$n), (Named<"ASR"#w.Letter#"ri">.I $a, (countImm $n))>;
  def : Pat<(rotr w.VT:$a, imm:$n), (EXTR $a, $a, (countImm $n))>;
  def : Pat<(rotl w.VT:$a, imm:$n), (EXTR $a, $a, (negatedCount $n))>;
  def : Pat<(rotl w.VT:$a, $n),
            (Named<"ROR"#w.Letter>.I $a, (Named<"SUB"#w.Letter#"rs">.I ZR, (ops $n, 0)))>;
  def : Pat<(funnel w.VT:$a, $b, $n), (EXTR $a, $b, (countImm $n))>;
  def : Pat<(trailingZeros w.VT:$a), (Named<"CLZ"#w.Letter>.I (Named<"RBIT"#w.Letter>.I $a))>;
  def : Pat<(w.VT (sext i1:$a)), (SBFX (ops $a, 0, 1))>;
  def : Pat<(sext_inregi8 w.VT:$a), (SBFX (ops $a, 0, 8))>;
  def : Pat<(sext_inregi16 w.VT:$a), (SBFX (ops $a, 0, 16))>;
}
def REV16W : Unary<"rev16", 0x5AC00400, GPR32, GPR32>;
def : Pat<(srl (bswap PatLeaf<(i32 node), "return maskedValueIsZero(DAG, V, 0xFFFF0000);">:$x), 16), (REV16W $x)>;
def : Pat<(rotl (bswap i32:$x), 16), (REV16W $x)>;
def SXTW : Unary<"sxtw", 0x93407C00, GPR64, GPR32, [(set $d, (sext $n))]>;
def : Pat<(sext_inregi32 i64:$a), (SXTW $a)>;

def : Legal<[shl, srl, sra, rotl, rotr, bswap, bitreverse, ctlz, cttz, ctlz_zero_undef,
             cttz_zero_undef], [AnyWidth]>;
def : Legal<[sext_inreg], [AnyWidth], [i8, i16, i32]>;
