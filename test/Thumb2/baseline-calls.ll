; The baseline keeps no value in R12, but passes a static chain there, and jumps
; through it. Only a call that must be a jump becomes one.

; RUN: run-on-board cortex-m0 %s | FileCheck %s
; RUN: run-on-board cortex-m23 %s | FileCheck %s
; RUN: %llc -mtriple=thumbv6m-none-eabi %s -o - | FileCheck %s --check-prefix=PLAIN
; CHECK: 47 40 3000001

@format = constant [10 x i8] c"%d %d %d\0A\00"
declare i32 @printf(ptr, ...)

; The jump of its table overwrites R12.
define i32 @nested(ptr nest %chain, i32 %n) nounwind {
  switch i32 %n, label %other [i32 0, label %read  i32 1, label %pass  i32 2, label %two
                               i32 3, label %three  i32 4, label %four]
read:
  %value = load i32, ptr %chain
  ret i32 %value
pass:
  %inner = call i32 @nested(ptr nest %chain, i32 0)
  %sum = add i32 %inner, 7
  ret i32 %sum
two:
  ret i32 20
three:
  ret i32 33
four:
  ret i32 49
other:
  ret i32 0
}

; PLAIN-LABEL: sibling:
; PLAIN: bl second
define i32 @sibling(i32 %a, i32 %b) nounwind {
  %r = tail call i32 @second(i32 %b, i32 %a)
  ret i32 %r
}
define i32 @second(i32 %a, i32 %b) nounwind {
  ret i32 %b
}

; As calls, these would overflow the stack.
define i32 @count(i32 %left, i32 %b, i32 %c, ptr %next, i32 %sum) nounwind {
  %done = icmp eq i32 %left, 0
  br i1 %done, label %end, label %more
more:
  %less = sub i32 %left, 1
  %grown = call i32 @second(i32 0, i32 %sum)
  %added = add i32 %grown, %c
  %r = musttail call i32 %next(i32 %less, i32 %c, i32 %b, ptr %next, i32 %added)
  ret i32 %r
end:
  ret i32 %sum
}
define i32 @relay(i32 %left, i32 %b, i32 %c, ptr %next, i32 %sum) nounwind {
  %r = musttail call i32 @count(i32 %left, i32 %b, i32 %c, ptr %next, i32 %sum)
  ret i32 %r
}

define i32 @main() nounwind {
  %cell = alloca i32
  store i32 40, ptr %cell
  %a = call i32 @nested(ptr nest %cell, i32 1)
  %b = call i32 @sibling(i32 40, i32 2)
  %c = call i32 @count(i32 1000000, i32 2, i32 4, ptr @relay, i32 1)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c)
  ret i32 0
}
