; RUN: %run %s
; Guards against a compile-time hang from rewrites that undo each other: mask and sign-extension
; of a value with a known-zero sign bit, mask and shift order, shift over add. Run with a time
; limit.

@in0 = global i64 32212255020, align 8
@in1 = global i64 301, align 8
@in2 = global i64 -9151594268559490240, align 8
@in3 = global i32 1073741825, align 4
@in4 = global i32 9, align 4

define i32 @low_word_is(i64 %x) noinline {
  %clear = and i64 %x, -2147483649
  %mixed = xor i64 %clear, 21474836480
  store volatile i64 %mixed, ptr @sink
  %low = and i64 %mixed, 4294967295
  %c = icmp eq i64 %low, 300
  %r = zext i1 %c to i32
  ret i32 %r
}

define i64 @mask_and_shift(i64 %x) noinline {
  %a = and i64 %x, 6510573162851209780
  %b = shl i64 %a, 3
  %c = lshr i64 %x, 7
  %d = and i64 %c, 6510573162851209780
  %r = xor i64 %b, %d
  ret i64 %r
}

define i32 @shift_over_add(i32 %x, i32 %y) noinline {
  %a = add i32 %x, 1500
  %b = shl i32 %a, 2
  %n = xor i32 %y, -1
  %d = sub i32 %b, %n
  %r = sub i32 0, %d
  ret i32 %r
}

@sink = global i64 0

define i32 @main() {
check1:
  %a1.0 = load volatile i64, ptr @in0, align 8
  %r1 = call i32 @low_word_is(i64 %a1.0)
  %ok1 = icmp eq i32 %r1, 1
  br i1 %ok1, label %check2, label %fail
check2:
  %a2.0 = load volatile i64, ptr @in1, align 8
  %r2 = call i32 @low_word_is(i64 %a2.0)
  %ok2 = icmp eq i32 %r2, 0
  br i1 %ok2, label %check3, label %fail
check3:
  %a3.0 = load volatile i64, ptr @in2, align 8
  %r3 = call i64 @mask_and_shift(i64 %a3.0)
  %ok3 = icmp eq i64 %r3, 202723970346127364
  br i1 %ok3, label %check4, label %fail
check4:
  %a4.0 = load volatile i32, ptr @in3, align 4
  %a4.1 = load volatile i32, ptr @in4, align 4
  %r4 = call i32 @shift_over_add(i32 %a4.0, i32 %a4.1)
  %ok4 = icmp eq i32 %r4, -6014
  br i1 %ok4, label %pass, label %fail
pass:
  ret i32 0
fail:
  %which = phi i32 [ 1, %check1 ], [ 2, %check2 ], [ 3, %check3 ], [ 4, %check4 ]
  ret i32 %which
}
