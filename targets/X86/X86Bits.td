// The instructions that test, change, count and gather bits.

/// What an instruction of that width serves, if the bits above a narrow value do not matter.
class TypesAt<IntWidth w> {
  ValueType VT = !if(!eq(w, W64), i64, UpTo32);
}
def maybeTruncated : PatFrags<(ops node:$x), [(node node:$x), (trunc (oneuse (i32 node:$x)))]>;
def truncatedOrNot : PatFrags<(ops node:$x), [(node node:$x), (UpTo32 (trunc node:$x))]>;

def shiftedDown : PatFrag<(ops node:$x, node:$n), (oneuse (srl node:$x, node:$n))>;
def onlyBit : PatFrag<(ops node:$n), (oneuse (shl 1, node:$n))>;
def bitOf : PatFrags<(ops node:$x, node:$n), [(and (srl node:$x, node:$n), 1),
                                              (and (shl 1, node:$n), node:$x)]>;
def allButBit : PatFrags<(ops node:$n), [(not (shl 1, node:$n)), (rotl -2, node:$n)]>;
/// With a constant, the ordinary instructions are as good.
def variable : PatFrag<(ops node:$n), (node node:$n), [{ return N.Opc != ISD::Constant; }]>;

// One bit that no immediate reaches.
def highBit : ImmWhere<i64, (Both (IsPowerOf2 Imm), (Not (IsInt Imm, 32))), ImmXForm<(TrailingZeros Imm)>>;
def allButHighBit : ImmWhere<i64, (Both (IsPowerOf2 (BitNot Imm)), (Not (IsInt Imm, 32))),
                             ImmXForm<(TrailingZeros (BitNot Imm))>>;

multiclass ChangeBit<int digit, SDNode op, SDPatternOperator mask, ImmLeaf constant> {
  let Defs = [EFLAGS], Constraints = "$a = $dst" in {
    foreach w = [W32, W64] in
      def NAME#w.Bits#rr : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, w.RC:$n), !tolower(NAME)#w.Suffix#"\t$n, $dst",
          (encode (modrm w.Prefixes, !add(0x0F83, !shl(digit, 3)), $n, $dst))>;
    def NAME#"64ri" : X86Inst<(outs GR64:$dst), (ins GR64:$a, u8imm:$n), !tolower(NAME)#"q\t$n, $dst",
        (encode (modrm RexW, 0x0FBA, digit, $dst), (immediate 1, $n))>;
  }
  def : Pat<(op i64:$a, constant:$n), (!cast<Instruction>(NAME#"64ri") $a, $n)>;
  let AddedComplexity = 4 in {
    foreach w = [W32, W64] in
      def : Pat<(op w.RC:$a, (mask CountOf<w>.P:$n)), (!cast<Instruction>(NAME#w.Bits#"rr") $a, $n)>;
    def : Pat<(op Narrow:$a, (trunc (i32 (mask count5:$n)))), (!cast<Instruction>(NAME#32#"rr") $a, $n)>;
  }
}
defm BTS : ChangeBit<5, or, onlyBit, highBit>;
defm BTR : ChangeBit<6, and, allButBit, allButHighBit>;
defm BTC : ChangeBit<7, xor, onlyBit, highBit>;
let AddedComplexity = 4 in {
  def : Pat<(or Narrow:$a, (onlyBit count5:$n)), (BTS32rr $a, $n)>;
  def : Pat<(xor Narrow:$a, (onlyBit count5:$n)), (BTC32rr $a, $n)>;
  def : Pat<(and Narrow:$a, (not (maybeTruncated (onlyBit count5:$n)))), (BTR32rr $a, $n)>;
}

/// A condition that is the carry after `setup`, or its opposite.
multiclass InCarry<dag test, dag setup, int condition> {
  def : Pattern<(brcond test), [setup, (JCC_1 taken, condition)]>;
  def : Pattern<(i1 test), [setup, (SETCCr condition)]>;
  foreach w = [W32, W64] in
    def : Pattern<(select test, TypesAt<w>.VT:$t, $f), [setup, (Form<"CMOV", w.Bits, "rr">.I $f, $t, condition)]>;
}
let isCompare = true, Defs = [EFLAGS] in
def BT64ri : X86Inst<(outs), (ins GR64:$x, u8imm:$n), "btq\t$n, $x",
    (encode (modrm RexW, 0x0FBA, 4, $x), (immediate 1, $n))>;
def farBit : ImmWhere<i64, (Both (IsPowerOf2 Imm), (Not (IsUInt Imm, 32))), ImmXForm<(TrailingZeros Imm)>>;
defm : InCarry<(setne (oneuse (and $x, farBit:$n)), 0), (BT64ri $x, $n), CondB>;
defm : InCarry<(seteq (oneuse (and $x, farBit:$n)), 0), (BT64ri $x, $n), CondAE>;
foreach w = [W32, W64] in {
  let isCompare = true, Defs = [EFLAGS] in
  def BT#w.Bits#rr : X86Inst<(outs), (ins w.RC:$x, w.RC:$n), "bt"#w.Suffix#"\t$n, $x",
      (encode (modrm w.Prefixes, 0x0FA3, $n, $x))>;
  defvar x = (TypesAt<w>.VT $x);
  defvar n = (variable CountOf<w>.P:$n);
  defvar test = (Form<"BT", w.Bits, "rr">.I $x, $n);
  defm : InCarry<(setne (bitOf x, n), 0), test, CondB>;
  defm : InCarry<(seteq (bitOf x, n), 0), test, CondAE>;
  defm : InCarry<(trunc (srl x, n)), test, CondB>;
  def : Pattern<(i8 (and (truncatedOrNot (shiftedDown x, n)), 1)), [test, (SETCCr CondB)]> {
    let AddedComplexity = PrefersImmediate;
  }
  def : Pattern<(and (shiftedDown x, n), 1), [test, (MOVZX32rr8 (SETCCr CondB))]>, Requires<[NoBMI2]> {
    let AddedComplexity = 1;
  }
}

// Counts.

multiclass BitCount<string mnemonic, int opcode, IntWidth w> {
  let Defs = [EFLAGS] in
  def rr : X86Inst<(outs w.RC:$dst), (ins w.RC:$a), mnemonic#w.Suffix#"\t$a, $dst",
      (encode (modrm w.Prefixes, opcode, $dst, $a))>;
}
/// A scan of zero leaves its destination as it was.
multiclass BitScan<string mnemonic, int opcode, IntWidth w> : BitCount<mnemonic, opcode, w> {
  let Defs = [EFLAGS], Constraints = "$other = $dst" in
  def or : X86Inst<(outs w.RC:$dst), (ins w.RC:$other, w.RC:$a), mnemonic#w.Suffix#"\t$a, $dst",
      (encode (modrm w.Prefixes, opcode, $dst, $a))>;
}

/// Whether a byte has an odd number of ones.
def X86parity : TargetNode<"PARITY", SDTypeProfile<1, 1, [SDTCisVT<0, i1>, SDTCisVT<1, i8>]>>;
def : Pattern<(X86parity $x), [(TEST8rr $x, $x), (SETCCr CondNP)]>;

foreach w = [W32, W64] in {
  defm BSR#w.Bits    : BitScan<"bsr", 0x0FBD, w>;
  defm TZCNT#w.Bits  : BitScan<"tzcnt", 0xF30FBC, w>;
  defm LZCNT#w.Bits  : BitCount<"lzcnt", 0xF30FBD, w>;
  defm POPCNT#w.Bits : BitCount<"popcnt", 0xF30FB8, w>;
  defvar last = !sub(w.Bits, 1);
  defvar BSR = Form<"BSR", w.Bits, "rr">.I;
  def : Pat<(ctlz_zero_undef w.RC:$a), (XOR32ri (BSR $a), last)>;
  def : Pat<(ctlz w.RC:$a), (XOR32ri (Form<"BSR", w.Bits, "or">.I (MOV32ri !add(w.Bits, last)), $a), last)>;
  // BSR is slow on the processors of AMD, which all have LZCNT.
  let AddedComplexity = PrefersImmediate, Predicates = [NoLZCNT] in {
    defvar count = (truncatedOrNot (oneuse (ctlz_zero_undef w.RC:$a)));
    def : Pat<(TypeChoice<[Narrow, i64]> (xor count, last)), (BSR $a)>;
    def : Pat<(i32 (xor count, last)), (Form<"BSR", w.Bits, "or">.I (MOV32ri 0), $a)>;
    def : Pat<(xor count, uimm7:$b), (XOR32ri (BSR $a), (ImmXForm<(BitXor Imm, last)> $b))>;
  }
  // Without BMI this runs as BSF, which agrees on all but zero, and the flags.
  def : Pat<(cttz_zero_undef w.RC:$a), (Form<"TZCNT", w.Bits, "rr">.I $a)>;
  def : Pat<(cttz w.RC:$a), (Form<"TZCNT", w.Bits, "or">.I (MOV32ri w.Bits), $a)>;
  def : Pat<(cttz w.RC:$a), (Form<"TZCNT", w.Bits, "rr">.I $a)>, Requires<[HasBMI]>;
  def : Pat<(ctpop w.RC:$a), (Form<"POPCNT", w.Bits, "rr">.I $a)>, Requires<[HasPOPCNT]>;
  foreach op = [ctlz, ctlz_zero_undef] in
    def : Pat<(op w.RC:$a), (Form<"LZCNT", w.Bits, "rr">.I $a)>, Requires<[HasLZCNT]>;
}

// BMI. The nodes are the instructions of their names.

def X86bextr : TargetNode<"BEXTR", SDTIntBinOp>;
def X86bzhi  : TargetNode<"BZHI", SDTIntBinOp>;
def X86pdep  : TargetNode<"PDEP", SDTIntBinOp>;
def X86pext  : TargetNode<"PEXT", SDTIntBinOp>;
def lowOnes : PatFrags<(ops node:$n), [(add (shl 1, node:$n), -1), (not (shl -1, node:$n))]>;

multiclass LowestBit<int digit, IntWidth w, dag source> {
  let Defs = [EFLAGS] in
  def NAME#w.Bits#rr : X86Inst<(outs w.RC:$dst), (ins w.RC:$a), !tolower(NAME)#w.Suffix#"\t$a, $dst",
      (encode (vex w.Prefixes, 0x0F38F3, digit, $dst, $a))>;
  def : Pat<(TypesAt<w>.VT source), (!cast<Instruction>(NAME#w.Bits#"rr") $a)>, Requires<[HasBMI]>;
}
/// With `isExchanged`, the first operand is the r/m one.
class OfTwoWords<string mnemonic, int opcode, IntWidth w, bit isExchanged, list<dag> pattern = []>
    : X86Inst<(outs w.RC:$dst), (ins w.RC:$a, w.RC:$b), mnemonic#w.Suffix#"\t$b, $a, $dst",
              !if(isExchanged, (encode (vex w.Prefixes, opcode, $dst, $b, $a)),
                               (encode (vex w.Prefixes, opcode, $dst, $a, $b))), pattern>;

foreach w = [W32, W64] in {
  defm BLSR   : LowestBit<1, w, (and (add $a, -1), $a)>;
  defm BLSMSK : LowestBit<2, w, (xor (add $a, -1), $a)>;
  defm BLSI   : LowestBit<3, w, (and (ineg $a), $a)>;
  let Predicates = [HasBMI], Defs = [EFLAGS] in {
    def ANDN#w.Bits#rr : OfTwoWords<"andn", 0x0F38F2, w, false>;
    def BEXTR#w.Bits#rr : OfTwoWords<"bextr", 0x0F38F7, w, true, [(set $dst, (X86bextr $a, $b))]>;
  }
  def : Pat<(and (not TypesAt<w>.VT:$a), $b), (Form<"ANDN", w.Bits, "rr">.I $a, $b)>, Requires<[HasBMI]>;
  let Predicates = [HasBMI2] in {
    let Defs = [EFLAGS] in
    def BZHI#w.Bits#rr : OfTwoWords<"bzhi", 0x0F38F5, w, true, [(set $dst, (X86bzhi $a, $b))]>;
    def PDEP#w.Bits#rr : OfTwoWords<"pdep", 0xF20F38F5, w, false, [(set $dst, (X86pdep $a, $b))]>;
    def PEXT#w.Bits#rr : OfTwoWords<"pext", 0xF30F38F5, w, false, [(set $dst, (X86pext $a, $b))]>;
    def : Pat<(and TypesAt<w>.VT:$a, (lowOnes $n)), (Form<"BZHI", w.Bits, "rr">.I $a, $n)>;
  }
}
let Predicates = [HasBMI2] in {
  def : Pat<(and Narrow:$a, (trunc (i32 (lowOnes $n)))), (BZHI32rr $a, $n)>;
  def : Pat<(and Narrow:$a, (not (trunc (i32 (shl -1, $n))))), (BZHI32rr $a, $n)>;
}
