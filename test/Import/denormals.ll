; Where the processor takes a denormal for zero, no fold takes it for more.

; RUN: %run %s | FileCheck %s
; CHECK: flushed 1 1, IEEE 0 0

@format = constant [27 x i8] c"flushed %d %d, IEEE %d %d\0A\00"
declare i32 @printf(ptr, ...)

define {i1, i1} @flushed() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %tiny = fmul double 0x0010000000000000, 0.5
  %is_zero = fcmp oeq double %tiny, 0.0
  %scaled = fmul <2 x double> <double 0x1, double 0x1>, splat (double 1.0e300)
  %lane = extractelement <2 x double> %scaled, i32 1
  %stays_zero = fcmp oeq double %lane, 0.0
  %first = insertvalue {i1, i1} poison, i1 %is_zero, 0
  %both = insertvalue {i1, i1} %first, i1 %stays_zero, 1
  ret {i1, i1} %both
}

define i32 @main() {
  %word = alloca i32
  %ieee = call {i1, i1} @flushed()
  store i32 u0x9FC0, ptr %word
  call void @llvm.x86.sse.ldmxcsr(ptr %word)
  %flushed = call {i1, i1} @flushed()
  %f0 = extractvalue {i1, i1} %flushed, 0
  %f1 = extractvalue {i1, i1} %flushed, 1
  %i0 = extractvalue {i1, i1} %ieee, 0
  %i1 = extractvalue {i1, i1} %ieee, 1
  call i32 (ptr, ...) @printf(ptr @format, i1 zeroext %f0, i1 zeroext %f1, i1 zeroext %i0, i1 zeroext %i1)
  ret i32 0
}
