; RUN: %run %s
; Guards against compare-and-select with a zero constant becoming a min or max instruction,
; which picks the wrong zero.

@minus_zero = global i64 -9223372036854775808, align 8

define double @at_most_zero(double %x) noinline {
  %c = fcmp olt double %x, 0.0
  %r = select i1 %c, double %x, double 0.0
  ret double %r
}

define i32 @main() {
  %x = load volatile double, ptr @minus_zero, align 8
  %r = call double @at_most_zero(double %x)
  %bits = bitcast double %r to i64
  %ok = icmp eq i64 %bits, 0
  %code = select i1 %ok, i32 0, i32 1
  ret i32 %code
}
