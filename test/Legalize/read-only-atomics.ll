; From Armv8.4 on, an atomic load of 16 bytes does not write.
; RUN: %run %s -mtriple=aarch64-linux-gnu -mattr=+v8.4a
; RUN: %run %s -mtriple=aarch64-linux-gnu -mattr=+v9.2a
; RUN: %run %s -mtriple=aarch64-linux-gnu -mcpu=neoverse-v1

@seven = constant i128 7, align 16

define i32 @main() {
  %wide = load atomic volatile i128, ptr @seven acquire, align 16
  %low = trunc i128 %wide to i32
  %status = sub i32 %low, 7
  ret i32 %status
}
