; A half in a float register has ones above it, or Zfh would read it as a NaN.
; Each function is called as if it dealt in floats, which shows those bits.

; RUN: %run %s -mtriple=riscv64-linux-gnu | FileCheck %s
; CHECK: ffff3e00 ffff3e00

@value = global half 1.5
@format = constant [7 x i8] c"%x %x\0A\00"
declare i32 @printf(ptr, ...)

define half @give() {
  %h = load volatile half, ptr @value
  ret half %h
}

define i32 @take(float %f) {
  %bits = bitcast float %f to i32
  ret i32 %bits
}

define i32 @main() {
  %f = call float @give()
  %returned = bitcast float %f to i32
  %h = load volatile half, ptr @value
  %passed = call i32 @take(half %h)
  call i32 (ptr, ...) @printf(ptr @format, i32 %returned, i32 %passed)
  ret i32 0
}
