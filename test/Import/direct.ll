; At -O0 a function is legalized while it is read. These need more than that.
; RUN: %run %s | FileCheck %s
; RUN: %run %s -mtriple=riscv64-linux-gnu | FileCheck %s
; RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf | FileCheck %s

@format = private constant [6 x i8] c"%lld\0A\00"
@five = global i32 5
declare i32 @printf(ptr, ...)

define void @show(i64 %value) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %value)
  ret void
}

; Phis that are split, promoted and widened, around one that is legal.
; The sum is 2^63 * 2^5 >> 64, 1 + 3 * 5, and 3 + 5.
; CHECK: 40
define i64 @phis(i32 %count) {
entry:
  br label %loop
loop:
  %wide = phi i128 [ 9223372036854775808, %entry ], [ %doubled, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %pair = phi { i5, <3 x i8> } [ { i5 1, <3 x i8> <i8 1, i8 2, i8 3> }, %entry ], [ %both, %loop ]
  %doubled = add i128 %wide, %wide
  %narrow = extractvalue { i5, <3 x i8> } %pair, 0
  %lanes = extractvalue { i5, <3 x i8> } %pair, 1
  %more = add i5 %narrow, 3
  %bumped = add <3 x i8> %lanes, <i8 1, i8 1, i8 1>
  %half = insertvalue { i5, <3 x i8> } poison, i5 %more, 0
  %both = insertvalue { i5, <3 x i8> } %half, <3 x i8> %bumped, 1
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %done
done:
  %top = lshr i128 %doubled, 64
  %a = trunc i128 %top to i64
  %b = zext i5 %more to i64
  %lane = extractelement <3 x i8> %bumped, i32 2
  %c = zext i8 %lane to i64
  %ab = add i64 %a, %b
  %abc = add i64 %ab, %c
  ret i64 %abc
}

; The stack would overflow unless the call, which shares its return, is a jump.
; CHECK-NEXT: 6000000
define i32 @descend(i32 %depth, i32 %sum) {
entry:
  %is.end = icmp eq i32 %depth, 0
  br i1 %is.end, label %done, label %deeper
deeper:
  %less = sub i32 %depth, 1
  %more = add i32 %sum, 2
  %found = tail call i32 @descend(i32 %less, i32 %more)
  br label %done
done:
  %result = phi i32 [ %sum, %entry ], [ %found, %deeper ]
  ret i32 %result
}

define i32 @last(i32, i32, i32, i32, i32, i32, i32, i32, i32 %ninth) {
  ret i32 %ninth
}

; The stack pointer moves after a call has already passed an argument by it.
; CHECK-NEXT: 18
define i32 @grows(i32 %count) {
  %first = call i32 @last(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 7)
  %room = alloca i32, i32 %count
  store volatile i32 %first, ptr %room
  %second = call i32 @last(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 11)
  %kept = load volatile i32, ptr %room
  %sum = add i32 %kept, %second
  ret i32 %sum
}

; The move of one edge comes before the branch; the other path must not notice.
; CHECK-NEXT: 105
; CHECK-NEXT: 2
define i32 @edges(i32 %x) {
entry:
  %is.five = icmp eq i32 %x, 5
  br i1 %is.five, label %left, label %right
left:
  br label %middle
right:
  br label %middle
middle:
  %picked = phi i32 [ 100, %left ], [ 1, %right ]
  %is.small = icmp ult i32 %picked, 10
  br i1 %is.small, label %done, label %add
add:
  %sum = add i32 %picked, %x
  br label %done
done:
  %result = phi i32 [ 2, %middle ], [ %sum, %add ]
  ret i32 %result
}

define i32 @main() {
  %five = load volatile i32, ptr @five
  %a = call i64 @phis(i32 %five)
  call void @show(i64 %a)
  %b = call i32 @descend(i32 3000000, i32 0)
  %b64 = zext i32 %b to i64
  call void @show(i64 %b64)
  %c = call i32 @grows(i32 %five)
  %c64 = zext i32 %c to i64
  call void @show(i64 %c64)
  %d = call i32 @edges(i32 %five)
  %d64 = zext i32 %d to i64
  call void @show(i64 %d64)
  %e = call i32 @edges(i32 6)
  %e64 = zext i32 %e to i64
  call void @show(i64 %e64)
  ret i32 0
}
