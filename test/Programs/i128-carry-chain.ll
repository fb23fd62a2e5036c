; RUN: %run %s
; Guards against a carry or borrow being lost or inverted between the register-sized parts of an
; i128, including the carry out of the top part.

@in0 = global i128 79228162514264337593543950335, align 8
@in1 = global i128 1, align 8
@in2 = global i128 9223372036854775808, align 8
@in3 = global i128 5, align 8
@in4 = global i128 79228162514264337593543950336, align 8
@in5 = global i128 0, align 8
@in6 = global i128 18446744073709551616, align 8
@in7 = global i128 -1, align 8
@in8 = global i128 -2, align 8

declare { i128, i1 } @llvm.uadd.with.overflow.i128(i128, i128)

define i128 @plus(i128 %a, i128 %b) noinline {
  %r = add i128 %a, %b
  ret i128 %r
}

define i128 @minus(i128 %a, i128 %b) noinline {
  %r = sub i128 %a, %b
  ret i128 %r
}

define i128 @end_around(i128 %a, i128 %b) noinline {
  %p = call { i128, i1 } @llvm.uadd.with.overflow.i128(i128 %a, i128 %b)
  %sum = extractvalue { i128, i1 } %p, 0
  %carry = extractvalue { i128, i1 } %p, 1
  %c = zext i1 %carry to i128
  %r = add i128 %sum, %c
  ret i128 %r
}

define i32 @less(i128 %a, i128 %b) noinline {
  %c = icmp slt i128 %a, %b
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @main() {
check1:
  %a1.0 = load volatile i128, ptr @in0, align 8
  %a1.1 = load volatile i128, ptr @in1, align 8
  %r1 = call i128 @plus(i128 %a1.0, i128 %a1.1)
  %ok1 = icmp eq i128 %r1, 79228162514264337593543950336
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile i128, ptr @in2, align 8
  %a2.1 = load volatile i128, ptr @in2, align 8
  %r2 = call i128 @plus(i128 %a2.0, i128 %a2.1)
  %ok2 = icmp eq i128 %r2, 18446744073709551616
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile i128, ptr @in3, align 8
  %a3.1 = load volatile i128, ptr @in1, align 8
  %r3 = call i128 @plus(i128 %a3.0, i128 %a3.1)
  %ok3 = icmp eq i128 %r3, 6
  br i1 %ok3, label %check4, label %fail
check4:
  %a4.0 = load volatile i128, ptr @in4, align 8
  %a4.1 = load volatile i128, ptr @in1, align 8
  %r4 = call i128 @minus(i128 %a4.0, i128 %a4.1)
  %ok4 = icmp eq i128 %r4, 79228162514264337593543950335
  br i1 %ok4, label %check5, label %fail
check5:
  %a5.0 = load volatile i128, ptr @in5, align 8
  %a5.1 = load volatile i128, ptr @in6, align 8
  %r5 = call i128 @minus(i128 %a5.0, i128 %a5.1)
  %ok5 = icmp eq i128 %r5, -18446744073709551616
  br i1 %ok5, label %check6, label %fail
check6:
  %a6.0 = load volatile i128, ptr @in7, align 8
  %a6.1 = load volatile i128, ptr @in6, align 8
  %r6 = call i128 @end_around(i128 %a6.0, i128 %a6.1)
  %ok6 = icmp eq i128 %r6, 18446744073709551616
  br i1 %ok6, label %check7, label %fail
check7:
  %a7.0 = load volatile i128, ptr @in8, align 8
  %a7.1 = load volatile i128, ptr @in1, align 8
  %r7 = call i128 @end_around(i128 %a7.0, i128 %a7.1)
  %ok7 = icmp eq i128 %r7, -1
  br i1 %ok7, label %check8, label %fail
check8:
  %a8.0 = load volatile i128, ptr @in1, align 8
  %a8.1 = load volatile i128, ptr @in2, align 8
  %r8 = call i32 @less(i128 %a8.0, i128 %a8.1)
  %ok8 = icmp eq i32 %r8, 1
  br i1 %ok8, label %check9, label %fail
check9:
  %a9.0 = load volatile i128, ptr @in7, align 8
  %a9.1 = load volatile i128, ptr @in1, align 8
  %r9 = call i32 @less(i128 %a9.0, i128 %a9.1)
  %ok9 = icmp eq i32 %r9, 1
  br i1 %ok9, label %check10, label %fail
check10:
  %a10.0 = load volatile i128, ptr @in6, align 8
  %a10.1 = load volatile i128, ptr @in2, align 8
  %r10 = call i32 @less(i128 %a10.0, i128 %a10.1)
  %ok10 = icmp eq i32 %r10, 0
  br i1 %ok10, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ],
                   [ 5, %check5 ], [ 6, %check6 ], [ 7, %check7 ], [ 8, %check8 ],
                   [ 9, %check9 ], [ 10, %check10 ]
  ret i32 %which
}
