; An undefined i32 is still sign-extended in its register, and an f32 still boxed.
; The callers leave in the registers bits that are neither.

; RUN: %run %s -mtriple=riscv64-linux-gnu

define i64 @widen(i64 %junk, ptr %p) noinline {
entry:
  %absent = icmp eq ptr %p, null
  br i1 %absent, label %join, label %read
read:
  %value = load volatile i32, ptr %p
  br label %join
join:
  %word = phi i32 [ undef, %entry ], [ %value, %read ]
  %wide = sext i32 %word to i64
  ret i64 %wide
}

; Whether the comparison and the bits agree on whether it is a NaN.
define zeroext i1 @agree(double %junk, ptr %p) noinline {
entry:
  %absent = icmp eq ptr %p, null
  br i1 %absent, label %join, label %read
read:
  %value = load volatile float, ptr %p
  br label %join
join:
  %any = phi float [ undef, %entry ], [ %value, %read ]
  %single = freeze float %any
  %unordered = fcmp uno float %single, %single
  %bits = bitcast float %single to i32
  %magnitude = and i32 %bits, 2147483647
  %nan = icmp ugt i32 %magnitude, 2139095040
  %same = icmp eq i1 %unordered, %nan
  ret i1 %same
}

define i32 @main() {
  %wide = call i64 @widen(i64 1099511627776, ptr null)
  %biased = add i64 %wide, 2147483648
  %fits = icmp ult i64 %biased, 4294967296
  %agrees = call zeroext i1 @agree(double 1.0, ptr null)
  %first = select i1 %fits, i32 0, i32 1
  %second = select i1 %agrees, i32 0, i32 2
  %status = or i32 %first, %second
  ret i32 %status
}
