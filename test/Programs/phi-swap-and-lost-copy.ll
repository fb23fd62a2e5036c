; RUN: %run %s
; Guards against the phis of one block being copied one after another instead of at once, and
; against a back-edge copy overwriting a phi value that is still needed after the loop.

@in0 = global i32 11, align 4
@in1 = global i32 22, align 4
@in2 = global i32 33, align 4
@in3 = global i32 1, align 4
@in4 = global i32 2, align 4
@in5 = global i32 6, align 4
@in6 = global i64 4609434218613702656, align 8
@in7 = global i64 4620693217682128896, align 8
@in8 = global i32 3, align 4
@in9 = global i64 4026531841, align 8

define i32 @rotate_three(i32 %a0, i32 %b0, i32 %c0, i32 %n) noinline {
entry:
  br label %loop
loop:
  %a = phi i32 [ %a0, %entry ], [ %b, %loop ]
  %b = phi i32 [ %b0, %entry ], [ %c, %loop ]
  %c = phi i32 [ %c0, %entry ], [ %a, %loop ]
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  %x = mul i32 %a, 10000
  %y = mul i32 %b, 100
  %xy = add i32 %x, %y
  %r = add i32 %xy, %c
  ret i32 %r
}

define double @swap_doubles(double %a0, double %b0, i32 %n) noinline {
entry:
  br label %loop
loop:
  %a = phi double [ %a0, %entry ], [ %b, %loop ]
  %b = phi double [ %b0, %entry ], [ %a, %loop ]
  %left = phi i32 [ %n, %entry ], [ %less, %loop ]
  %less = sub i32 %left, 1
  %more = icmp ne i32 %less, 0
  br i1 %more, label %loop, label %done
done:
  %r = fsub double %a, %b
  ret double %r
}

define i64 @previous_value(i64 %start, i32 %n) noinline {
entry:
  br label %loop
loop:
  %x = phi i64 [ %start, %entry ], [ %grown, %loop ]
  %left = phi i32 [ %n, %entry ], [ %less, %loop ]
  %triple = mul i64 %x, 3
  %grown = add i64 %triple, 1
  %less = sub i32 %left, 1
  %more = icmp ne i32 %less, 0
  br i1 %more, label %loop, label %done
done:
  ret i64 %x
}

define i32 @main() {
check1:
  %a1.0 = load volatile i32, ptr @in0, align 4
  %a1.1 = load volatile i32, ptr @in1, align 4
  %a1.2 = load volatile i32, ptr @in2, align 4
  %a1.3 = load volatile i32, ptr @in3, align 4
  %r1 = call i32 @rotate_three(i32 %a1.0, i32 %a1.1, i32 %a1.2, i32 %a1.3)
  %ok1 = icmp eq i32 %r1, 112233
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile i32, ptr @in0, align 4
  %a2.1 = load volatile i32, ptr @in1, align 4
  %a2.2 = load volatile i32, ptr @in2, align 4
  %a2.3 = load volatile i32, ptr @in4, align 4
  %r2 = call i32 @rotate_three(i32 %a2.0, i32 %a2.1, i32 %a2.2, i32 %a2.3)
  %ok2 = icmp eq i32 %r2, 223311
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile i32, ptr @in0, align 4
  %a3.1 = load volatile i32, ptr @in1, align 4
  %a3.2 = load volatile i32, ptr @in2, align 4
  %a3.3 = load volatile i32, ptr @in5, align 4
  %r3 = call i32 @rotate_three(i32 %a3.0, i32 %a3.1, i32 %a3.2, i32 %a3.3)
  %ok3 = icmp eq i32 %r3, 331122
  br i1 %ok3, label %check4, label %fail
check4:
  %a4.0 = load volatile double, ptr @in6, align 8
  %a4.1 = load volatile double, ptr @in7, align 8
  %a4.2 = load volatile i32, ptr @in4, align 4
  %r4 = call double @swap_doubles(double %a4.0, double %a4.1, i32 %a4.2)
  %b4 = bitcast double %r4 to i64
  %ok4 = icmp eq i64 %b4, 4619004367821864960
  br i1 %ok4, label %check5, label %fail
check5:
  %a5.0 = load volatile double, ptr @in6, align 8
  %a5.1 = load volatile double, ptr @in7, align 8
  %a5.2 = load volatile i32, ptr @in8, align 4
  %r5 = call double @swap_doubles(double %a5.0, double %a5.1, i32 %a5.2)
  %b5 = bitcast double %r5 to i64
  %ok5 = icmp eq i64 %b5, -4604367669032910848
  br i1 %ok5, label %check6, label %fail
check6:
  %a6.0 = load volatile i64, ptr @in9, align 8
  %a6.1 = load volatile i32, ptr @in3, align 4
  %r6 = call i64 @previous_value(i64 %a6.0, i32 %a6.1)
  %ok6 = icmp eq i64 %r6, 4026531841
  br i1 %ok6, label %check7, label %fail
check7:
  %a7.0 = load volatile i64, ptr @in9, align 8
  %a7.1 = load volatile i32, ptr @in5, align 4
  %r7 = call i64 @previous_value(i64 %a7.0, i32 %a7.1)
  %ok7 = icmp eq i64 %r7, 978447237484
  br i1 %ok7, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ],
                   [ 5, %check5 ], [ 6, %check6 ], [ 7, %check7 ]
  ret i32 %which
}
