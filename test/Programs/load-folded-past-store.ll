; RUN: %run %s
; Guards against a load that is folded into a later user, or merged with its neighbours, being
; performed after a store that may overwrite it.

@in0 = global ptr @mem
@in1 = global i32 7, align 4
@in2 = global ptr getelementptr (i8, ptr @mem, i32 4)
@in3 = global ptr getelementptr (i8, ptr @mem, i32 8)
@in4 = global i32 9, align 4
@in5 = global ptr getelementptr (i8, ptr @mem, i32 12)
@in6 = global ptr getelementptr (i8, ptr @mem, i32 14)
@in7 = global i8 85, align 1
@in8 = global ptr getelementptr (i8, ptr @mem, i32 16)
@in9 = global i8 17, align 1
@in10 = global ptr getelementptr (i8, ptr @mem, i32 20)
@in11 = global i32 5, align 4
@in12 = global ptr getelementptr (i8, ptr @mem, i32 24)
@in13 = global i32 1749229305, align 4

@mem = global [32 x i8] c"\81\A6\CB\F0\15\3A\5F\84\A9\CE\F3\18\3D\62\87\AC\D1\F6\1B\40\65\8A\AF\D4\F9\1E\43\68\8D\B2\D7\FC", align 8

define i32 @add_old(ptr %p, ptr %q, i32 %v) noinline {
  %old = load i32, ptr %p, align 4
  store i32 %v, ptr %q, align 4
  %r = add i32 %v, %old
  ret i32 %r
}

define i32 @gather_old(ptr %p, ptr %q, i8 %v) noinline {
  %p1 = getelementptr i8, ptr %p, i32 1
  %p2 = getelementptr i8, ptr %p, i32 2
  %p3 = getelementptr i8, ptr %p, i32 3
  %b0 = load i8, ptr %p, align 4
  %b1 = load i8, ptr %p1, align 1
  %b2 = load i8, ptr %p2, align 2
  %b3 = load i8, ptr %p3, align 1
  store i8 %v, ptr %q, align 1
  %z0 = zext i8 %b0 to i32
  %z1 = zext i8 %b1 to i32
  %z2 = zext i8 %b2 to i32
  %z3 = zext i8 %b3 to i32
  %s1 = shl i32 %z1, 8
  %s2 = shl i32 %z2, 16
  %s3 = shl i32 %z3, 24
  %o1 = or i32 %z0, %s1
  %o2 = or i32 %o1, %s2
  %word = or i32 %o2, %s3
  %again = mul i32 %z2, 3
  %r = add i32 %word, %again
  ret i32 %r
}

define i32 @update_old(ptr %p, ptr %q, i32 %v) noinline {
  %old = load i32, ptr %p, align 4
  store i32 0, ptr %q, align 4
  %new = xor i32 %old, %v
  store i32 %new, ptr %p, align 4
  %r = load volatile i32, ptr %p, align 4
  ret i32 %r
}

define i32 @compare_old(ptr %p, ptr %q, i32 %v) noinline {
  %old = load i32, ptr %p, align 4
  %next = add i32 %v, 1
  store i32 %next, ptr %q, align 4
  %same = icmp eq i32 %old, %v
  %r = select i1 %same, i32 %next, i32 0
  ret i32 %r
}

define i32 @main() {
check1:
  %a1.0 = load volatile ptr, ptr @in0
  %a1.1 = load volatile ptr, ptr @in0
  %a1.2 = load volatile i32, ptr @in1, align 4
  %r1 = call i32 @add_old(ptr %a1.0, ptr %a1.1, i32 %a1.2)
  %ok1 = icmp eq i32 %r1, -255089016
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile ptr, ptr @in2
  %a2.1 = load volatile ptr, ptr @in3
  %a2.2 = load volatile i32, ptr @in4, align 4
  %r2 = call i32 @add_old(ptr %a2.0, ptr %a2.1, i32 %a2.2)
  %ok2 = icmp eq i32 %r2, -2074133986
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile ptr, ptr @in5
  %a3.1 = load volatile ptr, ptr @in6
  %a3.2 = load volatile i8, ptr @in7, align 1
  %r3 = call i32 @gather_old(ptr %a3.0, ptr %a3.1, i8 %a3.2)
  %ok3 = icmp eq i32 %r3, -1400413230
  br i1 %ok3, label %check4, label %fail
check4:
  %a4.0 = load volatile ptr, ptr @in8
  %a4.1 = load volatile ptr, ptr @in8
  %a4.2 = load volatile i8, ptr @in9, align 1
  %r4 = call i32 @gather_old(ptr %a4.0, ptr %a4.1, i8 %a4.2)
  %ok4 = icmp eq i32 %r4, 1075574562
  br i1 %ok4, label %check5, label %fail
check5:
  %a5.0 = load volatile ptr, ptr @in10
  %a5.1 = load volatile ptr, ptr @in10
  %a5.2 = load volatile i32, ptr @in11, align 4
  %r5 = call i32 @update_old(ptr %a5.0, ptr %a5.1, i32 %a5.2)
  %ok5 = icmp eq i32 %r5, -726693280
  br i1 %ok5, label %check6, label %fail
check6:
  %a6.0 = load volatile ptr, ptr @in12
  %a6.1 = load volatile ptr, ptr @in12
  %a6.2 = load volatile i32, ptr @in13, align 4
  %r6 = call i32 @compare_old(ptr %a6.0, ptr %a6.1, i32 %a6.2)
  %ok6 = icmp eq i32 %r6, 1749229306
  br i1 %ok6, label %check7, label %fail
check7:
  %a7.0 = load volatile ptr, ptr @in12
  %a7.1 = load volatile ptr, ptr @in12
  %a7.2 = load volatile i32, ptr @in13, align 4
  %r7 = call i32 @compare_old(ptr %a7.0, ptr %a7.1, i32 %a7.2)
  %ok7 = icmp eq i32 %r7, 0
  br i1 %ok7, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ],
                   [ 5, %check5 ], [ 6, %check6 ], [ 7, %check7 ]
  ret i32 %which
}
