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
