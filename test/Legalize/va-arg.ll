; The va_arg instruction reads each class from registers and then from the stack.
; RUN: %run %s | FileCheck %s
; CHECK:      1 1.5 10 1.0
; CHECK-NEXT: 2 2.5 20 2.0
; CHECK-NEXT: 3 3.5 30 4.0
; CHECK-NEXT: 4 4.5 40 8.0

@format = constant [19 x i8] c"%d %.1f %ld %.1Lf\0A\00"
declare i32 @printf(ptr, ...)

define void @show(double %a, double %b, double %c, double %d, double %e, double %f, i32 %count, ...) {
entry:
  %list = alloca [24 x i8], align 8
  call void @llvm.va_start(ptr %list)
  br label %loop
loop:
  %left = phi i32 [%count, %entry], [%fewer, %loop]
  %int = va_arg ptr %list, i32
  %double = va_arg ptr %list, double
  %pair = va_arg ptr %list, i128
  %extended = va_arg ptr %list, x86_fp80
  %shifted = lshr i128 %pair, 64
  %high = trunc i128 %shifted to i64
  call i32 (ptr, ...) @printf(ptr @format, i32 %int, double %double, i64 %high, x86_fp80 %extended)
  %fewer = sub i32 %left, 1
  %more = icmp ne i32 %fewer, 0
  br i1 %more, label %loop, label %end
end:
  call void @llvm.va_end(ptr %list)
  ret void
}

define i32 @main() {
  call void (double, double, double, double, double, double, i32, ...) @show(
      double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, double 0.0, i32 4,
      i32 1, double 1.5, i128 u0x0A0000000000000000, x86_fp80 0xK3FFF8000000000000000,
      i32 2, double 2.5, i128 u0x140000000000000000, x86_fp80 0xK40008000000000000000,
      i32 3, double 3.5, i128 u0x1E0000000000000000, x86_fp80 0xK40018000000000000000,
      i32 4, double 4.5, i128 u0x280000000000000000, x86_fp80 0xK40028000000000000000)
  ret i32 0
}
