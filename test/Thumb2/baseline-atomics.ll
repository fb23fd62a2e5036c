; ARMv6-M has no exclusive accesses. With +atomics-32, as Rust has it, loads and
; stores are instructions, and the program brings its own compare-and-swap.

; RUN: run-on-board cortex-m0 %s --llc=-mattr=+atomics-32 --gcc=%S/Inputs/swaps.c | FileCheck %s
; CHECK:      200 70000, 0 calls
; CHECK-NEXT: 200 70003, 2 calls

@format = constant [17 x i8] c"%d %d, %d calls\0A\00"
@byte = global i8 0
@word = global i32 0
@NumCalls = external global i32
declare i32 @printf(ptr, ...)

define void @show(i8 %narrow) nounwind {
  %a = zext i8 %narrow to i32
  %b = load atomic i32, ptr @word acquire, align 4
  %calls = load i32, ptr @NumCalls
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %calls)
  ret void
}

define i32 @main() nounwind {
  store atomic i8 200, ptr @byte seq_cst, align 1
  store atomic i32 70000, ptr @word release, align 4
  %first = load atomic i8, ptr @byte seq_cst, align 1
  call void @show(i8 %first)
  %old = atomicrmw add ptr @byte, i8 1 seq_cst
  atomicrmw add ptr @word, i32 3 monotonic
  call void @show(i8 %old)
  ret i32 0
}
