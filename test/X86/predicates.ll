; Each kind of predicate, with a case that just meets it and one that just misses.
; The program then checks the values, so that the text is not all that is tested.

; RUN: %llc %s -o - | FileCheck %s --check-prefixes=CHECK,BASE
; RUN: %llc -mattr=+bmi %s -o - | FileCheck %s --check-prefixes=CHECK,BMI
; RUN: %run %s -- %S/Inputs/predicates-main.c | FileCheck %s --check-prefix=OUT
; OUT: all right

; An immediate predicate.
; CHECK-LABEL: xor_fits:
; CHECK: xorq $2147483647,
define i64 @xor_fits(i64 %x) {
  %r = xor i64 %x, 2147483647
  ret i64 %r
}
; CHECK-LABEL: xor_too_big:
; CHECK-NOT: xorq $
; CHECK: xorq %
define i64 @xor_too_big(i64 %x) {
  %r = xor i64 %x, 2147483649
  ret i64 %r
}

; An immediate predicate with a transform.
; CHECK-LABEL: and_low_half:
; CHECK: andl $-16,
define i64 @and_low_half(i64 %x) {
  %r = and i64 %x, 4294967280
  ret i64 %r
}
; CHECK-LABEL: and_one_bit_more:
; CHECK: movabsq $8589934576,
define i64 @and_one_bit_more(i64 %x) {
  %r = and i64 %x, 8589934576
  ret i64 %r
}

; An integer in the pattern.
; CHECK-LABEL: mask_byte:
; CHECK: movzbl
define i32 @mask_byte(i32 %x) {
  %r = and i32 %x, 255
  ret i32 %r
}
; CHECK-LABEL: mask_almost_byte:
; CHECK: andl $254,
define i32 @mask_almost_byte(i32 %x) {
  %r = and i32 %x, 254
  ret i32 %r
}

; A node predicate: a 32-bit result is zero above, but an argument need not be.
; CHECK-LABEL: widen_result:
; CHECK: imull
; CHECK-NOT: movl
; CHECK: ret
define i64 @widen_result(i32 %x, i32 %y, ptr %out) {
  %p = mul i32 %x, %y
  %r = zext i32 %p to i64
  store i64 %r, ptr %out
  ret i64 undef
}
; CHECK-LABEL: widen_argument:
; CHECK: movl %edi,
define i64 @widen_argument(i32 %x) {
  %r = zext i32 %x to i64
  ret i64 %r
}

; A condition: a byte's sign bit may be tested for equality only.
; CHECK-LABEL: test_byte:
; CHECK: testb
define i32 @test_byte(i32 %x, i32 %a, i32 %b) {
  %m = and i32 %x, 129
  %c = icmp eq i32 %m, 0
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

; One use.
; CHECK-LABEL: test_shared:
; CHECK-NOT: testb
; CHECK: andl $129,
define i32 @test_shared(i32 %x, i32 %a) {
  %m = and i32 %x, 129
  %c = icmp eq i32 %m, 0
  %r = select i1 %c, i32 %a, i32 %m
  ret i32 %r
}

; The type in memory.
; CHECK-LABEL: load_byte:
; CHECK: movsbq (%rdi),
define i64 @load_byte(ptr %p) {
  %v = load i8, ptr %p
  %r = sext i8 %v to i64
  ret i64 %r
}
; CHECK-LABEL: load_half:
; CHECK: movswq (%rdi),
define i64 @load_half(ptr %p) {
  %v = load i16, ptr %p
  %r = sext i16 %v to i64
  ret i64 %r
}

; A complex pattern.
; CHECK-LABEL: scale_eight:
; CHECK: 8(%rdi,%rsi,8),
define i8 @scale_eight(ptr %p, i64 %i) {
  %a = getelementptr [8 x i8], ptr %p, i64 %i, i64 8
  %r = load i8, ptr %a
  ret i8 %r
}
; CHECK-LABEL: scale_sixteen:
; CHECK: shlq $4,
define i8 @scale_sixteen(ptr %p, i64 %i) {
  %a = getelementptr [16 x i8], ptr %p, i64 %i
  %r = load i8, ptr %a
  ret i8 %r
}
; CHECK-LABEL: count_mask_is_free:
; CHECK-NOT: and
; CHECK: shlq %cl,
define i64 @count_mask_is_free(i64 %x, i64 %n) {
  %m = and i64 %n, 63
  %r = shl i64 %x, %m
  ret i64 %r
}
; CHECK-LABEL: count_mask_is_needed:
; CHECK: $31,
; CHECK: shlq %cl,
define i64 @count_mask_is_needed(i64 %x, i64 %n) {
  %m = and i64 %n, 31
  %r = shl i64 %x, %m
  ret i64 %r
}

; A repeated name.
; CHECK-LABEL: update_in_place:
; CHECK: subl %esi, (%rdi)
define void @update_in_place(ptr %p, i32 %n) {
  %v = load i32, ptr %p
  %r = sub i32 %v, %n
  store i32 %r, ptr %p
  ret void
}
; CHECK-LABEL: update_elsewhere:
; CHECK: movl (%rdi),
define void @update_elsewhere(ptr %p, i32 %n, ptr %q) {
  %v = load i32, ptr %p
  %r = sub i32 %v, %n
  store i32 %r, ptr %q
  ret void
}

; A load that may move.
; CHECK-LABEL: load_is_folded:
; CHECK: imull (%rdi),
define i32 @load_is_folded(ptr %p, i32 %n) {
  %v = load i32, ptr %p
  %r = mul i32 %v, %n
  ret i32 %r
}
; CHECK-LABEL: load_before_store:
; CHECK: movl (%rdi),
; CHECK: movl $0, (%rdx)
define i32 @load_before_store(ptr %p, i32 %n, ptr %q) {
  %v = load i32, ptr %p
  store i32 0, ptr %q
  %r = mul i32 %v, %n
  ret i32 %r
}

; A subtarget predicate.
; CHECK-LABEL: and_not:
; BASE: notl
; BMI: andnl
define i32 @and_not(i32 %x, i32 %y) {
  %n = xor i32 %x, -1
  %r = and i32 %y, %n
  ret i32 %r
}
