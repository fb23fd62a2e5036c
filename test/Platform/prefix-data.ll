; RUN: %run %s
; RUN: %run %s -mtriple=aarch64-linux-gnu
; RUN: %run %s -mtriple=riscv64-linux-gnu
; RUN: dag-llc -run %s

define i32 @tagged() prefix <{ i32, i32 }> <{ i32 7, i32 35 }> {
  ret i32 42
}

define i32 @main() {
  %first = load volatile i32, ptr getelementptr (i32, ptr @tagged, i32 -2), align 1
  %second = load volatile i32, ptr getelementptr (i32, ptr @tagged, i32 -1), align 1
  %sum = add i32 %first, %second
  %result = call i32 @tagged()
  %wrong = icmp ne i32 %sum, %result
  %status = zext i1 %wrong to i32
  ret i32 %status
}
