; A constant moves out of an index only where the extension allows it.
; RUN: %run %s | FileCheck %s

@format = private constant [5 x i8] c"%ld\0A\00"
declare i32 @printf(ptr, ...)

define void @show(ptr %p) noinline {
  call i32 (ptr, ...) @printf(ptr @format, ptr %p)
  ret void
}

define void @offsets(ptr %p, i32 %max, i32 %ones, i8 %small, i64 %exact) noinline {
; CHECK: -8589934592
  %wraps = add i32 %max, 1
  %i = sext i32 %wraps to i64
  %a = getelementptr i32, ptr %p, i64 %i
  call void @show(ptr %a)
; CHECK-NEXT: {{^}}4{{$}}
  %signed = add nsw i32 %ones, 2
  %j = zext i32 %signed to i64
  %b = getelementptr i32, ptr %p, i64 %j
  call void @show(ptr %b)
; CHECK-NEXT: {{^}}-16{{$}}
  %safe = add nsw i32 %ones, -3
  %k = sext i32 %safe to i64
  %c = getelementptr i32, ptr %p, i64 %k
  call void @show(ptr %c)
; A narrow index is signed: -2 * 20 + 4 + -1 * 2.
; CHECK-NEXT: {{^}}-38{{$}}
  %d = getelementptr { i32, [7 x i16] }, ptr %p, i8 %small, i32 1, i32 %ones
  call void @show(ptr %d)
; CHECK-NEXT: {{^}}-7{{$}}
  %quotient = sdiv exact i64 %exact, 24
  %e = getelementptr i8, ptr %p, i64 %quotient
  call void @show(ptr %e)
; CHECK-NEXT: {{^}}36{{$}}
  %lanes = getelementptr [3 x i32], ptr %p, <2 x i64> <i64 1, i64 3>
  %f = extractelement <2 x ptr> %lanes, i32 1
  call void @show(ptr %f)
  ret void
}

define i32 @main() {
  call void @offsets(ptr null, i32 2147483647, i32 -1, i8 -2, i64 -168)
  ret i32 0
}
