// Each rule here has a fault, and is refuted.
// REQUIRES: prover
// RUN: not dag-prove %s -I %root/targets/RISCV --only=^faults- | FileCheck %s

include "RISCVSemantics.td"

let AddedComplexity = 100 in {
  // CHECK: faults-riscv64.td:[[@LINE+3]]: refuted: (add i64:$a, _:$b) -> ADDI
  // CHECK: $b = 0x800
  // CHECK: this fails: that an immediate of ADDI is in its range
  def RangeOffByOne : Pat<(add i64:$a, ImmWhere<i64, (InRange Imm, -2048, 2048)>:$b), (ADDI $a, $b)>;
  // CHECK: faults-riscv64.td:[[@LINE+4]]: refuted
  // CHECK-DAG: $a = 0x
  // CHECK-DAG: $b = 0x
  // CHECK: the result should be 0x{{.*}}, but is 0x
  def SwappedOperands : Pat<(sub i64:$a, $b), (SUB $b, $a)>;
  def SignedForUnsigned : Pat<(i1 (setult i64:$a, $b)), (SLT $a, $b)>;
  def LeftUnextended : Pat<(add i32:$a, $b), (ADD $a, $b)>;
  def LostMask : Pat<(i1 (trunc i64:$a)), (reuse $a)>;
  def UndefinedWord : Pat<(i32 undef), (IMPLICIT_DEF)>;
  def WrongCondition : Pat<(brcond (setlt i64:$a, $b)), (BCC taken, $a, $b, 5)>;
  def WrongExtension : Pat<(i64 (sextloadi8 addr:$p)), (LBU $p)>;
  def StoreTooWide : Pat<(truncstorei8 i64:$v, addr:$p), (SH $v, $p)>;
  def WrongHighHalf : Pat<(mulhs i64:$a, $b), (MULHU $a, $b)>;
  def WrapsAtTheTop : Pat<(i1 (setule $a,
      ImmWhere<i64, (InRange Imm, -9, 9), ImmXForm<(Plus Imm, 1)>>:$b)), (SLTIU $a, $b)>;
  def UnboxedSingle : Pat<(f32 (bitconvert i32:$a)), (FMV_D_X $a)>;
  def KeepsUndefinedBits : Pat<(i64 (and (anyext:$e i32), 0xffffffff)), (reuse $e)>;
  def LoadsAnyWidth : Pat<(i32 (atomic_load addr:$p)), (LW $p)>;
  def CountIsNoConstant : Pat<(shl i64:$a, $n), (SLLI $a, (countImm $n))>;
}

def WrongWidth : WithRegister<ADD, "c.addw", 0x9C21>;
def : GivesWord<"WrongWidth", (bvadd $rs1, $rs2)>;
def C_ADDI16SP_WITH_ZERO : MoveSP<0, 496>;

// CHECK: {{^}}0 proved (0 given contracts), 17 refuted, 0 timed out, 0 not expressible
