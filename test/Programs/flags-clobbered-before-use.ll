; RUN: %run %s
; Guards against condition flags being overwritten between definition and use by zeroing a
; register, by other arithmetic, by a second compare or by a call.

@in0 = global i32 -2147483648, align 4
@in1 = global i32 3, align 4
@in2 = global i32 8, align 4

@sink = global i32 0

declare { i32, i1 } @llvm.ssub.with.overflow.i32(i32, i32)

define i32 @zero_on_overflow(i32 %a, i32 %b) noinline {
  %p = call { i32, i1 } @llvm.ssub.with.overflow.i32(i32 %a, i32 %b)
  %over = extractvalue { i32, i1 } %p, 1
  %r = select i1 %over, i32 0, i32 900
  ret i32 %r
}

define i32 @interleaved(i32 %a, i32 %b) noinline {
  %below = icmp ult i32 %a, %b
  %sum = add i32 %a, %b
  %negative = icmp slt i32 %sum, 0
  %x = select i1 %below, i32 %sum, i32 0
  %y = select i1 %negative, i32 %x, i32 17
  %z = xor i32 %y, %b
  %r = select i1 %below, i32 %z, i32 %y
  ret i32 %r
}

define void @scramble(i32 %a) noinline {
  %c = icmp sgt i32 %a, 1
  %z = zext i1 %c to i32
  store volatile i32 %z, ptr @sink
  ret void
}

define i32 @across_call(i32 %a, i32 %b) noinline {
  %same = icmp eq i32 %a, %b
  %first = select i1 %same, i32 2, i32 1
  call void @scramble(i32 %first)
  br i1 %same, label %yes, label %no
yes:
  ret i32 41
no:
  ret i32 42
}

define i32 @main() {
check1:
  %a1.0 = load volatile i32, ptr @in0, align 4
  %a1.1 = load volatile i32, ptr @in1, align 4
  %r1 = call i32 @zero_on_overflow(i32 %a1.0, i32 %a1.1)
  %ok1 = icmp eq i32 %r1, 0
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile i32, ptr @in2, align 4
  %a2.1 = load volatile i32, ptr @in1, align 4
  %r2 = call i32 @zero_on_overflow(i32 %a2.0, i32 %a2.1)
  %ok2 = icmp eq i32 %r2, 900
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile i32, ptr @in1, align 4
  %a3.1 = load volatile i32, ptr @in2, align 4
  %r3 = call i32 @interleaved(i32 %a3.0, i32 %a3.1)
  %ok3 = icmp eq i32 %r3, 25
  br i1 %ok3, label %check4, label %fail
check4:
  %a4.0 = load volatile i32, ptr @in2, align 4
  %a4.1 = load volatile i32, ptr @in1, align 4
  %r4 = call i32 @interleaved(i32 %a4.0, i32 %a4.1)
  %ok4 = icmp eq i32 %r4, 17
  br i1 %ok4, label %check5, label %fail
check5:
  %a5.0 = load volatile i32, ptr @in1, align 4
  %a5.1 = load volatile i32, ptr @in0, align 4
  %r5 = call i32 @interleaved(i32 %a5.0, i32 %a5.1)
  %ok5 = icmp eq i32 %r5, 3
  br i1 %ok5, label %check6, label %fail
check6:
  %a6.0 = load volatile i32, ptr @in0, align 4
  %a6.1 = load volatile i32, ptr @in1, align 4
  %r6 = call i32 @interleaved(i32 %a6.0, i32 %a6.1)
  %ok6 = icmp eq i32 %r6, 0
  br i1 %ok6, label %check7, label %fail
check7:
  %a7.0 = load volatile i32, ptr @in2, align 4
  %a7.1 = load volatile i32, ptr @in2, align 4
  %r7 = call i32 @across_call(i32 %a7.0, i32 %a7.1)
  %ok7 = icmp eq i32 %r7, 41
  br i1 %ok7, label %check8, label %fail
check8:
  %a8.0 = load volatile i32, ptr @in2, align 4
  %a8.1 = load volatile i32, ptr @in1, align 4
  %r8 = call i32 @across_call(i32 %a8.0, i32 %a8.1)
  %ok8 = icmp eq i32 %r8, 42
  br i1 %ok8, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ],
                   [ 5, %check5 ], [ 6, %check6 ], [ 7, %check7 ], [ 8, %check8 ]
  ret i32 %which
}
