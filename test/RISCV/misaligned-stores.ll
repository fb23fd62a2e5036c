; A store that may be misaligned is made in aligned pieces.
; RUN: %llc -mtriple=riscv64-linux-gnu -O0 %s -o - | FileCheck %s
; RUN: %llc -mtriple=riscv64-linux-gnu -O2 %s -o - | FileCheck %s

; CHECK-LABEL: word:
; CHECK-DAG: sh {{.*}}, 0(a0)
; CHECK-DAG: sh {{.*}}, 2(a0)
define void @word(ptr %p, i32 %x) {
  store i32 %x, ptr %p, align 2
  ret void
}
