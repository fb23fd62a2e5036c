// Mips32, with instructions that need the hooks, and a branch that soon needs relaxing.
include "Mips32.td"

let isPseudo = true, AddedComplexity = 10 in {
  let usesCustomInserter = true in
  def CHOOSE : Inst<(outs GPR:$d), (ins GPR:$c, GPR:$a, GPR:$b), "", (encode),
                    [(set $d, (select (oneuse $c), i32:$a, $b))]>;
  let hasPostISelHook = true in
  def TWICE : Inst<(outs GPR:$d), (ins GPR:$a), "", (encode), [(set $d, (shl i32:$a, 1))]>;
  let usesCustomInserter = true in
  def FORGOTTEN : Inst<(outs GPR:$d), (ins GPR:$a), "", (encode), [(set $d, (xor i32:$a, 12345))]>;
}

let hasDelaySlot = true, isBranch = true, isTerminator = true in {
  let RelaxedForm = "FAR", LeastReach = -16, MostReach = 16 in
  def NEAR : Branch<(ins GPR:$a), "bnez\t$a, ", Word<5, 0, "a">.E>;
  def FAR : Inst<(outs), (ins block:$to, GPR:$a), "beqz\t$a, 1f\n\tnop\n\tb\t$to\n1:",
      !con(Word<4, 2, "a">.E, Word<0, 0>.E, Word<4, 0>.E,
           (encode (distanceFrom 4), (bitSlice $to, 0, 16, 2))), [], 3>,
      Reach<-131060, 131072, 4>;
}
let AddedComplexity = 10 in
def : Pat<(brcond (oneuse $c)), (NEAR taken, $c)>;
