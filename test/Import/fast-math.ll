; Each flag loosens only the instruction that has it.
; RUN: %llc -mtriple=aarch64-linux-gnu %s -o - | FileCheck %s
; RUN: %run %s | FileCheck %s --check-prefix=OUT
; RUN: %run %s -mtriple=aarch64-linux-gnu | FileCheck %s --check-prefix=OUT
; RUN: %run %s -mtriple=riscv64-linux-gnu | FileCheck %s --check-prefix=OUT

; CHECK-LABEL: both_sums:
; CHECK-DAG: fmadd
; CHECK-DAG: fmul
; CHECK-DAG: fadd
define void @both_sums(double %a, double %b, double %c, ptr %loose, ptr %exact) {
  %p = fmul contract double %a, %b
  %s = fadd contract double %p, %c
  %q = fmul double %a, %b
  %t = fadd double %q, %c
  store double %s, ptr %loose
  store double %t, ptr %exact
  ret void
}

; CHECK-LABEL: both_quotients:
; CHECK-DAG: fmul
; CHECK-DAG: fdiv
define void @both_quotients(double %a, ptr %loose, ptr %exact) {
  %s = fdiv arcp double %a, 3.0
  %t = fdiv double %a, 3.0
  store double %s, ptr %loose
  store double %t, ptr %exact
  ret void
}

; CHECK-LABEL: least:
; CHECK: fminnm
define double @least(double %a, double %b) {
  %c = fcmp nnan ogt double %a, %b
  %r = select nsz i1 %c, double %b, double %a
  ret double %r
}

; In order the first 1 is lost beside 2^30, and in halves it is not.
define void @print_sums(<5 x float> %v) noinline {
  %a = call reassoc float @llvm.vector.reduce.fadd(float -0.0, <5 x float> %v)
  %b = call float @llvm.vector.reduce.fadd(float -0.0, <5 x float> %v)
  %c = call nnan nsz float @llvm.vector.reduce.fmax(<5 x float> %v)
  %x = fpext float %a to double
  %y = fpext float %b to double
  %z = fpext float %c to double
  %w = call double @least(double %x, double %y)
  call i32 (ptr, ...) @printf(ptr @format, double %x, double %y, double %z, double %w)
  ret void
}

; OUT: 7 6 1073741824 6
define i32 @main() {
  call void @print_sums(<5 x float> <float 0x41D0000000000000, float 1.0,
                                     float 0xC1D0000000000000, float 2.0, float 4.0>)
  ret i32 0
}

@format = constant [21 x i8] c"%.0f %.0f %.0f %.0f\0A\00"
declare i32 @printf(ptr, ...)
