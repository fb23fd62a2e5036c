// What does not count as proved, and how faults in the input are reported.
// REQUIRES: prover
// DEFINE: %{prove} = dag-prove -I %root/targets/RISCV --list-proved --list-unproved
// RUN: %{prove} %s --only=^verdicts | FileCheck %s
// RUN: sed 's/$/\r/' %s > %t.td
// RUN: %{prove} %t.td --only=^verdicts | FileCheck %s

include "RISCVSemantics.td"

def MYSTERY : RR<"mystery", OpReg, 0, 0>;
def unexplained : ImmLeaf<i64, "return isLucky(Imm);">;

let AddedComplexity = 100 in {
  // CHECK: : proved: (add i64:$a, $a) -> SLLI{{$}}
  def : Pat<(add i64:$a, $a), (SLLI $a, 1)>;
  // CHECK-NEXT: : proved: {{.*}}: given contracts
  def : Pat<(sub (i64 orZero:$a), $b), (SUB $a, $b)>;
  // CHECK-NEXT: unproved: {{.*}}: its precondition cannot be met
  def : Pat<(or $a, ImmWhere<i64, (Both (Less Imm, 0), (Less 0, Imm))>:$b), (ANDI $a, $b)>;
  // CHECK-NEXT: unproved: {{.*}}: the instruction MYSTERY has no semantics
  def : Pat<(xor i64:$a, $b), (MYSTERY $a, $b)>;
  // CHECK-NEXT: unproved: {{.*}}: the predicate unexplained has no contract
  def : Pat<(and $a, unexplained:$b), (ANDI $a, $b)>;
  // The second is right only because the first is tried before it.
  // CHECK-NEXT: : proved: (smin i64:$a, 0)
  // CHECK-NEXT: : proved: (smin i64:$a, _) -> ADDI
  def : Pat<(smin i64:$a, 0), (MIN $a, ZERO)>;
}
let AddedComplexity = 90 in
def : Pat<(smin i64:$a, ImmWhere<i64, (Either (Equal Imm, 0), (Equal Imm, 0x7FFFFFFFFFFFFFFF))>),
    (ADDI $a, 0)>;
// CHECK-NEXT: 4 proved (1 given contracts), 0 refuted, 0 timed out, 3 not expressible

// RUN: dag-prove --target=riscv64 --only='twoSteps' --rlimit=50 --list-unproved | FileCheck %s --check-prefix=LIMIT
// LIMIT: unproved: {{.*}}: timed out at i64 i64 i64
// LIMIT-NEXT: 0 proved (0 given contracts), 0 refuted, 1 timed out, 0 not expressible

// RUN: not dag-prove 2>&1 | FileCheck %s --check-prefix=NOTHING
// NOTHING: give --target, --folds or a .td file
// RUN: not dag-prove --target=vax 2>&1 | FileCheck %s --check-prefix=TARGET
// TARGET: the target 'vax' is none of
// RUN: not dag-prove --folds --only=NoSuchRule 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: there is no rule to prove
// RUN: not dag-prove %root/targets/RISCV/RISCV.td 2>&1 | FileCheck %s --check-prefix=BARE
// BARE: does not include dagsel/Target/Semantics.td

// RUN: cp %s %t.td && echo 'def : Gives<"MYSTRY", (seq 0)>;' >> %t.td
// RUN: not %{prove} %t.td 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: error: no Instruction is named 'MYSTRY'
// RUN: cp %s %t.td && echo 'def : Gives<"MYSTERY", (bvxor $rs1, (lowWord $rs2))>;' >> %t.td
// RUN: not %{prove} %t.td --only=MYSTERY 2>&1 | FileCheck %s --check-prefix=WIDTHS
// WIDTHS: error: 'bvxor' has operands of 64 and of 32 bits
