; Code gives the same answers whether or not it is narrowed, where the flags are live
; and inside IT blocks.

; DEFINE: %{thumb} = -mtriple=thumbv7a-linux-gnueabihf
; RUN: %run %s %{thumb} | FileCheck %s --check-prefix=OUT
; RUN: %run %s %{thumb} -disable-narrowing | FileCheck %s --check-prefix=OUT
; RUN: %llc %s %{thumb} -o - | FileCheck %s
; RUN: %llc %s %{thumb} -o - -disable-narrowing | FileCheck %s --check-prefix=WIDE
; RUN: dag-dump %s %{thumb} --explain --function=between | FileCheck %s --check-prefix=WHY

; Both moves run under the same flags: the first must not set them.
; CHECK-LABEL: in_it_block:
; CHECK: cmp r0, r1
; CHECK-NEXT: ite
; CHECK-NEXT: mov{{..}} r0, #
; CHECK-NEXT: mov{{..}} r0, #
; WIDE-LABEL: in_it_block:
; WIDE: cmp.w r0, r1
; WIDE: mov{{..}}.w r0, #
define i32 @in_it_block(i32 %a, i32 %b) noinline {
  %less = icmp slt i32 %a, %b
  %r = select i1 %less, i32 0, i32 200
  ret i32 %r
}

; The addition comes between two readers of one comparison.
; CHECK-LABEL: between:
; CHECK: cmp
; CHECK: add.w r{{[0-7]}}, r{{[0-7]}}, #3
; CHECK-NOT: cmp
; CHECK: it
; WHY: narrowing:
; WHY: ADDri, instruction {{[0-9]+}} of block 0, stays wide
; WHY: tADDi3 (Thumb2Narrow.td:{{[0-9]+}}): it would overwrite flags that are read later
; WHY: tADDrsp (Thumb2Narrow.td:{{[0-9]+}}): R{{[0-7]}} is not SP
define i32 @between(i32 %a, i32 %b, i32 %c, i32 %d) noinline {
  %less = icmp ult i32 %a, %b
  %first = select i1 %less, i32 %c, i32 %d
  %more = add i32 %first, 3
  %second = select i1 %less, i32 %more, i32 %a
  ret i32 %second
}

; The low half must set the carry.
; CHECK-LABEL: carry:
; CHECK: adds r0, r0, r2
; CHECK-NEXT: adcs r1, r3
define i64 @carry(i64 %a, i64 %b) noinline {
  %sum = add i64 %a, %b
  ret i64 %sum
}

@format = private constant [18 x i8] c"%d %d %d %d %lld\0A\00"
declare i32 @printf(ptr, ...)

; OUT: 0 200 0 9 4294967296
define i32 @main() {
  %a = call i32 @in_it_block(i32 -1, i32 0)
  %b = call i32 @in_it_block(i32 0, i32 -1)
  %c = call i32 @between(i32 1, i32 2, i32 -3, i32 5)
  %d = call i32 @between(i32 9, i32 2, i32 5, i32 6)
  %e = call i64 @carry(i64 4294967295, i64 1)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, i32 %d, i64 %e)
  ret i32 0
}
