; What RISC-V selects, each with the case just past its edge.

; RUN: %llc -mtriple=riscv64-linux-gnu %s -o - | FileCheck %s --check-prefixes=CHECK,BASE
; RUN: %llc -mtriple=riscv64-linux-gnu -mattr=+zba,+zbb,+unaligned-scalar-mem %s -o - \
; RUN:   | FileCheck %s --check-prefixes=CHECK,MORE
; RUN: %llc -mtriple=riscv64-linux-gnu -mattr=-c %s -o - | not grep -w c
; RUN: %run %s -mtriple=riscv64-linux-gnu -- %S/Inputs/choices-main.c | FileCheck %s --check-prefix=OUT
; RUN: %run %s -mtriple=riscv64-linux-gnu -mattr=+zba,+zbb -- %S/Inputs/choices-main.c | FileCheck %s --check-prefix=OUT
; OUT: all right

; CHECK-LABEL: word_sum:
; CHECK-NEXT: .cfi_startproc
; CHECK-NEXT: c.addw a0, a1
; CHECK-NEXT: c.jr ra
define signext i32 @word_sum(i32 signext %a, i32 signext %b) {
  %r = add i32 %a, %b
  ret i32 %r
}

; Nothing says what is above an argument with no attribute.
; CHECK-LABEL: plain_less:
; CHECK: c.addiw a0, 0
; CHECK: slti a0, a0, 5
define zeroext i1 @plain_less(i32 %a) {
  %r = icmp slt i32 %a, 5
  ret i1 %r
}

; CHECK-LABEL: add_edges:
; CHECK-DAG: c.addi a{{[0-9]}}, 31
; CHECK-DAG: addi a{{[0-9]}}, a{{[0-9]}}, 32
; CHECK-DAG: addi a{{[0-9]}}, a{{[0-9]}}, 2047
; CHECK-DAG: c.lui a{{[0-9]}}, 1
define i64 @add_edges(i64 %a, i64 %b, i64 %c, i64 %d) {
  %w = add i64 %a, 31
  %x = add i64 %b, 32
  %y = add i64 %c, 2048
  %z = add i64 %d, 4096
  %p = xor i64 %w, %x
  %q = xor i64 %y, %z
  %r = xor i64 %p, %q
  ret i64 %r
}

; CHECK-LABEL: load_edges:
; CHECK-DAG: c.ld a{{[0-9]}}, 248(a0)
; CHECK-DAG: {{[[:space:]]}}ld a{{[0-9]}}, 256(a0)
define i64 @load_edges(ptr %p) {
  %near = getelementptr i8, ptr %p, i64 248
  %far = getelementptr i8, ptr %p, i64 256
  %a = load i64, ptr %near, align 8
  %b = load i64, ptr %far, align 8
  %r = sub i64 %a, %b
  ret i64 %r
}

; CHECK-LABEL: misaligned:
; BASE-COUNT-3: lbu
; BASE: lb
; MORE: lw
define i64 @misaligned(ptr %p) {
  %v = load i32, ptr %p, align 1
  %r = sext i32 %v to i64
  ret i64 %r
}

; CHECK-LABEL: element:
; BASE: slli
; MORE: sh3add.uw
define i64 @element(ptr %p, i32 signext %i) {
  %wide = zext i32 %i to i64
  %a = getelementptr i64, ptr %p, i64 %wide
  %r = load i64, ptr %a, align 8
  ret i64 %r
}

; CHECK-LABEL: rotate:
; BASE: slliw
; MORE: roriw a0, a0, 24
define signext i32 @rotate(i32 signext %x) {
  %r = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 8)
  ret i32 %r
}

; CHECK-LABEL: constants:
; CHECK: c.li [[MASK:a[0-9]]], -1
; CHECK-NEXT: c.srli [[MASK]], 24
; CHECK: lui [[EDGE:a[0-9]]], 524288
; CHECK-NEXT: c.addiw [[EDGE]], -1
; CHECK: ld a{{[0-9]}}, .LCPI
define void @constants(ptr %p) {
  store volatile i64 1099511627775, ptr %p, align 8
  %q = getelementptr i64, ptr %p, i64 1
  store volatile i64 2147483647, ptr %q, align 8
  %r = getelementptr i64, ptr %p, i64 2
  store volatile i64 81985529216486895, ptr %r, align 8
  ret void
}
