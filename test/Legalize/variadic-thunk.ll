; A musttail call passes on variadic arguments, in registers and on the stack,
; even though another call comes before it.
;
; RUN: %run %s | FileCheck %s
; CHECK:      first
; CHECK-NEXT: 1 2 3 4 5 6 7 0.5 1.5

@first = private constant [6 x i8] c"first\00"
@format = private constant [30 x i8] c"--%d %d %d %d %d %d %d %g %g\0A\00"

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)

define i32 @thunk(ptr %this, ...) noinline "thunk" {
  call i32 @puts(ptr @first)
  %adjusted = getelementptr i8, ptr %this, i64 2
  %result = musttail call i32 (ptr, ...) @printf(ptr %adjusted, ...)
  ret i32 %result
}

define i32 @main() {
  call i32 (ptr, ...) @thunk(ptr @format, i32 1, i32 2, double 0.5, i32 3, i32 4,
                             i32 5, i32 6, double 1.5, i32 7)
  ret i32 0
}
