; Structs and arrays as values: in phis, selects, memory, calls and constants.
; RUN: %run %s | FileCheck %s

%pair = type { i8, [2 x i32], {}, double }
@format = private constant [13 x i8] c"%d %d %d %g\0A\00"
@stored = global %pair { i8 1, [2 x i32] [i32 2, i32 3], {} zeroinitializer, double 4.5 }

declare i32 @printf(ptr, ...)

define void @show(%pair %p) noinline {
  %narrow = extractvalue %pair %p, 0
  %a = sext i8 %narrow to i32
  %array = extractvalue %pair %p, 1
  %b = extractvalue [2 x i32] %array, 0
  %c = extractvalue %pair %p, 1, 1
  %d = extractvalue %pair %p, 3
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, double %d)
  ret void
}

define %pair @swapOften(%pair %start, i32 %times) noinline {
entry:
  br label %loop
loop:
  %p = phi %pair [ %start, %entry ], [ %swapped, %loop ]
  %left = phi i32 [ %times, %entry ], [ %fewer, %loop ]
  %x = extractvalue %pair %p, 1, 0
  %y = extractvalue %pair %p, 1, 1
  %half = insertvalue [2 x i32] poison, i32 %y, 0
  %array = insertvalue [2 x i32] %half, i32 %x, 1
  %swapped = insertvalue %pair %p, [2 x i32] %array, 1
  %fewer = sub i32 %left, 1
  %more = icmp ne i32 %fewer, 0
  br i1 %more, label %loop, label %done
done:
  %frozen = freeze %pair %swapped
  ret %pair %frozen
}

define %pair @choose(i1 %first, %pair %p) noinline {
  %chosen = select i1 %first, %pair %p, %pair { i8 -7, [2 x i32] zeroinitializer, {} undef, double -1.0 }
  ret %pair %chosen
}

define i32 @main() {
  %p = load %pair, ptr @stored
; CHECK: 1 2 3 4.5
  call void @show(%pair %p)
; CHECK-NEXT: 1 3 2 4.5
  %q = call %pair @swapOften(%pair %p, i32 3)
  %r = call %pair @choose(i1 true, %pair %q)
  call void @show(%pair %r)
; CHECK-NEXT: -7 0 0 -1
  %s = call %pair @choose(i1 false, %pair %q)
  store %pair %s, ptr @stored
  %t = load volatile %pair, ptr @stored
  call void @show(%pair %t)
  ret i32 0
}
