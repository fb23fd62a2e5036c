; RUN: %run %s
; Guards against CSE merging a plain operation into its nsw, nuw or exact twin while keeping the
; flag. The flagged twin is poison for these inputs but is only stored, never read.

@in0 = global i32 2147483632, align 4
@in1 = global i32 5, align 4
@in2 = global i32 -16, align 4
@in3 = global i32 32, align 4
@in4 = global i32 -1412567278, align 4
@in5 = global i32 4663, align 4

@sink = global i32 0

define i32 @twin_nsw(i32 %x) noinline {
  %flagged = add nsw i32 %x, 100
  store i32 %flagged, ptr @sink
  %plain = add i32 %x, 100
  %wide = sext i32 %plain to i64
  %top = lshr i64 %wide, 32
  %r = trunc i64 %top to i32
  ret i32 %r
}

define i32 @twin_nuw(i32 %x, i32 %y) noinline {
  %flagged = add nuw i32 %x, %y
  store i32 %flagged, ptr @sink
  %plain = add i32 %x, %y
  %carry = icmp ult i32 %plain, %x
  %r = zext i1 %carry to i32
  ret i32 %r
}

define i32 @twin_made_by_folding(i32 %x) noinline {
  %flagged = shl nuw i32 %x, 8
  store i32 %flagged, ptr @sink
  %plain = mul i32 %x, 256
  %r = lshr i32 %plain, 8
  ret i32 %r
}

define i32 @twin_exact(i32 %x) noinline {
  %flagged = lshr exact i32 %x, 4
  store i32 %flagged, ptr @sink
  %plain = udiv i32 %x, 16
  %r = shl i32 %plain, 4
  ret i32 %r
}

define i32 @main() {
check1:
  %a1.0 = load volatile i32, ptr @in0, align 4
  %r1 = call i32 @twin_nsw(i32 %a1.0)
  %ok1 = icmp eq i32 %r1, -1
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile i32, ptr @in1, align 4
  %r2 = call i32 @twin_nsw(i32 %a2.0)
  %ok2 = icmp eq i32 %r2, 0
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile i32, ptr @in2, align 4
  %a3.1 = load volatile i32, ptr @in3, align 4
  %r3 = call i32 @twin_nuw(i32 %a3.0, i32 %a3.1)
  %ok3 = icmp eq i32 %r3, 1
  br i1 %ok3, label %check4, label %fail
check4:
  %a4.0 = load volatile i32, ptr @in2, align 4
  %a4.1 = load volatile i32, ptr @in1, align 4
  %r4 = call i32 @twin_nuw(i32 %a4.0, i32 %a4.1)
  %ok4 = icmp eq i32 %r4, 0
  br i1 %ok4, label %check5, label %fail
check5:
  %a5.0 = load volatile i32, ptr @in4, align 4
  %r5 = call i32 @twin_made_by_folding(i32 %a5.0)
  %ok5 = icmp eq i32 %r5, 13496082
  br i1 %ok5, label %check6, label %fail
check6:
  %a6.0 = load volatile i32, ptr @in5, align 4
  %r6 = call i32 @twin_exact(i32 %a6.0)
  %ok6 = icmp eq i32 %r6, 4656
  br i1 %ok6, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ],
                   [ 5, %check5 ], [ 6, %check6 ]
  ret i32 %which
}
