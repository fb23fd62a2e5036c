; Selects that need neither a branch nor a value for their condition.
; RUN: %llc %s -o - | FileCheck %s
; RUN: %run %s

; CHECK-LABEL: half:
; CHECK-NOT: j
; CHECK: cmov
; CHECK-NEXT: movd
define float @half(i32 %x) noinline {
  %negative = icmp slt i32 %x, 0
  %half = select i1 %negative, float -0.5, float 0.5
  ret float %half
}

; CHECK-LABEL: zeroOrNaN:
; CHECK: cmov
define double @zeroOrNaN(i1 %c) noinline {
  %chosen = select i1 %c, double -0.0, double 0x7FF4000000000001
  ret double %chosen
}

; CHECK-LABEL: either:
; CHECK-NOT: set
; CHECK-COUNT-2: cmov
define i64 @either(i32 %a, i32 %b, i64 %t, i64 %f) noinline {
  %first = icmp ugt i32 %a, 5
  %second = icmp slt i32 %b, %a
  %any = or i1 %first, %second
  %chosen = select i1 %any, i64 %t, i64 %f
  ret i64 %chosen
}

; CHECK-LABEL: both:
; CHECK-NOT: set
; CHECK-COUNT-2: cmov
define i32 @both(i32 %a, i32 %b, i32 %t) noinline {
  %first = icmp ugt i32 %a, 5
  %second = icmp slt i32 %b, %a
  %all = and i1 %first, %second
  %chosen = select i1 %all, i32 %t, i32 0
  ret i32 %chosen
}

; Each pair of outcomes gives one digit.
define i64 @digit(i64 %before, i32 %a, i32 %b) {
  %one = call i64 @either(i32 %a, i32 %b, i64 1, i64 0)
  %two = call i32 @both(i32 %a, i32 %b, i32 2)
  %wide = zext i32 %two to i64
  %digit = add i64 %one, %wide
  %shifted = mul i64 %before, 10
  %after = add i64 %shifted, %digit
  ret i64 %after
}

define i32 @main() {
  %d1 = call i64 @digit(i64 0, i32 6, i32 1)
  %d2 = call i64 @digit(i64 %d1, i32 6, i32 9)
  %d3 = call i64 @digit(i64 %d2, i32 2, i32 9)
  %d4 = call i64 @digit(i64 %d3, i32 2, i32 1)
  %below = call float @half(i32 -3)
  %above = call float @half(i32 3)
  %gap = fsub float %above, %below
  %zero = call double @zeroOrNaN(i1 true)
  %nan = call double @zeroOrNaN(i1 false)
  %zeroBits = bitcast double %zero to i64
  %nanBits = bitcast double %nan to i64
  %bits = xor i64 %zeroBits, %nanBits
  %w1 = icmp ne i64 %d4, 3101
  %w2 = fcmp une float %gap, 1.0
  %w3 = icmp ne i64 %bits, u0xFFF4000000000001
  %w12 = or i1 %w1, %w2
  %wrong = or i1 %w12, %w3
  %status = zext i1 %wrong to i32
  ret i32 %status
}
