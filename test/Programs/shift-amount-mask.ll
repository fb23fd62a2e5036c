; RUN: %run %s
; Guards against an explicit mask on a shift amount being dropped because the hardware masks too,
; though by another width, and against narrow rotates done at register width.

@in0 = global i8 -109, align 1
@in1 = global i8 8, align 1
@in2 = global i8 27, align 1
@in3 = global i16 -28108, align 2
@in4 = global i16 16, align 2
@in5 = global i16 21, align 2
@in6 = global i32 -1842063752, align 4
@in7 = global i32 32, align 4
@in8 = global i32 99, align 4
@in9 = global i64 6747870840, align 8
@in10 = global i64 37, align 8
@in11 = global i8 0, align 1
@in12 = global i8 11, align 1

declare i8 @llvm.fshl.i8(i8, i8, i8)

define i8 @shl8(i8 %x, i8 %n) noinline {
  %m = and i8 %n, 7
  %r = shl i8 %x, %m
  ret i8 %r
}

define i16 @ashr16(i16 %x, i16 %n) noinline {
  %m = and i16 %n, 15
  %r = ashr i16 %x, %m
  ret i16 %r
}

define i32 @lshr32(i32 %x, i32 %n) noinline {
  %m = and i32 %n, 31
  %r = lshr i32 %x, %m
  ret i32 %r
}

define i64 @shl64_by_five_bits(i64 %x, i64 %n) noinline {
  %m = and i64 %n, 31
  %r = shl i64 %x, %m
  ret i64 %r
}

define i8 @rotate8(i8 %x, i8 %n) noinline {
  %r = call i8 @llvm.fshl.i8(i8 %x, i8 %x, i8 %n)
  ret i8 %r
}

define i32 @main() {
check1:
  %a1.0 = load volatile i8, ptr @in0, align 1
  %a1.1 = load volatile i8, ptr @in1, align 1
  %r1 = call i8 @shl8(i8 %a1.0, i8 %a1.1)
  %ok1 = icmp eq i8 %r1, -109
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile i8, ptr @in0, align 1
  %a2.1 = load volatile i8, ptr @in2, align 1
  %r2 = call i8 @shl8(i8 %a2.0, i8 %a2.1)
  %ok2 = icmp eq i8 %r2, -104
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile i16, ptr @in3, align 2
  %a3.1 = load volatile i16, ptr @in4, align 2
  %r3 = call i16 @ashr16(i16 %a3.0, i16 %a3.1)
  %ok3 = icmp eq i16 %r3, -28108
  br i1 %ok3, label %check4, label %fail
check4:
  %a4.0 = load volatile i16, ptr @in3, align 2
  %a4.1 = load volatile i16, ptr @in5, align 2
  %r4 = call i16 @ashr16(i16 %a4.0, i16 %a4.1)
  %ok4 = icmp eq i16 %r4, -879
  br i1 %ok4, label %check5, label %fail
check5:
  %a5.0 = load volatile i32, ptr @in6, align 4
  %a5.1 = load volatile i32, ptr @in7, align 4
  %r5 = call i32 @lshr32(i32 %a5.0, i32 %a5.1)
  %ok5 = icmp eq i32 %r5, -1842063752
  br i1 %ok5, label %check6, label %fail
check6:
  %a6.0 = load volatile i32, ptr @in6, align 4
  %a6.1 = load volatile i32, ptr @in8, align 4
  %r6 = call i32 @lshr32(i32 %a6.0, i32 %a6.1)
  %ok6 = icmp eq i32 %r6, 306612943
  br i1 %ok6, label %check7, label %fail
check7:
  %a7.0 = load volatile i64, ptr @in9, align 8
  %a7.1 = load volatile i64, ptr @in10, align 8
  %r7 = call i64 @shl64_by_five_bits(i64 %a7.0, i64 %a7.1)
  %ok7 = icmp eq i64 %r7, 215931866880
  br i1 %ok7, label %check8, label %fail
check8:
  %a8.0 = load volatile i8, ptr @in0, align 1
  %a8.1 = load volatile i8, ptr @in11, align 1
  %r8 = call i8 @rotate8(i8 %a8.0, i8 %a8.1)
  %ok8 = icmp eq i8 %r8, -109
  br i1 %ok8, label %check9, label %fail
check9:
  %a9.0 = load volatile i8, ptr @in0, align 1
  %a9.1 = load volatile i8, ptr @in12, align 1
  %r9 = call i8 @rotate8(i8 %a9.0, i8 %a9.1)
  %ok9 = icmp eq i8 %r9, -100
  br i1 %ok9, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ],
                   [ 5, %check5 ], [ 6, %check6 ], [ 7, %check7 ], [ 8, %check8 ],
                   [ 9, %check9 ]
  ret i32 %which
}
