; RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf
; RUN: %llc %s -mtriple=thumbv7a-linux-gnueabihf -o - | FileCheck %s

; CHECK-LABEL: small:
; CHECK-NOT: #4096
define i32 @small() noinline "probe-stack"="inline-asm" {
  %room = alloca [1000 x i8]
  store volatile i32 1, ptr %room
  %value = load volatile i32, ptr %room
  ret i32 %value
}

; CHECK-LABEL: large:
; CHECK: sub.w sp, sp, #4096
; CHECK-NEXT: str.w lr, [sp]
define i32 @large(i32 %a, i32 %b, i32 %c, i32 %d, i32 %on_stack) noinline "probe-stack"="inline-asm" {
  %room = alloca [100000 x i8]
  store volatile i32 %on_stack, ptr %room
  %value = load volatile i32, ptr %room
  ret i32 %value
}

; CHECK-LABEL: dynamic:
; CHECK: sub.w sp, sp, #4096
define i32 @dynamic(i32 %size) noinline "probe-stack"="inline-asm" {
  %room = alloca i8, i32 %size
  store volatile i32 %size, ptr %room
  %inner = call i32 @large(i32 0, i32 0, i32 0, i32 0, i32 2)
  %value = load volatile i32, ptr %room
  %sum = add i32 %value, %inner
  ret i32 %sum
}

define i32 @main() {
  %one = call i32 @small()
  %rest = call i32 @dynamic(i32 50000)
  %sum = add i32 %one, %rest
  %wrong = icmp ne i32 %sum, 50003
  %status = zext i1 %wrong to i32
  ret i32 %status
}
