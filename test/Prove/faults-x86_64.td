// Each rule here has a fault, and is refuted.
// REQUIRES: prover
// RUN: not dag-prove %s -I %root/targets/X86 --only=^faults- | FileCheck %s

include "X86Semantics.td"

let AddedComplexity = 100 in {
  def ShiftsInGarbage : Pat<(srl i8:$a, 1), (SHR32ri $a, 1)>;
  def TrustsHighBits : Pat<(i64 (zext i32:$a)), (reuse $a)>;
  def DirtiesHighBits : Pat<(add i32:$a, $b), (ADD64rr $a, $b)>;
  def WrongFlag : Pattern<(uaddo i32:$a, $b), [(ADD32rr $a, $b), (SETCCr CondO)]>;
  def LostCarry : Pattern<(add_parts i64:$a, $b, $c, $d), [(ADD64rr $a, $c), (ADD64rr $b, $d)]>;
  def MovesTheSignBit : Pat<(compare (and i32:$a, uimm8:$b), 0), (TEST8ri $a, $b)>;
  def ReadsTooMuch : Pat<(i16 (load addr:$p)), (MOV32rm $p)>;
  def ConstantWritesFlags : Pat<(i32 0), (AND32ri (MOV32ri 0), 0)>;
  def ForgetsNaN : Pattern<(i1 (setoeq:$c f32, f32)), [(flagsOf $c), (SETCCr CondE)]>;
  def ClobbersFlags : Pattern<(select flagTest:$c, i32:$t, (ineg $f)),
                              [(flagsOf $c), (CMOV32rr (NEG32r $f), $t, (conditionOf $c))]>;
  def MaximumOfEquals : Pat<(select (setoge f32:$a, $b), $a, $b), (MAXSSrr $a, $b)>;
  def MayBeMisaligned : Pat<(add v4i32:$a, (load addr:$p)), (PADDDrm $a, $p)>;
  def DividesUnextended : Pat<(sdiv i32:$a, $b), (IDIV32r $a, (MOV32ri 0), $b)>;
}

// CHECK: {{^}}0 proved (0 given contracts), 13 refuted, 0 timed out, 0 not expressible
