// What the instructions do, for dag-prove. The build does not read this file.

include "X86.td"
include "dagsel/Target/Semantics.td"

def : Representation<i1, (zeroExt $value, 8)>;

// Operands. The slot of an index holds it already scaled, and an absent one zero.

class LowBitsOf<string classes, int width> : OperandSemantics<classes, (ops $r), (lowPart $r, width)>;
def : LowBitsOf<"GR8 u8imm", 8>;
def : LowBitsOf<"GR16", 16>;
def : LowBitsOf<"GR32 FR32", 32>;
def : LowBitsOf<"FR64", 64>;
def : LowBitsOf<"VR128", 128>;
def : OperandSemantics<"i32imm", (ops $x), (seq (require (fitsSigned $x, 32)), $x)>;

defvar AddressSlots = (ops $base, $index, $offset);
defvar EffectiveAddress = (seq (require (fitsSigned $offset, 32)), (bvadd $base, $index, $offset));
def : OperandSemantics<"anymem lea32mem", AddressSlots, EffectiveAddress>;
foreach width = [8, 16, 32, 64, 128, 256] in
  def : OperandSemantics<"i"#width#"mem", AddressSlots, (memoryAt EffectiveAddress, width)>;

/// A write of one or two bytes leaves the rest of the register alone.
def put : OfOne<(ite (bvult (widthOf $dst), 32), (setLow $dst, $x), (set $dst, $x))>;
class Gives<string names, dag value> : Semantics<names, (put value)>;

// Flags. Those that an instruction writes but is not said to set are unknown.

def CF : Flag<EFLAGS, 0>;
def PF : Flag<EFLAGS, 2>;
def ZF : Flag<EFLAGS, 6>;
def SF : Flag<EFLAGS, 7>;
def OF : Flag<EFLAGS, 11>;

def conditionHolds : OfOne<(seq (require (within $x, 0, 15)), (bvxor SF, OF):$isLess,
    (bvxor (bitAt $x, 0), (cases (bvlshr $x, 1), 0, OF, 1, CF, 2, ZF, 3, (bvor CF, ZF), 4, SF, 5, PF,
                                 6, $isLess, (bvor $isLess, ZF))))>;

// These set the flags, and give the result.
def withFlags : Operator<(ops $x, $carry, $overflow), (seq
    (set ZF, (bveq $x, 0)), (set SF, (topBit $x)),
        (set PF, (bvnot (Reduced<bvxor> (lowPart $x, 8), 1))),
    (set CF, $carry), (set OF, $overflow), $x)>;
def adding : OfSum<(withFlags (sumWithCarry $x, $y, $carry), (carryOut $x, $y, $carry),
    (overflowOut $x, $y, $carry))>;
def subtracting : OfSum<(seq (bvnot $y):$y, (bvnot $carry):$carry,
    (withFlags (sumWithCarry $x, $y, $carry), (bvnot (carryOut $x, $y, $carry)),
        (overflowOut $x, $y, $carry)))>;
def plus  : OfTwo<(adding $x, $y, 0)>;
def minus : OfTwo<(subtracting $x, $y, (zeroExt 0, 1))>;
class Logical<Callable op> : OfTwo<(withFlags (op $x, $y), 0, 0)>;

// Moves.

def : Gives<"MOV[0-9]+(rr|rm|mr) MOV64got MOVZX.* READ[FS]P", (seq $src)>;
def : Gives<"MOV[0-9]+(mi|ri|ri32)", (seq $imm)>;
def : Gives<"MOVSX.*", (signExt $src, (widthOf $dst))>;
def : Gives<"LEA(32|64)r", (lowPart $src, (widthOf $dst))>;

// Arithmetic.

multiclass InPlaceForms<string name, Callable op> {
  def : Gives<name#"[0-9]+r[rim]", (op $a, $b)>;
  def : Gives<name#"[0-9]+m[ri]", (op $dst, $b)>;
}
defm : InPlaceForms<"ADD", plus>;
defm : InPlaceForms<"SUB", minus>;
defm : InPlaceForms<"AND", Logical<bvand>>;
defm : InPlaceForms<"OR", Logical<bvor>>;
defm : InPlaceForms<"XOR", Logical<bvxor>>;
def : Gives<"ADC[0-9]+r.", (adding $a, $b, CF)>;
def : Gives<"SBB[0-9]+r.", (subtracting $a, $b, CF)>;
def : Gives<"CARRIES.*", (signExt CF, (widthOf $dst))>;
class CarryNode<string node, Callable flip> : WholeNodeSemantics<node, (ops $a, $b, $c), (seq
    (flip $b):$b, (flip (bvne $c, 0)):$c, (secondResult (flip (carryOut $a, $b, $c))), (sumWithCarry $a, $b, $c))>;
def : CarryNode<"X86adc", OfOne<(seq $x)>>;
def : CarryNode<"X86sbb", bvnot>;
def : Semantics<"CMP[0-9]+..", (minus $a, $b)>;
def : Semantics<"TEST[0-9]+..", (Logical<bvand> $a, $b)>;

multiclass UnaryForms<string name, Callable op> {
  def : Gives<name#"[0-9]+r", (op $a)>;
  def : Gives<name#"[0-9]+m", (op $dst)>;
}
class KeepingCarry<Callable op> : OfOne<(seq (op $x, 1):$r, (set CF, CF), $r)>;
defm : UnaryForms<"NOT", bvnot>;
defm : UnaryForms<"NEG", OfOne<(minus (zeroExt 0, (widthOf $x)), $x)>>;
defm : UnaryForms<"INC", KeepingCarry<plus>>;
defm : UnaryForms<"DEC", KeepingCarry<minus>>;

/// Gives the high half of the product.
class Multiplying<Callable product, Callable fits> : OfTwo<(seq (product $x, $y):$r,
    (bvnot (fits $r, (widthOf $x))):$isLost, (set CF, $isLost), (set OF, $isLost),
        (highPart $r, (widthOf $x)))>;
defvar SignedMultiply = Multiplying<signedProduct, fitsSigned>;
def : Gives<"IMUL(16|32|64)r[rm]i?",
    (seq (lowPart $b, (widthOf $a)):$b, (SignedMultiply $a, $b), (bvmul $a, $b))>;
class WideProduct<string names, Callable op>
    : Semantics<names, (seq (set $lo, (bvmul $a, $b)), (set $hi, (op $a, $b)))>;
def : WideProduct<"IMUL(32|64)r", SignedMultiply>;
defvar UnsignedMultiply = Multiplying<unsignedProduct, fitsUnsigned>;
def : WideProduct<"MUL(32|64)r", UnsignedMultiply>;
def : WideProduct<"MULX64rr", unsignedHigh>;
def : Semantics<"MULXHIGH64rr", (set $hi, (unsignedHigh $a, $b))>;
def : Semantics<"MUL16r", (seq (setLow $lo, (bvmul $a, $b)), (setLow $hi, (UnsignedMultiply $a, $b)))>;
def : Gives<"MUL8r", (concat (UnsignedMultiply $a, $b), (bvmul $a, $b))>;
def : Gives<"IMUL8r", (concat (SignedMultiply $a, $b), (bvmul $a, $b))>;
def : Semantics<"SIGNFILL.*", (set $hi, (signExt (topBit $lo), (widthOf $lo)))>;

// Only for a dividend whose high half extends its low half.
def : Semantics<"DIV(32|64)r", (seq (require (bvand (bveq $hi, 0), (bvne $b, 0))),
    (set $quot, (bvudiv $lo, $b)), (set $rem, (bvurem $lo, $b)))>;
def : Semantics<"IDIV(32|64)r", (seq
    (require (bvand (bveq $hi, (signExt (topBit $lo), (widthOf $lo))), (bvne $b, 0),
                    (bvor (bvne $b, -1), (bvne $lo, (leastSigned (widthOf $lo)))))),
    (set $quot, (bvsdiv $lo, $b)), (set $rem, (bvsrem $lo, $b)))>;
def : Semantics<"CHECKEDDIV", (seq (require (bvne $b, 0)),
    (set $quot, (bvudiv $a, $b)), (set $rem, (bvurem $a, $b)))>;
def : Semantics<"CHECKEDIDIV", (seq
    (require (bvand (bvne $b, 0), (bvor (bvne $b, -1), (bvne $a, (leastSigned 64))))),
    (set $quot, (bvsdiv $a, $b)), (set $rem, (bvsrem $a, $b)))>;

// Shifts and bits.

/// The bits of $n that count when $x is shifted.
def countFor : OfOne<(zeroExt (lowPart $n, (cases (widthOf $x), 64, 6, 5)), (widthOf $x))>;
multiclass Shifting<string name, Callable op> {
  def : Gives<name#"X?[0-9]+r(i|CL|r)", (op $a, (countFor $a))>;
  def : Gives<name#"[0-9]+mi", (op $dst, (countFor $dst))>;
}
defm : Shifting<"SHL", bvshl>;
defm : Shifting<"SHR", bvlshr>;
defm : Shifting<"SAR", bvashr>;
defm : Shifting<"ROL", rotateLeft>;
defm : Shifting<"ROR", rotateRight>;
def : Gives<"SHLD.*", (funnelLeft $a, $b, (countFor $a))>;
def : Gives<"SHRD.*", (funnelRight $b, $a, (countFor $a))>;
def : Gives<"BSWAP.*", (reverseBytes $a)>;
def : Gives<"MOVBE.*", (reverseBytes $src)>;
defvar HighestBit = (zeroExt (bvsub (bvsub (widthOf $a), 1), (countLeadingZeros $a)), 64);
def : Gives<"BSR..rr", (ite (bveq $a, 0), (unknown 64), HighestBit)>;
def : Gives<"TZCNT..rr", (countTrailingZeros $a)>;
// The high half after a scan of zero at 32 bits is either kept or cleared.
class Scan<string names, dag found, dag more = (seq 1)> : Semantics<names, (seq
    (require (bvand more, (bveq (partOf $other, 0), (zeroExt $other, 64)))),
    (set $dst, (ite (bveq $a, 0), (zeroExt $other, 64), found)))>;
def : Scan<"BSR..or", HighestBit>;
def : Scan<"TZCNT..or", (zeroExt (countTrailingZeros $a), 64), (bveq $other, (widthOf $a))>;
def : Gives<"LZCNT.*", (countLeadingZeros $a)>;
def : Gives<"POPCNT.*", (countOnes $a)>;
def : Gives<"ANDN(32|64)rr", (bvandnot $b, $a)>;
def : Gives<"BLSR.*", (bvand $a, (bvsub $a, 1))>;
def : Gives<"BLSMSK.*", (bvxor $a, (bvsub $a, 1))>;
def : Gives<"BLSI.*", (bvand $a, (bvneg $a))>;
def : Semantics<"BT(32|64)r.", (set CF, (bitAt $x, (countFor $x)))>;
def : UnaryNode<"X86parity", (Reduced<bvxor> $a, 1)>;

multiclass ChangingBit<string name, Callable op> {
  def : Gives<name#"(32|64)r.", (op $a, (bvshl (zeroExt 1, (widthOf $a)), (countFor $a)))>;
  def : Semantics<"LOCK"#name#"[0-9]+mi", (seq (bvurem (zeroExt $n, (widthOf $dst)), (widthOf $dst)):$bit,
      (set CF, (bitAt $dst, $bit)), (set $dst, (op $dst, (bvshl (zeroExt 1, (widthOf $dst)), $bit))))>;
  def : WholeNodeSemantics<"LOCK"#name#"Node", (ops $n, $p), (seq (readMemory $p, (widthOf $n)):$old,
      (bvurem $n, (widthOf $n)):$bit, (writeMemory $p, (op $old, (bvshl (zeroExt 1, (widthOf $n)), $bit))),
      (bitAt $old, $bit))>;
}
defm : ChangingBit<"BTS", bvor>;
defm : ChangingBit<"BTR", bvandnot>;
defm : ChangingBit<"BTC", bvxor>;

multiclass WordsAndNode<string name, Callable op> {
  def : Gives<name#"_?[0-9]+r[rm]", (op $a, $b)>;
  def : NodeIs2<"X86"#!tolower(name), op>;
}
/// The bits of $x below the position in the low byte of $y.
def keepBelow : OfTwo<(bvandnot $x, (bvshl (signExt -1, (widthOf $x)), (bvand $y, 255)))>;
defm : WordsAndNode<"BZHI", keepBelow>;
defm : WordsAndNode<"BEXTR", OfTwo<(keepBelow (bvlshr $x, (bvand $y, 255)), (bvlshr $y, 8))>>;
defm : WordsAndNode<"PEXT", OfTwo<(seq (reverseBits $x):$x, (reverseBits $y):$y,
    (repeat (widthOf $x), (zeroExt 0, (widthOf $x)):$r,
        (ite (bitAt $y, $i), (zeroExt (concat $r, (bitAt $x, $i)), (widthOf $x)), $r)))>>;
defm : WordsAndNode<"PDEP", OfTwo<(seq (widthOf $x):$w,
    (makeLanes $w, (bvand (bitAt $y, $i), (bitAt $x, (countOnes (keepBelow $y, (zeroExt $i, $w)))))))>>;
defm : WordsAndNode<"CRC32", OfTwo<(zeroExt (repeat (widthOf $y), (lowPart $x, 32):$r,
    (bvxor (bvlshr $r, 1), (ite (bvxor (bitAt $r, 0), (bitAt $y, $i)), (zeroExt 0x82F63B78, 32), 0))), (widthOf $x))>>;

// Control.

def : Gives<"SETCCr", (zeroExt (conditionHolds $cc), 8)>;
// It reads memory whether or not it moves.
def : Gives<"CMOV.*", (seq $b, (ite (conditionHolds $cc), $b, $a))>;
def : Semantics<"JMP_. JMP64.", (jumpTo $to)>;
def : Semantics<"JCC_.", (when (conditionHolds $cc), (jumpTo $to))>;

// Atomics, as one thread sees them.

def : Gives<"XCHG.*", (seq (set $p, $v), $p)>;
def : Gives<"LXADD.*", (seq (set $p, (plus $p, $v)), $p)>;
multiclass Locked<string name, Callable withFlags, Callable op> {
  def : Gives<"LOCK"#name#"[0-9]+m.", (withFlags $dst, $b)>;
  def : WholeNodeSemantics<"LOCK"#name#"Node", (ops $v, $p),
      (writeMemory $p, (op (readMemory $p, (widthOf $v)), $v))>;
}
defm : Locked<"ADD", plus, bvadd>;
defm : Locked<"SUB", minus, bvsub>;
defm : Locked<"AND", Logical<bvand>, bvand>;
defm : Locked<"OR", Logical<bvor>, bvor>;
defm : Locked<"XOR", Logical<bvxor>, bvxor>;
// If it succeeds, it does not write its register.
def : Semantics<"LCMPXCHG[0-9]+mr", (seq (minus $expected, $p),
    (ite (bveq $p, $expected), (seq (set $p, $new), (set $old, (partOf $expected, 0))),
         (set $old, (ite (bvult (widthOf $p), 32), (withLowPart (partOf $expected, 0), $p),
             (zeroExt $p, 64)))))>;
def : Semantics<"LCMPXCHG16B", (seq (swapIfEqual $p, (concat $d, $a), (concat $c, $b)):$old,
    (set $lo, (lowPart $old, 64)), (set $hi, (highPart $old, 64)))>;
def : WholeNodeSemantics<"pair", (ops $low, $high), (unknown $size)>;
def : WholeNodeSemantics<"exchangePair", (ops $p, $low, $high, $new), (seq
    (swapIfEqual $p, (concat $high, $low), (concat (partOf $new, 1), (partOf $new, 0))):$old,
    (secondResult (highPart $old, 64)), (lowPart $old, 64))>;
def : WholeNodeSemantics<"loadPair", (ops $p),
    (seq (require (bveq (lowPart $p, 4), 0)), (readMemory $p, 128))>;
def : WholeNodeSemantics<"exchange", (ops $v, $p), (seq (writeMemory $p, $v), (readMemory $p, $size))>;
def : WholeNodeSemantics<"exchangeAdd", (ops $v, $p),
    (seq (readMemory $p, $size):$old, (writeMemory $p, (bvadd $old, $v)), $old)>;

include "X86VectorSemantics.td"

// The C++ that patterns name.

defm : ShiftCountContracts<GR64>;
class AddressContract<string function, dag holds> : Contract<function,
    (seq (bvadd $base, $index, $offset):$address, (bvand (fitsSigned $offset, 32), holds)),
    (ops GR64:$base, GR64:$index, $offset)> {
  let FlagsAreShift = true;
}
def : AddressContract<"selectAddress", (bveq $address, $value)>;
def : AddressContract<"selectLEA", (bveq (lowPart $address, $size), $value)>;
let IsUncheckable = true in
def : AddressContract<"selectGOTEntry", (bveq (readMemory $address, 64), SymbolAlone)>;
foreach function = ["selectPooledConstant", "selectPooledOperand"] in
def : AddressContract<function,
    (bvand (bveq (readMemory $address, $size), $value),
        (bveq (bvurem $address, (bvudiv $size, 8)), 0))>;
def : Contract<"return N.getMemOperand().getAlign() >= 16;", (bveq (lowPart $operand0, 4), 0)>;

def TestedCondition : Operator<(ops), (seq (bvand $isConstant1, (bveq $operand1, 0)):$isZero,
    (cases $payload, SETULT, CondB, SETUGE, CondAE, SETOGE, CondAE, SETEQ, CondE, SETUEQ, CondE,
           SETNE, CondNE, SETONE, CondNE, SETULE, 6, SETUGT, 7, SETOGT, 7, SETUO, CondP, SETO, CondNP,
           SETLT, (ite $isZero, 8, 12), SETGE, (ite $isZero, 9, 13), SETLE, 14, 15))>;
def : Contract<"return getCondition(DAG, N);", (seq TestedCondition)>;
def : FlagsAfterCompare<(bveq $value,
    (cases $payload, SETOEQ, (bvandnot ZF, PF), SETUNE, (bvornot PF, ZF),
        (conditionHolds TestedCondition)))>;

defvar IsZeroAbove = (fitsUnsigned $register, $size);
def : Contract<"return isZeroAboveType(N);", IsZeroAbove>;
def : Guarantee<[load, zextload], Narrow, IsZeroAbove>;
def : Guarantee<[add, sub, mul, mulhu, mulhs, udiv, sdiv, urem, srem, and, or, xor, shl, srl, sra, rotl,
                 rotr, load, extload, sextload, zextload, select, zext, sext, sext_inreg, bswap, ctpop,
                 sign_mask], i32, IsZeroAbove>;
def : LoweringContract<"the legality of atomics at each width",
    [atomic_load, atomic_store, atomic_cmp_swap], (bveq $narrow, $size)>;
def : LoweringContract<"extractLane", [extractelt], (bveq (widthOf $operand1), 32)>;
def : LoweringContract<"insertLane", [insertelt], (bveq (widthOf $operand2), 32)>;
