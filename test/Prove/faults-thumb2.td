// Each rule here has a fault, and is refuted.
// REQUIRES: prover
// RUN: not dag-prove %s -I %root/targets/Thumb2 --only=^faults- | FileCheck %s

include "Thumb2Semantics.td"

let AddedComplexity = 100 in {
  def CannotBeEncoded : Pat<(xor $a, uimm12:$b), (EORri $a, $b)>;
  def WrongWayRound : Pat<(rotl i32:$a, $b), (RORrr $a, $b)>;
  def FlagsNotSet : Pattern<(sub_parts i32:$a, $b, $c, $d), [(SUBrr $a, $c), (SBCrr $b, $d)]>;
  def StaleOverflow : Pat<(compare (and i32:$a, $b), 0), (TSTrr $a, $b)>;
  def NegatesZero : Pat<(compare $a, modImmNeg:$b), (CMNri $a, $b)>;
  def ShiftIsNotModular : Pat<(shl i32:$a, (and $n, 31)), (LSLrr $a, $n)>;
}

// The value is right, but a shift sets the carry otherwise than a sum does.
def OtherCarry : NarrowS<(outs LowGPR:$d), (ins LowGPR:$a), "lsl", "$d, $a, #0", 0, TwoRegisters>,
    Narrowing<ADDri>;
def : Logical<"OtherCarry", (seq $a)>;

// CHECK: ADDri narrows to OtherCarry
// CHECK: the flags are live = 0x1
// CHECK: {{^}}0 proved (0 given contracts), 7 refuted, 0 timed out, 0 not expressible
