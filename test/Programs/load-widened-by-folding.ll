; RUN: %run %s
; Guards against a narrow load becoming a wider memory operand. The floats lie off 16-byte
; boundaries (a packed SSE operand faults there) and the integers have non-zero neighbours.

@in0 = global i64 4621256167635550208, align 8
@in1 = global ptr getelementptr (i8, ptr @doubles, i32 8)
@in2 = global i64 0, align 8
@in3 = global ptr getelementptr (i8, ptr @floats, i32 4)
@in4 = global ptr getelementptr (i8, ptr @floats, i32 12)
@in5 = global ptr @bytes
@in6 = global i32 1, align 4
@in7 = global ptr getelementptr (i8, ptr @bytes, i32 4)

@doubles = global [4 x double] [double 1.0, double -2.5, double 3.0, double 4.0], align 16
@floats = global [8 x float] [float 1.0, float -6.5, float 3.0, float 0.75, float 5.0, float 6.0, float 7.0, float 8.0], align 16
@bytes = global [8 x i8] c"\05\FF\FF\FF\34\12\FF\FF", align 8

declare double @llvm.copysign.f64(double, double)
declare float @llvm.fabs.f32(float)

define double @sign_from_memory(double %x, ptr %p) noinline {
  %v = load double, ptr %p, align 8
  %r = call double @llvm.copysign.f64(double %x, double %v)
  ret double %r
}

define double @size_from_memory(double %x, ptr %p) noinline {
  %v = load double, ptr %p, align 8
  %r = call double @llvm.copysign.f64(double %v, double %x)
  ret double %r
}

define float @abs_plus_neg(ptr %p, ptr %q) noinline {
  %a = load float, ptr %p, align 4
  %b = load float, ptr %q, align 4
  %abs = call float @llvm.fabs.f32(float %a)
  %neg = fneg float %b
  store volatile float %neg, ptr %q, align 4
  %r = fadd float %abs, %neg
  ret float %r
}

define i32 @pick_byte(ptr %p, i32 %x) noinline {
  %v = load i8, ptr %p, align 1
  %c = icmp ne i32 %x, 0
  %t = trunc i32 %x to i8
  %e = select i1 %c, i8 %v, i8 %t
  %r = zext i8 %e to i32
  ret i32 %r
}

define i32 @add_half(ptr %p, i32 %x) noinline {
  %v = load i16, ptr %p, align 2
  %z = zext i16 %v to i32
  %r = add i32 %x, %z
  ret i32 %r
}

define i32 @main() {
check1:
  %a1.0 = load volatile double, ptr @in0, align 8
  %a1.1 = load volatile ptr, ptr @in1
  %r1 = call double @sign_from_memory(double %a1.0, ptr %a1.1)
  %b1 = bitcast double %r1 to i64
  %ok1 = icmp eq i64 %b1, -4602115869219225600
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile double, ptr @in2, align 8
  %a2.1 = load volatile ptr, ptr @in1
  %r2 = call double @size_from_memory(double %a2.0, ptr %a2.1)
  %b2 = bitcast double %r2 to i64
  %ok2 = icmp eq i64 %b2, 4612811918334230528
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile ptr, ptr @in3
  %a3.1 = load volatile ptr, ptr @in4
  %r3 = call float @abs_plus_neg(ptr %a3.0, ptr %a3.1)
  %b3 = bitcast float %r3 to i32
  %ok3 = icmp eq i32 %b3, 1085800448
  br i1 %ok3, label %check4, label %fail
check4:
  %a4.0 = load volatile ptr, ptr @in5
  %a4.1 = load volatile i32, ptr @in6, align 4
  %r4 = call i32 @pick_byte(ptr %a4.0, i32 %a4.1)
  %ok4 = icmp eq i32 %r4, 5
  br i1 %ok4, label %check5, label %fail
check5:
  %a5.0 = load volatile ptr, ptr @in7
  %a5.1 = load volatile i32, ptr @in6, align 4
  %r5 = call i32 @add_half(ptr %a5.0, i32 %a5.1)
  %ok5 = icmp eq i32 %r5, 4661
  br i1 %ok5, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ],
                   [ 5, %check5 ]
  ret i32 %which
}
