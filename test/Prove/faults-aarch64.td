// Each rule here has a fault, and is refuted.
// REQUIRES: prover
// RUN: not dag-prove %s -I %root/targets/AArch64 --only=^faults- | FileCheck %s

include "AArch64Semantics.td"

def anyFloat : PatLeaf<(fpimm), "", SDNodeXForm<fpimm, "return encodeFloatImmediate(N).value_or(0);">>;

let AddedComplexity = 100 in {
  def NaNPrevails : Pat<(fmaxnum f32:$a, $b), (FMAXS $a, $b)>;
  def WrongRounding : Pat<(fround f32:$a), (FRINTNS $a)>;
  def LosesNegatives : Pat<(i32 (fp_to_sint f32:$a)), (FCVTZUWS $a)>;
  def WrongLaneWidth : Pat<(add v8i16:$a, $b), (ADD_4S $a, $b)>;
  def SwappedArms : Pattern<(select (setcc:$c node, node), i64:$t, $f),
      [(flagsOf $c), (CSELX $f, $t, (conditionOf $c))]>;
  def RotatesInASum : Pat<(add i64:$a, shiftedOrRotated:$b), (ADDXrs $a, $b)>;
  def ZeroIsTheStack : Pat<(i64 (sub 0, extended:$b)), (SUBXrx ZR, $b)>;
  def ZeroMayBeTheStack : Pat<(i64 (add orZero:$a, arithmeticImm:$b)), (ADDXri $a, $b)>;
  def AnyFloatFits : Pat<(f64 anyFloat:$i), (FMOVDi $i)>;
}

// CHECK: {{^}}0 proved (0 given contracts), 9 refuted, 0 timed out, 0 not expressible
