// For processors with the four flags N, Z, C and V at the top of FlagsRegister,
// which the file that includes this one defines.

def FlagN : Flag<FlagsRegister, 31>;
def FlagZ : Flag<FlagsRegister, 30>;
def FlagC : Flag<FlagsRegister, 29>;
def FlagV : Flag<FlagsRegister, 28>;

/// EQ, NE, HS, LO, MI, PL, VS, VC, HI, LS, GE, LT, GT, LE and AL, from 0 on.
def conditionHolds : OfOne<(seq (require (within $x, 0, 14)), (bveq FlagN, FlagV):$isAtLeast,
    (bvxor (bitAt $x, 0), (cases (bvlshr $x, 1), 0, FlagZ, 1, FlagC, 2, FlagN, 3, FlagV,
        4, (bvandnot FlagC, FlagZ), 5, $isAtLeast, 6, (bvandnot $isAtLeast, FlagZ), 1)))>;

def setFlags : Operator<(ops $n, $z, $c, $v),
    (seq (set FlagN, $n), (set FlagZ, $z), (set FlagC, $c), (set FlagV, $v))>;
/// From the four low bits of $x, with N the highest.
def setFlagsTo : OfOne<(setFlags (bitAt $x, 3), (bitAt $x, 2), (bitAt $x, 1), (bitAt $x, 0))>;
def setFlagsOfSum : OfSum<(seq (sumWithCarry $x, $y, $carry):$sum,
    (setFlags (topBit $sum), (bveq $sum, 0), (carryOut $x, $y, $carry), (overflowOut $x, $y, $carry)))>;
def setFlagsOfDifference : OfTwo<(setFlagsOfSum $x, (bvnot $y), 1)>;
def setFlagsOfFloats : OfTwo<(setFlagsTo
    (ite (areUnordered $x, $y), 0x3,
        (ite (floatEqual $x, $y), 0x6, (ite (floatLess $x, $y), 0x8, 0x2))))>;

/// The condition that tests a setcc after a comparison of its operands.
def SetCCCondition : Operator<(ops), (ite $isFloat,
    (cases $payload, SETOEQ, 0, SETUNE, 1, SETOLT, 4, SETUGE, 5, SETUO, 6, SETO, 7, SETUGT, 8, SETOLE,
        9,
                     SETOGE, 10, SETULT, 11, SETOGT, 12, 13),
    (cases $payload, SETEQ, 0, SETNE, 1, SETUGE, 2, SETULT, 3, SETUGT, 8, SETULE, 9,
                     SETGE, 10, SETLT, 11, SETGT, 12, 13))>;

/// LSL, LSR, ASR and ROR, from 0 on.
def shiftOfKind : Operator<(ops $kind, $x, $n),
    (cases $kind, 0, (bvshl $x, $n), 1, (bvlshr $x, $n), 2, (bvashr $x, $n), (rotateRight $x, $n))>;
/// A quotient by zero is zero.
class Quotient<Callable divide> : OfTwo<(ite (bveq $y, 0), 0, (divide $x, $y))>;

/// The float of $n bits that the eight bits $x stand for.
def expandFloat : OfBits<(concat (bitAt $x, 7), (bvnot (bitAt $x, 6)),
    (signExt (bitAt $x, 6), (cases $n, 32, 5, 8)), (lowPart $x, 6),
        (zeroExt 0, (cases $n, 32, 19, 48)))>;
class FloatImmediateContract<code cxx>
    : Contract<cxx, (bvand (fitsUnsigned $imm, 8), (bveq (expandFloat $imm, $size), $value)),
        (ops $imm)> {
  let OnlyAfter = "return encodeFloatImmediate(N).has_value();";
}
