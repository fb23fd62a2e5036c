// Each rule here has a fault, and is refuted.
// REQUIRES: prover
// RUN: not dag-prove %s --only=^faults- | FileCheck %s

include "Rules/Semantics.td"

def RoundsDown : Fold<(sdiv $x, imm:$a), (sra $x, (TrailingZeros $a)), (IsPowerOf2 $a)>;
def ShiftsTooFar : Fold<(shl (shl $x, imm:$a), imm:$b), (shl $x, (Plus $a, $b)), BothInRange>;
def WrongForOneBit : Fold<(setlt $x, 1), (setle $x, 0)>;
// CHECK: refuted: WrongForOddWidths
// CHECK-NEXT: at i3 i3 i3
def WrongForOddWidths : Fold<(rotl $x, $n), (rotl $x, (and $n, (Minus Width, 1)))>;
def SpreadsPoison : Fold<(select $c, i32:$x, 0), (and (sext $c), $x)>;
def DropsFreeze : Combine<(select (freeze $c), $x, $y), (select $c, $x, $y)>;
def DividesByZero : Fold<(sub $x, $x), (urem $x, $x)>;
def KeepsOrder : Combine<(setcc (sub $x, $y), 0), (samesetcc $x, $y)>;
def KeepsUndefinedBits : Fold<(and (i32 (anyext:$y i8:$x)), imm:$a), (node $y), (Equal $a, 255)>;
def FreezesTwice : Combine<(select (freeze (setcc i32:$a, $b)), i32:$x, $y),
                           (select (samesetcc (freeze $a), (freeze $b)), $x, $y)>;
def TruncatesUpwards : Fold<(i32 (zext i8:$x)), (trunc $x)>;

// CHECK: {{^}}0 proved (0 given contracts), 11 refuted, 0 timed out, 0 not expressible
