; A byval argument arrives aligned, also after the stack pointer has moved, and
; leaves the dynamic allocations whole.

; RUN: %run %s
; RUN: %run %s -mtriple=aarch64-linux-gnu
; RUN: %run %s -mtriple=riscv64-linux-gnu
; RUN: %run %s -mtriple=thumbv7a-linux-gnueabihf

@source = constant [25 x i32] [i32 1, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0,
  i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0,
  i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 2], align 64
@hidden = global ptr null

define i32 @misalignment(ptr %p, i32 %mask) {
  store volatile ptr %p, ptr @hidden
  %q = load volatile ptr, ptr @hidden
  %bits = ptrtoint ptr %q to i32
  %low = and i32 %bits, %mask
  ret i32 %low
}

define i32 @take(i32 %n, ptr byval([25 x i32]) align 64 %s) {
  %off = call i32 @misalignment(ptr %s, i32 63)
  %end = getelementptr i32, ptr %s, i32 24
  %last = load i32, ptr %end
  %wrong = xor i32 %last, 2
  %r = or i32 %off, %wrong
  ret i32 %r
}

define i32 @give(i32 %n) {
  %a = alloca i8, i32 %n
  call void @llvm.memset(ptr %a, i8 5, i32 %n, i1 true)
  %first = call i32 @take(i32 %n, ptr byval([25 x i32]) align 64 @source)
  %b = alloca i8, i32 %n, align 32
  call void @llvm.memset(ptr %b, i8 6, i32 %n, i1 true)
  %second = call i32 @take(i32 %n, ptr byval([25 x i32]) align 64 @source)
  %off = call i32 @misalignment(ptr %b, i32 31)
  %x = load volatile i8, ptr %a
  %y = load volatile i8, ptr %b
  %product = mul i8 %x, %y
  %changed = icmp ne i8 %product, 30
  %wrong = zext i1 %changed to i32
  %r1 = or i32 %first, %second
  %r2 = or i32 %r1, %off
  %r3 = or i32 %r2, %wrong
  ret i32 %r3
}

define i32 @main() {
entry:
  br label %loop
loop:
  %n = phi i32 [1, %entry], [%next, %loop]
  %before = phi i32 [0, %entry], [%all, %loop]
  %r = call i32 @give(i32 %n)
  %all = or i32 %before, %r
  %next = add i32 %n, 7
  %more = icmp ult i32 %next, 200
  br i1 %more, label %loop, label %done
done:
  ret i32 %all
}
