; RUN: %run %s
; Guards against a vector whose defined or demanded lanes agree being taken for a full splat, so
; that a later shuffle is dropped or reads an undefined lane. No undefined lane reaches a result.

@in0 = global i16 -16657, align 2
@in1 = global i16 -31711, align 2
@in2 = global i16 -3856, align 2
@in3 = global i16 1792, align 2

define i64 @spread_last(i16 %x) noinline {
  %v = insertelement <4 x i16> undef, i16 %x, i32 3
  %part = shufflevector <4 x i16> %v, <4 x i16> undef, <4 x i32> <i32 poison, i32 3, i32 poison, i32 3>
  %full = shufflevector <4 x i16> %part, <4 x i16> undef, <4 x i32> <i32 1, i32 1, i32 3, i32 1>
  %r = bitcast <4 x i16> %full to i64
  ret i64 %r
}

define i64 @nested(i16 %x, i16 %y) noinline {
  %v0 = insertelement <4 x i16> undef, i16 %x, i32 1
  %v1 = insertelement <4 x i16> %v0, i16 %y, i32 2
  %a = shufflevector <4 x i16> %v1, <4 x i16> undef, <4 x i32> <i32 1, i32 1, i32 2, i32 2>
  %b = lshr <4 x i16> %a, <i16 0, i16 3, i16 0, i16 5>
  %c = shufflevector <4 x i16> %b, <4 x i16> undef, <4 x i32> <i32 poison, i32 1, i32 3, i32 3>
  %d = shufflevector <4 x i16> %c, <4 x i16> <i16 9, i16 10, i16 11, i16 12>, <4 x i32> <i32 2, i32 5, i32 1, i32 3>
  %r = bitcast <4 x i16> %d to i64
  ret i64 %r
}

define i32 @main() {
check1:
  %a1.0 = load volatile i16, ptr @in0, align 2
  %r1 = call i64 @spread_last(i16 %a1.0)
  %ok1 = icmp eq i64 %r1, -4688318750159552785
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile i16, ptr @in1, align 2
  %a2.1 = load volatile i16, ptr @in2, align 2
  %r2 = call i64 @nested(i16 %a2.0, i16 %a2.1)
  %ok2 = icmp eq i64 %r2, 542420439243818887
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile i16, ptr @in3, align 2
  %a3.1 = load volatile i16, ptr @in3, align 2
  %r3 = call i64 @nested(i16 %a3.0, i16 %a3.1)
  %ok3 = icmp eq i64 %r3, 15763560769126456
  br i1 %ok3, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ]
  ret i32 %which
}
