// What the instructions do, for dag-prove. The build does not read this file.

include "AArch64.td"
include "dagsel/Target/Semantics.td"
defvar FlagsRegister = NZCV;
include "dagsel/Target/Semantics/NZCV.td"

def : ConstantRegister<"ZR", 0>;
// There, 31 is the stack pointer.
def : ExcludesConstant<"(ADDS?|SUB|CMP).r[xi]|ADD_TPREL|(LD|ST|PRF|ATOMIC).*", ["n", "p"]>;
def : Representation<i1, (zeroExt $value, 8)>;
class Gives<string names, dag value> : Semantics<names, (set $d, value)>;

// Operands.

def : OperandSemantics<"GPR32 FPR32", (ops $r), (lowPart $r, 32)>;
def : OperandSemantics<"FPR64 VPR64", (ops $r), (lowPart $r, 64)>;
def : OperandSemantics<"FPR16", (ops $r), (lowPart $r, 16)>;
def : OperandSemantics<"FPR8", (ops $r), (lowPart $r, 8)>;
def : OperandSemantics<"ccode", (ops $cc), (ranged $cc, 0, 13)>;

def isArithmetic : OfOne<(bvor (within $x, -4095, 4095),
                               (bvand (within (bvashr $x, 12), -4095, 4095),
                                   (bveq (lowPart $x, 12), 0)))>;
/// It repeats an element of 2 to 64 bits in which just one run of ones starts.
def isLogical : OfOne<(seq (replicate $x, 64):$x, (bvandnot $x, (rotateLeft $x, 1)):$starts,
    (repeat 6, (zeroExt 0, 1):$any, (seq (bvshl 2, $i):$size, (lowPart $starts, $size):$own,
        (bvor $any, (bvand (bveq $x, (replicate (lowPart $x, $size), 64)),
                           (bvne $own, 0), (bveq (bvand $own, (bvsub $own, 1)), 0))))))>;

/// A register as an operand of $w bits, changed as the immediate $how says.
class Changing<dag body> : Operator<(ops $r, $how, $w), body>;
def shiftedBy : Changing<(shiftOfKind (bitsAt $how, 6, 2), (lowPart $r, $w),
    (zeroExt (lowPart $how, 6), $w))>;
def isShift : Operator<(ops $how, $w, $kinds),
    (bvand (bvult $how, (bvmul $kinds, 64)), (bvult (bvand $how, 63), $w))>;
/// UXTB, UXTH, UXTW, UXTX, SXTB, SXTH, SXTW and SXTX, from 0 on.
def extensionOfKind : OfTwo<(cases $x,
    0, (zeroExt (lowPart $y, 8), 64), 1, (zeroExt (lowPart $y, 16), 64), 2,
        (zeroExt (lowPart $y, 32), 64),
    4, (signExt (lowPart $y, 8), 64), 5, (signExt (lowPart $y, 16), 64), 6,
        (signExt (lowPart $y, 32), 64), $y)>;
def extendedBy : Changing<(lowPart (bvshl (extensionOfKind (bitsAt $how, 3, 3), $r), (bvand $how, 7)),
    $w)>;
def isExtension : OfOne<(bvand (bvult $x, 64), (bvule (lowPart $x, 3), 4))>;

// The last operand, in each form of an instruction.
class ShiftedOperand<int kinds>
    : Operator<(ops), (seq (require (isShift (partOf $m, 1), (widthOf $n), kinds)),
                                                       (shiftedBy (partOf $m, 0), (partOf $m, 1),
                                                           (widthOf $n)))>;
def ExtendedOperand : Operator<(ops), (seq (require (isExtension (partOf $m, 1))),
                                           (extendedBy (partOf $m, 0), (partOf $m, 1), (widthOf $n)))>;
def ArithmeticOperand : Operator<(ops),
    (seq (require (isArithmetic $imm)), (lowPart $imm, (widthOf $n)))>;
def MaskOperand : Operator<(ops),
    (seq (lowPart $imm, (widthOf $n)):$mask, (require (isLogical $mask)), $mask)>;

// Moves, arithmetic and logic.

def Placed : OfOne<(seq (require (bvand (bvult $shift, (widthOf $d)), (bveq (lowPart $shift, 4), 0))),
                        (bvshl (zeroExt (ranged $x, 0, 0xFFFF), (widthOf $d)), $shift))>;
def : Gives<"MOVZ.", (Placed $imm)>;
def : Gives<"MOVN.", (bvnot (Placed $imm))>;
def : Gives<"MOVK.", (bvor (bvandnot $old, (Placed 0xFFFF)), (Placed $imm))>;
def : Gives<"MOV[WX] UXTW", (seq $m)>;
def : Gives<"SXTW", (signExt $n, 64)>;
def : Gives<"CONST.*", (seq $imm)>;

multiclass Arithmetic<string name, Callable op> {
  def : Gives<name#"[WX]rs", (op $n, ShiftedOperand<3>)>;
  def : Gives<name#"[WX]rx", (op $n, ExtendedOperand)>;
}
defm : Arithmetic<"ADD", bvadd>;
defm : Arithmetic<"SUB", bvsub>;
def : Gives<"ADD.ri", (bvadd $n, ArithmeticOperand)>;
def : Gives<"ADDS.ri", (seq
    (ite (topBit $imm), (setFlagsOfDifference $n, (bvneg ArithmeticOperand)),
                        (setFlagsOfSum $n, ArithmeticOperand, 0)),
    (bvadd $n, ArithmeticOperand))>;
def : Gives<"ADD.flags", (seq (setFlagsOfSum $n, $m, 0), (bvadd $n, $m))>;
def : Gives<"SUB.flags", (seq (setFlagsOfDifference $n, $m), (bvsub $n, $m))>;
def : Gives<"ADCX", (sumWithCarry $n, $m, FlagC)>;
def : Gives<"SBCX", (sumWithCarry $n, (bvnot $m), FlagC)>;

multiclass LogicalForms<string name, Callable op> {
  def : Gives<name#"[WX]ri", (op $n, MaskOperand)>;
  def : Gives<name#"[WX]rs", (op $n, ShiftedOperand<4>)>;
  def : Gives<name#"[WX]not", (op $n, (bvnot ShiftedOperand<4>))>;
}
defm : LogicalForms<"AND", bvand>;
defm : LogicalForms<"ORR", bvor>;
defm : LogicalForms<"EOR", bvxor>;

def : Gives<"MUL[WX]", (bvmul $n, $m)>;
def : Gives<"MADD[WX]", (bvadd $a, (bvmul $n, $m))>;
def : Gives<"MSUB[WX]", (bvsub $a, (bvmul $n, $m))>;
def : Gives<"UDIV.", (Quotient<bvudiv> $n, $m)>;
def : Gives<"SDIV.", (Quotient<bvsdiv> $n, $m)>;
multiclass LongProducts<string sign, Callable product> {
  def : Gives<sign#"MULL", (product $n, $m)>;
  def : Gives<sign#"MADDL", (bvadd $a, (product $n, $m))>;
  def : Gives<sign#"MSUBL", (bvsub $a, (product $n, $m))>;
  def : Gives<sign#"MULH", (highPart (product $n, $m), 64)>;
}
defm : LongProducts<"U", unsignedProduct>;
defm : LongProducts<"S", signedProduct>;

// Shifts and bit fields.

/// Of a register, the lowest bit of a field, and its width.
class OfField<dag body> : Operator<(ops $x, $lowest, $count), body>;
def isField : Operator<(ops $w, $lowest, $count),
    (bvand (within $lowest, 0, (bvsub $w, 1)), (within $count, 1, (bvsub $w, $lowest)))>;
class ExtractField<Callable down>
    : OfField<(seq (bvsub (widthOf $x), $count):$rest,
        (down (bvshl $x, (bvsub $rest, $lowest)), $rest))>;
class DepositField<Callable down> : OfField<(bvshl (ExtractField<down> $x, 0, $count), $lowest)>;
def insertInto : Operator<(ops $old, $x, $lowest, $count), (bvor
    (bvandnot $old, (DepositField<bvlshr> (signExt -1, (widthOf $x)), $lowest, $count)),
    (DepositField<bvlshr> $x, $lowest, $count))>;
class OnField<string names, Callable op, dag first = (ops)> : Gives<names, (seq
    (require (isField (widthOf $d), (partOf $n, 1), (partOf $n, 2))),
    !setdagop(!con(first, (ops (lowPart (partOf $n, 0), (widthOf $d)), (partOf $n, 1), (partOf $n, 2))),
        op))>;
def : OnField<"UBFX.", ExtractField<bvlshr>>;
def : OnField<"SBFX.", ExtractField<bvashr>>;
def : OnField<"UBFIZ. LSL.ri", DepositField<bvlshr>>;
def : OnField<"SBFIZ.", DepositField<bvashr>>;
def : OnField<"BFI.", insertInto, (ops $old)>;
def : BinaryNode<"insertField", (seq (bvand $payload, 63):$lowest, (bvlshr $payload, 6):$count,
    (require (isField $width, $lowest, $count)), (insertInto $a, $b, $lowest, $count))>;

def belowWidthOf : OfTwo<(zeroExt (ranged $y, 0, (bvsub (widthOf $x), 1)), (widthOf $x))>;
def : Gives<"LSR.ri", (bvlshr $n, (belowWidthOf $n, $imm))>;
def : Gives<"ASR.ri", (bvashr $n, (belowWidthOf $n, $imm))>;
def : Gives<"EXTR.", (funnelRight $n, $m, (belowWidthOf $n, $imm))>;
foreach kind = 0...3 in
  def : Gives<Pick<["LSL", "LSR", "ASR", "ROR"], kind>.S#"[WX]",
      (shiftOfKind kind, $n, (bvurem $m, (widthOf $m)))>;
def : Gives<"RBIT[WX]", (reverseBits $n)>;
def : Gives<"REV[WX]", (reverseBytes $n)>;
def : Gives<"REV16W", (eachLane 16, (ops $n), (reverseBytes $n))>;
def : Gives<"CLZ[WX]", (countLeadingZeros $n)>;
def countSignBits : OfOne<(bvsub (countLeadingZeros (ite (topBit $x), (bvnot $x), $x)), 1)>;
def : Gives<"CLS[WX]", (countSignBits $n)>;

// Comparisons, and what reads them. A negative immediate makes a CMN of a CMP.

def : Semantics<"CMP.ri", (ite (topBit $imm), (setFlagsOfSum $n, (bvneg ArithmeticOperand), 0),
                                              (setFlagsOfDifference $n, ArithmeticOperand))>;
def : Semantics<"CMP.rs", (setFlagsOfDifference $n, ShiftedOperand<3>)>;
def : Semantics<"CMP.rx", (setFlagsOfDifference $n, ExtendedOperand)>;
def setLogicFlags : OfOne<(setFlags (topBit $x), (bveq $x, 0), 0, 0)>;
def : Semantics<"TST.ri", (setLogicFlags (bvand $n, MaskOperand))>;
def : Semantics<"TST.rs", (setLogicFlags (bvand $n, ShiftedOperand<4>))>;
class ConditionalCompare<string names, dag other>
    : Semantics<names, (seq other:$other, (ranged $flags, 0, 15),
    (ite (conditionHolds $cc), (setFlagsOfDifference $n, $other), (setFlagsTo $flags)))>;
def : ConditionalCompare<"CCMP.rr", (seq $m)>;
def : ConditionalCompare<"CCMP.ri", (ranged $m, 0, 31)>;
def : Semantics<"FCMP[SD]", (setFlagsOfFloats $n, $m)>;
def : Semantics<"FCCMP.", (seq (ranged $flags, 0, 15),
    (ite (conditionHolds $cc), (setFlagsOfFloats $n, $m), (setFlagsTo $flags)))>;
def : Semantics<"FCMP.zero", (setFlagsOfFloats $n, (zeroExt 0, (widthOf $n)))>;

class Chooses<string names, dag otherwise> : Gives<names, (ite (conditionHolds $cc), $n, otherwise)>;
def : Chooses<"F?CSEL.", (seq $m)>;
def : Chooses<"CSINC.", (bvadd $m, 1)>;
def : Chooses<"CSINV.", (bvnot $m)>;
def : Chooses<"CSNEG.", (bvneg $m)>;
def : Gives<"CSET", (conditionHolds $cc)>;

class BranchIf<string names, dag test> : Semantics<names, (when test, (jumpTo $to))>;
def : BranchIf<"B", (seq 1)>;
def : BranchIf<"BCC.*", (conditionHolds $cc)>;
def : BranchIf<"CBZ.*", (bveq (bvne $d, 0), (ranged $cc, 0, 1))>;
def : BranchIf<"TBZ.*", (bveq (bitAt $d, (belowWidthOf $d, $bit)), (ranged $cc, 0, 1))>;
def : Semantics<"BR", (jumpTo $n)>;

// Memory. The second operand of these is the log2 of the size of the access.

def isScaled : Operator<(ops $x, $log2, $least, $most),
    (bvand (within (bvashr $x, $log2), $least, $most), (bveq (bvshl (bvashr $x, $log2), $log2), $x))>;
def isOffset : OfTwo<(bvor (fitsSigned $x, 9), (isScaled $x, $y, 0, 4095))>;
def isIndexing : OfTwo<(bvand (bvor (within (bvlshr $x, 4), 2, 3), (bveq (bvlshr $x, 4), 6)),
                              (bvor (bveq (lowPart $x, 4), 0), (bveq (lowPart $x, 4), (bvadd $y, 8))))>;
def indexedAddress : Operator<(ops $base, $index, $how),
    (bvadd $base, (bvshl (extensionOfKind (bitsAt $how, 4, 3), $index), (bvand $how, 7)))>;
def : OperandSemantics<"indexedMem", (ops $base, $index, $how), (indexedAddress $base, $index, $how)>;

multiclass Addressings<string name, int log2, Callable access> {
  defvar next = (bvadd $n, (ranged $step, -256, 255));
  def : Semantics<name, (seq (require (isOffset (partOf $n, 1), log2)), (access $n))>;
  def : Semantics<"("#name#")_index", (seq (require (isIndexing (partOf $n, 2), log2)), (access $n))>;
  def : Semantics<"("#name#")_low", (seq (bvand $sym, 0xFFF):$low,
      (require (isScaled $low, log2, 0, 4095)), (access (bvadd $n, $low)))>;
  def : Semantics<"("#name#")_pre", (seq (access next), (set $next, next))>;
  def : Semantics<"("#name#")_post", (seq (access $n), (set $next, next))>;
}
multiclass Pairs<string letters, int log2> {
  defvar width = !shl(8, log2);
  defvar reads = OfOne<(seq (readMemory $x, !mul(2, width)):$both, (set $d, (lowPart $both, width)),
      (set $a, (highPart $both, width)))>;
  defvar reaches = (require (isScaled (partOf $n, 1), log2, -64, 63));
  def : Semantics<"LDP"#letters, (seq reaches, (reads $n))>;
  def : Semantics<"STP"#letters, (seq reaches, (writeMemory $n, (concat $a, $d)))>;
  def : Semantics<"LDP"#letters#"_post", (seq (reads $n), (set $next, (bvadd $n, $step)))>;
  def : Semantics<"STP"#letters#"_post",
      (seq (writeMemory $n, (concat $a, $d)), (set $next, (bvadd $n, $step)))>;
}
class Loading<Callable extend, int log2>
    : OfOne<(set $d, (extend (readMemory $x, !shl(8, log2)), (widthOf $d)))>;
foreach log2 = 0...4 in {
  defvar letters = ["V?B", "V?H", "[WS]", "[XD]", "Q"][log2];
  defm : Addressings<"LDR"#letters, log2, Loading<zeroExt, log2>>;
  defm : Addressings<"STR"#letters, log2, OfOne<(writeMemory $x, (lowPart $d, !shl(8, log2)))>>;
  if !le(log2, 2) then
    defm : Addressings<"LDRS"#Pick<["B[WX]", "H[WX]", "W"], log2>.S, log2, Loading<signExt, log2>>;
  if !ge(log2, 2) then
    defm : Pairs<letters, log2>;
}
def : Semantics<"LDPSW", (seq (require (isScaled (partOf $n, 1), 2, -64, 63)), (readMemory $n, 64):$both,
    (set $d, (signExt (lowPart $both, 32), 64)), (set $a, (signExt (highPart $both, 32), 64)))>;
def : Gives<"ADRP", (bvandnot $sym, 0xFFF)>;
def : Gives<"ADDRESS FAR_ADDRESS GOT_ENTRY", (seq $sym)>;
def : Gives<"POOL.", (readMemory $sym, (widthOf $d))>;

// Atomics, as one thread sees them.
foreach width = [8, 16, 32, 64] in {
  defvar name = "ATOMIC"#width#"_";
  defvar read = (seq (readMemory $p, width):$was, (set $old, $was), $was);
  def : Gives<name#"LOAD", (readMemory $n, width)>;
  def : Semantics<name#"STORE", (writeMemory $n, (lowPart $d, width))>;
  def : Semantics<name#"(LSE_)?SWAP", (seq read, (writeMemory $p, (lowPart $v, width)))>;
  foreach i = !range(Updates) in
    def : Semantics<name#!toupper(Updates[i]),
        (writeMemory $p, !dag([bvadd, bvsub, bvand, bvor, bvxor][i], [read, (lowPart $v, width)], ?))>;
  def : Semantics<name#"CAS", (seq read:$was, (bveq $was, (lowPart $expected, width)):$isEqual,
      (set FlagZ, $isEqual), (when $isEqual, (writeMemory $p, (lowPart $v, width))))>;
  foreach i = 0...7 in
    def : Semantics<name#"LSE_"#!toupper(LSEUpdates[i]), (writeMemory $p,
        !dag([bvadd, bvandnot, bvxor, bvor, bvsmax, bvsmin, bvumax, bvumin][i], [read, (lowPart $v, width)], ?))>;
  def : Semantics<name#"LSE_CAS",
      (set $old, (swapIfEqual $p, (lowPart $expected, width), (lowPart $v, width)))>;
}
def : WholeNodeSemantics<"compareAndSwap", (ops $p, $expected, $new),
    (zeroExt (swapIfEqual $p, (lowPart $expected, $narrow), (lowPart $new, $narrow)), $size)> {
  let MayNarrow = true;
}
def : Semantics<"ATOMIC128_(LSE_)?CAS", (seq (swapIfEqual $p, (concat $b, $a), (concat $w, $v)):$old,
    (set $lo, (lowPart $old, 64)), (set $hi, (highPart $old, 64)))>;
def : Semantics<"ATOMIC128_LOAD", (seq (readMemory $p, 128):$old,
    (set $lo, (lowPart $old, 64)), (set $hi, (highPart $old, 64)))>;
def : WholeNodeSemantics<"pair", (ops $low, $high), (unknown $size)>;
def : WholeNodeSemantics<"swapPair", (ops $p, $low, $high, $new), (seq
    (swapIfEqual $p, (concat $high, $low), (concat (partOf $new, 1), (partOf $new, 0))):$old,
    (secondResult (highPart $old, 64)), (lowPart $old, 64))>;
def : WholeNodeSemantics<"loadPair", (ops $p),
    (seq (readMemory $p, 128):$old, (secondResult (highPart $old, 64)), (lowPart $old, 64))>;

include "AArch64FloatSemantics.td"
include "AArch64VectorSemantics.td"
include "AArch64CryptoSemantics.td"

// The C++ that patterns name.

defm : LoadStoreSemantics;
defm : ShiftCountContracts<GPR64>;
def : SumContract<"selectOwnFarSymbol<false>">;
def : SumContract<"selectOwnFarSymbol<true>">;
let MayYieldConstant = true in
def : Contract<"selectOrZero", (bveq (lowPart $r, (widthOf $represented)), $represented),
    (ops GPR64:$r)>;
def : Contract<"return isArithmeticImmediate(Imm);", (isArithmetic Imm)>;
def : Contract<"return encodeLogicalImmediate(Imm, N.VT.getSizeInBits()).has_value();",
    (isLogical $value)>;
def : Contract<"return Imm > -0x1000000 && Imm < 0x1000000 && buildConstant(Imm, 32).size() > 1;",
    (bvult (bvabs Imm), 0x1000000)>;
def : Contract<"return maskedValueIsZero(DAG, V, 0xFFFF0000);", (fitsUnsigned $value, 16)>;
def : Contract<"return Imm / 4096 * 4096;", (bvmul (bvsdiv Imm, 4096), 4096)>;
def : Contract<"return Imm % 4096;", (bvsrem Imm, 4096)>;
def : Contract<[{ return DAG[DAG[N.Ops[0]].Ops[1]].Payload + DAG[DAG[N.Ops[1]].Ops[1]].Payload ==
                         N.VT.getSizeInBits(); }],
    (bveq (unsignedSum $operand0_1, $operand1_1), $size)>;
def : FloatImmediateContract<"return encodeFloatImmediate(N).value_or(0);">;
let OnlyAfter = "return encodeVectorImmediate(DAG, V).has_value();" in
def : Contract<"return encodeVectorImmediate(DAG, V).value_or(0);",
               (bvand (isVectorImmediate $imm), (bveq (lowPart (expandVector $imm), $size), $value)),
               (ops $imm)>;

def : Contract<"selectExtended",
    (bvand (isExtension $how), (bveq (extendedBy $r, $how, $size), $value)), (ops GPR64:$r, $how)>;
class FieldContract<string function, Callable op> : Contract<function,
    (bvand (isField $size, $lowest, $count), (bveq (op (lowPart $r, $size), $lowest, $count), $value)),
    (ops GPR64:$r, $lowest, $count)>;
foreach flag = [false, true] in {
  defvar argument = !if(flag, "<true>", "<false>");
  defvar down = !if(flag, bvashr, bvlshr);
  defvar extend = !if(flag, signExt, zeroExt);
  def : Contract<"selectShifted"#argument,
      (bvand (isShift $how, $size, !add(3, flag)), (bveq (shiftedBy $r, $how, $size), $value)),
          (ops GPR64:$r, $how)>;
  def : FieldContract<"selectExtract"#argument, ExtractField<down>>;
  def : FieldContract<"selectDeposit"#argument, DepositField<down>>;
  def : Contract<"selectLongFactor"#argument, (bveq (extend (lowPart $r, 32), 64), $value),
      (ops GPR64:$r)>;
  foreach isPre = [0, 1] in
    def : Contract<"return isStepping(N, "#isPre#", "#!if(flag, "1", "0")#");",
                   (bvand (bveq (bveq IndexingField, 1), isPre),
                       (bveq (bveq ExtensionField, 2), flag))>;
}
foreach log2 = 0...4 in {
  def : SumContract<OffsetMode<log2>.SelectFunc, (isOffset $offset, log2)>;
  def : SumContract<SymbolMode<log2>.SelectFunc, (bveq (bvurem $value, !shl(1, log2)), 0)>;
  def : Contract<IndexMode<log2>.SelectFunc,
      (bvand (isIndexing $how, log2), (bveq (indexedAddress $base, $index, $how), $value)),
                 (ops GPR64:$base, GPR64:$index, $how)>;
}
def : LoweringContract<"isLegalIndexedOffset for loads", [indexed_load], (fitsSigned $operand1, 9)>;
def : LoweringContract<"isLegalIndexedOffset for stores", [indexed_store], (fitsSigned $operand2, 9)>;

def : FlagsAfterCompare<(bveq (conditionHolds SetCCCondition), $value)>;
def flagsFor : OfOne<(cases $x, 0, 4, 2, 2, 4, 8, 6, 1, 8, 2, 11, 8, 13, 4, 0)>;
def : Contract<"return getCondition(DAG, N);", (seq SetCCCondition)>;
def : Contract<"return getCondition(DAG, N) ^ 1;", (bvxor SetCCCondition, 1)>;
def : Contract<"return getFlagsFor(getCondition(DAG, N));", (flagsFor SetCCCondition)>;
def : Contract<"return getFlagsFor(getCondition(DAG, N) ^ 1);", (flagsFor (bvxor SetCCCondition, 1))>;

defvar IsZeroAbove = (fitsUnsigned $register, $size);
def : Contract<"return isZeroAboveType(DAG, N);", IsZeroAbove>;
def : Guarantee<[setcc], i1, IsZeroAbove>;
def : Guarantee<[add, sub, mul, sdiv, udiv, and, or, xor, shl, srl, sra, rotl, rotr, ctpop, ctlz, cttz,
                 mulhu, mulhs, srem, urem, fshl, fshr, smin, smax, umin, umax, abs, saddsat, uaddsat,
                 ssubsat, usubsat, sshlsat, ushlsat, abds, abdu, avgfloors, avgflooru, avgceils, avgceilu, parity,
                 ctlz_zero_undef, cttz_zero_undef, bswap, bitreverse, load, extload, sextload, zextload,
                 select, sext, sext_inreg, indexed_load, zeroExtendedLane], i32, IsZeroAbove>;
def : LoweringContract<"extractLane", [extractelt], (bveq (widthOf $operand1), 32)>;
