; RUN: %run %s
; Guards against folds that are valid only without NaNs or signed zeros: compare and select to
; min, x + 0, 0 - x, x * 0, -(x - y), and inverting an ordered compare.

@in0 = global i64 -9223372036854775808, align 8
@in1 = global i64 0, align 8
@in2 = global i64 9221120237041090560, align 8
@in3 = global i64 4611686018427387904, align 8
@in4 = global i64 -4609434218613702656, align 8

define double @smaller(double %a, double %b) noinline {
  %c = fcmp olt double %a, %b
  %r = select i1 %c, double %a, double %b
  ret double %r
}

define i32 @smaller_is_nan(double %a, double %b) noinline {
  %m = call double @smaller(double %a, double %b)
  %c = fcmp uno double %m, %m
  %r = zext i1 %c to i32
  ret i32 %r
}

define double @plus_zero(double %x) noinline {
  %r = fadd double %x, 0.0
  ret double %r
}

define double @times_zero(double %x) noinline {
  %r = fmul double %x, 0.0
  ret double %r
}

define double @zero_minus(double %x) noinline {
  %r = fsub double 0.0, %x
  ret double %r
}

define double @negated_difference(double %a, double %b) noinline {
  %d = fsub double %a, %b
  %r = fneg double %d
  ret double %r
}

define i32 @not_at_least(double %a, double %b) noinline {
  %c = fcmp oge double %a, %b
  %n = xor i1 %c, true
  %r = zext i1 %n to i32
  ret i32 %r
}

define i32 @main() {
check1:
  %a1.0 = load volatile double, ptr @in0, align 8
  %a1.1 = load volatile double, ptr @in1, align 8
  %r1 = call double @smaller(double %a1.0, double %a1.1)
  %b1 = bitcast double %r1 to i64
  %ok1 = icmp eq i64 %b1, 0
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile double, ptr @in1, align 8
  %a2.1 = load volatile double, ptr @in0, align 8
  %r2 = call double @smaller(double %a2.0, double %a2.1)
  %b2 = bitcast double %r2 to i64
  %ok2 = icmp eq i64 %b2, -9223372036854775808
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile double, ptr @in2, align 8
  %a3.1 = load volatile double, ptr @in3, align 8
  %r3 = call double @smaller(double %a3.0, double %a3.1)
  %b3 = bitcast double %r3 to i64
  %ok3 = icmp eq i64 %b3, 4611686018427387904
  br i1 %ok3, label %check4, label %fail
check4:
  %a4.0 = load volatile double, ptr @in3, align 8
  %a4.1 = load volatile double, ptr @in2, align 8
  %r4 = call i32 @smaller_is_nan(double %a4.0, double %a4.1)
  %ok4 = icmp eq i32 %r4, 1
  br i1 %ok4, label %check5, label %fail
check5:
  %a5.0 = load volatile double, ptr @in0, align 8
  %r5 = call double @plus_zero(double %a5.0)
  %b5 = bitcast double %r5 to i64
  %ok5 = icmp eq i64 %b5, 0
  br i1 %ok5, label %check6, label %fail
check6:
  %a6.0 = load volatile double, ptr @in4, align 8
  %r6 = call double @times_zero(double %a6.0)
  %b6 = bitcast double %r6 to i64
  %ok6 = icmp eq i64 %b6, -9223372036854775808
  br i1 %ok6, label %check7, label %fail
check7:
  %a7.0 = load volatile double, ptr @in1, align 8
  %r7 = call double @zero_minus(double %a7.0)
  %b7 = bitcast double %r7 to i64
  %ok7 = icmp eq i64 %b7, 0
  br i1 %ok7, label %check8, label %fail
check8:
  %a8.0 = load volatile double, ptr @in3, align 8
  %a8.1 = load volatile double, ptr @in3, align 8
  %r8 = call double @negated_difference(double %a8.0, double %a8.1)
  %b8 = bitcast double %r8 to i64
  %ok8 = icmp eq i64 %b8, -9223372036854775808
  br i1 %ok8, label %check9, label %fail
check9:
  %a9.0 = load volatile double, ptr @in2, align 8
  %a9.1 = load volatile double, ptr @in3, align 8
  %r9 = call i32 @not_at_least(double %a9.0, double %a9.1)
  %ok9 = icmp eq i32 %r9, 1
  br i1 %ok9, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ],
                   [ 5, %check5 ], [ 6, %check6 ], [ 7, %check7 ], [ 8, %check8 ],
                   [ 9, %check9 ]
  ret i32 %which
}
