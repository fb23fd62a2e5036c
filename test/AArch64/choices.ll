; The short forms that real programs depend on, and where they must not be used.
; Properties/aarch64.test checks that they compute the right values.
; RUN: %llc -mtriple=aarch64-linux-gnu %s -o - | FileCheck %s

; CHECK-LABEL: paired:
; CHECK: ldp x{{[0-9]+}}, x{{[0-9]+}}, [x0]
define i64 @paired(ptr %p) {
  %q = getelementptr i64, ptr %p, i64 1
  %a = load i64, ptr %p
  %b = load i64, ptr %q
  %r = sub i64 %a, %b
  ret i64 %r
}

; CHECK-LABEL: volatile_stays_apart:
; CHECK-NOT: ldp
; CHECK: ret
define i64 @volatile_stays_apart(ptr %p) {
  %q = getelementptr i64, ptr %p, i64 1
  %a = load volatile i64, ptr %p
  %b = load volatile i64, ptr %q
  %r = sub i64 %a, %b
  ret i64 %r
}

; CHECK-LABEL: store_between:
; CHECK-NOT: ldp
; CHECK: ret
define i64 @store_between(ptr %p, ptr %other) {
  %q = getelementptr i64, ptr %p, i64 1
  %a = load i64, ptr %p
  store i64 0, ptr %other
  %b = load i64, ptr %q
  %r = sub i64 %a, %b
  ret i64 %r
}

; CHECK-LABEL: indexed:
; CHECK: ldr w0, [x0, w1, sxtw #2]
define i32 @indexed(ptr %p, i32 %i) {
  %q = getelementptr i32, ptr %p, i32 %i
  %r = load i32, ptr %q
  ret i32 %r
}

; CHECK-LABEL: field:
; CHECK: ubfx w0, w0, #5, #3
define i32 @field(i32 %a) {
  %down = lshr i32 %a, 5
  %r = and i32 %down, 7
  ret i32 %r
}

; CHECK-LABEL: both:
; CHECK: ccmp
; CHECK-NEXT: csel
define i64 @both(i32 %a, i64 %b, i64 %x, i64 %y) {
  %first = icmp slt i32 %a, 100
  %second = icmp eq i64 %b, 7
  %c = and i1 %first, %second
  %r = select i1 %c, i64 %x, i64 %y
  ret i64 %r
}

; CHECK-LABEL: leaf:
; CHECK-NOT: x29
; CHECK: ret
define void @leaf() nounwind "frame-pointer"="non-leaf" {
  ret void
}

; CHECK-LABEL: caller:
; CHECK: stp x29, x30, [sp, #-16]!
; CHECK: ldp x29, x30, [sp], #16
define void @caller() nounwind "frame-pointer"="non-leaf" {
  call void @other()
  ret void
}
declare void @other()

; A call keeps only the low halves of v8 to v15.
; CHECK-LABEL: vector_across_call:
; CHECK: str q0
; CHECK: bl other
define <4 x i32> @vector_across_call(<4 x i32> %a) {
  call void @other()
  ret <4 x i32> %a
}

declare void @sink()

; CHECK-LABEL: overflow_stays_in_flags:
; CHECK:      adds w{{[0-9]+}}, w0, #2
; CHECK-NEXT: str
; CHECK-NEXT: b.v{{[cs]}}
define void @overflow_stays_in_flags(i32 %a, ptr %p) {
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 2)
  %sum = extractvalue { i32, i1 } %pair, 0
  %wrapped = extractvalue { i32, i1 } %pair, 1
  store i32 %sum, ptr %p
  br i1 %wrapped, label %yes, label %no
yes:
  call void @sink()
  ret void
no:
  ret void
}

; CHECK-LABEL: call_loses_the_flags:
; CHECK: cset [[BIT:w[0-9]+]], vs
; CHECK: bl sink
; CHECK: tst [[BIT]], #0x1
define i32 @call_loses_the_flags(i32 %a, i32 %b) {
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a, i32 %b)
  %wrapped = extractvalue { i32, i1 } %pair, 1
  call void @sink()
  %r = select i1 %wrapped, i32 %a, i32 %b
  ret i32 %r
}

; CHECK-LABEL: subtraction_compares:
; CHECK:     subs
; CHECK-NOT: cmp
; CHECK:     csel
define i64 @subtraction_compares(i64 %a, i64 %b, i64 %c) {
  %d = sub i64 %a, %b
  %less = icmp slt i64 %a, %b
  %r = select i1 %less, i64 %c, i64 %d
  ret i64 %r
}

; CHECK-LABEL: two_float_tests:
; CHECK:      fcmp
; CHECK-NEXT: fccmp
; CHECK-NEXT: fcsel
define float @two_float_tests(float %a, float %b, float %c) {
  %x = fcmp olt float %a, %b
  %y = fcmp olt float %b, %c
  %both = and i1 %x, %y
  %r = select i1 %both, float %a, float %c
  ret float %r
}

; CHECK-LABEL: nearly_logical:
; CHECK-NEXT: .cfi_startproc
; CHECK-NEXT: orr x0, xzr, #0x5555555555555555
; CHECK-NEXT: movk x0, #21846
; CHECK-NEXT: ret
define i64 @nearly_logical() {
  ret i64 u0x5555555555555556
}

; CHECK-LABEL: half_register:
; CHECK-NEXT: .cfi_startproc
; CHECK-NEXT: sub v0.4h, v0.4h, v1.4h
; CHECK-NEXT: ret
define <4 x i16> @half_register(<4 x i16> %a, <4 x i16> %b) {
  %r = sub <4 x i16> %a, %b
  ret <4 x i16> %r
}

; CHECK-LABEL: any_lane:
; CHECK:      cmeq
; CHECK-NEXT: umaxv
define i1 @any_lane(<16 x i8> %a, <16 x i8> %b) {
  %equal = icmp eq <16 x i8> %a, %b
  %bits = bitcast <16 x i1> %equal to i16
  %r = icmp ne i16 %bits, 0
  ret i1 %r
}

; Two lists that live together have different registers, and both pointers step.
; CHECK-LABEL: structures:
; CHECK:     ld2 {{.*}}, [x0], #32
; CHECK-NOT: mov v
; CHECK:     strb w{{[0-9]+}}, [x1], #1
; CHECK:     subs
define void @structures(ptr %from, ptr %to, ptr %other, i64 %count) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %from, %entry ], [ %p.next, %loop ]
  %q = phi ptr [ %to, %entry ], [ %q.next, %loop ]
  %left = phi i64 [ %count, %entry ], [ %left.next, %loop ]
  %a = call { <16 x i8>, <16 x i8> } @llvm.aarch64.neon.ld2(ptr %p)
  %b = call { <16 x i8>, <16 x i8> } @llvm.aarch64.neon.ld2(ptr %other)
  %a0 = extractvalue { <16 x i8>, <16 x i8> } %a, 0
  %b1 = extractvalue { <16 x i8>, <16 x i8> } %b, 1
  %sum = add <16 x i8> %a0, %b1
  %most = call i8 @llvm.vector.reduce.umax(<16 x i8> %sum)
  %byte = add i8 %most, 1
  store i8 %byte, ptr %q
  %p.next = getelementptr i8, ptr %p, i64 32
  %q.next = getelementptr i8, ptr %q, i64 1
  %left.next = add i64 %left, -4
  %more = icmp ugt i64 %left, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: stored_pointer_stays:
; CHECK:      strb w0, [x0]{{$}}
; CHECK-NEXT: add x0, x0, #1
define ptr @stored_pointer_stays(ptr %p) {
  %byte = ptrtoint ptr %p to i8
  store i8 %byte, ptr %p
  %next = getelementptr i8, ptr %p, i64 1
  ret ptr %next
}
