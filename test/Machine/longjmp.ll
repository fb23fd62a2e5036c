; %doubled is made before setjmp and never changes, so it must survive the
; longjmp, although its operand goes on counting in a spill slot.
; RUN: %run %s | FileCheck %s
; CHECK: {{^}}2{{$}}

@buffer = global [64 x i64] zeroinitializer, align 16
@format = constant [4 x i8] c"%d\0A\00"

declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32)
declare i32 @printf(ptr, ...)

define void @step(i32 %i) {
  %last = icmp eq i32 %i, 5
  br i1 %last, label %jump, label %return
jump:
  call void @longjmp(ptr @buffer, i32 1)
  unreachable
return:
  ret void
}

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %go ]
  %count = phi <4 x i32> [ zeroinitializer, %entry ], [ %count.next, %go ]
  %second = icmp eq i32 %i, 1
  br i1 %second, label %mark, label %go
mark:
  %doubled = shl <4 x i32> %count, splat (i32 1)
  %jumped = call i32 @_setjmp(ptr @buffer)
  %direct = icmp eq i32 %jumped, 0
  br i1 %direct, label %go, label %done
go:
  call void @step(i32 %i)
  %i.next = add i32 %i, 1
  %count.next = add <4 x i32> %count, splat (i32 1)
  br label %loop
done:
  %lane = extractelement <4 x i32> %doubled, i32 0
  call i32 (ptr, ...) @printf(ptr @format, i32 %lane)
  ret i32 0
}
