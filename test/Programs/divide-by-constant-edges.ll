; RUN: %run %s
; Guards against shift and magic-multiply forms of division being wrong for the most negative
; divisor, negative powers of two, multipliers that need an extra bit, and extreme dividends.

@in0 = global i32 -2147483648, align 4
@in1 = global i32 -2147483647, align 4
@in2 = global i64 -9223372036854775808, align 8
@in3 = global i32 -7, align 4
@in4 = global i32 -17, align 4
@in5 = global i32 2147483647, align 4
@in6 = global i32 -1, align 4
@in7 = global i32 -5, align 4
@in8 = global i64 -1, align 8
@in9 = global i8 -128, align 1

define i32 @sdiv_min(i32 %x) noinline {
  %r = sdiv i32 %x, -2147483648
  ret i32 %r
}

define i64 @sdiv_min64(i64 %x) noinline {
  %r = sdiv i64 %x, -9223372036854775808
  ret i64 %r
}

define i32 @sdiv_minus8(i32 %x) noinline {
  %r = sdiv i32 %x, -8
  ret i32 %r
}

define i32 @srem_16(i32 %x) noinline {
  %r = srem i32 %x, 16
  ret i32 %r
}

define i32 @sdiv_7(i32 %x) noinline {
  %r = sdiv i32 %x, 7
  ret i32 %r
}

define i32 @udiv_7(i32 %x) noinline {
  %r = udiv i32 %x, 7
  ret i32 %r
}

define i32 @udiv_huge(i32 %x) noinline {
  %r = udiv i32 %x, -2147483647
  ret i32 %r
}

define i64 @urem_10(i64 %x) noinline {
  %r = urem i64 %x, 10
  ret i64 %r
}

define i8 @sdiv_minus3_byte(i8 %x) noinline {
  %r = sdiv i8 %x, -3
  ret i8 %r
}

define i32 @main() {
check1:
  %a1.0 = load volatile i32, ptr @in0, align 4
  %r1 = call i32 @sdiv_min(i32 %a1.0)
  %ok1 = icmp eq i32 %r1, 1
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile i32, ptr @in1, align 4
  %r2 = call i32 @sdiv_min(i32 %a2.0)
  %ok2 = icmp eq i32 %r2, 0
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile i64, ptr @in2, align 8
  %r3 = call i64 @sdiv_min64(i64 %a3.0)
  %ok3 = icmp eq i64 %r3, 1
  br i1 %ok3, label %check4, label %fail
check4:
  %a4.0 = load volatile i32, ptr @in0, align 4
  %r4 = call i32 @sdiv_minus8(i32 %a4.0)
  %ok4 = icmp eq i32 %r4, 268435456
  br i1 %ok4, label %check5, label %fail
check5:
  %a5.0 = load volatile i32, ptr @in3, align 4
  %r5 = call i32 @sdiv_minus8(i32 %a5.0)
  %ok5 = icmp eq i32 %r5, 0
  br i1 %ok5, label %check6, label %fail
check6:
  %a6.0 = load volatile i32, ptr @in4, align 4
  %r6 = call i32 @srem_16(i32 %a6.0)
  %ok6 = icmp eq i32 %r6, -1
  br i1 %ok6, label %check7, label %fail
check7:
  %a7.0 = load volatile i32, ptr @in0, align 4
  %r7 = call i32 @sdiv_7(i32 %a7.0)
  %ok7 = icmp eq i32 %r7, -306783378
  br i1 %ok7, label %check8, label %fail
check8:
  %a8.0 = load volatile i32, ptr @in5, align 4
  %r8 = call i32 @sdiv_7(i32 %a8.0)
  %ok8 = icmp eq i32 %r8, 306783378
  br i1 %ok8, label %check9, label %fail
check9:
  %a9.0 = load volatile i32, ptr @in6, align 4
  %r9 = call i32 @udiv_7(i32 %a9.0)
  %ok9 = icmp eq i32 %r9, 613566756
  br i1 %ok9, label %check10, label %fail
check10:
  %a10.0 = load volatile i32, ptr @in7, align 4
  %r10 = call i32 @udiv_7(i32 %a10.0)
  %ok10 = icmp eq i32 %r10, 613566755
  br i1 %ok10, label %check11, label %fail
check11:
  %a11.0 = load volatile i32, ptr @in6, align 4
  %r11 = call i32 @udiv_huge(i32 %a11.0)
  %ok11 = icmp eq i32 %r11, 1
  br i1 %ok11, label %check12, label %fail
check12:
  %a12.0 = load volatile i64, ptr @in8, align 8
  %r12 = call i64 @urem_10(i64 %a12.0)
  %ok12 = icmp eq i64 %r12, 5
  br i1 %ok12, label %check13, label %fail
check13:
  %a13.0 = load volatile i8, ptr @in9, align 1
  %r13 = call i8 @sdiv_minus3_byte(i8 %a13.0)
  %ok13 = icmp eq i8 %r13, 42
  br i1 %ok13, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ],
                   [ 5, %check5 ], [ 6, %check6 ], [ 7, %check7 ], [ 8, %check8 ],
                   [ 9, %check9 ], [ 10, %check10 ], [ 11, %check11 ], [ 12, %check12 ],
                   [ 13, %check13 ]
  ret i32 %which
}
