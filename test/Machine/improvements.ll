; What the machine passes improve, each beside a case that they must leave
; alone. The driver then runs them all.
; RUN: %llc %s -o - | FileCheck %s
; RUN: %run %s -- %S/Inputs/improvements-driver.c

target triple = "x86_64-linux-gnu"

declare i32 @note(i32, i32)

; CHECK-LABEL: add_to_lea:
; CHECK: leal (%r{{[sd]}}i,%r{{[sd]}}i), %eax
; CHECK-NEXT: retq
define i32 @add_to_lea(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  ret i32 %sum
}

; The carry is read, which neither LEA nor INC would set.
; CHECK-LABEL: add_with_carry:
; CHECK-NOT: {{lea|inc}}
; CHECK: adcq
define i128 @add_with_carry(i128 %a) {
  %sum = add i128 %a, 1
  ret i128 %sum
}

; CHECK-LABEL: zero_before_compare:
; CHECK: xorl
; CHECK-NEXT: cmpl
; CHECK-NEXT: cmov
define i32 @zero_before_compare(i32 %a, i32 %b, i32 %c) {
  %less = icmp slt i32 %a, %b
  %r = select i1 %less, i32 %c, i32 0
  ret i32 %r
}

; CHECK-LABEL: clear_before_set:
; CHECK: xorl %eax, %eax
; CHECK-NEXT: cmpl
; CHECK-NEXT: setl %al
; CHECK-NEXT: retq
define i32 @clear_before_set(i32 %a, i32 %b) {
  %less = icmp slt i32 %a, %b
  %r = zext i1 %less to i32
  ret i32 %r
}

; CHECK-LABEL: sign_of_difference:
; CHECK: subl
; CHECK-NOT: test
; CHECK: retq
define i32 @sign_of_difference(i32 %a, i32 %b, i32 %c) {
  %d = sub i32 %a, %b
  %negative = icmp slt i32 %d, 0
  %r = select i1 %negative, i32 %c, i32 %d
  ret i32 %r
}

; "Greater" reads the overflow flag, which a test clears and a subtraction may set.
; CHECK-LABEL: positive_difference:
; CHECK: subl
; CHECK: testl
; CHECK: retq
define i32 @positive_difference(i32 %a, i32 %b, i32 %c) {
  %d = sub i32 %a, %b
  %positive = icmp sgt i32 %d, 0
  %r = select i1 %positive, i32 %c, i32 %d
  ret i32 %r
}

; CHECK-LABEL: one_compare:
; CHECK: cmpl
; CHECK-NOT: cmpl
; CHECK: retq
define i32 @one_compare(i32 %a, i32 %b, i32 %c, i32 %d) {
  %less = icmp ult i32 %a, %b
  %x = select i1 %less, i32 %c, i32 %d
  %y = select i1 %less, i32 %d, i32 %a
  %r = mul i32 %x, %y
  ret i32 %r
}

; CHECK-LABEL: select_on_overflow:
; CHECK-NOT: set
; CHECK: cmov{{n?o}}
define i32 @select_on_overflow(i32 %a, i32 %b) {
  %pair = call { i32, i1 } @llvm.sadd.with.overflow(i32 %a, i32 %b)
  %sum = extractvalue { i32, i1 } %pair, 0
  %over = extractvalue { i32, i1 } %pair, 1
  %r = select i1 %over, i32 %b, i32 %sum
  ret i32 %r
}

; CHECK-LABEL: release:
; CHECK: decl (%rdi)
; CHECK-NEXT: cmov
define i32 @release(ptr %count, i32 %a, i32 %b) {
  %old = load i32, ptr %count
  %new = add i32 %old, -1
  store i32 %new, ptr %count
  %last = icmp eq i32 %new, 0
  %r = select i1 %last, i32 %a, i32 %b
  ret i32 %r
}

; CHECK-LABEL: release_and_return:
; CHECK: decl %e
define i32 @release_and_return(ptr %count) {
  %old = load i32, ptr %count
  %new = add i32 %old, -1
  store i32 %new, ptr %count
  ret i32 %new
}

; CHECK-LABEL: test_one_byte:
; CHECK: testb $-128, 1(%rdi)
define i32 @test_one_byte(ptr %p, i32 %a, i32 %b) {
  %word = load i32, ptr %p
  %bits = and i32 %word, u0x8000
  %clear = icmp eq i32 %bits, 0
  %r = select i1 %clear, i32 %a, i32 %b
  ret i32 %r
}

; CHECK-LABEL: test_two_bytes:
; CHECK: testl $98304, (%rdi)
define i32 @test_two_bytes(ptr %p, i32 %a, i32 %b) {
  %word = load i32, ptr %p
  %bits = and i32 %word, u0x18000
  %clear = icmp eq i32 %bits, 0
  %r = select i1 %clear, i32 %a, i32 %b
  ret i32 %r
}

; CHECK-LABEL: branch_if_equal:
; CHECK: ucomisd
; CHECK-NEXT: jp
; CHECK-NEXT: j{{n?e}}
define i32 @branch_if_equal(double %a, double %b) {
  %equal = fcmp oeq double %a, %b
  br i1 %equal, label %yes, label %no
yes:
  %r = call i32 @note(i32 1, i32 2)
  ret i32 %r
no:
  ret i32 0
}

; The next pointer is made after the load, so the two share a register.
; CHECK-LABEL: late_increment:
; CHECK: .p2align 6,,19
; CHECK-NOT: {{mov[lq]|lea}}
; CHECK: jne
define i32 @late_increment(ptr %begin, ptr %end) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %begin, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %next = getelementptr i8, ptr %p, i64 1
  %byte = load i8, ptr %p
  %wide = zext i8 %byte to i32
  %more = add i32 %sum, %wide
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

; CHECK-LABEL: sink_into_branch:
; CHECK: j{{n?e}}
; CHECK: imull
define i32 @sink_into_branch(i32 %a, i32 %b) {
  %product = mul i32 %a, 1001
  %skip = icmp eq i32 %b, 0
  br i1 %skip, label %no, label %yes
yes:
  %r = call i32 @note(i32 %product, i32 %b)
  ret i32 %r
no:
  ret i32 0
}

; CHECK-LABEL: shared_tail:
; CHECK: callq note
; CHECK-NOT: callq note
; CHECK: .size
define i32 @shared_tail(i32 %a, ptr %p) {
  %low = icmp ult i32 %a, 10
  br i1 %low, label %left, label %right
left:
  store volatile i32 1, ptr %p
  %x = call i32 @note(i32 7, i32 8)
  br label %join
right:
  store volatile i16 2, ptr %p
  %y = call i32 @note(i32 7, i32 8)
  br label %join
join:
  %r = phi i32 [ %x, %left ], [ %y, %right ]
  %s = mul i32 %r, 1001
  ret i32 %s
}

; CHECK-LABEL: cold_path_last:
; CHECK: retq
; CHECK: note
define i32 @cold_path_last(i32 %a) {
  %low = icmp ult i32 %a, 10
  br i1 %low, label %rare, label %usual, !prof !0
rare:
  %r = tail call i32 @note(i32 %a, i32 %a)
  ret i32 %r
usual:
  ret i32 %a
}

!0 = !{!"branch_weights", i32 1, i32 2000}

; CHECK-LABEL: times_31:
; CHECK: shll $5
; CHECK-NEXT: subl
define i32 @times_31(i32 %a) {
  %r = mul i32 %a, 31
  ret i32 %r
}

; CHECK-LABEL: select_by_mask:
; CHECK: cmpsd $6
; CHECK-NOT: j
; CHECK: retq
define double @select_by_mask(double %a, double %b, double %c) {
  %less = fcmp ult double %a, %b
  %r = select i1 %less, double %c, double %a
  ret double %r
}
