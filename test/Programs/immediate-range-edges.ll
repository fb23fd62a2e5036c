; RUN: %run %s
; Guards against constants just inside or outside 12-bit and 32-bit immediate fields being
; truncated, wrongly sign-extended, or overflowing when negated or adjusted by one.

@in0 = global i64 2047, align 8
@in1 = global i64 2048, align 8
@in2 = global i64 4096, align 8
@in3 = global i64 -4095, align 8
@in4 = global i64 2147483648, align 8
@in5 = global i64 4294967295, align 8
@in6 = global i64 -2147483649, align 8
@in7 = global i64 -9223372036854775808, align 8

define i32 @compare_all(i64 %x) noinline {
  %c0 = icmp slt i64 %x, 2047
  %s0 = select i1 %c0, i32 1, i32 0
  %c1 = icmp sle i64 %x, 2047
  %s1 = select i1 %c1, i32 2, i32 0
  %m1 = or i32 %s0, %s1
  %c2 = icmp sgt i64 %x, -2049
  %s2 = select i1 %c2, i32 4, i32 0
  %m2 = or i32 %m1, %s2
  %c3 = icmp ult i64 %x, 4096
  %s3 = select i1 %c3, i32 8, i32 0
  %m3 = or i32 %m2, %s3
  %c4 = icmp ule i64 %x, 4096
  %s4 = select i1 %c4, i32 16, i32 0
  %m4 = or i32 %m3, %s4
  %c5 = icmp eq i64 %x, -4095
  %s5 = select i1 %c5, i32 32, i32 0
  %m5 = or i32 %m4, %s5
  %c6 = icmp ugt i64 %x, 16773120
  %s6 = select i1 %c6, i32 64, i32 0
  %m6 = or i32 %m5, %s6
  %c7 = icmp sge i64 %x, 2147483648
  %s7 = select i1 %c7, i32 128, i32 0
  %m7 = or i32 %m6, %s7
  %c8 = icmp ult i64 %x, 4294967295
  %s8 = select i1 %c8, i32 256, i32 0
  %m8 = or i32 %m7, %s8
  %c9 = icmp sgt i64 %x, -2147483649
  %s9 = select i1 %c9, i32 512, i32 0
  %m9 = or i32 %m8, %s9
  %c10 = icmp eq i64 %x, -9223372036854775808
  %s10 = select i1 %c10, i32 1024, i32 0
  %m10 = or i32 %m9, %s10
  %c11 = icmp sle i64 %x, 9223372036854775807
  %s11 = select i1 %c11, i32 2048, i32 0
  %m11 = or i32 %m10, %s11
  ret i32 %m11
}

define i64 @add_2048(i64 %x) noinline {
  %r = add i64 %x, 2048
  ret i64 %r
}

define i64 @sub_min32(i64 %x) noinline {
  %r = sub i64 %x, -2147483648
  ret i64 %r
}

define i64 @add_near_2g(i64 %x) noinline {
  %r = add i64 %x, 2147481600
  ret i64 %r
}

define i64 @and_bit31_up(i64 %x) noinline {
  %r = and i64 %x, 4294967168
  ret i64 %r
}

define i32 @main() {
check1:
  %a1.0 = load volatile i64, ptr @in0, align 8
  %r1 = call i32 @compare_all(i64 %a1.0)
  %ok1 = icmp eq i32 %r1, 2846
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile i64, ptr @in1, align 8
  %r2 = call i32 @compare_all(i64 %a2.0)
  %ok2 = icmp eq i32 %r2, 2844
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile i64, ptr @in2, align 8
  %r3 = call i32 @compare_all(i64 %a3.0)
  %ok3 = icmp eq i32 %r3, 2836
  br i1 %ok3, label %check4, label %fail
check4:
  %a4.0 = load volatile i64, ptr @in3, align 8
  %r4 = call i32 @compare_all(i64 %a4.0)
  %ok4 = icmp eq i32 %r4, 2659
  br i1 %ok4, label %check5, label %fail
check5:
  %a5.0 = load volatile i64, ptr @in4, align 8
  %r5 = call i32 @compare_all(i64 %a5.0)
  %ok5 = icmp eq i32 %r5, 3012
  br i1 %ok5, label %check6, label %fail
check6:
  %a6.0 = load volatile i64, ptr @in5, align 8
  %r6 = call i32 @compare_all(i64 %a6.0)
  %ok6 = icmp eq i32 %r6, 2756
  br i1 %ok6, label %check7, label %fail
check7:
  %a7.0 = load volatile i64, ptr @in6, align 8
  %r7 = call i32 @compare_all(i64 %a7.0)
  %ok7 = icmp eq i32 %r7, 2115
  br i1 %ok7, label %check8, label %fail
check8:
  %a8.0 = load volatile i64, ptr @in7, align 8
  %r8 = call i32 @compare_all(i64 %a8.0)
  %ok8 = icmp eq i32 %r8, 3139
  br i1 %ok8, label %check9, label %fail
check9:
  %a9.0 = load volatile i64, ptr @in3, align 8
  %r9 = call i64 @add_2048(i64 %a9.0)
  %ok9 = icmp eq i64 %r9, -2047
  br i1 %ok9, label %check10, label %fail
check10:
  %a10.0 = load volatile i64, ptr @in3, align 8
  %r10 = call i64 @sub_min32(i64 %a10.0)
  %ok10 = icmp eq i64 %r10, 2147479553
  br i1 %ok10, label %check11, label %fail
check11:
  %a11.0 = load volatile i64, ptr @in3, align 8
  %r11 = call i64 @add_near_2g(i64 %a11.0)
  %ok11 = icmp eq i64 %r11, 2147477505
  br i1 %ok11, label %check12, label %fail
check12:
  %a12.0 = load volatile i64, ptr @in3, align 8
  %r12 = call i64 @and_bit31_up(i64 %a12.0)
  %ok12 = icmp eq i64 %r12, 4294963200
  br i1 %ok12, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ],
                   [ 5, %check5 ], [ 6, %check6 ], [ 7, %check7 ], [ 8, %check8 ],
                   [ 9, %check9 ], [ 10, %check10 ], [ 11, %check11 ], [ 12, %check12 ]
  ret i32 %which
}
