; RUN: %run %s
; Guards against the undef half of a concatenation being strengthened to poison, or the halves
; changing places. Every undef lane is masked to a fixed value or left unselected.

@in0 = global i16 -32477, align 2
@in1 = global i16 -292, align 2
@in2 = global i16 32476, align 2
@in3 = global i16 -24142, align 2
@in4 = global i16 -15404, align 2

define i64 @mask_upper(i16 %x, i16 %y) noinline {
  %a = insertelement <2 x i16> undef, i16 %x, i32 0
  %b = insertelement <2 x i16> %a, i16 %y, i32 1
  %c = shufflevector <2 x i16> %b, <2 x i16> undef, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %m = and <4 x i16> %c, <i16 -1, i16 4095, i16 0, i16 0>
  %r = bitcast <4 x i16> %m to i64
  ret i64 %r
}

define i64 @fill_lower(i16 %x, i16 %y) noinline {
  %a = insertelement <2 x i16> undef, i16 %x, i32 0
  %b = insertelement <2 x i16> %a, i16 %y, i32 1
  %c = shufflevector <2 x i16> undef, <2 x i16> %b, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %w = bitcast <4 x i16> %c to i64
  %r = or i64 %w, 4294967295
  ret i64 %r
}

define i64 @join_quarters(i16 %x, i16 %y) noinline {
  %a = bitcast i16 %x to <2 x i8>
  %b = bitcast i16 %y to <2 x i8>
  %lo = shufflevector <2 x i8> %a, <2 x i8> undef, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %hi = shufflevector <2 x i8> undef, <2 x i8> %b, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %all = shufflevector <4 x i8> %lo, <4 x i8> %hi, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %pick = shufflevector <8 x i8> %all, <8 x i8> zeroinitializer, <8 x i32> <i32 7, i32 0, i32 8, i32 6, i32 1, i32 8, i32 0, i32 7>
  %r = bitcast <8 x i8> %pick to i64
  ret i64 %r
}

define i32 @main() {
check1:
  %a1.0 = load volatile i16, ptr @in0, align 2
  %a1.1 = load volatile i16, ptr @in1, align 2
  %r1 = call i64 @mask_upper(i16 %a1.0, i16 %a1.1)
  %ok1 = icmp eq i64 %r1, 249332003
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile i16, ptr @in0, align 2
  %a2.1 = load volatile i16, ptr @in2, align 2
  %r2 = call i64 @fill_lower(i16 %a2.0, i16 %a2.1)
  %ok2 = icmp eq i64 %r2, 9141323335274070015
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile i16, ptr @in3, align 2
  %a3.1 = load volatile i16, ptr @in4, align 2
  %r3 = call i64 @join_quarters(i16 %a3.0, i16 %a3.1)
  %ok3 = icmp eq i64 %r3, -4345409995412557117
  br i1 %ok3, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ]
  ret i32 %which
}
