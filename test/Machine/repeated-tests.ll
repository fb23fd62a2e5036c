; A jump in a loop to a short test becomes a copy of the test.
; RUN: %llc %s -o - | FileCheck %s
; RUN: %run %s
; RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf
; RUN: sed 's/nounwind/optsize/' %s | %llc -mtriple=x86_64-linux-gnu -o - | FileCheck %s --check-prefix=SMALL

@odd = global i32 0
@even = global i32 0

; CHECK-LABEL: count:
; CHECK-COUNT-2: cmpl $100,
; SMALL-LABEL: count:
; SMALL: cmpl $100,
; SMALL-NOT: cmpl $100,
define void @count(i32 %first) nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %latch ]
  %bit = and i32 %i, 1
  %isOdd = icmp ne i32 %bit, 0
  br i1 %isOdd, label %onOdd, label %onEven
onOdd:
  store volatile i32 %i, ptr @odd
  br label %latch
onEven:
  store volatile i32 %i, ptr @even
  br label %latch
latch:
  %next = add i32 %i, 3
  %goesOn = icmp slt i32 %next, 100
  br i1 %goesOn, label %loop, label %exit
exit:
  ret void
}

; The first call leaves by one copy, and the second by the other.
define i32 @main() {
  call void @count(i32 0)
  %odd = load volatile i32, ptr @odd
  call void @count(i32 2)
  %even = load volatile i32, ptr @even
  %both = add i32 %odd, %even
  %wrong = sub i32 %both, 197
  ret i32 %wrong
}
