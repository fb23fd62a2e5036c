; The parameters are read as 64 bits, but their arguments have slots of 32.
; RUN: %run %s | FileCheck %s
; RUN: %run %s -mtriple=aarch64-linux-gnu | FileCheck %s
; RUN: %run %s -mtriple=riscv64-linux-gnu | FileCheck %s
; CHECK: {{^}}41160096{{$}}

@word = global i32 305419896
@sum = global i64 0
@format = constant [5 x i8] c"%ld\0A\00"

declare i32 @printf(ptr, ...)

define void @add(i64 %x) {
  %old = load i64, ptr @sum
  %new = add i64 %old, %x
  store i64 %new, ptr @sum
  ret void
}

define i32 @main(i32 %argc) {
entry:
  %a0 = load volatile i32, ptr @word
  %a1 = load volatile i32, ptr @word
  %a2 = load volatile i32, ptr @word
  %a3 = load volatile i32, ptr @word
  %a4 = load volatile i32, ptr @word
  %a5 = load volatile i32, ptr @word
  %a6 = load volatile i32, ptr @word
  %a7 = load volatile i32, ptr @word
  %a8 = load volatile i32, ptr @word
  %a9 = load volatile i32, ptr @word
  %a10 = load volatile i32, ptr @word
  %a11 = load volatile i32, ptr @word
  call void @add(i64 0)
  %t0 = trunc i32 %a0 to i24
  %t1 = trunc i32 %a1 to i24
  %t2 = trunc i32 %a2 to i24
  %t3 = trunc i32 %a3 to i24
  %t4 = trunc i32 %a4 to i24
  %t5 = trunc i32 %a5 to i24
  %t6 = trunc i32 %a6 to i24
  %t7 = trunc i32 %a7 to i24
  %t8 = trunc i32 %a8 to i24
  %t9 = trunc i32 %a9 to i24
  %t10 = trunc i32 %a10 to i24
  %t11 = trunc i32 %a11 to i24
  %never = icmp eq i32 %argc, 9
  br i1 %never, label %other, label %join
other:
  br label %join
join:
  %p0 = phi i24 [ %t0, %entry ], [ 0, %other ]
  %p1 = phi i24 [ %t1, %entry ], [ 0, %other ]
  %p2 = phi i24 [ %t2, %entry ], [ 0, %other ]
  %p3 = phi i24 [ %t3, %entry ], [ 0, %other ]
  %p4 = phi i24 [ %t4, %entry ], [ 0, %other ]
  %p5 = phi i24 [ %t5, %entry ], [ 0, %other ]
  %p6 = phi i24 [ %t6, %entry ], [ 0, %other ]
  %p7 = phi i24 [ %t7, %entry ], [ 0, %other ]
  %p8 = phi i24 [ %t8, %entry ], [ 0, %other ]
  %p9 = phi i24 [ %t9, %entry ], [ 0, %other ]
  %p10 = phi i24 [ %t10, %entry ], [ 0, %other ]
  %p11 = phi i24 [ %t11, %entry ], [ 0, %other ]
  %z0 = zext i24 %p0 to i64
  call void @add(i64 %z0)
  %z1 = zext i24 %p1 to i64
  call void @add(i64 %z1)
  %z2 = zext i24 %p2 to i64
  call void @add(i64 %z2)
  %z3 = zext i24 %p3 to i64
  call void @add(i64 %z3)
  %z4 = zext i24 %p4 to i64
  call void @add(i64 %z4)
  %z5 = zext i24 %p5 to i64
  call void @add(i64 %z5)
  %z6 = zext i24 %p6 to i64
  call void @add(i64 %z6)
  %z7 = zext i24 %p7 to i64
  call void @add(i64 %z7)
  %z8 = zext i24 %p8 to i64
  call void @add(i64 %z8)
  %z9 = zext i24 %p9 to i64
  call void @add(i64 %z9)
  %z10 = zext i24 %p10 to i64
  call void @add(i64 %z10)
  %z11 = zext i24 %p11 to i64
  call void @add(i64 %z11)
  store volatile i32 %a0, ptr @word
  store volatile i32 %a1, ptr @word
  store volatile i32 %a2, ptr @word
  store volatile i32 %a3, ptr @word
  store volatile i32 %a4, ptr @word
  store volatile i32 %a5, ptr @word
  store volatile i32 %a6, ptr @word
  store volatile i32 %a7, ptr @word
  store volatile i32 %a8, ptr @word
  store volatile i32 %a9, ptr @word
  store volatile i32 %a10, ptr @word
  store volatile i32 %a11, ptr @word
  %total = load i64, ptr @sum
  call i32 (ptr, ...) @printf(ptr @format, i64 %total)
  ret i32 0
}
