; Each loop is fifty million calls deep, and so only ends if they are jumps.
; RUN: split-file %s %t
; RUN: %run %t/loops.ll | FileCheck %s --check-prefix=LOOPS
; LOOPS: 50000000 3 1 2 50000000
; RUN: %llc %t/near-misses.ll -o - | FileCheck %t/near-misses.ll

;--- loops.ll
@format = constant [21 x i8] c"%ld %ld %ld %ld %ld\0A\00"
declare i32 @printf(ptr, ...)

; The last three arguments are on the stack, and change places in each round.
define {i64, i64, i64, i64} @rotate(i64 %left, i64 %done, ptr %self, i64 %u, i64 %v, i64 %a, i64 %b, i64 %c) {
  %stop = icmp eq i64 %left, 0
  br i1 %stop, label %end, label %again
again:
  %fewer = sub i64 %left, 1
  %more = add i64 %done, 1
  %r = musttail call {i64, i64, i64, i64} %self(i64 %fewer, i64 %more, ptr %self, i64 %u, i64 %v, i64 %b, i64 %c, i64 %a)
  ret {i64, i64, i64, i64} %r
end:
  %r0 = insertvalue {i64, i64, i64, i64} poison, i64 %done, 0
  %r1 = insertvalue {i64, i64, i64, i64} %r0, i64 %a, 1
  %r2 = insertvalue {i64, i64, i64, i64} %r1, i64 %b, 2
  %r3 = insertvalue {i64, i64, i64, i64} %r2, i64 %c, 3
  ret {i64, i64, i64, i64} %r3
}

define i64 @swap(i64 %left, ptr byval([3 x i64]) %a, ptr byval([3 x i64]) %b) {
  %old = load i64, ptr %a
  %stop = icmp eq i64 %left, 0
  br i1 %stop, label %end, label %again
again:
  %new = add i64 %old, 2
  store i64 %new, ptr %a
  %fewer = sub i64 %left, 1
  %r = musttail call i64 @swap(i64 %fewer, ptr byval([3 x i64]) %b, ptr byval([3 x i64]) %a)
  ret i64 %r
end:
  ret i64 %old
}

@zeros = constant [3 x i64] zeroinitializer
define i32 @main() {
  %r = call {i64, i64, i64, i64} @rotate(i64 50000000, i64 0, ptr @rotate, i64 0, i64 0, i64 1, i64 2, i64 3)
  %done = extractvalue {i64, i64, i64, i64} %r, 0
  %a = extractvalue {i64, i64, i64, i64} %r, 1
  %b = extractvalue {i64, i64, i64, i64} %r, 2
  %c = extractvalue {i64, i64, i64, i64} %r, 3
  %s = call i64 @swap(i64 50000000, ptr byval([3 x i64]) @zeros, ptr byval([3 x i64]) @zeros)
  call i32 (ptr, ...) @printf(ptr @format, i64 %done, i64 %a, i64 %b, i64 %c, i64 %s)
  ret i32 0
}

;--- near-misses.ll
declare i1 @flag()
declare x86_fp80 @extended()
declare void @seven(i64, i64, i64, i64, i64, i64, i64)
declare void @fill(ptr sret(i64))

; CHECK-LABEL: discards:
; CHECK: jmp flag
define void @discards() {
  tail call i1 @flag()
  ret void
}

; CHECK-LABEL: must_extend:
; CHECK: callq flag
define zeroext i1 @must_extend() {
  %r = tail call i1 @flag()
  ret i1 %r
}

; CHECK-LABEL: must_pop:
; CHECK: callq extended
; CHECK: fstp
define void @must_pop() {
  tail call x86_fp80 @extended()
  ret void
}

; CHECK-LABEL: has_no_room:
; CHECK: callq seven
define void @has_no_room() {
  tail call void @seven(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7)
  ret void
}

; CHECK-LABEL: same_sret:
; CHECK: jmp fill
define void @same_sret(ptr sret(i64) %p) {
  tail call void @fill(ptr sret(i64) %p)
  ret void
}

; CHECK-LABEL: other_sret:
; CHECK: callq fill
define void @other_sret(ptr sret(i64) %p, ptr %q) {
  tail call void @fill(ptr sret(i64) %q)
  ret void
}
