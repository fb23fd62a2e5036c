; RUN: %run %s
; Guards against a promoted i8 or i16 being converted, divided, compared, counted or switched on
; while the bits above its width still hold leftovers.

@in0 = global i32 305438721, align 4
@in1 = global i32 -65245, align 4
@in2 = global i32 1431655824, align 4
@in3 = global i32 -1431655931, align 4
@in4 = global i8 -56, align 1
@in5 = global i8 70, align 1
@in6 = global i8 100, align 1
@in7 = global i32 -256, align 4
@in8 = global i32 32517, align 4
@in9 = global i32 11259139, align 4
@in10 = global i32 510, align 4

declare i8 @llvm.ctlz.i8(i8, i1)

define float @to_float(i32 %x) noinline {
  %t = trunc i32 %x to i16
  %r = sitofp i16 %t to float
  ret float %r
}

define i32 @divide(i32 %x, i32 %y) noinline {
  %a = trunc i32 %x to i8
  %b = trunc i32 %y to i8
  %q = sdiv i8 %a, %b
  %r = sext i8 %q to i32
  ret i32 %r
}

define i32 @sum_below(i8 %a, i8 %b) noinline {
  %sum = add i8 %a, %b
  %c = icmp ult i8 %sum, 50
  %r = zext i1 %c to i32
  ret i32 %r
}

define i8 @leading_zeros(i32 %x) noinline {
  %t = trunc i32 %x to i8
  %r = call i8 @llvm.ctlz.i8(i8 %t, i1 false)
  ret i8 %r
}

define i32 @dispatch(i32 %x) noinline {
  %t = trunc i32 %x to i8
  switch i8 %t, label %other [ i8 3, label %three
                               i8 -2, label %minus_two ]
three:
  ret i32 30
minus_two:
  ret i32 20
other:
  ret i32 10
}

define i32 @main() {
check1:
  %a1.0 = load volatile i32, ptr @in0, align 4
  %r1 = call float @to_float(i32 %a1.0)
  %b1 = bitcast float %r1 to i32
  %ok1 = icmp eq i32 %b1, -960496128
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile i32, ptr @in1, align 4
  %r2 = call float @to_float(i32 %a2.0)
  %b2 = bitcast float %r2 to i32
  %ok2 = icmp eq i32 %b2, 1133608960
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile i32, ptr @in2, align 4
  %a3.1 = load volatile i32, ptr @in3, align 4
  %r3 = call i32 @divide(i32 %a3.0, i32 %a3.1)
  %ok3 = icmp eq i32 %r3, -22
  br i1 %ok3, label %check4, label %fail
check4:
  %a4.0 = load volatile i8, ptr @in4, align 1
  %a4.1 = load volatile i8, ptr @in5, align 1
  %r4 = call i32 @sum_below(i8 %a4.0, i8 %a4.1)
  %ok4 = icmp eq i32 %r4, 1
  br i1 %ok4, label %check5, label %fail
check5:
  %a5.0 = load volatile i8, ptr @in6, align 1
  %a5.1 = load volatile i8, ptr @in6, align 1
  %r5 = call i32 @sum_below(i8 %a5.0, i8 %a5.1)
  %ok5 = icmp eq i32 %r5, 0
  br i1 %ok5, label %check6, label %fail
check6:
  %a6.0 = load volatile i32, ptr @in7, align 4
  %r6 = call i8 @leading_zeros(i32 %a6.0)
  %ok6 = icmp eq i8 %r6, 8
  br i1 %ok6, label %check7, label %fail
check7:
  %a7.0 = load volatile i32, ptr @in8, align 4
  %r7 = call i8 @leading_zeros(i32 %a7.0)
  %ok7 = icmp eq i8 %r7, 5
  br i1 %ok7, label %check8, label %fail
check8:
  %a8.0 = load volatile i32, ptr @in9, align 4
  %r8 = call i32 @dispatch(i32 %a8.0)
  %ok8 = icmp eq i32 %r8, 30
  br i1 %ok8, label %check9, label %fail
check9:
  %a9.0 = load volatile i32, ptr @in10, align 4
  %r9 = call i32 @dispatch(i32 %a9.0)
  %ok9 = icmp eq i32 %r9, 20
  br i1 %ok9, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ],
                   [ 5, %check5 ], [ 6, %check6 ], [ 7, %check7 ], [ 8, %check8 ],
                   [ 9, %check9 ]
  ret i32 %which
}
